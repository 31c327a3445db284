//! Lays a line on the floor.
//!
//! The floor under each straight stretch is followed from crease to crease, and a point is kept only
//! where the line would otherwise leave it. A step becomes a short ramp that ends on its nosing, so
//! a flight of stairs is one slope.

use glam::{DVec2, Vec3, Vec3Swizzles};

use super::corridor::{Corner, Corridor};
use crate::layer::{Layer, Place, PolygonId, Portal};
use crate::relief::Relief;

/// How far the line may be from the floor, but for steps, in metres.
const TOLERANCE: f64 = 0.04;

/// The length of the ramp that stands for a step, in metres.
const RAMP: f64 = 0.4;

/// Adds the points of the stretch between two corners, except the first, which `points` ends with.
pub(super) fn drape(
    layer: &Layer,
    corridor: &Corridor<'_>,
    [from, to]: [Corner; 2],
    points: &mut Vec<Vec3>,
) {
    let (direction, length) = (to.point - from.point).normalize_and_length();
    let mut line = Line::new(from.point, direction, points);
    let (mut polygon, mut entered) = (corridor.polygon(from.polygon), 0.0);
    for portal in &corridor.portals[from.polygon..to.polygon] {
        if !std::ptr::eq(relief(layer, polygon), relief(layer, portal.to)) {
            let [a, b] = portal.segment().map(|end| end - from.point);
            let (here, there) = (direction.perp_dot(a), direction.perp_dot(b));
            let share = if here == there { 0.0 } else { (here / (here - there)).clamp(0.0, 1.0) };
            let leaves = direction.dot(a.lerp(b, share)).max(entered).min(length);
            let floor = Floor { layer, polygon };
            let heights =
                [floor, Floor { layer, polygon: portal.to }].map(|it| it.height(line.at(leaves)));
            line.follow(floor, [entered, leaves], heights);
            (polygon, entered) = (portal.to, leaves);
        }
    }
    let floor = Floor { layer, polygon };
    let height = floor.height(to.point);
    line.follow(floor, [entered, length], [height; 2]);
    line.finish(to.point, height);
}

/// The points of a straight walk from a place, which has passed these portals.
pub(crate) fn drape_straight(
    layer: &Layer,
    from: Place,
    portals: &[Portal],
    to: Vec3,
) -> Vec<Vec3> {
    let corner = |point: Vec3, polygon| Corner { point: point.xz().as_dvec2(), polygon };
    let (corridor, mut points) = (Corridor { first: from.polygon, portals }, vec![from.point]);
    drape(layer, &corridor, [corner(from.point, 0), corner(to, portals.len())], &mut points);
    points
}

fn relief(layer: &Layer, polygon: PolygonId) -> &Relief {
    layer.tile(polygon).mesh.relief(polygon.index())
}

/// The floor of a polygon, and of those that share its relief.
#[derive(Clone, Copy)]
struct Floor<'a> {
    layer: &'a Layer,
    polygon: PolygonId,
}

impl Floor<'_> {
    fn local(&self, point: DVec2) -> DVec2 {
        point - self.layer.tile(self.polygon).corner
    }

    fn height(&self, point: DVec2) -> f64 {
        relief(self.layer, self.polygon).height(self.local(point))
    }
}

/// The heights along a straight stretch. A sample is a distance along it, and a height.
struct Line<'a> {
    start: DVec2,
    direction: DVec2,
    points: &'a mut Vec<Vec3>,
    /// The last sample that was kept, and the last that was seen.
    kept: DVec2,
    last: DVec2,
    /// The least and the greatest slope from the kept sample that pass near all those since.
    slopes: [f64; 2],
    /// The distance up to which the line is on the ramp down from a step.
    lands: f64,
}

impl<'a> Line<'a> {
    const ANY_SLOPE: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

    fn new(start: DVec2, direction: DVec2, points: &'a mut Vec<Vec3>) -> Self {
        let kept = DVec2::new(0.0, points[points.len() - 1].y.into());
        Self { start, direction, points, kept, last: kept, slopes: Self::ANY_SLOPE, lands: 0.0 }
    }

    fn at(&self, distance: f64) -> DVec2 {
        self.start + self.direction * distance
    }

    /// Follows one floor between two distances. At the second it has one height, and the next floor
    /// has the other.
    fn follow(&mut self, floor: Floor<'_>, [enters, leaves]: [f64; 2], [here, next]: [f64; 2]) {
        let (steps_up, steps_down) = (next > here + TOLERANCE, next < here - TOLERANCE);
        let (from, to) = (enters.max(self.lands), if steps_up { leaves - RAMP } else { leaves });
        if from < to {
            if from > enters {
                self.sample(from, floor.height(self.at(from)));
            }
            let [start, end] = [from, to].map(|distance| floor.local(self.at(distance)));
            let relief = relief(floor.layer, floor.polygon);
            relief.creases(start, end, |distance, height| self.sample(from + distance, height));
            if steps_up {
                self.sample(to, relief.height(end));
            }
        }
        self.sample(leaves, here.max(next));
        self.lands = if steps_down { leaves + RAMP } else { 0.0 };
    }

    fn sample(&mut self, distance: f64, height: f64) {
        let sample = DVec2::new(distance, height);
        let span = |from: DVec2| (1.0 / (distance - from.x).max(1e-6), height - from.y);
        let (mut per_metre, mut rise) = span(self.kept);
        if !(self.slopes[0]..=self.slopes[1]).contains(&(rise * per_metre)) {
            let point = self.at(self.last.x);
            self.points.push(Vec3::new(point.x as f32, self.last.y as f32, point.y as f32));
            (self.kept, self.slopes) = (self.last, Self::ANY_SLOPE);
            (per_metre, rise) = span(self.kept);
        }
        let [least, most] = [rise - TOLERANCE, rise + TOLERANCE].map(|rise| rise * per_metre);
        (self.slopes, self.last) = ([self.slopes[0].max(least), self.slopes[1].min(most)], sample);
    }

    fn finish(self, point: DVec2, height: f64) {
        self.points.push(Vec3::new(point.x as f32, height as f32, point.y as f32));
    }
}
