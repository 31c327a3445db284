//! The questions other than routes.

use std::collections::BTreeSet;

use wayfold_navmesh::core::{Obstacle, Profile, Vec3};
use wayfold_query::{Agent, FieldRequest, Obstruction, Request};

use super::{Case, plain_world, rooms_with_a_door, two_rooms, with_obstacle, world_of};
use crate::level::{Level, slab};

#[test]
fn fields_reaches_and_matrices_cost_what_routes_do() {
    for seed in 0..8 {
        let Case { world, pairs, .. } = Case::new(seed, 10);
        let world = with_obstacle(&world, Obstacle::circle([1.0, 0.5, 1.0], 1.0, 3.0));
        let (hub, others) = (pairs[0][0], Vec::from_iter(pairs.iter().map(|pair| pair[1])));
        let field = world.field(&FieldRequest::new(hub)).unwrap();
        let reach = world.reach(&FieldRequest::new(hub)).unwrap();
        let matrix = world.cost_matrix(others.clone(), [hub], &Agent::new()).unwrap();
        for (at, &other) in others.iter().enumerate() {
            let units = |from, to| {
                world.route(&Request::new(from, to)).unwrap().route().map(|it| it.units())
            };
            assert_eq!(
                field.route(other).unwrap().route().map(|it| it.units()),
                units(other, hub),
                "seed {seed}"
            );
            assert_eq!(
                reach.route(other).unwrap().route().map(|it| it.units()),
                units(hub, other),
                "seed {seed}"
            );
            assert_eq!(matrix.units(at, 0), units(other, hub), "seed {seed}");
        }
    }
}

#[test]
fn a_field_steers_through_a_door() {
    let (world, _) = world_of(rooms_with_a_door(1.5), &Profile::default());
    let (player, mut wolf) = (Vec3::new(38.0, 0.0, 2.0), Vec3::new(2.0, 0.0, 9.0));
    let field = world.field(&FieldRequest::new(player)).unwrap();
    for _ in 0..400 {
        let sample = field.sample(wolf).unwrap();
        let link =
            sample.next.and_then(|hop| hop.link).filter(|link| link.on.distance(wolf) < 1e-3);
        wolf = link.map_or(wolf.move_towards(sample.aim, 0.2), |link| link.off);
    }
    assert_eq!(wolf, player);
}

#[test]
fn raycast_and_explain_tell_walls_ledges_and_obstacles_apart() {
    let (world, id) = plain_world(&two_rooms(1.5));
    let mut edit = world.edit();
    let barrel = edit.add_obstacle(Obstacle::circle([10.0, 0.5, 8.0], 0.5, 1.0)).unwrap();
    let (world, agent, from) = (edit.commit().unwrap().0, Agent::new(), [10.0, 0.0, 2.0]);
    let stop = world.raycast(from, [30.0, 0.0, 2.0], &agent).unwrap().unwrap();
    assert!(stop.distance(Vec3::new(19.5, 0.0, 2.0)) < 0.02, "{stop}");

    let why = |to: [f32; 3]| {
        world.explain_step(from, to, &agent).unwrap().map(|it| (it.obstruction, it.is_radius))
    };
    assert_eq!(why([15.0, 0.0, 4.0]), None);
    assert_eq!(why([30.0, 0.0, 2.0]), Some((Obstruction::Wall(id), false)));
    assert_eq!(why([19.7, 0.0, 2.0]), Some((Obstruction::Wall(id), true)));
    assert_eq!(why([10.0, 0.0, -3.0]), Some((Obstruction::NoGround, false)));
    assert_eq!(why([10.0, 0.0, 0.2]), Some((Obstruction::NoGround, true)));
    assert_eq!(why([10.0, 0.0, 9.2]), Some((Obstruction::Obstacle(barrel), false)));
    let at = |point: [f32; 3]| world.explain(point, &agent).unwrap().map(|it| it.obstruction);
    assert_eq!([at(from), at([10.0, 0.0, 8.0])], [None, Some(Obstruction::Obstacle(barrel))]);
    assert_eq!(
        [at([19.7, 0.0, 2.0]), at([9.0, 0.0, 0.2])],
        [Obstruction::Wall(id), Obstruction::NoGround].map(Some)
    );
    assert!(world.check(&agent).unwrap().is_empty());
}

#[test]
fn random_points_are_even_by_area_and_reachable() {
    let corridors = [slab([0.0, 30.0], [0.0, 2.0], 0.0), slab([0.0, 30.0], [4.0, 6.0], 0.0)];
    let (world, _) = plain_world(&Level::of(corridors));
    let draw =
        |seed| world.random_point(seed, [15.0, 0.0, 1.0], 10.0, &Agent::new()).unwrap().unwrap();
    let points = Vec::from_iter((0..600).map(draw));
    assert_eq!(
        BTreeSet::from_iter(points.iter().map(|it| it.to_array().map(f32::to_bits))).len(),
        600
    );
    assert!(points.iter().all(|it| (5.0..=25.0).contains(&it.x) && (0.39..=1.61).contains(&it.z)));
    for first in [5.0, 10.0, 15.0, 20.0] {
        let count = points.iter().filter(|it| (first..first + 5.0).contains(&it.x)).count();
        assert!((115..=185).contains(&count), "{count} from {first}");
    }
}

#[test]
fn a_route_may_end_in_range_or_as_near_as_it_can() {
    let (world, _) = plain_world(&two_rooms(0.5));
    let request = Request::new([2.0, 0.0, 2.0], [22.0, 0.0, 2.0]);
    let in_range = world.route(&request.clone().with_range(6.0)).unwrap();
    let partial = world.route(&request.with_partial(true)).unwrap();
    let ends =
        [in_range.route(), partial.partial()].map(|it| it.unwrap().points().last().unwrap().x);
    assert!((16.0..19.6).contains(&ends[0]) && (17.5..19.6).contains(&ends[1]), "{ends:?}");
}

#[test]
fn a_range_counts_the_floor_between_nodes() {
    let (world, _) = plain_world(&Level::of([slab([-5.0, 5.0], [-5.0, 5.0], 0.0)]));
    let length = |from: f32, to: f32, range| {
        let request = Request::new([from, 0.0, 0.0], [to, 0.0, 0.0]).with_range(range);
        world.route(&request).unwrap().into_route().unwrap().length()
    };
    assert!(
        (8.0..8.7).contains(&length(-4.0, 7.0, 3.0))
            && (5.0..7.2).contains(&length(-4.0, 4.0, 3.0))
    );
    assert_eq!(length(0.0, 3.0, 3.5), 0.0);
}
