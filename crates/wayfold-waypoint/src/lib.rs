//! Waypoint graphs for wayfold: the insides of buildings, bridges, tunnels and roads.
//!
//! Give a [`WaypointGraph`] its edges, or have them baked against [`Geometry`] or the game's own
//! physics. A baked edge knows how wide, high, stepped and steep it is, so one bake serves every
//! agent. [`Building::generate`] needs no waypoints: it bakes floors.
//!
//! ```
//! use wayfold_waypoint::core::{Euclidean, NodeId, OrientedBox, astar};
//! use wayfold_waypoint::{BakeSettings, Geometry, WaypointGraph};
//!
//! let wall = OrientedBox::new([1.5, 1.5, 0.0], [0.2, 3.0, 6.0]);
//! let graph = WaypointGraph::builder()
//!     .geometry(Geometry::new([wall], [])?)
//!     .waypoints([[0.0, 0.0, 0.0], [3.0, 0.0, 0.0], [0.0, 0.0, 4.0], [3.0, 0.0, 4.0]])
//!     .bake(&BakeSettings::default())?;
//!
//! let around = astar(&graph, NodeId(0), NodeId(1), &Euclidean)?.found().unwrap();
//! assert_eq!(around.cost, 11.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bake;
mod builder;
mod building;
mod door;
mod edge;
mod edit;
mod generate;
mod graph;
mod index;
#[doc(hidden)]
pub mod internal;
mod road;
#[cfg(feature = "serde")]
mod serial;
mod store;

pub use {wayfold_core as core, wayfold_navmesh as navmesh};

pub use bake::{BakeSettings, Support};
pub use builder::WaypointGraphBuilder;
pub use building::{Building, Connection, Entrance};
pub use door::Door;
pub use edge::WaypointEdge;
pub use edit::WaypointGraphEdit;
pub use generate::GenerateSettings;
pub use graph::WaypointGraph;
pub use road::Road;
pub use wayfold_solid::{Geometry, Mesh};
