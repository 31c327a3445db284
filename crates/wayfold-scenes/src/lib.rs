//! The worlds that wayfold's tests and benchmarks run on, and the oracle that they are held to.
//!
//! A [`Sketch`] is a world as plain data. It can be drawn in ASCII, generated, or made at random,
//! and gives both the real [`World`](wayfold_query::World) and an [`Oracle`]: the rules of the
//! ground written out a second time, with a textbook Dijkstra.
//!
//! ```
//! use wayfold_query::Request;
//! use wayfold_scenes::Sketch;
//!
//! let world = Sketch::ascii(&[".#.", "..."]).world();
//! let answer = world.route(&Request::new([0.0, 0.0], [2.0, 0.0]).with_smooth(false)).unwrap();
//! assert_eq!(answer.route().unwrap().cost(), 4.0);
//! ```

#[cfg(feature = "bench")]
pub mod bench;
mod edited;
mod gated;
pub mod generated;
mod oracle;
mod paces;
mod random;
mod sketch;
mod watch;

pub use edited::{Edited, has_navmesh};
pub use gated::{gate_states, gated_sketch};
pub use oracle::Oracle;
pub use paces::paces;
pub use random::{random_access, random_profile, random_sketch};
pub use sketch::{Cell, Ground, Network, Passage, Sketch};
pub use watch::Watch;
