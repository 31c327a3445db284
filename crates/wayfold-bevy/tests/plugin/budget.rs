//! Work that is spread over frames.

use bevy_math::Vec3;
use wayfold_bevy::core::work;
use wayfold_bevy::prelude::*;
use wayfold_bevy::query;

use crate::stage::{Stage, at, plain};

/// Six tiles, with a wall that the landmarks know of, which has just been taken away.
fn without_its_wall() -> Stage {
    let mut terrain = Terrain::new(Heightfield::flat(49, 33).unwrap());
    let wall = terrain.add_occluder(OrientedBox::new([24.0, 1.0, 12.0], [1.0, 2.0, 24.0])).unwrap();
    let mut stage = Stage::new(query::World::from_terrain(terrain).unwrap());
    assert_eq!(stage.nav_mut().change(|edit| Ok(edit.remove_occluder(wall))), Ok(true));
    stage
}

#[test]
fn with_the_least_budget_for_plans_agents_set_out_one_by_one() {
    let mut stage = Stage::new(plain());
    stage.app.insert_resource(NavBudget::default().with_plans(1));
    let agents = [2.0, 5.0, 8.0, 11.0].map(|z| stage.walker([2.0, z], [20.0, z]));
    let moving = |stage: &Stage| {
        agents.iter().filter(|&&agent| stage.status(agent).velocity() != Vec3::ZERO).count()
    };
    stage.run_until(|stage| moving(stage) > 0);
    assert_eq!((moving(&stage), stage.crowd().crowd().backlog()), (1, 3));

    stage.app.insert_resource(NavBudget::default());
    stage.run(1);
    assert_eq!((moving(&stage), stage.crowd().crowd().backlog()), (4, 0));
}

#[test]
fn the_tables_that_an_edit_spoils_are_built_over_several_frames() {
    let mut stage = without_its_wall();
    stage.run_until(|stage| !stage.nav().needs_refresh());
    // Each of the six tiles gets an obstacle of another size, so no two share a table.
    let sites = [8.0, 24.0, 40.0].into_iter().flat_map(|x| [[x, 8.0], [x, 24.0]]);
    for (site, length) in sites.zip([1.0, 3.0, 5.0, 7.0, 9.0, 11.0]) {
        stage.spawn((NavObstacle::cuboid([length, 2.0, 1.0]), at(site)));
    }
    stage.app.insert_resource(NavBudget::default().with_tables(work::TABLE));
    stage.run(3);
    let mut world = query::World::clone(stage.nav());
    let left = (1..).find(|_| world.build_tables(work::TABLE).is_ready());
    assert_eq!(left, Some(3));
}

#[test]
fn landmarks_are_refreshed_under_the_budget_while_obstacles_move() {
    let frames = [work::TABLE, usize::MAX].map(|budget| {
        let mut stage = without_its_wall();
        stage.app.insert_resource(NavBudget::default().with_landmarks(budget));
        let cart = stage.spawn((NavObstacle::cylinder(1.0, 2.0), at([5.0, 5.0])));
        assert!(stage.nav().needs_refresh());
        let frames = stage.run_until(|stage| {
            assert_eq!(stage.obstacles()[0].center(), stage.place(cart));
            stage.put(cart, stage.place(cart) + Vec3::new(0.01, 0.0, 0.0));
            !stage.nav().needs_refresh()
        });
        stage.run(1);
        let version = stage.nav().version();
        stage.run(5);
        assert_eq!(stage.nav().version(), version);
        frames
    });
    assert!(frames[0] > 5 && frames[1] == 1, "{frames:?}");
}

#[test]
fn a_world_too_small_for_landmarks_is_not_refreshed_for_ever() {
    let world = query::World::from_terrain(Terrain::new(Heightfield::flat(4, 4).unwrap()));
    let mut stage = Stage::new(world.unwrap());
    stage.run(5);
    assert_eq!(stage.nav().version(), 0);
}
