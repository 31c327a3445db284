//! Masks with one bit for each lane of a vector.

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
