//! TIFF and GeoTIFF.

use tiff::encoder::colortype::{Gray8, Gray32Float, Gray64Float, GrayI16, RGB8};
use tiff::encoder::{Compression, DeflateLevel};
use wayfold_import::{Encoding, Heightmap, HeightmapSettings};

use crate::heightmaps::{doubt, picture, read, read_with};
use crate::samples::{Geo, tiff, tiled_tiff};

fn ramp(geo: Geo<'_>) -> Vec<u8> {
    tiff::<Gray8>(&[10, 20, 30, 40], Compression::Uncompressed, geo)
}

fn cell(map: &Heightmap) -> [f32; 2] {
    map.cell_size.unwrap().to_array()
}

#[test]
fn every_compression_gives_the_same_heights() {
    let deflate = Compression::Deflate(DeflateLevel::Fast);
    for compression in [Compression::Uncompressed, Compression::Lzw, Compression::Packbits, deflate]
    {
        let map = read("a.TIF", tiff::<GrayI16>(&[-5, 300, 7, 8], compression, Geo::default()));
        assert_eq!(picture(&map.unwrap()), "-5 300 / 7 8");
    }
}

#[test]
fn tiles_lose_their_padding_and_one_that_is_left_out_is_void() {
    let heights = read("a.tif", tiled_tiff([18, 2], 16, &[256, 256])).unwrap().heights;
    assert_eq!([15, 16, 17].map(|column| heights.height(column, 1).unwrap()), [31.0, 16.0, 17.0]);
    let heights = read("a.tif", tiled_tiff([18, 2], 16, &[256, 0])).unwrap().heights;
    assert_eq!([15, 16].map(|column| heights.height(column, 0)), [Some(15.0), None]);
}

#[test]
fn the_no_data_value_and_nan_are_voids() {
    let geo = Geo { no_data: Some("-3.4e+38"), ..Geo::default() };
    let floats = tiff::<Gray32Float>(&[1.5, f32::MIN, f32::NAN, 4.0], Compression::Lzw, geo);
    assert_eq!(picture(&read("a.tif", floats).unwrap()), "1.5 # / # 4");
    let geo = Geo { no_data: Some("-1.7976931348623157e+308"), ..geo };
    let doubles = tiff::<Gray64Float>(&[1.5, f64::MIN], Compression::Lzw, geo);
    assert_eq!(picture(&read("a.tif", doubles).unwrap()), "1.5 / #");
}

#[test]
fn a_void_that_is_not_declared_asks_for_no_data() {
    let file = tiff::<Gray32Float>(&[1.5, f32::MIN], Compression::Lzw, Geo::default());
    assert!(read("a.tif", file.clone()).unwrap_err().cause().contains("give it as no_data"));
    let settings = HeightmapSettings::new().with_no_data(-3.4e38);
    assert_eq!(picture(&read_with("a.tif", file, settings).unwrap()), "1.5 / #");
}

#[test]
fn a_colour_tiff_is_decoded_as_a_png_is() {
    let file = tiff::<RGB8>(&[128, 5, 64, 127, 255, 0], Compression::Lzw, Geo::default());
    assert_eq!(doubt(read("a.tif", file.clone())), "encoding");
    let settings = HeightmapSettings::new().with_encoding(Encoding::Terrarium);
    assert_eq!(picture(&read_with("a.tif", file, settings).unwrap()), "5.25 / -1");
}

#[test]
fn feet_and_a_scale_become_metres() {
    let geo = Geo { pixel: Some([10.0, 20.0, 1e6, 2e5]), keys: &[(3076, 9002)], ..Geo::default() };
    assert_eq!(doubt(read("a.tif", ramp(geo))), "height_scale");
    let map = read("a.tif", ramp(Geo { keys: &[(3076, 9002), (4099, 9002)], ..geo })).unwrap();
    assert_eq!((cell(&map), map.heights.height(0, 0)), ([3.048, 6.096], Some(3.048)));
    let names = Some("NAD83 / Arizona East (ft) + NAVD88 height|");
    let map = read("a.tif", ramp(Geo { keys: &[], names, ..geo })).unwrap();
    assert_eq!((cell(&map), map.heights.height(0, 0)), ([3.048, 6.096], Some(10.0)));

    let metadata = "<GDALMetadata><Item name=\"OFFSET\" sample=\"0\" role=\"offset\">100</Item>\
                    <Item name=\"SCALE\" sample=\"0\" role=\"scale\">0.5</Item></GDALMetadata>";
    let map = read("a.tif", ramp(Geo { keys: &[], metadata: Some(metadata), ..geo })).unwrap();
    assert_eq!((cell(&map), &*picture(&map)), ([10.0, 20.0], "105 110 / 115 120"));
}

#[test]
fn a_pixel_size_that_is_not_in_metres_is_refused_with_what_it_would_be() {
    // A degree is 111.195 km. At 60 degrees, one of longitude is half that, as is a Mercator metre.
    for (pixel, keys, metres) in [
        ([0.001, 0.001, 5.0, 60.001], &[(1024, 2)][..], "[55.60, 111.20]"),
        ([0.001, 0.001, 5.0, 60.001], &[], "[55.60, 111.20]"),
        ([1e5, 1e5, 0.0, 8_499_738.0], &[(1024, 1), (3072, 3857)], "[50000.00, 50000.00]"),
    ] {
        let file = ramp(Geo { pixel: Some(pixel), keys, ..Geo::default() });
        let error = read("a.tif", file.clone()).unwrap_err();
        assert!(error.setting() == Some("cell_size") && error.cause().contains(metres), "{error}");
        let settings = HeightmapSettings::new().with_cell_sides(2.0, 3.0);
        assert_eq!(cell(&read_with("a.tif", file, settings).unwrap()), [2.0, 3.0]);
    }
}
