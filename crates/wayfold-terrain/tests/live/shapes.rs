//! A game whose solids take no notice of cells. The tests of `wayfold-agent` use it too.

use wayfold_core::glam::DVec2;
use wayfold_core::{Random, Vec2};
use wayfold_terrain::Wrap;
use wayfold_terrain::live::{LiveGrid, Rect};

const SIDE: f32 = 64.0;

/// All within `radius` of a line: a wall, or a round rock if the line is a point.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Capsule {
    pub(crate) line: [Vec2; 2],
    pub(crate) radius: f32,
}

impl Capsule {
    /// How far a line stays from it; below 0 if the line enters it.
    pub(crate) fn gap(&self, line: [Vec2; 2]) -> f64 {
        let [own, other] = [self.line, line].map(|line| line.map(|end| end.as_dvec2()));
        between_lines(own, other) - f64::from(self.radius)
    }

    fn touches(&self, rect: Rect) -> bool {
        let ([a, b], Rect { min, max }) = (self.line, rect);
        let corners = [min, min.with_x(max.x), max, min.with_y(max.y), min];
        Rect::new(a.min(b) - self.radius, a.max(b) + self.radius).overlaps(&rect)
            && (rect.distance_to(a) == 0.0
                || corners.array_windows().any(|&side| self.gap(side) < 0.0))
    }
}

fn between_lines(one: [DVec2; 2], other: [DVec2; 2]) -> f64 {
    let parts = |[a, b]: [DVec2; 2], [c, d]: [DVec2; 2]| {
        (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < 0.0
    };
    if parts(one, other) && parts(other, one) {
        return 0.0;
    }
    let to_line = |point: DVec2, [a, b]: [DVec2; 2]| {
        let share = (point - a).dot(b - a) / a.distance_squared(b).max(1e-30);
        point.distance(a.lerp(b, share.clamp(0.0, 1.0)))
    };
    let ends = [(one[0], other), (one[1], other), (other[0], one), (other[1], one)];
    ends.map(|(end, line)| to_line(end, line)).into_iter().fold(f64::INFINITY, f64::min)
}

/// Solids in a square of 64 m, with their copies beyond the seams if it wraps.
#[derive(Clone, Debug, Default)]
pub(crate) struct Shapes {
    solids: Vec<Capsule>,
    wraps: bool,
}

impl Shapes {
    /// Round rocks, and walls from 2 mm to 60 cm thick.
    pub(crate) fn random(random: &mut Random) -> Self {
        let mut shapes = Self { solids: Vec::new(), wraps: random.chance(0.3) };
        for _ in 0..14 {
            let at = anywhere(random);
            shapes.add(if random.chance(0.6) {
                Capsule { line: [at; 2], radius: random.between(0.3, 4.0) }
            } else {
                let line = [at, at + 0.5 * (anywhere(random) - 0.5 * SIDE)];
                Capsule { line, radius: [0.001, 0.1, 0.3][random.below(3)] }
            });
        }
        shapes
    }

    pub(crate) fn add(&mut self, solid: Capsule) {
        let laps = if self.wraps { -1..=1 } else { 0..=0 };
        for (x, z) in laps.clone().flat_map(|x| laps.clone().map(move |z| (x, z))) {
            let line = solid.line.map(|end| end + SIDE * Vec2::new(x as f32, z as f32));
            self.solids.push(Capsule { line, ..solid });
        }
    }

    pub(crate) fn grid(&self, columns: u32, rows: u32) -> LiveGrid {
        let grid = LiveGrid::from_cells(Rect::new([0.0; 2], [SIDE; 2]), columns, rows).unwrap();
        grid.with_wrap(Wrap::new(self.wraps, self.wraps))
    }

    /// The game's closure.
    pub(crate) fn game(&self) -> impl Fn(Rect) -> bool {
        |rect| {
            assert!(rect.min.min_element() >= 0.0 && rect.max.max_element() <= SIDE, "{rect:?}");
            self.solids.iter().any(|solid| solid.touches(rect))
        }
    }

    /// How far a line stays from every solid; below 0 if it enters one.
    pub(crate) fn gap(&self, line: [Vec2; 2]) -> f64 {
        self.solids.iter().map(|solid| solid.gap(line)).fold(f64::INFINITY, f64::min)
    }

    /// A point outside the solids, and often just outside.
    pub(crate) fn free_point(&self, random: &mut Random) -> Vec2 {
        let gaps = 0.002..[0.1, 1.0, 99.0][random.below(3)];
        loop {
            let point = anywhere(random);
            if gaps.contains(&self.gap([point; 2])) {
                return point;
            }
        }
    }
}

fn anywhere(random: &mut Random) -> Vec2 {
    Vec2::from([0; 2].map(|_| random.between(0.0, SIDE)))
}
