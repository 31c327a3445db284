//! A world of many small sectors with one of everything in it, and edits of every kind.

use wayfold_file::{BakedWorld, Registry, SectorFile};
use wayfold_query::core::{
    AreaId, Bounds, LinkKind, Obstacle, OrientedBox, Placement, Profile, Random, Vec3,
};
use wayfold_query::link::{Gate, Link};
use wayfold_query::terrain::{Heightfield, Terrain, Wrap};
use wayfold_query::waypoint::{
    Building, Door, GenerateSettings, Geometry, Mesh, Road, WaypointEdge, WaypointGraph,
};
use wayfold_query::{Accuracy, Agent, BuildError, Request, World};
use wayfold_scenes::generated::hills;

const MUD: AreaId = AreaId(1);
pub(crate) const SIZE: [u32; 2] = [420, 130];

/// One room, with a door in its east wall.
pub(crate) fn hut() -> Building {
    let mut boxes = vec![OrientedBox::new([-2.0, 1.5, 0.0], [0.2, 3.0, 4.0])];
    boxes.extend([-2.0, 2.0].map(|z| OrientedBox::new([0.0, 1.5, z], [4.2, 3.0, 0.2])));
    boxes.extend([-1.3, 1.3].map(|z| OrientedBox::new([2.0, 1.5, z], [0.2, 3.0, 1.4])));
    boxes.push(OrientedBox::new([0.0; 3], [4.2, 0.2, 4.2]));
    let leaf = Mesh::from_box(&OrientedBox::new([2.0, 1.0, 0.0], [0.05, 2.0, 1.2])).unwrap();
    let door = Door::new("front", &leaf).unwrap();
    Building::generate(Geometry::new(boxes, []).unwrap(), &[door], &GenerateSettings::default())
        .unwrap()
}

/// Hills with lakes and mud, walls, huts on the borders of sectors and between them, a road, and links.
pub(crate) fn county(accuracy: Accuracy, wrap: Wrap) -> World {
    let height = |column, row| 3.0 * hills(1, column as f32 / 40.0, row as f32 / 40.0);
    let heights = Heightfield::from_fn(SIZE[0], SIZE[1], height).unwrap();
    let mut terrain = Terrain::builder(heights).water_level(-1.5).wrap(wrap).build().unwrap();
    let ground = terrain.clone();
    let at = |x, z| Vec3::new(x, ground.height_at(x, z).unwrap(), z);
    terrain.paint(MUD, OrientedBox::new([150.0, 0.0, 60.0], [60.0, 1.0, 30.0])).unwrap();
    for (x, z, length) in
        [(100.0, 40.0, 70.0), (256.0, 90.0, 70.0), (320.0, 30.2, 60.0), (320.0, 77.0, 30.0)]
    {
        terrain.add_occluder(OrientedBox::new([x, 0.0, z], [1.0, 12.0, length])).unwrap();
    }

    let mut builder = World::builder();
    builder.set_terrain(terrain);
    builder.add_area("mud", 3.0).unwrap();
    builder.set_profile(
        "ogre",
        Profile::default()
            .with_radius(0.9)
            .with_clearance(2.0)
            .with_clearance_cost(1.0)
            .with_climb_cost(1.0),
    );
    builder.set_accuracy(accuracy);
    builder.set_tile(16);
    builder.set_landmarks(3);
    builder.set_lenient(true);
    for (number, (x, z)) in
        (0u8..).zip([(64.0, 64.0), (30.0, 100.0), (190.0, 20.0), (196.0, 22.0), (385.0, 62.0)])
    {
        let placement = Placement::at(at(x, z)).with_yaw(40.0 * f32::from(number));
        builder.place(format!("hut {number}"), &hut(), placement).unwrap();
    }
    let road =
        Road::new((0..12).map(|step| at(110.0 + 12.0 * step as f32, 110.0))).with_multiplier(0.5);
    builder
        .add_road("road", WaypointGraph::builder().roads([road]).build().unwrap(), 12.0)
        .unwrap();
    builder.add_link(
        Link::new(LinkKind::Teleporter, at(20.0, 20.0), at(230.0, 70.0))
            .with_cost(150.0)
            .with_gate("portal"),
    );
    builder
        .add_link(Link::new(LinkKind::Door, at(319.0, 61.0), at(321.0, 61.0)).with_gate("wicket"));
    builder.set_gate("wicket", Gate::SHUT.with_key("brass"));
    builder.build().unwrap()
}

/// Steep hills and lakes, with nothing on them. The last row and column of sectors are one cell wide.
pub(crate) fn wilderness() -> World {
    let height = |column, row| 9.0 * hills(2, column as f32 / 24.0, row as f32 / 24.0);
    let terrain =
        Terrain::builder(Heightfield::from_fn(321, 129, height).unwrap()).water_level(-2.0);
    let mut builder = World::builder();
    builder.set_terrain(terrain.wrap(Wrap::X).build().unwrap());
    builder.add_area("mud", 3.0).unwrap();
    builder.set_landmarks(3);
    builder.build().unwrap()
}

/// A level with no terrain: a long hall, with walls to go round.
pub(crate) fn hall() -> World {
    let mut boxes = vec![OrientedBox::new([210.0, -0.1, 20.0], [420.0, 0.2, 40.0])];
    boxes.extend((1..14).map(|at| {
        OrientedBox::new([30.0 * at as f32, 1.5, 14.0 + 12.0 * (at % 2) as f32], [0.4, 3.0, 28.0])
    }));
    let mut builder = World::builder();
    builder.set_landmarks(2);
    let floors =
        Building::generate(Geometry::new(boxes, []).unwrap(), &[], &GenerateSettings::default());
    builder.add_structure("hall", floors.unwrap()).unwrap();
    builder.build().unwrap()
}

/// The bytes of a world with sectors of 64 cells.
pub(crate) fn bake(world: World) -> Vec<u8> {
    BakedWorld::new(world).with_sector_side(64).unwrap().to_bytes().unwrap()
}

pub(crate) fn open(bytes: &[u8]) -> SectorFile {
    SectorFile::from_source(bytes.to_vec(), Registry::new()).unwrap()
}

/// A place on the ground of a whole world, which is often in or beside a building.
pub(crate) fn place(world: &World, random: &mut Random) -> Vec3 {
    let share = if world.terrain().is_some() { 3 } else { 1 };
    let graph = world.graphs().nth(random.below(share * world.graphs().count().max(1)));
    let waypoints = graph.iter().flat_map(|it| it.waypoints_in(it.bounds()));
    let around = match any(waypoints, random).filter(|_| random.chance(0.7)) {
        Some((_, waypoint)) => Some(Bounds::around([waypoint])),
        None => graph.map(|graph| graph.bounds()),
    };
    let bounds = around.map_or(world.bounds(), |it| it.grown(2.0));
    let [x, z] = [0, 2].map(|axis| random.between(bounds.min[axis], bounds.max[axis]));
    let ground = world.terrain().and_then(|terrain| terrain.height_at(x, z));
    Vec3::new(
        x,
        ground.or(around.filter(|it| it.min == it.max).map(|it| it.min.y)).unwrap_or(0.0),
        z,
    )
}

/// A request, with its ends and its agent.
pub(crate) fn request(world: &World, random: &mut Random) -> (Request, [Vec3; 2], Agent) {
    let names: Vec<_> = world.profiles().map(|(name, _)| name).collect();
    let agent = Agent::named(names[random.below(names.len())]);
    let from = place(world, random);
    let near = from + Vec3::new(random.between(-9.0, 9.0), 0.0, random.between(-9.0, 9.0));
    let to = if random.chance(0.2) { near } else { place(world, random) };
    let agent = if random.chance(0.5) { agent.with_key("brass") } else { agent };
    (
        Request::new(from, to).with_agent(agent.clone()).with_smooth(random.chance(0.7)),
        [from, to],
        agent,
    )
}

/// One edit at a place. Worlds that are the same get the same edit from the same seed.
pub(crate) fn edited(
    world: &World,
    hut: &Building,
    at: Vec3,
    seed: u64,
) -> Result<World, BuildError> {
    let (mut edit, random) = (world.edit(), &mut Random::new(seed));
    let block = OrientedBox::new(at, [random.between(0.5, 20.0), 6.0, 1.0])
        .with_yaw(random.between(0.0, 180.0));
    let obstacle = any(world.obstacles().map(|it| it.0), random).unwrap_or_default();
    match random.below(19) {
        0..=2 => _ = edit.add_obstacle(block)?,
        3 => {
            for side in [-0.95, 0.95] {
                edit.add_obstacle(Obstacle::circle(at + Vec3::X * side, 0.5, 4.0))?;
            }
        }
        4 | 5 => edit.move_obstacle(obstacle, at)?,
        6 | 7 => _ = edit.remove_obstacle(obstacle),
        8 => _ = edit.add_occluder(block)?,
        9 => {
            let occluders = world.terrain().into_iter().flat_map(Terrain::occluders);
            edit.remove_occluder(any(occluders.map(|it| it.0), random).unwrap_or_default());
        }
        10 => edit.set_heights(
            at.x as u32,
            at.z as u32,
            &Heightfield::from_fn(9, 7, |_, _| at.y.max(0.0)).unwrap(),
        )?,
        11 => edit.paint(AreaId(random.below(2) as u8), OrientedBox::new(at, [14.0; 3]))?,
        12 => _ = edit.place(format!("hut of {seed}"), hut, Placement::at(at))?,
        13 => {
            _ = edit.remove_graph(
                any(world.graphs().map(|it| it.id()).skip(1), random).unwrap_or_default(),
            );
        }
        15..=17 => {
            let around = Bounds::around([at]).grown(6.0);
            let near = world
                .graphs()
                .flat_map(|it| it.waypoints_in(around).map(move |(node, _)| (it.id(), node)));
            let (graph, node) = any(near, random).unwrap_or_default();
            if random.chance(0.5) {
                edit.remove_waypoint(graph, node)?;
            } else {
                let new = edit.add_waypoint(graph, at)?;
                edit.add_edge(graph, WaypointEdge::new(node, new).with_multiplier(0.7))?;
            }
        }
        14 => _ = edit.add_link(Link::new(LinkKind::Jump, at, at + Vec3::X * 3.0))?,
        _ => {
            let name = any(world.gates().ids(), random).and_then(|id| world.gates().name(id));
            edit.set_gate_open(name.unwrap_or_default(), random.chance(0.5))?;
        }
    }
    Ok(edit.commit()?.0)
}

fn any<T>(all: impl Iterator<Item = T>, random: &mut Random) -> Option<T> {
    let mut all: Vec<_> = all.collect();
    (!all.is_empty()).then(|| all.swap_remove(random.below(all.len())))
}
