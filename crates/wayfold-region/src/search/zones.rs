//! The part of a search that crosses zones by their runs.
//!
//! A zone has few runs from each entry, so entries are queued one by one. They take their turns among the regions, by
//! the same keys. A cost that comes to a portal goes to whatever [covers](super::cover) the regions that have it.

use fearless_simd::Simd;
use wayfold_core::RegionId;
use wayfold_core::internal::table::{INFINITE, Lanes};

use super::RegionSearch;
use super::cover::Cover;
use super::expand::Pass;
use super::queue::Queue;
use crate::crossing::CrossingId;
use crate::hierarchy::Hierarchy;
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
    /// A key, an estimate, a visit and the label of one of its entries.
    queue: Queue,
}

/// The best way so far to an entry or an exit.
#[derive(Clone, Copy, Debug)]
pub(super) struct Label {
    cost: i32,
    /// For an exit, the label of an entry. For an entry, that of an exit or the complement of an arrival's number.
    pub(super) source: i32,
    /// For an exit, the run that leads to it. For an entry, its estimate once it has a cost.
    pub(super) detail: i32,
}

impl Zones {
    pub(super) fn restart(&mut self, levels: &Levels) {
        self.cover.restart(levels);
        self.labels.clear();
        self.arrivals.clear();
        self.queue.clear();
    }

    /// The least key in the queue.
    #[inline(always)]
    pub(super) fn head(&mut self) -> Option<i32> {
        loop {
            let entry = self.queue.peek().filter(|_| self.is_on)?;
            let (key, Label { cost, detail, .. }) =
                ((entry >> 96) as i32, self.labels[entry as u32 as usize]);
            if cost + detail == key {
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
        if self.offer_entry(
            hierarchy,
            levels,
            visit,
            key,
            cost,
            !(self.zones.arrivals.len() as i32),
        ) {
            self.zones.arrivals.push(arrival);
        }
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
                    self.enter_zone(pass.hierarchy, visit, key, cost, (Some(crossing), lane))
                }
                None if has_portal(pass.hierarchy, id, slot, key) => {
                    self.offer_portal(pass, id, slot, cost, (Some(crossing), lane))
                }
                None => {}
            }
        }
    }

    /// Takes the turn of the entry at the [head](Zones::head) of the queue.
    #[inline(always)]
    pub(super) fn expand_entry<S: Simd>(&mut self, pass: Pass<'_, S>, levels: &Levels) {
        let Some(entry) = self.zones.queue.peek() else { return };
        self.zones.queue.pop();
        self.expanded += 1;
        let (visit, label) =
            (self.zones.cover.visits[(entry >> 32) as u32 as usize], entry as u32 as usize);
        let (zone, start) = (&*levels.built(visit.index).zone, self.zones.labels[label].cost);
        let runs = zone.runs_from(label - visit.first);
        for (number, run) in runs.clone().zip(&zone.runs[runs]) {
            let (cost, exit) =
                (start + run.cost, visit.first + zone.entries.len() + run.exit as usize);
            if cost >= self.zones.labels[exit].cost {
                continue;
            }
            self.zones.labels[exit] = Label { cost, source: label as i32, detail: number as i32 };
            for copy in &zone.exits[run.exit as usize..] {
                let (id, slot) = (copy.region, usize::from(copy.slot));
                match self.zones.cover.over(pass.hierarchy, levels, copy.home) {
                    Some(far) => {
                        _ = self.offer_entry(
                            pass.hierarchy,
                            levels,
                            far,
                            copy.key,
                            cost,
                            exit as i32,
                        )
                    }
                    None if has_portal(pass.hierarchy, id, slot, copy.key) => {
                        self.offer_portal(pass, id, slot, cost, (None, exit))
                    }
                    None => {}
                }
                if !copy.has_twin {
                    break;
                }
            }
        }
    }

    /// Offers a cost to a zone's entry at a portal, if it has one, and says whether that improved it.
    #[inline(always)]
    fn offer_entry(
        &mut self,
        hierarchy: &Hierarchy,
        levels: &Levels,
        visit: usize,
        key: Key,
        cost: i32,
        source: i32,
    ) -> bool {
        let Zones { cover, labels, queue, .. } = &mut self.zones;
        let built = levels.built(cover.visits[visit].index);
        let Some(entry) = built.zone.entry(key) else { return false };
        if labels.len() < cover.labels {
            labels.resize(cover.labels, Label { cost: INFINITE, source: 0, detail: 0 });
        }
        let number = cover.visits[visit].first + entry;
        let label = &mut labels[number];
        if cost >= label.cost {
            return false;
        }
        let estimate = if label.cost < INFINITE {
            label.detail
        } else {
            self.estimator.at_entry(&hierarchy.lattice, built, entry)
        };
        *label = Label { cost, source, detail: estimate };
        if cost + estimate < self.best.cutoff() {
            let rank = ((cost + estimate) as u64) << 32 | estimate as u64;
            queue.push(u128::from(rank) << 64 | (visit as u128) << 32 | number as u128);
        }
        true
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
        let far = self.frontier.visit(pass.hierarchy, id).0;
        let lane = self.estimated(pass, far, pass.hierarchy.region(id)).lane(slot);
        let (estimate, source) =
            (self.frontier.estimates.lane(lane), !(self.frontier.crossed.len() as i32));
        if self.frontier.offer(pass.hierarchy, id, slot, cost.min(INFINITE), estimate, source) {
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
