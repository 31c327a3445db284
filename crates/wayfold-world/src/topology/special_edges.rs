//! The edges of a graph that mean more than its geometry shows, which no shortcut may stand in for.

use std::sync::OnceLock;

use glam::Vec3;
use wayfold_core::{AreaId, Edge, EdgeList, Graph, NodeId};

/// The ends of a graph's edges that have a gate, a cost or an area of their own, or lead one way.
/// They are listed on first use.
#[derive(Debug, Default)]
pub(crate) struct SpecialEdges(OnceLock<Box<[[Vec3; 2]]>>);

impl SpecialEdges {
    pub(crate) fn ends(&self, edges: &EdgeList) -> &[[Vec3; 2]] {
        self.0.get_or_init(|| {
            let pairs = edges.edges().iter().map(|(from, edge)| [*from, edge.node]);
            let is_twin =
                |[from, to]: [NodeId; 2]| from > to && between(edges, to, from).count() > 0;
            let special =
                pairs.filter(|&[from, to]| !is_plain_edge(edges, from, to) && !is_twin([from, to]));
            special.map(|ends| ends.map(|end| edges.position(end))).collect()
        })
    }
}

/// Whether the edges between two nodes are no more than a walk, there and back.
pub(crate) fn is_plain_edge(edges: &EdgeList, from: NodeId, to: NodeId) -> bool {
    let length = edges.offset(from, to).length();
    let is_walk = |edge: &Edge| {
        edge.gate.is_none()
            && edge.area == AreaId::GROUND
            && (edge.cost - length).abs() <= 1e-2 + 1e-4 * length
    };
    [(from, to), (to, from)].into_iter().all(|(from, to)| {
        let mut all = between(edges, from, to).peekable();
        all.peek().is_some() && all.all(is_walk)
    })
}

fn between(edges: &EdgeList, from: NodeId, to: NodeId) -> impl Iterator<Item = &Edge> {
    edges.edges_from(from).iter().map(|(_, edge)| edge).filter(move |edge| edge.node == to)
}
