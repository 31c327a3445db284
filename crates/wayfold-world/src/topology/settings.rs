//! What is chosen when a world is built, and no edit changes.

use std::sync::Arc;

use glam::Vec3;
use wayfold_core::internal::check;
use wayfold_core::internal::table::TableCache;
use wayfold_core::{AreaId, CostScale, InvalidValue, Kernels, NodeId, Profile};
use wayfold_region::Hierarchy;
use wayfold_region::internal::HierarchySettings;
use wayfold_terrain::Terrain;
use wayfold_terrain::internal::Tiles;

use crate::Accuracy;

/// A link that a lenient build left out, since one of its ends has no node near it.
#[derive(Clone, Debug)]
pub struct LooseLink {
    /// Where that end is.
    pub point: Vec3,
    /// What [messages call it](crate::link_name).
    pub name: String,
    /// `"from"` or `"to"`.
    pub end: &'static str,
}

/// What no edit changes.
#[derive(Debug)]
pub(crate) struct Settings {
    /// The links that a lenient build left out.
    pub(crate) loose_links: Vec<LooseLink>,
    /// Each area's name and cost, by id.
    pub(crate) areas: Vec<(String, f64)>,
    pub(crate) tuning: Tuning,
    /// How many tiles the terrain has.
    pub(crate) tiles: u32,
    pub(crate) hierarchy: HierarchySettings,
}

/// What the user may choose about hierarchies.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// Which border samples are portals.
    pub accuracy: Accuracy,
    /// The steps along a tile, unless they are the default.
    pub tile: Option<u32>,
    /// How many landmarks a named profile has.
    pub landmarks: usize,
    /// The most bytes of tables that are kept, if they are built on demand.
    pub table_cap: Option<usize>,
    /// Vector or scalar.
    pub kernels: Kernels,
}

impl Default for Tuning {
    fn default() -> Self {
        let (accuracy, kernels) = Default::default();
        Self { accuracy, tile: None, landmarks: Hierarchy::LANDMARKS, table_cap: None, kernels }
    }
}

impl Tuning {
    /// The steps along a tile.
    pub(crate) fn tile(&self) -> u32 {
        self.tile.unwrap_or(if self.accuracy == Accuracy::Exact { 16 } else { 32 })
    }

    /// About how many bytes a terrain's tables would take for one profile, if no two tiles were alike.
    pub fn table_bytes(&self, terrain: &Terrain) -> usize {
        let bytes = Tiles::table_bytes(terrain, self.tile(), self.accuracy.spacing());
        bytes.min(self.table_cap.unwrap_or(usize::MAX))
    }

    pub(crate) fn check(&self) -> Result<(), InvalidValue> {
        check::that(self.landmarks <= 64, "landmarks", self.landmarks, "at most 64")?;
        if let Accuracy::Compact { spacing } = self.accuracy {
            check::that((2..=32).contains(&spacing), "spacing", spacing, "from 2 to 32 samples")?;
        }
        check::that(Tiles::SIZES.contains(&self.tile()), "tile", self.tile(), "from 2 to 32 steps")
    }
}

impl Settings {
    /// With no areas and no loose links yet.
    pub(crate) fn new(
        terrain: Option<&Terrain>,
        scale: CostScale,
        tuning: Tuning,
    ) -> Result<Self, InvalidValue> {
        tuning.check()?;
        let (tile, kernels) = (tuning.tile(), tuning.kernels);
        let tables = Arc::new(TableCache::new(tuning.table_cap));
        let mut hierarchy = HierarchySettings { kernels, tables, ..HierarchySettings::new(scale) };
        if let Some(terrain) = terrain {
            (hierarchy.origin, hierarchy.period) = (terrain.site(NodeId(0)), terrain.period());
            hierarchy.cell = terrain.cell_size().as_dvec2();
            hierarchy.region_width = f64::from(tile) * hierarchy.cell.max_element();
        }
        let tiles = terrain.map_or(Ok(0), |terrain| Tiles::count(terrain, tile))?;
        Ok(Self { loose_links: Vec::new(), areas: Vec::new(), tuning, tiles, hierarchy })
    }
}

/// `profile`, with the cost of each area that it leaves unsaid taken from `areas`.
pub(crate) fn with_area_costs(profile: &Profile, areas: &[(String, f64)]) -> Profile {
    let general = (0..=u8::MAX).map(AreaId).zip(areas.iter().map(|area| area.1));
    let costs = general.chain(profile.area_costs());
    costs.fold(profile.clone(), |profile, (area, cost)| profile.with_area_cost(area, cost))
}
