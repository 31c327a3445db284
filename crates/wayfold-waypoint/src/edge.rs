//! An edge as a user gives it.

use glam::Vec3;
use wayfold_core::internal::check;
use wayfold_core::{AreaId, Edge, GateId, InvalidValue, Limits, NodeId};

/// An edge between two waypoints, which are numbered from 0 in the order that they were added.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct WaypointEdge {
    /// Where it starts.
    pub from: NodeId,
    /// Where it ends.
    pub to: NodeId,
    /// What its length, or its given cost, is multiplied by. 1 by default.
    pub multiplier: f64,
    /// A cost that takes the place of its length.
    pub cost: Option<f64>,
    /// Whether it cannot be walked back.
    pub one_way: bool,
    /// The name of the gate that shuts it.
    pub gate: Option<String>,
    /// The ground underfoot.
    pub area: AreaId,
    /// The agents that fit: all, by default.
    pub limits: Limits,
}

impl WaypointEdge {
    /// A two-way edge that costs its length.
    pub const fn new(from: NodeId, to: NodeId) -> Self {
        let (area, limits) = (AreaId::GROUND, Limits::NONE);
        Self { from, to, multiplier: 1.0, cost: None, one_way: false, gate: None, area, limits }
    }

    /// Sets [`multiplier`](Self::multiplier).
    #[must_use]
    pub fn with_multiplier(self, multiplier: f64) -> Self {
        Self { multiplier, ..self }
    }

    /// Sets [`cost`](Self::cost).
    #[must_use]
    pub fn with_cost(self, cost: f64) -> Self {
        Self { cost: Some(cost), ..self }
    }

    /// Makes it one-way.
    #[must_use]
    pub fn one_way(self) -> Self {
        Self { one_way: true, ..self }
    }

    /// Sets [`gate`](Self::gate).
    #[must_use]
    pub fn with_gate(self, gate: impl Into<String>) -> Self {
        Self { gate: Some(gate.into()), ..self }
    }

    /// Sets [`area`](Self::area).
    #[must_use]
    pub fn with_area(self, area: AreaId) -> Self {
        Self { area, ..self }
    }

    /// Sets [`limits`](Self::limits).
    #[must_use]
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// The edge in each direction that it leads, with the waypoint that it leaves.
    pub(crate) fn arcs(
        &self,
        points: &[Vec3],
        gate: Option<GateId>,
    ) -> impl Iterator<Item = (NodeId, Edge)> + use<> {
        let [from, to] = [self.from, self.to].map(|end| points[end.index()].as_dvec3());
        let cost = self.cost.unwrap_or_else(|| from.distance(to)) * self.multiplier;
        let arcs = [(self.from, self.to), (self.to, self.from)].map(|(from, to)| {
            let mut edge = Edge::new(to, cost).with_area(self.area).with_limits(self.limits);
            edge.gate = gate;
            (from, edge)
        });
        arcs.into_iter().take(if self.one_way { 1 } else { 2 })
    }

    pub(crate) fn validate(&self, waypoints: usize) -> Result<(), InvalidValue> {
        check_node("from", self.from, waypoints)?;
        check_node("to", self.to, waypoints)?;
        check::positive("multiplier", self.multiplier)?;
        check::not_negative("cost", self.cost.unwrap_or(0.0))?;
        self.limits.validate()
    }
}

impl From<(u32, u32)> for WaypointEdge {
    fn from((from, to): (u32, u32)) -> Self {
        Self::new(NodeId(from), NodeId(to))
    }
}

pub(crate) fn check_node(name: &str, node: NodeId, count: usize) -> Result<(), InvalidValue> {
    let expected = format_args!("below {count}, the number of waypoints");
    check::that(node.index() < count, name, node, expected)
}
