//! Watching a search that runs a slice at a time for the sectors that it misses.

use std::task::Poll;

use wayfold_core::NotLoaded;
use wayfold_core::internal::paged;

use crate::RequestError;

/// The sectors that a search has missed, which is the end of it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Missed(Option<NotLoaded>);

impl Missed {
    /// Runs the next slice, unless an earlier one has missed any.
    pub(crate) fn watch<T>(
        &mut self,
        is_streamed: bool,
        slice: impl FnOnce() -> Poll<Result<T, RequestError>>,
    ) -> Poll<Result<T, RequestError>> {
        if !is_streamed {
            return slice();
        }
        let poll = self.0.clone().map_or_else(|| paged::watch(slice), Err);
        poll.inspect_err(|missed| self.0 = Some(missed.clone()))?
    }
}
