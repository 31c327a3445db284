//! Keeping floors in step with the links that end on them, and clear of structures.

use wayfold_core::{GraphId, InvalidValue};

use super::Draft;
use crate::topology::{FloorsGraph, FloorsLayout, GraphKind, Graphs, Topology};

impl Draft {
    /// Adds the links of the doors, drops and jumps of a graph, if it is floors.
    pub(crate) fn add_links_of(&mut self, id: GraphId) {
        let floors = self.topology.graphs.get(id).and_then(|stored| stored.floors());
        let links: Vec<_> = floors.into_iter().flat_map(|floors| floors.links(id)).collect();
        links.into_iter().for_each(|link| _ = self.add_link(link, false));
    }

    /// Floors on which links now end at other points get other nodes. So every layer makes their
    /// regions again, and costs their links again.
    pub(super) fn follow_anchors(&mut self) {
        let Topology { graphs, links, .. } = &self.topology;
        let moved = graphs.all_floors().map(|(stored, _)| stored).filter(|stored| {
            let layout = self.topology.layout(Graphs::number_of(stored.id));
            layout.is_some_and(|layout| layout.floors != FloorsLayout::of(stored, links))
        });
        for id in moved.map(|stored| stored.id).collect::<Vec<_>>() {
            for link in self.links_at(id) {
                self.topology.links.replace(link, self.topology.links.all[link].clone());
            }
            self.touch(self.bounds_of(id));
            self.change.lowers = true;
            self.uncut.insert(Graphs::number_of(id), Some(FloorsGraph::no_edges()));
        }
    }

    /// Alleys know the walls of structures only, and would lead through those of floors.
    pub(super) fn check_floors_stand_alone(&self) -> Result<(), InvalidValue> {
        let graphs = &self.topology.graphs;
        for (floors, _) in graphs.all_floors() {
            let mut near = graphs.stored_in(floors.graph.bounds());
            if let Some((_, alleys)) = near.find(|(_, other)| other.kind == GraphKind::Alleys) {
                let (name, found) =
                    (format_args!("graph {:?}", floors.name), format_args!("in {:?}", alleys.name));
                return Err(InvalidValue::new(name, found, "clear of the ground around buildings"));
            }
        }
        Ok(())
    }
}
