//! How a region comes by its table: for good, or on loan under a memory cap.

use std::ops::Deref;
use std::sync::Arc;

use wayfold_core::RegionId;
use wayfold_core::table::Table;

use super::Hierarchy;
use crate::parallel;
use crate::region::Region;

/// A table that stays while this does.
pub(crate) enum Held<'a> {
    Owned(&'a Table),
    Lent(Arc<Table>),
}

impl Deref for Held<'_> {
    type Target = Table;

    #[inline(always)]
    fn deref(&self) -> &Table {
        match self {
            Self::Owned(table) => table,
            Self::Lent(table) => table,
        }
    }
}

impl Hierarchy {
    /// Builds every table that no search has needed yet, on all cores.
    pub fn build_tables(&self) {
        self.build_tables_of(&(0..self.regions.len() as u32).map(RegionId).collect::<Vec<_>>());
    }

    /// Builds the tables that these regions lack, on all cores if there are many.
    #[doc(hidden)]
    pub fn build_tables_of(&self, regions: &[RegionId]) {
        parallel::map(regions.len(), |at| self.build_table(regions[at]));
    }

    /// Builds a region's table, and says whether it had to. Under a cap, only searches build them.
    #[doc(hidden)]
    pub fn build_table(&self, region: RegionId) -> bool {
        let region = self.regions.get(region.index()).filter(|region| !region.is_vacant());
        self.tables.cap().is_none() && region.is_some_and(|region| self.fetch_table(region).1)
    }

    #[inline(always)]
    pub(crate) fn table<'a>(&self, region: &'a Region) -> Held<'a> {
        match region.table.owned() {
            Some(table) => Held::Owned(table),
            None => self.fetch_table(region).0,
        }
    }

    /// A region's table, and whether it had to be built.
    pub(crate) fn fetch_table<'a>(&self, region: &'a Region) -> (Held<'a>, bool) {
        let slot = &region.table;
        if let Some(table) = slot.owned() {
            return (Held::Owned(table), false);
        }
        let build =
            || self.partition(region).table(region.number, region.outline.portals(), &self.tables);
        if self.tables.cap().is_none() {
            return (Held::Owned(slot.get_or_build(build)), true);
        }
        let kept = slot.lent().upgrade();
        let is_new = kept.is_none();
        let table = kept.inspect(|table| table.touch()).unwrap_or_else(build);
        if is_new {
            *slot.lent() = Arc::downgrade(&table);
        }
        (Held::Lent(table), is_new)
    }
}
