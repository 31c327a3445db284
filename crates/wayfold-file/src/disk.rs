//! Whole files, to and from a disk or a stream.

use wayfold_core::internal::bytes::Records;

use std::io::Read;
use std::path::Path;

use crate::container::{Format, Record};
use crate::{FileError, whole_file};

/// Writes beside the file, and then takes its place, so a crash leaves the old one or the new.
pub(crate) fn replace(
    format: &Format,
    path: &Path,
    records: &Records<'_>,
) -> Result<(), FileError> {
    whole_file::write_with(path, |file| format.write(&Record::all(records, &[]), file))
        .map_err(|error| FileError::from(error).at(path))
}

/// Takes one file off a stream, and nothing past its end. Memory grows only as bytes arrive.
pub(crate) fn take(format: &Format, mut reader: impl Read) -> Result<Vec<u8>, FileError> {
    let mut bytes = Vec::new();
    (&mut reader).take(Format::HEADER as u64).read_to_end(&mut bytes)?;
    let rest = format.length(&bytes)?.saturating_sub(Format::HEADER as u64);
    reader.take(rest).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Reads a file, unless it starts as another kind does, and hands its bytes to `parse`.
pub(crate) fn open<T>(
    format: &Format,
    path: &Path,
    parse: impl FnOnce(&[u8]) -> Result<T, FileError>,
) -> Result<T, FileError> {
    let open = || {
        let mut file = std::fs::File::open(path)?;
        let mut bytes = take(format, &mut file)?;
        // One byte too many is enough to be refused for.
        file.take(1).read_to_end(&mut bytes)?;
        parse(&bytes)
    };
    open().map_err(|error| error.at(path))
}
