//! The graph of the ground that the grid is too coarse for.

use std::task::Poll;

use glam::{Vec2, Vec3, Vec3Swizzles};
use rstar::RTree;
use wayfold_core::{
    Bounds, CostFloor, Direction, Edge, EdgeList, Graph, NodeId, Probe, Profile, Snap,
};

use super::ground::Ground;
use super::web::Entry;

/// The most waypoints tried for one point, which bounds the cost of a point that reaches none.
const MOST_TRIES: usize = 32;
/// A point in a corner is pushed off one wall and then another.
const MOST_PUSHES: usize = 4;
/// How often the place where a walk stops is halved in on.
const HALVINGS: usize = 16;

/// Waypoints in gateways and alleys and on doorsteps, with the walls that they stand between.
pub(crate) struct Alleys {
    edges: EdgeList,
    index: RTree<Entry>,
    ground: Ground,
}

impl Alleys {
    pub(crate) const NAME: &str = "terrain/alleys";

    pub(super) fn new(edges: EdgeList, ground: Ground) -> Self {
        let entry = |(node, point): (u32, &Vec3)| Entry::new(point.xz().into(), NodeId(node));
        let index = RTree::bulk_load((0..).zip(edges.positions()).map(entry).collect());
        Self { edges, index, ground }
    }

    fn admits(&self, walk: [Vec2; 2], agent: &Profile) -> bool {
        let radius = agent.radius.max(self.ground.gauge.least_radius);
        agent.radius <= self.ground.gauge.most_radius
            && self.ground.measure(walk, radius).is_some_and(|limits| limits.admits(agent))
    }

    /// Where the agent can stand at a place, or just off the walls that crowd it there.
    fn footing(&self, start: Vec2, agent: &Profile) -> Option<Vec3> {
        let (radius, mut at) = (agent.radius.max(self.ground.gauge.least_radius), start);
        for _ in 0..MOST_PUSHES {
            let offsets =
                self.ground.walls_near(&[at], radius).map(|wall| at - wall.outline.nearest(at));
            let nearest = offsets.min_by(|a, b| a.length().total_cmp(&b.length()));
            let Some(offset) = nearest.filter(|offset| offset.length() < radius) else {
                let is_open = self
                    .ground
                    .walls_near(&[start, at], 0.0)
                    .all(|wall| wall.outline.distance([start, at]) > 0.0);
                return self.ground.feet(at).filter(|_| is_open);
            };
            at += offset.try_normalize()? * (radius + Probe::TOLERANCE) - offset;
        }
        None
    }
}

impl Graph for Alleys {
    fn node_count(&self) -> usize {
        self.edges.node_count()
    }

    fn position(&self, node: NodeId) -> Vec3 {
        self.edges.position(node)
    }

    fn neighbours(&self, node: NodeId, direction: Direction, visit: impl FnMut(Edge)) -> Poll<()> {
        self.edges.neighbours(node, direction, visit)
    }

    /// A point comes down to the ground, and joins the nearest waypoint that it can walk to.
    fn nearest(&self, probe: &Probe<'_>) -> Option<Snap> {
        let (at, reach) = (probe.point.xz(), self.ground.gauge.longest_edge());
        let near = self.index.nearest_neighbor_iter_with_distance_2(at.into());
        let mut near =
            near.take_while(|&(_, squared)| squared <= reach * reach).take(MOST_TRIES).peekable();
        near.peek()?;
        let feet = self.footing(at, probe.profile).filter(|&feet| probe.reaches(feet))?;
        let is_walkable = |&node: &NodeId| {
            let waypoint = self.position(node);
            self.admits([feet.xz(), waypoint.xz()], probe.profile)
        };
        let node = near.map(|(entry, _)| entry.data).find(is_walkable)?;
        // The probe's point may be on a floor overhead.
        probe.is_clear(probe.point, feet).then(|| Snap::new(node, feet))
    }

    fn cost_floor(&self) -> CostFloor {
        self.edges.cost_floor()
    }

    fn bounds(&self) -> Bounds {
        let (around, terrain) = (
            self.edges.bounds().grown(self.ground.gauge.longest_edge()),
            self.ground.terrain().bounds(),
        );
        Bounds { min: around.min.max(terrain.min), max: around.max.min(terrain.max) }
    }

    /// The walk ends where it leaves the ground that is known: within an edge of a waypoint.
    fn raycast(&self, from: Vec3, to: Vec3, profile: &Profile) -> Option<Vec3> {
        let (start, reach) = (from.xz(), self.ground.gauge.longest_edge());
        let is_known =
            |at: Vec2| self.index.locate_within_distance(at.into(), reach * reach).next().is_some();
        let arrives = |end: Vec2| {
            self.ground.paces([start, end]).all(|(_, at)| is_known(at))
                && self.admits([start, end], profile)
        };
        if arrives(to.xz()) {
            return None;
        }
        let (mut good, mut bad) = (start, to.xz());
        for _ in 0..HALVINGS {
            let middle = good.midpoint(bad);
            *(if arrives(middle) { &mut good } else { &mut bad }) = middle;
        }
        Some(self.ground.feet(good).unwrap_or(from))
    }

    fn bytes(&self) -> usize {
        self.edges.bytes() + 2 * self.node_count() * size_of::<Entry>() + self.ground.bytes()
    }
}
