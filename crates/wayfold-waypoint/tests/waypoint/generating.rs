//! Buildings that are generated from bare geometry: their floors, doors and leaps.

use wayfold_core::{Graph, LinkKind, OrientedBox, Placement, Profile, Vec3};
use wayfold_waypoint::navmesh::Router;
use wayfold_waypoint::{Building, Door, GenerateSettings, Geometry, Mesh};

use crate::parts::*;

fn door(name: &str, leaf: OrientedBox) -> Door {
    Door::new(name, &Mesh::from_box(&leaf).unwrap()).unwrap()
}

/// Whether the agent gets between two points of the floor, with every door open or shut.
fn routes(building: &Building, [from, to]: [Vec3; 2], agent: &Profile, are_open: bool) -> bool {
    let floors = building.floors().unwrap();
    let mut layer = floors.layer(agent).unwrap();
    for name in floors.gate_names() {
        layer.set_shut(layer.gate(name).unwrap(), !are_open);
    }
    Router::new().with_snap(0.5).route(&layer, from, to).is_ok()
}

/// A floor, parted by a wall at x = 0 with a doorway 1 m wide in its middle.
fn halls() -> Vec<OrientedBox> {
    wall_with_gap(3.0, [-0.5, 0.5])
        .into_iter()
        .chain([slab([-6.0, 6.0], 0.0, [-3.0, 3.0])])
        .collect()
}

const LEAF: [[f32; 3]; 2] = [[-0.02, 0.0, -0.5], [0.02, 2.1, 0.5]];

#[test]
fn a_door_is_a_connection_and_a_gate_of_the_floors_wherever_the_geometry_stands() {
    for placement in [Placement::IDENTITY, Placement::at([5000.0, 300.0, -5000.0]).with_yaw(33.0)] {
        let doors = [door("front", placement.box_to_world(&block(LEAF[0], LEAF[1])))];
        let solid = geometry(halls()).placed(placement).unwrap();
        let building = Building::generate(solid, &doors, &GenerateSettings::default()).unwrap();
        let [connection] = building.connections() else { panic!("{:?}", building.connections()) };
        assert_eq!(connection.gate(), Some("front"));
        let sides = [connection.from, connection.to]
            .map(|end| placement.to_local(building.graph().position(end)));
        assert!(
            sides[0].x * sides[1].x < 0.0 && sides.iter().all(|side| side.y.abs() < 0.01),
            "{sides:?}"
        );
        let ends = [-3.0, 3.0].map(|x| placement.to_world(Vec3::X * x));
        assert!(
            routes(&building, ends, &agent(0.4), true)
                && !routes(&building, ends, &agent(0.4), false)
        );
    }
}

#[test]
fn stairs_and_a_ramp_lead_upstairs_for_the_agents_that_can_take_them() {
    let floors = [slab([-6.0, 9.0], 0.0, [-6.0, 6.0]), slab([4.5, 9.0], 3.0, [-6.0, 6.0])];
    let generate = |boxes: Vec<_>| {
        Building::generate(geometry(boxes), &[], &GenerateSettings::default()).unwrap()
    };
    let ends = [Vec3::new(7.0, 0.0, 4.0), Vec3::new(7.0, 3.0, 4.0)];
    let (wheeled, level) = (agent(0.4).with_max_step(0.05), agent(0.4).with_max_slope(10.0));
    let by_stairs = generate(stairs(15, 0.2, 0.6).chain(floors).collect());
    assert!(routes(&by_stairs, ends, &level, true) && !routes(&by_stairs, ends, &wheeled, true));
    let by_ramp = generate(floors.into_iter().chain([ramp(4.5, 3.0, 1.2)]).collect());
    assert!(routes(&by_ramp, ends, &wheeled, true) && !routes(&by_ramp, ends, &level, true));
}

#[test]
fn drops_and_jumps_are_found_only_on_request_and_lead_one_way() {
    let towers = [[-5.0, -0.75], [0.75, 5.0]].map(|x| block([x[0], 0.0, -2.0], [x[1], 2.5, 2.0]));
    let solid = geometry(towers.into_iter().chain([slab([-9.0, 9.0], 0.0, [-6.0, 6.0])]));
    let with =
        |settings: GenerateSettings| Building::generate(solid.clone(), &[], &settings).unwrap();
    let plain = GenerateSettings::default;
    assert!(with(plain()).connections().is_empty());
    assert!(with(plain().with_drops(2.4).with_jumps(1.4)).connections().is_empty());

    let drops = with(plain().with_drops(3.0));
    for drop in drops.connections() {
        let [from, to] = [drop.from, drop.to].map(|node| drops.graph().position(node).y);
        assert_eq!((drop.kind, from - to, drop.one_way), (LinkKind::Drop, 2.5, true));
    }
    let sparse = with(plain().with_drops(3.0).with_rim_spacing(6.0));
    assert!((1..drops.connections().len()).contains(&sparse.connections().len()));
    let jumps = with(plain().with_jumps(1.6));
    assert!(
        !jumps.connections().is_empty()
            && jumps.connections().iter().all(|jump| jump.kind == LinkKind::Jump)
    );
}

#[test]
fn no_geometry_gives_no_floor_and_too_much_an_error() {
    let settings = GenerateSettings::default();
    let nothing = Building::generate(Geometry::new([], []).unwrap(), &[], &settings).unwrap();
    assert_eq!(nothing.floors().unwrap().layer(&agent(0.4)).unwrap().polygons().count(), 0);
    let county = geometry([slab([0.0, 90_000.0], 0.0, [0.0, 90_000.0])]);
    assert!(Building::generate(county, &[], &settings).is_err());
}

#[test]
fn odd_agents_and_flat_triangles_do_no_harm() {
    let slivers = Mesh::new(vec![Vec3::ZERO, Vec3::X], [[0, 0, 0], [0, 1, 0]].repeat(500)).unwrap();
    let solid = Geometry::new(halls(), [slivers]).unwrap();
    let nimble = agent(0.0).with_max_slope(90.0).with_max_step(1e30);
    for agent in [nimble, agent(0.4).with_max_slope(0.0).with_max_step(0.0)] {
        let settings = GenerateSettings::new(agent.clone()).with_drops(1e30).with_jumps(1e30);
        let building = Building::generate(solid.clone(), &[], &settings).unwrap();
        assert!(routes(&building, [Vec3::X * -2.0, Vec3::X * 2.0], &agent, true), "{agent:?}");
    }
}
