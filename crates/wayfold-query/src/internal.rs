//! What the crates built on this one need beyond its public items. It may change in any release.

use std::sync::Arc;

use wayfold_core::internal::paged::Page;
use wayfold_world::{Blueprint, Snapshot, SnapshotEdit};

use crate::LoadedSector;
pub use crate::gated_graph::{GatedEdge, GatedGraph};
use crate::{Edit, World, WorldBuilder};

/// What a world is.
pub fn snapshot(world: &World) -> &Snapshot {
    &world.snapshot
}

/// The sector of a page.
pub fn loaded_sector(page: Arc<Page>) -> LoadedSector {
    LoadedSector(page)
}

/// What a builder has collected.
pub fn blueprint(builder: WorldBuilder) -> Blueprint {
    builder.0
}

/// The batch of an edit.
pub fn batch(edit: &mut Edit) -> &mut SnapshotEdit {
    &mut edit.0
}

/// How far from a missing sector a walker may lack tiles of its navmesh, though their own sectors are loaded.
pub fn unmade_rim(walker: &crate::Walker) -> f32 {
    walker.layer.unmade_rim()
}
