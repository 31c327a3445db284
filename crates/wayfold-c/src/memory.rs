//! Reading the caller's text and arrays, and writing to its buffers.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;
use std::{ptr, slice};

use wayfold_query::core::InvalidValue;
use wayfold_query::core::internal::check;

use crate::error::{Failure, Outcome, given};

/// UTF-8 that ends in a zero.
#[derive(Clone, Copy, Debug)]
#[repr(transparent)]
pub struct WayfoldText(*const c_char);

impl WayfoldText {
    pub(crate) const NONE: Self = Self(ptr::null());

    pub(crate) fn optional(&self, name: &str) -> Outcome<Option<&str>> {
        if self.0.is_null() {
            return Ok(None);
        }
        // SAFETY: only C makes one that is not null, so the pointer rule holds. None is kept after
        // the call that it was given to.
        let text = unsafe { CStr::from_ptr(self.0) };
        let invalid = |_| InvalidValue::new(name, format_args!("{text:?}"), "UTF-8");
        Ok(Some(text.to_str().map_err(invalid)?))
    }

    pub(crate) fn required(&self, name: &str) -> Outcome<&str> {
        given(name, self.optional(name)?)
    }
}

/// The length of an array, once all that can be known of it has been checked.
fn length<T>(name: &str, items: *const T, count: u64) -> Outcome<usize> {
    if count > 0 && items.is_null() {
        return Err(Failure::null(name));
    }
    let fits = count <= (isize::MAX as usize / size_of::<T>()) as u64;
    check::that(fits, format_args!("the count of {name}"), count, "one that fits in memory")?;
    let (address, is_aligned) = (format_args!("the address of {name}"), items.is_aligned());
    check::that(count == 0 || is_aligned, address, format_args!("{items:p}"), "aligned")?;
    Ok(count as usize)
}

/// The caller's array.
///
/// # Safety
/// The pointer rule holds of `items` and `count` for `'a`.
pub(crate) unsafe fn array<'a, T>(
    name: &str,
    items: *const T,
    count: impl Into<u64>,
) -> Outcome<&'a [T]> {
    Ok(match length(name, items, count.into())? {
        0 => &[],
        // SAFETY: it is aligned, not null and not too long, and the caller vouches for the rest.
        length => unsafe { slice::from_raw_parts(items, length) },
    })
}

/// The caller's room for an array.
///
/// # Safety
/// The pointer rule holds of `items` and `capacity` for `'a`.
pub(crate) unsafe fn room<'a, T>(
    name: &str,
    items: *mut T,
    capacity: u32,
) -> Outcome<&'a mut [MaybeUninit<T>]> {
    Ok(match length(name, items, capacity.into())? {
        0 => &mut [],
        // SAFETY: as in `array`, and nothing is assumed of what the room holds.
        length => unsafe { slice::from_raw_parts_mut(items.cast(), length) },
    })
}

/// Writes an output that the caller need not want.
pub(crate) fn offer<T>(output: Option<&mut MaybeUninit<T>>, value: T) {
    if let Some(output) = output {
        output.write(value);
    }
}

/// A length as C is told it.
pub(crate) fn count_of(length: usize) -> u32 {
    length.try_into().unwrap_or(u32::MAX)
}

/// Writes as many items as fit, and how many there are.
pub(crate) fn write_list<T>(
    items: impl ExactSizeIterator<Item = T>,
    room: &mut [MaybeUninit<T>],
    count: Option<&mut MaybeUninit<u32>>,
) -> Outcome {
    given("count", count)?.write(count_of(items.len()));
    for (slot, item) in room.iter_mut().zip(items) {
        slot.write(item);
    }
    Ok(())
}

/// Writes as many whole characters as fit before a zero, and the room that all of them need.
pub(crate) fn write_text(
    text: &str,
    room: &mut [MaybeUninit<c_char>],
    count: Option<&mut MaybeUninit<u32>>,
) -> Outcome {
    given("count", count)?.write(count_of(text.len() + 1));
    let kept = &text[..text.floor_char_boundary(room.len().saturating_sub(1))];
    for (slot, byte) in room.iter_mut().zip(kept.bytes().chain([0])) {
        slot.write(byte as c_char);
    }
    Ok(())
}
