//! The ground itself, before any agent looks at it.

mod bands;
mod builder;
mod canvas;
mod changes;
mod empty;
mod excerpt;
mod heights;
mod occlude;
mod paint;
mod polygon;
mod sectors;
mod store;
mod wrap;

pub use bands::{TerrainBands, put_away, spool_fault, spool_of};
pub(crate) use builder::MOST_CLEARANCE;
pub use builder::TerrainBuilder;
pub use changes::lasting_changes;
pub use empty::held_nodes;
pub use excerpt::excerpt;
pub use occlude::{add_walls, has_solids, set_leaf, set_obstacle};
pub use sectors::{GroundWindow, open, rebound, store_counts};
pub use store::{GROUND, lazy_ground, load, squares_changed_by, store, store_ground};
pub use wrap::Wrap;

use std::ops::Range;
use std::sync::Arc;

use glam::{DVec2, IVec2, Vec2, Vec3};
use wayfold_core::internal::ChunkMap;
use wayfold_core::internal::paged::Paged;
use wayfold_core::{AreaId, Bounds, CostScale, NodeId, OccluderId, Spool};

use crate::Heightfield;
use crate::chunk::footprint::Blocker;
use crate::chunk::{Chunk, SIDE, Spot};
use crate::lattice::Lattice;

/// Heights, painted areas and occluders. Sample (column, row) is a node, and its cell is the
/// rectangle centred on it.
///
/// A clone takes constant time, and shares every part that it does not go on to change.
#[derive(Clone, Debug)]
pub struct Terrain {
    pub(crate) lattice: Lattice,
    pub(crate) chunks: Paged<Chunk>,
    /// Chunks along x and z.
    pub(crate) chunk_count: IVec2,
    /// How many cells each area has.
    pub(crate) painted: Arc<[u32; 256]>,
    /// The occluders and the solids.
    fixed: ChunkMap<OccluderId, Blocker>,
    /// How many footprints block a cell for some heights of agent only.
    pub(crate) overhangs: usize,
    bounds: Bounds,
    /// The y of the origin.
    base_height: f32,
    border_cost: f32,
    water_level: Option<f32>,
    max_clearance: f32,
    /// Where its samples go, if they are not to be held.
    spool: Option<Spool>,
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

    /// The box around the cells, from the lowest sample that it has had to the highest.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// The height below which ground is blocked.
    pub fn water_level(&self) -> Option<f32> {
        self.water_level
    }

    /// The largest radius, or preferred clearance, that an agent may have, in metres.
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

    /// The column and row of the cell that lies over or under `point`, or its copy inside.
    pub fn cell_at(&self, point: Vec3) -> Option<(u32, u32)> {
        let cell = self.lattice.cell_at(self.lattice.locate(point));
        (point.is_finite() && self.lattice.contains(cell)).then(|| cell.as_uvec2().into())
    }

    /// The columns and the rows of the cells that lie over or under a box. What reaches past a seam
    /// is left off.
    pub fn cells_under(&self, bounds: Bounds) -> [Range<u32>; 2] {
        let cells = self.lattice.cells_under(self.lattice.extent(bounds));
        [0, 1].map(|axis| {
            cells.map_or(0..0, |cells| cells.min[axis] as u32..cells.max[axis] as u32 + 1)
        })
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
        let at = self.lattice.locate(Vec3::new(x, 0.0, z));
        let cell = self.lattice.cell_at(at);
        (x.is_finite() && z.is_finite() && self.lattice.contains(cell))
            .then(|| self.ground(cell, at))
            .flatten()
    }

    /// The integer scale for searches of this terrain alone.
    pub fn cost_scale(&self) -> CostScale {
        CostScale::for_world(self.bounds.size().length().into(), self.lattice.cell.min_element())
    }

    /// The memory that the terrain takes.
    pub fn bytes(&self) -> usize {
        let chunks = self.chunks.own().map(|(_, chunk)| chunk.bytes());
        chunks.sum::<usize>()
            + self.chunks.index_bytes()
            + self.chunks.overhead()
            + self.fixed.bytes()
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

    /// The first own cell of a chunk.
    pub(crate) fn chunk_corner(&self, index: usize) -> IVec2 {
        IVec2::new(index as i32 % self.chunk_count.x, index as i32 / self.chunk_count.x) * SIDE
    }

    /// Whether the two differ in nothing but what an edit can change.
    pub fn has_settings_of(&self, other: &Self) -> bool {
        let settings = |of: &Self| (of.lattice, of.water_level, of.max_clearance, of.border_cost);
        settings(self) == settings(other) && self.is_sparse() == other.is_sparse()
    }

    #[inline]
    pub(crate) fn chunk(&self, cell: IVec2) -> &Chunk {
        &self.chunks[self.chunk_index(cell)]
    }

    fn chunk_mut(&mut self, cell: IVec2) -> &mut Chunk {
        self.chunks.get_mut(self.chunk_index(cell)).expect("the cell is inside the terrain")
    }

    /// The ground at a measured point of `cell`.
    #[inline]
    pub(crate) fn ground(&self, cell: IVec2, at: DVec2) -> Option<f32> {
        let offset = at - cell.as_dvec2();
        Some(self.chunk(cell).ground(Spot::of(cell), offset.signum().as_ivec2())?(offset))
    }
}
