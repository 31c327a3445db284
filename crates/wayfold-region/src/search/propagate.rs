//! The end of a turn: new costs go to the regions that share their portals, and over crossings.

use fearless_simd::i32x16;
use fearless_simd::prelude::*;
use wayfold_core::internal::partition::SharedSide;
use wayfold_core::internal::table::{INFINITE, LANES, Lanes};
use wayfold_core::{Cost, RegionId};

use super::RegionSearch;
use super::expand::{Pass, only};
use super::frontier::Visit;
use super::zones::Side;
use crate::crossing::Exit;
use crate::hierarchy::Hierarchy;
use crate::lanes::{lanes_of, load};
use crate::region::{Region, neighbour_of};

impl RegionSearch {
    #[inline(always)]
    pub(super) fn propagate<S: Simd>(&mut self, pass: Pass<'_, S>, visit: Visit, region: &Region) {
        let (hierarchy, outline, first) = (pass.hierarchy, &*region.outline, visit.first as usize);
        let neighbour = |by: i32| neighbour_of(visit.region, by);
        for side in &outline.border.sides {
            let block = first + usize::from(side.block);
            let lanes = self.frontier.masks[block].pending & side.lanes;
            if lanes == 0 {
                continue;
            } else if let Some(zone) = self.zone_over(hierarchy, neighbour(side.neighbour)) {
                let rank = self.rank(pass.simd, block, lanes);
                self.zones.queue_side(Side { visit, block: side.block.into(), lanes, zone }, rank);
            } else {
                let far = self.frontier.visit(hierarchy, neighbour(side.neighbour)).0;
                self.share(pass.simd, block, far, SharedSide { lanes, ..*side });
            }
        }
        for (block, &jointed) in outline.jointed.iter().enumerate() {
            for lane in lanes_of(self.frontier.masks[first + block].pending & jointed) {
                let (slot, lane) = (block * LANES + lane, (first + block) * LANES + lane);
                let (cost, estimate) =
                    (self.frontier.costs.lane(lane), self.frontier.estimates.lane(lane));
                for joint in outline.joints_at(slot) {
                    let far = neighbour(joint.neighbour);
                    match self.zone_over(hierarchy, far) {
                        Some(zone) => self.share_with_zone(hierarchy, visit, slot, zone),
                        None => {
                            self.frontier.offer(
                                hierarchy,
                                far,
                                joint.far_slot.into(),
                                cost,
                                estimate,
                                lane as i32,
                            );
                        }
                    }
                }
            }
        }
        if !region.exits(pass.way).is_empty() {
            pass.simd.vectorize(
                #[inline(always)]
                || self.cross_all(pass, visit, region),
            );
        }
    }

    /// On floors most of a search is here, since each portal of a tile is the end of a crossing.
    #[inline(always)]
    fn cross_all<S: Simd>(&mut self, pass: Pass<'_, S>, visit: Visit, region: &Region) {
        for exit in region.exits(pass.way) {
            let lane = visit.lane(exit.slot.into());
            if self.frontier.masks[lane / LANES].pending >> (lane % LANES) & 1 != 0 {
                self.cross(pass, visit.region, lane, exit);
            }
        }
    }

    /// Copies a block's costs across a side where they are better. The portals are the same nodes
    /// on both sides, so this side's estimates serve to queue the far one, which may never come up.
    #[inline(always)]
    fn share<S: Simd>(&mut self, simd: S, block: usize, far: usize, side: SharedSide) {
        let far_block = self.frontier.visits[far].first as usize + usize::from(side.far_block);
        let costs = only(simd, side.lanes, load(simd, &self.frontier.costs[block]));
        let far_costs = load(simd, &self.frontier.costs[far_block]);
        let better = costs.simd_lt(far_costs);
        let lanes = better.to_bitmask() as u16;
        if lanes != 0 {
            costs.min(far_costs).store_array(&mut self.frontier.costs[far_block].0);
            let here = i32x16::from_fn(simd, |lane| lane as i32) + (block * LANES) as i32;
            let sources = &mut self.frontier.sources[far_block];
            better.select(here, load(simd, sources)).store_array(&mut sources.0);
            self.frontier.mark(far_block, lanes);
            self.enqueue(simd, far, block, lanes);
        }
    }

    #[inline(always)]
    pub(super) fn share_with_zone(
        &mut self,
        hierarchy: &Hierarchy,
        visit: Visit,
        slot: usize,
        zone: usize,
    ) {
        let (key, lane) = (hierarchy.key_at(visit.region, slot), visit.lane(slot));
        self.enter_zone(hierarchy, zone, key, self.frontier.costs.lane(lane), (None, lane));
    }

    #[inline(always)]
    fn cross<S: Simd>(&mut self, pass: Pass<'_, S>, from: RegionId, lane: usize, exit: &Exit) {
        let is_guarded = exit.guarded && (!self.zones.is_on || self.zones.cover.is_active(from));
        let Some(extra) = (if is_guarded { (pass.guard)(exit.id) } else { Some(Cost::ZERO) })
        else {
            return;
        };
        let cost = self.frontier.costs.lane(lane) + (exit.cost + extra).units() as i32;
        let (id, slot) = (exit.far_region, exit.far_slot.into());
        match self.zone_over(pass.hierarchy, id) {
            Some(_) => self.cross_into_zone(pass, (id, slot), cost.min(INFINITE), (exit.id, lane)),
            None => self.offer_portal(pass, id, slot, cost, (Some(exit.id), lane)),
        }
    }

    /// Queues a visit by the best of some lanes of a block.
    #[inline(always)]
    pub(super) fn enqueue<S: Simd>(&mut self, simd: S, visit: usize, block: usize, lanes: u16) {
        let [key, estimate] = self.rank(simd, block, lanes);
        self.frontier.enqueue(visit, key, estimate);
    }

    /// The least key among some lanes of a block, and the least estimate that goes with it.
    #[inline(always)]
    fn rank<S: Simd>(&self, simd: S, block: usize, lanes: u16) -> [i32; 2] {
        let estimates = load(simd, &self.frontier.estimates[block]);
        let keys = only(simd, lanes, load(simd, &self.frontier.costs[block]) + estimates);
        let key = keys.reduce_min();
        let estimate =
            keys.simd_eq(key).select(estimates, i32x16::splat(simd, INFINITE)).reduce_min();
        [key, estimate]
    }
}
