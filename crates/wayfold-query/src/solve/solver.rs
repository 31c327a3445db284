//! The stages of one request, from its places to its answer.

use std::task::{Poll, ready};

use wayfold_core::{Cost, NodeId, Outcome, Search, SearchOptions, work};
use wayfold_region::internal::RegionSearchExt;
use wayfold_region::{Address, RegionSearch};
use wayfold_world::{FlatNodes, LayerBuild, ProfileChoice};

use crate::search::{
    Context, FlatGraph, Goals, NodePath, RelaxedSearch, RequestEstimator, why_unreachable,
};
use crate::smooth::{Smoothed, Smoother};
use crate::{Answer, End, Method, Nearest, Plan, Reason, Request, RequestError, Status, write};

/// The limits of the plain A* that is tried first between cells that are near each other.
struct ShortHop {
    /// How many cells apart they may be.
    cells: f64,
    /// How many nodes it may expand.
    nodes: usize,
    /// How many nodes the request may end at. Each is part of every estimate.
    goals: usize,
}

impl ShortHop {
    /// Short hops are the commonest request, and flooding two tiles costs more than most of them do.
    const EXACT: Self = Self { cells: 20.0, nodes: 64, goals: 1 };
    /// Here a detour to a portal would be a large part of a short hop.
    const COMPACT: Self = Self { cells: 48.0, nodes: 512, goals: 128 };

    fn of(context: &Context<'_>) -> Self {
        // An excerpt has tiles or not by what is loaded.
        let layer = if context.layer.is_excerpt() {
            context.snapshot.profiles.default_layer()
        } else {
            context.layer
        };
        match (context.topology.is_exact(), layer.has_mesh()) {
            (true, _) => Self::EXACT,
            (false, false) => Self::COMPACT,
            // Aprons have nodes over the same ground as the cells.
            (false, true) => Self { nodes: 2 * Self::COMPACT.nodes, ..Self::COMPACT },
        }
    }
}

/// How much of an answer is wanted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Output {
    Status,
    Plan,
    #[default]
    Route,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Stage {
    /// Finding the nodes at which it may end.
    FindingGoals,
    /// There is no route. Finding out whether there would be one but for something.
    Relaxing(Relaxation),
    /// Following that one as far as the agent can, for a partial route.
    Approaching(Relaxation),
    /// Finding the node at which a partial route ends.
    FindingClosest,
    /// Plain A*, which hands over to the hierarchy when its allowance is spent.
    ShortHop,
    /// A* or Dijkstra over every node.
    Flat,
    /// The search over the hierarchy.
    Regions,
    /// Over, with no route to show.
    #[default]
    Empty,
    /// The search is over, with the flat search's path to this node.
    FlatEnded(NodeId),
    /// The search is over, with the region search's plan.
    RegionsEnded,
    Smoothing,
    /// Over, with the path.
    Refined,
    /// Over, with the smoother's corners.
    Smoothed,
}

/// What an agent is imagined to be free of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Relaxation {
    Gates,
    Size,
    Obstacles,
}

/// The state of one request, and memory to reuse for the next.
#[derive(Debug, Default)]
pub(super) struct Solver {
    output: Output,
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
    relaxed: RelaxedSearch,
    pub(super) path: NodePath,
    pub(super) smoother: Smoother,
}

impl Solver {
    /// Snaps the start of a valid request.
    pub(super) fn begin(&mut self, context: &Context<'_>, request: &Request, output: Output) {
        (self.output, self.expanded, self.work) = (output, 0, work::NODE);
        (self.has_begun_flat, self.has_begun_regions) = (false, false);
        self.goals.clear();
        if let Some(pages) = context.snapshot.pages() {
            // Both ends are asked for at once.
            pages.need(
                request
                    .goals()
                    .chain([request.from])
                    .map(|end| pages.grid().sector_at(end.point())),
            );
        }
        self.start =
            context.snap_end(request.from, request.snap_distance(context.snapshot), End::Start);
        self.failure = self.start.is_none().then_some(Status::OffWorld(End::Start));
        self.stage = if self.start.is_some() { Stage::FindingGoals } else { Stage::Empty };
    }

    /// Does all the work that is left.
    pub(super) fn finish(
        &mut self,
        context: &Context<'_>,
        request: &Request,
    ) -> Result<(), RequestError> {
        let mut relaxed_layer = None;
        while self.resume(context, request, &mut relaxed_layer, usize::MAX)?.is_pending() {}
        Ok(())
    }

    /// Goes on for about this much work, or to the end of a stage. The caller keeps `relaxed_layer`
    /// between calls, since a solver outlives its request, and must not keep a layer alive.
    pub(super) fn resume(
        &mut self,
        context: &Context<'_>,
        request: &Request,
        relaxed_layer: &mut Option<LayerBuild>,
        budget: usize,
    ) -> Poll<Result<(), RequestError>> {
        context.topology.check_sectors()?;
        let poll = match (self.stage, self.start) {
            (Stage::FindingGoals | Stage::FindingClosest, Some(start)) => {
                self.resume_goals(context, request, &start, budget);
                Poll::Pending
            }
            (Stage::Relaxing(by) | Stage::Approaching(by), Some(start)) => {
                self.relax(context, request, (by, start), relaxed_layer, budget)
            }
            (Stage::ShortHop | Stage::Flat, _) => self.resume_flat(context, request, budget),
            (Stage::Regions, _) => self.resume_regions(context, request, budget),
            (Stage::FlatEnded(_) | Stage::RegionsEnded, Some(start))
                if self.output == Output::Route =>
            {
                self.refine(context, request, start)
            }
            (Stage::Smoothing, _) => self.smoother.resume(context, budget).map(|()| {
                self.stage = Stage::Smoothed;
                Ok(())
            }),
            _ => Poll::Ready(Ok(())),
        };
        context.topology.check_sectors()?;
        context.check()?;
        let needs_refining = matches!(self.stage, Stage::FlatEnded(_) | Stage::RegionsEnded);
        if needs_refining && self.output == Output::Route { Poll::Pending } else { poll }
    }

    /// Lists the nodes of the route that was found, and starts to smooth them.
    fn refine(
        &mut self,
        context: &Context<'_>,
        request: &Request,
        start: Nearest,
    ) -> Poll<Result<(), RequestError>> {
        match self.stage {
            Stage::FlatEnded(end) => self.path.retrace(context, &self.flat, end),
            _ => self.path.refine(&context.layer.hierarchy, self.regions.plan()),
        }
        self.regions.release_tables();
        self.stage = Stage::Refined;
        let Some(end) = self.path.end().filter(|_| request.smooth) else {
            return Poll::Ready(Ok(()));
        };
        self.smoother.begin(context, &self.path, [start, self.end_at(context, end)]);
        self.stage = Stage::Smoothing;
        Poll::Pending
    }

    /// Starts on the route between two places that are snapped already, unless there is none.
    pub(super) fn begin_between(
        &mut self,
        context: &Context<'_>,
        request: &Request,
        [start, goal]: [Nearest; 2],
    ) -> bool {
        (self.output, self.expanded, self.work) = (Output::Route, 0, 0);
        (self.start, self.failure) = (Some(start), None);
        self.goals.set(context, goal);
        let island = context.layer.hierarchy.island(context.address(&start));
        let is_reachable = island.is_some_and(|island| self.goals.any_reachable(context, island));
        if is_reachable {
            self.begin_search(context, request, context.address(&start));
        }
        is_reachable
    }

    /// The corners of a smoothed route, and its cost on the graph, once [`Self::resume`] is ready.
    pub(super) fn smoothed(&self) -> (Smoothed<'_>, Cost) {
        (self.smoother.outcome(), self.path.units)
    }

    /// Finds out whether there would be a route but for something, and for a partial route follows that.
    /// It may take another layer, which may have to be made first.
    fn relax(
        &mut self,
        own: &Context<'_>,
        request: &Request,
        (by, start): (Relaxation, Nearest),
        relaxed_layer: &mut Option<LayerBuild>,
        budget: usize,
    ) -> Poll<Result<(), RequestError>> {
        let choice = match by {
            Relaxation::Gates => request.agent.profile.clone(),
            Relaxation::Size => ProfileChoice::smallest(own.layer),
            Relaxation::Obstacles => ProfileChoice::without_obstacles(own.layer),
        };
        let build = match relaxed_layer {
            Some(build) => build,
            None => relaxed_layer.insert(own.snapshot.profiles.begin(&choice)?),
        };
        let pause_at = self.work.saturating_add(budget);
        let layer = ready!(own.snapshot.profiles.resume(&choice, build, &mut self.work, pause_at));
        let (relaxed, start) = (
            Context::new(
                own.snapshot,
                if by == Relaxation::Gates { own.layer } else { &layer },
                &request.agent,
            ),
            own.address(&start),
        );
        if self.stage == Stage::Approaching(by) {
            let end = ready!(self.relaxed.resume([own, &relaxed], start, budget));
            self.work = self.work();
            self.give_up(request);
            if let Some(end) = end {
                self.goals.nodes.push(end);
                self.begin_search(own, request, start);
            }
            return Poll::Pending;
        }
        let goals = self.goals.nodes_on(own, &relaxed, request);
        let has_route = relaxed.layer.node_like(own.layer, start).is_some_and(|start| {
            self.relaxed.begin(&relaxed, start, &goals, by != Relaxation::Size)
        });
        if has_route && by == Relaxation::Size {
            self.failure = Some(Status::Unreachable(Reason::Size));
        }
        match (self.wants_partial(request), has_route) {
            (true, true) => self.stage = Stage::Approaching(by),
            (true, false) if by == Relaxation::Size && !own.topology.obstacles.all.is_empty() => {
                (self.stage, *relaxed_layer) = (Stage::Relaxing(Relaxation::Obstacles), None);
            }
            _ => self.give_up(request),
        }
        Poll::Pending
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
            Stage::FindingGoals => self.goals.gather(context, request, Some(start), &mut left),
            _ => self.goals.find_closest(context, request, from, &mut left),
        };
        self.work += budget - left;
        match (poll, self.stage) {
            (Poll::Pending, _) => {}
            (_, Stage::FindingGoals) => self.check_islands(context, request, from),
            _ => self.begin_search(context, request, from),
        }
    }

    /// Finds out whether there is a route, which takes no search.
    fn check_islands(&mut self, context: &Context<'_>, request: &Request, start: Address) {
        let layer = context.layer;
        let failure = match layer.hierarchy.island(start).filter(|_| !self.goals.nodes.is_empty()) {
            None => Status::OffWorld(End::Goal),
            Some(island) if self.goals.any_reachable(context, island) => {
                return self.begin_search(context, request, start);
            }
            Some(island) => {
                Status::Unreachable(why_unreachable(context, island, &self.goals.islands))
            }
        };
        let is_guarded =
            matches!(failure, Status::Unreachable(Reason::Gates { .. } | Reason::Links { .. }));
        self.failure = Some(failure);
        match is_guarded {
            true if self.wants_partial(request) => self.stage = Stage::Relaxing(Relaxation::Gates),
            false if layer.size_matters() => self.stage = Stage::Relaxing(Relaxation::Size),
            _ => self.give_up(request),
        }
    }

    fn wants_partial(&self, request: &Request) -> bool {
        request.partial && self.output != Output::Status
    }

    /// Ends a request that has no route, or turns to its partial one.
    fn give_up(&mut self, request: &Request) {
        self.goals.clear();
        self.stage = if self.wants_partial(request) { Stage::FindingClosest } else { Stage::Empty };
    }

    /// Picks the search, and starts it.
    fn begin_search(&mut self, context: &Context<'_>, request: &Request, start: Address) {
        match (self.output, request.method) {
            (Output::Status, _) => self.stage = Stage::Empty,
            (Output::Plan, _) => self.begin_regions(context, request, start),
            (_, Method::Regions) if self.is_short_hop(context, start) => {
                let nodes = request.settings.max_nodes.min(ShortHop::of(context).nodes);
                self.begin_flat(context, start, nodes);
                self.stage = Stage::ShortHop;
            }
            (_, Method::Regions) => self.begin_regions(context, request, start),
            _ => self.begin_flat(context, start, request.settings.max_nodes),
        }
    }

    /// How much work it has done.
    pub(super) fn work(&self) -> usize {
        self.work
            + match self.stage {
                Stage::ShortHop | Stage::Flat => self.flat.expanded() * work::NODE,
                Stage::Regions => self.regions.work(),
                Stage::Approaching(_) => self.relaxed.work(),
                Stage::Smoothing | Stage::Smoothed => self.smoother.work(),
                _ => 0,
            }
    }

    /// Visits the nodes and portals that it has expanded.
    pub(super) fn touched(&self, context: &Context<'_>, mut visit: impl FnMut(Address)) {
        if self.has_begun_flat {
            self.flat.reached().for_each(|node| visit(FlatNodes::new(context.layer).address(node)));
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
            Stage::Refined => write::node_route(context, &self.path),
            Stage::Smoothed => {
                write::smoothed_route(context, self.smoother.outcome(), self.path.units)
            }
            _ => return self.answer(context, request, None),
        };
        self.answer(context, request, self.path.end().map(|end| (end, route)))
    }

    /// As [`Self::route`], for a solver whose output is a plan.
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

    /// Where a route ends whose last node is `end`.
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
        let is_flat = request.method != Method::Regions && self.output == Output::Route;
        let end = way.as_ref().filter(|_| self.failure.is_none());
        let (goal_index, goal) = end.and_then(|(end, _)| self.goals.reached(context, *end)).unzip();
        Ok(Answer {
            status: self.status().clone(),
            exact: request.is_exact() && (context.topology.is_exact() || is_flat),
            expanded: self.expanded,
            start: self.start,
            goal,
            goal_index,
            version: context.snapshot.version(),
            way: way.map(|(_, way)| way),
        })
    }

    fn is_short_hop(&self, context: &Context<'_>, start: Address) -> bool {
        let (limits, goals) = (ShortHop::of(context), &self.goals.nodes);
        let cells = |&goal: &Address| context.layer.cells_apart(start, goal);
        goals.len() <= limits.goals
            && goals.iter().filter_map(cells).any(|cells| cells < limits.cells + 0.5)
    }

    fn begin_flat(&mut self, context: &Context<'_>, start: Address, max_nodes: usize) {
        let flat = FlatNodes::new(context.layer);
        self.flat_goals.clear();
        self.flat_goals.extend(self.goals.nodes.iter().map(|&goal| flat.node(goal)));
        let options = SearchOptions::default().with_max_nodes(max_nodes);
        self.flat.begin(flat.node(start), &self.flat_goals, options);
        (self.stage, self.has_begun_flat) = (Stage::Flat, true);
    }

    fn begin_regions(&mut self, context: &Context<'_>, request: &Request, start: Address) {
        let mut settings = request.search_settings();
        settings.max_nodes -= self.expanded;
        // A search that refuses its ends comes out as `OffWorld` when it is resumed.
        let _ = self.regions.begin(&context.layer.hierarchy, start, &self.goals.nodes, settings);
        if self.output == Output::Plan {
            self.regions.plan_coarsely();
        }
        (self.stage, self.has_begun_regions) = (Stage::Regions, true);
    }

    fn resume_flat(
        &mut self,
        context: &Context<'_>,
        request: &Request,
        nodes: usize,
    ) -> Poll<Result<(), RequestError>> {
        let (flat, estimator) = (FlatGraph::new(context), RequestEstimator(request));
        let outcome = ready!(self.flat.resume(&flat, &estimator, nodes))?;
        (self.expanded, self.work) = (self.flat.expanded(), self.work());
        if let (Stage::ShortHop, Outcome::OutOfBudget, Some(start)) =
            (self.stage, outcome, self.start)
            && self.expanded < request.settings.max_nodes
        {
            self.begin_regions(context, request, context.address(&start));
            return Poll::Pending;
        }
        let gap = |node: NodeId| {
            request
                .goals()
                .map(|goal| context.layer.distance(goal, flat.nodes.address(node)))
                .fold(f32::MAX, f32::min)
        };
        let closest = || self.flat.reached().min_by(|&a, &b| gap(a).total_cmp(&gap(b)));
        let end = outcome.found().or_else(|| request.partial.then(closest).flatten());
        Poll::Ready(self.end_search(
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
        Poll::Ready(self.end_search(context, request, outcome, Stage::RegionsEnded))
    }

    /// Goes on to `next` if the search that has ended has a route to show.
    fn end_search(
        &mut self,
        context: &Context<'_>,
        request: &Request,
        outcome: Outcome<()>,
        next: Stage,
    ) -> Result<(), RequestError> {
        match outcome {
            Outcome::Found(()) => self.stage = next,
            Outcome::OutOfBudget => {
                self.failure.get_or_insert(Status::OutOfBudget);
                self.stage = if request.partial { next } else { Stage::Empty };
            }
            // The goal is known to be reachable, so only the range of the integers can have failed.
            Outcome::Unreachable | Outcome::OffWorld => {
                return Err(context.topology.scale.overflow().into());
            }
        }
        Ok(())
    }
}
