//! The orders that games give, and what obstacles and costly ground do to a crowd.

use wayfold_agent::{Crowd, Event, Follower, Formation, Gait, Order, State, Tree, Trees};
use wayfold_core::{LinkKind, OrientedBox, Vec2, Vec3, work};
use wayfold_query::link::Link;
use wayfold_query::{Agent, Status, World};
use wayfold_scenes::Sketch;

use crate::scenery::{
    Walk, at, follower_to, map, nearest_pair, open, positions, run_until_arrived,
};
use crate::site::{SETTINGS, Site, corridor};

const WALK: Gait = Gait::new(1.4);

fn ordered(from: Vec3, order: Order) -> Follower {
    let mut follower = Follower::new(from, WALK).unwrap();
    follower.set_order(order).unwrap();
    follower
}

fn with_box(world: &World, center: Vec3, size: [f32; 3]) -> World {
    let mut edit = world.edit();
    edit.add_obstacle(OrientedBox::new(center, size)).unwrap();
    edit.commit().unwrap().0
}

#[test]
fn each_order_arrives_once_even_for_the_goal_that_it_stands_on() {
    let (world, goal) = (open(9, 3), at(4.0, 1.0));
    let mut follower = Follower::new(at(0.0, 1.0), WALK).unwrap();
    for _ in 0..4 {
        follower.set_goal(goal).unwrap();
        assert_eq!(Walk::of(&mut follower, &world, 0.1).count(Event::Arrived), 1);
    }
    // Neither a call at every step nor the way back after a shove is a new order.
    let mut arrivals = 0;
    for step in 0..200 {
        follower.set_goal(at(8.0, 1.0)).unwrap();
        follower
            .set_position(if step == 100 { at(0.0, 0.0) } else { follower.position() })
            .unwrap();
        arrivals +=
            follower.step(&world, 0.1).unwrap().iter().filter(|&&it| it == Event::Arrived).count();
    }
    assert_eq!((arrivals, follower.position()), (1, at(8.0, 1.0)));
}

#[test]
fn a_range_stops_short_of_a_building_and_a_partial_order_at_a_wall() {
    let world = with_box(
        &with_box(&open(60, 40), at(30.0, 20.0), [8.0, 8.0, 8.0]),
        at(50.0, 20.0),
        [2.0, 8.0, 60.0],
    );
    let mut attacker = ordered(at(5.0, 10.0), Order::go_to([30.0, 20.0]).with_range(6.0));
    let mut scout = ordered(at(5.0, 30.0), Order::go_to([55.0, 30.0]).with_partial(true));
    for follower in [&mut attacker, &mut scout] {
        assert_eq!(Walk::of(follower, &world, 0.1).count(Event::Arrived), 1);
    }
    assert!(
        (5.7..=6.0).contains(&attacker.position().distance(at(30.0, 20.0))),
        "{}",
        attacker.position()
    );
    assert!(scout.position().distance(at(48.6, 30.0)) < 1.0, "{}", scout.position());
}

#[test]
fn one_who_flees_counts_the_way_of_walking() {
    let world = map(&["....................", "###################.", "...................."]);
    // The threat is two metres off, but forty on foot.
    let mut safe = ordered(at(0.0, 0.0), Order::flee(at(0.0, 2.0), 10.0));
    assert_eq!(Walk::of(&mut safe, &world, 0.1).trail.last(), Some(&at(0.0, 0.0)));
    let mut near = ordered(at(8.0, 0.0), Order::flee(at(6.0, 0.0), 8.0));
    Walk::of(&mut near, &world, 0.1);
    assert!(
        near.state() == State::Arrived && (14.0..=15.5).contains(&near.position().x),
        "{}",
        near.position()
    );
}

#[test]
fn a_patrol_goes_round_and_a_wanderer_keeps_to_its_circle_and_both_are_saved() {
    let (world, posts) = (open(30, 30), [at(2.0, 2.0), at(10.0, 2.0), at(10.0, 8.0)]);
    let mut crowd = Crowd::new().with_trees(Trees::new([Tree::new(at(20.0, 21.0), 0.3)]).unwrap());
    let guard = crowd.add(ordered(at(0.0, 0.0), Order::patrol(posts)));
    let hen = crowd.add(ordered(at(20.0, 20.0), Order::wander(at(20.0, 20.0), 5.0, 7)));
    let (mut visits, mut pecks) = (Vec::new(), 0);
    for step in 0..600 {
        let saved =
            (step % 50 == 0).then(|| Crowd::from_bytes(&crowd.to_bytes(&world), &world).unwrap().0);
        crowd.step(&world, 0.1).unwrap();
        if let Some(mut saved) = saved {
            saved.step(&world, 0.1).unwrap();
            assert_eq!((saved.to_bytes(&world), saved.trees().len()), (crowd.to_bytes(&world), 1));
        }
        for (id, event) in crowd.events().filter(|(_, event)| *event != Event::Planned) {
            assert_eq!(event, Event::Visited);
            if id == guard { visits.push(crowd.get(id).unwrap().position()) } else { pecks += 1 }
        }
        assert!(crowd.get(hen).unwrap().position().distance(at(20.0, 20.0)) < 5.1);
    }
    assert!(
        visits.len() > 8
            && pecks > 8
            && visits.iter().zip(posts.iter().cycle()).all(|(a, b)| a == b),
        "{visits:?}"
    );
}

#[test]
fn a_chaser_catches_up_stays_and_stops_when_its_quarry_leaves() {
    let (world, mut crowd) = (open(40, 10), Crowd::new());
    let quarry = crowd.add(follower_to(at(10.0, 5.0), at(35.0, 5.0), Gait::new(1.0)));
    let chaser = crowd.add(ordered(at(0.0, 0.0), Order::chase(quarry)));
    let mut arrivals = 0;
    for _ in 0..900 {
        crowd.step(&world, 0.05).unwrap();
        arrivals += crowd.events().filter(|&it| it == (chaser, Event::Arrived)).count();
    }
    let all = positions(&crowd);
    assert!(
        arrivals == 1
            && all[0].distance(at(35.0, 5.0)) < 0.02
            && (0.79..1.25).contains(&nearest_pair(&all)),
        "{arrivals}, {all:?}"
    );
    crowd.remove(quarry);
    crowd.step(&world, 0.05).unwrap();
    assert_eq!(crowd.get(chaser).unwrap().state(), State::Idle);
}

#[test]
fn a_group_bends_through_a_gap_and_forms_again_with_one_search() {
    for (setting, formation) in
        SETTINGS.into_iter().zip([Formation::Box, Formation::Line].into_iter().cycle())
    {
        let mut site = Site::new(setting, 44.0, corridor(2.0, 1.0, 44.0));
        let ids: Vec<_> = (0..9u8)
            .map(|number| {
                site.put([-20.0 - f32::from(number / 3), f32::from(number % 3) - 1.0], WALK, 0.4)
            })
            .collect();
        let goal = site.at(35.0, 0.0);
        assert_eq!(site.crowd.move_group(&site.world, &ids, goal, &formation), Ok(Status::Found));
        let (size, mut plans) =
            (if formation == Formation::Box { Vec2::splat(2.6) } else { Vec2::new(0.0, 10.4) }, 0);
        let extent = |site: &Site| {
            site.sites().into_iter().reduce(Vec2::max).unwrap()
                - site.sites().into_iter().reduce(Vec2::min).unwrap()
        };
        let mut is_past = |site: &Site, x: f32| {
            plans += site.crowd.events().filter(|(_, event)| *event == Event::Planned).count();
            site.sites().iter().all(|it| it.x > x)
        };
        site.run(70.0, |site| is_past(site, 26.0)).unwrap();
        assert!(extent(&site).distance(size) < 1.0, "{setting:?}: {:?}", site.sites());
        site.run(20.0, |site| is_past(site, 0.0) && site.have_arrived()).unwrap();
        assert!(
            extent(&site).distance(size) < 0.3 && plans == 0 && site.arrivals == [1; 9],
            "{setting:?}, {plans}: {:?}",
            site.sites()
        );
    }
}

#[test]
fn a_heading_turns_at_its_rate() {
    let (world, mut follower) =
        (open(9, 3), follower_to(at(0.0, 1.0), at(8.0, 1.0), WALK.with_turn_rate(90.0)));
    follower.step(&world, 0.5).unwrap();
    assert!(
        follower.heading().distance(at(1.0, -1.0).normalize()) < 1e-3,
        "{}",
        follower.heading()
    );
    follower.step(&world, 1.0).unwrap();
    assert!(follower.heading().distance(Vec3::X) < 1e-3);
}

#[test]
fn an_obstacle_that_is_put_on_a_follower_lets_it_out_and_a_cart_pushes_one_aside() {
    for setting in &SETTINGS[..2] {
        let mut site = Site::new(*setting, 30.0, Vec::new());
        site.send([0.0, 0.0], [20.0, 0.0], WALK, 0.4);
        site.world = with_box(&site.world, Vec3::Y, [6.0, 4.0, 6.0]);
        site.run(30.0, Site::have_arrived).unwrap();

        let (mut crowd, mut edit) = (Crowd::new(), site.world.edit());
        let idler = crowd.add(Follower::new(at(-10.0, 10.2), WALK).unwrap());
        let cart =
            edit.add_obstacle(OrientedBox::new([-15.0, 1.0, 10.0], [3.0, 2.0, 2.0])).unwrap();
        let mut world = edit.commit().unwrap().0;
        for x in (0..200u8).map(|step| f32::from(step) * 0.1 - 15.0) {
            let mut edit = world.edit();
            edit.move_obstacle(cart, [x, 1.0, 10.0]).unwrap();
            world = edit.commit().unwrap().0;
            crowd.step(&world, 0.05).unwrap();
            let offset = (crowd.get(idler).unwrap().position() - at(x, 10.0)).abs();
            assert!(offset.x > 1.5 || offset.z > 1.0, "{setting:?}: {offset}");
        }
        assert!(
            crowd.get(idler).unwrap().position().x < -5.0,
            "{setting:?}: {:?}",
            positions(&crowd)
        );
    }
}

#[test]
fn nobody_swerves_into_mud() {
    let rows: Vec<_> = (0..31)
        .map(|row| {
            if (10..=20).contains(&row) {
                format!("{0}{1}{0}", ".".repeat(15), "9".repeat(11))
            } else {
                ".".repeat(41)
            }
        })
        .collect();
    let (world, mut crowd) =
        (map(&rows.iter().map(String::as_str).collect::<Vec<_>>()), Crowd::new());
    for number in 0..40u8 {
        let (x, z) = (2.0 + f32::from(number / 10), 13.0 + f32::from(number / 2 % 5));
        let x = if number % 2 == 0 { x } else { 40.0 - x };
        crowd.add(follower_to(at(x, z), at(40.0 - x, z), WALK));
    }
    run_until_arrived(&mut crowd, &world, [0.05, 70.0], |all| {
        assert!(all.iter().all(|it| (*it - at(20.0, 15.0)).abs().max_element() > 5.2), "{all:?}");
    });
}

#[test]
fn nobody_overlaps_at_the_ends_of_a_jump_that_is_taken_both_ways() {
    let mut builder = Sketch::ascii(&["............##............"; 13]).builder();
    builder.add_link(Link::new(LinkKind::Jump, at(11.0, 6.0), at(14.0, 6.0)));
    let (world, mut crowd) = (builder.build().unwrap(), Crowd::new());
    for number in 0..20u8 {
        let (x, z) = (9.5 - 1.3 * f32::from(number / 10), 3.0 + 1.3 * f32::from(number / 2 % 5));
        let [from, to] = if number % 2 == 0 { [x, 32.0 - x] } else { [25.0 - x, x - 7.0] };
        crowd.add(follower_to(at(from, z), at(to, z), WALK));
    }
    run_until_arrived(&mut crowd, &world, [0.05, 60.0], |all| {
        assert!(nearest_pair(all) > 0.75, "{all:?}");
    });
}

#[test]
fn a_new_size_and_a_long_search_are_sliced_and_hold_up_no_other_follower() {
    let (world, mut crowd) = (open(512, 512), Crowd::new().with_budget(500));
    let cart = crowd.add(
        follower_to(at(5.0, 5.0), at(500.0, 400.0), WALK).with_agent(Agent::new().with_radius(0.9)),
    );
    let walker = crowd.add(follower_to(at(20.0, 5.0), at(400.0, 500.0), WALK));
    let mut set_out = Vec::new();
    for step in 0..20_000 {
        crowd.step(&world, 0.01).unwrap();
        assert!(crowd.work() <= 500 + 2 * work::TABLE, "{}", crowd.work());
        set_out.extend(
            crowd.events().filter(|(_, event)| *event == Event::Planned).map(|(id, _)| (id, step)),
        );
        if set_out.len() == 2 {
            break;
        }
    }
    assert!(
        matches!(set_out[..], [(first, ..8), (second, 9..)] if [first, second] == [walker, cart]),
        "{set_out:?}"
    );
}

#[test]
fn all_who_have_a_range_end_within_it() {
    let (world, goal, mut crowd) = (open(40, 40), at(25.0, 20.0), Crowd::new());
    for number in 0..30u8 {
        crowd.add(ordered(
            at(f32::from(number / 5), 18.0 + f32::from(number % 5)),
            Order::go_to(goal).with_range(8.0),
        ));
    }
    run_until_arrived(&mut crowd, &world, [0.05, 60.0], |_| {});
    crowd.step(&world, 10.0).unwrap();
    assert!(
        positions(&crowd).iter().all(|it| it.distance(goal) <= 8.05),
        "{:?}",
        positions(&crowd)
    );
}

#[test]
fn a_wanderer_goes_round_a_centre_that_is_solid() {
    let world = with_box(&open(30, 30), at(15.0, 15.0), [8.0; 3]);
    let mut hen = ordered(at(8.0, 15.0), Order::wander([15.0, 15.0], 8.0, 1));
    assert!(hen.step(&world, 60.0).unwrap().iter().filter(|&&it| it == Event::Visited).count() > 2);
}

#[test]
fn a_long_flight_is_planned_under_the_budget_and_a_save_goes_on_with_it() {
    let (world, budget) = (open(200, 200), 2000);
    let fleeing = || ordered(at(100.0, 100.0), Order::flee(at(98.0, 100.0), 40.0));
    let (mut crowd, mut alone, mut steps) = (Crowd::new().with_budget(budget), fleeing(), 0);
    let id = crowd.add(fleeing());
    while crowd.get(id).unwrap().cost().is_none() {
        let mut saved = Crowd::from_bytes(&crowd.to_bytes(&world), &world).unwrap().0;
        [&mut crowd, &mut saved].into_iter().for_each(|it| it.step(&world, 0.1).unwrap());
        assert_eq!(saved.to_bytes(&world), crowd.to_bytes(&world), "step {steps}");
        assert!(crowd.work() < budget + 20 * wayfold_core::work::REGION, "{}", crowd.work());
        steps += 1;
    }
    alone.step(&world, 0.1).unwrap();
    assert!(steps > 5 && crowd.get(id).unwrap().goal() == alone.goal(), "{steps}");
}
