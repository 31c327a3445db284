//! What a world is made of: all that is the same for every agent.
//!
//! It lives in `ChunkTree`s, arrays whose clones share all that they have not changed, and in a slot
//! map and a spatial hash that are built on them. A portal is a region and a slot, never a global
//! index, so an edit renumbers nothing far from it.

mod floors;
mod graphs;
mod links;
mod obstacles;
mod settings;
mod special_edges;
mod stored;

pub(crate) use floors::FloorsGraph;
pub use graphs::Graphs;
pub use links::{Links, StoredLink};
pub use obstacles::Obstacles;
pub(crate) use obstacles::{copies, swept, touching};
pub use settings::{LooseLink, Tuning};
pub(crate) use settings::{Settings, with_area_costs};
pub(crate) use special_edges::{SpecialEdges, is_plain_edge};
pub(crate) use stored::{AnyGraph, GraphKind, StoredGraph, checked_edges};

use std::sync::Arc;

use glam::{DVec2, Vec3};
use wayfold_core::internal::ChunkTree;
use wayfold_core::{Bounds, CostScale, GateId, GraphId, NodeId, OccluderId, Profile, RegionId};
use wayfold_navmesh::internal::Regions;
use wayfold_region::Address;
use wayfold_region::internal::Cut;

use crate::Accuracy;
use crate::structure::Structures;

/// A world's graphs, links and obstacles. A clone takes constant time, and a layer finds what an
/// edit has changed by comparing pointers.
#[derive(Clone, Debug)]
pub struct Topology {
    /// The terrain and the other graphs.
    pub graphs: Graphs,
    /// For each graph but the terrain, by its number.
    pub(crate) layouts: ChunkTree<Option<Arc<Layout>>>,
    /// Where each graph's nodes start when the whole world's are numbered in one run, and where
    /// the last one's end.
    pub first_nodes: Arc<[u32]>,
    /// The links between them.
    pub links: Links,
    /// The movable obstacles.
    pub obstacles: Obstacles,
    pub(crate) structures: Structures,
    /// How many links the user has ever added.
    pub(crate) links_added: usize,
    /// The scale of the integers that searches add.
    pub scale: CostScale,
    pub(crate) settings: Arc<Settings>,
}

/// How a graph takes part in hierarchies.
#[derive(Debug)]
pub(crate) struct Layout {
    pub(crate) cut: Arc<Cut>,
    pub(crate) first_region: RegionId,
    /// The box around each region's edges.
    pub(crate) boxes: Vec<Bounds>,
    /// The world's id for each of the graph's gates.
    pub(crate) gates: Vec<GateId>,
    pub(crate) special_edges: SpecialEdges,
    /// Only floors have this. Their cut is empty.
    pub(crate) floors: Option<FloorsLayout>,
}

/// What every layer of some floors has in common.
#[derive(Debug, PartialEq)]
pub(crate) struct FloorsLayout {
    region_count: u32,
    /// The points at which links end, each once and in order.
    pub(crate) anchors: Vec<Vec3>,
}

impl FloorsLayout {
    /// `None` unless the graph is floors.
    pub(crate) fn of(stored: &StoredGraph, links: &Links) -> Option<Self> {
        let region_count = Regions::count(&stored.floors()?.floors);
        let near = links.near(stored.graph.bounds()).into_iter().map(|id| &links.all[id].attached);
        let ends = near.flat_map(|link| [link.from, link.to]).filter(|end| end.graph == stored.id);
        let mut anchors: Vec<_> = ends.map(|end| end.position).collect();
        anchors.sort_unstable_by_key(|&point| bits(point));
        anchors.dedup_by_key(|point| bits(*point));
        Some(Self { region_count, anchors })
    }

    /// The number of the anchor at a point.
    pub(crate) fn anchor_at(&self, point: Vec3) -> Option<usize> {
        self.anchors.binary_search_by_key(&bits(point), |&anchor| bits(anchor)).ok()
    }
}

fn bits(point: Vec3) -> [u32; 3] {
    point.to_array().map(f32::to_bits)
}

impl Layout {
    /// Its regions have no ids yet.
    pub(crate) fn new(cut: Cut, gates: Vec<GateId>, floors: Option<FloorsLayout>) -> Self {
        let boxes = (0..cut.region_count()).map(|region| cut.bounds_of(region)).collect();
        let (first_region, special_edges) = (RegionId(0), SpecialEdges::default());
        Self { cut: Arc::new(cut), first_region, boxes, gates, special_edges, floors }
    }

    pub(crate) fn region_count(&self) -> u32 {
        self.floors.as_ref().map_or(self.cut.region_count(), |floors| floors.region_count)
    }
}

impl Topology {
    /// A node as a hierarchy names it. `graph` must be one of this world's.
    #[inline]
    pub fn address(&self, graph: GraphId, node: NodeId) -> Address {
        Address::new(Graphs::number_of(graph), node)
    }

    /// The layout of the graph of this number, unless it is the terrain.
    #[inline]
    pub(crate) fn layout(&self, graph: u32) -> Option<&Arc<Layout>> {
        self.layouts.get(graph as usize)?.as_ref()
    }

    /// What was chosen about its hierarchies.
    pub fn tuning(&self) -> &Tuning {
        &self.settings.tuning
    }

    /// Each area's name and cost, by id.
    pub fn areas(&self) -> &[(String, f64)] {
        &self.settings.areas
    }

    /// The links that a lenient build left out.
    pub fn loose_links(&self) -> &[LooseLink] {
        &self.settings.loose_links
    }

    /// The structure or floors whose geometry an occluder of the terrain stands for. It looks at them all.
    pub fn owner_of(&self, occluder: OccluderId) -> Option<GraphId> {
        let floors = || self.graphs.all_floors().find(|it| it.1.solid == Some(occluder));
        self.structures.owner_of(occluder).or_else(|| Some(floors()?.0.id))
    }

    /// Whether a search over regions finds the best route.
    #[inline]
    pub fn is_exact(&self) -> bool {
        self.settings.tuning.accuracy == Accuracy::Exact || self.settings.tiles <= 1
    }

    /// A level vector, less any whole times round a wrapping world.
    #[inline]
    pub fn shortest(&self, offset: DVec2) -> DVec2 {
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
}
