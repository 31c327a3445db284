//! The steps that put floors in a layer, and carve them.

use std::sync::Arc;

use wayfold_core::{Obstacle, work};
use wayfold_navmesh::internal::{Carving, Regions};

use super::Update;
use crate::layer::LayerEdgeId;
use crate::layer::costs::{GraphCosts, floor_at_rate};
use crate::topology::{FloorsLayout, Layout, StoredGraph, touching};
use wayfold_region::Address;

impl Update {
    /// Whether a graph has the regions that it had. Floors do in a world that was loaded, too.
    pub(super) fn keeps_layout(&self, graph: u32) -> bool {
        let both = [&self.before, &self.layer.topology];
        let [old, new] = both.map(|topology| {
            let (layout, stored) = topology.layout(graph).zip(topology.graphs.stored(graph))?;
            Some((layout.first_region, layout.floors.as_ref()?, &stored.floors()?.floors))
        });
        let [old_layout, new_layout] = both.map(|topology| topology.layout(graph).map(Arc::as_ptr));
        old_layout == new_layout || old.is_some() && old == new
    }

    /// Gives the hierarchy the regions of some floors, and returns the work that it took. `old` is
    /// what the graph of this number had before.
    pub(super) fn add_floors(
        &mut self,
        graph: u32,
        layout: &Layout,
        floors: &FloorsLayout,
        old: Option<Arc<Regions>>,
    ) -> (GraphCosts, usize) {
        let topology = Arc::clone(&self.layer.topology);
        let [was, stored] = [&self.before, &topology].map(|it| it.graphs.stored(graph));
        let own = stored.and_then(StoredGraph::floors).expect("only floors have their layout");
        let is_same = was.and_then(StoredGraph::floors).is_some_and(|was| was.floors == own.floors);
        let bare = self.layer.bare_regions(own, floors, old.as_ref().filter(|_| is_same));

        let (body, bounds) = (self.layer.body(), wayfold_core::Graph::bounds(own));
        let near = topology
            .obstacles
            .all
            .iter()
            .filter(|(_, it)| touching(it.bounds(), body).intersects(&bounds));
        let regions =
            Arc::new(bare.with_obstacles(near.map(|(id, it)| (id, Some(Obstacle::clone(it))))).0);
        *self.layer.floors.entry(graph as usize) = Some(Arc::clone(&regions));
        self.revision.add_graph(graph, layout.first_region, regions.clone());
        for step in regions.node_ids().filter_map(|node| regions.border_step(node)) {
            self.set_crossing(LayerEdgeId::Edge { graph, index: step.from.0 });
        }
        let costs = GraphCosts { cut: None, floor: floor_at_rate(&topology, regions.least_rate()) };
        (costs, work::TABLE * layout.region_count().max(1) as usize)
    }

    /// Makes the tiles again that obstacles have changed, and returns the work that it took.
    pub(super) fn carve(&mut self, graph: u32) -> usize {
        // Floors that have just been added have their obstacles already.
        let Some(old) = self
            .layer
            .floors
            .get(graph as usize)
            .cloned()
            .flatten()
            .filter(|_| self.keeps_layout(graph))
        else {
            return work::NODE;
        };
        let (new, Carving { regions, lost, gained }) =
            old.with_obstacles(self.obstacles.iter().cloned());
        let new = Arc::new(new);
        for step in lost {
            let [from, to] = [step.from, step.to].map(|node| Address::new(graph, node));
            self.revision.remove_crossing(
                LayerEdgeId::Edge { graph, index: step.from.0 }.into(),
                from,
                to,
            );
        }
        *self.layer.floors.entry(graph as usize) = Some(Arc::clone(&new));
        self.revision.update_graph(graph, new.clone(), &regions);
        for step in gained {
            self.set_crossing(LayerEdgeId::Edge { graph, index: step.from.0 });
        }
        work::TABLE * regions.len().max(1)
    }
}
