//! The one trait that a kind of graph implements.

use std::task::Poll;

use glam::{DVec3, Vec3};

use crate::{Bounds, CostFloor, CostScale, Direction, Edge, NodeId, Probe, Profile, Snap, Surface};

/// Nodes and edges. Five methods make a type searchable; the rest let it take a fuller part in a
/// world.
///
/// A method that takes a node may assume that it is below [`node_count`](Self::node_count).
pub trait Graph {
    /// How many nodes there are.
    fn node_count(&self) -> usize;

    /// Where a node is.
    fn position(&self, node: NodeId) -> Vec3;

    /// Visits the edges that leave `node`, or with [`Direction::Backward`] those that enter it,
    /// always in the same order.
    ///
    /// A graph that has to ask the game about its world may return [`Poll::Pending`], at any
    /// point. The search then pauses, and asks about the same node when it is resumed.
    fn neighbours(&self, node: NodeId, direction: Direction, visit: impl FnMut(Edge)) -> Poll<()>
    where
        Self: Sized;

    /// The nearest node that the probe's point can walk to.
    fn nearest(&self, probe: &Probe<'_>) -> Option<Snap>;

    /// The least that covering a distance costs here. Estimates are scaled by it, so a floor that
    /// is too high makes A* miss the best route.
    fn cost_floor(&self) -> CostFloor;

    /// The integer scale in which searches add this graph's costs.
    fn cost_scale(&self) -> CostScale {
        CostScale::default()
    }

    /// The vector between two nodes that estimates measure.
    fn offset(&self, from: NodeId, to: NodeId) -> DVec3 {
        self.position(to).as_dvec3() - self.position(from).as_dvec3()
    }

    /// A box around the nodes, the ground that snaps to them, and any walls.
    fn bounds(&self) -> Bounds {
        Bounds::around((0..self.node_count() as u32).map(|node| self.position(NodeId(node))))
    }

    /// The region that a node should be in. Nodes without one are grouped automatically.
    fn region_id(&self, _node: NodeId) -> Option<u32> {
        None
    }

    /// The names that [`Edge::gate`] indexes.
    fn gate_names(&self) -> &[String] {
        &[]
    }

    /// The ground between its nodes, if it knows any. A type that implements [`Surface`] returns
    /// `Some(self)`.
    fn surface(&self) -> Option<&dyn Surface> {
        None
    }

    /// Where an agent that walks straight from `from` toward `to` has to stop, or `None` if it
    /// arrives. By default its [surface](Self::surface) says, and with none it stops at once.
    fn raycast(&self, from: Vec3, to: Vec3, profile: &Profile) -> Option<Vec3> {
        match self.surface() {
            Some(surface) => surface.first_stop([from, to], profile),
            None if from.distance(to) <= Probe::TOLERANCE => None,
            None => Some(from),
        }
    }

    /// The heap memory that the graph holds, for reports.
    fn bytes(&self) -> usize {
        0
    }
}
