//! Snapping, walking, edges, random places and the shape of routes.

use wayfold_navmesh::core::Random;
use wayfold_navmesh::core::glam::Vec3Swizzles;
use wayfold_navmesh::core::{Profile, Vec3};
use wayfold_navmesh::{NoRoute, Router};

use crate::level::{Level, block, quad, slab};
use crate::random_levels::{random_agent, random_level, random_place};

const AGENT: &Profile = &Profile::DEFAULT;

#[test]
fn a_point_at_eye_height_belongs_to_the_floor_under_it() {
    let layer = Level::of([0.0, 2.5].map(|top| slab([0.0, 6.0], [0.0, 6.0], top))).layer(AGENT);
    assert_eq!(layer.snap([3.1, 1.6, 2.7], 2.0).unwrap().point, Vec3::new(3.1, 0.0, 2.7));
    assert_eq!([1.6, 2.3, 9.0].map(|y| layer.height([3.0, y, 3.0])), [Some(0.0), Some(2.5), None]);
}

#[test]
fn a_point_by_a_ledge_moves_onto_its_own_floor_and_not_the_one_below() {
    let level = Level::of([slab([-6.0, 6.0], [0.0, 6.0], 0.0), slab([0.0, 6.0], [0.0, 6.0], 2.5)]);
    let place = level.layer(AGENT).snap([0.1, 2.5, 3.0], 3.0).unwrap();
    assert!(place.point.distance(Vec3::new(0.4, 2.5, 3.0)) < 0.005, "{place:?}");
}

#[test]
fn a_point_in_a_shaft_too_narrow_to_stand_in_is_not_moved_through_its_wall() {
    let walls = [0.0, 0.65].map(|x| block([x, 0.0, -4.0], [x + 0.05, 3.0, 4.0]));
    let layer =
        Level::of(walls.into_iter().chain([slab([-4.0, 4.0], [-4.0, 4.0], 0.0)])).layer(AGENT);
    assert_eq!(layer.snap([0.3, 0.0, 0.0], 2.0), None);
    assert!(layer.snap([-0.1, 0.0, 0.0], 2.0).is_some());
}

#[test]
fn points_that_are_nowhere_snap_to_nothing() {
    let layer = Level::of([slab([0.0, 6.0], [0.0, 6.0], 0.0)]).layer(AGENT);
    let middle = layer.snap([3.0, 0.0, 3.0], 0.0).unwrap();
    for point in [Vec3::NAN, Vec3::INFINITY, Vec3::MAX, Vec3::MIN, middle.point.with_x(f32::NAN)] {
        assert_eq!((layer.snap(point, 2.0), layer.height(point)), (None, None));
        assert!(!layer.walk(middle, point).arrives);
    }
    assert!(layer.snap([900.0, 0.0, 0.0], f32::INFINITY).is_some());
}

#[test]
fn a_walk_climbs_steps_and_stops_a_radius_from_a_wall() {
    let (step, wall) =
        (block([10.0, 0.0, 0.0], [30.0, 0.3, 6.0]), block([25.0, 0.0, 0.0], [26.0, 3.0, 6.0]));
    let layer = Level::of([slab([0.0, 30.0], [0.0, 6.0], 0.0), step, wall]).layer(AGENT);
    let start = layer.snap([1.0, 0.0, 3.0], 0.0).unwrap();
    let [short, long] = [20.0, 29.0].map(|x| layer.walk(start, [x, 0.0, 3.0]));
    assert!(short.arrives && short.end.point.distance(Vec3::new(20.0, 0.3, 3.0)) < 1e-3);
    assert!((short.cost - 19.0).abs() < 0.05, "{short:?}");
    assert!(!long.arrives && long.end.point.distance(Vec3::new(24.6, 0.3, 3.0)) < 0.005);
}

#[test]
fn the_edges_near_a_place_are_those_of_its_own_storey_and_face_it() {
    let level = Level::of([slab([0.0, 20.0], [0.0, 4.0], 0.0), slab([0.0, 20.0], [1.0, 3.0], 3.0)]);
    let layer = level.layer(AGENT);
    // Two tiles meet near here.
    let (place, mut length) = (layer.snap([7.0, 0.0, 2.0], 0.0).unwrap(), 0.0);
    layer.edges_near(place, 2.0, |[a, b]| {
        assert!(a.y == 0.0 && ((a.z - 2.0).abs() - 1.6).abs() < 0.005, "{a}");
        assert!((b - a).xz().perp_dot((place.point - a).xz()) > 0.0);
        length += a.distance(b);
    });
    assert!((length - 2.0 * 19.2f32).abs() < 0.02, "{length}");
}

#[test]
fn random_places_are_even_by_area() {
    let level = Level::of([slab([0.0, 30.8], [0.0, 2.8], 0.0), slab([0.0, 10.8], [0.0, 2.8], 3.0)]);
    let (layer, mut random, mut counts) = (level.layer(AGENT), Random::new(1), [0; 8]);
    for _ in 0..8000 {
        let point = random_place(&layer, &mut random).point;
        let along = if point.y > 1.0 { 3 } else { ((point.x - 0.4) / 10.0) as usize };
        counts[2 * along + usize::from(point.z > 1.4)] += 1;
    }
    assert!(counts.iter().all(|count| (890..1110).contains(count)), "{counts:?}");
}

#[test]
fn a_route_over_open_floor_is_straight_across_the_tiles() {
    let layer = Level::of([slab([0.0, 200.0], [0.0, 200.0], 0.0)]).layer(AGENT);
    let (mut router, mut random) = (Router::new(), Random::new(2));
    for _ in 0..300 {
        let [from, to] = [(); 2].map(|()| random_place(&layer, &mut random).point);
        assert_eq!(router.route(&layer, from, to).unwrap().points(), [from, to]);
    }
}

#[test]
fn a_route_follows_hills() {
    let at = |x: u8, z: u8| {
        [x.into(), (f32::from(x) * 0.5).sin() * (f32::from(z) * 0.3).cos(), z.into()]
    };
    let cells = (0..40).flat_map(|x| (0..20).map(move |z| (x, z)));
    let hills =
        cells.flat_map(|(x, z)| quad([at(x, z), at(x, z + 1), at(x + 1, z + 1), at(x + 1, z)]));
    let layer = Level::default().with(hills).layer(AGENT);
    let route = Router::new().route(&layer, at(1, 2), at(38, 17)).unwrap().clone();
    assert_eq!(route.corners().len(), 2);
    for leg in route.points().windows(2) {
        for point in [0.0, 0.25, 0.5, 0.75].map(|share| leg[0].lerp(leg[1], share)) {
            assert!((layer.height(point).unwrap() - point.y).abs() < 0.041, "{point}");
        }
    }
}

#[test]
fn a_given_corridor_is_straightened_and_a_broken_one_is_refused() {
    let level =
        Level::of([slab([0.0, 40.0], [0.0, 9.0], 0.0), block([18.0, 0.0, 0.0], [19.0, 3.0, 6.0])]);
    let (layer, mut router) = (level.layer(AGENT), Router::new());
    let [from, to] = [2.0, 38.0].map(|x| layer.snap([x, 0.0, 2.0], 0.0).unwrap());
    let route = router.route(&layer, from.point, to.point).unwrap().clone();
    let polygons = route.corridor().iter().copied();
    assert_eq!(router.route_through(&layer, from, polygons, to), Ok(&route));
    assert_eq!(router.route_through(&layer, from, [], to), Err(NoRoute::Unreachable));
}

/// It holds with threads and without, and on every platform.
#[test]
fn a_layer_is_the_same_to_the_bit_wherever_it_is_made() {
    let steps = (1..9u8).map(f32::from).map(|at| block([at * 0.3, 0.0, 1.0], [9.0, at * 0.2, 4.0]));
    let ramp = quad([[20.0, 0.0, 0.0], [21.0, 0.0, 3.0], [9.0, 1.6, 4.0], [9.0, 1.6, 1.0]]);
    let level = Level::of(steps.chain([slab([-20.0, 30.0], [-9.0, 30.0], 0.0)])).with(ramp);
    let layer = level.layer(AGENT);
    let numbers = layer.polygons().flat_map(|it| it.corners).flat_map(|corner| corner.to_array());
    let hash =
        numbers.fold(0u64, |hash, it| hash.wrapping_mul(31).wrapping_add(it.to_bits().into()));
    assert_eq!(hash, 9_412_214_995_759_541_033);
}

#[test]
fn polygons_are_convex() {
    for seed in 0..6 {
        let mut random = Random::new(seed);
        for polygon in random_level(&mut random).layer(&random_agent(&mut random)).polygons() {
            let corner = |at: usize| polygon.corners[at % polygon.corners.len()].xz().as_dvec2();
            let turn = |at| (corner(at + 1) - corner(at)).perp_dot(corner(at + 2) - corner(at + 1));
            assert!((0..polygon.corners.len()).all(|at| turn(at) >= 0.0), "{polygon:?}");
        }
    }
}
