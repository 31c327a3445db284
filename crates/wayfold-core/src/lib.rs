//! The vocabulary of wayfold, and searches that run over any graph.
//!
//! Implement [`Graph`] for a type of your own and it can be searched here, dumped for a snapshot
//! test, or added to a world beside terrain and buildings. Give it a [`Surface`] as well, and routes
//! over it are straightened and follow its ground.
//!
//! ```
//! use wayfold_core::{Edge, EdgeList, Euclidean, NodeId, Vec3, astar};
//!
//! let positions = vec![Vec3::ZERO, Vec3::new(3.0, 0.0, 0.0), Vec3::new(3.0, 0.0, 4.0)];
//! let edges = [(NodeId(0), Edge::new(NodeId(1), 3.0)), (NodeId(1), Edge::new(NodeId(2), 4.0))];
//! let graph = EdgeList::new(positions, edges)?;
//!
//! let path = astar(&graph, NodeId(0), NodeId(2), &Euclidean)?.found().unwrap();
//! assert_eq!(path.cost, 7.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod access;
mod bytes;
mod cast;
mod check;
mod chunk_map;
mod chunk_tree;
mod cost;
mod cost_floor;
mod directory;
mod dump;
mod edge;
mod edge_list;
mod estimator;
#[cfg(feature = "serde")]
mod forms;
mod graph;
mod id;
#[doc(hidden)]
pub mod internal;
mod invalid;
mod kernels;
mod obstacle;
mod paged;
mod partition;
mod profile;
mod progress;
mod random;
mod search;
mod sector;
#[cfg(feature = "serde")]
mod serial;
mod shape;
mod snap;
mod solid;
mod sort;
#[cfg(feature = "spelling")]
mod spelling;
mod spool;
mod surface;
mod table;
mod threads;
pub mod work;

pub use glam::{self, Quat, Vec2, Vec3};

pub use access::{Access, LinkKind, LinkKinds};
pub use cast::{Body, Caster, Hit};
pub use cost::{Cost, CostOverflow, CostScale};
pub use cost_floor::CostFloor;
pub use dump::dump_graph;
pub use edge::{Direction, Edge, Limits};
pub use edge_list::EdgeList;
pub use estimator::{Estimator, Euclidean, Manhattan, NoEstimate, Octile, Weighted};
pub use graph::Graph;
pub use id::{AreaId, GateId, GraphId, LinkId, NodeId, ObstacleId, OccluderId, RegionId};
pub use invalid::InvalidValue;
pub use kernels::Kernels;
pub use obstacle::{Obstacle, Shape};
pub use profile::Profile;
pub use progress::{Progress, Stage};
pub use random::Random;
pub use search::{End, Outcome, Path, Search, SearchError, SearchOptions, Until, astar, dijkstra};
pub use sector::{NotLoaded, Sector, SectorGrid};
pub use shape::{Bounds, OrientedBox, Placement};
pub use snap::{Probe, Snap};
pub use solid::Solid;
pub use spool::Spool;
pub use surface::{Barrier, BarrierKind, Surface};
