//! Where readers get their bytes: a folder, or memory.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{BufRead, BufReader, Cursor, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, fs, io};

use unicode_normalization::UnicodeNormalization;
use wayfold_core::internal::check;
use wayfold_terrain::Heightfield;
use wildmatch::WildMatch;

use crate::ImportError;
use crate::limits::{MAX_FILE_BYTES, at_most};

/// A file of up to so many bytes is read at once, so that a long row of small tiles does not use up
/// the handles that a process may have.
const SMALL_FILE: u64 = 256 << 10;

/// The files that a reader may open by name: those held in memory, and then those of a folder.
#[derive(Clone)]
pub struct Files {
    folder: Option<PathBuf>,
    held: BTreeMap<PathBuf, Vec<u8>>,
    observer: Option<Arc<Observer>>,
}

type Observer = dyn Fn(&Path) + Send + Sync;

impl Files {
    /// The files on disk, with names relative to `folder`.
    pub fn in_folder(folder: impl Into<PathBuf>) -> Self {
        Self { folder: Some(folder.into()), held: BTreeMap::new(), observer: None }
    }

    /// No files but those that are inserted. The disk is never touched.
    pub fn in_memory() -> Self {
        Self { folder: None, held: BTreeMap::new(), observer: None }
    }

    /// Holds a file in memory. It hides any of the same name on disk.
    pub fn insert(&mut self, name: impl Into<PathBuf>, bytes: impl Into<Vec<u8>>) {
        self.held.insert(name.into(), bytes.into());
    }

    /// The files on disk, named as any path is.
    pub fn on_disk() -> Self {
        Self::in_folder("")
    }

    /// Calls `observer` with each path that is looked for on disk, before it is read and whether or
    /// not it is there. Those are the files to watch for a change, and the folders that are searched
    /// for tiles.
    #[must_use]
    pub fn with_observer(self, observer: impl Fn(&Path) + Send + Sync + 'static) -> Self {
        Self { observer: Some(Arc::new(observer)), ..self }
    }

    fn observed<'a>(&self, path: &'a Path) -> &'a Path {
        self.observer.iter().for_each(|observer| observer(path));
        path
    }

    pub(crate) fn open(&self, name: &Path) -> Result<File<'_>, ImportError> {
        let path = self.path_of(name);
        let bytes = match self.held.get(name) {
            Some(bytes) => Cow::Borrowed(&bytes[..]),
            None => {
                let bytes = fs::read(self.find(name)?.0);
                Cow::Owned(bytes.map_err(|error| ImportError::io(&path, &error))?)
            }
        };
        Ok(File { bytes, path })
    }

    /// As [`open`](Self::open), for a reader that takes a little at a time.
    pub(crate) fn stream(&self, name: &Path) -> Result<Stream<'_>, ImportError> {
        let (path, length) = (self.path_of(name), self.length(name)?);
        let bytes: Box<dyn Source> = match self.large_on_disk(name)? {
            Some(found) => Box::new(BufReader::new(
                fs::File::open(found).map_err(|error| ImportError::io(&path, &error))?,
            )),
            None => Box::new(Cursor::new(self.open(name)?.bytes)),
        };
        Ok(Stream { path, length, bytes })
    }

    /// Where a file lies on disk, if it is one to be read a little at a time.
    pub(crate) fn large_on_disk(&self, name: &Path) -> Result<Option<PathBuf>, ImportError> {
        let found = (!self.held.contains_key(name)).then(|| self.find(name)).transpose()?;
        Ok(found.filter(|&(_, length)| length > SMALL_FILE).map(|(found, _)| found))
    }

    /// The names that fit `pattern` in either case. Its last part may have `*` and `?`.
    pub(crate) fn matching(&self, pattern: &Path) -> Result<BTreeSet<PathBuf>, ImportError> {
        let folder = pattern.parent().unwrap_or(Path::new(""));
        let held = self.held.keys().filter(|name| name.parent() == Some(folder));
        let mut names: BTreeSet<_> = held.cloned().collect();
        if self.folder.is_some() {
            let path = self.path_of(folder).join(".");
            let entries = fs::read_dir(self.observed(&path)).and_then(Iterator::collect);
            let entries: Vec<fs::DirEntry> = match entries {
                Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
                entries => entries.map_err(|error| ImportError::io(&path, &error))?,
            };
            names.extend(entries.iter().map(|entry| folder.join(entry.file_name())));
        }
        let last_part = |name: &Path| -> String {
            name.file_name().unwrap_or_default().to_string_lossy().nfc().collect()
        };
        let pattern = WildMatch::new_case_insensitive(&last_part(pattern));
        names.retain(|name| pattern.matches(&last_part(name)));
        Ok(names)
    }

    /// The first file there is that has the name of `name` and one of `endings`, in either case.
    pub(crate) fn beside(
        &self,
        name: &Path,
        endings: &[&str],
    ) -> Result<Option<File<'_>>, ImportError> {
        self.name_beside(name, endings).map(|name| self.open(&name)).transpose()
    }

    /// Its name alone.
    pub(crate) fn name_beside(&self, name: &Path, endings: &[&str]) -> Option<PathBuf> {
        let endings =
            endings.iter().flat_map(|ending| [ending.to_string(), ending.to_ascii_uppercase()]);
        endings.map(|ending| name.with_extension(ending)).find(|name| self.has(name))
    }

    /// The bytes in a file, without reading them.
    pub(crate) fn length(&self, name: &Path) -> Result<u64, ImportError> {
        self.held.get(name).map_or_else(|| Ok(self.find(name)?.1), |bytes| Ok(bytes.len() as u64))
    }

    /// Where a file that is not held lies on disk, and its length.
    fn find(&self, name: &Path) -> Result<(PathBuf, u64), ImportError> {
        let path = self.path_of(name);
        let found = match self.folder {
            Some(_) => find_either_spelling(self.observed(&path)),
            None => Err(io::ErrorKind::NotFound.into()),
        };
        let (found, facts) = found.map_err(|error| ImportError::io(&path, &error))?;
        // A device or a pipe has no length to hold to the limit, and may never end.
        if !facts.is_file() {
            return Err(ImportError::invalid(
                &path,
                "this is a folder or a device, and not a file",
            ));
        }
        at_most(MAX_FILE_BYTES, "its length in bytes", facts.len())
            .map_err(|error| ImportError::invalid(&path, error))?;
        Ok((found, facts.len()))
    }

    pub(crate) fn held(&self) -> impl Iterator<Item = (&Path, &[u8])> {
        self.held.iter().map(|(name, bytes)| (&**name, &bytes[..]))
    }

    pub(crate) fn has(&self, name: &Path) -> bool {
        self.held.contains_key(name)
            || (self.folder.is_some() && self.observed(&self.path_of(name)).is_file())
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

    /// The samples of the size that its header claims, if a terrain may have so many.
    pub(crate) fn sample_count(&self, columns: u32, rows: u32) -> Result<usize, ImportError> {
        sample_count(&self.path, columns, rows)
    }

    /// An empty vector with room for those samples, if there is the memory.
    pub(crate) fn room_for_samples<T>(
        &self,
        columns: u32,
        rows: u32,
    ) -> Result<Vec<T>, ImportError> {
        room_for_samples(&self.path, columns, rows)
    }
}

/// One file that is read a little at a time, and what to call it.
pub(crate) struct Stream<'a> {
    pub(crate) path: PathBuf,
    pub(crate) length: u64,
    pub(crate) bytes: Box<dyn Source + 'a>,
}

pub(crate) trait Source: BufRead + Seek {}

impl<T: BufRead + Seek> Source for T {}

/// As [`File::sample_count`], for the file at `path`.
pub(crate) fn sample_count(path: &Path, columns: u32, rows: u32) -> Result<usize, ImportError> {
    Heightfield::sample_count(columns, rows).map_err(|error| ImportError::invalid(path, error))
}

/// As [`File::room_for_samples`], for the file at `path`.
pub(crate) fn room_for_samples<T>(
    path: &Path,
    columns: u32,
    rows: u32,
) -> Result<Vec<T>, ImportError> {
    let count = sample_count(path, columns, rows)?;
    check::room_for(count, "the terrain's size", format_args!("{columns} x {rows}"))
        .map_err(|error| ImportError::invalid(path, error))
}

/// Refuses a file whose `length` is under the `least` bytes that its pixels could be packed into.
pub(crate) fn must_hold(
    path: &Path,
    length: u64,
    least: u64,
    [columns, rows]: [u32; 2],
) -> Result<(), ImportError> {
    if least > length {
        let cause = format!("it is too short to hold {columns} x {rows} pixels");
        return Err(ImportError::invalid(path, cause));
    }
    Ok(())
}

/// An accented letter may be one character or two, and macOS and Linux disagree on which.
fn find_either_spelling(path: &Path) -> io::Result<(PathBuf, fs::Metadata)> {
    let look = |path: PathBuf| fs::metadata(&path).map(|facts| (path, facts));
    look(path.into()).or_else(|error| {
        let Some(name) = path.file_name().and_then(|name| name.to_str()) else { return Err(error) };
        let others: [String; 2] = [name.nfc().collect(), name.nfd().collect()];
        let mut others = others.into_iter().filter(|other| other != name);
        others.find_map(|other| look(path.with_file_name(other)).ok()).ok_or(error)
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
