//! What each edge of a cut costs one profile. A whole cut lists that, and a streamed one works it out as it is asked, so
//! that a profile takes no memory in a sector.

use std::sync::Arc;

use wayfold_core::internal::table::INFINITE;
use wayfold_core::{CostScale, Direction, Edge, EdgeList, Graph, NodeId, Profile};

use super::streamed::Interior;
use super::{Arcs, Cut, Edges};
use crate::components::Groups;

#[derive(Clone, Debug)]
pub(super) struct Costs {
    profile: Arc<Profile>,
    scale: CostScale,
    /// For each edge of a whole cut; infinite where the agent does not fit.
    costs: Arc<[f64]>,
    units: Arc<[i32]>,
    /// The far node and the cost of each node's inner edges that fit. Measuring a route reads these
    /// for every step, so they are kept side by side.
    steps: Arc<Groups<(NodeId, f64)>>,
}

impl Costs {
    pub(super) fn new(
        cut: &Cut,
        profile: &Arc<Profile>,
        scale: CostScale,
        fits: impl Fn(NodeId, NodeId) -> bool,
    ) -> Self {
        let (costs, units, steps) = Default::default();
        let mut own = Self { profile: Arc::clone(profile), scale, costs, units, steps };
        let Edges::Whole(list, _) = &cut.edges else { return own };
        let cost = |it @ (from, edge): &(NodeId, Edge)| {
            Some(own.cost_in(list, it)).filter(|cost| cost.is_finite() && fits(*from, edge.node))
        };
        own.costs = list.edges().iter().map(|it| cost(it).unwrap_or(f64::INFINITY)).collect();
        own.units = own.costs.iter().map(|&cost| own.units_of(cost)).collect();
        let mut steps = Vec::new();
        for node in 0..cut.node_count() as u32 {
            let add = |_, far, cost| steps.push((node, (far, cost)));
            own.inner_edges(cut, NodeId(node), Direction::Forward, add);
        }
        Self { steps: Arc::new(Groups::new(cut.node_count(), steps)), ..own }
    }

    /// The cost of an edge, if the agent fits.
    #[inline]
    pub(super) fn of_edge(
        &self,
        cut: &Cut,
        index: u32,
        (from, edge): (NodeId, &Edge),
    ) -> Option<f64> {
        let height = |node| f64::from(cut.position(node).y);
        let cost = match self.costs.get(index as usize) {
            Some(&listed) => listed,
            None => self.profile.edge_cost(edge, height(edge.node) - height(from))?,
        };
        cost.is_finite().then_some(cost)
    }

    /// Visits the index, the far node and the cost of each inner edge at a node that the agent fits.
    #[inline]
    pub(super) fn inner_edges(
        &self,
        cut: &Cut,
        node: NodeId,
        way: Direction,
        mut visit: impl FnMut(u32, NodeId, f64),
    ) {
        let (region, local) = cut.homes[node.index()];
        let nodes = cut.nodes_of(region);
        let mut visit = |index, far: usize, cost: f64| {
            if cost.is_finite() {
                visit(index, nodes[far], cost);
            }
        };
        match &cut.edges {
            Edges::Whole(_, arcs) => {
                for &(far, index) in arcs[region as usize].of(local, way) {
                    visit(index, far.index(), self.costs[index as usize]);
                }
            }
            Edges::Streamed(own) => {
                own.parcel(region).read(|Interior { list, indices, arcs }| {
                    for &(far, at) in arcs.of(local, way) {
                        let cost = self.cost_in(list, &list.edges()[at as usize]);
                        visit(indices[at as usize], far.index(), cost);
                    }
                });
            }
        }
    }

    /// The cost of the cheapest inner edge from one node to another; infinite if there is none.
    #[inline]
    pub(super) fn step(&self, cut: &Cut, from: NodeId, to: NodeId) -> f64 {
        let mut least = f64::INFINITY;
        let mut offer = |far, cost: f64| least = if far == to { least.min(cost) } else { least };
        if cut.is_streamed() {
            self.inner_edges(cut, from, Direction::Forward, |_, far, cost| offer(far, cost));
        } else {
            self.steps.of(from.0).iter().for_each(|&(far, cost)| offer(far, cost));
        }
        least
    }

    /// Gives a job a region's arcs, the units of the edges that those name, and which of these are `covered`.
    ///
    /// A region whose sectors are missing has no arcs. None are asked for if all its edges are covered, as they are
    /// in a layer that is made from other sectors.
    #[inline(always)]
    pub(super) fn in_region<T>(
        &self,
        cut: &Cut,
        region: u32,
        covered: &[u32],
        job: impl FnOnce(&Arcs, &[i32], &[u32]) -> T,
    ) -> T {
        let (interior, none, units): (_, _, Vec<_>);
        let (arcs, units, covered) = match &cut.edges {
            Edges::Whole(_, arcs) => (&arcs[region as usize], &*self.units, covered),
            Edges::Streamed(own) => {
                let is_open = covered.len() < cut.edges_of(region).count();
                interior = is_open.then(|| own.parcel(region).get()).flatten();
                if let Some(interior) = &interior {
                    let edges = interior.indices.iter().zip(interior.list.edges());
                    let cost = |(&index, edge)| match is_free(covered, index) {
                        true => self.units_of(self.cost_in(&interior.list, edge)),
                        false => INFINITE,
                    };
                    units = edges.map(cost).collect();
                    (&interior.arcs, &units[..], &[][..])
                } else {
                    none = Arcs::new(cut.nodes_of(region).len(), &[]);
                    (&none, &[][..], &[][..])
                }
            }
        };
        job(arcs, units, covered)
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.costs[..]) + size_of_val(&self.units[..]) + self.steps.bytes()
    }

    fn cost_in(&self, list: &EdgeList, (from, edge): &(NodeId, Edge)) -> f64 {
        self.profile.edge_cost(edge, list.offset(*from, edge.node).y).unwrap_or(f64::INFINITY)
    }

    fn units_of(&self, cost: f64) -> i32 {
        if cost.is_finite() { self.scale.edge(cost).units() as i32 } else { INFINITE }
    }
}

#[inline]
pub(super) fn is_free(covered: &[u32], edge: u32) -> bool {
    covered.binary_search(&edge).is_err()
}
