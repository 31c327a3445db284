//! Floors in a world, with everything else that a world has.

mod agents;
mod doors;
mod files;
mod links;
mod obstacles;
mod queries;
mod routes;

use wayfold_navmesh::core::{GraphId, Obstacle, OrientedBox, Profile, Random, Vec3};
use wayfold_navmesh::{Floors, Mesh};
use wayfold_query::{Request, Route, World};

use crate::level::{Level, block, slab};
use crate::random_levels::{random_agent, random_level, random_place};

fn world_of(floors: Floors, default: &Profile) -> (World, GraphId) {
    let mut builder = World::builder();
    builder.set_profile("default", default.clone());
    let id = builder.add_floors("level", floors).unwrap();
    (builder.build().unwrap(), id)
}

fn plain_world(level: &Level) -> (World, GraphId) {
    world_of(Floors::bake(&level.geometry()).unwrap(), &Profile::default())
}

fn route(world: &World, from: impl Into<Vec3>, to: impl Into<Vec3>) -> Route {
    world.route(&Request::new(from.into(), to.into())).unwrap().into_route().unwrap()
}

fn with_obstacle(world: &World, obstacle: impl Into<Obstacle>) -> World {
    let mut edit = world.edit();
    edit.add_obstacle(obstacle).unwrap();
    edit.commit().unwrap().0
}

/// Two rooms, 20 m by 10 m each, on either side of x = 20. The wall has a doorway round z = 5.
fn two_rooms(doorway: f32) -> Level {
    let [near, far] = [5.0 - 0.5 * doorway, 5.0 + 0.5 * doorway];
    let walls = [[0.0, near], [far, 10.0]].map(|[a, b]| block([19.9, 0.0, a], [20.1, 3.0, b]));
    Level::of([slab([0.0, 40.0], [0.0, 10.0], 0.0)].into_iter().chain(walls))
}

/// The same with a door, whose gate is `"hatch"`.
fn rooms_with_a_door(doorway: f32) -> Floors {
    let leaf = Mesh::from_box(&OrientedBox::new([20.0, 1.1, 5.0], [0.05, 2.2, doorway])).unwrap();
    Floors::builder().geometry(&two_rooms(doorway).geometry()).door("hatch", &leaf).bake().unwrap()
}

/// A seeded level in a world, and pairs of places on it.
struct Case {
    level: Level,
    agent: Profile,
    world: World,
    pairs: Vec<[Vec3; 2]>,
    random: Random,
}

impl Case {
    fn new(seed: u64, pairs: usize) -> Self {
        let mut random = Random::new(seed);
        let (level, agent) = (random_level(&mut random), random_agent(&mut random));
        let floors = Floors::bake(&level.geometry()).unwrap();
        let (navmesh, (world, _)) = (&floors.layer(&agent).unwrap(), world_of(floors, &agent));
        let pair = |_| [(); 2].map(|()| random_place(navmesh, &mut random).point);
        let pairs = (0..pairs).map(pair).collect();
        Self { level, agent, world, pairs, random }
    }
}
