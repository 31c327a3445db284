//! The nodes of every graph in one run, and the edges inside each graph.

use glam::{DVec3, Vec3, Vec3Swizzles};
use wayfold_core::{Direction, Edge, Graph, NodeId};
use wayfold_region::Address;
use wayfold_terrain::Grid;

use super::Layer;
use crate::topology::Graphs;

/// Every graph's nodes, numbered in one run. The terrain's come first, and so keep their ids.
#[derive(Clone, Copy, Debug)]
pub struct FlatNodes<'a> {
    layer: &'a Layer,
    grid: Option<&'a Grid>,
    /// How many nodes the terrain has.
    cells: u32,
}

impl<'a> FlatNodes<'a> {
    /// The nodes of a layer.
    #[inline]
    pub fn new(layer: &'a Layer) -> Self {
        let grid = layer.grid();
        Self { layer, grid, cells: grid.map_or(0, |grid| grid.node_count() as u32) }
    }

    /// How many there are.
    #[inline]
    pub fn count(&self) -> usize {
        self.layer.topology.first_nodes.last().map_or(0, |&count| count as usize)
    }

    /// The number of a node.
    #[inline]
    pub fn node(&self, address: Address) -> NodeId {
        NodeId(self.layer.topology.first_nodes[address.graph as usize] + address.node.0)
    }

    /// The node of a number.
    #[inline]
    pub fn address(&self, node: NodeId) -> Address {
        if node.0 < self.cells {
            return Address::new(Graphs::TERRAIN, node);
        }
        let firsts = &self.layer.topology.first_nodes;
        let graph = firsts.partition_point(|&first| first <= node.0) - 1;
        Address::new(graph as u32, NodeId(node.0 - firsts[graph]))
    }

    /// Visits the edges at a node that are not crossings.
    #[inline]
    pub fn inner_edges(&self, at: Address, direction: Direction, mut visit: impl FnMut(Edge)) {
        match (self.layer.cut(at.graph), self.grid) {
            (Some(cut), _) => cut.inner_edges(at.node, direction).for_each(|(node, cost)| {
                visit(Edge::new(self.node(Address { node, ..at }), cost));
            }),
            (None, Some(grid)) => _ = grid.neighbours(at.node, direction, visit),
            (None, None) => {}
        }
    }

    /// The level vector between two nodes, the shortest way round.
    #[inline]
    pub fn offset(&self, from: NodeId, to: NodeId) -> DVec3 {
        match self.grid {
            Some(grid) if from.max(to).0 < self.cells => grid.offset(from, to),
            _ => self.layer.topology.offset(self.address(from), self.address(to)),
        }
    }
}

impl Layer {
    /// Whether a node of some snapshot is in this one, and the profile can stand there.
    pub fn is_open(&self, at: Address) -> bool {
        let firsts = self.topology.first_nodes.get(at.graph as usize..).unwrap_or_default();
        matches!(*firsts, [first, end, ..] if at.node.0 < end - first)
            && self.hierarchy.island(at).is_some()
    }

    /// How many steps apart two nodes are, if both are cells of the grid.
    #[inline]
    pub fn cells_apart(&self, from: Address, to: Address) -> Option<f64> {
        let grid = self.grid_of(from.graph).filter(|_| from.graph == to.graph)?;
        let cells = self.topology.offset(from, to).xz() / grid.terrain().cell_size().as_dvec2();
        Some(cells.abs().max_element())
    }

    /// Where `to` lies beyond the edge of the world, if the inner edge to it crosses a seam.
    #[inline]
    pub fn beyond_seam(&self, from: Address, to: NodeId) -> Option<Vec3> {
        self.grid_of(from.graph)?.beyond(from.node, to)
    }

    /// Appends the positions of nodes that inner edges lead through, and returns the cost and the
    /// length of that walk.
    pub fn trace(&self, graph: u32, nodes: &[NodeId], points: &mut Vec<Vec3>) -> (f64, f64) {
        let Some(cut) = self.cut(graph) else {
            let measure = self.grid().map(|grid| grid.trace(nodes, points)).unwrap_or_default();
            return (measure.cost, measure.length);
        };
        let (edges, first) = (cut.cut().edges(), points.len());
        points.extend(nodes.iter().map(|&node| edges.position(node)));
        let costs = nodes.windows(2).map(|step| cut.step_cost(step[0], step[1]));
        let lengths =
            points[first..].windows(2).map(|step| step[0].as_dvec3().distance(step[1].as_dvec3()));
        costs.zip(lengths).fold((0.0, 0.0), |sums, (cost, length)| (sums.0 + cost, sums.1 + length))
    }

    /// Whether the cells of a step between two samples, and those beside a diagonal one, are open.
    pub fn is_step_open(&self, step: [Vec3; 2]) -> bool {
        let Some((grid, terrain)) = self.grid().map(|grid| (grid, grid.terrain())) else {
            return false;
        };
        let [Some(from), Some(to)] = step.map(|end| terrain.cell_at(terrain.wrapped(end))) else {
            return false;
        };
        [from, to, (from.0, to.1), (to.0, from.1)]
            .into_iter()
            .all(|(column, row)| grid.is_open(column, row))
    }
}
