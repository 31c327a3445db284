#![doc = include_str!("../README.md")]
//! Navmeshes

mod agent;
mod bake;
mod grid;
#[doc(hidden)]
pub mod internal;
mod layer;
mod parallel;
mod plan;
mod queue;
mod regions;
mod relief;
mod route;
mod sets;
mod shrink;
mod surface;
mod tile;

pub use wayfold_core as core;
pub use wayfold_solid::{Geometry, Mesh};

pub use bake::{Floors, FloorsBuilder};
pub use layer::{Layer, Place, Polygon, PolygonId, Walk};
pub use route::{NoRoute, Route, Router};
