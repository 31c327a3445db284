//! What a search knows about each region that it has met, and the queue of them.

use std::ops::Range;

use wayfold_core::RegionId;
use wayfold_core::internal::Directory;
use wayfold_core::internal::table::{Block, LANES, Lanes};

use super::expand::USUAL;
use super::queue::Queue;
use crate::crossing::CrossingId;
use crate::hierarchy::Hierarchy;
use crate::prefetch::prefetch;

/// A region that the search has met.
#[derive(Clone, Copy, Debug)]
pub(super) struct Visit {
    pub(super) region: RegionId,
    /// Where its blocks start in the frontier's arrays.
    pub(super) first: u32,
    pub(super) count: u32,
    /// Its place in the queue, or [`Visit::IDLE`].
    pub(super) rank: u64,
    /// Which of the goals' regions it is.
    pub(super) goal: Option<u32>,
    pub(super) is_estimated: bool,
}

impl Visit {
    const IDLE: u64 = u64::MAX;

    #[inline(always)]
    pub(super) fn blocks(&self) -> Range<usize> {
        self.first as usize..(self.first + self.count) as usize
    }

    /// Its share of one of the frontier's arrays.
    #[inline(always)]
    pub(super) fn of<'a, T>(&self, blocks: &'a [T]) -> &'a [T] {
        &blocks[self.first as usize..self.first as usize + self.count as usize]
    }

    #[inline(always)]
    pub(super) fn of_mut<'a, T>(&self, blocks: &'a mut [T]) -> &'a mut [T] {
        &mut blocks[self.first as usize..self.first as usize + self.count as usize]
    }

    /// The frontier's lane for one of the region's slots.
    #[inline(always)]
    pub(super) fn lane(&self, slot: usize) -> usize {
        self.first as usize * LANES + slot
    }
}

/// A bit for each lane of a block.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Masks {
    /// Improved from outside, and not yet expanded.
    pub(super) marked: u16,
    /// Its present cost came from outside, so its source says from where.
    pub(super) outside: u16,
    /// Its row has been read.
    pub(super) expanded: u16,
    /// During its region's turn: first whether it was taken, and then whether to propagate it.
    pub(super) pending: u16,
    /// The visit that the block belongs to.
    visit: u32,
}

#[derive(Debug, Default)]
pub(super) struct Frontier {
    /// The visit to each region that has been met.
    directory: Directory,
    pub(super) visits: Vec<Visit>,
    /// The next four have the same indices. `estimates` and `sources` are written before they are
    /// read, so they are never cleared.
    pub(super) costs: Vec<Block>,
    pub(super) masks: Vec<Masks>,
    pub(super) estimates: Vec<Block>,
    /// The lane that handed a portal its cost, or the complement of an index into `crossed`.
    pub(super) sources: Vec<Block>,
    /// Each crossing that improved a portal, with the lane that it left from; or the label of a zone's exit that did.
    pub(super) crossed: Vec<(Option<CrossingId>, usize)>,
    /// Ranks, with a visit in the low 32 bits. An entry whose visit has another rank by now is
    /// stale.
    queue: Queue,
}

impl Frontier {
    pub(super) fn clear(&mut self, hierarchy: &Hierarchy) {
        self.directory.clear();
        if !hierarchy.has_voids() {
            self.directory.make_room(hierarchy.region_count());
        }
        self.visits.clear();
        self.costs.clear();
        self.masks.clear();
        self.crossed.clear();
        self.queue.clear();
    }

    /// The visit to a region and its index, begun if this is the first.
    #[inline(always)]
    pub(super) fn visit(&mut self, hierarchy: &Hierarchy, region: RegionId) -> (usize, &mut Visit) {
        let index = match self.directory.get(region.index()) {
            Some(index) => index,
            None => self.begin_visit(hierarchy, region),
        };
        (index as usize, &mut self.visits[index as usize])
    }

    #[inline]
    fn begin_visit(&mut self, hierarchy: &Hierarchy, region: RegionId) -> u32 {
        let own = hierarchy.region(region);
        own.table.owned().into_iter().for_each(|table| prefetch(&**table));
        prefetch(hierarchy.landmarks.stored(region).0);
        let blocks = own.outline.blocks();
        let (index, first, count) =
            (self.visits.len() as u32, self.costs.len() as u32, blocks as u32);
        let end = self.costs.len() + blocks;
        let masks = Masks { visit: index, ..Masks::default() };
        if blocks == USUAL {
            self.costs.extend_from_slice(&[Block::INFINITE; USUAL]);
            self.masks.extend_from_slice(&[masks; USUAL]);
        } else {
            self.costs.resize(end, Block::INFINITE);
            self.masks.resize(end, masks);
        }
        if self.estimates.len() < end {
            self.estimates.resize(2 * end, Block::ZERO);
            self.sources.resize(2 * end, Block::ZERO);
        }
        let rank = Visit::IDLE;
        self.visits.push(Visit { region, first, count, rank, goal: None, is_estimated: false });
        self.directory.set(region.index(), index);
        index
    }

    /// The visit to a region, if there has been one.
    pub(super) fn visit_to(&self, region: RegionId) -> Option<&Visit> {
        Some(&self.visits[self.directory.get(region.index())? as usize])
    }

    /// The visit that holds a lane.
    pub(super) fn visit_at(&self, lane: usize) -> &Visit {
        &self.visits[self.masks[lane / LANES].visit as usize]
    }

    /// Offers one portal a cost from outside.
    #[inline(always)]
    pub(super) fn offer(
        &mut self,
        hierarchy: &Hierarchy,
        region: RegionId,
        slot: usize,
        cost: i32,
        estimate: i32,
        source: i32,
    ) {
        let (index, visit) = self.visit(hierarchy, region);
        let lane = visit.lane(slot);
        if cost < self.costs.lane(lane) {
            self.improve(index, lane, cost, estimate, source);
        }
    }

    /// Gives a lane of a visit a lower cost from outside.
    #[inline(always)]
    pub(super) fn improve(
        &mut self,
        visit: usize,
        lane: usize,
        cost: i32,
        estimate: i32,
        source: i32,
    ) {
        (*self.costs.lane_mut(lane), *self.sources.lane_mut(lane)) = (cost, source);
        self.mark(lane / LANES, 1 << (lane % LANES));
        self.enqueue(visit, cost + estimate, estimate);
    }

    #[inline(always)]
    pub(super) fn mark(&mut self, block: usize, lanes: u16) {
        let masks = &mut self.masks[block];
        (masks.marked, masks.outside) = (masks.marked | lanes, masks.outside | lanes);
    }

    /// Queues a visit, unless it is queued sooner. Of equal keys the least estimate goes first.
    #[inline(always)]
    pub(super) fn enqueue(&mut self, visit: usize, key: i32, estimate: i32) {
        let rank = (key as u64) << 32 | estimate as u64;
        if rank < self.visits[visit].rank {
            self.visits[visit].rank = rank;
            self.queue.push(u128::from(rank) << 32 | visit as u128);
        }
    }

    /// The least key in the queue, and its visit.
    #[inline(always)]
    pub(super) fn head(&mut self) -> Option<(i32, usize)> {
        loop {
            let entry = self.queue.peek()?;
            let (rank, visit) = ((entry >> 32) as u64, entry as u32 as usize);
            if self.visits[visit].rank == rank {
                return Some(((rank >> 32) as i32, visit));
            }
            self.queue.pop();
        }
    }

    /// Takes the [head](Self::head) off the queue.
    #[inline(always)]
    pub(super) fn pop(&mut self, head: usize) {
        self.queue.pop();
        self.visits[head].rank = Visit::IDLE;
    }
}
