//! Where readers get their bytes: a folder, or memory.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fmt, fs, io};

use unicode_normalization::UnicodeNormalization;

use crate::ImportError;

/// The files that a reader may open by name: those held in memory, and then those of a folder.
#[derive(Clone)]
pub struct Files {
    folder: Option<PathBuf>,
    held: BTreeMap<PathBuf, Vec<u8>>,
}

impl Files {
    /// The files on disk, with names relative to `folder`.
    pub fn in_folder(folder: impl Into<PathBuf>) -> Self {
        Self { folder: Some(folder.into()), held: BTreeMap::new() }
    }

    /// No files but those that are inserted. The disk is never touched.
    pub fn in_memory() -> Self {
        Self { folder: None, held: BTreeMap::new() }
    }

    /// Holds a file in memory. It hides any of the same name on disk.
    pub fn insert(&mut self, name: impl Into<PathBuf>, bytes: impl Into<Vec<u8>>) {
        self.held.insert(name.into(), bytes.into());
    }

    pub(crate) fn on_disk() -> Self {
        Self::in_folder("")
    }

    pub(crate) fn open(&self, name: &Path) -> Result<File<'_>, ImportError> {
        let path = self.path_of(name);
        let bytes = match (self.held.get(name), &self.folder) {
            (Some(bytes), _) => Ok(Cow::Borrowed(&bytes[..])),
            (None, Some(_)) => read_either_spelling(&path).map(Cow::Owned),
            (None, None) => Err(io::ErrorKind::NotFound.into()),
        };
        Ok(File { bytes: bytes.map_err(|error| ImportError::io(&path, &error))?, path })
    }

    pub(crate) fn held(&self) -> impl Iterator<Item = (&Path, &[u8])> {
        self.held.iter().map(|(name, bytes)| (&**name, &bytes[..]))
    }

    pub(crate) fn has(&self, name: &Path) -> bool {
        self.held.contains_key(name) || (self.folder.is_some() && self.path_of(name).is_file())
    }

    /// What messages call a file.
    pub(crate) fn path_of(&self, name: &Path) -> PathBuf {
        self.folder.as_ref().map_or_else(|| name.into(), |folder| folder.join(name))
    }
}

impl fmt::Debug for Files {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Files");
        fields.field("folder", &self.folder).field("held", &self.held.keys()).finish()
    }
}

/// The bytes of one file, and what to call it.
pub(crate) struct File<'a> {
    pub(crate) path: PathBuf,
    pub(crate) bytes: Cow<'a, [u8]>,
}

impl File<'_> {
    pub(crate) fn error(&self, cause: impl fmt::Display) -> ImportError {
        ImportError::invalid(&self.path, cause)
    }

    pub(crate) fn unsupported(&self, cause: impl fmt::Display) -> ImportError {
        ImportError::unsupported(&self.path, cause)
    }
}

/// An accented letter may be one character or two, and macOS and Linux disagree on which.
fn read_either_spelling(path: &Path) -> io::Result<Vec<u8>> {
    fs::read(path).or_else(|error| {
        let Some(name) = path.file_name().and_then(|name| name.to_str()) else { return Err(error) };
        let others: [String; 2] = [name.nfc().collect(), name.nfd().collect()];
        let mut others = others.into_iter().filter(|other| other != name);
        others.find_map(|other| fs::read(path.with_file_name(other)).ok()).ok_or(error)
    })
}

/// A file's ending in lower case, without its dot.
pub(crate) fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

/// A name written inside a file, perhaps on Windows, as a path on any system.
pub(crate) fn portable(name: &str) -> PathBuf {
    name.replace('\\', "/").into()
}
