//! Samples as a file stores them, and the steps from there to metres that all formats share.

use std::path::Path;

use glam::DVec2;
use wayfold_core::InvalidValue;
use wayfold_core::internal::check;
use wayfold_terrain::Heightfield;

use super::fill::fill_voids;
use super::geo::Pixel;
use super::{Heightmap, HeightmapSettings};
use crate::ImportError;
use crate::crs::{Crs, MapUnit};

/// What each reader makes of its file.
pub(super) struct Stored {
    pub(super) columns: u32,
    pub(super) rows: u32,
    /// Row by row. NaN is a void.
    pub(super) values: Vec<f32>,
    pub(super) pixel: Option<Pixel>,
    pub(super) crs: Crs,
    /// A height, in the unit of `crs`, is its value times the scale, plus the offset.
    pub(super) scale: f64,
    pub(super) offset: f64,
}

impl Stored {
    pub(super) fn new(columns: u32, rows: u32, values: Vec<f32>) -> Self {
        Self { columns, rows, values, pixel: None, crs: Crs::default(), scale: 1.0, offset: 0.0 }
    }

    pub(super) fn size(&self) -> DVec2 {
        DVec2::new(self.columns.into(), self.rows.into())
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
        let cell_size = match (settings.cell_size, self.pixel) {
            (None, Some(pixel)) => Some(pixel.in_metres(self.crs.level, self.rows, path)?),
            (given, _) => given,
        };
        let unit = self.height_unit(path, settings)?;
        if let Some(no_data) = settings.no_data {
            self.mark_voids(no_data);
        }
        let scale = settings.height_scale.unwrap_or(self.scale * unit);
        let offset = settings.height_offset.unwrap_or(self.offset * unit);
        let invalid = |error| ImportError::invalid(path, error);
        check::finite("height_scale", scale).map_err(invalid)?;
        check::finite("height_offset", offset).map_err(invalid)?;
        self.scale_by(scale, offset, path)?;
        if settings.fill_voids && !fill_voids(&mut self.values, self.columns as usize) {
            return Err(ImportError::invalid(path, "every sample is void, so none can be filled"));
        }
        Ok(Heightmap { heights: self.heightfield(settings.flip_rows).map_err(invalid)?, cell_size })
    }

    /// The metres in a unit of height. Maps in feet have heights in feet or in metres.
    fn height_unit(&self, path: &Path, settings: &HeightmapSettings) -> Result<f64, ImportError> {
        let is_in_feet = matches!(self.crs.level, Some(MapUnit::Length(0.3..0.31)));
        if is_in_feet && self.crs.height.is_none() && settings.height_scale.is_none() {
            let cause = "its pixel size is in feet, and it names no unit for its heights";
            let choices = "0.3048 if they are feet, or 1 if they are metres";
            return Err(ImportError::ambiguous(path, cause, "height_scale", choices));
        }
        Ok(self.crs.height.unwrap_or(1.0))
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
