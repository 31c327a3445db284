//! Watching a search that runs a slice at a time for the sectors that it misses.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::task::Poll;

use wayfold_core::NotLoaded;
use wayfold_core::internal::paged::Pages;
use wayfold_world::{Place, Snapshot};

use crate::RequestError;

/// It does nothing unless its world is streamed.
#[derive(Clone, Debug, Default)]
pub(crate) struct Missed(Option<Box<Watch>>);

#[derive(Clone, Debug)]
struct Watch {
    pages: Pages,
    /// Tells the tries at this question from those at others.
    question: u64,
    /// Which is the end of the search.
    missed: Option<NotLoaded>,
}

impl Missed {
    /// For a search between some places.
    pub(crate) fn new(snapshot: &Snapshot, places: impl Iterator<Item = Place>) -> Self {
        Self(snapshot.pages().map(|pages| {
            let mut hasher = DefaultHasher::new();
            places.for_each(|place| place.point().to_array().map(f32::to_bits).hash(&mut hasher));
            Box::new(Watch { pages: pages.clone(), question: hasher.finish(), missed: None })
        }))
    }

    /// Runs the next slice, which has this budget, unless an earlier one has missed any sector.
    pub(crate) fn watch<T>(
        &mut self,
        budget: usize,
        slice: impl FnOnce() -> Poll<Result<T, RequestError>>,
    ) -> Poll<Result<T, RequestError>> {
        let Some(Watch { pages, question, missed }) = self.0.as_deref_mut() else { return slice() };
        missed.clone().map_or(Ok(()), Err)?;
        let mut poll = pages.watch(slice);
        if budget < usize::MAX && !matches!(poll, Ok(Poll::Pending)) {
            pages.lacked().note(*question, poll.as_mut().err());
        }
        poll.inspect_err(|error| *missed = Some(error.clone()))?
    }
}
