//! Names for polygons, and for points on them.

use glam::Vec3;

/// A polygon of one layer. An edit of the layer renames the polygons of the tiles that it carves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PolygonId {
    tile: u32,
    index: u32,
}

impl PolygonId {
    pub(crate) fn new(tile: usize, index: usize) -> Self {
        Self { tile: tile as u32, index: index as u32 }
    }

    pub(crate) fn tile(self) -> usize {
        self.tile as usize
    }

    pub(crate) fn index(self) -> usize {
        self.index as usize
    }
}

/// Somewhere that an agent can stand.
///
/// It may be kept while the layer is edited. A query that is given one whose polygon has changed
/// looks for the point again.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Place {
    /// The point on the floor.
    pub point: Vec3,
    /// The polygon that it is in.
    pub polygon: PolygonId,
}
