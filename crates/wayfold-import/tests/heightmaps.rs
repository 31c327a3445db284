//! Heightmaps and grid maps.

use png::{BitDepth, ColorType};
use wayfold_import::{ErrorKind, Files, Heightmap, ImportError};

fn read(name: &str, bytes: impl Into<Vec<u8>>) -> Result<Heightmap, ImportError> {
    let mut files = Files::in_memory();
    files.insert(name, bytes);
    Heightmap::read_from(&files, name)
}

/// Rows apart by `/`, with `#` for a void.
fn picture(map: &Heightmap) -> String {
    let cell = |column, row| map.heights.height(column, row).map_or("#".into(), |h| h.to_string());
    let row =
        |row| (0..map.heights.columns()).map(|at| cell(at, row)).collect::<Vec<_>>().join(" ");
    (0..map.heights.rows()).map(row).collect::<Vec<_>>().join(" / ")
}

fn png(size: (u32, u32), colour: ColorType, depth: BitDepth, data: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, size.0, size.1);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    encoder.write_header().unwrap().write_image_data(data).unwrap();
    bytes
}

const ESRI: &str = "ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 2.5\nNODATA_value -1\n\
                    1 2.5 3\n-1 5 6\n";
const MAP: &str = "type octile\nheight 2\nwidth 3\nmap\n.G@\nTSW\n";

#[test]
fn a_grey_png_gives_its_stored_levels_at_any_depth() {
    for (depth, data, heights) in [
        (BitDepth::Sixteen, &[1, 2, 255, 255][..], "258 65535"),
        (BitDepth::Eight, &[7, 200], "7 200"),
        (BitDepth::Four, &[0x3f], "3 15"),
    ] {
        let map = read("a.PNG", png((2, 1), ColorType::Grayscale, depth, data)).unwrap();
        assert_eq!(picture(&map), heights);
    }
}

#[test]
fn a_colour_png_is_read_only_if_it_is_grey() {
    let rgba = |data| read("a.png", png((1, 2), ColorType::Rgba, BitDepth::Eight, data));
    assert_eq!(picture(&rgba(&[9, 9, 9, 255, 1, 2, 3, 0]).unwrap()), "9 / #");
    let error = rgba(&[9, 9, 9, 255, 1, 2, 3, 255]).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unsupported);
    assert!(error.cause().contains("column 0, row 1"), "{error}");
}

#[test]
fn a_png_cut_short_before_its_pixels_end_is_refused() {
    let whole = png((4, 4), ColorType::Grayscale, BitDepth::Eight, &[3; 16]);
    for end in 0..whole.len() - 20 {
        assert!(read("a.png", &whole[..end]).is_err(), "{end}");
    }
}

#[test]
fn an_esri_grid_has_voids_and_a_cell_size() {
    let map = read("a.asc", ESRI).unwrap();
    assert_eq!(picture(&map), "1 2.5 3 / # 5 6");
    assert_eq!(map.cell_size.unwrap().to_array(), [2.5, 2.5]);
}

#[test]
fn the_blocked_cells_of_a_grid_map_are_voids() {
    assert_eq!(picture(&read("a.map", MAP).unwrap()), "0 0 # / # 0 #");
}

#[test]
fn text_reads_the_same_however_it_was_saved() {
    let utf16 =
        |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (name, text) in [("a.asc", ESRI), ("a.map", MAP)] {
        let saved: [Vec<u8>; 8] = [
            format!("\u{feff}{text}").into(),
            utf16(text),
            text.replace('\n', "\r\n").into(),
            text.replace('\n', "\r").into(),
            text.replace('\n', " \n\n").into(),
            text.replace(' ', "\t").into(),
            text.replace("2.5", "2,5").into(),
            text.to_uppercase().into(),
        ];
        for bytes in saved {
            assert_eq!(picture(&read(name, bytes).unwrap()), picture(&read(name, text).unwrap()));
        }
    }
}

#[test]
fn a_fault_is_named_with_its_file_and_line() {
    for (name, text, message) in [
        ("a.asc", ESRI.replace(" 5 ", " nan "), "a.asc:8: a height is \"nan\""),
        ("a.asc", ESRI.replace(" 6", ""), "a.asc: it ends after 5 heights"),
        ("a.asc", ESRI.replace(" 6", " 6 7"), "a.asc:8: there are too many heights"),
        ("a.asc", ESRI.replace("size 2.5", "size 0"), "a.asc:5: cellsize is 0"),
        ("a.map", MAP.replace("TSW", "TS"), "a.map:6: the row has 2 cells, but width is 3"),
        ("a.map", MAP.replace("TSW", "T?W"), "a.map:6: column 1 is \"?\""),
        ("a.map", MAP.replace("width 3", "width 0"), "a.map: the terrain's size is 0 x 2"),
        ("a.tiff", String::new(), "a.tiff: a heightmap must end in"),
    ] {
        let error = read(name, text).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}

#[test]
fn a_header_that_claims_too_much_is_refused() {
    let huge = ESRI.replace("ncols 3", "ncols 100000").replace("nrows 2", "nrows 100000");
    assert!(read("a.asc", huge).unwrap_err().cause().contains("100000 x 100000"));

    let mut bytes = Vec::new();
    let mut writer = png::Encoder::new(&mut bytes, 16_000, 16_000).write_header().unwrap();
    writer.write_chunk(png::chunk::IDAT, &[0; 8]).unwrap();
    drop(writer);
    assert!(read("a.png", bytes).unwrap_err().cause().contains("too short to hold 16000 x 16000"));
}

#[test]
fn an_accented_name_is_found_in_either_spelling() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("caf\u{e9}.map"), MAP).unwrap();
    assert!(Heightmap::read(folder.path().join("cafe\u{301}.map")).is_ok());
}
