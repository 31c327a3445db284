//! The crate as its users meet it.

mod baking;
mod given;
mod parts;
mod snapping;
