//! Measuring landmarks again and building the zones that levels lack, a slice at a time.
//!
//! Both are of the world without its obstacles, so moving those never spoils them.

use std::sync::Arc;
use std::task::Poll;

use wayfold_core::work;
use wayfold_region::Hierarchy;
use wayfold_region::internal::{HierarchyExt, LandmarkBuilder, LevelBuilder};

use super::{Change, Snapshot};
use crate::layer::{Layer, Update};
use crate::topology::Topology;

/// The work of a refresh, one named profile after another.
#[derive(Debug)]
pub struct Refresh {
    /// The world without its obstacles.
    bare: Arc<Topology>,
    /// Whether a profile that has no levels gets them.
    adds_levels: bool,
    /// The last is the one that is being worked on.
    due: Vec<Arc<Layer>>,
    stage: Option<Stage>,
    /// Each layer without its obstacles, and a hierarchy with its levels.
    done: Vec<(Layer, Option<Hierarchy>)>,
}

#[derive(Debug)]
enum Stage {
    Clearing(Box<Update>),
    Landmarks(Box<(Layer, LandmarkBuilder)>),
    Levels(Box<(Layer, LevelBuilder)>),
}

impl Refresh {
    /// Starts on every named profile of a whole snapshot.
    pub fn new(snapshot: &Snapshot, adds_levels: bool) -> Self {
        let due = snapshot.profiles.named.iter().map(|named| Arc::clone(&named.1)).collect();
        Self {
            bare: Arc::new(snapshot.topology.without_obstacles()),
            adds_levels,
            due,
            stage: None,
            done: Vec::new(),
        }
    }

    /// Does about this much [`work`], and at least one step.
    pub fn resume(&mut self, budget: usize) -> Poll<()> {
        let mut spent = 0;
        while spent < budget.max(1) {
            let left = budget.saturating_sub(spent);
            spent += match &mut self.stage {
                Some(Stage::Clearing(update)) if !update.is_done() => update.advance(left),
                Some(Stage::Landmarks(both)) if !both.1.is_done() => both.1.advance(left),
                Some(Stage::Levels(both)) if both.1.zones_left() > 0 => both.1.advance(left),
                _ => {
                    if !self.next_stage() {
                        return Poll::Ready(());
                    }
                    work::REGION
                }
            };
        }
        Poll::Pending
    }

    /// Does any work that is left, and returns the snapshot after `latest`, with what still holds there.
    #[must_use]
    pub fn finish(mut self, latest: &Snapshot) -> Snapshot {
        if !Arc::ptr_eq(&self.bare.settings, &latest.topology.settings) {
            return latest.clone();
        }
        while self.next_stage() {}
        let profiles = latest.profiles.next(|layer| {
            let Some((done, levels)) =
                self.done.iter().find(|done| Arc::ptr_eq(&done.0.profile, &layer.profile))
            else {
                return layer.clone();
            };
            let own = Update::between(done, &latest.topology).finish().layer;
            let layer = if own.hierarchy.has_landmarks() {
                layer.clone().with_landmarks_of(&own)
            } else {
                layer.clone()
            };
            match levels {
                Some(levels) => layer.with_levels_of(levels, own.bare()),
                None => layer,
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
        let Some(due) = self.due.last().cloned() else { return false };
        let wants_levels = self.adds_levels || due.hierarchy.has_levels();
        let build_levels = |bare: Layer| {
            let builder = LevelBuilder::new(&bare.hierarchy, Some(&due.hierarchy));
            Some(Stage::Levels(Box::new((bare, builder))))
        };
        self.stage = match self.stage.take() {
            None => Some(Stage::Clearing(Box::new(Update::between(
                due.kept_bare().unwrap_or(&due),
                &self.bare,
            )))),
            Some(Stage::Clearing(update)) => {
                let bare = update.finish().layer;
                // If it is for the levels that it was asked, the landmarks are left alone.
                let is_for_levels =
                    due.lacks_zones() || self.adds_levels && !due.hierarchy.has_levels();
                if is_for_levels
                    && bare.hierarchy.has_fresh_landmarks()
                    && due.hierarchy.has_fresh_landmarks()
                {
                    build_levels(bare)
                } else {
                    let (count, is_symmetric) = (
                        self.bare.settings.tuning.landmarks,
                        self.bare.is_symmetric(&bare.profile),
                    );
                    let builder = LandmarkBuilder::new(&bare.hierarchy, count, is_symmetric);
                    Some(Stage::Landmarks(Box::new((bare, builder))))
                }
            }
            Some(Stage::Landmarks(both)) if wants_levels => {
                build_levels(both.0.with_landmarks(both.1.finish()))
            }
            Some(Stage::Landmarks(both)) => {
                self.end_layer(both.0.with_landmarks(both.1.finish()), None)
            }
            Some(Stage::Levels(both)) => self.end_layer(both.0, Some(both.1.finish())),
        };
        true
    }

    fn end_layer(&mut self, bare: Layer, levels: Option<Hierarchy>) -> Option<Stage> {
        self.due.pop();
        self.done.push((bare, levels));
        None
    }
}
