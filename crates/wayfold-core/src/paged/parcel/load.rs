//! Reading the parcels of one sector.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, PoisonError};

use super::{Loaded, Slot};
use crate::bytes::Records;
use crate::paged::{Page, Pages};
use crate::{Bounds, InvalidValue, Sector};

/// The parcels that it takes to make one sector's page. They stay in memory as long as this does.
pub struct ParcelLoad {
    /// By rising key, each with whether the page is to keep it.
    wanted: Vec<(Arc<Slot>, bool, Option<Loaded>)>,
    /// How many have been seen to.
    done: usize,
}

impl ParcelLoad {
    /// For a sector's own, and the solid ones in some boxes around it.
    pub fn new(pages: &Pages, sector: Sector, window: &[Bounds]) -> Self {
        let register = pages.family().parcels.read().unwrap_or_else(PoisonError::into_inner);
        let parcels_in = |sector| register.by_sector.get(&sector).into_iter().flatten();
        let near = window.iter().flat_map(|&bounds| {
            let all = pages.grid().sectors_in(bounds).flat_map(parcels_in);
            all.filter(move |(_, own)| own.intersects(&bounds)).map(|(slot, _)| (slot, false))
        });
        let mut wanted = BTreeMap::new();
        for (slot, is_own) in near.chain(parcels_in(sector).map(|(slot, _)| (slot, true))) {
            wanted.insert(slot.key, (Arc::clone(slot), is_own, slot.get()));
        }
        Self { wanted: wanted.into_values().collect(), done: 0 }
    }

    /// The keys of the records of [`PARCELS`](super::PARCELS) that it has to read, rising.
    pub fn keys(&self) -> impl Iterator<Item = u64> + '_ {
        self.wanted.iter().filter(|it| it.2.is_none()).map(|it| it.0.key)
    }

    /// Sees to the next parcel, if one is left, and returns the memory that this takes.
    pub fn step(
        &mut self,
        records: &Records<'_>,
        page: &mut Page,
    ) -> Result<Option<usize>, InvalidValue> {
        let Some((slot, is_own, loaded)) = self.wanted.get_mut(self.done) else { return Ok(None) };
        let (contents, bytes) = match loaded {
            Some(loaded) => loaded,
            None => loaded.insert(slot.load(records)?),
        };
        if *is_own {
            page.keep(Arc::clone(contents), *bytes);
        }
        self.done += 1;
        Ok(Some(*bytes))
    }
}

impl fmt::Debug for ParcelLoad {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ParcelLoad").field("done", &self.done).finish_non_exhaustive()
    }
}
