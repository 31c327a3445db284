//! The square tiles in which floors are kept, shrunk and carved.

use glam::{DVec2, IVec2, UVec2};
use wayfold_core::InvalidValue;

use crate::plan::Rect;

/// The side of a tile, in metres.
pub(crate) const TILE_SIZE: f64 = 16.0;

/// A tile in its own frame, which has its origin at the tile's least corner.
pub(crate) const TILE: Rect = Rect { min: DVec2::ZERO, max: DVec2::splat(TILE_SIZE) };

/// The longest side of a level, in metres.
const MAX_EXTENT: f64 = 20_000.0;

/// Rows and columns of tiles, which are numbered row by row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Grid {
    origin: DVec2,
    size: UVec2,
}

impl Grid {
    /// The grid over a level. It starts at whole metres, so a tile's corner is exact in `f32`.
    pub(crate) fn over(level: Rect) -> Result<Self, InvalidValue> {
        if level == Rect::EMPTY {
            return Ok(Self { origin: DVec2::ZERO, size: UVec2::ZERO });
        }
        let extent = level.size().max_element();
        if extent > MAX_EXTENT {
            let expected = format_args!("at most {MAX_EXTENT} m");
            return Err(InvalidValue::new("the width of the level", extent, expected));
        }
        let origin = level.min.floor();
        Ok(Self { origin, size: ((level.max - origin) / TILE_SIZE).as_uvec2() + 1 })
    }

    pub(crate) fn len(&self) -> usize {
        self.size.element_product() as usize
    }

    /// The least corner of a tile.
    pub(crate) fn corner(&self, tile: usize) -> DVec2 {
        self.origin + self.place(tile).as_dvec2() * TILE_SIZE
    }

    /// The tile that lies `step` columns and rows from another.
    pub(crate) fn beside(&self, tile: usize, step: IVec2) -> Option<usize> {
        let place = (self.place(tile).as_ivec2() + step).as_uvec2();
        place.cmplt(self.size).all().then(|| (place.y * self.size.x + place.x) as usize)
    }

    /// The tiles that `rect` touches.
    pub(crate) fn touching(&self, rect: Rect) -> impl Iterator<Item = usize> + use<> {
        let [min, max] = [rect.min, rect.max].map(|corner| (corner - self.origin) / TILE_SIZE);
        let (first, end) = (min.as_uvec2(), (max + 1.0).as_uvec2().min(self.size));
        let columns = self.size.x;
        (first.y..end.y)
            .flat_map(move |row| (first.x..end.x).map(move |at| (row * columns + at) as usize))
    }

    fn place(&self, tile: usize) -> UVec2 {
        UVec2::new(tile as u32 % self.size.x, tile as u32 / self.size.x)
    }
}
