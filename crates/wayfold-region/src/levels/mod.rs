//! Levels: coarser layers above the regions, which keep only what long routes use.
//!
//! The world is cut into square *zones*, one region wide on the first level and twice as wide on each next. A
//! zone's *window* is itself and the eight zones around it. A route that starts and ends outside the window is,
//! inside it, a best way from its rim to its rim. The zone keeps just the *runs* of those ways through itself. Long
//! routes merge, so on rough ground or among walls a wide zone has few. Each level is worked out from the one below,
//! and the first from the regions' tables and crossings, so this knows no more of a graph than a search does.
//!
//! A search may cross a zone by its runs if no end of the route lies within the windows that went into it. It
//! takes the widest such zone, and near the ends the regions themselves.
//!
//! **Ties** must break alike in every window, or no one route would be kept whole. So each step has a second cost,
//! and all that ties in both is kept: see [`steps`].
//!
//! **Edits.** Levels belong to a *basis*: the hierarchy without obstacles, and with every gate open. Those only
//! raise costs, so a route that is the best in the basis, and meets none, is the best. A search that finds that it
//! meets one treats that place as a third end, and starts again. Any other edit makes a new basis, which lacks the
//! zones that the edit went into. A search goes a level down there, until they are [built](builder) again.

mod builder;
mod repair;
mod spooled;
mod steps;
mod store;
mod way;
mod window;

pub use builder::LevelBuilder;
pub use repair::LevelRepair;
pub use spooled::SpooledLevels;

pub(crate) use crate::hierarchy::zones::{Built, Columns, Home, Key, Layout, Levels, Link, Zone};

use crate::hierarchy::Hierarchy;

impl Hierarchy {
    /// Builds levels above the regions, on all cores. Routes cost the same, and long ones are found sooner. It
    /// takes far longer than the tables did, so give it its [landmarks](Self::with_landmarks) first.
    #[must_use]
    pub fn with_levels(self) -> Self {
        LevelBuilder::new(&self, None).finish()
    }

    /// Drops the levels, and frees their memory.
    #[must_use]
    pub fn without_levels(self) -> Self {
        Self { levels: None, ..self }
    }

    /// Whether it has levels, whole or not.
    pub fn has_levels(&self) -> bool {
        self.levels.is_some()
    }
}
