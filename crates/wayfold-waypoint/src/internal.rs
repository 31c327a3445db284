//! What a world needs to store waypoint graphs. It may change in any release.

pub use crate::store::Geometries;
