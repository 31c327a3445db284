//! The part of a world that a table's routes run through, as a plain graph.

use std::ops::Range;

use wayfold_query::RequestError;
use wayfold_query::core::Vec3;
use wayfold_query::internal::{GatedEdge, GatedGraph};

/// What a walk needs of an edge, packed so that the steps of a whole level stay in a near cache.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    pub(crate) to: u32,
    /// Where the edges of that node start.
    pub(crate) onward: u32,
    /// Whether it is neither gated nor a link, so that its edge has nothing to add.
    pub(crate) is_plain: bool,
}

/// Some nodes of a graph, and every edge between them.
#[derive(Debug)]
pub(crate) struct Net {
    /// The graph's number for each node, rising.
    pub(crate) nodes: Vec<u32>,
    pub(crate) positions: Vec<Vec3>,
    /// Where each node's edges start, and where the last one's end.
    firsts: Vec<u32>,
    /// Each leads to a node of the net, by its number here.
    pub(crate) edges: Vec<GatedEdge>,
    /// In step with `edges`.
    pub(crate) steps: Vec<Step>,
    /// How many bits tell the edges of any one node apart.
    pub(crate) edge_bits: u32,
}

impl Net {
    pub(crate) fn new(graph: &GatedGraph, nodes: Vec<u32>) -> Result<Self, RequestError> {
        let (mut firsts, mut edges, mut own) = (vec![0], Vec::new(), Vec::new());
        for &node in &nodes {
            graph.edges(node, &mut own)?;
            edges.extend(own.drain(..).filter_map(|mut edge: GatedEdge| {
                edge.to = nodes.binary_search(&edge.to).ok()? as u32;
                Some(edge)
            }));
            firsts.push(edges.len() as u32);
        }
        let most = firsts.windows(2).map(|ends| ends[1] - ends[0]).max().unwrap_or(0);
        let step = |edge: &GatedEdge| {
            let is_plain = edge.gates[0].is_none() && edge.link.is_none();
            Step { to: edge.to, onward: firsts[edge.to as usize], is_plain }
        };
        let steps = edges.iter().map(step).collect();
        let positions = nodes.iter().map(|&node| graph.position(node)).collect();
        Ok(Self {
            nodes,
            positions,
            firsts,
            edges,
            steps,
            edge_bits: most.next_power_of_two().ilog2(),
        })
    }

    /// The number here of one of the graph's nodes.
    pub(crate) fn find(&self, node: u32) -> Option<u32> {
        self.nodes.binary_search(&node).ok().map(|at| at as u32)
    }

    /// Which of [`Self::edges`] leave a node.
    #[inline]
    pub(crate) fn edges_of(&self, node: u32) -> Range<usize> {
        self.firsts[node as usize] as usize..self.firsts[node as usize + 1] as usize
    }

    pub(crate) fn bytes(&self) -> usize {
        self.nodes.len() * (2 * size_of::<u32>() + size_of::<Vec3>())
            + size_of_val(&self.edges[..])
            + size_of_val(&self.steps[..])
    }
}
