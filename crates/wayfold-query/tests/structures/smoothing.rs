//! Smoothed routes and explanations in and among buildings.

use wayfold_query::core::{LinkKind, NodeId, Obstacle, OrientedBox, Placement, Random, Vec3};
use wayfold_query::link::Link;
use wayfold_query::waypoint::{Building, GenerateSettings, WaypointEdge, WaypointGraph};
use wayfold_query::{Agent, Explanation, Obstruction, Request, Route, World};

use crate::parts::*;

fn smoothed(world: &World, from: [f32; 3], to: [f32; 3]) -> Route {
    world.route(&Request::new(from, to)).unwrap().into_route().unwrap()
}

fn alone(building: &Building) -> World {
    let mut builder = World::builder();
    builder.place("house", building, Placement::at(Vec3::ZERO)).unwrap();
    builder.build().unwrap()
}

fn generated(boxes: &[OrientedBox]) -> World {
    alone(&Building::generate(solid(boxes), &[], &GenerateSettings::default()).unwrap())
}

#[test]
fn among_buildings_a_smoothed_route_keeps_its_radius_and_its_doors_and_costs_no_more() {
    let (mut doors, mut saved) = (0, 0);
    for (seed, cell) in [(1, 1.0), (2, 2.0), (3, 4.0), (4, 0.5)] {
        let (mut random, mut builder, mut walls) =
            (Random::new(seed), on(plain(36.0, cell)), Vec::new());
        let kinds = [(inn(1.6), 1.6), (cottage(), 3.0)];
        for (at, [x, z]) in
            [[11.0, 11.0], [24.0, 11.0], [11.0, 24.0], [24.0, 24.0]].into_iter().enumerate()
        {
            let placement = Placement::at([x, 0.0, z]).with_yaw(random.between(0.0, 360.0));
            let (building, doorway) = &kinds[at % 2];
            builder.place(format!("house {at}"), building, placement).unwrap();
            walls.push((placement, room(*doorway)));
        }
        let world = builder.build().unwrap();
        let room_from_walls = |at: Vec3| {
            let each =
                walls.iter().map(|(placement, walls)| room_at(placement.to_local(at), walls));
            each.fold(f32::INFINITY, f32::min)
        };
        for _ in 0..60 {
            let ends = [(); 2]
                .map(|()| Vec3::new(random.between(5.0, 30.0), 0.0, random.between(5.0, 30.0)));
            let request = Request::new(ends[0], ends[1]);
            let answer = world.route(&request.clone().with_smooth(false)).unwrap();
            let Some(plain) =
                answer.route().filter(|_| ends.iter().all(|&end| room_from_walls(end) > 0.4))
            else {
                continue;
            };
            let route = world.route(&request).unwrap().into_route().unwrap();
            let case = format!("seed {seed}, {ends:?}: {:?}", route.points());
            assert!(paces(&route).all(|at| room_from_walls(at) > 0.39), "{case}");
            assert!(route.links().eq(plain.links()), "{case}");
            assert!(!world.is_stale(&route, request.agent()), "{case}");

            let stubs = [answer.start, answer.goal].into_iter().flatten();
            let before = plain.cost()
                + stubs.map(|it| f64::from(it.point.distance(it.position))).sum::<f64>();
            assert!(
                route.cost() <= before + 1e-3 && (route.cost() - route.length()).abs() < 1e-2,
                "{case}"
            );
            doors += route.links().count();
            saved += usize::from(route.cost() < 0.97 * before);
        }
    }
    assert!(doors > 60 && saved > 100, "{doors} doors, {saved} shorter");
}

#[test]
fn a_hall_is_crossed_in_one_line_until_a_crate_stands_on_it() {
    let world = generated(&[block([-10.0, -0.5, -6.0], [10.0, 0.0, 6.0])]);
    let (from, to, agent) = ([-8.3, 0.0, -4.1], [8.3, 0.0, 4.1], Agent::new());
    let line = smoothed(&world, from, to);
    assert_eq!(line.points().len(), 2);

    let with_crate =
        |z| edited(&world, |edit| edit.add_obstacle(Obstacle::circle([0.0, 0.5, z], 0.5, 1.0))).0;
    assert!(!with_crate(2.0).is_stale(&line, &agent) && with_crate(0.8).is_stale(&line, &agent));
    assert!(paces(&smoothed(&with_crate(0.0), from, to)).all(|at| at.length() > 0.89));
}

#[test]
fn a_route_follows_the_stairs_and_does_not_cut_across_the_air() {
    let mut boxes =
        vec![block([-5.0, -0.5, -4.0], [9.0, 0.0, 4.0]), block([3.0, 0.0, -4.0], [9.0, 2.0, 4.0])];
    let stair =
        |at: u8| block([0.3 * f32::from(at), 0.0, 2.0], [3.0, 0.2 * f32::from(at + 1), 4.0]);
    boxes.extend((0..10).map(stair));
    let route = smoothed(&generated(&boxes), [-4.0, 0.0, -3.0], [8.0, 2.0, -3.0]);
    for at in paces(&route) {
        let under = boxes.iter().filter(|&&solid| room_at(at, &[solid]) == 0.0);
        let floor = under.map(|solid| solid.bounds().max.y).fold(f32::MIN, f32::max);
        assert!((at.y - floor).abs() <= 0.25, "{at} is off the floor: {:?}", route.points());
    }
    assert!(route.length() < 20.5, "{:?}", route.points());
}

#[test]
fn indoors_a_wall_a_ledge_and_an_obstacle_are_told_apart() {
    let world = generated(&[
        block([-6.0, -0.5, -6.0], [6.0, 0.0, 6.0]),
        block([-0.5, 0.0, -2.0], [0.5, 3.0, 2.0]),
    ]);
    let (world, cask) = edited(&world, |edit| {
        edit.add_obstacle(Obstacle::circle([3.0, 0.5, 4.0], 0.5, 1.0)).unwrap()
    });
    let (wall, agent) = (Obstruction::Wall(world.graph_id("house").unwrap()), Agent::new());
    let gist = |why: Option<Explanation>| why.map(|why| (why.obstruction, why.is_radius));

    let step = |z, x| gist(world.explain_step([-3.0, 0.0, z], [x, 0.0, z], &agent).unwrap());
    assert_eq!(
        [0.0, 2.2, 2.6].map(|z| step(z, 2.0)),
        [Some((wall, false)), Some((wall, true)), None]
    );
    let cask = Obstruction::Obstacle(cask);
    assert_eq!([4.0, 4.7].map(|z| step(z, 5.0)), [Some((cask, false)), Some((cask, true))]);
    assert_eq!(step(-4.0, 9.0), Some((Obstruction::NoGround, false)));

    let at = |x, z| gist(world.explain([x, 0.0, z], &agent).unwrap());
    assert_eq!(
        [at(0.0, 0.0), at(3.0, 4.0), at(-3.0, 0.0)],
        [Some((wall, false)), Some((cask, false)), None]
    );
}

#[test]
fn a_cell_that_a_building_blocks_is_laid_to_that_building() {
    let mut builder = on(plain(20.0, 1.0));
    builder
        .place(
            "shed",
            &bare(&[block([-3.0, 0.0, -3.0], [3.0, 3.0, 3.0])]),
            Placement::at([10.0, 0.0, 10.0]),
        )
        .unwrap();
    let why = builder.build().unwrap().explain_step([2.0, 10.0], [18.0, 10.0], &Agent::new());
    assert_eq!(why.unwrap().unwrap().name.as_deref(), Some("shed"));
}

#[test]
fn no_shortcut_slips_through_a_doorway_whose_gate_has_no_shape() {
    let boxes = [
        block([-8.0, -0.5, -8.0], [8.0, 0.0, 8.0]),
        block([-0.1, 0.0, -8.0], [0.1, 3.0, -1.0]),
        block([-0.1, 0.0, 1.0], [0.1, 3.0, 5.0]),
    ];
    let waypoints = [[-2.0, 0.0, 0.0], [2.0, 0.0, 0.0], [-2.0, 0.0, 6.5], [2.0, 0.0, 6.5]];
    let rooms = WaypointGraph::builder().waypoints(waypoints).edges([(0, 2), (2, 3), (3, 1)]);
    for is_link in [false, true] {
        let (mut builder, mut rooms) = (World::builder(), rooms.clone().geometry(solid(&boxes)));
        if is_link {
            builder
                .add_link(Link::new(LinkKind::Door, waypoints[0], waypoints[1]).with_gate("hall"));
        } else {
            rooms = rooms.edge(WaypointEdge::from((0, 1)).with_gate("hall"));
        }
        builder.add_graph("rooms", rooms.build().unwrap()).unwrap();
        let open = builder.build().unwrap();
        let shut = open.with_gate_open("hall", false).unwrap();

        let [through, round] =
            [&open, &shut].map(|world| smoothed(world, [-5.0, 0.0, 0.3], [5.0, 0.0, -0.3]));
        assert!(through.length() < 10.1 && shut.is_stale(&through, &Agent::new()));
        assert!(paces(&round).all(|at| at.x.abs() > 0.1 || at.z > 5.39), "{:?}", round.points());
    }
}

#[test]
fn a_line_is_stale_without_an_edge_that_it_replaced_but_not_for_what_stands_on_one() {
    let waypoints = [[-6.0, 0.0, 0.0], [0.0, 0.0, 5.0], [6.0, 0.0, 0.0], [0.0, 0.0, -7.0]];
    let hall = WaypointGraph::builder().waypoints(waypoints).edges([(0, 1), (1, 2), (2, 3)]);
    let hall = hall.geometry(solid(&[block([-8.0, -0.5, -8.0], [8.0, 0.0, 8.0])]));
    let mut builder = World::builder();
    let id = builder.add_graph("hall", hall.build().unwrap()).unwrap();
    let world = builder.build().unwrap();
    let route = smoothed(&world, waypoints[0], waypoints[2]);
    assert_eq!(route.length(), 12.0);

    let without =
        |a, b| edited(&world, |edit| edit.remove_edge(id, NodeId(a), NodeId(b)).unwrap()).0;
    let cask = Obstacle::circle([3.0, 0.5, 2.5], 0.5, 1.0);
    let cluttered = edited(&world, |edit| edit.add_obstacle(cask).unwrap()).0;
    let worlds = [without(0, 1), without(1, 2), without(2, 3), cluttered];
    assert_eq!(worlds.map(|it| it.is_stale(&route, &Agent::new())), [true, true, false, false]);
}
