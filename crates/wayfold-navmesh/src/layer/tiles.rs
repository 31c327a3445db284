//! Where a layer's tiles lie.

use glam::Vec3;

use super::{Layer, Tile};
use crate::plan::Rect;

/// A point that is this near a polygon, in metres, is in it.
const TOLERANCE: f64 = 2e-3;

impl Layer {
    /// A tile's number in the grid of its floors.
    pub(crate) fn place_of(&self, tile: usize) -> u32 {
        self.fixed.places[tile]
    }

    /// A tile as it is without obstacles.
    pub(crate) fn uncarved(&self, tile: usize) -> &Tile {
        &self.fixed.uncarved[tile]
    }

    pub(crate) fn tiles_beside(&self, tile: usize) -> impl Iterator<Item = usize> + '_ {
        self.fixed.beside(tile).map(|(_, other)| other)
    }

    pub(crate) fn tiles_in(&self, rect: Rect) -> impl Iterator<Item = usize> + '_ {
        self.fixed.tiles_in(rect)
    }
}

impl Tile {
    /// Whether a point is in a polygon, seen from above.
    pub(crate) fn holds(&self, polygon: usize, point: Vec3) -> bool {
        let site = self.local(point);
        let is_inside = |[a, b]: [glam::DVec2; 2]| {
            let depth = (b - a).perp_dot(site - a);
            depth >= 0.0 || depth * depth <= TOLERANCE * TOLERANCE * a.distance_squared(b)
        };
        self.mesh.sides(polygon).all(is_inside)
    }
}
