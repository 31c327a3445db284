//! Making a terrain from its heights, a band of rows at a time.
//!
//! A *strip* is a row of chunks. It is built as soon as all the rows that it holds have come, its
//! halo's included, and a row is dropped once every strip that holds it is built. So bands may come
//! in any order, and the halo across a seam needs no case of its own.

use std::collections::BTreeMap;
use std::{fmt, io};

use glam::IVec2;
use wayfold_core::internal::check;
use wayfold_core::{InvalidValue, Spool};

use crate::chunk::{Chunk, SIDE, SPAN};
use crate::{Heightfield, Terrain, TerrainBuilder};

/// A [`Terrain`] that is being given its heights a band of rows at a time, so that they never exist
/// whole beside it. It becomes the very terrain that one [`Heightfield`] of them all would give.
///
/// Bands may have any number of rows, and come in any order. If they come from first to last or
/// from last to first, at most 34 rows are kept waiting, or 68 if the rows wrap.
///
/// ```
/// use wayfold_terrain::{Heightfield, Terrain};
///
/// let mut bands = Terrain::banded(200, 100).cell_size(2.0).start()?;
/// for first in (0..100).step_by(25) {
///     bands.add(first, &Heightfield::from_fn(200, 25, |_, row| (first + row) as f32)?)?;
/// }
/// assert_eq!(bands.finish()?.sample(10, 60), Some([20.0, 60.0, 120.0].into()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct TerrainBands {
    /// It has no chunks yet.
    terrain: Terrain,
    /// Each is empty until it is built.
    strips: Vec<Vec<Chunk>>,
    is_given: Vec<bool>,
    /// The rows that a strip has yet to be built from.
    waiting: BTreeMap<i32, Vec<Option<f32>>>,
    /// The lowest and the highest sample so far.
    range: Option<[f32; 2]>,
}

impl Terrain {
    /// A terrain with settings of your own, whose heights will come as [`TerrainBands`].
    pub fn banded(columns: u32, rows: u32) -> TerrainBuilder<[u32; 2]> {
        TerrainBuilder::new([columns, rows])
    }
}

impl TerrainBands {
    pub(super) fn new(terrain: Terrain) -> Self {
        Self {
            strips: vec![Vec::new(); terrain.chunk_count.y as usize],
            is_given: vec![false; terrain.rows() as usize],
            waiting: BTreeMap::new(),
            range: None,
            terrain,
        }
    }

    /// Gives the rows from `first_row` on. The band must be as wide as the terrain, and each row is
    /// given once. A band that is refused changes nothing.
    pub fn add(&mut self, first_row: u32, band: &Heightfield) -> Result<(), InvalidValue> {
        self.check_band(first_row, band)?;
        let ranges = self.range.into_iter().chain(band.range());
        self.range = ranges.reduce(|[low, high], other| [low.min(other[0]), high.max(other[1])]);
        for row in 0..band.rows() {
            let heights = (0..band.columns()).map(|column| band.height(column, row));
            let added = self.add_row((first_row + row) as i32, heights.collect());
            added.map_err(spool_fault)?;
        }
        Ok(())
    }

    /// The terrain, once every row has been given.
    pub fn finish(self) -> Result<Terrain, InvalidValue> {
        if let Some(row) = self.is_given.iter().position(|is_given| !is_given) {
            return Err(InvalidValue::new(format!("row {row}"), "missing", "given in a band"));
        }
        if !(0..self.strips.len()).all(|strip| self.is_built(strip)) {
            return Err(spool_fault("a band was lost"));
        }
        let chunks = self.strips.into_iter().flatten().collect();
        self.terrain.with_ground(chunks, self.range).within_limits()
    }

    fn check_band(&self, first_row: u32, band: &Heightfield) -> Result<(), InvalidValue> {
        let (columns, rows) = (self.terrain.columns(), self.terrain.rows());
        let expected = format_args!("the terrain's, {columns}");
        check::that(band.columns() == columns, "the band's width", band.columns(), expected)?;
        let last = u64::from(first_row) + u64::from(band.rows()) - 1;
        check::that(last < rows.into(), "the band's last row", last, format_args!("under {rows}"))?;
        (first_row as usize..=last as usize).try_for_each(|row| {
            check::that(!self.is_given[row], format_args!("row {row}"), "given twice", "given once")
        })
    }

    fn add_row(&mut self, row: i32, heights: Vec<Option<f32>>) -> io::Result<()> {
        self.is_given[row as usize] = true;
        self.waiting.insert(row, heights);
        for strip in self.strips_holding(row) {
            let rows = self.terrain.lattice.lines_held(IVec2::Y * SIDE * strip as i32, 1);
            let is_ready = rows.iter().flatten().all(|&row| self.is_given[row as usize]);
            if is_ready && !self.is_built(strip) {
                let mut chunks = self.strip_of(rows);
                if let Some(spool) = &self.terrain.spool {
                    chunks.iter_mut().try_for_each(|chunk| chunk.put_in(spool))?;
                }
                self.strips[strip] = chunks;
                rows.into_iter().flatten().for_each(|row| self.drop_if_spent(row));
            }
        }
        Ok(())
    }

    /// The strip that owns a row, and those that own the rows beside it. Some are the same.
    fn strips_holding(&self, row: i32) -> impl Iterator<Item = usize> + use<> {
        let lattice = self.terrain.lattice;
        let near = (row - 1..=row + 1).map(move |row| lattice.wrapped(IVec2::new(0, row)));
        near.filter(move |&cell| lattice.contains(cell)).map(|cell| (cell.y / SIDE) as usize)
    }

    fn is_built(&self, strip: usize) -> bool {
        !self.strips[strip].is_empty()
    }

    fn strip_of(&self, rows: [Option<i32>; SPAN]) -> Vec<Chunk> {
        let (terrain, rows) = (&self.terrain, rows.map(|row| Some(&self.waiting[&row?])));
        let chunk_at = |x: i32| {
            let columns = terrain.lattice.lines_held(IVec2::X * SIDE * x, 0);
            terrain.new_chunk(|at| rows[at.z]?[columns[at.x]? as usize])
        };
        (0..terrain.chunk_count.x).map(chunk_at).collect()
    }

    fn drop_if_spent(&mut self, row: i32) {
        if self.strips_holding(row).all(|strip| self.is_built(strip)) {
            self.waiting.remove(&row);
        }
    }
}

/// Moves what has been painted or edited to a terrain's spool, if it has one.
pub fn put_away(terrain: &mut Terrain) -> Result<(), InvalidValue> {
    let Some(spool) = terrain.spool.clone() else { return Ok(()) };
    (0..terrain.chunks.len()).try_for_each(|index| {
        terrain.chunk_mut(terrain.chunk_corner(index)).put_in(&spool).map_err(spool_fault)
    })
}

/// A terrain's spool, if it has one.
pub fn spool_of(terrain: &Terrain) -> Option<&Spool> {
    terrain.spool.as_ref()
}

/// The error for a spool that cannot be written.
pub fn spool_fault(cause: impl fmt::Display) -> InvalidValue {
    InvalidValue::new(
        "the spool",
        format_args!("failing ({cause})"),
        "a file with room for the bake",
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Wrap;

    fn hills(columns: u32, rows: std::ops::Range<u32>) -> Heightfield {
        let height = |column: u32, row: u32| {
            let level = (column * 7 + (rows.start + row) * 13) % 23;
            (level != 0).then_some(level as f32 - 0.01 * (rows.start + row) as f32)
        };
        Heightfield::from_fn(columns, rows.len() as u32, height).unwrap()
    }

    #[test]
    fn bands_in_any_order_give_the_chunks_of_the_whole_heightfield() {
        for [columns, rows] in [[1, 1], [3, 2], [32, 32], [33, 33], [31, 64], [70, 97]] {
            for wrap in [Wrap::None, Wrap::X, Wrap::Z, Wrap::Both] {
                let origin = [3.0, -7.5, 1.0];
                let whole = Terrain::builder(hills(columns, 0..rows)).origin(origin).wrap(wrap);
                // The text has every field, with each chunk's halo and voids.
                let whole = format!("{:?}", whole.build().unwrap());
                for (thickness, order) in [(1, 0), (1, u32::MAX), (5, 0b1010), (40, u32::MAX)] {
                    let banded = Terrain::banded(columns, rows).origin(origin).wrap(wrap);
                    let mut bands = banded.start().unwrap();
                    let mut firsts = Vec::from_iter((0..rows).step_by(thickness as usize));
                    firsts.sort_by_key(|first| first ^ order);
                    for first in firsts {
                        let band = hills(columns, first..rows.min(first + thickness));
                        bands.add(first, &band).unwrap();
                    }
                    assert!(bands.waiting.is_empty());
                    let terrain = format!("{:?}", bands.finish().unwrap());
                    assert!(terrain == whole, "{columns} x {rows}, {wrap:?}, by {thickness}");
                }
            }
        }
    }

    #[test]
    fn rows_that_come_in_order_are_not_kept() {
        for (wrap, most) in [(Wrap::None, 34), (Wrap::Z, 68)] {
            for rows in [Vec::from_iter(0..320), Vec::from_iter((0..320).rev())] {
                let mut bands = Terrain::banded(2, 320).wrap(wrap).start().unwrap();
                for row in rows {
                    bands.add(row, &hills(2, row..row + 1)).unwrap();
                    assert!(bands.waiting.len() <= most, "{wrap:?}, at row {row}");
                }
            }
        }
    }

    #[test]
    fn a_band_that_does_not_fit_and_a_missing_row_are_refused() {
        let mut bands = Terrain::banded(4, 6).start().unwrap();
        bands.add(2, &hills(4, 0..2)).unwrap();
        for (first, columns, cause) in [
            (0, 5, "the band's width is 5"),
            (5, 4, "the band's last row is 6"),
            (u32::MAX, 4, "the band's last row is 4294967296"),
            (1, 4, "row 2 is given twice"),
        ] {
            let error = bands.add(first, &hills(columns, 0..2)).unwrap_err().to_string();
            assert!(error.starts_with(cause), "{error}");
        }
        bands.add(0, &hills(4, 0..2)).unwrap();
        assert!(bands.finish().unwrap_err().to_string().starts_with("row 4 is missing"));
        assert!(Terrain::banded(0, 6).start().is_err());
        assert!(Terrain::banded(4, 6).cell_size(0.0).start().is_err());
    }
}
