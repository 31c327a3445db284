//! Getting onto links, through doors and off again, alone and in numbers.

use wayfold_agent::{Crowd, Event, Gait, State};
use wayfold_core::{LinkKind, OrientedBox, Placement, Vec3};
use wayfold_query::World;
use wayfold_query::link::Link;
use wayfold_query::waypoint::{Building, Door, GenerateSettings, Geometry, Mesh};
use wayfold_scenes::Sketch;
use wayfold_terrain::{Heightfield, Terrain};

use crate::scenery::{Walk, at, follower_to, nearest_pair, run_until_arrived};

const GAITS: [Gait; 2] = [Gait::new(2.0), Gait::new(2.0).with_acceleration(6.0)];

/// A hall 18 m by 14, whose door is 1.6 m wide and stands at (36, 20), facing west.
fn hall() -> World {
    let mut boxes = vec![
        OrientedBox::new([0.0, -0.1, 0.0], [18.0, 0.2, 14.0]),
        OrientedBox::new([9.0, 1.5, 0.0], [0.3, 3.0, 14.0]),
    ];
    boxes.extend([-7.0, 7.0].map(|z| OrientedBox::new([0.0, 1.5, z], [18.0, 3.0, 0.3])));
    boxes.extend([-3.9, 3.9].map(|z| OrientedBox::new([-9.0, 1.5, z], [0.3, 3.0, 6.2])));
    let leaf = Mesh::from_box(&OrientedBox::new([-9.0, 1.15, 0.0], [0.08, 2.3, 1.6])).unwrap();
    let (geometry, door) = (Geometry::new(boxes, []).unwrap(), Door::new("door", &leaf).unwrap());
    let hall = Building::generate(geometry, &[door], &GenerateSettings::default()).unwrap();

    let mut builder = World::builder();
    builder.set_terrain(Terrain::new(Heightfield::flat(60, 40).unwrap()));
    builder.place("hall", &hall, Placement::at([45.0, 0.0, 20.0])).unwrap();
    builder.build().unwrap()
}

/// Two banks with a ladder between them.
fn banks(ends: [Vec3; 2]) -> World {
    let row = format!("{}#{}", ".".repeat(36), ".".repeat(23));
    let mut builder = Sketch::ascii(&[row.as_str(); 40]).builder();
    builder.add_link(Link::new(LinkKind::Ladder, ends[0], ends[1]));
    builder.build().unwrap()
}

/// Fifty followers who cross x = 36, of whom every `nth` goes west.
fn fifty(gait: Gait, nth: u8) -> Crowd {
    let mut crowd = Crowd::new();
    for number in 0..50 {
        let (rank, file) = (f32::from(number % 5), f32::from(number / 5));
        let mut ends =
            [at(20.0 + 1.5 * rank, 13.0 + 1.5 * file), at(39.0 + 1.5 * file, 15.0 + 2.5 * rank)];
        if (number + 1) % nth == 0 {
            ends.reverse();
        }
        crowd.add(follower_to(ends[0], ends[1], gait));
    }
    crowd
}

fn crossings(events: &[Event]) -> usize {
    events.iter().filter(|event| matches!(event, Event::LinkLeft { .. })).count()
}

#[test]
fn fifty_take_turns_at_a_door_from_either_side_and_from_both() {
    let (world, dt) = (hall(), 1.0 / 30.0);
    for (gait, limit) in GAITS.into_iter().zip([70.0, 110.0]) {
        for nth in [1, 2, 51] {
            run_until_arrived(&mut fifty(gait, nth), &world, [dt, limit], |all| {
                assert!(nearest_pair(all) > 0.79, "{gait:?}, {nth}");
                for position in all {
                    let to_wall =
                        at((position.x - 36.0).abs() - 0.15, 0.8 - (position.z - 20.0).abs());
                    let is_by_hall = (position.z - 20.0).abs() < 7.0;
                    assert!(!is_by_hall || to_wall.max(Vec3::ZERO).length() > 0.38, "{position}");
                }
            });
        }
    }
}

#[test]
fn fifty_take_turns_at_a_ladder() {
    let world = banks([at(34.6, 20.4), at(38.0, 20.0)]);
    for (gait, nth) in GAITS.into_iter().zip([2, 51]) {
        run_until_arrived(&mut fifty(gait, nth), &world, [1.0 / 30.0, 75.0], |_| {});
    }
}

#[test]
fn nobody_waits_long_for_a_follower_that_the_game_holds_beside_a_link() {
    let (world, mut crowd) = (banks([at(35.0, 20.0), at(37.0, 20.0)]), Crowd::new());
    let held = crowd.add(follower_to(at(35.0, 21.2), at(50.0, 20.0), GAITS[0]));
    let free = crowd.add(follower_to(at(30.0, 17.0), at(40.0, 20.0), GAITS[0]));
    for _ in 0..200 {
        crowd.get_mut(held).unwrap().set_position(at(35.0, 21.2)).unwrap();
        crowd.step(&world, 0.05).unwrap();
    }
    assert_eq!(crowd.get(free).unwrap().state(), State::Arrived);
}

#[test]
fn a_follower_standing_inside_a_door_does_not_turn_another_back() {
    let world = hall();
    for (x, gait) in [37.5, 38.5, 39.0].into_iter().flat_map(|x| GAITS.map(|gait| (x, gait))) {
        let mut crowd = Crowd::new();
        crowd.add(follower_to(at(x, 20.0), at(x, 20.0), gait));
        crowd.add(follower_to(at(31.0, 20.0), at(48.0, 22.5), gait));
        run_until_arrived(&mut crowd, &world, [0.05, 12.0], |_| {});
    }
}

#[test]
fn a_goal_that_moves_while_it_is_in_a_door_does_not_send_it_back() {
    let (world, mut events) = (hall(), Vec::new());
    let mut follower = follower_to(at(31.0, 20.0), at(44.0, 20.0), GAITS[0]);
    for step in 0..200u8 {
        follower.set_goal(at(44.0, 18.0 + 4.0 * f32::from(step / 7 % 2))).unwrap();
        events.extend(follower.step(&world, 0.05).unwrap());
    }
    assert!(crossings(&events) == 1 && follower.position().x > 42.0, "{events:?}");
}

#[test]
fn it_asks_for_an_outer_door_before_it_touches_the_leaf_from_either_side() {
    let (world, gait) = (hall(), GAITS[0].with_handover(LinkKind::Door));
    for way in [-5.0, 5.0] {
        let mut follower = follower_to(at(36.0 - way, 20.0), at(36.0 + way, 20.0), gait);
        let reached = follower.step(&world, 5.0).unwrap().last().copied();
        let Some(Event::LinkReached { from, to, .. }) = reached else { panic!("{reached:?}") };
        assert!(from.x.min(to.x) <= 35.6 && from.x.max(to.x) >= 36.4, "{from} to {to}");
    }
}

#[test]
fn two_who_would_meet_between_two_doors_take_turns() {
    let mut builder =
        Sketch::ascii(&[".....######.....", ".....#....#.....", ".....######....."]).builder();
    for x in [4.0, 9.0] {
        builder.add_link(Link::new(LinkKind::Door, at(x, 1.0), at(x + 2.0, 1.0)));
    }
    let mut crowd = Crowd::new();
    crowd.add(follower_to(at(0.0, 1.0), at(15.0, 1.0), GAITS[0]));
    crowd.add(follower_to(at(15.0, 1.0), at(0.0, 1.0), GAITS[0]));
    run_until_arrived(&mut crowd, &builder.build().unwrap(), [0.05, 30.0], |all| {
        assert!(nearest_pair(all) > 0.79);
    });
}

#[test]
fn a_link_is_taken_though_its_ends_are_off_the_ground() {
    for (y, x) in [0.1, 0.3, -0.3, 0.9, 1.5].into_iter().flat_map(|y| [(y, 35.0), (y, 35.3)]) {
        let world = banks([Vec3::new(x, y, 20.0), Vec3::new(37.0, y, 20.0)]);
        for (gait, dt) in GAITS.into_iter().zip([1.0 / 144.0, 1.0 / 30.0]) {
            let mut follower = follower_to(at(30.0, 20.0), at(42.0, 20.0), gait);
            let mut crowd = Crowd::new();
            crowd.add(follower.clone());
            let walk = Walk::of(&mut follower, &world, dt);
            assert!(walk.steps() as f32 * dt < 10.0 && follower.position() == at(42.0, 20.0));
            run_until_arrived(&mut crowd, &world, [dt, 10.0], |_| {});
        }
    }
}

#[test]
fn a_body_that_physics_holds_above_the_ground_gets_round_corners_and_through_a_door() {
    let (world, dt) = (hall(), 1.0 / 60.0);
    for hover in [0.0, 0.08, 0.3] {
        let (mut position, mut velocity) = (Vec3::new(45.0, hover, 10.0), Vec3::ZERO);
        let mut crowd = Crowd::new();
        let id = crowd.add(follower_to(position, at(44.0, 20.0), GAITS[0].with_arrival(0.1)));
        for _ in 0..1200 {
            crowd.get_mut(id).unwrap().set_position(position).unwrap();
            crowd.step(&world, dt).unwrap();
            let wanted = crowd.get(id).unwrap().velocity();
            assert!(wanted.length() < 2.9, "{wanted} at {position}");
            velocity = velocity.move_towards(wanted.with_y(0.0), 20.0 * dt);
            position += velocity * dt;
        }
        assert!(position.with_y(0.0).distance(at(44.0, 20.0)) < 0.3, "{position}");
        assert_eq!(crowd.get(id).unwrap().state(), State::Arrived);
    }
}

#[test]
fn the_jitter_of_physics_is_not_taken_for_being_carried_over() {
    let world = banks([at(35.0, 20.0), at(37.0, 20.0)]);
    let gait = Gait::new(2.0).with_handover(LinkKind::Ladder);
    let mut follower = follower_to(at(30.0, 20.0), at(42.0, 20.0), gait);
    follower.step(&world, 5.0).unwrap();
    follower.set_position(follower.position() + 0.01).unwrap();
    assert!(follower.finish_link());
    assert_eq!(follower.position(), at(37.0, 20.0));
    assert_eq!(crossings(&Walk::of(&mut follower, &world, 0.05).events), 1);
    assert_eq!(follower.state(), State::Arrived);
}

#[test]
fn a_door_that_shuts_stops_all_who_are_not_through_its_leaf() {
    let world = hall();
    let shut = world.with_gate_open("hall/door", false).unwrap();
    for steps in [330, 345, 360, 375, 390] {
        let mut crowd = fifty(GAITS[0], 51);
        (0..steps).for_each(|_| crowd.step(&world, 1.0 / 30.0).unwrap());
        let inside = |crowd: &Crowd| {
            crowd
                .iter()
                .filter(|(_, it)| it.position().x > 36.0 && (it.position().z - 20.0).abs() < 7.0)
                .count()
        };
        let before = inside(&crowd);
        crowd.step(&shut, 10.0).unwrap();
        assert_eq!(inside(&crowd), before);
    }
}
