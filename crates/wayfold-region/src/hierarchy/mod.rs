//! The regions of one or more graphs, for one profile.
//!
//! Most hierarchies keep a few entrances to each tile, and pay with longer, bent paths. This one
//! keeps every border node as a *portal*, and makes that cheap with vector instructions. It knows a
//! graph only as a [`Partition`], which it calls once for a region and never for a node.
//!
//! **Tiles.** A terrain region is 16 x 16 steps, so 17 x 17 samples, and neighbours share their
//! border line. Every step, with the cells beside it, then lies inside one region. The 64 border
//! samples are its portals, with the ends of links added. They are numbered side by side, a corner
//! and then 15 samples, so a side is one 16-lane block, and facing sides line up lane for lane.
//!
//! **Compact tiles** make a *sparse* hierarchy, whose routes may not be the best. They are 32 steps
//! wide, with a portal every 8 samples: 16 in all, which is one block. A gap or a strip of cheaper
//! ground that holds no portal adds its middle sample. The sides take turns at the slots, so a slot
//! depends on its own side alone, and an edit changes only the tiles that it touches.
//!
//! **Other graphs** share no nodes between regions. The module `cut` divides them.

mod dump;
mod horizon;
mod landmark_costs;
mod mending;
mod savings;
mod tables;
pub(crate) mod zones;

pub(crate) use horizon::{Horizon, Lacking};
pub(crate) use landmark_costs::{Landmarks, UNMEASURED};
pub(crate) use tables::TableRef;

use std::cell::RefCell;
use std::sync::Arc;

use wayfold_core::internal::ChunkTree;
use wayfold_core::internal::partition::{Local, Partition};
use wayfold_core::internal::table::TableCache;
use wayfold_core::{Kernels, RegionId};

use self::zones::Levels;
use crate::crossing::Address;
use crate::islands::{Island, IslandSearch, Islands};
use crate::lattice::Lattice;
use crate::region::Region;

use crate::settings::HierarchySettings;

/// Portals, tables, landmarks and islands for some graphs and the crossings between them.
///
/// It is immutable, and is searched by a [`RegionSearch`](crate::RegionSearch) from any number of
/// threads. A clone shares everything.
///
/// As with an index into a slice, a method panics if it is given an [`Address`] that is no node of
/// the hierarchy.
#[derive(Clone, Debug)]
pub struct Hierarchy {
    pub(crate) graphs: ChunkTree<Option<GraphEntry>>,
    pub(crate) regions: ChunkTree<Region>,
    /// How many sets have ever been named.
    pub(crate) set_count: u64,
    pub(crate) islands: Arc<Islands>,
    pub(crate) landmarks: Landmarks,
    pub(crate) levels: Option<Arc<Levels>>,
    pub(crate) lattice: Lattice,
    pub(crate) tables: Arc<TableCache>,
    /// A search expands a portal with its region's best one if their keys differ by at most this.
    pub(crate) window: i32,
    pub(crate) kernels: Kernels,
    /// Whether some graph has been added whose partition is sparse.
    pub(crate) is_sparse: bool,
    /// Whether one is compact, too.
    pub(crate) is_compact: bool,
    /// Whether its ground, its landmarks and its lower levels come and go with sectors.
    pub(crate) is_streamed: bool,
    /// Where it ends, if it was made from some sectors only.
    pub(crate) horizon: Option<Arc<Horizon>>,
}

/// One of the graphs, and where its regions start among all the regions.
#[derive(Clone, Debug)]
pub(crate) struct GraphEntry {
    pub(crate) partition: Arc<dyn Partition>,
    pub(crate) first_region: u32,
}

impl GraphEntry {
    /// Where the graph of a number is listed. The highest number comes first, so that a world can have
    /// a graph of its own besides those that it numbers from 0.
    #[inline]
    pub(crate) fn index(graph: u32) -> usize {
        graph.wrapping_add(1) as usize
    }

    pub(crate) fn regions(&self) -> impl Iterator<Item = RegionId> + use<> {
        (self.first_region..self.first_region + self.partition.region_count()).map(RegionId)
    }
}

impl Hierarchy {
    /// The number of landmarks that suits most graphs.
    pub const LANDMARKS: usize = 12;

    /// A hierarchy of no graphs.
    pub(crate) fn new(settings: &HierarchySettings) -> Self {
        Self {
            graphs: ChunkTree::default(),
            regions: ChunkTree::default(),
            set_count: 0,
            islands: Arc::default(),
            landmarks: Landmarks::default(),
            levels: None,
            lattice: Lattice::new(settings),
            tables: Arc::clone(&settings.tables),
            window: settings.scale.edge(settings.region_width).units() as i32,
            kernels: settings.kernels,
            is_sparse: false,
            is_compact: false,
            is_streamed: false,
            horizon: None,
        }
    }

    /// One more than the highest id of a region. A graph that was removed leaves its ids vacant.
    pub fn region_count(&self) -> usize {
        self.regions.len()
    }

    /// The regions that are not vacant, by rising id. It takes no time for the void of a terrain.
    pub(crate) fn occupied(&self) -> impl Iterator<Item = (RegionId, &Region)> + Clone {
        let held = self.regions.held().map(|(at, region)| (RegionId(at as u32), region));
        held.filter(|(_, region)| !region.is_vacant())
    }

    /// Whether it leaves the ids of [void](Partition::is_void) regions vacant, which may be nearly all.
    #[inline]
    pub(crate) fn has_voids(&self) -> bool {
        self.regions.is_sparse()
    }

    /// Whether an address names a node of the hierarchy, open or closed.
    pub fn has_node(&self, address: Address) -> bool {
        let entry = self.graphs.get(GraphEntry::index(address.graph)).and_then(Option::as_ref);
        entry.is_some_and(|entry| entry.partition.has_node(address.node))
    }

    /// The region that a node is in. One on a border between several has a single home.
    pub fn region_of(&self, address: Address) -> RegionId {
        self.locate(address).0
    }

    /// Whether a region is known to have the same steps and crossings as in another revision.
    pub(crate) fn has_same_region(&self, other: &Self, region: RegionId) -> bool {
        let both = self.regions.get(region.index()).zip(other.regions.get(region.index()));
        both.is_some_and(|(a, b)| Arc::ptr_eq(&a.parts, &b.parts) && a.exits == b.exits)
    }

    /// A region's portals where an agent can stand.
    pub fn portals(&self, region: RegionId) -> impl Iterator<Item = Address> + '_ {
        let region = self.region(region);
        region.open_portals().map(move |(_, portal, _)| self.address(region, portal))
    }

    /// The island that a node is on, or `None` if no agent can stand there. Two nodes are on one
    /// island exactly when each can reach the other. It is a look-up, and takes constant time.
    #[inline]
    pub fn island(&self, address: Address) -> Option<Island> {
        let (region, local) = self.locate(address);
        self.horizon.iter().for_each(|horizon| _ = horizon.need(self, region));
        let Region { parts, sets, .. } = self.region(region);
        Some(self.islands.island(sets[usize::from(parts.of(local)?)]))
    }

    /// Whether there is a route from one node to another, with every gate open.
    ///
    /// Ask this before a search, which gives up only after it has tried every portal that it can
    /// reach. Where all edges run both ways it takes constant time. Otherwise it searches the graph
    /// of islands, and never the nodes.
    pub fn is_reachable(&self, from: Address, to: Address) -> bool {
        thread_local! {
            static SEARCH: RefCell<IslandSearch> = RefCell::default();
        }
        self.island(from).zip(self.island(to)).is_some_and(|(from, to)| {
            SEARCH.with_borrow_mut(|search| search.connects(&self.islands, from, to, |_| true))
        })
    }

    #[inline]
    pub(crate) fn region(&self, id: RegionId) -> &Region {
        &self.regions[id.index()]
    }

    #[inline]
    pub(crate) fn locate(&self, address: Address) -> (RegionId, Local) {
        let entry = self.entry(address.graph);
        let (number, local) = entry.partition.locate(address.node);
        (RegionId(entry.first_region + number), local)
    }

    /// See [`Partition::twin`].
    pub(crate) fn twin(&self, id: RegionId, node: Local) -> Option<(RegionId, Local)> {
        let region = Some(self.region(id)).filter(|region| !region.is_vacant())?;
        let (number, twin) = self.partition(region).twin(region.number, node)?;
        Some((RegionId(id.0 - region.number + number), twin))
    }

    #[inline]
    pub(crate) fn entry(&self, graph: u32) -> &GraphEntry {
        self.graphs[GraphEntry::index(graph)].as_ref().expect("the graph is in the hierarchy")
    }

    pub(crate) fn address(&self, region: &Region, node: Local) -> Address {
        Address::new(region.graph, self.partition(region).node(region.number, node))
    }

    #[inline]
    pub(crate) fn partition(&self, region: &Region) -> &dyn Partition {
        &*self.entry(region.graph).partition
    }
}
