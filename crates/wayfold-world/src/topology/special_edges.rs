//! The edges of a graph that mean more than its geometry shows, which no shortcut may stand in for.

use std::sync::OnceLock;

use glam::Vec3;
use wayfold_core::{AreaId, Edge, NodeId};
use wayfold_region::internal::Cut;

/// The ends of a graph's edges that have a gate, a cost or an area of their own, or lead one way.
/// They are listed on first use.
#[derive(Clone, Debug, Default)]
pub(crate) struct SpecialEdges(OnceLock<Box<[[Vec3; 2]]>>);

impl SpecialEdges {
    pub(crate) fn listed(ends: Vec<[Vec3; 2]>) -> Self {
        Self(ends.into_boxed_slice().into())
    }

    pub(crate) fn ends(&self, cut: &Cut) -> &[[Vec3; 2]] {
        self.0.get_or_init(|| {
            let is_twin = |[from, to]: [NodeId; 2]| from > to && between(cut, to, from).count() > 0;
            let special = (cut.edges().map(|(from, edge)| [from, edge.node]))
                .filter(|&[from, to]| !is_plain_edge(cut, from, to) && !is_twin([from, to]));
            special.map(|ends| ends.map(|end| cut.position(end))).collect()
        })
    }
}

/// Whether the edges between two nodes are no more than a walk, there and back.
pub(crate) fn is_plain_edge(cut: &Cut, from: NodeId, to: NodeId) -> bool {
    let length = cut.position(to).as_dvec3().distance(cut.position(from).as_dvec3());
    let is_walk = |edge: Edge| {
        edge.gate.is_none()
            && edge.area == AreaId::GROUND
            && (edge.cost - length).abs() <= 1e-2 + 1e-4 * length
    };
    [(from, to), (to, from)].into_iter().all(|(from, to)| {
        let mut all = between(cut, from, to).peekable();
        all.peek().is_some() && all.all(is_walk)
    })
}

fn between(cut: &Cut, from: NodeId, to: NodeId) -> impl Iterator<Item = Edge> {
    cut.edges_from(from).filter(move |edge| edge.node == to)
}
