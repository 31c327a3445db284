//! A terrain's settings and its heights.

use wayfold_query::core::internal::check;
use wayfold_query::terrain::{Heightfield, Terrain, Wrap};

use crate::error::{Outcome, WayfoldResult};
use crate::growable::{self, Growable};
use crate::memory::array;
use crate::space::{WAYFOLD_NO_HEIGHT, WayfoldVec3};

/// Where a terrain's samples stand: at `origin + (column * cell_x, height, row * cell_z)`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct WayfoldTerrain {
    /// Set by `wayfold_terrain_init`.
    pub size: u32,
    /// The number of samples along x. You must set it.
    pub columns: u32,
    /// The number of samples along z. You must set it.
    pub rows: u32,
    /// From one column to the next. 1 by default.
    pub cell_x: f32,
    /// From one row to the next. 1 by default.
    pub cell_z: f32,
    /// Where the first sample would stand if its height were 0.
    pub origin: WayfoldVec3,
    /// Ground below this y is under water. By default `WAYFOLD_NO_HEIGHT`, for no water.
    pub water_level: f32,
    /// The largest radius or clearance that an agent may have, in cells: 8 by default, up to 30.
    pub max_clearance_cells: u32,
    /// Whether the last column neighbours the first.
    pub wrap_x: u32,
    /// Whether the last row neighbours the first.
    pub wrap_z: u32,
    /// What walking over such a seam costs extra. 0 by default.
    pub border_cost: f32,
}

// SAFETY: it is `repr(C)`, and its size is followed by numbers.
unsafe impl Growable for WayfoldTerrain {
    const NAME: &str = "terrain";

    fn defaults() -> Self {
        Self {
            size: 0,
            columns: 0,
            rows: 0,
            cell_x: 1.0,
            cell_z: 1.0,
            origin: WayfoldVec3::default(),
            water_level: WAYFOLD_NO_HEIGHT,
            max_clearance_cells: 8,
            wrap_x: 0,
            wrap_z: 0,
            border_cost: 0.0,
        }
    }
}

/// Fills a terrain with the defaults. `size` is its `sizeof`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfold_terrain_init(
    terrain: *mut WayfoldTerrain,
    size: u32,
) -> WayfoldResult {
    // SAFETY: the pointer rule.
    unsafe { growable::init(terrain, size) }
}

impl WayfoldTerrain {
    pub(crate) fn with(&self, heights: Heightfield) -> Outcome<Terrain> {
        let mut builder = Terrain::builder(heights)
            .cell_sides(self.cell_x, self.cell_z)
            .origin(self.origin)
            .max_clearance_cells(self.max_clearance_cells)
            .wrap(Wrap::new(self.wrap_x != 0, self.wrap_z != 0))
            .border_cost(self.border_cost);
        if self.water_level != WAYFOLD_NO_HEIGHT {
            builder = builder.water_level(self.water_level);
        }
        Ok(builder.build()?)
    }
}

/// # Safety
/// The pointer rule holds of `heights` and `count`.
pub(crate) unsafe fn read_heights(
    [columns, rows]: [u32; 2],
    heights: *const f32,
    count: u32,
) -> Outcome<Heightfield> {
    let samples = Heightfield::sample_count(columns, rows)?;
    let expected = format_args!("{columns} x {rows} = {samples}");
    check::that(count as usize == samples, "height_count", count, expected)?;
    // SAFETY: the pointer rule.
    let heights = unsafe { array("heights", heights, count) }?;
    Ok(Heightfield::from_fn(columns, rows, |column, row| {
        Some(heights[(row * columns + column) as usize]).filter(|&it| it != WAYFOLD_NO_HEIGHT)
    })?)
}
