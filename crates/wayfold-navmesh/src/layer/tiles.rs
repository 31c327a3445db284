//! Where a layer's tiles lie.

use glam::Vec3;
use wayfold_core::Bounds;

use super::{Layer, Tile};
use crate::grid::{Square, TILE, TILE_SIZE};
use crate::plan::Rect;

/// A point that is this near a polygon, in metres, is in it.
const TOLERANCE: f64 = 2e-3;

impl Layer {
    /// The slot of the tile at a square.
    #[inline]
    pub(crate) fn slot_of(&self, square: Square) -> Option<usize> {
        let slot = self.slots[0].get(square).or_else(|| self.slots[1].get(square));
        self.guard.iter().filter(|_| slot.is_none()).for_each(|guard| _ = guard(square.bounds()));
        slot
    }

    /// The slots of the tiles that a rectangle touches.
    pub(crate) fn tiles_in(&self, rect: Rect) -> impl Iterator<Item = usize> + '_ {
        // Past that many squares, it is quicker to look at every tile.
        let is_wide = (rect.size() / TILE_SIZE).element_product() > 16.0 + self.tiles.len() as f64;
        if let Some(guard) = self.guard.as_ref().filter(|_| is_wide) {
            guard(Bounds::around(
                [rect.min, rect.max].map(|at| Vec3::new(at.x as f32, 0.0, at.y as f32)),
            ));
        }
        let few = Square::touching(if is_wide { Rect::EMPTY } else { rect })
            .filter_map(|square| self.slot_of(square));
        let all = self.slots.iter().filter(move |_| is_wide).flat_map(|slots| slots.iter());
        few.chain(
            all.filter(move |(square, _)| rect.meets(&TILE.moved(square.corner())))
                .map(|(_, slot)| slot),
        )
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
