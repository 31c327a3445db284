//! The costs from and to each landmark, as a hierarchy keeps them.

use std::sync::Arc;

use wayfold_core::internal::ChunkTree;
use wayfold_core::internal::paged::Paged;
use wayfold_core::internal::partition::Local;
use wayfold_core::internal::table::{Block, INFINITE, LANES, Lanes};
use wayfold_core::{Direction, RegionId};

use super::Hierarchy;
use super::mending::Mended;
use super::savings::Savings;
use crate::region::Region;

/// Stands in each column for a portal that came after the landmarks were measured. No cost is negative.
pub(crate) const UNMEASURED: i32 = -1;

#[derive(Clone, Debug, Default)]
pub(crate) struct Landmarks {
    /// For each region, a lane for the middle value of each column, and then its columns one after another.
    pub(crate) columns: Paged<Arc<[Block]>>,
    /// For each bound that a search may use, its column and its direction. Where costs are the same
    /// both ways, one column serves two bounds.
    pub(crate) bounds: Arc<[(usize, Direction)]>,
    /// In a sparse hierarchy, or one with voids, the revision whose portals the columns are lined up with.
    pub(crate) measured_on: Option<Arc<Hierarchy>>,
    /// The values where graphs have been joined since.
    pub(crate) mended: Option<Arc<Mended>>,
    /// What edits since have taken from the bounds.
    pub(crate) savings: Option<Arc<Savings>>,
}

impl Landmarks {
    /// For a hierarchy, with these bounds and no columns yet.
    pub(crate) fn new(hierarchy: &Hierarchy, bounds: Arc<[(usize, Direction)]>) -> Self {
        let sparse = || ChunkTree::sparse(Arc::default(), hierarchy.region_count());
        let columns = hierarchy.has_voids().then(sparse).unwrap_or_default().into();
        Self { columns, bounds, ..Self::default() }
    }

    #[inline]
    pub(crate) fn of(&self, region: RegionId) -> &[Block] {
        self.stored(region).1
    }

    /// A region's middles and its columns.
    #[inline(always)]
    pub(crate) fn stored(&self, region: RegionId) -> (&[Block], &[Block]) {
        let all = self.columns.get(region.index()).map_or(&[][..], |columns| columns);
        all.split_at_checked(self.column_count().div_ceil(LANES)).unwrap_or_default()
    }

    /// The last column has the last bound.
    #[inline(always)]
    pub(crate) fn column_count(&self) -> usize {
        self.bounds.last().map_or(0, |bound| bound.0 + 1)
    }

    /// Gives a region its columns. The bounds must have been listed.
    pub(crate) fn set(&mut self, id: RegionId, region: &Region, columns: &[Block]) {
        *self.columns.entry(id.index()) = self.with_middles(region, columns);
    }

    /// A region's columns as they are kept.
    pub(crate) fn with_middles(&self, region: &Region, columns: &[Block]) -> Arc<[Block]> {
        let mut middles = Vec::new();
        self.write_middles(region, columns, &mut middles);
        middles.iter().chain(columns).copied().collect()
    }

    /// For each of a region's columns, which are given, the mean of its values.
    #[inline(always)]
    pub(crate) fn middles<'a>(
        &'a self,
        id: RegionId,
        (region, columns): (&Region, &[Block]),
        buffer: &'a mut Vec<Block>,
    ) -> &'a [Block] {
        let (middles, stored) = self.stored(id);
        if std::ptr::eq(stored, columns) {
            return middles;
        }
        self.write_middles(region, columns, buffer);
        buffer
    }

    fn write_middles(&self, region: &Region, columns: &[Block], out: &mut Vec<Block>) {
        out.clear();
        out.resize(self.column_count().div_ceil(LANES), Block::ZERO);
        for (column, values) in columns.chunks(region.outline.blocks().max(1)).enumerate() {
            let values = values.iter().flat_map(|block| block.0).zip(region.outline.portals());
            let known = values.filter(|&(value, &portal)| {
                (0..INFINITE).contains(&value) && portal != Local::NONE
            });
            let (sum, count) =
                known.fold((0, 0), |(sum, count), (value, _)| (sum + i64::from(value), count + 1));
            *out.lane_mut(column) = sum.checked_div(count).map_or(INFINITE, |mean| mean as i32);
        }
    }

    /// Whether a region may be cheaper than it was when they were measured.
    #[inline]
    pub(crate) fn is_outdated_in(&self, region: RegionId) -> bool {
        self.savings.as_ref().is_some_and(|it| it.covers(region))
    }

    /// A region's columns, lined up with its portals. `buffer` is used if they are not so already.
    #[inline(always)]
    pub(crate) fn lined_up<'a>(
        &'a self,
        hierarchy: &Hierarchy,
        id: RegionId,
        region: &Region,
        buffer: &'a mut Vec<Block>,
    ) -> &'a [Block] {
        match self.mended.as_ref().and_then(|mended| mended.of(id)) {
            Some(columns) => columns,
            None => self.as_measured(hierarchy, id, region, buffer),
        }
    }

    /// The same before any mending.
    #[inline(always)]
    pub(super) fn as_measured<'a>(
        &'a self,
        hierarchy: &Hierarchy,
        id: RegionId,
        region: &Region,
        buffer: &'a mut Vec<Block>,
    ) -> &'a [Block] {
        let Some(measured_on) = &self.measured_on else { return self.of(id) };
        let measured = measured_on.regions.get(id.index());
        if measured.is_some_and(|measured| std::ptr::eq(measured, region)) {
            return self.of(id);
        }
        let originals = hierarchy.originals(region);
        if originals.is_empty()
            && measured.is_some_and(|it| it.outline.portals() == region.outline.portals())
        {
            return self.of(id);
        }
        self.line_up(id, measured, (region, originals), buffer);
        buffer
    }

    /// Moves a region's values to the slots of its new portals.
    pub(crate) fn move_to_new_portals(
        &mut self,
        id: RegionId,
        before: Option<&Region>,
        region: (&Region, &[Local]),
    ) {
        if !self.bounds.is_empty() && self.measured_on.is_none() {
            let mut columns = Vec::new();
            self.line_up(id, before, region, &mut columns);
            self.set(id, region.0, &columns);
        }
    }

    /// The landmarks of `lender`, lined up with the portals of another hierarchy of the same graphs.
    fn borrowed(lender: &Hierarchy, hierarchy: &Hierarchy) -> Self {
        let mut landmarks = Self { mended: None, ..lender.landmarks.clone() };
        // Only then can their portals differ.
        if lender.is_sparse || hierarchy.is_sparse {
            for (id, region) in hierarchy.occupied() {
                let (before, originals) =
                    (lender.regions.get(id.index()), hierarchy.originals(region));
                if !originals.is_empty()
                    || before.is_none_or(|it| it.outline.portals() != region.outline.portals())
                {
                    landmarks.move_to_new_portals(id, before, (region, originals));
                }
            }
        }
        landmarks
    }

    /// Writes the columns that were measured for the portals of `measured`, for those of `region`.
    fn line_up(
        &self,
        id: RegionId,
        measured: Option<&Region>,
        (region, originals): (&Region, &[Local]),
        out: &mut Vec<Block>,
    ) {
        let blocks = region.outline.blocks();
        out.clear();
        out.resize(self.column_count() * blocks, Block::ZERO);
        let measured = measured
            .filter(|measured| (measured.graph, measured.number) == (region.graph, region.number));
        let old = self.of(id).chunks(measured.map_or(1, |it| it.outline.blocks().max(1)));
        for (slot, &portal) in
            region.outline.portals().iter().enumerate().filter(|it| *it.1 != Local::NONE)
        {
            match measured.and_then(|measured| self.source(measured, originals, portal)) {
                Some(source) => out
                    .chunks_mut(blocks)
                    .zip(old.clone())
                    .for_each(|(new, old)| *new.lane_mut(slot) = old.lane(source)),
                None => out.chunks_mut(blocks).for_each(|new| *new.lane_mut(slot) = UNMEASURED),
            }
        }
    }

    /// The slot of `measured` whose values serve for a portal.
    fn source(&self, measured: &Region, originals: &[Local], portal: Local) -> Option<usize> {
        let portal = originals.get(portal.index()).copied().unwrap_or(portal);
        (portal != Local::NONE && !measured.is_vacant()).then_some(())?;
        measured.outline.slot_of(portal).or_else(|| {
            let partition = self.measured_on.as_ref()?.partition(measured);
            measured.outline.slot_of(partition.stand_in(measured.number, portal)?)
        })
    }

    /// Records that the landmarks were measured on `hierarchy`, if its portals may go and come back.
    pub(crate) fn tied_to(self, hierarchy: &Hierarchy) -> Self {
        let is_tied = (hierarchy.is_sparse || hierarchy.has_voids()) && !self.bounds.is_empty();
        Self {
            measured_on: is_tied.then(|| Arc::new(hierarchy.clone().without_landmarks())),
            ..self
        }
    }

    /// The address and size of each allocation.
    pub(crate) fn allocations(&self) -> impl Iterator<Item = (*const (), usize)> + '_ {
        let mended = self.mended.iter().flat_map(|mended| mended.columns());
        let columns = self.columns.own().map(|(_, own)| own).chain(mended);
        let columns = columns.map(|own| (Arc::as_ptr(own).cast(), size_of_val(&**own) + 32));
        columns.chain([(std::ptr::from_ref(self).cast(), self.columns.overhead())])
    }
}

impl Hierarchy {
    /// See [`Partition::originals`](wayfold_core::internal::partition::Partition::originals).
    pub(crate) fn originals(&self, region: &Region) -> &[Local] {
        if region.is_vacant() { &[] } else { self.partition(region).originals(region.number) }
    }

    /// Takes the landmarks of a hierarchy of the same graphs, in which nothing costs more.
    pub(crate) fn with_landmarks_from(self, lender: &Self) -> Self {
        let mut own = Self { landmarks: Landmarks::borrowed(lender, &self), ..self };
        let all = own.is_sparse.then(|| own.occupied()).into_iter().flatten().map(|it| it.0);
        if own.mend_landmarks(&Vec::from_iter(all)) || lender.landmarks.mended.is_some() {
            own.measure_savings();
        }
        own
    }

    /// Has the landmarks follow an edit. It has `changed` some regions, which come by rising id, and it is asked which
    /// of those `is_cheaper` than when they were measured. They are dropped if too many are.
    pub(crate) fn with_landmarks_after(
        mut self,
        changed: &[RegionId],
        is_cheaper: impl Fn(&Self, RegionId) -> bool,
    ) -> Self {
        let Some(has_new_savings) = self.list_savings(changed, is_cheaper) else {
            return self.without_landmarks();
        };
        if self.mend_landmarks(changed) || has_new_savings {
            self.measure_savings();
        }
        self
    }

    /// Drops the landmarks, and frees their memory. Routes cost the same, and take longer to find.
    #[must_use]
    pub fn without_landmarks(self) -> Self {
        Self { landmarks: Landmarks::default(), ..self }
    }

    /// Whether the hierarchy has landmarks to guide its searches.
    pub fn has_landmarks(&self) -> bool {
        !self.landmarks.bounds.is_empty()
    }
}
