//! The units of a map, from each place where tools put them.

use tiff::encoder::Compression;
use tiff::encoder::colortype::Gray8;
use wayfold_import::{Files, Heightmap, ImportError};

use crate::heightmaps::doubt;
use crate::samples::{ESRI, Geo, tiff};

const FEET: &str = r#"PROJCS["Plane",GEOGCS["Earth",UNIT["Degree",0.01745]],UNIT["Foot",0.3048]]"#;
const HEIGHTS: &str = r#"VERTCS["Sea",PARAMETER["Direction",1.0],UNIT["Foot", 0.3048]]"#;
const WORLD_FILE: &str = "10.0\r\n0\r\n0\r\n-20.0\r\n500005\r\n4999990\r\n";

fn ramp(geo: Geo<'_>) -> Vec<u8> {
    tiff::<Gray8>(&[10, 20, 30, 40], Compression::Uncompressed, geo)
}

fn read(name: &str, bytes: &[u8], beside: &[(&str, &str)]) -> Result<Heightmap, ImportError> {
    let mut files = Files::in_memory();
    files.insert(name, bytes);
    beside.iter().for_each(|&(name, text)| files.insert(name, text));
    Heightmap::read_from(&files, name)
}

/// The sides of a cell, and the first height.
fn measures(map: Result<Heightmap, ImportError>) -> String {
    let map = map.unwrap();
    format!("{:.3} {:.3}", map.cell_size.unwrap(), map.heights.height(0, 0).unwrap())
}

#[test]
fn an_epsg_code_alone_gives_the_unit() {
    let pixel = Some([10.0, 10.0, 1e6, 2e5]);
    let with = |keys| read("a.tif", &ramp(Geo { pixel, keys, ..Geo::default() }), &[]);
    assert_eq!(measures(with(&[(3072, 2263), (4096, 6360)])), "[3.048, 3.048] 3.048");
    assert_eq!(measures(with(&[(3072, 2263), (4096, 5703)])), "[3.048, 3.048] 10.000");
    assert_eq!(measures(with(&[(3072, 32_632)])), "[10.000, 10.000] 10.000");
    assert_eq!(doubt(with(&[(3072, 2263)])), "height_scale");
    assert_eq!(doubt(with(&[(3072, 7)])), "cell_size");
}

#[test]
fn mercator_is_shrunk_to_the_ground_by_its_code_or_its_esri_name() {
    // At 60 degrees, a metre of Mercator is half a metre.
    let geo = Geo { pixel: Some([10.0, 10.0, 0.0, 8_399_748.0]), ..Geo::default() };
    let names = r#"ESRI PE String = PROJCS["Web",PROJECTION["Mercator_Auxiliary_Sphere"],UNIT["Meter",1.0]]|"#;
    for geo in [
        Geo { keys: &[(1024, 1), (3072, 3857), (3076, 9001)], ..geo },
        Geo { keys: &[(1024, 32_767), (3076, 9001)], names: Some(names), ..geo },
    ] {
        assert_eq!(measures(read("a.tif", &ramp(geo), &[])), "[5.000, 5.000] 10.000");
    }
}

#[test]
fn the_files_beside_a_map_give_its_pixel_size_and_its_units() {
    let (bare, both) = (ramp(Geo::default()), format!("{FEET},{HEIGHTS}"));
    assert_eq!(measures(read("a.tif", &bare, &[("a.TFW", WORLD_FILE)])), "[10.000, 20.000] 10.000");
    let aux = format!("<PAMDataset><SRS>{both}</SRS></PAMDataset>");
    for system in [("a.prj", &*both), ("a.tif.aux.xml", &aux)] {
        let map = read("a.tif", &bare, &[("a.tfw", WORLD_FILE), system]);
        assert_eq!(measures(map), "[3.048, 6.096] 3.048");
    }
    let grid = |prj| read("a.asc", ESRI.as_bytes(), &[("a.prj", prj)]);
    assert_eq!(measures(grid(&both)), "[0.762, 0.762] 0.305");
    assert_eq!(measures(grid("Projection UTM\nZunits METERS\nUnits FEET")), "[0.762, 0.762] 1.000");
    assert_eq!(doubt(grid(FEET)), "height_scale");
    assert_eq!(doubt(grid(r#"GEOGCS["Earth",UNIT["Degree",0.01745]]"#)), "cell_size");
    assert_eq!(doubt(grid("something else")), "cell_size");
    let error = read("a.tif", &bare, &[("a.tfw", "10\n0\n")]).unwrap_err().to_string();
    assert_eq!(error, "a.tfw: it has 2 numbers, and must have 6");
}

#[test]
fn an_aux_file_gives_all_that_the_format_has_no_place_for() {
    let with = |items: &str| {
        let aux = format!(
            "<PAMDataset><GeoTransform> 5e5, 30, 0, 4e6, 0, -30</GeoTransform>{items}</PAMDataset>"
        );
        read("a.tif", &ramp(Geo::default()), &[("a.tif.aux.xml", &aux)])
    };
    assert_eq!(measures(with("")), "[30.000, 30.000] 10.000");
    assert_eq!(measures(with("<Scale>0.1</Scale><Offset>50</Offset>")), "[30.000, 30.000] 51.000");
    assert_eq!(measures(with("<UnitType>ft</UnitType>")), "[30.000, 30.000] 3.048");
    let first = |items| with(items).unwrap().heights.height(0, 0);
    assert!(first("").is_some() && first("<NoDataValue>1.0E+01</NoDataValue>").is_none());
    assert_eq!(doubt(with(r#"<SRS>GEOGCS["Earth",UNIT["Degree",0.01745]]</SRS>"#)), "cell_size");
    let error = with("<Scale>big</Scale>").unwrap_err().to_string();
    assert_eq!(error, "a.tif.aux.xml: its Scale has \"big\" for a number");
}
