//! The plainest graph: positions and edges in flat arrays.

use std::task::Poll;

use glam::{DVec2, Vec3};

use crate::sort::LeanSort;
use crate::{
    Bounds, CostFloor, CostScale, Direction, Edge, Graph, InvalidValue, NodeId, Probe, Snap, check,
};

/// Checked positions and edges, indexed both ways. Richer graphs keep their edges in one.
#[derive(Clone, Debug)]
pub struct EdgeList {
    positions: Vec<Vec3>,
    /// Every edge with the node that it leaves, grouped by that node.
    edges: Vec<(NodeId, Edge)>,
    /// Where each node's group starts in `edges`, and where the last ends.
    leaving: Vec<u32>,
    /// Indices into `edges`, grouped by the node that they enter.
    reversed: Vec<u32>,
    /// As `leaving`, for `reversed`.
    entering: Vec<u32>,
    bounds: Bounds,
    floor: CostFloor,
}

impl EdgeList {
    /// A graph of one-way edges, each given with the node that it leaves.
    pub fn new(
        positions: Vec<Vec3>,
        edges: impl IntoIterator<Item = (NodeId, Edge)>,
    ) -> Result<Self, InvalidValue> {
        let count = positions.len();
        for (node, &position) in positions.iter().enumerate() {
            check::point(format_args!("position of node {node}"), position)?;
        }
        let mut edges: Vec<_> = edges.into_iter().collect();
        let mut floor = CostFloor::on_grid(DVec2::ONE, f64::INFINITY);
        for &(from, Edge { node: to, cost, .. }) in &edges {
            let edge = format_args!("the edge from {from} to {to}");
            let end = from.max(to);
            let expected = format_args!("below {count}, the number of nodes");
            check::that(end.index() < count, format_args!("an end of {edge}"), end, expected)?;
            check::not_negative(format_args!("cost of {edge}"), cost)?;
            let offset = positions[to.index()].as_dvec3() - positions[from.index()].as_dvec3();
            floor.admit(offset, cost);
        }
        edges.lean_sort_by_key(|&(from, _)| from);
        let mut reversed: Vec<u32> = (0..edges.len() as u32).collect();
        reversed.lean_sort_by_key(|&edge| edges[edge as usize].1.node);
        Ok(Self {
            leaving: group_starts(count, edges.iter().map(|&(from, _)| from)),
            entering: group_starts(count, edges.iter().map(|(_, edge)| edge.node)),
            bounds: Bounds::around(positions.iter().copied()),
            positions,
            edges,
            reversed,
            floor,
        })
    }

    /// A checked copy of any graph that answers without pausing.
    pub fn copy_of(graph: &impl Graph) -> Result<Self, InvalidValue> {
        let nodes = (0..graph.node_count() as u32).map(NodeId);
        let mut edges = Vec::new();
        for node in nodes.clone() {
            let poll = graph.neighbours(node, Direction::Forward, |edge| edges.push((node, edge)));
            let name = format_args!("the answer for the neighbours of node {node}");
            check::that(poll.is_ready(), name, "pending", "ready at once")?;
        }
        Self::new(nodes.map(|node| graph.position(node)).collect(), edges)
    }

    /// Every node's position.
    pub fn positions(&self) -> &[Vec3] {
        &self.positions
    }

    /// Every edge, with the node that it leaves, in the order of those nodes.
    pub fn edges(&self) -> &[(NodeId, Edge)] {
        &self.edges
    }

    /// The part of [`Self::edges`] that leaves `node`.
    #[inline]
    pub fn edges_from(&self, node: NodeId) -> &[(NodeId, Edge)] {
        &self.edges[group(&self.leaving, node)]
    }

    /// Whether every edge has a twin that leads back, alike but perhaps for its gate.
    pub fn is_symmetric(&self) -> bool {
        self.edges.iter().all(|&(from, edge)| {
            let is_twin = |back: &Edge| *back == Edge { node: from, gate: back.gate, ..edge };
            self.edges_from(edge.node).iter().any(|(_, back)| is_twin(back))
        })
    }
}

impl Graph for EdgeList {
    fn node_count(&self) -> usize {
        self.positions.len()
    }

    #[inline]
    fn position(&self, node: NodeId) -> Vec3 {
        self.positions[node.index()]
    }

    #[inline]
    fn neighbours(&self, node: NodeId, way: Direction, mut visit: impl FnMut(Edge)) -> Poll<()> {
        match way {
            Direction::Forward => self.edges_from(node).iter().for_each(|&(_, edge)| visit(edge)),
            Direction::Backward => {
                for &index in &self.reversed[group(&self.entering, node)] {
                    let (from, edge) = self.edges[index as usize];
                    visit(Edge { node: from, ..edge });
                }
            }
        }
        Poll::Ready(())
    }

    /// Looks at every node: an edge list has no spatial index.
    fn nearest(&self, probe: &Probe<'_>) -> Option<Snap> {
        let distance = |snap: &Snap| snap.point.distance_squared(probe.point);
        (0..)
            .zip(&self.positions)
            .map(|(node, &position)| Snap::new(NodeId(node), position))
            .filter(|snap| probe.reaches(snap.point) && probe.is_clear(probe.point, snap.point))
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    #[inline]
    fn cost_floor(&self) -> CostFloor {
        self.floor
    }

    fn cost_scale(&self) -> CostScale {
        CostScale::for_world(f64::from(self.bounds.size().length()), 1.0)
    }

    fn bounds(&self) -> Bounds {
        self.bounds
    }

    fn bytes(&self) -> usize {
        let indices = self.leaving.len() + self.entering.len() + self.reversed.len();
        size_of_val(&self.positions[..]) + size_of_val(&self.edges[..]) + 4 * indices
    }
}

#[inline]
fn group(starts: &[u32], node: NodeId) -> std::ops::Range<usize> {
    starts[node.index()] as usize..starts[node.index() + 1] as usize
}

fn group_starts(count: usize, owners: impl Iterator<Item = NodeId>) -> Vec<u32> {
    let mut starts = vec![0; count + 1];
    owners.for_each(|node| starts[node.index() + 1] += 1);
    for node in 0..count {
        starts[node + 1] += starts[node];
    }
    starts
}
