//! `World::check`.

use wayfold_query::core::{LinkKind, Placement};
use wayfold_query::link::{Gate, Link, LinkEnd};
use wayfold_query::waypoint::{Building, GenerateSettings, Road, WaypointEdge, WaypointGraph};
use wayfold_query::{Agent, BuildError, Problem, World, WorldBuilder};

use crate::parts::*;

fn lines(builder: WorldBuilder, agent: &Agent) -> Vec<String> {
    builder.build().unwrap().check(agent).unwrap().iter().map(ToString::to_string).collect()
}

#[test]
fn a_sound_level_has_no_findings_whatever_its_roofs_tables_and_shut_gates() {
    let mut builder = on(plain(40.0, 1.0));
    builder.place("inn", &inn(1.2), Placement::at([20.0, 0.0, 20.0]).with_yaw(10.0)).unwrap();
    builder.set_gate("inn/front", Gate::SHUT);
    assert_eq!(lines(builder.clone(), &Agent::new()), [""; 0]);
    assert_eq!(lines(builder, &of_radius(0.55)), [""; 0]);
    assert_eq!(lines(World::builder(), &Agent::new()), [""; 0]);
}

#[test]
fn a_door_that_is_locked_under_the_wrong_name_is_a_finding() {
    let mut builder = on(plain(40.0, 1.0));
    builder.place("inn", &inn(1.2), Placement::at([20.0, 0.0, 20.0])).unwrap();
    builder.set_gate("front", Gate::SHUT);
    builder.set_gate("for_later", Gate::OPEN);
    assert_eq!(lines(builder, &Agent::new()), ["no link, edge or door has the gate \"front\""]);
}

#[test]
fn each_generated_room_that_cannot_be_reached_is_one_finding() {
    let mut vault = room(1.0);
    vault.extend([
        block([-4.0, -0.5, -4.0], [4.0, 0.0, 4.0]),
        block([-1.0, 0.0, -4.0], [1.0, 3.0, -3.8]),
    ]);
    let vault = Building::generate(solid(&vault), &[], &GenerateSettings::default()).unwrap();
    let mut builder = on(plain(60.0, 1.0));
    builder.place("sound", &inn(1.2), Placement::at([10.0, 0.0, 20.0])).unwrap();
    builder.place("raised", &inn(1.2), Placement::at([30.0, 1.0, 20.0])).unwrap();
    builder.place("vault", &vault, Placement::at([50.0, 0.0, 20.0])).unwrap();
    let findings = builder.build().unwrap().check(&Agent::new()).unwrap();
    assert_eq!(findings.len(), 2, "{findings:?}");
    for (finding, (name, x, y)) in
        findings.iter().zip([("raised", 30.0, 1.0), ("vault", 50.0, 0.0)])
    {
        assert!(
            matches!(&finding.problem, Problem::UnreachableRoom { graph, .. } if graph == name)
        );
        assert!(finding.position.unwrap().distance([x, y, 20.0].into()) < 4.0);
    }
}

#[test]
fn waypoints_in_their_own_walls_in_others_and_in_occluders_are_listed() {
    let points = [[10.0, 0.0, 10.0], [13.9, 0.0, 10.0], [20.0, 0.0, 10.0], [25.0, 0.0, 10.0]];
    let walls = solid(&room(2.0)).placed(Placement::at([10.0, 0.0, 10.0])).unwrap();
    let graph = WaypointGraph::builder().waypoints(points).edges([(0, 1), (1, 2), (2, 3)]);
    let mut terrain = plain(30.0, 1.0);
    terrain.add_occluder(block([19.0, 0.0, 9.0], [21.0, 2.0, 11.0])).unwrap();
    let mut builder = on(terrain);
    builder.add_structure("house", graph.geometry(walls).build().unwrap()).unwrap();
    builder.add_structure("pillar", bare(&[block([24.0, 0.0, 9.0], [26.0, 2.0, 11.0])])).unwrap();
    builder.add_link(Link::new(LinkKind::Door, [10.0, 0.0, 3.0], points[0]));
    let expected = [
        "at 13.9,0,10: waypoint 1 of \"house\" is in a wall",
        "at 20,0,10: waypoint 2 of \"house\" is in a wall",
        "at 25,0,10: waypoint 3 of \"house\" is in a wall",
        "at 20,0,10: a room of \"house\", with 2 waypoints, is unreachable",
    ];
    assert_eq!(lines(builder, &Agent::new()), expected);
}

#[test]
fn a_lenient_build_lists_every_loose_link_and_the_blocked_ones() {
    let mut terrain = plain(20.0, 1.0);
    terrain.add_occluder(block([4.5, 0.0, 4.5], [5.5, 2.0, 5.5])).unwrap();
    let (blocked, mut builder) = (terrain.node(5, 5), World::builder());
    let ground = builder.set_terrain(terrain);
    builder.add_link(Link::new(LinkKind::Ladder, [2.0, 0.0, 2.0], [2.0, 9.0, 2.0]).with_name("up"));
    builder.add_link(Link::new(LinkKind::Jump, [50.0, 0.0, 2.0], [2.0, 0.0, 2.0]));
    builder.add_link(Link::new(LinkKind::Jump, [9.0, 0.0, 9.0], LinkEnd::Node(ground, blocked)));
    assert!(matches!(builder.clone().build(), Err(BuildError::LooseLink { .. })));
    builder.set_lenient(true);
    let expected = [
        "at 2,9,2: the `to` end of link \"up\" attaches to nothing",
        "at 50,0,2: the `from` end of link 1 attaches to nothing",
        "at 5,0,5: the `to` end of link 2 is attached to a blocked node",
    ];
    assert_eq!(lines(builder, &Agent::new()), expected);
}

#[test]
fn a_pit_is_one_trap_for_those_who_cannot_climb_out() {
    let pit = WaypointGraph::builder().waypoints([4.0, 8.0, 12.0].map(|x| [x, -5.0, 4.0]));
    let pit = pit.edge((0, 1)).edge(WaypointEdge::from((1, 2)).one_way());
    let mut builder = on(plain(20.0, 1.0));
    builder.add_graph("pit", pit.build().unwrap()).unwrap();
    for x in [4.0, 12.0] {
        builder.add_link(Link::new(LinkKind::Drop, [x, 0.0, 4.0], [x, -5.0, 4.0]).one_way());
    }
    builder.add_link(Link::new(LinkKind::Ladder, [12.0, -5.0, 4.0], [12.0, 0.0, 4.0]));
    assert_eq!(lines(builder.clone(), &Agent::new()), [""; 0]);
    let agent = Agent::new().forbid(LinkKind::Ladder);
    let trap = "at 4,-5,4: a one-way trap in \"pit\" can be entered and never left";
    assert_eq!(lines(builder.clone(), &agent), [trap]);
    let room = "at 8,-5,4: a room of \"pit\", with 3 waypoints, is unreachable";
    assert_eq!(lines(builder, &agent.with_max_drop(1.0)), [room]);
}

#[test]
fn without_a_terrain_the_main_part_is_the_largest_with_its_gates_open() {
    let gated = |ends: (u32, u32)| WaypointEdge::from(ends).with_gate("hall");
    let graph = WaypointGraph::builder().waypoints((0..7).map(|x| [x as f32, 0.0, 0.0]));
    let graph = graph.edges([(0, 1), (1, 2)]).edges([(3, 4), (4, 5), (5, 6)].map(gated));
    let mut builder = World::builder();
    builder.add_graph("keep", graph.build().unwrap()).unwrap();
    let room = "at 1,0,0: a room of \"keep\", with 3 waypoints, is unreachable";
    assert_eq!(lines(builder, &Agent::new()), [room]);
}

#[test]
fn each_cut_in_a_road_is_a_finding() {
    let mut terrain = plain(40.0, 1.0);
    for x in [10.0, 30.0] {
        terrain.add_occluder(block([x, 0.0, 18.0], [x + 0.02, 2.0, 22.0])).unwrap();
    }
    let (mut builder, road) = (on(terrain), Road::new([[2.0, 0.0, 20.0], [38.0, 0.0, 20.0]]));
    builder.add_road("lane", WaypointGraph::builder().roads([road]).build().unwrap(), 4.0).unwrap();
    let found = lines(builder, &Agent::new());
    assert!(
        found.len() == 2 && found.iter().all(|it| it.contains("road \"lane\" is cut by")),
        "{found:?}"
    );
}

#[test]
fn a_door_link_in_the_open_shuts_nothing() {
    let mut builder = on(plain(40.0, 1.0));
    builder.add_link(
        Link::new(LinkKind::Door, [9.0, 0.0, 9.0], [11.0, 0.0, 9.0])
            .with_name("idle")
            .with_gate("idle"),
    );
    assert_eq!(
        lines(builder, &Agent::new()),
        ["at 10,0,9: link \"idle\" shuts nothing: one can walk past it"]
    );
}
