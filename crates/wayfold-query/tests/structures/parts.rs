//! What the tests build with, and a check of routes that shares no code with the library.

use std::collections::BTreeSet;

use wayfold_query::core::{NodeId, OrientedBox, Vec3};
use wayfold_query::terrain::{Heightfield, Terrain};
use wayfold_query::waypoint::{
    Building, Door, Entrance, GenerateSettings, Geometry, Mesh, WaypointGraph,
};
use wayfold_query::{Agent, Edit, Place, Request, Route, World, WorldBuilder};
pub(crate) use wayfold_scenes::paces;

/// Level ground with this many metres to a side.
pub(crate) fn plain(metres: f32, cell: f32) -> Terrain {
    let samples = (metres / cell) as u32 + 1;
    Terrain::builder(Heightfield::flat(samples, samples).unwrap()).cell_size(cell).build().unwrap()
}

pub(crate) fn on(terrain: Terrain) -> WorldBuilder {
    let mut builder = World::builder();
    builder.set_terrain(terrain);
    builder
}

/// A box from its least and greatest corners.
pub(crate) fn block(min: [f32; 3], max: [f32; 3]) -> OrientedBox {
    let (min, max) = (Vec3::from(min), Vec3::from(max));
    OrientedBox::new(min.midpoint(max), max - min)
}

pub(crate) fn solid(boxes: &[OrientedBox]) -> Geometry {
    Geometry::new(boxes.iter().copied(), []).unwrap()
}

/// Boxes with no floor and no waypoints.
pub(crate) fn bare(boxes: &[OrientedBox]) -> Building {
    WaypointGraph::builder().geometry(solid(boxes)).build().unwrap().into()
}

/// The walls of a room 8 m square about the origin, with a doorway of this width in the middle of
/// its side toward -z.
pub(crate) fn room(doorway: f32) -> Vec<OrientedBox> {
    let half = 0.5 * doorway;
    vec![
        block([-4.0, 0.0, -4.0], [-half, 3.0, -3.8]),
        block([half, 0.0, -4.0], [4.0, 3.0, -3.8]),
        block([-4.0, 0.0, 3.8], [4.0, 3.0, 4.0]),
        block([-4.0, 0.0, -4.0], [-3.8, 3.0, 4.0]),
        block([3.8, 0.0, -4.0], [4.0, 3.0, 4.0]),
    ]
}

/// That room, generated, with a floor whose top is at 0, a roof, a table, and a door named `front`
/// that is 2.5 m high.
pub(crate) fn inn(doorway: f32) -> Building {
    let (mut boxes, half) = (room(doorway), 0.5 * doorway);
    boxes.extend([
        block([-4.0, -0.5, -4.0], [4.0, 0.0, 4.0]),
        block([-4.0, 3.0, -4.0], [4.0, 3.2, 4.0]),
        block([-half, 2.5, -4.0], [half, 3.0, -3.8]),
        block([1.8, 0.0, 1.8], [3.8, 0.8, 3.8]),
    ]);
    let leaf = Mesh::from_box(&block([-half, 0.0, -3.95], [half, 2.5, -3.85])).unwrap();
    let doors = [Door::new("front", &leaf).unwrap()];
    Building::generate(solid(&boxes), &doors, &GenerateSettings::default()).unwrap()
}

pub(crate) fn of_radius(radius: f32) -> Agent {
    Agent::new().with_radius(radius)
}

/// `None` if the goal cannot be reached. Both ends must be on the world.
pub(crate) fn route(
    world: &World,
    from: impl Into<Place>,
    to: impl Into<Place>,
    agent: Agent,
) -> Option<Route> {
    let (from, to) = (from.into(), to.into());
    for end in [from, to] {
        assert!(world.nearest(end, world.snap_distance(), &agent).unwrap().is_some(), "{end:?}");
    }
    world
        .route(&Request::new(from, to).with_smooth(false).with_agent(agent))
        .unwrap()
        .into_route()
        .ok()
}

/// The least level distance from a route to any of some upright boxes, read every 2 cm.
pub(crate) fn clearance(route: &Route, walls: &[OrientedBox]) -> f32 {
    paces(route).map(|at| room_at(at, walls)).fold(f32::INFINITY, f32::min)
}

pub(crate) fn room_at(at: Vec3, walls: &[OrientedBox]) -> f32 {
    let outside = |wall: &OrientedBox| (wall.to_local(at).abs() - 0.5 * wall.size).max(Vec3::ZERO);
    walls.iter().map(|wall| outside(wall).with_y(0.0).length()).fold(f32::INFINITY, f32::min)
}

/// The next world, and what the changes returned.
pub(crate) fn edited<T>(world: &World, change: impl FnOnce(&mut Edit) -> T) -> (World, T) {
    let mut edit = world.edit();
    let made = change(&mut edit);
    (edit.commit().unwrap().0, made)
}

/// That room with two waypoints, no floor, and a door named `front` that has no shape.
pub(crate) fn cottage() -> Building {
    let graph = WaypointGraph::builder().waypoints([[0.0, 0.0, -2.0], [0.0; 3]]).edge((0, 1));
    let front = Entrance::new(NodeId(0), [0.0, 0.0, -4.0], Vec3::NEG_Z).with_door("front");
    Building::from(graph.geometry(solid(&room(3.0))).build().unwrap()).with_entrance(front).unwrap()
}

/// Every link, and every edge of the floors, by its places alone.
pub(crate) fn settlement(world: &World) -> BTreeSet<String> {
    let links = world.links().map(|(_, link)| {
        let ends = [link.from, link.to].map(|end| (end.position, end.point, end.area));
        format!("{ends:?} {:?} {:?}", link.link.name, link.link.limits)
    });
    let edges =
        world.graphs().flat_map(|graph| graph.floor_edges()).map(|edge| format!("{edge:?}"));
    links.chain(edges).collect()
}
