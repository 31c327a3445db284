//! The settings of a terrain.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use wayfold_core::{Bounds, InvalidValue, check};

use crate::chunk::{Chunk, SIDE};
use crate::lattice::Lattice;
use crate::{Heightfield, Terrain};

/// The most that [`TerrainBuilder::max_clearance`] may be.
const MOST_CLEARANCE: u32 = 30;

/// Collects the settings of a [`Terrain`].
#[derive(Clone, Debug)]
#[must_use]
pub struct TerrainBuilder {
    heightfield: Heightfield,
    cell: Vec2,
    origin: Vec3,
    water_level: Option<f32>,
    max_clearance: u32,
}

impl TerrainBuilder {
    pub(super) fn new(heightfield: Heightfield) -> Self {
        Self {
            heightfield,
            cell: Vec2::ONE,
            origin: Vec3::ZERO,
            water_level: None,
            max_clearance: 8,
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

    /// The largest radius that an agent may have, in cells: 8 by default, and at most 30. It
    /// bounds how far the effect of an occluder reaches.
    pub fn max_clearance(self, cells: u32) -> Self {
        Self { max_clearance: cells, ..self }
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
        let terrain = self.assemble();
        check::point("the terrain's far corner, by its cell_size,", terrain.bounds.max)?;
        Ok(terrain)
    }

    pub(super) fn assemble(self) -> Terrain {
        let Self { heightfield: field, origin, .. } = &self;
        let size = IVec2::new(field.columns() as i32, field.rows() as i32);
        let lattice = Lattice { size, cell: self.cell.as_dvec2(), origin: origin.xz().as_dvec2() };
        let height_at = |cell: IVec2| Some(origin.y + field.height(cell.x as u32, cell.y as u32)?);
        let every = |count: IVec2| {
            (0..count.y).flat_map(move |z| (0..count.x).map(move |x| IVec2::new(x, z)))
        };

        let chunk_count = (size + SIDE - 1) / SIDE;
        let chunks = every(chunk_count).map(|at| Chunk::new(at * SIDE, height_at)).collect();
        let (low, high) = every(size)
            .filter_map(height_at)
            .map(|height| (height, height))
            .reduce(|(low, high), (height, _)| (low.min(height), high.max(height)))
            .unwrap_or((origin.y, origin.y));
        let half = 0.5 * Vec3::new(self.cell.x, 0.0, self.cell.y);
        let min = lattice.point(IVec2::ZERO, low) - half;
        Terrain {
            lattice,
            chunks,
            chunk_count,
            painted: [1, 0, 0, 0],
            bounds: Bounds { min, max: lattice.point(size - 1, high) + half },
            water_level: self.water_level,
            max_clearance: self.max_clearance as f32 * self.cell.min_element(),
        }
    }
}
