//! Targets that are points, and targets that are entities.

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_transform::prelude::*;
use wayfold_bevy::prelude::*;

use crate::stage::{Stage, assert_near, at, plain, walker};

#[test]
fn an_agent_follows_an_entity_that_moves_with_its_parent() {
    let mut stage = Stage::new(plain());
    let wagon = stage.spawn(at([10.0, 2.0]));
    let flag = stage.spawn((at([1.0, 0.0]), ChildOf(wagon)));
    let agent = stage.spawn((walker(), at([2.0, 2.0]), NavTarget::Entity(flag)));
    stage.run(10);
    stage.put(wagon, [10.0, 0.0, 12.0]);
    stage.run_to(agent, NavState::Arrived);
    assert_near(stage.place(agent), [11.0, 0.0, 12.0]);

    stage.put(wagon, [18.0, 0.0, 12.0]);
    stage.run_until(|stage| stage.heard::<NavArrived>().len() == 2);
    assert_near(stage.place(agent), [19.0, 0.0, 12.0]);
}

#[test]
fn an_agent_is_sent_to_the_feet_of_another() {
    let mut stage = Stage::new(plain());
    let giant = stage.spawn((walker().with_offset(5.0), Transform::from_xyz(12.0, 5.0, 8.0)));
    let agent = stage.spawn((walker(), at([2.0, 8.0]), NavTarget::Entity(giant)));
    stage.run(1);
    let goal = stage.crowd().follower(agent).unwrap().goal();
    assert_eq!(goal.unwrap().point(), Vec3::new(12.0, 0.0, 8.0));
}

#[test]
fn an_agent_stops_and_says_so_once_when_its_target_is_despawned() {
    let mut stage = Stage::new(plain());
    let prey = stage.spawn(at([20.0, 8.0]));
    let agent = stage.spawn((walker(), at([2.0, 8.0]), NavTarget::Entity(prey)));
    stage.run(10);
    stage.entity(prey).despawn();
    stage.run(10);
    assert_near(stage.place(agent), [4.0, 0.0, 8.0]);
    assert_eq!(stage.status(agent).state(), NavState::Idle);
    let lost = stage.heard::<NavTargetLost>().iter().map(|it| (it.entity, it.target));
    assert_eq!(lost.collect::<Vec<_>>(), [(agent, prey)]);
}

#[test]
fn removing_its_target_stops_an_agent() {
    let mut stage = Stage::new(plain());
    let agent = stage.walker([2.0, 8.0], [20.0, 8.0]);
    stage.run(10);
    stage.entity(agent).remove::<NavTarget>();
    stage.run(10);
    assert_near(stage.place(agent), [4.0, 0.0, 8.0]);
    assert_eq!(stage.status(agent), NavStatus::default());
}

#[test]
fn each_new_target_has_an_arrival_and_an_equal_one_has_none() {
    let mut stage = Stage::new(plain());
    let wary = NavAgent::new(Gait::new(4.0).with_arrival(2.0));
    let agent = stage.spawn((wary, at([2.0, 8.0]), NavTarget::place([6.0, 8.0])));
    stage.run_to(agent, NavState::Arrived);
    for (x, arrivals) in [(6.0, 1), (6.05, 2)] {
        stage.entity(agent).insert(NavTarget::place([x, 8.0]));
        stage.run(10);
        assert_eq!(stage.heard::<NavArrived>().len(), arrivals);
    }
    stage.entity(agent).remove::<NavTarget>().insert(NavTarget::place([6.05, 8.0]));
    stage.run(10);
    assert_eq!(stage.heard::<NavArrived>().len(), 3);
}

#[test]
fn a_target_that_is_no_number_is_reported_once_and_stops_the_agent() {
    let mut stage = Stage::new(plain());
    let agent = stage.walker([2.0, 8.0], [20.0, 8.0]);
    stage.run(10);
    stage.entity(agent).insert(NavTarget::place([f32::NAN, 8.0]));
    stage.run(10);
    assert_near(stage.place(agent), [4.0, 0.0, 8.0]);
    let [error] = stage.heard::<NavError>() else { panic!("{:?}", stage.heard::<NavError>()) };
    assert!(error.entity == agent && matches!(error.fault, NavFault::Target(_)));
}

#[test]
fn a_group_marches_together_and_agents_face_their_way_unless_told_not_to() {
    let mut stage = Stage::new(plain());
    let march = NavTarget::Group([18.0, 8.0].into(), Formation::Line);
    let squad = [7.0, 8.0, 9.0]
        .map(|z| stage.spawn((walker().with_turning(z > 7.0), at([2.0, z]), march.clone())));
    let turning = NavAgent::new(walker().gait().with_turn_rate(360.0));
    let archer = stage.spawn((
        turning,
        at([2.0, 14.0]),
        NavTarget::Order(Order::go_to([18.0, 14.0]).with_range(5.0)),
    ));
    stage.run_until(|stage| stage.heard::<NavArrived>().len() == 4);
    stage.run(20);
    for (member, z) in squad.into_iter().zip([6.7, 8.0, 9.3]) {
        assert!(stage.place(member).distance(Vec3::new(18.0, 0.0, z)) < 0.1);
    }
    assert!(
        (13.0..13.6).contains(&stage.place(archer).x) && stage.heard::<NavArrived>().len() == 4
    );
    assert_near(stage.get_mut::<Transform>(archer).forward().into(), Vec3::X);
    assert_eq!(stage.get_mut::<Transform>(squad[0]).rotation, Transform::IDENTITY.rotation);
    assert!(stage.get_mut::<Transform>(squad[1]).forward().x > 0.5);
}
