//! Edits that add buildings and roads.

use std::sync::Arc;

use wayfold_core::GraphId;

use super::SnapshotEdit;
use crate::BuildError;
use crate::structure::NewStructure;
use crate::topology::{GraphKind, StoredGraph, Topology};

impl SnapshotEdit {
    /// Opens the cells under a graph that is being removed, if it is a structure.
    pub(super) fn remove_structure(&mut self, id: GraphId) {
        let Topology { structures, graphs, .. } = &mut self.draft.topology;
        if let Some(bounds) = structures.remove(id, graphs.terrain_mut()) {
            self.draft.change.lowers = true;
            self.note_ground(bounds);
        }
    }

    /// Adds a building or a road. It is joined to the terrain when the batch is committed.
    pub fn add_structure(&mut self, new: NewStructure) -> Result<GraphId, BuildError> {
        // A building has checked its connections, so nothing fails once its cells are blocked.
        let (id, graph) = (self.id_for(&new.name)?, new.building.graph().clone());
        let name = new.name.clone();
        let (edges, kind) = (self.checked(&name, &graph)?, GraphKind::of(&new.building));
        let structure = new.with_id(id);
        let links: Vec<_> = structure.links().collect();
        let doors: Vec<_> = structure.door_gates().cloned().collect();
        let Topology { structures, graphs, .. } = &mut self.draft.topology;
        if let Some(bounds) = structures.add(structure, graphs.terrain_mut())? {
            self.note_ground(bounds);
        }

        self.draft.set_graph(StoredGraph { id, name, graph: Arc::new(graph), kind }, edges);
        for link in self.attach_to_nodes(links)? {
            self.draft.add_link(link, false);
        }
        doors.iter().for_each(|name| _ = self.draft.gates.id_or_add(name));
        Ok(id)
    }
}
