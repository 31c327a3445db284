//! The work that an edit may leave for later: tables, and landmarks. Answers are right without
//! either, only slower.

use std::sync::Arc;
use std::task::Poll;

use wayfold_core::internal::ChunkTree;
use wayfold_core::{RegionId, work};
use wayfold_region::internal::{HierarchyExt, LandmarkBuilder};

use super::{Change, Topology};
use crate::World;
use crate::layer::{Layer, Update};

/// A bit for each region whose tables an edit has put off.
#[derive(Clone, Debug, Default)]
pub(crate) struct Unbuilt(ChunkTree<u64>);

impl Unbuilt {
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

impl World {
    /// Builds tables that [`Edit::commit_lazily`](crate::Edit::commit_lazily) has put off, for about
    /// this much [`work`] and at least one table. It is ready when none is left. No answer changes.
    pub fn build_tables(&mut self, budget: usize) -> Poll<()> {
        let (mut spent, mut word) = (0, 0);
        while let Some(region) = self.unbuilt.first(word) {
            for (_, layer) in &self.profiles.named {
                if spent >= budget.max(1) {
                    return Poll::Pending;
                }
                spent += work::TABLE * usize::from(layer.hierarchy.build_table(region));
            }
            self.unbuilt.remove(region);
            word = region.index() / 64;
        }
        Poll::Ready(())
    }

    /// Whether an edit has dropped the landmarks of a named profile, so that long routes would be
    /// quicker after a [`Self::refresh`].
    pub fn needs_refresh(&self) -> bool {
        let lacks = |(_, layer): &(_, Arc<Layer>)| !layer.hierarchy.has_landmarks();
        self.topology.settings.tuning.landmarks > 0 && self.profiles.named.iter().any(lacks)
    }

    /// Starts on new landmarks, to be measured a slice at a time. That is also worth doing after
    /// edits that raised many costs: the old ones still hold, but know nothing of the new walls.
    pub fn refresh(&self) -> Refresh {
        let mut bare = Topology::clone(&self.topology);
        for (id, _) in self.topology.obstacles.all.iter() {
            bare.obstacles.remove(id, bare.graphs.terrain_mut());
        }
        let due = self.profiles.named.iter().map(|named| &named.1);
        Refresh { bare: Arc::new(bare), due: due.cloned().collect(), stage: None, done: Vec::new() }
    }

    /// The next world, with new landmarks measured at once.
    #[must_use]
    pub fn refreshed(&self) -> Self {
        self.refresh().finish(self)
    }
}

/// The work of giving a world landmarks again, after an edit that made some way cheaper. The world
/// may be edited meanwhile. They are measured without its obstacles, so moving those never spoils
/// them.
///
/// ```
/// # use wayfold_query::core::OrientedBox;
/// # use wayfold_query::terrain::{Heightfield, Terrain};
/// # use wayfold_query::World;
/// let mut terrain = Terrain::new(Heightfield::flat(64, 64)?);
/// let wall = terrain.add_occluder(OrientedBox::new([30.0, 1.0, 20.0], [1.0, 2.0, 30.0]))?;
/// let mut edit = World::from_terrain(terrain)?.edit();
/// edit.remove_occluder(wall);
/// let (mut world, report) = edit.commit()?;
/// assert!(report.dropped_landmarks && world.needs_refresh());
///
/// let mut refresh = world.refresh();
/// while refresh.resume(5_000).is_pending() {
///     // The rest of the frame goes here.
/// }
/// world = refresh.finish(&world);
/// assert!(!world.needs_refresh());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Refresh {
    /// The world without its obstacles.
    bare: Arc<Topology>,
    due: Vec<Arc<Layer>>,
    stage: Option<Stage>,
    done: Vec<Layer>,
}

#[derive(Debug)]
enum Stage {
    Clearing(Box<Update>),
    Surveying(Box<(Layer, LandmarkBuilder)>),
}

impl Refresh {
    /// Does about this much [`work`], and at least one step.
    pub fn resume(&mut self, budget: usize) -> Poll<()> {
        let mut spent = 0;
        while spent < budget.max(1) {
            let left = budget.saturating_sub(spent);
            spent += match &mut self.stage {
                Some(Stage::Clearing(update)) if !update.is_done() => update.advance(left),
                Some(Stage::Surveying(both)) if !both.1.is_done() => both.1.advance(left),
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

    /// Does any work that is left, and returns the next world after `latest`, which is the one that
    /// it began on or any later. If some way has become cheaper since then, that world still
    /// [needs a refresh](World::needs_refresh).
    #[must_use]
    pub fn finish(mut self, latest: &World) -> World {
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
        World {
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
                let survey = LandmarkBuilder::new(&layer.hierarchy, count, is_symmetric);
                self.stage = Some(Stage::Surveying(Box::new((layer, survey))));
            }
            Some(Stage::Surveying(both)) => self.done.push(both.0.with_surveyed(both.1.finish())),
            None => {
                let Some(layer) = self.due.pop() else { return false };
                self.stage = Some(Stage::Clearing(Box::new(Update::between(&layer, &self.bare))));
            }
        }
        true
    }
}
