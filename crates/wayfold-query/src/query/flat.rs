//! The whole world as one graph, for the searches that go node by node.

use std::task::Poll;

use glam::{DVec3, Vec3};
use wayfold_core::{CostFloor, CostScale, Direction, Edge, Estimator, Graph, NodeId, Probe, Snap};
use wayfold_region::internal::HierarchyExt;
use wayfold_region::{Address, Estimate, SearchSettings};
use wayfold_terrain::Grid;

use super::Context;
use crate::graphs::Graphs;

/// Every graph's nodes, numbered in one run. The terrain's come first, and so keep their ids.
pub(crate) struct Flat<'a> {
    context: &'a Context<'a>,
    grid: Option<&'a Grid>,
    /// How many nodes the terrain has.
    cells: u32,
}

impl<'a> Flat<'a> {
    pub(crate) fn new(context: &'a Context<'a>) -> Self {
        let grid = context.layer.grid();
        Self { context, grid, cells: grid.map_or(0, |grid| grid.node_count() as u32) }
    }

    #[inline]
    pub(crate) fn node(&self, address: Address) -> NodeId {
        NodeId(self.context.topology.first_nodes[address.graph as usize] + address.node.0)
    }

    #[inline]
    pub(crate) fn address(&self, node: NodeId) -> Address {
        if node.0 < self.cells {
            return Address::new(Graphs::TERRAIN, node);
        }
        let firsts = &self.context.topology.first_nodes;
        let graph = firsts.partition_point(|&first| first <= node.0) - 1;
        Address::new(graph as u32, NodeId(node.0 - firsts[graph]))
    }

    /// The edges at a node that are not crossings.
    #[inline]
    pub(crate) fn inner_edges(&self, at: Address, way: Direction, mut visit: impl FnMut(Edge)) {
        match (self.context.layer.cut(at.graph), self.grid) {
            (Some(cut), _) => cut.inner_edges(at.node, way).for_each(|(node, cost)| {
                visit(Edge::new(self.node(Address { node, ..at }), cost));
            }),
            (None, Some(grid)) => _ = grid.neighbours(at.node, way, visit),
            (None, None) => {}
        }
    }
}

impl Graph for Flat<'_> {
    fn node_count(&self) -> usize {
        self.context.topology.first_nodes.last().map_or(0, |&count| count as usize)
    }

    fn position(&self, node: NodeId) -> Vec3 {
        self.context.layer.position(self.address(node))
    }

    #[inline]
    fn neighbours(
        &self,
        node: NodeId,
        direction: Direction,
        mut visit: impl FnMut(Edge),
    ) -> Poll<()> {
        let (address, layer) = (self.address(node), self.context.layer);
        self.inner_edges(address, direction, &mut visit);
        if layer.has_ways() {
            for crossing in layer.hierarchy.crossings_at(address, direction) {
                let way = layer.way(crossing);
                let far = if direction == Direction::Forward { way.to } else { way.from };
                if let Some(cost) = self.context.crossing_cost(crossing) {
                    visit(Edge::new(self.node(far), cost));
                }
            }
        }
        Poll::Ready(())
    }

    fn nearest(&self, probe: &Probe<'_>) -> Option<Snap> {
        let (found, _) = self.context.stand(probe.point.into(), probe.within)?;
        Some(Snap::new(self.node(self.context.address(&found)), found.point))
    }

    #[inline]
    fn cost_floor(&self) -> CostFloor {
        self.context.layer.floor
    }

    fn cost_scale(&self) -> CostScale {
        self.context.topology.scale
    }

    #[inline]
    fn offset(&self, from: NodeId, to: NodeId) -> DVec3 {
        match self.grid {
            Some(grid) if from.max(to).0 < self.cells => grid.offset(from, to),
            _ => self.context.topology.offset(self.address(from), self.address(to)),
        }
    }
}

/// A request's estimate and weight, applied node by node.
pub(super) struct Chosen(pub(super) SearchSettings);

impl Estimator<Flat<'_>> for Chosen {
    #[inline]
    fn estimate(&self, graph: &Flat<'_>, from: NodeId, to: NodeId) -> f64 {
        let floor = &graph.context.layer.floor;
        let distance = match self.0.estimate {
            Estimate::None => return 0.0,
            Estimate::Manhattan => floor.manhattan(graph.offset(from, to)),
            Estimate::Octile => floor.octile(graph.offset(from, to)),
            Estimate::Landmarks if graph.grid.is_some() => floor.octile(graph.offset(from, to)),
            _ => floor.euclidean(graph.offset(from, to)),
        };
        distance * f64::from(self.0.weight)
    }

    fn is_exact(&self) -> bool {
        self.0.is_exact()
    }
}
