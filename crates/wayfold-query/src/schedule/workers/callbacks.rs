//! Results handed over on the game's own thread.

use std::fmt;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::task::{Wake, Waker};

use slotmap::SlotMap;

use super::{JobError, Task};
use crate::Ticket;

/// A callback with its task.
type Call<Game> = Box<dyn FnOnce(&mut Game)>;

/// Callbacks that wait for their tasks, and run when the game calls [`deliver`](Self::deliver).
/// They never leave its thread, so they need not be `Send`, and they are lent its state.
///
/// ```
/// use wayfold_query::terrain::{Heightfield, Terrain};
/// use wayfold_query::{Callbacks, Request, Route, Workers, World};
///
/// let workers = Workers::new(World::from_terrain(Terrain::new(Heightfield::flat(64, 64)?))?, 2)?;
/// let mut callbacks = Callbacks::<Vec<Route>>::new();
/// callbacks.add(workers.route(Request::new([0.0, 0.0], [60.0, 9.0]))?, |routes, answer| {
///     routes.extend(answer.ok().and_then(|answer| answer.into_route().ok()));
/// });
///
/// let mut routes = Vec::new();
/// while !callbacks.is_empty() {
///     callbacks.deliver(&mut routes); // Once a frame.
/// }
/// assert_eq!(routes.len(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Callbacks<Game = ()> {
    calls: SlotMap<Ticket, Call<Game>>,
    bell: Sender<Ticket>,
    finished: Receiver<Ticket>,
}

impl<Game> Callbacks<Game> {
    /// No callbacks yet.
    pub fn new() -> Self {
        let (bell, finished) = channel();
        Self { calls: SlotMap::with_key(), bell, finished }
    }

    /// Has the first [`Self::deliver`] after `task` ends pass its result to `callback`.
    pub fn add<T: 'static>(
        &mut self,
        mut task: Task<T>,
        callback: impl FnOnce(&mut Game, Result<T, JobError>) + 'static,
    ) -> Ticket {
        self.calls.insert_with_key(|ticket| {
            let waker = Waker::from(Arc::new(Ring { bell: self.bell.clone(), ticket }));
            if !task.wake_when_finished(&waker) {
                waker.wake();
            }
            Box::new(move |game| callback(game, task.try_take().unwrap_or(Err(JobError::Taken))))
        })
    }

    /// Runs the callbacks whose tasks have ended, in the order in which they did, and returns how
    /// many ran. It never waits. If one panics, the panic goes on, and the rest are kept for the
    /// next call.
    pub fn deliver(&mut self, game: &mut Game) -> usize {
        let calls = self.finished.try_iter().filter_map(|ticket| self.calls.remove(ticket));
        calls.fold(0, |count, call| {
            call(game);
            count + 1
        })
    }

    /// Cancels a task, and makes sure that its callback never runs. False if the ticket is stale.
    pub fn cancel(&mut self, ticket: Ticket) -> bool {
        self.calls.remove(ticket).is_some()
    }

    /// How many callbacks have yet to run.
    pub fn len(&self) -> usize {
        self.calls.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.calls.is_empty()
    }
}

impl<Game> Default for Callbacks<Game> {
    fn default() -> Self {
        Self::new()
    }
}

impl<Game> fmt::Debug for Callbacks<Game> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Callbacks").field("len", &self.len()).finish_non_exhaustive()
    }
}

struct Ring {
    bell: Sender<Ticket>,
    ticket: Ticket,
}

impl Wake for Ring {
    fn wake(self: Arc<Self>) {
        // It fails only if the callbacks are gone.
        let _ = self.bell.send(self.ticket);
    }
}
