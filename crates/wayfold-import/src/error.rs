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
}

/// Why a file was refused. It reads as `file:line: cause`, which editors can jump to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ImportError {
    kind: ErrorKind,
    file: PathBuf,
    line: Option<usize>,
    cause: String,
}

impl ImportError {
    pub(crate) fn invalid(file: &Path, cause: impl Display) -> Self {
        Self { kind: ErrorKind::Invalid, file: file.into(), line: None, cause: cause.to_string() }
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
