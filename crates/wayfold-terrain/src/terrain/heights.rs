//! Changing the heights in a rectangle.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{IVec2, UVec2, Vec3};
use wayfold_core::internal::check;
use wayfold_core::{Bounds, InvalidValue};

use crate::chunk::{SIDE, SPAN, Spot, fill_voids};
use crate::rect::Rect;
use crate::{Heightfield, Terrain};

impl Terrain {
    /// Replaces the samples from (`column`, `row`) on by those of `patch`, voids too. Its heights
    /// count from the origin, as the first ones did. What falls outside the terrain is left off,
    /// or goes on from the other side of a seam, once round at most.
    ///
    /// It returns the box around those cells, as tall as the terrain, which may reach past a seam
    /// and is empty if there are none. The terrain's own bounds grow if they must, and never shrink.
    pub fn set_heights(
        &mut self,
        column: u32,
        row: u32,
        patch: &Heightfield,
    ) -> Result<Bounds, InvalidValue> {
        let (lattice, size) = (self.lattice, self.lattice.size.as_uvec2());
        let start = UVec2::new(column, row);
        let start = UVec2::select(lattice.wraps, start % size, start.min(size));
        let room = UVec2::select(lattice.wraps, size, size - start);
        let taken = room.min(UVec2::new(patch.columns(), patch.rows())).as_ivec2();
        if taken.min_element() == 0 {
            return Ok(Bounds::EMPTY);
        }
        let (cells, base) = (Rect::new(start.as_ivec2(), taken), self.base_height);
        let height_at = |at: IVec2| Some(base + patch.height(at.x as u32, at.y as u32)?);

        let (mut low, mut high) = (self.bounds.min.y, self.bounds.max.y);
        let heights = Rect::new(IVec2::ZERO, taken).iter().filter_map(height_at);
        heights.for_each(|height| (low, high) = (low.min(height), high.max(height)));
        check::point("the highest sample, with the origin,", Vec3::Y * high)?;
        (self.bounds.min.y, self.bounds.max.y) = (low, high);

        // A sample shapes the ground of the cells around it, and their chunks hold a copy of it.
        let mut disturbed = BTreeMap::new();
        for piece in lattice.pieces(cells.grown(IVec2::ONE)) {
            for corner in piece.chunk_corners() {
                self.stamp(corner, cells, height_at);
                let own = Rect::new(corner, IVec2::splat(SIDE));
                for print in &self.chunk(corner).cover.footprints {
                    let mut copies = self.cells_near(print.blocker.bounds());
                    if copies.any(|(_, near)| near.intersection(piece).is_some()) {
                        let entry =
                            disturbed.entry(print.id).or_insert_with(|| (Arc::clone(print), own));
                        entry.1 = entry.1.union(own);
                    }
                }
            }
        }
        for (id, (print, window)) in disturbed {
            self.lay(id, &print.blocker, window);
        }
        Ok(lattice.bounds(cells, [low, high]))
    }

    /// Writes to one chunk its copies of `cells`, given the height at each offset from the first.
    fn stamp(&mut self, corner: IVec2, cells: Rect, height_at: impl Fn(IVec2) -> Option<f32>) {
        let lattice = self.lattice;
        // Each line of the chunk that is stamped, with its line of the patch.
        let lines = |axis: usize| {
            let held = lattice.lines_held(corner, axis).into_iter().enumerate();
            let turn = lattice.size[axis] * i32::from(lattice.wraps.test(axis));
            let offsets = held.filter_map(move |(line, at)| {
                let offset = at? - cells.min[axis];
                Some((line, if offset < 0 { offset + turn } else { offset }))
            });
            offsets.filter(move |(_, offset)| (0..cells.size()[axis]).contains(offset))
        };
        let columns: Vec<_> = lines(0).collect();
        let chunk = self.chunk(corner);
        let (mut voids, mut heights) = (chunk.cover.voids, None);
        for (z, row) in lines(1) {
            for &(x, column) in &columns {
                let (spot, height) = (Spot { x, z }, height_at(IVec2::new(column, row)));
                voids[z] = voids[z] & !(1 << x) | u64::from(height.is_none()) << x;
                if let Some(height) = height.filter(|&height| height != chunk.heights.get(spot)) {
                    heights.get_or_insert_with(|| Box::new(chunk.heights.to_array()))
                        [spot.index()] = height;
                }
            }
        }

        let voids_differ = voids != chunk.cover.voids;
        // New voids may leave the rest level, or take away the sample whose height they hold.
        let stays_level = || chunk.heights.uniform().is_some() && voids != [(1 << SPAN) - 1; SPAN];
        if heights.is_some() || voids_differ && !stays_level() {
            let heights = heights.map_or_else(|| chunk.heights.to_array(), |heights| *heights);
            self.chunk_mut(corner).heights = fill_voids(heights, &voids);
        }
        if voids_differ {
            Arc::make_mut(&mut self.chunk_mut(corner).cover).voids = voids;
        }
    }
}
