//! The regions of one or more graphs, for one profile.

mod dump;
mod landmark_costs;
mod tables;

pub(crate) use landmark_costs::Landmarks;
pub(crate) use tables::Held;

use std::sync::Arc;

use hashbrown::HashSet;
use wayfold_core::partition::{Local, Partition, Parts};
use wayfold_core::table::TableCache;
use wayfold_core::{ChunkTree, Direction, Kernels, RegionId};

use crate::crossing::{Address, CrossingId, Exit};
use crate::islands::{Island, Islands};
use crate::region::Region;
use crate::ruler::Ruler;
use crate::settings::HierarchySettings;

/// Portals, tables, landmarks and reachability for some graphs and the crossings between them.
///
/// It is immutable, and is searched by a [`RegionSearch`](crate::RegionSearch) from any number of
/// threads. A clone shares everything.
#[derive(Clone, Debug)]
pub struct Hierarchy {
    pub(crate) graphs: ChunkTree<Option<Member>>,
    pub(crate) regions: ChunkTree<Region>,
    /// How many sets have ever been named.
    pub(crate) set_count: u64,
    pub(crate) reach: Arc<Islands>,
    pub(crate) landmarks: Landmarks,
    pub(crate) ruler: Ruler,
    pub(crate) tables: Arc<TableCache>,
    /// How far past a region's best portal the others are taken with it.
    pub(crate) window: i32,
    pub(crate) kernels: Kernels,
    /// Whether some graph has been added whose partition is sparse.
    pub(crate) is_sparse: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Member {
    pub(crate) partition: Arc<dyn Partition>,
    pub(crate) first_region: u32,
}

impl Member {
    pub(crate) fn regions(&self) -> impl Iterator<Item = RegionId> + use<> {
        (self.first_region..self.first_region + self.partition.region_count()).map(RegionId)
    }
}

impl Hierarchy {
    /// The number of landmarks that suits most worlds.
    #[doc(hidden)]
    pub const LANDMARKS: usize = 12;

    /// A hierarchy of no graphs, to be [revised](Self::revise).
    #[doc(hidden)]
    pub fn empty(settings: &HierarchySettings) -> Self {
        Self {
            graphs: ChunkTree::default(),
            regions: ChunkTree::default(),
            set_count: 0,
            reach: Arc::default(),
            landmarks: Landmarks::default(),
            ruler: Ruler::new(settings),
            tables: Arc::clone(&settings.tables),
            window: settings.scale.edge(settings.region_width).units() as i32,
            kernels: settings.kernels,
            is_sparse: false,
        }
    }

    /// One more than the highest id of a region. A graph that was removed leaves its ids vacant.
    pub fn region_count(&self) -> usize {
        self.regions.len()
    }

    /// The region that a node is in. One on a border between several has a single home.
    pub fn region_of(&self, address: Address) -> RegionId {
        self.locate(address).0
    }

    /// The graph that a region is part of, unless there is no such region.
    #[doc(hidden)]
    pub fn graph_of(&self, region: RegionId) -> Option<u32> {
        self.regions.get(region.index()).filter(|own| !own.is_vacant()).map(|own| own.graph)
    }

    /// Whether a region is known to have the same steps and crossings as in another revision.
    #[doc(hidden)]
    pub fn shares_region(&self, other: &Self, region: RegionId) -> bool {
        let both = self.regions.get(region.index()).zip(other.regions.get(region.index()));
        both.is_some_and(|(a, b)| Arc::ptr_eq(&a.parts, &b.parts) && a.exits == b.exits)
    }

    /// A region's portals where an agent can stand.
    pub fn portals(&self, region: RegionId) -> impl Iterator<Item = Address> + '_ {
        let region = self.region(region);
        region.open_portals().map(move |(_, portal, _)| self.address(region, portal))
    }

    /// The usable crossings that leave a node, or with [`Direction::Backward`] enter it.
    #[inline]
    #[doc(hidden)]
    pub fn crossings_at(
        &self,
        address: Address,
        direction: Direction,
    ) -> impl Iterator<Item = CrossingId> + '_ {
        let (region, local) = self.locate(address);
        let region = self.region(region);
        let is_here = move |exit: &&Exit| region.outline.portals()[usize::from(exit.slot)] == local;
        region.exits(direction).iter().filter(is_here).map(|exit| exit.id)
    }

    /// What can be reached from what.
    #[doc(hidden)]
    pub fn reach(&self) -> &Islands {
        &self.reach
    }

    /// The island that a node is on, unless no agent of this profile can stand there.
    #[inline]
    #[doc(hidden)]
    pub fn island(&self, address: Address) -> Option<Island> {
        let (region, local) = self.locate(address);
        let Region { parts, sets, .. } = self.region(region);
        Some(self.reach.island(sets[usize::from(parts.of(local)?)]))
    }

    /// The memory that some hierarchies take together, counting once all that they share. Their
    /// partitions are left out.
    #[doc(hidden)]
    pub fn bytes<'a>(hierarchies: impl IntoIterator<Item = &'a Self>) -> usize {
        let mut seen = HashSet::new();
        let mut once = |at: *const (), bytes: usize| if seen.insert(at) { bytes } else { 0 };
        let mut total = 0;
        for Self { regions, reach, landmarks, tables, .. } in hierarchies {
            total += once(Arc::as_ptr(tables).cast(), tables.bytes());
            total += reach.bytes() + landmarks.shares().map(|(at, n)| once(at, n)).sum::<usize>();
            for Region { outline, table, exits, parts, sets, crossings, .. } in regions.iter() {
                total += size_of_val(&**sets) + size_of_val(&**crossings);
                total += size_of::<Region>() + size_of_val(&*exits[0]) + size_of_val(&*exits[1]);
                total +=
                    size_of::<Parts>() + size_of_val(&*parts.labels) + size_of_val(&*parts.arcs);
                total += once(Arc::as_ptr(outline).cast(), outline.bytes());
                total +=
                    table.owned().map_or(0, |table| once(Arc::as_ptr(table).cast(), table.bytes()));
            }
        }
        total
    }

    #[inline]
    pub(crate) fn region(&self, id: RegionId) -> &Region {
        &self.regions[id.index()]
    }

    #[inline]
    pub(crate) fn locate(&self, address: Address) -> (RegionId, Local) {
        let member = self.member(address.graph);
        let (number, local) = member.partition.locate(address.node);
        (RegionId(member.first_region + number), local)
    }

    /// See [`Partition::twin`].
    pub(crate) fn twin(&self, id: RegionId, node: Local) -> Option<(RegionId, Local)> {
        let region = self.region(id);
        let (number, twin) = self.partition(region).twin(region.number, node)?;
        Some((RegionId(id.0 - region.number + number), twin))
    }

    #[inline]
    fn member(&self, graph: u32) -> &Member {
        self.graphs[graph as usize].as_ref().expect("the graph is in the hierarchy")
    }

    pub(crate) fn address(&self, region: &Region, node: Local) -> Address {
        Address::new(region.graph, self.partition(region).node(region.number, node))
    }

    #[inline]
    pub(crate) fn partition(&self, region: &Region) -> &dyn Partition {
        &*self.member(region.graph).partition
    }
}
