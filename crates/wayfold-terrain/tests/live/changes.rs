//! Forgetting: between searches, and in the middle of one.

use std::task::Poll;

use wayfold_core::glam::{BVec2, IVec2};
use wayfold_core::{Random, Vec2};
use wayfold_terrain::live::{Budget, LiveGrid, LiveRequest, LiveStatus, Rect};

use crate::map::Map;
use crate::promises::random_profile;

#[test]
fn a_route_goes_stale_only_when_it_is_blocked_and_a_change_elsewhere_costs_no_query() {
    let mut map = Map::open(32, 32);
    let mut grid = map.grid();
    let request = LiveRequest::new([0.0, 1.0], [4.0, 1.0]).with_smooth(false);
    let route = grid.route(&request, map.game()).unwrap().into_route().unwrap();

    grid.invalidate(map.rect(IVec2::new(20, 9))).unwrap();
    assert!(!grid.is_stale(&route, |_| unreachable!()));

    map.blocked.push(IVec2::new(2, 1));
    grid.invalidate(map.rect(map.blocked[0])).unwrap();
    assert_eq!([0, 3].map(|from| grid.first_blocked(&route, from, map.game())), [Some(1), None]);
    let cost = grid.route(&request, map.game()).unwrap().into_route().unwrap().cost();
    assert!((cost - 4.8284).abs() < 1e-4);
}

#[test]
fn an_invalidation_reaches_over_both_seams() {
    let map = Map { wraps: BVec2::TRUE, ..Map::open(16, 16) };
    let mut grid = map.grid();
    grid.is_clear([0.0, 0.0], [1.0, 1.0], 0.0, map.game()).unwrap();
    grid.invalidate(Rect::around([-0.5, 15.5], 1.5)).unwrap();
    let known: f32 = grid.known().map(|(rect, _)| rect.size().element_product()).sum();
    assert_eq!(known, 256.0 - 16.0);
}

#[test]
fn an_answer_lasts_for_its_lifetime_and_no_longer() {
    let mut grid = Map::open(8, 8).grid().with_lifetime(3).unwrap();
    let (from, to) = (Vec2::ONE, Vec2::splat(6.0));
    assert!(grid.is_clear(from, to, 0.4, |_| false).unwrap());
    grid.advance(2);
    assert!(grid.is_clear(from, to, 0.4, |_| true).unwrap());
    grid.advance(1);
    assert_eq!(grid.known().count(), 0);
    assert!(!grid.is_clear(from, to, 0.4, |_| true).unwrap());
    assert_eq!(grid.known_distance(from, 9.0), 0.0);
}

#[test]
fn a_search_finishes_though_everything_is_forgotten_after_every_query() {
    for seed in 0..60 {
        let random = &mut Random::new(seed);
        let map = Map::random(random);
        let [from, to] = [0; 2].map(|_| map.center(map.any_cell(random)));
        let request = LiveRequest::new(from, to).with_profile(random_profile(random));
        let mut grid = map.grid();
        let mut query = grid.query(request.clone()).unwrap();
        let answer = (0..5000).find_map(|_| {
            grid.invalidate_all();
            match query.resume(&mut grid, &mut Budget::queries(1), map.game()) {
                Poll::Ready(answer) => answer.ok(),
                Poll::Pending => None,
            }
        });
        assert_eq!(answer.unwrap().into_route(), map.route(&request).into_route(), "seed {seed}");
    }
}

#[test]
fn a_cell_that_is_blocked_between_any_two_slices_is_never_on_the_route() {
    block_between_slices(false);
}

#[test]
fn a_cell_known_to_be_blocked_is_never_on_the_route_though_every_slice_is_disturbed() {
    block_between_slices(true);
}

fn block_between_slices(is_restless: bool) {
    let open = Map::open(9, 3);
    let blocked = Map { blocked: vec![IVec2::new(2, 1)], ..open.clone() };
    let request = LiveRequest::new([0.0, 1.0], [8.0, 1.0]).with_smooth(false);
    for slices in 0.. {
        let mut grid = open.grid();
        let mut query = grid.query(request.clone()).unwrap();
        let mut slice = |grid: &mut LiveGrid, map: &Map| {
            if is_restless {
                grid.invalidate(map.rect(IVec2::new(8, 0))).unwrap();
            }
            query.resume(grid, &mut Budget::nodes(1), map.game())
        };
        // The first invalidation makes it check its route, so the second can fall in the check.
        let _ = slice(&mut grid, &open);
        grid.invalidate_all();
        if (0..slices).any(|_| slice(&mut grid, &open).is_ready()) {
            assert!(slices > 15);
            break;
        }
        grid.invalidate(blocked.rect(blocked.blocked[0])).unwrap();
        if is_restless {
            assert!(!grid.is_clear([2.0, 1.0], [2.0, 1.0], 0.0, blocked.game()).unwrap());
        }
        let answer = loop {
            if let Poll::Ready(answer) = slice(&mut grid, &blocked) {
                break answer.unwrap();
            }
        };
        assert!((answer.route().unwrap().cost() - 8.8284).abs() < 1e-4, "after {slices} slices");
    }
}

#[test]
fn a_wall_that_falls_in_mid_search_is_not_reported_as_the_end() {
    let (walled, open) = (Map::ascii(&["....#...."; 9]), Map::open(9, 9));
    let mut grid = walled.grid();
    let mut query = grid.query(LiveRequest::new([0.0, 4.0], [8.0, 4.0])).unwrap();
    assert!(query.resume(&mut grid, &mut Budget::nodes(37), walled.game()).is_pending());
    grid.invalidate_all();
    let poll = query.resume(&mut grid, &mut Budget::nodes(1000), open.game());
    assert_eq!(poll.map_ok(|answer| answer.status), Poll::Ready(Ok(LiveStatus::Found)));
}
