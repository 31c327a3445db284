//! What a request can ask for, and what it is told when that makes no sense.

use wayfold_query::core::{
    Estimator, Graph, LinkKind, LinkKinds, NodeId, OrientedBox, Profile, Vec3,
};
use wayfold_query::link::{Link, LinkEnd};
use wayfold_query::terrain::{Heightfield, Terrain};
use wayfold_query::waypoint::{WaypointEdge, WaypointGraph};
use wayfold_query::{
    Agent, Estimate, Method, Reason, Request, RequestError, Status, World, WorldBuilder,
};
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
    Request::new([0.0, 0.0], [4.0, 0.0]).with_smooth(false).with_agent(agent)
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
        (across(Agent::new().with_gate_open("toll", true)), "there is no gate named \"toll\""),
        (across(Agent::new().with_radius(f32::NAN)), "radius is NaN"),
        (across(Agent::new().with_radius(9.0)), "at most the terrain's max_clearance, 8 metres"),
        (across(Agent::new().with_max_drop(-1.0)), "max_drop is -1"),
        (plain.clone().with_snap(-1.0), "snap is -1"),
        (plain.clone().with_range(f32::INFINITY), "range is inf"),
        (plain.with_weight(f32::NAN), "weight is NaN"),
        (
            Request::to_any([0.0, 0.0], [Vec3::ZERO; 0]).with_smooth(false),
            "the number of goals is 0",
        ),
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
    let request = Request::new([0.0, 0.0], [59.0, 0.0]).with_smooth(false);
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
    assert!(route.points().is_sorted_by(|a, b| a.x < b.x), "{route:?}");
    assert_eq!(
        route.legs().iter().map(|leg| format!("{:.2}", leg.cost)).collect::<Vec<_>>(),
        ["13.00", "1.00"]
    );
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

    let route = world
        .route(&Request::new([0.0, 0.0], [2999.0, 1.0]).with_smooth(false))
        .unwrap()
        .into_route();
    assert_eq!(route.unwrap().cost(), 3000.0);
    // Two whole matrices alone would take 72 MB.
    assert!(world.summary().bytes < 8_000_000, "{:?}", world.summary());
}

fn flat(columns: u32, rows: u32, cell: f32) -> Terrain {
    Terrain::builder(Heightfield::flat(columns, rows).unwrap()).cell_size(cell).build().unwrap()
}

fn on(terrain: Terrain, waypoints: &[[f32; 3]]) -> WorldBuilder {
    let edges = (1..waypoints.len() as u32).map(|to| (to - 1, to));
    let graph = WaypointGraph::builder().waypoints(waypoints.iter().copied()).edges(edges);
    let mut builder = World::builder();
    builder.set_terrain(terrain);
    builder.add_graph("other", graph.build().unwrap()).unwrap();
    builder
}

#[test]
fn between_two_graphs_a_point_snaps_down_rather_than_up() {
    let graph_at = |deck: f32, y: f32| {
        let world = on(flat(11, 11, 1.0), &[[5.0, deck, 5.0]]).build().unwrap();
        let nearest = world.nearest([5.0, y, 5.0], 2.0, &Agent::new()).unwrap().unwrap();
        nearest.position.y
    };
    assert_eq!([graph_at(3.0, 1.8), graph_at(3.0, 2.7), graph_at(-3.0, -1.2)], [0.0, 3.0, -3.0]);
}

#[test]
fn a_raycast_from_a_road_goes_over_the_terrain_that_it_lies_on() {
    let world = on(flat(32, 16, 1.0), &[[7.0, 0.0, 10.0], [7.0, 3.0, 14.0]]).build().unwrap();
    let cast = |from: [f32; 3]| world.raycast(from, [30.0, 0.0, 10.0], &Agent::new()).unwrap();
    assert_eq!(cast([7.0, 0.0, 10.0]), None);
    assert_eq!(cast([7.0, 3.0, 14.0]), Some(Vec3::new(7.0, 3.0, 14.0)));
}

#[test]
fn an_agent_too_tall_for_a_stub_cannot_use_its_link() {
    let mut terrain = flat(5, 1, 6.0);
    terrain.add_occluder(OrientedBox::new([12.0, 2.2, 0.0], [0.2, 0.2, 6.0])).unwrap();
    terrain.add_occluder(OrientedBox::new([14.0, 2.0, 0.0], [0.2, 4.0, 6.0])).unwrap();
    let mut builder = on(terrain, &[]);
    builder.add_link(Link::new(LinkKind::Door, Vec3::X * 13.5, Vec3::X * 16.0));
    let world = builder.build().unwrap();
    let passes = |height| {
        let request = Request::new([0.0, 0.0], [24.0, 0.0]).with_smooth(false);
        world.reachable(&request.with_agent(Profile::default().with_height(height))).unwrap()
    };
    assert_eq!([passes(2.0), passes(3.0)], [Status::Found, Status::Unreachable(Reason::Size)]);
}

#[test]
fn a_point_does_not_snap_out_through_a_crack() {
    let mut terrain = flat(5, 1, 1.0);
    for z in [-1.01, 1.01] {
        terrain.add_occluder(OrientedBox::new([0.4, 1.0, z], [0.1, 2.0, 2.0])).unwrap();
    }
    let world = World::from_terrain(terrain).unwrap();
    let found = world.nearest([0.0, 0.0], 2.0, &Agent::new()).unwrap().unwrap();
    assert!((found.point.x + 0.05).abs() < 0.01, "{found:?}");
}

#[test]
fn a_drop_falls_to_the_ground_under_its_end() {
    let mut builder = on(flat(5, 1, 1.0), &[[0.0, 3.0, 0.0]]);
    builder.add_link(Link::new(LinkKind::Drop, [0.0, 3.0, 0.0], [4.0, 1.4, 0.0]).one_way());
    let world = builder.build().unwrap();
    let dares = |max_drop| {
        let request = Request::new([0.0, 3.0, 0.0], [2.0, 0.0]).with_smooth(false);
        world.reachable(&request.with_agent(Agent::new().with_max_drop(max_drop)))
            == Ok(Status::Found)
    };
    assert!(dares(3.0) && !dares(2.0));
}

#[test]
fn a_partial_route_gets_nearer_even_when_estimates_say_nothing() {
    let mut builder = Sketch::level(64, 64, |_, _| false).builder();
    builder.add_link(Link::new(LinkKind::Teleporter, Vec3::ZERO, Vec3::Z * 60.0).with_cost(0.0));
    let world = builder.build().unwrap();
    for (method, x) in [(Method::Regions, 15.0), (Method::Regions, 2.0), (Method::Dijkstra, 2.0)] {
        let request = Request::new([30.0, 30.0], [x, 30.0])
            .with_smooth(false)
            .with_method(method)
            .with_partial(true);
        let answer =
            world.route(&request.with_estimate(Estimate::Octile).with_max_nodes(20)).unwrap();
        let end = answer.partial().unwrap().points().last().unwrap();
        assert!(end.distance(Vec3::new(x, 0.0, 30.0)) <= 28.0 - x, "{method:?} ends at {end}");
    }
}

#[test]
fn a_range_never_fails_where_the_bare_goal_is_found() {
    let world = Sketch::ascii(&["...#"]).world();
    for (goal, range) in [([3.0, 0.0, 0.0], 0.5), ([2.0, 1.0, 0.0], 0.5), ([3.0, 0.0, 0.0], 1.0)] {
        let answer = world
            .route(&Request::new([0.0, 0.0], goal).with_smooth(false).with_range(range))
            .unwrap();
        assert_eq!(answer.into_route().unwrap().cost(), 2.0);
    }
}

#[test]
fn a_weight_does_not_make_a_countable_route_overflow() {
    let mut builder = Sketch::ascii(&[&"9".repeat(100)]).builder();
    builder.set_max_cost(1000.0);
    let answer = builder
        .build()
        .unwrap()
        .route(&Request::new([0.0, 0.0], [99.0, 0.0]).with_smooth(false).with_weight(3.0));
    assert_eq!(answer.unwrap().into_route().unwrap().cost(), 891.0);
}

#[test]
fn a_graph_far_away_leaves_costs_fine() {
    let world = on(flat(64, 64, 1.0), &[[5e6, 0.0, 0.0]]).build().unwrap();
    let route = world
        .route(&Request::new([1.0, 1.0], [30.0, 12.0]).with_smooth(false))
        .unwrap()
        .into_route();
    assert!((route.unwrap().cost() - 33.5563).abs() < 1e-4);
    assert!(world.cost_scale().units_per_metre() >= 48.0);
}

#[test]
fn the_euclidean_estimate_is_exact_for_waypoints_between_large_cells() {
    // The best way passes the border of two cells, where rounding to a sample errs the most.
    let graph = WaypointGraph::builder()
        .waypoints([
            [149.0, 50.0, 100.0],
            [149.5, 50.0, 100.0],
            [151.0, 50.0, 100.0],
            [159.2, 50.0, 103.4],
        ])
        .edges([(0, 1), (1, 2), (2, 3)])
        .edge(WaypointEdge::from((0, 2)).with_cost(6.0))
        .regions([0, 1, 0, 0]);
    let mut builder = on(flat(4, 4, 100.0), &[]);
    builder.add_graph("high", graph.build().unwrap()).unwrap();
    let request = Request::new([149.0, 50.0, 100.0], [151.0, 50.0, 100.0])
        .with_smooth(false)
        .with_estimate(Estimate::Euclidean);
    assert_eq!(builder.build().unwrap().route(&request).unwrap().into_route().unwrap().cost(), 2.0);
}

/// The straight line, so many times over.
struct Straight(f64);

impl<G: Graph> Estimator<G> for Straight {
    fn estimate(&self, graph: &G, from: NodeId, to: NodeId) -> f64 {
        self.0 * graph.offset(from, to).length()
    }

    fn is_exact(&self) -> bool {
        self.0 <= 1.0
    }
}

#[test]
fn an_estimator_of_the_users_own_steers_the_search_and_says_whether_it_is_exact() {
    let world = wayfold_scenes::generated::scattered(65).world();
    let request = Request::new([3.0, 4.0], [60.0, 50.0]).with_smooth(false);
    let best = world.route(&request).unwrap().into_route().unwrap().units();
    let [blind, fair, greedy] = [0.0, 0.99, 3.0]
        .map(|it| world.route(&request.clone().with_estimator(Straight(it))).unwrap());
    assert!(blind.expanded > fair.expanded && fair.expanded > greedy.expanded);
    assert_eq!([blind.exact, fair.exact, greedy.exact], [true, true, false]);
    assert_eq!(fair.route().unwrap().units(), best);
    let senseless = world.route(&request.with_estimator(Straight(f64::NAN))).unwrap();
    assert_eq!(senseless.into_route().unwrap().units(), best);
}

#[test]
fn a_weight_above_one_expands_no_more_portals() {
    let world = wayfold_scenes::generated::weighted(257).world();
    let expanded = |weight| {
        let routes = (0..20u8).map(|at| {
            Request::new([12.0 * f32::from(at), 5.0], [250.0 - 9.0 * f32::from(at), 250.0])
        });
        routes.map(|it| world.route(&it.with_weight(weight)).unwrap().expanded).sum::<usize>()
    };
    let exact = expanded(1.0);
    for weight in [1.005, 1.05, 1.1, 1.2, 1.5, 3.0] {
        assert!(expanded(weight) <= exact, "{weight}");
    }
}
