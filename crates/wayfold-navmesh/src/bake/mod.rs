//! The bake: all that can be known about a level before the agent is.
//!
//! 1. [`soup`] welds the triangles, and pairs those that make a flat quadrilateral.
//! 2. [`shells`] finds the closed meshes, and which way each is wound.
//! 3. [`filing`] files the faces by place.
//!
//! No raster is involved, so a width stays as exact as the triangles are, and an empty square
//! kilometre costs no more than its few faces.

mod blocks;
mod builder;
mod door;
mod filing;
mod floors;
mod frame;

mod paint;
mod resident;
mod shells;
mod soup;
mod store;

pub use builder::FloorsBuilder;
pub(crate) use door::Doorway;
pub(crate) use floors::PlacedFace;
pub use floors::{Floors, floors_near, ledges_of};
pub use resident::ResidentBakes;
pub(crate) use shells::Shell;
pub(crate) use soup::Face;
pub use store::Bakes;
