//! The serde form of a heightfield.

use serde::{Deserialize, Serialize};
use wayfold_core::internal::serde_as;

use crate::Heightfield;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Heightfield", deny_unknown_fields)]
struct HeightfieldForm {
    columns: u32,
    rows: u32,
    /// Row by row, with nothing for a void.
    heights: Vec<Option<f32>>,
}

serde_as!(
    Heightfield: HeightfieldForm,
    |it| {
        let (columns, rows) = (it.columns(), it.rows());
        let heights = (0..columns * rows).map(|at| it.height(at % columns, at / columns));
        HeightfieldForm { columns, rows, heights: heights.collect() }
    },
    |HeightfieldForm { columns, rows, heights }| {
        Self::check_count(columns, rows, heights.len())?;
        Self::from_fn(columns, rows, |column, row| heights[(row * columns + column) as usize])
    }
);
