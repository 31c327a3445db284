//! The polygons that a route passes through.

use glam::{DVec2, Vec3, Vec3Swizzles};

use crate::layer::{PolygonId, Portal};

/// A chain of polygons. Portal `n` leads out of polygon `n`.
#[derive(Clone, Debug)]
pub(super) struct Corridor<'a> {
    pub(super) first: PolygonId,
    pub(super) portals: &'a [Portal],
}

impl Corridor<'_> {
    #[inline(always)]
    pub(super) fn polygon(&self, index: usize) -> PolygonId {
        index.checked_sub(1).map_or(self.first, |before| self.portals[before].to)
    }
}

/// A point at which a line through a corridor starts, turns or ends.
#[derive(Clone, Copy, Debug)]
pub(super) struct Corner {
    pub(super) point: DVec2,
    /// The polygon in which the line arrives. A turn is at an end of the portal out of it.
    pub(super) polygon: usize,
}

impl Corner {
    pub(super) fn at(point: Vec3, polygon: usize) -> Self {
        Self { point: point.xz().as_dvec2(), polygon }
    }
}
