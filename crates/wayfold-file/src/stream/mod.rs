//! Streaming a baked world: its file is read a sector at a time, and a streamer decides which.

mod bake;
mod file;
mod read;

mod streamer;

pub use bake::spool_beside;
pub use file::SectorFile;

pub use read::SectorRead;

pub use streamer::{PointOfInterest, StreamReport, Streamer};
