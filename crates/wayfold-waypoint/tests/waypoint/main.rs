//! The crate as its users meet it.

mod baking;
mod clutter;
mod generating;
mod given;
mod parts;
mod snapping;
