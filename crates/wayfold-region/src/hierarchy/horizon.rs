//! A hierarchy that was made from the loaded sectors alone, for a profile that was not baked.
//!
//! Well inside those its regions are the whole world's. Nearer the edge they lack ways, and have none too many. So a search
//! stops when it comes to one of them, and two islands that are not joined may yet be, if both reach there.

use std::fmt;
use std::sync::Arc;

use hashbrown::HashSet;
use wayfold_core::internal::paged::note;
use wayfold_core::{RegionId, Sector};

use super::Hierarchy;
use crate::islands::Islands;

/// The sectors that bear on a region, and are not loaded.
pub(crate) type Lacking = Box<dyn Fn(RegionId) -> Vec<Sector> + Send + Sync>;

pub(crate) struct Horizon {
    /// Regions that are known to lack nothing.
    inside: HashSet<RegionId>,
    lacking: Lacking,
}

impl Horizon {
    pub(crate) fn need(&self, hierarchy: &Hierarchy, id: RegionId) -> bool {
        self.inside.contains(&id) || self.lacking(hierarchy, id).into_iter().map(note).count() == 0
    }

    /// A crossing is closed while either of its ends lacks anything.
    fn lacking(&self, hierarchy: &Hierarchy, id: RegionId) -> Vec<Sector> {
        let crossings = hierarchy
            .regions
            .get(id.index())
            .into_iter()
            .flat_map(|region| region.crossings.iter());
        let ends = crossings.flat_map(|(_, crossing)| [crossing.from, crossing.to]);
        let regions: HashSet<_> = ends.map(|end| hierarchy.region_of(end)).chain([id]).collect();
        regions.into_iter().flat_map(&self.lacking).collect()
    }
}

impl fmt::Debug for Horizon {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Horizon").field("inside", &self.inside.len()).finish_non_exhaustive()
    }
}

impl Hierarchy {
    pub(crate) fn within(self, lacking: Lacking) -> Self {
        let (mut horizon, mut islands) =
            (Horizon { inside: HashSet::new(), lacking }, Islands::new(&self.regions));
        for (id, region) in self.occupied().filter(|(_, region)| !region.sets.is_empty()) {
            match &horizon.lacking(&self, id)[..] {
                [] => _ = horizon.inside.insert(id),
                sectors => region.sets.iter().for_each(|&set| islands.leave_open(set, sectors)),
            }
        }
        Self {
            islands: Arc::new(islands),
            horizon: Some(Arc::new(horizon)),
            is_streamed: true,
            ..self
        }
    }
}
