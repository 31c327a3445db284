//! A layer as a [`Surface`], over which a world straightens routes and steers agents.

use glam::{Vec2, Vec3, Vec3Swizzles};
use wayfold_core::{Barrier, BarrierKind, Profile, Surface};

use crate::layer::{Layer, Place, Portal, Walk};
use crate::plan::nearest_on;
use crate::route::drape_straight;

/// How far off the navmesh a walk may start, in metres. A crowd may have pushed the agent there.
const STRAY: f32 = 0.05;

/// A point that has the face of a wall this near on two opposite sides, in metres, is inside it.
const THICKEST: f32 = 4.0;

/// An edge that is shorter, in metres, is what rounding has left between two floors, and faces any way.
const SLIVER: f32 = 0.01;

/// The shortest that a wall is trimmed to, in metres.
const MIN_WALL: f32 = 2e-3;

/// The layer is already shaped for one agent. Of the profile that is passed, it reads only the step
/// that an agent may land across, and whether it has any radius.
impl Surface for Layer {
    /// Within a radius of the navmesh, the ground is taken to be as high as at the navmesh's edge.
    fn ground(&self, point: Vec3, within: f32, profile: &Profile) -> Option<Vec3> {
        let lands = |place: &Place| profile.lands_on(place.point.y - point.y, within);
        let radius = self.profile().radius + STRAY;
        let beside = || self.footing(point, radius, within + profile.max_step).filter(lands);
        let place = self.under(point).filter(lands).or_else(beside)?;
        Some(point.with_y(place.point.y))
    }

    /// These are the navmesh's edges, moved back by the radius that it was shrunk by.
    fn walls_near(&self, point: Vec3, range: f32, _: &Profile, visit: &mut dyn FnMut([Vec2; 2])) {
        let radius = self.profile().radius;
        let Some(place) = self.footing(point, radius + STRAY, self.agent.storey() as f32) else {
            return;
        };
        let mut edges = Vec::new();
        // An edge is trimmed by the next, so those are looked for a little farther.
        self.edges_near(place, range + 2.0 * radius, |edge| edges.push(edge.map(Vec3::xz)));
        edges.retain(|[a, b]| a.distance(*b) > SLIVER);
        let center = place.point.xz().as_dvec2();
        for &edge in &edges {
            let distance = nearest_on(edge.map(|end| end.as_dvec2()), center).distance(center);
            if distance as f32 <= range + radius {
                visit(moved_back(edge, &edges, radius));
            }
        }
    }

    fn first_stop(&self, [from, to]: [Vec3; 2], _: &Profile) -> Option<Vec3> {
        let Some(start) = self.start(from) else { return Some(from) };
        let walk = self.walk(start, to);
        (!self.ends_at(&walk, to)).then_some(walk.end.point)
    }

    fn walk(&self, [from, to]: [Vec3; 2], _: &Profile, visit: &mut dyn FnMut(f64, f64)) -> bool {
        let Some(start) = self.start(from) else { return false };
        let mut portals: Vec<Portal> = Vec::new();
        if !self.ends_at(&self.walk_through(start, to, |portal| portals.push(portal)), to) {
            return false;
        }
        let length = start.point.xz().distance(to.xz()).max(f32::MIN_POSITIVE);
        for point in drape_straight(self, start, &portals, to) {
            let fraction = start.point.xz().distance(point.xz()) / length;
            visit(fraction.min(1.0).into(), point.y.into());
        }
        true
    }

    fn obstructs(&self, [from, to]: [Vec3; 2], _: &Profile) -> bool {
        self.is_walled_off(from, to)
    }

    fn why_blocked(&self, line @ [_, to]: [Vec3; 2], profile: &Profile) -> Option<Barrier> {
        let stop = self.first_stop(line, profile)?;
        if self.is_walled_off(stop, to) {
            return Some(Barrier::new(BarrierKind::Wall, stop));
        }
        let is_radius = self.ground(to, profile.max_step, profile).is_some();
        let kind = if is_radius { self.too_near(to) } else { BarrierKind::NoGround };
        Some(Barrier::new(kind, stop).with_radius(is_radius))
    }

    fn why_closed(&self, point: Vec3, profile: &Profile) -> Option<Barrier> {
        if self.is_in_wall(point, profile) {
            return Some(Barrier::new(self.too_near(point), point).with_radius(true));
        }
        let ground = self.ground(point, profile.max_step, profile);
        let is_enclosed = |out: Vec3| {
            [out, -out].into_iter().all(|out| self.is_walled_off(point + THICKEST * out, point))
        };
        let kind = || {
            if [Vec3::X, Vec3::Z].into_iter().any(is_enclosed) {
                BarrierKind::Wall
            } else {
                BarrierKind::NoGround
            }
        };
        ground.is_none().then(|| Barrier::new(kind(), point))
    }

    fn is_in_wall(&self, point: Vec3, profile: &Profile) -> bool {
        let storey = self.agent.storey() as f32;
        let near = self.footing(point, self.profile().radius + STRAY, storey);
        profile.radius > 0.0 && near.is_some_and(|it| it.point.xz().distance(point.xz()) > MIN_WALL)
    }
}

impl Layer {
    /// Whether it is a wall or a ledge that is within a radius of a point.
    fn too_near(&self, point: Vec3) -> BarrierKind {
        // From the edge, whatever the navmesh was shrunk from is a radius straight out.
        let out = self.footing(point, self.profile().radius + STRAY, self.agent.storey() as f32);
        let edge = out.map_or(point, |place| place.point);
        let far = edge
            + (point - edge).with_y(0.0).normalize_or_zero()
                * (1.2 * self.profile().radius + STRAY);
        if self.is_walled_off(edge, far) { BarrierKind::Wall } else { BarrierKind::NoGround }
    }

    /// The place at which a walk from a point starts. It may have strayed a little from the navmesh.
    pub fn start(&self, point: Vec3) -> Option<Place> {
        self.footing(point, STRAY, self.agent.storey() as f32)
    }

    /// Whether a walk has arrived at a goal, and not on another storey.
    pub fn ends_at(&self, walk: &Walk, goal: Vec3) -> bool {
        walk.arrives && f64::from(walk.end.point.y - goal.y).abs() <= self.agent.storey()
    }
}

/// The wall that an edge of the navmesh keeps a radius from. The edges round an outer corner all
/// come from that one point, so each is trimmed where it meets the next.
fn moved_back([a, b]: [Vec2; 2], edges: &[[Vec2; 2]], radius: f32) -> [Vec2; 2] {
    let direction = |[a, b]: [Vec2; 2]| (b - a).normalize_or_zero();
    let (along, length) = (direction([a, b]), a.distance(b));
    let trim = |before: Vec2, after: Vec2| {
        radius * (-before.perp_dot(after)).max(0.0) / (1.0 + before.dot(after)).max(0.1)
    };
    let meeting = |end: usize, point: Vec2| {
        let edge = edges.iter().find(|edge| edge[end].distance(point) < SLIVER);
        edge.map_or(along, |&edge| direction(edge))
    };
    let (start, end) = (trim(meeting(1, a), along), trim(along, meeting(0, b)));
    let scale = ((length - MIN_WALL).max(0.0) / (start + end)).min(1.0);
    let back = -along.perp() * radius;
    [a + along * (start * scale) + back, b - along * (end * scale) + back]
}
