//! Which zones are worth crossing by their runs. On open ground a narrow one has more of them than its regions have rows
//! to read, and a small open world has no wide ones.
//!
//! Over exact tiles, such zones of the first level would be most of the levels' memory. So they are *shed* once the
//! second has been made from them, and are built again when that needs repair.

use std::sync::Arc;

use glam::IVec2;
use wayfold_core::internal::LeanSort;
use wayfold_core::internal::paged::unwatched;

use super::{Built, Levels, Zone};

/// The time that a search takes for an entry, and for all of a region, in that for one run.
const ENTRY_EFFORT: usize = 8;
const REGION_EFFORT: usize = 250;

/// Going up and down the levels pays if the widest zones take less than one part in so many of the regions' time.
const LEAST_GAIN: usize = 12;

impl Built {
    /// Stands for a zone that has been shed.
    pub(crate) fn shed() -> Self {
        Self {
            zone: Arc::default(),
            estimates: Arc::default(),
            effort: REGION_EFFORT,
            is_thin: false,
        }
    }

    pub(crate) fn is_shed(&self) -> bool {
        !self.is_thin && self.zone.runs.is_empty()
    }
}

impl Levels {
    /// The zones that a builder has to pass, rising: those that it may have to build, and those behind which it sheds them.
    pub(crate) fn building_order(&self) -> Vec<u32> {
        let (layout, mut order) =
            (self.layout, Vec::from_iter(self.inhabited().map(|it| it as u32)));
        if self.census.is_some() && layout.levels > 1 {
            let homes = self.inhabited().map(|index| layout.place(index)).filter(|it| it.0 == 0);
            let above = homes.flat_map(|(_, at)| layout.between(1, [at / 2, at / 2 + 1]));
            order.extend(above.map(|at| layout.index(1, at) as u32));
            order.lean_sort_unstable();
            order.dedup();
        }
        order
    }

    /// Sheds what no zone after the one of this index is made from.
    pub(crate) fn shed_behind(&mut self, index: usize) {
        let (layout, (level, at)) = (self.layout, self.layout.place(index));
        let done = match level {
            _ if self.basis.is_compact => return,
            0 if layout.levels == 1 => [at, at],
            1 => [
                2 * at - 2,
                IVec2::select((2 * at + 2).cmplt(layout.size), 2 * at - 1, layout.size),
            ],
            _ => return,
        };
        for index in layout.between(0, done).map(|at| layout.index(0, at)) {
            if self.get(index).is_some_and(|built| !built.is_thin && !built.is_shed()) {
                self.set(index, Some(Built::shed()));
            }
        }
    }

    /// Counts the shed zones as missing that a missing one is made from.
    pub(crate) fn forget_what_was_shed(&mut self) {
        let layout = self.layout;
        let missing = self.inhabited().filter(|&index| self.get(index).is_none());
        let missing = missing.map(|index| layout.place(index)).filter(|place| place.0 == 1);
        for (_, at) in Vec::from_iter(missing) {
            let parts = layout.window(0, at);
            for index in parts.map(|part| layout.index(0, part)) {
                if self.get(index).is_some_and(Built::is_shed) {
                    self.set(index, None);
                }
            }
        }
    }

    /// A zone for a place, all of whose parts are there.
    pub(crate) fn estimated(&self, index: usize, zone: Arc<Zone>) -> Built {
        // A zone does without them if the sector of an exit is missing.
        let estimates =
            self.columns.as_ref().map(|columns| unwatched(|| columns.gather(&self.basis, &zone)));
        let (own, (level, at)) =
            (ENTRY_EFFORT * zone.entries.len() + zone.runs.len(), self.layout.place(index));
        let below = level.checked_sub(1).map_or(REGION_EFFORT, |below| {
            let parts = self.layout.between(below, [2 * at, 2 * at + 1]);
            parts.map(|part| self.built(self.layout.index(below, part)).effort).sum()
        });
        Built {
            zone,
            estimates: estimates.unwrap_or_default(),
            effort: own.min(below),
            is_thin: own <= below,
        }
    }

    /// Whether a search is quicker with them than on tables that are at hand.
    pub(crate) fn are_worth_using(&self) -> bool {
        let counted = self.census.as_ref().map(|it| it.top_effort(&self.layout, self.homes_in_use));
        LEAST_GAIN * counted.unwrap_or(self.top_effort) < REGION_EFFORT * self.homes_in_use
    }
}
