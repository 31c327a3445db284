//! Vectors of costs, and masks with one bit for each lane.

use fearless_simd::i32x16;
use fearless_simd::prelude::*;
use wayfold_core::internal::table::Block;

#[inline(always)]
pub(crate) fn load<S: Simd>(simd: S, block: &Block) -> i32x16<S> {
    i32x16::load_array_ref(simd, &block.0)
}

/// The set bits of a mask, lowest first.
#[inline(always)]
pub(crate) fn lanes_of(mask: impl Into<u64>) -> impl Iterator<Item = usize> {
    let mut mask = mask.into();
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(lane)
    })
}
