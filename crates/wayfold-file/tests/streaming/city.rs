//! Worlds whose roads and buildings are wider than a sector.

use wayfold_query::core::{
    AreaId, Limits, LinkKind, OrientedBox, Placement, Profile, Random, Vec3,
};
use wayfold_query::link::{Gate, Link};
use wayfold_query::terrain::{Heightfield, Terrain};
use wayfold_query::waypoint::{
    BakeSettings, Building, GenerateSettings, Geometry, Mesh, Road, WaypointEdge, WaypointGraph,
};
use wayfold_query::{Accuracy, World};
use wayfold_scenes::generated::hills;

use crate::county::{SIZE, hut};

/// Two rooms with waypoints of their own.
pub(crate) fn barn() -> Building {
    let mut boxes = vec![OrientedBox::new([0.0; 3], [12.0, 0.2, 6.0])];
    boxes.extend([-1.9, 1.9].map(|z| OrientedBox::new([0.0, 1.5, z], [0.2, 3.0, 2.2])));
    boxes.extend([-3.0, 3.0].map(|z| OrientedBox::new([0.0, 1.5, z], [12.0, 3.0, 0.2])));
    let points = (-2..=2).flat_map(|x| [-1.5, 0.0, 1.5].map(|z| [2.5 * x as f32 + 0.7, 0.1, z]));
    let graph = WaypointGraph::builder().geometry(Geometry::new(boxes, []).unwrap());
    graph.waypoints(points).bake(&BakeSettings::default()).unwrap().into()
}

/// A causeway of 150 m, half of boxes and half of triangles, with posts on it, and a ramp at each end.
pub(crate) fn causeway() -> Building {
    let slab = |at: i32| OrientedBox::new([10.0 * at as f32, 0.5, 0.0], [10.0, 2.0, 5.0]);
    let post =
        |at: i32| OrientedBox::new([7.0 * at as f32, 2.5, (at % 3 - 1) as f32], [0.6, 2.0, 1.8]);
    let boxes = (-7..0).map(slab).chain((-10..=10).map(post));
    let mut meshes = Vec::from_iter((0..=7).map(|at| Mesh::from_box(&slab(at)).unwrap()));
    meshes.extend([-1.0, 1.0].map(|end: f32| {
        let corner = |x: f32, y, z: f32| Vec3::new(end * x, y, end * z);
        let [near, far] =
            [(75.0, 1.5), (83.0, -1.0)].map(|(x, y)| [-2.5, 2.5].map(|z| corner(x, y, z)));
        Mesh::new([near, far].concat(), vec![[0, 1, 3], [0, 3, 2]]).unwrap()
    }));
    let geometry = Geometry::new(boxes, meshes).unwrap();
    Building::generate(geometry, &[], &GenerateSettings::default()).unwrap()
}

/// Gentle hills with a network of several regions, the causeway at an angle, barns and huts on the borders of sectors, and
/// a cableway that is no road.
pub(crate) fn city() -> World {
    let height = |x: f32, z: f32| 0.4 * hills(3, x / 40.0, z / 40.0);
    let at = |x, z| Vec3::new(x, height(x, z), z);
    let heights = Heightfield::from_fn(SIZE[0], SIZE[1], |x, z| height(x as f32, z as f32));
    let mut builder = World::builder();
    builder.set_terrain(Terrain::new(heights.unwrap()));
    builder.add_area("mud", 3.0).unwrap();
    let paved = builder.add_area("paved", 0.5).unwrap();
    builder.set_profile("ogre", Profile::default().with_radius(0.9).with_climb_cost(1.0));
    builder.set_accuracy(Accuracy::compact(4));
    builder.set_tile(16);
    builder.set_landmarks(3);
    builder.set_lenient(true);

    let bend = |x: f32, z: f32| at(x, z + 9.0 * (x / 23.0).sin());
    let avenue = |z| Road::new((2..205).map(|step| bend(2.0 * step as f32, z))).with_area(paved);
    let street = |x| Road::new((0..=45).map(|step| bend(x, 20.0 + 2.0 * step as f32)));
    let roads =
        [avenue(20.0), avenue(110.0), street(40.0).one_way(), street(380.0).with_multiplier(0.3)];
    let network = WaypointGraph::builder().roads(roads).build().unwrap();
    builder.add_road("network", network, 30.0).unwrap();
    let placement = Placement::at([210.0, 0.0, 66.0]).with_yaw(17.0);
    builder.place("causeway", &causeway(), placement).unwrap();
    let (barn, hut) = (barn(), hut());
    for (number, (x, z)) in (0u8..).zip([(64.0, 63.0), (318.0, 50.0)]) {
        let placed = |z| Placement::at(at(x, z)).with_yaw(35.0 * f32::from(number));
        builder.place(format!("barn {number}"), &barn, placed(z)).unwrap();
        builder.place(format!("hut {number}"), &hut, placed(z + 22.0)).unwrap();
    }
    let pylons = (0..6).map(|step| [100.0 + 50.0 * step as f32, 20.0, 40.0]);
    let spans = (0..5).map(|at| WaypointEdge::from((at, at + 1)).with_multiplier(0.2));
    let spans =
        spans.enumerate().map(|(at, span)| if at == 2 { span.with_gate("cable") } else { span });
    let cableway = WaypointGraph::builder().waypoints(pylons).edges(spans).build().unwrap();
    builder.add_graph("cableway", cableway).unwrap();
    for x in [100.0, 350.0] {
        builder.add_link(Link::new(LinkKind::Ladder, at(x, 40.0), [x, 20.0, 40.0]).with_cost(3.0));
    }
    builder.set_gate("cable", Gate::SHUT.with_key("brass"));
    builder.build().unwrap()
}

/// Streets and nothing else, 4 m apart: some narrow, some muddy, some one-way, some gated, and some missing.
pub(crate) fn streets(columns: u32, rows: u32) -> World {
    let random = &mut Random::new(5);
    let point = |at: u32| {
        let [x, z] = [at % columns, at / columns].map(|line| 4.0 * line as f32);
        [x, 3.0 * hills(4, x / 50.0, z / 50.0), z]
    };
    let onward = (0..columns * rows).flat_map(|at| [(at, at + 1), (at, at + columns)]);
    let pairs =
        onward.filter(|&(from, to)| to < columns * rows && (to % columns > 0 || to > from + 1));
    let edges = pairs.map(WaypointEdge::from).filter_map(|edge| match random.below(30) {
        0..=5 => None,
        6 | 7 => Some(edge.one_way()),
        8 | 9 => Some(edge.with_area(AreaId(1))),
        10 => Some(edge.with_limits(Limits::NONE.with_width(1.2))),
        11 if random.chance(0.1) => Some(edge.with_gate("toll")),
        _ => Some(edge.with_multiplier(random.between(0.8, 1.5).into())),
    });
    let graph = WaypointGraph::builder().waypoints((0..columns * rows).map(point));
    let mut builder = World::builder();
    builder.add_area("mud", 3.0).unwrap();
    builder.set_profile("ogre", Profile::default().with_radius(0.9).with_climb_cost(1.0));
    builder.set_landmarks(3);
    builder.add_graph("streets", graph.edges(Vec::from_iter(edges)).build().unwrap()).unwrap();
    builder.set_gate("toll", Gate::SHUT.with_key("brass"));
    builder.build().unwrap()
}

/// 600 waypoints in a line, 2 m apart.
pub(crate) fn highway() -> World {
    let road = Road::new((0..600).map(|at| [2.0 * at as f32, 0.0, 20.0])).with_multiplier(0.5);
    let mut builder = World::builder();
    builder.add_graph("highway", WaypointGraph::builder().roads([road]).build().unwrap()).unwrap();
    builder.add_link(
        Link::new(LinkKind::Teleporter, [30.0, 0.0, 20.0], [900.0, 0.0, 20.0]).with_cost(400.0),
    );
    builder.build().unwrap()
}
