//! What a graph says about one edge.

use crate::{AreaId, GateId, InvalidValue, NodeId, Profile, check};

/// Which way edges are followed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
pub enum Direction {
    /// Along them: costs are from the source.
    #[default]
    Forward,
    /// Against them: costs are to the source.
    Backward,
}

impl Direction {
    /// The other one.
    #[inline]
    #[must_use]
    pub const fn reversed(self) -> Self {
        match self {
            Self::Forward => Self::Backward,
            Self::Backward => Self::Forward,
        }
    }
}

/// An edge, seen from one of its nodes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Edge {
    /// The node at the other end.
    pub node: NodeId,
    /// The cost in metres of plain ground: finite, and not negative.
    pub cost: f64,
    /// The ground underfoot. A world multiplies the cost by the agent's cost for it.
    pub area: AreaId,
    /// The gate that shuts it: an index into [`Graph::gate_names`](crate::Graph::gate_names).
    pub gate: Option<GateId>,
    /// The agents that fit.
    pub limits: Limits,
}

impl Edge {
    /// An edge over plain ground, always open, that every agent fits.
    #[inline]
    pub const fn new(node: NodeId, cost: f64) -> Self {
        Self { node, cost, area: AreaId::GROUND, gate: None, limits: Limits::NONE }
    }

    /// Sets the area.
    #[must_use]
    pub const fn with_area(mut self, area: AreaId) -> Self {
        self.area = area;
        self
    }

    /// Sets the gate.
    #[must_use]
    pub const fn with_gate(mut self, gate: GateId) -> Self {
        self.gate = Some(gate);
        self
    }

    /// Sets the limits.
    #[must_use]
    pub const fn with_limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }
}

/// The tightest and hardest spots of an edge or a link, which decide who can pass.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Limits {
    /// The diameter of the widest agent that fits, in metres.
    pub width: f32,
    /// The height of the tallest agent that fits, in metres.
    pub headroom: f32,
    /// The highest step, up or down, in metres.
    pub step: f32,
    /// The steepest slope, in degrees.
    pub slope: f32,
}

impl Limits {
    /// Limits that admit every agent. Others are made from these.
    ///
    /// ```
    /// use wayfold_core::{Limits, Profile};
    ///
    /// let hatch = Limits::NONE.with_width(1.0).with_headroom(1.2).with_step(0.2).with_slope(10.0);
    /// assert!(hatch.admits(&Profile::default().with_height(1.0)));
    /// assert!(!hatch.admits(&Profile::default()));
    /// ```
    pub const NONE: Self = Self::new(f32::INFINITY, f32::INFINITY, 0.0, 0.0);

    /// Lets a measured 0.8 m admit a radius of 0.4 m, whatever the rounding.
    const SLACK: f32 = 1e-4;

    /// Sets [`width`](Self::width).
    #[must_use]
    pub const fn with_width(self, metres: f32) -> Self {
        Self { width: metres, ..self }
    }

    /// Sets [`headroom`](Self::headroom).
    #[must_use]
    pub const fn with_headroom(self, metres: f32) -> Self {
        Self { headroom: metres, ..self }
    }

    /// Sets [`step`](Self::step).
    #[must_use]
    pub const fn with_step(self, metres: f32) -> Self {
        Self { step: metres, ..self }
    }

    /// Sets [`slope`](Self::slope).
    #[must_use]
    pub const fn with_slope(self, degrees: f32) -> Self {
        Self { slope: degrees, ..self }
    }

    /// Limits from their measures.
    pub const fn new(width: f32, headroom: f32, step: f32, slope: f32) -> Self {
        Self { width, headroom, step, slope }
    }

    /// Whether an agent of this profile can pass.
    pub fn admits(&self, profile: &Profile) -> bool {
        let Profile { radius, height, max_step, max_slope, .. } = *profile;
        self.is_no_worse_than(&Self::new(2.0 * radius, height, max_step, max_slope))
    }

    /// Whether every agent that `other` admits is admitted here.
    pub fn is_no_worse_than(&self, other: &Self) -> bool {
        self.width + Self::SLACK >= other.width
            && self.headroom + Self::SLACK >= other.headroom
            && self.step <= other.step + Self::SLACK
            && self.slope <= other.slope + Self::SLACK
    }

    /// Checks that no measure is negative or NaN.
    pub fn validate(&self) -> Result<(), InvalidValue> {
        let Self { width, headroom, step, slope } = *self;
        [("width", width), ("headroom", headroom), ("step", step), ("slope", slope)]
            .into_iter()
            .try_for_each(|(name, value)| check::that(value >= 0.0, name, value, "0 or more"))
    }

    /// The limits of passing both.
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        Self::new(
            self.width.min(other.width),
            self.headroom.min(other.headroom),
            self.step.max(other.step),
            self.slope.max(other.slope),
        )
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self::NONE
    }
}

impl Profile {
    /// What `edge` costs this agent when walking it gains `rise` metres of height, or `None` if
    /// the agent does not fit or keeps out of its area.
    pub fn edge_cost(&self, edge: &Edge, rise: f64) -> Option<f64> {
        let climb = f64::from(self.climb_cost) * rise.max(0.0);
        let is_usable = edge.limits.admits(self) && !self.forbidden_areas().contains(&edge.area);
        is_usable.then(|| edge.cost * self.area_cost(edge.area) + climb)
    }
}
