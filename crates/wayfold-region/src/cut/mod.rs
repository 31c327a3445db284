//! Any graph, cut into regions.
//!
//! A graph is cut by its region ids, or else halved across its longest side until a region has at
//! most 256 nodes. A given region with more than 256 portals or 4,096 nodes is too large for a
//! table, and is halved likewise. That keeps it on the fast path, and keeps memory linear.

mod costed;
mod costs;
mod flood;
mod group;
mod streamed;

pub use costed::CostedCut;

use std::borrow::Cow;
use std::ops::Range;

use glam::Vec3;
use wayfold_core::internal::partition::Local;
use wayfold_core::{Bounds, Direction, Edge, EdgeList, Graph, NodeId};

use self::streamed::Streamed;
use crate::components::Groups;

/// A copy of a graph's nodes and edges, sorted into regions. It is the same for every profile; a
/// [`CostedCut`] adds one profile's costs.
///
/// Nodes with the same [`region_id`](Graph::region_id) make a region, and those with none are
/// grouped by position. A region that would be too large for a table is divided the same way.
///
/// An edge goes by its *index* in the graph's [list](EdgeList::edges).
#[derive(Debug)]
pub struct Cut {
    edges: Edges,
    /// Each node's region, and its number there.
    homes: Vec<(u32, Local)>,
    /// The index of each node's first edge, and the number of edges.
    firsts: Vec<u32>,
    /// The nodes of each region, rising.
    regions: Vec<Vec<NodeId>>,
    /// The edges that are in no table, rising.
    crossing: Vec<u32>,
}

#[derive(Debug)]
enum Edges {
    Whole(EdgeList, Vec<Arcs>),
    Streamed(Streamed),
}

/// The edges inside one region that have no gate. For each direction and node: the far node, and the edge's index.
#[derive(Debug)]
struct Arcs([Groups<(Local, u32)>; 2]);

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
        let nodes = (0..edges.node_count() as u32).map(NodeId);
        let ids: Vec<_> = nodes.clone().map(region_id).collect();
        let regions = group::group(&edges, &ids, link_ends);
        let homes = homes_of(&regions);

        let (mut inner, mut crossing) = (vec![Vec::new(); regions.len()], Vec::new());
        for (index, (from, edge)) in (0..).zip(edges.edges()) {
            let (from, to) = (homes[from.index()], homes[edge.node.index()]);
            if from.0 == to.0 && edge.gate.is_none() && !passes_door(index) {
                inner[from.0 as usize].push((from.1, to.1, index));
            } else {
                crossing.push(index);
            }
        }
        let arcs = regions.iter().zip(inner).map(|(own, it)| Arcs::new(own.len(), &it)).collect();
        let ends = nodes.scan(0, |end, node| {
            *end += edges.edges_from(node).len() as u32;
            Some(*end)
        });
        let firsts = [0].into_iter().chain(ends).collect();
        Self { edges: Edges::Whole(edges, arcs), homes, firsts, regions, crossing }
    }

    /// How many nodes there are.
    pub fn node_count(&self) -> usize {
        self.homes.len()
    }

    /// How many edges there are.
    pub fn edge_count(&self) -> u32 {
        self.firsts[self.homes.len()]
    }

    /// How many regions there are.
    pub fn region_count(&self) -> u32 {
        self.regions.len() as u32
    }

    /// The number of the region that a node is in.
    pub fn home(&self, node: NodeId) -> u32 {
        self.homes[node.index()].0
    }

    /// The nodes of a region, rising.
    pub fn nodes_of(&self, region: u32) -> &[NodeId] {
        &self.regions[region as usize]
    }

    /// The edges that have a gate or leave their region, rising. No table holds them, so each has to
    /// be added to the hierarchy as a crossing. They are never streamed.
    pub fn crossing_edges(&self) -> &[u32] {
        &self.crossing
    }

    /// The edges that leave a region's nodes, rising.
    pub fn edges_of(&self, region: u32) -> impl Iterator<Item = u32> + '_ {
        self.nodes_of(region).iter().flat_map(|&node| self.indices_from(node))
    }

    /// The edges that leave a node.
    #[inline]
    pub fn indices_from(&self, node: NodeId) -> Range<u32> {
        self.firsts[node.index()]..self.firsts[node.index() + 1]
    }

    /// The node that an edge leaves.
    pub fn source(&self, index: u32) -> NodeId {
        NodeId(self.firsts.partition_point(|&first| first <= index) as u32 - 1)
    }

    /// Where a node is.
    #[inline]
    pub fn position(&self, node: NodeId) -> Vec3 {
        match &self.edges {
            Edges::Whole(list, _) => list.position(node),
            Edges::Streamed(own) => own.position(self, node),
        }
    }

    /// The nodes in some bounds and where they are, of the regions that are [at hand](Self::is_at_hand).
    pub fn nodes_in(&self, bounds: Bounds) -> impl Iterator<Item = (NodeId, Vec3)> + '_ {
        let regions = (0..self.region_count()).filter(move |&it| self.is_at_hand(it, bounds));
        let nodes = regions.flat_map(|region| self.nodes_of(region));
        nodes.map(|&node| (node, self.position(node))).filter(move |&(_, at)| bounds.contains(at))
    }

    /// An edge with the node that it leaves, unless its sectors are missing.
    #[inline]
    pub fn edge(&self, index: u32) -> Option<(NodeId, Edge)> {
        match &self.edges {
            Edges::Whole(list, _) => Some(list.edges()[index as usize]),
            Edges::Streamed(own) => own.edge(self, index),
        }
    }

    /// Every [edge](Self::edge).
    pub fn edges(&self) -> impl Iterator<Item = (NodeId, Edge)> + '_ {
        (0..self.edge_count()).filter_map(|index| self.edge(index))
    }

    /// The edges that leave a node.
    #[inline]
    pub fn edges_from(&self, node: NodeId) -> impl Iterator<Item = Edge> + '_ {
        self.indices_from(node).filter_map(|index| Some(self.edge(index)?.1))
    }

    /// As [`Graph::neighbours`].
    pub fn neighbours(&self, node: NodeId, direction: Direction, mut visit: impl FnMut(Edge)) {
        match (&self.edges, direction) {
            (Edges::Whole(list, _), _) => _ = list.neighbours(node, direction, visit),
            (Edges::Streamed(_), Direction::Forward) => self.edges_from(node).for_each(visit),
            (Edges::Streamed(own), Direction::Backward) => {
                let edges = own.indices_into(self, node).into_iter().filter_map(|it| self.edge(it));
                edges.for_each(|(from, edge)| visit(leading_to(from, edge)));
            }
        }
    }

    /// The ends of an edge.
    pub fn line(&self, index: u32) -> [Vec3; 2] {
        let ends = self.edge(index).map(|(from, edge)| [from, edge.node]);
        ends.map_or([Vec3::ZERO; 2], |ends| ends.map(|end| self.position(end)))
    }

    /// The box around a region's [edges](Self::edges_of).
    pub fn bounds_of(&self, region: u32) -> Bounds {
        Bounds::around(self.edges_of(region).flat_map(|index| self.line(index)))
    }

    /// Whether its regions come and go with sectors.
    #[inline]
    pub fn is_streamed(&self) -> bool {
        self.streamed().is_some()
    }

    /// Whether a region is to be looked at for what lies in some bounds. A streamed one is not if it lies elsewhere, or if
    /// its sector there is missing, which is then noted.
    #[inline]
    pub fn is_at_hand(&self, region: u32, bounds: Bounds) -> bool {
        self.streamed().is_none_or(|own| own.is_at_hand(region, bounds))
    }

    /// The copy of the graph. A streamed one has only the regions that are [at hand](Self::is_at_hand) for some bounds: the
    /// other nodes have no edges, and their positions mean nothing.
    pub fn edge_list(&self, bounds: Bounds) -> Cow<'_, EdgeList> {
        match &self.edges {
            Edges::Whole(list, _) => Cow::Borrowed(list),
            Edges::Streamed(own) => Cow::Owned(own.edge_list(self, bounds)),
        }
    }

    /// The memory that it takes, without its sectors'.
    pub fn bytes(&self) -> usize {
        let edges = match &self.edges {
            Edges::Whole(list, arcs) => list.bytes() + arcs.iter().map(Arcs::bytes).sum::<usize>(),
            Edges::Streamed(own) => own.bytes(),
        };
        let indices = self.homes.len() + self.firsts.len() + self.crossing.len();
        edges + size_of_val(&self.homes[..]) + size_of_val(&self.regions[..]) + 4 * indices
    }

    #[inline]
    fn streamed(&self) -> Option<&Streamed> {
        match &self.edges {
            Edges::Whole(..) => None,
            Edges::Streamed(own) => Some(own),
        }
    }
}

impl Arcs {
    /// From each edge's two nodes and its index.
    fn new(nodes: usize, edges: &[(Local, Local, u32)]) -> Self {
        let onward = edges.iter().map(|&(from, to, index)| (from.0, (to, index)));
        let back = edges.iter().map(|&(from, to, index)| (to.0, (from, index)));
        Self([Groups::new(nodes, onward), Groups::new(nodes, back)])
    }

    #[inline]
    fn node_count(&self) -> usize {
        self.0[0].len()
    }

    #[inline]
    fn of(&self, node: Local, direction: Direction) -> &[(Local, u32)] {
        self.0[direction as usize].of(node.0)
    }

    fn bytes(&self) -> usize {
        self.0.iter().map(Groups::bytes).sum()
    }
}

fn homes_of(regions: &[Vec<NodeId>]) -> Vec<(u32, Local)> {
    let mut homes = vec![(0, Local::NONE); regions.iter().map(Vec::len).sum()];
    for (region, nodes) in (0..).zip(regions) {
        (0..).zip(nodes).for_each(|(local, node)| homes[node.index()] = (region, Local(local)));
    }
    homes
}

fn leading_to(node: NodeId, mut edge: Edge) -> Edge {
    edge.node = node;
    edge
}
