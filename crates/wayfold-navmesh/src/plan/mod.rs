//! Geometry as seen from above. A point's `x` and `y` here are the world's `x` and `z`.
//!
//! Outlines run anticlockwise, so the inside of an edge is to its left, where `perp` points.

mod buckets;
pub(crate) mod convex;
mod cut;
mod rect;
mod region;
mod vicinity;

pub(crate) use buckets::Buckets;
pub(crate) use cut::cut_convex;
pub(crate) use rect::Rect;
pub(crate) use region::{Clipper, Region};
pub(crate) use vicinity::Vicinity;

use glam::{DVec2, DVec3, Vec3Swizzles};

/// The corners of a polygon, in order.
pub(crate) type Outline = Vec<DVec2>;

/// As [`f64::max`], which on WebAssembly is a call. `least` must be a number.
#[inline(always)]
pub(crate) fn at_least(value: f64, least: f64) -> f64 {
    if value > least { value } else { least }
}

/// The same for [`f64::min`].
#[inline(always)]
pub(crate) fn at_most(value: f64, most: f64) -> f64 {
    if value < most { value } else { most }
}

/// Each corner with the next, all the way round.
pub(crate) fn sides<T: Copy>(corners: &[T]) -> impl Iterator<Item = [T; 2]> + '_ {
    let next = |at: usize| if at + 1 == corners.len() { 0 } else { at + 1 };
    corners.iter().enumerate().map(move |(at, &corner)| [corner, corners[next(at)]])
}

/// The area of an outline, which is negative if it runs clockwise.
pub(crate) fn area(outline: &[DVec2]) -> f64 {
    0.5 * sides(outline).map(|[a, b]| a.perp_dot(b)).sum::<f64>()
}

/// The point of a segment that is nearest to `point`.
#[inline(always)]
pub(crate) fn nearest_on([a, b]: [DVec2; 2], point: DVec2) -> DVec2 {
    let along = b - a;
    let share = (point - a).dot(along) / at_least(along.length_squared(), f64::MIN_POSITIVE);
    a + along * share.clamp(0.0, 1.0)
}

/// How far along the first segment the second crosses it, from 0 to 1.
pub(crate) fn crossing([a, b]: [DVec2; 2], [c, d]: [DVec2; 2]) -> Option<f64> {
    let turn = (b - a).perp_dot(d - c);
    let (first, second) = ((c - a).perp_dot(d - c) / turn, (c - a).perp_dot(b - a) / turn);
    ((0.0..=1.0).contains(&first) && (0.0..=1.0).contains(&second)).then_some(first)
}

/// A plane that is not upright: a height for every point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Plane {
    pub(crate) gradient: DVec2,
    pub(crate) base: f64,
}

impl Plane {
    pub(crate) fn through(point: DVec3, normal: DVec3) -> Self {
        let gradient = -normal.xz() / normal.y;
        Self { gradient, base: point.y - gradient.dot(point.xz()) }
    }

    pub(crate) fn height(&self, point: DVec2) -> f64 {
        self.base + self.gradient.dot(point)
    }

    /// How far `point` is above the plane.
    pub(crate) fn clearance(&self, point: DVec3) -> f64 {
        point.y - self.height(point.xz())
    }

    /// Rise over run, in the steepest direction.
    pub(crate) fn slope(&self) -> f64 {
        self.gradient.length()
    }
}
