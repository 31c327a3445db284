//! The search over portals with no goal and no estimate: the costs between some sources and
//! everything.
//!
//! It starts from the costs that are [near] the sources. A field keeps each portal's cost, and which portal gave it that cost. A region is filled in on
//! first use, from the portals whose cost came from outside: a tile by the sweep and one vector
//! pass for the next steps, any other region by a scan that needs no heap. Each portal has only one
//! right cost, so neither the slicing nor the order of filling shows in a result.
//!
//! In a sparse hierarchy, a border node that is no portal has a cost in each of its two tiles. A
//! field takes the lower, so that every step leads downhill.
//!
//! A cost matrix runs the same search, and stops it when the queue's least key passes the costs
//! that it wants: see [`FieldSearch::resume_to`].

mod near;
mod portal_costs;
mod solved;

pub use portal_costs::PortalCosts;
pub use solved::RegionField;

use std::task::Poll;

use wayfold_core::internal::table::{Block, INFINITE, Lanes};
use wayfold_core::internal::with_kernels;
use wayfold_core::{Cost, Direction, RegionId, work};

use self::near::{NearFlood, NearSheet};
use super::{Guard, Pass, RegionSearch, SearchSettings};
use crate::crossing::{Address, CrossingId};
use crate::hierarchy::Hierarchy;

/// How many sources are located for one [`work::REGION`].
const SOURCES_A_STEP: usize = 128;

/// The state of one search for a [`RegionField`], and memory to reuse for the next. How it is
/// sliced does not change its result.
#[derive(Debug, Default)]
pub struct FieldSearch {
    /// It has no goal, so its estimates are all zero.
    search: RegionSearch,
    direction: Direction,
    /// Those that the near flood has yet to be given.
    sources: Vec<Address>,
    near: NearFlood,
    /// The least id of a near region that the search may still lack the costs of.
    unseeded: Option<RegionId>,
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
        sources.clone_into(&mut self.sources);
        self.near.begin(hierarchy, limit);
        (self.direction, self.unseeded) = (direction, Some(RegionId(0)));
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
        while let Some(first) = self.unseeded {
            if !self.sources.is_empty() {
                let step = self.sources.drain(self.sources.len().saturating_sub(SOURCES_A_STEP)..);
                self.search.other_work += work::REGION * step.len() / SOURCES_A_STEP;
                step.for_each(|source| self.near.add_source(hierarchy, source));
            } else if self.near.step(hierarchy, guard, self.direction) {
                self.search.other_work += work::REGION;
            } else if hierarchy.lacks_sectors() {
                return Poll::Ready(());
            } else {
                self.seed_region(hierarchy, guard, first);
            }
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

    /// Gives the search the costs at the portals of the next near region.
    fn seed_region(&mut self, hierarchy: &Hierarchy, guard: Guard<'_>, first: RegionId) {
        let next = self.near.sheets.range(first..).next();
        self.unseeded = next.map(|(id, _)| RegionId(id.0 + 1));
        let Some((&id, NearSheet { sheet, .. })) = next else { return };
        let (outline, search, way) =
            (&hierarchy.region(id).outline, &mut self.search, self.direction);
        search.offers.resize(outline.blocks(), Block::INFINITE);
        for (slot, portal) in outline.portals().iter().enumerate() {
            *search.offers.lane_mut(slot) =
                sheet.costs.get(portal.index()).copied().unwrap_or(INFINITE);
        }
        search.other_work += work::NODE;
        with_kernels!(hierarchy.kernels, simd => search.seed(Pass { simd, hierarchy, guard, way }, id));
    }
}
