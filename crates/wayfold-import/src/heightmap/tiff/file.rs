//! A TIFF file that is open, and its errors.

use std::fmt;
use std::path::{Path, PathBuf};

use tiff_reader::{Ifd, OpenOptions, TiffError, TiffFile};

use crate::{Files, ImportError};

pub(super) struct Tiff {
    pub(super) path: PathBuf,
    pub(super) reader: TiffFile,
}

impl Tiff {
    pub(super) fn open(files: &Files, name: &Path) -> Result<Self, ImportError> {
        // Each strip or tile is decoded once. One may be the whole of the largest terrain.
        let decode_output_bytes =
            usize::try_from(crate::limits::MAX_FILE_BYTES).unwrap_or(usize::MAX);
        let options =
            OpenOptions { block_cache_bytes: 0, decode_output_bytes, ..Default::default() };
        let reader = match files.large_on_disk(name)? {
            Some(found) => TiffFile::open_with_options(found, options),
            None => {
                TiffFile::from_bytes_with_options(files.open(name)?.bytes.into_owned(), options)
            }
        };
        let path = files.path_of(name);
        Ok(Self { reader: reader.map_err(|error| refusal(&path, error))?, path })
    }

    pub(super) fn first_image(&self) -> Result<&Ifd, ImportError> {
        self.reader.ifd(0).map_err(|error| self.refusal(error))
    }

    pub(super) fn error(&self, cause: impl fmt::Display) -> ImportError {
        ImportError::invalid(&self.path, cause)
    }

    pub(super) fn unsupported(&self, cause: impl fmt::Display) -> ImportError {
        ImportError::unsupported(&self.path, cause)
    }

    pub(super) fn refusal(&self, error: TiffError) -> ImportError {
        refusal(&self.path, error)
    }
}

fn refusal(path: &Path, error: TiffError) -> ImportError {
    match error {
        TiffError::UnsupportedCompression(_) => ImportError::unsupported(
            path,
            format_args!(
                "{error}; save it uncompressed, or with LZW, Deflate, Zstandard, LERC or PackBits"
            ),
        ),
        TiffError::DecodeOutputAllocationFailed { requested, .. } => ImportError::invalid(
            path,
            format_args!(
                "there is not enough free memory for {} MB of its pixels",
                requested / 1_000_000
            ),
        ),
        TiffError::Truncated { .. }
        | TiffError::OffsetOutOfBounds { .. }
        | TiffError::DecompressionFailed { .. } => {
            ImportError::invalid(path, format_args!("it is cut short or damaged: {error}"))
        }
        _ => ImportError::invalid(path, format_args!("this is not a valid TIFF: {error}")),
    }
}
