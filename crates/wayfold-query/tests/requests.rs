//! What a request can ask for, and what it is told when that makes no sense.

use wayfold_query::core::{LinkKind, LinkKinds, NodeId, OrientedBox, Profile, Vec3};
use wayfold_query::link::{Link, LinkEnd};
use wayfold_query::terrain::{Heightfield, Terrain};
use wayfold_query::waypoint::WaypointGraph;
use wayfold_query::{Agent, Method, Reason, Request, RequestError, Status, World, WorldBuilder};
use wayfold_scenes::Sketch;

/// Two banks, joined by a toll bridge of cost 2 and a ferry of cost 5.
fn banks() -> World {
    let mut builder = Sketch::ascii(&["..#.."]).builder();
    for (name, kind, cost) in
        [("bridge", LinkKind::Custom, 2.0), ("ferry", LinkKind::Elevator, 5.0)]
    {
        builder.add_link(Link::new(kind, Vec3::X, Vec3::X * 3.0).with_name(name).with_cost(cost));
    }
    builder.build().unwrap()
}

fn across(agent: Agent) -> Request {
    Request::new([0.0, 0.0], [4.0, 0.0]).with_agent(agent)
}

#[test]
fn an_agent_may_add_to_the_cost_of_a_link_or_rule_it_out() {
    let world = banks();
    let toll = |toll| {
        Agent::new()
            .with_link_cost(move |link| if link.cost == Some(2.0) { toll } else { Some(0.0) })
    };
    for method in [Method::Regions, Method::Dijkstra] {
        let cost = |agent| {
            world.route(&across(agent).with_method(method)).unwrap().into_route().unwrap().cost()
        };
        assert_eq!(
            [Some(0.0), Some(1.5), Some(9.0), None].map(|extra| cost(toll(extra))),
            [4.0, 5.5, 7.0, 7.0]
        );
    }
    let error = world.route(&across(toll(Some(-1.0)))).unwrap_err();
    assert!(error.to_string().contains("extra cost that the agent gave a link is -1"), "{error}");

    let status = world.reachable(&across(toll(None).forbid(LinkKind::Elevator))).unwrap();
    let Status::Unreachable(Reason::Links { links, kinds, .. }) = status else {
        panic!("{status}")
    };
    assert!(links.len() == 1 && (LinkKinds::CUSTOM | LinkKinds::ELEVATOR).contains(kinds));
}

#[test]
fn a_link_cost_may_ask_the_world_again() {
    let (world, inner) = (banks(), banks());
    let nested = move |_: &Link| {
        Some(inner.route(&across(Agent::new())).unwrap().into_route().unwrap().cost())
    };
    let route = world.route(&across(Agent::new().with_link_cost(nested))).unwrap().into_route();
    assert_eq!(route.unwrap().cost(), 8.0);
}

#[test]
fn a_request_that_makes_no_sense_is_refused_by_name() {
    let (world, plain) = (banks(), across(Agent::new()));
    let refusals = [
        (across(Agent::named("ogre")), "there is no profile named \"ogre\""),
        (across(Agent::new().with_gate("toll", true)), "there is no gate named \"toll\""),
        (across(Agent::new().with_radius(f32::NAN)), "radius is NaN"),
        (across(Agent::new().with_radius(9.0)), "at most the terrain's max_clearance, 8 metres"),
        (across(Agent::new().with_max_drop(-1.0)), "max_drop is -1"),
        (plain.clone().with_snap(-1.0), "snap is -1"),
        (plain.clone().with_range(f32::INFINITY), "range is inf"),
        (plain.with_weight(f32::NAN), "weight is NaN"),
        (Request::to_any([0.0, 0.0], [Vec3::ZERO; 0]), "the number of goals is 0"),
    ];
    for (request, message) in refusals {
        let error = world.route(&request).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_world_that_makes_no_sense_is_refused_by_name() {
    let door = |to: LinkEnd| Link::new(LinkKind::Door, Vec3::ZERO, to).with_name("front");
    let refusal = |change: &dyn Fn(&mut WorldBuilder)| {
        let mut builder = Sketch::ascii(&["...."]).builder();
        change(&mut builder);
        builder.build().unwrap_err().to_string()
    };
    let beyond =
        |builder: &WorldBuilder| LinkEnd::Node(builder.graph_id("terrain").unwrap(), NodeId(4));
    insta::assert_snapshot!(
        [
            refusal(&|builder| _ = builder.add_link(door([9.0, 0.0, 0.0].into()))),
            refusal(&|builder| _ = builder.add_link(door([f32::NAN, 0.0, 0.0].into()))),
            refusal(&|builder| _ = builder.add_link(door(Vec3::X.into()).with_cost(-1.0))),
            refusal(&|builder| _ = builder.add_link(door(beyond(builder)))),
            refusal(&|builder| builder.set_profile("ogre", Profile::default().with_height(0.0))),
            refusal(&|builder| builder.set_tile(33)),
            refusal(&|builder| builder.set_max_cost(f64::NAN)),
        ]
        .join("\n")
    );
}

#[test]
fn a_route_too_dear_to_count_is_an_error_until_max_cost_is_raised() {
    let mut builder = Sketch::level(60, 1, |x, _| x == 30).builder();
    builder.add_link(Link::new(LinkKind::Jump, Vec3::X * 29.0, Vec3::X * 31.0).with_cost(1e7));
    let request = Request::new([0.0, 0.0], [59.0, 0.0]);
    for method in [Method::Regions, Method::AStar] {
        let answer = builder.clone().build().unwrap().route(&request.clone().with_method(method));
        assert!(matches!(answer, Err(RequestError::Overflow(_))), "{answer:?}");
    }
    builder.set_max_cost(2e7);
    let route = builder.build().unwrap().route(&request).unwrap().into_route().unwrap();
    assert_eq!(route.cost(), 1e7 + 57.0);
}

#[test]
fn a_doorstep_in_a_blocked_cell_attaches_on_its_own_side_of_the_wall() {
    // Cells of 6 m. The hut blocks the cell at x = 12, and its door faces west, away from the
    // nearer sample at x = 18.
    let mut terrain =
        Terrain::builder(Heightfield::flat(5, 1).unwrap()).cell_size(6.0).build().unwrap();
    terrain.add_occluder(OrientedBox::new([14.0, 1.5, 0.0], [1.5, 3.0, 5.0])).unwrap();
    let mut builder = World::builder();
    builder.set_terrain(terrain);
    let hut = WaypointGraph::builder().waypoints([[14.0, 0.0, 0.0]]).build().unwrap();
    let hut = LinkEnd::On(builder.add_graph("hut", hut).unwrap(), Vec3::X * 14.0);
    builder.add_link(Link::new(LinkKind::Door, Vec3::X * 13.0, hut));

    let answer = builder.build().unwrap().route(&Request::new([0.0, 0.0], Vec3::X * 14.0)).unwrap();
    let route = answer.route().unwrap();
    assert_eq!(route.points(), [0.0, 6.0, 13.0, 14.0].map(|x| Vec3::X * x));
    assert_eq!(route.legs().iter().map(|leg| leg.cost).collect::<Vec<_>>(), [13.0, 1.0]);
}

#[test]
fn a_raycast_stops_at_the_first_closed_cell() {
    let world = Sketch::ascii(&[
        ".....", //
        "...#.",
    ])
    .world();
    let cast = |from: [f32; 2], to: [f32; 2]| world.raycast(from, to, &Agent::new()).unwrap();
    assert_eq!(cast([0.2, 0.3], [4.0, -0.2]), None);
    assert_eq!(cast([0.0, 1.0], [4.0, 1.0]), Some(Vec3::new(2.5, 0.0, 1.0)));
    assert_eq!(cast([0.0, 0.0], [9.0, 0.0]), Some(Vec3::new(4.5, 0.0, 0.0)));
    assert_eq!(cast([3.0, 1.0], [0.0, 1.0]), Some(Vec3::new(3.0, 0.0, 1.0)));
}

#[test]
fn a_region_with_too_many_portals_for_a_table_is_divided() {
    // A ladder of two rails, each rail one region, so that every waypoint is a portal.
    const RUNGS: u32 = 3000;
    let waypoints = (0..2 * RUNGS).map(|n| [(n / 2) as f32, 0.0, (n % 2) as f32]);
    let edges = (2..2 * RUNGS).map(|n| (n - 2, n)).chain((0..RUNGS).map(|n| (2 * n, 2 * n + 1)));
    let graph = WaypointGraph::builder()
        .waypoints(waypoints)
        .edges(edges)
        .regions((0..2 * RUNGS).map(|n| n % 2));
    let mut builder = World::builder();
    builder.add_graph("rails", graph.build().unwrap()).unwrap();
    let world = builder.build().unwrap();

    let route = world.route(&Request::new([0.0, 0.0], [2999.0, 1.0])).unwrap().into_route();
    assert_eq!(route.unwrap().cost(), 3000.0);
    // Two whole matrices alone would take 72 MB.
    assert!(world.summary().bytes < 8_000_000, "{:?}", world.summary());
}
