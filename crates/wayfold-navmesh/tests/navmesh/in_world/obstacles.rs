//! Obstacles that carve floors.

use wayfold_navmesh::core::{Body, Obstacle, Random, Vec3};
use wayfold_query::{Agent, Method, Request, RouteCache, World};

use super::{Case, plain_world, route, two_rooms, with_obstacle};
use crate::level::{Level, slab};
use crate::random_levels::seeds;

fn barrel(random: &mut Random) -> Obstacle {
    let [x, z] = [(); 2].map(|()| random.between(-8.0, 8.0));
    Obstacle::circle([x, 0.8, z], random.between(0.2, 1.5), 3.0)
}

#[test]
fn a_crate_in_a_hall_is_gone_round() {
    let (world, _) = plain_world(&Level::of([slab([0.0, 8.0], [0.0, 8.0], 0.0)]));
    let world = with_obstacle(&world, Obstacle::circle([4.0, 0.25, 4.0], 0.25, 0.5));
    let length = route(&world, [1.0, 0.0, 4.0], [7.0, 0.0, 4.0]).length();
    assert!((6.14..6.17).contains(&length), "{length}");
}

/// The landmarks stay, so a cost that fell would show as a route that is not the best.
#[test]
fn routes_stay_exact_and_clear_while_obstacles_come_move_and_go() {
    let mut checked = 0;
    for seed in seeds().take(16) {
        let Case { agent, mut world, pairs, mut random, .. } = Case::new(seed, 12);
        let (bare, mut ids, mut cache) = (world.clone(), Vec::new(), RouteCache::new(1 << 20));
        let request = |[from, to]: [Vec3; 2]| Request::new(from, to);
        let units = |world: &World, request: &Request| {
            world.route(request).unwrap().route().map(|it| it.units())
        };
        for _ in 0..6 {
            let mut edit = world.edit();
            match ids.last().filter(|_| random.chance(0.4)) {
                Some(&id) => edit.set_obstacle(id, barrel(&mut random)).unwrap(),
                None => ids.push(edit.add_obstacle(barrel(&mut random)).unwrap()),
            }
            let (next, report) = edit.commit().unwrap();
            assert!(!report.dropped_landmarks);
            for request in pairs.iter().copied().map(request) {
                let answer = next.route(&request).unwrap();
                let best = units(&next, &request.clone().with_method(Method::Dijkstra));
                assert_eq!(answer.route().map(|it| it.units()), best, "seed {seed}");
                assert_eq!(
                    cache.route(&next, &request).unwrap().route().map(|it| it.units()),
                    best
                );
                let body = Body::new(agent.radius - 0.01, agent.height - 0.1);
                let is_hit = |points: &[Vec3]| {
                    let hits = |step: &[Vec3]| {
                        next.obstacles().any(|(_, it)| it.blocks(body, step[0], step[1]))
                    };
                    points.windows(2).any(hits)
                };
                assert!(
                    answer.route().iter().all(|it| !is_hit(it.points())),
                    "seed {seed}: {answer:?}"
                );
                for smooth in [true, false] {
                    let old =
                        world.route(&request.clone().with_smooth(smooth)).unwrap().route().cloned();
                    let is_missed = |old: &wayfold_query::Route| {
                        is_hit(old.points()) && !next.is_stale(old, &Agent::new())
                    };
                    assert!(!old.iter().any(is_missed), "seed {seed}");
                }
                checked += usize::from(best.is_some());
            }
            world = next;
        }
        let mut edit = world.edit();
        ids.into_iter().for_each(|id| assert!(edit.remove_obstacle(id)));
        let (cleared, _) = edit.commit().unwrap();
        for request in pairs.iter().copied().map(request) {
            assert_eq!(units(&cleared, &request), units(&bare, &request), "seed {seed}");
        }
    }
    assert!(checked > 300, "{checked}");
}

#[test]
fn an_obstacle_beside_a_route_leaves_it_valid() {
    let mut checked = 0;
    for seed in seeds().take(12) {
        let Case { world, pairs, .. } = Case::new(seed, 20);
        // It is near enough for every step to be looked at, and too high to be in any way.
        let later = with_obstacle(&world, Obstacle::circle([0.0, 30.0, 0.0], 1.0, 1.0));
        for ([from, to], smooth) in pairs.into_iter().zip([true, false].into_iter().cycle()) {
            let Some(route) =
                world.route(&Request::new(from, to).with_smooth(smooth)).unwrap().route().cloned()
            else {
                continue;
            };
            assert_eq!(later.blockage(&route, &Agent::new()), Ok(None), "seed {seed}: {route:?}");
            checked += 1;
        }
    }
    assert!(checked > 80, "{checked}");
}

#[test]
fn an_obstacle_changes_only_the_regions_near_it_and_can_close_a_doorway() {
    let (world, _) = plain_world(&Level::of([slab([0.0, 160.0], [0.0, 160.0], 0.0)]));
    let mut edit = world.edit();
    edit.add_obstacle(Obstacle::circle([80.0, 0.5, 80.0], 0.5, 1.0)).unwrap();
    assert!((1..=5).contains(&edit.commit().unwrap().1.regions.len()));

    let (world, _) = plain_world(&two_rooms(1.5));
    let world = with_obstacle(&world, Obstacle::circle([20.0, 0.5, 5.0], 0.3, 1.0));
    let request = Request::new([2.0, 0.0, 2.0], [38.0, 0.0, 2.0]);
    assert!(world.route(&request).unwrap().route().is_none());
    assert!(
        world.route(&request.with_agent(Agent::new().with_radius(0.2))).unwrap().route().is_some()
    );
}
