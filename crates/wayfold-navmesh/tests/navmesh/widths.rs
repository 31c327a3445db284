//! How far agents keep from walls and ledges.

use wayfold_navmesh::core::{OrientedBox, Profile, Vec3};

use crate::level::{Level, block, faces, of_radius, quad, slab};

const ACROSS: [[f32; 3]; 2] = [[-3.0, 0.0, 0.7], [3.0, 0.0, -0.4]];

fn yard() -> OrientedBox {
    slab([-5.0, 5.0], [-4.0, 4.0], 0.0)
}

/// Checks that an opening passes an agent who is 5 cm narrower, and none who is 5 cm wider.
#[track_caller]
fn assert_is_exact(with_opening: impl Fn(f32) -> Level) {
    for radius in [0.15, 0.4, 1.1] {
        with_opening(radius + 0.025).assert_joins(&of_radius(radius), ACROSS, [6.0, 7.0]);
        with_opening(radius - 0.025).assert_parts(&of_radius(radius), ACROSS);
    }
}

/// The two sides of a wall along z, from one height to another.
fn jambs(half: f32, depth: f32, [bottom, top]: [f32; 2]) -> [OrientedBox; 2] {
    [[-5.0, -half], [half, 5.0]].map(|[from, to]| block([0.0, bottom, from], [depth, top, to]))
}

#[test]
fn a_doorway_in_a_thick_wall_is_exact() {
    assert_is_exact(|half| Level::of(jambs(half, 0.3, [0.0, 3.0]).into_iter().chain([yard()])));
}

#[test]
fn a_doorway_in_a_wall_of_no_thickness_is_exact() {
    let sheet = |a: f32, b: f32| quad([[0.0, 0.0, a], [0.0, 0.0, b], [0.0, 3.0, b], [0.0, 3.0, a]]);
    assert_is_exact(|half| Level::of([yard()]).with(sheet(-5.0, -half)).with(sheet(half, 5.0)));
}

#[test]
fn a_gap_in_a_wall_just_over_a_step_high_is_exact() {
    assert_is_exact(|half| {
        Level::of([yard()]).with(jambs(half, 0.3, [0.0, 0.45]).iter().flat_map(faces))
    });
}

#[test]
fn a_doorway_in_a_wall_of_low_courses_is_exact() {
    let course = |half, at: u8| jambs(half, 0.3, [at, at + 1].map(|at| 0.25 * f32::from(at)));
    assert_is_exact(|half| Level::of((0..9).flat_map(|at| course(half, at)).chain([yard()])));
}

#[test]
fn a_doorway_with_a_sill_and_no_floor_under_its_wall_is_exact() {
    assert_is_exact(|half| {
        let rooms = [[-5.0, 0.0], [0.3, 5.0]].map(|xs| slab(xs, [-4.0, 4.0], 0.0));
        let sill = slab([0.0, 0.3], [-half, half], 0.05);
        Level::of(jambs(half, 0.3, [0.0, 3.0]).into_iter().chain(rooms).chain([sill]))
    });
}

#[test]
fn a_gap_between_two_corners_is_exact() {
    assert_is_exact(|half| {
        let at = half * std::f32::consts::FRAC_1_SQRT_2;
        let north = block([-at - 0.2, 0.0, -5.0], [-at, 3.0, -at]);
        Level::of([yard(), north, block([at, 0.0, at], [at + 0.2, 3.0, 5.0])])
    });
}

#[test]
fn a_bridge_is_exact() {
    assert_is_exact(|half| {
        let banks = [[-5.0, -0.5], [0.5, 5.0]].map(|xs| slab(xs, [-4.0, 4.0], 0.0));
        Level::of(banks.into_iter().chain([slab([-0.5, 0.5], [-half, half], 0.0)]))
    });
}

#[test]
fn a_route_keeps_its_radius_from_the_corner_of_a_drop() {
    let level =
        Level::of([slab([0.0, 10.0], [0.0, 2.0], 3.0), slab([8.0, 10.0], [0.0, 10.0], 3.0)]);
    let route = level.route(&Profile::default(), [0.6, 3.0, 1.0], [9.0, 3.0, 9.4]).unwrap();
    let along = |leg: &[Vec3]| [leg[0], leg[1]];
    let points = route.points().windows(2).map(along);
    let points =
        points.flat_map(|[a, b]| (0..=500u16).map(move |at| a.lerp(b, f32::from(at) / 500.0)));
    let nearest = points.map(|point| point.distance(Vec3::new(8.0, 3.0, 2.0))).fold(9.0, f32::min);
    assert!((0.399..0.42).contains(&nearest), "{nearest}");
}

#[test]
fn an_ogre_does_not_cross_a_plank() {
    let towers = [[-3.0, 3.0], [13.0, 19.0]].map(|xs| slab(xs, [-3.0, 3.0], 10.0));
    let level = Level::of(towers.into_iter().chain([slab([3.0, 13.0], [-0.15, 0.15], 10.0)]));
    let ends = [[0.0, 10.0, 0.0], [16.0, 10.0, 0.0]];
    level.assert_parts(&of_radius(2.0), ends);
    level.assert_joins(&of_radius(0.1), ends, [15.99, 16.01]);
}

#[test]
fn an_agent_with_no_width_is_stopped_by_a_wall_with_none() {
    let sheet = quad([[0.0, 0.0, -5.0], [0.0, 0.0, 5.0], [0.0, 3.0, 5.0], [0.0, 3.0, -5.0]]);
    Level::of([yard()]).with(sheet).assert_parts(&of_radius(0.0), ACROSS);
}

#[test]
fn an_agent_shorter_than_its_step_is_still_stopped_by_walls() {
    let level = Level::of(jambs(0.05, 0.1, [0.0, 3.0]).into_iter().chain([yard()]));
    level.assert_parts(&of_radius(0.1).with_height(0.2), ACROSS);
}
