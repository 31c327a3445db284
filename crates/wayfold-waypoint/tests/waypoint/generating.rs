//! Waypoints, doors, entrances and leaps found in bare geometry.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use wayfold_core::{
    Graph, LinkKind, OrientedBox, Placement, Probe, Profile, Surface, Vec3, dump_graph,
};
use wayfold_waypoint::{Building, Door, GenerateSettings, Geometry, Mesh};

use crate::parts::*;

fn generate(boxes: impl IntoIterator<Item = OrientedBox>, doors: &[Door], radius: f32) -> Building {
    Building::generate(geometry(boxes), doors, &GenerateSettings::new(agent(radius))).unwrap()
}

fn door(name: &str, leaf: OrientedBox) -> Door {
    Door::new(name, &Mesh::from_box(&leaf).unwrap()).unwrap()
}

/// Whether the agent gets between two points of the floor, with or without the connections.
fn routes(building: &Building, ends: [Vec3; 2], agent: &Profile, connected: bool) -> bool {
    let (graph, mut ways) = (building.graph(), ways(building.graph()));
    for connection in building.connections().iter().filter(|_| connected) {
        ways.push((connection.from, connection.to, connection.limits));
        ways.extend((!connection.one_way).then_some((
            connection.to,
            connection.from,
            connection.limits,
        )));
    }
    let snap = |point| graph.nearest(&Probe::new(point, 0.0).with_profile(agent)).unwrap().node;
    shortest(graph, &ways, ends.map(snap), agent).is_some()
}

/// A walled room 6 m square, with a doorway 1 m wide in the middle of its wall at x = 0.
fn hut(floor_ends: f32) -> Vec<OrientedBox> {
    let sides = [-3.1, 3.1].map(|z| OrientedBox::new([-3.0, 1.5, z], [6.2, 3.0, 0.2]));
    let back = block([-6.2, 0.0, -3.2], [-6.0, 3.0, 3.2]);
    let floor = slab([-6.0, floor_ends], 0.0, [-3.0, 3.0]);
    wall_with_gap(3.0, [-0.5, 0.5]).into_iter().chain(sides).chain([back, floor]).collect()
}

fn front_door() -> Door {
    door("front", block([-0.02, 0.0, -0.5], [0.02, 2.1, 0.5]))
}

#[test]
fn a_door_is_a_connection_that_no_edge_snap_or_straight_walk_passes() {
    let (building, agent) = (generate(hut(6.0), &[front_door()], 0.4), agent(0.4));
    let [connection] = building.connections() else { panic!("{:?}", building.connections()) };
    assert_eq!((connection.gate(), connection.limits.width), (Some("front"), 1.0));
    let ends = [Vec3::X * -0.03, Vec3::X * 0.03];
    assert!(routes(&building, ends, &agent, true) && !routes(&building, ends, &agent, false));
    assert!(building.graph().obstructs([ends[0], ends[1]], &agent));
    let stop = building.graph().raycast(Vec3::X * -2.0, Vec3::X * 2.0, &agent).unwrap();
    assert!(stop.abs_diff_eq(Vec3::X * -0.4, 1e-3), "{stop}");
}

#[test]
fn an_outer_door_is_on_the_entrance_wherever_under_the_wall_the_floor_ends() {
    for floor_ends in [-0.1, 0.0, 0.1, 0.25] {
        let building = generate(hut(floor_ends), &[front_door()], 0.4);
        let [entrance] = building.entrances() else { panic!("{:?}", building.entrances()) };
        assert_eq!(entrance.door.as_deref(), Some("front"));
        assert!(entrance.limits.width >= 0.98 && entrance.limits.width <= 1.0, "{entrance:?}");
        assert!(entrance.outward.abs_diff_eq(Vec3::X, 1e-3));
        assert!(entrance.rim.abs_diff_eq(Vec3::X * floor_ends.max(0.05), 0.011), "{entrance:?}");
        assert!(building.graph().position(entrance.node).x < 0.0);
    }
}

#[test]
fn an_open_platform_has_entrances_all_round_and_a_balcony_has_none() {
    let building = generate(
        [slab([-6.0, 6.0], 0.0, [-6.0, 6.0]), slab([-2.0, 2.0], 3.0, [-2.0, 2.0])],
        &[],
        0.4,
    );
    assert!(building.entrances().iter().all(|entrance| entrance.rim.y == 0.0));
    for outward in [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z] {
        let side =
            building.entrances().iter().filter(|entrance| entrance.outward.dot(outward) > 0.99);
        assert!(side.clone().all(|entrance| (entrance.rim.dot(outward) - 6.0).abs() < 1e-3));
        assert!((4..=7).contains(&side.count()));
    }
}

#[test]
fn stairs_and_a_ramp_lead_upstairs_for_the_agents_that_can_take_them() {
    let floors = [slab([-6.0, 9.0], 0.0, [-6.0, 6.0]), slab([4.5, 9.0], 3.0, [-6.0, 6.0])];
    let ends = [Vec3::new(7.0, 0.0, 4.0), Vec3::new(7.0, 3.0, 4.0)];
    let (wheeled, level) = (agent(0.4).with_max_step(0.05), agent(0.4).with_max_slope(10.0));
    let by_stairs = generate(stairs(15, 0.2, 0.6).chain(floors), &[], 0.4);
    assert!(routes(&by_stairs, ends, &level, false) && !routes(&by_stairs, ends, &wheeled, false));
    let by_ramp = generate(floors.into_iter().chain([ramp(4.5, 3.0, 1.2)]), &[], 0.4);
    assert!(routes(&by_ramp, ends, &wheeled, false) && !routes(&by_ramp, ends, &level, false));
}

#[test]
fn drops_and_jumps_are_found_only_on_request_and_a_drop_cannot_be_climbed() {
    let towers = [[-5.0, -0.75], [0.75, 5.0]].map(|x| block([x[0], 0.0, -2.0], [x[1], 2.5, 2.0]));
    let solid = geometry(towers.into_iter().chain([slab([-9.0, 9.0], 0.0, [-6.0, 6.0])]));
    let with =
        |settings: GenerateSettings| Building::generate(solid.clone(), &[], &settings).unwrap();
    let [left, right] = [-3.0, 3.0].map(|x| Vec3::new(x, 2.5, 0.0));
    let (below, agent, plain) = (Vec3::Z * 4.0, agent(0.4), GenerateSettings::default);
    assert!(with(plain()).connections().is_empty());
    assert!(with(plain().with_drops(2.4).with_jumps(1.4)).connections().is_empty());

    let drops = with(plain().with_drops(3.0));
    assert!(
        routes(&drops, [left, below], &agent, true) && !routes(&drops, [below, left], &agent, true)
    );
    for drop in drops.connections() {
        let [from, to] = [drop.from, drop.to].map(|node| drops.graph().position(node).y);
        assert_eq!((drop.kind, from - to), (LinkKind::Drop, 2.5));
    }
    let jumps = with(plain().with_jumps(1.6));
    assert!(
        routes(&jumps, [left, right], &agent, true) && routes(&jumps, [right, left], &agent, true)
    );
    assert!(jumps.connections().iter().all(|jump| jump.kind == LinkKind::Jump));
}

#[test]
fn a_jump_needs_room_for_its_arc() {
    // From the rim to a radius past the gap is 2.4 m or a cell more, so the arc rises about 0.6 m.
    for (ceiling, headroom) in [(2.2, None), (3.0, Some(2.4))] {
        let floors = [[-4.0, -1.0], [1.0, 4.0]].map(|x| slab(x, 0.0, [-1.0, 1.0]));
        let roof = block([-5.0, ceiling, -2.0], [5.0, ceiling + 1.0, 2.0]);
        let settings = GenerateSettings::default().with_jumps(2.5);
        let solid = geometry(floors.into_iter().chain([roof]));
        let building = Building::generate(solid, &[], &settings).unwrap();
        assert_eq!(building.connections().is_empty(), headroom.is_none());
        for (jump, headroom) in building.connections().iter().zip(headroom.iter().cycle()) {
            assert!((jump.limits.headroom - headroom).abs() < 0.04, "{jump:?}");
        }
    }
}

#[test]
fn a_mesh_far_from_the_origin_is_covered() {
    let far = Placement::at([5000.0, 300.0, -5000.0]).with_yaw(20.0);
    let floors = [slab([-6.0, 9.0], 0.0, [-6.0, 6.0]), slab([4.5, 9.0], 3.0, [-6.0, 6.0])];
    let boxes = stairs(15, 0.2, 0.6).chain(floors).map(|solid| far.box_to_world(&solid));
    let solid = Geometry::new([], boxes.map(|solid| Mesh::from_box(&solid).unwrap())).unwrap();
    let building = Building::generate(solid, &[], &GenerateSettings::default()).unwrap();
    let ends = [0.0, 3.0].map(|y| far.to_world(Vec3::new(7.0, y, 4.0)));
    assert!(routes(&building, ends, &agent(0.4), false));
}

#[test]
fn placed_geometry_is_generated_where_it_stands() {
    let placement = Placement::at([500.0, 20.0, -300.0]).with_yaw(33.0);
    let leaf = placement.box_to_world(&block([-0.02, 0.0, -0.5], [0.02, 2.1, 0.5]));
    let solid = geometry(hut(0.1)).placed(placement).unwrap();
    let building =
        Building::generate(solid, &[door("front", leaf)], &GenerateSettings::default()).unwrap();
    let entrance = &building.entrances()[0];
    assert!(entrance.rim.abs_diff_eq(placement.to_world(Vec3::X * 0.1), 0.02), "{entrance:?}");
    assert!(entrance.door.is_some());
}

#[test]
fn nothing_gives_an_empty_graph_and_too_much_an_error() {
    let settings = GenerateSettings::default();
    let nothing = Building::generate(Geometry::new([], []).unwrap(), &[], &settings).unwrap();
    assert_eq!(nothing.graph().node_count(), 0);
    let county = geometry([slab([0.0, 9000.0], 0.0, [0.0, 9000.0])]);
    let error = Building::generate(county, &[], &settings).unwrap_err();
    assert_eq!(error.to_string(), "cell is 0.1, but must be larger for geometry 9000 m by 9000 m");
}

#[test]
fn odd_agents_and_flat_triangles_do_no_harm() {
    let slivers = Mesh::new(vec![Vec3::ZERO, Vec3::X], [[0, 0, 0], [0, 1, 0]].repeat(500)).unwrap();
    let solid = Geometry::new(hut(3.0), [slivers.clone()]).unwrap();
    let doors = [front_door(), Door::new("sliver", &slivers).unwrap()];
    let (inside, outside) = (Vec3::X * -2.0, Vec3::X * 2.0);
    let nimble = agent(0.0).with_max_slope(90.0).with_max_step(1e30);
    let stiff = agent(0.4).with_max_slope(0.0).with_max_step(0.0);
    for (agent, fits) in [(nimble, true), (stiff, true), (agent(1e30), false)] {
        let settings = GenerateSettings::new(agent.clone()).with_drops(1e30).with_jumps(1e30);
        let building = Building::generate(solid.clone(), &doors, &settings).unwrap();
        let probe = Probe::new(inside, f32::INFINITY).with_profile(&agent);
        assert_eq!(building.graph().nearest(&probe).is_some(), fits, "{agent:?}");
        assert!(building.graph().raycast(outside, Vec3::splat(1e30), &agent).is_some());
    }
}

#[test]
fn a_hut_is_generated_as_recorded() {
    let building = generate(hut(0.1), &[], 0.4);
    insta::assert_snapshot!(dump_graph(building.graph()));
}

/// Two halls, the second past a wall of this thickness with a gap in it, turned and moved.
fn halls(
    gap: [f32; 2],
    thickness: f32,
    half: f32,
    placement: Placement,
) -> (Vec<OrientedBox>, [Vec3; 2]) {
    let depth = 0.5 * thickness;
    let walls =
        [[-half, gap[0]], [gap[1], half]].map(|z| block([-depth, 0.0, z[0]], [depth, 3.0, z[1]]));
    let floor = slab([-half - depth, half + depth], 0.0, [-half, half]);
    let boxes = walls.iter().chain([&floor]).map(|solid| placement.box_to_world(solid)).collect();
    (
        boxes,
        [-1.0, 1.0]
            .map(|way| placement.to_world(way * Vec3::new(depth + 0.6 * half, 0.0, 0.3 * half))),
    )
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn a_doorway_a_fifth_of_a_metre_wider_than_the_agent_is_found_and_a_narrower_one_is_not(
        radius in 0.1f32..0.9, at in -2.0f32..2.0, yaw in 0.0f32..360.0, thickness in 0.02f32..1.0,
    ) {
        for (spare, passes) in [(0.1, true), (-0.01, false)] {
            let gap = [at - radius - spare, at + radius + spare];
            let (boxes, ends) = halls(gap, thickness, 3.2, Placement::IDENTITY.with_yaw(yaw));
            prop_assert_eq!(routes(&generate(boxes, &[], radius), ends, &agent(radius), false), passes);
        }
    }

    #[test]
    fn so_is_a_plank(radius in 0.1f32..0.9, at in -1.0f32..1.0, yaw in 0.0f32..360.0) {
        let placement = Placement::IDENTITY.with_yaw(yaw);
        let banks = [[-4.0, -1.0], [1.0, 4.0]].map(|x| slab(x, 0.0, [-2.0, 2.0]));
        let plank = slab([-1.0, 1.0], 0.0, [at - radius - 0.1, at + radius + 0.1]);
        let boxes = banks.iter().chain([&plank]).map(|solid| placement.box_to_world(solid));
        let ends = [-2.5, 2.5].map(|x| placement.to_world(Vec3::X * x));
        prop_assert!(routes(&generate(boxes, &[], radius), ends, &agent(radius), false));
    }

    #[test]
    fn so_is_a_door_in_it_and_an_entrance_through_it(
        radius in 0.1f32..0.9, at in -2.0f32..2.0, yaw in 0.0f32..360.0, thickness in 0.02f32..0.5,
    ) {
        let (placement, reach) = (Placement::IDENTITY.with_yaw(yaw), radius + 0.1);
        let (mut boxes, ends) = halls([at - reach, at + reach], thickness, 3.2, placement);
        let leaf = placement.box_to_world(&block([-0.01, 0.0, at - reach], [0.01, 2.0, at + reach]));
        let (doors, agent) = ([door("only", leaf)], agent(radius));
        let inner = generate(boxes.clone(), &doors, radius);
        prop_assert!(routes(&inner, ends, &agent, true) && !routes(&inner, ends, &agent, false));

        boxes[2] = placement.box_to_world(&slab([-4.0, 0.5 * thickness], 0.0, [-3.2, 3.2]));
        let outer = generate(boxes, &doors, radius);
        let is_past_the_wall = |rim: Vec3| rim.y < 0.1 && placement.to_local(rim).x > 0.0;
        let entrance = outer.entrances().iter().find(|way_in| is_past_the_wall(way_in.rim)).unwrap();
        // In a thick wall the entrance's waypoint is outside the door, which is then a connection.
        let ends = [outer.graph().position(entrance.node), ends[0]];
        prop_assert!(routes(&outer, ends, &agent, true));
        prop_assert_eq!(routes(&outer, ends, &agent, false), entrance.door.is_some());
    }

    #[test]
    fn one_bake_takes_each_larger_agent_through_a_gap_with_a_little_to_spare(
        radius in prop::sample::select(&[0.3f32, 0.9, 1.4, 2.0]),
        at in -3.0f32..3.0, yaw in 0.0f32..360.0, thickness in 0.1f32..5.0,
    ) {
        let reach = 1.05 * radius + 0.1;
        let (boxes, ends) = halls([at - reach, at + reach], thickness, 7.0, Placement::IDENTITY.with_yaw(yaw));
        let building = generate(boxes, &[], 0.3);
        prop_assert!(routes(&building, ends, &agent(radius), false));
        prop_assert!(!routes(&building, ends, &agent(reach + 0.02), false));
    }
}

#[test]
fn a_wider_rim_spacing_gives_fewer_entrances() {
    let entrances = |spacing| {
        let settings = GenerateSettings::default().with_rim_spacing(spacing);
        let platform = geometry([slab([-6.0, 6.0], 0.0, [-6.0, 6.0])]);
        Building::generate(platform, &[], &settings).unwrap().entrances().len()
    };
    assert!(entrances(1.0) > entrances(2.0) && entrances(2.0) > entrances(6.0));
}

#[test]
fn a_gap_two_cells_wider_than_the_agent_is_found_and_one_too_narrow_never_is() {
    let agent = agent(0.4);
    for cell in [0.05, 0.1, 0.2] {
        let passes = |width: f32| {
            let walls = wall_with_gap(3.0, [0.33, 0.33 + width]).into_iter();
            let solid = geometry(walls.chain([slab([-3.0, 3.0], 0.0, [-3.0, 3.0])]));
            let settings = GenerateSettings::new(agent.clone()).with_cell(cell);
            let building = Building::generate(solid, &[], &settings).unwrap();
            routes(&building, [Vec3::X * -2.0, Vec3::X * 2.0], &agent, false)
        };
        assert!(passes(0.8 + 2.0 * cell) && !passes(0.78), "{cell}");
    }
}
