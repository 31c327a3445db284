//! The one error of every reader.

use std::fmt::{self, Display};
use std::io;
use std::path::{Path, PathBuf};

/// What kind of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The file could not be read or written.
    Io(io::ErrorKind),
    /// What it says is wrong.
    Invalid,
    /// What it says may be right, but wayfold cannot do it.
    Unsupported,
    /// It could mean more than one thing. [`ImportError::setting`] names what settles it.
    Ambiguous,
    /// Nothing: the callback for progress asked for the work to stop.
    Cancelled,
}

/// Why a file was refused. It reads as `file:line: cause`, which editors can jump to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ImportError {
    kind: ErrorKind,
    file: PathBuf,
    line: Option<usize>,
    cause: String,
    setting: Option<&'static str>,
}

impl ImportError {
    pub(crate) fn invalid(file: &Path, cause: impl Display) -> Self {
        let cause = cause.to_string();
        Self { kind: ErrorKind::Invalid, file: file.into(), line: None, cause, setting: None }
    }

    pub(crate) fn ambiguous(
        file: &Path,
        doubt: impl Display,
        setting: &'static str,
        choices: impl Display,
    ) -> Self {
        let error = Self::invalid(file, format_args!("{doubt}; set {setting} to {choices}"));
        Self { kind: ErrorKind::Ambiguous, setting: Some(setting), ..error }
    }

    /// The same fault, as one of the `file` that names this one.
    pub(crate) fn within(self, file: &Path, key: impl Display) -> Self {
        Self { cause: format!("{key}: {self}"), file: file.into(), line: None, ..self }
    }

    pub(crate) fn unsupported(file: &Path, cause: impl Display) -> Self {
        Self::invalid(file, cause).of_kind(ErrorKind::Unsupported)
    }

    pub(crate) fn io(file: &Path, error: &io::Error) -> Self {
        let invalid = match error.kind() {
            io::ErrorKind::NotFound => Self::invalid(file, "no such file"),
            _ => Self::invalid(file, error),
        };
        invalid.of_kind(ErrorKind::Io(error.kind()))
    }

    pub(crate) fn of_kind(self, kind: ErrorKind) -> Self {
        Self { kind, ..self }
    }

    pub(crate) fn on_line(self, line: impl Into<Option<usize>>) -> Self {
        Self { line: line.into(), ..self }
    }

    /// What kind of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The file at fault.
    pub fn file(&self) -> &Path {
        &self.file
    }

    /// The line at fault, from 1. In a file without lines, the cause names the place.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// What is wrong there.
    pub fn cause(&self) -> &str {
        &self.cause
    }

    /// For an ambiguous file, the scene's key that settles it. For a heightmap that is also a field
    /// of [`HeightmapSettings`](crate::HeightmapSettings).
    pub fn setting(&self) -> Option<&str> {
        self.setting
    }
}

impl Display for ImportError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}: {}", self.file.display(), self.cause),
            None => write!(f, "{}: {}", self.file.display(), self.cause),
        }
    }
}

impl std::error::Error for ImportError {}

/// The cause of refusing a file whose reader was left out of the build.
#[cfg(not(all(feature = "exr", feature = "fbx", feature = "meshopt", feature = "tiled")))]
pub(crate) fn needs_feature(feature: &str) -> String {
    format!("reading this takes the feature {feature:?} of wayfold-import")
}
