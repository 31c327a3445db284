//! Roads laid on terrain.

use wayfold_query::core::Vec3;
use wayfold_query::terrain::{Heightfield, Terrain};
use wayfold_query::waypoint::{Road, WaypointGraph};
use wayfold_query::{Agent, FieldRequest, World};

use crate::parts::*;

fn with_road(terrain: Terrain, road: Road, spacing: f32) -> World {
    let mut builder = on(terrain);
    builder
        .add_road("road", WaypointGraph::builder().roads([road]).build().unwrap(), spacing)
        .unwrap();
    builder.build().unwrap()
}

/// Where one can step between the road and the ground beside it.
fn joined_at(world: &World) -> Vec<f32> {
    let road = world.graph(world.graph_id("road").unwrap()).unwrap();
    let joins = |&(node, at): &(_, Vec3)| {
        let reach = world
            .reach(&FieldRequest::new([at.x, at.z]).with_snap(0.0).with_max_cost(0.5))
            .unwrap();
        reach.node(road.id(), node).is_some_and(|it| it.cost < 0.01)
    };
    let mut places: Vec<_> = road.nodes().filter(joins).map(|(_, at)| at.x).collect();
    places.sort_by(f32::total_cmp);
    places
}

fn highway() -> Road {
    Road::new([[10.0, 0.0, 20.0], [90.0, 0.0, 20.0]]).with_multiplier(0.25)
}

#[test]
fn a_road_joins_at_its_spacing_however_its_waypoints_lie() {
    for road in [highway(), highway().with_spacing(2.0)] {
        assert_eq!(
            joined_at(&with_road(plain(100.0, 1.0), road, 20.0)),
            [10.0, 30.0, 50.0, 70.0, 90.0]
        );
    }
}

#[test]
fn a_route_leaves_the_road_and_goes_across_country() {
    let world = with_road(plain(100.0, 1.0), highway(), 20.0);
    let found = route(&world, [10.0, 15.0], [50.0, 30.0], Agent::new()).unwrap();
    assert_eq!(found.cost(), 5.0 + 0.25 * 40.0 + 10.0);
}

#[test]
fn a_one_way_street_helps_one_way() {
    let world = with_road(plain(100.0, 1.0), highway().one_way(), 20.0);
    let cost = |from, to| route(&world, [from, 20.0], [to, 20.0], Agent::new()).unwrap().cost();
    assert_eq!((cost(10.0, 90.0), cost(90.0, 10.0)), (20.0, 80.0));
}

#[test]
fn bridges_tunnels_and_fords_get_no_joins() {
    let ground = Heightfield::from_fn(101, 41, |x, _| match x {
        28..=32 => -1.0,
        48..=52 => 1.0,
        68..=72 => -0.2,
        _ => 0.0,
    });
    let terrain = Terrain::builder(ground.unwrap()).water_level(-0.1).build().unwrap();
    assert_eq!(
        joined_at(&with_road(terrain, highway(), 10.0)),
        [10.0, 20.0, 40.0, 60.0, 80.0, 90.0]
    );
}

#[test]
fn a_join_does_not_pass_through_a_fence() {
    let fence = block([0.0, 0.0, 19.0], [100.0, 1.0, 19.1]);
    let mut terrain = plain(102.0, 6.0);
    terrain.add_occluder(fence).unwrap();
    let world = with_road(terrain, Road::new([10.0, 90.0].map(|x| Vec3::new(x, 0.0, 18.4))), 20.0);
    let road = world.graph_id("road").unwrap();
    let reaches_road = |z| {
        let reach = world.reach(&FieldRequest::new([48.0, z]).with_max_cost(15.0)).unwrap();
        reach.nodes().any(|it| it.graph == road)
    };
    assert!(reaches_road(12.0) && !reaches_road(24.0));
}

#[test]
fn a_spacing_that_makes_no_sense_is_an_error() {
    let road = WaypointGraph::builder().roads([highway()]).build().unwrap();
    for spacing in [0.0, -1.0, f32::NAN, 1e-9] {
        let error = World::builder().add_road("high", road.clone(), spacing).unwrap_err();
        assert!(error.to_string().starts_with("spacing of graph \"high\""), "{error}");
    }
}
