//! Random maps, wraps, agents and slices.

use wayfold_core::{End, Profile, Random, Vec2, glam::IVec2};
use wayfold_terrain::live::{Budget, LiveReason, LiveRequest, LiveStatus};

use crate::map::Map;

pub(crate) fn random_profile(random: &mut Random) -> Profile {
    let profile = Profile::default().with_radius([0.0, 0.2, 0.5, 0.6, 1.1][random.below(5)]);
    profile.with_clearance([0.0, 0.0, 1.3, 4.0][random.below(4)])
}

#[test]
fn every_answer_is_that_of_dijkstra_as_the_map_changes() {
    let mut statuses = Vec::new();
    for seed in 0..250 {
        let random = &mut Random::new(seed);
        let mut map = Map::random(random);
        let mut grid = map.grid();
        for _ in 0..6 {
            let (profile, [from, to]) =
                (random_profile(random), [0; 2].map(|_| map.any_cell(random)));
            let request = LiveRequest::new(map.center(from), map.center(to)).with_snap(0.0);
            let request = request.with_profile(profile.clone()).with_smooth(false);
            let answer = grid.route(&request, map.game()).unwrap();

            let best = map.dijkstra(from, to, &profile);
            let point = Profile::default().with_radius(0.0);
            let status = match [from, to].map(|end| map.is_open(end, &profile)) {
                [false, _] => LiveStatus::OffWorld(End::Start),
                [_, false] => LiveStatus::OffWorld(End::Goal),
                _ if best.is_some() => LiveStatus::Found,
                _ => LiveStatus::Unreachable(match map.dijkstra(from, to, &point) {
                    Some(_) => LiveReason::Size,
                    None => LiveReason::NoConnection,
                }),
            };
            assert_eq!(answer.status, status, "seed {seed}");
            if let (Some(route), Some(best)) = (answer.route(), best) {
                assert!(
                    (route.cost() - best).abs() <= 2e-4 * best,
                    "seed {seed}: {best} {route:?}"
                );
            }
            if !statuses.contains(&status) {
                statuses.push(status);
            }

            // A block comes or goes, and the grid is told, perhaps from a lap away.
            let corners = [0; 2].map(|_| map.any_cell(random));
            let (min, max) = (corners[0].min(corners[1]), corners[0].max(corners[1]));
            map.blocked.retain(|cell| cell.clamp(min, max) != *cell);
            map.blocked.extend(corners.into_iter().filter(|_| random.chance(0.5)));
            let lap = map.size * IVec2::from(map.wraps) * (seed as i32 % 3 - 1);
            grid.invalidate(map.rect(min + lap).union(map.rect(max + lap))).unwrap();
        }
    }
    assert_eq!(statuses.len(), 5, "{statuses:?}");
}

#[test]
fn no_slicing_and_no_earlier_search_changes_an_answer() {
    for seed in 0..150 {
        let random = &mut Random::new(1000 + seed);
        let map = Map::random(random);
        let mut warm = map.grid();
        for _ in 0..3 {
            let [from, to] =
                [0; 2].map(|_| map.center(map.any_cell(random)) + random.between(-1.0, 1.0));
            let request = LiveRequest::new(from, to)
                .with_profile(random_profile(random))
                .with_partial(random.chance(0.5))
                .with_max_nodes([usize::MAX, 25][random.below(2)]);
            let whole = map.route(&request);
            for slice in [Budget::nodes(1), Budget::queries(1), Budget::new(7, 3)] {
                assert_eq!(map.sliced(&mut map.grid(), &request, slice), whole, "seed {seed}");
            }
            assert_eq!(map.sliced(&mut warm, &request, Budget::new(20, 5)), whole, "seed {seed}");
        }
    }
}

#[test]
fn a_smoothed_route_is_walkable_and_no_dearer_and_joins_the_exact_points() {
    let (mut wraps, mut gain) = (0, 0.0);
    for seed in 0..400 {
        let random = &mut Random::new(2000 + seed);
        let (map, profile) = (Map::random(random), random_profile(random));
        let nudge = [0.0, 0.24][random.below(2)];
        let ends = [0; 2].map(|_| {
            map.center(map.any_cell(random))
                + Vec2::from([0; 2].map(|_| random.between(-nudge, nudge)))
        });
        let request =
            LiveRequest::new(ends[0], ends[1]).with_profile(profile.clone()).with_snap(0.0);
        let mut grid = map.grid();
        let Ok(route) = grid.route(&request, map.game()).unwrap().into_route() else { continue };
        let points = route.points();
        assert!(points[0] == ends[0] && points[points.len() - 1].distance(ends[1]) < 1e-5);
        assert!(!grid.is_stale(&route, map.game()), "seed {seed}");

        let (kept, cost) = map.walk(&route, &profile);
        let needed = ends.iter().map(|end| map.distance(end.as_dvec2()));
        let needed = needed.fold(f64::from(profile.radius), f64::min);
        assert!(kept > 0.0 && kept > needed - 1e-3, "seed {seed}: it keeps {kept} of {needed}");
        assert!((route.cost() - cost).abs() <= 0.02 * cost, "seed {seed}: {cost} {route:?}");
        for wrap in route.wraps() {
            assert!(points[wrap.point + 1].distance(points[wrap.point] + wrap.shift) < 1e-4);
        }
        assert!(route.lines().all(|(_, line)| grid.area().distance_to(line[0]) == 0.0));
        wraps += route.wraps().len();

        if nudge == 0.0 {
            let plain = map.route(&request.with_smooth(false)).into_route().unwrap();
            assert!(route.cost() <= plain.cost() * (1.0 + 1e-7), "seed {seed}");
            gain += plain.cost() - route.cost();
        }
    }
    assert!(wraps > 20 && gain > 10.0, "{wraps} wraps, and {gain} gained");
}

#[test]
fn a_line_is_clear_just_when_every_point_of_it_keeps_the_radius() {
    for seed in 0..300 {
        let random = &mut Random::new(3000 + seed);
        let map = Map::random(random);
        let from = map.center(map.any_cell(random)) + random.between(-0.2, 0.2);
        let to = from + Vec2::from([0; 2].map(|_| random.between(-6.0, 6.0)));
        let radius = random.between(0.05, 1.0);
        let along = (0..=200).map(|at| map.distance(from.lerp(to, at as f32 / 200.0).as_dvec2()));
        let spare = along.fold(f64::INFINITY, f64::min) - f64::from(radius);
        let is_clear = map.grid().is_clear(from, to, radius, map.game()).unwrap();
        assert!(if is_clear { spare > -1e-4 } else { spare < 0.03 }, "seed {seed}: {spare}");
    }
}
