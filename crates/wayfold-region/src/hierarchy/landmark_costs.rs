//! The costs from and to each landmark, as a hierarchy keeps them.

use std::sync::Arc;

use wayfold_core::partition::Local;
use wayfold_core::table::{Block, Lanes};
use wayfold_core::{ChunkTree, Direction, RegionId};

use super::Hierarchy;
use crate::region::Region;

#[derive(Clone, Debug, Default)]
pub(crate) struct Landmarks {
    /// For each region, its columns one after another.
    pub(crate) columns: ChunkTree<Arc<[Block]>>,
    /// Which column holds which way's costs. Where costs are the same both ways, one holds both.
    pub(crate) readings: Arc<[(usize, Direction)]>,
    /// If it is sparse, the hierarchy that they were measured on and are lined up with.
    pub(crate) basis: Option<Arc<Hierarchy>>,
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
        id: RegionId,
        region: &Region,
        buffer: &'a mut Vec<Block>,
    ) -> &'a [Block] {
        let Some(basis) = &self.basis else { return self.of(id) };
        let then = basis.regions.get(id.index()).unwrap_or(region);
        if std::ptr::eq(then, region) || then.outline.portals() == region.outline.portals() {
            return self.of(id);
        }
        self.line_up(id, then, region, buffer);
        buffer
    }

    /// Follows a region to its new portals. If one of them has no value, all the landmarks are
    /// dropped.
    pub(crate) fn follow(&mut self, id: RegionId, before: Option<&Region>, region: &Region) {
        if self.readings.is_empty() || self.basis.is_some() && region.is_vacant() {
            return;
        }
        let then = self.basis.as_ref().map_or(before, |basis| basis.regions.get(id.index()));
        let then = then.filter(|then| (then.graph, then.number) == (region.graph, region.number));
        let mut portals = region.outline.portals().iter().filter(|&&portal| portal != Local::NONE);
        let (vacant, mut columns) = (Region::default(), Vec::new());
        let then = then.unwrap_or(&vacant);
        if !portals.all(|&portal| self.source(then, portal).is_some()) {
            *self = Self::default();
        } else if self.basis.is_none() {
            self.line_up(id, then, region, &mut columns);
            *self.columns.entry(id.index()) = columns.into();
        }
    }

    /// Writes the columns that were measured for the portals of `then`, for those of `region`.
    fn line_up(&self, id: RegionId, then: &Region, region: &Region, out: &mut Vec<Block>) {
        let old = self.of(id).chunks(then.outline.blocks().max(1));
        let blocks = region.outline.blocks();
        out.clear();
        out.resize(old.len() * blocks, Block::ZERO);
        for (slot, &portal) in region.outline.portals().iter().enumerate() {
            let Some(source) = self.source(then, portal) else { continue };
            for (new, old) in out.chunks_mut(blocks).zip(old.clone()) {
                *new.lane_mut(slot) = old.lane(source);
            }
        }
    }

    /// The slot of `then` whose values serve for a portal.
    fn source(&self, then: &Region, portal: Local) -> Option<usize> {
        (portal != Local::NONE && !then.is_vacant()).then_some(())?;
        then.outline.slot_of(portal).or_else(|| {
            let partition = self.basis.as_ref()?.partition(then);
            then.outline.slot_of(partition.stand_in(then.number, portal)?)
        })
    }

    /// These, as measured on `hierarchy`.
    pub(crate) fn measured_on(self, hierarchy: &Hierarchy) -> Self {
        let has_basis = hierarchy.is_sparse && !self.readings.is_empty();
        Self { basis: has_basis.then(|| Arc::new(hierarchy.clone().without_landmarks())), ..self }
    }

    /// The address and size of each allocation.
    pub(crate) fn shares(&self) -> impl Iterator<Item = (*const (), usize)> + '_ {
        self.columns.iter().map(|own| (Arc::as_ptr(own).cast(), size_of_val(&**own) + 32))
    }
}

impl Hierarchy {
    /// Drops the landmarks, as one must when some cost has fallen.
    #[must_use]
    #[doc(hidden)]
    pub fn without_landmarks(self) -> Self {
        Self { landmarks: Landmarks::default(), ..self }
    }

    /// Whether searches have landmarks to go by.
    #[doc(hidden)]
    pub fn has_landmarks(&self) -> bool {
        !self.landmarks.readings.is_empty()
    }
}
