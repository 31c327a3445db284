//! The caller's end of a job, and the worker's.

use std::pin::Pin;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, Weak};
use std::task::{Context, Poll, Wake, Waker};
use std::thread::{self, Thread};
use std::{fmt, mem};

use super::backlog::{Backlog, Place};
use super::{JobError, lock};

/// The result of a job, to come. Poll it each frame with [`try_take`](Self::try_take), block with
/// [`wait`](Self::wait), or `.await` it on any executor. It may outlive its pool.
///
/// Dropping it cancels the job, unless it is [detached](Self::detach).
#[must_use = "dropping a task cancels its job; call `detach` to let it run"]
pub struct Task<T> {
    slot: Arc<Slot<T>>,
    /// Where the job waits. `None` once detached.
    line: Option<(Weak<Backlog>, Place)>,
}

/// The worker's end. If it is dropped without being kept, the task ends as cancelled.
pub(super) struct Promise<T>(Arc<Slot<T>>);

struct Slot<T> {
    state: Mutex<State<T>>,
    cancelled: AtomicBool,
}

enum State<T> {
    Pending(Option<Waker>),
    Finished(Result<T, JobError>),
}

impl<T> Task<T> {
    pub(super) fn new(backlog: Weak<Backlog>, place: Place) -> (Self, Promise<T>) {
        let state = Mutex::new(State::Pending(None));
        let slot = Arc::new(Slot { state, cancelled: AtomicBool::new(false) });
        (Self { slot: Arc::clone(&slot), line: Some((backlog, place)) }, Promise(slot))
    }

    /// Whether the job has ended, in any way.
    pub fn is_finished(&self) -> bool {
        matches!(*lock(&self.slot.state), State::Finished(_))
    }

    /// The result, if the job has ended. After that it is [`JobError::Taken`].
    pub fn try_take(&mut self) -> Option<Result<T, JobError>> {
        match &mut *lock(&self.slot.state) {
            State::Pending(_) => None,
            State::Finished(result) => Some(mem::replace(result, Err(JobError::Taken))),
        }
    }

    /// Blocks until the job has ended. A job must not wait for another of its own pool, which may
    /// have no thread left to run it.
    pub fn wait(mut self) -> Result<T, JobError> {
        if !self.is_finished() {
            self.wake_when_finished(&Arc::new(Unpark(thread::current())).into());
        }
        loop {
            match self.try_take() {
                Some(result) => return result,
                None => thread::park(),
            }
        }
    }

    /// Takes the job out of the backlog, or stops its search soon. It then ends as
    /// [`JobError::Cancelled`], unless it finishes first.
    pub fn cancel(&self) {
        let Some((backlog, place)) = &self.line else { return };
        self.slot.cancelled.store(true, Ordering::Relaxed);
        if !self.is_finished()
            && let Some(backlog) = backlog.upgrade()
        {
            backlog.remove(*place);
        }
    }

    /// Lets the job run with nobody waiting for its result.
    pub fn detach(mut self) {
        self.line = None;
    }

    /// Has `waker` woken when the job ends, in place of any other. False if it has ended already.
    pub(super) fn wake_when_finished(&self, waker: &Waker) -> bool {
        let mut waker = Some(waker.clone());
        let mut state = lock(&self.slot.state);
        let State::Pending(old) = &mut *state else { return false };
        mem::swap(old, &mut waker);
        true
    }
}

impl<T> Future for Task<T> {
    type Output = Result<T, JobError>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        self.wake_when_finished(context.waker());
        self.try_take().map_or(Poll::Pending, Poll::Ready)
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.cancel();
    }
}

impl<T> fmt::Debug for Task<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Task").field("is_finished", &self.is_finished()).finish_non_exhaustive()
    }
}

impl<T> Promise<T> {
    pub(super) fn cancelled(&self) -> &AtomicBool {
        &self.0.cancelled
    }

    /// Only the first result counts.
    pub(super) fn keep(&self, result: Result<T, JobError>) {
        let mut state = lock(&self.0.state);
        let State::Pending(waker) = &mut *state else { return };
        let waker = waker.take();
        *state = State::Finished(result);
        drop(state);
        if let Some(waker) = waker {
            waker.wake();
        }
    }
}

impl<T> Drop for Promise<T> {
    fn drop(&mut self) {
        self.keep(Err(JobError::Cancelled));
    }
}

struct Unpark(Thread);

impl Wake for Unpark {
    fn wake(self: Arc<Self>) {
        self.0.unpark();
    }
}
