//! Convex polygons: clipping, growing, hulls and distances.

use std::ops::{Add, Mul, Sub};

use glam::{DVec2, DVec3, Vec3Swizzles};
use wayfold_core::internal::LeanSort;

use super::{Outline, Rect, area, crossing, nearest_on, sides};

/// How far a polygon that stands for a circle may stick out of it, in metres.
fn rounding(radius: f64) -> f64 {
    (0.09 * radius).clamp(0.004, 0.021)
}

/// Keeps the part of a polygon where `depth`, which is linear, is not negative.
pub(crate) fn clip<P>(corners: &mut Vec<P>, depth: impl Fn(P) -> f64)
where
    P: Copy + Add<Output = P> + Sub<Output = P> + Mul<f64, Output = P>,
{
    let count = corners.len();
    match corners.iter().filter(|&&corner| depth(corner) >= 0.0).count() {
        0 => return corners.clear(),
        kept if kept == count => return,
        _ => {}
    }
    for at in 0..count {
        let (a, b) = (corners[at], corners[if at + 1 == count { 0 } else { at + 1 }]);
        let (here, there) = (depth(a), depth(b));
        if here >= 0.0 {
            corners.push(a);
        }
        // Measured from the kept end, so that two polygons cut their shared edge at one point.
        if here > 0.0 && there < 0.0 {
            corners.push(a + (b - a) * (here / (here - there)));
        } else if here < 0.0 && there > 0.0 {
            corners.push(b + (a - b) * (there / (there - here)));
        }
    }
    corners.drain(..count);
}

/// Keeps the part of a polygon in space that is over or under `rect`.
pub(crate) fn clip_to_rect(corners: &mut Vec<DVec3>, rect: &Rect) {
    clip(corners, |corner| corner.x - rect.min.x);
    clip(corners, |corner| rect.max.x - corner.x);
    clip(corners, |corner| corner.z - rect.min.y);
    clip(corners, |corner| rect.max.y - corner.z);
}

/// Keeps the part of `outline` that is inside `other`.
pub(crate) fn clip_to(outline: &mut Outline, other: &[DVec2]) {
    sides(other).for_each(|[a, b]| clip(outline, |corner| (b - a).perp_dot(corner - a)));
}

/// A polygon in space, seen from above and turned anticlockwise.
pub(crate) fn shadow(corners: &[DVec3]) -> Outline {
    let mut outline: Outline = corners.iter().map(|corner| corner.xz()).collect();
    if area(&outline) < 0.0 {
        outline.reverse();
    }
    outline
}

pub(crate) fn contains(outline: &[DVec2], point: DVec2) -> bool {
    sides(outline).all(|[a, b]| (b - a).perp_dot(point - a) >= 0.0)
}

/// The point of a polygon that is nearest to `point`.
pub(crate) fn nearest(outline: &[DVec2], point: DVec2) -> DVec2 {
    if contains(outline, point) {
        return point;
    }
    let on_sides = sides(outline).map(|side| nearest_on(side, point));
    let by_distance =
        |a: &DVec2, b: &DVec2| a.distance_squared(point).total_cmp(&b.distance_squared(point));
    on_sides.min_by(by_distance).unwrap_or(point)
}

/// Whether a segment comes within `distance` of the sides of a polygon, which may have no area.
pub(crate) fn sides_are_within(outline: &[DVec2], segment: [DVec2; 2], distance: f64) -> bool {
    let is_near =
        |side, end: DVec2| nearest_on(side, end).distance_squared(end) < distance * distance;
    sides(outline).any(|side| {
        is_near(segment, side[0])
            || is_near(side, segment[0])
            || is_near(side, segment[1])
            || crossing(side, segment).is_some()
    })
}

/// Whether a polygon with some area is within `distance` of another, which may have none.
pub(crate) fn are_within(outline: &[DVec2], other: &[DVec2], distance: f64) -> bool {
    contains(outline, other[0])
        || area(other) > 1e-6 && contains(other, outline[0])
        || sides(outline).any(|side| sides_are_within(other, side, distance))
}

/// The shares of a segment between which it is in a polygon that has some area.
pub(crate) fn span_inside(outline: &[DVec2], [from, to]: [DVec2; 2]) -> Option<[f64; 2]> {
    let (mut enters, mut leaves) = (0.0f64, 1.0f64);
    for [a, b] in sides(outline) {
        let (here, there) = ((b - a).perp_dot(from - a), (b - a).perp_dot(to - a));
        match (here < 0.0, there < 0.0) {
            (true, true) => return None,
            (true, false) => enters = enters.max(here / (here - there)),
            (false, true) => leaves = leaves.min(here / (here - there)),
            (false, false) => {}
        }
    }
    (enters <= leaves).then_some([enters, leaves])
}

/// Moves each side out by `margin`. A corner that is sharper than about 80 degrees is cut off.
pub(crate) fn grow(outline: &[DVec2], margin: f64) -> Outline {
    let outward = |[a, b]: [DVec2; 2]| {
        let length = a.distance(b);
        (length > 1e-6).then(|| (a, (a - b).perp() / length))
    };
    let Some((_, mut before)) = sides(outline).filter_map(outward).last() else {
        return Outline::new();
    };
    let mut grown = Outline::with_capacity(outline.len() + 3);
    for (corner, after) in sides(outline).filter_map(outward) {
        let cosine = before.dot(after);
        if cosine > -0.2 {
            grown.push(corner + (before + after) * (margin / (1.0 + cosine)));
        } else {
            grown.extend([corner + before * margin, corner + after * margin]);
        }
        before = after;
    }
    grown
}

/// The line that a polygon is hardly more than, if no corner is farther from it than `tolerance`.
pub(crate) fn as_line(outline: &[DVec2], tolerance: f64) -> Option<[DVec2; 2]> {
    let farthest = |from: DVec2| {
        let distance = |to: &DVec2| to.distance_squared(from);
        outline.iter().copied().max_by(|a, b| distance(a).total_cmp(&distance(b)))
    };
    let a = farthest(*outline.first()?)?;
    let b = farthest(a)?;
    let along = (b - a).normalize_or_zero();
    outline.iter().all(|&corner| along.perp_dot(corner - a).abs() <= tolerance).then_some([a, b])
}

/// The convex hull, by Andrew's monotone chain.
pub(crate) fn hull(mut points: Vec<DVec2>) -> Outline {
    points.lean_sort_unstable_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let mut hull = Outline::new();
    for _ in 0..2 {
        let start = hull.len();
        for &point in &points {
            while let [.., a, b] = hull[start..]
                && (b - a).perp_dot(point - a) <= 1e-12
            {
                hull.pop();
            }
            hull.push(point);
        }
        hull.pop();
        points.reverse();
    }
    hull
}

/// A regular polygon that just holds a circle about the origin.
pub(crate) fn disc(radius: f64) -> Outline {
    let mut outline = Outline::new();
    for quarter in sides(&[DVec2::X, DVec2::Y, -DVec2::X, -DVec2::Y]) {
        each_arc_corner(quarter, radius, &mut |corner| outline.push(corner));
    }
    outline
}

/// A polygon that just holds the sector of a circle that turns clockwise from one unit vector to
/// another, by half a turn at most.
pub(crate) fn sector(center: DVec2, radius: f64, [from, to]: [DVec2; 2]) -> Outline {
    let mut outline = vec![center, center + to * radius];
    each_arc_corner([to, from], radius, &mut |corner| outline.push(center + corner));
    outline.push(center + from * radius);
    outline
}

/// Visits the corners of the tangents round an arc that turns anticlockwise between two unit
/// vectors. The arc is halved until they fit, which takes square roots only, so no platform's `sin`
/// shows in a result.
fn each_arc_corner([from, to]: [DVec2; 2], radius: f64, visit: &mut impl FnMut(DVec2)) {
    let (cosine, fit) = (from.dot(to), radius / (radius + rounding(radius)));
    if cosine < (2.0 * fit * fit - 1.0).max(0.0) {
        let middle = (from + to + (from - to).perp()).normalize();
        each_arc_corner([from, middle], radius, visit);
        each_arc_corner([middle, to], radius, visit);
    } else {
        visit(tangents_meet([from, to], radius));
    }
}

/// Where two tangents of a circle about the origin meet, given their normals.
fn tangents_meet([a, b]: [DVec2; 2], radius: f64) -> DVec2 {
    (a + b) * (radius / (1.0 + a.dot(b)))
}
