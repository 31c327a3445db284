//! The save file: going on from it, and replacing it only with a later version of its world.

use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, ErrorKind, Read};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use wayfold_file::{BakedWorld, Fault, FileError, Loader, Relation};
use wayfold_protocol::State;
use wayfold_query::World;

use super::{Place, SaveError, SaveFault};

/// The bytes of a file that are hashed at a time.
const BLOCK: u64 = 1 << 16;

/// What a server went on from: the save file of an earlier run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Resumed {
    /// The version of the world in the file.
    pub version: u64,
    /// False if the file does not name the world that it came from, and was taken because only its
    /// obstacles and the states of its gates differ.
    pub is_certain: bool,
}

#[derive(Debug)]
pub(crate) struct SaveFile {
    place: Place,
    /// The world that the server started with, and what every save carries on: the file's origins
    /// and route tables.
    start: BakedWorld,
    /// Any later version than this has edits to keep.
    source_version: u64,
    pub(crate) resumed: Option<Resumed>,
    /// Held for the whole of a save.
    saved: Mutex<Saved>,
}

/// What the server last read or wrote.
#[derive(Debug)]
struct Saved {
    version: u64,
    /// The hash of the file, if there was one.
    hash: Option<u64>,
    /// That of the crowd, if there was one.
    crowd: Option<u64>,
}

impl SaveFile {
    /// Goes on from the file if it came from `source`, and from `source` if there is no file.
    pub(crate) fn open(place: Place, source: World) -> Result<Self, SaveError> {
        let version = source.version();
        let open = || {
            let hash = hash_of(&place.path).map_err(unreadable)?;
            if hash.is_some() {
                return resume(&place.path, source).map(|(it, resumed)| (hash, it, Some(resumed)));
            }
            let start = BakedWorld::new(source.clone()).with_origin(&source);
            Ok((None, start.map_err(unsavable)?, None))
        };
        let (hash, start, resumed) = open().map_err(|fault| place.error(fault))?;
        let saved = Mutex::new(Saved { version: start.world().version(), hash, crowd: None });
        // The source may be this very file, whose edits are then nowhere else.
        let source_version = if resumed.is_some() { 0 } else { version };
        Ok(Self { place, start, source_version, resumed, saved })
    }

    /// The world and the crowd to start with.
    pub(crate) fn start(&self) -> Result<State, SaveError> {
        let world = self.start.world().clone();
        let start = match self.start.crowd().map_err(|error| self.place.error(unreadable(error)))? {
            Some((crowd, _)) => State::with_crowd(world, crowd, self.start.follower_names()),
            None => State::new(world),
        };
        self.saved().crowd = hash_of_crowd(&start, start.world());
        Ok(start)
    }

    /// What a save of `world` and the crowd holds.
    pub(crate) fn baked(&self, world: &World, crowd: &State) -> BakedWorld {
        with_crowd(self.start.clone().with_world(world.clone()), crowd)
    }

    /// Makes sure that the file holds `world`, or a later version, and the crowd. It returns whether it had to
    /// write.
    pub(crate) fn save(&self, world: &World, crowd: &State) -> Result<bool, SaveError> {
        self.replace(&mut self.saved(), world, crowd).map_err(|fault| self.place.error(fault))
    }

    /// As [`Self::save`], unless there are no edits and there never was a crowd. Those that were saved count too,
    /// since the file may have been removed or replaced.
    pub(crate) fn save_edits(&self, world: &World, crowd: &State) -> Result<bool, SaveError> {
        let has_crowd = hash_of_crowd(crowd, world).or(self.saved().crowd).is_some();
        if has_crowd || world.version() > self.source_version {
            self.save(world, crowd)
        } else {
            Ok(false)
        }
    }

    /// Saves to a spare file what could not be saved at the end, and says what became of the edits.
    pub(crate) fn rescue(&self, world: &World, crowd: &State, error: SaveError) -> SaveError {
        let cause = Box::new(error.fault);
        let spare = self.place.spare().filter(|spare| self.baked(world, crowd).save(spare).is_ok());
        self.place.error(match spare {
            Some(file) => SaveFault::SavedElsewhere { file, cause },
            None => SaveFault::Lost { cause },
        })
    }

    fn replace(&self, saved: &mut Saved, world: &World, state: &State) -> Result<bool, SaveFault> {
        let (path, crowd) = (&self.place.path, hash_of_crowd(state, world));
        match hash_of(path).map_err(SaveFault::Unwritable)? {
            Some(hash) if Some(hash) != saved.hash => return Err(SaveFault::Replaced),
            Some(_)
                if world.version() < saved.version
                    || (world.version(), crowd) == (saved.version, saved.crowd) =>
            {
                return Ok(false);
            }
            _ => {}
        }
        self.baked(world, state).save(path).map_err(|error| match error.fault {
            Fault::Io(cause) => SaveFault::Unwritable(cause),
            fault => unsavable(fault),
        })?;
        let hash = hash_of(path).map_err(SaveFault::Unwritable)?;
        *saved = Saved { version: world.version(), hash, crowd };
        Ok(true)
    }

    fn saved(&self) -> MutexGuard<'_, Saved> {
        self.saved.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A file of a server with no followers and no trees holds no crowd.
pub(crate) fn with_crowd(baked: BakedWorld, state: &State) -> BakedWorld {
    match is_deserted(state) {
        true => baked.without_crowd(),
        false => {
            baked.with_crowd(state.crowd(), state.names().map(|(id, name)| (id, name.to_owned())))
        }
    }
}

fn is_deserted(state: &State) -> bool {
    state.crowd().is_empty() && state.crowd().trees().is_empty()
}

fn hash_of_crowd(state: &State, world: &World) -> Option<u64> {
    let mut hasher = (!is_deserted(state)).then(DefaultHasher::new)?;
    state.crowd().to_bytes(world).hash(&mut hasher);
    Some(hasher.finish())
}

/// Loads the file at `path`, if it came from `source`.
fn resume(path: &Path, source: World) -> Result<(BakedWorld, Resumed), SaveFault> {
    let load = |loader: Loader| loader.open(path).map_err(|error| unreadable(error.fault));
    // Regions' tables are most of a world's memory, so the two worlds never have theirs at once.
    let found = load(Loader::new().lazily())?;
    let relation = found.relation_to(&source).map_err(unsavable)?;
    let found = found.with_origin(&source).map_err(unsavable)?;
    let world = match relation {
        Relation::Same => source,
        Relation::Edited | Relation::LikelyEdited => {
            drop(source);
            load(Loader::new())?.into_world()
        }
        _ => return Err(SaveFault::OtherWorld),
    };
    let is_certain = relation != Relation::LikelyEdited;
    let resumed = Resumed { version: world.version(), is_certain };
    Ok((found.with_world(world), resumed))
}

fn unreadable(cause: impl Into<FileError>) -> SaveFault {
    SaveFault::Unreadable(Box::new(cause.into()))
}

fn unsavable(cause: impl Into<FileError>) -> SaveFault {
    SaveFault::Unsavable(Box::new(cause.into()))
}

/// The hash of a file's bytes, or none if there is no file. Its time would not do: a backup tool
/// may change that alone.
fn hash_of(path: &Path) -> io::Result<Option<u64>> {
    let mut file = match File::open(path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(None),
        file => file?,
    };
    let (mut hasher, mut block) = (DefaultHasher::new(), Vec::new());
    while (&mut file).take(BLOCK).read_to_end(&mut block)? > 0 {
        hasher.write(&block);
        block.clear();
    }
    Ok(Some(hasher.finish()))
}
