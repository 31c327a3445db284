//! What a hierarchy keeps through all its revisions.

use std::sync::Arc;

use glam::DVec2;
use wayfold_core::internal::table::TableCache;
use wayfold_core::{CostScale, Kernels};

/// The settings of a hierarchy.
#[derive(Clone, Debug)]
pub struct HierarchySettings {
    /// The unit of cost of all its graphs and crossings.
    pub scale: CostScale,
    /// The first point of the lattice on which distances are measured: a terrain's first sample.
    pub origin: DVec2,
    /// The sides of that lattice's cells.
    pub cell: DVec2,
    /// After how many metres the world repeats along x and z; 0 where it does not.
    pub period: DVec2,
    /// About how wide a region is, in metres. A search takes a region's portals together when their
    /// keys are this close. It changes the speed, never the cost.
    pub region_width: f64,
    /// Hierarchies with one cache share their tables.
    pub tables: Arc<TableCache>,
    /// Whether the vector or the scalar kernel runs.
    pub kernels: Kernels,
}

impl HierarchySettings {
    /// The settings for graphs with no terrain.
    pub fn new(scale: CostScale) -> Self {
        Self {
            scale,
            origin: DVec2::ZERO,
            cell: DVec2::ONE,
            period: DVec2::ZERO,
            region_width: 16.0,
            tables: Arc::default(),
            kernels: Kernels::default(),
        }
    }
}
