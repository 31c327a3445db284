//! Doors, which a world makes links.

use wayfold_navmesh::core::{LinkKind, Obstacle, OrientedBox, Profile};
use wayfold_navmesh::{Floors, Mesh};
use wayfold_query::{Agent, LegKind, Obstruction, Reason, Request, Status, World};

use super::{rooms_with_a_door, route, two_rooms, with_obstacle, world_of};
use crate::judge::Judge;
use crate::level::of_radius;

fn across(world: &World, agent: Agent) -> wayfold_query::Answer {
    world.route(&Request::new([2.0, 0.0, 2.0], [38.0, 0.0, 2.0]).with_agent(agent)).unwrap()
}

#[test]
fn a_door_is_a_link_that_its_gate_shuts() {
    let (world, id) = world_of(rooms_with_a_door(1.5), &Profile::default());
    let open = across(&world, Agent::new()).into_route().unwrap();
    let is_door = |kind| matches!(kind, LegKind::Link { kind: LinkKind::Door, .. });
    assert_eq!(
        Vec::from_iter(open.legs().iter().map(|leg| is_door(leg.kind))),
        [false, true, false]
    );
    assert!((36.3..36.6).contains(&open.length()), "{open:?}");

    let mut edit = world.edit();
    edit.set_gate_open("hatch", false).unwrap();
    let (shut, _) = edit.commit().unwrap();
    let status = across(&shut, Agent::new()).status;
    assert!(
        matches!(status, Status::Unreachable(Reason::Gates { gates, .. }) if gates == ["hatch"])
    );
    assert!(shut.is_stale(&open, &Agent::new()));
    let why =
        shut.explain_step([18.0, 0.0, 5.0], [22.0, 0.0, 5.0], &Agent::new()).unwrap().unwrap();
    assert_eq!((why.obstruction, why.is_radius), (Obstruction::Wall(id), false));
}

#[test]
fn a_door_is_as_wide_as_its_opening() {
    let (world, _) = world_of(rooms_with_a_door(1.5), &Profile::default());
    for radius in [0.1, 0.4, 0.72] {
        let route = across(&world, Agent::new().with_radius(radius)).into_route().unwrap();
        Judge::new(&two_rooms(1.5), &of_radius(radius)).allows(route.points()).unwrap();
    }
    assert_eq!(
        across(&world, Agent::new().with_radius(0.78)).status,
        Status::Unreachable(Reason::Size)
    );

    let (world, _) = world_of(rooms_with_a_door(0.6), &Profile::default());
    assert!(across(&world, Agent::new()).route().is_none());
    assert!(across(&world, Agent::new().with_radius(0.25)).route().is_some());
}

#[test]
fn a_crate_in_a_wide_door_leaves_the_rest_of_it() {
    let (world, _) = world_of(rooms_with_a_door(5.0), &Profile::default());
    let world = with_obstacle(&world, Obstacle::circle([20.0, 0.5, 5.0], 0.5, 1.0));
    let length = route(&world, [18.0, 0.0, 5.0], [22.0, 0.0, 5.0]).length();
    // The shortest line is 4.42 m, but a door is passed square on, by ways up to a metre apart.
    assert!((4.4..5.1).contains(&length), "{length}");
}

#[test]
fn a_place_is_never_moved_through_a_door() {
    let (world, _) = world_of(rooms_with_a_door(1.0), &Profile::default());
    let world = with_obstacle(&world, Obstacle::circle([19.2, 0.5, 5.0], 0.5, 1.0));
    let moved = world.nearest([19.5, 0.0, 5.0], 2.0, &Agent::new()).unwrap().unwrap();
    assert!(moved.point.x < 20.0, "{moved:?}");
}

#[test]
fn two_leaves_are_as_wide_as_both_and_a_sunken_one_is_passed_on_the_floor() {
    let with_leaves = |doorway, leaves: &[OrientedBox]| {
        let floors = Floors::builder().geometry(&two_rooms(doorway).geometry());
        let hung = leaves
            .iter()
            .zip(["left", "right"])
            .map(|(leaf, name)| (name, Mesh::from_box(leaf).unwrap()));
        world_of(
            hung.fold(floors, |it, (name, leaf)| it.door(name, &leaf)).bake().unwrap(),
            &Profile::default(),
        )
        .0
    };
    let double =
        with_leaves(2.0, &[4.5, 5.5].map(|z| OrientedBox::new([20.0, 1.0, z], [0.05, 2.0, 1.0])));
    assert!(across(&double, Agent::new().with_radius(0.95)).route().is_some());

    let sunken = with_leaves(0.7, &[OrientedBox::new([20.0, 0.85, 5.3], [0.05, 2.3, 1.4])]);
    let route = across(&sunken, Agent::new().with_radius(0.3)).into_route().unwrap();
    assert!(route.points().iter().all(|point| point.y == 0.0), "{route:?}");
}

#[test]
fn a_thick_door_shuts_its_doorway_however_it_stands() {
    let deeper_than_wide = OrientedBox::new([20.0, 1.0, 5.0], [1.6, 2.0, 1.2]);
    let before_the_wall = OrientedBox::new([20.5, 1.0, 5.0], [0.8, 2.0, 1.2]);
    for leaf in [deeper_than_wide, before_the_wall] {
        let floors = Floors::builder().geometry(&two_rooms(1.2).geometry());
        let floors = floors.door("hatch", &Mesh::from_box(&leaf).unwrap()).bake().unwrap();
        let (open, _) = world_of(floors, &Profile::default());
        let shut = open.with_gate_open("hatch", false).unwrap();
        for radius in [0.05, 0.4] {
            let passes = |world| across(world, Agent::new().with_radius(radius)).route().is_some();
            assert_eq!([&open, &shut].map(passes), [true, false], "{leaf:?}, {radius}");
        }
    }
}
