//! The graph of the ground that the grid is too coarse for.

use std::task::Poll;

use glam::{Vec2, Vec3, Vec3Swizzles};
use rstar::RTree;
use wayfold_core::{
    Bounds, CostFloor, Direction, Edge, EdgeList, Graph, NodeId, Probe, Profile, Snap, Surface,
};
use wayfold_terrain::Terrain;

use super::ground::{Ground, GroundMap};
use super::web::Entry;

/// The most waypoints tried for one point, which bounds the cost of a point that reaches none.
const MOST_TRIES: usize = 32;
/// A point in a corner is pushed off one wall and then another.
const MOST_PUSHES: usize = 4;
/// How often the place where a walk stops is halved in on.
const HALVINGS: usize = 16;

/// One block's waypoints in gateways and alleys and on doorsteps, with the walls that they stand
/// between. They keep no terrain, so a world snaps and casts with the methods that take its own.
pub(crate) struct Alleys {
    edges: EdgeList,
    index: RTree<Entry>,
    map: GroundMap,
    bounds: Bounds,
}

impl Alleys {
    /// What their name starts with. That of the block's first structure follows.
    pub(crate) const PREFIX: &str = "terrain/alleys/";

    pub(super) fn new(edges: EdgeList, map: GroundMap, terrain: &Terrain) -> Self {
        let (around, whole) = (edges.bounds().grown(map.gauge.longest_edge()), terrain.bounds());
        let bounds = Bounds { min: around.min.max(whole.min), max: around.max.min(whole.max) };
        Self::within(edges, map, bounds)
    }

    pub(super) fn within(edges: EdgeList, map: GroundMap, bounds: Bounds) -> Self {
        let entry = |(node, point): (u32, &Vec3)| Entry::new(point.xz().into(), NodeId(node));
        let index = RTree::bulk_load((0..).zip(edges.positions()).map(entry).collect());
        Self { bounds: bounds.union(edges.bounds()), edges, index, map }
    }

    pub(crate) fn edges(&self) -> &EdgeList {
        &self.edges
    }

    /// Whether `other` has the same waypoints and edges.
    pub(crate) fn has_graph_of(&self, other: &Self) -> bool {
        self.edges.positions() == other.edges.positions()
            && self.edges.edges() == other.edges.edges()
    }

    /// A point comes down to the ground, and joins the nearest waypoint that it can walk to.
    pub(crate) fn nearest_on(&self, terrain: &Terrain, probe: &Probe<'_>) -> Option<Snap> {
        let ground = Ground { map: &self.map, terrain };
        let (at, reach) = (probe.point.xz(), ground.gauge.longest_edge());
        let near = self.index.nearest_neighbor_iter_with_distance_2(at.into());
        let mut near =
            near.take_while(|&(_, squared)| squared <= reach * reach).take(MOST_TRIES).peekable();
        near.peek()?;
        let feet = footing(ground, at, probe.profile).filter(|&feet| probe.reaches(feet))?;
        let is_walkable = |&node: &NodeId| {
            let waypoint = self.position(node);
            admits(ground, [feet.xz(), waypoint.xz()], probe.profile)
                && probe.is_clear(feet, waypoint)
        };
        let node = near.map(|(entry, _)| entry.data).find(is_walkable)?;
        // The probe's point may be on a floor overhead.
        probe.is_clear(probe.point, feet).then(|| Snap::new(node, feet))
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

    fn nearest(&self, probe: &Probe<'_>) -> Option<Snap> {
        self.edges.nearest(probe)
    }

    fn cost_floor(&self) -> CostFloor {
        self.edges.cost_floor()
    }

    fn bounds(&self) -> Bounds {
        self.bounds
    }

    fn bytes(&self) -> usize {
        self.edges.bytes() + 2 * self.node_count() * size_of::<Entry>() + self.map.bytes()
    }
}

/// Alleys on the terrain of some snapshot.
#[derive(Clone, Copy)]
pub(crate) struct AlleySurface<'a> {
    pub(crate) alleys: &'a Alleys,
    pub(crate) terrain: &'a Terrain,
}

impl AlleySurface<'_> {
    fn measured(&self) -> Ground<'_> {
        Ground { map: &self.alleys.map, terrain: self.terrain }
    }
}

impl Surface for AlleySurface<'_> {
    fn ground(&self, point: Vec3, within: f32, profile: &Profile) -> Option<Vec3> {
        let height = self.terrain.height_at(point.x, point.z)?;
        profile.lands_on(height - point.y, within).then(|| point.with_y(height))
    }

    /// Lists none: the walls are those of the structures around.
    fn walls_near(&self, _: Vec3, _: f32, _: &Profile, _: &mut dyn FnMut([Vec2; 2])) {}

    /// The walk ends where it leaves the ground that is known: within an edge of a waypoint.
    fn first_stop(&self, [from, to]: [Vec3; 2], profile: &Profile) -> Option<Vec3> {
        let ground = self.measured();
        let (start, reach) = (from.xz(), ground.gauge.longest_edge());
        let is_known = |at: Vec2| {
            self.alleys.index.locate_within_distance(at.into(), reach * reach).next().is_some()
        };
        let arrives = |end: Vec2| {
            ground.paces([start, end]).all(|(_, at)| is_known(at))
                && admits(ground, [start, end], profile)
        };
        if arrives(to.xz()) {
            return None;
        }
        let (mut good, mut bad) = (start, to.xz());
        for _ in 0..HALVINGS {
            let middle = good.midpoint(bad);
            *(if arrives(middle) { &mut good } else { &mut bad }) = middle;
        }
        Some(ground.feet(good).unwrap_or(from))
    }

    /// It visits no heights: they are the terrain's.
    fn walk(&self, line: [Vec3; 2], agent: &Profile, _: &mut dyn FnMut(f64, f64)) -> bool {
        let (ground, walk) = (self.measured(), line.map(Vec3::xz));
        let forbidden = agent.forbidden_areas();
        let is_forbidden = |at: Vec2| forbidden.contains(&ground.area(at.extend(0.0).xzy()));
        admits(ground, walk, agent)
            && (forbidden.is_empty() || !ground.paces(walk).any(|(_, at)| is_forbidden(at)))
    }
}

fn admits(ground: Ground<'_>, walk: [Vec2; 2], agent: &Profile) -> bool {
    let radius = agent.radius.max(ground.gauge.least_radius);
    agent.radius <= ground.gauge.most_radius
        && ground.measure(walk, radius).is_some_and(|limits| limits.admits(agent))
}

/// Where the agent can stand at a place, or just off the walls that crowd it there.
fn footing(ground: Ground<'_>, start: Vec2, agent: &Profile) -> Option<Vec3> {
    let (radius, mut at) = (agent.radius.max(ground.gauge.least_radius), start);
    for _ in 0..MOST_PUSHES {
        let offsets = ground.walls_near(&[at], radius).map(|wall| at - wall.outline.nearest(at));
        let nearest = offsets.min_by(|a, b| a.length().total_cmp(&b.length()));
        let Some(offset) = nearest.filter(|offset| offset.length() < radius) else {
            let is_open = ground
                .walls_near(&[start, at], 0.0)
                .all(|wall| wall.outline.distance([start, at]) > 0.0);
            return ground.feet(at).filter(|_| is_open);
        };
        at += offset.try_normalize()? * (radius + Probe::TOLERANCE) - offset;
    }
    None
}
