//! Why something was not drawn or saved.

use std::io;
use std::path::{Path, PathBuf};

use wayfold_core::InvalidValue;
use wayfold_file::internal::whole_file;
use wayfold_query::RequestError;

/// Why something was not drawn or saved.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DrawError {
    /// The view or the size makes no sense.
    #[error(transparent)]
    Invalid(#[from] InvalidValue),
    /// The view's agent makes no sense in this world.
    #[error(transparent)]
    Agent(#[from] RequestError),
    /// The file could not be written. Whatever was there before is still whole.
    #[error("{}: {cause}", file.display())]
    #[non_exhaustive]
    Write {
        /// The file.
        file: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
}

/// Writes all of a file, or none of it.
pub(crate) fn write_whole(file: &Path, bytes: &[u8]) -> Result<(), DrawError> {
    whole_file::write(file, bytes).map_err(|cause| DrawError::Write { file: file.into(), cause })
}
