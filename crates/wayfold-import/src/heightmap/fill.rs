//! Giving voids the heights of the ground around them.
//!
//! A void may be of any size, so every row is read first. They wait in a spool, and only one is held at a time.

use std::io;

use wayfold_core::Spool;
use wayfold_core::internal::Spooled;

/// The rows of a heightmap, in which NaN is a void.
pub(super) struct SpooledRows {
    spool: Spool,
    columns: usize,
    /// Each with whether it has voids.
    rows: Vec<(Spooled, bool)>,
}

/// A height, and how far back it lies.
type Last = Option<(f32, u32)>;

/// For one void, the heights so far by the inverse of their distances, and those weights.
type Sum = [f32; 2];

impl SpooledRows {
    pub(super) fn new(spool: Spool, columns: usize) -> Self {
        Self { spool, columns, rows: Vec::new() }
    }

    pub(super) fn push(&mut self, values: &[f32]) -> io::Result<()> {
        let row = self.put(values)?;
        self.rows.push(row);
        Ok(())
    }

    pub(super) fn get(&self, row: usize) -> io::Result<Vec<f32>> {
        floats(&self.rows[row].0)
    }

    /// Replaces each void by the mean of the nearest heights along its row and its column, weighted by
    /// the inverse of their distance. That is exact on a plane, and makes no new peak or pit.
    ///
    /// Returns false if there is no height to start from.
    pub(super) fn fill_voids(&mut self) -> io::Result<bool> {
        // The first round fills every row that has a height, so the second reaches all the others.
        for _ in 0..2 {
            if self.has_voids() {
                self.fill_round()?;
            }
        }
        Ok(!self.has_voids())
    }

    fn has_voids(&self) -> bool {
        self.rows.iter().any(|row| row.1)
    }

    fn fill_round(&mut self) -> io::Result<()> {
        let (mut in_columns, mut halves) = (vec![None; self.columns], Vec::new());
        for row in 0..self.rows.len() {
            let values = self.get(row)?;
            let mut sums =
                vec![Sum::default(); values.iter().filter(|value| value.is_nan()).count()];
            gather(values.iter().zip(&mut in_columns), sums.iter_mut());
            halves.push(self.put(sums.as_flattened())?.0);
        }
        in_columns.fill(None);
        for (row, half) in halves.iter().enumerate().rev() {
            let (mut values, mut sums) = (self.get(row)?, floats(half)?);
            let sums = sums.as_chunks_mut().0;
            gather(values.iter().zip(&mut in_columns).rev(), sums.iter_mut().rev());
            if !sums.is_empty() {
                let voids = values.iter_mut().filter(|value| value.is_nan()).zip(sums);
                voids.for_each(|(value, [weighted, weight])| *value = *weighted / *weight);
                self.rows[row] = self.put(&values)?;
            }
        }
        Ok(())
    }

    fn put(&self, values: &[f32]) -> io::Result<(Spooled, bool)> {
        let bytes = Vec::from_iter(values.iter().flat_map(|value| value.to_ne_bytes()));
        Ok((Spooled::new(&self.spool, &bytes)?, values.iter().any(|value| value.is_nan())))
    }
}

fn floats(spooled: &Spooled) -> io::Result<Vec<f32>> {
    Ok(spooled.read()?.as_chunks().0.iter().map(|&bytes| f32::from_ne_bytes(bytes)).collect())
}

/// Adds to the sum of each void in a row the last height that came before it in that row, and in its column.
fn gather<'a>(
    samples: impl Iterator<Item = (&'a f32, &'a mut Last)>,
    mut sums: impl Iterator<Item = &'a mut Sum>,
) {
    let mut in_row = None;
    for (&value, in_column) in samples {
        let Some([weighted, weight]) = value.is_nan().then(|| sums.next()).flatten() else {
            (in_row, *in_column) = (Some((value, 0)), Some((value, 0)));
            continue;
        };
        for (height, distance) in [&mut in_row, in_column].into_iter().flatten() {
            *distance += 1;
            *weighted += *height / *distance as f32;
            *weight += 1.0 / *distance as f32;
        }
    }
}
