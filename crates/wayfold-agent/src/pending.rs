//! A search that goes on over several steps.

use std::sync::{Mutex, PoisonError};

/// Holds a search, if one is under way. A clone has none, and so begins it again.
#[derive(Debug)]
pub(crate) struct Pending<T>(Option<Box<Mutex<T>>>);

impl<T> Pending<T> {
    pub(crate) fn new(search: T) -> Self {
        Self(Some(Box::new(Mutex::new(search))))
    }

    pub(crate) fn take(&mut self) -> Option<T> {
        self.0.take().map(|search| search.into_inner().unwrap_or_else(PoisonError::into_inner))
    }
}

impl<T> Default for Pending<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> Clone for Pending<T> {
    fn clone(&self) -> Self {
        Self::default()
    }
}
