//! Search memory that a thread keeps from one request to the next, so that a warm query allocates
//! only its answer.

use std::cell::Cell;
use std::thread::LocalKey;

use wayfold_region::internal::FieldSearch;

/// Where a thread keeps its spare `T`. That is taken out while in use, so a link cost which asks the
/// world again gets one of its own.
pub(crate) type Spare<T> = Cell<Option<Box<T>>>;

thread_local! {
    /// The search that fields, matrices and route tables share.
    pub(crate) static FIELD_SEARCH: Spare<FieldSearch> = const { Cell::new(None) };
}

/// The thread's spare `T`, given back when it is dropped.
#[derive(Debug)]
pub(crate) struct Scratch<T: 'static> {
    home: &'static LocalKey<Spare<T>>,
    memory: Option<Box<T>>,
}

impl<T: Default> Scratch<T> {
    #[inline]
    pub(crate) fn new(home: &'static LocalKey<Spare<T>>) -> Self {
        Self { home, memory: home.try_with(Cell::take).ok().flatten() }
    }

    #[inline]
    pub(crate) fn get(&mut self) -> &mut T {
        self.memory.get_or_insert_default()
    }

    /// The same, unless the thread had none and none has been needed yet.
    pub(crate) fn peek(&self) -> Option<&T> {
        self.memory.as_deref()
    }
}

impl<T> Drop for Scratch<T> {
    #[inline]
    fn drop(&mut self) {
        // A thread that is ending has no use for it.
        let _ = self.home.try_with(|spare| spare.set(self.memory.take()));
    }
}
