//! The settings of a terrain.

use std::sync::Arc;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use wayfold_core::InvalidValue;
use wayfold_core::internal::{ChunkMap, check};

use crate::chunk::{Chunk, SIDE};
use crate::lattice::Lattice;
use crate::{Heightfield, Terrain, Wrap};

/// The most that [`TerrainBuilder::max_clearance`] may be.
pub(crate) const MOST_CLEARANCE: u32 = 30;

/// Collects the settings of a [`Terrain`].
#[derive(Clone, Debug)]
#[must_use]
pub struct TerrainBuilder {
    heightfield: Heightfield,
    cell: Vec2,
    origin: Vec3,
    water_level: Option<f32>,
    max_clearance: u32,
    wrap: Wrap,
    border_cost: f32,
}

impl TerrainBuilder {
    pub(super) fn new(heightfield: Heightfield) -> Self {
        Self {
            heightfield,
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

    /// Checks the settings and makes the terrain.
    pub fn build(self) -> Result<Terrain, InvalidValue> {
        for side in self.cell.to_array() {
            let holds = (1e-3..=1e6).contains(&side);
            check::that(holds, "cell_size", side, "from 0.001 to 1,000,000 metres")?;
        }
        check::point("origin", self.origin)?;
        self.water_level.map_or(Ok(()), |level| check::finite("water_level", level))?;
        let (cells, range) = (self.max_clearance, format_args!("from 1 to {MOST_CLEARANCE} cells"));
        check::that((1..=MOST_CLEARANCE).contains(&cells), "max_clearance", cells, range)?;
        check::not_negative("border_cost", self.border_cost)?;
        let terrain = self.assemble();
        check::point("the terrain's far corner, by its cell_size,", terrain.bounds.max)?;
        Ok(terrain)
    }

    pub(super) fn assemble(self) -> Terrain {
        let Self { heightfield: field, origin, .. } = &self;
        let size = IVec2::new(field.columns() as i32, field.rows() as i32);
        let (cell, wraps) = (self.cell.as_dvec2(), self.wrap.axes());
        let lattice = Lattice { size, cell, origin: origin.xz().as_dvec2(), wraps };
        let chunk_at = |corner| {
            let [columns, rows] = [0, 1].map(|axis| lattice.lines_held(corner, axis));
            Chunk::new(|at| {
                Some(origin.y + field.height(columns[at.x]? as u32, rows[at.z]? as u32)?)
            })
        };

        let chunk_count = (size + SIDE - 1) / SIDE;
        let chunks = lattice.cells().chunk_corners().map(chunk_at).collect();
        let heights = field.range().unwrap_or_default().map(|height| origin.y + height);
        let mut painted = [0; 256];
        painted[0] = size.element_product() as u32;
        Terrain {
            lattice,
            chunks,
            chunk_count,
            painted: Arc::new(painted),
            fixed: ChunkMap::default(),
            overhangs: 0,
            bounds: lattice.bounds(lattice.cells(), heights),
            base_height: origin.y,
            border_cost: self.border_cost,
            water_level: self.water_level,
            max_clearance: self.max_clearance as f32 * self.cell.min_element(),
        }
    }
}
