//! A hierarchy of regions that finds the exact best route.
//!
//! Most hierarchies keep a few entrances to each region and pay with longer, bent paths. This one
//! keeps every portal, and makes that cheap: a region's costs are a dense matrix, and a search
//! takes its rows in vector lanes. It works on terrain tiles and on any other graph alike.
//!
//! Most games use it through `wayfold-query`. By itself:
//!
//! ```
//! use wayfold_region::core::{Edge, EdgeList, NodeId, Vec3};
//! use wayfold_region::{Address, Hierarchy, RegionSearch, SearchSettings};
//!
//! let positions = (0..1000).map(|x| Vec3::X * x as f32).collect();
//! let road = EdgeList::new(positions, (0..999).map(|n| (NodeId(n), Edge::new(NodeId(n + 1), 1.0))))?;
//! let hierarchy = Hierarchy::of_graph(&road)?;
//!
//! let [start, goal] = [10, 990].map(|node| Address::new(0, NodeId(node)));
//! let mut search = RegionSearch::new();
//! search.begin(&hierarchy, start, &[goal], SearchSettings::default());
//! assert!(search.finish(&hierarchy).found().is_some());
//! assert_eq!(hierarchy.refine(search.plan()).len(), 981);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod components;
mod crossing;
mod cut;
mod hierarchy;
mod islands;
mod landmarks;
mod lanes;
mod of_graph;
mod parallel;
mod plan;
mod prefetch;
mod region;
mod revision;
mod ruler;
mod search;
mod settings;

pub use wayfold_core as core;

pub use crossing::Address;
#[doc(hidden)]
pub use crossing::{Crossing, CrossingId};
#[doc(hidden)]
pub use cut::{CostedCut, Cut};
pub use hierarchy::Hierarchy;
#[doc(hidden)]
pub use islands::{Island, IslandSearch, Islands};
#[doc(hidden)]
pub use landmarks::LandmarkBuilder;
#[doc(hidden)]
pub use parallel::{alone, map_each};
pub use plan::Plan;
#[doc(hidden)]
pub use plan::Span;
#[doc(hidden)]
pub use revision::Revision;
#[doc(hidden)]
pub use search::{Approach, FieldSearch, RegionField};
pub use search::{Estimate, RegionSearch, SearchSettings};
#[doc(hidden)]
pub use settings::HierarchySettings;
