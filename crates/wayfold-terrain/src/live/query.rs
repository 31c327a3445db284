//! Answering a request a slice at a time: snap, search, smooth, explain, check.

use std::task::{Poll, ready};

use glam::DVec2;
use wayfold_core::{End, NodeId, Octile, Outcome, Profile, Search, SearchOptions};

use super::layout::Layout;
use super::scout::{Notes, Scout};
use super::smooth::{Corner, Smoother, price};
use super::snap::{Snapper, Stand};
use super::steps::{Closest, Footings, Steps};
use super::{
    Budget, LiveAnswer, LiveError, LiveGrid, LiveReason, LiveRequest, LiveRoute, LiveStatus, Rect,
    stub,
};

/// How many times the check of a route starts again because the grid forgot something during it.
/// With no limit, a search on a small budget might never finish.
const MOST_RECHECKS: u32 = 4;

/// A request that is answered a slice at a time. While the grid forgets nothing, how it is sliced
/// does not change its answer.
///
/// The game may invalidate between slices. The search goes on with the answers that it has used, so
/// it finishes even if everything is invalidated on every frame. Its route is then checked against
/// the grid, under the same budget, and if it is blocked the search starts again. So does one that
/// fails, but only once. An invalidation during the check starts the check again, up to four times.
/// No route is returned through a cell that the grid knows to be blocked.
///
/// ```
/// use std::task::Poll;
/// use wayfold_terrain::live::{Budget, LiveGrid, LiveRequest, Rect};
///
/// let wall = |rect: Rect| rect.overlaps(&Rect::new([30.0, 0.0], [32.0, 50.0]));
/// let mut grid = LiveGrid::new(Rect::new([0.0, 0.0], [64.0, 64.0]), 6)?;
/// let mut query = grid.query(LiveRequest::new([5.0, 5.0], [60.0, 5.0]))?;
/// let answer = loop {
///     if let Poll::Ready(answer) = query.resume(&mut grid, &mut Budget::queries(20), wall)? {
///         break answer;
///     }
///     // The rest of the frame goes here.
/// };
/// assert!(answer.route().is_some());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct LiveQuery {
    layout: Layout,
    notes: Notes,
    attempt: Attempt,
    /// The grid's version when this attempt began to learn.
    version: Option<u64>,
    /// Set once the check of its route has begun.
    check: Option<Check>,
    has_failed_before: bool,
}

/// The check of a route that was found on answers which may be out of date.
#[derive(Debug)]
struct Check {
    /// The grid's version when it last started.
    version: u64,
    restarts: u32,
    /// How many of the route's lines are clear.
    lines: usize,
}

impl Check {
    fn new(version: u64, notes: &mut Notes) -> Self {
        *notes = Notes::default();
        Self { version, restarts: 0, lines: 0 }
    }

    /// Starts again if the grid has forgotten something since it started.
    fn catch_up(&mut self, version: u64, notes: &mut Notes) {
        if version != self.version && self.restarts < MOST_RECHECKS {
            *self = Self { restarts: self.restarts + 1, ..Self::new(version, notes) };
        }
    }
}

/// One search, on answers that never change.
#[derive(Debug)]
struct Attempt {
    request: LiveRequest,
    stage: Stage,
    footings: Footings,
    search: Search,
    closest: Closest,
    start: Option<Stand>,
    goal: Option<Stand>,
    /// Filled in as it becomes known.
    answer: LiveAnswer,
}

#[derive(Debug)]
enum Stage {
    SnapStart(Snapper),
    SnapGoal(Snapper),
    Search,
    Smooth(Smoother),
    /// Searching again, for an agent of no size.
    Explain,
    Done,
}

impl LiveQuery {
    pub(super) fn new(layout: &Layout, request: LiveRequest) -> Self {
        Self {
            layout: *layout,
            notes: Notes::default(),
            attempt: Attempt::new(layout, request, 0),
            version: None,
            check: None,
            has_failed_before: false,
        }
    }

    /// Works until it has the answer, or needs more than is left in `budget`. Pass the grid that it
    /// began on, and the game's [closure](LiveGrid#the-games-closure).
    pub fn resume(
        &mut self,
        grid: &mut LiveGrid,
        budget: &mut Budget,
        mut is_blocked: impl FnMut(Rect) -> bool,
    ) -> Poll<Result<LiveAnswer, LiveError>> {
        self.run(grid, budget, &mut is_blocked)
    }

    fn run(
        &mut self,
        grid: &mut LiveGrid,
        Budget { nodes, queries }: &mut Budget,
        is_blocked: &mut dyn FnMut(Rect) -> bool,
    ) -> Poll<Result<LiveAnswer, LiveError>> {
        let layout = &{ self.layout };
        if grid.layout() != layout {
            return Poll::Ready(Err(LiveError::OtherGrid));
        }
        loop {
            let version = grid.version();
            let exact = *self.version.get_or_insert(version) == version;
            let source = &mut |patch| grid.ask(patch, queries, is_blocked);
            let mut scout = Scout { layout, notes: &mut self.notes, source };
            ready!(self.attempt.resume(&mut scout, nodes))?;

            let answer = &self.attempt.answer;
            let mut holds = exact
                || matches!(answer.status, LiveStatus::Found | LiveStatus::OutOfBudget)
                || self.has_failed_before;
            self.has_failed_before |= !holds;
            if let Some(route) = answer.way.as_ref().filter(|_| holds && !exact) {
                let state = self.check.get_or_insert_with(|| Check::new(version, scout.notes));
                state.catch_up(version, scout.notes);
                // The check may itself have paused, and another search have learned more since.
                holds = ready!(check(route, &mut state.lines, &mut scout, nodes))
                    && ready!(self.attempt.are_stubs_clear(&mut scout, route.radius))
                    && !grid.is_known_to_block(route);
            }
            if holds {
                return Poll::Ready(Ok(LiveAnswer { exact, ..answer.clone() }));
            }
            self.attempt = Attempt::new(layout, self.attempt.request.clone(), answer.expanded);
            (self.notes, self.version, self.check) = (Notes::default(), None, None);
        }
    }
}

/// Whether a route is clear, from the line that `checked` counts up to.
fn check(
    route: &LiveRoute,
    checked: &mut usize,
    scout: &mut Scout<'_>,
    nodes: &mut usize,
) -> Poll<bool> {
    while let Some(&(_, line)) = route.needs.get(*checked) {
        if *nodes == 0 {
            return Poll::Pending;
        }
        let is_clear = ready!(scout.is_clear(line, route.radius));
        *nodes = nodes.saturating_sub(price(scout.layout, line));
        if !is_clear {
            return Poll::Ready(false);
        }
        *checked += 1;
    }
    Poll::Ready(true)
}

impl Attempt {
    /// Earlier attempts have expanded this many cells.
    fn new(layout: &Layout, request: LiveRequest, expanded: usize) -> Self {
        let [from, to] = [request.from, request.to].map(|end| layout.wrapped(layout.position(end)));
        let status = LiveStatus::OffWorld(End::Start);
        Self {
            stage: Stage::SnapStart(Snapper::new(layout, from, request.snap(layout))),
            footings: Footings::new(request.profile.clone()),
            search: Search::new(),
            closest: Closest { goal: to, node: NodeId(0), distance_squared: f64::INFINITY },
            start: None,
            goal: None,
            answer: LiveAnswer {
                status,
                exact: true,
                expanded,
                start: None,
                goal: None,
                way: None,
            },
            request,
        }
    }

    fn resume(&mut self, scout: &mut Scout<'_>, nodes: &mut usize) -> Poll<Result<(), LiveError>> {
        let layout = scout.layout;
        loop {
            self.stage = match &mut self.stage {
                Stage::SnapStart(snapper) => {
                    self.start = ready!(snapper.resume(scout, &mut self.footings, nodes));
                    self.after_start(layout)
                }
                Stage::SnapGoal(snapper) => {
                    self.goal = ready!(snapper.resume(scout, &mut self.footings, nodes));
                    self.after_goal(layout)
                }
                Stage::Search => {
                    let outcome = ready!(self.expand(scout, nodes))?;
                    ready!(self.after_search(scout, outcome))
                }
                Stage::Smooth(smoother) => {
                    let corners = ready!(smoother.resume(scout, &mut self.footings, nodes));
                    self.after_route(layout, Some(&corners))
                }
                Stage::Explain => {
                    self.answer.status =
                        LiveStatus::Unreachable(match ready!(self.expand(scout, nodes))? {
                            Outcome::Found(_) => LiveReason::Size,
                            Outcome::OutOfBudget => LiveReason::Undetermined,
                            Outcome::Unreachable | Outcome::OffWorld => LiveReason::NoConnection,
                        });
                    Stage::Done
                }
                Stage::Done => return Poll::Ready(Ok(())),
            };
        }
    }

    /// Whether each end that was moved can still get to where it stands.
    fn are_stubs_clear(&self, scout: &mut Scout<'_>, radius: f64) -> Poll<bool> {
        for line in [self.start, self.goal].into_iter().filter_map(|end| end?.stub) {
            if !ready!(stub::is_clear(scout, line, radius)) {
                return Poll::Ready(false);
            }
        }
        Poll::Ready(true)
    }

    fn after_start(&mut self, layout: &Layout) -> Stage {
        let Some(start) = self.start else { return Stage::Done };
        (self.answer.start, self.closest.node) = (Some(layout.point(start.position)), start.node);
        self.answer.status = LiveStatus::OffWorld(End::Goal);
        Stage::SnapGoal(Snapper::new(layout, self.closest.goal, self.request.snap(layout)))
    }

    fn after_goal(&mut self, layout: &Layout) -> Stage {
        self.answer.goal = self.goal.map(|goal| layout.point(goal.position));
        if self.goal.is_none() && !(self.request.partial && self.closest.goal.is_finite()) {
            return Stage::Done;
        }
        self.begin_search();
        Stage::Search
    }

    fn begin_search(&mut self) {
        let left = self.request.max_nodes - self.answer.expanded;
        let [start, goal] = [self.start, self.goal].map(|end| end.map(|end| end.node));
        let options = SearchOptions::default().with_max_nodes(left);
        self.search.begin(start.unwrap_or_default(), goal.as_slice(), options);
    }

    fn expand(
        &mut self,
        scout: &mut Scout<'_>,
        nodes: &mut usize,
    ) -> Poll<Result<Outcome<NodeId>, LiveError>> {
        let before = self.search.expanded();
        let steps = Steps::new(scout, &mut self.footings, &mut self.closest);
        let poll = self.search.resume(&steps, &Octile, *nodes);
        *nodes -= self.search.expanded() - before;
        self.answer.expanded += self.search.expanded() - before;
        poll.map_err(|_| LiveError::Overflow)
    }

    fn after_search(&mut self, scout: &mut Scout<'_>, outcome: Outcome<NodeId>) -> Poll<Stage> {
        self.answer.status = match outcome {
            _ if self.goal.is_none() => LiveStatus::OffWorld(End::Goal),
            Outcome::Found(_) => LiveStatus::Found,
            Outcome::OutOfBudget => LiveStatus::OutOfBudget,
            _ => LiveStatus::Unreachable(LiveReason::NoConnection),
        };
        let last = outcome.found().or(self.request.partial.then_some(self.closest.node));
        let Some(last) = last else { return Poll::Ready(self.after_route(scout.layout, None)) };
        let corners = ready!(self.corners(scout, last));
        Poll::Ready(if self.request.smooth {
            Stage::Smooth(Smoother::new(corners))
        } else {
            self.after_route(scout.layout, Some(&corners))
        })
    }

    /// The centres of the cells up to `last`; for smoothing, between the exact ends.
    fn corners(&mut self, scout: &mut Scout<'_>, last: NodeId) -> Poll<Vec<Corner>> {
        let layout = scout.layout;
        let center = |node| layout.center(layout.cell_of(node));
        let mut nodes: Vec<_> = self.search.path_back(last).collect();
        let first = nodes.pop().unwrap_or(last);
        let start = self.start.filter(|_| self.request.smooth);
        let goal = self.goal.filter(|goal| self.request.smooth && goal.node == last);

        let (mut at, mut cell) = (center(first), center(first));
        let position = start.map_or(at, |start| start.position);
        let mut corners = vec![Corner { position, cost: 0.0, needs: [at; 2] }];
        if goal.is_some_and(|goal| goal.position == position) {
            return Poll::Ready(corners);
        }
        let mut add = |position: DVec2, needs| {
            let from = corners[corners.len() - 1];
            if from.position.distance(position) > layout.slack() {
                let cost = from.cost + ready!(self.footings.cost(scout, [from.position, position]));
                corners.push(Corner { position, cost, needs });
            }
            Poll::Ready(())
        };
        ready!(add(at, [at; 2]));
        for next in nodes.into_iter().rev().map(center) {
            let step = [at, at + layout.offset(cell, next)];
            ready!(add(step[1], step));
            (at, cell) = (step[1], next);
        }
        if let Some(goal) = goal {
            ready!(add(at + (goal.position - cell), [at; 2]));
        }
        Poll::Ready(corners)
    }

    fn after_route(&mut self, layout: &Layout, corners: Option<&[Corner]>) -> Stage {
        let radius = self.footings.radius();
        self.answer.way = corners.map(|corners| LiveRoute::new(layout, corners, radius));
        let fits_every_cell = radius <= 0.5 * layout.cell.min_element();
        if fits_every_cell || !matches!(self.answer.status, LiveStatus::Unreachable(_)) {
            return Stage::Done;
        }
        self.footings = Footings::new(Profile::DEFAULT.with_radius(0.0));
        self.begin_search();
        Stage::Explain
    }
}
