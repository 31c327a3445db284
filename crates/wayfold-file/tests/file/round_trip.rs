//! What is loaded is what was saved.

use std::ops::ControlFlow;

use wayfold_file::{BakedWorld, Fault, Loader};
use wayfold_query::core::{LinkKind, Obstacle, Progress, Random, Stage};
use wayfold_query::link::{Gate, Link};
use wayfold_query::waypoint::WaypointGraph;
use wayfold_query::{Accuracy, Agent, Request, World};
use wayfold_scenes::{Edited, Sketch, random_sketch};
use wayfold_table::Table;

use crate::hamlet::{edited, hamlet, hut, play};
use crate::{assert_same, baked, loader, reloaded};

#[test]
fn case_28_a_shut_gate_stays_shut_and_can_be_opened() {
    let mut builder = Sketch::ascii(&["..#..", "..#..", "....."]).with_tile(2).builder();
    let door = Link::new(LinkKind::Door, [1.0, 0.0, 0.0], [3.0, 0.0, 0.0]);
    builder.add_link(door.with_cost(2.0).with_gate("door"));
    builder.set_gate("door", Gate::SHUT);
    let mut file = BakedWorld::new(builder.build().unwrap()).to_bytes().unwrap();

    let world = Loader::new().from_bytes(&file).unwrap().into_world();
    let request = Request::new([0.0, 0.0], [4.0, 0.0]).with_smooth(false);
    let cost = |world: &World| world.route(&request).unwrap().into_route().unwrap().cost();
    assert!((cost(&world) - 6.8284).abs() < 1e-4);
    assert_eq!(cost(&world.with_gate_open("door", true).unwrap()), 4.0);

    assert!((0..file.len()).all(|len| Loader::new().from_bytes(&file[..len]).is_err()));
    file[8] = 2;
    assert_eq!(
        Loader::new().from_bytes(&file).unwrap_err().to_string(),
        "it has format 2, which this version of wayfold cannot read; use a later one"
    );
}

#[test]
fn every_way_of_loading_gives_the_same_world() {
    let (world, folder) = (hamlet(), tempfile::tempdir().unwrap());
    let (file, path) = (baked(&world).to_bytes().unwrap(), folder.path().join("a.wayfold"));
    baked(&world).save(&path).unwrap();
    let bare = baked(&world).without_landmarks().to_bytes().unwrap();
    assert!(bare.len() < file.len());

    let mut stream = Vec::new();
    baked(&world).write(&mut stream).unwrap();
    stream.extend(b"next");
    let mut stream = &stream[..];
    let all = [
        loader().open(&path),
        loader().read(&mut stream),
        loader().lazily().from_bytes(&file),
        loader().from_bytes(&bare),
    ];
    (0..).zip(all).for_each(|(seed, loaded)| assert_same(&world, loaded.unwrap().world(), seed));
    assert_eq!(stream, b"next");
    assert_eq!(reloaded(&world).summary(), hamlet().summary());
}

#[test]
fn a_world_of_nothing_and_one_without_terrain_load() {
    let mut builder = World::builder();
    assert_same(&builder.clone().build().unwrap(), &reloaded(&builder.clone().build().unwrap()), 0);
    builder.add_structure("hut", hut()).unwrap();
    builder.add_graph("void", WaypointGraph::builder().build().unwrap()).unwrap();
    let world = builder.build().unwrap();
    assert_same(&world, &reloaded(&world), 0);
}

#[test]
fn a_random_world_that_was_edited_loads_as_it_was_and_goes_on_alike() {
    for seed in 0..60 {
        let mut random = Random::new(seed);
        let mut sketch = random_sketch(&mut random);
        if seed >= 36 {
            sketch.accuracy = Accuracy::compact(4);
            sketch.table_cap = (seed % 3 == 0).then_some(100_000);
        }
        let has_levels = seed % 4 == 2;
        let mut edited =
            Edited::new(if has_levels && seed < 36 { sketch.with_tile(3) } else { sketch });
        if has_levels {
            edited.world = edited.world.with_levels();
        }
        for round in 0..random.below(6) {
            edited.edit(&mut random, round % 2 == 0);
            if random.chance(0.3) {
                edited.world = edited.world.refreshed();
            }
        }
        let file = baked(&edited.world);
        let file = if seed % 2 == 0 { file } else { file.without_landmarks() };
        let loaded = loader().from_bytes(&file.to_bytes().unwrap()).unwrap().into_world();
        assert_same(&edited.world, &loaded, seed);
        assert_eq!(loaded.has_levels(), has_levels);

        let [own, other] = [&edited.world, &loaded].map(|world| {
            let mut edit = world.edit();
            world.obstacles().for_each(|(id, _)| _ = edit.remove_obstacle(id));
            edit.commit().unwrap()
        });
        assert_eq!(own.1, other.1, "seed {seed}");
        assert_same(&own.0, &other.0, seed);
    }
}

#[test]
fn a_hamlet_that_is_loaded_after_every_edit_stays_the_same_as_one_that_never_is() {
    let (hut, start) = (hut(), hamlet());
    for seed in 0..6 {
        let mut worlds = [start.clone(), start.clone()];
        for round in 0..10 {
            worlds[1] = reloaded(&worlds[1]);
            worlds = worlds.map(|world| play(&world, &hut, &mut Random::new(100 * seed + round)));
        }
        assert_same(&worlds[0], &worlds[1], seed);
    }
}

#[test]
fn ids_last_and_stale_ones_stay_stale() {
    let (mut edit, barrel) = (hamlet().edit(), Obstacle::circle([15.0, 1.0, 6.0], 1.0, 2.0));
    let [gone, kept] = [0; 2].map(|_| edit.add_obstacle(barrel.clone()).unwrap());
    let world = edit.commit().unwrap().0;
    let [wire, deck] = ["wire", "deck"].map(|name| world.graph_id(name).unwrap());
    let world = edited(&world, |edit| edit.remove_obstacle(gone) && edit.remove_graph(wire));

    let loaded = reloaded(&world);
    assert_eq!((loaded.obstacle(gone), loaded.obstacle(kept)), (None, Some(&barrel)));
    assert_eq!((loaded.graph_name(wire), loaded.graph_id("deck")), (None, Some(deck)));
    assert!(loaded.links().eq(world.links()) && loaded.version() == 2);
    let next = |world: &World| world.edit().add_obstacle(barrel.clone()).unwrap();
    assert!(next(&loaded) == next(&world) && next(&loaded) != gone);
}

#[test]
fn the_bytes_are_the_same_on_any_number_of_threads() {
    let [one, four] = [1, 4].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| baked(&hamlet()).to_bytes().unwrap())
    });
    assert!(one == four);
}

#[test]
fn a_route_table_comes_back_by_its_name() {
    let (world, agent) = (hamlet(), Agent::new());
    let table = Table::builder(&world).places([[2.0, 6.0], [31.0, 9.0]]).bake().unwrap();
    let file = baked(&world).with_table("posts", &table).to_bytes().unwrap();
    let loaded = loader().from_bytes(&file).unwrap();
    assert!(loaded.table_names().eq(["posts"]));
    assert!(loaded.table("posts", &agent).unwrap().to_bytes() == table.to_bytes());
    assert!(matches!(loaded.table("other", &agent).unwrap_err().fault, Fault::NoTable(_)));
    assert!(matches!(
        loaded.table("posts", &Agent::named("ogre")).unwrap_err().fault,
        Fault::Table(_)
    ));
}

#[test]
fn a_graph_type_that_the_registry_lacks_is_named() {
    let world = hamlet();
    assert_eq!(
        BakedWorld::new(world.clone()).to_bytes().unwrap_err().to_string(),
        "the type of graph \"stones\" is unknown, but must be one that the registry has"
    );
    assert_eq!(
        Loader::new().from_bytes(&baked(&world).to_bytes().unwrap()).unwrap_err().to_string(),
        "the type of graph \"stones\" of record 5 in section GRPH is \"stones\", \
         but must be one that the registry has"
    );
}

#[test]
fn a_load_tells_of_its_tables_and_can_be_cancelled() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("yard.wayfold");
    let world = Sketch::ascii(&["..#..", "..#..", "....."]).with_tile(2).builder().build().unwrap();
    BakedWorld::new(world).save(&path).unwrap();

    let mut last = None;
    let report = |Progress { stage, done, total, .. }| {
        last = Some((stage, done, total));
        ControlFlow::Continue(())
    };
    assert!(Loader::new().open_with_progress(&path, report).is_ok());
    assert_eq!(last, Some((Stage::Tables, 2, 2)));
    let error = Loader::new().open_with_progress(&path, |_| ControlFlow::Break(())).unwrap_err();
    assert!(matches!(error.fault, Fault::Cancelled), "{error}");
}

#[test]
fn floors_that_were_loaded_still_find_their_drops_onto_new_ground() {
    use wayfold_query::core::OrientedBox;
    use wayfold_query::waypoint::{Building, GenerateSettings, Geometry};
    let slab = |center: [f32; 3]| {
        let geometry = Geometry::new([OrientedBox::new(center, [6.0, 0.2, 6.0])], []).unwrap();
        Building::generate(geometry, &[], &GenerateSettings::default().with_drops(3.0)).unwrap()
    };
    let mut builder = World::builder();
    builder.add_structure("roof", slab([0.0, 2.4, 0.0])).unwrap();
    let mut edit = reloaded(&builder.build().unwrap()).edit();
    edit.add_structure("yard", slab([5.0, -0.1, 0.0])).unwrap();
    let world = edit.commit().unwrap().0;
    assert_same(&world, &reloaded(&world), 0);
    let request = wayfold_query::Request::new([0.0, 2.5, 0.0], [6.0, 0.0, 0.0]);
    assert_eq!(world.route(&request).unwrap().into_route().unwrap().links().count(), 1);
}
