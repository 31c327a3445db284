//! Building a world again whenever a file that it was read from changes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};
use std::{fs, thread};

use wayfold_import::Files;
use wayfold_query::World;
use wayfold_server::Reloader;

use crate::outcome::{Failure, note};
use crate::world::WorldArgs;

const INTERVAL: Duration = Duration::from_millis(250);

/// When a file was written, and its length. A missing file has none.
type Stamp = Option<(SystemTime, u64)>;
type Stamps = BTreeMap<PathBuf, Stamp>;

pub(crate) struct Watch {
    world: WorldArgs,
    /// Each file that the last build looked for, as it was just before that.
    read: Arc<Mutex<Stamps>>,
}

impl Watch {
    pub(crate) fn new(world: WorldArgs) -> Self {
        Self { world, read: Arc::default() }
    }

    pub(crate) fn load(&self) -> Result<World, Failure> {
        *lock(&self.read) = [(self.world.path().to_owned(), stamp(self.world.path()))].into();
        let read = Arc::clone(&self.read);
        self.world.load_from(Files::on_disk().with_observer(move |path| {
            lock(&read).entry(path.to_owned()).or_insert_with(|| stamp(path));
        }))
    }

    /// Hands the server each new world, until the process ends.
    pub(crate) fn run(self, server: &Reloader) -> ! {
        loop {
            self.wait_for_change();
            match self.load() {
                Ok(world) => {
                    server.replace(world);
                    note(format_args!("Built {} again.", self.world.name()));
                }
                Err(error) => {
                    note(format_args!("error: {error}\nThe last world that could be built stays."));
                    server.report(error);
                }
            }
        }
    }

    /// Waits until the files have changed and come to rest, as an export takes a while to write.
    fn wait_for_change(&self) {
        let read = lock(&self.read).clone();
        let mut before = read.clone();
        loop {
            thread::sleep(INTERVAL);
            let now: Stamps = read.keys().map(|path| (path.clone(), stamp(path))).collect();
            if now != read && now == before {
                return;
            }
            before = now;
        }
    }
}

fn stamp(path: &Path) -> Stamp {
    let facts = fs::metadata(path).ok()?;
    Some((facts.modified().ok()?, facts.len()))
}

fn lock(stamps: &Mutex<Stamps>) -> MutexGuard<'_, Stamps> {
    stamps.lock().unwrap_or_else(PoisonError::into_inner)
}
