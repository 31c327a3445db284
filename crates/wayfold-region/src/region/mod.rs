//! What a hierarchy keeps for one region.

mod outline;
mod table_slot;

pub(crate) use outline::Outline;
pub(crate) use table_slot::TableSlot;

use std::sync::{Arc, LazyLock};

use glam::IVec2;
use wayfold_core::internal::partition::{Local, Parts};
use wayfold_core::{Direction, RegionId};

use crate::crossing::{Crossing, CrossingId, Exit};

/// The name of a set: parts of regions that are joined both ways for every agent. Names depend on
/// past edits, so their order must never affect a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Set(pub(crate) u64);

/// What a search reads comes first, and fills one cache line.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub(crate) struct Region {
    pub(crate) outline: Arc<Outline>,
    /// What the outline's columns and rows are counted from.
    pub(crate) origin: IVec2,
    /// The crossings that leave it, and those that enter it, each by rising slot.
    pub(crate) exits: [Arc<[Exit]>; 2],
    pub(crate) table: TableSlot,
    pub(crate) parts: Arc<Parts>,
    /// The set that each part is in.
    pub(crate) sets: Arc<[Set]>,
    /// Every crossing with an end here, usable or not, by rising id.
    pub(crate) crossings: Arc<[(CrossingId, Crossing)]>,
    pub(crate) graph: u32,
    /// Its number in that graph's partition.
    pub(crate) number: u32,
}

impl Default for Region {
    /// A vacant region: its id is free for the next graph that is added.
    fn default() -> Self {
        static VACANT: LazyLock<Region> = LazyLock::new(|| Region {
            outline: Arc::default(),
            table: TableSlot::default(),
            exits: Default::default(),
            parts: Arc::default(),
            sets: Arc::default(),
            crossings: Arc::default(),
            origin: IVec2::ZERO,
            graph: Region::VACANT,
            number: 0,
        });
        VACANT.clone()
    }
}

impl Region {
    /// The graph of a vacant region.
    pub(crate) const VACANT: u32 = u32::MAX - 1;

    pub(crate) fn is_vacant(&self) -> bool {
        self.graph == Self::VACANT
    }

    /// The part that the portal in a slot is in, if there is one and it is open.
    #[inline]
    pub(crate) fn part_at(&self, slot: usize) -> Option<u16> {
        self.parts.of(*self.outline.portals().get(slot)?)
    }

    #[inline]
    pub(crate) fn exits(&self, direction: Direction) -> &[Exit] {
        &self.exits[direction as usize]
    }

    /// Whether any usable crossing leaves or enters it.
    #[inline]
    pub(crate) fn has_crossings(&self) -> bool {
        !(self.exits[0].is_empty() && self.exits[1].is_empty())
    }

    /// The portals where an agent can stand, each with its slot and its part.
    pub(crate) fn open_portals(&self) -> impl Iterator<Item = (usize, Local, u16)> + '_ {
        let portals = self.outline.portals().iter().copied().enumerate();
        let portals = portals.filter(|&(_, portal)| portal != Local::NONE);
        portals.filter_map(|(slot, portal)| Some((slot, portal, self.parts.of(portal)?)))
    }
}

/// The region that a border names by its `offset` from the id of the border's own region.
#[inline(always)]
pub(crate) fn neighbour_of(id: RegionId, offset: i32) -> RegionId {
    RegionId(id.0.wrapping_add_signed(offset))
}
