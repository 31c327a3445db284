//! Any graph, cut into regions.
//!
//! A graph is cut by its region ids, or else halved across its longest side until a region has at
//! most 256 nodes. A given region with more than 256 portals or 4,096 nodes is too large for a
//! table, and is halved likewise. That keeps it on the fast path, and keeps memory linear.

mod costed;
mod flood;
mod group;

pub use costed::CostedCut;

use wayfold_core::internal::partition::Local;
use wayfold_core::{Bounds, Direction, Edge, EdgeList, Graph, NodeId};

use crate::components::Groups;

/// A copy of a graph's nodes and edges, sorted into regions. It is the same for every profile; a
/// [`CostedCut`] adds one profile's costs.
///
/// Nodes with the same [`region_id`](Graph::region_id) make a region, and those with none are
/// grouped by position. A region that would be too large for a table is divided the same way.
#[derive(Debug)]
pub struct Cut {
    edges: EdgeList,
    /// Each node's region, and its number there.
    homes: Vec<(u32, Local)>,
    regions: Vec<Subgraph>,
    /// The edges that are in no table, as indices into `edges`.
    crossing: Vec<u32>,
}

/// One region's nodes, and the edges between them that have no gate.
#[derive(Debug)]
struct Subgraph {
    nodes: Vec<NodeId>,
    /// For each direction and node: the far node, and the edge's index in the whole graph.
    arcs: [Groups<(Local, u32)>; 2],
}

impl Cut {
    /// Cuts a graph, at whose nodes `link_ends` other crossings will start or end.
    pub fn new(
        edges: EdgeList,
        region_id: impl Fn(NodeId) -> Option<u32>,
        link_ends: &[NodeId],
    ) -> Self {
        Self::with_doors(edges, region_id, link_ends, |_| false)
    }

    /// The same, where some edges that have no gate pass a door, and so can be shut all the same.
    pub fn with_doors(
        edges: EdgeList,
        region_id: impl Fn(NodeId) -> Option<u32>,
        link_ends: &[NodeId],
        passes_door: impl Fn(u32) -> bool,
    ) -> Self {
        let ids: Vec<_> = (0..edges.node_count() as u32).map(NodeId).map(region_id).collect();
        let groups = group::group(&edges, &ids, link_ends);
        let mut homes = vec![(0, Local::NONE); ids.len()];
        for (region, nodes) in (0..).zip(&groups) {
            (0..).zip(nodes).for_each(|(local, node)| homes[node.index()] = (region, Local(local)));
        }

        let (mut inner, mut crossing) = (vec![Vec::new(); groups.len()], Vec::new());
        for (index, (from, edge)) in (0..).zip(edges.edges()) {
            let (from, to) = (homes[from.index()], homes[edge.node.index()]);
            if from.0 == to.0 && edge.gate.is_none() && !passes_door(index) {
                inner[from.0 as usize].push((from.1, to.1, index));
            } else {
                crossing.push(index);
            }
        }
        let subgraph = |(nodes, inner): (Vec<NodeId>, Vec<(Local, Local, u32)>)| {
            let onward = inner.iter().map(|&(from, to, index)| (from.0, (to, index)));
            let back = inner.iter().map(|&(from, to, index)| (to.0, (from, index)));
            Subgraph {
                arcs: [Groups::new(nodes.len(), onward), Groups::new(nodes.len(), back)],
                nodes,
            }
        };
        let regions = groups.into_iter().zip(inner).map(subgraph).collect();
        Self { edges, homes, regions, crossing }
    }

    /// The copy of the graph.
    #[inline]
    pub fn edges(&self) -> &EdgeList {
        &self.edges
    }

    /// How many regions there are.
    pub fn region_count(&self) -> u32 {
        self.regions.len() as u32
    }

    /// The number of the region that a node is in.
    pub fn home(&self, node: NodeId) -> u32 {
        self.homes[node.index()].0
    }

    /// The edges that have a gate or leave their region, as rising indices into the graph's. No
    /// table holds them, so each has to be added to the hierarchy as a crossing.
    pub fn crossing_edges(&self) -> &[u32] {
        &self.crossing
    }

    /// The edges that leave a region's nodes, as rising indices into the graph's.
    pub fn edges_of(&self, region: u32) -> impl Iterator<Item = u32> + '_ {
        self.regions[region as usize].nodes.iter().flat_map(|&node| self.indices_from(node))
    }

    /// The box around those edges.
    pub fn bounds_of(&self, region: u32) -> Bounds {
        let ends = self.edges_of(region).map(|index| self.edge(index));
        Bounds::around(
            ends.flat_map(|(from, edge)| [*from, edge.node]).map(|end| self.edges.position(end)),
        )
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        let subgraph = |subgraph: &Subgraph| {
            size_of_val(&subgraph.nodes[..]) + subgraph.arcs[0].bytes() + subgraph.arcs[1].bytes()
        };
        let indices = size_of_val(&self.homes[..]) + size_of_val(&self.crossing[..]);
        self.edges.bytes() + indices + self.regions.iter().map(subgraph).sum::<usize>()
    }

    /// The edges that leave a node, as indices into the graph's.
    pub fn indices_from(&self, node: NodeId) -> std::ops::Range<u32> {
        let first = self.edges.edges().partition_point(|(from, _)| *from < node);
        first as u32..(first + self.edges.edges_from(node).len()) as u32
    }

    fn edge(&self, index: u32) -> &(NodeId, Edge) {
        &self.edges.edges()[index as usize]
    }
}

impl Subgraph {
    #[inline]
    fn arcs(&self, node: Local, direction: Direction) -> &[(Local, u32)] {
        self.arcs[direction as usize].of(node.0)
    }
}
