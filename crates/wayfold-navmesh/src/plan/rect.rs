//! Rectangles along the axes.

use glam::{DVec2, Vec3Swizzles};
use wayfold_core::Bounds;

/// A rectangle whose sides belong to it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rect {
    pub(crate) min: DVec2,
    pub(crate) max: DVec2,
}

impl Rect {
    pub(crate) const EMPTY: Self = Self { min: DVec2::INFINITY, max: DVec2::NEG_INFINITY };

    /// It holds any level, and can still be turned.
    pub(crate) const ALL: Self = Self { min: DVec2::splat(-1e12), max: DVec2::splat(1e12) };

    pub(crate) fn at(point: DVec2) -> Self {
        Self { min: point, max: point }
    }

    pub(crate) fn between([a, b]: [DVec2; 2]) -> Self {
        Self { min: a.min(b), max: a.max(b) }
    }

    pub(crate) fn around(points: impl IntoIterator<Item = DVec2>) -> Self {
        points.into_iter().map(Self::at).fold(Self::EMPTY, Self::union)
    }

    /// The plan of a box.
    pub(crate) fn under(bounds: Bounds) -> Self {
        Self { min: bounds.min.xz().as_dvec2(), max: bounds.max.xz().as_dvec2() }
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub(crate) fn grown(self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    pub(crate) fn moved(self, by: DVec2) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    pub(crate) fn size(&self) -> DVec2 {
        self.max - self.min
    }

    pub(crate) fn meets(&self, other: &Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }

    pub(crate) fn holds(&self, other: &Self) -> bool {
        (self.min.cmple(other.min) & other.max.cmple(self.max)).all()
    }

    /// The corners, anticlockwise.
    pub(crate) fn corners(&self) -> [DVec2; 4] {
        let Self { min, max } = *self;
        [min, DVec2::new(max.x, min.y), max, DVec2::new(min.x, max.y)]
    }
}
