//! A layer as a graph and a surface, alone and in a world.

use std::collections::BTreeSet;

use wayfold_navmesh::core::Random;
use wayfold_navmesh::core::glam::Vec3Swizzles;
use wayfold_navmesh::core::{
    Direction, Euclidean, Graph, NodeId, Probe, Profile, Surface, Vec2, Vec3, astar,
};
use wayfold_navmesh::{Layer, Router};
use wayfold_query::{Request, World};

use crate::edits::house;
use crate::judge::Judge;
use crate::level::{Level, block, slab};
use crate::random_levels::{random_level, random_place};

const AGENT: &Profile = &Profile::DEFAULT;

fn world_of(layer: &Layer) -> World {
    let mut builder = World::builder();
    builder.add_graph("floors", layer.clone()).unwrap();
    builder.build().unwrap()
}

#[test]
fn every_edge_leads_both_ways() {
    let (layer, mut edges) = (random_level(&mut Random::new(3)).layer(AGENT), BTreeSet::new());
    for node in (0..layer.node_count() as u32).map(NodeId) {
        let _ = layer.neighbours(node, Direction::Forward, |edge| {
            edges.insert((node, edge.node, edge.cost.to_bits()));
        });
    }
    assert!(edges.len() > 1000 && edges.iter().all(|&(a, b, cost)| edges.contains(&(b, a, cost))));
}

#[test]
fn every_edge_can_be_walked_straight() {
    let layer = random_level(&mut Random::new(4)).layer(AGENT);
    for node in (0..layer.node_count() as u32).map(NodeId) {
        let _ = layer.neighbours(node, Direction::Forward, |edge| {
            let line = [node, edge.node].map(|end| layer.position(end));
            assert_eq!(layer.first_stop(line, AGENT), None, "{line:?}");
        });
    }
}

#[test]
fn a_path_over_the_graph_gives_a_corridor_for_the_funnel() {
    let mut random = Random::new(5);
    let level = random_level(&mut random);
    let (layer, judge, mut router) = (level.layer(AGENT), Judge::new(&level, AGENT), Router::new());
    for _ in 0..12 {
        let [from, to] = [(); 2].map(|()| random_place(&layer, &mut random));
        let [first, last] =
            [from, to].map(|end| layer.nearest(&Probe::new(end.point, 0.1)).unwrap().node);
        let path = astar(&layer, first, last, &Euclidean).unwrap().found();
        assert_eq!(path.is_some(), router.route(&layer, from.point, to.point).is_ok());
        if let Some(path) = path {
            let polygons = path.nodes.iter().map(|&node| layer.polygons_at(node)[0]);
            judge
                .allows(router.route_through(&layer, from, polygons, to).unwrap().points())
                .unwrap();
        }
    }
}

#[test]
fn a_world_finds_the_routes_of_a_layer_and_straightens_them() {
    let (mut straight, mut lengths) = (0, [0.0; 2]);
    for seed in 0..4 {
        let mut random = Random::new(seed);
        let level = random_level(&mut random);
        let (layer, judge, mut router) =
            (level.layer(AGENT), Judge::new(&level, AGENT), Router::new());
        let world = world_of(&layer);
        for _ in 0..10 {
            let [from, to] = [(); 2].map(|()| random_place(&layer, &mut random).point);
            let found = world.route(&Request::new(from, to)).unwrap().into_route().ok();
            let own = router.route(&layer, from, to).ok();
            assert_eq!(found.is_some(), own.is_some(), "seed {seed}");
            if let Some((found, own)) = found.zip(own) {
                judge.allows(found.points()).unwrap();
                lengths = [lengths[0] + found.length(), lengths[1] + f64::from(own.length())];
                if own.corners().len() == 2 {
                    let plan =
                        found.points().windows(2).map(|leg| leg[0].xz().distance(leg[1].xz()));
                    assert!(plan.sum::<f32>() < from.xz().distance(to.xz()) + 0.01, "seed {seed}");
                    straight += 1;
                }
            }
        }
    }
    // A world only leaves nodes out of a path. It has no funnel, so it turns wide of corners.
    assert!(straight > 3 && lengths[0] < 1.05 * lengths[1], "{straight}, {lengths:?}");
}

#[test]
fn a_world_shuts_a_door_by_its_name() {
    let mut builder = World::builder();
    builder.add_graph("house", house().layer(AGENT).unwrap()).unwrap();
    let (world, request) =
        (builder.build().unwrap(), Request::new([-3.0, 0.0, 0.0], [3.0, 0.0, 0.0]));
    assert!((world.route(&request).unwrap().into_route().unwrap().length() - 6.0).abs() < 0.1);
    let world = world.with_gate_open("pantry", false).unwrap();
    assert!(world.route(&request).unwrap().into_route().is_err());
}

#[test]
fn the_walls_of_the_surface_are_where_the_true_ones_are() {
    let pillar = block([-1.0, 0.0, -1.0], [1.0, 3.0, 1.0]);
    let layer = Level::of([slab([-9.0, 9.0], [-9.0, 9.0], 0.0), pillar]).layer(AGENT);
    let mut ends = Vec::new();
    layer.walls_near(Vec3::new(2.0, 0.0, 2.0), 3.0, AGENT, &mut |wall| ends.extend(wall));
    let is_on_pillar = |end: &Vec2| (end.abs().max_element() - 1.0).abs() < 0.02;
    assert!(ends.len() >= 4 && ends.iter().all(is_on_pillar), "{ends:?}");

    let [near, far] = [1.2, 1.5].map(|x| Vec3::new(x, 0.0, 0.0));
    assert!(layer.is_in_wall(near, AGENT) && !layer.is_in_wall(far, AGENT));
    assert_eq!(layer.ground(near + Vec3::Y * 0.3, 0.5, AGENT), Some(near));
    assert!(layer.obstructs([far, -far], AGENT) && !layer.obstructs([far, near], AGENT));
    assert!(layer.raycast(far, -far, AGENT).unwrap().xz().distance(Vec2::new(1.4, 0.0)) < 0.005);
}
