//! The open list of a search.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Numbers by rising cost. A cost is not negative, so its bits sort as it does, and an entry is one
/// integer.
#[derive(Clone, Debug, Default)]
pub(crate) struct Queue(BinaryHeap<Reverse<u64>>);

impl Queue {
    pub(crate) fn push(&mut self, cost: f32, item: u32) {
        self.0.push(Reverse(u64::from(cost.to_bits()) << 32 | u64::from(item)));
    }

    pub(crate) fn pop(&mut self) -> Option<(f32, u32)> {
        self.0.pop().map(|Reverse(entry)| (f32::from_bits((entry >> 32) as u32), entry as u32))
    }

    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }
}
