//! A grid cut into tiles that share their border lines.

mod border;
mod flood;
mod parts;
mod spread;
mod steps;
mod sweep;
mod tile;
mod update;
mod voids;

use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::{BVec2, DVec2, IVec2};
use wayfold_core::internal::paged::{Guard, Pages};
use wayfold_core::internal::partition::{Border, Flood, Local, Partition, Parts, Sheet};
use wayfold_core::internal::table::{Block, INFINITE, Lanes, Table, TableCache};
use wayfold_core::internal::{check, with_kernels};
use wayfold_core::{Bounds, Direction, InvalidValue, Kernels, NodeId};

use self::steps::Steps;
use self::tile::{OpenRows, Tile};
use crate::Grid;
use crate::rect::Rect;
use crate::step::STEPS;

/// A [`Grid`] as regions for the hierarchy.
///
/// A tile is `size` steps along a side, so one sample more, and neighbours share their border
/// line. Every step, with the cells beside it, then lies inside one tile. Tiles are numbered in
/// reading order, and those at the far edges may be smaller.
///
/// The last tile before a seam ends on a copy of the terrain's first line. An axis with a seam has
/// two tiles at least, so no tile is its own neighbour or holds a node twice, though two may meet
/// on more than one side.
#[derive(Clone, Debug)]
pub struct Tiles {
    grid: Grid,
    /// Steps along x and z.
    size: IVec2,
    seams: BVec2,
    /// The steps across the whole grid, a seam included.
    extent: IVec2,
    /// Tiles along x and z.
    count: IVec2,
    /// How many samples apart portals are.
    spacing: usize,
    kernels: Kernels,
}

impl Tiles {
    /// The sizes that a tile may have.
    pub const SIZES: RangeInclusive<u32> = 2..=32;

    /// Cuts `grid` into tiles of `size` steps.
    pub fn new(grid: Grid, size: u32, kernels: Kernels) -> Result<Self, InvalidValue> {
        let (seams, [size, extent, count]) = Self::measure(&grid.terrain, size)?;
        Ok(Self { grid, size, seams, extent, count, spacing: 1, kernels })
    }

    /// Makes a portal of only one in `spacing` border samples, and of the middle of each gap or
    /// strip of cheaper ground that this leaves out.
    #[must_use]
    pub fn with_spacing(self, spacing: u32) -> Self {
        Self { spacing: spacing.max(1) as usize, ..self }
    }

    /// How many tiles of `size` steps a terrain has.
    pub fn count(terrain: &crate::Terrain, size: u32) -> Result<u32, InvalidValue> {
        Self::measure(terrain, size).map(|(_, [.., count])| count.element_product() as u32)
    }

    /// The bytes of all its tiles' tables, were they open and no two alike.
    pub fn table_bytes(terrain: &crate::Terrain, size: u32, spacing: u32) -> usize {
        let (count, size) =
            (Self::count(terrain, size).unwrap_or(0) as usize, size.min(32) as usize);
        let portals = 4 * size.div_ceil(spacing.max(1) as usize);
        count.saturating_mul(portals * (size_of::<i32>() * portals + (size + 1).pow(2) / 2))
    }

    fn measure(terrain: &crate::Terrain, size: u32) -> Result<(BVec2, [IVec2; 3]), InvalidValue> {
        check::that(Self::SIZES.contains(&size), "tile", size, "from 2 to 32 steps")?;
        let (seams, size) = (terrain.lattice.seams(), IVec2::splat(size as i32));
        let extent = terrain.lattice.size - 1 + IVec2::from(seams);
        let size = IVec2::select(seams & extent.cmple(size), (extent + 1) / 2, size);
        Ok((seams, [size, extent, ((extent + size - 1) / size).max(IVec2::ONE)]))
    }

    /// The same tiles, to be read from other pages.
    #[must_use]
    pub fn on_pages(&self, pages: &Pages) -> Self {
        Self { grid: self.grid.rebound(pages), ..*self }
    }

    /// The tiles of an [excerpt](crate::internal::excerpt), on another terrain with the same ground there. With a `guard`
    /// they tell when they are read too near the excerpt's edge.
    #[must_use]
    pub fn moved_to(&self, terrain: &crate::Terrain, guard: Option<&Guard>) -> Self {
        Self { grid: self.grid.moved_to(terrain, guard), ..*self }
    }

    /// The box around a tile, at every height.
    pub fn bounds(&self, region: u32) -> Bounds {
        let tile = self.tile(region);
        self.grid
            .terrain
            .lattice
            .bounds(Rect { min: tile.corner, max: tile.corner + tile.last() }, [-1e9, 1e9])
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
        Tile::new(corner, (self.extent - corner).min(self.size) + 1)
    }

    /// What to add to a tile's number for that of the one which lies this `way` from it.
    fn neighbour(&self, tile: Tile, way: IVec2) -> Option<i32> {
        let from = tile.corner / self.size;
        let to = IVec2::select(self.seams, (from + way).rem_euclid(self.count), from + way);
        let exists =
            way != IVec2::ZERO && to.cmpge(IVec2::ZERO).all() && to.cmplt(self.count).all();
        exists.then_some((to.y - from.y) * self.count.x + to.x - from.x)
    }

    /// Writes a tile's [`Steps`] to `buffer`, and returns its open cells.
    fn fill_steps(&self, tile: Tile, buffer: &mut Vec<i32>) -> OpenRows {
        let open = tile.open_rows(&self.grid);
        with_kernels!(self.kernels, simd => steps::fill(simd, &self.grid, tile, &open, buffer));
        open
    }

    /// Appends the nodes that a run of [`STEPS`] leads to.
    #[inline(always)]
    fn walk(
        &self,
        tile: Tile,
        from: Local,
        mut next_step: impl FnMut() -> Option<usize>,
        out: &mut Vec<NodeId>,
    ) {
        let (lattice, mut cell) = (&self.grid.terrain.lattice, tile.cell(from));
        if lattice.contains(tile.corner + tile.last()) {
            let node_steps = STEPS.map(|step| step.y * lattice.size.x + step.x);
            let mut node = lattice.node(cell).0;
            while let Some(step) = next_step() {
                node = node.wrapping_add_signed(node_steps[step]);
                out.push(NodeId(node));
            }
        } else {
            while let Some(step) = next_step() {
                cell += STEPS[step];
                out.push(lattice.node(lattice.wrapped(cell)));
            }
        }
    }
}

impl Partition for Tiles {
    fn region_count(&self) -> u32 {
        self.count.element_product() as u32
    }

    fn occupied(&self) -> Option<Vec<u32>> {
        self.grid.terrain.is_sparse().then(|| self.with_ground())
    }

    fn is_void(&self, region: u32) -> bool {
        self.grid.terrain.is_sparse() && !self.has_ground(self.tile(region))
    }

    fn has_node(&self, node: NodeId) -> bool {
        node.index() < self.grid.terrain.lattice.size.element_product() as usize
    }

    #[inline]
    fn locate(&self, node: NodeId) -> (u32, Local) {
        let cell = self.grid.terrain.lattice.cell_of(node);
        let at = (cell / self.size).min(self.count - 1);
        let region = (at.y * self.count.x + at.x) as u32;
        (region, self.tile(region).local(cell - at * self.size))
    }

    fn node(&self, region: u32, node: Local) -> NodeId {
        let lattice = &self.grid.terrain.lattice;
        lattice.node(lattice.wrapped(self.tile(region).cell(node)))
    }

    fn site(&self, region: u32, node: Local) -> DVec2 {
        self.grid.terrain.lattice.site(self.tile(region).cell(node))
    }

    fn need(&self, region: u32) -> bool {
        let mut is_there = true;
        self.tile(region).for_each_piece(&self.grid, |chunk, _, _, _| {
            is_there &= self.grid.chunks.need(chunk) & self.grid.terrain.chunks.need(chunk);
        });
        is_there
    }

    fn rebound(&self, pages: &Pages) -> Option<Arc<dyn Partition>> {
        Some(Arc::new(self.on_pages(pages)))
    }

    fn border(&self, region: u32) -> Border {
        border::border(self, self.tile(region))
    }

    fn is_sparse(&self) -> bool {
        self.spacing > 1
    }

    fn is_compact(&self) -> bool {
        self.spacing > 1
    }

    fn for_each_shared(&self, region: u32, visit: &mut dyn FnMut(Local, u32, Local)) {
        border::for_each_shared(self, region, visit);
    }

    fn stand_in(&self, region: u32, node: Local) -> Option<Local> {
        border::stand_in(self, self.tile(region), node)
    }

    /// A shared sample is at home in the tile whose low side it is on.
    fn twin(&self, region: u32, node: Local) -> Option<(u32, Local)> {
        let tile = self.tile(region);
        let (place, is_low) = (tile.place(node), tile.place(node).cmpeq(IVec2::ZERO));
        let far = region.wrapping_add_signed(self.neighbour(tile, -IVec2::from(is_low))?);
        Some((far, self.tile(far).local(IVec2::select(is_low, self.tile(far).last(), place))))
    }

    fn fingerprint(&self, region: u32) -> u128 {
        let (tile, mut buffer) = (self.tile(region), Vec::new());
        let open = self.fill_steps(tile, &mut buffer);
        sweep::content(tile, &sweep::open_cells(tile, &open, Steps::new(tile, &buffer)), &[])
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
        let seeds = sources.iter().map(|&source| (source, 0));
        with_kernels!(self.kernels, simd => flood::flood(simd, tile, &open, steps, seeds, costs));
    }

    fn is_swept(&self) -> bool {
        true
    }

    fn sweep(
        &self,
        region: u32,
        portals: &[Local],
        direction: Direction,
        costs: &mut [Block],
        memory: &mut Flood,
    ) {
        let tile = self.tile(region);
        let open = self.fill_steps(tile, &mut memory.trail);
        let seeds = portals
            .iter()
            .copied()
            .zip(costs.iter().flat_map(|block| block.0))
            .filter(|seed| seed.1 < INFINITE);
        let (steps, plane) = (Steps::new(tile, &memory.trail).going(direction), &mut memory.costs);
        with_kernels!(self.kernels, simd => flood::flood(simd, tile, &open, steps, seeds, plane));
        self.flooded(region, memory, portals, costs);
    }

    fn spread(
        &self,
        region: u32,
        seeds: &[(Local, i32)],
        direction: Direction,
        memory: &mut Flood,
        sheet: &mut Sheet,
    ) {
        spread::spread(self, self.tile(region), seeds, direction, memory, sheet);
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
        let hop_steps = STEPS.map(|step| tile.hop_offset(step));
        let [mut at, end] = [from, to].map(|local| tile.hop_offset(tile.place(local)));
        let next_step = || {
            let step = (at != end).then(|| sweep::hop(hops, at as usize))?;
            at += hop_steps[step];
            Some(step)
        };
        self.walk(tile, from, next_step, out);
    }

    fn follow_flood(&self, region: u32, flood: &Flood, from: Local, out: &mut Vec<NodeId>) {
        let tile = self.tile(region);
        let (steps, mut at) = (Steps::new(tile, &flood.trail), tile.margin() + from.index());
        let next_step = || {
            let (step, next) = flood::descend(steps, &flood.costs, at)?;
            at = next;
            Some(step)
        };
        self.walk(tile, from, next_step, out);
    }
}
