//! Whether an edit has blocked a route or a plan.

use std::ops::RangeInclusive;

use glam::Vec3;
use wayfold_core::{Body, Bounds, NodeId};
use wayfold_region::internal::SectorsExt;
use wayfold_region::internal::{HierarchyExt, PlanExt};
use wayfold_world::{Change, LayerEdgeId, Lines};

use crate::answer::{Dependency, Section};
use crate::search::Context;
use crate::{Agent, Plan, RequestError, Route, World, solve};

/// With more boxes than this near a route, looking at each step is quicker than at each box.
const MOST_BOXES: usize = 16;

/// Where an edit has blocked a route.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Blockage {
    /// The last point from which the way on is blocked.
    #[cfg_attr(feature = "serde", serde(with = "wayfold_core::internal::serial::arrays"))]
    pub point: Vec3,
    /// Which of [`Route::points`] that is. For a plan, they are those of the route that it stands for.
    pub index: usize,
    /// The [version](World::version) that the latest edit there made, if it is among the last 256.
    pub edit: Option<u64>,
}

/// A [`Route`] or a [`Plan`].
pub trait Travel: sealed::Checked {}

impl Travel for Route {}
impl Travel for Plan {}

mod sealed {
    use super::{Agent, Blockage, RequestError, World};

    pub trait Checked {
        fn blockage(&self, world: &World, agent: &Agent) -> Result<Option<Blockage>, RequestError>;
    }
}

impl World {
    /// Whether a route or a plan that was found on another snapshot of this world can no longer be
    /// travelled by its agent. An edit elsewhere, or one that only changes what it costs, leaves it
    /// valid. Only the parts of it near an edit are looked at, and nothing is searched. It counts as stale if a
    /// streamed world lacks the sectors to tell.
    pub fn is_stale(&self, way: &impl Travel, agent: &Agent) -> bool {
        self.blockage(way, agent) != Ok(None)
    }

    /// As [`Self::is_stale`], saying where it is first blocked, and by which edit.
    pub fn blockage(
        &self,
        way: &impl Travel,
        agent: &Agent,
    ) -> Result<Option<Blockage>, RequestError> {
        self.snapshot.watch(|| way.blockage(self, agent))
    }

    /// As [`Self::blockage`], for an agent that has passed the [point](Route::points) of this index.
    pub fn blockage_from(
        &self,
        route: &Route,
        from: usize,
        agent: &Agent,
    ) -> Result<Option<Blockage>, RequestError> {
        self.snapshot.watch(|| route.blockage_from(self, from.min(route.points.len() - 1), agent))
    }

    /// Whether all of a route can be travelled. If so, the next check looks only at later edits.
    pub fn revalidate(&self, route: &mut Route, agent: &Agent) -> Result<bool, RequestError> {
        let is_valid = self.blockage(route, agent)?.is_none();
        if is_valid {
            route.stamp = self.snapshot.history.stamp();
        }
        Ok(is_valid)
    }
}

impl sealed::Checked for Plan {
    fn blockage(&self, world: &World, agent: &Agent) -> Result<Option<Blockage>, RequestError> {
        let (layer, then) = (world.layer(agent)?, &self.data);
        let context = Context::new(&world.snapshot, &layer, agent);
        let has_changed = |change: &Change| !(change.bounds.is_empty() && change.gates.is_empty());
        let is_unedited =
            world.snapshot.history.since(then.stamp).is_some_and(|mut all| !all.any(has_changed));
        let is_as_it_was = then.plan.spans().iter().all(|span| {
            (is_unedited || then.layer.hierarchy.far_end(span).is_none())
                && layer.hierarchy.shares_region(&then.layer.hierarchy, span.region)
                && span.crossing.is_none_or(|crossing| context.extra_cost(crossing).is_some())
        });
        if is_as_it_was {
            Ok(None)
        } else {
            solve::refine(&world.snapshot, agent, then)?.blockage(world, agent)
        }
    }
}

impl sealed::Checked for Route {
    fn blockage(&self, world: &World, agent: &Agent) -> Result<Option<Blockage>, RequestError> {
        self.blockage_from(world, 0, agent)
    }
}

impl Route {
    fn blockage_from(
        &self,
        world: &World,
        from: usize,
        agent: &Agent,
    ) -> Result<Option<Blockage>, RequestError> {
        let changes = world.snapshot.history.since(self.stamp);
        let shut_gate = self
            .gates
            .iter()
            .find(|&&gate| !world.snapshot.gates.lets_through(gate, &agent.access));
        let mut boxes =
            changes.clone().map(|changes| changes.flat_map(|change| &change.bounds).peekable());
        if shut_gate.is_none() && boxes.as_mut().is_some_and(|boxes| boxes.peek().is_none()) {
            return Ok(None);
        }

        let layer = world.layer(agent)?;
        let margin = layer.edit_margin();
        let around =
            |points: &[Vec3]| upright(Bounds::around(points.iter().copied()).grown(margin));
        let whole = around(&self.points);
        let boxes = boxes
            .map(|boxes| boxes.filter(|it| it.intersects(&whole)).copied().collect::<Vec<_>>());
        let boxes = boxes.filter(|boxes| boxes.len() <= MOST_BOXES && shut_gate.is_none());
        let is_touched = |points: &[Vec3]| {
            boxes.as_ref().is_none_or(|boxes| {
                !boxes.is_empty() && {
                    let own = around(points);
                    boxes.iter().any(|bounds| bounds.intersects(&own))
                }
            })
        };

        let checker = Checker {
            context: Context::new(&world.snapshot, &layer, agent),
            route: self,
            from,
            is_touched,
        };
        let Some(index) = checker.first_blocked() else { return Ok(None) };
        let place = around(&self.points[index..self.points.len().min(index + 2)]);
        let is_cause = |change: &&Change| {
            change.bounds.iter().any(|bounds| bounds.intersects(&place))
                || shut_gate.is_some_and(|gate| change.gates.contains(gate))
        };
        let edit =
            changes.and_then(|mut changes| changes.rfind(is_cause)).map(|change| change.version);
        Ok(Some(Blockage { point: self.points[index], index, edit }))
    }
}

/// The same box at every height.
fn upright(Bounds { min, max }: Bounds) -> Bounds {
    Bounds { min: min.with_y(f32::MIN), max: max.with_y(f32::MAX) }
}

/// Checks the parts of a route that edits have come near.
struct Checker<'a, F> {
    context: Context<'a>,
    route: &'a Route,
    /// The first point that counts.
    from: usize,
    /// Whether an edit has come near some points.
    is_touched: F,
}

impl<F: Fn(&[Vec3]) -> bool> Checker<'_, F> {
    fn first_blocked(&self) -> Option<usize> {
        let mut first = self.from;
        let is_ahead = |section: &&Section| self.from == 0 || *section.points.end() > self.from;
        for section in self.route.sections.iter().filter(is_ahead) {
            let (start, end) = (*section.points.start(), *section.points.end());
            let in_cells = (first < start).then(|| self.in_cells(first..=start)).flatten();
            if let Some(index) = in_cells.or_else(|| self.in_section(section)) {
                return Some(index);
            }
            first = end;
        }
        let last = self.route.points.len() - 1;
        (first < last || self.route.sections.is_empty())
            .then(|| self.in_cells(first..=last))
            .flatten()
    }

    /// The first blocked step among points that are samples of the grid.
    fn in_cells(&self, points: RangeInclusive<usize>) -> Option<usize> {
        const RUN: usize = 32;
        let (all, last) = (&self.route.points, *points.end());
        let runs = points.step_by(RUN).map(|first| first..=last.min(first + RUN));
        let mut steps = runs.filter(|run| (self.is_touched)(&all[run.clone()])).flatten();
        steps.find(|&at| {
            let step = [all[at], all[last.min(at + 1)]];
            !self.context.layer.is_step_open(step)
        })
    }

    /// The first point of a section from which the route is blocked.
    fn in_section(&self, section: &Section) -> Option<usize> {
        let Context { topology, layer, .. } = &self.context;
        let first = self.from.max(*section.points.start());
        let points = &self.route.points[first..=*section.points.end()];
        if !(self.is_touched)(points) {
            return None;
        }
        match &section.dependency {
            Dependency::Wrap => None,
            &Dependency::Line(id, [first_is_given, last_is_given], ref nodes) => {
                let Some(graph) = topology.graphs.number(id) else { return Some(first) };
                // What stands on an edge that was replaced need not stand on the line.
                let mut edges = self.route.nodes[nodes.clone()].as_chunks().0.iter();
                if !edges.all(|&[from, to]| self.has_edge(graph, from, Some(to.0), false)) {
                    return Some(first);
                }
                let (lines, last) = (Lines::new(layer), points.len() - 1);
                let is_walkable_to = |at: usize| {
                    lines.still_allow(
                        layer.ground_of(graph),
                        [points[0], points[at]],
                        [first_is_given, last_is_given && at == last],
                    )
                };
                (!is_walkable_to(last))
                    .then(|| first + (1..last).take_while(|&at| is_walkable_to(at)).count())
            }
            &Dependency::Stub(id) => {
                let line = [points[0], points[points.len() - 1]];
                let is_covered =
                    topology.obstacles.block(Body::new(0.0, layer.profile.height), line);
                let is_walled = |graph| layer.wall_near(line, 0.0, Some(graph)).is_some();
                (is_covered || topology.graphs.number(id).is_none_or(is_walled)).then_some(first)
            }
            &Dependency::Link(id, direction) => {
                let is_usable = layer.find_link(id, direction, points).is_some_and(|id| {
                    let is_open = layer
                        .find_edge(id)
                        .is_some_and(|edge| layer.is_open(edge.from) && layer.is_open(edge.to));
                    is_open && self.context.crossing_cost(id.into()).is_some()
                });
                (!is_usable).then_some(first)
            }
            Dependency::Graph(id, nodes) => {
                let Some(graph) = topology.graphs.number(*id) else { return Some(first) };
                let nodes = &self.route.nodes[nodes.clone()];
                let passed = nodes.iter().position(|node| node.1 == points[0]).unwrap_or(0);
                let lost = (passed..nodes.len()).find(|&at| {
                    !self.has_edge(graph, nodes[at], nodes.get(at + 1).map(|next| next.0), true)
                });
                let lost = lost
                    .map(|at| points.iter().position(|&point| point == nodes[at].1).unwrap_or(0));
                let is_covered = |&at: &usize| {
                    topology
                        .obstacles
                        .block(layer.body(), [points[at], points[(at + 1).min(points.len() - 1)]])
                };
                lost.into_iter()
                    .chain((0..points.len()).find(is_covered))
                    .min()
                    .map(|at| first + at)
            }
        }
    }

    /// Whether a node is still where it was, and the agent may pass some edge to the next. If that
    /// `is_walked`, the agent must fit it too.
    fn has_edge(
        &self,
        graph: u32,
        (from, position): (NodeId, Vec3),
        to: Option<NodeId>,
        is_walked: bool,
    ) -> bool {
        let Some(costed) = self.context.layer.cut(graph) else { return false };
        let is_usable = |index| {
            let Some((_, edge, cost)) = costed.edge(index) else { return false };
            let gate = || {
                self.context.shut_gate(&self.context.layer.edge(LayerEdgeId::Edge { graph, index }))
            };
            Some(edge.node) == to
                && (cost.is_some() && !self.context.layer.is_walled(graph, index) || !is_walked)
                && gate().is_none()
        };
        let edges = costed.cut();
        from.index() < edges.node_count()
            && edges.position(from) == position
            && (to.is_none() || edges.indices_from(from).any(is_usable))
    }
}
