//! Which tiles have any ground. In a terrain that started out empty, the others have no regions.

use glam::IVec2;
use wayfold_core::internal::LeanSort;

use super::{Tile, Tiles};
use crate::chunk::SIDE;
use crate::rect::Rect;

impl Tiles {
    /// Whether some sample of a tile is not void.
    pub(super) fn has_ground(&self, tile: Tile) -> bool {
        let mut has_ground = false;
        tile.for_each_piece(&self.grid, |index, spot, columns, rows| {
            let voids = &self.grid.terrain.chunks[index].cover.voids[spot.z..][..rows.len()];
            has_ground |= voids.iter().any(|row| !row >> spot.x & ((1 << columns.len()) - 1) != 0);
        });
        has_ground
    }

    /// The numbers of the tiles that have ground, rising.
    pub(super) fn with_ground(&self) -> Vec<u32> {
        let terrain = &self.grid.terrain;
        let cells = |index| Rect::new(terrain.chunk_corner(index), IVec2::splat(SIDE));
        let mut tiles =
            Vec::from_iter(terrain.chunks_from(0).flat_map(|index| self.holders(cells(index))));
        tiles.lean_sort_unstable();
        tiles.dedup();
        tiles.retain(|&region| self.has_ground(self.tile(region)));
        tiles
    }
}
