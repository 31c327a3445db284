//! A grid that learns the world by asking the game, for obstacles that exist only in its physics.
//!
//! The game answers one question, "is anything solid in this rectangle?", with a closure that it
//! passes to each call. A [`LiveGrid`] keeps the answers in a quadtree, so that one free rectangle
//! frees every cell in it, for every request, until the game invalidates it.
//!
//! It searches cells with the resumable A* of core, and has no regions.
//!
//! - **The quadtree** holds the game's answers, each with its tick. Four free children merge, and an
//!   invalidation splits a free node and forgets only the part that it touches. A node that is all
//!   but sure to be blocked is not asked about, though its children are. A single cell is never
//!   guessed.
//! - **Distances** to blocked cells, from a point or a line, descend the tree nearest child first,
//!   and stop at a free node or one that is too far away to matter. Radius, clearance and smoothing
//!   all come from that, so no distance field is kept.
//! - **A stub** joins an end to the centre of an open cell. A blocked cell says nothing of where
//!   in it the solid is, so along a stub the game is asked about parts of cells. Only the search
//!   keeps those answers.
//! - **A search** copies the answers that it uses into a tree of its own. So it sees one world,
//!   whatever is invalidated meanwhile. Any step can pause when the game may not be asked again, and
//!   is then repeated from its start with nothing lost.
//!
//! The grid is a plane. A point is a `Vec2` of the world's x and z.
//!
//! ```
//! use wayfold_core::Vec2;
//! use wayfold_terrain::live::{LiveGrid, LiveRequest, Rect};
//!
//! let rock = |rect: Rect| rect.distance_to(Vec2::new(50.0, 50.0)) < 10.0;
//! let mut grid = LiveGrid::new(Rect::new([0.0, 0.0], [100.0, 100.0]), 6)?;
//!
//! let request = LiveRequest::new([10.0, 50.0], [90.0, 50.0]).with_radius(2.0);
//! let route = grid.route(&request, rock)?.into_route()?;
//! assert!(route.length() > 80.0 && route.length() < 86.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod answer;
mod budget;
mod grid;
mod layout;
mod quadtree;
mod query;
mod rect;
mod request;
mod route;
mod scout;
#[cfg(feature = "serde")]
mod serial;
mod smooth;
mod snap;
mod steps;
mod stub;

pub use answer::{LiveAnswer, LiveError, LiveReason, LiveStatus};
pub use budget::Budget;
pub use grid::LiveGrid;
pub use query::LiveQuery;
pub use rect::Rect;
pub use request::LiveRequest;
pub use route::{LiveRoute, LiveWrap};
