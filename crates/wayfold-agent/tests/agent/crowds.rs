//! Followers among trees and each other.

use wayfold_agent::{Cause, Crowd, Event, Follower, Gait, State, Tree, Trees};
use wayfold_core::{LinkKind, NodeId, OrientedBox, Random, Vec3, work};
use wayfold_query::link::Link;
use wayfold_query::waypoint::{Geometry, WaypointEdge, WaypointGraph};
use wayfold_query::{Agent, World};
use wayfold_scenes::Sketch;
use wayfold_terrain::{Heightfield, Terrain, Wrap};

use crate::scenery::{
    at, follower_to, keeps_clear, map, nearest_pair, open, positions, run_until_arrived, with_crate,
};

const RATES: [f32; 3] = [0.1, 1.0 / 30.0, 1.0 / 144.0];

fn crowd_of(trips: impl IntoIterator<Item = [Vec3; 2]>) -> Crowd {
    let mut crowd = Crowd::new();
    for [from, to] in trips {
        crowd.add(follower_to(from, to, Gait::default()));
    }
    crowd
}

/// Two blocks of this many rows of four, which swap sides across x = 12.
fn two_groups(rows: u8, seed: u64) -> Crowd {
    let mut random = Random::new(seed);
    crowd_of((0..8 * rows).map(|n| {
        let (x, z) = (1.0 + 1.5 * f32::from(n / 2 % 4), 1.5 + 1.5 * f32::from(n / 8));
        let x = if n % 2 == 0 { x } else { 24.0 - x };
        [at(x + random.between(-0.3, 0.3), z + random.between(-0.3, 0.3)), at(24.0 - x, z)]
    }))
}

#[test]
fn two_groups_of_twenty_pass_through_a_door_two_metres_wide() {
    let mut rows = ["............#............"; 10];
    rows[4..6].fill(".........................");
    for (seed, dt) in [(1, 0.1), (2, 0.1), (3, 1.0 / 30.0)] {
        run_until_arrived(&mut two_groups(5, seed), &map(&rows), [dt, 120.0], keeps_clear(&rows));
    }
}

#[test]
fn a_door_link_takes_one_direction_at_a_time() {
    let mut builder = Sketch::ascii(&["............#............"; 7]).builder();
    builder.add_link(Link::new(LinkKind::Door, at(11.0, 3.0), at(13.0, 3.0)));
    let world = builder.build().unwrap();
    for (seed, dt) in [(1, 0.1), (2, 1.0 / 30.0)] {
        run_until_arrived(&mut two_groups(2, seed), &world, [dt, 120.0], |all| {
            assert!(nearest_pair(all) > 0.79);
        });
    }
}

#[test]
fn a_follower_comes_out_of_a_dead_end_though_the_other_has_the_right_of_way() {
    let rows = ["....#####", ".........", "....#####"];
    for dt in RATES {
        let mut crowd = crowd_of([[at(0.0, 1.0), at(8.0, 1.0)], [at(8.0, 1.0), at(0.0, 0.0)]]);
        run_until_arrived(&mut crowd, &map(&rows), [dt, 40.0], keeps_clear(&rows));
    }
}

#[test]
fn a_ring_crosses_through_its_middle() {
    let (row, middle) = (".".repeat(21), at(10.0, 10.0));
    let rows = [row.as_str(); 21];
    for dt in &RATES[..2] {
        let spokes = (0..24u8).map(|n| (f32::from(n) * 15.0).to_radians().sin_cos());
        let mut crowd =
            crowd_of(spokes.map(|(x, z)| [middle + at(x, z) * 9.0, middle - at(x, z) * 9.0]));
        run_until_arrived(&mut crowd, &map(&rows), [*dt, 30.0], keeps_clear(&rows));
    }
}

#[test]
fn many_with_one_start_and_one_goal_part_and_then_gather() {
    let (world, goal) = (open(40, 20), at(32.0, 10.0));
    let mut crowd = crowd_of([[at(6.0, 10.0), goal]; 30]);
    run_until_arrived(&mut crowd, &world, [0.05, 60.0], |_| {});
    crowd.step(&world, 10.0).unwrap();
    let at_rest = positions(&crowd);
    assert!(
        nearest_pair(&at_rest) > 0.78 && at_rest.iter().all(|it| it.distance(goal) < 6.0),
        "{at_rest:?}"
    );
    crowd.step(&world, 2.0).unwrap();
    assert_eq!(positions(&crowd), at_rest);
}

#[test]
fn a_follower_at_rest_in_a_doorway_makes_room_and_goes_back_but_a_sentry_does_not() {
    let rows = ["...#...", "...#...", ".......", "...#...", "...#..."];
    for gives_way in [true, false] {
        let (world, mut crowd) = (map(&rows), Crowd::new());
        let idler = crowd.add(follower_to(
            at(3.0, 2.0),
            at(3.0, 2.0),
            Gait::default().with_gives_way(gives_way),
        ));
        let walker = crowd.add(follower_to(at(0.0, 2.0), at(6.0, 2.0), Gait::default()));
        for _ in 0..400 {
            crowd.step(&world, 0.05).unwrap();
            keeps_clear(&rows)(&positions(&crowd));
        }
        assert!(crowd.get(idler).unwrap().position().distance(at(3.0, 2.0)) < 0.02);
        let walker = crowd.get(walker).unwrap();
        assert_eq!(walker.state(), if gives_way { State::Arrived } else { State::Blocked });
        assert_eq!(
            walker.stuck().map(|it| &it.cause),
            (!gives_way).then_some(&Cause::Follower(idler))
        );
    }
}

#[test]
fn followers_cross_a_dense_wood_without_touching_a_tree() {
    let (world, mut random) = (open(60, 30), Random::new(4));
    let mut tree = |_| {
        Tree::new(
            at(random.between(5.0, 55.0), random.between(0.0, 29.0)),
            random.between(0.1, 0.4),
        )
    };
    let trees = Trees::new((0..200).map(&mut tree)).unwrap();
    for dt in &RATES[..2] {
        let trips = (0..24u8).map(|n| (f32::from(n % 2) * 57.0, f32::from(n) + 3.0));
        let mut crowd = crowd_of(trips.map(|(x, z)| [at(1.0 + x, z), at(58.0 - x, 29.0 - z)]))
            .with_trees(trees.clone());
        run_until_arrived(&mut crowd, &world, [*dt, 90.0], |all| {
            assert!(all.iter().all(|&position| trees.near(position, 0.39).next().is_none()));
        });
    }
}

#[test]
fn a_tree_on_the_goal_is_near_enough_and_one_in_a_gap_is_named() {
    let (world, post) = (map(&["...#...", ".......", "...#..."]), Tree::new(at(3.0, 1.0), 0.2));
    let mut crowd = crowd_of([[at(0.0, 1.0), at(6.0, 1.0)], [at(6.0, 0.0), post.position]]);
    crowd.trees_mut().insert(post).unwrap();
    crowd.step(&world, 15.0).unwrap();
    let second = crowd.iter().nth(1).unwrap().0;
    assert_eq!(crowd.remove(second).unwrap().state(), State::Arrived);
    crowd.step(&world, 15.0).unwrap();
    assert_eq!(crowd.iter().next().unwrap().1.stuck().unwrap().cause, Cause::Tree(post.position));
    assert!(crowd.trees_mut().remove(post));
    run_until_arrived(&mut crowd, &world, [0.1, 15.0], |_| {});
}

#[test]
fn a_follower_that_a_tree_holds_up_inside_a_door_says_so() {
    let mut builder = Sketch::ascii(&["...###..."]).builder();
    builder.add_link(Link::new(LinkKind::Door, at(2.0, 0.0), at(6.0, 0.0)));
    let (world, post) = (builder.build().unwrap(), Tree::new(at(4.5, 0.0), 0.2));
    let mut crowd = crowd_of([[at(0.0, 0.0), at(8.0, 0.0)]]);
    crowd.trees_mut().insert(post).unwrap();
    crowd.step(&world, 15.0).unwrap();
    let (_, held) = crowd.iter().next().unwrap();
    assert!(held.position().x > 3.0 && held.state() == State::Blocked, "{held:?}");
    assert_eq!(held.stuck().unwrap().cause, Cause::Tree(post.position));
    assert!(crowd.trees_mut().remove(post));
    run_until_arrived(&mut crowd, &world, [0.1, 5.0], |_| {});
}

#[test]
fn a_file_that_hugs_a_wall_goes_round_the_open_side_of_a_tree() {
    let rows = ["..############..", "................", "................", "................"];
    let tree = Tree::new(at(8.0, 1.1), 0.3);
    for dt in RATES {
        let file = (0..4u8).map(|n| 2.0 + 0.8 * f32::from(n));
        let mut crowd = crowd_of(file.map(|x| [at(x, 0.9), at(x + 9.0, 0.9)]));
        crowd.trees_mut().insert(tree).unwrap();
        run_until_arrived(&mut crowd, &map(&rows), [dt, 15.0], keeps_clear(&rows));
    }
}

#[test]
fn trees_on_the_last_corner_before_a_goal_by_a_wall_are_passed_once() {
    let mut terrain =
        Terrain::builder(Heightfield::flat(5, 5).unwrap()).cell_size(6.0).build().unwrap();
    terrain.add_occluder(OrientedBox::new([15.0, 1.0, 6.0], [11.0, 2.0, 5.0])).unwrap();
    let world = World::from_terrain(terrain).unwrap();
    let trees = Trees::new([at(9.1, 8.6), at(8.1, 9.6)].map(|it| Tree::new(it, 0.3))).unwrap();
    for dt in RATES {
        let mut crowd = crowd_of([[at(3.0, 3.5), at(14.6, 9.1)]]).with_trees(trees.clone());
        // The way is 14 m, which takes 10 s.
        run_until_arrived(&mut crowd, &world, [dt, 12.5], |_| {});
    }
}

#[test]
fn a_follower_at_rest_that_cannot_make_room_blocks_the_way() {
    let mut builder = Sketch::ascii(&["....#...."]).builder();
    builder.add_link(Link::new(LinkKind::Door, at(3.0, 0.0), at(5.0, 0.0)));
    let mut crowd = crowd_of([[at(3.0, 0.0); 2], [at(0.0, 0.0), at(8.0, 0.0)]]);
    crowd.step(&builder.build().unwrap(), 25.0).unwrap();
    let [(idler, _), (_, walker)] = crowd.iter().collect::<Vec<_>>()[..] else {
        panic!("there are two")
    };
    assert_eq!(walker.stuck().map(|it| &it.cause), Some(&Cause::Follower(idler)));
    assert!(nearest_pair(&positions(&crowd)) > 0.79);
}

#[test]
fn nobody_is_pushed_off_a_bridge_or_avoids_followers_beneath_it() {
    let deck = Geometry::new([OrientedBox::new([10.0, 2.9, 5.0], [21.0, 0.2, 1.5])], []).unwrap();
    let graph = WaypointGraph::builder().geometry(deck).waypoints([
        [0.0, 3.0, 5.0],
        [10.0, 3.0, 5.0],
        [20.0, 3.0, 5.0],
    ]);
    let mut builder = World::builder();
    builder.set_terrain(Terrain::new(Heightfield::flat(21, 11).unwrap()));
    builder
        .add_graph(
            "deck",
            graph
                .edges([0, 1].map(|at| WaypointEdge::new(NodeId(at), NodeId(at + 1))))
                .build()
                .unwrap(),
        )
        .unwrap();
    let world = builder.build().unwrap();

    let up = |x| Vec3::new(x, 3.0, 5.0);
    let above = [0.0, 1.0, 2.0, 18.0, 19.0, 20.0]
        .map(|x| [up(x), up(if x < 10.0 { x + 18.0 } else { x - 18.0 })]);
    let mut crowd = crowd_of([[at(20.0, 5.0), at(0.0, 5.0)]].into_iter().chain(above));
    run_until_arrived(&mut crowd, &world, [0.05, 60.0], |all| {
        assert!(all[0].z == 5.0 && nearest_pair(&all[1..]) > 0.79);
        assert!(
            all[1..].iter().all(|it| (it.y - 3.0).abs() < 0.01 && (it.z - 5.0).abs() <= 0.76),
            "{all:?}"
        );
    });
}

#[test]
fn on_bare_edges_followers_pass_through_each_other_and_stay_on_the_line() {
    let graph = WaypointGraph::builder().waypoints([at(0.0, 0.0), at(10.0, 0.0)]);
    let edge = WaypointEdge::new(NodeId(0), NodeId(1));
    let mut builder = World::builder();
    builder.add_graph("wire", graph.edges([edge]).build().unwrap()).unwrap();
    let mut crowd = crowd_of([[at(0.0, 0.0), at(10.0, 0.0)], [at(10.0, 0.0), at(0.0, 0.0)]]);
    run_until_arrived(&mut crowd, &builder.build().unwrap(), [0.1, 7.5], |all| {
        assert!(all.iter().all(|it| it.z == 0.0));
    });
}

#[test]
fn followers_see_each_other_across_a_seam() {
    let terrain = Terrain::builder(Heightfield::flat(20, 5).unwrap()).wrap(Wrap::X);
    let world = World::from_terrain(terrain.build().unwrap()).unwrap();
    let mut crowd = crowd_of([[at(3.0, 2.0), at(16.0, 2.0)], [at(16.0, 2.0), at(3.0, 2.0)]]);
    run_until_arrived(&mut crowd, &world, [0.05, 6.5], |all| {
        assert!([-20.0, 0.0, 20.0].iter().all(|&x| all[0].distance(all[1] + at(x, 0.0)) > 0.79));
    });
}

fn random_crowd(count: usize) -> Crowd {
    let mut random = Random::new(6);
    let mut place = || at(random.between(0.0, 59.0), random.between(0.0, 59.0));
    crowd_of((0..count).map(|_| [place(), place()]))
}

#[cfg(feature = "threads")]
#[test]
fn threads_change_no_bit() {
    let (before, pool) =
        (open(60, 60), rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap());
    let after = with_crate(&before, 30.0, 30.0);
    let run = |has_threads| {
        let mut crowd = random_crowd(400).with_threads(has_threads);
        [&before, &after].into_iter().for_each(|world| crowd.step(world, 3.0).unwrap());
        (positions(&crowd), crowd.events().collect::<Vec<_>>())
    };
    assert_eq!(pool.install(|| run(true)), run(false));
}

#[test]
fn plans_share_the_budget_and_a_moving_obstacle_causes_few() {
    let (mut world, mut crowd) = (open(60, 60), random_crowd(100).with_budget(2000));
    let mut edit = world.edit();
    let cart = edit.add_obstacle(OrientedBox::new([0.0, 1.0, 30.0], [3.0, 2.0, 2.0])).unwrap();
    world = edit.commit().unwrap().0;
    let mut plans = 0;
    for step in 0..600u16 {
        let mut edit = world.edit();
        edit.move_obstacle(cart, [f32::from(step) * 0.1, 1.0, 30.0]).unwrap();
        world = edit.commit().unwrap().0;
        crowd.step(&world, 0.1).unwrap();
        assert!(crowd.work() <= 2000 + 2 * work::TABLE && (step > 0 || crowd.backlog() > 90));
        plans += crowd.events().filter(|(_, event)| *event == Event::Planned).count();
    }
    assert!((100..200).contains(&plans), "{plans} plans");
    run_until_arrived(&mut crowd, &world, [0.1, 30.0], |_| {});
}

#[test]
fn a_follower_that_the_world_refuses_holds_nobody_up() {
    let (world, mut crowd) = (open(9, 3), crowd_of([[at(0.0, 1.0), at(8.0, 1.0)]]));
    let ogre = crowd.add(
        Follower::new(at(4.0, 1.0), Gait::default()).unwrap().with_agent(Agent::named("ogre")),
    );
    crowd.step(&world, 10.0).unwrap();
    assert!(matches!(crowd.remove(ogre).unwrap().stuck().unwrap().cause, Cause::Refused(_)));
    assert!(crowd.get(ogre).is_none() && crowd.iter().all(|(_, it)| it.state() == State::Arrived));
}
