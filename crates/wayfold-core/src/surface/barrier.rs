//! What closes a place on a surface.

use glam::Vec3;

use crate::{AreaId, ObstacleId, OccluderId};

/// Why a point or a line of a [`Surface`](crate::Surface) is closed to an agent.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Barrier {
    /// What is in the way.
    pub kind: BarrierKind,
    /// Where it is, or where the agent stops for it.
    pub point: Vec3,
    /// Whether only the agent's radius meets it, so that a narrower agent would get by.
    pub is_radius: bool,
}

/// What a [`Barrier`] is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum BarrierKind {
    /// Nothing to stand on.
    NoGround,
    /// Water that is deeper than the agent wades.
    Water,
    /// Ground of this slope, in degrees, which is over the agent's limit.
    Slope(f32),
    /// An area that the agent's profile forbids.
    Area(AreaId),
    /// A wall, a low ceiling or a door of the surface's own.
    Wall,
    /// An occluder that stands on it.
    Occluder(OccluderId),
    /// An obstacle that stands on it.
    Obstacle(ObstacleId),
}

impl Barrier {
    /// A barrier that stops an agent of any width.
    pub const fn new(kind: BarrierKind, point: Vec3) -> Self {
        Self { kind, point, is_radius: false }
    }

    /// Sets [`is_radius`](Self::is_radius).
    #[must_use]
    pub const fn with_radius(self, is_radius: bool) -> Self {
        Self { is_radius, ..self }
    }
}
