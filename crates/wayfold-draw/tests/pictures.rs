//! What ends up on each canvas.

use std::io::Cursor;

use wayfold_core::{Bounds, LinkKind, OrientedBox, Vec3};
use wayfold_draw::{
    Color, DebugDraw, Layers, ObjLines, Picture, View, draw_alternatives, draw_route, draw_world,
};
use wayfold_query::link::Link;
use wayfold_query::waypoint::{Geometry, WaypointGraph};
use wayfold_query::{Request, World};
use wayfold_terrain::{Heightfield, Terrain, Wrap};

/// Sea west of x = 4, and a loft 3 m up with a wall on it, reached by a ladder.
fn world() -> World {
    let heights = Heightfield::from_fn(32, 32, |x, _| if x < 4 { -0.5 } else { 0.0 }).unwrap();
    let floor = OrientedBox::new([20.0, 2.9, 20.0], [10.0, 0.2, 6.0]);
    let wall = OrientedBox::new([20.0, 4.0, 22.0], [10.0, 2.0, 1.0]);
    let loft = WaypointGraph::builder()
        .geometry(Geometry::new([floor, wall], []).unwrap())
        .waypoints([[16.0, 3.0, 19.0], [24.0, 3.0, 19.0]])
        .edge((0, 1));
    let mut builder = World::builder();
    builder.set_terrain(Terrain::builder(heights).water_level(-0.1).build().unwrap());
    builder.add_graph("<loft> & \"co\"\u{7}", loft.build().unwrap()).unwrap();
    builder.add_link(Link::new(LinkKind::Ladder, [14.0, 0.0, 19.0], [16.0, 3.0, 19.0]));
    builder.build().unwrap()
}

fn draw<C: DebugDraw>(mut canvas: C, view: &View) -> C {
    let world = world();
    let answer =
        world.route(&Request::new([6.0, 19.0], [24.0, 3.0, 19.0]).with_smooth(false)).unwrap();
    draw_world(&mut canvas, &world, view).unwrap();
    draw_route(&mut canvas, answer.route().unwrap(), view);
    canvas
}

fn picture(view: &View) -> Picture {
    draw(Picture::new(world().bounds(), view, 640).unwrap(), view)
}

fn color_at(picture: &Picture, x: f32, z: f32) -> [u8; 3] {
    let mut reader = png::Decoder::new(Cursor::new(picture.to_png())).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let width = reader.next_frame(&mut bytes).unwrap().width;
    let pixel = picture.pixel_of(Vec3::new(x, 0.0, z)).as_uvec2();
    bytes.as_chunks().0[(pixel.y * width + pixel.x) as usize]
}

#[test]
fn water_is_blue_land_is_green_and_the_route_is_red() {
    let picture = picture(&View::default().with_layers(Layers::all() - Layers::REGIONS));
    let strongest = |x, z| (0..3).max_by_key(|&channel| color_at(&picture, x, z)[channel]);
    assert_eq!(
        [strongest(1.0, 5.0), strongest(10.0, 5.0), strongest(9.5, 19.0)],
        [2, 1, 0].map(Some)
    );
}

#[test]
fn neighbouring_regions_differ_in_colour() {
    let picture = picture(&View::default().with_layers(Layers::REGIONS));
    assert_eq!(color_at(&picture, 8.0, 3.0), color_at(&picture, 12.0, 9.0));
    assert_ne!(color_at(&picture, 8.0, 3.0), color_at(&picture, 24.0, 3.0));
}

#[test]
fn a_storey_shows_only_its_own_walls() {
    let is_wall =
        |low, high| color_at(&picture(&View::default().with_storey(low, high)), 20.0, 22.0)[1] < 80;
    assert!(is_wall(2.5, 5.0) && !is_wall(-1.0, 2.0));
}

#[test]
fn walls_are_cut_indoors_though_the_roof_has_more_waypoints() {
    let [floor, roof] = [-0.1, 2.9].map(|y| OrientedBox::new([0.0, y, 0.0], [10.0, 0.2, 10.0]));
    let wall = OrientedBox::new([0.0, 1.4, 3.0], [10.0, 2.8, 1.0]);
    let hut = WaypointGraph::builder()
        .geometry(Geometry::new([floor, roof, wall], []).unwrap())
        .waypoints([[0.0, 0.0, 0.0]])
        .waypoints((-4..4).map(|x| [x as f32, 3.0, -2.0]));
    let mut builder = World::builder();
    builder.add_graph("hut", hut.build().unwrap()).unwrap();
    let (world, view) = (builder.build().unwrap(), View::default());
    let mut picture = Picture::new(world.bounds(), &view, 200).unwrap();
    draw_world(&mut picture, &world, &view).unwrap();
    assert!(color_at(&picture, 0.0, 3.0)[1] < 80 && color_at(&picture, 3.0, 1.0)[1] > 80);
}

#[test]
fn a_rectangle_fills_the_picture() {
    let view = View::default().with_rectangle([30.0, 20.0], [10.0, 10.0]);
    let picture = Picture::new(Bounds::EMPTY, &view, 200).unwrap();
    assert_eq!(picture.pixel_of(Vec3::new(10.0, 0.0, 10.0)).to_array(), [0.0, 0.0]);
    assert_eq!(picture.pixel_of(Vec3::new(30.0, 9.0, 20.0)).to_array(), [200.0, 100.0]);
}

#[test]
fn a_view_or_size_that_makes_no_sense_is_refused() {
    let bounds = world().bounds();
    for corner in [[0.0, 5.0], [f32::NAN, 5.0], [f32::INFINITY, 5.0]] {
        assert!(
            Picture::new(bounds, &View::default().with_rectangle([0.0, 0.0], corner), 200).is_err()
        );
    }
    assert!(Picture::new(bounds, &View::default(), 0).is_err());
    assert!(Picture::new(bounds, &View::default(), 1 << 20).is_err());
}

#[test]
fn a_name_stays_text_in_svg() {
    let svg = picture(&View::default()).to_svg();
    assert!(svg.contains(">&lt;loft&gt; &amp; &quot;co&quot; </text>"));
    assert!(!svg.contains("<loft>"));
}

#[test]
fn obj_lines_keep_their_heights_and_name_vertices_that_exist() {
    let lines = draw(ObjLines::new(), &View::default());
    let text = lines.as_str();
    assert!(text.split_once("o route\n").unwrap().1.contains("v 24 3 19 "));
    let vertices = text.lines().filter(|line| line.starts_with("v ")).count();
    let ends =
        text.lines().filter_map(|line| line.strip_prefix("l ")).flat_map(str::split_whitespace);
    assert_eq!(ends.map(|end| end.parse().unwrap()).max(), Some(vertices));
}

#[test]
fn a_canvas_with_only_lines_gets_every_shape() {
    struct Lines(Vec<[Vec3; 2]>);
    impl DebugDraw for Lines {
        fn line(&mut self, from: Vec3, to: Vec3, _: f32, _: Color) {
            self.0.push([from, to]);
        }
    }
    let Lines(lines) = draw(Lines(Vec::new()), &View::default());
    assert!(lines.contains(&[Vec3::new(14.0, 0.0, 19.0), Vec3::new(16.0, 3.0, 19.0)]));
    assert!(lines.len() > 32 * 32 * 4);
}

#[test]
fn a_route_over_a_seam_is_drawn_at_both_edges_and_not_across_the_map() {
    struct Longest(f32);
    impl DebugDraw for Longest {
        fn line(&mut self, from: Vec3, to: Vec3, _: f32, _: Color) {
            self.0 = self.0.max(from.distance(to));
        }
    }
    let ring = Terrain::builder(Heightfield::flat(40, 4).unwrap()).wrap(Wrap::X).build().unwrap();
    let world = World::from_terrain(ring).unwrap();
    let found = world.alternatives(&Request::new([4.0, 1.0], [37.0, 1.0]), 1).unwrap();
    let mut canvases = [Longest(0.0), Longest(0.0)];
    draw_route(&mut canvases[0], &found.routes[0].route, &View::default());
    draw_alternatives(&mut canvases[1], &world, &found);
    assert_eq!(canvases.map(|longest| longest.0), [5.0; 2]);
}

#[test]
fn a_save_that_fails_leaves_nothing_behind() {
    let folder = tempfile::tempdir().unwrap();
    let taken = folder.path().join("map.png");
    std::fs::create_dir(&taken).unwrap();
    let error = picture(&View::default()).save_png(&taken).unwrap_err();
    assert!(error.to_string().contains("map.png"));
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}
