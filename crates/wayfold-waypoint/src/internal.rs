//! What a world needs to place and store buildings. It may change in any release.

pub use crate::building::{for_world, was_generated};
pub use crate::generate::walls_of;
pub use crate::graph::{Waypoints, nearest_waypoint, with_edges};
pub use crate::store::{Geometries, ResidentGraphs};
