//! A grid cut into tiles that share their border lines.

mod border;
mod flood;
mod parts;
mod steps;
mod sweep;
mod tile;

use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::{DVec2, IVec2};
use wayfold_core::partition::{Border, Flood, Local, Partition, Parts};
use wayfold_core::table::{Block, INFINITE, Kernels, Lanes, Table, TableCache};
use wayfold_core::{Direction, InvalidValue, NodeId, check, with_kernels};

use self::steps::Steps;
use self::tile::{OpenRows, Tile};
use crate::Grid;
use crate::step::STEPS;

/// A [`Grid`] as regions for the hierarchy.
///
/// A tile is `size` steps along a side, so one sample more, and neighbours share their border
/// line. Every step, with the cells beside it, then lies inside one tile. Tiles are numbered in
/// reading order, and those at the far edges may be smaller.
#[derive(Clone, Debug)]
pub struct Tiles {
    grid: Grid,
    size: i32,
    /// Tiles along x and z.
    count: IVec2,
    kernels: Kernels,
}

impl Tiles {
    /// The sizes that a tile may have.
    pub const SIZES: RangeInclusive<u32> = 2..=32;

    /// Cuts `grid` into tiles of `size` steps.
    pub fn new(grid: Grid, size: u32, kernels: Kernels) -> Result<Self, InvalidValue> {
        check::that(Self::SIZES.contains(&size), "tile", size, "from 2 to 32 steps")?;
        let size = size as i32;
        let count = ((grid.terrain.lattice.size + size - 2) / size).max(IVec2::ONE);
        Ok(Self { grid, size, count, kernels })
    }

    /// The grid that was cut.
    #[inline]
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    #[inline]
    fn tile(&self, region: u32) -> Tile {
        let across = self.count.x as u32;
        let corner = IVec2::new((region % across) as i32, (region / across) as i32) * self.size;
        let size = (self.grid.terrain.lattice.size - corner).min(IVec2::splat(self.size + 1));
        Tile::new(corner, size)
    }

    /// Writes a tile's [`Steps`] to `buffer`, and returns its open cells.
    fn fill_steps(&self, tile: Tile, buffer: &mut Vec<i32>) -> OpenRows {
        let open = tile.open_rows(&self.grid);
        with_kernels!(self.kernels, simd => steps::fill(simd, &self.grid, tile, &open, buffer));
        open
    }

    /// What each of [`STEPS`] adds to a node's id.
    #[inline]
    fn node_steps(&self) -> [i32; 8] {
        STEPS.map(|step| step.y * self.grid.terrain.lattice.size.x + step.x)
    }
}

impl Partition for Tiles {
    fn region_count(&self) -> u32 {
        self.count.element_product() as u32
    }

    #[inline]
    fn locate(&self, node: NodeId) -> (u32, Local) {
        let cell = self.grid.terrain.lattice.cell_of(node);
        let at = (cell / self.size).min(self.count - 1);
        let region = (at.y * self.count.x + at.x) as u32;
        (region, self.tile(region).local(cell - at * self.size))
    }

    fn node(&self, region: u32, node: Local) -> NodeId {
        self.grid.terrain.lattice.node(self.tile(region).cell(node))
    }

    fn site(&self, region: u32, node: Local) -> DVec2 {
        self.grid.terrain.lattice.site(self.tile(region).cell(node))
    }

    fn border(&self, region: u32) -> Border {
        border::border(self, self.tile(region))
    }

    fn parts(&self, region: u32) -> Parts {
        let tile = self.tile(region);
        parts::parts(tile, tile.open_rows(&self.grid))
    }

    fn table(&self, region: u32, portals: &[Local], cache: &TableCache) -> Arc<Table> {
        let (tile, mut buffer) = (self.tile(region), Vec::new());
        let open = self.fill_steps(tile, &mut buffer);
        let cells = sweep::open_cells(tile, &open, Steps::new(tile, &buffer));
        cache.get_or_build(
            sweep::content(tile, &cells, portals),
            || with_kernels!(self.kernels, simd => sweep::table(simd, tile, &open, &cells, portals)),
        )
    }

    fn flood(&self, region: u32, sources: &[Local], direction: Direction, flood: &mut Flood) {
        let tile = self.tile(region);
        let open = self.fill_steps(tile, &mut flood.trail);
        let (steps, costs) = (Steps::new(tile, &flood.trail).going(direction), &mut flood.costs);
        with_kernels!(self.kernels, simd => flood::flood(simd, tile, &open, steps, sources, costs));
    }

    fn flooded(&self, region: u32, flood: &Flood, nodes: &[Local], costs: &mut [Block]) {
        let plane = &flood.costs[self.tile(region).margin()..];
        for (slot, node) in nodes.iter().enumerate() {
            *costs.lane_mut(slot) = plane.get(node.index()).copied().unwrap_or(INFINITE);
        }
    }

    fn follow_hops(
        &self,
        region: u32,
        hops: &[u32],
        from: Local,
        to: Local,
        out: &mut Vec<NodeId>,
    ) {
        let tile = self.tile(region);
        let (node_steps, hop_steps) = (self.node_steps(), STEPS.map(|step| tile.hop_offset(step)));
        let mut node = self.grid.terrain.lattice.node(tile.cell(from)).0;
        let [mut at, end] = [from, to].map(|local| tile.hop_offset(tile.place(local)));
        while at != end {
            let step = sweep::hop(hops, at as usize);
            at += hop_steps[step];
            node = node.wrapping_add_signed(node_steps[step]);
            out.push(NodeId(node));
        }
    }

    fn follow_flood(&self, region: u32, flood: &Flood, from: Local, out: &mut Vec<NodeId>) {
        let (tile, node_steps) = (self.tile(region), self.node_steps());
        let steps = Steps::new(tile, &flood.trail);
        let mut node = self.grid.terrain.lattice.node(tile.cell(from)).0;
        let mut at = tile.margin() + from.index();
        while let Some((step, next)) = flood::descend(steps, &flood.costs, at) {
            at = next;
            node = node.wrapping_add_signed(node_steps[step]);
            out.push(NodeId(node));
        }
    }
}
