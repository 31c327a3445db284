//! What is said of a goal that cannot be reached, and how near a partial route gets.

use wayfold_query::core::{AreaId, Obstacle, OrientedBox, Placement, Vec3};
use wayfold_query::link::Gate;
use wayfold_query::navmesh::Floors;
use wayfold_query::waypoint::Mesh;
use wayfold_query::{Reason, Request, Status, World};

use crate::parts::*;

/// A wall at x = 20 with openings of 1.2 m at z = 10, and of 1.6 m at z = 30.
fn pierced() -> World {
    let mut terrain = plain(40.0, 1.0);
    for [from, to] in [[-1.0, 9.4], [10.6, 29.2], [30.8, 41.0]] {
        terrain.add_occluder(block([19.8, 0.0, from], [20.2, 3.0, to])).unwrap();
    }
    on(terrain).build().unwrap()
}

#[test]
fn a_goal_where_only_a_smaller_agent_fits_is_unreachable_for_size() {
    let mut terrain = plain(40.0, 1.0);
    for z in [17.5, 21.5] {
        terrain.add_occluder(block([15.0, 0.0, z], [35.0, 2.0, z + 1.0])).unwrap();
    }
    let (world, request) = (on(terrain).build().unwrap(), Request::new([5.0, 20.0], [25.0, 20.0]));
    assert_eq!(world.reachable(&request).unwrap(), Status::Found);
    assert_eq!(
        world.reachable(&request.with_agent(of_radius(2.0))).unwrap(),
        Status::Unreachable(Reason::Size)
    );
}

#[test]
fn the_narrowest_place_is_on_the_widest_way_and_its_radius_passes() {
    let (world, request) = (pierced(), Request::new([5.0, 10.0], [35.0, 10.0]));
    let narrows =
        world.hindrance(&request.clone().with_agent(of_radius(1.0))).unwrap().narrowest.unwrap();
    assert!(
        narrows.point.distance(Vec3::new(20.0, 0.0, 30.0)) < 0.3 && narrows.radius > 0.75,
        "{narrows}"
    );
    assert_eq!(
        world.reachable(&request.with_agent(of_radius(narrows.radius))).unwrap(),
        Status::Found
    );
}

#[test]
fn obstacles_that_are_in_the_way_are_named_and_a_partial_route_ends_at_them() {
    let (world, ids) = edited(&pierced(), |edit| {
        [[20.0, 10.0], [20.0, 30.0], [5.0, 30.0]]
            .map(|[x, z]| edit.add_obstacle(Obstacle::circle([x, 0.5, z], 0.9, 1.0)).unwrap())
    });
    let request = Request::new([5.0, 5.0], [22.0, 18.0]);
    assert_eq!(world.hindrance(&request).unwrap().obstacles, [ids[0]]);
    let answer = world.route(&request.with_partial(true)).unwrap();
    let end = *answer.partial().unwrap().points().last().unwrap();
    assert!(end.distance(Vec3::new(20.0, 0.0, 10.0)) < 3.0, "{end}");
}

#[test]
fn a_partial_route_ends_at_the_shut_door_and_not_on_the_storey_below() {
    let treads = (0..15u8)
        .map(f32::from)
        .map(|at| block([0.3 * at, 0.0, -1.0], [4.5, 0.2 * (at + 1.0), 1.0]));
    let boxes: Vec<_> = treads
        .chain([
            block([-4.0, -0.2, -5.0], [20.0, 0.0, 5.0]),
            block([4.5, 2.8, -1.0], [18.0, 3.0, 1.0]),
        ])
        .collect();
    let leaf = Mesh::from_box(&block([7.0, 3.0, -1.0], [7.1, 5.0, 1.0])).unwrap();
    let mut builder = World::builder();
    builder
        .place(
            "house",
            &Floors::builder().geometry(&solid(&boxes)).door("loft", &leaf).bake().unwrap().into(),
            Placement::IDENTITY,
        )
        .unwrap();
    builder.set_gate("house/loft", Gate::SHUT);
    let request = Request::new([15.0, 0.0, 3.0], [16.0, 3.0, 0.0]).with_partial(true);
    let answer = builder.build().unwrap().route(&request).unwrap();
    let end = *answer.partial().unwrap().points().last().unwrap();
    assert!(end.y > 2.9 && (6.4..7.0).contains(&end.x), "{end}");
}

#[test]
fn the_radius_that_passes_counts_no_open_door_and_all_that_a_navmesh_was_shrunk_by() {
    let walls = [-1.0, 1.0].map(|side| OrientedBox::new([0.0, 1.5, 1.75 * side], [0.2, 3.0, 2.5]));
    let level = solid(&[block([-10.0, -0.2, -3.0], [10.0, 0.0, 3.0]), walls[0], walls[1]]);
    let leaf = Mesh::from_box(&block([0.1, 0.0, -0.6], [0.15, 2.1, 0.6])).unwrap();
    let with_door = Floors::builder().geometry(&level).door("door", &leaf).bake().unwrap();
    let strip = |[left, right]: [f32; 2], half: f32| {
        let corners = [[left, -half], [left, half], [right, half], [right, -half]];
        (corners.map(|[x, z]| Vec3::new(x, 0.0, z)), AreaId::GROUND)
    };
    let strips = [strip([-10.0, 0.0], 1.0), strip([0.0, 5.0], 0.1), strip([5.0, 10.0], 1.0)];
    for floors in [with_door, Floors::from_navmesh(strips, 0.4).unwrap()] {
        let mut builder = World::builder();
        builder.add_floors("level", floors).unwrap();
        let request = Request::new([-8.0, 0.0, 0.0], [8.0, 0.0, 0.0]).with_agent(of_radius(0.6));
        let narrows = builder.build().unwrap().hindrance(&request).unwrap().narrowest.unwrap();
        assert!((0.47..=0.5).contains(&narrows.radius), "{narrows}");
    }
}
