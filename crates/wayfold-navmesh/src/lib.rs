//! Navmeshes for wayfold: floors that are baked once from any boxes and triangles, and serve every
//! size of agent.
//!
//! | type | is |
//! |---|---|
//! | [`Floors`] | a level, baked for every agent |
//! | [`Layer`] | its convex polygons for one profile, with obstacles and doors |
//! | [`Router`] | the memory of a search, which finds a [`Route`] on any layer |
//!
//! ```
#![doc = include_str!("../examples/stairs.rs")]
//! ```

mod agent;
mod bake;
mod grid;
#[doc(hidden)]
pub mod internal;
mod layer;
mod leap;
mod leaps;
mod ledge;
mod parallel;
mod plan;
mod queue;
mod regions;
mod relief;
mod route;
mod scenery;
mod sets;
mod shrink;
mod surface;
mod tile;

pub use wayfold_core as core;
pub use wayfold_solid::{Geometry, Mesh};

pub use bake::{Floors, FloorsBuilder};
pub use layer::{Layer, Place, Polygon, PolygonId, Walk};
pub use leap::Leap;
pub use leaps::LeapSettings;
pub use route::{NoRoute, Route, Router};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
