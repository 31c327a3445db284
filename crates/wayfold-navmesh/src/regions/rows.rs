//! Arithmetic on rows of costs, with the vectors that every processor of the target has.
//!
//! The vectors are written out, since a build for size vectorizes no loop.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i32x4, mask32x4};
use wayfold_core::internal::table::INFINITE;

/// The length of a row is a multiple of this.
pub(super) const LANES: usize = 4;

/// Makes every cost infinite.
#[inline]
pub(super) fn clear(costs: &mut [i32]) {
    dispatch!(Level::baseline(), simd => {
        for costs in costs.as_chunks_mut().0 {
            i32x4::splat(simd, INFINITE).store_array(costs);
        }
    });
}

/// Lowers each cost to that of `row` plus `units`, and says whether any fell.
#[inline]
pub(super) fn lower(costs: &mut [i32], row: &[i32], units: i32) -> bool {
    dispatch!(Level::baseline(), simd => {
        let (units, mut fell) = (i32x4::splat(simd, units), mask32x4::splat(simd, false));
        for (costs, row) in costs.as_chunks_mut().0.iter_mut().zip(row.as_chunks().0) {
            let (old, offer) = (load(simd, costs), load(simd, row) + units);
            fell |= offer.simd_lt(old);
            old.min(offer).store_array(costs);
        }
        fell.any_true()
    })
}

/// The most by which a cost of `a` exceeds that of `b`, and the most by which it falls short.
#[inline]
pub(super) fn gaps(a: &[i32], b: &[i32]) -> [i32; 2] {
    dispatch!(Level::baseline(), simd => {
        let (mut most, mut least) = (i32x4::splat(simd, 0), i32x4::splat(simd, 0));
        for (a, b) in a.as_chunks().0.iter().zip(b.as_chunks().0) {
            let gap = load(simd, a) - load(simd, b);
            (most, least) = (most.max(gap), least.min(gap));
        }
        [most.reduce_max(), -least.reduce_min()]
    })
}

/// Takes an edge to `far` as the hop wherever it adds up from `far_row` to `row`, and leaves less
/// to go than the hop so far. `rests` has what those leave.
#[inline]
pub(super) fn offer_hop(
    [hops, rests]: [&mut [i32]; 2],
    [row, far_row]: [&[i32]; 2],
    (far, units): (usize, i32),
) {
    dispatch!(Level::baseline(), simd => {
        let (far, units) = (i32x4::splat(simd, far as i32), i32x4::splat(simd, units));
        let best = hops.as_chunks_mut().0.iter_mut().zip(rests.as_chunks_mut().0);
        let rows = row.as_chunks().0.iter().zip(far_row.as_chunks().0);
        for ((hops, rests), (row, far_row)) in best.zip(rows) {
            let (rest, least) = (load(simd, far_row), load(simd, rests));
            let is_better = (rest + units).simd_eq(load(simd, row)) & rest.simd_lt(least);
            is_better.select(far, load(simd, hops)).store_array(hops);
            is_better.select(rest, least).store_array(rests);
        }
    });
}

#[inline(always)]
fn load<S: Simd>(simd: S, costs: &[i32; LANES]) -> i32x4<S> {
    i32x4::load_array_ref(simd, costs)
}
