//! The regions of one or more graphs, for one profile.

use std::sync::{Arc, OnceLock};

use glam::IVec2;
use hashbrown::HashSet;
use wayfold_core::partition::{Local, Partition, Parts};
use wayfold_core::table::{Kernels, Table, TableCache};
use wayfold_core::{ChunkTree, Direction, RegionId};

use crate::crossing::Exit;
use crate::landmarks::Landmarks;
use crate::outline::Outline;
use crate::ruler::Ruler;
use crate::{Address, CrossingId, Island, Reach, parallel};

#[derive(Clone, Debug)]
pub(crate) struct Region {
    pub(crate) outline: Arc<Outline>,
    /// Filled at the bake or on first use. Either way it holds the same bytes.
    pub(crate) table: OnceLock<Arc<Table>>,
    /// The crossings that leave it, and those that enter it, each by rising slot.
    pub(crate) exits: [Arc<[Exit]>; 2],
    pub(crate) parts: Arc<Parts>,
    /// What the outline's columns and rows are counted from.
    pub(crate) origin: IVec2,
    pub(crate) graph: u32,
    /// Its number in that graph's partition.
    pub(crate) number: u32,
}

impl Region {
    #[inline]
    pub(crate) fn exits(&self, direction: Direction) -> &[Exit] {
        &self.exits[direction as usize]
    }

    /// The portals where an agent can stand, each with its slot and its part.
    pub(crate) fn open_portals(&self) -> impl Iterator<Item = (usize, Local, u16)> + '_ {
        let portals = self.outline.portals().iter().copied().enumerate();
        let portals = portals.filter(|&(_, portal)| portal != Local::NONE);
        portals.filter_map(|(slot, portal)| Some((slot, portal, self.parts.of(portal)?)))
    }
}

/// Portals, tables, landmarks and reachability for some graphs and the crossings between them.
///
/// It is immutable, and is searched by a [`RegionSearch`](crate::RegionSearch) from any number of
/// threads. A clone shares everything.
#[derive(Clone, Debug)]
pub struct Hierarchy {
    pub(crate) graphs: Arc<[Member]>,
    pub(crate) regions: ChunkTree<Region>,
    pub(crate) reach: Arc<Reach>,
    pub(crate) landmarks: Landmarks,
    pub(crate) ruler: Ruler,
    pub(crate) tables: Arc<TableCache>,
    /// How far past a region's best portal the others are taken with it.
    pub(crate) window: i32,
    pub(crate) kernels: Kernels,
}

#[derive(Debug)]
pub(crate) struct Member {
    pub(crate) partition: Arc<dyn Partition>,
    pub(crate) first_region: u32,
}

impl Member {
    #[inline]
    pub(crate) fn locate(members: &[Self], address: Address) -> (RegionId, Local) {
        let member = &members[address.graph as usize];
        let (number, local) = member.partition.locate(address.node);
        (RegionId(member.first_region + number), local)
    }
}

impl Hierarchy {
    /// How many regions there are. Their ids run from 0, graph by graph.
    pub fn region_count(&self) -> usize {
        self.regions.len()
    }

    /// The region that a node is in. One on a border between several has a single home.
    pub fn region_of(&self, address: Address) -> RegionId {
        self.locate(address).0
    }

    /// The graph that a region is part of.
    pub fn graph_of(&self, region: RegionId) -> u32 {
        self.region(region).graph
    }

    /// A region's portals where an agent can stand.
    pub fn portals(&self, region: RegionId) -> impl Iterator<Item = Address> + '_ {
        let region = self.region(region);
        region.open_portals().map(move |(_, portal, _)| self.address(region, portal))
    }

    /// The usable crossings that leave a node, or with [`Direction::Backward`] enter it.
    #[inline]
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
    pub fn reach(&self) -> &Reach {
        &self.reach
    }

    /// The island that a node is on, unless no agent of this profile can stand there.
    #[inline]
    #[doc(hidden)]
    pub fn island(&self, address: Address) -> Option<Island> {
        let (region, local) = self.locate(address);
        Some(self.reach.island(region, self.region(region).parts.of(local)?))
    }

    /// Builds every table that no search has needed yet, on all cores.
    pub fn build_tables(&self) {
        parallel::map(self.regions.len(), |region| {
            self.table(&self.regions[region]);
        });
    }

    /// The memory that some hierarchies take together, counting once all that they share. Their
    /// partitions are left out.
    pub fn bytes<'a>(hierarchies: impl IntoIterator<Item = &'a Self>) -> usize {
        let mut seen = HashSet::new();
        let mut once = |at: *const (), bytes: usize| if seen.insert(at) { bytes } else { 0 };
        let mut total = 0;
        for Self { regions, reach, landmarks, .. } in hierarchies {
            total += reach.bytes() + landmarks.shares().map(|(at, n)| once(at, n)).sum::<usize>();
            for Region { outline, table, exits, parts, .. } in regions.iter() {
                total += size_of::<Region>() + size_of_val(&*exits[0]) + size_of_val(&*exits[1]);
                total +=
                    size_of::<Parts>() + size_of_val(&*parts.labels) + size_of_val(&*parts.arcs);
                total += once(Arc::as_ptr(outline).cast(), outline.bytes());
                total +=
                    table.get().map_or(0, |table| once(Arc::as_ptr(table).cast(), table.bytes()));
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
        Member::locate(&self.graphs, address)
    }

    pub(crate) fn address(&self, region: &Region, node: Local) -> Address {
        Address::new(region.graph, self.partition(region).node(region.number, node))
    }

    #[inline]
    pub(crate) fn partition(&self, region: &Region) -> &dyn Partition {
        &*self.graphs[region.graph as usize].partition
    }

    #[inline]
    pub(crate) fn table<'a>(&self, region: &'a Region) -> &'a Table {
        region.table.get_or_init(|| {
            self.partition(region).table(region.number, region.outline.portals(), &self.tables)
        })
    }
}
