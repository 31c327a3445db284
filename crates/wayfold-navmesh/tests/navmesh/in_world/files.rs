//! Baked worlds, save games and route tables.

use wayfold_file::{BakedWorld, SavedState};
use wayfold_navmesh::core::{Obstacle, Profile, Vec3};
use wayfold_query::{Request, World};

use wayfold_query::Agent;
use wayfold_table::{Lookup, Table};

use super::links::hall_on_a_plain;
use super::{Case, rooms_with_a_door, with_obstacle, world_of};

fn assert_alike(worlds: [&World; 2], pairs: &[[Vec3; 2]]) {
    for &[from, to] in pairs {
        let [first, second] = worlds.map(|world| world.route(&Request::new(from, to)).unwrap());
        assert_eq!(first, second);
    }
}

fn assert_round_trips(world: World, pairs: &[[Vec3; 2]], obstacle: Obstacle) {
    let edited = with_obstacle(&world, obstacle);
    for world in [&world, &edited] {
        let bytes = BakedWorld::new(world.clone()).to_bytes().unwrap();
        let loaded = BakedWorld::from_bytes(&bytes).unwrap();
        assert_alike([world, loaded.world()], pairs);
        assert!(loaded.to_bytes().unwrap() == bytes || world.version() > 0);
    }
    let baked = BakedWorld::new(world);
    let state = SavedState::from_bytes(&baked.state_of(&edited).unwrap().to_bytes()).unwrap();
    assert_alike([&edited, &baked.restore(&state).unwrap().world], pairs);
}

#[test]
fn a_world_with_floors_answers_the_same_once_saved_and_loaded() {
    for seed in 0..4 {
        let Case { world, pairs, .. } = Case::new(seed, 12);
        assert_round_trips(world, &pairs, Obstacle::circle([0.0, 0.5, 0.0], 1.0, 3.0));
    }
    let ends = |from: [f32; 3], to: [f32; 3]| [from, to].map(Vec3::from);
    let (rooms, _) = world_of(rooms_with_a_door(3.0), &Profile::default());
    let across = ends([2.0, 0.0, 2.0], [38.0, 0.0, 2.0]);
    assert_round_trips(rooms, &[across], Obstacle::circle([19.0, 0.5, 4.0], 0.3, 1.0));
    let pairs =
        [ends([5.0, 0.0, 15.0], [25.0, 0.0, 15.0]), ends([25.0, 0.0, 15.0], [18.0, 0.1, 15.0])];
    assert_round_trips(hall_on_a_plain(), &pairs, Obstacle::circle([14.0, 0.5, 15.0], 0.5, 1.0));
}

#[test]
fn a_route_table_knows_the_door() {
    let (world, _) = world_of(rooms_with_a_door(1.5), &Profile::default());
    let posts = [[2.0, 0.0, 2.0], [38.0, 0.0, 8.0]].map(Vec3::from);
    let bytes = Table::builder(&world).places(posts).bake().unwrap().to_bytes();
    let table = Table::from_bytes(&bytes, &world, &Agent::new()).unwrap();
    let best = world.route(&Request::new(posts[0], posts[1])).unwrap().into_route().unwrap();
    let found = table.look_up(&world, 0, 1).unwrap();
    assert!(matches!(found, Lookup::Found(entry) if entry.units() == best.units()));
    let shut = world.with_gate_open("hatch", false).unwrap();
    assert!(!matches!(table.look_up(&shut, 0, 1).unwrap(), Lookup::Found(_)));
}
