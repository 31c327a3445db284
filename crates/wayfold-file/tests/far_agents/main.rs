//! Followers and crowds in a streamed world.

mod land;

use std::sync::{Arc, LazyLock};

use wayfold_agent::{Crowd, Event, Follower, FollowerId, Gait, Loss, Order, State};
use wayfold_query::core::{LinkKind, OrientedBox, Random, Vec3};
use wayfold_query::internal::snapshot;
use wayfold_query::{Agent, FieldRequest, Request, Status, World};

use self::land::{Land, TELEPORTER, TICK};

static LAND: LazyLock<Land> = LazyLock::new(|| Land::new(1));

/// The ends of a way that takes the teleporter.
const WAY: [[f32; 2]; 2] = [[10.0, 370.0], [370.0, 10.0]];

fn crowd_of(follower: Follower) -> (Crowd, FollowerId) {
    let mut crowd = Crowd::new();
    let id = crowd.add(follower);
    (crowd, id)
}

/// Steps a crowd with only the sectors that it asks for, until `is_done`. Returns its events.
fn run(crowd: &mut Crowd, world: &mut World, is_done: impl Fn(&Follower) -> bool) -> Vec<Event> {
    let mut events = Vec::new();
    for _ in 0..4000 {
        *world = LAND.for_crowd(world, crowd);
        crowd.step(world, TICK).unwrap();
        events.extend(crowd.events().map(|(_, event)| event));
        if crowd.iter().all(|(_, follower)| is_done(follower)) {
            return events;
        }
    }
    panic!("it never ends: {crowd:#?}");
}

/// A crowd of one that has its plan, in a world that has no sector.
fn under_way(from: [f32; 2], to: [f32; 2]) -> (Crowd, FollowerId, World) {
    let (mut crowd, id) = crowd_of(LAND.traveller(from, to, Gait::new(4.0)));
    let mut world = LAND.file.world();
    run(&mut crowd, &mut world, |it| it.cost().is_some());
    (crowd, id, LAND.with(&world, |_| false))
}

fn has_arrived(follower: &Follower) -> bool {
    follower.state() == State::Arrived
}

fn links(events: &[Event]) -> Vec<LinkKind> {
    let kind = |event: &Event| match *event {
        Event::LinkLeft { kind, .. } => Some(kind),
        _ => None,
    };
    events.iter().filter_map(kind).collect()
}

#[test]
fn a_far_follower_keeps_its_speed_takes_a_teleporter_and_arrives_with_no_sector() {
    let (mut follower, mut world) =
        (LAND.traveller(WAY[0], WAY[1], Gait::new(4.0)), LAND.file.world());
    while follower.cost().is_none() {
        assert_eq!(follower.position(), LAND.ground(WAY[0]));
        let lacking = follower.lacking().map_or(Vec::new(), |it| it.sectors.clone());
        world = LAND.with(&world, |sector| lacking.contains(&sector));
        follower.step(&world, TICK).unwrap();
        assert_eq!(follower.state(), State::Moving);
    }

    let (bare, mut events, mut seconds) = (LAND.file.world(), Vec::new(), 0.0);
    while !has_arrived(&follower) {
        events.extend_from_slice(follower.step(&bare, TICK).unwrap());
        seconds += TICK;
        assert!(follower.is_far() && follower.lacking().is_none() && seconds < 500.0);
        assert!(follower.velocity().length() < 4.01);
    }
    assert_eq!(
        (follower.position(), links(&events)),
        (LAND.ground(WAY[1]), vec![LinkKind::Teleporter])
    );
    let length = |ends: [[f32; 2]; 2]| {
        let route = LAND.whole.route(&Request::new(ends[0], ends[1])).unwrap();
        route.into_route().unwrap().length() as f32
    };
    let walk = length([WAY[0], TELEPORTER[0]]) + length([TELEPORTER[1], WAY[1]]);
    assert!((0.9..1.15).contains(&(4.0 * seconds / walk)), "{seconds} s for {walk} m");
}

#[test]
fn followers_arrive_and_keep_to_real_ground_while_sectors_come_and_go() {
    let seeds = std::env::var("LANDS").map_or(3, |it| it.parse().unwrap());
    for seed in 0..seeds {
        let (land, mut random, mut crowd) = (Land::new(seed), Random::new(seed), Crowd::new());
        for number in 0..16 {
            let gait = Gait::new(random.between(3.0, 8.0));
            let gait = if number % 2 == 0 { gait } else { gait.with_acceleration(8.0) };
            let mut follower = Follower::new(land.draw_place(&mut random), gait).unwrap();
            follower.set_goal(land.draw_place(&mut random)).unwrap();
            crowd.add(if number < 2 {
                follower.with_agent(Agent::new().with_radius(0.45))
            } else {
                follower
            });
        }
        let (mut world, mut chosen, mut ticks) = (land.file.world(), Vec::new(), [0, 0]);
        for tick in 0.. {
            if tick % 40 == 0 {
                let share = random.between(0.2, 1.0);
                chosen = land.file.grid().sectors().filter(|_| random.chance(share)).collect();
            }
            let (lacking, old) = (crowd.lacking().map_or(Vec::new(), |it| it.sectors), world);
            world = land.with(&old, |it| chosen.contains(&it) || lacking.contains(&it));
            if tick % 53 == 0 {
                let (restored, losses) =
                    Crowd::from_bytes(&crowd.to_bytes(&world), &world).unwrap();
                assert_eq!(losses, [], "seed {seed}, tick {tick}");
                crowd = restored;
            }
            if tick < 600 && random.chance(0.02) {
                let (_, follower) = crowd.iter_mut().nth(random.below(16)).unwrap();
                follower.set_goal(land.draw_place(&mut random)).unwrap();
            }
            let before = crowd.clone();
            crowd.step(&world, TICK).unwrap();

            for ((id, follower), (_, was)) in crowd.iter().zip(before.iter()) {
                let who = format!("seed {seed}, tick {tick}, {id:?}");
                assert_eq!((follower.stuck(), land.fault(&world, follower)), (None, None), "{who}");
                let [from, to] = [was, follower].map(Follower::position);
                let is_walk = [was, follower].iter().all(|it| {
                    !it.is_far() && it.state() == State::Moving && it.events().is_empty()
                });
                assert!(!is_walk || !land.is_walled(from, to), "{who} went from {from} to {to}");
                ticks[usize::from(follower.is_far())] += usize::from(!has_arrived(follower));
                assert!(tick < 3000 || has_arrived(follower), "{who}: {follower:#?}");
            }
            if crowd.iter().all(|(_, follower)| has_arrived(follower)) {
                break;
            }
        }
        assert!(ticks.iter().all(|&count| count > 500), "seed {seed}: near and far for {ticks:?}");
    }
}

#[test]
fn a_follower_walks_out_of_loaded_ground_and_into_more_without_asking_for_any() {
    let (mut crowd, id, world) = under_way([10.0, 370.0], [240.0, 10.0]);
    let world = LAND.with(&world, |sector| !(2..4).contains(&sector.row));
    let mut were_far = Vec::new();
    for _ in 0..2000 {
        let from = crowd.get(id).unwrap().position();
        crowd.step(&world, TICK).unwrap();
        let follower = crowd.get(id).unwrap();
        assert_eq!((crowd.lacking(), LAND.fault(&world, follower)), (None, None));
        assert!(follower.position().distance(from) < 1.0, "it leapt from {from}");
        were_far.push(follower.is_far());
    }
    were_far.dedup();
    assert_eq!(were_far, [false, true, false]);
    assert!(has_arrived(crowd.get(id).unwrap()));
}

#[test]
fn one_that_is_stopped_inside_a_wall_lands_beside_it_even_after_a_save() {
    let is_walled = |it: &Follower| LAND.fault(&LAND.whole, it).is_some();
    let mut walled = (0..12).filter_map(|number| {
        let x = 10.0 + 20.0 * number as f32;
        let (mut crowd, id, mut world) = under_way([x, 370.0], [250.0 - x, 10.0]);
        let is_inside = |it: &Follower| {
            let on_terrain = [it.position().x, it.position().z];
            is_walled(it) && LAND.whole.explain(on_terrain, &Agent::new()).unwrap().is_some()
        };
        run(&mut crowd, &mut world, |it| is_inside(it) || has_arrived(it));
        crowd.remove(id).filter(is_inside)
    });
    let mut follower = walled.next().expect("some line between portals goes through a wall");
    follower.stop();
    let (bare, inside) = (LAND.file.world(), follower.position());
    let (mut follower, _) = Follower::from_bytes(&follower.to_bytes(&bare), &bare).unwrap();

    follower.step(&LAND.with(&bare, |_| true), TICK).unwrap();
    assert!(!follower.is_far() && !is_walled(&follower) && follower.state() == State::Idle);
    assert!(follower.position().distance(inside) < 20.0);
    let onward = Request::new(follower.position(), WAY[0]);
    assert_eq!(LAND.whole.reachable(&onward), Ok(Status::Found));
}

#[test]
fn a_far_follower_does_not_pass_a_gate_that_has_been_shut() {
    let (mut crowd, _, world) = under_way(WAY[0], WAY[1]);
    let events = run(&mut crowd, &mut world.with_gate_open("portal", false).unwrap(), has_arrived);
    assert_eq!(links(&events), [LinkKind::Jump]);
    assert!(!events.contains(&Event::Blocked));
}

#[test]
fn an_obstacle_that_came_while_a_follower_was_far_is_walked_round() {
    let (mut crowd, id, world) = under_way([10.0, 370.0], [10.0, 10.0]);
    let mut edit = LAND.with(&world, |_| true).edit();
    edit.add_obstacle(OrientedBox::new([40.0, 0.0, 170.0], [90.0, 20.0, 3.0])).unwrap();
    let mut world = edit.commit().unwrap().0;
    run(&mut crowd, &mut world, |it| it.position().z < 230.0);

    let (world, mut widest) = (LAND.with(&world, |_| true), 0.0f32);
    for _ in 0..1500 {
        crowd.step(&world, TICK).unwrap();
        widest = widest.max(crowd.get(id).unwrap().position().x);
    }
    assert!(widest > 85.0 && has_arrived(crowd.get(id).unwrap()), "it kept within {widest}");
}

#[test]
fn a_saved_crowd_goes_on_far_away_as_it_would_have_and_restoring_loads_nothing() {
    let (mut crowd, id, mut world) = under_way(WAY[0], WAY[1]);
    run(&mut crowd, &mut world, |it| it.position().z < 200.0);
    let restored = LAND.file.restore(&LAND.file.state_of(&world, Some(&crowd)).unwrap()).unwrap();
    assert_eq!((restored.losses, restored.world.loaded_sectors().count()), (vec![], 0));
    let (mut in_whole, losses) = Crowd::from_bytes(&crowd.to_bytes(&world), &LAND.whole).unwrap();
    assert!(losses.iter().all(|(_, loss)| *loss == Loss::Plan));

    let mut copy = restored.crowd.unwrap();
    for _ in 0..1000 {
        crowd.step(&world, TICK).unwrap();
        copy.step(&restored.world, TICK).unwrap();
        in_whole.step(&LAND.whole, TICK).unwrap();
        assert_eq!(copy.get(id).unwrap().position(), crowd.get(id).unwrap().position());
        assert_eq!(LAND.fault(&LAND.whole, in_whole.get(id).unwrap()), None);
    }
    assert!([copy, in_whole].iter().all(|it| has_arrived(it.get(id).unwrap())));
}

#[test]
fn a_crowd_keeps_no_dropped_sector_in_memory() {
    let load = |world: World, sector| world.with_sector(&LAND.file.read(sector).unwrap()).unwrap();
    let world = LAND.file.grid().sectors().fold(LAND.file.world(), load);
    let pages: Vec<_> = snapshot(&world).pages().unwrap().iter().map(Arc::downgrade).collect();
    let mut crowd = Crowd::new().with_budget(1);
    let mut reader = Follower::new(LAND.ground([20.0, 20.0]), Gait::new(4.0)).unwrap();
    reader.follow_field(world.field(&FieldRequest::new(LAND.ground([100.0, 60.0]))).unwrap());
    crowd.add(LAND.traveller(WAY[0], WAY[1], Gait::new(4.0)));
    crowd.add(reader);
    crowd.step(&world, TICK).unwrap();
    assert_eq!(crowd.backlog(), 2);

    let mut bare = LAND.with(&world, |_| false);
    drop(world);
    crowd.step(&bare, TICK).unwrap();
    assert!(pages.iter().all(|page| page.strong_count() == 0));
    crowd.set_budget(Crowd::DEFAULT_BUDGET);
    assert!(!run(&mut crowd, &mut bare, has_arrived).contains(&Event::Blocked));
}

#[test]
fn fleeing_takes_only_the_sectors_nearby() {
    let (threat, mut world) = (LAND.ground([30.0, 30.0]), LAND.file.world());
    let (mut crowd, id) = crowd_of(Follower::new(threat + Vec3::X, Gait::new(4.0)).unwrap());
    crowd.get_mut(id).unwrap().set_order(Order::flee(threat, 20.0)).unwrap();
    run(&mut crowd, &mut world, |it| {
        assert!(it.lacking().is_none_or(|lacking| lacking.sectors.len() <= 9));
        has_arrived(it)
    });
    assert!((20.0..30.0).contains(&crowd.get(id).unwrap().position().distance(threat)));
}

#[test]
fn a_follower_with_a_size_of_its_own_asks_for_what_its_plan_takes_and_travels_on_without() {
    let follower = LAND.traveller(WAY[0], WAY[1], Gait::new(4.0));
    let ((mut crowd, id), mut world) =
        (crowd_of(follower.with_agent(Agent::new().with_radius(0.2))), LAND.file.world());
    run(&mut crowd, &mut world, |it| it.cost().is_some());
    world = LAND.with(&world, |_| false);
    run(&mut crowd, &mut world, has_arrived);
    assert!(crowd.get(id).unwrap().is_far() && world.sector_bytes() == 0);
}

#[test]
fn a_far_follower_that_the_games_physics_moves_arrives() {
    let (mut crowd, id, world) = under_way([10.0, 370.0], [240.0, 10.0]);
    let (mut follower, world) = (crowd.remove(id).unwrap(), LAND.with(&world, |it| it.row == 2));
    follower.set_gait(Gait::new(4.0).with_arrival(0.1)).unwrap();
    let mut body = follower.position();
    for _ in 0..2000 {
        follower.set_position(body).unwrap();
        follower.step(&world, TICK).unwrap();
        body += follower.velocity() * TICK;
        assert_eq!((follower.stuck(), follower.lacking()), (None, None));
    }
    assert!(has_arrived(&follower), "{follower:#?}");
}
