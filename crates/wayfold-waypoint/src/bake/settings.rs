//! What a bake is told.

use wayfold_core::internal::check;
use wayfold_core::{InvalidValue, Profile};

use crate::bake::Gauge;

/// When an edge must have a floor of the geometry under it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum Support {
    /// Between waypoints that stand on a floor. A waypoint with no floor under it is taken to
    /// stand on the terrain, unless floor lies on both sides of it: then it is over a hole, and
    /// gets no edges.
    #[default]
    Automatic,
    /// Always. A waypoint with no floor under it gets no edges.
    Required,
    /// Never. The ground runs evenly between any two waypoints, and only walls part them.
    Ignored,
}

/// How edges are baked. Lengths are metres.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BakeSettings {
    /// The smallest agent, with the highest step and the steepest slope that any agent takes.
    pub agent: Profile,
    /// Waypoints farther apart are not joined. 20 by default.
    pub longest_edge: f32,
    /// Widths are measured for agents up to this radius, and shut out wider ones. 3 by default.
    pub max_radius: f32,
    /// Headroom is measured up to this height, and shuts out taller agents. 6 by default.
    pub max_height: f32,
    /// An edge is left out if a way round is no worse for any agent, and at most this many times
    /// as long. 1.03 by default.
    pub detour: f32,
    /// When an edge must have a floor under it.
    pub support: Support,
}

impl BakeSettings {
    /// The default settings, for this smallest agent.
    pub fn new(agent: Profile) -> Self {
        Self {
            agent,
            longest_edge: 20.0,
            max_radius: 3.0,
            max_height: 6.0,
            detour: 1.03,
            support: Support::Automatic,
        }
    }

    /// Sets [`longest_edge`](Self::longest_edge).
    #[must_use]
    pub fn with_longest_edge(self, longest_edge: f32) -> Self {
        Self { longest_edge, ..self }
    }

    /// Sets [`max_radius`](Self::max_radius) and [`max_height`](Self::max_height).
    #[must_use]
    pub fn with_largest_agent(self, max_radius: f32, max_height: f32) -> Self {
        Self { max_radius, max_height, ..self }
    }

    /// Sets [`detour`](Self::detour).
    #[must_use]
    pub fn with_detour(self, detour: f32) -> Self {
        Self { detour, ..self }
    }

    /// Sets [`support`](Self::support).
    #[must_use]
    pub fn with_support(self, support: Support) -> Self {
        Self { support, ..self }
    }

    /// Checks that every number makes sense.
    pub fn validate(&self) -> Result<(), InvalidValue> {
        self.agent.validate().map_err(|error| error.of("the smallest agent"))?;
        check::positive("longest_edge", self.longest_edge)?;
        check::positive("max_radius", self.max_radius)?;
        check::positive("max_height", self.max_height)?;
        check::finite("detour", self.detour)?;
        check::that(self.detour >= 1.0, "detour", self.detour, "1 or more")
    }

    pub(crate) fn gauge(&self) -> Gauge<'_> {
        Gauge {
            agent: &self.agent,
            max_radius: self.max_radius.max(self.agent.radius),
            max_height: self.max_height.max(self.agent.height),
        }
    }
}

impl Default for BakeSettings {
    fn default() -> Self {
        Self::new(Profile::DEFAULT)
    }
}
