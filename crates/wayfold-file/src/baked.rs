//! A world and its route tables, on their way to or from a file.

use std::collections::BTreeMap;
use std::fmt;
use std::io::Write;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use wayfold_agent::{Crowd, FollowerId, Loss};
use wayfold_core::Progress;
use wayfold_core::internal::Reporter;
use wayfold_core::internal::bytes::LazySection;

use wayfold_query::core::internal::bytes::Records;
use wayfold_query::internal::snapshot;
use wayfold_query::{Agent, World};
use wayfold_table::Table;

use crate::container::{AGENTS, ORIGINS, Record, TABLES, WORLD};
use crate::whole_file;

use crate::{Fault, FileError, Registry};

/// What a `.wayfold` file holds: a world, any route tables for it, and any crowd in it.
///
/// The world may have been edited. Loaded, it gives the same answers to the bit, has the same ids,
/// and hands out the same ones next. The same world makes the same bytes on every run.
#[derive(Clone)]
#[must_use]
pub struct BakedWorld {
    pub(crate) world: World,
    pub(crate) registry: Registry,
    pub(crate) tables: BTreeMap<String, Arc<[u8]>>,
    /// The fingerprints of the worlds that this one was edited from, oldest first.
    pub(crate) origins: Vec<u128>,
    pub(crate) crowd: Option<Arc<SavedCrowd>>,
    has_landmarks: bool,
    pub(crate) sectors: Option<Sectors>,
    /// If the world is streamed, the fingerprint of all its records.
    pub(crate) streamed_name: Option<u128>,
    /// The records of a file that had to be migrated, which its save games are patches to.
    pub(crate) unmigrated: Option<Arc<Records<'static>>>,
}

/// How a file gets sectors. A program that writes none links none of that code.
#[derive(Clone, Copy)]
pub(crate) struct Sectors {
    pub(crate) side: u32,
    pub(crate) prepare: fn(World) -> World,
    pub(crate) write: fn(&BakedWorld, u32, Output<'_, '_>) -> Result<(), Fault>,
}

/// Where a file goes, and who is told how far it has got.
pub(crate) struct Output<'a, 'r> {
    pub(crate) bytes: &'a mut dyn Write,
    /// Its name, if it is on a disk.
    pub(crate) path: Option<&'a Path>,
    pub(crate) reporter: &'a Reporter<'r>,
}

/// The bytes of a crowd, and the names of its followers by id.
pub(crate) type SavedCrowd = (Vec<u8>, Vec<(u64, String)>);

impl BakedWorld {
    /// A world to be saved.
    pub fn new(world: World) -> Self {
        Self {
            world,
            registry: Registry::new(),
            tables: BTreeMap::new(),
            origins: Vec::new(),
            crowd: None,
            has_landmarks: true,
            sectors: None,
            streamed_name: None,
            unmigrated: None,
        }
    }

    /// Names the graph types of your own that the world holds, or that edits will add.
    pub fn with_registry(self, registry: Registry) -> Self {
        Self { registry, ..self }
    }

    /// Replaces the world with an edited one, and keeps the route tables and the origins. A table
    /// that the edits have outdated is refused when it is [taken out](Self::table).
    pub fn with_world(self, world: World) -> Self {
        let world = self.sectors.iter().fold(world, |world, sectors| (sectors.prepare)(world));
        Self { world, unmigrated: None, ..self }
    }

    /// Adds a route table of this world, in place of any of the same name.
    pub fn with_table(mut self, name: impl Into<String>, table: &Table) -> Self {
        self.tables.insert(name.into(), table.to_bytes().into());
        self
    }

    /// Adds a crowd that is in this world, in place of any other, with the names of those followers that have one.
    pub fn with_crowd(
        self,
        crowd: &Crowd,
        names: impl IntoIterator<Item = (FollowerId, String)>,
    ) -> Self {
        let names = names.into_iter().map(|(id, name)| (id.to_bits(), name)).collect();
        Self { crowd: Some(Arc::new((crowd.to_bytes(&self.world), names))), ..self }
    }

    /// Leaves the crowd out.
    pub fn without_crowd(self) -> Self {
        Self { crowd: None, ..self }
    }

    /// The crowd, if there is one, and what its followers have lost, as [`Crowd::from_bytes`] says.
    #[expect(clippy::type_complexity, reason = "it is what a crowd is loaded as")]
    pub fn crowd(&self) -> Result<Option<(Crowd, Vec<(FollowerId, Loss)>)>, FileError> {
        Ok(self.crowd.as_ref().map(|saved| Crowd::from_bytes(&saved.0, &self.world)).transpose()?)
    }

    /// The names of the crowd's followers.
    pub fn follower_names(&self) -> impl Iterator<Item = (FollowerId, &str)> {
        let names = self.crowd.iter().flat_map(|saved| &saved.1);
        names.map(|(id, name)| (FollowerId::from_bits(*id), name.as_str()))
    }

    /// Leaves the landmarks out, for a smaller file and a slower load. They are measured again, so
    /// no answer changes.
    pub fn without_landmarks(self) -> Self {
        Self { has_landmarks: false, ..self }
    }

    /// The world.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The world alone.
    pub fn into_world(self) -> World {
        self.world
    }

    /// The names of the route tables, in order.
    pub fn table_names(&self) -> impl Iterator<Item = &str> {
        self.tables.keys().map(String::as_str)
    }

    /// A route table, checked against the world and the agent that it was baked for, as by
    /// [`Table::from_bytes`].
    pub fn table(&self, name: &str, agent: &Agent) -> Result<Table, FileError> {
        let bytes = self.tables.get(name).ok_or_else(|| Fault::NoTable(name.to_owned()))?;
        Ok(Table::from_bytes(bytes, &self.world, agent)?)
    }

    /// The bytes of the file. It fails only if the registry lacks the type of a graph, or the world is streamed.
    pub fn to_bytes(&self) -> Result<Vec<u8>, FileError> {
        let mut bytes = Vec::new();
        self.write(&mut bytes).map(|()| bytes)
    }

    /// Writes the file to a stream.
    pub fn write(&self, mut writer: impl Write) -> Result<(), FileError> {
        Ok(self.write_to(Output {
            bytes: &mut writer,
            path: None,
            reporter: &Reporter::silent(),
        })?)
    }

    /// Writes the file atomically: whatever happens, `path` is the old file or the whole new one.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), FileError> {
        self.save_with_progress(path, |_| ControlFlow::Continue(()))
    }

    /// As [`Self::save`], and tells `report` of the levels that are built for a file [with sectors](Self::with_sectors). If
    /// that returns a break, the save ends in [`Fault::Cancelled`].
    pub fn save_with_progress(
        &self,
        path: impl AsRef<Path>,
        report: impl FnMut(Progress) -> ControlFlow<()> + Send,
    ) -> Result<(), FileError> {
        let (path, reporter) = (path.as_ref(), &Reporter::new(report));
        let saved = whole_file::write_with(path, |bytes| {
            self.write_to(Output { bytes, path: Some(path), reporter })
        });
        saved.map_err(|fault| FileError::from(fault).at(path))
    }

    fn write_to(&self, out: Output<'_, '_>) -> Result<(), Fault> {
        if let Some(Sectors { side, write, .. }) = self.sectors {
            return write(self, side, out);
        }
        let mut records = snapshot(&self.world).store(&self.registry, None)?;
        snapshot(&self.world).store_levels(&mut records);
        self.write_with(records, Vec::new(), out.bytes)
    }

    /// Writes a file of the world's records, with the landmarks and all that is no part of the world.
    pub(crate) fn write_with<'a>(
        &'a self,
        mut records: Records<'_>,
        mut lazy: Vec<LazySection<'a>>,
        out: &mut dyn Write,
    ) -> Result<(), Fault> {
        lazy.extend(self.has_landmarks.then(|| snapshot(&self.world).lazy_landmarks()));
        for (key, (name, table)) in (0..).zip(&self.tables) {
            records.add(TABLES, key, |out| _ = out.put(name).blob(table));
        }
        for (key, origin) in (0..).zip(&self.origins) {
            records.put(ORIGINS, key, origin);
        }
        if let Some((crowd, names)) = self.crowd.as_deref() {
            records.add(AGENTS, 0, |out| _ = out.blob(crowd).put(names));
        }
        Ok(WORLD.write(&Record::all(&records, &lazy), out)?)
    }
}

impl fmt::Debug for BakedWorld {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("BakedWorld");
        fields.field("version", &self.world.version()).field("tables", &self.tables.keys());
        fields.finish_non_exhaustive()
    }
}
