//! Writing a file whole or not at all.

use std::io::{self, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;
use wayfold_core::Spool;

/// Starts a file beside `path`, which takes its place when it is committed. A crash leaves the old
/// file or the new.
pub fn open(path: &Path) -> io::Result<AtomicWriteFile> {
    // A rename that fails would leave the temporary file behind.
    if path.is_dir() {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    // Or the link itself would be replaced, by a file with a link's permissions: all, for everyone.
    let path = if path.is_symlink() { &path.canonicalize()? } else { path };
    AtomicWriteFile::options().read(true).open(path)
}

/// A spool on the disk that a file is to be written to. Nothing of it stays once it is dropped.
pub fn spool_beside(path: &Path) -> io::Result<Spool> {
    open(path).map(Spool::new)
}

/// Writes all of a file in that way.
pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    write_with(path, |file| file.write_all(bytes))
}

/// The same with whatever `fill` writes.
pub fn write_with<E: From<io::Error>>(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<(), E> {
    let mut file = open(path)?;
    fill(&mut file)?;
    Ok(file.commit()?)
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn a_process_that_is_killed_while_it_writes_leaves_no_file() {
        let folder = tempfile::tempdir().unwrap();
        let mut file = open(&folder.path().join("a.wayfold")).unwrap();
        file.write_all(b"half").unwrap();
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }
}
