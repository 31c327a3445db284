//! The nodes at which a request may end.

use std::task::{Poll, ready};

use wayfold_core::{Direction, work};
use wayfold_region::internal::{HierarchyExt, IslandSearch};
use wayfold_region::{Address, Island};
use wayfold_world::{Nearby, share_along};

use super::Context;
use crate::{End, Nearest, Place, Request};

/// How many nodes have their distance measured in one unit of work.
const NODES_A_UNIT: usize = 4;

/// The nodes at which a search may stop. They are found a slice at a time.
#[derive(Debug, Default)]
pub(crate) struct Goals {
    /// These three run in step: a node, which of the request's goals it serves, and its island.
    pub(crate) nodes: Vec<Address>,
    served: Vec<usize>,
    pub(crate) islands: Vec<Island>,
    /// Where each of the request's goals snapped to.
    pub(crate) snapped: Vec<Option<Nearest>>,
    island_search: IslandSearch,
    cursor: Cursor,
}

/// How far a scan of the nodes around the request's goals has come.
#[derive(Clone, Copy, Debug, Default)]
struct Cursor {
    goal: usize,
    node: usize,
    /// While the closest node is looked for: how far from the goal, and the best so far.
    range: f32,
    best: Option<(f32, Address)>,
}

impl Cursor {
    /// Visits the nodes that `budget` pays for, from where it stopped, and is ready after the last.
    fn scan(
        &mut self,
        nearby: &Nearby<'_>,
        budget: &mut usize,
        visit: impl FnMut(Address),
    ) -> Poll<()> {
        let end = nearby.count().min(self.node.saturating_add(budget.saturating_mul(NODES_A_UNIT)));
        (self.node..end).filter_map(|at| nearby.get(at)).for_each(visit);
        *budget -= (end - self.node).div_ceil(NODES_A_UNIT);
        self.node = if end < nearby.count() { end } else { 0 };
        if end < nearby.count() { Poll::Pending } else { Poll::Ready(()) }
    }
}

impl Goals {
    /// The goals of a request that has no one start.
    pub(crate) fn of(context: &Context<'_>, request: &Request) -> Self {
        let (mut goals, mut budget) = (Self::default(), usize::MAX);
        while goals.gather(context, request, None, &mut budget).is_pending() {}
        goals
    }

    pub(crate) fn clear(&mut self) {
        self.nodes.clear();
        self.served.clear();
        self.islands.clear();
        self.snapped.clear();
        self.cursor = Cursor::default();
    }

    /// Snaps the request's goals, and adds the nodes in range of them. It takes its work out of
    /// `budget`.
    pub(crate) fn gather(
        &mut self,
        context: &Context<'_>,
        request: &Request,
        start: Option<&Nearest>,
        budget: &mut usize,
    ) -> Poll<()> {
        for (index, place) in request.goals().enumerate().skip(self.cursor.goal) {
            self.cursor.goal = index;
            if self.snapped.len() == index {
                if *budget == 0 {
                    return Poll::Pending;
                }
                *budget = budget.saturating_sub(work::NODE);
                self.snapped.push(snap_goal(context, request, place, start));
            }
            if request.range > 0.0 && place.point().is_finite() {
                let nearby = Nearby::new(context.layer, place, request.range, false);
                let own = start.map(|start| context.address(start));
                // Floors have few nodes, so there a point may be in range though none is.
                let is_on_floors =
                    |at: &Nearest| !context.layer.keeps_nodes(context.address(at).graph);
                let is_near =
                    |at: &Nearest| is_on_floors(at) && place.distance(at.point) <= request.range;
                // A start that is in range already spares listing a wide range.
                if let Some(&start) = start.filter(|start| is_near(start)) {
                    self.snapped[index] = Some(start);
                } else if let Some(own) = own.filter(|&own| nearby.holds(own)) {
                    self.add(context, own, index);
                } else {
                    let mut cursor = self.cursor;
                    // A route ends at the first goal that it comes to, so of a wide range it needs only the rim.
                    let is_hidden = |node| {
                        start.is_some()
                            && nearby.is_deep(node)
                            && !(context.layer.has_crossings()
                                && context
                                    .layer
                                    .hierarchy
                                    .crossings_at(node, Direction::Backward)
                                    .next()
                                    .is_some())
                    };
                    let poll = cursor.scan(&nearby, budget, |node| {
                        if !is_hidden(node) {
                            self.add(context, node, index);
                        }
                    });
                    self.cursor = cursor;
                    ready!(poll);
                    if self.served.last() == Some(&index) {
                        self.snapped[index].take_if(|goal| is_on_floors(goal));
                    } else if self.snapped[index].is_none() {
                        self.snapped[index] =
                            context.layer.snap(place, request.range).filter(is_near);
                    }
                }
            }
            // With no node in range the goal is snapped, so a looser goal never fails.
            if let Some(found) = self.snapped[index].filter(|_| self.served.last() != Some(&index))
            {
                self.add(context, context.address(&found), index);
            }
        }
        Poll::Ready(())
    }

    /// Makes this the only goal.
    pub(crate) fn set(&mut self, context: &Context<'_>, goal: Nearest) {
        self.clear();
        self.snapped.push(Some(goal));
        self.add(context, context.address(&goal), 0);
    }

    fn add(&mut self, context: &Context<'_>, node: Address, served: usize) {
        self.islands.extend(context.layer.hierarchy.island(node));
        self.nodes.push(node);
        self.served.push(served);
    }

    /// Whether the agent has a route from an island to any of them.
    pub(crate) fn any_reachable(&mut self, context: &Context<'_>, from: Island) -> bool {
        let passes = |crossing| context.extra_cost(crossing).is_some();
        let all_islands = context.layer.hierarchy.islands();
        self.islands.contains(&from)
            || (self.islands.chunk_by(|a, b| a == b))
                .any(|same| self.island_search.connects(all_islands, from, same[0], passes))
    }

    /// The nodes that stand for these on another layer. If there are none, as where the agent does not
    /// fit, the request's goals are snapped there.
    pub(crate) fn nodes_on(
        &self,
        own: &Context<'_>,
        other: &Context<'_>,
        request: &Request,
    ) -> Vec<Address> {
        let snapped = request
            .goals()
            .filter(|_| self.nodes.is_empty())
            .filter_map(|goal| snap_goal(other, request, goal, None));
        let like = self.nodes.iter().filter_map(|&goal| other.layer.node_like(own.layer, goal));
        like.chain(snapped.map(|found| other.address(&found))).collect()
    }

    /// Makes the only goal the reachable node that is nearest to any of the request's goals in a
    /// straight line. The goals must have been cleared. It scans twice as far each time, and takes its
    /// work out of `budget`.
    pub(crate) fn find_closest(
        &mut self,
        context: &Context<'_>,
        request: &Request,
        start: Address,
        budget: &mut usize,
    ) -> Poll<()> {
        let (layer, cursor) = (context.layer, &mut self.cursor);
        let passes = |crossing| context.extra_cost(crossing).is_some();
        let (all_islands, search) = (layer.hierarchy.islands(), &mut self.island_search);
        let reaches = layer
            .hierarchy
            .island(start)
            .map(|from| search.reachable(all_islands, from, Direction::Forward, passes));
        let is_reachable = |node| {
            layer
                .hierarchy
                .island(node)
                .zip(reaches.as_ref())
                .is_some_and(|(at, reaches)| reaches(at))
        };

        let targets = || request.goals().filter(|place| place.point().is_finite());
        let from_start =
            || targets().map(|place| layer.distance(place, start)).fold(f32::MAX, f32::min);
        let mut best = cursor.best.unwrap_or_else(|| (from_start(), start));
        while let Some(place) = targets().nth(cursor.goal) {
            let nearby = Nearby::new(layer, place, cursor.range, true);
            let poll = cursor.scan(&nearby, budget, |node| {
                let distance = layer.distance(place, node);
                if distance < best.0 && is_reachable(node) {
                    best = (distance, node);
                }
            });
            cursor.best = Some(best);
            ready!(poll);
            (cursor.goal, cursor.range) = if best.0 <= cursor.range {
                (cursor.goal + 1, 0.0)
            } else {
                (
                    cursor.goal,
                    (2.0 * cursor.range).max(context.snapshot.snap_distance()).min(best.0),
                )
            };
        }
        self.nodes.push(best.1);
        Poll::Ready(())
    }

    /// Which of the request's goals a route that ends at `node` has reached, and where that is.
    pub(crate) fn reached(&self, context: &Context<'_>, node: Address) -> Option<(usize, Nearest)> {
        let index = *self.served.get(self.nodes.iter().position(|&goal| goal == node)?)?;
        let snapped = self.snapped[index].filter(|found| context.address(found) == node);
        Some((index, snapped.unwrap_or_else(|| context.at_node(node))))
    }
}

/// A goal that the start passes on the way to its node, as along a one-way street, takes that node too.
fn snap_goal(
    context: &Context<'_>,
    request: &Request,
    place: Place,
    start: Option<&Nearest>,
) -> Option<Nearest> {
    let within = request.snap_distance(context.snapshot);
    let Some(start) = start else { return context.snap(place, within).map(|(found, _)| found) };
    let mut goal = context.snap_end(place, within, End::Goal)?;
    let is_listed =
        goal.graph == start.graph && context.layer.cut(context.address(start).graph).is_some();
    if is_listed && share_along([start.point, start.position], goal.point).is_some() {
        (goal.node, goal.position) = (start.node, start.position);
    }
    Some(goal)
}
