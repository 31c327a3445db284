//! Bringing a grid up to date with an edited terrain.

use std::sync::Arc;

use glam::IVec2;
use wayfold_core::internal::LeanSort;

use super::GridChunk;
use super::clearance::Surroundings;
use crate::chunk::{Chunk, SPAN};
use crate::grid::GridDraft;
use crate::rect::Rect;
use crate::{Grid, Terrain};

impl Grid {
    /// The same agent's grid of another snapshot of the terrain, older or newer. It equals the one
    /// that [`Self::new`] makes, but takes time only for what differs, and shares the rest. A scale
    /// given to [`Self::with_cost_scale`] is kept.
    #[must_use]
    pub fn updated(&self, terrain: &Terrain) -> Self {
        self.updated_chunks(terrain).0
    }

    /// Also the chunks, by rising index, outside which nothing differs.
    pub(crate) fn updated_chunks(&self, terrain: &Terrain) -> (Self, Vec<usize>) {
        let scale = if self.has_own_scale { terrain.cost_scale() } else { self.scale };
        if !terrain.has_settings_of(&self.terrain) {
            let grid = GridDraft::unchecked(terrain, self.profile()).finish();
            let grid = Self { scale, has_own_scale: self.has_own_scale, ..grid };
            return (grid, (0..terrain.chunks.len()).collect());
        }
        let (chunks, rules) = (self.chunks.clone(), Arc::clone(&self.rules));
        let mut grid = Self { terrain: terrain.clone(), chunks, rules, scale, ..*self };
        if !Arc::ptr_eq(&terrain.painted, &self.terrain.painted) {
            grid.floor = self.rules.rates.floor(terrain);
        }

        let (mut touched, mut reached) = (Vec::new(), Vec::new());
        for index in self.terrain.chunks.unshared(&terrain.chunks) {
            let old = &self.terrain.chunks[index];
            if old.is_shared_with(&terrain.chunks[index]) {
                continue;
            }
            touched.push(index);
            // One more for the halo.
            let cells = grid.block_chunk(index, old).map(|cells| cells.grown(self.margin() + 1));
            for piece in cells.into_iter().flat_map(|cells| terrain.lattice.pieces(cells)) {
                reached.extend(piece.chunk_corners().map(|corner| terrain.chunk_index(corner)));
            }
        }
        reached.lean_sort_unstable();
        reached.dedup();
        touched.extend(reached.into_iter().filter(|&index| grid.open_chunk(index)));
        touched.lean_sort_unstable();
        touched.dedup();
        touched.iter().for_each(|&index| grid.chunks.release(index, GridChunk::is_blank));
        touched.iter().for_each(|&index| grid.chunks.revert_if(index, PartialEq::eq));
        (grid, touched)
    }

    /// The most columns and rows over which a blocked cell has any effect.
    pub(super) fn margin(&self) -> IVec2 {
        self.rules.reach.cells().max(self.rules.rates.reach)
    }

    /// Finds the blocked cells of a chunk that was `old`, and returns a rectangle around those that
    /// changed.
    fn block_chunk(&mut self, index: usize, old: &Chunk) -> Option<Rect> {
        let (new, before) = (&self.terrain.chunks[index], &self.chunks[index]);
        let mut changes = std::array::from_fn(|z| old.cover.voids[z] ^ new.cover.voids[z]);
        old.heights.mark_differences(&new.heights, &mut changes);
        if !self.profile().forbidden_areas().is_empty() {
            old.areas.mark_differences(&new.areas, &mut changes);
        }
        // A row's slopes depend on the rows beside it.
        let faults = std::array::from_fn(|row| match changes[row..row + 3] {
            [0, 0, 0] => before.faults[row],
            _ => self.rules.faults_in_row(new, row),
        });
        let blocked = self.rules.blocked(new, faults);
        let changes: [_; 32] =
            std::array::from_fn(|row| u64::from(blocked[row] ^ before.blocked[row]));
        if (faults, blocked) != (before.faults, before.blocked) {
            let chunk = self.chunk_mut(index);
            (chunk.faults, chunk.blocked) = (faults, blocked);
        }
        Rect::around_bits(self.terrain.chunk_corner(index), &changes)
    }

    /// Finds a chunk's open cells and surcharges from the blocked cells around, and says whether
    /// they changed.
    pub(super) fn open_chunk(&mut self, index: usize) -> bool {
        let (lattice, corner) = (&self.terrain.lattice, self.terrain.chunk_corner(index));
        // The lines of the halo that a step can lead to.
        let lines = lattice.cells().grown(lattice.seams().into());
        let [columns, rows] = [0, 1].map(|axis| {
            let line = |at: i32| 1u64 << (at - corner[axis] + 1).clamp(0, SPAN as i32);
            line(lines.max[axis] + 1) - line(lines.min[axis])
        });
        let mut open = std::array::from_fn(|z| columns * (rows >> z & 1));
        let around = Surroundings::new(self, corner, self.margin());
        around.close(&self.rules.reach, &mut open);
        let surcharges = self.rules.rates.surcharges(lattice, corner, &open, &around);

        let before = &self.chunks[index];
        let costs_differ = surcharges != before.surcharges;
        let differs = costs_differ || open != before.open;
        if differs {
            let chunk = self.chunk_mut(index);
            chunk.open = open;
            if costs_differ {
                chunk.surcharges = surcharges;
            }
        }
        differs
    }

    fn chunk_mut(&mut self, index: usize) -> &mut GridChunk {
        self.chunks.get_mut(index).expect("the grid has each of the terrain's chunks")
    }
}
