//! Which tiles an edit changes, and whether it makes any cheaper.

use glam::IVec2;
use wayfold_core::internal::LeanSort;
use wayfold_core::internal::partition::{Local, Partition};

use super::steps::Steps;
use super::{Tile, Tiles};
use crate::Terrain;
use crate::chunk::{SPAN, Spot};
use crate::grid::is_open_without_obstacles;
use crate::rect::Rect;

impl Tiles {
    /// The tiles of another snapshot of the same terrain, older or newer, and the numbers, rising,
    /// of just those whose open cells, step costs or portals differ, or that are void in only one.
    pub fn updated(&self, terrain: &Terrain) -> (Self, Vec<u32>) {
        assert!(
            terrain.has_settings_of(&self.grid.terrain),
            "it is a snapshot of the same terrain"
        );
        let (grid, chunks) = self.grid.updated_chunks(terrain);
        let tiles = Self { grid, ..*self };

        let mut changed = Vec::new();
        if tiles.grid.scale == self.grid.scale {
            let cells = chunks.into_iter().filter_map(|at| self.cells_that_differ(&tiles, at));
            changed.extend(cells.flat_map(|cells| self.holders(cells)));
            changed.lean_sort_unstable();
            changed.dedup();
        } else {
            changed.extend(0..self.region_count());
        }
        changed.retain(|&region| {
            let tile = self.tile(region);
            tile.open_rows(&self.grid) != tile.open_rows(&tiles.grid)
                || !self.shares_costs_with(&tiles, tile)
                    && !self.all_steps(&tiles, tile, |a, b| a == b)
                || self.is_sparse() && self.border(region) != tiles.border(region)
                || self.is_void(region) != tiles.is_void(region)
        });
        (tiles, changed)
    }

    /// The numbers of the tiles that hold some of these cells. A line between two tiles is in both.
    pub(super) fn holders(&self, cells: Rect) -> impl Iterator<Item = u32> + '_ {
        let holders = Rect { min: (cells.min - 1) / self.size, max: cells.max / self.size };
        let holders = holders.intersection(Rect::new(IVec2::ZERO, self.count));
        holders.into_iter().flat_map(Rect::iter).map(|at| (at.y * self.count.x + at.x) as u32)
    }

    /// Whether a way through a tile may cost less than in `other`: it has another open cell or a cheaper step,
    /// or something other than obstacles has moved its portals. `other` must be cut alike from a snapshot of the
    /// same terrain that has no obstacles.
    pub fn may_be_cheaper_than(&self, other: &Self, region: u32) -> bool {
        let tile = self.tile(region);
        let (here, there) = (tile.open_rows(&self.grid), tile.open_rows(&other.grid));
        let has_other_ground = |node: Local| {
            let (cell, node) =
                (self.grid.terrain.lattice.wrapped(tile.cell(node)), self.node(region, node));
            let [own, others] =
                [self, other].map(|it| it.grid.terrain.chunk(cell).areas.get(Spot::of(cell)));
            own != others
                || is_open_without_obstacles(&self.grid, node) != other.grid.is_open_at(cell)
        };
        let is_on_border =
            |place: &IVec2| (place.cmpeq(IVec2::ZERO) | place.cmpeq(tile.last())).any();
        let mut border = Rect::new(IVec2::ZERO, tile.last() + 1).iter().filter(is_on_border);
        here.iter().zip(there).any(|(here, there)| here & !there != 0)
            || !(self.shares_costs_with(other, tile) || self.all_steps(other, tile, |a, b| a >= b))
            || self.is_sparse()
                && border.any(|place| has_other_ground(tile.local(place)))
                && self.border(region) != other.border(region)
    }

    /// A rectangle around the cells of a chunk and its halo that differ in `other`.
    fn cells_that_differ(&self, other: &Self, index: usize) -> Option<Rect> {
        let [here, there] = [self, other].map(|tiles| &tiles.grid.chunks[index]);
        let [ground, other_ground] = [self, other].map(|tiles| &tiles.grid.terrain.chunks[index]);
        let mut marks = [0; SPAN];
        ground.heights.mark_differences(&other_ground.heights, &mut marks);
        ground.areas.mark_differences(&other_ground.areas, &mut marks);
        here.surcharges.mark_differences(&there.surcharges, &mut marks);
        for (z, marks) in marks.iter_mut().enumerate() {
            *marks = *marks & here.open[z] | here.open[z] ^ there.open[z];
            if self.grid.terrain.is_sparse() {
                *marks |= ground.cover.voids[z] ^ other_ground.cover.voids[z];
            }
        }
        Rect::around_bits(self.grid.terrain.chunk_corner(index) - 1, &marks)
    }

    /// Whether a step of the tile that both can take is known to cost both the same.
    fn shares_costs_with(&self, other: &Self, tile: Tile) -> bool {
        let (here, there) = (&self.grid, &other.grid);
        let mut is_shared =
            here.scale == there.scale && std::sync::Arc::ptr_eq(&here.rules, &there.rules);
        tile.for_each_piece(here, |index, _, _, _| {
            is_shared &= here.terrain.chunks[index].shares_costs_with(&there.terrain.chunks[index])
                && here.surcharges(index).is_shared_with(there.surcharges(index));
        });
        is_shared
    }

    /// Whether something `holds` of each step's cost here and in `other`.
    fn all_steps(&self, other: &Self, tile: Tile, holds: impl Fn(i32, i32) -> bool) -> bool {
        let buffers = [self, other].map(|tiles| {
            let mut buffer = Vec::new();
            tiles.fill_steps(tile, &mut buffer);
            buffer
        });
        let [here, there] = buffers.each_ref().map(|buffer| {
            let steps = Steps::new(tile, buffer);
            steps.onward.into_iter().chain(steps.back)
        });
        here.zip(there).all(|(here, there)| {
            here.iter().zip(there).fold(true, |all, (&here, &there)| all & holds(here, there))
        })
    }
}
