//! The costs from and to each landmark, as a hierarchy keeps them.

use std::sync::Arc;

use wayfold_core::internal::ChunkTree;
use wayfold_core::internal::partition::Local;
use wayfold_core::internal::table::{Block, Lanes};
use wayfold_core::{Direction, RegionId};

use super::Hierarchy;
use crate::region::Region;

#[derive(Clone, Debug, Default)]
pub(crate) struct Landmarks {
    /// For each region, its columns one after another.
    pub(crate) columns: ChunkTree<Arc<[Block]>>,
    /// For each bound that a search may use, its column and its direction. Where costs are the same
    /// both ways, one column serves two bounds.
    pub(crate) bounds: Arc<[(usize, Direction)]>,
    /// In a sparse hierarchy, the revision whose portals the columns are lined up with.
    pub(crate) measured_on: Option<Arc<Hierarchy>>,
}

impl Landmarks {
    #[inline]
    pub(crate) fn of(&self, region: RegionId) -> &[Block] {
        self.columns.get(region.index()).map_or(&[], |columns| columns)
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
        let Some(measured_on) = &self.measured_on else { return self.of(id) };
        let measured = measured_on.regions.get(id.index()).unwrap_or(region);
        if std::ptr::eq(measured, region) {
            return self.of(id);
        }
        let originals = hierarchy.originals(region);
        if originals.is_empty() && measured.outline.portals() == region.outline.portals() {
            return self.of(id);
        }
        self.line_up(id, measured, (region, originals), buffer);
        buffer
    }

    /// Moves a region's values to the slots of its new portals. If a portal has no value, all the
    /// landmarks are dropped.
    pub(crate) fn move_to_new_portals(
        &mut self,
        id: RegionId,
        before: Option<&Region>,
        (region, originals): (&Region, &[Local]),
    ) {
        if self.bounds.is_empty() || self.measured_on.is_some() && region.is_vacant() {
            return;
        }
        let measured = self
            .measured_on
            .as_ref()
            .map_or(before, |measured_on| measured_on.regions.get(id.index()));
        let measured = measured
            .filter(|measured| (measured.graph, measured.number) == (region.graph, region.number));
        let mut portals = region.outline.portals().iter().filter(|&&portal| portal != Local::NONE);
        let (vacant, mut columns) = (Region::default(), Vec::new());
        let measured = measured.unwrap_or(&vacant);
        if !portals.all(|&portal| self.source(measured, originals, portal).is_some()) {
            *self = Self::default();
        } else if self.measured_on.is_none() {
            self.line_up(id, measured, (region, originals), &mut columns);
            *self.columns.entry(id.index()) = columns.into();
        }
    }

    /// Writes the columns that were measured for the portals of `measured`, for those of `region`.
    fn line_up(
        &self,
        id: RegionId,
        measured: &Region,
        (region, originals): (&Region, &[Local]),
        out: &mut Vec<Block>,
    ) {
        let old = self.of(id).chunks(measured.outline.blocks().max(1));
        let blocks = region.outline.blocks();
        out.clear();
        out.resize(old.len() * blocks, Block::ZERO);
        for (slot, &portal) in region.outline.portals().iter().enumerate() {
            let Some(source) = self.source(measured, originals, portal) else { continue };
            for (new, old) in out.chunks_mut(blocks).zip(old.clone()) {
                *new.lane_mut(slot) = old.lane(source);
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

    /// Records that the landmarks were measured on `hierarchy`, if it is sparse.
    pub(crate) fn tied_to(self, hierarchy: &Hierarchy) -> Self {
        let is_tied = hierarchy.is_sparse && !self.bounds.is_empty();
        Self {
            measured_on: is_tied.then(|| Arc::new(hierarchy.clone().without_landmarks())),
            ..self
        }
    }

    /// The address and size of each allocation.
    pub(crate) fn allocations(&self) -> impl Iterator<Item = (*const (), usize)> + '_ {
        self.columns.iter().map(|own| (Arc::as_ptr(own).cast(), size_of_val(&**own) + 32))
    }
}

impl Hierarchy {
    /// See [`Partition::originals`](wayfold_core::internal::partition::Partition::originals).
    pub(crate) fn originals(&self, region: &Region) -> &[Local] {
        if region.is_vacant() { &[] } else { self.partition(region).originals(region.number) }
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
