//! Save games.

use twox_hash::XxHash3_128;
use wayfold_agent::{Crowd, Event, Follower, FollowerId, Gait, Loss, State, Tree, Trees};
use wayfold_core::{LinkKind, OrientedBox, Random, Vec3};
use wayfold_query::link::Link;
use wayfold_query::terrain::{Heightfield, Terrain};
use wayfold_query::{Agent, FieldRequest, RequestError, World};
use wayfold_scenes::Sketch;

use crate::scenery::{Walk, at, follower_to, map, positions};

/// Two yards, joined by a gated door and an elevator, with `more` rows below.
fn yards(more: usize, elevator: Option<f32>) -> World {
    let row = format!("{0}###{0}", ".".repeat(20));
    let mut builder = Sketch::ascii(&vec![row.as_str(); 12 + more]).with_tile(2).builder();
    builder.set_profile("small", wayfold_core::Profile::default().with_radius(0.3));
    if let Some(z) = elevator {
        builder.add_link(Link::new(LinkKind::Elevator, at(19.0, z), at(23.0, z)).with_name("lift"));
    }
    builder.add_link(Link::new(LinkKind::Door, at(19.0, 9.0), at(23.0, 9.0)).with_gate("door"));
    builder.build().unwrap()
}

fn wood() -> Trees {
    Trees::new((0..10u8).map(|n| Tree::new(at(4.3 * f32::from(n), 5.5), 0.3))).unwrap()
}

/// A crowd with one of every kind of goal, and too small a budget for them.
fn townsfolk() -> Crowd {
    let (mut crowd, mut random) =
        (Crowd::new().with_budget(400).with_trees(wood()), Random::new(9));
    for n in 0..16 {
        let mut place =
            |side| at(random.between(0.0, 18.0) + 24.0 * side, random.between(0.0, 11.0));
        let (side, gait) = (f32::from(n % 2u8), Gait::new(3.0).with_handover(LinkKind::Elevator));
        let gait = if n % 3 == 0 { gait.with_acceleration(5.0) } else { gait };
        let mut follower = follower_to(place(side), place(1.0 - side), gait);
        match n {
            3 => follower.set_agent(Agent::named("small").forbid(LinkKind::Elevator)),
            4 => follower.set_agent(Agent::named("ogre")),
            5 => follower.set_goal([500.0, 0.0]).unwrap(),
            6 => follower.stop(),
            _ => {}
        }
        crowd.add(follower);
    }
    crowd
}

/// What the game does in one frame, and all that it can see afterwards.
fn play(crowd: &mut Crowd, world: &World, frame: usize) -> String {
    crowd.step(world, 0.1).unwrap();
    if frame.is_multiple_of(9) {
        crowd.iter_mut().for_each(|(_, follower)| _ = follower.cross_link());
    }
    if frame % 50 == 20 {
        let first = crowd.iter().nth(7).unwrap().0;
        crowd.remove(first);
        crowd.add(follower_to(at(1.0, 1.0), at(41.0, 10.0), Gait::new(4.0)));
    }
    let seen =
        crowd.iter().map(|(id, it)| (id, it.position(), it.velocity(), it.stuck(), it.events()));
    format!("{:?}", seen.collect::<Vec<_>>())
}

/// The world of each frame: a cart rolls about, and the door is shut for a while.
fn frames() -> Vec<World> {
    let mut edit = yards(0, Some(2.0)).edit();
    let cart = edit.add_obstacle(OrientedBox::new([8.0, 1.0, 0.0], [2.0; 3])).unwrap();
    let mut world = edit.commit().unwrap().0;
    let next = |frame: u16| {
        let mut edit = world.edit();
        edit.move_obstacle(cart, [8.0, 1.0, f32::from(frame % 60) / 5.0]).unwrap();
        world =
            edit.commit().unwrap().0.with_gate_open("door", !(40..70).contains(&frame)).unwrap();
        world.clone()
    };
    (0..160).map(next).collect()
}

#[test]
fn a_restored_crowd_goes_on_to_the_bit_from_any_frame() {
    // The second run shares no snapshot with the first, as after a load.
    let (first, second) = (frames(), frames());
    let (mut crowd, mut saves, mut seen, mut on_link) = (townsfolk(), vec![], vec![], 0);
    for (frame, world) in first.iter().enumerate() {
        // Every other save has yet to meet the snapshot that is saved with it.
        saves.push(crowd.to_bytes(&first[frame.saturating_sub(frame % 2)]));
        seen.push(play(&mut crowd, world, frame));
        on_link += crowd.iter().filter(|(_, it)| it.state() == State::OnLink).count();
    }
    assert!(on_link > 50);
    for start in (0..first.len()).step_by(7) {
        let world = &second[start - start % 2];
        let (restored, losses) = Crowd::from_bytes(&saves[start], world).unwrap();
        assert_eq!(losses, [], "at frame {start}");
        let mut restored = restored.with_trees(wood());
        for frame in start..first.len() {
            assert_eq!(play(&mut restored, &second[frame], frame), seen[frame], "from {start}");
        }
        assert_eq!(restored.to_bytes(&second[159]), crowd.to_bytes(&first[159]));
    }
}

#[test]
fn followers_of_a_field_get_it_back_and_are_told_if_it_was_stale() {
    let (world, mut crowd) = (yards(0, Some(2.0)), Crowd::new());
    let field = world.field(&FieldRequest::any([[40.0, 2.0], [40.0, 11.0]])).unwrap();
    for z in [1.0, 8.0] {
        let id = crowd.add(Follower::new(at(12.0, z), Gait::new(3.0)).unwrap());
        crowd.get_mut(id).unwrap().follow_field(field.clone());
    }
    let shut = world.with_gate_open("door", false).unwrap();
    assert_eq!(Crowd::from_bytes(&crowd.to_bytes(&shut), &shut).unwrap().1[0].1, Loss::Field);

    let (mut restored, losses) = Crowd::from_bytes(&crowd.to_bytes(&world), &world).unwrap();
    [&mut crowd, &mut restored].into_iter().for_each(|it| it.step(&world, 15.0).unwrap());
    assert_eq!((positions(&restored), losses), (vec![at(40.0, 2.0), at(40.0, 11.0)], vec![]));
    assert_eq!(restored.to_bytes(&world), crowd.to_bytes(&world));
}

/// A follower that is a quarter of the way over the elevator, against its direction.
fn in_the_lift(world: &World) -> Follower {
    let mut follower = follower_to(at(25.0, 2.0), at(10.0, 2.0), Gait::new(1.0));
    follower.step(world, 3.0).unwrap();
    assert!(
        follower.state() == State::OnLink && follower.position().distance(at(22.0, 2.0)) < 1e-4
    );
    follower
}

#[test]
fn a_follower_in_mid_link_goes_on_to_the_bit() {
    let mut follower = in_the_lift(&yards(0, Some(2.0)));
    let world = yards(0, Some(2.0));
    follower.step(&world, 0.0).unwrap();
    let (mut restored, losses) =
        Follower::from_bytes(&follower.to_bytes(&world), &yards(0, Some(2.0))).unwrap();
    assert_eq!((restored.state(), losses), (State::OnLink, vec![]));
    let [first, second] = [&mut follower, &mut restored].map(|it| Walk::of(it, &world, 0.07));
    assert_eq!((first.trail, first.events), (second.trail, second.events));
}

#[test]
fn in_a_new_bake_it_finds_its_link_by_name_or_goes_back_to_where_it_got_on() {
    let old = yards(0, Some(2.0));
    let bytes = in_the_lift(&old).to_bytes(&old);
    let gone = vec![Loss::Plan, Loss::Link(Some("lift".into()))];
    for (lift, place, lost) in
        [(Some(4.0), at(22.0, 4.0), vec![Loss::Plan]), (None, at(23.0, 2.0), gone)]
    {
        let world = yards(3, lift);
        let (mut follower, losses) = Follower::from_bytes(&bytes, &world).unwrap();
        assert!(follower.position().distance(place) < 1e-4, "{}", follower.position());
        assert_eq!((follower.gait(), losses), (Gait::new(1.0), lost));
        let walk = Walk::of(&mut follower, &world, 0.1);
        assert_eq!(matches!(walk.events[0], Event::LinkLeft { .. }), lift.is_some());
        assert_eq!(follower.position(), at(10.0, 2.0));
    }
}

#[test]
fn a_new_wall_in_a_bake_of_the_same_layout_is_not_walked_through() {
    let (old, new) = (map(&[".......", "......."]), map(&["....#..", "......."]));
    let mut follower = follower_to(at(0.0, 0.0), at(6.0, 0.0), Gait::new(1.0));
    follower.step(&old, 1.0).unwrap();
    let (mut follower, losses) = Follower::from_bytes(&follower.to_bytes(&old), &new).unwrap();
    assert_eq!(losses, [Loss::Plan]);
    assert!(
        Walk::of(&mut follower, &new, 0.1).trail.iter().all(|it| it.distance(at(4.0, 0.0)) > 0.89)
    );
}

#[test]
fn lost_ground_a_lost_profile_and_a_link_cost_are_listed() {
    let (old, mut crowd) = (yards(0, None), Crowd::new());
    let idler =
        |x, agent: Agent| Follower::new(at(x, 0.0), Gait::default()).unwrap().with_agent(agent);
    let far = crowd.add(idler(40.0, Agent::new()));
    let ogre = crowd.add(idler(1.0, Agent::named("ogre")));
    let wary = crowd.add(idler(2.0, Agent::new().with_link_cost(|_| None)));
    let (restored, losses) = Crowd::from_bytes(&crowd.to_bytes(&old), &map(&["...."])).unwrap();
    let unknown = Loss::Agent(RequestError::UnknownProfile("ogre".into()));
    assert_eq!(losses, [(far, Loss::Ground), (ogre, unknown), (wary, Loss::LinkCost)]);
    assert_eq!(
        restored.get(FollowerId::from_bits(far.to_bits())).unwrap().position(),
        Vec3::X * 40.0
    );
}

#[test]
fn damaged_bytes_are_refused_and_forged_ones_cause_no_panic() {
    let worlds = frames();
    let (mut crowd, mut random) = (townsfolk(), Random::new(1));
    (0..50).for_each(|frame| _ = play(&mut crowd, &worlds[frame], frame));
    let (world, bytes) = (&worlds[49], crowd.to_bytes(&worlds[49]));
    assert!(Follower::from_bytes(&bytes, world).unwrap_err().to_string().contains("wfCrowd"));
    let mut taken = 0;
    for at in 0..bytes.len() {
        let mut changed = bytes.clone();
        changed[at] ^= [1, 2, 0x40, 0x80, 0xff][random.below(5)];
        assert!(
            Crowd::from_bytes(&changed, world).is_err()
                && Crowd::from_bytes(&bytes[..at], world).is_err()
        );
        if at % 5 == 0 {
            let (body, sum) = changed.split_last_chunk_mut().unwrap();
            *sum = XxHash3_128::oneshot(body).to_le_bytes();
            if let Ok((mut crowd, _)) = Crowd::from_bytes(&changed, world) {
                [49, 50].into_iter().for_each(|frame| crowd.step(&worlds[frame], 0.2).unwrap());
                taken += 1;
            }
        }
    }
    assert!(taken > 100);
}

#[test]
fn a_point_of_a_route_is_saved_once() {
    let hills = |x, z| 4.0 * wayfold_scenes::generated::hills(1, x as f32 / 16.0, z as f32 / 16.0);
    let world =
        World::from_terrain(Terrain::new(Heightfield::from_fn(100, 100, hills).unwrap())).unwrap();
    let mut follower =
        Follower::new(world.terrain().unwrap().sample(2, 2).unwrap(), Gait::default()).unwrap();
    let idle = follower.to_bytes(&world).len();
    follower.set_goal([95.0, 80.0]).unwrap();
    follower.step(&world, 0.1).unwrap();
    let (points, bytes) = (follower.points_ahead().count(), follower.to_bytes(&world).len() - idle);
    assert!(points > 30 && bytes < 500 + 20 * points, "{bytes} bytes for {points} points");
}
