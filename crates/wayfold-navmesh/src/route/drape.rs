//! Lays a line on the floor.
//!
//! The floor under each straight stretch is followed from crease to crease. A step becomes a short
//! ramp that ends on its nosing, so a flight of stairs is one slope. Then a point is kept only where
//! the line would otherwise leave the floor.

use glam::{DVec2, Vec3};

use super::corridor::{Corner, Corridor};
use crate::layer::{Layer, Place, PolygonId, Portal};
use crate::plan::{at_least, at_most};
use crate::relief::Relief;

/// How far the line may be from the floor, but for steps, in metres.
const TOLERANCE: f64 = 0.04;

/// The length of the ramp that stands for a step, in metres.
const RAMP: f64 = 0.4;

/// The floor under a straight stretch. A sample is a distance along it, and a height.
#[derive(Clone, Debug, Default)]
pub(super) struct Section {
    samples: Vec<DVec2>,
    /// How many samples lead up to the last nosing, and so must stay.
    fixed: usize,
    /// The last sample of the floor, which is not in the list if it is under a ramp.
    last: DVec2,
    /// Where the ramp down from the last step ends.
    lands: f64,
}

impl Section {
    /// Adds the points of the stretch between two corners, but for the first: `points` ends with it.
    pub(super) fn drape(
        &mut self,
        layer: &Layer,
        corridor: &Corridor<'_>,
        [from, to]: [Corner; 2],
        points: &mut Vec<Vec3>,
    ) {
        let (direction, length) = (to.point - from.point).normalize_and_length();
        self.begin(points[points.len() - 1].y.into());
        let (mut floor, mut enters) = (Floor::of(layer, corridor.polygon(from.polygon)), 0.0);
        for portal in &corridor.portals[from.polygon..to.polygon] {
            let next = Floor::of(layer, portal.to);
            if !floor.is_like(next) {
                let leaves = distance_to(portal, [from.point, direction]).clamp(enters, length);
                self.follow(floor, [from.point, direction], [enters, leaves]);
                (floor, enters) = (next, leaves);
            }
        }
        self.follow(floor, [from.point, direction], [enters, length]);
        let lift = |at: DVec2, height: f64| Vec3::new(at.x as f32, height as f32, at.y as f32);
        self.each_bend(|bend| points.push(lift(from.point + direction * bend.x, bend.y)));
        points.push(lift(to.point, self.last.y));
    }

    fn begin(&mut self, height: f64) {
        (self.last, self.lands, self.fixed) = (DVec2::new(0.0, height), 0.0, 1);
        self.samples.clear();
        self.samples.push(self.last);
    }

    /// Adds the floor under a ray between two distances.
    fn follow(&mut self, floor: Floor<'_>, [start, direction]: [DVec2; 2], span: [f64; 2]) {
        let mut is_first = true;
        floor.relief.follow(
            [start - floor.corner, direction],
            span,
            #[inline(always)]
            |sample| {
                if std::mem::take(&mut is_first) { self.step(sample) } else { self.add(sample) }
            },
        );
    }

    fn add(&mut self, sample: DVec2) {
        if sample.x >= self.lands {
            if self.last.x < self.lands {
                self.samples.push(between(self.last, sample, self.lands));
            }
            self.samples.push(sample);
        }
        self.last = sample;
    }

    /// Goes over to another floor, at the distance of the last sample.
    fn step(&mut self, sample: DVec2) {
        let rise = sample.y - self.last.y;
        if rise > TOLERANCE {
            let foot = sample.x - RAMP;
            let ahead = self.samples[self.fixed..].partition_point(|it| it.x < foot) + self.fixed;
            if let [before, after, ..] = self.samples[ahead - 1..] {
                self.samples.truncate(ahead);
                self.samples.extend((before.x < foot).then(|| between(before, after, foot)));
            }
            self.samples.push(sample);
            (self.fixed, self.lands) = (self.samples.len(), 0.0);
        } else if rise < -TOLERANCE {
            self.samples.push(self.last);
            (self.fixed, self.lands) = (self.samples.len(), sample.x + RAMP);
        }
        self.last = sample;
    }

    /// Visits as few samples between the ends as keep a line near them all. From the last one that
    /// was kept, it narrows the range of slopes that pass near those since, until one is outside it.
    fn each_bend(&mut self, mut visit: impl FnMut(DVec2)) {
        self.samples.push(self.last);
        let is_level = self.samples.iter().all(|sample| sample.y == self.last.y);
        if is_level {
            return;
        }
        let (mut kept, mut least, mut most) = (self.samples[0], f64::MIN, f64::MAX);
        for pair in self.samples.windows(2) {
            let mut offset = pair[1] - kept;
            let run = at_least(offset.x, 1e-6);
            if offset.y < least * run || offset.y > most * run {
                visit(pair[0]);
                (kept, least, most, offset) = (pair[0], f64::MIN, f64::MAX, pair[1] - pair[0]);
            }
            let per_metre = 1.0 / at_least(offset.x, 1e-6);
            least = at_least((offset.y - TOLERANCE) * per_metre, least);
            most = at_most((offset.y + TOLERANCE) * per_metre, most);
        }
    }
}

/// The points of a straight walk from a place, which has passed these portals.
pub(crate) fn drape_straight(
    layer: &Layer,
    from: Place,
    portals: &[Portal],
    to: Vec3,
) -> Vec<Vec3> {
    let (corridor, mut points) = (Corridor { first: from.polygon, portals }, vec![from.point]);
    let ends = [Corner::at(from.point, 0), Corner::at(to, portals.len())];
    Section::default().drape(layer, &corridor, ends, &mut points);
    points
}

/// The relief under a polygon, and the origin of its frame.
#[derive(Clone, Copy)]
struct Floor<'a> {
    relief: &'a Relief,
    corner: DVec2,
}

impl<'a> Floor<'a> {
    #[inline(always)]
    fn of(layer: &'a Layer, polygon: PolygonId) -> Self {
        let tile = layer.tile(polygon);
        Self { relief: tile.mesh.relief(polygon.index()), corner: tile.corner }
    }

    fn is_like(self, other: Self) -> bool {
        let (a, b) = (self.relief, other.relief);
        std::ptr::eq(a, b) || a.level().is_some_and(|height| b.level() == Some(height))
    }
}

/// How far along a ray it passes a portal.
pub(super) fn distance_to(portal: &Portal, [start, direction]: [DVec2; 2]) -> f64 {
    let ends = portal.segment();
    let (a, b) = (ends[0] - start, ends[1] - start);
    let (here, there) = (direction.perp_dot(a), direction.perp_dot(b));
    let share = if here == there { 0.0 } else { (here / (here - there)).clamp(0.0, 1.0) };
    direction.dot(a.lerp(b, share))
}

/// The sample at a distance, on the line between two others.
fn between(a: DVec2, b: DVec2, distance: f64) -> DVec2 {
    a.lerp(b, (distance - a.x) / (b.x - a.x))
}
