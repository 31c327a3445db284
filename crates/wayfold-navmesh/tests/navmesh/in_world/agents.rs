//! Followers and crowds.

use wayfold_agent::{Crowd, Follower, Gait, State};
use wayfold_navmesh::core::glam::Vec3Swizzles;
use wayfold_navmesh::core::{Obstacle, Profile, Surface, Vec3};

use super::{Case, rooms_with_a_door, with_obstacle, world_of};

#[test]
fn a_follower_arrives_on_random_levels_and_stays_on_the_floor() {
    let mut arrivals = 0;
    for seed in 0..10 {
        let Case { level, agent, world, pairs, .. } = Case::new(seed, 5);
        let navmesh = level.layer(&agent);
        for [from, to] in pairs {
            let Some(route) =
                world.route(&wayfold_query::Request::new(from, to)).unwrap().route().cloned()
            else {
                continue;
            };
            let mut follower = Follower::new(from, Gait::new(3.0)).unwrap();
            follower.set_goal(to).unwrap();
            for _ in 0..(route.length() * 12.0) as usize + 30 {
                follower.step(&world, 1.0 / 30.0).unwrap();
                let at = follower.position();
                assert!(navmesh.ground(at, agent.max_step, &agent).is_some(), "seed {seed}: {at}");
            }
            assert!(follower.position().distance(to) < 0.05, "seed {seed}: {follower:?}");
            arrivals += 1;
        }
    }
    assert!(arrivals > 20, "{arrivals}");
}

#[test]
fn a_crowd_goes_through_a_door_and_round_a_crate_that_falls_in_its_way() {
    let ((mut world, _), mut crowd) =
        (world_of(rooms_with_a_door(2.5), &Profile::default()), Crowd::new());
    for row in 1..9 {
        let mut follower = Follower::new([3.0, 0.0, row as f32 + 0.5], Gait::new(2.0)).unwrap();
        follower.set_goal([37.0, 0.0, row as f32 + 0.5]).unwrap();
        crowd.add(follower);
    }
    let cart = Vec3::new(15.0, 0.5, 5.0);
    for frame in 0..1500 {
        if frame == 30 {
            world = with_obstacle(&world, Obstacle::circle(cart, 1.0, 1.0));
        }
        crowd.step(&world, 1.0 / 30.0).unwrap();
        for at in crowd.iter().map(|(_, follower)| follower.position()) {
            let from_wall = [[0.0, 3.75], [6.25, 10.0]]
                .map(|[a, b]| at.xz().distance([at.x.clamp(19.9, 20.1), at.z.clamp(a, b)].into()));
            assert!(
                from_wall.iter().all(|&gap| gap > 0.34) && (0.34..9.66).contains(&at.z),
                "{at}"
            );
            assert!(at.xz().distance(cart.xz()) > 1.34, "{at}");
        }
    }
    assert!(crowd.iter().all(|(_, it)| it.state() == State::Arrived && it.position().x > 36.0));
}
