//! Which way is up, which row is first, and the masks that must follow both.

use png::{BitDepth, ColorType};
use wayfold_core::{AreaId, Vec3};
use wayfold_import::scene::Up;
use wayfold_import::{Files, ImportError, Mask, SceneFile};
use wayfold_query::{Agent, Request, World};
use wayfold_terrain::Heightfield;

use crate::samples::{GLTF, PGM, png};

fn build(text: &str) -> Result<World, ImportError> {
    let mut files = Files::in_memory();
    files.insert("a.toml", text);
    files.insert("ramp.pgm", PGM);
    // Dark blue in the first corner.
    let pixels = [&[0, 0, 1][..], &[0; 15]].concat();
    files.insert("corner.png", png((3, 2), ColorType::Rgb, BitDepth::Eight, &pixels));
    files.insert("squares.pgm", "P2 2 1 1 0 1");
    files.insert("floor.obj", "v 0 0 2\nv 3 0 2\nv 3 6 2\nv 0 6 2\nf 1 2 3 4");
    files.insert("floor.gltf", GLTF);
    SceneFile::read_from(files, "a.toml")?.build()
}

/// Rows apart by `/`, with `#` for a void and `*` after a painted cell.
fn ground(keys: &str) -> String {
    let world =
        build(&format!("areas.mud = 2\n[terrain]\nheightmap = 'ramp.pgm'\n{keys}")).unwrap();
    let terrain = world.terrain().unwrap();
    let cell = |column, row| {
        let paint = if terrain.area(column, row) == AreaId::GROUND { "" } else { "*" };
        terrain.sample(column, row).map_or("#".into(), |sample| format!("{}{paint}", sample.y))
    };
    [0, 1].map(|row| [0, 1, 2].map(|column| cell(column, row)).join(" ")).join(" / ")
}

#[test]
fn masks_cut_holes_and_paint_and_flip_with_the_heights() {
    let paint = "[[paint]]\narea = 'mud'\nmask = 'squares.pgm'";
    assert_eq!(ground("holes = 'corner.png'\nfill_voids = true"), "# 2 3 / 4 5 1000");
    assert_eq!(ground("holes = 'corner.png'\nflip_rows = true"), "4 5 1000 / # 2 3");
    assert_eq!(ground(paint), "1 2* 3* / 4 5* 1000*");
    assert_eq!(ground("holes = 'corner.png'\ninvert_holes = true"), "1 # # / # # #");
    assert_eq!(ground(&format!("{paint}\ninvert = true")), "1* 2* 3 / 4* 5* 1000");
    let error = build("[terrain]\nsize = [9, 9]\nholes = 'corner.png'").unwrap_err().to_string();
    assert!(error.starts_with("a.toml:3: terrain.holes: the mask's size is 3 x 2"), "{error}");
}

#[test]
fn a_terrain_lies_along_x_and_y_and_its_image_is_never_mirrored() {
    for (up, name, first_y) in [(Up::Z, "z", 23.0), (Up::ZLeft, "z-left", 20.0)] {
        let keys = "heightmap = 'ramp.pgm'\ncell_size = [2, 3]\norigin = [10, 20, 30]";
        let world = build(&format!("up = '{name}'\n[terrain]\n{keys}")).unwrap();
        let sample =
            |column, row| up.from_world(world.terrain().unwrap().sample(column, row).unwrap());
        assert_eq!(sample(0, 0), Vec3::new(10.0, first_y, 31.0));
        assert_eq!(sample(2, 1), Vec3::new(14.0, 43.0 - first_y, 1030.0));
    }
}

#[test]
fn a_scene_with_z_up_is_the_same_level_in_either_hand() {
    let level = "[terrain]\nsize = [20, 12]\nwrap = 'y'\n[areas]\nmud = 3\n\
        [[paint]]\narea = 'mud'\ncenter = [1, 2, 0]\nsize = [1, 3, 0]\n\
        [[occluders]]\ncenter = [10, 6, 1]\nsize = [8, 0.2, 2]\nyaw = 45\n\
        [[graphs]]\nposition = [16, 2]\nyaw = 90\nwaypoints = [[0, 0, 5], [4, 0, 5]]\n\
        [[links]]\nfrom = [16, 2]\nto = [16, 2, 5]";
    for (up, name) in [(Up::Z, "z"), (Up::ZLeft, "Z_LEFT")] {
        let world = build(&format!("up = '{name}'\n{level}")).unwrap();
        let cost = |from: [f32; 3], to: [f32; 3]| {
            let request = Request::new(up.to_world(from), up.to_world(to)).with_smooth(false);
            world.route(&request).unwrap().route().map(|route| route.cost())
        };
        let is_open =
            |at: [f32; 3]| world.nearest(up.to_world(at), 0.0, &Agent::new()).unwrap().is_some();
        assert_eq!([[12.0, 8.0, 0.0], [12.0, 4.0, 0.0]].map(is_open), [false, true]);
        assert_eq!(cost([1.0, 2.0, 0.0], [1.0, 3.0, 0.0]), Some(3.0));
        assert_eq!(cost([4.0, 0.0, 0.0], [4.0, 11.0, 0.0]), Some(1.0));
        assert_eq!(cost([16.0, 2.0, 0.0], [16.0, 6.0, 5.0]), Some(5.0 + 4.0));
    }
}

#[test]
fn a_mesh_has_its_own_axes_and_may_be_mirrored() {
    for up in ["z", "z-left"] {
        let error = build(&format!("up = '{up}'\n[[graphs]]\nmesh = 'floor.obj'")).unwrap_err();
        let has_lines = ["y", up].iter().all(|up| error.cause().contains(&format!("up = {up:?}")));
        assert!(has_lines && error.line() == Some(3) && error.setting() == Some("up"), "{error}");
    }
    for (up, mesh, floor) in [
        ("z", "'floor.obj'\nup = 'z'", [1.5, 2.0, -5.0]),
        ("z-left", "'floor.obj'\nup = 'z-left'", [1.5, 2.0, 5.0]),
        ("z", "'floor.obj'\nup = 'z'\nscale = [1, -3, 2]", [1.5, 4.0, 15.0]),
        ("z", "'floor.gltf'", [1.0, 0.0, 1.0]),
        ("y", "'floor.gltf'\nscale = [-5, 1, 1]", [-6.0, 0.0, 1.0]),
    ] {
        let world = build(&format!("up = '{up}'\n[[graphs]]\nmesh = {mesh}")).unwrap();
        let nearest = world.nearest(floor, 3.0, &Agent::new()).unwrap();
        assert!(nearest.is_some_and(|it| (it.point.y - floor[1]).abs() < 0.01), "{up} {mesh}");
    }
}

#[test]
fn a_raw_mask_needs_no_setting() {
    // Sixteen bytes could be four floats, and these levels are smoother with their bytes swapped.
    let ramp = (0..16u16).flat_map(u16::to_be_bytes).collect();
    let mut files = Files::in_memory();
    for (name, bytes) in [("a.raw", (0..16u8).collect::<Vec<_>>()), ("b.r16", ramp)] {
        files.insert(name, bytes);
        let mut heights = Heightfield::flat(4, 4).unwrap();
        Mask::read_from(&files, name).unwrap().cut(&mut heights).unwrap();
        assert_eq!([heights.height(0, 0), heights.height(1, 0)], [Some(0.0), None], "{name}");
    }
    files.insert("c.raw", vec![0; 12]);
    let error = Mask::read_from(&files, "c.raw").unwrap_err();
    assert!(error.setting().is_none() && error.cause().contains("must be a square"), "{error}");
}
