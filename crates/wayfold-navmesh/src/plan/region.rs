//! Polygons with holes, and their unions and differences. These are worked out in integers, so
//! they never fail and are the same on every platform.

use glam::DVec2;
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay::{Overlay, ShapeType};
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::i_float::int::point::IntPoint;
use wayfold_core::internal::LeanSort;

use super::{Outline, Rect, Vicinity, area, convex, nearest_on, sides};

/// The integer grid. A power of two, so that its points are exact in `f32`.
const UNITS_PER_METRE: f64 = 8192.0;

/// A corner that is this near the line between its neighbours, in metres, comes from rounding.
const NOISE: f64 = 2.5e-4;

/// How many outlines the first round of a long subtraction takes. Each takes twice as many.
const FIRST_ROUND: usize = 6;

/// One connected piece of the plane.
#[derive(Clone, Debug)]
pub(crate) struct Region {
    /// The outline, and then the holes, which run clockwise.
    pub(crate) rings: Vec<Outline>,
    pub(crate) rect: Rect,
}

impl Region {
    /// Every edge, with the region on its left.
    pub(crate) fn edges(&self) -> impl Iterator<Item = [DVec2; 2]> + '_ {
        self.rings.iter().flat_map(|ring| sides(ring))
    }

    pub(crate) fn area(&self) -> f64 {
        self.rings.iter().map(|ring| area(ring)).sum()
    }

    /// Whether it is only what rounding has left between two others. Those are stitched across it,
    /// and a point must not snap to it.
    pub(crate) fn is_hairline(&self) -> bool {
        self.area() < NOISE * self.edges().map(|[a, b]| a.distance(b)).sum::<f64>()
    }
}

/// Whether an edge crosses the ray that goes from a point toward greater `x`.
pub(super) fn passes_right([a, b]: [DVec2; 2], point: DVec2) -> bool {
    (a.y > point.y) != (b.y > point.y) && ((b - a).perp_dot(point - a) > 0.0) == (b.y > a.y)
}

/// Collects outlines to add and to subtract. It keeps its buffers from one use to the next.
pub(crate) struct Clipper(Overlay<i32>);

impl Clipper {
    pub(crate) fn new() -> Self {
        Self(Overlay::new(64))
    }

    pub(crate) fn add(&mut self, outline: &[DVec2]) {
        self.0.add_path_iter(outline.iter().map(to_grid), ShapeType::Subject);
    }

    pub(crate) fn add_region(&mut self, region: &Region) {
        region.rings.iter().for_each(|ring| self.add(ring));
    }

    pub(crate) fn subtract(&mut self, outline: &[DVec2]) {
        self.0.add_path_iter(outline.iter().map(to_grid), ShapeType::Clip);
    }

    /// All that was added and not subtracted. It leaves the clipper empty.
    pub(crate) fn finish(&mut self) -> Vec<Region> {
        let shapes = self.0.overlay(OverlayRule::Difference, FillRule::NonZero);
        self.0.clear();
        shapes.iter().filter_map(|shape| from_grid(shape)).collect()
    }

    /// Like [`Self::finish`], less some convex outlines too. They go in rounds, the largest first,
    /// and each round drops those that now miss what is left. In clutter, most are never clipped.
    pub(crate) fn finish_without(&mut self, mut outlines: Vec<&Outline>) -> Vec<Region> {
        let mut round = FIRST_ROUND;
        if outlines.len() <= 2 * round {
            outlines.iter().for_each(|outline| self.subtract(outline));
            return self.finish();
        }
        outlines.lean_sort_by_cached_key(|outline| area(outline).abs().to_bits());
        loop {
            let later = if outlines.len() > 2 * round { outlines.len() - round } else { 0 };
            // Neighbours may go in different rounds, and rounding must leave nothing between them.
            outlines
                .drain(later..)
                .for_each(|outline| self.subtract(&convex::grow(outline, NOISE)));
            let left = self.finish();
            if !outlines.is_empty() {
                let vicinity = Vicinity::of(&left);
                outlines.retain(|outline| vicinity.overlaps(outline));
            }
            if outlines.is_empty() {
                return left;
            }
            left.iter().for_each(|region| self.add_region(region));
            round *= 2;
        }
    }
}

fn to_grid(point: &DVec2) -> IntPoint<i32> {
    // A cast rounds toward zero, so it is made far from there. `round` is a call on most targets.
    const FAR: i64 = 1 << 32;
    let round = |metres: f64| ((metres * UNITS_PER_METRE + (FAR as f64 + 0.5)) as i64 - FAR) as i32;
    IntPoint::new(round(point.x), round(point.y))
}

fn from_grid(shape: &[Vec<IntPoint<i32>>]) -> Option<Region> {
    let in_metres =
        |point: &IntPoint<i32>| DVec2::new(point.x.into(), point.y.into()) / UNITS_PER_METRE;
    let mut rings = shape.iter().map(|ring| without_noise(ring.iter().map(in_metres)));
    let outline = rings.next()??;
    let rect = Rect::around(outline.iter().copied());
    Some(Region { rings: std::iter::once(outline).chain(rings.flatten()).collect(), rect })
}

/// A ring without the corners and the spikes that rounding made, unless it has no others.
fn without_noise(corners: impl ExactSizeIterator<Item = DVec2>) -> Option<Outline> {
    let is_on =
        |line, point: DVec2| nearest_on(line, point).distance_squared(point) < NOISE * NOISE;
    let is_spike = |a, b, c| is_on([a, b], c) || is_on([b, c], a);
    let is_noise = |a, b, c| is_on([a, c], b) || is_spike(a, b, c);
    let mut ring = Outline::with_capacity(corners.len());
    for corner in corners {
        if let [.., a, b] = ring[..]
            && is_noise(a, b, corner)
        {
            ring.pop();
        }
        while let [.., a, b] = ring[..]
            && is_spike(a, b, corner)
        {
            ring.pop();
        }
        ring.push(corner);
    }
    while let [first, second, .., last] = ring[..] {
        if is_noise(ring[ring.len() - 2], last, first) {
            ring.pop();
        } else if is_noise(last, first, second) {
            ring.remove(0);
        } else {
            return Some(ring);
        }
    }
    None
}
