//! Values as little-endian bytes of fixed widths, which read the same on any machine.
//!
//! This is how the wayfold crates write baked worlds and saved states. The items are no part of
//! the public interface, but the bytes are: files hold them, so a form never changes. It grows only
//! by a new [variant](Reader::variant), or by a field at the end of a [nested](Writer::nested) value.

mod plain;
mod records;
mod vocabulary;

pub use records::{LazySection, Patch, Records, Tag};

use std::sync::Arc;

use crate::{AreaId, InvalidValue, check};

/// A value with a form as bytes. Reading checks it as its constructor would.
pub trait Store: Sized {
    /// Appends it.
    fn write(&self, out: &mut Writer);

    /// Takes it off the front.
    fn read(input: &mut Reader<'_>) -> Result<Self, InvalidValue>;
}

/// Implements [`Store`] for a struct as its fields in the order given. A function after them checks
/// what has been read. After `nested`, the form can gain fields later.
#[doc(hidden)]
#[macro_export]
macro_rules! store_fields {
    (nested $name:ty { $($field:tt),* } $(, $check:expr)?) => {
        impl $crate::internal::bytes::Store for $name {
            fn write(&self, out: &mut $crate::internal::bytes::Writer) {
                out.nested(|out| { $(out.put(&self.$field);)* });
            }

            fn read(input: &mut $crate::internal::bytes::Reader<'_>) -> Result<Self, $crate::InvalidValue> {
                let value = input.nested(|input| Ok(Self { $($field: input.get()?),* }))?;
                $($check(&value)?;)?
                Ok(value)
            }
        }
    };
    ($name:ty { $($field:tt),* } $(, $check:expr)?) => {
        impl $crate::internal::bytes::Store for $name {
            #[inline]
            fn write(&self, out: &mut $crate::internal::bytes::Writer) {
                $(out.put(&self.$field);)*
            }

            #[inline]
            fn read(input: &mut $crate::internal::bytes::Reader<'_>) -> Result<Self, $crate::InvalidValue> {
                let value = Self { $($field: input.get()?),* };
                $($check(&value)?;)?
                Ok(value)
            }
        }
    };
}

/// The bytes that have been written so far.
#[derive(Clone, Debug, Default)]
pub struct Writer(Vec<u8>);

impl Writer {
    /// All that `write` writes.
    pub fn collect(write: impl FnOnce(&mut Self)) -> Vec<u8> {
        let mut out = Self::default();
        write(&mut out);
        out.0
    }

    /// Appends a value.
    #[inline]
    pub fn put(&mut self, value: &impl Store) -> &mut Self {
        value.write(self);
        self
    }

    /// Appends bytes, without their number.
    #[inline]
    pub fn raw(&mut self, bytes: &[u8]) -> &mut Self {
        self.0.extend_from_slice(bytes);
        self
    }

    /// Appends the number of some bytes, and then those.
    pub fn blob(&mut self, bytes: &[u8]) -> &mut Self {
        self.put(&(bytes.len() as u32)).raw(bytes)
    }

    /// Appends a list, which reads back as a `Vec`.
    pub fn list<T: Store>(&mut self, items: &[T]) -> &mut Self {
        self.put(&(items.len() as u32));
        items.iter().fold(self, Self::put)
    }

    /// Appends what `write` writes, as a [blob](Self::blob).
    pub fn nested(&mut self, write: impl FnOnce(&mut Self)) -> &mut Self {
        let start = self.put(&0u32).0.len();
        write(self);
        let len = (self.0.len() - start) as u32;
        self.0[start - 4..start].copy_from_slice(&len.to_le_bytes());
        self
    }

    /// What has been written.
    pub fn into_bytes(self) -> Vec<u8> {
        self.0
    }
}

/// The bytes that are left to read. No number in them makes it allocate more than they can fill.
#[derive(Clone, Debug)]
pub struct Reader<'a> {
    bytes: &'a [u8],
    /// If they were written for another world: the id in this one of each of its areas, or why there is none.
    pub areas: Option<Arc<[Result<AreaId, InvalidValue>]>>,
}

impl<'a> Reader<'a> {
    /// Starts at the first of these bytes.
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, areas: None }
    }

    /// Reads with `read`, which must take all of `bytes`. A field that this version does not know
    /// may bear on routes, so it is refused and not skipped.
    pub fn whole<T, E: From<InvalidValue>>(
        bytes: &'a [u8],
        read: impl FnOnce(&mut Self) -> Result<T, E>,
    ) -> Result<T, E> {
        let mut input = Self::new(bytes);
        let value = read(&mut input)?;
        let expected = "0; a later version of wayfold may have written them";
        check::that(input.is_empty(), "the number of unknown bytes", input.bytes.len(), expected)?;
        Ok(value)
    }

    /// Whether all has been read.
    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    /// Takes a value.
    #[inline]
    pub fn get<T: Store>(&mut self) -> Result<T, InvalidValue> {
        T::read(self)
    }

    /// The id that an area of the bytes has in the world that they are read for.
    pub fn area(&self, written: AreaId) -> Result<AreaId, InvalidValue> {
        self.areas
            .as_ref()
            .and_then(|areas| areas.get(written.index()).cloned())
            .unwrap_or(Ok(written))
    }

    /// Takes this many bytes.
    pub fn raw(&mut self, len: usize) -> Result<&'a [u8], InvalidValue> {
        self.bytes.split_off(..len).ok_or_else(|| self.too_short(len))
    }

    /// As [`Self::raw`], as an array.
    #[inline]
    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], InvalidValue> {
        let (taken, rest) = self.bytes.split_first_chunk().ok_or_else(|| self.too_short(N))?;
        self.bytes = rest;
        Ok(*taken)
    }

    /// Takes what [`Writer::blob`] wrote.
    pub fn blob(&mut self) -> Result<&'a [u8], InvalidValue> {
        let len: u32 = self.get()?;
        self.raw(len as usize)
    }

    /// Takes a list, each item of which `read` takes. An item must have at least one byte.
    pub fn list<T>(
        &mut self,
        mut read: impl FnMut(&mut Self) -> Result<T, InvalidValue>,
    ) -> Result<Vec<T>, InvalidValue> {
        let len = self.get::<u32>()? as usize;
        if len > self.bytes.len() {
            return Err(self.too_short(len));
        }
        let mut items = Vec::with_capacity(len.min(self.bytes.len() / size_of::<T>().max(1)));
        for _ in 0..len {
            items.push(read(self)?);
        }
        Ok(items)
    }

    /// Takes what [`Writer::nested`] wrote.
    pub fn nested<T>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<T, InvalidValue>,
    ) -> Result<T, InvalidValue> {
        Self::whole(self.blob()?, |inner| {
            inner.areas.clone_from(&self.areas);
            read(inner)
        })
    }

    /// Takes the byte that says which of `count` forms of `what` follows.
    #[inline]
    pub fn variant(&mut self, what: &str, count: u8) -> Result<u8, InvalidValue> {
        let variant = self.get()?;
        let expected =
            format_args!("below {count}; a later version of wayfold may have written it");
        check::that(variant < count, what, variant, expected).map(|()| variant)
    }

    #[cold]
    fn too_short(&self, wanted: usize) -> InvalidValue {
        InvalidValue::new(
            "the number of bytes left",
            self.bytes.len(),
            format_args!("{wanted} or more"),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_have_fixed_widths_and_read_back() {
        let value = (0x0102u16, Some("é".to_owned()), vec![-1.5f32]);
        let bytes = Writer::collect(|out| _ = out.put(&value));
        assert_eq!(bytes, [2, 1, 1, 2, 0, 0, 0, 0xc3, 0xa9, 1, 0, 0, 0, 0, 0, 0xc0, 0xbf]);
        assert_eq!(Reader::whole(&bytes, Reader::get), Ok(value));
    }

    #[test]
    fn a_list_longer_than_its_bytes_and_bytes_left_over_are_refused() {
        assert!(Reader::new(&[0xff; 8]).get::<Vec<u64>>().is_err());
        assert!(Reader::whole(&[1, 2], Reader::get::<u8>).is_err());
    }
}
