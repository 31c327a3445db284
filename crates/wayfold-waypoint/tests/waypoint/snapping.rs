//! The nearest waypoint, walls between points, and straight walks.

use wayfold_core::{Graph, NodeId, Probe, Snap, Surface, Vec3};
use wayfold_waypoint::{BakeSettings, WaypointGraph};

use crate::parts::*;

fn storeys() -> WaypointGraph {
    let row = |y: f32| (0..5u8).map(move |x| [f32::from(x), y, 0.0]);
    WaypointGraph::builder()
        .geometry(geometry([0.0, 3.0].map(|y| slab([-0.5, 4.5], y, [-0.5, 0.5]))))
        .waypoints(row(0.0).chain(row(3.0)))
        .bake(&BakeSettings::default())
        .unwrap()
}

/// Two rooms with a gap 1 m wide between them, and a waypoint near the gap on one side only.
fn rooms() -> WaypointGraph {
    let floor = slab([-9.0, 9.0], 0.0, [-9.0, 9.0]);
    WaypointGraph::builder()
        .geometry(geometry(wall_with_gap(9.0, [-0.5, 0.5]).into_iter().chain([floor])))
        .waypoints([[-8.0, 0.0, 0.0], [1.5, 0.0, 0.0], [8.0, 0.0, 0.0], [-8.0, 0.0, 7.0]])
        .bake(&BakeSettings::default())
        .unwrap()
}

#[test]
fn a_point_between_storeys_comes_down_though_the_floor_above_is_nearer() {
    let snap = storeys().nearest(&Probe::new([4.0, 1.8, 0.0], 2.0));
    assert_eq!(snap, Some(Snap::new(NodeId(4), Vec3::X * 4.0)));
    assert_eq!(storeys().nearest(&Probe::new([4.0, 2.5, 0.0], 2.0)), None);
    assert_eq!(storeys().nearest(&Probe::new([4.0, 3.0, 0.0], 0.0)).unwrap().node, NodeId(9));
}

#[test]
fn a_point_never_joins_a_waypoint_behind_a_wall() {
    let graph = WaypointGraph::builder()
        .geometry(geometry([block([2.49, 0.0, -1.0], [2.51, 3.0, 3.0])]))
        .waypoints([[0., 0., 0.], [3., 0., 0.], [0., 0., 4.], [3., 0., 4.]])
        .edges([(0, 2), (2, 3), (3, 1)])
        .build()
        .unwrap();
    let start = Vec3::X * 2.0;
    assert_eq!(graph.nearest(&Probe::new(start, 2.5)), Some(Snap::new(NodeId(0), Vec3::ZERO)));
    assert_eq!(graph.nearest(&Probe::new(start, 1.5)), None);
    assert!(graph.obstructs([start, Vec3::X * 3.0], &agent(0.4)));
    assert!(!graph.obstructs([start, Vec3::ZERO], &agent(0.4)));
}

#[test]
fn a_deck_or_a_tunnel_takes_only_the_points_that_are_at_its_level() {
    for y in [3.0, -3.0] {
        let graph = WaypointGraph::builder()
            .waypoints((0..11u8).map(|x| [f32::from(x), y, 5.0]))
            .edges((0..10).map(|node| (node, node + 1)))
            .build()
            .unwrap();
        assert_eq!(graph.nearest(&Probe::new([5.0, 0.0, 5.0], 2.0)), None);
        assert_eq!(graph.nearest(&Probe::new([5.0, y, 5.0], 0.0)).unwrap().node, NodeId(5));
    }
}

#[test]
fn a_point_on_a_floor_stays_there_and_joins_a_far_waypoint_even_from_against_a_wall() {
    let point = Vec3::new(-0.15, 0.0, 2.0);
    assert_eq!(rooms().nearest(&Probe::new(point, 0.0)), Some(Snap::new(NodeId(0), point)));
}

#[test]
fn an_agent_is_not_snapped_through_a_gap_too_narrow_for_it() {
    let node = |radius| {
        let agent = agent(radius);
        rooms().nearest(&Probe::new([-0.6, 0.0, 0.0], 0.5).with_profile(&agent)).unwrap().node
    };
    assert_eq!([node(0.4), node(0.9)], [NodeId(1), NodeId(0)]);
}

#[test]
fn the_walls_of_other_graphs_are_honoured() {
    let is_clear = |_: Vec3, to: Vec3| to.x < 0.0;
    let probe = Probe::new([-0.6, 0.0, 0.0], 0.5).with_sight(&is_clear);
    assert_eq!(rooms().nearest(&probe).unwrap().node, NodeId(0));
}

#[test]
fn a_waypoint_that_the_agent_cannot_leave_comes_last() {
    let builder = WaypointGraph::builder().waypoints([0.0, 1.0, 2.0].map(|x| Vec3::X * x));
    let graph = builder.edge((1, 2)).build().unwrap();
    let node = |x, within| graph.nearest(&Probe::new(Vec3::X * x, within)).unwrap().node.0;
    assert_eq!([node(0.1, 2.0), node(0.1, 0.5), node(0.0, 2.0)], [1, 0, 0]);
}

#[test]
fn a_straight_walk_stops_a_radius_from_a_wall_and_at_the_rim_of_the_floor() {
    let walk = |from: [f32; 3], to: [f32; 3]| rooms().raycast(from.into(), to.into(), &agent(0.4));
    assert_eq!(walk([-3.0, 0.0, 0.0], [3.0, 0.0, 0.0]), None);
    let at_wall = walk([-3.0, 0.0, 2.0], [3.0, 0.0, 2.0]).unwrap();
    assert!(at_wall.abs_diff_eq(Vec3::new(-0.5, 0.0, 2.0), 0.01), "{at_wall}");
    let at_rim = walk([3.0, 0.0, 2.0], [30.0, 0.0, 2.0]).unwrap();
    assert!(at_rim.abs_diff_eq(Vec3::new(9.0, 0.0, 2.0), 0.01), "{at_rim}");
    assert!(walk([3.0, 0.0, 2.0], [f32::NAN; 3]).is_some());
}

#[test]
fn a_straight_walk_does_not_step_up_into_a_ceiling_that_it_began_under() {
    let (floor, dais) = (slab([-5.0, 5.0], 0.0, [-5.0, 5.0]), slab([0.0, 5.0], 0.3, [-5.0, 5.0]));
    // The beam is beside the line, 2 m over the floor and 1.7 m over the dais.
    let beam = block([-5.0, 2.0, 0.2], [0.0, 2.2, 0.4]);
    let graph = WaypointGraph::builder().geometry(geometry([floor, dais, beam])).build().unwrap();
    let (from, to) = (Vec3::X * -2.0, Vec3::new(2.0, 0.3, 0.0));
    assert!(graph.raycast(from, to, &agent(0.4)).is_some_and(|stop| stop.x <= 0.0));
    assert_eq!(graph.raycast(from, to, &agent(0.4).with_height(1.6)), None);
}

#[test]
fn a_straight_walk_does_not_arrive_on_another_storey() {
    let stop = storeys().raycast(Vec3::ZERO, Vec3::new(4.0, 3.0, 0.0), &agent(0.4));
    assert_eq!(stop, Some(Vec3::X * 4.0));
}

#[test]
fn waypoints_in_and_against_walls_are_listed() {
    let graph = WaypointGraph::builder()
        .geometry(geometry([block([0.0; 3], [4.0; 3])]))
        .waypoints([[2.0, 0.0, 2.0], [-0.2, 0.0, 2.0], [-0.5, 0.0, 2.0], [2.0, 4.0, 2.0]])
        .build()
        .unwrap();
    assert_eq!(graph.waypoints_in_walls(&agent(0.4)), [NodeId(0), NodeId(1)]);
}
