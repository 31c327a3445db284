//! The sectors of a streamed world: attaching them, dropping them, and seeing which it has.

use std::sync::Arc;

use wayfold_core::internal::paged::Page;
use wayfold_core::{Bounds, InvalidValue, NotLoaded, Sector, SectorGrid};

use crate::World;

/// A sector that has been read from a baked file, and is ready to be [attached](World::with_sector). A clone shares it.
#[derive(Clone, Debug)]
pub struct LoadedSector(pub(crate) Arc<Page>);

impl LoadedSector {
    /// Which it is.
    pub fn sector(&self) -> Sector {
        self.0.sector()
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        self.0.bytes()
    }
}

impl World {
    /// How it is cut into sectors, if it is streamed.
    pub fn sector_grid(&self) -> Option<&SectorGrid> {
        Some(self.snapshot.pages()?.grid())
    }

    /// The sectors that it has, in reading order. A world that is not streamed has none.
    pub fn loaded_sectors(&self) -> impl Iterator<Item = LoadedSector> + '_ {
        self.snapshot.pages().into_iter().flat_map(|pages| pages.iter().cloned().map(LoadedSector))
    }

    /// Whether it has a sector.
    pub fn has_sector(&self, sector: Sector) -> bool {
        self.snapshot.pages().is_some_and(|pages| pages.page(sector).is_some())
    }

    /// The memory that its sectors take.
    pub fn sector_bytes(&self) -> usize {
        self.snapshot.pages().map_or(0, |pages| pages.bytes())
    }

    /// Whether it has all the sectors over or under a box. A world that is not streamed does.
    pub fn is_loaded(&self, bounds: Bounds) -> bool {
        self.snapshot.topology.sectors_in(bounds).all(|(sector, _)| self.has_sector(sector))
    }

    /// The same world with a sector, which must be of the very file that it was opened from. Its version stays, no route
    /// goes stale, and what edits have changed in the sector is still changed. It takes constant time.
    pub fn with_sector(&self, sector: &LoadedSector) -> Result<Self, InvalidValue> {
        let pages =
            self.snapshot.pages().and_then(|pages| pages.with(&sector.0)).ok_or_else(|| {
                InvalidValue::new(
                    format_args!("sector {}", sector.sector()),
                    "another world's",
                    "this one's",
                )
            })?;
        Ok(self.snapshot.with_pages(&pages).into())
    }

    /// The same world without a sector, whose memory is freed once no other snapshot has it.
    #[must_use]
    pub fn without_sector(&self, sector: Sector) -> Self {
        match self.snapshot.pages().filter(|_| self.has_sector(sector)) {
            Some(pages) => self.snapshot.with_pages(&pages.without(sector)).into(),
            None => self.clone(),
        }
    }

    /// Runs a job on this thread, and throws its outcome away if it has read ground that is not loaded.
    ///
    /// Every method that returns a `Result` does this itself. It is for those that cannot fail, such as a
    /// [`Walker`](crate::Walker)'s or the terrain's, to which such ground is void.
    pub fn if_loaded<T>(&self, job: impl FnOnce() -> T) -> Result<T, NotLoaded> {
        self.snapshot.watch(|| Ok(job()))
    }
}
