//! Walks a straight line, from polygon to polygon.
//!
//! A route grazes corners, so a walk along it must not hang on rounding. Each polygon is therefore
//! taken a little too large, and where the line leaves one, any polygon that is joined to it at that
//! point may take over.

use glam::{DVec2, Vec3, Vec3Swizzles};

use super::{Layer, Place, PolygonId, Portal};
use crate::plan::nearest_on;

/// How much too large a polygon is taken, in metres.
const SLACK: f64 = 1.5e-3;

/// How near a portal must be to lead on from a point, in metres.
const NEAR: f64 = 0.02;

/// How a straight walk ended.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Walk {
    /// Where the agent got to.
    pub end: Place,
    /// Whether that is over or under the goal. Compare their heights to know if the storey is right.
    pub arrives: bool,
    /// What the way there costs.
    pub cost: f64,
}

/// A line in plan, in the frame of the world.
#[derive(Clone, Copy)]
struct Ray {
    start: DVec2,
    direction: DVec2,
}

impl Ray {
    fn at(&self, distance: f64) -> DVec2 {
        self.start + self.direction * distance
    }
}

impl Layer {
    /// Walks straight toward a point in plan, up and down whatever steps are on the way, until a
    /// wall, a ledge, an obstacle or a shut door is a radius off.
    pub fn walk(&self, from: Place, to: impl Into<Vec3>) -> Walk {
        self.walk_through(from, to.into(), |_| {})
    }

    /// Where a [walk](Self::walk) arrives, if it does. It is quicker, since it reads only that one height.
    pub fn end_of_walk(&self, from: Place, to: Vec3) -> Option<Place> {
        let tile = self.tiles.get(from.polygon.tile());
        let holds = tile.is_some_and(|it| {
            from.polygon.index() < it.mesh.polygons.len()
                && it.holds(from.polygon.index(), from.point)
        });
        let from = if holds { from } else { self.renewed(from)? };
        let start = from.point.xz().as_dvec2();
        let (direction, length) = (to.xz().as_dvec2() - start).normalize_and_length();
        let ray = Ray { start, direction };
        let (mut polygon, mut leaves) = (from.polygon, self.span(from.polygon, &ray)[1].max(0.0));
        while leaves < length {
            (polygon, leaves) = self.take_over(polygon, &ray, leaves)?;
        }
        length.is_finite().then(|| self.place_at(polygon, ray.at(length)))
    }

    /// Like [`Self::walk`], and it visits each point where a polygon is entered, as a portal.
    pub(crate) fn walk_through(
        &self,
        from: Place,
        to: Vec3,
        mut visit: impl FnMut(Portal),
    ) -> Walk {
        let Some(from) = self.renewed(from).filter(|_| to.is_finite()) else {
            return Walk { end: from, arrives: false, cost: 0.0 };
        };
        let start = from.point.xz().as_dvec2();
        let (direction, length) = (to.xz().as_dvec2() - start).normalize_and_length();
        let ray = Ray { start, direction };
        let (mut here, mut cost) = (from, 0.0);
        let mut leaves = self.span(from.polygon, &ray)[1].max(0.0);
        loop {
            let end = self.place_at(here.polygon, ray.at(leaves.min(length)));
            cost += self.cost_within(here.polygon, here.point, end.point);
            if leaves >= length {
                return Walk { end, arrives: true, cost };
            }
            let Some((polygon, farther)) = self.take_over(here.polygon, &ray, leaves) else {
                let end = self.snap(end.point, NEAR as f32).unwrap_or(end);
                return Walk { end, arrives: false, cost };
            };
            visit(Portal { ends: [end.point.xz(); 2], to: polygon });
            (here, leaves) = (Place { polygon, ..end }, farther);
        }
    }

    /// What the straight line between two points of a polygon costs.
    pub(crate) fn cost_within(&self, polygon: PolygonId, from: Vec3, to: Vec3) -> f64 {
        let climb = self.profile().climb_cost * (to.y - from.y).max(0.0);
        f64::from(from.distance(to) * self.rate(polygon) + climb)
    }

    fn place_at(&self, polygon: PolygonId, point: DVec2) -> Place {
        let tile = self.tile(polygon);
        Place { point: tile.lift(polygon.index(), point - tile.corner), polygon }
    }

    /// How far along a ray it enters and leaves a polygon.
    fn span(&self, polygon: PolygonId, ray: &Ray) -> [f64; 2] {
        let tile = self.tile(polygon);
        let start = ray.start - tile.corner;
        let (mut enters, mut leaves) = (f64::NEG_INFINITY, f64::INFINITY);
        // The slack makes a long spike of a sharp corner, which the true corners cut off.
        let (mut first, mut last) = (f64::INFINITY, f64::NEG_INFINITY);
        for [a, b] in tile.mesh.sides(polygon.index()) {
            let depth = (b - a).perp_dot(start - a) + SLACK * a.distance(b);
            let closing = ray.direction.perp_dot(b - a);
            if closing > 0.0 {
                leaves = leaves.min(depth / closing);
            } else if closing < 0.0 {
                enters = enters.max(depth / closing);
            } else if depth < 0.0 {
                leaves = f64::NEG_INFINITY;
            }
            let along = ray.direction.dot(a - start);
            (first, last) = (first.min(along), last.max(along));
        }
        [enters.max(first - SLACK), leaves.min(last + SLACK)]
    }

    /// A polygon in which a ray goes on from where it `leaves` another, and where it leaves that.
    fn take_over(&self, from: PolygonId, ray: &Ray, leaves: f64) -> Option<(PolygonId, f64)> {
        let point = ray.at(leaves);
        let mut around = vec![from];
        let mut next = 0;
        while let Some(&polygon) = around.get(next) {
            next += 1;
            for portal in self.portals(polygon) {
                let is_near =
                    nearest_on(portal.segment(), point).distance_squared(point) < NEAR * NEAR;
                if !is_near || around.contains(&portal.to) || self.is_barred(portal.to) {
                    continue;
                }
                let [enters, farther] = self.span(portal.to, ray);
                if enters <= leaves + SLACK && farther > leaves {
                    return Some((portal.to, farther));
                }
                around.push(portal.to);
            }
        }
        None
    }
}
