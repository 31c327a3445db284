//! A small world with one of everything that a file can hold, and edits of every kind.

use wayfold_query::core::{
    AreaId, Edge, EdgeList, LinkKind, NodeId, Obstacle, OrientedBox, Placement, Profile, Random,
    Vec3,
};
use wayfold_query::link::{Gate, Link, LinkEnd};
use wayfold_query::terrain::{Heightfield, Terrain, Wrap};
use wayfold_query::waypoint::{
    Building, Connection, Door, GenerateSettings, Geometry, Mesh, Road, WaypointEdge, WaypointGraph,
};
use wayfold_query::{BuildError, Edit, World, WorldBuilder};

use crate::stones::Stones;

pub(crate) const MUD: AreaId = AreaId(1);

/// One room, with a door in its east wall. The floor is a mesh, and the walls are boxes.
pub(crate) fn hut() -> Building {
    let mut walls = vec![OrientedBox::new([-2.0, 1.5, 0.0], [0.2, 3.0, 4.0])];
    walls.extend([-2.0, 2.0].map(|z| OrientedBox::new([0.0, 1.5, z], [4.2, 3.0, 0.2])));
    walls.extend([-1.3, 1.3].map(|z| OrientedBox::new([2.0, 1.5, z], [0.2, 3.0, 1.4])));
    let mesh = |center, size| Mesh::from_box(&OrientedBox::new(center, size)).unwrap();
    let geometry = Geometry::new(walls, [mesh([0.0, 0.0, 0.0], [4.2, 0.2, 4.2])]).unwrap();
    let door = Door::new("front", &mesh([2.0, 1.0, 0.0], [0.05, 2.0, 1.2])).unwrap();
    Building::generate(geometry, &[door], &GenerateSettings::default()).unwrap()
}

/// Two posts, and between them a door that has no shape.
fn gateway() -> Building {
    let posts = [-1.5, 1.5].map(|z| OrientedBox::new([0.0, 1.5, z], [0.4, 3.0, 1.6]));
    let graph = WaypointGraph::builder().geometry(Geometry::new(posts, []).unwrap());
    let graph = graph.waypoints([[-1.0, 0.0, 0.0], [1.0, 0.0, 0.0]]).build().unwrap();
    let door = Connection::new(LinkKind::Door, NodeId(0), NodeId(1)).with_name("bar");
    Building::from(graph).with_connection(door).unwrap()
}

pub(crate) fn builder() -> WorldBuilder {
    let height = |column: u32, row: u32| {
        ((column, row) != (34, 3))
            .then(|| 0.125 * column.saturating_sub(32) as f32 - f32::from(column == 35))
    };
    let terrain = Terrain::builder(Heightfield::from_fn(36, 20, height).unwrap());
    let mut terrain = terrain
        .water_level(-0.5)
        .wrap(Wrap::Z)
        .border_cost(0.5)
        .max_clearance_cells(2)
        .build()
        .unwrap();
    terrain.add_occluder(OrientedBox::new([29.0, 1.0, 9.0], [1.0, 2.0, 9.0])).unwrap();
    terrain.paint(MUD, OrientedBox::new([33.0, 0.0, 12.0], [2.0, 1.0, 6.0])).unwrap();

    let mut builder = World::builder();
    let ground = builder.set_terrain(terrain);
    builder.add_area("mud", 3.0).unwrap();
    builder.set_profile("ogre", Profile::default().with_radius(0.9).forbid_area(MUD));
    builder.set_landmarks(2);
    builder.set_lenient(true);
    builder.place("hut", &hut(), Placement::at([8.0, 0.0, 10.0]).with_yaw(20.0)).unwrap();
    builder.place("gateway", &gateway(), Placement::at([22.0, 0.0, 11.0])).unwrap();
    let road = Road::new([[2.0, 0.0, 17.0], [26.0, 0.0, 17.0]]).with_multiplier(0.5);
    builder
        .add_road("road", WaypointGraph::builder().roads([road]).build().unwrap(), 12.0)
        .unwrap();

    let deck =
        WaypointGraph::builder().waypoints([[26.0, 4.0, 4.0], [32.0, 4.0, 4.0], [32.0, 4.0, 8.0]]);
    let hatch = WaypointEdge::from((1, 2)).with_gate("hatch");
    let deck = deck.regions([0, 0, 1]).edge((0, 1)).edge(hatch).build().unwrap();
    let deck = builder.add_graph("deck", deck).unwrap();
    let stones = builder.add_graph("stones", Stones(4)).unwrap();
    let ends = vec![Vec3::new(14.0, 9.0, 2.0), Vec3::new(20.0, 9.0, 2.0)];
    let wire = EdgeList::new(ends, [(NodeId(0), Edge::new(NodeId(1), 6.0))]).unwrap();
    let wire = builder.add_graph("wire", wire).unwrap();

    let node = |graph, node| LinkEnd::Node(graph, NodeId(node));
    for link in [
        Link::new(LinkKind::Ladder, [26.0, 0.0, 4.0], node(deck, 0)).with_name("up").with_data(7),
        Link::new(LinkKind::Ladder, [0.0, 50.0, 0.0], [1.0, 0.0, 1.0]).with_name("loose"),
        Link::new(LinkKind::Drop, node(deck, 2), LinkEnd::On(ground, Vec3::new(32.0, 0.0, 9.0)))
            .one_way(),
        Link::new(LinkKind::Elevator, [2.0, 0.0, 2.0], node(stones, 0)).with_size(1.0, 2.0),
        Link::new(
            LinkKind::Jump,
            LinkEnd::Via(stones, NodeId(3), Vec3::new(9.0, 5.0, 2.0)),
            node(wire, 0),
        ),
        Link::new(LinkKind::Teleporter, node(wire, 1), [20.0, 0.0, 2.0]).with_cost(1.0),
        Link::new(LinkKind::Door, [28.0, 0.0, 9.0], [30.0, 0.0, 9.0]).with_gate("wicket"),
    ] {
        builder.add_link(link);
    }
    builder.set_gate("wicket", Gate::SHUT.with_key("brass"));
    builder
}

pub(crate) fn hamlet() -> World {
    builder().build().unwrap()
}

pub(crate) fn edited<T>(world: &World, change: impl FnOnce(&mut Edit) -> T) -> World {
    let mut edit = world.edit();
    change(&mut edit);
    edit.commit().unwrap().0
}

/// Some play, which keeps the landmarks and now and then measures them again. Worlds that are the
/// same get the same edit.
pub(crate) fn play(world: &World, hut: &Building, random: &mut Random) -> World {
    let mut edit = world.edit();
    // One that is refused changes nothing.
    let _refused = change(world, &mut edit, hut, random);
    let world = edit.commit().unwrap().0;
    if random.chance(if world.needs_refresh() { 0.7 } else { 0.1 }) {
        world.refreshed()
    } else {
        world
    }
}

fn change(
    world: &World,
    edit: &mut Edit,
    hut: &Building,
    random: &mut Random,
) -> Result<(), BuildError> {
    let at = Vec3::new(random.between(3.0, 31.0), 0.0, random.between(4.0, 15.0));
    let block = OrientedBox::new(at, [random.between(0.5, 3.0), 3.0, 1.0])
        .with_yaw(random.between(0.0, 90.0));
    let (kind, pick) = (random.below(14), random.below(1000));
    fn any<T>(all: impl Iterator<Item = T>, pick: usize) -> Option<T> {
        let mut all: Vec<_> = all.collect();
        (!all.is_empty()).then(|| all.swap_remove(pick % all.len()))
    }
    let obstacle = any(world.obstacles().map(|it| it.0), pick).unwrap_or_default();
    let graph = any(world.graphs().map(|it| it.id()), pick).unwrap_or_default();
    match kind {
        0 => _ = edit.add_obstacle(block)?,
        1 => _ = edit.add_obstacle(Obstacle::circle(at, 1.0, 2.0).with_name("barrel"))?,
        2 => edit.move_obstacle(obstacle, at)?,
        3 => _ = edit.remove_obstacle(obstacle),
        4 => _ = edit.add_occluder(block)?,
        5 => {
            let occluders = world.terrain().unwrap().occluders().map(|it| it.0);
            edit.remove_occluder(any(occluders, pick).unwrap_or_default());
        }
        6 => edit.paint(MUD, block)?,
        7 => {
            let patch = Heightfield::from_fn(2, 2, |x, _| (x > 0).then_some(0.25))?;
            edit.set_heights(at.x as u32, at.z as u32, &patch)?;
        }
        8 => {
            _ =
                edit.add_link(Link::new(LinkKind::Door, at, at + Vec3::X * 3.0).with_gate("new"))?;
        }
        9 => _ = edit.remove_link(any(world.links().map(|it| it.0), pick).unwrap_or_default()),
        10 => {
            _ = edit.place(format!("hut_{pick}"), hut, Placement::at(at).with_yaw(pick as f32))?;
        }
        11 => _ = edit.remove_graph(graph),
        12 => {
            let node = edit.add_waypoint(graph, at)?;
            edit.add_edge(graph, WaypointEdge::new(NodeId(0), node))?;
            edit.remove_waypoint(graph, NodeId(1))?;
        }
        _ => edit.set_gate("wicket", if pick % 2 == 0 { Gate::OPEN } else { Gate::SHUT }),
    }
    Ok(())
}
