//! The costs around a field's sources, node by node.
//!
//! Each region with sources is flooded from them. In a compact hierarchy a detour to a portal would be a large
//! part of a short way, so there the flood goes on into other regions, over every shared node and crossing,
//! until it has passed a bound. Costs within that are exact.

use std::collections::{BTreeMap, BTreeSet};

use wayfold_core::internal::LeanSort;
use wayfold_core::internal::partition::{Flood, Local, Sheet};
use wayfold_core::internal::table::INFINITE;
use wayfold_core::{Cost, Direction, RegionId};

use crate::crossing::{Address, CrossingId};
use crate::hierarchy::Hierarchy;
use crate::search::Guard;

/// A region's costs by way of the near regions alone.
#[derive(Debug, Default)]
pub(super) struct NearSheet {
    pub(super) sheet: Sheet,
    /// The nodes that have had a cost from another region, each with the last such.
    pub(super) entries: BTreeMap<Local, (i32, Origin)>,
}

/// The node that a cost has come from: the same one in another region, or the far end of a crossing.
#[derive(Clone, Copy, Debug)]
pub(super) struct Origin {
    pub(super) region: RegionId,
    pub(super) node: Local,
    pub(super) crossing: Option<CrossingId>,
}

#[derive(Debug, Default)]
pub(super) struct NearFlood {
    pub(super) sheets: BTreeMap<RegionId, NearSheet>,
    /// The costs that each region has yet to take in. Those of sources have no origin.
    offers: BTreeMap<RegionId, Vec<(Local, i32, Option<Origin>)>>,
    /// Those regions, each by the least that it was offered at one time.
    due: BTreeSet<(i32, RegionId)>,
    /// No higher cost goes on to another region.
    bound: Option<i32>,
    seeds: Vec<(Local, i32)>,
    memory: Flood,
}

impl NearFlood {
    pub(super) fn begin(&mut self, hierarchy: &Hierarchy, limit: Cost) {
        self.sheets.clear();
        self.offers.clear();
        self.due.clear();
        let bound = hierarchy.window.saturating_add(hierarchy.window / 2);
        self.bound =
            hierarchy.is_compact.then_some(bound.min(limit.units() as i32).min(INFINITE - 1));
    }

    pub(super) fn add_source(&mut self, hierarchy: &Hierarchy, source: Address) {
        let (region, node) = hierarchy.locate(source);
        self.offer(region, node, 0, None);
    }

    pub(super) fn cost(&self, region: RegionId, node: Local) -> i32 {
        self.sheets.get(&region).map_or(INFINITE, |near| near.sheet.costs[node.index()])
    }

    /// Floods the next region, unless none is left.
    pub(super) fn step(&mut self, hierarchy: &Hierarchy, guard: Guard<'_>, way: Direction) -> bool {
        let mut due = std::iter::from_fn(|| self.due.pop_first());
        let Some((id, mut offers)) = due.find_map(|(_, id)| self.offers.remove_entry(&id)) else {
            return false;
        };
        if !hierarchy.need(id) {
            return true;
        }
        offers.lean_sort_by_key(|&(node, cost, _)| (node, cost));
        offers.dedup_by_key(|offer| offer.0);
        let (region, near) = (hierarchy.region(id), self.sheets.entry(id).or_default());
        self.seeds.clear();
        for (node, cost, origin) in offers {
            if near.sheet.costs.get(node.index()).is_none_or(|&known| cost < known) {
                self.seeds.push((node, cost));
                near.entries.extend(origin.map(|origin| (node, (cost, origin))));
            }
        }
        hierarchy.partition(region).spread(
            region.number,
            &self.seeds,
            way,
            &mut self.memory,
            &mut near.sheet,
        );
        if let Some(bound) = self.bound {
            self.hand_on(hierarchy, id, guard, way, bound);
        }
        true
    }

    fn hand_on(
        &mut self,
        hierarchy: &Hierarchy,
        id: RegionId,
        guard: Guard<'_>,
        way: Direction,
        bound: i32,
    ) {
        let region = hierarchy.region(id);
        let mut hand = |node: Local, (far_region, far), extra: Cost, crossing| {
            let cost = self.cost(id, node) + extra.units() as i32;
            if cost <= bound && cost < self.cost(far_region, far) {
                self.offer(far_region, far, cost, Some(Origin { region: id, node, crossing }));
            }
        };
        hierarchy.partition(region).for_each_shared(region.number, &mut |node, number, far| {
            hand(node, (RegionId(id.0 - region.number + number), far), Cost::ZERO, None);
        });
        for exit in region.exits(way) {
            let extra = if exit.guarded { guard(exit.id) } else { Some(Cost::ZERO) };
            let far =
                hierarchy.region(exit.far_region).outline.portals()[usize::from(exit.far_slot)];
            if let Some(extra) = extra {
                let node = region.outline.portals()[usize::from(exit.slot)];
                hand(node, (exit.far_region, far), exit.cost + extra, Some(exit.id));
            }
        }
    }

    fn offer(&mut self, region: RegionId, node: Local, cost: i32, origin: Option<Origin>) {
        let offers = self.offers.entry(region).or_default();
        if offers.last().is_none_or(|last| cost < last.1) {
            self.due.insert((cost, region));
        }
        offers.push((node, cost, origin));
    }
}
