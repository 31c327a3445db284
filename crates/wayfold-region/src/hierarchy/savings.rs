//! Keeping landmarks through edits that lower costs, or add links, in a few regions.
//!
//! Outside those regions a column still rises by no more than a step costs. So a route that enters a connected
//! piece of them, and later leaves it for the last time, has saved at most the difference between the column's
//! highest and lowest values around that piece. Each bound is lowered by the sum of those differences.

use std::sync::Arc;

use hashbrown::HashSet;
use wayfold_core::RegionId;
use wayfold_core::internal::LeanSort;
use wayfold_core::internal::table::{INFINITE, Lanes};

use super::{Hierarchy, UNMEASURED};

/// With more cheaper regions than this, the bounds are worth less than the upkeep.
const MOST_REGIONS: usize = 64;

#[derive(Debug)]
pub(crate) struct Savings {
    /// The regions that may be cheaper than when the landmarks were measured, by rising id.
    regions: Box<[RegionId]>,
    /// For each column, the most that a route can save in them.
    pub(crate) most: Box<[i32]>,
}

impl Savings {
    fn new(hierarchy: &Hierarchy, regions: Box<[RegionId]>) -> Self {
        let columns = hierarchy.landmarks.column_count();
        let (mut savings, mut seen) =
            (Self { regions, most: vec![0; columns].into() }, HashSet::new());
        for at in 0..savings.regions.len() {
            let id = savings.regions[at];
            for part in 0..hierarchy.region(id).parts.count {
                let ranges = savings.ranges_around(hierarchy, (id, part), &mut seen);
                for (most, [low, high]) in savings.most.iter_mut().zip(ranges) {
                    *most = (*most + (high - low).max(0)).min(INFINITE);
                }
            }
        }
        savings
    }

    /// Whether the columns mean nothing at a region's own portals.
    #[inline]
    pub(crate) fn covers(&self, region: RegionId) -> bool {
        self.regions.binary_search(&region).is_ok()
    }

    /// The least and the greatest value of each column where routes enter or leave the piece that a part is in.
    fn ranges_around(
        &self,
        hierarchy: &Hierarchy,
        first: (RegionId, u16),
        seen: &mut HashSet<(RegionId, u16)>,
    ) -> Vec<[i32; 2]> {
        let (mut ranges, mut buffer) = (vec![[INFINITE, 0]; self.most.len()], Vec::new());
        let mut due = Vec::from_iter(seen.insert(first).then_some(first));
        while let Some((id, part)) = due.pop() {
            let region = hierarchy.region(id);
            let columns = hierarchy.landmarks.lined_up(hierarchy, id, region, &mut buffer);
            let mut is_inside = |(far, part): (RegionId, Option<u16>)| {
                let part = part.filter(|_| self.covers(far));
                due.extend(part.map(|part| (far, part)).filter(|&it| seen.insert(it)));
                part.is_some()
            };
            for &(from, to) in region.parts.arcs.iter().filter(|arc| arc.0 == part || arc.1 == part)
            {
                is_inside((id, Some(if from == part { to } else { from })));
            }
            for (slot, ..) in region.open_portals().filter(|portal| portal.2 == part) {
                let exits = region
                    .exits
                    .iter()
                    .flat_map(|all| all.iter())
                    .filter(|it| usize::from(it.slot) == slot);
                let beyond = region
                    .copies(id, slot)
                    .chain(exits.map(|it| (it.far_region, it.far_slot.into())));
                let parts = beyond.map(|(far, slot)| (far, hierarchy.region(far).part_at(slot)));
                if parts.filter(|&part| !is_inside(part)).count() == 0 {
                    continue;
                }
                let values =
                    columns.chunks(region.outline.blocks()).map(|column| column.lane(slot));
                for ([low, high], value) in ranges.iter_mut().zip(values) {
                    (*low, *high) = if value == UNMEASURED {
                        (0, INFINITE)
                    } else {
                        (value.min(*low), value.max(*high))
                    };
                }
            }
        }
        ranges
    }
}

impl Hierarchy {
    /// Notes which of the regions that have `changed` are cheaper, and says whether that bears on the savings, unless
    /// there are too many.
    pub(super) fn list_savings(
        &mut self,
        changed: &[RegionId],
        is_cheaper: impl Fn(&Self, RegionId) -> bool,
    ) -> Option<bool> {
        let known = self.landmarks.savings.as_deref().map_or(&[][..], |known| &known.regions);
        let kept = known.iter().filter(|id| changed.binary_search(id).is_err());
        let new = changed.iter().filter(|&&id| is_cheaper(self, id));
        let mut regions = Vec::from_iter(kept.chain(new).copied().take(MOST_REGIONS + 1));
        (regions.len() <= MOST_REGIONS).then_some(())?;
        regions.lean_sort_unstable();
        let is_touched = known.iter().chain(&regions).any(|id| changed.binary_search(id).is_ok());
        if is_touched {
            let savings = Savings { regions: regions.into(), most: Box::default() };
            self.landmarks.savings = (!savings.regions.is_empty()).then(|| Arc::new(savings));
        }
        Some(is_touched)
    }

    pub(super) fn measure_savings(&mut self) {
        let regions = self.landmarks.savings.as_ref().map(|known| known.regions.clone());
        self.landmarks.savings = regions.map(|regions| Arc::new(Savings::new(self, regions)));
    }
}
