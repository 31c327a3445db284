//! A* that can stop after any node and go on later.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::task::Poll;

use super::SearchError;
use super::labels::{Label, Labels};
use crate::sort::LeanSort;
use crate::{Cost, CostScale, Direction, Estimator, Graph, NodeId, Outcome, Path};

/// With more goals than this, estimating to each costs more than it saves.
const MOST_GOALS_ESTIMATED: usize = 16;

/// When a search has done its job.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Until {
    /// When it has the cheapest goal. With no goals at all it labels everything in reach.
    #[default]
    CheapestGoal,
    /// When it has a path to each goal that can be reached.
    EveryGoal,
}

/// The settings of a [`Search`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SearchOptions {
    /// When to stop.
    pub until: Until,
    /// Whether edges are followed or gone against.
    pub direction: Direction,
    /// How many nodes may be expanded before the outcome is [`Outcome::OutOfBudget`].
    pub max_nodes: usize,
}

impl SearchOptions {
    /// Sets [`until`](Self::until).
    #[must_use]
    pub fn with_until(self, until: Until) -> Self {
        Self { until, ..self }
    }

    /// Sets [`direction`](Self::direction).
    #[must_use]
    pub fn with_direction(self, direction: Direction) -> Self {
        Self { direction, ..self }
    }

    /// Sets [`max_nodes`](Self::max_nodes).
    #[must_use]
    pub fn with_max_nodes(self, max_nodes: usize) -> Self {
        Self { max_nodes, ..self }
    }
}

impl Default for SearchOptions {
    fn default() -> Self {
        Self { until: Until::default(), direction: Direction::Forward, max_nodes: usize::MAX }
    }
}

/// A queued node. From the high bits down: cost plus estimate, estimate, node. So ties go toward
/// the goal, and the order is total.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Queued(u128);

impl Queued {
    #[inline]
    fn new(node: NodeId, cost: Cost, estimate: Cost) -> Reverse<Self> {
        let key = u128::from(cost.units() + estimate.units());
        Reverse(Self(key << 64 | u128::from(estimate.units()) << 32 | u128::from(node.0)))
    }

    fn node(self) -> NodeId {
        NodeId(self.0 as u32)
    }

    fn estimate(self) -> u32 {
        (self.0 >> 32) as u32
    }

    fn cost(self) -> u32 {
        (self.0 >> 64) as u32 - self.estimate()
    }
}

/// The state of one search, and memory to reuse for the next.
///
/// It holds no reference to its graph, so it can be kept between frames. How it is sliced does
/// not change its result.
///
/// ```
/// use std::task::Poll;
/// use wayfold_core::*;
///
/// let positions = (0..10).map(|x| Vec3::X * x as f32).collect();
/// let road = EdgeList::new(positions, (0..9).map(|n| (NodeId(n), Edge::new(NodeId(n + 1), 1.0))))?;
///
/// let mut search = Search::new();
/// search.begin(NodeId(0), &[NodeId(9), NodeId(7)], SearchOptions::default());
/// let outcome = loop {
///     // Three nodes a frame.
///     if let Poll::Ready(outcome) = search.resume(&road, &Euclidean, 3)? {
///         break outcome;
///     }
/// };
/// assert_eq!(outcome, Outcome::Found(NodeId(7)));
/// assert_eq!(search.path_to(NodeId(7)).unwrap().cost, 7.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Default)]
pub struct Search {
    labels: Labels,
    queue: BinaryHeap<Reverse<Queued>>,
    /// Sorted.
    goals: Vec<NodeId>,
    options: SearchOptions,
    start: NodeId,
    progress: Progress,
}

#[derive(Debug, Default)]
struct Progress {
    seeded: bool,
    /// The node to go on with. It stays out of the queue, where its own neighbours could pass it.
    paused: Option<Reverse<Queued>>,
    expanded: usize,
    goals_reached: usize,
    cheapest_goal: Option<NodeId>,
    /// Nodes that some sum was too large to label.
    overflowed: Vec<NodeId>,
    end: Option<Result<Outcome<NodeId>, SearchError>>,
}

impl Progress {
    /// Ends the search at an edge of `node` whose cost makes no sense.
    #[cold]
    fn refuse(&mut self, node: NodeId, other: NodeId, cost: f64, direction: Direction) {
        let (from, to) = match direction {
            Direction::Forward => (node, other),
            Direction::Backward => (other, node),
        };
        self.end.get_or_insert(Err(SearchError::InvalidCost { from, to, cost }));
    }
}

impl Search {
    /// A search that has not begun.
    pub fn new() -> Self {
        Self::default()
    }

    /// Forgets the last search, and sets up one from `start` to `goals`.
    pub fn begin(&mut self, start: NodeId, goals: &[NodeId], options: SearchOptions) {
        self.labels.clear();
        self.queue.clear();
        self.goals.clear();
        self.goals.extend(goals);
        self.goals.lean_sort_unstable();
        self.goals.dedup();
        (self.start, self.options, self.progress) = (start, options, Progress::default());
    }

    /// Expands up to `nodes` more nodes. Pass the same graph and estimator until it is ready.
    ///
    /// It is pending if the nodes run out first, or if the graph pauses. What it finds is the
    /// cheapest goal; with [`Until::EveryGoal`], ask [`Self::path_to`] about each.
    pub fn resume<G: Graph>(
        &mut self,
        graph: &G,
        estimator: &impl Estimator<G>,
        nodes: usize,
    ) -> Poll<Result<Outcome<NodeId>, SearchError>> {
        if self.progress.end.is_none() {
            self.progress.end = Some(std::task::ready!(self.run(graph, estimator, nodes)));
        }
        self.progress.end.map_or(Poll::Pending, Poll::Ready)
    }

    /// How many nodes have been expanded.
    pub fn expanded(&self) -> usize {
        self.progress.expanded
    }

    /// The start, and every node that has been expanded: those that [`Self::path_to`] can lead to
    /// when a search ends short of its goal.
    pub fn reached(&self) -> impl Iterator<Item = NodeId> + '_ {
        self.labels.nodes().filter(|&node| self.settled(node).is_some())
    }

    /// The integer cost of a node that has been expanded, or is a goal that was found.
    pub fn cost_to(&self, node: NodeId) -> Option<Cost> {
        self.settled(node).map(Label::units)
    }

    /// The path to a node that has been expanded, or is a goal that was found.
    pub fn path_to(&self, node: NodeId) -> Option<Path> {
        let mut nodes: Vec<_> = self.path_back(node).collect();
        nodes.reverse();
        Some(Path { nodes, cost: self.settled(node)?.cost })
    }

    /// The nodes of [`Self::path_to`] from last to first, without allocating.
    pub fn path_back(&self, node: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        let parent = |&node: &NodeId| Some(self.labels.get(node)?.parent).filter(|&up| up != node);
        std::iter::successors(self.settled(node).map(|_| node), parent)
    }

    fn settled(&self, node: NodeId) -> Option<&Label> {
        self.labels
            .get(node)
            .filter(|label| label.units & Label::EXPANDED != 0 || node == self.start)
    }

    /// Queues the start, unless an end is off the graph.
    fn seed(&mut self, node_count: usize) -> bool {
        let had_goals = !self.goals.is_empty();
        self.goals.retain(|goal| goal.index() < node_count);
        if self.start.index() >= node_count || (had_goals && self.goals.is_empty()) {
            return false;
        }
        self.labels.make_room(node_count);
        *self.labels.entry(self.start) = Label { cost: 0.0, units: 0, parent: self.start };
        self.queue.push(Queued::new(self.start, Cost::ZERO, Cost::INFINITE));
        self.progress.seeded = true;
        true
    }

    fn run<G: Graph>(
        &mut self,
        graph: &G,
        estimator: &impl Estimator<G>,
        nodes: usize,
    ) -> Poll<Result<Outcome<NodeId>, SearchError>> {
        if !self.progress.seeded && !self.seed(graph.node_count()) {
            return Poll::Ready(Ok(Outcome::OffWorld));
        }
        let scale = graph.cost_scale();
        let pause_at = self.progress.expanded.saturating_add(nodes);
        while let Some(Reverse(next)) = self.progress.paused.take().or_else(|| self.queue.pop()) {
            let node = next.node();
            let label = *self.labels.entry(node);
            if label.units != next.cost() {
                continue;
            }
            let is_goal = self.goals.binary_search(&node).is_ok();
            let is_last = self.options.until == Until::CheapestGoal
                || self.progress.goals_reached + 1 == self.goals.len();
            if !(is_goal && is_last) {
                if self.progress.expanded >= self.options.max_nodes {
                    return Poll::Ready(Ok(Outcome::OutOfBudget));
                }
                if self.progress.expanded >= pause_at
                    || self.expand(graph, estimator, scale, node, label).is_pending()
                {
                    self.progress.paused = Some(Reverse(next));
                    return Poll::Pending;
                }
                if let Some(end) = self.progress.end {
                    return Poll::Ready(end);
                }
                self.progress.expanded += 1;
            }
            self.labels.entry(node).units |= Label::EXPANDED;
            if is_goal {
                self.progress.goals_reached += 1;
                let cheapest = *self.progress.cheapest_goal.get_or_insert(node);
                if is_last {
                    return Poll::Ready(Ok(Outcome::Found(cheapest)));
                }
            }
        }
        if self.progress.overflowed.iter().any(|&node| self.labels.get(node).is_none()) {
            return Poll::Ready(Err(scale.overflow().into()));
        }
        Poll::Ready(Ok(self.progress.cheapest_goal.map_or(Outcome::Unreachable, Outcome::Found)))
    }

    /// Relaxing an edge twice changes nothing, so a graph may pause halfway through a node.
    #[inline]
    fn expand<G: Graph>(
        &mut self,
        graph: &G,
        estimator: &impl Estimator<G>,
        scale: CostScale,
        node: NodeId,
        from: Label,
    ) -> Poll<()> {
        let Self { labels, queue, goals, options, progress, .. } = self;
        let goals = if goals.len() <= MOST_GOALS_ESTIMATED { &goals[..] } else { &[] };
        // An exact estimate need not be consistent, so an expanded node may have to be reopened.
        // An inexact one would reopen many, for a gain that it does not promise.
        let reopens = estimator.is_exact();
        graph.neighbours(node, options.direction, |edge| {
            if edge.cost < 0.0 || edge.cost.is_nan() {
                return progress.refuse(node, edge.node, edge.cost, options.direction);
            }
            let units = from.units() + scale.edge(edge.cost);
            let label = labels.entry(edge.node);
            if units >= label.units() {
                if !label.units().is_finite() {
                    progress.overflowed.push(edge.node);
                }
                return;
            }
            if reopens || label.units & Label::EXPANDED == 0 {
                *label = Label { cost: from.cost + edge.cost, units: units.units(), parent: node };
                let estimates = goals.iter().map(|&goal| match options.direction {
                    Direction::Forward => estimator.estimate(graph, edge.node, goal),
                    Direction::Backward => estimator.estimate(graph, goal, edge.node),
                });
                let estimate = scale.bound(estimates.reduce(f64::min).unwrap_or(0.0));
                queue.push(Queued::new(edge.node, units, estimate));
            }
        })
    }
}
