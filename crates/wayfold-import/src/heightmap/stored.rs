//! Samples as a file stores them, and the steps from there to metres that all formats share.

use std::path::Path;

use glam::{DVec2, UVec2};
use wayfold_core::internal::check;

use super::HeightmapSettings;
use super::geo::Pixel;
use super::rows::{HeightRows, NextRow, rows_of};
use crate::ImportError;
use crate::crs::{Crs, MapUnit};

/// What each reader makes of its file. `V` is all the values, or a [`NextRow`] that reads them.
pub(super) struct Stored<V = Vec<f32>> {
    pub(super) columns: u32,
    pub(super) rows: u32,
    /// Row by row. NaN is a void.
    pub(super) values: V,
    /// The other values that mark a void.
    pub(super) no_data: Vec<f64>,
    /// The bits of a value, in a format where nothing else says what range the values span.
    pub(super) bits: Option<u8>,
    pub(super) pixel: Option<Pixel>,
    pub(super) crs: Crs,
    /// A height, in the unit of `crs`, is its value times the scale, plus the offset.
    pub(super) scale: f64,
    pub(super) offset: f64,
}

impl<V> Stored<V> {
    pub(super) fn new(columns: u32, rows: u32, values: V) -> Self {
        let (no_data, crs) = (Vec::new(), Crs::default());
        Self {
            columns,
            rows,
            values,
            no_data,
            bits: None,
            pixel: None,
            crs,
            scale: 1.0,
            offset: 0.0,
        }
    }

    pub(super) fn map<W>(self, change: impl FnOnce(V) -> W) -> Stored<W> {
        let Self { columns, rows, values, no_data, bits, pixel, crs, scale, offset } = self;
        Stored { columns, rows, values: change(values), no_data, bits, pixel, crs, scale, offset }
    }

    pub(super) fn size(&self) -> DVec2 {
        DVec2::new(self.columns.into(), self.rows.into())
    }
}

impl Stored {
    pub(super) fn by_rows(self) -> Stored<NextRow<'static>> {
        self.map(rows_of)
    }
}

impl<'a> Stored<NextRow<'a>> {
    pub(super) fn in_metres(
        mut self,
        path: &Path,
        settings: &HeightmapSettings,
    ) -> Result<HeightRows<'a>, ImportError> {
        let cell_size = match (settings.cell_size, self.pixel) {
            (None, Some(pixel)) => Some(pixel.in_metres(self.crs.level, self.rows, path)?),
            (given, _) => given,
        };
        let unit = self.height_unit(path, settings)?;
        let scale = settings.height_scale.unwrap_or(self.scale * unit);
        let offset = settings.height_offset.unwrap_or(self.offset * unit);
        let invalid = |error| ImportError::invalid(path, error);
        check::finite("height_scale", scale).map_err(invalid)?;
        check::finite("height_offset", offset).map_err(invalid)?;
        self.no_data.extend(settings.no_data);

        let (size, file) = (UVec2::new(self.columns, self.rows), path.to_owned());
        let next = move |row, values: &mut [f32]| {
            (self.values)(row, values)?;
            self.no_data.iter().for_each(|&mark| mark_voids(values, mark));
            scale_row(values, scale, offset, row, &file)
        };
        Ok(HeightRows { path: path.into(), size, cell_size, next: Box::new(next) })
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
}

fn mark_voids(values: &mut [f32], no_data: f64) {
    let voids = values.iter_mut().filter(|value| is_no_data(**value, no_data));
    voids.for_each(|value| *value = f32::NAN);
}

fn scale_row(
    values: &mut [f32],
    scale: f64,
    offset: f64,
    row: u32,
    path: &Path,
) -> Result<(), ImportError> {
    for (column, value) in values.iter_mut().enumerate() {
        let height = (f64::from(*value) * scale + offset) as f32;
        if height.abs() > check::MAX_COORDINATE || value.is_infinite() {
            let cause = format!(
                "the value {value:e} at column {column}, row {row} is no height within 10,000 km \
                 of zero; check height_scale, or if it marks a void, give it as no_data"
            );
            return Err(ImportError::invalid(path, cause));
        }
        *value = height;
    }
    Ok(())
}

pub(super) fn is_no_data(value: f32, no_data: f64) -> bool {
    let no_data = no_data as f32;
    let both = |holds: fn(f32) -> bool| holds(value) && holds(no_data);
    // The ends of the range of `f32` are common marks, printed to differing numbers of digits.
    value == no_data || both(f32::is_nan) || both(|it| it < -1e38) || both(|it| it > 1e38)
}
