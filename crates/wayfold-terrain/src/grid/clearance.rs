//! How far cells are from the nearest blocked one, worked out on rows of bits.

use glam::{DVec2, IVec2};

use crate::Grid;
use crate::chunk::{Bits, SIDE, SPAN, Spot};
use crate::lattice::Lattice;
use crate::terrain::MOST_CLEARANCE;

/// The most lines between a cell and a blocked one that matters to it.
const FARTHEST: i32 = MOST_CLEARANCE as i32;

impl Grid {
    /// The distance in metres from a sample to the nearest blocked cell, or edge that does not
    /// wrap, up to the terrain's `max_clearance`. It is 0 in a blocked cell, and outside. A cell
    /// that is closed only by the agent's radius does not count as blocked.
    pub fn clearance(&self, column: u32, row: u32) -> f32 {
        let Some(cell) = self.terrain.cell(column, row) else { return 0.0 };
        let (sides, most) = (self.terrain.lattice.cell, f64::from(self.terrain.max_clearance()));
        let reach = ((most / sides.y + 0.5) as i32).min(FARTHEST);
        let mut rows = [0; 2 * FARTHEST as usize + 1];
        let rows = &mut rows[..=2 * reach as usize];
        self.gather_blocked(cell - IVec2::new(FARTHEST, reach), 2 * FARTHEST + 1, rows);
        let distances = (-reach..).zip(rows).filter(|(_, bits)| **bits != 0).map(|(z, bits)| {
            let (east, west) = (*bits >> FARTHEST, *bits << (127 - FARTHEST));
            gap(IVec2::new(east.trailing_zeros().min(west.leading_zeros()) as i32, z), sides)
        });
        distances.fold(most, f64::min) as f32
    }

    /// Sets a bit in `rows` for each blocked cell of a rectangle that starts at `first`. All that
    /// is beyond an edge that does not wrap is blocked.
    pub(super) fn gather_blocked(&self, first: IVec2, columns: i32, rows: &mut [u128]) {
        let lattice = &self.terrain.lattice;
        for down in runs(lattice, 1, first.y, rows.len() as i32) {
            let rows = &mut rows[down.offset..][..down.count];
            for across in runs(lattice, 0, first.x, columns) {
                let all = u64::MAX >> (64 - across.count);
                let Some(cell) = across.start.zip(down.start).map(IVec2::from) else {
                    rows.iter_mut().for_each(|row| *row |= u128::from(all) << across.offset);
                    continue;
                };
                let (spot, chunk) = (Spot::of(cell), &self.chunks[self.terrain.chunk_index(cell)]);
                for (row, &bits) in rows.iter_mut().zip(&chunk.blocked[spot.z - 1..]) {
                    *row |= u128::from(u64::from(bits) >> (spot.x - 1) & all) << across.offset;
                }
            }
        }
    }
}

/// Lines along one axis that follow each other in one chunk.
pub(super) struct Run {
    /// How many lines came before.
    pub(super) offset: usize,
    /// The first, in the terrain; `None` if they are outside it.
    pub(super) start: Option<i32>,
    pub(super) count: usize,
}

/// Cuts `count` lines from `first` on where they pass a chunk's border or the terrain's edge.
#[inline]
pub(super) fn runs(
    lattice: &Lattice,
    axis: usize,
    first: i32,
    count: i32,
) -> impl Iterator<Item = Run> {
    let (size, wraps, mut offset) = (lattice.size[axis], lattice.wraps.test(axis), 0);
    std::iter::from_fn(move || {
        let line = if wraps { (first + offset).rem_euclid(size) } else { first + offset };
        let to_edge = if line < size { size - line } else { SIDE };
        let taken = (SIDE - line.rem_euclid(SIDE)).min(to_edge).min(count - offset);
        let start = (0..size).contains(&line).then_some(line);
        let run = Run { offset: offset as usize, start, count: taken as usize };
        offset += taken;
        (taken > 0).then_some(run)
    })
}

/// The metres from a sample to the cell at this offset from its own.
pub(super) fn gap(offset: IVec2, cell: DVec2) -> f64 {
    ((offset.abs().as_dvec2() - 0.5).max(DVec2::ZERO) * cell).length()
}

/// A cell, and those nearer to its sample than some distance.
#[derive(Debug)]
pub(super) struct Reach {
    /// For each number of rows away, from 0: up to how many columns away.
    widths: Vec<i32>,
}

impl Reach {
    pub(super) fn new(cell: DVec2, distance: f64) -> Self {
        let is_near = |offset: IVec2| offset == IVec2::ZERO || gap(offset, cell) < distance;
        let width = |z| (0..=FARTHEST).take_while(|&x| is_near(IVec2::new(x, z))).last();
        Self { widths: (0..=FARTHEST).map_while(width).collect() }
    }

    /// For each number of rows away, from 0: up to how many columns away.
    pub(super) fn widths(&self) -> &[i32] {
        &self.widths
    }

    /// The most columns and rows away.
    pub(super) fn cells(&self) -> IVec2 {
        IVec2::new(self.widths[0], self.widths.len() as i32 - 1)
    }

    /// The offsets to them, in the quarter where neither column nor row is negative.
    pub(super) fn offsets(&self) -> impl Iterator<Item = IVec2> {
        (0..).zip(&self.widths).flat_map(|(z, &width)| (0..=width).map(move |x| IVec2::new(x, z)))
    }
}

/// The blocked cells of a chunk, its halo, and some way around.
pub(super) struct Surroundings {
    /// The first cell of the halo is bit `margin.x` of row `margin.y`.
    rows: [u128; SPAN + 2 * FARTHEST as usize],
    margin: IVec2,
}

impl Surroundings {
    pub(super) fn new(grid: &Grid, corner: IVec2, margin: IVec2) -> Self {
        let mut around = Self { rows: [0; _], margin };
        let size = SPAN as i32 + 2 * margin;
        grid.gather_blocked(corner - 1 - margin, size.x, &mut around.rows[..size.y as usize]);
        around
    }

    /// Whether nothing is blocked within the margin of row `z` of the halo.
    pub(super) fn is_clear_around(&self, z: usize) -> bool {
        self.rows[z..=z + 2 * self.margin.y as usize].iter().all(|&row| row == 0)
    }

    /// The cells of row `z` of the halo that have a blocked one at `offset`, or a mirror image of it.
    #[inline]
    pub(super) fn blocked_at(&self, z: usize, offset: IVec2) -> u64 {
        let (z, down) = (z + self.margin.y as usize, offset.y as usize);
        let row = self.rows[z - down] | self.rows[z + down];
        (row >> (self.margin.x - offset.x)) as u64 | (row >> (self.margin.x + offset.x)) as u64
    }

    /// Clears the bit of each cell that has a blocked one within `reach`.
    pub(super) fn close(&self, reach: &Reach, open: &mut Bits) {
        if self.margin == IVec2::ZERO {
            return open.iter_mut().zip(&self.rows).for_each(|(open, &row)| *open &= !(row as u64));
        }
        for offset in reach.offsets() {
            open.iter_mut().enumerate().for_each(|(z, row)| *row &= !self.blocked_at(z, offset));
        }
    }
}
