//! One follower, with no crowd.

use wayfold_agent::{Cause, Event, Follower, Gait, State};
use wayfold_core::{LinkKind, Profile, Random, Vec2, Vec3};
use wayfold_query::link::Link;
use wayfold_query::{Agent, FieldRequest, Reason, Request, RequestError, Status, World};
use wayfold_scenes::Sketch;
use wayfold_terrain::Wrap;
use wayfold_terrain::live::{LiveGrid, Rect};

use crate::scenery::{Walk, at, clearance, follower_to, map, open, with_crate};

const ROOMS: [&str; 7] = [
    "......#.......",
    "......#.......",
    "..##..#..###..",
    "..##..#....#..",
    "......####.#..",
    "...........#..",
    "......#.......",
];

/// Two banks, and a gated link of some kind between them.
fn banks(kind: LinkKind) -> World {
    let mut builder = Sketch::ascii(&["...###..."]).builder();
    builder.add_link(Link::new(kind, at(2.0, 0.0), at(6.0, 0.0)).with_gate("way"));
    builder.build().unwrap()
}

#[test]
fn speeding_up_and_braking_take_the_same_time_at_any_frame_rate() {
    // 2 s and 4 m to reach 4 m/s, the same to stop, and 3 s for the 12 m between.
    let world = open(21, 1);
    for dt in [0.5, 0.1, 1.0 / 30.0, 1.0 / 144.0] {
        let mut follower =
            follower_to(at(0.0, 0.0), at(20.0, 0.0), Gait::new(4.0).with_acceleration(2.0));
        let walk = Walk::of(&mut follower, &world, dt);
        for (step, point) in walk.trail.iter().enumerate() {
            let time = (step as f32 * dt).min(7.0);
            let exact = match time {
                ..2.0 => time * time,
                ..5.0 => 4.0 * time - 4.0,
                _ => 20.0 - (7.0 - time) * (7.0 - time),
            };
            assert!((point.x - exact).abs() < 0.02, "{point} at {time} s, in steps of {dt}");
        }
        assert!((walk.steps() as f32 * dt - 7.0).abs() <= 1.01 * dt);
    }
}

#[test]
fn it_stops_short_by_its_arrival_distance() {
    let mut follower = follower_to(
        at(0.0, 0.0),
        at(20.0, 0.0),
        Gait::new(4.0).with_acceleration(2.0).with_arrival(3.0),
    );
    Walk::of(&mut follower, &open(21, 1), 0.02);
    assert!((follower.position().x - 17.0).abs() < 0.01, "{}", follower.position());
}

#[test]
fn a_long_walk_is_held_a_stretch_at_a_time_and_is_as_short_as_the_route() {
    let mut random = Random::new(5);
    let row = |_| {
        (0..300)
            .map(|x| if (5..295).contains(&x) && random.chance(0.1) { '#' } else { '.' })
            .collect()
    };
    let rows: Vec<String> = (0..40).map(row).collect();
    let world = map(&rows.iter().map(String::as_str).collect::<Vec<_>>());
    let (from, to) = (at(0.0, 3.0), at(299.0, 36.0));
    let mut follower = follower_to(from, to, Gait::new(5.0));
    let walk = Walk::of(&mut follower, &world, 0.02);
    let length = world.route(&Request::new(from, to)).unwrap().route().unwrap().length() as f32;
    assert!((walk.steps() as f32 * 0.1 / length - 1.0).abs() < 0.01);
    assert_eq!((walk.count(Event::Planned), follower.position()), (1, to));
    assert!(walk.count(Event::NextStretch) >= 1);
}

#[test]
fn a_body_with_inertia_is_steered_to_the_goal() {
    let world = map(&ROOMS);
    for dt in [0.1, 1.0 / 60.0] {
        let (mut position, mut velocity) = (at(0.0, 0.0), Vec3::ZERO);
        let mut follower = follower_to(position, at(9.0, 0.0), Gait::new(2.0).with_arrival(0.1));
        let mut plans = 0;
        for _ in 0..(20.0 / dt) as u32 {
            follower.set_position(position).unwrap();
            plans += u32::from(follower.step(&world, dt).unwrap().contains(&Event::Planned));
            velocity = velocity.move_towards(follower.velocity(), 12.0 * dt);
            position += velocity * dt;
            assert!(clearance(&ROOMS, position) > 0.1, "{position}");
        }
        assert_eq!(follower.state(), State::Arrived);
        assert!(position.distance(at(9.0, 0.0)) < 0.4 && plans <= 2, "{position}, {plans} plans");
    }
}

#[test]
fn it_gets_there_however_it_is_shoved() {
    let (world, mut random) = (map(&ROOMS), Random::new(8));
    for _ in 0..40 {
        let mut follower = follower_to(at(0.0, 0.0), at(9.0, 0.0), Gait::new(2.0));
        for _ in 0..6 {
            follower.step(&world, random.between(0.1, 1.5)).unwrap();
            let shoved =
                follower.position() + at(random.between(-3.0, 3.0), random.between(-3.0, 3.0));
            if clearance(&ROOMS, shoved) > 0.4 {
                follower.set_position(shoved).unwrap();
            }
        }
        let walk = Walk::of(&mut follower, &world, 0.05);
        assert!(walk.trail.iter().all(|&point| clearance(&ROOMS, point) > 0.39));
        assert_eq!(follower.state(), State::Arrived);
    }
}

#[test]
fn it_plans_again_only_when_it_is_shoved_farther_than_it_may_stray() {
    let world = open(60, 30);
    for (stray, plans) in [(3.0, true), (8.0, false)] {
        let mut follower =
            follower_to(at(5.0, 10.0), at(50.0, 10.0), Gait::new(2.0).with_stray(stray));
        follower.step(&world, 1.0).unwrap();
        follower.set_position(follower.position() + at(0.0, 5.0)).unwrap();
        let has_planned = |_| follower.step(&world, 0.1).unwrap().contains(&Event::Planned);
        assert_eq!((0..20).any(has_planned), plans, "{stray}");
    }
}

#[test]
fn it_catches_a_moving_goal_with_few_plans() {
    let (world, mut follower) =
        (open(120, 40), Follower::new(at(0.0, 0.0), Gait::new(3.0).with_arrival(1.0)).unwrap());
    let (mut plans, mut steps) = (0, 0);
    while follower.state() != State::Arrived {
        steps += 1;
        follower.set_goal(at(50.0 + steps as f32 / 60.0, 30.0)).unwrap();
        plans += u32::from(follower.step(&world, 1.0 / 60.0).unwrap().contains(&Event::Planned));
        assert!(steps < 30 * 60);
    }
    assert!(plans < 40, "{plans} plans in {steps} steps");
}

#[test]
fn the_game_takes_it_over_a_link_and_hands_it_back() {
    let world = banks(LinkKind::Elevator);
    let gait = Gait::new(1.0).with_handover(LinkKind::Elevator);
    for carries in [true, false] {
        let mut follower = follower_to(at(0.0, 0.0), at(8.0, 0.0), gait);
        assert!(!follower.finish_link() && !follower.cross_link());
        let reached = follower.step(&world, 30.0).unwrap()[1];
        let Event::LinkReached { kind: LinkKind::Elevator, from, to, .. } = reached else {
            panic!()
        };
        assert_eq!((from, to, follower.position()), (at(2.0, 0.0), at(6.0, 0.0), from));
        assert_eq!((follower.state(), follower.velocity().x > 0.0), (State::OnLink, true));

        // Shutting it now does not leave the follower in the shaft.
        let shut = world.with_gate_open("way", false).unwrap();
        if carries {
            follower.set_position(at(4.0, 0.0)).unwrap();
            assert_eq!(follower.step(&shut, 1.0).unwrap(), []);
            follower.set_position(at(6.2, 0.05)).unwrap();
        }
        assert!(if carries { follower.finish_link() } else { follower.cross_link() });
        let walk = Walk::of(&mut follower, &shut, 0.1);
        assert!(matches!(walk.events[0], Event::LinkLeft { .. }));
        assert_eq!((follower.position(), walk.steps() > 40), (at(8.0, 0.0), !carries));
    }
}

#[test]
fn a_teleporter_takes_no_time() {
    let mut follower = follower_to(at(0.0, 0.0), at(8.0, 0.0), Gait::new(1.0));
    follower.step(&banks(LinkKind::Teleporter), 3.05).unwrap();
    assert!(follower.position().distance(at(7.05, 0.0)) < 1e-4, "{}", follower.position());
    assert!(follower.velocity().distance(Vec3::X) < 1e-4);
}

#[test]
fn a_shut_gate_is_named_and_the_follower_goes_on_when_it_opens() {
    let (world, mut follower) =
        (banks(LinkKind::Door), follower_to(at(0.0, 0.0), at(8.0, 0.0), Gait::new(1.0)));
    follower.step(&world, 1.0).unwrap();
    let shut = world.with_gate_open("way", false).unwrap();
    assert_eq!(follower.step(&shut, 20.0).unwrap(), [Event::Blocked]);
    let stuck = follower.stuck().unwrap();
    assert!(
        matches!(&stuck.cause, Cause::NoRoute(Status::Unreachable(Reason::Gates { gates, .. })) if gates == &["way"])
    );
    assert!(stuck.place == follower.position() && stuck.place.x <= 2.0);

    follower.step(&shut.with_gate_open("way", true).unwrap(), 10.0).unwrap();
    assert_eq!((follower.state(), follower.stuck()), (State::Arrived, None));
}

#[test]
fn a_gate_that_opens_is_noticed_at_once_however_many_plans_have_failed() {
    let mut follower = follower_to(at(0.0, 0.0), at(8.0, 0.0), Gait::new(1.0));
    for wait in [100, 107, 113] {
        let mut world = banks(LinkKind::Door);
        for _ in 0..wait {
            world = world.with_gate_open("way", false).unwrap();
            follower.step(&world, 0.1).unwrap();
        }
        assert_eq!(follower.state(), State::Blocked);
        let mut freed = follower.clone();
        freed.step(&world.with_gate_open("way", true).unwrap(), 0.5).unwrap();
        assert_ne!(freed.state(), State::Blocked, "after {wait} steps");
    }
}

#[test]
fn a_follower_that_the_game_holds_back_says_so_and_recovers() {
    let (world, mut follower) =
        (open(9, 3), follower_to(at(1.0, 1.0), at(8.0, 1.0), Gait::new(1.0).with_patience(2.0)));
    let mut held = |steps| {
        for _ in 0..steps {
            follower.set_position(at(1.0, 1.0)).unwrap();
            follower.step(&world, 0.1).unwrap();
        }
        follower.stuck().map(|stuck| stuck.cause.clone())
    };
    assert_eq!((held(18), held(4), held(50)), (None, Some(Cause::Held), Some(Cause::Held)));
    follower.step(&world, 1.0).unwrap();
    assert_eq!(follower.state(), State::Moving);
}

#[test]
fn an_obstacle_far_ahead_or_behind_causes_no_plan() {
    let (world, mut follower) = (
        map(&[".".repeat(30).as_str(), &format!("{}.", "#".repeat(29)), &".".repeat(30)]),
        follower_to(at(20.0, 0.0), at(20.0, 2.0), Gait::new(1.0)),
    );
    follower.step(&world, 1.0).unwrap();
    assert_eq!(follower.step(&with_crate(&world, 24.0, 2.0), 1.0).unwrap(), []);
    assert_eq!(follower.step(&world, 11.0).unwrap(), []);
    let walk = Walk::of(&mut follower, &with_crate(&world, 24.0, 0.0), 0.1);
    assert_eq!(walk.events, [Event::Arrived]);
}

#[test]
fn it_walks_out_from_under_an_obstacle() {
    let (world, mut follower) =
        (open(9, 5), follower_to(at(0.0, 2.0), at(8.0, 2.0), Gait::new(1.0)));
    follower.step(&world, 3.0).unwrap();
    Walk::of(&mut follower, &with_crate(&world, 3.0, 2.0), 0.1);
    assert_eq!(follower.position(), at(8.0, 2.0));
}

#[test]
fn it_follows_a_field_and_a_given_route_even_when_they_are_out_of_date() {
    let world = map(&ROOMS);
    let field = world.field(&FieldRequest::any([[9.0, 0.0], [13.0, 6.0]])).unwrap();
    let route = world.route(&Request::new([0.0, 5.0], [13.0, 6.0])).unwrap().into_route().unwrap();
    for world in [world.clone(), with_crate(&world, 3.0, 5.0)] {
        for has_field in [true, false] {
            let mut follower = Follower::new(at(0.0, 5.0), Gait::new(2.0)).unwrap();
            if has_field {
                follower.follow_field(field.clone());
            } else {
                follower.follow(route.clone());
            }
            let walk = Walk::of(&mut follower, &world, 0.05);
            assert_eq!(follower.position(), at(13.0, 6.0));
            let is_clear = |point: &Vec3| point.distance(at(3.0, 5.0)) > 0.89;
            assert_eq!(walk.trail.iter().all(is_clear), world.version() > 0);
        }
    }
}

#[test]
fn on_a_live_grid_it_goes_over_the_seam_and_round_a_rock_that_arrives() {
    let mut grid =
        LiveGrid::new(Rect::new([0.0, 0.0], [64.0, 64.0]), 6).unwrap().with_wrap(Wrap::Both);
    let (profile, rock) = (Profile::DEFAULT.with_radius(1.0), Vec2::new(54.0, 30.0));
    let mut follower = follower_to(at(6.0, 30.0), at(44.0, 30.0), Gait::new(4.0));
    let mut events = Vec::new();
    for step in 0..200 {
        if step == 20 {
            grid.invalidate(Rect::new(rock - 3.0, rock + 3.0)).unwrap();
        }
        let is_blocked = |rect: Rect| step >= 20 && rect.distance_to(rock) < 3.0;
        events.extend(follower.step_live(&mut grid, &profile, is_blocked, 0.05).unwrap());
        assert!(follower.position().distance(at(rock.x, rock.y)) > 3.99);
    }
    assert!(follower.position().distance(at(44.0, 30.0)) < 1e-4);
    let count = |is: fn(&&Event) -> bool| events.iter().filter(is).count();
    assert_eq!(
        [count(|it| **it == Event::Planned), count(|it| matches!(it, Event::Wrapped { .. }))],
        [2, 1]
    );
}

#[test]
fn bad_input_is_refused_and_changes_nothing() {
    let (world, mut follower) =
        (open(9, 3), follower_to(at(1.0, 1.0), at(8.0, 1.0), Gait::default()));
    assert!(Follower::new(Vec3::NAN, Gait::default()).is_err());
    for bad in [f32::NAN, -1.0, f32::INFINITY, 1e30] {
        assert!(follower.step(&world, bad).is_err() && follower.set_gait(Gait::new(bad)).is_err());
    }
    assert!(
        follower.set_goal([f32::NAN, 0.0]).is_err()
            && follower.set_position(Vec3::INFINITY).is_err()
    );
    assert!(follower.follow_points([Vec3::ZERO; 0]).is_err());
    let ogre = follower.clone().with_agent(Agent::named("ogre")).step(&world, 0.1).err();
    assert_eq!(ogre, Some(RequestError::UnknownProfile("ogre".into())));

    assert_eq!(follower.step(&world, 0.0).unwrap(), [Event::Planned]);
    assert_eq!(Walk::of(&mut follower, &world, 1.0).trail.last(), Some(&at(8.0, 1.0)));
}
