//! Deciding which sectors a world has: those around some points, and those that answers have lacked.

use std::collections::BTreeMap;
use std::task::Poll;

use wayfold_core::glam::Vec3Swizzles;
use wayfold_core::internal::LeanSort;
use wayfold_core::{Bounds, NotLoaded, Sector, Vec3};
use wayfold_query::internal::snapshot;
use wayfold_query::{LoadedSector, World};

use super::{SectorFile, SectorRead};
use crate::{Fault, FileError};

/// For how many ticks a sector that was requested is kept whatever the budget, so that whoever asked can ask again.
const GRACE: u64 = 64 * IDLE_TICKS;

/// The ticks of an update in which no requested sector is due. Any other is one tick, since the first sectors of a question
/// are of no use before its last.
const IDLE_TICKS: u64 = 16;

/// A place around which the world is to be loaded, such as a player or a camera.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PointOfInterest {
    /// Where it is. Its height plays no part.
    pub point: Vec3,
    /// How far from it sectors are wanted, in metres.
    pub radius: f32,
}

impl PointOfInterest {
    /// A point and its radius.
    pub fn new(point: impl Into<Vec3>, radius: f32) -> Self {
        Self { point: point.into(), radius }
    }
}

/// What a [`Streamer`] has done to a world.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct StreamReport {
    /// The sectors that have come.
    pub loaded: Vec<Sector>,
    /// Those that have gone.
    pub dropped: Vec<Sector>,
    /// Those that could not be read. Each is tried again only once it is [requested](Streamer::request).
    pub errors: Vec<FileError>,
}

/// Loads and drops the sectors of a streamed world, within a budget of memory.
///
/// It wants the sectors that have been requested, and then those around the points of interest, nearest first, for as
/// far as the budget goes. Others stay until their room is needed, and then go in the order in which they were last wanted.
#[derive(Debug)]
pub struct Streamer {
    file: SectorFile,
    budget: usize,
    points: Vec<PointOfInterest>,
    notes: BTreeMap<Sector, Note>,
    /// It counts the ticks of updates, and answers.
    now: u64,
    reading: Option<SectorRead>,
}

/// What is known of a sector that has been wanted.
#[derive(Clone, Copy, Debug, Default)]
struct Note {
    last_wanted: u64,
    /// Until when it is requested.
    kept_until: u64,
    /// The memory that it took when it was last loaded.
    bytes: Option<usize>,
    has_failed: bool,
}

impl Streamer {
    /// A streamer whose world's sectors are to take at most so many bytes. Requested ones may go past that.
    pub fn new(file: SectorFile, budget: usize) -> Self {
        Self { file, budget, points: Vec::new(), notes: BTreeMap::new(), now: 0, reading: None }
    }

    /// The file that it reads.
    pub fn file(&self) -> &SectorFile {
        &self.file
    }

    /// Sets the budget, in bytes.
    pub fn set_budget(&mut self, budget: usize) {
        self.budget = budget;
    }

    /// Names the points of interest, in place of any others. One that is not finite wants nothing.
    pub fn set_points(&mut self, points: impl IntoIterator<Item = PointOfInterest>) {
        self.points.clear();
        self.points
            .extend(points.into_iter().filter(|it| it.point.is_finite() && it.radius >= 0.0));
    }

    /// Asks for the sectors that an answer has lacked. They come before any others, and stay for 64 updates, or
    /// longer while other requested ones are still to come.
    pub fn request(&mut self, lacking: &NotLoaded) {
        for &sector in lacking.sectors.iter().filter(|&&it| self.file.grid().index(it).is_some()) {
            let note = self.notes.entry(sector).or_default();
            (note.kept_until, note.has_failed) = (u64::MAX, false);
        }
    }

    /// Brings a world nearer to what is wanted, with about this much [`work`](wayfold_core::work) on this thread. Call it
    /// once a frame. With a budget of 0 it only drops sectors, and leaves the reading of those that are
    /// [due](Self::due) to your own workers.
    pub fn update(&mut self, world: &mut World, mut budget: usize) -> StreamReport {
        let mut is_waiting = false;
        for (&sector, note) in self.notes.iter_mut().filter(|(_, note)| note.kept_until == u64::MAX)
        {
            if world.has_sector(sector) {
                note.kept_until = self.now + GRACE;
            } else {
                is_waiting = true;
            }
        }
        self.now += if is_waiting { 1 } else { IDLE_TICKS };
        let mut report = StreamReport::default();
        while budget > 0
            && let Some(&next) = self.due(world).first()
        {
            let mut read = self
                .reading
                .take()
                .filter(|it| !world.has_sector(it.sector()))
                .unwrap_or_else(|| self.file.begin(next));
            match read.advance(&mut budget) {
                Poll::Pending => self.reading = Some(read),
                Poll::Ready(outcome) => match self.attach(world, read.sector(), outcome) {
                    Ok(()) => report.loaded.push(read.sector()),
                    Err(error) => report.errors.push(error),
                },
            }
        }
        report.dropped = self.make_room(world, 0);
        report
    }

    /// The sectors that are wanted and that a world lacks, the most urgent first.
    pub fn due(&self, world: &World) -> Vec<Sector> {
        let mut wanted = self.wanted(world);
        wanted.retain(|&sector| !world.has_sector(sector));
        wanted
    }

    /// Gives a world what came of [reading](SectorFile::read) a sector. An error is handed back.
    pub fn attach(
        &mut self,
        world: &mut World,
        sector: Sector,
        outcome: Result<LoadedSector, FileError>,
    ) -> Result<(), FileError> {
        let next = outcome.and_then(|loaded| Ok((world.with_sector(&loaded)?, loaded.bytes())));
        let note = self.notes.entry(sector).or_default();
        (note.last_wanted, note.has_failed) = (self.now, next.is_err());
        note.kept_until = note.kept_until.min(self.now + GRACE);
        let (next, bytes) = next?;
        (*world, note.bytes) = (next, Some(bytes));
        Ok(())
    }

    /// Asks a world something, and reads whatever sectors that takes, on this thread. `ask` is called again after each
    /// round of reading, so it must have no other effect. The sectors that one answer takes may go past the budget, until the next.
    pub fn answer<T>(
        &mut self,
        world: &mut World,
        mut ask: impl FnMut(&World) -> T,
    ) -> Result<T, FileError> {
        self.now += 1;
        let mut taken = Vec::new();
        let outcome = loop {
            let sectors = match world.if_loaded(|| ask(world)) {
                Ok(outcome) => break Ok(outcome),
                // It has read some other snapshot, which no sector of this one would help.
                Err(missed) if missed.sectors.iter().all(|&it| world.has_sector(it)) => {
                    break Err(self.file.error(Fault::NotLoaded(missed)));
                }
                Err(missed) => missed.sectors,
            };
            for &sector in &sectors {
                let kept_until = std::mem::replace(
                    &mut self.notes.entry(sector).or_default().kept_until,
                    u64::MAX,
                );
                taken.push((sector, kept_until));
            }
            self.make_room(world, sectors.iter().map(|&it| self.bytes_of(it, world)).sum());
            // An allocator keeps a heap for each thread, and what one frees does not serve another.
            let errors = sectors
                .into_iter()
                .filter_map(|sector| self.attach(world, sector, self.file.read(sector)).err());
            if let Some(error) = errors.reduce(|first, _| first) {
                break Err(error);
            }
        };
        for (sector, kept_until) in taken.into_iter().rev() {
            self.notes.entry(sector).or_default().kept_until = kept_until;
        }
        outcome
    }

    /// The requested sectors, and then those around the points that fit in the budget.
    fn wanted(&self, world: &World) -> Vec<Sector> {
        let is_sound = |sector: &Sector| self.notes.get(sector).is_none_or(|note| !note.has_failed);
        let requested = self
            .notes
            .iter()
            .filter(|(_, note)| note.kept_until > self.now)
            .map(|(&sector, _)| sector);
        let mut wanted: Vec<_> = requested.filter(is_sound).collect();
        let (count, mut bytes) =
            (wanted.len(), wanted.iter().map(|&it| self.bytes_of(it, world)).sum::<usize>());
        for sector in self.around_points(world).filter(is_sound) {
            if wanted[..count].binary_search(&sector).is_err() {
                bytes += self.bytes_of(sector, world);
                if bytes > self.budget {
                    break;
                }
                wanted.push(sector);
            }
        }
        wanted
    }

    /// The sectors within the radius of a point, nearest first.
    fn around_points(&self, world: &World) -> impl Iterator<Item = Sector> + use<> {
        let mut gaps = BTreeMap::new();
        for &PointOfInterest { point, radius } in &self.points {
            let (grid, radius) = (
                self.file.grid(),
                radius.min(world.bounds().union(Bounds::around([point])).size().length()),
            );
            for (sector, shift) in
                snapshot(world).topology.sectors_in(Bounds::around([point]).grown(radius))
            {
                let (Bounds { min, max }, point) = (grid.bounds(sector), (point + shift).xz());
                let gap = point.distance(point.clamp(min.xz(), max.xz()));
                if gap <= radius {
                    gaps.entry(sector)
                        .and_modify(|least: &mut f32| *least = gap.min(*least))
                        .or_insert(gap);
                }
            }
        }
        let mut gaps = Vec::from_iter(gaps);
        gaps.lean_sort_by(|a, b| a.1.total_cmp(&b.1));
        gaps.into_iter().map(|(sector, _)| sector)
    }

    /// The memory that a sector takes. One that has never been loaded is guessed to be like those that a world has.
    fn bytes_of(&self, sector: Sector, world: &World) -> usize {
        let like =
            || snapshot(world).pages().and_then(|pages| pages.bytes().checked_div(pages.count()));
        self.notes.get(&sector).and_then(|note| note.bytes).or_else(like).unwrap_or(0)
    }

    /// Drops sectors that are not wanted until so many more bytes fit in the budget, and returns them.
    fn make_room(&mut self, world: &mut World, bytes: usize) -> Vec<Sector> {
        let (wanted, mut dropped) = (self.wanted(world), Vec::new());
        wanted
            .iter()
            .for_each(|&sector| self.notes.entry(sector).or_default().last_wanted = self.now);
        let is_full = |world: &World| world.sector_bytes().saturating_add(bytes) > self.budget;
        if is_full(world) {
            let last_wanted = |sector| self.notes.get(&sector).map_or(0, |note| note.last_wanted);
            let mut spare: Vec<_> = world
                .loaded_sectors()
                .map(|it| it.sector())
                .filter(|it| !wanted.contains(it))
                .collect();
            spare.lean_sort_by_key(|&sector| std::cmp::Reverse(last_wanted(sector)));
            while is_full(world)
                && let Some(sector) = spare.pop()
            {
                *world = world.without_sector(sector);
                dropped.push(sector);
            }
        }
        dropped
    }
}
