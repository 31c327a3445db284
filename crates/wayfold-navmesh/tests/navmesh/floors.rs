//! What counts as a floor: stairs, ramps, cracks, storeys and the insides of meshes.

use wayfold_navmesh::core::{OrientedBox, Profile, Vec3};
use wayfold_navmesh::{Floors, NoRoute, Router};

use crate::level::{Level, block, faces, of_radius, quad, slab, yaw};

const AGENT: &Profile = &Profile::DEFAULT;

/// Solid steps from x = 0 up to a landing, with ground all round.
fn flight(rise: f32, run: f32, width: f32, count: u8) -> Level {
    let (half, [end, top]) = (0.5 * width, [run, rise].map(|it| it * f32::from(count)));
    let steps = (1..=count).map(f32::from);
    let steps = steps.map(|at| block([(at - 1.0) * run, 0.0, -half], [at * run, at * rise, half]));
    Level::of(
        steps.chain([
            slab([-8.0, 14.0], [-6.0, 6.0], 0.0),
            slab([end, end + 6.0], [-4.0, 4.0], top),
        ]),
    )
}

#[test]
fn the_ground_that_shows_between_open_treads_is_no_step_down() {
    let treads = [0.0, 1.0, 2.0]
        .map(|at| OrientedBox::new([0.145 + 0.28 * at, 0.155 + 0.18 * at, 0.0], [0.27, 0.05, 1.2]));
    let rest = [slab([-2.0, 4.0], [-2.0, 2.0], 0.0), block([0.85, 0.62, -1.0], [3.0, 0.72, 1.0])];
    let level = Level::of(treads.into_iter().chain(rest));
    level.assert_joins(AGENT, [[-1.5, 0.0, 0.0], [2.5, 0.72, 0.0]], [4.05, 4.3]);
}

#[test]
fn gaps_between_planks_stop_nobody_up_to_ten_centimetres() {
    let bridge = |gap: f32| {
        let start = |at: u8| gap + f32::from(at) * (0.2 + gap);
        let planks = (0..5).map(|at| block([start(at), -0.05, -0.8], [start(at) + 0.2, 0.0, 0.8]));
        let banks = [[-2.0, 0.0], [start(5), 4.0]].map(|xs| slab(xs, [-1.0, 1.0], 0.0));
        Level::of(planks.chain(banks))
    };
    let ends = [[-1.0, 0.0, 0.0], [2.3, 0.0, 0.0]];
    for agent in [0.0, 0.02, 0.4, 0.75].map(of_radius) {
        bridge(0.06).assert_joins(&agent, ends, [3.29, 3.31]);
        bridge(0.1).assert_joins(&agent, ends, [3.29, 3.31]);
    }
    bridge(0.12).assert_parts(AGENT, ends);
}

#[test]
fn a_goal_over_a_crack_is_not_moved() {
    let level = Level::of([[-4.0, -0.005], [0.005, 4.0]].map(|xs| slab(xs, [-3.0, 3.0], 0.0)));
    level.assert_joins(AGENT, [[-3.0, 0.0, 0.0], [0.0; 3]], [2.999, 3.001]);
    level.assert_joins(AGENT, [[-3.0, 0.0, 0.0], [3.0, 0.0, 0.0]], [5.999, 6.001]);
}

#[test]
fn a_spiral_stair_is_climbed_as_near_its_top_as_the_drop_allows() {
    let at =
        |tread: f32, radius: f32, y: f32| (yaw(30.0 * tread) * Vec3::new(radius, y, 0.0)).into();
    let mut level = Level::of([slab([-5.0, 5.0], [-5.0, 5.0], 0.0)]);
    for tread in (0..21u8).map(f32::from) {
        let (next, top) = (tread + 1.0, 0.2 * (tread + 1.0));
        for y in [top, top - 0.06] {
            level = level.with(quad([
                at(tread, 0.1, y),
                at(tread, 1.2, y),
                at(next, 1.2, y),
                at(next, 0.1, y),
            ]));
        }
        for [a, b] in [[(tread, 0.1), (tread, 1.2)], [(tread, 1.2), (next, 1.2)]] {
            let y = top - 0.06;
            level = level.with(quad([
                at(a.0, a.1, y),
                at(b.0, b.1, y),
                at(b.0, b.1, top),
                at(a.0, a.1, top),
            ]));
        }
    }
    let goal = Vec3::from(at(20.5, 0.63, 4.2));
    for degrees in [0.0, 71.0, 200.0] {
        let (level, goal) = (level.placed(yaw(degrees), Vec3::ZERO), yaw(degrees) * goal);
        let route = level.route(AGENT, [3.0, 0.0, 1.0], goal).unwrap();
        let end = route.points()[route.points().len() - 1];
        assert!(end.distance(goal) < 0.7 && end.y > 3.7, "{end}");
    }
}

#[test]
fn a_closed_mesh_has_a_floor_inside_only_if_it_is_wound_inward() {
    let ground = Level::of([slab([-8.0, 8.0], [-8.0, 8.0], 0.0)]);
    let shell = |half: f32, top: f32| faces(&block([-half, 4.0 - top, -half], [half, top, half]));
    let inward = |faces: Vec<[Vec3; 3]>| faces.into_iter().map(|[a, b, c]| [c, b, a]);
    let stands = |level: Level, x: f32| level.layer(AGENT).height([x, 0.0, 0.0]).is_some();

    let solid = ground.clone().with(shell(3.0, 4.0));
    assert!(!stands(solid.clone(), 0.0));
    assert!(solid.layer(AGENT).snap([-2.7, 0.0, 0.0], 2.0).unwrap().point.x < -3.39);
    assert!(stands(ground.clone().with(inward(shell(3.0, 4.0))), 0.0), "a room");
    let hollow = Level::default().with(shell(3.0, 4.3)).with(inward(shell(2.5, 4.0)));
    assert!(stands(hollow, 0.0), "a room in a block");
    let under_sky = solid.with(inward(shell(20.0, 30.0)));
    assert!(stands(under_sky.clone(), 5.0) && !stands(under_sky, 0.0), "a block in a skybox");
}

#[test]
fn the_inside_of_a_box_is_no_floor() {
    let level = Level::of([
        slab([-8.0, 8.0], [-8.0, 8.0], 0.0),
        block([-3.0, -1.0, -3.0], [3.0, 4.0, 3.0]),
    ]);
    let found = Router::new().route(&level.layer(AGENT), [-6.0, 0.0, 0.0], [0.0; 3]).err();
    assert_eq!(found, Some(NoRoute::GoalOffFloor));
}

#[test]
fn a_step_is_taken_up_to_the_agents_own() {
    let ends = [[-2.0, 0.0, 0.0], [2.0, 0.4, 0.0]];
    let level =
        Level::of([slab([-4.0, 4.0], [-2.0, 2.0], 0.0), block([0.0, 0.0, -2.0], [4.0, 0.4, 2.0])]);
    level.assert_joins(AGENT, ends, [4.0, 4.2]);
    level.assert_parts(&Profile::default().with_max_step(0.38), ends);
}

#[test]
fn a_ramp_is_taken_up_to_the_agents_slope_even_by_one_who_takes_no_steps() {
    let ramp = quad([[0.0, 0.0, -1.0], [0.0, 0.0, 1.0], [3.0, 2.7, 1.0], [3.0, 2.7, -1.0]]);
    let level =
        Level::of([slab([-4.0, 8.0], [-3.0, 3.0], 0.0), slab([3.0, 6.0], [-2.0, 2.0], 2.7)])
            .with(ramp);
    let ends = [[-2.0, 0.0, 0.0], [5.0, 2.7, 0.0]];
    level.assert_joins(AGENT, ends, [7.9, 8.1]);
    level.assert_parts(&Profile::default().with_max_slope(41.0), ends);
    let wheeled = level.layer(&Profile::default().with_max_step(0.0));
    assert!(Router::new().route(&wheeled, ends[0], ends[1]).is_ok());
}

#[test]
fn a_wide_agent_takes_wide_stairs_unless_they_rise_into_its_cone() {
    let (ogre, ends) = (of_radius(1.2).with_height(3.0), [[-3.0, 0.0, 0.0], [6.0, 3.0, 0.0]]);
    flight(0.25, 0.25, 2.6, 12).assert_joins(&ogre, ends, [10.0, 10.5]);
    flight(0.25, 0.25, 2.3, 12).assert_parts(&ogre, ends);
    let ladder = flight(0.3, 0.15, 2.6, 10);
    ladder.assert_parts(&ogre, ends);
    ladder.assert_joins(&of_radius(0.15), ends, [10.0, 11.0]);
}

#[test]
fn a_new_route_from_any_point_of_a_route_up_stairs_is_no_longer_than_the_rest() {
    let (level, goal) = (flight(0.18, 0.3, 1.2, 15), [7.0, 2.7, 3.0]);
    let (layer, mut router) = (level.layer(AGENT), Router::new());
    let route = level.route(AGENT, [1.0, 0.0, -1.2], goal).unwrap();
    let mut rest = route.length();
    for leg in route.points().windows(2) {
        for share in [0.0, 0.05, 0.3, 0.7] {
            let again = router.route(&layer, leg[0].lerp(leg[1], share), goal).unwrap().length();
            assert!(again < rest - share * leg[0].distance(leg[1]) + 0.2, "{leg:?} at {share}");
        }
        rest -= leg[0].distance(leg[1]);
    }
}

#[test]
fn the_storey_above_takes_nothing_from_the_one_below() {
    let level =
        Level::of([slab([-9.0, 9.0], [-2.1, 2.1], 0.0), slab([-9.0, 0.0], [-2.1, 0.0], 2.2)]);
    level.assert_joins(&of_radius(2.0), [[-6.0, 0.0, 0.0], [6.0, 0.0, 0.0]], [11.99, 12.01]);
}

#[test]
fn a_beam_stops_only_those_who_are_taller_than_it_is_high() {
    let level =
        Level::of([slab([-4.0, 4.0], [-2.0, 2.0], 0.0), block([0.0, 1.8, -3.0], [0.1, 2.0, 3.0])]);
    let ends = [[-2.0, 0.0, 0.0], [2.0, 0.0, 0.0]];
    level.assert_joins(AGENT, ends, [3.99, 4.01]);
    level.assert_parts(&Profile::default().with_height(1.82), ends);
}

#[test]
fn a_level_two_kilometres_long_is_as_exact_as_a_small_one() {
    let jambs =
        [[-20.0, -0.425], [0.425, 20.0]].map(|[a, b]| block([990.0, 0.0, a], [990.2, 3.0, b]));
    let level = Level::of(jambs.into_iter().chain([slab([-1000.0, 1000.0], [-20.0, 20.0], 0.0)]));
    let (mut router, from, to) = (Router::new(), [-999.0, 0.0, 9.0], [999.0, 0.0, 0.0]);
    let length = router.route(&level.layer(AGENT), from, to).unwrap().length();
    assert!((length - 1998.02).abs() < 0.01, "{length}");
    assert_eq!(router.route(&level.layer(&of_radius(0.45)), from, to), Err(NoRoute::Unreachable));
}

#[test]
fn a_level_of_nothing_or_of_slivers_has_no_floor() {
    let line = [Vec3::ZERO, Vec3::X, 2.0 * Vec3::X];
    for level in [Level::default(), Level::default().with([line, [Vec3::ONE; 3]])] {
        let layer = level.layer(AGENT);
        assert_eq!((layer.polygons().count(), layer.random_place([0.5; 2])), (0, None));
        assert_eq!(Router::new().route(&layer, Vec3::ZERO, Vec3::X), Err(NoRoute::StartOffFloor));
    }
}

#[test]
fn a_level_too_wide_and_an_agent_too_large_are_refused() {
    let far = Level::of([0.0, 30_000.0].map(|x| slab([x, x + 4.0], [0.0, 4.0], 0.0)));
    assert!(Floors::bake(&far.geometry()).unwrap_err().to_string().contains("width"));
    let floors = Floors::bake(&Level::of([far.boxes[0]]).geometry()).unwrap();
    assert!([f32::NAN, -1.0, 60.0].iter().all(|&radius| floors.layer(&of_radius(radius)).is_err()));
}
