//! Edits that add and remove floors.

use std::sync::Arc;

use wayfold_core::{Graph, GraphId, InvalidValue};
use wayfold_navmesh::Floors;

use super::SnapshotEdit;
use crate::BuildError;
use crate::topology::{FloorsGraph, GraphKind, StoredGraph};

impl SnapshotEdit {
    /// Adds floors, with the links of their doors, drops and jumps.
    pub fn add_floors(&mut self, name: String, floors: Floors) -> Result<GraphId, BuildError> {
        let id = self.id_for(&name)?;
        let graph = self.stand(floors).map_err(|error| error.of(format_args!("graph {name:?}")))?;
        if graph.solid.is_some() {
            self.note_ground(graph.bounds());
        }
        let stored = StoredGraph { id, name, graph: Arc::new(graph), kind: GraphKind::Floors };
        self.draft.set_graph(stored, FloorsGraph::no_edges());
        self.draft.add_links_of(id);
        Ok(id)
    }

    /// Opens the cells under a graph that is being removed, if it is floors.
    pub(super) fn remove_floors(&mut self, id: GraphId) {
        let solid = self.stored(id).ok().and_then(|stored| stored.floors()?.solid);
        solid.into_iter().for_each(|solid| _ = self.remove_solid(solid));
    }

    /// Nothing fails once the cells under them are blocked.
    fn stand(&mut self, floors: Floors) -> Result<FloorsGraph, InvalidValue> {
        let profiles = &self.before.profiles;
        profiles.named.iter().try_for_each(|(_, layer)| Floors::check_profile(&layer.profile))?;
        let graph = FloorsGraph::new(floors, &profiles.default_layer().profile)?;
        self.check_growth(graph.bounds())?;
        graph.standing_on(self.draft.terrain_mut())
    }
}
