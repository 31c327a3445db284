//! Levels that are built for a file, and are never all in memory.
//!
//! Zones are built in reading order, and a window takes six rows of the level below. So those rows are recalled from the
//! spool for each batch, and every other zone is put away.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::ops::Range;

use glam::IVec2;
use wayfold_core::Spool;
use wayfold_core::internal::Spooled;
use wayfold_core::internal::bytes::{Reader, Writer};

use super::store::write_runs;
use super::{Built, LevelBuilder, Levels};
use crate::hierarchy::Hierarchy;
use crate::hierarchy::zones::{read_zone, write_zone};

/// Levels whose zones are in a spool.
#[derive(Debug)]
pub struct SpooledLevels {
    builder: LevelBuilder,
    spool: Spool,
    /// By index, each zone that has been put away, and the memory that it took.
    zones: Vec<Option<(Spooled, usize)>>,
    /// Those that have been built and are in memory.
    held: BTreeSet<usize>,
}

impl SpooledLevels {
    /// As [`LevelBuilder::new`], for a basis without voids.
    pub fn new(basis: &Hierarchy, earlier: &Hierarchy, spool: &Spool) -> Self {
        let builder = LevelBuilder::new(basis, Some(earlier));
        let zones = vec![None; builder.levels.layout.zone_count()];
        Self { builder, spool: spool.clone(), zones, held: BTreeSet::new() }
    }

    /// How many zones are left to build.
    pub fn zones_left(&self) -> usize {
        self.builder.zones_left()
    }

    /// As [`LevelBuilder::finish_batch`]. Some zones must be left.
    pub fn finish_batch(&mut self) -> io::Result<usize> {
        let batch = self.builder.next_batch();
        self.hold(self.parts_of([batch[0], batch[batch.len() - 1]]))?;
        self.held.extend(batch);
        let count = self.builder.finish_batch();
        if self.zones_left() == 0 {
            self.hold(0..0)?;
        }
        Ok(count)
    }

    /// Writes what a hierarchy with these levels would store of them.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(&Writer::collect(|out| self.levels().write_layout(out)))?;
        (0..self.zones.len()).try_for_each(|index| {
            let built = self.recall(index)?;
            out.write_all(&Writer::collect(|out| write_runs(built.as_ref(), out)))
        })
    }

    /// The levels, with none of their zones.
    pub(crate) fn levels(&self) -> &Levels {
        &self.builder.levels
    }

    /// A zone as [`write_zone`] writes it.
    pub(crate) fn bytes_of(&self, index: usize) -> io::Result<Vec<u8>> {
        self.zones[index].as_ref().expect("only zones that have been built are read").0.read()
    }

    pub(crate) fn recall(&self, index: usize) -> io::Result<Option<Built>> {
        read_zone(&mut Reader::new(&self.bytes_of(index)?)).map_err(io::Error::other)
    }

    /// The memory that the zones of a level and of those above would take.
    pub(crate) fn bytes_from(&self, level: usize) -> usize {
        self.zones[self.levels().layout.index(level, IVec2::ZERO)..]
            .iter()
            .flatten()
            .map(|zone| zone.1)
            .sum()
    }

    /// The rows of the level below that go into the zones between two indices.
    fn parts_of(&self, ends: [usize; 2]) -> Range<usize> {
        let layout = &self.levels().layout;
        let [(level, first), (_, last)] = ends.map(|index| layout.place(index));
        let Some(below) = level.checked_sub(1) else { return 0..0 };
        let [start, end] =
            [2 * first.y - 2, 2 * last.y + 4].map(|row| layout.index(below, IVec2::Y * row.max(0)));
        start..end.min(layout.index(level, IVec2::ZERO))
    }

    /// Has just these zones in memory, of those that have been built.
    fn hold(&mut self, wanted: Range<usize>) -> io::Result<()> {
        let before = std::mem::replace(&mut self.held, wanted.clone().collect());
        for index in wanted.clone().filter(|index| !before.contains(index)) {
            let built = self.recall(index)?;
            self.builder.levels.zones.set(index, built);
        }
        for index in before.into_iter().filter(|index| !wanted.contains(index)) {
            let built = self.builder.levels.zones.entry(index).take();
            // Shedding is all that changes a zone once it is built.
            if self.zones[index].is_none() || built.as_ref().is_some_and(Built::is_shed) {
                let bytes = Writer::collect(|out| write_zone(built.as_ref(), None, out));
                self.zones[index] = Some((
                    Spooled::new(&self.spool, &bytes)?,
                    built.as_ref().map_or(0, Built::bytes),
                ));
            }
        }
        Ok(())
    }
}
