//! An array that was worked out from the loaded sectors alone, and is right only well inside them.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::Bounds;

/// Says whether all that bears on some bounds is loaded, and notes the sectors that are not.
pub type Guard = Arc<dyn Fn(Bounds) -> bool + Send + Sync>;

pub(super) struct Guarded<A> {
    pub(super) all: A,
    need: Box<dyn Fn(usize) -> bool + Send + Sync>,
    /// The items that have been found right.
    are_known: Box<[AtomicBool]>,
}

impl<A> Guarded<A> {
    pub(super) fn new(
        all: A,
        len: usize,
        need: impl Fn(usize) -> bool + Send + Sync + 'static,
    ) -> Self {
        Self {
            all,
            need: Box::new(need),
            are_known: (0..len).map(|_| AtomicBool::new(false)).collect(),
        }
    }

    pub(super) fn need(&self, index: usize) -> bool {
        self.are_known.get(index).is_none_or(|is_known| {
            is_known.load(Ordering::Relaxed)
                || (self.need)(index) && {
                    is_known.store(true, Ordering::Relaxed);
                    true
                }
        })
    }
}

impl<A> fmt::Debug for Guarded<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Guarded").field("len", &self.are_known.len()).finish_non_exhaustive()
    }
}
