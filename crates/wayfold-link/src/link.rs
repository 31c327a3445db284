//! A link as its author describes it.

use wayfold_core::internal::check;
use wayfold_core::{GraphId, InvalidValue, Limits, LinkKind, NodeId, Vec3};

/// One end of a [`Link`]. A bare point converts to [`LinkEnd::Near`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum LinkEnd {
    /// A point, attached to the nearest node of any graph that it can walk to.
    Near(
        #[cfg_attr(feature = "serde", serde(with = "wayfold_core::internal::serial::arrays"))] Vec3,
    ),
    /// A point, attached to the nearest node of this graph that it can walk to.
    On(
        GraphId,
        #[cfg_attr(feature = "serde", serde(with = "wayfold_core::internal::serial::arrays"))] Vec3,
    ),
    /// A node.
    Node(GraphId, NodeId),
    /// A point, attached to this node. Its author vouches for the way between them.
    Via(
        GraphId,
        NodeId,
        #[cfg_attr(feature = "serde", serde(with = "wayfold_core::internal::serial::arrays"))] Vec3,
    ),
}

impl From<Vec3> for LinkEnd {
    fn from(point: Vec3) -> Self {
        Self::Near(point)
    }
}

impl From<[f32; 3]> for LinkEnd {
    fn from(point: [f32; 3]) -> Self {
        Self::Near(point.into())
    }
}

/// An offmesh connection between two nodes, of one graph or of two.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Link {
    /// What the agent does.
    pub kind: LinkKind,
    /// Where it starts.
    pub from: LinkEnd,
    /// Where it ends.
    pub to: LinkEnd,
    /// What routes and errors call it.
    pub name: Option<String>,
    /// What it costs, if not its length. The walks between its ends and their nodes come on top.
    pub cost: Option<f64>,
    /// Whether it cannot be taken back.
    pub one_way: bool,
    /// The name of the gate that shuts it.
    pub gate: Option<String>,
    /// The agents that fit.
    pub limits: Limits,
    /// Anything the game likes, such as the id of the door's entity.
    pub data: u64,
}

impl Link {
    /// A two-way link that costs its length, and that every agent fits.
    pub fn new(kind: LinkKind, from: impl Into<LinkEnd>, to: impl Into<LinkEnd>) -> Self {
        Self {
            kind,
            from: from.into(),
            to: to.into(),
            name: None,
            cost: None,
            one_way: false,
            gate: None,
            limits: Limits::NONE,
            data: 0,
        }
    }

    /// Sets [`name`](Self::name).
    #[must_use]
    pub fn with_name(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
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

    /// Admits only agents up to this wide and this tall, in metres.
    #[must_use]
    pub fn with_size(mut self, width: f32, height: f32) -> Self {
        (self.limits.width, self.limits.headroom) = (width, height);
        self
    }

    /// Sets [`limits`](Self::limits).
    #[must_use]
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Sets [`data`](Self::data).
    #[must_use]
    pub fn with_data(self, data: u64) -> Self {
        Self { data, ..self }
    }

    /// Checks its numbers.
    pub fn validate(&self) -> Result<(), InvalidValue> {
        for (name, end) in [("from", self.from), ("to", self.to)] {
            if let LinkEnd::Near(point) | LinkEnd::On(_, point) | LinkEnd::Via(_, _, point) = end {
                check::point(name, point)?;
            }
        }
        check::not_negative("cost", self.cost.unwrap_or(0.0))?;
        self.limits.validate()
    }
}
