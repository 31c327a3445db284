//! Structs that start with their size, so that a later release can add fields to their ends.

use std::ptr;

use wayfold_query::core::internal::check;

use crate::error::{Failure, Outcome, WayfoldResult, guard};

/// A struct of settings. A field that is added must make it larger on every target, and so must not
/// lie in what was padding at its end.
///
/// # Safety
/// It is `repr(C)`, starts with a `u32` for its size, and any bytes are a value of it.
pub(crate) unsafe trait Growable: Copy {
    /// What messages call it.
    const NAME: &str;
    /// Its size in the first release that had it. Set this when a field is first added.
    const FIRST_SIZE: usize = size_of::<Self>();

    fn defaults() -> Self;
}

fn checked<T: Growable>(size: u32) -> Outcome<usize> {
    let holds = (T::FIRST_SIZE..=size_of::<T>()).contains(&(size as usize));
    let expected = format_args!(
        "{} in this release: fill it with wayfold_{}_init, and use a library as new as the header",
        size_of::<T>(),
        T::NAME
    );
    check::that(holds, format_args!("the size of {}", T::NAME), size, expected)?;
    Ok(size as usize)
}

/// The whole of an `_init` function.
///
/// # Safety
/// The pointer rule holds of `target` and `size`.
pub(crate) unsafe fn init<T: Growable>(target: *mut T, size: u32) -> WayfoldResult {
    guard(|| {
        if target.is_null() {
            return Err(Failure::null(T::NAME));
        }
        let (length, defaults) = (checked::<T>(size)?, T::defaults());
        // SAFETY: both have `length` bytes, of which the first four are the size.
        unsafe {
            ptr::copy_nonoverlapping((&raw const defaults).cast::<u8>(), target.cast(), length);
            target.cast::<u32>().write_unaligned(size);
        }
        Ok(())
    })
}

/// The caller's struct, with defaults for the fields that its header lacks, or for all if it is null.
///
/// # Safety
/// The pointer rule holds of `source`.
pub(crate) unsafe fn or_defaults<T: Growable>(source: *const T) -> Outcome<T> {
    let mut whole = T::defaults();
    if !source.is_null() {
        // SAFETY: it starts with its size, and has that many bytes. They are no more than `whole`
        // has, and any will do for it.
        unsafe {
            let length = checked::<T>(source.cast::<u32>().read_unaligned())?;
            ptr::copy_nonoverlapping(source.cast::<u8>(), (&raw mut whole).cast(), length);
        }
    }
    Ok(whole)
}

/// As [`or_defaults`], where null is an error.
///
/// # Safety
/// The pointer rule holds of `source`.
pub(crate) unsafe fn required<T: Growable>(source: *const T) -> Outcome<T> {
    if source.is_null() {
        return Err(Failure::null(T::NAME));
    }
    // SAFETY: the contract is the same.
    unsafe { or_defaults(source) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Clone, Copy, Debug, PartialEq)]
    #[repr(C)]
    struct Grown([u32; 3]);

    // SAFETY: it is three integers.
    unsafe impl Growable for Grown {
        const NAME: &str = "grown";
        const FIRST_SIZE: usize = 8;

        fn defaults() -> Self {
            Self([0, 1, 2])
        }
    }

    #[test]
    fn an_older_struct_is_not_overrun_and_gets_defaults_for_newer_fields() {
        let mut old = Grown([7; 3]);
        // SAFETY: it is larger than the size that is given.
        assert_eq!(unsafe { init(&raw mut old, 8) }, 0);
        assert_eq!(old, Grown([8, 1, 7]));
        old.0[1] = 5;
        // SAFETY: it is larger than the size that it holds.
        assert_eq!(unsafe { required(&raw const old) }.unwrap(), Grown([8, 5, 2]));
    }
}
