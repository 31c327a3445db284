//! The landmarks' costs at the entries of a zone.
//!
//! A search meets few of a zone's entries, so each has all its costs together, in 16 bits. They are rounded down, so a
//! bound is less one unit.

use std::sync::Arc;

use wayfold_core::Direction;
use wayfold_core::internal::table::{INFINITE, Lanes};

use super::Zone;
use crate::hierarchy::{Hierarchy, UNMEASURED};

/// The unit of the estimates that are of some landmarks.
#[derive(Clone, Debug)]
pub(crate) struct Quantum {
    /// These name the landmarks.
    bounds: Arc<[(usize, Direction)]>,
    pub(crate) units: i32,
    /// How many costs an entry has.
    pub(crate) columns: usize,
}

impl Quantum {
    /// For the landmarks of a hierarchy, in which no finite cost is above `most`.
    pub(super) fn new(hierarchy: &Hierarchy, most: i32) -> Option<Self> {
        let bounds = Arc::clone(&hierarchy.landmarks.bounds);
        let columns = bounds.iter().map(|bound| bound.0 + 1).max()?;
        Some(Self { bounds, units: most / i32::from(u16::MAX) + 1, columns })
    }

    /// The highest finite cost of a landmark in a region.
    pub(super) fn most_in(hierarchy: &Hierarchy, region: wayfold_core::RegionId) -> i32 {
        let costs = hierarchy.landmarks.of(region).iter().flat_map(|block| block.0);
        costs.map(|cost| if cost < INFINITE { cost } else { 0 }).max().unwrap_or(0)
    }

    #[inline]
    pub(crate) fn is_of(&self, hierarchy: &Hierarchy) -> bool {
        Arc::ptr_eq(&self.bounds, &hierarchy.landmarks.bounds)
    }

    /// A cost in these units. One that is out of range gives a lower bound than it might.
    #[inline]
    pub(crate) fn of(&self, cost: i32) -> u16 {
        (cost / self.units).clamp(0, u16::MAX.into()) as u16
    }

    /// The costs at each entry of a zone; or none, if one has not been measured.
    pub(super) fn gather(&self, basis: &Hierarchy, zone: &Zone) -> Arc<[u16]> {
        let (mut costs, mut buffer) =
            (Vec::with_capacity(zone.entries.len() * self.columns), Vec::new());
        for entry in &zone.entries {
            let (id, slot) = basis.portal_of(entry.key);
            let region = basis.region(id);
            let columns = basis
                .landmarks
                .lined_up(basis, id, region, &mut buffer)
                .chunks(region.outline.blocks());
            if columns.len() != self.columns
                || columns.clone().any(|column| column.lane(slot) == UNMEASURED)
            {
                return Arc::default();
            }
            costs.extend(columns.map(|column| self.of(column.lane(slot))));
        }
        costs.into()
    }
}
