//! The maps of Tiled and LDtk.

use serde_json::{Value, json};
use wayfold_core::AreaId;
use wayfold_import::{Files, ImportError, SceneFile};
use wayfold_query::{Request, World};

fn build(held: &[(&str, &str)], keys: &str) -> Result<World, ImportError> {
    let mut files = Files::in_memory();
    held.iter().for_each(|&(name, text)| files.insert(name, text));
    files.insert("a.toml", format!("areas.mud = 3\n[terrain]\nmap = '{}'\n{keys}", held[0].0));
    SceneFile::read_from(files, "a.toml")?.build()
}

/// Rows apart by `/`, with `#` for a void and `~` for mud.
fn picture(world: &World) -> String {
    let terrain = world.terrain().unwrap();
    let cell = |column, row| match terrain.sample(column, row) {
        None => '#',
        Some(_) if terrain.area(column, row) == AreaId::GROUND => '.',
        Some(_) => '~',
    };
    let row = |row| (0..terrain.columns()).map(|column| cell(column, row)).collect::<String>();
    (0..terrain.rows()).map(row).collect::<Vec<_>>().join("/")
}

fn level(name: &str) -> Value {
    let layer = |name: &str, kind: &str, key: &str, content: Value| {
        let mut layer = json!({"__identifier": name, "__type": kind, "__cWid": 4, "__gridSize": 8,
            "__tilesetDefUid": 5, "layerDefUid": 1, "intGridCsv": []});
        layer[key] = content;
        layer
    };
    let chest = json!({"__identifier": "Chest", "__pivot": [0.5, 1], "__tags": ["heavy"],
        "px": [28, 24], "width": 8, "height": 8});
    json!({"identifier": name, "pxWid": 32, "pxHei": 24, "layerInstances": [
        layer("Things", "Entities", "entityInstances", json!([chest])),
        layer("Decor", "Tiles", "gridTiles", json!([{"px": [0, 16], "t": 7}, {"px": [8, 16], "t": 8}])),
        layer("Ground", "IntGrid", "intGridCsv", json!([0, 1, 0, 0, 0, 1, 2, 0, 0, 0, 0, 0])),
    ]})
}

fn project(levels: Value) -> String {
    let values = json!([{"value": 1, "identifier": "wall"}, {"value": 2, "identifier": null}]);
    json!({"levels": levels, "defs": {
        "layers": [{"uid": 1, "intGridValues": values}],
        "tilesets": [{"uid": 5, "enumTags": [{"enumValueId": "Bog", "tileIds": [7]}]}],
    }})
    .to_string()
}

#[test]
fn values_tiles_and_entities_of_ldtk_block_or_are_areas() {
    let text = project(json!([level("Cave")]));
    let keys = "blocked = ['wall', 'heavy']\nareas.mud = ['Ground=2', 'Bog']";
    let world = build(&[("a.ldtk", &text)], keys).unwrap();
    assert_eq!(picture(&world), ".#../.#~./~..#");
    let route = world.route(&Request::new([0.0, 0.0], [2.0, 0.0]).with_smooth(false)).unwrap();
    assert_eq!(route.route().unwrap().length(), 6.0);
    assert_eq!(
        picture(&build(&[("a.ldtk", &text)], "blocked = 'Ground'").unwrap()),
        ".#../.##./...."
    );
}

#[test]
fn what_a_scene_leaves_open_is_asked_for() {
    let apart = json!({"identifier": "Far", "pxWid": 32, "pxHei": 24, "layerInstances": null,
        "externalRelPath": "a/Far.ldtkl"});
    let (text, far) = (project(json!([level("Cave"), apart])), level("Far").to_string());
    let build = |keys| build(&[("a.ldtk", &text), ("a/Far.ldtkl", &far)], keys);
    assert_eq!(picture(&build("level = 'Far'\nblocked = 'Chest'").unwrap()), "..../..../...#");
    for (keys, cause) in [
        ("blocked = []", "set level to one of \"Cave\", \"Far\""),
        ("level = 'Cave'", "set blocked to [], or to some of \"Bog\", \"Chest\""),
        ("level = 'Cave'\nblocked = 'wal'", "did you mean \"wall\"?"),
        ("level = 'Cave'\nflip_rows = true", "does not go with"),
    ] {
        let error = build(keys).unwrap_err();
        assert!(error.cause().contains(cause), "{error}");
    }
}

#[cfg(feature = "tiled")]
mod tiled {
    use wayfold_query::Agent;

    use super::*;

    /// The fourth tile is solid in its left quarter.
    const TILESET: &str = r#"<tileset name="t" tilewidth="16" tileheight="16" tilecount="4" columns="4">
        <image source="t.png" width="64" height="16"/>
        <tile id="1"><properties><property name="solid" type="bool" value="true"/></properties></tile>
        <tile id="2" type="Swamp"><properties><property name="solid" type="bool" value="false"/></properties></tile>
        <tile id="3"><objectgroup><object id="1" x="0" y="0" width="4" height="16"/></objectgroup></tile>
        </tileset>"#;

    fn map(attributes: &str, layers: &str) -> String {
        format!(
            r#"<?xml version="1.0" encoding="UTF-8"?>
            <map version="1.10" {attributes} width="4" height="3" tilewidth="16" tileheight="16">
            <tileset firstgid="1" source="t.tsx"/>{layers}</map>"#
        )
    }

    fn layer(name: &str, tiles: &str) -> String {
        format!(
            r#"<layer name="{name}" width="4" height="3"><data encoding="csv">{tiles}</data></layer>"#
        )
    }

    fn world(layers: &str, keys: &str) -> World {
        build(&[("a.tmx", &map(r#"orientation="orthogonal""#, layers)), ("t.tsx", TILESET)], keys)
            .unwrap()
    }

    fn is_open(world: &World, at: [f32; 2]) -> bool {
        world.nearest(at, 0.01, &Agent::new()).unwrap().is_some()
    }

    #[test]
    fn layers_classes_and_properties_block_or_are_areas() {
        let walls = layer("Low", "0,0,0,0,0,0,0,0,1,0,0,0");
        let layers = layer("Floor", "1,2,1,1,1,1,3,1,1,1,1,1")
            + &format!(r#"<group name="Walls" offsetx="16">{walls}</group>"#)
            + r#"<objectgroup name="Zones"><object id="1" type="Swamp" x="48" y="0" width="16" height="32"/></objectgroup>"#;
        let world = world(&layers, "blocked = ['solid', 'Wall*']\nareas.mud = 'Swamp'");
        assert_eq!(picture(&world), ".#.~/..~~/.#..");
    }

    #[test]
    fn a_collision_shape_is_an_occluder_that_turns_with_its_tile() {
        // The second column spans x from 5 to 15, and the second row z from 5 to 15.
        let (mirrored, turned) = (4 + (1u32 << 31), 4 + (1u32 << 29));
        for (tile, [x, z], [wide, deep]) in [
            (4, [6.25, 10.0], [2.5, 10.0]),
            (mirrored, [13.75, 10.0], [2.5, 10.0]),
            (turned, [10.0, 6.25], [10.0, 2.5]),
        ] {
            let world =
                world(&layer("Floor", &format!("1,1,1,1,1,{tile},1,1,1,1,1,1")), "cell_size = 10");
            let boxes: Vec<_> =
                world.terrain().unwrap().occluders().map(|it| it.1.bounds()).collect();
            let [bounds] = boxes[..] else { panic!("{boxes:?}") };
            assert!(
                bounds.min.midpoint(bounds.max).abs_diff_eq([x, 15.0, z].into(), 1e-4),
                "{bounds:?}"
            );
            assert!(bounds.size().abs_diff_eq([wide, 30.0, deep].into(), 1e-4), "{bounds:?}");
        }
    }

    #[test]
    fn objects_block_in_their_own_shapes() {
        for (object, inside, outside) in [
            (r#"x="8" y="8"><polygon points="0,0 32,0 0,32"/>"#, [5.0, 5.0], [15.0, 15.0]),
            (r#"x="8" y="8" width="32" height="32"><ellipse/>"#, [10.0, 10.0], [1.0, 1.0]),
            (r#"x="24" y="8" width="24" height="8" rotation="90">"#, [7.0, 10.0], [15.0, 2.0]),
            (r#"x="16" y="32" width="32" height="16" gid="1">"#, [22.0, 10.0], [22.0, 20.0]),
        ] {
            let layer = format!(
                r#"<objectgroup name="Rocks"><object id="1" {object}</object></objectgroup>"#
            );
            let world = world(&layer, "blocked = 'Rocks'\ncell_size = 10");
            assert!(is_open(&world, outside), "{object}");
            let route = world.route(&Request::new(outside, inside).with_snap(0.01)).unwrap();
            assert!(route.route().is_none(), "{object}");
        }
    }

    #[test]
    fn an_infinite_map_keeps_its_tiles_where_they_are() {
        let chunk = r#"<layer name="Floor" width="4" height="3"><data encoding="csv">
            <chunk x="-2" y="-1" width="3" height="2">1,2,1,1,1,1</chunk></data></layer>"#;
        let text = map(r#"orientation="isometric" infinite="1""#, chunk);
        let world = build(&[("a.tmx", &text), ("t.tsx", TILESET)], "blocked = 'solid'").unwrap();
        assert_eq!(picture(&world), ".#./...");
        assert_eq!(world.terrain().unwrap().sample(2, 1), Some([0.0; 3].into()));
    }

    #[test]
    fn a_tileset_needs_no_count() {
        let text = map(r#"orientation="orthogonal""#, &layer("Floor", "1,2,1,1,1,1,1,1,1,1,1,1"));
        let tileset = TILESET.replace(r#" tilecount="4" columns="4""#, "");
        let world = build(&[("a.tmx", &text), ("t.tsx", &tileset)], "blocked = 'solid'").unwrap();
        assert_eq!(picture(&world), ".#../..../....");
    }

    #[test]
    fn a_layer_may_be_packed_but_not_short() {
        // Frames of Zstandard that are one run of zeros: of 48 bytes, and of 44.
        let packed = |data: &str| {
            let layer = layer("Floor", data).replace("\"csv\"", "\"base64\" compression=\"zstd\"");
            let text = map(r#"orientation="orthogonal""#, &layer);
            build(&[("a.tmx", &text), ("t.tsx", TILESET)], "blocked = 'Floor'")
        };
        assert_eq!(picture(&packed("KLUv/SAwgwEAAA==").unwrap()), "..../..../....");
        assert!(packed("KLUv/SAsYwEAAA==").unwrap_err().cause().contains("has 11 tiles"));
    }

    #[test]
    fn a_map_that_cannot_be_read_says_why() {
        let whole = map(r#"orientation="orthogonal""#, &layer("Floor", "1,1,1,1,1,1,1,1,1,1,1,1"));
        for (text, cause) in [
            (whole.replace("orthogonal", "hexagonal"), "only orthogonal and isometric"),
            (whole.replace("t.tsx", "gone.tsx"), "gone.tsx: no such file"),
            (whole.replace("</map>", ""), "not valid XML"),
            (whole.replace("1,1,1,1,1,1,1,", ""), "\"Floor\" has 5 tiles, but its size is 4 x 3"),
        ] {
            let error = build(&[("a.tmx", &text), ("t.tsx", TILESET)], "blocked = []").unwrap_err();
            assert!(error.cause().contains(cause), "{error}");
        }
    }
}
