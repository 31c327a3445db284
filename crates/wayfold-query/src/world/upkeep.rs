//! The work that an edit may leave for later: tables, landmarks and levels. Answers are right without
//! them, only slower.

use wayfold_core::NotLoaded;
use wayfold_world::Repair;

use std::task::Poll;

use super::World;

impl World {
    /// Builds tables that [`Edit::commit_lazily`](crate::Edit::commit_lazily) has put off, for about
    /// this much [`work`](wayfold_core::work) and at least one table. It is ready when none is
    /// left. No answer changes.
    pub fn build_tables(&mut self, budget: usize) -> Poll<()> {
        self.snapshot.build_tables(budget)
    }

    /// Whether an edit has weakened or dropped the landmarks of a named profile, or some of its levels, so that long routes would be
    /// quicker after a [`Self::refresh`]. For a streamed world, it is whether one could do
    /// anything with the sectors that are loaded.
    pub fn needs_refresh(&self) -> bool {
        self.snapshot.needs_refresh()
    }

    /// Starts on new landmarks, to be measured a slice at a time. That is also worth doing after
    /// edits that raised many costs: the old ones still hold, but know nothing of the new walls.
    ///
    /// It also repairs the levels. If only those need it, it leaves the landmarks alone. In a streamed world
    /// it always does, and repairs the levels as far as the loaded sectors allow: see [`Refresh::lacking`].
    pub fn refresh(&self) -> Refresh {
        Refresh::new(self, false)
    }

    /// As [`Self::refresh`], and the named profiles get [levels](crate::WorldBuilder::set_levels) if they have none.
    pub fn refresh_with_levels(&self) -> Refresh {
        Refresh::new(self, true)
    }

    /// Whether the named profiles have levels.
    pub fn has_levels(&self) -> bool {
        self.snapshot.profiles.default_layer().hierarchy.has_levels()
    }

    /// The next world, with levels that are built at once, on all cores.
    #[must_use]
    pub fn with_levels(&self) -> Self {
        self.refresh_with_levels().finish(self)
    }

    /// The next world, refreshed at once.
    #[must_use]
    pub fn refreshed(&self) -> Self {
        self.refresh().finish(self)
    }
}

/// The work of giving a world landmarks again, after an edit that made some way cheaper, and of completing its levels. The world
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
/// let (mut world, _) = edit.commit()?;
/// assert!(world.needs_refresh());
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
pub struct Refresh(Work);

#[derive(Debug)]
enum Work {
    Whole(wayfold_world::Refresh),
    Streamed(Repair),
}

impl Refresh {
    fn new(World { snapshot }: &World, adds_levels: bool) -> Self {
        let whole = || Work::Whole(wayfold_world::Refresh::new(snapshot, adds_levels));
        Self(Repair::new(snapshot).map_or_else(whole, Work::Streamed))
    }

    /// The sectors for want of which it has left some of a streamed world's levels as they are, so far. Once they are
    /// loaded, the world [needs](World::needs_refresh) another refresh.
    pub fn lacking(&self) -> Option<NotLoaded> {
        match &self.0 {
            Work::Whole(_) => None,
            Work::Streamed(repair) => repair.lacking(),
        }
    }

    /// Does about this much [`work`](wayfold_core::work), and at least one step.
    pub fn resume(&mut self, budget: usize) -> Poll<()> {
        match &mut self.0 {
            Work::Whole(refresh) => refresh.resume(budget),
            Work::Streamed(repair) => repair.resume(budget),
        }
    }

    /// Does any work that is left, and returns the next world after `latest`, which is the one that
    /// it began on or any later. If some way has become cheaper since then, that world still
    /// [needs a refresh](World::needs_refresh).
    #[must_use]
    pub fn finish(self, latest: &World) -> World {
        match self.0 {
            Work::Whole(refresh) => refresh.finish(&latest.snapshot).into(),
            Work::Streamed(repair) => repair.finish(&latest.snapshot).into(),
        }
    }
}
