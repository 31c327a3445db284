//! The search over portals.
//!
//! 1. **The ends.** One flood finds the costs from the start to its region's portals, and another
//!    those from the goal's portals to the goal. If the ends share a region, the route inside it is
//!    the first candidate and not the answer: the best route may leave and come back.
//! 2. **The turns.** The queue holds regions, not nodes. A region has a mask of the portals that
//!    were improved from outside. Its key is their least cost plus estimate, with ties broken
//!    toward the goal. On its turn, the marked portals within a tile's width of the key offer their
//!    rows of the table, and every portal keeps the least sum (a min-plus product). A portal that
//!    is reached as cheaply from the one beside it needs no row, which spares about 40% of them.
//!    Improved costs then go to the regions that share those portals, and over crossings. A later
//!    turn may lower a cost again, so a region may come up more than once.
//! 3. **The plan.** The search stops when the least key reaches the best complete cost, and walks
//!    back. Between regions, each portal knows which one gave it its cost. Inside a region, the
//!    predecessor is the expanded row that adds up.
//!
//! With [levels](crate::levels), all but the regions near the ends are crossed [by zones](zones), in the same loop.
//!
//! Gates and abilities act only on crossings, which are tested in step 2 and are in no table. So a
//! door toggles in constant time, and keys cost nothing.
//!
//! The kernels are written once over `fearless_simd`, and compiled twice: for AVX2 or NEON, chosen
//! at run time, and as scalar code that tests hold equal to it. A region's turn is compiled once
//! more for the usual four blocks, which unrolls it.

mod backtrack;
mod cover;
mod ends;
mod estimate;
mod expand;
mod field;
mod frontier;
mod propagate;
mod queue;
mod recheck;
mod settings;
mod sweep;
mod zones;

pub use field::{FieldSearch, PortalCosts, RegionField};
pub use settings::{Estimate, SearchSettings};

use std::sync::Arc;
use std::task::Poll;

use fearless_simd::Simd;
use wayfold_core::internal::table::{Block, INFINITE, LANES, Table};
use wayfold_core::internal::with_kernels;
use wayfold_core::{Cost, Direction, InvalidValue, Outcome, RegionId, work};

use self::ends::Ends;
use self::estimate::Estimator;
use self::expand::Pass;
use self::frontier::Frontier;
use self::zones::Zones;
use crate::crossing::{Address, CrossingId};
use crate::hierarchy::{Hierarchy, TableRef};
use crate::lanes::lanes_of;
use crate::plan::Plan;
use crate::region::{Region, neighbour_of};

/// What a guarded crossing costs on top of its own cost, or `None` if it cannot be passed.
type Guard<'a> = &'a dyn Fn(CrossingId) -> Option<Cost>;

const ALL_OPEN: Guard<'static> = &|_| Some(Cost::ZERO);

/// The state of one search of a [`Hierarchy`], and memory to reuse for the next.
///
/// It holds no reference to the hierarchy, so it can be kept between frames. Once warm it
/// allocates nothing. How it is sliced does not change its result.
#[derive(Debug, Default)]
pub struct RegionSearch {
    frontier: Frontier,
    zones: Zones,
    /// How often it has begun on the levels.
    searches: u8,
    ends: Ends,
    estimator: Estimator,
    settings: SearchSettings,
    best: Best,

    expanded: usize,
    /// The work of flooding the ends' regions and of building tables.
    other_work: usize,
    /// Whether the frontier has yet to be given the start.
    needs_seeds: bool,
    /// The costs that are offered to the region whose turn it is. There may be more blocks than it
    /// has.
    offers: Vec<Block>,
    /// Under a memory cap, the tables that it has read, so that its plan is refined without
    /// building any. A flood has no plan, and holds only the last.
    pub(crate) pinned_tables: Vec<Arc<Table>>,
    is_flood: bool,
    is_for_landmarks: bool,
    pub(crate) plan: Plan,
    end: Option<Outcome<()>>,
}

/// The best complete route so far.
#[derive(Clone, Copy, Debug)]
struct Best {
    cost: i32,
    /// Which of the goals' regions it ends in.
    goal: usize,
    /// The lane of its last portal, or `None` if it never leaves the start's region.
    lane: Option<usize>,
}

impl Best {
    /// No key from here up can lead to a better route. Until there is one, that is no key at all:
    /// a weighted estimate may carry the key of a good route past infinity.
    #[inline(always)]
    fn cutoff(&self) -> i32 {
        if self.cost < INFINITE { self.cost } else { i32::MAX }
    }
}

impl Default for Best {
    fn default() -> Self {
        Self { cost: INFINITE, goal: 0, lane: None }
    }
}

impl RegionSearch {
    /// A search that has not begun.
    pub fn new() -> Self {
        Self::default()
    }

    /// Forgets the last search, and sets up one from `start` to the cheapest of `goals`.
    ///
    /// It fails if the start or a goal is no node of the hierarchy. The search has then ended as
    /// [`Outcome::OffWorld`], with an empty plan.
    pub fn begin(
        &mut self,
        hierarchy: &Hierarchy,
        start: Address,
        goals: &[Address],
        settings: SearchSettings,
    ) -> Result<(), InvalidValue> {
        self.clear(hierarchy, settings);
        if let Err(error) = ends::check(hierarchy, start, goals) {
            (self.end, self.plan) = (Some(Outcome::OffWorld), Plan::default());
            return Err(error);
        }
        self.ends.begin(hierarchy, start, goals);
        self.is_flood = false;
        self.mark_goals(hierarchy);
        self.begin_on_levels(hierarchy);
        Ok(())
    }

    fn mark_goals(&mut self, hierarchy: &Hierarchy) {
        for (index, goal) in self.ends.goals.iter().enumerate() {
            self.frontier.visit(hierarchy, goal.region).1.goal = Some(index as u32);
        }
        self.needs_seeds = true;
    }

    /// Goes on for about this much [`work`]; it may overrun by one region's step, or one table.
    /// Pass the same hierarchy until it is ready. A route whose cost overflows comes out as
    /// [`Outcome::Unreachable`]; a world tells the two apart.
    pub fn resume(&mut self, hierarchy: &Hierarchy, budget: usize) -> Poll<Outcome<()>> {
        self.resume_with(hierarchy, ALL_OPEN, budget)
    }

    pub(crate) fn resume_with(
        &mut self,
        hierarchy: &Hierarchy,
        guard: Guard<'_>,
        budget: usize,
    ) -> Poll<Outcome<()>> {
        let pause_at = self.work().saturating_add(budget);
        while self.end.is_none() {
            self.end = Some(std::task::ready!(self.advance(
                hierarchy,
                guard,
                Direction::Forward,
                pause_at
            )));
            if hierarchy.lacks_sectors() {
                break;
            }
            let levels = hierarchy.levels.as_deref().filter(|_| self.zones.is_on);
            if levels.is_none() || !self.zones.cover.is_outdated {
                with_kernels!(hierarchy.kernels, _simd => self.write_plan(hierarchy));
                levels
                    .filter(|_| self.best.cost < INFINITE)
                    .into_iter()
                    .for_each(|it| self.recheck(hierarchy, it, guard));
            }
            if levels.is_some() && (self.zones.cover.is_outdated || self.best.cost >= INFINITE) {
                self.restart(hierarchy);
            } else if hierarchy.is_streamed && !self.plan.is_coarse {
                // Those that refining will miss are all named at once.
                self.plan.spans.iter().for_each(|span| _ = hierarchy.need(span.region));
            }
        }
        self.end.map_or(Poll::Pending, Poll::Ready)
    }

    /// Runs to the end, with every guard open.
    pub fn finish(&mut self, hierarchy: &Hierarchy) -> Outcome<()> {
        match self.resume(hierarchy, usize::MAX) {
            Poll::Ready(outcome) => outcome,
            Poll::Pending => Outcome::OutOfBudget,
        }
    }

    /// The plan that was found. If none was, a plan to the reached portal that is nearest to the
    /// goals, ignoring height.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// How many portals have been expanded: how many rows of tables have been read.
    pub fn expanded(&self) -> usize {
        self.expanded
    }

    /// The portals that have been expanded, each once for every region that it was expanded in.
    /// Draw them to see where a search spent its time.
    pub fn touched<'a>(&'a self, hierarchy: &'a Hierarchy) -> impl Iterator<Item = Address> + 'a {
        self.frontier.visits.iter().flat_map(move |visit| {
            let (region, masks) =
                (hierarchy.region(visit.region), &self.frontier.masks[visit.blocks()]);
            let slots = masks.iter().enumerate().flat_map(|(block, masks)| {
                lanes_of(masks.expanded).map(move |lane| block * LANES + lane)
            });
            slots.map(move |slot| hierarchy.address(region, region.outline.portals()[slot]))
        })
    }

    /// How much [`work`] it has done, in portals, in the regions at its ends and in building
    /// tables.
    pub fn work(&self) -> usize {
        self.expanded * work::NODE + self.other_work
    }

    /// Sets up a flood of every portal from `sources`, with every guard open.
    pub(crate) fn begin_flood(&mut self, hierarchy: &Hierarchy, sources: &[(RegionId, usize)]) {
        self.clear(hierarchy, SearchSettings::default());
        self.is_for_landmarks = true;
        for &(region, slot) in sources {
            self.frontier.offer(hierarchy, region, slot, 0, 0, 0);
            let shared =
                hierarchy.region(region).outline.shared().filter(|shared| shared.1 == slot);
            for (neighbour, _, far_slot) in shared {
                let far = neighbour_of(region, neighbour);
                self.frontier.offer(hierarchy, far, far_slot, 0, 0, 0);
            }
        }
    }

    pub(crate) fn resume_flood(
        &mut self,
        hierarchy: &Hierarchy,
        way: Direction,
        budget: usize,
    ) -> Poll<()> {
        self.advance(hierarchy, ALL_OPEN, way, self.work().saturating_add(budget)).map(drop)
    }

    /// The costs at a region's portals; none if the flood has not come there.
    pub(crate) fn flooded(&self, region: RegionId) -> &[Block] {
        self.frontier.visit_to(region).map_or(&[], |visit| &self.frontier.costs[visit.blocks()])
    }

    fn clear(&mut self, hierarchy: &Hierarchy, settings: SearchSettings) {
        self.frontier.clear(hierarchy);
        (self.settings, self.best, self.end) = (settings, Best::default(), None);
        (self.expanded, self.other_work, self.is_flood) = (0, 0, true);
        self.pinned_tables.clear();
        self.plan.is_coarse = false;
        (self.zones.is_on, self.needs_seeds, self.is_for_landmarks) = (false, false, false);
    }

    /// Sees that a region has its table until the search is done with it, and says whether that
    /// took building one.
    #[inline(always)]
    fn pin_table(&mut self, hierarchy: &Hierarchy, region: &Region) -> bool {
        if region.table.owned().is_some() {
            return false;
        }
        let (table, is_new) = hierarchy.fetch_table(region);
        if let TableRef::Cached(table) = table {
            if self.is_flood {
                self.pinned_tables.clear();
            }
            self.pinned_tables.push(table);
        }
        self.other_work += work::TABLE * usize::from(is_new);
        is_new
    }

    /// Whether a search that has missed a sector goes on around it, to name more that it will need. It does until its keys
    /// have risen by the cost of eight regions.
    #[cold]
    fn looks_further(
        &mut self,
        hierarchy: &Hierarchy,
        last_key: &mut Option<i32>,
        pause_at: usize,
    ) -> bool {
        let Some((key, _)) = self.frontier.head() else { return false };
        let last_key =
            *last_key.get_or_insert(key.saturating_add(hierarchy.window.saturating_mul(8)));
        !self.zones.is_on && key < last_key.min(self.best.cutoff()) && self.work() < pause_at
    }

    /// Floods the ends' regions, and sees that the start's has the table that refining will need.
    fn prepare(&mut self, hierarchy: &Hierarchy, pause_at: usize) -> Poll<()> {
        while self.work() < pause_at {
            if !self.ends.are_flooded() {
                self.ends.inside = self.ends.flood_next(hierarchy).unwrap_or(self.ends.inside);
                self.best = self.ends.inside;
                self.other_work += work::REGION;
                continue;
            }
            let start = hierarchy.region(self.ends.start_region);
            if self.sweeps(hierarchy, start) || !self.pin_table(hierarchy, start) {
                return Poll::Ready(());
            }
        }
        Poll::Pending
    }

    fn advance(
        &mut self,
        hierarchy: &Hierarchy,
        guard: Guard<'_>,
        way: Direction,
        pause_at: usize,
    ) -> Poll<Outcome<()>> {
        with_kernels!(hierarchy.kernels, simd => {
            self.run(Pass { simd, hierarchy, guard, way }, pause_at)
        })
    }

    #[inline(always)]
    fn run<S: Simd>(&mut self, pass: Pass<'_, S>, pause_at: usize) -> Poll<Outcome<()>> {
        let hierarchy = pass.hierarchy;
        if self.needs_seeds {
            if hierarchy.is_streamed && !self.ends.need(hierarchy) {
                return Poll::Ready(Outcome::OutOfBudget);
            }
            std::task::ready!(self.prepare(hierarchy, pause_at));
            self.estimator.set_goals(pass.simd, hierarchy, &self.ends, self.settings);
            self.offers.clone_from(&self.ends.seeds);
            self.seed(pass, self.ends.start_region);
            self.needs_seeds = false;
        }
        let levels = hierarchy.levels.as_deref().filter(|_| self.zones.is_on);
        let mut last_key = None;
        loop {
            if hierarchy.lacks_sectors() && !self.looks_further(hierarchy, &mut last_key, pause_at)
            {
                return Poll::Ready(Outcome::OutOfBudget);
            }
            let head = self.frontier.head().filter(|head| head.0 < self.best.cutoff());
            if let Some(levels) = levels {
                if self.zones.cover.is_outdated {
                    break;
                } else if self
                    .zones
                    .head()
                    .is_some_and(|key| key < head.map_or(self.best.cutoff(), |head| head.0))
                {
                    if self.work() >= pause_at {
                        return Poll::Pending;
                    }
                    self.expand_zone(pass, levels);
                    continue;
                }
            }
            let Some(head) = head else { break };
            if self.work() >= pause_at {
                return Poll::Pending;
            }
            let region = hierarchy.region(self.frontier.visits[head.1].region);
            if hierarchy.is_streamed && !hierarchy.need(self.frontier.visits[head.1].region) {
                self.frontier.pop(head.1);
                continue;
            } else if self.sweeps(hierarchy, region) {
                self.frontier.pop(head.1);
                self.sweep(pass, head.1, region);
                continue;
            } else if self.pin_table(hierarchy, region) {
                continue;
            }
            self.frontier.pop(head.1);

            if !self.expand(pass, head, region) {
                return Poll::Ready(Outcome::OutOfBudget);
            }
        }
        Poll::Ready(if self.best.cost < INFINITE {
            Outcome::Found(())
        } else {
            Outcome::Unreachable
        })
    }
}
