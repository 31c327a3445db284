//! The search for a field, all at once or a slice at a time.

use std::sync::{Arc, OnceLock};
use std::task::{Poll, ready};

use wayfold_core::Direction;
use wayfold_region::internal::FieldSearch;
use wayfold_world::{LayerBuild, ProfileChoice};

use super::solved::Solved;
use super::{Field, FieldRequest, Reach};
use crate::search::{Context, FIELD_SEARCH, Goals, Missed, Scratch};
use crate::{RequestError, World};

/// A [`Field`], or a [`Reach`], that is searched for a slice at a time, on the snapshot that it
/// began with. How it is sliced does not change it.
#[derive(Debug)]
pub struct FieldQuery<T = Field> {
    world: World,
    layer: LayerBuild,
    request: FieldRequest,
    direction: Direction,
    sources: Goals,
    /// Taken once the sources are known.
    search: Option<Scratch<FieldSearch>>,
    /// The work of making the layer and finding the sources, and that of the search.
    work: [usize; 2],
    done: Option<Arc<Solved>>,
    missed: Missed,
    wrap: fn(Arc<Solved>) -> T,
}

impl<T> FieldQuery<T> {
    fn new(
        world: &World,
        request: FieldRequest,
        direction: Direction,
        wrap: fn(Arc<Solved>) -> T,
    ) -> Result<Self, RequestError> {
        request.validate()?;
        let missed = Missed::new(&world.snapshot, request.request.goals());

        Ok(Self {
            world: world.clone(),
            layer: request.request.agent.begin_layer(&world.snapshot)?,
            request,
            direction,
            sources: Goals::default(),
            search: None,
            work: [0; 2],
            done: None,
            missed,
            wrap,
        })
    }

    /// Does about this much more [`work`](wayfold_core::work), and at least one step. It is counted,
    /// and may overrun, as in [`Query::resume`](crate::Query::resume).
    pub fn resume(&mut self, work: usize) -> Poll<Result<T, RequestError>> {
        let solved = match &self.done {
            Some(solved) => Arc::clone(solved),
            None => {
                let pause_at = self.work().saturating_add(work.max(1));
                let mut missed = std::mem::take(&mut self.missed);
                let poll = missed.watch(work, || self.search(pause_at));
                self.missed = missed;
                ready!(poll)?
            }
        };
        self.done = Some(Arc::clone(&solved));
        Poll::Ready(Ok((self.wrap)(solved)))
    }

    /// How much work it has done so far.
    pub fn work(&self) -> usize {
        self.work[0] + self.work[1]
    }

    /// As [`Query::new_size`](crate::Query::new_size).
    pub(crate) fn new_size(&self) -> Option<&ProfileChoice> {
        self.layer.layer().is_none().then_some(&self.request.request.agent.profile)
    }

    fn search(&mut self, pause_at: usize) -> Poll<Result<Arc<Solved>, RequestError>> {
        let Self { world, layer, request, direction, sources, search, work, .. } = self;
        let agent = &request.request.agent;
        let layer =
            ready!(world.snapshot.profiles.resume(&agent.profile, layer, &mut work[0], pause_at));
        let (context, hierarchy) = (Context::new(&world.snapshot, &layer, agent), &layer.hierarchy);
        let mut left = pause_at.saturating_sub(work[0] + work[1]);
        let search = match search {
            Some(search) => search.get(),
            None => {
                let budget = left;
                let poll = sources.gather(&context, &request.request, None, &mut left);
                work[0] += budget - left;
                layer.topology.check_sectors()?;
                ready!(poll);
                let search = search.insert(Scratch::new(&FIELD_SEARCH)).get();
                let limit = request.limit(world.cost_scale());
                search.begin(hierarchy, &sources.nodes, *direction, limit);
                search
            }
        };
        if left == 0 {
            return Poll::Pending;
        }

        let poll = search.resume(hierarchy, &|crossing| context.extra_units(crossing), left);
        work[1] = search.work();
        context.check()?;
        ready!(poll);
        layer.topology.check_sectors()?;
        let costs = Arc::new(search.finish(hierarchy));
        layer.need_around(costs.regions(), request.rim(world));
        Poll::Ready(Ok(Arc::new(Solved {
            world: world.clone(),
            layer: Arc::clone(&layer),
            request: request.clone(),
            direction: *direction,
            sources: Arc::new(std::mem::take(sources)),
            costs,
            guarded: OnceLock::new(),
        })))
    }

    fn finish(mut self) -> Result<T, RequestError> {
        loop {
            if let Poll::Ready(done) = self.resume(usize::MAX) {
                return done;
            }
        }
    }
}

impl World {
    /// Searches once, backward from the request's places, for the way to them from everywhere.
    pub fn field(&self, request: &FieldRequest) -> Result<Field, RequestError> {
        self.field_query(request.clone())?.finish()
    }

    /// As [`Self::field`], as a search to be run a slice at a time.
    pub fn field_query(&self, request: FieldRequest) -> Result<FieldQuery, RequestError> {
        FieldQuery::new(self, request, Direction::Backward, Field)
    }

    /// Searches once, forward from the request's places, for all that can be reached from them
    /// within [`FieldRequest::with_max_cost`].
    pub fn reach(&self, request: &FieldRequest) -> Result<Reach, RequestError> {
        self.reach_query(request.clone())?.finish()
    }

    /// As [`Self::reach`], as a search to be run a slice at a time.
    pub fn reach_query(&self, request: FieldRequest) -> Result<FieldQuery<Reach>, RequestError> {
        FieldQuery::new(self, request, Direction::Forward, Reach)
    }
}
