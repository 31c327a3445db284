//! A file in which a bake puts aside what it cannot hold.

use std::fmt;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex, PoisonError};

/// A temporary file that takes the place of memory while a large world is baked. A clone shares it.
#[derive(Clone)]
pub struct Spool(Arc<Mutex<dyn Storage>>);

trait Storage: Read + Write + Seek + Send {}

impl<T: Read + Write + Seek + Send> Storage for T {}

impl Spool {
    /// A spool in a file that nothing else reads or changes. It is closed when the last user of the spool is dropped.
    pub fn new(file: impl Read + Write + Seek + Send + 'static) -> Self {
        Self(Arc::new(Mutex::new(file)))
    }
}

impl fmt::Debug for Spool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Spool").finish_non_exhaustive()
    }
}

/// Some bytes that have been put in a [`Spool`].
#[derive(Clone, Debug)]
pub struct Spooled {
    spool: Spool,
    start: u64,
    len: usize,
}

impl Spooled {
    /// Adds them at the end of the file.
    pub fn new(spool: &Spool, bytes: &[u8]) -> io::Result<Self> {
        let mut file = spool.0.lock().unwrap_or_else(PoisonError::into_inner);
        let start = file.seek(SeekFrom::End(0))?;
        file.write_all(bytes)?;
        Ok(Self { spool: spool.clone(), start, len: bytes.len() })
    }

    /// Reads them back.
    pub fn read(&self) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; self.len];
        let mut file = self.spool.0.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(self.start))?;
        file.read_exact(&mut bytes).map(|()| bytes)
    }
}
