//! The files of a Tiled map, checked for what the `tiled` crate takes on trust. It reads a file
//! that is cut short as if it were whole, and panics on a layer that has too few tiles.

use std::io::{self, Cursor, Read};
use std::path::Path;

use flate2::read::{GzDecoder, ZlibDecoder};
use roxmltree::{Document, Node, ParsingOptions};
use ruzstd::decoding::StreamingDecoder;
use tiled::ResourceReader;
use wayfold_terrain::Heightfield;

use crate::files::portable;
use crate::key::line_at;
use crate::text::Text;
use crate::{Files, ImportError};

/// Gives the library each file as UTF-8.
pub(super) struct Xml<'a>(pub(super) &'a Files);

impl ResourceReader for Xml<'_> {
    type Resource = Cursor<String>;
    type Error = ImportError;

    fn read_from(&mut self, path: &Path) -> Result<Cursor<String>, ImportError> {
        let file = self.0.open(&portable(&path.to_string_lossy()))?;
        let text = Text::with_any_lines(&file)?.content.trim_start().to_owned();
        let options = ParsingOptions { allow_dtd: true, ..Default::default() };
        let xml = Document::parse_with_options(&text, options)
            .map_err(|error| file.error(format_args!("this is not valid XML: {error}")))?;
        let is_infinite = xml.root_element().attribute("infinite") == Some("1");
        for layer in xml.descendants().filter(|node| node.has_tag_name("layer")) {
            check_layer(layer, is_infinite).map_err(|cause| {
                let name = layer.attribute("name").unwrap_or_default();
                let error = file.error(format_args!("the layer {name:?} {cause}"));
                error.on_line(line_at(&text, layer.range().start))
            })?;
        }
        Ok(Cursor::new(without_counts(&xml)))
    }
}

/// The text with a `tilecount` of 0 on each tileset. The library demands one, which older versions
/// of Tiled did not write, and takes memory for so many blank tiles, which are of no use here.
fn without_counts(xml: &Document<'_>) -> String {
    let mut text = xml.input_text().to_owned();
    for tileset in xml.descendants().filter(|node| node.has_tag_name("tileset")).rev() {
        match tileset.attribute_node("tilecount") {
            Some(count) => text.replace_range(count.range_value(), "0"),
            None => {
                let start = tileset.range().start;
                let name = text[start..].find([' ', '\t', '\n', '/', '>']).unwrap_or(0);
                text.insert_str(start + name, " tilecount=\"0\"");
            }
        }
    }
    text
}

fn check_layer(layer: Node<'_, '_>, is_infinite: bool) -> Result<(), String> {
    let data = layer.children().find(|node| node.has_tag_name("data")).ok_or("has no data")?;
    if !is_infinite {
        return check_count(layer, data, data.text());
    }
    let mut chunks = data.children().filter(|node| node.has_tag_name("chunk"));
    chunks.try_for_each(|chunk| check_count(chunk, data, chunk.text()))
}

/// Checks that `tiles`, in the format of `data`, fill the width and the height of `sized`.
fn check_count(sized: Node<'_, '_>, data: Node<'_, '_>, tiles: Option<&str>) -> Result<(), String> {
    let side = |name| sized.attribute(name).and_then(|it| it.parse().ok()).unwrap_or(0);
    let (columns, rows, tiles) = (side("width"), side("height"), tiles.unwrap_or_default());
    let wanted = Heightfield::sample_count(columns, rows)
        .map_err(|error| format!("has a wrong size: {error}"))? as u64;
    let count = match data.attribute("encoding") {
        Some("csv") => tiles.split(',').filter(|it| !it.trim().is_empty()).count() as u64,
        Some("base64") => {
            let length = unpacked_length(tiles, data.attribute("compression"), 4 * wanted + 4);
            length.map_err(|error| format!("is damaged: {error}"))? / 4
        }
        _ => return Err("must be saved with the tile layer format CSV or Base64".into()),
    };
    if count != wanted {
        return Err(format!("has {count} tiles, but its size is {columns} x {rows}"));
    }
    Ok(())
}

/// The bytes that some Base64 holds, counted up to `most`.
fn unpacked_length(base64: &str, compression: Option<&str>, most: u64) -> io::Result<u64> {
    let packed = data_url::forgiving_base64::decode_to_vec(base64.as_bytes());
    let packed = &packed.map_err(io::Error::other)?[..];
    let bytes: Box<dyn Read> = match compression {
        Some("zlib") => Box::new(ZlibDecoder::new(packed)),
        Some("gzip") => Box::new(GzDecoder::new(packed)),
        Some("zstd") => Box::new(StreamingDecoder::new(packed).map_err(io::Error::other)?),
        _ => Box::new(packed),
    };
    io::copy(&mut bytes.take(most), &mut io::sink())
}
