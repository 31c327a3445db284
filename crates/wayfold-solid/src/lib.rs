//! Solid geometry for wayfold: boxes and triangles, indexed once and placed any number of times.
//!
//! A [`Geometry`] answers rays and the sweeps of an upright body, as a
//! [`Caster`](wayfold_core::Caster). The bakers find floors, widths and headroom on it.
//!
//! ```
#![doc = include_str!("../examples/cast.rs")]
//! ```

mod geometry;
#[doc(hidden)]
pub mod internal;
mod mesh;
#[cfg(feature = "serde")]
mod serial;
mod solids;
mod store;
mod walk;

pub use wayfold_core as core;

pub use geometry::Geometry;
pub use mesh::Mesh;
