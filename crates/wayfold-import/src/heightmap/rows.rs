//! Heights that are read a row at a time.

use std::hint::black_box;
use std::io::Cursor;
use std::path::PathBuf;

use glam::{UVec2, Vec2};
use wayfold_core::{InvalidValue, Spool};
use wayfold_terrain::Heightfield;

use super::Heightmap;
use super::fill::SpooledRows;
use crate::ImportError;
use crate::files::room_for_samples;

/// Writes the row of this number into a slice as long as a row. NaN is a void. It is called once
/// for each row, from the first to the last.
pub(crate) type NextRow<'a> = Box<dyn FnMut(u32, &mut [f32]) -> Result<(), ImportError> + 'a>;

/// A [`Heightmap`] whose rows have yet to be read. They come in metres, in the order of the file.
pub(crate) struct HeightRows<'a> {
    /// What messages call it.
    pub(super) path: PathBuf,
    /// The columns and the rows.
    pub(crate) size: UVec2,
    pub(crate) cell_size: Option<Vec2>,
    pub(crate) next: NextRow<'a>,
}

impl HeightRows<'_> {
    /// The same with its voids filled. Its rows wait in any spool, and else in memory.
    pub(super) fn filled(mut self, spool: Option<&Spool>) -> Result<Self, ImportError> {
        let in_memory = || {
            // A lack of memory is found at once, and not by an abort.
            drop(black_box(room_for_samples::<f32>(&self.path, self.size.x, self.size.y)?));
            Ok::<_, ImportError>(Spool::new(Cursor::new(Vec::new())))
        };
        let mut rows =
            SpooledRows::new(spool.cloned().map_or_else(in_memory, Ok)?, self.size.x as usize);
        let (path, mut values) = (self.path.clone(), vec![f32::NAN; self.size.x as usize]);
        let failed = move |error| {
            ImportError::invalid(&path, format_args!("the spool for its rows has failed: {error}"))
        };
        for row in 0..self.size.y {
            (self.next)(row, &mut values)?;
            rows.push(&values).map_err(&failed)?;
        }
        if !rows.fill_voids().map_err(&failed)? {
            let cause = "every sample is void, so none can be filled";
            return Err(ImportError::invalid(&self.path, cause));
        }
        let next = move |row, out: &mut [f32]| {
            rows.get(row as usize).map(|values| out.copy_from_slice(&values)).map_err(&failed)
        };
        Ok(Self { next: Box::new(next), ..self })
    }

    pub(super) fn into_heightmap(mut self, flip_rows: bool) -> Result<Heightmap, ImportError> {
        let values = self.read_all()?;
        // The reader may hold the whole image.
        drop(self.next);
        let heights = heightfield(&values, self.size.into(), flip_rows)
            .map_err(|error| ImportError::invalid(&self.path, error))?;
        Ok(Heightmap { heights, cell_size: self.cell_size })
    }

    fn read_all(&mut self) -> Result<Vec<f32>, ImportError> {
        let mut values = room_for_samples(&self.path, self.size.x, self.size.y)?;
        for row in 0..self.size.y {
            let start = values.len();
            values.resize(start + self.size.x as usize, f32::NAN);
            (self.next)(row, &mut values[start..])?;
        }
        Ok(values)
    }
}

impl From<Heightmap> for HeightRows<'_> {
    fn from(Heightmap { heights, cell_size }: Heightmap) -> Self {
        let size = UVec2::new(heights.columns(), heights.rows());
        let next = move |row, values: &mut [f32]| {
            for (column, value) in (0..).zip(values) {
                *value = heights.height(column, row).unwrap_or(f32::NAN);
            }
            Ok(())
        };
        Self { path: PathBuf::new(), size, cell_size, next: Box::new(next) }
    }
}

/// The rows of values that have been read already.
pub(super) fn rows_of(values: Vec<f32>) -> NextRow<'static> {
    Box::new(move |row, out| {
        out.copy_from_slice(&values[row as usize * out.len()..][..out.len()]);
        Ok(())
    })
}

/// A heightfield from values in which NaN is a void.
pub(super) fn heightfield(
    values: &[f32],
    [columns, rows]: [u32; 2],
    flip_rows: bool,
) -> Result<Heightfield, InvalidValue> {
    Heightfield::from_fn(columns, rows, |column, row| {
        let row = if flip_rows { rows - 1 - row } else { row };
        Some(values[(row * columns + column) as usize]).filter(|it| !it.is_nan())
    })
}
