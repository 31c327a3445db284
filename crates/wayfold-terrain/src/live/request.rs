//! A question for a live grid.

use glam::Vec2;
use wayfold_core::internal::check;
use wayfold_core::{InvalidValue, Profile};

use super::layout::Layout;

/// Where from, where to, and for whom.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct LiveRequest {
    pub(super) from: Vec2,
    pub(super) to: Vec2,
    pub(super) profile: Profile,
    pub(super) snap: Option<f32>,
    pub(super) max_nodes: usize,
    pub(super) partial: bool,
    pub(super) smooth: bool,
}

impl LiveRequest {
    /// The best route between two points, for an agent of the default profile.
    pub fn new(from: impl Into<Vec2>, to: impl Into<Vec2>) -> Self {
        Self {
            from: from.into(),
            to: to.into(),
            profile: Profile::DEFAULT,
            snap: None,
            max_nodes: usize::MAX,
            partial: false,
            smooth: true,
        }
    }

    /// The same request between two other points.
    pub fn between(self, from: impl Into<Vec2>, to: impl Into<Vec2>) -> Self {
        Self { from: from.into(), to: to.into(), ..self }
    }

    /// Sets who is going. A live grid reads the `radius`, `clearance` and `clearance_cost`.
    pub fn with_profile(self, profile: Profile) -> Self {
        Self { profile, ..self }
    }

    /// Sets the distance that the agent must keep from blocked cells and unwrapped edges.
    pub fn with_radius(mut self, metres: f32) -> Self {
        self.profile.radius = metres;
        self
    }

    /// Sets the distance that it prefers to keep: see [`Profile::proximity_cost`].
    pub fn with_clearance(mut self, metres: f32) -> Self {
        self.profile.clearance = metres;
        self
    }

    /// Sets how far an end may be moved to the centre of an open cell. By default that is the
    /// agent's radius and two cells. An end is moved in a straight line that enters no solid.
    pub fn with_snap(self, metres: f32) -> Self {
        Self { snap: Some(metres), ..self }
    }

    /// Gives up, as out of budget, rather than expand more than this many cells.
    pub fn with_max_nodes(self, max_nodes: usize) -> Self {
        Self { max_nodes, ..self }
    }

    /// Asks that a failure still carry a route toward the goal, in
    /// [`LiveAnswer::partial`](super::LiveAnswer::partial).
    pub fn with_partial(self, partial: bool) -> Self {
        Self { partial, ..self }
    }

    /// Turns smoothing on or off. Without it a route is the centre of every cell on the way.
    pub fn with_smooth(self, smooth: bool) -> Self {
        Self { smooth, ..self }
    }

    pub(super) fn snap(&self, layout: &Layout) -> f64 {
        let usual = f64::from(self.profile.radius) + 2.0 * layout.cell.max_element();
        self.snap.map_or(usual, f64::from)
    }

    pub(super) fn validate(&self) -> Result<(), InvalidValue> {
        check::not_negative("snap", self.snap.unwrap_or(0.0))?;
        self.profile.validate()
    }
}
