//! What a world is made of: all that is the same for every agent.
//!
//! It lives in `ChunkTree`s, arrays whose clones share all that they have not changed, and in a slot
//! map and a spatial hash that are built on them. A portal is a region and a slot, never a global
//! index, so an edit renumbers nothing far from it.

mod graphs;
mod layout;
mod leaves;
mod links;
mod obstacles;
mod openings;
mod scenery;
mod settings;
mod special_edges;
mod stored;
mod streamed;

pub(crate) use crate::solid::GraphSolid;
pub use graphs::Graphs;
pub(crate) use layout::{EVERYWHERE, Layout};
pub(crate) use leaves::{GuardedWay, Leaf, Leaves};
pub use links::{Links, StoredLink};
pub use obstacles::Obstacles;
pub(crate) use obstacles::{copies, swept, touching};
pub(crate) use openings::crosses;
pub(crate) use scenery::{EdgeGates, put_in_order};
pub use settings::{LooseLink, Tuning};
pub(crate) use settings::{Settings, with_area_costs};
pub(crate) use special_edges::{SpecialEdges, is_plain_edge};
pub(crate) use stored::{AnyGraph, StoredGraph, checked_edges};
pub(crate) use streamed::StreamedWaypoints;

use std::sync::Arc;

use glam::DVec2;
use wayfold_core::internal::ChunkTree;
use wayfold_core::internal::paged::Pages;
use wayfold_core::{CostScale, GraphId, NodeId, OccluderId, Profile, RegionId};
use wayfold_navmesh::internal::Regions;
use wayfold_region::Address;
use wayfold_terrain::Grid;
use wayfold_terrain::internal::Tiles;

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
    /// the last one's end. Those of a layer's navmesh follow.
    pub first_nodes: Arc<[u32]>,
    /// The links between them.
    pub links: Links,
    /// The movable obstacles.
    pub obstacles: Obstacles,
    pub(crate) structures: Structures,
    pub(crate) leaves: Leaves,
    /// How many links the user has ever added.
    pub(crate) links_added: usize,
    /// Whether it comes from records that had to be migrated.
    pub is_migrated: bool,
    /// The id of the first region of each layer's navmesh, which is past those of all graphs.
    pub(crate) first_mesh_region: RegionId,
    /// The scale of the integers that searches add.
    pub scale: CostScale,
    pub(crate) settings: Arc<Settings>,
    /// The sectors that are loaded, if the world is streamed.
    pub pages: Option<Pages>,
}

impl Topology {
    /// A node as a hierarchy names it. `graph` must be one of this world's.
    #[inline]
    pub fn address(&self, graph: GraphId, node: NodeId) -> Address {
        Address::new(
            if Regions::is_own(node) { Graphs::MESH } else { Graphs::number_of(graph) },
            node,
        )
    }

    /// The same for a graph that may not be here.
    #[inline]
    pub fn find_address(&self, graph: GraphId, node: NodeId) -> Option<Address> {
        self.graphs.number(graph).map(|_| self.address(graph, node))
    }

    /// A topology of some graphs that have no layouts yet, with no links and no obstacles.
    pub(crate) fn new(graphs: Graphs, settings: Arc<Settings>) -> Self {
        let (layouts, first_nodes, links, obstacles, structures, leaves) = Default::default();
        let (scale, first_mesh_region) = (settings.hierarchy.scale, RegionId(settings.tiles));
        Self {
            graphs,
            layouts,
            first_nodes,
            links,
            obstacles,
            structures,
            leaves,
            links_added: 0,
            is_migrated: false,
            first_mesh_region,
            scale,
            settings,
            pages: None,
        }
    }

    /// The same without its obstacles.
    pub(crate) fn without_obstacles(&self) -> Self {
        let mut bare = self.clone();
        self.obstacles
            .all
            .iter()
            .for_each(|(id, _)| _ = bare.obstacles.remove(id, bare.graphs.terrain_mut()));
        bare
    }

    /// The layout of the graph of this number, unless it is the terrain.
    #[inline]
    pub(crate) fn layout(&self, graph: u32) -> Option<&Arc<Layout>> {
        self.layouts.get(graph as usize)?.as_ref()
    }

    /// A grid of its terrain, cut into regions.
    pub(crate) fn tiles_of(&self, grid: Grid) -> Tiles {
        let tuning = self.tuning();
        let tiles = Tiles::new(grid.with_cost_scale(self.scale), tuning.tile(), tuning.kernels);
        tiles
            .expect("the builder has checked the size of a tile")
            .with_spacing(tuning.accuracy.spacing())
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

    /// The structure whose geometry an occluder of the terrain stands for. It looks at them all.
    pub fn owner_of(&self, occluder: OccluderId) -> Option<GraphId> {
        self.structures.iter().find(|it| it.footprint == Some(occluder)).map(|it| it.id)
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
            && self
                .layouts
                .iter()
                .flatten()
                .all(|layout| layout.cut.edge_list(EVERYWHERE).is_symmetric())
    }
}
