//! The integer cost of every step in a tile.
//!
//! They are worked out when a kernel needs them and never stored: that takes about as long as
//! fetching them from memory would, and saves 16 to 32 bytes a cell.

use fearless_simd::prelude::*;
use fearless_simd::{i32x8, mask32x8};
use wayfold_core::Direction;
use wayfold_core::internal::table::INFINITE;

use super::tile::{MOST, OpenRows, Tile, VECTOR};
use crate::Grid;
use crate::chunk::Spot;
use crate::step::{self, STEPS};

/// A plane of costs for each of the first four [`STEPS`], both ways. An edge is filed under its
/// earlier cell, and one that cannot be taken is infinite.
#[derive(Clone, Copy)]
pub(super) struct Steps<'a> {
    pub(super) offsets: [usize; 4],
    /// From the earlier cell to the later.
    pub(super) onward: [&'a [i32]; 4],
    /// From the later cell to the earlier.
    pub(super) back: [&'a [i32]; 4],
}

impl<'a> Steps<'a> {
    /// A view of what [`fill`] wrote. With no climb cost that is four planes, which serve both ways.
    #[inline(always)]
    pub(super) fn new(tile: Tile, buffer: &'a [i32]) -> Self {
        let len = tile.plane_len();
        let planes = |from: usize| std::array::from_fn(|step| &buffer[from + step * len..][..len]);
        Self { offsets: tile.offsets(), onward: planes(0), back: planes(buffer.len() - 4 * len) }
    }

    /// The costs as a search in this direction pays them.
    #[inline(always)]
    pub(super) fn going(self, direction: Direction) -> Self {
        match direction {
            Direction::Forward => self,
            Direction::Backward => Self { onward: self.back, back: self.onward, ..self },
        }
    }

    /// The cost of one of all eight [`STEPS`] from the index `at`, and where it lands.
    #[inline(always)]
    pub(super) fn take(&self, step: usize, at: usize) -> (i32, usize) {
        let offset = self.offsets[step % 4];
        if step < 4 {
            (self.onward[step][at], at + offset)
        } else {
            (self.back[step % 4][at - offset], at - offset)
        }
    }
}

/// For each of the first four [`STEPS`], the cells of `row` from which it can be taken.
#[inline(always)]
fn takeable(open: &OpenRows, row: usize) -> [u64; 4] {
    let south = open[row] & open[row + 1];
    let square = south & south >> 1;
    [open[row] & open[row] >> 1, south, square, square << 1]
}

#[inline(always)]
pub(super) fn fill<S: Simd>(simd: S, grid: &Grid, tile: Tile, open: &OpenRows, out: &mut Vec<i32>) {
    let uniform = uniform_rate(grid, tile);
    let ways = if uniform.is_none() && grid.climb_cost() > 0.0 { 2 } else { 1 };
    let len = tile.plane_len();
    out.clear();
    out.resize(ways * 4 * len, INFINITE);
    let level_costs = uniform.map(|rate| {
        grid.runs_squared.map(|run| step::cost(step::length(run, 0.0), 0.0, [rate; 2], 0.0))
    });
    if uniform.is_none() {
        fill_varied(grid, tile, out);
    }

    let wall = i32x8::splat(simd, INFINITE);
    for (index, plane) in out.chunks_exact_mut(len).enumerate() {
        let level = level_costs.map(|costs| grid.scale.edge(costs[index % 4]).units() as i32);
        let rows = plane[tile.margin()..].chunks_exact_mut(tile.stride).take(tile.rows);
        for (row, lanes) in rows.enumerate() {
            let mut bits = takeable(open, row)[index % 4];
            for lanes in lanes.as_chunks_mut::<VECTOR>().0 {
                let costs = match level {
                    Some(cost) => i32x8::splat(simd, cost),
                    None => i32x8::load_array_ref(simd, lanes),
                };
                mask32x8::from_bitmask(simd, bits & 0xff).select(costs, wall).store_array(lanes);
                bits >>= VECTOR;
            }
        }
    }
}

/// The rate of a tile that is level and of one area throughout, with no surcharge.
#[inline(always)]
fn uniform_rate(grid: &Grid, tile: Tile) -> Option<f64> {
    let mut all = None;
    tile.for_each_piece(grid, |chunk, _, _, _| {
        let is_plain = grid.surcharges(chunk).uniform() == Some(0);
        let chunk = &grid.terrain.chunks[chunk];
        let own = chunk.heights.uniform().zip(chunk.areas.uniform()).filter(|_| is_plain);
        all = Some(own.filter(|_| all.is_none_or(|all| all == own)));
    });
    all.flatten().map(|(_, area)| grid.rules.rates.of_area(area))
}

/// Costs every step as if all cells were open. The loops are plain, for the compiler to widen.
#[inline(always)]
fn fill_varied(grid: &Grid, tile: Tile, out: &mut [i32]) {
    let (mut heights, mut rates) = ([[0.0; MOST]; MOST], [[0.0; MOST]; MOST]);
    tile.for_each_piece(
        grid,
        #[inline(always)]
        |chunk, first, columns, rows| {
            let (chunk, surcharges) = (&grid.terrain.chunks[chunk], grid.surcharges(chunk));
            let is_plain = surcharges.uniform() == Some(0);
            chunk.heights.read(
                #[inline(always)]
                |plane| {
                    for (z, row) in (first.z..).zip(rows.clone()) {
                        plane.copy_row(
                            Spot { z, ..first },
                            &mut heights[row][columns.clone()],
                            f64::from,
                        );
                    }
                },
            );
            chunk.areas.read(
                #[inline(always)]
                |areas| {
                    for (z, row) in (first.z..).zip(rows.clone()) {
                        areas.copy_row(
                            Spot { z, ..first },
                            &mut rates[row][columns.clone()],
                            |area| grid.rules.rates.of_area(area),
                        );
                    }
                },
            );
            if !is_plain {
                for (z, row) in (first.z..).zip(rows) {
                    for (x, rate) in (first.x..).zip(&mut rates[row][columns.clone()]) {
                        *rate += grid.rules.rates.surcharge(surcharges.get(Spot { x, z }));
                    }
                }
            }
        },
    );

    let (scale, climb_cost, len) = (grid.scale, grid.climb_cost(), tile.plane_len());
    let (onward, back) = out.split_at_mut(4 * len);
    for (step, run_squared) in grid.runs_squared.into_iter().enumerate() {
        let (x, far_x) = (usize::from(STEPS[step].x < 0), usize::from(STEPS[step].x > 0));
        let (down, count) = (STEPS[step].y as usize, tile.columns - x - far_x);
        for row in 0..tile.rows - down {
            let (here, there) =
                (&heights[row][x..][..count], &heights[row + down][far_x..][..count]);
            let (near, far) = (&rates[row][x..][..count], &rates[row + down][far_x..][..count]);
            let units = |lane: usize, sign: f64| {
                let rise = there[lane] - here[lane];
                let length = step::length(run_squared, rise);
                let cost = step::cost(length, sign * rise, [near[lane], far[lane]], climb_cost);
                scale.edge(cost).units() as i32
            };
            let start = step * len + tile.row_start(row) + x;
            let onward = &mut onward[start..][..count];
            if back.is_empty() {
                (0..count).for_each(|lane| onward[lane] = units(lane, 1.0));
            } else {
                let back = &mut back[start..][..count];
                for lane in 0..count {
                    (onward[lane], back[lane]) = (units(lane, 1.0), units(lane, -1.0));
                }
            }
        }
    }
}
