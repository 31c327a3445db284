//! Routes over a layer.
//!
//! 1. [`search`] finds a corridor of polygons, by A* over the nodes on their portals. If the
//!    goal is in [`sight`], the polygons under the straight line do.
//! 2. [`funnel`] pulls the shortest line through the corridor.
//! 3. [`slip`] moves the corridor off any corner of that line which has open floor all round it.
//! 4. [`drape`] lays the line on the floor.

mod corridor;
mod drape;
mod funnel;
mod router;
mod search;
mod sight;
mod slip;
mod strides;

pub(crate) use drape::drape_straight;
pub use router::{NoRoute, Route, Router};

pub use strides::Stride;
