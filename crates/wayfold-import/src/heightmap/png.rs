//! PNG images.

use std::io::Cursor;

use png::{BitDepth, ColorType, Decoder, Transformations};
use wayfold_core::internal::check;

use super::Encoding;
use super::colour::{Channels, Palette};
use super::stored::Stored;
use crate::ImportError;
use crate::files::File;

/// Deflate never packs better than this, so a file that is any shorter cannot hold its image.
const BEST_PACKING: u64 = 1032;

pub(super) fn read(file: &File<'_>, encoding: Option<Encoding>) -> Result<Stored, ImportError> {
    let broken = |error| file.error(format_args!("this is not a valid PNG: {error}"));
    let mut decoder = Decoder::new(Cursor::new(&file.bytes[..]));
    decoder.set_transformations(Transformations::EXPAND);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let header = decoder.read_header_info().map_err(broken)?;
    let (columns, rows) = header.size();
    file.sample_count(columns, rows)?;
    file.must_hold(header.raw_bytes() as u64 / BEST_PACKING, columns, rows)?;
    // Expanding stretches grey of under 8 bits to 255, which would change the unit.
    let stretch = match (header.color_type, header.bit_depth as u8) {
        (ColorType::Grayscale, bits @ ..8) => 255 / ((1 << bits) - 1),
        _ => 1,
    };

    let mut reader = decoder.read_info().map_err(broken)?;
    let (colour, depth) = reader.output_color_type();
    let samples = colour.samples();
    let channels =
        Channels { is_rgb: samples >= 3, has_alpha: samples % 2 == 0, bits: depth as u8 };
    let palette = Palette::new(file, encoding, channels)?;
    let size = reader.output_buffer_size().ok_or_else(|| file.error("the image is too large"))?;
    let mut values = file.room_for_samples(columns, rows)?;
    let mut bytes = check::room_for(size, "the image's size", format_args!("{columns} x {rows}"))
        .map_err(|error| file.error(error))?;
    bytes.resize(size, 0);
    let frame = reader.next_frame(&mut bytes).map_err(broken)?;
    if (frame.width, frame.height) != (columns, rows) {
        return Err(file.error("the first frame of the animation does not fill the image"));
    }
    let level = |at: usize| match depth {
        BitDepth::Sixteen => u16::from_be_bytes([bytes[2 * at], bytes[2 * at + 1]]),
        _ => u16::from(bytes[at]) / stretch,
    };
    for place in (0..rows).flat_map(|row| (0..columns).map(move |column| (column, row))) {
        let first = values.len() * samples;
        values.push(palette.height(place, |channel| level(first + channel).into())?);
    }
    Ok(Stored::new(columns, rows, values))
}
