//! The part of a search that crosses zones by their runs.
//!
//! A zone has few runs from each entry, so exits are queued one by one, as are the entries that regions lead to. They take their turns among the regions, by
//! the same keys. A cost that comes to a portal goes to whatever [covers](super::cover) the regions that have it.

use fearless_simd::Simd;
use wayfold_core::RegionId;
use wayfold_core::internal::table::{INFINITE, LANES, Lanes};

use super::RegionSearch;
use super::cover::{Cover, ZoneVisit};
use super::expand::Pass;
use super::frontier::Visit;
use super::queue::Queue;
use crate::crossing::CrossingId;
use crate::hierarchy::Hierarchy;
use crate::lanes::lanes_of;
use crate::levels::{Key, Levels};

/// What a search knows about the zones that it has met.
#[derive(Debug, Default)]
pub(super) struct Zones {
    /// Whether the search uses levels.
    pub(super) is_on: bool,
    pub(super) cover: Cover,
    pub(super) labels: Vec<Label>,
    /// Each portal of a region that gave an entry its cost: its lane, and any crossing in between.
    pub(super) arrivals: Vec<(Option<CrossingId>, usize)>,
    /// The sides of regions that have new costs for a zone. Most face away from the goal, and never come up.
    sides: Vec<Side>,
    /// A key, an estimate, and then a visit and the label of one of its entries or exits, or [`SIDE`] and a side.
    queue: Queue,
}

/// Stands for a visit in the queue.
const SIDE: u32 = u32::MAX;

/// Some lanes of one block of a visit to a region, and the visit to a zone that has the same portals.
#[derive(Clone, Copy, Debug)]
pub(super) struct Side {
    pub(super) visit: Visit,
    pub(super) block: usize,
    pub(super) lanes: u16,
    pub(super) zone: usize,
}

/// The best way so far to an entry or an exit.
#[derive(Clone, Copy, Debug)]
pub(super) struct Label {
    cost: i32,
    /// For an exit, the label of an entry. For an entry, that of an exit or the complement of an arrival's number.
    pub(super) source: i32,
    /// For an exit, the run that leads to it.
    pub(super) run: u32,
    /// Known once it has a cost.
    estimate: i32,
}

impl Zones {
    pub(super) fn restart(&mut self, levels: &Levels) {
        self.cover.restart(levels);
        self.labels.clear();
        self.arrivals.clear();
        self.sides.clear();
        self.queue.clear();
    }

    /// The number of the label of a zone's entry at a portal, if it has one whose cost is above this.
    #[inline(always)]
    fn improved(&mut self, levels: &Levels, visit: usize, key: Key, cost: i32) -> Option<usize> {
        let visit = self.cover.visits[visit];
        let number = visit.first + levels.built(visit.index).zone.entry(key)?;
        if self.labels.len() < self.cover.labels {
            self.labels.resize(
                self.cover.labels,
                Label { cost: INFINITE, source: 0, run: 0, estimate: 0 },
            );
        }
        (cost < self.labels[number].cost).then_some(number)
    }

    #[inline(always)]
    fn set(&mut self, visit: usize, number: usize, label: Label, cutoff: i32) {
        self.labels[number] = label;
        if label.cost + label.estimate < cutoff {
            let rank = ((label.cost + label.estimate) as u64) << 32 | label.estimate as u64;
            self.queue.push(u128::from(rank) << 64 | (visit as u128) << 32 | number as u128);
        }
    }

    #[inline(always)]
    pub(super) fn queue_side(&mut self, side: Side, [key, estimate]: [i32; 2]) {
        let rank = (key as u64) << 32 | estimate as u64;
        self.queue.push(u128::from(rank) << 64 | u128::from(SIDE) << 32 | self.sides.len() as u128);
        self.sides.push(side);
    }

    /// The least key in the queue.
    #[inline(always)]
    pub(super) fn head(&mut self) -> Option<i32> {
        loop {
            let entry = self.queue.peek().filter(|_| self.is_on)?;
            let (key, is_side) = ((entry >> 96) as i32, (entry >> 32) as u32 == SIDE);
            let is_due = |label: &Label| label.cost + label.estimate == key;
            if is_side || is_due(&self.labels[entry as u32 as usize]) {
                return Some(key);
            }
            self.queue.pop();
        }
    }
}

impl RegionSearch {
    /// The visit to the zone that covers a region, if there is one.
    #[inline(always)]
    pub(super) fn zone_over(&mut self, hierarchy: &Hierarchy, region: RegionId) -> Option<usize> {
        let levels = hierarchy.levels.as_deref().filter(|_| self.zones.is_on)?;
        self.zones.cover.over(hierarchy, levels, levels.home(region)?)
    }

    /// Hands the cost in a lane of a region to a zone that has the same portal, or the far end of a crossing.
    #[inline(always)]
    pub(super) fn enter_zone(
        &mut self,
        hierarchy: &Hierarchy,
        visit: usize,
        key: Key,
        cost: i32,
        arrival: (Option<CrossingId>, usize),
    ) {
        let Some(levels) = &hierarchy.levels else { return };
        let Some(entry) = self.zones.improved(levels, visit, key, cost) else { return };
        let [before, estimate] =
            [&self.frontier.costs, &self.frontier.estimates].map(|lanes| lanes.lane(arrival.1));
        let (source, estimate) =
            (!(self.zones.arrivals.len() as i32), (before + estimate - cost).max(0));
        self.zones.set(visit, entry, Label { cost, source, run: 0, estimate }, self.best.cutoff());
        self.zones.arrivals.push(arrival);
    }

    /// Hands a cost that has come over a crossing to a portal of a covered region, and to the regions that share it.
    #[inline(always)]
    pub(super) fn cross_into_zone<S: Simd>(
        &mut self,
        pass: Pass<'_, S>,
        (id, slot): (RegionId, usize),
        cost: i32,
        (crossing, lane): (CrossingId, usize),
    ) {
        let Some(Levels { basis, .. }) = pass.hierarchy.levels.as_deref() else { return };
        let key = basis.key_at(id, slot);
        for (id, slot) in basis.region(id).copies(id, slot) {
            match self.zone_over(pass.hierarchy, id) {
                Some(visit) => {
                    self.enter_zone(pass.hierarchy, visit, key, cost, (Some(crossing), lane));
                }
                None if has_portal(pass.hierarchy, id, slot, key) => {
                    self.offer_portal(pass, id, slot, cost, (Some(crossing), lane));
                }
                None => {}
            }
        }
    }

    /// Takes the turn of the side, the entry or the exit at the [head](Zones::head) of the queue.
    #[inline(always)]
    pub(super) fn expand_zone<S: Simd>(&mut self, pass: Pass<'_, S>, levels: &Levels) {
        let Some(head) = self.zones.queue.peek() else { return };
        self.zones.queue.pop();

        let (visit, label) = ((head >> 32) as u32 as usize, head as u32 as usize);
        if visit == SIDE as usize {
            let Side { visit, block, lanes, zone } = self.zones.sides[label];
            return lanes_of(lanes).for_each(|lane| {
                self.share_with_zone(pass.hierarchy, visit, block * LANES + lane, zone);
            });
        }
        self.expanded += 1;
        let ZoneVisit { index, first, .. } = self.zones.cover.visits[visit];
        let (zone, cost) = (&*levels.built(index).zone, self.zones.labels[label].cost);
        let Some(exit) = (label - first).checked_sub(zone.entries.len()) else {
            return self.take_runs(pass, levels, visit, label);
        };
        for copy in &zone.exits[exit..] {
            let (id, slot) = (copy.region, usize::from(copy.slot));
            if let Some(far) = self.zones.cover.over(pass.hierarchy, levels, copy.home) {
                if let Some(entry) = self.zones.improved(levels, far, copy.key, cost) {
                    // No key in the queue matches, so any turn that it was waiting for is dropped.
                    self.zones.labels[entry] =
                        Label { cost, source: label as i32, run: 0, estimate: -cost - 1 };
                    self.take_runs(pass, levels, far, entry);
                }
            } else if has_portal(pass.hierarchy, id, slot, copy.key) {
                self.offer_portal(pass, id, slot, cost, (None, label));
            }
            if !copy.has_twin {
                break;
            }
        }
    }

    /// Offers the cost in the label of an entry to the exits that its runs lead to.
    #[inline(always)]
    fn take_runs<S: Simd>(
        &mut self,
        pass: Pass<'_, S>,
        levels: &Levels,
        visit: usize,
        entry: usize,
    ) {
        let ZoneVisit { index, first, .. } = self.zones.cover.visits[visit];
        let (built, start) = (levels.built(index), self.zones.labels[entry].cost);
        let first_exit = first + built.zone.entries.len();
        for run in built.zone.runs_from(entry - first) {
            let (cost, exit) =
                (start + built.zone.runs[run].cost, built.zone.runs[run].exit as usize);
            let known = self.zones.labels[first_exit + exit];
            if cost < known.cost {
                let estimate = if known.cost < INFINITE {
                    known.estimate
                } else {
                    self.estimator.at_exit(pass.simd, &pass.hierarchy.lattice, built, exit)
                };
                let label = Label { cost, source: entry as i32, run: run as u32, estimate };
                self.zones.set(visit, first_exit + exit, label, self.best.cutoff());
            }
        }
    }

    /// Offers a region's portal a cost that has come over a crossing from a lane, or else from the label of an exit.
    #[inline(always)]
    pub(super) fn offer_portal<S: Simd>(
        &mut self,
        pass: Pass<'_, S>,
        id: RegionId,
        slot: usize,
        cost: i32,
        from: (Option<CrossingId>, usize),
    ) {
        let (far, &mut visit) = self.frontier.visit(pass.hierarchy, id);
        let lane = visit.lane(slot);
        if cost < self.frontier.costs.lane(lane) {
            if !visit.is_estimated {
                self.estimated(pass, far, pass.hierarchy.region(id));
            }
            let (estimate, source) =
                (self.frontier.estimates.lane(lane), !(self.frontier.crossed.len() as i32));
            self.frontier.improve(far, lane, cost, estimate, source);
            self.frontier.crossed.push(from);
        }
    }
}

/// Whether a portal of the basis is still open, and in its slot.
#[inline(always)]
fn has_portal(hierarchy: &Hierarchy, id: RegionId, slot: usize, key: Key) -> bool {
    let is_open =
        || hierarchy.regions.get(id.index()).is_some_and(|region| region.part_at(slot).is_some());
    hierarchy.levels.as_ref().is_some_and(|levels| !levels.is_changed(id))
        || is_open() && hierarchy.key_at(id, slot) == key
}
