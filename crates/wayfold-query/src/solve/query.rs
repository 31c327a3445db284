//! A request that is answered under a budget.

use std::task::{Poll, ready};

use glam::Vec3;
use wayfold_world::{LayerBuild, ProfileChoice, Snapshot};

use super::SOLVER;
use super::solver::{Output, Solver};
use crate::search::{Context, Missed, Scratch};
use crate::{Answer, Plan, Request, RequestError, Route};

type Finish<T> = fn(&mut Solver, &Context<'_>, &Request) -> Result<Answer<T>, RequestError>;

/// A request that is answered a slice at a time, on the snapshot that it began with. How it is
/// sliced does not change its answer.
///
/// ```
/// use std::task::Poll;
/// use wayfold_query::terrain::{Heightfield, Terrain};
/// use wayfold_query::{Request, World};
///
/// let world = World::from_terrain(Terrain::new(Heightfield::flat(200, 200)?))?;
/// let mut query = world.query(Request::new([0.0, 0.0], [199.0, 150.0]))?;
/// let answer = loop {
///     if let Poll::Ready(answer) = query.resume(20)? {
///         break answer;
///     }
///     // The rest of the frame goes here.
/// };
/// assert!(answer.route().is_some());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Query<T = Route> {
    output: Output,
    /// Takes the answer out of a solver that has ended.
    finish: Finish<T>,
    snapshot: Snapshot,
    request: Request,
    layer: LayerBuild,
    /// The work of making that.
    layer_work: usize,
    /// Another layer, if that is needed to tell why there is no route.
    relaxed_layer: Option<LayerBuild>,
    /// Taken when it first runs, so a query that waits its turn holds no search's memory.
    solver: Option<Scratch<Solver>>,
    missed: Missed,
}

impl Query {
    pub(crate) fn new(snapshot: &Snapshot, request: Request) -> Result<Self, RequestError> {
        Self::with_output(snapshot, request, Output::Route, Solver::route)
    }
}

impl Query<Plan> {
    pub(crate) fn for_plan(snapshot: &Snapshot, request: Request) -> Result<Self, RequestError> {
        Self::with_output(snapshot, request, Output::Plan, Solver::plan)
    }
}

impl<T> Query<T> {
    fn with_output(
        snapshot: &Snapshot,
        request: Request,
        output: Output,
        finish: Finish<T>,
    ) -> Result<Self, RequestError> {
        request.validate()?;
        let missed = Missed::new(snapshot, request.goals().chain([request.from]));
        let (layer, snapshot) = (request.agent.begin_layer(snapshot)?, snapshot.clone());
        Ok(Self {
            output,
            finish,
            snapshot,
            request,
            layer,
            layer_work: 0,
            relaxed_layer: None,
            solver: None,
            missed,
        })
    }

    /// Does about this much [`work`](wayfold_core::work), and at least one step. Tables that the
    /// search lacks count, and so does the pass over the world for a profile that is new to it. A
    /// slice overruns by at most one region's step or one table.
    pub fn resume(&mut self, budget: usize) -> Poll<Result<Answer<T>, RequestError>> {
        let mut missed = std::mem::take(&mut self.missed);
        let poll = missed.watch(budget, || self.advance(budget));
        self.missed = missed;
        poll
    }

    fn advance(&mut self, budget: usize) -> Poll<Result<Answer<T>, RequestError>> {
        let pause_at = self.work().saturating_add(budget.max(1));
        let Self {
            output,
            finish,
            snapshot,
            request,
            layer,
            layer_work,
            relaxed_layer,
            solver,
            ..
        } = self;
        let layer =
            ready!(snapshot.profiles.resume(&request.agent.profile, layer, layer_work, pause_at));
        let context = Context::new(snapshot, &layer, &request.agent);
        let solver = solver.get_or_insert_with(|| {
            let mut scratch = Scratch::new(&SOLVER);
            scratch.get().begin(&context, request, *output);
            scratch
        });
        let solver = solver.get();
        while let Some(left @ 1..) = pause_at.checked_sub(*layer_work + solver.work()) {
            if solver.resume(&context, request, relaxed_layer, left)?.is_ready() {
                return Poll::Ready(finish(solver, &context, request));
            }
        }
        Poll::Pending
    }

    /// Where the nodes and portals are that it has expanded so far, for a picture of the search.
    pub fn touched(&self) -> Vec<Vec3> {
        let mut points = Vec::new();
        if let Some((layer, solver)) = self.layer.layer().zip(self.solver()) {
            let context = Context::new(&self.snapshot, layer, &self.request.agent);
            solver.touched(&context, |node| points.push(layer.position(node)));
        }
        points
    }

    /// How much [`work`](wayfold_core::work) it has done so far.
    pub fn work(&self) -> usize {
        self.layer_work + self.solver().map_or(0, Solver::work)
    }

    /// The size of its agent, while it is making the layer for that.
    pub(crate) fn new_size(&self) -> Option<&ProfileChoice> {
        self.layer.layer().is_none().then_some(&self.request.agent.profile)
    }

    fn solver(&self) -> Option<&Solver> {
        self.solver.as_ref()?.peek()
    }
}
