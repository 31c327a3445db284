//! Giving a running server another world.

use std::fmt::Display;
use std::sync::Arc;

use wayfold_protocol::State;
use wayfold_query::World;

use crate::run::Run;
use crate::service::Service;

/// Replaces the world of a [`Server`](crate::Server), from any thread outside an async runtime.
#[derive(Clone, Debug)]
pub struct Reloader(pub(crate) Arc<Service>);

impl Reloader {
    /// Serves `world` from now on. The edits and the crowd go with the old world, and the version
    /// is the new one's. An open viewer keeps its view.
    pub fn replace(&self, world: World) {
        let service = &self.0;
        let mut both = [&service.crowd, &service.state].map(|state| state.blocking_lock());
        both.iter_mut().for_each(|state| **state = State::new(world.clone()));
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
