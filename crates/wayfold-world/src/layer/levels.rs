//! A layer's levels, which are of the world without its obstacles.

use std::sync::Arc;

use wayfold_core::internal::{Cancelled, Reporter};
use wayfold_region::Hierarchy;
use wayfold_region::internal::{HierarchyExt, LevelBuilder};

use super::{Layer, Update};

impl Layer {
    /// The layer without its obstacles and its levels.
    pub(crate) fn bare(&self) -> Self {
        match &self.bare {
            Some(bare) => Self::clone(bare),
            None if self.topology.obstacles.all.is_empty() => self.clone(),
            None => {
                Update::between(self, &Arc::new(self.topology.without_obstacles())).finish().layer
            }
        }
    }

    /// The same, if it has levels.
    pub(crate) fn kept_bare(&self) -> Option<&Self> {
        self.bare.as_deref()
    }

    /// That with its levels, and with no landmarks.
    pub(crate) fn bare_with_levels(&self) -> Option<Self> {
        let bare = self.kept_bare()?;
        Some(bare.clone().with_levels_of(&self.hierarchy, bare.clone()).without_landmarks())
    }

    /// Whether it has levels that an edit has left incomplete.
    pub(crate) fn lacks_zones(&self) -> bool {
        self.hierarchy.has_levels() && !self.hierarchy.has_all_levels()
    }

    /// Takes the levels in some bytes, or builds them if those do not fit.
    pub(crate) fn with_stored_levels(self, bytes: &[u8]) -> Self {
        let bare = self.bare();
        let stored = bare.hierarchy.with_stored_levels(bytes);
        self.with_levels_of(
            &stored.unwrap_or_else(|| LevelBuilder::new(&bare.hierarchy, None).finish()),
            bare,
        )
    }

    /// Takes the levels that some hierarchy has, as far as they hold here. `bare` is as [`Self::bare`] gives it.
    pub(crate) fn with_levels_of(self, other: &Hierarchy, bare: Self) -> Self {
        Self {
            hierarchy: self.hierarchy.with_levels_of(other, &bare.hierarchy),
            bare: Some(Arc::new(bare)),
            ..self
        }
    }

    /// Builds levels on all cores, and reports each zone.
    pub(crate) fn with_new_levels(self, reporter: &Reporter<'_>) -> Result<Self, Cancelled> {
        let bare = self.bare();
        let mut builder = LevelBuilder::new(&bare.hierarchy, None);
        reporter.begin(wayfold_core::Stage::Levels, builder.zones_left())?;
        while builder.zones_left() > 0 {
            reporter.advance(builder.finish_batch())?;
        }
        Ok(self.with_levels_of(&builder.finish(), bare))
    }

    /// Follows an edit that has changed more than obstacles, with a new basis.
    pub(super) fn rebased(mut self) -> Self {
        let Some(before) = self.bare.take() else { return self };
        let levels = self.hierarchy.clone();
        self.hierarchy = self.hierarchy.without_levels();
        let bare = match self.topology.obstacles.all.is_empty() {
            true => self.clone(),
            false => {
                Update::between(&before, &Arc::new(self.topology.without_obstacles()))
                    .finish()
                    .layer
            }
        };
        if self.topology.lacks_sectors() { self } else { self.with_levels_of(&levels, bare) }
    }
}
