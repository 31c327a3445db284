//! Requests on a pool of threads.

mod backlog;
mod callbacks;
mod job;
mod task;

pub use callbacks::Callbacks;
pub use job::{Job, JobError};
pub use task::Task;

use std::num::NonZero;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::{io, mem};

use self::backlog::Backlog;
use crate::{Answer, Request, World};

/// Threads that answer requests while the game goes on.
///
/// A job runs on the world that had last been [published](Self::publish) when it was submitted, so
/// its result does not depend on the number of threads, or on their timing. Jobs start by priority,
/// and among equals in order. Any thread may submit and publish.
///
/// Dropping the pool waits for every job that it has accepted and that is still wanted. To leave
/// sooner, call [`Self::cancel_waiting`] first.
///
/// ```
/// use wayfold_query::terrain::{Heightfield, Terrain};
/// use wayfold_query::{Job, Request, Workers, World};
///
/// let world = World::from_terrain(Terrain::new(Heightfield::flat(200, 200)?))?;
/// let workers = Workers::new(world, 2)?;
///
/// let route = workers.route(Request::new([0.0, 0.0], [199.0, 0.0]))?;
/// let nodes = workers.submit(Job::new(|world| world.summary().nodes))?;
/// assert_eq!(route.wait()?.into_route()?.length(), 199.0);
/// assert_eq!(nodes.wait()?, 40_000);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Workers {
    backlog: Arc<Backlog>,
    world: Mutex<Arc<World>>,
    threads: Vec<JoinHandle<()>>,
    max_backlog: usize,
}

/// A job was refused, because as many as the pool allows are already waiting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the workers' backlog is full: {max_backlog} jobs may wait")]
#[non_exhaustive]
pub struct BacklogFull {
    /// How many may wait.
    pub max_backlog: usize,
}

impl Workers {
    /// Starts this many threads, or with 0, one for each core. It fails if the system refuses one.
    pub fn new(world: World, threads: usize) -> io::Result<Self> {
        let cores = || thread::available_parallelism().map_or(1, NonZero::get);
        let mut workers = Self {
            backlog: Arc::default(),
            world: Mutex::new(Arc::new(world)),
            threads: Vec::new(),
            max_backlog: usize::MAX,
        };
        for number in 0..NonZero::new(threads).map_or_else(cores, NonZero::get) {
            let backlog = Arc::clone(&workers.backlog);
            let thread = thread::Builder::new().name(format!("wayfold-{number}"));
            workers.threads.push(thread.spawn(move || work(&backlog))?);
        }
        Ok(workers)
    }

    /// Refuses new jobs while this many are waiting for a thread. By default there is no limit.
    #[must_use]
    pub fn with_max_backlog(mut self, jobs: usize) -> Self {
        self.max_backlog = jobs;
        self
    }

    /// Makes `world` the one that jobs submitted from now on run on. It never waits for a search.
    pub fn publish(&self, world: World) {
        // The old one is freed after the lock is let go.
        let _old = mem::replace(&mut *lock(&self.world), Arc::new(world));
    }

    /// The world that was last published.
    pub fn world(&self) -> World {
        World::clone(&lock(&self.world))
    }

    /// Submits [`Job::route`] of a request.
    pub fn route(&self, request: Request) -> Result<Task<Answer>, BacklogFull> {
        self.submit(Job::route(request))
    }

    /// Hands a job to the threads. It never blocks.
    pub fn submit<T: Send + 'static>(&self, job: Job<T>) -> Result<Task<T>, BacklogFull> {
        let world = Arc::clone(&lock(&self.world));
        let place = self.backlog.next_place(job.priority());
        let (task, promise) = Task::new(Arc::downgrade(&self.backlog), place);
        let errand = Box::new(move || {
            let result = job.run(&world, promise.cancelled());
            promise.keep(result);
        });
        let max_backlog = self.max_backlog;
        self.backlog.push(place, errand, max_backlog).map_err(|_| BacklogFull { max_backlog })?;
        Ok(task)
    }

    /// How many jobs are waiting for a thread.
    pub fn backlog(&self) -> usize {
        self.backlog.len()
    }

    /// How many threads there are.
    pub fn threads(&self) -> usize {
        self.threads.len()
    }

    /// Ends every job that has not started, with [`JobError::Cancelled`].
    pub fn cancel_waiting(&self) {
        self.backlog.clear();
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        self.backlog.close();
        // A job may hold the last reference to its own pool, and cannot wait for itself.
        let here = thread::current().id();
        if self.threads.iter().all(|thread| thread.thread().id() != here) {
            self.threads.drain(..).for_each(|thread| drop(thread.join()));
        }
    }
}

fn work(backlog: &Backlog) {
    while let Some(errand) = backlog.next() {
        // A job reports its own panic. This catches one in a waker, or in dropping a result.
        let _ = catch_unwind(AssertUnwindSafe(errand));
    }
}

/// No lock here is held while a caller's code can leave its data half changed.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
