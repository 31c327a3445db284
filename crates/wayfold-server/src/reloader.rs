//! Giving a running server another world.

use std::fmt::Display;
use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use wayfold_protocol::State;
use wayfold_query::World;

use crate::service::Service;

/// Replaces the world of a [`Server`](crate::Server), from any thread outside an async runtime.
#[derive(Clone, Debug)]
pub struct Reloader(pub(crate) Arc<Service>);

impl Reloader {
    /// Serves `world` from now on. The edits and the crowd go with the old world, and the version
    /// is the new one's. An open viewer keeps its view.
    pub fn replace(&self, world: World) {
        let service = &self.0;
        let mut state = service.state.blocking_lock();
        *state = State::new(world.clone());
        service.workers.publish(world);
        service.metrics.agents.set(0);
        // Last, so that whoever reads the new run then gets the new world.
        *service.run.lock() = Run::new();
    }

    /// Has the viewer show why there is no newer world, until there is one.
    pub fn report(&self, error: impl Display) {
        self.0.run.lock().error = Some(error.to_string());
    }
}

/// The time for which a server has one world and its edits.
#[derive(Clone, Debug)]
pub(crate) struct Run {
    /// Tells apart two worlds of the same version. A double holds it exactly.
    pub(crate) id: u64,
    pub(crate) error: Option<String>,
}

impl Run {
    fn new() -> Self {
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
