//! The geometry of local avoidance: constraints on velocity, their solver, and steering round trees.
//!
//! Vectors are horizontal: a `Vec2` holds x and z.

mod half_plane;

mod trees;

pub(crate) use half_plane::{HalfPlane, all_allow, allowed_fraction, nearest_allowed};

pub(crate) use trees::{Disc, Side, steer_round};
pub use trees::{Tree, Trees};
