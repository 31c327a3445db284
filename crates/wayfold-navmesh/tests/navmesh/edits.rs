//! Obstacles, areas, doors, and navmeshes that an engine has baked.

use wayfold_navmesh::core::Random;
use wayfold_navmesh::core::{AreaId, Body, Obstacle, ObstacleId, OrientedBox, Profile, Quat, Vec3};
use wayfold_navmesh::{Floors, Layer, Mesh, NoRoute, Router};

use crate::level::{Level, block, faces, of_radius, slab};
use crate::random_levels::{random_agent, random_level, random_place};

const AGENT: &Profile = &Profile::DEFAULT;

fn id(number: u32) -> ObstacleId {
    ObstacleId::from_bits(1 << 32 | u64::from(number))
}

fn length(layer: &Layer, from: [f32; 3], to: [f32; 3]) -> Result<f32, NoRoute> {
    Router::new().with_snap(0.1).route(layer, from, to).map(|route| route.length())
}

fn hall() -> Level {
    let walls = [-3.2, 3.0].map(|z| block([-15.0, 0.0, z], [15.0, 3.0, z + 0.2]));
    Level::of(walls.into_iter().chain([slab([-15.0, 15.0], [-3.2, 3.2], 0.0)]))
}

#[test]
fn a_crate_in_a_hall_turns_only_the_routes_that_meet_it() {
    let mut layer = hall().layer(AGENT);
    layer.set_obstacle(id(1), OrientedBox::new([0.0, 0.3, 0.0], [0.6; 3]).into()).unwrap();
    assert_eq!(length(&layer, [-14.0, 0.0, 2.0], [14.0, 0.0, 2.0]), Ok(28.0));
    let round = length(&layer, [-14.0, 0.0, 0.0], [14.0, 0.0, 0.0]).unwrap();
    assert!((28.03..28.05).contains(&round), "{round}");
}

#[test]
fn a_barricade_shuts_a_hall_until_it_is_lifted_or_removed() {
    let (open, ends) = (hall().layer(AGENT), [[-14.0, 0.0, 0.0], [14.0, 0.0, 0.0]]);
    let barricade = Obstacle::from(block([0.0, 0.0, -2.3], [0.3, 1.0, 2.3]));
    let mut layer = open.clone();
    layer.set_obstacle(id(1), barricade.clone()).unwrap();
    assert_eq!(length(&layer, ends[0], ends[1]), Err(NoRoute::Unreachable));
    assert_eq!(length(&open, ends[0], ends[1]), Ok(28.0), "a clone is not edited");
    layer.set_obstacle(id(1), barricade.moved_to([0.0, 2.4, 0.0])).unwrap();
    assert_eq!(length(&layer, ends[0], ends[1]), Ok(28.0));
    assert!(layer.remove_obstacle(id(1)).is_some() && layer.remove_obstacle(id(1)).is_none());
    assert!(layer.polygons().eq(open.polygons()) && layer.bytes() == open.bytes());
    assert!(layer.set_obstacle(id(2), Obstacle::circle(Vec3::NAN, 1.0, 1.0)).is_err());
}

#[test]
fn a_place_that_was_kept_through_an_edit_is_found_again() {
    let mut layer = hall().layer(AGENT);
    let place = layer.snap([-3.0, 0.0, 2.0], 0.0).unwrap();
    layer.set_obstacle(id(1), Obstacle::circle([-6.0, 1.0, 2.0], 0.5, 2.0)).unwrap();
    assert!(layer.walk(place, [9.0, 0.0, 2.0]).arrives);
    assert!((layer.walk(place, [-9.0, 0.0, 2.0]).end.point.x + 5.1).abs() < 0.02);
}

fn random_obstacle(layer: &Layer, random: &mut Random) -> Obstacle {
    let center = random_place(layer, random).point + Vec3::Y * random.between(0.0, 2.0);
    let [width, height, depth, tilt] = [(); 4].map(|()| random.between(0.2, 2.0));
    match random.below(3) {
        0 => Obstacle::circle(center, 0.5 * width, height),
        1 => Obstacle::polygon(center, [[0.0, 0.0], [width, tilt], [-0.3, depth]], height),
        _ => OrientedBox::new(center, [width, height, depth])
            .with_rotation(Quat::from_rotation_y(tilt))
            .into(),
    }
}

#[test]
fn an_edited_layer_routes_round_its_obstacles_as_one_that_got_them_afresh() {
    for seed in 0..12 {
        let mut random = Random::new(seed);
        let open = random_level(&mut random).layer(&random_agent(&mut random));
        let (mut edited, mut afresh) = (open.clone(), open.clone());
        for _ in 0..25 {
            edited
                .set_obstacle(id(random.below(9) as u32), random_obstacle(&open, &mut random))
                .unwrap();
            edited.remove_obstacle(id(random.below(30) as u32));
        }
        edited.obstacles().for_each(|(id, it)| afresh.set_obstacle(id, it.clone()).unwrap());
        // A route runs up to a step above or below the floor.
        let Profile { radius, height, max_step, .. } = *open.profile();
        let (body, lift) = (Body::new(radius, height - 2.0 * max_step), Vec3::Y * max_step);
        let [mut first, mut second] = [Router::new(), Router::new()];
        for _ in 0..40 {
            let [from, to] = [(); 2].map(|()| random_place(&edited, &mut random).point);
            let route = first.route(&edited, from, to);
            assert_eq!(route, second.route(&afresh, from, to), "seed {seed}");
            for leg in route.iter().flat_map(|route| route.points().windows(2)) {
                let meets = |(_, it): (_, &Obstacle)| it.blocks(body, leg[0] + lift, leg[1] + lift);
                assert!(!edited.obstacles().any(meets), "seed {seed}: {leg:?}");
            }
        }
    }
}

#[test]
fn an_area_is_crossed_skirted_or_shunned_as_its_cost_says() {
    let (mud, ground) = (AreaId(3), Level::of([slab([-9.0, 9.0], [-6.0, 6.0], 0.0)]));
    let puddle = Level::of([slab([-2.0, 2.0], [-3.0, 3.0], 0.0)]);
    let floors = Floors::builder().painted(&puddle.geometry(), mud).geometry(&ground.geometry());
    let floors = floors.bake().unwrap();
    let layer = |agent: Profile| floors.layer(&agent).unwrap();
    let across = |agent| length(&layer(agent), [-6.0, 0.0, 0.0], [6.0, 0.0, 0.0]).unwrap();
    assert_eq!(across(Profile::default().with_area_cost(mud, 1.05)), 12.0);
    assert!((across(Profile::default().with_area_cost(mud, 5.0)) - 14.1).abs() < 0.1);
    // No part of an agent is over ground that it must not enter.
    assert!((across(Profile::default().forbid_area(mud)) - 14.65).abs() < 0.1);

    let slow = layer(Profile::default().with_area_cost(mud, 5.0));
    let cost = slow.walk(slow.snap([-6.0, 0.0, 0.0], 0.0).unwrap(), [6.0, 0.0, 0.0]).cost;
    assert!((cost - 28.0).abs() < 0.5, "{cost}");
}

/// Two storeys of two rooms, with a door between the lower two.
pub(crate) fn house() -> Floors {
    let walls = [[-3.0, -0.5], [0.5, 3.0]].map(|[a, b]| block([-0.1, 0.0, a], [0.1, 2.8, b]));
    let floors = [0.0, 3.0].map(|top| slab([-5.0, 5.0], [-3.0, 3.0], top));
    let leaf = Mesh::from_box(&block([-0.03, 0.0, -0.49], [0.03, 2.0, 0.49])).unwrap();
    let geometry = Level::of(walls.into_iter().chain(floors)).geometry();
    Floors::builder().geometry(&geometry).door("pantry", &leaf).bake().unwrap()
}

#[test]
fn a_shut_door_stops_routes_and_walks_on_its_own_storey() {
    let mut layer = house().layer(AGENT).unwrap();
    let across = |layer: &Layer, y| length(layer, [-3.0, y, 0.0], [3.0, y, 0.0]);
    assert_eq!(across(&layer, 0.0), Ok(6.0));
    layer.set_shut(layer.gate("pantry").unwrap(), true);
    assert_eq!((across(&layer, 0.0), across(&layer, 3.0)), (Err(NoRoute::Unreachable), Ok(6.0)));
    let walk = layer.walk(layer.snap([-3.0, 0.0, 0.0], 0.0).unwrap(), [3.0, 0.0, 0.0]);
    assert!(!walk.arrives && walk.end.point.x < 0.0);
    assert_eq!(layer.gate("cellar"), None);
}

#[test]
fn a_closed_mesh_that_holds_a_door_is_a_room() {
    let shell = Level::default().with(faces(&block([-3.0, 0.0, -3.0], [3.0, 3.0, 3.0]))).geometry();
    let leaf = Mesh::from_box(&block([0.0, 0.0, -0.5], [0.05, 2.0, 0.5])).unwrap();
    let floors = Floors::builder().geometry(&shell).door("inner", &leaf).bake().unwrap();
    assert_eq!(floors.layer(AGENT).unwrap().height([1.5, 0.0, 0.0]), Some(0.0));
    assert!(Floors::builder().door("none", &Mesh::default()).bake().is_err());
}

#[test]
fn an_engines_navmesh_is_shrunk_only_by_the_radius_that_it_lacks() {
    let rect = |[west, east]: [f32; 2], half: f32| {
        let corners = [[west, -half], [east, -half], [east, half], [west, half]];
        (corners.map(|[x, z]| Vec3::new(x, 0.0, z)), AreaId::GROUND)
    };
    let polygons = [rect([-5.0, -1.0], 3.0), rect([-1.0, 1.0], 0.2), rect([1.0, 5.0], 3.0)];
    let floors = Floors::from_navmesh(polygons, 0.4).unwrap();
    let layer = |radius| floors.layer(&of_radius(radius)).unwrap();
    let across = |radius| length(&layer(radius), [-3.0, 0.0, 0.0], [3.0, 0.0, 0.0]);
    assert_eq!([0.2, 0.58, 0.62].map(across), [Ok(6.0), Ok(6.0), Err(NoRoute::Unreachable)]);
    assert!(layer(0.4).height([-4.995, 0.0, 2.995]).is_some());
    assert!(Floors::from_navmesh([([Vec3::ZERO; 2], AreaId::GROUND)], 0.4).is_err());
}
