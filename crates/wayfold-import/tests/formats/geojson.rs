//! Roads from GeoJSON.

use serde_json::{Value, json};
use wayfold_import::{Files, ImportError, SceneFile};
use wayfold_query::{Request, World};

fn build(map: &Value, more: &str) -> Result<World, ImportError> {
    let mut files = Files::in_memory();
    files.insert("a.geojson", map.to_string());
    files.insert("a.toml", format!("[[graphs]]\ngeojson = 'a.geojson'\n{more}"));
    SceneFile::read_from(files, "a.toml")?.build()
}

/// A square whose south side has these properties, and runs east.
fn block([west, south]: [f64; 2], [wide, high]: [f64; 2], properties: Value) -> Value {
    let (east, north) = (west + wide, south + high);
    let rest =
        json!([[[east, south], [east, north]], [[east, north], [west, north], [west, south]]]);
    json!({"type": "FeatureCollection", "features": [
        {"type": "Feature", "properties": properties,
         "geometry": {"type": "LineString", "coordinates": [[west, south], [east, south]]}},
        {"type": "Feature", "properties": null,
         "geometry": {"type": "MultiLineString", "coordinates": rest}},
        {"type": "Feature", "geometry": {"type": "Point", "coordinates": [0, 0]}},
        {"type": "Feature", "geometry": null},
    ]})
}

/// The metres from the south-west corner of a square to the south-east one, and back.
fn both_ways(world: &World, side: f32) -> [f64; 2] {
    let [west, east] = [-1.0, 1.0].map(|sign| [sign * side / 2.0, 0.0, side / 2.0]);
    [(west, east), (east, west)].map(|(from, to)| {
        let answer = world.route(&Request::new(from, to)).unwrap();
        answer.route().unwrap().cost().round()
    })
}

#[test]
fn a_one_way_street_is_driven_round() {
    for (properties, lengths) in [
        (json!({"oneway": "no"}), [111.0, 111.0]),
        (json!({"oneway": "yes"}), [111.0, 334.0]),
        (json!({"ONE_WAY": true}), [111.0, 334.0]),
        (json!({"oneway": -1}), [334.0, 111.0]),
        (json!({"junction": "roundabout"}), [111.0, 334.0]),
        (json!({"other_tags": "\"lanes\"=>\"2\",\"oneway\"=>\"yes\""}), [111.0, 334.0]),
    ] {
        // At 60 degrees, a thousandth of a degree is 56 m east and 111 m north.
        let world = build(&block([10.0, 60.0], [0.002, 0.001], properties.clone()), "").unwrap();
        assert_eq!(both_ways(&world, 111.2), lengths, "{properties}");
    }
    let error = build(&block([0.0; 2], [0.1; 2], json!({"oneway": "often"})), "").unwrap_err();
    assert!(error.cause().contains("features[0]: oneway is \"often\""), "{error}");
}

#[test]
fn projected_coordinates_need_their_system() {
    let mut map = block([1e6, 2e5], [100.0; 2], Value::Null);
    assert!(build(&map, "").unwrap_err().cause().contains("export it in EPSG:4326"));
    map["crs"] = json!({"type": "name", "properties": {"name": "urn:ogc:def:crs:EPSG::2263"}});
    assert_eq!(both_ways(&build(&map, "").unwrap(), 30.48), [30.0; 2]);

    let terrain = "position = [20, 20]\n[terrain]\nsize = [41, 41]\nheight_offset = 7";
    let bounds = build(&map, terrain).unwrap().bounds();
    assert_eq!([bounds.min.y, bounds.max.y], [7.0; 2], "the roads lie on the terrain");
}
