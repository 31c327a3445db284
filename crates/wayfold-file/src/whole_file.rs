//! Writing a file whole or not at all.

use std::io::{self, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;

/// Starts a file beside `path`, which takes its place when it is committed. A crash leaves the old
/// file or the new.
pub fn open(path: &Path) -> io::Result<AtomicWriteFile> {
    // A rename that fails would leave the temporary file behind.
    if path.is_dir() {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    // Or the link itself would be replaced, by a file with a link's permissions: all, for everyone.
    if path.is_symlink() {
        return AtomicWriteFile::open(path.canonicalize()?);
    }
    AtomicWriteFile::open(path)
}

/// Writes all of a file in that way.
pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = open(path)?;
    file.write_all(bytes)?;
    file.commit()
}
