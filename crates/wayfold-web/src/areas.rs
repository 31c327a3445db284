//! Areas by name.

use wayfold_query::World;
use wayfold_query::core::AreaId;

use crate::failure::Failure;
use crate::output::Outcome;

#[derive(Debug)]
pub(crate) struct Areas(Vec<(String, AreaId)>);

impl Areas {
    pub(crate) fn new(named: impl IntoIterator<Item = (String, AreaId)>) -> Self {
        Self([("ground".to_owned(), AreaId::GROUND)].into_iter().chain(named).collect())
    }

    pub(crate) fn of(world: &World) -> Self {
        Self::new(world.areas().map(|(id, name, _)| (name.to_owned(), id)))
    }

    pub(crate) fn id(&self, name: &str) -> Outcome<AreaId> {
        let found = self.0.iter().find(|(known, _)| known == name);
        found.map(|&(_, id)| id).ok_or_else(|| Failure::new(&format!("there is no area {name:?}")))
    }

    pub(crate) fn id_or_ground(&self, name: Option<&str>) -> Outcome<AreaId> {
        name.map_or(Ok(AreaId::GROUND), |name| self.id(name))
    }
}
