//! Where the bytes of a streamed file come from.

use std::io::{self, Read, Seek, SeekFrom};
use std::sync::{Mutex, PoisonError};

/// The bytes of a baked file, by offset: a file, an engine's asset pack, or ranges over HTTP.
///
/// It is called on whichever thread reads a sector, about a dozen times for each, and more where there are many roads or buildings.
pub trait Source: Send + Sync {
    /// Fills `buffer` with the bytes from `offset` on. If they end sooner, the error is of the kind
    /// [`UnexpectedEof`](io::ErrorKind::UnexpectedEof).
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()>;
}

/// Anything that seeks, such as a `File`.
impl<R: Read + Seek + Send> Source for Mutex<R> {
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let mut reader = self.lock().unwrap_or_else(PoisonError::into_inner);
        reader.seek(SeekFrom::Start(offset))?;
        reader.read_exact(buffer)
    }
}

impl Source for Vec<u8> {
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let mut rest =
            usize::try_from(offset).ok().and_then(|at| self.get(at..)).unwrap_or_default();
        rest.read_exact(buffer)
    }
}
