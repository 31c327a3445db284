//! Gaps between walls, whatever the grid.

use wayfold_query::core::{AreaId, LinkKind, OrientedBox, Placement, Profile, Random, Vec3};
use wayfold_query::link::Link;
use wayfold_query::terrain::{Heightfield, Terrain};
use wayfold_query::waypoint::{Building, Geometry, Mesh, WaypointGraph};
use wayfold_query::{Agent, Request, World};

use crate::parts::*;

/// A wall across the whole terrain, this deep, with a gap in it at the origin.
fn wall(gap: f32, depth: f32) -> [OrientedBox; 2] {
    let (x, z) = (0.5 * gap, 0.5 * depth);
    [block([-150.0, -20.0, -z], [-x, 30.0, z]), block([x, -20.0, -z], [150.0, 30.0, z])]
}

/// On a sample, on a cell's corner, and anywhere at any angle.
fn placements() -> impl Iterator<Item = Placement> {
    let mut random = Random::new(3);
    let fixed = [(60.0, 0.0), (60.5, 0.0), (63.0, 90.0), (60.0, 45.0)];
    let fixed = fixed.map(|(at, yaw)| Placement::at([at, 0.0, at]).with_yaw(yaw));
    let drawn = (0..12).map(move |_| {
        let at = [random.between(57.0, 63.0), 0.0, random.between(57.0, 63.0)];
        Placement::at(at).with_yaw(random.between(0.0, 360.0))
    });
    fixed.into_iter().chain(drawn)
}

fn world_of(terrain: Terrain, parts: &[Building], placement: Placement) -> World {
    let mut builder = on(terrain);
    for (number, part) in parts.iter().enumerate() {
        builder.place(format!("part_{number}"), part, placement).unwrap();
    }
    builder.build().unwrap()
}

/// Asserts which radii get from one side of `walls` to the other, and that they keep clear.
fn assert_passes(
    terrain: &Terrain,
    parts: &[Building],
    walls: &[OrientedBox],
    radii: &[(f32, bool)],
) {
    for placement in placements() {
        let world = world_of(terrain.clone(), parts, placement);
        let walls: Vec<_> = walls.iter().map(|wall| placement.box_to_world(wall)).collect();
        let ends = [Vec3::new(-9.0, 0.0, -36.0), Vec3::new(14.0, 0.0, 36.0)];
        let [from, to] = ends.map(|end| placement.to_world(end)).map(|end| [end.x, end.z]);
        for &(radius, passes) in radii {
            let case = format!("radius {radius}, cells of {}, {placement:?}", terrain.cell_size());
            let found = route(&world, from, to, of_radius(radius));
            assert_eq!(found.is_some(), passes, "{case}");
            if let Some(found) = found {
                assert!(clearance(&found, &walls) >= radius - 1e-3, "{case}");
                assert!(found.length() < 130.0, "{case}: {} m", found.length());
            }
        }
    }
}

#[test]
fn three_sizes_pass_a_gateway_of_five_metres() {
    let radii = [(0.3, true), (0.9, true), (2.0, true), (2.49, true), (2.6, false)];
    for (cell, depth) in [(1.0, 1.0), (6.0, 1.0), (1.0, 0.1), (6.0, 4.0)] {
        let walls = wall(5.0, depth);
        assert_passes(&plain(120.0, cell), &[bare(&walls)], &walls, &radii);
        assert_passes(&plain(120.0, cell), &walls.map(|half| bare(&[half])), &walls, &radii);
    }
}

#[test]
fn the_two_smaller_pass_an_alley_of_three_metres() {
    let (walls, radii) = (wall(3.0, 30.0), [(0.3, true), (0.9, true), (2.0, false)]);
    for cell in [1.0, 6.0] {
        assert_passes(&plain(120.0, cell), &walls.map(|half| bare(&[half])), &walls, &radii);
    }
}

#[test]
fn an_alley_may_turn_corners_and_be_made_of_triangles() {
    let walls = [
        block([-150.0, 0.0, -10.0], [-1.5, 3.0, 10.0]),
        block([1.5, 0.0, -10.0], [150.0, 3.0, -1.5]),
        block([-1.5, 0.0, 1.5], [10.0, 3.0, 10.0]),
        block([13.0, 0.0, -1.5], [150.0, 3.0, 10.0]),
    ];
    let meshes = Geometry::new([], walls.map(|wall| Mesh::from_box(&wall).unwrap())).unwrap();
    let parts = [WaypointGraph::builder().geometry(meshes).build().unwrap().into()];
    for cell in [1.0, 6.0] {
        assert_passes(
            &plain(120.0, cell),
            &parts,
            &walls,
            &[(0.3, true), (1.45, true), (1.6, false)],
        );
    }
}

#[test]
fn an_alley_follows_uneven_ground() {
    let walls = wall(3.0, 30.0);
    for cell in [1.0, 6.0] {
        let (samples, wave) = ((120.0 / cell) as u32 + 1, |at: u32| (0.2 * cell * at as f32).sin());
        let hills = Heightfield::from_fn(samples, samples, |x, z| wave(x) + 1.5 * wave(z)).unwrap();
        let terrain = Terrain::builder(hills).cell_size(cell).build().unwrap();
        assert_passes(&terrain, &[bare(&walls)], &walls, &[(1.4, true), (1.6, false)]);

        let world = world_of(terrain.clone(), &[bare(&walls)], Placement::at([60.5, 0.0, 60.0]));
        let found = route(&world, [60.0, 20.0], [60.0, 100.0], of_radius(1.4)).unwrap();
        for middle in found.points().windows(2).map(|ends| ends[0].midpoint(ends[1])) {
            assert!(
                (middle.y - terrain.height_at(middle.x, middle.z).unwrap()).abs() < 0.2,
                "{cell}: {middle} {:?}",
                found.points()
            );
        }
    }
}

/// Whether an agent gets through a gateway of 3 m, at (60, 60) on cells of 6 m, with more in it.
fn passes_with(terrain: Terrain, more: &[OrientedBox], agent: impl Into<Agent>) -> bool {
    let parts = [bare(&wall(3.0, 14.0)), bare(more)];
    let world = world_of(terrain, &parts, Placement::at([60.0, 0.0, 60.0]));
    route(&world, [60.0, 12.0], [60.0, 108.0], agent.into()).is_some()
}

#[test]
fn a_lintel_stops_the_tall_and_a_sill_those_who_cannot_step() {
    let passes = |more, agent: Profile| passes_with(plain(120.0, 6.0), &[more], agent);
    let lintel = block([-2.0, 2.5, -1.0], [2.0, 3.0, 1.0]);
    assert!(passes(lintel, Profile::default().with_height(2.5)));
    assert!(!passes(lintel, Profile::default().with_height(2.6)));
    let sill = block([-2.0, 0.0, -1.0], [2.0, 0.3, 1.0]);
    assert!(passes(sill, Profile::default()));
    assert!(!passes(sill, Profile::default().with_max_step(0.2)));
    assert!(!passes(block([-2.0, 1.0, -1.0], [2.0, 1.1, 1.0]), Profile::default()));
}

#[test]
fn occluders_water_voids_and_steep_ground_close_an_alley() {
    let with = |height: Option<f32>| {
        let ground =
            Heightfield::from_fn(
                21,
                21,
                |x, z| if (x, z) == (10, 10) { height } else { Some(0.0) },
            );
        Terrain::builder(ground.unwrap()).cell_size(6.0).water_level(-0.1).build().unwrap()
    };
    assert!(passes_with(with(Some(0.0)), &[], Agent::new()));
    for height in [None, Some(-0.2), Some(7.0)] {
        assert!(!passes_with(with(height), &[], Agent::new()), "{height:?}");
    }
    assert!(passes_with(with(Some(2.0)), &[], Agent::new()));
    assert!(!passes_with(with(Some(2.0)), &[], Profile::default().with_max_slope(15.0)));

    let mut cluttered = plain(120.0, 6.0);
    cluttered.add_occluder(block([58.5, 0.0, 59.0], [60.5, 1.0, 61.0])).unwrap();
    assert!(passes_with(cluttered.clone(), &[], of_radius(0.45)));
    assert!(!passes_with(cluttered, &[], of_radius(0.55)));
}

#[test]
fn an_alley_costs_what_is_painted_on_it() {
    let cost = |swamp: f64| {
        let mut terrain = plain(120.0, 6.0);
        terrain.paint(AreaId(1), block([0.0, -1.0, 52.0], [120.0, 1.0, 68.0])).unwrap();
        let mut builder = on(terrain);
        builder.add_area("swamp", swamp).unwrap();
        builder.place("wall", &bare(&wall(3.0, 30.0)), Placement::at([60.0, 0.0, 60.0])).unwrap();
        builder
            .build()
            .unwrap()
            .route(&Request::new([60.0, 12.0], [60.0, 108.0]))
            .unwrap()
            .into_route()
            .unwrap()
            .cost()
    };
    // Three cells of swamp, at 2 more a metre, found to within half a metre at each side.
    assert!((cost(1.0) - 96.0).abs() < 1e-3, "{}", cost(1.0));
    assert!((cost(3.0) - 132.0).abs() <= 1.0, "{}", cost(3.0));
}

#[test]
fn a_point_in_an_alley_stays_there() {
    let world =
        world_of(plain(120.0, 6.0), &[bare(&wall(3.0, 30.0))], Placement::at([60.0, 0.0, 60.0]));
    let nearest = |at: [f32; 2], radius| world.nearest(at, 1.0, &of_radius(radius)).unwrap();
    let inside = nearest([60.5, 58.0], 0.4).unwrap();
    assert_eq!((world.graph_name(inside.graph), inside.moved), (Some("terrain"), 0.0));
    assert!((nearest([61.4, 58.0], 0.4).unwrap().moved - 0.3).abs() < 0.01);
    assert_eq!((nearest([62.5, 58.0], 0.4), nearest([60.0, 58.0], 2.0)), (None, None));

    let stop = |to: [f32; 2]| world.raycast([60.0, 58.0], to, &Agent::new()).unwrap();
    assert_eq!(stop([60.5, 70.0]), None);
    assert!((stop([70.0, 58.0]).unwrap().x - 61.1).abs() < 0.01);
}

#[test]
fn no_alley_leads_past_a_door_link() {
    let mut builder = on(plain(120.0, 6.0));
    builder.place("wall", &bare(&wall(2.0, 1.0)), Placement::at([60.0, 0.0, 60.0])).unwrap();
    builder.add_link(
        Link::new(LinkKind::Door, [60.0, 0.0, 58.0], [60.0, 0.0, 62.0]).with_gate("postern"),
    );
    let world = builder.build().unwrap();
    let passes = |agent| route(&world, [60.0, 12.0], [60.0, 108.0], agent).is_some();
    assert!(passes(Agent::new()) && !passes(Agent::new().with_gate_open("postern", false)));
}

#[test]
fn nothing_is_made_where_the_grid_serves() {
    let huts = [block([0.0, 0.0, 0.0], [5.0, 3.0, 5.0]), block([17.0, 0.0, 0.0], [22.0, 3.0, 5.0])];
    let world = world_of(plain(120.0, 1.0), &[bare(&huts)], Placement::at([50.0, 0.0, 50.0]));
    assert_eq!((world.graphs().count(), world.links().count()), (1, 0));
}

/// Which points of a lattice of 0.25 m an agent of this radius reaches from the first.
fn flood(walls: &[OrientedBox], radius: f32) -> impl Fn([f32; 2]) -> bool + use<> {
    const SIDE: usize = 4 * 96;
    let (mut reached, mut due) = (vec![false; SIDE * SIDE], vec![(48, 48)]);
    while let Some((x, z)) = due.pop() {
        let is_new =
            (48..SIDE - 47).contains(&x) && (48..SIDE - 47).contains(&z) && !reached[z * SIDE + x];
        if is_new && room_at(0.25 * Vec3::new(x as f32, 0.0, z as f32), walls) >= radius {
            reached[z * SIDE + x] = true;
            due.extend([(x + 1, z), (x - 1, z), (x, z + 1), (x, z - 1)]);
        }
    }
    move |[x, z]| reached[(4.0 * z) as usize * SIDE + (4.0 * x) as usize]
}

#[test]
fn a_jumble_of_walls_is_passed_wherever_a_fine_lattice_passes() {
    let (mut tried, mut lost) = (0, Vec::new());
    for seed in 0..8 {
        let (mut random, cell) = (Random::new(seed), if seed % 2 == 0 { 1.0 } else { 6.0 });
        let walls: Vec<_> = (0..36)
            .map(|_| {
                let center = [random.between(26.0, 70.0), 1.5, random.between(26.0, 70.0)];
                let size = [random.between(3.0, 14.0), 3.0, random.between(0.2, 5.0)];
                OrientedBox::new(center, size).with_yaw(random.between(0.0, 180.0))
            })
            .collect();
        let parts: Vec<_> = walls.iter().map(|&wall| bare(&[wall])).collect();
        let world = world_of(plain(96.0, cell), &parts, Placement::IDENTITY);
        for radius in [0.3, 0.9, 2.0] {
            // The margin covers what lies between two points of the lattice.
            let is_reached = flood(&walls, radius + 0.05);
            let goals = (0..150).map(|_| [0; 2].map(|_| 26.0 + 0.25 * random.below(176) as f32));
            for goal in goals.filter(|&goal| is_reached(goal)) {
                tried += 1;
                let request = wayfold_query::Request::new([6.0, 6.0], goal)
                    .with_smooth(false)
                    .with_agent(of_radius(radius));
                match world.route(&request).unwrap().into_route() {
                    Ok(found) => {
                        assert!(clearance(&found, &walls) >= radius - 1e-3, "{seed} {goal:?}");
                    }
                    Err(status) => lost.push((seed, radius, goal, status)),
                }
            }
        }
    }
    assert!(tried > 1000 && 100 * lost.len() <= tried, "{} of {tried}: {lost:?}", lost.len());
}
