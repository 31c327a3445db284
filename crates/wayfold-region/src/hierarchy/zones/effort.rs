//! Which zones are worth crossing by their runs. On open ground a narrow one has more of them than its regions have rows
//! to read, and a small open world has no wide ones.

use std::sync::Arc;

use super::{Built, Levels, Zone};

/// The time that a search takes for an entry, and for all of a region, in that for one run.
const ENTRY_EFFORT: usize = 8;
const REGION_EFFORT: usize = 250;

/// Going up and down the levels pays if the widest zones take less than one part in so many of the regions' time.
const LEAST_GAIN: usize = 12;

impl Levels {
    /// A zone for a place, all of whose parts are there.
    pub(crate) fn estimated(&self, index: usize, zone: Arc<Zone>) -> Built {
        let estimates = self.columns.as_ref().map(|columns| columns.gather(&self.basis, &zone));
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
        LEAST_GAIN * self.top_effort < REGION_EFFORT * self.homes_in_use
    }
}
