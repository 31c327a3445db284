//! Where the save file is, and one server's claim to write there.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{self, Path, PathBuf};

use super::{SaveError, SaveFault};

/// How many names are tried for a spare file.
const MOST_SPARES: u32 = 1000;

#[derive(Debug)]
pub(crate) struct Place {
    /// As the settings give it, for messages.
    name: PathBuf,
    /// With symbolic links followed, so that two names for one file share a lock.
    pub(super) path: PathBuf,
}

impl Place {
    /// Refuses a name that no save could succeed with. It writes nothing.
    pub(crate) fn find(name: &Path) -> Result<Self, SaveError> {
        let path = resolve(name).map_err(|fault| SaveError { file: name.into(), fault })?;
        Ok(Self { name: name.into(), path })
    }

    /// Keeps other servers away until the result is dropped, and proves that the folder takes files.
    ///
    /// The lock is on a file of its own, because each save replaces the save file. That file is
    /// never removed, or two servers could each lock a different one.
    pub(crate) fn claim(&self) -> Result<File, SaveError> {
        let unwritable = |cause| self.error(SaveFault::Unwritable(cause));
        let path = self.hidden("lock");
        // A lock file that another user made can still be locked.
        let lock = File::options().append(true).create(true).open(&path);
        let lock =
            lock.or_else(|cause| File::open(&path).map_err(|_| cause)).map_err(unwritable)?;
        // A file system that has no locks can still be saved to.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            return Err(self.error(SaveFault::InUse));
        }
        // Its name is as long as that of a save's temporary file.
        let trial = self.hidden("trying");
        File::options().append(true).create(true).open(&trial).map_err(unwritable)?;
        fs::remove_file(trial).map_err(unwritable)?;
        Ok(lock)
    }

    /// A name beside the file that nothing has yet.
    pub(super) fn spare(&self) -> Option<PathBuf> {
        let name = |number| self.path.with_extension(format!("unsaved-{number}.wayfold"));
        (1..=MOST_SPARES).map(name).find(|path| path.symlink_metadata().is_err())
    }

    pub(super) fn error(&self, fault: SaveFault) -> SaveError {
        SaveError { file: self.name.clone(), fault }
    }

    fn hidden(&self, ending: &str) -> PathBuf {
        let mut name = OsString::from(".");
        name.extend([self.path.file_name().unwrap_or_default(), ".".as_ref(), ending.as_ref()]);
        self.path.with_file_name(name)
    }
}

fn resolve(name: &Path) -> Result<PathBuf, SaveFault> {
    let path = path::absolute(name).map_err(SaveFault::Unwritable)?;
    match path.metadata() {
        Ok(found) if !found.is_file() => Err(SaveFault::NotAFile),
        Ok(found) if found.permissions().readonly() => {
            Err(SaveFault::Unwritable(io::Error::other("it is marked read-only")))
        }
        Ok(_) => path.canonicalize().map_err(SaveFault::Unwritable),
        Err(_) if path.is_symlink() => Err(SaveFault::NotAFile),
        Err(cause) if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            let (folder, file) = path.parent().zip(path.file_name()).ok_or(SaveFault::NoFolder)?;
            let folder = folder.canonicalize().ok().filter(|folder| folder.is_dir());
            Ok(folder.ok_or(SaveFault::NoFolder)?.join(file))
        }
        Err(cause) => Err(SaveFault::Unwritable(cause)),
    }
}
