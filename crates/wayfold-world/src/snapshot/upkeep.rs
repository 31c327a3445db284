//! The tables that an edit may leave for later. Answers are right without them, only slower.

use std::task::Poll;

use wayfold_core::internal::{Cancelled, ChunkTree, Reporter};
use wayfold_core::{RegionId, work};
use wayfold_region::internal::{HierarchyExt, LevelRepair};

use super::Snapshot;
use crate::layer::build_tables;

/// A bit for each region whose tables an edit has put off.
#[derive(Clone, Debug, Default)]
pub(crate) struct MissingTables(ChunkTree<u64>);

impl MissingTables {
    /// The regions must come by rising id.
    pub(crate) fn add(&mut self, regions: &[RegionId]) {
        let words = regions.last().map_or(0, |last| last.index() / 64 + 1);
        if self.0.len() < words {
            let old =
                std::mem::replace(&mut self.0, ChunkTree::sparse(0, words.next_power_of_two()));
            old.held().filter(|word| *word.1 != 0).for_each(|(at, &bits)| *self.0.entry(at) = bits);
        }
        regions
            .iter()
            .for_each(|region| *self.0.entry(region.index() / 64) |= 1 << (region.0 % 64));
    }

    /// The first region, from this word on.
    fn first(&self, word: usize) -> Option<RegionId> {
        let word = self.0.held_from(word).find(|&word| self.0[word] != 0)?;
        Some(RegionId(64 * word as u32 + self.0[word].trailing_zeros()))
    }

    fn remove(&mut self, region: RegionId) {
        *self.0.entry(region.index() / 64) &= !(1 << (region.0 % 64));
        self.0.release(region.index() / 64, |&bits| bits == 0);
    }
}

impl Snapshot {
    /// Counts every table as put off.
    pub(crate) fn put_off_tables(&mut self) {
        for (_, layer) in &self.profiles.named {
            self.missing_tables.add(&Vec::from_iter(layer.hierarchy.region_ids()));
        }
    }

    /// Builds tables that an edit has put off, for about this much [`work`] and at least one table.
    pub fn build_tables(&mut self, budget: usize) -> Poll<()> {
        let (mut spent, mut word) = (0, 0);
        while let Some(region) = self.missing_tables.first(word) {
            for (_, layer) in &self.profiles.named {
                if spent >= budget.max(1) {
                    return Poll::Pending;
                }
                let is_there = region.index() < layer.hierarchy.region_count();
                spent += work::TABLE * usize::from(is_there && layer.hierarchy.build_table(region));
            }
            self.missing_tables.remove(region);
            word = region.index() / 64;
        }
        Poll::Ready(())
    }

    /// Builds every table that has been put off, on all cores.
    pub fn build_all_tables(&mut self, reporter: &Reporter<'_>) -> Result<(), Cancelled> {
        build_tables(self.profiles.named.iter().map(|(_, layer)| &**layer), reporter)?;
        self.missing_tables = MissingTables::default();
        Ok(())
    }

    /// Whether an edit has dropped or weakened the landmarks of a named profile, or some of its levels.
    pub fn needs_refresh(&self) -> bool {
        if let Some(pages) = self.pages() {
            return self
                .profiles
                .named
                .iter()
                .any(|(_, layer)| LevelRepair::is_possible(&layer.hierarchy, pages));
        }
        let wants_landmarks = self.topology.settings.tuning.landmarks > 0;
        self.profiles.named.iter().any(|(_, layer)| {
            wants_landmarks && !layer.hierarchy.has_fresh_landmarks() || layer.lacks_zones()
        })
    }
}
