//! Why points and steps on a terrain are closed.

use wayfold_query::core::{AreaId, Obstacle, OrientedBox, Profile, Random, Vec3};
use wayfold_query::terrain::{Heightfield, Terrain};
use wayfold_query::{Agent, Explanation, Obstruction, World};

use crate::promises::Trial;

fn gist(why: Option<Explanation>) -> Option<(Obstruction, bool)> {
    why.map(|why| (why.obstruction, why.is_radius))
}

#[test]
fn each_thing_that_closes_a_cell_is_named_and_told_from_the_radius() {
    let height = |x, z| match (x, z) {
        (5, 5) => None,
        (10, 5) => Some(-0.3),
        (15, 5) => Some(2.0),
        _ => Some(0.0),
    };
    let heights = Heightfield::from_fn(40, 12, height).unwrap();
    let mut terrain = Terrain::builder(heights).water_level(-0.1).build().unwrap();
    let rock = terrain.add_occluder(OrientedBox::new([20.0, 1.0, 5.0], [1.0, 2.0, 1.0])).unwrap();
    terrain.paint_cell(AreaId(1), 25, 5);
    let mut builder = World::builder();
    builder.set_terrain(terrain);
    let lava = builder.add_area("lava", 1.0).unwrap();
    let mut edit = builder.build().unwrap().edit();
    let cask =
        edit.add_obstacle(Obstacle::circle([30.0, 0.5, 5.0], 0.4, 1.0).with_name("cask")).unwrap();
    let (world, agent) =
        (edit.commit().unwrap().0, Agent::from(Profile::default().forbid_area(lava)));

    let wide = agent.clone().with_radius(0.9);
    for (x, what) in [
        (5.0, Obstruction::NoGround),
        (10.0, Obstruction::Water),
        (20.0, Obstruction::Occluder(rock)),
        (25.0, Obstruction::Area(lava)),
        (30.0, Obstruction::Obstacle(cask)),
    ] {
        let at = |z, agent| gist(world.explain([x, z], agent).unwrap());
        assert_eq!(
            [at(5.0, &agent), at(6.0, &wide), at(6.0, &agent)],
            [Some((what, false)), Some((what, true)), None]
        );
        let past = |z| gist(world.explain_step([x - 2.0, z], [x + 2.0, z], &agent).unwrap());
        assert_eq!([5.2, 5.7, 6.0].map(past), [Some((what, false)), Some((what, true)), None]);
    }

    let says = |at: [f32; 2], agent| world.explain(at, agent).unwrap().unwrap().to_string();
    assert_eq!(
        says([15.0, 6.0], &agent),
        "a slope of 63 degrees at [15.00, 0.00, 6.00] is in the way"
    );
    assert_eq!(
        says([30.0, 6.0], &wide),
        "the obstacle \"cask\" at [30.00, 0.00, 5.00] is within the agent's radius"
    );
    for nowhere in [[-3.0, 0.0, 2.0], [2.0, 50.0, 2.0]] {
        assert_eq!(
            gist(world.explain(nowhere, &agent).unwrap()),
            Some((Obstruction::NoGround, false))
        );
    }
    assert_eq!(
        gist(world.explain([2.0, 0.0], &wide).unwrap()),
        Some((Obstruction::NoGround, true))
    );
    assert!(world.explain([f32::NAN, 0.0], &agent).is_err());
}

#[test]
fn a_step_is_explained_by_a_cell_near_it_just_when_it_cannot_be_walked() {
    let mut closed = 0;
    for mut trial in (4000..4100).map(Trial::new) {
        let (journeys, mut random) = (trial.journeys(10), Random::new(trial.seed));
        let (world, agent) = (trial.world(), &trial.agent);
        let Some((terrain, ground)) = world.terrain().zip(world.graph_id("terrain")) else {
            continue;
        };
        let walker = world.walker(agent).unwrap();
        for [from, _] in journeys.into_iter().filter(|ends| ends[0].y < 10.0) {
            let to = from + Vec3::new(random.between(-4.0, 4.0), 0.0, random.between(-4.0, 4.0));
            let why = world.explain_step(from, to, agent).unwrap();
            assert_eq!(why.is_none(), walker.can_walk(ground, from, to), "seed {}", trial.seed);
            let Some(Explanation { point, .. }) = why else { continue };
            let distance = (terrain.nearest_copy(point, from) - from).with_y(0.0).length();
            assert!(distance < 7.0 + terrain.cell_size().length(), "seed {}", trial.seed);
            let thin = agent.clone().with_radius(0.0);
            assert!(
                world.explain([point.x, point.z], &thin).unwrap().is_some(),
                "seed {}",
                trial.seed
            );
            closed += 1;
        }
    }
    assert!(closed > 100, "{closed}");
}
