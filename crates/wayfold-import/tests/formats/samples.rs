//! Small files of every format. The fuzz targets start from these too.

use std::io::Cursor;

use png::{BitDepth, ColorType};
use tiff::encoder::colortype::ColorType as TiffColour;
use tiff::encoder::{Compression, DeflateLevel, Predictor, TiffEncoder, TiffValue, colortype};
use tiff::tags::Tag;

pub(crate) const ESRI: &str = "ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 2.5\n\
                               NODATA_value -1\n1 2.5 3\n-1 5 6\n";
pub(crate) const MAP: &str = "type octile\nheight 2\nwidth 3\nmap\n.G@\nTSW\n";
pub(crate) const PGM: &str = "P2\n# a ramp\n3 2\n1000\n1 2 3\n4 5 1000\n";
pub(crate) const OBJ: &str = "o Floor\nv 0 0 0\nv 0 0 2.5\nv 2.5 0 2.5\nv 2.5 0 0\nf 1 2 3 4\n\
                              g Wall\nv 1 0 0\nv 1 0 1\nv 1 2 1\nf -3/1 -2/1 -1/1\n";
pub(crate) const GLTF: &str = r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
"nodes": [{"children": [1], "scale": [3, 1, 3]}, {"name": "Floor", "mesh": 0}],
"meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 4}]}],
"accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3",
"min": [0, 0, 0], "max": [1, 0, 1]}], "bufferViews": [{"buffer": 0, "byteLength": 36}],
"buffers": [{"byteLength": 36,
"uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAAAAAAAAAAAAAIA/AACAPwAAAAAAAAAA"}]}"#;
pub(crate) const ARCS: &str = "c two streets\np sp 3 3\na 1 2 120\na 2 1 120\na 2 3 112.5\n";
pub(crate) const PLACES: &str = "p aux sp co 3\nv 1 0 0\nv 2 1000 0\nv 3 1000 1000\n";
pub(crate) const SCENARIO: &str = "version 1\n0 a.map 3 2 0 0 1 1 2.5\n";
pub(crate) const CHANGING: &str = "version 2\nheight 3\nwidth 4\ncost 1 octile\npatch a.patch\n\
                                   commands\nQ 0 0 0 3 0 3\nP 1 0 1 0\nQ 1 0 0 3 0 4.5\n";
pub(crate) const PATCHES: &str = "type patch\npatches 1\npatch 0\nheight 1\nwidth 2\nmap\n@.\n";

pub(crate) const YARD: &str = r#"[terrain]
size = [12, 9]
cell_size = [1, 1.5]
origin = [-2, 0, 0]
water_level = -1
wrap = ["x"]
border_cost = 2
[regions]
accuracy = "exact"
tile = 4
[areas]
Mud = 3
[[paint]]
area = "Mud"
center = [2, 0, 4]
size = [1, 1, 9]
[[occluders]]
center = [6, 1, 4]
size = [2, 2, 1]
yaw = 30
[[graphs]]
name = "loft"
waypoints = [[1, 5, 2], [4, 5, 2]]
edges = [{ from = 0, to = 1, multiplier = 2, gate = "Hall" }]
[[links]]
kind = "ladder"
from = [1, 2]
to = [1, 5, 2]
cost = 2
[gates.Hall]
open = false
key = "brass"
[profiles.Ogre]
radius = 1
climb_cost = 2
areas = { Mud = 5 }
"#;

const VILLAGE: &str = r#"up = "z"
[terrain]
heightmap = "a.asc"
height_scale = 0.1
fill_voids = true
holes = "a.map"
[[graphs]]
position = [9, 9, 0]
boxes = [{ center = [1, 1, 0], size = [2, 2, 0.2] }]
[[graphs]]
join_spacing = 2
polylines = [{ points = [[0, 0, 0.5], [5, 0, 0.5]], one_way = true }]
"#;

pub(crate) fn png(size: (u32, u32), colour: ColorType, depth: BitDepth, data: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, size.0, size.1);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    if colour == ColorType::Indexed {
        encoder.set_palette(&[7, 7, 7, 90, 90, 90][..]);
    }
    encoder.write_header().unwrap().write_image_data(data).unwrap();
    bytes
}

/// What a GeoTIFF has beyond a TIFF.
#[derive(Clone, Copy, Default)]
pub(crate) struct Geo<'a> {
    /// The sides of a pixel, and the place of the first.
    pub(crate) pixel: Option<[f64; 4]>,
    pub(crate) keys: &'a [(u16, u16)],
    pub(crate) no_data: Option<&'a str>,
    pub(crate) names: Option<&'a str>,
    pub(crate) metadata: Option<&'a str>,
}

/// An image of two rows, each a strip.
pub(crate) fn tiff<C>(data: &[C::Inner], compression: Compression, geo: Geo<'_>) -> Vec<u8>
where
    C: TiffColour<Inner: Copy>,
    [C::Inner]: TiffValue,
{
    let mut bytes = Cursor::new(Vec::new());
    let is_predicted = matches!(compression, Compression::Deflate(_));
    let predictor = if is_predicted { Predictor::Horizontal } else { Predictor::None };
    let encoder = TiffEncoder::new(&mut bytes).unwrap();
    let mut encoder = encoder.with_compression(compression).with_predictor(predictor);
    let columns = data.len() / 2 / C::BITS_PER_SAMPLE.len();
    let mut image = encoder.new_image::<C>(columns as u32, 2).unwrap();
    image.rows_per_strip(1).unwrap();
    let tags = image.encoder();
    if let Some([x, y, east, north]) = geo.pixel {
        tags.write_tag::<&[f64]>(Tag::ModelPixelScaleTag, &[x, y, 0.0]).unwrap();
        tags.write_tag::<&[f64]>(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, east, north, 0.0])
            .unwrap();
        let entries = geo.keys.iter().flat_map(|&(key, value)| [key, 0, 1, value]);
        let keys: Vec<_> = [1, 1, 0, geo.keys.len() as u16].into_iter().chain(entries).collect();
        tags.write_tag::<&[u16]>(Tag::GeoKeyDirectoryTag, &keys).unwrap();
    }
    for (tag, text) in [
        (Tag::GdalNodata, geo.no_data),
        (Tag::GeoAsciiParamsTag, geo.names),
        (Tag::Unknown(42_112), geo.metadata),
    ] {
        text.into_iter().for_each(|text| tags.write_tag::<&str>(tag, text).unwrap());
    }
    image.write_data(data).unwrap();
    bytes.into_inner()
}

/// A big-endian image of bytes in square tiles, which the `tiff` crate does not write. Each tile
/// is the same 16 x 16 bytes that count up from 0, or is left out if its length is 0.
pub(crate) fn tiled_tiff([columns, rows]: [u32; 2], side: u32, lengths: &[u16]) -> Vec<u8> {
    let long = |tag: u16, value: u32| (tag, 4u16, 1, value.to_be_bytes());
    let shorts = |tag, values: &[u16]| {
        let [[a, b], [c, d]] = [values[0], values[values.len() - 1]].map(u16::to_be_bytes);
        (tag, 3, values.len() as u32, [a, b, c, d])
    };
    let entries = [
        long(256, columns),
        long(257, rows),
        shorts(258, &[8]),
        shorts(262, &[1]),
        long(322, side),
        long(323, side),
        shorts(324, &vec![8; lengths.len()]),
        shorts(325, lengths),
    ];
    let mut bytes = b"MM\0\x2a\0\0\x01\x08".to_vec();
    bytes.extend((0..=255).chain([0, entries.len() as u8]));
    for (tag, kind, count, value) in entries {
        bytes.extend(
            [&tag.to_be_bytes()[..], &kind.to_be_bytes(), &count.to_be_bytes(), &value].concat(),
        );
    }
    [bytes, vec![0; 4]].concat()
}

/// Inputs for `exercise::heightmap`: a format, two bytes of settings, and a file.
pub(crate) fn heightmaps() -> Vec<Vec<u8>> {
    let geo = Geo {
        pixel: Some([30.0, 30.0, 5e5, 4e6]),
        keys: &[(1024, 1), (3076, 9001), (4099, 9002)],
        no_data: Some("-9"),
        names: Some("UTM + height (ft)|"),
        metadata: Some("<GDALMetadata><Item sample=\"0\" role=\"scale\">0.5</Item></GDALMetadata>"),
    };
    let (ramp, deflate) = ([1u8, 2, 3, 4, 5, 6], Compression::Deflate(DeflateLevel::Fast));
    let files = [
        ([0, 0, 0], png((3, 1), ColorType::Grayscale, BitDepth::Sixteen, &ramp)),
        ([0, 0, 0], png((2, 2), ColorType::Indexed, BitDepth::One, &[0x40, 0x80])),
        ([0, 2, 0], png((2, 1), ColorType::Rgb, BitDepth::Eight, &ramp)),
        ([1, 0, 1], tiff::<colortype::Gray32Float>(&[1.0, -9.0, 3.0, 4.0], Compression::Lzw, geo)),
        ([1, 0, 0], tiff::<colortype::GrayI16>(&[1, 2, 3, 4], deflate, geo)),
        ([1, 3, 0], tiff::<colortype::RGB8>(&ramp, Compression::Packbits, Geo::default())),
        ([1, 0, 0], tiled_tiff([18, 2], 16, &[256, 256])),
        ([2, 0, 2], [1u16, 2, 3, 4].map(u16::to_le_bytes).concat()),
        ([3, 0, 1], [1.0, f32::NAN, 3.0, 4.0].map(f32::to_le_bytes).concat()),
        ([4, 0, 0], PGM.into()),
        ([4, 0, 0], [&b"P5 3 2 255\n"[..], &ramp].concat()),
        ([5, 0, 0], [1, 2, i16::MIN, 4].map(i16::to_be_bytes).concat()),
        ([6, 0, 0], ESRI.into()),
        ([7, 0, 0], MAP.into()),
    ];
    files.map(|(head, file)| [&head[..], &file].concat()).into()
}

/// The files that `exercise::text` has at hand. It replaces one.
pub(crate) const TEXTS: [(&str, &str); 11] = [
    ("yard.toml", YARD),
    ("village.toml", VILLAGE),
    ("a.obj", OBJ),
    ("a.gltf", GLTF),
    ("a.gr", ARCS),
    ("a.co", PLACES),
    ("a.scen", SCENARIO),
    ("changing.scen", CHANGING),
    ("a.patch", PATCHES),
    ("a.asc", ESRI),
    ("a.map", MAP),
];

/// Inputs for `exercise::text`: which of [`TEXTS`], and its text.
pub(crate) fn texts() -> Vec<Vec<u8>> {
    (0..).zip(TEXTS).map(|(which, (_, text))| [&[which], text.as_bytes()].concat()).collect()
}
