//! Which world a server has, for a viewer that may have seen another.

use std::hash::{BuildHasher, RandomState};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The time for which a server has one world and its edits.
#[derive(Clone, Debug)]
pub(crate) struct Run {
    /// Tells apart two worlds of the same version. A double holds it exactly.
    pub(crate) id: u64,
    pub(crate) error: Option<String>,
}

impl Run {
    pub(crate) fn new() -> Self {
        Self { id: RandomState::new().hash_one(std::process::id()) >> 11, error: None }
    }
}

#[derive(Debug)]
pub(crate) struct CurrentRun(Mutex<Run>);

impl CurrentRun {
    pub(crate) fn new() -> Self {
        Self(Mutex::new(Run::new()))
    }

    pub(crate) fn lock(&self) -> MutexGuard<'_, Run> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
