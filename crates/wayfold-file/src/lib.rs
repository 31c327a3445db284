//! A world as a file that every later release opens, and save games on top of it.
//!
//! A build step saves a [`BakedWorld`], and the game opens it. The game then edits the world as it
//! likes, and a [`SavedState`] holds just what differs from the bake.
//!
//! ```
#![doc = include_str!("../examples/bake_and_save.rs")]
//! ```
//!
//! | feature | adds |
//! |---|---|
//! | `threads` (default) | loading on all cores |

mod baked;
mod container;
mod disk;
mod error;
#[doc(hidden)]
pub mod internal;
mod loader;
mod origin;
mod registry;
mod source;
mod state;
mod stream;
#[cfg_attr(all(target_family = "wasm", target_os = "unknown"), path = "no_file_system.rs")]
mod whole_file;

pub use wayfold_query as query;

pub use baked::BakedWorld;
pub use error::{Fault, FileError};
pub use loader::Loader;
pub use origin::Relation;
pub use registry::{Registry, SavedGraph};
pub use source::Source;
pub use state::{Restored, SavedState, Skipped};
pub use stream::{PointOfInterest, SectorFile, SectorRead, StreamReport, Streamer, spool_beside};
