//! A grid that finds rectangles by place.

use glam::{DVec2, UVec2};

use super::Rect;

/// The most cells along a side.
const MAX_SIDE: f64 = 64.0;

/// Marks an entry whose rectangle starts in this column, or this row. A search reports a rectangle
/// only from the first cell that the two share, and so only once.
const FIRST_COLUMN: u32 = 1 << 31;
const FIRST_ROW: u32 = 1 << 30;

/// Lists, for each cell of a grid, the rectangles that touch it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Buckets {
    origin: DVec2,
    cells_per_metre: DVec2,
    size: UVec2,
    starts: Box<[u32]>,
    entries: Box<[u32]>,
}

impl Buckets {
    /// A grid with about one cell for each `crowding` rectangles.
    pub(crate) fn new(rects: &[Rect], crowding: f64) -> Self {
        let bounds = rects.iter().copied().reduce(Rect::union).unwrap_or(Rect::at(DVec2::ZERO));
        let extent = bounds.size().max(DVec2::splat(0.01));
        let density = (rects.len() as f64 / crowding / extent.element_product()).sqrt();
        let size = (extent * density).round().clamp(DVec2::ONE, DVec2::splat(MAX_SIDE));
        let mut grid = Self {
            origin: bounds.min,
            cells_per_metre: size / extent,
            size: size.as_uvec2(),
            starts: Box::default(),
            entries: Box::default(),
        };
        let mut starts = vec![0; grid.size.element_product() as usize + 1];
        rects.iter().for_each(|rect| grid.each_cell(rect, |cell, _| starts[cell] += 1));
        (1..starts.len()).for_each(|cell| starts[cell] += starts[cell - 1]);
        let mut entries = vec![0; starts[starts.len() - 1] as usize];
        for (index, rect) in rects.iter().enumerate().rev() {
            grid.each_cell(rect, |cell, firsts| {
                starts[cell] -= 1;
                entries[starts[cell] as usize] = index as u32 | firsts;
            });
        }
        (grid.starts, grid.entries) = (starts.into(), entries.into());
        grid
    }

    /// The rectangles in the cell that is nearest to `point`.
    #[inline(always)]
    pub(crate) fn at(&self, point: DVec2) -> impl Iterator<Item = usize> + '_ {
        let cell = self.cell(point);
        self.entries_of((cell.y * self.size.x + cell.x) as usize).iter().copied().map(index_of)
    }

    /// Visits each rectangle that shares a cell with `rect`, once.
    pub(crate) fn near(&self, rect: &Rect, mut visit: impl FnMut(usize)) {
        self.each_cell(rect, |cell, firsts| {
            for &entry in self.entries_of(cell) {
                if entry | firsts >= FIRST_COLUMN | FIRST_ROW {
                    visit(index_of(entry));
                }
            }
        });
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&*self.starts) + size_of_val(&*self.entries)
    }

    #[inline(always)]
    fn entries_of(&self, cell: usize) -> &[u32] {
        &self.entries[self.starts[cell] as usize..self.starts[cell + 1] as usize]
    }

    #[inline(always)]
    fn cell(&self, point: DVec2) -> UVec2 {
        ((point - self.origin) * self.cells_per_metre).as_uvec2().min(self.size - 1)
    }

    fn each_cell(&self, rect: &Rect, mut visit: impl FnMut(usize, u32)) {
        let (first, last) = (self.cell(rect.min), self.cell(rect.max));
        for row in first.y..last.y + 1 {
            for column in first.x..last.x + 1 {
                let firsts = u32::from(column == first.x) * FIRST_COLUMN
                    + u32::from(row == first.y) * FIRST_ROW;
                visit((row * self.size.x + column) as usize, firsts);
            }
        }
    }
}

fn index_of(entry: u32) -> usize {
    (entry & (FIRST_ROW - 1)) as usize
}
