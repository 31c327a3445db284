//! Graphs whose edges are given: by hand, as roads, or as arcs.

use wayfold_core::{AreaId, Graph, LinkKind, NodeId, Placement, Vec3, dump_graph};
use wayfold_waypoint::{Building, Connection, Entrance, Mesh, Road, WaypointEdge, WaypointGraph};

fn pair() -> wayfold_waypoint::WaypointGraphBuilder {
    WaypointGraph::builder().waypoints([Vec3::ZERO, Vec3::X * 2.0])
}

#[test]
fn edges_keep_what_they_were_given() {
    let edge = WaypointEdge::from((0, 1)).with_multiplier(1.5).with_gate("hall").one_way();
    let graph = pair().regions([7, 8]).edge(edge).arcs([(1, 0, 9.0)]).build().unwrap();
    insta::assert_snapshot!(dump_graph(&graph), @r#"
    0 (0, 0, 0) region 7
      -> 1 cost 3 gate "hall"
    1 (2, 0, 0) region 8
      -> 0 cost 9
    "#);
}

#[test]
fn roads_meet_where_they_share_a_point() {
    let high_street = Road::new([[0., 0., 0.], [4., 0., 0.], [6., 0., 0.]]).with_spacing(2.5);
    let lane = Road::new([[4., 0., 0.], [4., 0., 3.]]).one_way().with_area(AreaId(2));
    let graph = WaypointGraph::builder().roads([high_street, lane.with_multiplier(2.0)]).build();
    insta::assert_snapshot!(dump_graph(&graph.unwrap()));
}

#[test]
fn a_placed_building_has_its_own_names_and_entrances() {
    let graph = pair().edge(WaypointEdge::from((0, 1)).with_gate("hall")).build().unwrap();
    let inn = Building::from(graph)
        .with_connection(Connection::new(LinkKind::Door, NodeId(0), NodeId(1)).with_name("cellar"))
        .and_then(|inn| {
            inn.with_entrance(Entrance::new(NodeId(0), Vec3::Z, Vec3::Z).with_door("front"))
        })
        .and_then(|inn| inn.placed(Placement::at([10.0, 0.0, 0.0]).with_yaw(90.0)))
        .unwrap()
        .with_name_prefix("inn_12/");
    assert_eq!(inn.graph().gate_names(), ["inn_12/hall"]);
    assert_eq!(inn.connections()[0].gate(), Some("inn_12/cellar"));
    let entrance = &inn.entrances()[0];
    assert_eq!(entrance.door.as_deref(), Some("inn_12/front"));
    assert!(
        entrance.rim.abs_diff_eq(Vec3::X * 11.0, 1e-5)
            && entrance.outward.abs_diff_eq(Vec3::X, 1e-5)
    );
}

#[test]
fn bad_input_is_named() {
    let messages = [
        pair().edge((0, 2)).build().unwrap_err(),
        pair().waypoints([Vec3::NAN]).build().unwrap_err(),
        pair().regions([0]).build().unwrap_err(),
        pair().arcs([(0, 1, -1.0)]).build().unwrap_err(),
        pair().roads([Road::new([Vec3::ZERO])]).build().unwrap_err(),
        Mesh::new(vec![Vec3::ZERO], vec![[0, 0, 1]]).unwrap_err(),
    ];
    insta::assert_snapshot!(messages.map(|error| error.to_string()).join("\n"));
}
