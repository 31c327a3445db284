//! Snapshots of a world that changes: what `wayfold-query` answers its questions from.
//!
//! A [`Blueprint`] is baked into a [`Snapshot`], and a [`SnapshotEdit`] yields the next one, which
//! shares all that it did not touch. A snapshot keeps three things apart:
//!
//! - its [`Topology`], which is the same for every agent;
//! - a [`Layer`] for each profile, with that profile's costs, tables, landmarks and islands;
//! - the states of its gates, which no table depends on.
//!
//! Only this crate knows the kinds of graph. Others ask a layer about a graph by its number, and
//! the layer asks the graph's [`Surface`](wayfold_core::Surface).
//!
//! ```
#![doc = include_str!("../examples/snapshots.rs")]
//! ```
//!
//! A game uses `wayfold-query`, whose `World` is a snapshot with the questions added.

mod accuracy;
mod build;
mod draft;
mod edit;
mod error;
mod layer;
mod lines;
mod place;
mod sectors;
mod snap;
mod snapshot;
mod solid;
mod spatial_hash;
mod store;
mod structure;
mod topology;

pub use {
    wayfold_core as core, wayfold_link as link, wayfold_navmesh as navmesh,
    wayfold_terrain as terrain, wayfold_waypoint as waypoint,
};

pub use accuracy::Accuracy;
pub use build::Blueprint;
pub use draft::link_name;
pub use edit::{Report, SnapshotEdit};
pub use error::{BuildError, ProfileError};
pub use layer::{FlatNodes, Layer, LayerEdge, LayerEdgeId, Nearby, OpenDoors, Passage, Wall};
pub use lines::{Lines, Piece, share_along};
pub use place::Place;
pub use sectors::SectorLoad;
pub use snap::Nearest;
pub use snapshot::{
    BaseProfile, Change, GraphView, History, LayerBuild, ProfileChoice, Profiles, Refresh, Repair,
    Snapshot, Stamp, Summary,
};
pub use store::{GraphTypes, LoadedGraph, SectoredWorld};
pub use structure::NewStructure;
pub use topology::{Graphs, Links, LooseLink, Obstacles, StoredLink, Topology, Tuning};
