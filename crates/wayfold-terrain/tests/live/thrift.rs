//! How seldom the game is asked.

use wayfold_core::{Random, Vec2};
use wayfold_terrain::Wrap;
use wayfold_terrain::live::{LiveGrid, LiveRequest, Rect};

const SIDE: f32 = 128.0;

/// The queries that the quadtree needs, and those of asking once about each cell that is looked at,
/// for the same searches among 30 asteroids, summed over ten fields.
fn queries(agent: &LiveRequest, searches: usize, scale: f32) -> [u64; 2] {
    let mut total = [0; 2];
    for seed in 0..10 {
        let random = &mut Random::new(seed);
        let anywhere = |random: &mut Random| Vec2::from([0; 2].map(|_| random.between(0.0, SIDE)));
        let asteroids = [0; 30].map(|_| (anywhere(random), scale * random.between(1.0, 4.0)));
        let is_blocked = |rect: Rect| {
            let laps = (0..9).map(|at| SIDE * Vec2::new((at % 3 - 1) as f32, (at / 3 - 1) as f32));
            let hits =
                |lap| asteroids.iter().any(|&(at, radius)| rect.distance_to(at + lap) < radius);
            laps.into_iter().any(hits)
        };
        let tree = LiveGrid::new(Rect::new([0.0; 2], [SIDE; 2]), 6).unwrap().with_wrap(Wrap::Both);
        let mut grids = [tree.clone(), tree.with_largest_query(1)];
        let mut parts = 0;
        for _ in 0..searches {
            let request = agent.clone().between(anywhere(random), anywhere(random));
            let ours = grids[0].route(&request, is_blocked).unwrap();
            let counted = |rect: Rect| {
                parts += u64::from(rect.size() != Vec2::splat(SIDE / 64.0));
                is_blocked(rect)
            };
            let plain = grids[1].route(&request, counted).unwrap();
            assert_eq!(ours, plain);
        }
        assert!(grids[1].queries() - parts <= 64 * 64);
        total = [0, 1].map(|at| total[at] + grids[at].queries());
    }
    total
}

/// Prints the rows of the table in the manual, and returns the greatest share.
fn worst_share(scale: f32) -> f64 {
    let point = LiveRequest::new([0.0; 2], [0.0; 2]).with_radius(0.0);
    let ship = point.clone().with_radius(1.5).with_clearance(6.0);
    let mut worst = 0f64;
    for (name, agent) in [("point", &point), ("ship", &ship)] {
        let shares = [1, 10, 50].map(|searches| {
            let [ours, plain] = queries(agent, searches, scale);
            worst = worst.max(ours as f64 / plain as f64);
            format!("{ours} / {plain} = {:.3}", ours as f64 / plain as f64)
        });
        println!("| {scale} to {} m | {name} | {} |", 4.0 * scale, shares.join(" | "));
    }
    worst
}

#[test]
fn thirty_asteroids_take_about_a_third_of_the_queries_of_asking_cell_by_cell() {
    assert!(worst_share(1.0) < 0.35);
}

#[test]
fn a_crowded_field_still_takes_fewer_queries_than_asking_cell_by_cell() {
    assert!(worst_share(2.0) < 0.6);
}

#[test]
fn a_second_search_asks_nothing_that_the_first_did() {
    let mut grid = LiveGrid::new(Rect::new([0.0; 2], [SIDE; 2]), 6).unwrap();
    let request = LiveRequest::new([9.0, 60.0], [120.0, 70.0]).with_clearance(5.0);
    let first = grid.route(&request, |rect| rect.distance_to(Vec2::splat(64.0)) < 20.0);
    assert_eq!(grid.route(&request, |_| unreachable!()), first);
}
