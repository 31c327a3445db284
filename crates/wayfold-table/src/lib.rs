//! Every route between a set of places, worked out beforehand, for every state of the gates.
//!
//! A [`Table`] holds the alternatives of each pair as next hops. At run time a route is a look-up:
//! the first alternative whose gates are open.
//!
//! ```
#![doc = include_str!("../examples/two_doors.rs")]
//! ```
//!
//! | feature | adds |
//! |---|---|
//! | `threads` (default) | baking on all cores |
//! | `json` | `Table::write_json`, for engines that cannot link Rust |

mod bake;
mod bytes;
mod column;
mod error;
#[cfg(feature = "json")]
mod json;
mod net;
mod search;
mod table;

pub use wayfold_query as query;

pub use bake::TableBuilder;
pub use error::TableError;
pub use table::{Entry, Lookup, Table};
