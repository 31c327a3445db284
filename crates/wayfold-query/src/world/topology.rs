//! What a world is made of: all that is the same for every agent.

use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3Swizzles};
use wayfold_core::internal::table::TableCache;
use wayfold_core::internal::{ChunkTree, check};
use wayfold_core::{
    AreaId, Bounds, CostScale, GateId, Graph, GraphId, InvalidValue, Kernels, NodeId, Profile,
    RegionId,
};
use wayfold_region::internal::{Cut, HierarchySettings};
use wayfold_region::{Address, Hierarchy};
use wayfold_terrain::Terrain;
use wayfold_terrain::internal::Tiles;

use crate::graphs::Graphs;
use crate::links::Links;
use crate::obstacles::Obstacles;
use crate::smooth::Marked;
use crate::structure::Structures;
use crate::{Accuracy, Finding};

/// A clone takes constant time. A layer finds what an edit has changed by comparing pointers.
#[derive(Clone, Debug)]
pub(crate) struct Topology {
    pub(crate) graphs: Graphs,
    /// For each member of `graphs`, by its number.
    pub(crate) layouts: ChunkTree<Option<Arc<Layout>>>,
    /// Where each graph's nodes start when the whole world's are numbered in one run, and where
    /// the last one's end.
    pub(crate) first_nodes: Arc<[u32]>,
    pub(crate) links: Links,
    pub(crate) obstacles: Obstacles,
    pub(crate) structures: Structures,
    /// How many links the user has ever added.
    pub(crate) links_added: usize,
    pub(crate) scale: CostScale,
    pub(crate) settings: Arc<Settings>,
}

/// What no edit changes.
#[derive(Debug)]
pub(crate) struct Settings {
    /// The links that a lenient build left out.
    pub(crate) loose_links: Vec<Finding>,
    /// Each area's name and cost, by id.
    pub(crate) areas: Vec<(String, f64)>,
    pub(crate) tuning: Tuning,
    /// How many tiles the terrain has.
    pub(crate) tiles: u32,
    pub(crate) hierarchy: HierarchySettings,
}

/// What the user may choose about hierarchies.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tuning {
    pub(crate) accuracy: Accuracy,
    pub(crate) tile: Option<u32>,
    /// How many landmarks a named profile has.
    pub(crate) landmarks: usize,
    pub(crate) table_cap: Option<usize>,
    pub(crate) kernels: Kernels,
}

/// How a member takes part in hierarchies.
#[derive(Debug)]
pub(crate) struct Layout {
    pub(crate) cut: Arc<Cut>,
    pub(crate) first_region: RegionId,
    /// The box around each region's edges.
    pub(crate) boxes: Vec<Bounds>,
    /// The world's id for each of the graph's gates.
    pub(crate) gates: Vec<GateId>,
    pub(crate) marked: Marked,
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

impl Layout {
    pub(crate) fn new(cut: Cut, first_region: RegionId, gates: Vec<GateId>) -> Self {
        let boxes = (0..cut.region_count()).map(|region| cut.bounds_of(region)).collect();
        Self { cut: Arc::new(cut), first_region, boxes, gates, marked: Default::default() }
    }
}

impl Topology {
    /// `graph` must be one of this world's.
    #[inline]
    pub(crate) fn address(&self, graph: GraphId, node: NodeId) -> Address {
        Address::new(Graphs::number_of(graph), node)
    }

    /// The layout of the graph of this number, unless it is the terrain.
    #[inline]
    pub(crate) fn layout(&self, graph: u32) -> Option<&Arc<Layout>> {
        self.layouts.get(graph as usize)?.as_ref()
    }

    /// Whether a search over regions finds the best route.
    pub(crate) fn is_exact(&self) -> bool {
        self.settings.tuning.accuracy == Accuracy::Exact || self.settings.tiles <= 1
    }

    /// The level vector between two nodes, the shortest way round.
    pub(crate) fn offset(&self, from: Address, to: Address) -> DVec3 {
        let offset = self.shortest(self.site(to) - self.site(from));
        DVec3::new(offset.x, 0.0, offset.y)
    }

    /// A level vector, less any whole times round a wrapping world.
    #[inline]
    pub(crate) fn shortest(&self, offset: DVec2) -> DVec2 {
        let period = self.settings.hierarchy.period;
        if period == DVec2::ZERO {
            return offset;
        }
        DVec2::select(
            period.cmpgt(DVec2::ZERO),
            offset - period * (offset / period).round(),
            offset,
        )
    }

    /// Whether every edge and link can be taken back for the same cost by this profile.
    pub(crate) fn is_symmetric(&self, profile: &Profile) -> bool {
        profile.climb_cost == 0.0
            && self.links.all.iter().all(|(_, link)| !link.attached.link.one_way)
            && self.layouts.iter().flatten().all(|layout| layout.cut.edges().is_symmetric())
    }

    fn site(&self, Address { graph, node }: Address) -> DVec2 {
        match (self.layout(graph), self.graphs.terrain()) {
            (Some(layout), _) => layout.cut.edges().position(node).xz().as_dvec2(),
            (None, terrain) => terrain.map(|terrain| terrain.site(node)).unwrap_or_default(),
        }
    }
}

/// `profile`, with the cost of each area that it leaves unsaid taken from `areas`.
pub(crate) fn with_area_costs(profile: &Profile, areas: &[(String, f64)]) -> Profile {
    let general = (0..=u8::MAX).map(AreaId).zip(areas.iter().map(|area| area.1));
    let costs = general.chain(profile.area_costs());
    costs.fold(profile.clone(), |profile, (area, cost)| profile.with_area_cost(area, cost))
}
