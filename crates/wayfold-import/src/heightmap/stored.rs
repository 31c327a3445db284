//! Samples as a file stores them, and the steps from there to metres that all formats share.

use std::path::Path;

use wayfold_core::InvalidValue;
use wayfold_core::internal::check;
use wayfold_terrain::Heightfield;

use super::fill::fill_voids;
use super::geo::Spacing;
use super::{Heightmap, HeightmapSettings};
use crate::ImportError;

/// What each reader makes of its file.
pub(super) struct Stored {
    pub(super) columns: u32,
    pub(super) rows: u32,
    /// Row by row. NaN is a void.
    pub(super) values: Vec<f32>,
    pub(super) spacing: Spacing,
    /// The metres in a unit, and the height of 0.
    pub(super) scale: f64,
    pub(super) offset: f64,
}

impl Stored {
    pub(super) fn new(columns: u32, rows: u32, values: Vec<f32>) -> Self {
        Self { columns, rows, values, spacing: Spacing::Unstated, scale: 1.0, offset: 0.0 }
    }

    pub(super) fn mark_voids(&mut self, no_data: f64) {
        let voids = self.values.iter_mut().filter(|value| is_no_data(**value, no_data));
        voids.for_each(|value| *value = f32::NAN);
    }

    pub(super) fn finish(
        mut self,
        path: &Path,
        settings: &HeightmapSettings,
    ) -> Result<Heightmap, ImportError> {
        let cell_size = match settings.cell_size {
            None => self.spacing.in_metres(path)?,
            given => given,
        };
        if let Some(no_data) = settings.no_data {
            self.mark_voids(no_data);
        }
        let scale = settings.height_scale.unwrap_or(self.scale);
        let offset = settings.height_offset.unwrap_or(self.offset);
        let invalid = |error| ImportError::invalid(path, error);
        check::finite("height_scale", scale).map_err(invalid)?;
        check::finite("height_offset", offset).map_err(invalid)?;
        self.scale_by(scale, offset, path)?;
        if settings.fill_voids && !fill_voids(&mut self.values, self.columns as usize) {
            return Err(ImportError::invalid(path, "every sample is void, so none can be filled"));
        }
        Ok(Heightmap { heights: self.heightfield(settings.flip_rows).map_err(invalid)?, cell_size })
    }

    fn scale_by(&mut self, scale: f64, offset: f64, path: &Path) -> Result<(), ImportError> {
        for (at, value) in (0u32..).zip(&mut self.values) {
            let height = (f64::from(*value) * scale + offset) as f32;
            if height.abs() > check::MAX_COORDINATE || value.is_infinite() {
                let (column, row) = (at % self.columns, at / self.columns);
                let cause = format!(
                    "the value {value:e} at column {column}, row {row} is no height within 10,000 \
                     km of zero; check height_scale, or if it marks a void, give it as no_data"
                );
                return Err(ImportError::invalid(path, cause));
            }
            *value = height;
        }
        Ok(())
    }

    pub(super) fn heightfield(&self, flip_rows: bool) -> Result<Heightfield, InvalidValue> {
        Heightfield::from_fn(self.columns, self.rows, |column, row| {
            let row = if flip_rows { self.rows - 1 - row } else { row };
            Some(self.values[(row * self.columns + column) as usize]).filter(|it| !it.is_nan())
        })
    }
}

pub(super) fn is_no_data(value: f32, no_data: f64) -> bool {
    let no_data = no_data as f32;
    let both = |holds: fn(f32) -> bool| holds(value) && holds(no_data);
    // The ends of the range of `f32` are common marks, printed to differing numbers of digits.
    value == no_data || both(f32::is_nan) || both(|it| it < -1e38) || both(|it| it > 1e38)
}
