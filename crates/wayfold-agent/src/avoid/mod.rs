//! The geometry of local avoidance: ORCA half-planes, their solver, and steering round trees.
//!
//! Vectors are horizontal: a `Vec2` holds x and z.

mod half_plane;
mod reciprocal;
mod trees;

pub(crate) use half_plane::{HalfPlane, all_allow, allowed_fraction, nearest_allowed};
pub(crate) use reciprocal::VelocityObstacle;
pub(crate) use trees::{Disc, Side, steer_round};
pub use trees::{Tree, Trees};
