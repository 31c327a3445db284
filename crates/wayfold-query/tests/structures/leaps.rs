//! Drops and jumps from floors to all other ground, and doors in odd places.

use wayfold_query::core::{LinkKind, OrientedBox, Placement, Vec3};
use wayfold_query::link::Gate;
use wayfold_query::terrain::Heightfield;
use wayfold_query::waypoint::{Building, Door, GenerateSettings, Mesh};
use wayfold_query::{Agent, Request, World};

use crate::parts::*;

fn generate(boxes: &[OrientedBox], door: Option<OrientedBox>) -> Building {
    let doors = door.map(|leaf| Door::new("door", &Mesh::from_box(&leaf).unwrap()).unwrap());
    let settings = GenerateSettings::default().with_drops(3.0).with_jumps(1.5);
    Building::generate(solid(boxes), doors.as_slice(), &settings).unwrap()
}

fn alone(boxes: &[OrientedBox], door: Option<OrientedBox>) -> World {
    let mut builder = World::builder();
    builder.add_structure("level", generate(boxes, door)).unwrap();
    builder.build().unwrap()
}

/// The kinds of link on the route, if there is one.
fn links(world: &World, from: impl Into<Vec3>, to: impl Into<Vec3>) -> Option<Vec<LinkKind>> {
    let request = Request::new(from.into(), to.into()).with_snap(0.3);
    let route = world.route(&request).unwrap().into_route().ok()?;
    Some(route.links().map(|id| world.link(id).unwrap().link.kind).collect())
}

fn with_door_shut(world: &World) -> World {
    edited(world, |edit| edit.set_gate("door", Gate::SHUT)).0
}

#[test]
fn a_drop_lands_on_the_terrain_for_as_long_as_that_is_near_enough() {
    let tower = generate(&[block([-3.0, -4.0, -3.0], [3.0, 2.0, 3.0])], None);
    for (cell, yaw) in [(1.0, 0.0), (0.5, 30.0), (2.0, 77.0)] {
        let frame = Placement::at([20.0, 0.0, 20.0]).with_yaw(yaw);
        let world = on(plain(40.0, cell)).build().unwrap();
        let world = edited(&world, |edit| edit.place("tower", &tower, frame).unwrap()).0;
        let (top, foot) = ([20.0, 2.0, 20.0], |y| [32.0, y, 20.0]);
        assert_eq!(links(&world, top, foot(0.0)), Some(vec![LinkKind::Drop]));
        assert_eq!(links(&world, foot(0.0), top), None);

        let side = world.terrain().unwrap().columns();
        for (height, kinds) in [(-2.0, None), (1.0, Some(vec![LinkKind::Drop]))] {
            let heights = Heightfield::from_fn(side, side, |_, _| height).unwrap();
            let world = edited(&world, |edit| edit.set_heights(0, 0, &heights).unwrap()).0;
            assert_eq!(links(&world, top, foot(height)), kinds, "{cell} m, {height} m");
        }
    }
}

#[test]
fn modules_are_joined_by_leaps_as_they_come_and_parted_by_a_wall() {
    let module = generate(&[block([-3.0, -0.2, -3.0], [3.0, 0.0, 3.0])], None);
    let place = |world: &World, name: &str, at: [f32; 3]| {
        edited(world, |edit| edit.place(name, &module, Placement::at(at)).unwrap())
    };
    let (home, beyond, below) = ([0.0; 3], [7.0, 0.0, 0.0], [0.0, -2.5, 5.0]);
    let world = place(&World::builder().build().unwrap(), "home", home).0;
    let (world, id) = place(&place(&world, "beyond", beyond).0, "below", below);
    assert_eq!(links(&world, home, beyond), Some(vec![LinkKind::Jump]));
    assert_eq!(links(&world, beyond, home), Some(vec![LinkKind::Jump]));
    assert_eq!(links(&world, home, below).map(|it| it.len()), Some(1));
    assert_eq!(links(&world, below, home), None);

    let wall = bare(&[block([3.4, -5.0, -9.0], [3.6, 5.0, 9.0])]);
    let world = edited(&world, |edit| (edit.add_structure("wall", wall), edit.remove_graph(id))).0;
    assert_eq!(links(&world, home, beyond), None);
    assert!(world.links().all(|(_, link)| link.to.graph != id));
}

#[test]
fn a_jump_finds_a_pier_wherever_that_meets_the_quay() {
    for z in [-2.0, -0.7, 0.3, 1.0, 1.9] {
        let quay = block([-10.0, -0.2, -3.0], [0.0, 0.0, 3.0]);
        let world = alone(&[quay, block([1.0, -0.2, z - 0.5], [10.0, 0.0, z + 0.5])], None);
        assert_eq!(
            links(&world, [-8.0, 0.0, 0.0], [8.0, 0.0, z]),
            Some(vec![LinkKind::Jump]),
            "{z}"
        );
    }
}

#[test]
fn a_drop_through_a_door_needs_it_open() {
    let boxes = [
        block([-10.0, -0.2, -3.0], [10.0, 0.0, 3.0]),
        block([-10.0, 0.0, -3.0], [0.0, 2.0, 3.0]),
        block([-0.4, 2.0, -3.0], [-0.2, 5.0, -0.6]),
        block([-0.4, 2.0, 0.6], [-0.2, 5.0, 3.0]),
    ];
    let world = alone(&boxes, Some(block([-0.32, 2.0, -0.6], [-0.28, 4.0, 0.6])));
    assert!(links(&world, [-8.0, 2.0, 0.0], [8.0, 0.0, 0.0]).is_some());
    assert_eq!(links(&with_door_shut(&world), [-8.0, 2.0, 0.0], [8.0, 0.0, 0.0]), None);
}

#[test]
fn a_shut_hatch_closes_the_stair_under_it() {
    let steps =
        (0..16).map(|at| block([0.28 * at as f32, 0.0, -1.5], [10.0, 0.18 * (at + 1) as f32, 1.5]));
    let floors = [
        block([-10.0, -0.2, -3.0], [10.0, 0.0, 3.0]),
        block([4.48, 2.68, -3.0], [10.0, 2.88, 3.0]),
    ];
    let world = alone(
        &Vec::from_iter(steps.chain(floors)),
        Some(block([-1.0, 2.83, -1.5], [4.48, 2.88, 1.5])),
    );
    assert!(links(&world, [-8.0, 0.0, 0.0], [8.0, 2.88, 0.0]).is_some());
    assert_eq!(links(&with_door_shut(&world), [-8.0, 0.0, 0.0], [8.0, 2.88, 0.0]), None);
}

#[test]
fn a_jump_leads_from_corner_to_corner_if_the_gap_is_short_enough() {
    let home = block([-6.0, -0.2, -3.0], [0.0, 0.0, 0.0]);
    for ([x, z], is_near) in
        [([0.6, 0.6], true), ([0.4, 1.0], true), ([1.0, 0.3], true), ([1.3, 1.3], false)]
    {
        let other = block([x, -0.2, z], [6.0, 0.0, 4.0]);
        let ends = [Vec3::new(-4.0, 0.0, -1.5), Vec3::new(4.0, 0.0, 2.5)];
        let (world, wanted) = (alone(&[home, other], None), is_near.then(|| vec![LinkKind::Jump]));
        assert_eq!(links(&world, ends[0], ends[1]), wanted, "{x}, {z}");
        assert_eq!(links(&world, ends[1], ends[0]), wanted, "{x}, {z}");
    }
}

#[test]
fn a_route_does_not_turn_back_at_a_door_that_is_near_an_end_or_another_door() {
    let walls = [-1.0, 1.0].map(|side| OrientedBox::new([0.0, 1.5, 1.75 * side], [0.2, 3.0, 2.5]));
    let boxes = [block([-10.0, -0.2, -3.0], [10.0, 0.0, 3.0]), walls[0], walls[1]];
    for thickness in [0.04, 0.6] {
        let world = alone(&boxes, Some(OrientedBox::new([0.0, 1.05, 0.0], [thickness, 2.1, 1.1])));
        let beside = 0.5 * thickness + 0.08;
        for [from, to] in [[-beside, beside], [-3.0, beside], [-beside, 8.0], [8.0, -8.0]] {
            let request = Request::new([from, 0.0, 0.0], [to, 0.0, 0.0]);
            let route = world.route(&request).unwrap().into_route().unwrap();
            let straight = f64::from(to - from).abs();
            assert!((route.length() - straight).abs() < 0.01, "{:?}", route.points());
            assert!((route.cost() - straight).abs() < 0.01 && route.links().count() > 0);
            let far = OrientedBox::new([3.0, 1.0, 2.0], [0.5; 3]);
            let later = edited(&world, |edit| edit.add_obstacle(far).unwrap()).0;
            assert!(!later.is_stale(&route, &Agent::new()));
            assert!(with_door_shut(&world).is_stale(&route, &Agent::new()));
        }
    }
}
