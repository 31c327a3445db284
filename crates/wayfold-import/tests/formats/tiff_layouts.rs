//! TIFF files as GDAL lays them out, which the `tiff` crate does not write.

use tiff::encoder::compression::{CompressionAlgorithm, Lzw};
use wayfold_import::{Files, Heightmap};

use crate::heightmaps::{picture, read};

const BITS: u16 = 258;
const COMPRESSION: u16 = 259;
const COLOURS: u16 = 262;

/// The tags of an image, all as 16-bit numbers, and its strips or tiles.
type Image = (Vec<(u16, Vec<u16>)>, Vec<Vec<u8>>);

fn image([columns, rows]: [u16; 2], tags: &[(u16, &[u16])], chunks: Vec<Vec<u8>>) -> Image {
    let mut all = vec![(256, vec![columns]), (257, vec![rows])];
    all.extend(tags.iter().map(|&(tag, values)| (tag, values.to_vec())));
    (all, chunks)
}

fn file(images: Vec<Image>) -> Vec<u8> {
    let (mut bytes, mut link) = (b"II*\0\0\0\0\0".to_vec(), 4);
    let append = |bytes: &mut Vec<u8>, data: &[u8]| {
        bytes.extend(data);
        bytes.len() - data.len()
    };
    for (mut tags, chunks) in images {
        let is_tiled = tags.iter().any(|tag| tag.0 == 322);
        let [starts, lengths] = if is_tiled { [324, 325] } else { [273, 279] };
        tags.push((starts, chunks.iter().map(|it| append(&mut bytes, it) as u16).collect()));
        tags.push((lengths, chunks.iter().map(|it| it.len() as u16).collect()));
        tags.sort();
        let mut directory = (tags.len() as u16).to_le_bytes().to_vec();
        for (tag, values) in tags {
            let mut data: Vec<_> = values.iter().flat_map(|it| it.to_le_bytes()).collect();
            if data.len() > 4 {
                data = (append(&mut bytes, &data) as u32).to_le_bytes().into();
            }
            data.resize(4, 0);
            let count = (values.len() as u32).to_le_bytes();
            directory.extend([&tag.to_le_bytes()[..], &[3, 0], &count, &data].concat());
        }
        let start = append(&mut bytes, &directory) as u32;
        bytes[link..link + 4].copy_from_slice(&start.to_le_bytes());
        link = append(&mut bytes, &[0; 4]);
    }
    bytes
}

fn heights(images: Vec<Image>) -> String {
    picture(&read("a.tif", file(images)).unwrap())
}

#[test]
fn tiles_packed_with_lzw_are_read_to_the_edge() {
    let height = |column: u16, row: u16| 100 + (column + row) / 4;
    let tile = |[left, top]: [u16; 2]| {
        let places = (top..top + 16).flat_map(|row| (left..left + 16).map(move |x| (x, row)));
        let padded = places.map(|(x, row)| if x.max(row) < 17 { height(x, row) } else { 0 });
        let mut packed = Vec::new();
        Lzw.write_to(&mut packed, &padded.flat_map(u16::to_le_bytes).collect::<Vec<_>>()).unwrap();
        packed
    };
    let tags =
        [(BITS, &[16][..]), (COMPRESSION, &[5]), (COLOURS, &[1]), (322, &[16]), (323, &[16])];
    let tiles = [[0, 0], [16, 0], [0, 16], [16, 16]].map(tile).into();
    let map = read("a.tif", file(vec![image([17, 17], &tags, tiles)])).unwrap();
    for (column, row) in (0..17).flat_map(|row| (0..17).map(move |column| (column, row))) {
        assert_eq!(map.heights.height(column.into(), row.into()), Some(height(column, row).into()));
    }
}

#[test]
fn zstandard_a_palette_and_single_bits_are_read() {
    // A frame with one block, which is a run of four sevens.
    let frame = vec![0x28, 0xb5, 0x2f, 0xfd, 0x20, 4, 4 << 3 | 3, 0, 0, 7];
    let tags = [(BITS, &[8][..]), (COMPRESSION, &[50_000]), (COLOURS, &[1])];
    assert_eq!(heights(vec![image([2, 2], &tags, vec![frame])]), "7 7 / 7 7");

    let bits = |tags: &[(u16, &[u16])]| heights(vec![image([3, 2], tags, vec![vec![0xa0, 0x40]])]);
    assert_eq!(bits(&[(BITS, &[1]), (COLOURS, &[1])]), "1 0 1 / 0 1 0");
    assert_eq!(bits(&[(BITS, &[1]), (COLOURS, &[0])]), "0 1 0 / 1 0 1");
    let greys = [7 * 257, 90 * 257].repeat(3);
    assert_eq!(bits(&[(BITS, &[1]), (COLOURS, &[3]), (320, &greys)]), "90 7 90 / 7 90 7");
}

#[test]
fn an_alpha_band_and_a_mask_mark_voids() {
    let tags = [(BITS, &[8; 3][..]), (COLOURS, &[1]), (277, &[3]), (338, &[0, 2])];
    assert_eq!(heights(vec![image([2, 1], &tags, vec![vec![100, 0, 255, 0, 9, 0]])]), "100 #");

    let ground = || image([2, 1], &[(BITS, &[8]), (COLOURS, &[1])], vec![vec![100, 0]]);
    let mask = || image([2, 1], &[(254, &[4]), (BITS, &[1]), (COLOURS, &[4])], vec![vec![0x80]]);
    assert_eq!(heights(vec![ground(), mask()]), "100 #");

    let mut files = Files::in_memory();
    files.insert("a.tif", file(vec![ground()]));
    files.insert("a.tif.msk", file(vec![mask()]));
    assert_eq!(picture(&Heightmap::read_from(&files, "a.tif").unwrap()), "100 #");
}
