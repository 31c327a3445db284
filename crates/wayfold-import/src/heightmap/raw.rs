//! Samples with no header: RAW, R8, R16, R32, and the tiles of SRTM.

use std::path::Path;

use wayfold_core::internal::check;
use wayfold_terrain::Heightfield;

use super::geo::srtm_pixel;
use super::stored::Stored;
use super::{ByteOrder, Encoding, HeightmapSettings};
use crate::ImportError;
use crate::files::{File, ending};

/// How many times smoother the heights must be in the other byte order to cast doubt on this one.
/// Swapping the bytes of real ground makes it tens to hundreds of times rougher.
const SMOOTHER: f64 = 4.0;

/// What a header would have said.
pub(super) struct Layout {
    columns: u32,
    rows: u32,
    encoding: Encoding,
    order: Option<ByteOrder>,
}

impl Layout {
    pub(super) fn of_raw(
        path: &Path,
        length: u64,
        settings: &HeightmapSettings,
    ) -> Result<Self, ImportError> {
        let encodings = match (settings.encoding, ending(path).as_str()) {
            (Some(encoding), _) => &[encoding][..],
            (None, "r8") => &[Encoding::U8],
            (None, "r16") => &[Encoding::U16],
            (None, "r32") => &[Encoding::F32],
            (None, _) => &[Encoding::U8, Encoding::U16, Encoding::F32],
        };
        if let Some([columns, rows]) = settings.raw_size {
            sample_count(path, columns, rows)?;
        }
        let fitting = encodings.iter().filter_map(|&encoding| {
            let side = (length / width(encoding)).isqrt() as u32;
            let [columns, rows] = settings.raw_size.unwrap_or([side; 2]);
            let fits = u64::from(columns) * u64::from(rows) * width(encoding) == length;
            fits.then_some(Self { columns, rows, encoding, order: settings.byte_order })
        });
        let mut fitting: Vec<_> = fitting.collect();
        let layout = match (fitting.pop(), fitting.pop(), settings.raw_size) {
            _ if length == 0 => return Err(ImportError::invalid(path, "the file is empty")),
            (Some(layout), None, _) => layout,
            // Only bytes and floats can both make a square.
            (Some(floats), Some(bytes), _) => {
                let [few, many] = [floats.rows, bytes.rows];
                let cause = format!(
                    "its {length} bytes may be {many} x {many} bytes, {few} x {few} floats, or \
                     16-bit samples that are not a square"
                );
                let choices = "\"u8\" or \"f32\", or give raw_size";
                return Err(ImportError::ambiguous(path, cause, "encoding", choices));
            }
            (None, _, None) => {
                let cause = format!("its {length} bytes are not a square of samples");
                return Err(ImportError::ambiguous(path, cause, "raw_size", "[columns, rows]"));
            }
            (None, _, Some([columns, rows])) => {
                let cause = format!("its {length} bytes are not {columns} x {rows} samples");
                return Err(ImportError::invalid(path, cause));
            }
        };
        sample_count(path, layout.columns, layout.rows).map(|_| layout)
    }

    pub(super) fn of_srtm(path: &Path, length: u64) -> Result<Self, ImportError> {
        let side = (length / 2).isqrt();
        if side < 2 || 2 * side * side != length {
            let cause = format!(
                "its {length} bytes are not a square of 16-bit samples, as an SRTM tile's are; is \
                 it cut short, or still zipped?"
            );
            return Err(ImportError::invalid(path, cause));
        }
        let (side, order) = (side as u32, Some(ByteOrder::Big));
        sample_count(path, side, side)?;
        Ok(Self { columns: side, rows: side, encoding: Encoding::I16, order })
    }

    pub(super) fn read(&self, file: &File<'_>) -> Result<Stored, ImportError> {
        let Self { columns, rows, encoding, order } = *self;
        let length = u64::from(columns) * u64::from(rows) * width(encoding);
        if file.bytes.len() as u64 != length {
            return Err(file.error("the file changed while it was read"));
        }
        if order.is_none() && self.looks_swapped(&file.bytes) {
            let cause = "its heights look byte-swapped: they make more sense as big-endian";
            let choices = "\"big\", or to \"little\" if they are right as they are";
            return Err(ImportError::ambiguous(&file.path, cause, "byte_order", choices));
        }
        let mut values = file.room_for_samples(columns, rows)?;
        values.extend(self.values(&file.bytes, order.unwrap_or(ByteOrder::Little)));
        Ok(Stored::new(columns, rows, values))
    }

    fn values(&self, bytes: &[u8], order: ByteOrder) -> impl Iterator<Item = f32> + Clone {
        let encoding = self.encoding;
        bytes.chunks_exact(width(encoding) as usize).map(move |sample| {
            let append = |bits: u32, &byte: &u8| bits << 8 | u32::from(byte);
            let bits = match order {
                ByteOrder::Big => sample.iter().fold(0, append),
                ByteOrder::Little => sample.iter().rfold(0, append),
            };
            match encoding {
                Encoding::F32 => f32::from_bits(bits),
                Encoding::I16 => f32::from(bits as i16),
                _ => bits as f32,
            }
        })
    }

    fn looks_swapped(&self, bytes: &[u8]) -> bool {
        let [little, big] = [ByteOrder::Little, ByteOrder::Big].map(|it| self.values(bytes, it));
        if self.encoding == Encoding::F32 {
            // A swapped float has a random exponent, or none.
            let is_odd =
                |it: &f32| *it != 0.0 && !(1e-20..=check::MAX_COORDINATE).contains(&it.abs());
            return big.filter(is_odd).count() < little.filter(is_odd).count();
        }
        let [little, big] = [little, big].map(|values| {
            let steps = values.clone().zip(values.skip(1));
            steps.map(|(from, to)| f64::from((to - from).abs())).sum::<f64>()
        });
        SMOOTHER * big < little
    }
}

pub(super) fn read_srtm(
    layout: Layout,
    file: &File<'_>,
    settings: &HeightmapSettings,
) -> Result<Stored, ImportError> {
    let mut stored = layout.read(file)?;
    stored.mark_voids(i16::MIN.into());
    let pixel = settings.cell_size.is_none().then(|| srtm_pixel(&file.path, layout.rows));
    Ok(Stored { pixel: pixel.transpose()?, ..stored })
}

/// The bytes of a sample.
fn width(encoding: Encoding) -> u64 {
    match encoding {
        Encoding::U16 | Encoding::I16 => 2,
        Encoding::F32 => 4,
        _ => 1,
    }
}

fn sample_count(path: &Path, columns: u32, rows: u32) -> Result<usize, ImportError> {
    Heightfield::sample_count(columns, rows).map_err(|error| ImportError::invalid(path, error))
}
