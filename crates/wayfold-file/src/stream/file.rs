//! A baked file that is open for streaming.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::task::Poll;

use wayfold_agent::Crowd;
use wayfold_core::internal::bytes::{Patch, Records, Tag};
use wayfold_core::internal::paged::PARCELS;
use wayfold_core::{InvalidValue, Sector, SectorGrid};
use wayfold_query::internal::snapshot;
use wayfold_query::terrain::internal::GROUND;
use wayfold_query::waypoint::internal::Geometries;
use wayfold_query::{LoadedSector, World};
use wayfold_world::{SectorLoad, Snapshot};

use super::{SectorRead, Streamer};
use crate::container::{AGENTS, Directory, NAME, ORIGINS, TABLES, WORLD};

use crate::{BakedWorld, Fault, FileError, Registry, Restored, SavedState, Source};

/// The sections that only a whole load reads.
const UNREAD: [Tag; 5] = [AGENTS, ORIGINS, TABLES, Snapshot::LANDMARKS, Snapshot::LEVELS];

/// A file that was baked [with sectors](BakedWorld::with_sectors), and is read a sector at a time.
///
/// A clone shares the file, and may read on another thread.
#[derive(Clone)]
pub struct SectorFile {
    contents: Arc<Contents>,
    /// The world as it was baked, with nothing loaded.
    baked: BakedWorld,
}

struct Contents {
    source: Box<dyn Source>,
    path: Option<PathBuf>,
    /// Of the sectors, their ground and their parcels.
    directories: Vec<Directory>,
    grid: SectorGrid,
    /// The world without its obstacles, from which sectors are made.
    bare: Snapshot,
}

impl SectorFile {
    /// Opens a file, and reads what stays in memory.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, FileError> {
        Self::open_with_registry(path, Registry::new())
    }

    /// The same for a file that may hold graph types of your own.
    pub fn open_with_registry(
        path: impl AsRef<Path>,
        registry: Registry,
    ) -> Result<Self, FileError> {
        let path = path.as_ref();
        let open = || {
            Self::new(Box::new(Mutex::new(std::fs::File::open(path)?)), Some(path.into()), registry)
        };
        open().map_err(|error| error.at(path))
    }

    /// The same for bytes from anywhere.
    pub fn from_source(
        source: impl Source + 'static,
        registry: Registry,
    ) -> Result<Self, FileError> {
        Self::new(Box::new(source), None, registry)
    }

    /// The world as it was baked, with no sector loaded.
    pub fn world(&self) -> World {
        self.baked.world.clone()
    }

    /// How the world is cut into sectors.
    pub fn grid(&self) -> &SectorGrid {
        &self.contents.grid
    }

    /// Reads a sector on this thread. An error [names it](Fault::Sector).
    pub fn read(&self, sector: Sector) -> Result<LoadedSector, FileError> {
        let mut read = self.begin(sector);
        loop {
            if let Poll::Ready(outcome) = read.resume(usize::MAX) {
                return outcome;
            }
        }
    }

    /// As [`Self::read`], to be run a slice at a time.
    pub fn begin(&self, sector: Sector) -> SectorRead {
        SectorRead { file: self.clone(), sector, load: None }
    }

    /// As [`BakedWorld::state_of`], and [`BakedWorld::state_with_crowd`] if there is a crowd. The state also fits the
    /// same file when that is loaded whole. Sectors in which heights or paint have changed are read if `world` lacks them.
    pub fn state_of(&self, world: &World, crowd: Option<&Crowd>) -> Result<SavedState, FileError> {
        let is_own = snapshot(world)
            .pages()
            .zip(self.contents.bare.pages())
            .is_some_and(|(a, b)| a.is_akin_to(b));
        is_own.then_some(()).ok_or(Fault::OtherBake)?;
        self.on_demand(world.clone(), |world| match crowd {
            Some(crowd) => self.baked_like(world).state_with_crowd(world, crowd),
            None => self.baked_like(world).state_of(world),
        })?
    }

    /// As [`BakedWorld::restore`]. A state is applied as edits, so it is never [exact](Restored::is_exact): look things up
    /// again by name. The world comes with the sectors that those edits and the crowd took.
    pub fn restore(&self, state: &SavedState) -> Result<Restored, FileError> {
        self.on_demand(self.world(), |world| self.baked_like(world).restore(state))?
    }

    /// The work of loading a sector, and the records that it takes.
    pub(super) fn fetch(&self, sector: Sector) -> Result<(SectorLoad, Records<'static>), Fault> {
        let Contents { source, directories, bare, grid, .. } = &*self.contents;
        let expected = format_args!("one of {} by {}", grid.columns(), grid.rows());
        let load = SectorLoad::new(bare, sector)
            .ok_or_else(|| InvalidValue::new("it", "outside the world", expected))?;
        let (wanted, mut records) = (load.records(), Records::default());
        for directory in directories {
            let keys =
                wanted.iter().filter(|record| record.0 == directory.tag).map(|record| record.1);
            directory.fetch(&**source, &Vec::from_iter(keys), &mut records)?;
        }
        Ok((load, records))
    }

    pub(super) fn error(&self, fault: Fault) -> FileError {
        FileError { file: self.contents.path.clone(), fault }
    }

    fn new(
        source: Box<dyn Source>,
        path: Option<PathBuf>,
        registry: Registry,
    ) -> Result<Self, FileError> {
        let (records, directories) = read_resident(&*source)?;
        let (name, last): (u128, Patch) = records.read(NAME, 0, |input| input.get())?;
        let (bare, obstacles) = Snapshot::open(&records.patched(&last), &registry)?;
        drop(records);

        let mut baked = BakedWorld::new(bare.clone().into()).with_registry(registry);
        baked.streamed_name = Some(name);
        let none = bare.pages().expect("a world that is opened is streamed").clone();
        let mut file = Self {
            contents: Arc::new(Contents { source, path, directories, grid: *none.grid(), bare }),
            baked,
        };
        if obstacles.slot_count() > 0 {
            let world =
                file.on_demand(file.world(), |world| snapshot(world).with_obstacles(&obstacles))??;
            file.baked.world = world.with_pages(&none).into();
        }
        Ok(file)
    }

    /// The bake, with the sectors that a world of this file has.
    fn baked_like(&self, world: &World) -> BakedWorld {
        let mut baked = self.baked.clone();
        snapshot(world)
            .pages()
            .into_iter()
            .for_each(|pages| baked.world = snapshot(&baked.world).with_pages(pages).into());
        baked
    }

    fn on_demand<T>(&self, mut world: World, ask: impl FnMut(&World) -> T) -> Result<T, FileError> {
        Streamer::new(self.clone(), usize::MAX).answer(&mut world, ask)
    }
}

impl fmt::Debug for SectorFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SectorFile")
            .field("path", &self.contents.path)
            .field("grid", self.grid())
            .finish_non_exhaustive()
    }
}

/// Reads the records of what stays in memory, and the directories of those that sectors take.
fn read_resident(source: &dyn Source) -> Result<(Records<'static>, Vec<Directory>), Fault> {
    let (mut sections, mut records, mut directories) =
        (WORLD.sections(source)?, Records::default(), Vec::new());
    let has = |tag: &Tag| sections.iter().any(|section| section.tag == *tag);
    let has_sectors = [NAME, Snapshot::RESIDENT, Snapshot::SECTORS].iter().all(has);
    has_sectors.then_some(()).ok_or(Fault::NoSectors)?;
    let unread = if has(&Snapshot::RESIDENT_GRAPHS) { &Geometries::TAGS[..] } else { &[] };
    sections
        .retain(|it| it.tag <= GROUND && !UNREAD.contains(&it.tag) && !unread.contains(&it.tag));
    // The graphs come after the records that stand for some of them.
    for section in sections.into_iter().rev() {
        let directory = Directory::read(source, section)?;
        if [PARCELS, Snapshot::SECTORS, GROUND].contains(&section.tag) {
            directories.push(directory);
            continue;
        }
        let mut keys = directory.keys();
        if section.tag == Snapshot::GRAPHS {
            keys.retain(|&key| records.get(Snapshot::RESIDENT_GRAPHS, key).is_none());
        }
        directory.fetch(source, &keys, &mut records)?;
    }
    Ok((records, directories))
}
