//! The settings of a terrain.

use std::hint::black_box;
use std::sync::Arc;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use wayfold_core::internal::{ChunkMap, ChunkTree, check};
use wayfold_core::{Bounds, InvalidValue, Spool};

use crate::chunk::{Chunk, SIDE, Spot};
use crate::lattice::Lattice;
use crate::{Heightfield, Terrain, TerrainBands, Wrap};

/// The most that [`TerrainBuilder::max_clearance`] may be.
pub(crate) const MOST_CLEARANCE: u32 = 30;

/// Collects the settings of a [`Terrain`]. `H` is its heights, or only its columns and rows if
/// they are to come [in bands](Terrain::banded).
#[derive(Clone, Debug)]
#[must_use]
pub struct TerrainBuilder<H = Heightfield> {
    heights: H,
    cell: Vec2,
    origin: Vec3,
    water_level: Option<f32>,
    max_clearance: u32,
    wrap: Wrap,
    border_cost: f32,
}

impl<H> TerrainBuilder<H> {
    pub(super) fn new(heights: H) -> Self {
        Self {
            heights,
            cell: Vec2::ONE,
            origin: Vec3::ZERO,
            water_level: None,
            max_clearance: 8,
            wrap: Wrap::None,
            border_cost: 0.0,
        }
    }

    /// The side of a square cell, in metres. 1 by default.
    pub fn cell_size(self, side: f32) -> Self {
        self.cell_sides(side, side)
    }

    /// The sides of a cell that is not square.
    pub fn cell_sides(self, x: f32, z: f32) -> Self {
        Self { cell: Vec2::new(x, z), ..self }
    }

    /// Where the first sample would stand if its height were 0.
    pub fn origin(self, origin: impl Into<Vec3>) -> Self {
        Self { origin: origin.into(), ..self }
    }

    /// Blocks the cells whose sample is below this y.
    pub fn water_level(self, y: f32) -> Self {
        Self { water_level: Some(y), ..self }
    }

    /// The largest radius, or preferred clearance, that an agent may have, in cells: 8 by default,
    /// and at most 30. It bounds how far the effect of an occluder reaches.
    pub fn max_clearance_cells(self, cells: u32) -> Self {
        Self { max_clearance: cells, ..self }
    }

    /// Joins the last column to the first, or the last row, or both.
    pub fn wrap(self, wrap: Wrap) -> Self {
        Self { wrap, ..self }
    }

    /// What walking straight over a seam costs extra; 0 by default. It is spread over the line of
    /// cells on either side, so walking along one of those costs more too.
    pub fn border_cost(self, border_cost: f32) -> Self {
        Self { border_cost, ..self }
    }

    fn check(&self) -> Result<(), InvalidValue> {
        for side in self.cell.to_array() {
            let holds = (1e-3..=1e6).contains(&side);
            check::that(holds, "cell_size", side, "from 0.001 to 1,000,000 metres")?;
        }
        check::point("origin", self.origin)?;
        self.water_level.map_or(Ok(()), |level| check::finite("water_level", level))?;
        let (cells, range) = (self.max_clearance, format_args!("from 1 to {MOST_CLEARANCE} cells"));
        check::that((1..=MOST_CLEARANCE).contains(&cells), "max_clearance", cells, range)?;
        check::not_negative("border_cost", self.border_cost)
    }

    /// A terrain with these settings, which has yet to be given its chunks.
    fn without_ground(&self, columns: u32, rows: u32) -> Terrain {
        let size = IVec2::new(columns as i32, rows as i32);
        let (cell, wraps) = (self.cell.as_dvec2(), self.wrap.axes());
        let mut painted = [0; 256];
        painted[0] = columns * rows;
        Terrain {
            lattice: Lattice { size, cell, origin: self.origin.xz().as_dvec2(), wraps },
            chunks: ChunkTree::default().into(),
            chunk_count: (size + SIDE - 1) / SIDE,
            painted: Arc::new(painted),
            fixed: ChunkMap::default(),
            overhangs: 0,
            spool: None,
            bounds: Bounds::EMPTY,
            base_height: self.origin.y,
            border_cost: self.border_cost,
            water_level: self.water_level,
            max_clearance: self.max_clearance as f32 * self.cell.min_element(),
        }
    }
}

impl TerrainBuilder {
    /// Checks the settings and makes the terrain.
    pub fn build(self) -> Result<Terrain, InvalidValue> {
        self.check()?;
        self.assemble().within_limits()
    }

    pub(super) fn assemble(self) -> Terrain {
        let field = &self.heights;
        let terrain = self.without_ground(field.columns(), field.rows());
        let chunk_at = |corner| {
            let [columns, rows] = [0, 1].map(|axis| terrain.lattice.lines_held(corner, axis));
            terrain.new_chunk(|at| field.height(columns[at.x]? as u32, rows[at.z]? as u32))
        };
        let chunks = terrain.lattice.cells().chunk_corners().map(chunk_at).collect();
        terrain.with_ground(chunks, field.range())
    }
}

impl TerrainBuilder<[u32; 2]> {
    /// Checks the settings and that there is the memory, and is then ready for the heights.
    pub fn start(self) -> Result<TerrainBands, InvalidValue> {
        let [columns, rows] = self.heights;
        let samples = Heightfield::sample_count(columns, rows)?;
        self.check()?;
        // Chunks are allocated one by one, and a failure there would abort. So the whole is asked
        // for first, and given back untouched.
        let size = format_args!("{columns} x {rows}");
        drop(black_box(check::room_for::<f32>(samples, "the terrain's size", size)?));
        Ok(TerrainBands::new(self.without_ground(columns, rows)))
    }

    /// As [`Self::start`], but the heights go to a spool, and are read back from there whenever they are needed. That is
    /// for baking a world whose heights do not fit in memory: the terrain gives the same answers, and gives them more slowly.
    /// Its paint goes there too, as a world is built from it.
    ///
    /// # Panics
    ///
    /// The terrain panics later if the spool cannot be read.
    pub fn start_in(self, spool: &Spool) -> Result<TerrainBands, InvalidValue> {
        let [columns, rows] = self.heights;
        Heightfield::sample_count(columns, rows)?;
        self.check()?;
        Ok(TerrainBands::new(Terrain {
            spool: Some(spool.clone()),
            ..self.without_ground(columns, rows)
        }))
    }
}

impl Terrain {
    /// A chunk from heights that count from the origin.
    pub(super) fn new_chunk(&self, height_at: impl Fn(Spot) -> Option<f32>) -> Chunk {
        Chunk::new(|spot| Some(self.base_height + height_at(spot)?))
    }

    /// `range` is the lowest and the highest sample above the origin, unless all are void.
    pub(super) fn with_ground(self, chunks: ChunkTree<Chunk>, range: Option<[f32; 2]>) -> Self {
        let heights = range.unwrap_or_default().map(|height| self.base_height + height);
        Self {
            chunks: chunks.into(),
            bounds: self.lattice.bounds(self.lattice.cells(), heights),
            ..self
        }
    }

    pub(super) fn within_limits(self) -> Result<Self, InvalidValue> {
        check::point("the terrain's far corner, by its cell_size,", self.bounds.max)?;
        Ok(self)
    }
}
