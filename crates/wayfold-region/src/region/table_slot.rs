//! Where a region keeps its table.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, Weak};

use wayfold_core::internal::table::Table;

/// Where a region's table is. Whenever it is built, and however often, it holds the same bytes.
#[derive(Debug, Default)]
#[repr(C)]
pub(crate) struct TableSlot {
    owned: OnceLock<Arc<Table>>,
    /// Under a cap: the table that the cache keeps, until it makes room for another.
    cached: Mutex<Weak<Table>>,
}

impl TableSlot {
    pub(crate) fn owning(table: Arc<Table>) -> Self {
        Self { owned: table.into(), ..Self::default() }
    }

    #[inline]
    pub(crate) fn owned(&self) -> Option<&Arc<Table>> {
        self.owned.get()
    }

    /// The table, built first if the region has none. The region keeps it for good.
    pub(crate) fn get_or_build(&self, build: impl FnOnce() -> Arc<Table>) -> &Table {
        self.owned.get_or_init(build)
    }

    pub(crate) fn cached(&self) -> MutexGuard<'_, Weak<Table>> {
        self.cached.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Clone for TableSlot {
    fn clone(&self) -> Self {
        match self.owned() {
            Some(table) => Self::owning(Arc::clone(table)),
            None => Self { cached: self.cached().clone().into(), ..Self::default() },
        }
    }
}
