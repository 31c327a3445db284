//! How long work says how far it has got, and learns that it is no longer wanted.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError};

/// How far long work has got. A function named `…_with_progress` hands one to its callback as each
/// stage begins and as it goes on. Calls come one at a time, from any thread that does the work.
/// When the callback returns [`ControlFlow::Break`] it is not called again, and the work ends in an
/// error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Progress {
    /// What is being done. A stage with nothing to do is left out.
    pub stage: Stage,
    /// How many steps of the stage are over. It starts at 0, and rises to `total`.
    pub done: usize,
    /// How many it has: at least one.
    pub total: usize,
}

/// A part of some long work. It displays as words to put beside a progress bar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Stage {
    /// Reading a scene's terrain: its heights, masks and occluders.
    Terrain,
    /// Baking a scene's buildings and roads.
    Graphs,
    /// Meshing the floors, and the ground around what stands on the terrain.
    Structures,
    /// Finding what is open and connected, for each named profile.
    Regions,
    /// Building the regions' tables.
    Tables,
    /// Measuring landmarks.
    Landmarks,
    /// Building the levels above the regions.
    Levels,
    /// Searching for the routes of a baked table.
    Routes,
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Terrain => "reading terrain",
            Self::Graphs => "baking graphs",
            Self::Structures => "placing structures",
            Self::Regions => "cutting regions",
            Self::Tables => "building tables",
            Self::Landmarks => "measuring landmarks",
            Self::Levels => "building levels",
            Self::Routes => "finding routes",
        })
    }
}

/// The callback has asked for the work to stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cancelled;

type Callback<'a> = Box<dyn FnMut(Progress) -> ControlFlow<()> + Send + 'a>;

/// Counts steps for a callback, from any thread.
pub struct Reporter<'a>(Option<Mutex<Tally<'a>>>);

struct Tally<'a> {
    /// Dropped once it has cancelled.
    callback: Option<Callback<'a>>,
    progress: Progress,
}

impl<'a> Reporter<'a> {
    /// One that tells `callback`.
    pub fn new(callback: impl FnMut(Progress) -> ControlFlow<()> + Send + 'a) -> Self {
        let progress = Progress { stage: Stage::Graphs, done: 0, total: 0 };
        Self(Some(Mutex::new(Tally { callback: Some(Box::new(callback)), progress })))
    }

    /// One that tells nobody, and never cancels.
    pub fn silent() -> Self {
        Self(None)
    }

    /// Starts a stage of `total` steps.
    pub fn begin(&self, stage: Stage, total: usize) -> Result<(), Cancelled> {
        self.tell(|progress| {
            *progress = Progress { stage, done: 0, total };
            total > 0
        })
    }

    /// Counts steps that are over. Any past the stage's total are not told.
    pub fn advance(&self, steps: usize) -> Result<(), Cancelled> {
        self.tell(|Progress { done, total, .. }| {
            let before = *done;
            *done = before.saturating_add(steps).min(*total);
            *done > before
        })
    }

    /// Counts the steps that are left, where a stage took fewer than it expected to.
    pub fn finish(&self) -> Result<(), Cancelled> {
        self.advance(usize::MAX)
    }

    /// `change` says whether there is anything to tell.
    fn tell(&self, change: impl FnOnce(&mut Progress) -> bool) -> Result<(), Cancelled> {
        let Some(tally) = &self.0 else { return Ok(()) };
        let Tally { callback, progress } =
            &mut *tally.lock().unwrap_or_else(PoisonError::into_inner);
        callback.take_if(|callback| change(progress) && callback(*progress).is_break());
        if callback.is_some() { Ok(()) } else { Err(Cancelled) }
    }
}

impl fmt::Debug for Reporter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reporter").finish_non_exhaustive()
    }
}
