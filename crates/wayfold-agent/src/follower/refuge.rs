//! Looking for the place that a follower flees to, a slice at a time.

use std::task::{Poll, ready};

use glam::Vec3;
use wayfold_core::work;
use wayfold_query::{Agent, FieldQuery, FieldRequest, Place, Reach, RequestError, World};

/// The most by which a cost over nodes exceeds the walk that it stands for, as a factor.
const NODE_DETOUR: f64 = 1.1;

/// How many places are drawn in a streamed world.
const DRAWS: u64 = 32;

/// A refuge in a streamed world, where a [`Refuge`] would take all the sectors within its distance. Of some places that can be reached, it is
/// the nearest that is `distance` from the threat in a straight line, or else the farthest from it.
pub(super) fn drawn_refuge(
    world: &World,
    agent: &Agent,
    here: Vec3,
    (threat, distance): (Place, f32),
) -> Result<Place, RequestError> {
    let merit = |point: Vec3| (threat.distance(point).min(distance), -point.distance(here));
    let (mut best, within) = (here, 1.5 * (distance - threat.distance(here)));
    for seed in (0..DRAWS).take_while(|_| within > 0.0) {
        let point = world.random_point(seed, here, within + world.snap_distance(), agent)?;
        best = point.filter(|&point| merit(point) > merit(best)).unwrap_or(best);
    }
    Ok(best.into())
}

/// The search for the nearest place that is some distance of walking from a threat, or else the farthest
/// from it. Where nobody could stand at the threat, the straight line counts.
#[derive(Debug)]
pub(crate) struct Refuge {
    here: Vec3,
    threat: Place,
    distance: f64,
    /// The costs from the threat, and from the follower.
    reaches: [FieldQuery<Reach>; 2],
    /// How many regions of the second have been read, and the work of that.
    read: usize,
    reading_work: usize,
    /// How safe the best place so far is, the negative of its cost, and where it is.
    best: Option<(f64, f64, Vec3)>,
}

impl Refuge {
    pub(crate) fn new(
        world: &World,
        agent: &Agent,
        here: Vec3,
        (threat, distance): (Place, f64),
    ) -> Result<Self, RequestError> {
        let reach = |from: Place, limit: f64| {
            world
                .reach_query(FieldRequest::new(from).with_agent(agent.clone()).with_max_cost(limit))
        };
        let limit = NODE_DETOUR * distance;
        let reaches = [
            reach(threat, limit)?,
            reach(here.into(), 2.0 * (limit + f64::from(world.snap_distance())))?,
        ];
        Ok(Self { here, threat, distance, reaches, read: 0, reading_work: 0, best: None })
    }

    /// Where the follower stood when it began.
    pub(crate) fn start(&self) -> Vec3 {
        self.here
    }

    pub(crate) fn work(&self) -> usize {
        self.reaches[0].work() + self.reaches[1].work() + self.reading_work
    }

    /// Does about this much work.
    pub(crate) fn resume(&mut self, budget: usize) -> Poll<Result<Place, RequestError>> {
        let pause_at = self.work().saturating_add(budget);
        let danger = ready!(self.reaches[0].resume(budget))?;
        let Some(left @ 1..) = pause_at.checked_sub(self.work()) else { return Poll::Pending };
        let own = ready!(self.reaches[1].resume(left))?;
        let (threat, distance) = (self.threat, self.distance);
        let safety = |cost: Option<f64>, point: Vec3| match danger.is_empty() {
            true => f64::from(threat.distance(point)).min(distance),
            false => cost.unwrap_or(NODE_DETOUR * distance),
        };
        let mut best = self
            .best
            .unwrap_or_else(|| (safety(danger.cost(self.here), self.here), 0.0, self.here));
        while self.read < own.region_count() && self.work() < pause_at {
            for node in own.nodes_in(self.read) {
                let safety =
                    safety(danger.node(node.graph, node.node).map(|it| it.cost), node.position);
                if (safety, -node.cost) > (best.0, best.1) {
                    best = (safety, -node.cost, node.position);
                }
            }
            (self.read, self.reading_work) = (self.read + 1, self.reading_work + 3 * work::REGION);
        }
        self.best = Some(best);
        if self.read < own.region_count() { Poll::Pending } else { Poll::Ready(Ok(best.2.into())) }
    }
}
