//! Grey PNG images.

use std::io::Cursor;

use png::{BitDepth, ColorType, Decoder, Transformations};
use wayfold_terrain::Heightfield;

use crate::ImportError;
use crate::files::File;

/// Deflate never packs better than this, so a file that is any shorter cannot hold its image.
const BEST_PACKING: usize = 1032;

pub(super) fn read(file: &File<'_>) -> Result<Heightfield, ImportError> {
    let broken = |error| file.error(format_args!("this is not a valid PNG: {error}"));
    let mut decoder = Decoder::new(Cursor::new(&file.bytes[..]));
    decoder.set_transformations(Transformations::EXPAND);
    let header = decoder.read_header_info().map_err(broken)?;
    let (columns, rows) = header.size();
    Heightfield::sample_count(columns, rows).map_err(|error| file.error(error))?;
    if header.raw_bytes() / BEST_PACKING > file.bytes.len() {
        return Err(file.error(format_args!("it is too short to hold {columns} x {rows} pixels")));
    }
    // Expanding stretches grey of under 8 bits to 255, which would change the unit.
    let stretch = match (header.color_type, header.bit_depth as u8) {
        (ColorType::Grayscale, bits @ ..8) => 255 / ((1 << bits) - 1),
        _ => 1,
    };

    let mut reader = decoder.read_info().map_err(broken)?;
    let size = reader.output_buffer_size().ok_or_else(|| file.error("the image is too large"))?;
    let mut bytes = vec![0; size];
    let frame = reader.next_frame(&mut bytes).map_err(broken)?;
    let level = |at: usize| match frame.bit_depth {
        BitDepth::Sixteen => u16::from_be_bytes([bytes[2 * at], bytes[2 * at + 1]]),
        _ => bytes[at].into(),
    };
    let channels = frame.color_type.samples();
    let has_alpha = channels % 2 == 0;
    let mut coloured = None;
    let heights = Heightfield::from_fn(frame.width, frame.height, |column, row| {
        let at = (row as usize * frame.width as usize + column as usize) * channels;
        if has_alpha && level(at + channels - 1) == 0 {
            return None;
        }
        if channels >= 3 && (level(at) != level(at + 1) || level(at) != level(at + 2)) {
            coloured.get_or_insert((column, row));
        }
        Some(f32::from(level(at) / stretch))
    });
    if let Some((column, row)) = coloured {
        return Err(file.unsupported(format_args!(
            "the pixel at column {column}, row {row} is not grey; heights coded in colour, as in \
             Terrain-RGB, are not supported, so convert the image to 16-bit grey"
        )));
    }
    heights.map_err(|error| file.error(error))
}
