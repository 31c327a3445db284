//! A tile's share of a field: a flood from seeds that have costs, and the next step from each cell.

use fearless_simd::i32x8;
use fearless_simd::prelude::*;
use glam::IVec2;
use wayfold_core::internal::partition::{Flood, Local, Sheet};
use wayfold_core::internal::table::INFINITE;
use wayfold_core::internal::with_kernels;
use wayfold_core::{Direction, NodeId};

use super::steps::Steps;
use super::tile::{Tile, VECTOR};
use super::{Tiles, flood};

pub(super) fn spread(
    tiles: &Tiles,
    tile: Tile,
    seeds: &[(Local, i32)],
    direction: Direction,
    memory: &mut Flood,
    sheet: &mut Sheet,
) {
    let open = tiles.fill_steps(tile, &mut memory.trail);
    let (steps, plane) = (Steps::new(tile, &memory.trail), &mut memory.costs);
    let cells = tile.row_start(0)..tile.row_start(tile.rows);
    plane.clear();
    plane.resize(tile.plane_len(), INFINITE);
    plane[cells.start..][..sheet.costs.len()].copy_from_slice(&sheet.costs);
    let mut seeded = 0;
    for &(seed, cost) in seeds.iter().filter(|seed| tile.is_open(&open, seed.0)) {
        let known = &mut plane[cells.start + seed.index()];
        *known = cost.min(*known);
        seeded |= 1 << tile.place(seed).y;
    }

    sheet.next.resize(cells.len(), 0);
    with_kernels!(tiles.kernels, simd => {
        flood::settle(simd, tile, steps.going(direction), seeded, plane);
        point_downhill(simd, tile, steps.going(direction.reversed()), plane, &mut sheet.next);
    });
    sheet.costs.clear();
    sheet.costs.extend(&plane[cells.clone()]);
    if sheet.nodes.is_empty() {
        let lattice = tiles.grid.terrain.lattice;
        sheet.nodes.resize(cells.len(), NodeId(0));
        for (row, nodes) in (0..).zip(sheet.nodes.chunks_exact_mut(tile.stride)) {
            for (column, node) in (0..).zip(&mut nodes[..tile.columns]) {
                *node = lattice.node(lattice.wrapped(tile.corner + IVec2::new(column, row)));
            }
        }
    }
}

/// Gives each cell the step that [`flood::descend`] would.
#[inline(always)]
fn point_downhill<S: Simd>(simd: S, tile: Tile, steps: Steps<'_>, plane: &[i32], next: &mut [u16]) {
    let lanes = i32x8::from_fn(simd, |lane| lane as i32);
    for (part, next) in next.as_chunks_mut::<VECTOR>().0.iter_mut().enumerate() {
        let at = tile.margin() + part * VECTOR;
        let costs = i32x8::from_slice(simd, &plane[at..at + VECTOR]);
        let mut offsets = i32x8::splat(simd, 0);
        // The first step that adds up wins, so it is written last.
        for step in (0..8).rev() {
            let offset = steps.offsets[step % 4];
            let (far, edges) = if step < 4 {
                (at + offset, &steps.onward[step][at..])
            } else {
                (at - offset, &steps.back[step % 4][at - offset..])
            };
            let sums = i32x8::from_slice(simd, &plane[far..far + VECTOR])
                + i32x8::from_slice(simd, &edges[..VECTOR]);
            let offset = i32x8::splat(simd, far as i32 - at as i32);
            offsets = sums.simd_eq(costs).select(offset, offsets);
        }
        let offsets = costs.simd_lt(INFINITE).select(offsets, i32x8::splat(simd, 0));
        let mut locals = [0; VECTOR];
        (offsets + lanes + (part * VECTOR) as i32).store_array(&mut locals);
        *next = locals.map(|local| local as u16);
    }
}
