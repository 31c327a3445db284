//! The pages whose parcels the work on this thread may see.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use super::{AnyContents, Slot};
use crate::Sector;
use crate::paged::Pages;
use crate::paged::pages::Family;

thread_local! {
    static IN_VIEW: RefCell<Option<Pages>> = const { RefCell::new(None) };
    static LATEST: Cell<Option<Latest>> = const { Cell::new(None) };
}

/// The parcel that was looked at last. A route reads one for hundreds of nodes on end, and this spares it a lock for each.
pub(super) struct Latest {
    /// Its address.
    pub(super) parcel: usize,
    pub(super) slot: Arc<Slot>,
    pub(super) contents: Arc<AnyContents>,
}

/// Puts back the pages that were in view, even after a panic.
struct Outer(Option<Pages>);

impl Drop for Outer {
    fn drop(&mut self) {
        LATEST.set(None);
        IN_VIEW.set(self.0.take());
    }
}

/// Runs a job that sees only the parcels of some pages, or with none all that are in memory.
pub fn within<T>(pages: Option<&Pages>, job: impl FnOnce() -> T) -> T {
    LATEST.set(None);
    let _outer = Outer(IN_VIEW.replace(pages.cloned()));
    job()
}

/// Whether what lies in some sectors may be seen: no pages of its world are in view, or those have one of them.
pub(super) fn shows(family: &Arc<Family>, sectors: &[Sector]) -> bool {
    IN_VIEW.with_borrow(|pages| {
        let pages = pages.as_ref().filter(|it| Arc::ptr_eq(it.family(), family));
        pages.is_none_or(|pages| sectors.iter().any(|&sector| pages.page(sector).is_some()))
    })
}

#[inline]
pub(super) fn take_latest() -> Option<Latest> {
    LATEST.take()
}

/// With no pages in view nothing would let go of it.
#[inline]
pub(super) fn keep_latest(latest: Latest) {
    if IN_VIEW.with_borrow(Option::is_some) {
        LATEST.set(Some(latest));
    }
}
