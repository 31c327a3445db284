//! Doors, which a world makes links.

use wayfold_navmesh::core::{LinkKind, Obstacle, Profile};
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
    assert!((4.4..4.6).contains(&length), "{length}");
}
