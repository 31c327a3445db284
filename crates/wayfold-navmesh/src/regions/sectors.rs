//! Regions whose tiles come and go with sectors.
//!
//! A file has only which squares have tiles, how many nodes those have, and the ways through doors. A sector's tiles
//! are made again from its solids, in the slots that they had, together with the tiles that bear on them.

use std::sync::Arc;

use glam::DVec2;
use wayfold_core::internal::bytes::{Reader, Writer};
use wayfold_core::internal::paged::{Page, Paged, Pages, Shelf};
use wayfold_core::internal::{LeanSort, check, lean_set};
use wayfold_core::{CostScale, InvalidValue, Profile, Sector};

use super::revise::Plans;
use super::{Crossing, CrossingKind, Regions, TilePlan};
use crate::Layer;
use crate::grid::{Square, TILE_SIZE};
use crate::layer::Slots;

/// A tile's steps to its neighbours end at their nodes, whose numbers depend on the tiles beside those.
const WINDOW: f64 = 2.0;

/// How many tiles from a new plan a revision may read: those whose nodes it makes again, and their windows.
const REVISION: f64 = 5.0;

impl Regions {
    /// Writes what stays in memory of regions that have no obstacles.
    pub fn store_outline(&self, out: &mut Writer) {
        let door = |Crossing { id, from, to, cost, kind }| match kind {
            CrossingKind::Door { link, gates } => Some(((id, from, to, cost), link, gates)),
            _ => None,
        };
        out.put(&Vec::from_iter(self.bare.slots[0].iter().map(|(square, _)| square)));
        out.put(&Vec::from_iter(self.totals.iter().map(|tile| (tile.count, tile.least_rate))));
        out.put(&Vec::from_iter(self.crossings().filter_map(door)));
    }

    /// Reads that, as regions with no sector loaded.
    pub fn open(
        input: &mut Reader<'_>,
        profile: &Profile,
        scale: CostScale,
        pages: &Pages,
    ) -> Result<Self, InvalidValue> {
        let (squares, counts): (Vec<Square>, Vec<(u32, f64)>) = input.get()?;
        let mut doors = input.list(|input| {
            let ((id, from, to, cost), link, gates) = input.get()?;
            Ok(Crossing { id, from, to, cost, kind: CrossingKind::Door { link, gates } })
        })?;
        doors.lean_sort_unstable_by_key(|door| door.id);
        let all = || squares.iter().map(|&square| (square, true));
        let baked = Arc::new(Slots::default().changed(0, all()));
        check::that(counts.len() == baked.end(), "the number of tiles", counts.len(), baked.end())?;

        let mut sites = vec![None; baked.end()];
        for (square, slot) in baked.iter() {
            sites[slot] = Some(square.corner() + DVec2::splat(0.5 * TILE_SIZE));
        }
        let (mut own, shelf) = (Self::new(profile, scale)?, Shelf::new(pages, sites.into_iter()));
        own.tiles = Paged::streamed(pages, shelf.twin(pages), Arc::clone(&own.empty));
        own.states = Paged::streamed(pages, shelf.twin(pages), None);
        own.bare.tiles = Paged::streamed(pages, shelf, Arc::clone(own.bare.empty_tile()));
        own.bare.slots =
            [Slots::lasting(baked).changed(0, all()), Slots::lasting(Arc::default())].map(Arc::new);
        (own.layer, own.baked_doors) = (own.bare.clone(), doors.into());
        own.set_totals(counts);
        Ok(own)
    }

    /// The same regions, to be read from other pages.
    #[must_use]
    pub fn on_pages(&self, pages: &Pages) -> Self {
        let mut next = self.clone();
        for layer in [&mut next.layer, &mut next.bare] {
            layer.tiles = layer.tiles.rebound(pages);
        }
        Self { tiles: self.tiles.rebound(pages), states: self.states.rebound(pages), ..next }
    }

    /// The squares whose plans [`Self::fill`] needs for a sector, in order.
    pub fn window_of(&self, sector: Sector) -> Vec<Square> {
        let own: Vec<_> = self.tiles.indices_in(sector).collect();
        let own = self.bare.slots[0].iter().filter(|(_, slot)| own.binary_search(slot).is_ok());
        let around = own.flat_map(|(square, _)| square.around(WINDOW));
        lean_set(around.filter(|&square| self.bare.slot_of(square).is_some())).into_iter().collect()
    }

    /// Gives a page its tiles. These must be the regions that were [opened](Self::open).
    pub fn fill(
        &self,
        page: &mut Page,
        plans: Vec<(Square, Option<TilePlan>)>,
    ) -> Result<(), InvalidValue> {
        let mut window = Self::new(self.bare.profile(), self.scale)?;
        window.bare.slots[0] = Arc::new(Slots::lasting(Arc::clone(&self.bare.slots[0])));
        let (window, slots) =
            (window.revised(plans).0, Vec::from_iter(self.tiles.indices_in(page.sector())));
        for &slot in &slots {
            let [found, expected] =
                [&window, self].map(|it| it.totals.get(slot).map_or(0, |tile| tile.count));
            let holds = found == expected && window.states.get(slot).is_some_and(Option::is_some);
            check::that(holds, "the number of a tile's nodes", found, expected)?;
        }
        let tiles = slots.iter().map(|&slot| Arc::clone(&window.bare.tiles[slot]));
        self.bare.tiles.fill(page, tiles.collect(), |tile| tile.bytes_with_mesh());
        self.tiles.fill(
            page,
            slots.iter().map(|&slot| Arc::clone(&window.tiles[slot])).collect(),
            |_| 0,
        );
        self.states.fill(
            page,
            slots.iter().map(|&slot| window.states[slot].clone()).collect(),
            |state| state.as_ref().and_then(|it| Some(it.bytes(it.bare.as_ref()?))).unwrap_or(0),
        );
        Ok(())
    }

    /// Whether every tile is loaded that a revision by some plans may read. A change to the lasting tiles carves all the
    /// others again.
    pub(super) fn need_around(&self, plans: &Plans) -> bool {
        if !self.tiles.is_streamed() {
            return true;
        }
        let lasting = |plan: Option<&TilePlan>| plan.and_then(TilePlan::lasting_mesh);
        let is_lasting = plans
            .iter()
            .any(|(&square, plan)| lasting(plan.as_deref()) != lasting(self.plan(square)));
        let passing = self
            .states
            .own()
            .filter(|(_, it)| is_lasting && it.as_ref().is_some_and(|it| it.plan.is_passing()));
        let squares =
            plans.keys().copied().chain(passing.map(|(slot, _)| self.layer.tiles[slot].square));
        let slots = squares
            .flat_map(|square| square.around(REVISION))
            .filter_map(|it| self.layer.slot_of(it));
        slots.filter(|&slot| !self.tiles.need(slot)).count() == 0
    }

    /// Has all of each tile that differs from `old` outlast its sector, or none of it if it is as it was baked.
    pub(super) fn keep_edited(&mut self, old: &Self) {
        if !self.tiles.is_streamed() {
            return;
        }
        let layers = [[&self.layer, &old.layer], [&self.bare, &old.bare]];
        let slots = layers.into_iter().flat_map(|[new, old]| new.tiles.unshared(&old.tiles));
        let slots =
            slots.chain(self.tiles.unshared(&old.tiles)).chain(self.states.unshared(&old.states));
        for slot in lean_set(slots) {
            // A change makes a copy that stays.
            _ = (self.layer.tiles.get_mut(slot), self.bare.tiles.get_mut(slot));
            _ = (self.tiles.get_mut(slot), self.states.get_mut(slot));
            if self.is_as_baked(slot) {
                self.layer.tiles.revert_if(slot, |_, _| true);
                self.bare.tiles.revert_if(slot, |_, _| true);
                self.tiles.revert_if(slot, |_, _| true);
                self.states.revert_if(slot, |_, _| true);
            }
        }
    }

    fn is_as_baked(&self, slot: usize) -> bool {
        let has_tile = |layer: &Layer| {
            layer
                .tiles
                .baked(slot)
                .zip(layer.tiles.get(slot))
                .is_some_and(|(then, now)| Arc::ptr_eq(then, now))
        };
        let has_state = || match (self.states.baked(slot), &self.states[slot]) {
            (Some(Some(then)), Some(now)) => {
                (&then.plan, &then.ways, &then.twins, &then.crossings)
                    == (&now.plan, &now.ways, &now.twins, &now.crossings)
            }
            _ => false,
        };
        has_tile(&self.layer)
            && has_tile(&self.bare)
            && self.tiles.baked(slot).is_some_and(|then| Arc::ptr_eq(then, &self.tiles[slot]))
            && has_state()
    }
}
