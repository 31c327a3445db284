//! Loading a baked world.

use std::io::Read;
use std::ops::ControlFlow;
use std::path::Path;

use wayfold_query::core::internal::Reporter;
use wayfold_query::core::internal::bytes::Records;
use wayfold_query::core::{Progress, Stage};
use wayfold_world::Snapshot;

use crate::container::{AGENTS, ORIGINS, TABLES, WORLD};
use crate::{BakedWorld, FileError, Registry, disk};

/// Loads a [`BakedWorld`], and checks all of it first. A file that has been cut or changed is
/// refused, and no file that loads makes a query panic.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Loader {
    registry: Registry,
    is_lazy: bool,
}

impl Loader {
    /// A loader for the built-in kinds of graph.
    pub fn new() -> Self {
        Self::default()
    }

    /// Names the graph types of your own that a file may hold.
    pub fn with_registry(self, registry: Registry) -> Self {
        Self { registry, ..self }
    }

    /// Leaves the regions' tables, which are most of a load's time and memory, for
    /// [`World::build_tables`](wayfold_query::World::build_tables) or for the first search that needs each. Answers are the same.
    pub fn lazily(self) -> Self {
        Self { is_lazy: true, ..self }
    }

    /// Loads a file.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<BakedWorld, FileError> {
        disk::open(&WORLD, path.as_ref(), |bytes| self.from_bytes(bytes))
    }

    /// Loads a file, and tells `report` of its [`Progress`]. If that returns a break, the load ends
    /// in [`Fault::Cancelled`](crate::Fault::Cancelled).
    pub fn open_with_progress(
        &self,
        path: impl AsRef<Path>,
        report: impl FnMut(Progress) -> ControlFlow<()> + Send,
    ) -> Result<BakedWorld, FileError> {
        disk::open(&WORLD, path.as_ref(), |bytes| self.load(bytes, &Reporter::new(report)))
    }

    /// Loads from a stream, and leaves it at the first byte after the world.
    pub fn read(&self, reader: impl Read) -> Result<BakedWorld, FileError> {
        self.from_bytes(&disk::take(&WORLD, reader)?)
    }

    /// Loads from memory. The world does not borrow the bytes.
    pub fn from_bytes(&self, bytes: &[u8]) -> Result<BakedWorld, FileError> {
        self.load(bytes, &Reporter::silent())
    }

    fn load(&self, bytes: &[u8], reporter: &Reporter<'_>) -> Result<BakedWorld, FileError> {
        reporter.begin(Stage::Regions, 1)?;
        let records = WORLD.unpack(bytes)?;
        let tables =
            records.read_all(TABLES, |_, input| Ok((input.get()?, input.blob()?.into())))?;
        let origins = records.read_all(ORIGINS, |_, input| input.get())?;
        let mut crowds =
            records.read_all(AGENTS, |_, input| Ok((input.blob()?.into(), input.get()?)))?;
        let mut snapshot = Snapshot::load(&records, &self.registry, None)?;
        reporter.finish()?;
        if !self.is_lazy {
            snapshot.build_all_tables(reporter)?;
        }
        let is_migrated = snapshot.topology.is_migrated;
        let mut baked = BakedWorld::new(snapshot.into());
        baked.unmigrated = is_migrated.then(|| {
            let mut own = Records::default();
            let of_world = records.iter().filter(|record| {
                ![AGENTS, TABLES, ORIGINS, Snapshot::LANDMARKS].contains(&record.0)
            });
            of_world.for_each(|(tag, key, bytes)| own.set(tag, key, bytes.to_vec()));
            own.into()
        });
        baked.tables.extend(tables);
        (baked.origins, baked.crowd) = (origins, crowds.pop().map(Into::into));
        Ok(baked.with_registry(self.registry.clone()))
    }
}

impl BakedWorld {
    /// Loads a file with the default [`Loader`].
    pub fn open(path: impl AsRef<Path>) -> Result<Self, FileError> {
        Loader::new().open(path)
    }

    /// Loads from memory with the default [`Loader`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FileError> {
        Loader::new().from_bytes(bytes)
    }
}
