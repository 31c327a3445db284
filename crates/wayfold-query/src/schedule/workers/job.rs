//! Something for a worker to do.

use std::any::Any;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::Poll;

use wayfold_core::work;

use crate::{Answer, Priority, Request, RequestError, World};

/// The work between two looks at whether a route is still wanted: under a millisecond.
const SLICE: usize = 16 * work::TABLE;

/// The flag is raised when the job is cancelled.
type Body<T> = Box<dyn FnOnce(&World, &AtomicBool) -> Result<T, JobError> + Send>;

/// Something to do with a world, for [`Workers::submit`](crate::Workers::submit).
#[must_use]
pub struct Job<T> {
    body: Body<T>,
    priority: Priority,
}

/// Why a job has no result.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum JobError {
    /// Its request made no sense.
    #[error(transparent)]
    Request(#[from] RequestError),
    /// It was cancelled before it finished.
    #[error("the job was cancelled")]
    Cancelled,
    /// A closure in it panicked, with this message.
    #[error("the job panicked: {0}")]
    Panicked(String),
    /// Its task has handed the result over already.
    #[error("the job's result has already been taken")]
    Taken,
}

impl Job<Answer> {
    /// Finds a route, as [`World::route`] does. It can be cancelled in mid-search.
    pub fn route(request: Request) -> Self {
        Self::from_body(Box::new(|world, cancelled| {
            let mut query = world.query(request)?;
            while !cancelled.load(Ordering::Relaxed) {
                if let Poll::Ready(answer) = query.resume(SLICE) {
                    return Ok(answer?);
                }
            }
            Err(JobError::Cancelled)
        }))
    }
}

impl<T: 'static> Job<T> {
    /// Runs any function of the world. Once it has started, it runs to its end.
    pub fn new(function: impl FnOnce(&World) -> T + Send + 'static) -> Self {
        Self::from_body(Box::new(|world, _| Ok(function(world))))
    }

    /// Sets how soon it starts. A job that is running is never put aside for another.
    pub fn with_priority(self, priority: Priority) -> Self {
        Self { priority, ..self }
    }

    /// Passes the result to `callback`, on the worker's thread, unless the job is cancelled first.
    /// What that returns is the new job's result. For a callback on the game's thread, see
    /// [`Callbacks`](crate::Callbacks).
    pub fn then<U>(
        self,
        callback: impl FnOnce(Result<T, JobError>) -> U + Send + 'static,
    ) -> Job<U> {
        let priority = self.priority;
        let body: Body<U> = Box::new(|world, cancelled| {
            let result = self.run(world, cancelled);
            let is_wanted = !cancelled.load(Ordering::Relaxed);
            is_wanted.then(|| callback(result)).ok_or(JobError::Cancelled)
        });
        Job { body, priority }
    }

    fn from_body(body: Body<T>) -> Self {
        Self { body, priority: Priority::default() }
    }

    pub(super) fn priority(&self) -> Priority {
        self.priority
    }

    /// A world never changes, and a search resets its scratch as it begins, so a panic leaves
    /// nothing broken for the next job.
    pub(super) fn run(self, world: &World, cancelled: &AtomicBool) -> Result<T, JobError> {
        catch_unwind(AssertUnwindSafe(|| (self.body)(world, cancelled)))
            .unwrap_or_else(|panic| Err(JobError::Panicked(message(&*panic).to_owned())))
    }
}

impl<T> fmt::Debug for Job<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Job").field("priority", &self.priority).finish_non_exhaustive()
    }
}

fn message(panic: &(dyn Any + Send)) -> &str {
    let formatted = panic.downcast_ref::<String>().map(String::as_str);
    formatted.or_else(|| panic.downcast_ref::<&str>().copied()).unwrap_or("no message")
}
