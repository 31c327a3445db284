//! One tile's place in the grid, and how the kernels lay it out in memory.

use glam::IVec2;
use wayfold_core::internal::partition::Local;

use crate::Grid;
use crate::chunk::{SIDE, Spot};

/// The most samples along a tile's side.
pub(super) const MOST: usize = 33;
/// A row is padded to a multiple of this many lanes.
pub(super) const VECTOR: usize = 8;

/// A bit for each open cell of a tile, a row to a word, with one row to spare.
pub(super) type OpenRows = [u64; MOST + 1];

/// The kernels keep a tile as a *plane*: rows of `stride` lanes, between two margins. There is at
/// least one spare lane after each row, so every step from a cell lands inside the plane, and no
/// loop needs a test for the border. A [`Local`] is a lane's index without the first margin.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tile {
    /// The tile's first cell, in the grid.
    pub(super) corner: IVec2,
    pub(super) columns: usize,
    pub(super) rows: usize,
    pub(super) stride: usize,
}

impl Tile {
    #[inline]
    pub(super) fn new(corner: IVec2, size: IVec2) -> Self {
        let (columns, rows) = (size.x as usize, size.y as usize);
        Self { corner, columns, rows, stride: (columns + 1).next_multiple_of(VECTOR) }
    }

    /// The column and the row of its last sample.
    #[inline]
    pub(super) fn last(self) -> IVec2 {
        IVec2::new(self.columns as i32, self.rows as i32) - 1
    }

    #[inline]
    pub(super) fn margin(self) -> usize {
        self.stride + VECTOR
    }

    #[inline]
    pub(super) fn plane_len(self) -> usize {
        self.rows * self.stride + 2 * self.margin()
    }

    /// Where a row starts in a plane.
    #[inline]
    pub(super) fn row_start(self, row: usize) -> usize {
        self.margin() + row * self.stride
    }

    /// What each of the first four steps adds to an index in a plane.
    #[inline]
    pub(super) fn offsets(self) -> [usize; 4] {
        [1, self.stride, self.stride + 1, self.stride - 1]
    }

    #[inline]
    pub(super) fn local(self, place: IVec2) -> Local {
        Local((place.y * self.stride as i32 + place.x) as u32)
    }

    /// A node's column and row within the tile.
    #[inline]
    pub(super) fn place(self, node: Local) -> IVec2 {
        let stride = self.stride as u32;
        IVec2::new((node.0 % stride) as i32, (node.0 / stride) as i32)
    }

    #[inline]
    pub(super) fn cell(self, node: Local) -> IVec2 {
        self.corner + self.place(node)
    }

    /// Hops are stored for good, so their rows are not padded.
    #[inline]
    pub(super) fn hop_offset(self, place: IVec2) -> i32 {
        place.y * self.columns as i32 + place.x
    }

    /// Cuts the tile where it passes from one chunk into the next, and calls `visit` with each
    /// piece's chunk, its first spot there, and its columns and rows in the tile. A chunk's halo
    /// is used, so a tile of 16 or 32 steps is one piece.
    #[inline(always)]
    pub(super) fn for_each_piece(
        self,
        grid: &Grid,
        mut visit: impl FnMut(usize, Spot, std::ops::Range<usize>, std::ops::Range<usize>),
    ) {
        let mut row = 0;
        while row < self.rows {
            let (mut column, mut end_row) = (0, self.rows);
            while column < self.columns {
                let cell = self.corner + IVec2::new(column as i32, row as i32);
                let spot = Spot::of(cell);
                let end_column = self.columns.min(column + SIDE as usize + 2 - spot.x);
                end_row = self.rows.min(row + SIDE as usize + 2 - spot.z);
                visit(grid.terrain.chunk_index(cell), spot, column..end_column, row..end_row);
                column = end_column;
            }
            row = end_row;
        }
    }

    #[inline]
    pub(super) fn open_rows(self, grid: &Grid) -> OpenRows {
        let mut open = [0; MOST + 1];
        self.for_each_piece(grid, |chunk, spot, columns, rows| {
            for (row, bits) in open[rows].iter_mut().zip(&grid.chunks[chunk].open[spot.z..]) {
                *row |= (bits >> spot.x & ((1 << columns.len()) - 1)) << columns.start;
            }
        });
        open
    }

    pub(super) fn is_open(self, open: &OpenRows, node: Local) -> bool {
        node != Local::NONE && {
            let place = self.place(node);
            open[place.y as usize] >> place.x & 1 != 0
        }
    }
}
