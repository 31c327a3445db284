//! Buildings that come and go in a built world.

use wayfold_query::core::{LinkKind, Obstacle, Placement, Vec3};
use wayfold_query::link::Link;
use wayfold_query::terrain::{Heightfield, Terrain, Wrap};
use wayfold_query::waypoint::{Building, Road, WaypointGraph};
use wayfold_query::{Agent, Edit, End, Place, Request, Status, World};

use crate::parts::*;

fn at(x: f32, z: f32) -> Placement {
    Placement::at([x, 0.0, z])
}

/// To stand at (60, 60) on 120 m of ground, which it parts but for a gap of 2 m.
fn gateway(depth: f32) -> Building {
    let z = 0.5 * depth;
    bare(&[block([-70.0, 0.0, -z], [-1.0, 3.0, z]), block([1.0, 0.0, -z], [70.0, 3.0, z])])
}

fn is_crossed(world: &World, agent: Agent) -> bool {
    route(world, [60.0, 12.0], [60.0, 108.0], agent).is_some()
}

fn is_entered(world: &World) -> bool {
    route(world, [5.0, 5.0], [29.0, 0.0, 29.0], Agent::new()).is_some()
}

#[test]
fn a_building_that_is_removed_leaves_nothing_behind() {
    let field = on(plain(60.0, 1.0)).build().unwrap();
    for building in [inn(1.2), cottage()] {
        let (built, id) =
            edited(&field, |edit| edit.place("inn", &building, at(30.0, 30.0)).unwrap());
        assert!(
            is_entered(&built) && !is_entered(&built.with_gate_open("inn/front", false).unwrap())
        );

        let (razed, _) =
            edited(&built, |edit| assert!(edit.remove_graph(id) && !edit.remove_graph(id)));
        assert_eq!((razed.graphs().count(), razed.links().count()), (0, 0));
        assert_eq!(route(&razed, [30.0, 5.0], [30.0, 55.0], Agent::new()).unwrap().cost(), 50.0);
        assert!(is_entered(&built));
    }
}

#[test]
fn a_door_stays_shut_when_its_block_is_settled_again() {
    let mut builder = on(plain(60.0, 1.0));
    builder.place("inn", &inn(1.2), at(30.0, 30.0)).unwrap();
    let shut = builder.build().unwrap().with_gate_open("inn/front", false).unwrap();
    let (world, _) = edited(&shut, |edit| edit.place("next", &inn(1.2), at(31.0, 20.0)).unwrap());
    assert_ne!(settlement(&world), settlement(&shut));
    assert!(!is_entered(&world) && is_entered(&world.with_gate_open("inn/front", true).unwrap()));
}

#[test]
fn an_obstacle_blocks_a_doorway_and_an_alley_and_leaves_no_trace() {
    let cart = |x, z| Obstacle::circle([x, 1.0, z], 0.9, 2.0);
    let field = on(plain(60.0, 1.0)).build().unwrap();
    let (blocked, id) = edited(&field, |edit| {
        let id = edit.add_obstacle(cart(30.0, 26.0)).unwrap();
        edit.place("inn", &inn(1.2), at(30.0, 30.0)).map(|_| id).unwrap()
    });
    let (cleared, _) = edited(&blocked, |edit| edit.remove_obstacle(id));
    let (built, _) = edited(&field, |edit| edit.place("inn", &inn(1.2), at(30.0, 30.0)).unwrap());
    assert!(!is_entered(&blocked) && is_entered(&cleared));
    assert_eq!(settlement(&cleared), settlement(&built));

    let field = on(plain(120.0, 6.0)).build().unwrap();
    let (open, _) = edited(&field, |edit| edit.place("wall", &gateway(30.0), at(60.0, 60.0)));
    let (blocked, _) = edited(&open, |edit| edit.add_obstacle(cart(60.0, 61.0)).unwrap());
    assert!(is_crossed(&open, Agent::new()) && !is_crossed(&blocked, Agent::new()));
    // A point beside the cart does not snap to a waypoint beyond it.
    for z in [59.5, 62.5] {
        let reaches = |end| route(&blocked, [60.0, z], [60.0, end], Agent::new()).is_some();
        assert_eq!([12.0, 108.0].map(reaches), [z < 61.0, z > 61.0]);
    }
}

#[test]
fn a_door_link_seals_its_gap_for_as_long_as_it_is_there() {
    let postern =
        || Link::new(LinkKind::Door, [60.0, 0.0, 58.0], [60.0, 0.0, 62.0]).with_gate("postern");
    let add_wall = |edit: &mut Edit| edit.place("wall", &gateway(1.0), at(60.0, 60.0)).unwrap();
    let mut builder = on(plain(120.0, 6.0));
    let field = builder.clone().build().unwrap();
    builder.place("wall", &gateway(1.0), at(60.0, 60.0)).unwrap();
    builder.add_link(postern());
    let fresh = builder.build().unwrap();

    let later = edited(&edited(&field, add_wall).0, |edit| edit.add_link(postern()).unwrap());
    let together = edited(&field, |edit| (add_wall(edit), edit.add_link(postern()).unwrap()).1);
    for (world, link) in [later, together] {
        let locked_out = || Agent::new().with_gate_open("postern", false);
        assert_eq!(settlement(&world), settlement(&fresh));
        assert!(is_crossed(&world, Agent::new()) && !is_crossed(&world, locked_out()));
        assert!(is_crossed(&edited(&world, |edit| edit.remove_link(link)).0, locked_out()));
    }
}

#[test]
fn a_link_that_ends_in_an_alley_outlives_its_walls() {
    let (foot, mut builder) = (Vec3::new(60.0, 0.0, 55.0), on(plain(120.0, 6.0)));
    let wall = builder.place("wall", &gateway(30.0), at(60.0, 60.0)).unwrap();
    let link =
        builder.add_link(Link::new(LinkKind::Teleporter, foot, [6.0, 0.0, 6.0]).with_cost(1.0));
    let world = builder.build().unwrap();
    let end =
        |world: &World| world.link(link).map(|link| (link.from.graph, link.from.point)).unwrap();
    let is_taken = |world: &World| {
        route(world, [6.0, 6.0], [60.0, 108.0], Agent::new()).unwrap().links().any(|id| id == link)
    };

    let crate_ = block([59.0, 0.0, 66.0], [59.5, 1.0, 67.0]);
    let (narrowed, _) = edited(&world, |edit| edit.add_occluder(crate_).unwrap());
    assert!(end(&narrowed) == end(&world) && end(&narrowed).1 == foot && is_taken(&narrowed));
    let (razed, _) = edited(&narrowed, |edit| edit.remove_graph(wall));
    assert!(end(&razed) == (razed.graph_id("terrain").unwrap(), foot) && is_taken(&razed));

    let rock = block([50.0, 0.0, 48.0], [70.0, 3.0, 62.0]);
    let (buried, _) = edited(&world, |edit| edit.add_occluder(rock).unwrap());
    assert_eq!(end(&buried).1, foot);
}

/// Inns this far apart, with a road along the first row.
fn county(inns: u32, pitch: f32) -> World {
    let (mut builder, inn) = (on(plain(60.0 + pitch * inns as f32, 1.0)), inn(1.2));
    builder.set_landmarks(0);
    for (x, z) in (0..inns).flat_map(|x| (0..inns).map(move |z| (x, z))) {
        let place = at(30.0 + pitch * x as f32, 30.0 + pitch * z as f32);
        builder.place(format!("inn_{x}_{z}"), &inn, place).unwrap();
    }
    let road = Road::new([[2.0, 0.0, 18.0], [pitch * inns as f32, 0.0, 18.0]]).with_spacing(2.0);
    builder
        .add_road("road", WaypointGraph::builder().roads([road]).build().unwrap(), 10.0)
        .unwrap();
    builder.build().unwrap()
}

#[test]
fn a_building_changes_as_few_regions_in_a_large_county_as_in_a_small() {
    let changed = [2, 5].map(|inns| {
        let world = county(inns, 40.0);
        let mut edit = world.edit();
        edit.place("new", &inn(1.2), at(41.0, 20.0)).unwrap();
        let (next, report) = edit.commit().unwrap();
        let gone = world.links().filter(|(id, _)| next.link(*id).is_none());
        (report.regions.len(), gone.count())
    });
    assert!(changed[0] == changed[1] && changed[0].0 <= 16, "{changed:?}");
}

#[test]
fn a_call_that_fails_leaves_the_edit_as_it_was() {
    let ring = Terrain::builder(Heightfield::flat(60, 60).unwrap()).wrap(Wrap::X).build().unwrap();
    let mut builder = on(ring);
    let id = builder.place("inn", &inn(1.2), at(30.0, 30.0)).unwrap();
    let world = builder.build().unwrap();

    let mut edit = world.edit();
    let error = edit.place("astride", &inn(1.2), at(58.0, 30.0)).unwrap_err().to_string();
    assert!(error.contains("graph \"astride\"") && error.contains("seam"), "{error}");
    assert!(edit.place("inn", &inn(1.2), at(10.0, 10.0)).is_err());
    assert!(edit.place("nowhere", &inn(1.2), at(f32::NAN, 0.0)).is_err());
    assert!(edit.place("moon", &inn(1.2), at(10.0, 1e7)).is_err());
    assert!(edit.add_road("lane", inn(1.2).graph().clone(), 0.0).is_err());
    assert!(
        edit.add_edge(id, (0, 99_999)).is_err() && edit.add_waypoint(id, [0.0, 1e7, 0.0]).is_err()
    );

    assert!(edit.replace_graph(id, inn(1.2).graph().clone()).is_err());
    let (next, report) = edit.commit().unwrap();
    assert_eq!((report.regions, report.bounds), (Vec::new(), Vec::new()));
    assert_eq!(next.dump_regions(), world.dump_regions());
}

#[test]
fn a_place_inside_an_obstacle_indoors_is_moved_out_of_it() {
    let mut builder = on(plain(60.0, 1.0));
    builder.place("inn", &inn(1.2), at(30.0, 30.0)).unwrap();
    let barrel = Obstacle::circle([29.0, 1.0, 30.0], 0.5, 2.0);
    let (world, _) = edited(&builder.build().unwrap(), |edit| edit.add_obstacle(barrel).unwrap());
    for inside in [Place::from([29.0, 30.0]), [29.0, 0.0, 30.0].into()] {
        let request = Request::new([5.0, 5.0], inside);
        let answer = world.route(&request).unwrap();
        let end = *answer.route().unwrap().points().last().unwrap();
        assert!((inside.distance(end) - 0.9).abs() < 0.01, "{end}");
        assert_eq!(answer.goal.unwrap().moved, inside.distance(end));
        assert_eq!(world.reachable(&request.with_snap(0.5)), Ok(Status::OffWorld(End::Goal)));
    }
}
