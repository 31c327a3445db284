//! Structures on their terrain, to and from records.

use std::sync::Arc;

use hashbrown::HashMap;
use wayfold_core::internal::bytes::Records;
use wayfold_core::{GraphId, InvalidValue, OccluderId, Profile, Solid};
use wayfold_terrain::Terrain;

use super::{Blocks, Structure, Structures};

impl Structures {
    /// Writes the terrain and the blocks. Each structure is in the record of its graph. `others` are
    /// the terrain's solids that belong to graphs of another kind.
    pub(crate) fn store(
        &self,
        terrain: Option<&Terrain>,
        others: impl Iterator<Item = (OccluderId, GraphId)>,
        records: &mut Records<'_>,
    ) {
        let owners: HashMap<_, _> =
            self.iter().filter_map(|it| Some((it.solid?, it.id))).chain(others).collect();
        if let Some(terrain) = terrain {
            wayfold_terrain::internal::store(terrain, records, |solid| owners.get(&solid).copied());
        }
        self.blocks.iter().for_each(|blocks| blocks.store(records));
    }

    /// Reads the terrain, and stands the structures on it as they were settled. `other` gives the
    /// solid of a graph of another kind.
    pub(crate) fn load(
        records: &Records<'_>,
        terrain_id: GraphId,
        standing: impl Iterator<Item = Structure>,
        mut other: impl FnMut(GraphId, OccluderId) -> Option<Arc<dyn Solid>>,
        profiles: &[Profile],
    ) -> Result<(Self, Option<Terrain>), InvalidValue> {
        let mut standing: Vec<_> = standing.collect();
        let places: HashMap<GraphId, _> =
            standing.iter().zip(0..).map(|(it, at)| (it.id, at)).collect();
        let terrain = wayfold_terrain::internal::load(records, |graph, solid| {
            if let Some(walls) = other(graph, solid) {
                return Ok(walls);
            }
            let structure = places.get(&graph).map(|&at: &usize| &mut standing[at]);
            let structure =
                structure.filter(|it| it.solid.is_none()).ok_or_else(not_a_structure)?;
            structure.solid = Some(solid);
            Ok(Arc::new(structure.walls()))
        })?;
        let mut this = Self::new(None);
        standing.into_iter().for_each(|structure| this.set(structure.id, Some(structure)));
        let blocks = terrain
            .as_ref()
            .map(|terrain| Blocks::load(records, (terrain_id, terrain), &this, profiles));
        this.blocks = blocks.transpose()?;
        Ok((this, terrain))
    }

    /// Reads the ways that links guard. No link's slot is as high as `slots`.
    pub(crate) fn load_guards(
        &mut self,
        records: &Records<'_>,
        slots: usize,
    ) -> Result<(), InvalidValue> {
        self.blocks.iter_mut().try_for_each(|blocks| blocks.load_guards(records, slots))
    }
}

pub(super) fn not_a_structure() -> InvalidValue {
    InvalidValue::new("a graph", "another", "a structure that is named nowhere else")
}
