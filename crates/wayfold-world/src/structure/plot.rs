//! Rectangles of ground.

use glam::{Vec2, Vec3, Vec3Swizzles};
use rstar::AABB;
use wayfold_core::{Bounds, OrientedBox};

/// A rectangle in x and z, with all that is over and under it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Plot {
    pub(super) min: Vec2,
    pub(super) max: Vec2,
}

impl Plot {
    pub(super) const EMPTY: Self = Self { min: Vec2::INFINITY, max: Vec2::NEG_INFINITY };

    pub(super) fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        Bounds::around(points).into()
    }

    pub(super) fn is_empty(self) -> bool {
        self.min.cmpgt(self.max).any()
    }

    pub(super) fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub(super) fn overlap(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    pub(super) fn meets(self, other: Self) -> bool {
        !self.overlap(other).is_empty()
    }

    pub(super) fn grown(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    pub(super) fn contains(self, at: Vec2) -> bool {
        self.min.cmple(at).all() && at.cmple(self.max).all()
    }

    pub(super) fn distance(self, other: Self) -> f32 {
        let Self { min, max } = self.overlap(other);
        (min - max).max(Vec2::ZERO).length()
    }

    /// The part of a straight way that lies over it.
    pub(super) fn clip(self, [from, to]: [Vec3; 2]) -> Option<[Vec3; 2]> {
        let Bounds { min, max } = self.bounds();
        let slab = OrientedBox::new(min.midpoint(max), (max - min).with_y(1.0));
        let shares = slab.clip_segment(from.with_y(0.0), to.with_y(0.0))?;
        let end =
            |end: Vec3, share| if self.contains(end.xz()) { end } else { from.lerp(to, share) };
        Some([end(from, shares.0), end(to, shares.1)])
    }

    /// At a height of 0.
    pub(super) fn bounds(self) -> Bounds {
        let [min, max] = [self.min, self.max].map(|at| Vec3::new(at.x, 0.0, at.y));
        Bounds { min, max }
    }

    pub(super) fn envelope(self) -> AABB<[f32; 2]> {
        AABB::from_corners(self.min.into(), self.max.into())
    }
}

impl From<Bounds> for Plot {
    fn from(bounds: Bounds) -> Self {
        Self { min: bounds.min.xz(), max: bounds.max.xz() }
    }
}
