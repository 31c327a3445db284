//! The numbers of accessors. A buffer is opened, and a view unpacked, only when it is needed.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::path::Path;

use data_url::DataUrl;
use wayfold_core::internal::check;

use super::document::{Accessor, Document, View, Whole};
use crate::files::portable;
use crate::limits::{MAX_VERTICES, at_most};
use crate::{ErrorKind, Files};

const I8: usize = 5120;
const U8: usize = 5121;
const I16: usize = 5122;
const U16: usize = 5123;
const U32: usize = 5125;
const F32: usize = 5126;

/// Reads the number that some bytes start with.
type Component = fn(&[u8]) -> f64;

/// What is wrong with a node's data.
pub(super) struct Flaw(pub(super) ErrorKind, pub(super) String);

impl From<String> for Flaw {
    fn from(cause: String) -> Self {
        Self(ErrorKind::Invalid, cause)
    }
}

impl From<wayfold_core::InvalidValue> for Flaw {
    fn from(error: wayfold_core::InvalidValue) -> Self {
        error.to_string().into()
    }
}

pub(super) struct Data<'a> {
    document: &'a Document,
    blob: Option<&'a [u8]>,
    files: &'a Files,
    folder: &'a Path,
    buffers: Vec<OnceCell<Cow<'a, [u8]>>>,
    unpacked: Vec<OnceCell<Vec<u8>>>,
}

impl<'a> Data<'a> {
    pub(super) fn new(
        document: &'a Document,
        blob: Option<&'a [u8]>,
        files: &'a Files,
        folder: &'a Path,
    ) -> Self {
        let buffers = vec![OnceCell::new(); document.buffers.len()];
        let unpacked = vec![OnceCell::new(); document.buffer_views.len()];
        Self { document, blob, files, folder, buffers, unpacked }
    }

    /// The vertex numbers that an accessor holds.
    pub(super) fn indices(&self, index: Whole) -> Result<Vec<[f64; 1]>, Flaw> {
        let accessor = index.of("accessor", &self.document.accessors)?;
        if !matches!(accessor.component_type.0, U8 | U16 | U32) {
            return Err(format!("accessor {} has the wrong type", index.0).into());
        }
        self.read(index)
    }

    /// The elements of an accessor, which must have `N` components each.
    pub(super) fn read<const N: usize>(&self, index: Whole) -> Result<Vec<[f64; N]>, Flaw> {
        let accessor = index.of("accessor", &self.document.accessors)?;
        self.elements(accessor)
            .map_err(|Flaw(kind, cause)| Flaw(kind, format!("accessor {}: {cause}", index.0)))
    }

    fn elements<const N: usize>(&self, accessor: &Accessor) -> Result<Vec<[f64; N]>, Flaw> {
        if accessor.shape != ["SCALAR", "VEC2", "VEC3", "VEC4"][N - 1] {
            return Err("it has the wrong type".to_owned().into());
        }
        let count = accessor.count.0;
        at_most(MAX_VERTICES, "its count", count as u64)?;
        let mut elements = self.dense(accessor, accessor, count)?;
        if let Some(sparse) = &accessor.sparse {
            check::that(
                sparse.count.0 <= count,
                "its sparse count",
                sparse.count.0,
                "no more than its own",
            )?;
            let places = self.dense::<1>(&sparse.indices, &sparse.indices, sparse.count.0)?;
            let values = self.dense(&sparse.values, accessor, sparse.count.0)?;
            for ([at], value) in places.into_iter().zip(values) {
                let beyond = || format!("its sparse index {at} is past its {count} elements");
                *elements.get_mut(at as usize).ok_or_else(beyond)? = value;
            }
        }
        Ok(elements)
    }

    /// The elements that lie where `place` says, and have the type of `kind`.
    fn dense<const N: usize>(
        &self,
        place: &Accessor,
        kind: &Accessor,
        count: usize,
    ) -> Result<Vec<[f64; N]>, Flaw> {
        let (width, most, number): (usize, f64, Component) = match kind.component_type.0 {
            I8 => (1, 127.0, |it| (it[0] as i8).into()),
            U8 => (1, 255.0, |it| it[0].into()),
            I16 => (2, 32_767.0, |it| i16::from_le_bytes([it[0], it[1]]).into()),
            U16 => (2, 65_535.0, |it| u16::from_le_bytes([it[0], it[1]]).into()),
            U32 => (4, 1.0, |it| u32::from_le_bytes([it[0], it[1], it[2], it[3]]).into()),
            F32 => (4, 1.0, |it| f32::from_le_bytes([it[0], it[1], it[2], it[3]]).into()),
            _ => return Err("it has the wrong type".to_owned().into()),
        };
        let component = |bytes: &[u8]| match kind.normalized && width < 4 {
            true => (number(bytes) / most).max(-1.0),
            false => number(bytes),
        };
        let Some(index) = place.buffer_view else {
            let mut zeros = check::room_for(count, "its count", count)?;
            zeros.resize(count, [0.0; N]);
            return Ok(zeros);
        };
        let (bytes, stride) = self.view(index)?;
        let stride = stride.unwrap_or(N * width);
        if count == 0 || stride < N * width {
            return Err("it does not fit its buffer view".to_owned().into());
        }
        let length = stride.saturating_mul(count - 1).saturating_add(N * width);
        let bytes = slice(bytes, place.byte_offset.0, length)
            .ok_or_else(|| "its elements run past their buffer view".to_owned())?;
        let mut elements = check::room_for(count, "its count", count)?;
        let element = |bytes: &[u8]| std::array::from_fn(|at| component(&bytes[at * width..]));
        elements.extend(bytes.chunks(stride).map(element));
        Ok(elements)
    }

    /// The bytes of a buffer view, and its stride.
    fn view(&self, index: Whole) -> Result<(&[u8], Option<usize>), Flaw> {
        let view = index.of("buffer view", &self.document.buffer_views)?;
        let bytes = match &view.extensions.meshopt {
            Some(packed) => {
                cached(&self.unpacked[index.0], || unpack(packed, self.stored(packed)?))?
            }
            None => self.stored(view)?,
        };
        Ok((bytes, view.byte_stride.map(|stride| stride.0)))
    }

    fn stored(&self, view: &View) -> Result<&[u8], Flaw> {
        let uri = view.buffer.of("buffer", &self.document.buffers)?.uri.as_deref();
        let named = |Flaw(kind, cause)| Flaw(kind, format!("buffer {}: {cause}", view.buffer.0));
        let buffer = cached(&self.buffers[view.buffer.0], || self.open(uri).map_err(named))?;
        slice(buffer, view.byte_offset.0, view.byte_length.0)
            .ok_or_else(|| format!("its view runs past the end of buffer {}", view.buffer.0).into())
    }

    fn open(&self, uri: Option<&str>) -> Result<Cow<'a, [u8]>, Flaw> {
        let Some(uri) = uri else {
            return Ok(self.blob.ok_or_else(|| "it has no data".to_owned())?.into());
        };
        if let Ok(embedded) = DataUrl::process(uri) {
            let decoded = embedded.decode_to_vec();
            return Ok(decoded.map_err(|_| "its data is not valid base64".to_owned())?.0.into());
        }
        if uri.contains("://") {
            let cause = "it must be embedded, or a file beside this one, and not a URL";
            return Err(cause.to_owned().into());
        }
        let name = portable(&percent_encoding::percent_decode_str(uri).decode_utf8_lossy());
        let file = self.files.open(&self.folder.join(name));
        Ok(file.map_err(|error| Flaw(error.kind(), error.to_string()))?.bytes)
    }
}

#[cfg(feature = "meshopt")]
use super::meshopt::unpack;

#[cfg(not(feature = "meshopt"))]
fn unpack(_: &View, _: &[u8]) -> Result<Vec<u8>, Flaw> {
    Err(Flaw(ErrorKind::Unsupported, crate::error::needs_feature("meshopt")))
}

fn slice(bytes: &[u8], start: usize, length: usize) -> Option<&[u8]> {
    bytes.get(start..)?.get(..length)
}

fn cached<T>(cell: &OnceCell<T>, make: impl FnOnce() -> Result<T, Flaw>) -> Result<&T, Flaw> {
    match cell.get() {
        Some(made) => Ok(made),
        None => make().map(|made| cell.get_or_init(|| made)),
    }
}
