//! Regions that have the tiles of the loaded sectors only, for a profile that was not baked.
//!
//! Each tile takes the slot that it has for a baked profile, so its nodes have the same ids whatever else is loaded.

use std::sync::Arc;

use wayfold_core::internal::paged::Guard;
use wayfold_core::{InvalidValue, NodeId, Profile};

use super::{Regions, split_id};
use crate::grid::Square;
use crate::layer::Slots;

impl Regions {
    /// Regions for another profile, which have no tiles yet, and set the slots of these aside.
    pub fn empty_like(&self, profile: &Profile) -> Result<Self, InvalidValue> {
        let baked = self.bare.slots[0].baked().unwrap_or(&self.bare.slots[0]);
        let (mut own, count) = (Self::new(profile, self.scale)?, baked.end());
        let slots = Slots::lasting(Arc::clone(baked)).changed(0, std::iter::empty());
        own.bare.slots = [slots, Slots::lasting(Arc::default())].map(Arc::new);
        own.bare.tiles.resize(count, Arc::clone(own.bare.empty_tile()));
        own.layer = own.bare.clone();
        own.tiles.resize(count, Arc::clone(&own.empty));
        own.states.resize(count, None);
        own.set_totals(vec![(0, own.empty.least_rate); count]);
        Ok(own)
    }

    /// The same regions, which tell when they are read where tiles may be lacking.
    #[must_use]
    pub fn guarded(&self, guard: &Guard) -> Self {
        let squares: Arc<[_]> = self.squares().into();
        let need = || {
            let (guard, squares) = (Arc::clone(guard), Arc::clone(&squares));
            move |slot: usize| {
                squares.get(slot).copied().flatten().is_none_or(|square| guard(square.bounds()))
            }
        };
        let mut next = self.clone();
        for layer in [&mut next.layer, &mut next.bare] {
            (layer.tiles, layer.guard) = (layer.tiles.guarded(need()), Some(Arc::clone(guard)));
        }
        Self { tiles: self.tiles.guarded(need()), states: self.states.guarded(need()), ..next }
    }

    /// For each region, the square that has it, or that it is set aside for. It takes no sector.
    pub fn squares(&self) -> Vec<Option<Square>> {
        let mut squares = vec![None; self.tiles.len()];
        for slots in self.bare.slots[0].baked().into_iter().chain(&self.layer.slots) {
            slots.iter().for_each(|(square, slot)| squares[slot] = Some(square));
        }
        squares
    }

    /// Whether a node is in a tile whose slot was set aside.
    pub fn is_in_baked_slot(&self, node: NodeId) -> bool {
        let slot = split_id(node).0 as usize;
        self.bare.slots[0]
            .baked()
            .is_some_and(|baked| baked.get(self.layer.tiles[slot].square) == Some(slot))
    }
}
