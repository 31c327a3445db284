//! A world that is streamed: its sectors come and go, and it says when it lacks some.
//!
//! The mechanism is core's `paged`. A sector has the terrain's chunks with what stands on them, the parcels of the roads
//! and buildings there, and for each named profile its open cells, its navmesh, its landmarks' costs and its lower levels.
//! Links, regions and islands stay in memory, and so does whatever an edit has changed.

mod load;

pub use load::SectorLoad;

use std::sync::Arc;

use wayfold_core::internal::paged::{self, Pages};
use wayfold_core::{Bounds, NotLoaded, Sector};
use wayfold_terrain::internal as terrain;

use crate::Snapshot;
use crate::topology::{Topology, copies};

impl Snapshot {
    /// The sectors that are loaded, if the world is streamed.
    #[inline]
    pub fn pages(&self) -> Option<&Pages> {
        self.topology.pages.as_ref()
    }

    /// The same moment of a streamed world, with other pages of that world.
    #[must_use]
    pub fn with_pages(&self, pages: &Pages) -> Self {
        let topology = Arc::new(self.topology.rebound(pages));
        Self { profiles: Arc::new(self.profiles.rebound(&topology)), topology, ..self.clone() }
    }

    /// Runs a job that reads this world. If it misses any sector, its outcome is that error instead.
    #[inline]
    pub fn watch<T, E: From<NotLoaded>>(&self, job: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        match self.pages() {
            Some(pages) => pages.watch(job)?,
            None => job(),
        }
    }
}

impl Topology {
    /// The sectors over or under a box, on both sides of a seam, each with how far the box is shifted to lie there.
    pub fn sectors_in(&self, bounds: Bounds) -> impl Iterator<Item = (Sector, glam::Vec3)> + '_ {
        self.pages.iter().flat_map(move |pages| {
            let copies = copies(bounds, self.graphs.terrain()).into_iter();
            copies.flat_map(|(bounds, shift)| {
                pages.grid().sectors_in(bounds).map(move |sector| (sector, shift))
            })
        })
    }

    /// Fails unless every sector is loaded, for work that reads the whole world.
    pub fn need_all(&self) -> Result<(), NotLoaded> {
        self.pages.as_ref().map_or(Ok(()), |pages| paged::watch(|| pages.need_all()))
    }

    /// Whether the work in hand has missed a sector.
    #[inline]
    pub fn lacks_sectors(&self) -> bool {
        self.pages.is_some() && paged::are_missing()
    }

    /// The same as an error.
    #[inline]
    pub fn check_sectors(&self) -> Result<(), NotLoaded> {
        if self.lacks_sectors() { paged::check_missing() } else { Ok(()) }
    }

    /// The same topology, to be read from other pages.
    #[must_use]
    pub fn rebound(&self, pages: &Pages) -> Self {
        let mut next = Self { pages: Some(pages.clone()), ..self.clone() };
        next.graphs.terrain_mut().into_iter().for_each(|own| *own = terrain::rebound(own, pages));
        next
    }
}
