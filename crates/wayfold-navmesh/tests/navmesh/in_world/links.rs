//! Links that end on floors, and floors beside other graphs.

use wayfold_navmesh::Floors;
use wayfold_navmesh::core::{LinkKind, Vec3};
use wayfold_query::link::{Link, LinkEnd};
use wayfold_query::terrain::{Heightfield, Terrain};
use wayfold_query::{Agent, Method, Obstruction, Request, World};

use super::{plain_world, route};
use crate::level::{Level, block, slab};

fn two_decks() -> Level {
    Level::of([slab([0.0, 20.0], [0.0, 6.0], 0.0), slab([0.0, 20.0], [0.0, 6.0], 4.0)])
}

#[test]
fn a_ladder_serves_agents_of_every_size_for_as_long_as_it_is_there() {
    let (world, _) = plain_world(&two_decks());
    let request = Request::new([2.0, 0.0, 3.0], [2.0, 4.0, 3.0]);
    assert!(world.route(&request).unwrap().route().is_none());

    let mut edit = world.edit();
    let ladder =
        edit.add_link(Link::new(LinkKind::Ladder, [19.5, 0.0, 3.0], [19.5, 4.0, 3.0])).unwrap();
    let (world, _) = edit.commit().unwrap();
    for radius in [0.1, 0.4, 1.2] {
        let request = request.clone().with_agent(Agent::new().with_radius(radius));
        let [own, flat] = [Method::Regions, Method::Dijkstra].map(|method| {
            world.route(&request.clone().with_method(method)).unwrap().into_route().unwrap()
        });
        assert!((own.length() - 39.0).abs() < 1e-3 && (own.cost() - 39.0).abs() < 1e-3, "{own:?}");
        assert_eq!(own.units(), flat.units());
    }

    let climb = route(&world, [2.0, 0.0, 3.0], [2.0, 4.0, 3.0]);
    let mut edit = world.edit();
    edit.remove_link(ladder);
    let (world, _) = edit.commit().unwrap();
    assert!(
        world.route(&request).unwrap().route().is_none() && world.is_stale(&climb, &Agent::new())
    );
}

#[test]
fn a_link_cannot_name_a_node_of_floors() {
    let (world, id) = plain_world(&two_decks());
    let link = Link::new(
        LinkKind::Ladder,
        LinkEnd::Node(id, world.graph(id).unwrap().nodes().next().unwrap().0),
        [2.0, 4.0, 3.0],
    );
    assert!(world.edit().add_link(link).unwrap_err().to_string().contains("differ by profile"));
}

/// A walled hall of 10 m by 10 m on a plain, with a door link through its western wall.
pub(super) fn hall_on_a_plain() -> World {
    let walls = [
        [10.0, 10.0, 10.2, 20.0],
        [19.8, 10.0, 20.0, 20.0],
        [10.0, 10.0, 20.0, 10.2],
        [10.0, 19.8, 20.0, 20.0],
    ];
    let walls = walls.map(|[x, z, to_x, to_z]| block([x, 0.0, z], [to_x, 3.0, to_z]));
    let hall = Level::of(walls.into_iter().chain([slab([10.0, 20.0], [10.0, 20.0], 0.1)]));
    let mut builder = World::builder();
    builder.add_floors("hall", Floors::bake(&hall.geometry()).unwrap()).unwrap();
    builder.set_terrain(Terrain::new(Heightfield::flat(32, 32).unwrap()));
    builder.add_link(Link::new(LinkKind::Door, [8.0, 0.0, 15.0], [11.0, 0.1, 15.0]));
    builder.build().unwrap()
}

#[test]
fn their_walls_block_the_terrain_until_they_are_removed() {
    let world = hall_on_a_plain();
    let (west, east, hall) = ([5.0, 0.0, 15.0], [25.0, 0.0, 15.0], world.graph_id("hall").unwrap());
    assert!(route(&world, west, east).length() > 23.0);
    let why = world.explain_step(west, east, &Agent::new()).unwrap().unwrap();
    assert_eq!(why.obstruction, Obstruction::Wall(hall));

    let inside = route(&world, east, [18.0, 0.1, 15.0]);
    assert!(inside.length() > 30.0 && inside.points().contains(&Vec3::new(11.0, 0.1, 15.0)));

    let mut edit = world.edit();
    assert!(edit.remove_graph(hall));
    let (world, _) = edit.commit().unwrap();
    assert!(
        world.links().next().is_none() && (route(&world, west, east).length() - 20.0).abs() < 1e-4
    );
}

#[test]
fn floors_can_be_added_to_a_running_world() {
    let (world, _) = plain_world(&two_decks());
    let mut edit = world.edit();
    let annex = Level::of([slab([22.0, 40.0], [0.0, 6.0], 0.0)]).geometry();
    edit.add_floors("annex", Floors::bake(&annex).unwrap()).unwrap();
    edit.add_link(Link::new(LinkKind::Jump, [19.5, 0.0, 3.0], [22.5, 0.0, 3.0])).unwrap();
    let (world, _) = edit.commit().unwrap();
    for world in [world.refreshed(), world] {
        assert!((route(&world, [2.0, 0.0, 3.0], [38.0, 0.0, 3.0]).length() - 36.0).abs() < 1e-3);
    }
}

#[test]
fn a_link_may_end_where_only_a_small_agent_fits() {
    let catwalk =
        Level::of([slab([0.0, 10.0], [0.0, 10.0], 0.0), slab([0.0, 10.0], [3.0, 3.6], 1.5)]);
    let mut edit = plain_world(&catwalk).0.edit();
    edit.add_link(Link::new(LinkKind::Ladder, [5.0, 0.0, 2.0], [5.0, 1.5, 3.3])).unwrap();
    let request =
        Request::new([1.0, 0.0, 1.0], [9.0, 1.5, 3.3]).with_agent(Agent::new().with_radius(0.1));
    let route = edit.commit().unwrap().0.route(&request).unwrap().into_route().unwrap();
    assert_eq!(route.links().count(), 1);
}
