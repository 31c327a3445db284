//! The steps that cost graphs and links.

use std::sync::Arc;

use wayfold_core::internal::LeanSort;
use wayfold_core::{CostFloor, Direction, Graph, work};
use wayfold_region::internal::CostedCut;
use wayfold_terrain::Grid;

use super::{Task, Update};
use crate::layer::costs::{GraphCosts, LinkCosts, empty_floor, floor_at_rate};
use crate::layer::{Layer, LayerEdgeId};

impl Update {
    /// Returns the work that it took.
    pub(super) fn perform(&mut self, task: Task) -> usize {
        match task {
            Task::Graph(graph) => return self.cost_graph(graph),
            Task::Wall(graph, region) => self.wall(graph, region),
            Task::Cover(graph, region) => self.cover(graph, region),
            Task::Mesh => return self.revise_mesh(),
            Task::Link(slot) => {
                self.cost_link(slot);
                return 8 * work::NODE;
            }
            Task::CostFloors => self.set_floors(),
        }
        work::REGION
    }

    fn cost_graph(&mut self, graph: u32) -> usize {
        let layout = self.layer.topology.layout(graph).cloned();
        let old = self.layer.graphs.entry(graph as usize).take();
        self.has_lost_floor |= old.is_some();
        let Some(layout) = layout else { return work::NODE };
        let mut new = self.layer.graph_costs(graph, &layout);
        let keeps_costs = |old: &GraphCosts| {
            let has_same_edges = || old.cut.cut().edges().eq(layout.cut.edges());
            new.cut.is_nowhere_cheaper_than(&old.cut)
                && (old.walled.iter().all(|it| it.is_empty()) || has_same_edges())
        };
        // What was walled is kept, to tell whether any of it opens.
        // An excerpt has no landmarks, and may lack the old edges.
        match old.filter(|old| !self.layer.is_excerpt() && keeps_costs(old)) {
            Some(old) => new.walled = old.walled,
            None => self.is_cheaper = true,
        }
        self.layer.edge_floor = self.layer.edge_floor.and(new.floor);
        self.revision.add_graph(graph, layout.first_region, new.cut.clone());
        *self.layer.graphs.entry(graph as usize) = Some(new);
        layout
            .cut
            .crossing_edges()
            .iter()
            .for_each(|&index| self.set_crossing(LayerEdgeId::Edge { graph, index }));
        work::NODE * layout.cut.node_count().max(1)
    }

    fn wall(&mut self, graph: u32, region: u32) {
        let Some(layout) = self.layer.topology.layout(graph) else { return };
        let (new, old) =
            (self.layer.walled_edges(graph, layout, region), self.layer.walled(graph, region));
        self.is_cheaper |= old.iter().any(|index| !new.contains(index));
        if let Some(costs) =
            (new != old).then(|| self.layer.graphs.entry(graph as usize).as_mut()).flatten()
        {
            *costs.walled.entry(region as usize) = new.into();
        }
    }

    fn cover(&mut self, graph: u32, region: u32) {
        let Some(layout) = self.layer.topology.layout(graph).cloned() else { return };
        let mut covered =
            [&self.layer.covered_edges(&layout, region), self.layer.walled(graph, region)].concat();
        covered.lean_sort_unstable();
        covered.dedup();
        let Some(old) = self.layer.cut(graph).filter(|cut| cut.covered(region) != covered) else {
            return;
        };
        let mut toggled = [old.covered(region), &covered].concat();
        toggled.retain(|index| layout.cut.crossing_edges().binary_search(index).is_ok());
        let mut cut = CostedCut::clone(old);
        cut.set_covered(region, &covered);
        let cut = Arc::new(cut);
        self.revision.update_graph(graph, cut.clone(), &[region]);
        if let Some(costs) = self.layer.graphs.entry(graph as usize) {
            costs.cut = cut;
        }
        toggled.into_iter().for_each(|index| self.set_crossing(LayerEdgeId::Edge { graph, index }));
    }

    fn cost_link(&mut self, slot: u32) {
        let new =
            self.layer.topology.links.all.at(slot).map(|(_, link)| self.layer.link_costs(link));
        let old = self.layer.links.get(slot as usize).copied().flatten();
        if new != old {
            *self.layer.links.entry(slot as usize) = new;
        }
        let ways = |costs: Option<LinkCosts>| {
            costs.and_then(|it| Some((it.ends?, 2 - usize::from(it.is_one_way))))
        };
        let ids = [Direction::Forward, Direction::Backward]
            .map(|direction| LayerEdgeId::Link { slot, direction });
        if let Some(([from, to], _)) = ways(old).filter(|_| ways(old) != ways(new)) {
            ids.into_iter().for_each(|id| self.revision.remove_crossing(id.into(), from, to));
        }
        self.has_lost_floor |= old.is_some_and(|old| new.is_none_or(|new| new.floor != old.floor));
        let Some((new, (_, count))) = new.zip(ways(new)) else { return };
        self.layer.edge_floor = self.layer.edge_floor.and(new.floor);
        ids.into_iter().take(count).for_each(|id| self.set_crossing(id));
    }

    pub(super) fn set_crossing(&mut self, id: LayerEdgeId) {
        let crossing = self.layer.crossing(id);
        // One whose sector is missing has no ends.
        if !self.layer.topology.lacks_sectors() {
            self.revision.set_crossing(id.into(), crossing);
        }
    }

    fn set_floors(&mut self) {
        let (steps, edges) = self.layer.find_floors(self.has_lost_floor);
        self.revision.set_floors(steps, edges);
    }
}

impl Layer {
    /// Works out its floor, and returns those of its grid and of all its other edges. That of the listed edges and the
    /// links is found again if it `may_have_risen`.
    pub(in crate::layer) fn find_floors(
        &mut self,
        may_have_risen: bool,
    ) -> (Option<CostFloor>, CostFloor) {
        if may_have_risen {
            let graphs = self.graphs.iter().flatten().map(|costs| costs.floor);
            let floors = graphs.chain(self.links.iter().flatten().map(|costs| costs.floor));
            self.edge_floor = floors.fold(empty_floor(&self.topology), |all, floor| all.and(floor));
        }
        let edges = self.least_mesh_rate().map_or(self.edge_floor, |rate| {
            self.edge_floor.and(floor_at_rate(&self.topology, rate))
        });
        let steps = self.grid().map(Grid::cost_floor);
        self.floor = steps.map_or(edges, |steps| steps.and(edges));
        (steps, edges)
    }

    /// Whether a solid, water or a slope closes the edge of this index.
    pub fn is_walled(&self, graph: u32, index: u32) -> bool {
        self.cut(graph).map(CostedCut::cut).is_some_and(|cut| {
            let from = cut.source(index);
            self.need_edges_from(graph, from);
            self.walled(graph, cut.home(from)).contains(&index)
        })
    }

    fn walled(&self, graph: u32, region: u32) -> &[u32] {
        let costs = self.graphs.get(graph as usize).and_then(Option::as_ref);
        costs.and_then(|costs| costs.walled.get(region as usize)).map_or(&[], |edges| edges)
    }

    /// The least that a metre of the navmesh costs. A way through a door on land pays no premium.
    fn least_mesh_rate(&self) -> Option<f64> {
        let has_doors_on_land = self.grid().is_some()
            && (self.topology.graphs.has_floors() || !self.topology.leaves.all.is_empty());
        let rates = self.profile.area_costs().map(|(_, rate)| rate).filter(|_| has_doors_on_land);
        Some(rates.fold(self.mesh()?.least_rate(), f64::min)).filter(|rate| rate.is_finite())
    }
}
