//! Keeping edits from one run of a server to the next.

mod error;
mod file;
mod place;

pub use error::{SaveError, SaveFault};
pub use file::Resumed;
pub(crate) use file::{SaveFile, with_crowd};
pub(crate) use place::Place;
