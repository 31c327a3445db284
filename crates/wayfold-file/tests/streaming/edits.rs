//! Edits that are undone, after their sectors have gone or before a save.

use wayfold_file::{BakedWorld, Streamer};
use wayfold_query::core::OrientedBox;
use wayfold_query::terrain::{Heightfield, Terrain};
use wayfold_query::waypoint::{Building, GenerateSettings, Geometry};
use wayfold_query::{BuildError, Edit, Request, RouteCache, World};

use crate::county::{bake, open};

fn floors(boxes: &[([f32; 3], [f32; 3])], settings: &GenerateSettings) -> Building {
    let boxes = boxes.iter().map(|&(center, size)| OrientedBox::new(center, size));
    Building::generate(Geometry::new(boxes, []).unwrap(), &[], settings).unwrap()
}

/// Makes an edit, with whatever sectors it takes.
pub(crate) fn edit<T>(
    streamer: &mut Streamer,
    world: &mut World,
    change: impl Fn(&mut Edit) -> Result<T, BuildError>,
) -> T {
    let edited = streamer.answer(world, |world| {
        let mut edit = world.edit();
        Ok::<_, BuildError>((change(&mut edit)?, edit.commit()?.0))
    });
    let (outcome, next) = edited.unwrap().unwrap();
    *world = next;
    outcome
}

pub(crate) fn emptied(world: &World) -> World {
    world.loaded_sectors().fold(world.clone(), |world, gone| world.without_sector(gone.sector()))
}

#[test]
fn an_obstacle_on_a_level_is_removed_after_its_sectors_have_gone() {
    let boxes = [
        ([30.0, 3.1, 68.0], [4.0, 0.2, 40.0]),
        ([67.0, 0.1, 69.0], [50.0, 0.2, 4.0]),
        ([54.0, 3.1, 71.0], [50.0, 0.2, 4.0]),
    ];
    let mut builder = World::builder();
    builder.add_structure("level", floors(&boxes, &GenerateSettings::default())).unwrap();
    let whole = builder.build().unwrap();
    let file =
        open(&BakedWorld::new(whole.clone()).with_sector_side(32).unwrap().to_bytes().unwrap());
    let (mut streamer, mut world) = (Streamer::new(file.clone(), usize::MAX), file.world());
    let block = OrientedBox::new([58.2, 0.2, 70.1], [1.0, 3.0, 1.0]).with_yaw(174.0);
    let id = edit(&mut streamer, &mut world, |edit| edit.add_obstacle(block));
    world = emptied(&world);
    assert!(edit(&mut streamer, &mut world, |edit| Ok(edit.remove_obstacle(id))));

    let request = Request::new([44.0, 0.2, 70.0], [90.0, 0.2, 70.0]);
    let cost = |world: &World| world.route(&request).map(|it| it.into_route().unwrap().units());
    assert_eq!(streamer.answer(&mut world, cost).unwrap(), cost(&whole));
}

#[test]
fn drops_that_have_gone_and_come_back_are_in_a_restored_game() {
    let mut builder = World::builder();
    builder.set_terrain(Terrain::new(Heightfield::flat(40, 40).unwrap()));
    let with_drops = GenerateSettings::default().with_drops(4.0);
    builder
        .add_structure("deck", floors(&[([20.0, 3.0, 20.0], [4.0, 0.2, 4.0])], &with_drops))
        .unwrap();
    let file = open(&bake(builder.build().unwrap()));
    let (mut streamer, mut world) = (Streamer::new(file.clone(), usize::MAX), file.world());
    let apron = floors(&[([20.0, 3.0, 20.0], [10.0, 0.2, 10.0])], &GenerateSettings::default());
    let id = edit(&mut streamer, &mut world, |edit| edit.add_structure("apron", apron.clone()));
    edit(&mut streamer, &mut world, |edit| Ok(edit.remove_graph(id)));

    let mut restored = file.restore(&file.state_of(&world, None).unwrap()).unwrap().world;
    let request = Request::new([20.0, 3.1, 20.0], [5.0, 5.0]);
    let cost =
        |world: &World| world.route(&request).map(|it| it.route().map(|route| route.units()));
    let expected = cost(&world);
    assert!(matches!(expected, Ok(Some(_))));
    assert_eq!(streamer.answer(&mut restored, cost).unwrap(), expected);
}

#[test]
fn a_cached_route_is_not_judged_on_ground_that_has_gone() {
    let file = open(&bake(
        World::from_terrain(Terrain::new(Heightfield::flat(190, 40).unwrap())).unwrap(),
    ));
    let (mut streamer, mut world) = (Streamer::new(file.clone(), usize::MAX), file.world());
    let (mut cache, request) = (RouteCache::new(1 << 20), Request::new([3.0, 3.0], [185.0, 36.0]));
    streamer.answer(&mut world, |world| cache.route(world, &request)).unwrap().unwrap();
    let block = OrientedBox::new([94.0, 1.0, 19.5], [2.0; 3]);
    edit(&mut streamer, &mut world, |edit| edit.add_obstacle(block));
    let expected = world.route(&request).unwrap().into_route().unwrap().units();

    world = emptied(&world);
    assert!(cache.route(&world, &request).is_err());
    let answer =
        streamer.answer(&mut world, |world| cache.route(world, &request)).unwrap().unwrap();
    assert_eq!(answer.route().unwrap().units(), expected);
}
