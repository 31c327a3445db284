//! The layer of an unnamed profile closes what its sectors do not cover, and must never pass that off as an answer.

use wayfold_file::{BakedWorld, Streamer};
use wayfold_query::core::{Obstacle, OrientedBox, Placement};
use wayfold_query::terrain::{Heightfield, Terrain, Wrap};
use wayfold_query::waypoint::{Building, GenerateSettings, Geometry, Road, WaypointGraph};
use wayfold_query::{Accuracy, Agent, Request, World};

use crate::city::highway;
use crate::county::{bake, open};
use crate::edits::emptied;
use crate::parcels::with_all;

fn slim() -> Agent {
    Agent::new().with_radius(0.3)
}

#[test]
fn a_road_or_a_link_is_not_blocked_for_want_of_sectors() {
    let file = open(&bake(highway()));
    let all = with_all(&file);
    for (from, to) in [(0.0, 20.0), (30.0, 900.0)] {
        let request = Request::new([from, 0.0, 20.0], [to, 0.0, 20.0]).with_agent(slim());
        let (route, mut edit) = (all.route(&request).unwrap().into_route().unwrap(), all.edit());
        // It is high over the road.
        edit.add_obstacle(Obstacle::circle([from + 1.0, 9.0, 20.0], 0.5, 2.0)).unwrap();
        let (mut world, mut streamer) =
            (emptied(&edit.commit().unwrap().0), Streamer::new(file.clone(), usize::MAX));
        assert_eq!(
            streamer.answer(&mut world, |it| it.blockage(&route, &slim())).unwrap(),
            Ok(None)
        );
    }
}

#[test]
fn a_road_that_overhangs_a_seam_opens_when_the_sectors_on_the_other_side_come() {
    let road = Road::new((-50..=50).map(|at| [2.0 * at as f32, 0.0, 20.0])).with_multiplier(0.5);
    let mut builder = World::builder();
    builder.set_terrain(
        Terrain::builder(Heightfield::flat(400, 40).unwrap()).wrap(Wrap::X).build().unwrap(),
    );
    builder.set_accuracy(Accuracy::compact(4));
    builder
        .add_road("road", WaypointGraph::builder().roads([road]).build().unwrap(), 10.0)
        .unwrap();
    let bytes = bake(builder.build().unwrap());
    let (file, whole) = (open(&bytes), BakedWorld::from_bytes(&bytes).unwrap());
    let request = Request::new([90.0, 22.0], [20.0, 22.0]).with_agent(slim());
    let cost = |world: &World| world.route(&request).map(|it| it.into_route().unwrap().units());

    let all = with_all(&file);
    assert!(cost(&all.without_sector(file.grid().sector_at([300.0, 0.0, 20.0]))).is_err());
    assert_eq!(cost(&all), cost(whole.world()));
}

#[test]
fn the_first_floors_of_a_world_are_asked_for_though_an_edit_has_brought_them() {
    let file = open(&bake(highway()));
    let (all, place) = (with_all(&file), [497.0, 0.1, 53.0]);
    assert!(all.explain(place, &slim()).unwrap().is_some());
    let slab = Geometry::new([OrientedBox::new([0.0; 3], [10.0, 0.2, 10.0])], []).unwrap();
    let (slab, mut edit) =
        (Building::generate(slab, &[], &GenerateSettings::default()).unwrap(), all.edit());
    edit.place("slab", &slab, Placement::at([500.0, 0.0, 55.0])).unwrap();

    let (mut world, mut streamer) =
        (emptied(&edit.commit().unwrap().0), Streamer::new(file, usize::MAX));
    assert_eq!(streamer.answer(&mut world, |it| it.explain(place, &slim())).unwrap(), Ok(None));
}
