//! Exact routes in microseconds through large game worlds: terrain from heightfields and occluder
//! boxes, buildings and roads as waypoint graphs, and offmesh links between them.
//!
//! ```
#![doc = include_str!("../examples/first_route.rs")]
//! ```
//!
//! This crate only re-exports the others, each of which is useful alone.
//!
//! | feature | adds |
//! |---|---|
//! | `threads` (default) | building tables on all cores; `Workers` |
//! | `import` | `wayfold::import`: scene files, heightmaps, meshes and road graphs |
//! | `json` | writing a baked table of `wayfold::table` as JSON |
//! | `serde` | `Serialize` and `Deserialize` for the plain data types |
//! | `png`, `svg` | pictures in `wayfold::draw` |

pub mod prelude;

pub use wayfold_agent as agent;
pub use wayfold_draw as draw;
pub use wayfold_file as file;
#[cfg(feature = "import")]
pub use wayfold_import as import;
pub use wayfold_query as query;
pub use wayfold_query::{core, link, navmesh, terrain, waypoint};
pub use wayfold_region as region;
pub use wayfold_table as table;
