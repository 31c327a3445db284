//! Which sectors some work has missed.

use std::cell::RefCell;
use std::collections::BTreeSet;

use super::within;
use crate::threads::single_threaded;
use crate::{NotLoaded, Sector};

type Missed = Option<BTreeSet<Sector>>;

thread_local! {
    /// What the innermost watch has noted, if there is one.
    static MISSED: RefCell<Missed> = const { RefCell::new(None) };
}

/// Puts back what the watch around had noted, even after a panic.
struct Outer(Missed);

impl Drop for Outer {
    fn drop(&mut self) {
        MISSED.set(self.0.take());
    }
}

/// Runs `job` on this thread alone, and throws its outcome away if it has missed any sector. A watch around this one
/// has then missed them too.
pub fn watch<T>(job: impl FnOnce() -> T) -> Result<T, NotLoaded> {
    let mut outer = Outer(MISSED.replace(Some(BTreeSet::new())));
    let outcome = single_threaded(job);
    check_missing().map(|()| outcome).inspect_err(|missed| {
        outer.0.iter_mut().for_each(|known| known.extend(&missed.sectors));
    })
}

/// Runs a `job` to which stand-ins are of no harm. It sees every parcel that is in memory, whichever pages are in view.
pub fn unwatched<T>(job: impl FnOnce() -> T) -> T {
    let _outer = Outer(MISSED.take());
    within(None, job)
}

/// Whether the work under the present watch has missed a sector, and so may as well stop.
#[inline]
pub fn are_missing() -> bool {
    MISSED.with_borrow(|missed| missed.as_ref().is_some_and(|it| !it.is_empty()))
}

/// The same as an error.
pub fn check_missing() -> Result<(), NotLoaded> {
    MISSED.with_borrow(|missed| not_loaded(missed.iter().flatten().copied())).map_or(Ok(()), Err)
}

/// The error that names some sectors, which must come in order, unless there are none.
pub fn not_loaded(sectors: impl IntoIterator<Item = Sector>) -> Option<NotLoaded> {
    let sectors = Vec::from_iter(sectors);
    (!sectors.is_empty()).then_some(NotLoaded { sectors })
}

/// Notes a sector as missing.
pub fn note(sector: Sector) {
    MISSED.with_borrow_mut(|missed| missed.iter_mut().for_each(|it| _ = it.insert(sector)));
}
