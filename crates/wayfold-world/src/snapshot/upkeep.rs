//! The work that an edit may leave for later: tables, and landmarks. Answers are right without
//! either, only slower.

use std::sync::Arc;
use std::task::Poll;

use wayfold_core::internal::{Cancelled, ChunkTree, Reporter};
use wayfold_core::{RegionId, work};
use wayfold_region::internal::{HierarchyExt, LandmarkBuilder};

use super::{Change, Snapshot};
use crate::layer::{Layer, Update, build_tables};
use crate::topology::Topology;

/// A bit for each region whose tables an edit has put off.
#[derive(Clone, Debug, Default)]
pub(crate) struct MissingTables(ChunkTree<u64>);

impl MissingTables {
    pub(crate) fn add(&mut self, regions: &[RegionId]) {
        regions
            .iter()
            .for_each(|region| *self.0.entry(region.index() / 64) |= 1 << (region.0 % 64));
    }

    /// The first region, from this word on.
    fn first(&self, word: usize) -> Option<RegionId> {
        let word = (word..self.0.len()).find(|&word| self.0[word] != 0)?;
        Some(RegionId(64 * word as u32 + self.0[word].trailing_zeros()))
    }

    fn remove(&mut self, region: RegionId) {
        *self.0.entry(region.index() / 64) &= !(1 << (region.0 % 64));
    }
}

impl Snapshot {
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

    /// Whether an edit has dropped the landmarks of a named profile.
    pub fn lacks_landmarks(&self) -> bool {
        let lacks = |(_, layer): &(_, Arc<Layer>)| !layer.hierarchy.has_landmarks();
        self.topology.settings.tuning.landmarks > 0 && self.profiles.named.iter().any(lacks)
    }
}

/// The work of measuring landmarks again, which can be done a slice at a time. They are measured
/// without the obstacles, so moving those never spoils them.
#[derive(Debug)]
pub struct LandmarkRefresh {
    /// The world without its obstacles.
    bare: Arc<Topology>,
    due: Vec<Arc<Layer>>,
    stage: Option<Stage>,
    done: Vec<Layer>,
}

#[derive(Debug)]
enum Stage {
    Clearing(Box<Update>),
    Measuring(Box<(Layer, LandmarkBuilder)>),
}

impl LandmarkRefresh {
    /// Starts on every named profile of a snapshot.
    pub fn new(snapshot: &Snapshot) -> Self {
        let bare = snapshot.topology.without_obstacles();
        let due = snapshot.profiles.named.iter().map(|named| &named.1);
        Self { bare: Arc::new(bare), due: due.cloned().collect(), stage: None, done: Vec::new() }
    }

    /// Does about this much [`work`], and at least one step.
    pub fn resume(&mut self, budget: usize) -> Poll<()> {
        let mut spent = 0;
        while spent < budget.max(1) {
            let left = budget.saturating_sub(spent);
            spent += match &mut self.stage {
                Some(Stage::Clearing(update)) if !update.is_done() => update.advance(left),
                Some(Stage::Measuring(both)) if !both.1.is_done() => both.1.advance(left),
                _ => {
                    if self.next_stage() {
                        work::REGION
                    } else {
                        return Poll::Ready(());
                    }
                }
            };
        }
        Poll::Pending
    }

    /// Does any work that is left, and returns the snapshot after `latest`, with those of the new
    /// landmarks that still hold there.
    #[must_use]
    pub fn finish(mut self, latest: &Snapshot) -> Snapshot {
        if !Arc::ptr_eq(&self.bare.settings, &latest.topology.settings) {
            return latest.clone();
        }
        while self.next_stage() {}
        let profiles = latest.profiles.next(|layer| {
            let own = self.done.iter().find(|done| Arc::ptr_eq(&done.profile, &layer.profile));
            let own = own.map(|done| Update::between(done, &latest.topology).finish().layer);
            match own.filter(|own| own.hierarchy.has_landmarks()) {
                Some(own) => layer.clone().with_landmarks_of(&own),
                None => layer.clone(),
            }
        });
        Snapshot {
            profiles: Arc::new(profiles),
            history: latest.history.with(Change::default()),
            ..latest.clone()
        }
    }

    /// Finishes this stage and begins the next. It returns false if all have been done.
    fn next_stage(&mut self) -> bool {
        match self.stage.take() {
            Some(Stage::Clearing(update)) => {
                let layer = update.finish().layer;
                let (count, is_symmetric) =
                    (self.bare.settings.tuning.landmarks, self.bare.is_symmetric(&layer.profile));
                let builder = LandmarkBuilder::new(&layer.hierarchy, count, is_symmetric);
                self.stage = Some(Stage::Measuring(Box::new((layer, builder))));
            }
            Some(Stage::Measuring(both)) => self.done.push(both.0.with_landmarks(both.1.finish())),
            None => {
                let Some(layer) = self.due.pop() else { return false };
                self.stage = Some(Stage::Clearing(Box::new(Update::between(&layer, &self.bare))));
            }
        }
        true
    }
}
