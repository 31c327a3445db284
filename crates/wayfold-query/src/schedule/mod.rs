//! Many requests at once: a queue for the game's own thread, and workers on others.
//!
//! Both drive [`Query`](crate::Query), so neither has a search of its own, and neither can change an
//! answer.
//!
//! The queue has a lane for each priority. The four oldest requests of a lane take turns; the rest
//! wait in order of arrival, and hold no scratch.
//!
//! The workers share one ordered map of jobs under a mutex, since a job may pass others or be
//! cancelled from the middle. A job takes its snapshot when it is submitted. Its result goes into a
//! slot with one waker, and polling, blocking, `.await` and callbacks on the game's thread are all
//! made from that. A route is searched in slices, so that it can notice a cancellation. No code of
//! the caller's runs under a lock.

mod lane;
mod priority;
mod question;
mod queue;
#[cfg(feature = "threads")]
mod workers;

pub use priority::{Priority, Ticket};
pub use queue::Queue;
#[cfg(feature = "threads")]
pub use workers::{BacklogFull, Callbacks, Job, JobError, Task, Workers};
