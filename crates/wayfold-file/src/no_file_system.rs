//! What takes the place of `whole_file` on the web, where there are no files.

use std::io;
use std::path::Path;

/// Fails, as every call of `std::fs` does there.
pub fn write(_: &Path, _: &[u8]) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Fails likewise.
pub fn write_with<E: From<io::Error>>(
    path: &Path,
    _: impl FnOnce(&mut dyn io::Write) -> Result<(), E>,
) -> Result<(), E> {
    Ok(write(path, &[])?)
}

/// Fails likewise.
pub fn spool_beside(_: &Path) -> io::Result<wayfold_core::Spool> {
    Err(io::ErrorKind::Unsupported.into())
}
