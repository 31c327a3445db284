//! The jobs that wait for a thread.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Condvar, Mutex, PoisonError};
use std::{fmt, mem};

use super::lock;
use crate::Priority;

/// A job with its world and its promise. Dropping one runs a caller's destructors and wakers, so
/// that is never done under the lock.
pub(super) type Errand = Box<dyn FnOnce() + Send>;

/// A place in the line: the least goes first.
pub(super) type Place = (Reverse<Priority>, u64);

/// An ordered map and not a channel, since a job may pass others, or leave from the middle.
#[derive(Default)]
pub(super) struct Backlog {
    line: Mutex<Line>,
    has_changed: Condvar,
    arrivals: AtomicU64,
}

#[derive(Default)]
struct Line {
    errands: BTreeMap<Place, Errand>,
    /// Threads that sleep. With none, a push spares itself the system call.
    idle: usize,
    is_closed: bool,
}

impl Backlog {
    pub(super) fn next_place(&self, priority: Priority) -> Place {
        (Reverse(priority), self.arrivals.fetch_add(1, Ordering::Relaxed))
    }

    /// Gives the errand back if `most` are waiting already.
    pub(super) fn push(&self, place: Place, errand: Errand, most: usize) -> Result<(), Errand> {
        let mut line = lock(&self.line);
        if line.errands.len() >= most {
            return Err(errand);
        }
        line.errands.insert(place, errand);
        let has_sleeper = line.idle > 0;
        drop(line);
        if has_sleeper {
            self.has_changed.notify_one();
        }
        Ok(())
    }

    /// Waits for an errand. `None` once the line is closed and empty.
    pub(super) fn next(&self) -> Option<Errand> {
        let mut line = lock(&self.line);
        while line.errands.is_empty() && !line.is_closed {
            line.idle += 1;
            line = self.has_changed.wait(line).unwrap_or_else(PoisonError::into_inner);
            line.idle -= 1;
        }
        line.errands.pop_first().map(|(_, errand)| errand)
    }

    pub(super) fn remove(&self, place: Place) {
        let _errand = lock(&self.line).errands.remove(&place);
    }

    pub(super) fn clear(&self) {
        let _errands = mem::take(&mut lock(&self.line).errands);
    }

    pub(super) fn close(&self) {
        lock(&self.line).is_closed = true;
        self.has_changed.notify_all();
    }

    pub(super) fn len(&self) -> usize {
        lock(&self.line).errands.len()
    }
}

impl fmt::Debug for Backlog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Backlog").field("len", &self.len()).finish_non_exhaustive()
    }
}
