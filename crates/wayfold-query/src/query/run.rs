//! One request on its way from places to an answer.

use std::task::{Poll, ready};

use glam::Vec3Swizzles;
use wayfold_core::{Cost, NodeId, Outcome, Search, SearchOptions, work};
use wayfold_region::internal::RegionSearchExt;
use wayfold_region::{Address, RegionSearch};

use super::flat::{Chosen, Flat};
use super::goals::Goals;
use super::reason::reason;
use super::trail::Trail;
use super::{Context, write, write_lines};
use crate::graphs::Graphs;
use crate::smooth::{Smoothed, Smoother};
use crate::{Answer, End, Method, Nearest, Plan, Reason, Request, RequestError, Status};

/// A try by plain A* for ends on the terrain that are near each other.
struct Near {
    /// How many cells apart they may be.
    cells: f64,
    /// How many nodes it may expand.
    nodes: usize,
    /// How many nodes the request may end at. Each is part of every estimate.
    goals: usize,
}

impl Near {
    /// Short hops are the commonest request, and flooding two tiles costs more than most of them do.
    const EXACT: Self = Self { cells: 20.0, nodes: 64, goals: 1 };
    /// Here a detour to a portal would be a large part of a short hop.
    const COMPACT: Self = Self { cells: 48.0, nodes: 512, goals: 128 };

    fn of(context: &Context<'_>) -> Self {
        if context.topology.is_exact() { Self::EXACT } else { Self::COMPACT }
    }
}

/// How much of an answer is wanted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Wanted {
    Status,
    Plan,
    #[default]
    Route,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Stage {
    /// Finding the nodes at which it may end.
    Gathering,
    /// There is no way, and it waits to be told whether a smaller agent has one.
    Doubting,
    /// Finding the node at which a partial route ends.
    Settling,
    /// Plain A*, which hands over to the hierarchy when its allowance is spent.
    Near,
    Flat,
    Regions,
    /// Over, with no way to show.
    #[default]
    Empty,
    /// The search is over, with the way to this node of the flat one.
    FlatEnded(NodeId),
    /// The search is over, with the region search's plan.
    RegionsEnded,
    Smoothing,
    /// Over, with the trail.
    Refined,
    /// Over, with the smoother's corners.
    Smoothed,
}

/// The state of one request, and memory to reuse for the next.
#[derive(Debug, Default)]
pub(super) struct Run {
    wanted: Wanted,
    stage: Stage,
    /// What went wrong, if anything has. A search goes on after that only for a partial route.
    failure: Option<Status>,
    start: Option<Nearest>,
    goals: Goals,
    /// The nodes and portals expanded by searches that are over.
    expanded: usize,
    /// The work of those, and of snapping.
    work: usize,
    /// Whether each search has begun for this request, or still holds an earlier one.
    has_begun_flat: bool,
    has_begun_regions: bool,
    flat: Search,
    flat_goals: Vec<NodeId>,
    regions: RegionSearch,
    pub(super) trail: Trail,
    pub(super) smoother: Smoother,
}

impl Run {
    /// Snaps the start of a valid request.
    pub(super) fn begin(&mut self, context: &Context<'_>, request: &Request, wanted: Wanted) {
        (self.wanted, self.expanded, self.work) = (wanted, 0, work::NODE);
        (self.has_begun_flat, self.has_begun_regions) = (false, false);
        self.goals.clear();
        self.start =
            context.stand(request.from, request.snap(context.world)).map(|(start, _)| start);
        self.failure = self.start.is_none().then_some(Status::OffWorld(End::Start));
        self.stage = if self.start.is_some() { Stage::Gathering } else { Stage::Empty };
    }

    /// Goes on for about this much work, or to the end of a stage.
    pub(super) fn resume(
        &mut self,
        context: &Context<'_>,
        request: &Request,
        budget: usize,
    ) -> Poll<Result<(), RequestError>> {
        let poll = match (self.stage, self.start) {
            (Stage::Gathering | Stage::Settling, Some(start)) => {
                self.resume_goals(context, request, &start, budget);
                Poll::Pending
            }
            (Stage::Doubting, _) => Poll::Pending,
            (Stage::Near | Stage::Flat, _) => self.resume_flat(context, request, budget),
            (Stage::Regions, _) => self.resume_regions(context, request, budget),
            (Stage::FlatEnded(_) | Stage::RegionsEnded, Some(start))
                if self.wanted == Wanted::Route =>
            {
                self.refine(context, request, start)
            }
            (Stage::Smoothing, _) => self.smoother.resume(context, budget).map(|()| {
                self.stage = Stage::Smoothed;
                Ok(())
            }),
            _ => Poll::Ready(Ok(())),
        };
        context.check()?;
        let needs_refining = matches!(self.stage, Stage::FlatEnded(_) | Stage::RegionsEnded);
        if needs_refining && self.wanted == Wanted::Route { Poll::Pending } else { poll }
    }

    /// Lists the nodes of the way that was found.
    fn refine(
        &mut self,
        context: &Context<'_>,
        request: &Request,
        start: Nearest,
    ) -> Poll<Result<(), RequestError>> {
        match self.stage {
            Stage::FlatEnded(end) => self.trail.retrace(context, &self.flat, end),
            _ => self.trail.refine(&context.layer.hierarchy, self.regions.plan()),
        }
        self.regions.release_tables();
        self.stage = Stage::Refined;
        let Some(end) = self.trail.end().filter(|_| request.smooth) else {
            return Poll::Ready(Ok(()));
        };
        self.smoother.begin(context, &self.trail, [start, self.end_at(context, end)]);
        self.stage = Stage::Smoothing;
        Poll::Pending
    }

    /// Starts on the way between two places that are snapped already, unless there is none.
    pub(super) fn begin_between(
        &mut self,
        context: &Context<'_>,
        request: &Request,
        [start, goal]: [Nearest; 2],
    ) -> bool {
        (self.wanted, self.expanded, self.work) = (Wanted::Route, 0, 0);
        (self.start, self.failure) = (Some(start), None);
        self.goals.set(context, goal);
        let island = context.layer.hierarchy.island(context.address(&start));
        let is_reachable = island.is_some_and(|island| self.goals.any_reachable(context, island));
        if is_reachable {
            self.aim(context, request, context.address(&start));
        }
        is_reachable
    }

    /// The corners of a smoothed route, and its cost on the graph, once [`Self::resume`] is ready.
    pub(super) fn smoothed(&self) -> (Smoothed<'_>, Cost) {
        (self.smoother.outcome(), self.trail.units)
    }

    /// Whether it waits for [`Self::judge_size`].
    pub(super) fn doubts_size(&self) -> bool {
        self.stage == Stage::Doubting
    }

    /// Finds out whether only the agent's size is in the way, given the layer of the smallest agent.
    pub(super) fn judge_size(&mut self, speck: &Context<'_>, request: &Request) {
        if self.start.is_some_and(|start| self.goals.any_reachable_in(speck, speck.address(&start)))
        {
            self.failure = Some(Status::Unreachable(Reason::Size));
        }
        self.give_up(request);
    }

    fn resume_goals(
        &mut self,
        context: &Context<'_>,
        request: &Request,
        start: &Nearest,
        budget: usize,
    ) {
        let (mut left, from) = (budget, context.address(start));
        let poll = match self.stage {
            Stage::Gathering => self.goals.gather(context, request, Some(start), &mut left),
            _ => self.goals.settle_for_closest(context, request, from, &mut left),
        };
        self.work += budget - left;
        match (poll, self.stage) {
            (Poll::Pending, _) => {}
            (_, Stage::Gathering) => self.judge(context, request, from),
            _ => self.aim(context, request, from),
        }
    }

    /// Finds out whether there is a route, which takes no search.
    fn judge(&mut self, context: &Context<'_>, request: &Request, start: Address) {
        let layer = context.layer;
        let failure = match layer.hierarchy.island(start).filter(|_| !self.goals.nodes.is_empty()) {
            None => Status::OffWorld(End::Goal),
            Some(island) if self.goals.any_reachable(context, island) => {
                return self.aim(context, request, start);
            }
            Some(island) => Status::Unreachable(reason(context, island, &self.goals.islands)),
        };
        let may_be_size =
            matches!(failure, Status::Unreachable(Reason::NoConnection | Reason::OneWay))
                && (layer.has_ways() || layer.grid().is_some_and(|grid| grid.size_matters()));
        self.failure = Some(failure);
        if may_be_size { self.stage = Stage::Doubting } else { self.give_up(request) }
    }

    fn give_up(&mut self, request: &Request) {
        self.goals.clear();
        self.stage = if request.partial && self.wanted != Wanted::Status {
            Stage::Settling
        } else {
            Stage::Empty
        };
    }

    /// Sets up a search.
    fn aim(&mut self, context: &Context<'_>, request: &Request, start: Address) {
        match (self.wanted, request.method) {
            (Wanted::Status, _) => self.stage = Stage::Empty,
            (Wanted::Plan, _) => self.begin_regions(context, request, start),
            (_, Method::Regions) if self.is_near(context, start) => {
                let nodes = request.settings.max_nodes.min(Near::of(context).nodes);
                self.begin_flat(context, start, nodes);
                self.stage = Stage::Near;
            }
            (_, Method::Regions) => self.begin_regions(context, request, start),
            _ => self.begin_flat(context, start, request.settings.max_nodes),
        }
    }

    /// How much work it has done.
    pub(super) fn work(&self) -> usize {
        self.work
            + match self.stage {
                Stage::Near | Stage::Flat => self.flat.expanded() * work::NODE,
                Stage::Regions => self.regions.work(),
                Stage::Smoothing | Stage::Smoothed => self.smoother.work(),
                _ => 0,
            }
    }

    /// Visits the nodes and portals that it has expanded.
    pub(super) fn touched(&self, context: &Context<'_>, mut visit: impl FnMut(Address)) {
        if self.has_begun_flat {
            self.flat.reached().for_each(|node| visit(Flat::new(context).address(node)));
        }
        if self.has_begun_regions {
            self.regions.touched(&context.layer.hierarchy).for_each(visit);
        }
    }

    pub(super) fn status(&self) -> &Status {
        self.failure.as_ref().unwrap_or(&Status::Found)
    }

    /// The answer, once [`Self::resume`] is ready.
    pub(super) fn route(
        &mut self,
        context: &Context<'_>,
        request: &Request,
    ) -> Result<Answer, RequestError> {
        let route = match self.stage {
            Stage::Refined => write::route(context, &self.trail),
            Stage::Smoothed => {
                write_lines::route(context, self.smoother.outcome(), self.trail.units)
            }
            _ => return self.answer(context, request, None),
        };
        self.answer(context, request, self.trail.end().map(|end| (end, route)))
    }

    /// As [`Self::route`], for a run that wanted a plan.
    pub(super) fn plan(
        &mut self,
        context: &Context<'_>,
        request: &Request,
    ) -> Result<Answer<Plan>, RequestError> {
        let found = (self.stage == Stage::RegionsEnded).then(|| self.regions.plan());
        let way = found.zip(self.start).map(|(plan, start)| {
            (plan.end(), write::plan(context, plan, [start, self.end_at(context, plan.end())]))
        });
        self.answer(context, request, way)
    }

    /// Where a way ends whose last node is `end`.
    fn end_at(&self, context: &Context<'_>, end: Address) -> Nearest {
        self.goals.reached(context, end).map_or_else(|| context.at_node(end), |(_, goal)| goal)
    }

    fn answer<T>(
        &mut self,
        context: &Context<'_>,
        request: &Request,
        way: Option<(Address, T)>,
    ) -> Result<Answer<T>, RequestError> {
        self.regions.release_tables();
        context.check()?;
        let is_flat = request.method != Method::Regions && self.wanted == Wanted::Route;
        let end = way.as_ref().filter(|_| self.failure.is_none());
        let (goal_index, goal) = end.and_then(|(end, _)| self.goals.reached(context, *end)).unzip();
        Ok(Answer {
            status: self.status().clone(),
            exact: request.is_exact() && (context.topology.is_exact() || is_flat),
            expanded: self.expanded,
            start: self.start,
            goal,
            goal_index,
            version: context.world.version(),
            way: way.map(|(_, way)| way),
        })
    }

    fn is_near(&self, context: &Context<'_>, start: Address) -> bool {
        let (Some(terrain), near) = (context.world.terrain(), Near::of(context)) else {
            return false;
        };
        let is_near = |&goal: &Address| {
            let cells = context.topology.offset(start, goal).xz() / terrain.cell_size().as_dvec2();
            goal.graph == Graphs::TERRAIN && cells.abs().max_element() < near.cells + 0.5
        };
        let goals = &self.goals.nodes;
        start.graph == Graphs::TERRAIN && goals.len() <= near.goals && goals.iter().any(is_near)
    }

    fn begin_flat(&mut self, context: &Context<'_>, start: Address, max_nodes: usize) {
        let flat = Flat::new(context);
        self.flat_goals.clear();
        self.flat_goals.extend(self.goals.nodes.iter().map(|&goal| flat.node(goal)));
        let options = SearchOptions::default().with_max_nodes(max_nodes);
        self.flat.begin(flat.node(start), &self.flat_goals, options);
        (self.stage, self.has_begun_flat) = (Stage::Flat, true);
    }

    fn begin_regions(&mut self, context: &Context<'_>, request: &Request, start: Address) {
        let mut settings = request.search_settings();
        settings.max_nodes -= self.expanded;
        self.regions.begin(&context.layer.hierarchy, start, &self.goals.nodes, settings);
        (self.stage, self.has_begun_regions) = (Stage::Regions, true);
    }

    fn resume_flat(
        &mut self,
        context: &Context<'_>,
        request: &Request,
        nodes: usize,
    ) -> Poll<Result<(), RequestError>> {
        let (flat, estimator) = (Flat::new(context), Chosen(request.search_settings()));
        let outcome = ready!(self.flat.resume(&flat, &estimator, nodes))?;
        (self.expanded, self.work) = (self.flat.expanded(), self.work());
        if let (Stage::Near, Outcome::OutOfBudget, Some(start)) = (self.stage, outcome, self.start)
            && self.expanded < request.settings.max_nodes
        {
            self.begin_regions(context, request, context.address(&start));
            return Poll::Pending;
        }
        let gap = |node: NodeId| {
            request
                .goals()
                .map(|goal| context.layer.distance(goal, flat.address(node)))
                .fold(f32::MAX, f32::min)
        };
        let closest = || self.flat.reached().min_by(|&a, &b| gap(a).total_cmp(&gap(b)));
        let end = outcome.found().or_else(|| request.partial.then(closest).flatten());
        Poll::Ready(self.end(
            context,
            request,
            outcome.map(drop),
            end.map_or(Stage::Empty, Stage::FlatEnded),
        ))
    }

    fn resume_regions(
        &mut self,
        context: &Context<'_>,
        request: &Request,
        nodes: usize,
    ) -> Poll<Result<(), RequestError>> {
        let guard = |crossing| context.extra_units(crossing);
        let outcome = ready!(self.regions.resume_guarded(&context.layer.hierarchy, &guard, nodes));
        (self.expanded, self.work) = (self.expanded + self.regions.expanded(), self.work());
        Poll::Ready(self.end(context, request, outcome, Stage::RegionsEnded))
    }

    fn end(
        &mut self,
        context: &Context<'_>,
        request: &Request,
        outcome: Outcome<()>,
        with_way: Stage,
    ) -> Result<(), RequestError> {
        match outcome {
            Outcome::Found(()) => self.stage = with_way,
            Outcome::OutOfBudget => {
                self.failure.get_or_insert(Status::OutOfBudget);
                self.stage = if request.partial { with_way } else { Stage::Empty };
            }
            // The goal is known to be reachable, so only the range of the integers can have failed.
            Outcome::Unreachable | Outcome::OffWorld => {
                return Err(context.topology.scale.overflow().into());
            }
        }
        Ok(())
    }
}
