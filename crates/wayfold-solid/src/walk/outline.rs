//! What is left of a triangle after clipping.

use glam::{Vec2, Vec3, Vec3Swizzles};
use wayfold_core::Bounds;

use super::EPSILON;

/// A triangle gains at most one corner from each cut.
const MAX_CORNERS: usize = 10;

/// A convex polygon. It is measured against a track that runs along the x axis.
#[derive(Clone, Copy, Debug)]
pub struct Outline {
    corners: [Vec3; MAX_CORNERS],
    count: usize,
}

/// Where a body and an outline meet, or come nearest.
#[derive(Clone, Copy)]
pub(super) struct Touch {
    /// What the search makes least.
    pub(super) measure: f32,
    /// How far along the track the body is.
    pub(super) along: f32,
    /// The point of the outline.
    pub(super) point: Vec3,
}

impl Touch {
    /// How far the point is from the body's middle, seen from above.
    pub(super) fn distance(&self) -> f32 {
        Vec2::new(self.point.x - self.along, self.point.z).length()
    }
}

impl Outline {
    const EMPTY: Self = Self { corners: [Vec3::ZERO; MAX_CORNERS], count: 0 };

    #[inline]
    /// A whole triangle.
    pub fn new(triangle: [Vec3; 3]) -> Self {
        let mut outline = Self::EMPTY;
        triangle.into_iter().for_each(|corner| outline.push(corner));
        outline
    }

    /// The part whose coordinate on `axis` is from `least` to `most`.
    #[inline(always)]
    pub fn within(&self, axis: usize, least: f32, most: f32) -> Self {
        let (min, max) = self.range(axis);
        match (min < least, max > most) {
            _ if max < least || min > most => Self::EMPTY,
            (false, false) => *self,
            (true, false) => self.cut(|corner| corner[axis] - least),
            (false, true) => self.cut(|corner| most - corner[axis]),
            (true, true) => self.cut(|c| c[axis] - least).cut(|c| most - c[axis]),
        }
    }

    /// The least and greatest coordinates on `axis`.
    #[inline(always)]
    pub fn range(&self, axis: usize) -> (f32, f32) {
        // No corner is NaN, so plain comparisons do, which are cheaper than `f32::min`.
        let widen =
            |(min, max), at| (if at < min { at } else { min }, if at > max { at } else { max });
        let coordinates = self.corners[..self.count].iter().map(|corner| corner[axis]);
        coordinates.fold((f32::INFINITY, f32::NEG_INFINITY), widen)
    }

    #[inline]
    /// A box around it.
    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.corners[..self.count].iter().copied())
    }

    /// The nearest that the track comes between two distances along it, seen from above.
    pub(super) fn nearest(&self, start: f32, end: f32) -> Option<Touch> {
        let mut best = Touch { measure: f32::INFINITY, along: start, point: Vec3::ZERO };
        let mut offer = |point: Vec3| {
            let along = point.x.clamp(start, end);
            let measure = Vec2::new(point.x - along, point.z).length_squared();
            if measure < best.measure {
                best = Touch { measure, along, point };
            }
        };
        let (mut first, mut last) = (Vec3::INFINITY, Vec3::NEG_INFINITY);
        let ends = if start == end { &[start][..] } else { &[start, end] };
        for (a, b) in self.sides() {
            offer(a);
            let side = (b - a).xz();
            for &along in ends {
                let reach = (Vec2::new(along, 0.0) - a.xz()).dot(side);
                if reach > 0.0 && reach < side.length_squared() {
                    offer(a + (b - a) * (reach / side.length_squared()));
                }
            }
            if a.z * b.z <= 0.0 && a.z != b.z {
                let crossing = a + (b - a) * (a.z / (a.z - b.z));
                first = if crossing.x < first.x { crossing } else { first };
                last = if crossing.x > last.x { crossing } else { last };
            }
        }
        if first.x <= end && last.x >= start {
            let share = if first.x < start { (start - first.x) / (last.x - first.x) } else { 0.0 };
            offer(first + (last - first) * share);
        }
        (self.count > 0).then(|| Touch { measure: best.measure.sqrt(), ..best })
    }

    /// The first place between two distances at which a disc on the track touches the outline. A
    /// body that `began_against` it may move away, but not one that has stepped up into it.
    pub(super) fn first_touch(
        &self,
        start: f32,
        end: f32,
        radius: f32,
        began_against: impl Fn() -> bool,
    ) -> Option<Touch> {
        let mut first = Touch { measure: f32::INFINITY, along: start, point: Vec3::ZERO };
        let mut offer = |point: Vec3| {
            let along = point.x - (radius * radius - point.z * point.z).sqrt();
            if along < first.measure {
                first = Touch { measure: along, along, point };
            }
        };
        for (a, b) in self.sides() {
            offer(a);
            // The disc meets a side where its own rim runs parallel to it.
            let side = (b - a).xz().normalize_or_zero();
            let share = (-radius * side.x * side.y.signum() - a.z) / (b.z - a.z);
            if share > 0.0 && share < 1.0 {
                offer(a + (b - a) * share);
            }
        }
        if first.along >= start {
            return (first.measure <= end).then_some(first);
        }
        let here = self.nearest(start, start)?;
        let leaving = || here.point.x <= start + EPSILON && here.measure > 1e-4 && began_against();
        (here.measure < radius && !leaving()).then_some(Touch { measure: start, ..here })
    }

    /// The part where `depth`, which is linear, is not negative.
    #[inline]
    pub(super) fn cut(&self, depth: impl Fn(Vec3) -> f32) -> Self {
        let mut kept = Self::EMPTY;
        for (a, b) in self.sides() {
            let (depth_a, depth_b) = (depth(a), depth(b));
            if depth_a >= 0.0 {
                kept.push(a);
            }
            if (depth_a >= 0.0) != (depth_b >= 0.0) {
                kept.push(a + (b - a) * (depth_a / (depth_a - depth_b)));
            }
        }
        kept
    }

    /// Only rounding can make more corners than there is room for, and those lie on others.
    #[inline]
    fn push(&mut self, corner: Vec3) {
        if self.count < MAX_CORNERS && self.corners[..self.count].last() != Some(&corner) {
            self.corners[self.count] = corner;
            self.count += 1;
        }
    }

    #[inline]
    fn sides(&self) -> impl Iterator<Item = (Vec3, Vec3)> + '_ {
        let next = |index| if index + 1 == self.count { 0 } else { index + 1 };
        (0..self.count).map(move |index| (self.corners[index], self.corners[next(index)]))
    }
}
