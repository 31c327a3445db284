//! The ground itself, before any agent looks at it.

mod builder;
mod occlude;
mod paint;

pub use builder::TerrainBuilder;

use std::ops::Range;

use glam::{DVec2, IVec2, Vec2, Vec3};
use wayfold_core::{AreaId, Bounds, ChunkTree, CostScale, NodeId};

use crate::Heightfield;
use crate::chunk::{Chunk, SIDE, Spot};
use crate::lattice::Lattice;

/// Heights, painted areas and occluders. Sample (column, row) is a node, and its cell is the
/// rectangle centred on it.
///
/// A clone takes constant time, and shares every part that it does not go on to change.
#[derive(Clone, Debug)]
pub struct Terrain {
    pub(crate) lattice: Lattice,
    pub(crate) chunks: ChunkTree<Chunk>,
    /// Chunks along x and z.
    pub(crate) chunk_count: IVec2,
    /// A bit for each area that has been painted anywhere.
    painted: [u64; 4],
    bounds: Bounds,
    water_level: Option<f32>,
    max_clearance: f32,
}

impl Terrain {
    /// A terrain with cells of one metre, its first sample at x = 0, z = 0, and no water.
    pub fn new(heightfield: Heightfield) -> Self {
        Self::builder(heightfield).assemble()
    }

    /// A terrain with settings of your own.
    pub fn builder(heightfield: Heightfield) -> TerrainBuilder {
        TerrainBuilder::new(heightfield)
    }

    /// The number of samples along x.
    pub fn columns(&self) -> u32 {
        self.lattice.size.x as u32
    }

    /// The number of samples along z.
    pub fn rows(&self) -> u32 {
        self.lattice.size.y as u32
    }

    /// The sides of a cell along x and z.
    pub fn cell_size(&self) -> Vec2 {
        self.lattice.cell.as_vec2()
    }

    /// The box around the cells, from the lowest sample to the highest.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// The height below which ground is blocked.
    pub fn water_level(&self) -> Option<f32> {
        self.water_level
    }

    /// The largest radius that an agent may have, in metres.
    pub fn max_clearance(&self) -> f32 {
        self.max_clearance
    }

    /// The node of a sample. Outside the terrain it is an id that no search will accept.
    pub fn node(&self, column: u32, row: u32) -> NodeId {
        self.cell(column, row).map_or(NodeId(u32::MAX), |cell| self.lattice.node(cell))
    }

    /// The column and row of a node.
    #[inline]
    pub fn column_and_row(&self, node: NodeId) -> (u32, u32) {
        self.lattice.cell_of(node).as_uvec2().into()
    }

    /// The column and row of the cell that lies over or under `point`.
    pub fn cell_at(&self, point: Vec3) -> Option<(u32, u32)> {
        let cell = self.lattice.cell_at(self.lattice.measure(point));
        (point.is_finite() && self.lattice.contains(cell)).then(|| cell.as_uvec2().into())
    }

    /// The columns and the rows of the cells that lie over or under a box.
    pub fn cells_under(&self, bounds: Bounds) -> [Range<u32>; 2] {
        let [min, max] = [bounds.min, bounds.max].map(|corner| self.lattice.measure(corner));
        self.lattice
            .cells_under(min, max)
            .map(|cells| *cells.start() as u32..(cells.end() + 1) as u32)
    }

    /// The x and z of a node, without the rounding of a `Vec3`.
    #[inline]
    pub fn site(&self, node: NodeId) -> DVec2 {
        self.lattice.site(self.lattice.cell_of(node))
    }

    /// Where a sample stands, or `None` if it is void or outside.
    pub fn sample(&self, column: u32, row: u32) -> Option<Vec3> {
        let cell = self.cell(column, row)?;
        Some(self.lattice.point(cell, self.chunk(cell).height(Spot::of(cell))?))
    }

    /// The rise over the run that a slope limit is held against, or `None` if the cell is void or
    /// outside.
    pub fn gradient(&self, column: u32, row: u32) -> Option<f64> {
        let cell = self.cell(column, row)?;
        let (chunk, spot) = (self.chunk(cell), Spot::of(cell));
        Some(chunk.gradient(spot, chunk.height(spot)?, self.lattice.cell).length())
    }

    /// The area painted on a cell.
    pub fn area(&self, column: u32, row: u32) -> AreaId {
        let area = |cell| self.chunk(cell).areas.get(Spot::of(cell));
        self.cell(column, row).map_or(AreaId::GROUND, area)
    }

    /// The height of the ground at a place, interpolated between the four samples around it, or
    /// `None` if its cell is void or outside.
    pub fn height_at(&self, x: f32, z: f32) -> Option<f32> {
        let at = self.lattice.measure(Vec3::new(x, 0.0, z));
        let cell = self.lattice.cell_at(at);
        (at.is_finite() && self.lattice.contains(cell)).then(|| self.ground(cell, at)).flatten()
    }

    /// The integer scale for searches of this terrain alone.
    pub fn cost_scale(&self) -> CostScale {
        CostScale::for_world(self.bounds.size().length().into(), self.lattice.cell.min_element())
    }

    /// The memory that the terrain takes.
    pub fn bytes(&self) -> usize {
        self.chunks.iter().map(Chunk::bytes).sum()
    }

    pub(crate) fn cell(&self, column: u32, row: u32) -> Option<IVec2> {
        Some(IVec2::new(column as i32, row as i32)).filter(|&cell| self.lattice.contains(cell))
    }

    /// The number of the chunk that owns a cell of the terrain.
    #[inline]
    pub(crate) fn chunk_index(&self, cell: IVec2) -> usize {
        let chunk = cell.as_uvec2() / SIDE as u32;
        (chunk.y * self.chunk_count.x as u32 + chunk.x) as usize
    }

    #[inline]
    pub(crate) fn chunk(&self, cell: IVec2) -> &Chunk {
        &self.chunks[self.chunk_index(cell)]
    }

    fn chunk_mut(&mut self, cell: IVec2) -> &mut Chunk {
        self.chunks.get_mut(self.chunk_index(cell)).expect("the cell is inside the terrain")
    }

    /// The ground at a measured point of `cell`. A void neighbour counts as level with the cell.
    #[inline]
    pub(crate) fn ground(&self, cell: IVec2, at: DVec2) -> Option<f32> {
        let (chunk, spot) = (self.chunk(cell), Spot::of(cell));
        let own = chunk.height(spot)?;
        let offset = at - cell.as_dvec2();
        let (side, weight) = (offset.signum().as_ivec2(), offset.abs());
        let [x, z, both] = [side.with_y(0), side.with_x(0), side]
            .map(|step| f64::from(chunk.height(spot.moved(step)).unwrap_or(own)) - f64::from(own));
        let rise = x * weight.x * (1.0 - weight.y) + (z + (both - z) * weight.x) * weight.y;
        Some((f64::from(own) + rise) as f32)
    }
}
