//! The samples of one image of a TIFF file, a stripe of rows at a time.

use std::rc::Rc;

use tiff_reader::{ByteOrder, Ifd, RasterLayout};

use super::Tiff;
use crate::ImportError;
use crate::files::must_hold;

/// No compression but these two packs as well as `BEST_PACKING`. LZW comes nearest.
const BEST_PACKING: u64 = 4096;
const LERC: u16 = 34_887;
const ZSTANDARD: u16 = 50_000;

/// The least rows that are decoded at once.
const STRIPE: u32 = 256;

const SIGNED: u16 = 2;
const FLOAT: u16 = 3;

pub(super) struct Raster {
    file: Rc<Tiff>,
    image: Ifd,
    pub(super) layout: RasterLayout,
    /// The columns and rows of a strip or a tile.
    chunk: (u32, u32),
    /// The bytes of each. A sparse file leaves some out.
    lengths: Vec<u64>,
    sample: fn(&[u8]) -> f32,
    /// The pixels of the rows that were decoded last.
    stripe: Vec<u8>,
}

impl Raster {
    pub(super) fn new(file: &Rc<Tiff>, image: &Ifd) -> Result<Self, ImportError> {
        let layout = image.raster_layout().map_err(|error| file.refusal(error))?;
        let (columns, rows) = (image.width(), image.height());
        let (chunk, lengths) = match image.tile_width().zip(image.tile_height()) {
            Some(tile) => (tile, image.tile_byte_counts()),
            None => ((columns, image.rows_per_strip().min(rows)), image.strip_byte_counts()),
        };
        let lengths = lengths.unwrap_or_default();
        let count = |whole: u32, part: u32| u64::from(whole.div_ceil(part));
        if chunk.0.min(chunk.1) == 0
            || (lengths.len() as u64) < count(columns, chunk.0) * count(rows, chunk.1)
        {
            return Err(file.error("this is not a valid TIFF: its strips or tiles do not cover it"));
        }
        // libtiff packs these with their bytes swapped, and the library does not swap them back.
        if image.compression() == LERC
            && file.reader.byte_order() == ByteOrder::BigEndian
            && layout.bytes_per_sample > 1
        {
            return Err(
                file.unsupported("big-endian LERC is not supported; save it as little-endian")
            );
        }
        if !matches!(image.compression(), LERC | ZSTANDARD) {
            let bands = if layout.planar_configuration == 1 { layout.samples_per_pixel } else { 1 };
            let present = lengths.iter().filter(|&&bytes| bytes > 0).count();
            let factors = [present as u64, bands as u64, layout.bits_per_sample.into()];
            let pixels = u64::from(chunk.0) * u64::from(chunk.1);
            let bits = factors.into_iter().fold(pixels, u64::saturating_mul);
            must_hold(
                &file.path,
                file.reader.source().len(),
                bits / 8 / BEST_PACKING,
                [columns, rows],
            )?;
        }
        let sample = sample_reader(&layout).ok_or_else(|| {
            let bits = layout.bits_per_sample;
            file.unsupported(format!(
                "these samples of {bits} bits are not supported; save it with 16 or 32"
            ))
        })?;
        Ok(Self {
            file: Rc::clone(file),
            image: image.clone(),
            layout,
            chunk,
            lengths,
            sample,
            stripe: Vec::new(),
        })
    }

    /// Calls `visit` with the column and the bands of each pixel that the file holds in a row. Rows must come in order.
    pub(super) fn read_row(
        &mut self,
        row: u32,
        mut visit: impl FnMut(u32, &[f32]) -> Result<(), ImportError>,
    ) -> Result<(), ImportError> {
        let (columns, rows) = (self.image.width(), self.image.height());
        let RasterLayout { samples_per_pixel, bytes_per_sample, .. } = self.layout;
        let (stripe, across) =
            (STRIPE.next_multiple_of(self.chunk.1), columns.div_ceil(self.chunk.0));
        if row.is_multiple_of(stripe) {
            let [top, height, width] = [row, stripe.min(rows - row), columns].map(|it| it as usize);
            let bytes =
                self.file.reader.read_window_bytes_from_ifd(&self.image, top, 0, height, width);
            self.stripe = bytes.map_err(|error| self.file.refusal(error))?;
        }
        let pixels = self.stripe.chunks_exact(samples_per_pixel * bytes_per_sample);
        let mut bands = vec![0.0; samples_per_pixel];
        for (column, pixel) in
            (0..columns).zip(pixels.skip((row % stripe) as usize * columns as usize))
        {
            if self.lengths[(row / self.chunk.1 * across + column / self.chunk.0) as usize] > 0 {
                for (band, bytes) in bands.iter_mut().zip(pixel.chunks_exact(bytes_per_sample)) {
                    *band = (self.sample)(bytes);
                }
                visit(column, &bands)?;
            }
        }
        Ok(())
    }
}

/// What makes a number of the bytes of a sample, which the library gives in the machine's order.
fn sample_reader(layout: &RasterLayout) -> Option<fn(&[u8]) -> f32> {
    fn all<const N: usize>(bytes: &[u8]) -> [u8; N] {
        std::array::from_fn(|at| bytes[at])
    }
    Some(match (layout.sample_format, layout.bytes_per_sample) {
        (SIGNED | FLOAT, _) if layout.is_bit_packed() => return None,
        (FLOAT, 2) => |it| half::f16::from_ne_bytes(all(it)).into(),
        (FLOAT, 4) => |it| f32::from_ne_bytes(all(it)),
        (FLOAT, 8) => |it| f64::from_ne_bytes(all(it)) as f32,
        (SIGNED, 1) => |it| i8::from_ne_bytes(all(it)).into(),
        (SIGNED, 2) => |it| i16::from_ne_bytes(all(it)).into(),
        (SIGNED, 4) => |it| i32::from_ne_bytes(all(it)) as f32,
        (SIGNED, 8) => |it| i64::from_ne_bytes(all(it)) as f32,
        (1, 1) => |it| it[0].into(),
        (1, 2) => |it| u16::from_ne_bytes(all(it)).into(),
        (1, 4) => |it| u32::from_ne_bytes(all(it)) as f32,
        (1, 8) => |it| u64::from_ne_bytes(all(it)) as f32,
        _ => return None,
    })
}
