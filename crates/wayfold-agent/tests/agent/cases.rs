//! Tiny inputs that break followers.

use wayfold_agent::{Crowd, Event, Follower, Gait, State};
use wayfold_core::{LinkKind, OrientedBox, Vec3};
use wayfold_query::World;
use wayfold_query::link::Link;
use wayfold_scenes::Sketch;
use wayfold_terrain::{Heightfield, Terrain, Wrap};

use crate::scenery::{
    Walk, at, clearance, follower_to, keeps_clear, map, open, run_until_arrived, with_crate,
};

#[test]
fn a_follower_at_its_goal_arrives_without_moving() {
    let mut follower = follower_to(at(1.0, 0.0), at(1.0, 0.0), Gait::default());
    let walk = Walk::of(&mut follower, &map(&["..#"]), 0.1);
    assert_eq!(walk.trail, [at(1.0, 0.0); 2]);
    assert_eq!(walk.events, [Event::Planned, Event::Arrived]);
    assert_eq!(follower.velocity(), Vec3::ZERO);
}

#[test]
fn a_new_goal_waits_until_the_link_is_crossed() {
    let mut builder = Sketch::ascii(&["...###..."]).builder();
    builder.add_link(Link::new(LinkKind::Jump, at(2.0, 0.0), at(6.0, 0.0)).with_cost(4.0));
    let world = builder.build().unwrap();
    let mut follower = follower_to(at(0.0, 0.0), at(8.0, 0.0), Gait::new(1.0));
    follower.step(&world, 4.0).unwrap();
    assert_eq!(follower.state(), State::OnLink);
    assert!(follower.position().distance(at(4.0, 0.0)) < 1e-4);

    follower.set_goal(at(0.0, 0.0)).unwrap();
    let walk = Walk::of(&mut follower, &world, 0.05);
    let turn = walk.trail.windows(2).position(|step| step[1].x < step[0].x).unwrap();
    assert_eq!(walk.trail[turn], at(6.0, 0.0));
    assert_eq!((follower.cost().map(f64::round), follower.position()), (Some(6.0), Vec3::ZERO));
    assert_eq!(walk.count(Event::Blocked), 0);
}

#[test]
fn a_follower_goes_the_short_way_round_a_world_that_wraps() {
    let terrain = Terrain::builder(Heightfield::flat(10, 4).unwrap()).wrap(Wrap::X);
    let world = World::from_terrain(terrain.build().unwrap()).unwrap();
    let mut follower = follower_to(at(1.0, 0.0), at(8.0, 0.0), Gait::new(1.0));
    let walk = Walk::of(&mut follower, &world, 0.07);
    assert_eq!(walk.steps(), (3.0f32 / 0.07).ceil() as usize);
    assert!(walk.trail.iter().all(|point| (-0.5..9.5).contains(&point.x)));
    assert!(follower.position().distance(at(8.0, 0.0)) < 1e-5);
    let shifts = walk.events.iter().filter_map(|event| match event {
        Event::Wrapped { shift, .. } => Some(shift.round()),
        _ => None,
    });
    assert_eq!(shifts.collect::<Vec<_>>(), [at(10.0, 0.0)]);
}

#[test]
fn a_follower_takes_no_costly_shortcut() {
    let world = map(&[".....", ".999."]);
    for (gait, dt) in [(Gait::new(1.0), 0.01), (Gait::new(9.0).with_acceleration(2.0), 0.1)] {
        let mut follower = follower_to(at(0.0, 1.0), at(4.0, 1.0), gait);
        for point in Walk::of(&mut follower, &world, dt).trail {
            assert!(point.z <= 0.5 || !(0.501..3.499).contains(&point.x), "{point} is in a 9");
        }
        assert_eq!(follower.position(), at(4.0, 1.0));
    }
}

#[test]
fn a_follower_never_enters_a_cell_that_an_edit_blocks() {
    let (before, mut follower) =
        (open(5, 3), follower_to(at(0.0, 1.0), at(4.0, 1.0), Gait::new(1.0)));
    follower.step(&before, 0.1).unwrap();
    let walk = Walk::of(&mut follower, &with_crate(&before, 2.0, 1.0), 0.1);
    assert!(walk.trail.iter().all(|&point| clearance(&[".....", "..#..", "....."], point) > 0.39));
    assert_eq!(walk.events, [Event::Planned, Event::Arrived]);
    assert_eq!(follower.position(), at(4.0, 1.0));
}

#[test]
fn short_steps_add_up_far_from_the_origin() {
    let origin = at(100_000.0, -100_000.0);
    let mut terrain =
        Terrain::builder(Heightfield::flat(5, 3).unwrap()).origin(origin).build().unwrap();
    terrain.add_occluder(OrientedBox::new(origin + Vec3::new(2.0, 0.5, 1.0), Vec3::ONE)).unwrap();
    let (world, goal) = (World::from_terrain(terrain).unwrap(), origin + at(4.0, 1.0));
    let start = || follower_to(origin + at(0.0, 1.0), goal, Gait::new(0.2));

    let mut follower = start();
    let walk = Walk::of(&mut follower, &world, 0.01);
    assert!((2000..=2415).contains(&walk.steps()), "{}", walk.steps());
    assert_eq!(follower.position(), goal);

    // A game that hands back the rounded position, and a crowd, get there too.
    let (mut follower, mut crowd) = (start(), Crowd::new());
    for _ in 0..walk.steps() {
        follower.set_position(follower.position()).unwrap();
        follower.step(&world, 0.01).unwrap();
    }
    assert_eq!(follower.position(), goal);
    crowd.add(start());
    run_until_arrived(&mut crowd, &world, [0.01, 25.0], |_| {});
}

#[test]
fn a_long_tick_goes_round_a_corner_and_stops_at_the_goal() {
    let mut follower = Follower::new(Vec3::ZERO, Gait::new(10.0).with_arrival(0.1)).unwrap();
    follower.follow_points([at(0.0, 0.0), at(4.0, 0.0), at(4.0, 4.0)]).unwrap();
    let world = open(5, 5);
    follower.step(&world, 0.5).unwrap();
    assert!(follower.position().distance(at(4.0, 1.0)) < 1e-5);
    for _ in 0..5 {
        follower.step(&world, 0.5).unwrap();
        assert_eq!(follower.state(), State::Arrived);
        assert!(follower.position().distance(at(4.0, 4.0)) < 1e-5);
    }
}

#[test]
fn two_who_meet_head_on_in_a_doorway_both_get_through() {
    let wall = ["...#...", "...#...", ".......", "...#...", "...#..."];
    for rows in [wall, ["......."; 5]] {
        let world = map(&rows);
        for dt in [0.05, 0.1, 1.0 / 30.0, 1.0 / 144.0] {
            for acceleration in [f32::INFINITY, 4.0] {
                for late in [0.0, 0.013, 0.4, 1.0] {
                    let (gait, mut crowd) =
                        (Gait::new(1.0).with_acceleration(acceleration), Crowd::new());
                    crowd.add(follower_to(at(late, 2.0), at(6.0, 2.0), gait));
                    crowd.add(follower_to(at(6.0, 2.0), at(0.0, 2.0), gait));
                    run_until_arrived(&mut crowd, &world, [dt, 30.0], keeps_clear(&rows));
                }
            }
        }
    }
}
