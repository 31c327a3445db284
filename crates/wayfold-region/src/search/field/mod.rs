//! The search over portals with no goal and no estimate: the costs between some sources and
//! everything.
//!
//! A field keeps each portal's cost, and which portal gave it that cost. A region is filled in on
//! first use, from the portals whose cost came from outside: a tile by the sweep and one vector
//! pass for the next steps, any other region by a scan that needs no heap. Each portal has only one
//! right cost, so neither the slicing nor the order of filling shows in a result.
//!
//! In a sparse hierarchy, a border node that is no portal has a cost in each of its two tiles. A
//! field takes the lower, so that every step leads downhill.
//!
//! A cost matrix runs the same search, and stops it when the queue's least key passes the costs
//! that it wants: see [`FieldSearch::cost_at`].

mod portal_costs;
mod solved;

pub use portal_costs::PortalCosts;
pub use solved::RegionField;

use std::task::Poll;

use wayfold_core::internal::partition::{Flood, Local, Sheet};
use wayfold_core::internal::table::{Block, INFINITE, Lanes};
use wayfold_core::internal::with_kernels;
use wayfold_core::{Cost, Direction, RegionId, work};

use super::{Guard, Pass, RegionSearch, SearchSettings};
use crate::crossing::{Address, CrossingId};
use crate::hierarchy::Hierarchy;

/// The state of one search for a [`RegionField`], and memory to reuse for the next. How it is
/// sliced does not change its result.
#[derive(Debug, Default)]
pub struct FieldSearch {
    /// It has no goal, so its estimates are all zero.
    search: RegionSearch,
    direction: Direction,
    /// Sorted by region.
    sources: Vec<(RegionId, Local)>,
    /// How many of them the search has been given.
    seeded: usize,
    /// For each region with sources, in order: the costs from them that stay inside it.
    sheets: Vec<(RegionId, Sheet)>,
    seeds: Vec<(Local, i32)>,
    memory: Flood,
}

impl FieldSearch {
    /// Forgets the last search, and sets up one for the costs from the nearest of `sources`, or
    /// with [`Direction::Backward`] to it. Those above `limit` are not wanted.
    pub fn begin(
        &mut self,
        hierarchy: &Hierarchy,
        sources: &[Address],
        direction: Direction,
        limit: Cost,
    ) {
        self.search.clear(hierarchy, SearchSettings::default());
        self.search.best.cost = (limit + Cost::new(1)).units() as i32;
        self.sources.clear();
        self.sources.extend(sources.iter().map(|&source| hierarchy.locate(source)));
        self.sources.sort_unstable();
        self.sheets.clear();
        (self.direction, self.seeded) = (direction, 0);
    }

    /// Goes on for about this much [`work`]. `guard` gives the extra cost of a guarded crossing,
    /// or `None` if it cannot be passed.
    pub fn resume(
        &mut self,
        hierarchy: &Hierarchy,
        guard: &dyn Fn(CrossingId) -> Option<Cost>,
        work: usize,
    ) -> Poll<()> {
        let pause_at = self.work().saturating_add(work);
        while self.seeded < self.sources.len() {
            self.seed_region(hierarchy, guard);
            if self.work() >= pause_at {
                return Poll::Pending;
            }
        }
        self.search.advance(hierarchy, guard, self.direction, pause_at).map(drop)
    }

    /// How much [`work`] it has done.
    pub fn work(&self) -> usize {
        self.search.work()
    }

    fn seed_region(&mut self, hierarchy: &Hierarchy, guard: Guard<'_>) {
        let id = self.sources[self.seeded].0;
        let together = self.sources[self.seeded..].iter().take_while(|source| source.0 == id);
        self.seeds.clear();
        self.seeds.extend(together.map(|source| (source.1, 0)));
        self.seeded += self.seeds.len();

        let (region, mut sheet) = (hierarchy.region(id), Sheet::default());
        let (partition, way) = (hierarchy.partition(region), self.direction);
        partition.spread(region.number, &self.seeds, way, &mut self.memory, &mut sheet);
        let offers = &mut self.search.offers;
        offers.resize(region.outline.blocks(), Block::INFINITE);
        for (slot, portal) in region.outline.portals().iter().enumerate() {
            *offers.lane_mut(slot) = sheet.costs.get(portal.index()).copied().unwrap_or(INFINITE);
        }
        self.sheets.push((id, sheet));
        self.search.other_work += work::REGION;
        let search = &mut self.search;
        with_kernels!(hierarchy.kernels, simd => search.seed(Pass { simd, hierarchy, guard, way }, id));
    }
}
