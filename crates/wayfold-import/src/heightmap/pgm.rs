//! Netpbm's grey images: plain (`P2`) and binary (`P5`).

use std::io::Read;

use image::codecs::pnm::{GraymapHeader, PnmDecoder, PnmHeader};
use image::{ImageDecoder, ImageResult};

use super::stored::Stored;
use crate::ImportError;
use crate::files::File;
use crate::text::Text;

pub(super) fn read(file: &File<'_>) -> Result<Stored, ImportError> {
    if file.bytes.starts_with(b"P5") {
        return decode(file, &file.bytes, |_| None);
    }
    // The decoder takes comments only in the header, and text only as ASCII.
    let text = Text::of(file)?;
    let lines: Vec<_> =
        text.lines().map(|line| line.before('#')).filter(|it| !it.text.is_empty()).collect();
    let plain: String = lines.iter().flat_map(|line| [line.text, "\n"]).collect();
    let line_at = |read: usize| {
        let before =
            plain.as_bytes()[..read.saturating_sub(1)].split(|&byte| byte == b'\n').count() - 1;
        lines.get(before).map(|line| line.number)
    };
    decode(file, plain.to_uppercase().as_bytes(), line_at)
}

/// `line_at` gives the line that so many bytes end in.
fn decode(
    file: &File<'_>,
    bytes: &[u8],
    line_at: impl Fn(usize) -> Option<usize>,
) -> Result<Stored, ImportError> {
    let mut rest = bytes;
    let fault =
        |rest: &[u8], cause: String| file.error(cause).on_line(line_at(bytes.len() - rest.len()));
    let header = PnmDecoder::new(&mut rest).map(|decoder| decoder.into_inner().1);
    let header = header.map_err(|error| fault(rest, format!("this is not a grey PGM: {error}")))?;
    let not_grey = || file.error("this is not a grey PGM, which starts with P2 or P5");
    let header @ GraymapHeader { width, height, maxwhite, .. } =
        *header.as_graymap().ok_or_else(not_grey)?;
    let count = file.sample_count(width, height)?;
    let size = format!("its size is {width} x {height} = {count}");
    if rest.len() < count {
        return Err(file.error(format_args!("it has {} bytes of levels, but {size}", rest.len())));
    }
    let levels = levels(header, &mut rest);
    let levels = levels.map_err(|error| match rest {
        [] => file.error(format_args!("it ends before its last level: {size}")),
        _ => fault(rest, format!("a level must be a whole number: {error}")),
    })?;
    if !rest.is_empty() {
        return Err(fault(&rest[1..], format!("there are too many levels: {size}")));
    }
    if let Some(at) = levels.iter().position(|&level| level > maxwhite as f32) {
        let (column, row, level) = (at % width as usize, at / width as usize, levels[at]);
        let place = format!("the level in column {column} of row {row}");
        return Err(file.error(format_args!("{place} is {level}, but the greatest is {maxwhite}")));
    }
    Ok(Stored::new(width, height, levels))
}

/// The decoder stretches the levels to the range of their type, so it is told that they fill that already.
fn levels(header: GraymapHeader, rest: &mut &[u8]) -> ImageResult<Vec<f32>> {
    let (is_wide, mut full) = (header.maxwhite > 255, Vec::new());
    PnmHeader::from(GraymapHeader { maxwhite: if is_wide { 65_535 } else { 255 }, ..header })
        .write(&mut full)?;
    let decoder = PnmDecoder::new(full.as_slice().chain(rest))?;
    let mut bytes = vec![0; decoder.total_bytes() as usize];
    decoder.read_image(&mut bytes)?;
    Ok(match is_wide {
        true => bytes.as_chunks().0.iter().map(|&pair| u16::from_ne_bytes(pair).into()).collect(),
        false => bytes.into_iter().map(f32::from).collect(),
    })
}
