//! What a hierarchy holds of its [levels](crate::levels): the zones, where they lie, and what has changed under them.

mod bytes;
mod census;
mod changes;
mod effort;
mod estimates;
mod layout;
mod zone;

pub(crate) use bytes::{read_zone, write_zone};
pub(crate) use changes::is_same;
pub(crate) use estimates::Columns;
pub(crate) use layout::{Home, Layout};
pub(crate) use zone::{Key, Link, Outlook, Zone};

use std::sync::Arc;

use wayfold_core::RegionId;
use wayfold_core::internal::ChunkTree;
use wayfold_core::internal::paged::Paged;

use self::census::Census;
use super::Hierarchy;

/// The levels of one hierarchy. A clone shares everything.
#[derive(Clone, Debug)]
pub(crate) struct Levels {
    pub(crate) layout: Layout,
    /// What the zones were made from. It has no levels of its own.
    pub(crate) basis: Hierarchy,
    /// The zone of the first level that each region of the basis is in, unless it has no portals.
    pub(crate) homes: ChunkTree<Option<Home>>,
    /// By [`Layout::index`]. If a zone is there, so are all that went into it.
    pub(crate) zones: Paged<Option<Built>>,
    /// How many are not.
    pub(crate) missing: usize,
    /// The [effort] of all the widest zones, and how many regions have a home.
    top_effort: usize,
    homes_in_use: usize,
    /// Only if the basis has voids.
    census: Option<Census>,
    /// In a streamed world, how many of the lowest levels are in the sectors.
    pub(crate) in_sectors: usize,
    /// The landmarks that the zones' estimates are of.
    pub(crate) columns: Option<Columns>,
    /// The regions that differ from the basis, each after its home, in order.
    changed: Arc<[(Option<Home>, RegionId)]>,
    /// Those of them through which a way may be cheaper than it was.
    pub(crate) cheaper: Arc<[RegionId]>,
}

/// A zone, with its [estimates].
#[derive(Clone, Debug)]
pub(crate) struct Built {
    pub(crate) zone: Arc<Zone>,
    pub(crate) estimates: Arc<[i32]>,
    /// What it takes a search to cross the zone's ground, by its runs or by what is below them, whichever is less.
    pub(crate) effort: usize,
    /// Whether that is by its runs.
    pub(crate) is_thin: bool,
}

impl Built {
    pub(crate) fn bytes(&self) -> usize {
        self.zone.bytes() + size_of_val(&*self.estimates)
    }
}

impl Levels {
    /// Levels that have no zones yet.
    pub(crate) fn new(basis: &Hierarchy, layout: Layout) -> Self {
        if basis.has_voids() {
            return Self::over_voids(basis, layout);
        }
        let homes: ChunkTree<_> = basis.regions.iter().map(|region| layout.home(region)).collect();
        Self {
            homes_in_use: homes.iter().flatten().count(),
            homes,
            zones: std::iter::repeat_n(None, layout.zone_count()).collect(),
            missing: layout.zone_count(),
            ..Self::without_zones(basis, layout)
        }
    }

    /// With empty lists of homes and zones.
    fn without_zones(basis: &Hierarchy, layout: Layout) -> Self {
        Self {
            layout,
            basis: basis.clone().without_levels(),
            top_effort: 0,
            homes_in_use: 0,
            census: None,
            in_sectors: 0,
            homes: ChunkTree::default(),
            zones: Paged::default(),
            missing: 0,
            columns: Columns::of(basis),
            changed: Arc::default(),
            cheaper: Arc::default(),
        }
    }

    #[inline]
    pub(crate) fn home(&self, region: RegionId) -> Option<Home> {
        *self.homes.get(region.index())?
    }

    /// Gives a region a home, or none, and returns the one that it had.
    fn set_home(&mut self, region: RegionId, home: Option<Home>) -> Option<Home> {
        let old = std::mem::replace(self.homes.entry(region.index()), home);
        self.homes.release(region.index(), Option::is_none);
        self.homes_in_use =
            self.homes_in_use + usize::from(home.is_some()) - usize::from(old.is_some());
        self.count_home(home, 1);
        self.count_home(old, -1);
        old
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> Option<&Built> {
        self.zones[index].as_ref()
    }

    /// A zone that is known to be there.
    #[inline]
    pub(crate) fn built(&self, index: usize) -> &Built {
        self.get(index).expect("only zones that are there are visited, or go into others")
    }

    pub(crate) fn set(&mut self, index: usize, built: Option<Built>) {
        if built.is_some() || self.get(index).is_some() {
            let level = self.layout.place(index).0;
            let [old, new] =
                [self.get(index), built.as_ref()].map(|it| it.map_or(0, |it| it.effort));
            if let Some(Census { efforts, .. }) = &mut self.census {
                efforts[level] = efforts[level] + new - old;
            } else if level + 1 == self.layout.levels {
                self.top_effort = self.top_effort + new - old;
            }
            self.missing += usize::from(built.is_none());
            self.missing -=
                usize::from(std::mem::replace(self.zones.entry(index), built).is_none());
            self.zones.release(index, |built| built.as_ref().is_some_and(Built::is_blank));
        }
    }

    /// The address and size of each allocation, but for those of the basis.
    pub(crate) fn allocations(&self) -> impl Iterator<Item = (*const (), usize)> + '_ {
        let lists = self.zones.own().count() * size_of::<Option<Built>>()
            + self.homes.held().count() * size_of::<Option<Home>>()
            + self.zones.index_bytes()
            + self.zones.overhead()
            + self.homes.overhead()
            + self.census.as_ref().map_or(0, Census::bytes);
        let zones = self.zones.own().filter_map(|(_, built)| built.as_ref());
        let zones = zones.flat_map(|Built { zone, estimates, .. }| {
            [
                (Arc::as_ptr(zone).cast(), zone.bytes()),
                (Arc::as_ptr(estimates).cast(), size_of_val(&**estimates) + 16),
            ]
        });
        zones.chain([(std::ptr::from_ref(self).cast(), lists)])
    }
}
