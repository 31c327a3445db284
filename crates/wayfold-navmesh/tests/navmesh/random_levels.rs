//! Routes on seeded random levels, held against the judge.

use wayfold_navmesh::core::Random;
use wayfold_navmesh::core::glam::Vec3Swizzles;
use wayfold_navmesh::core::{OrientedBox, Profile, Quat, Surface, Vec3};
use wayfold_navmesh::{Layer, Place, Router};

use crate::judge::Judge;
use crate::level::{Level, block, faces, quad, slab, yaw};

/// Half the side of a level, in metres. It spans four tiles.
const HALF: f32 = 9.0;

/// Set `WAYFOLD_SEEDS` to try more.
pub(crate) fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("WAYFOLD_SEEDS").map_or(24, |count| count.parse().unwrap())
}

pub(crate) fn random_agent(random: &mut Random) -> Profile {
    Profile::default()
        .with_radius(random.between(0.1, 0.7))
        .with_height(random.between(1.2, 2.2))
        .with_max_step(random.between(0.2, 0.5))
        .with_max_slope(random.between(30.0, 55.0))
}

/// One with no width, a small one, or a giant.
fn odd_agent(random: &mut Random) -> Profile {
    let sizes =
        [[0.0, 1.8, 0.4], [0.04, 0.4, 0.1], [0.15, 0.6, 0.3], [1.2, 3.0, 0.7], [1.5, 1.8, 0.4]];
    let [radius, height, step] = sizes[random.below(sizes.len())];
    Profile::default().with_radius(radius).with_height(height).with_max_step(step)
}

pub(crate) fn random_level(random: &mut Random) -> Level {
    let mut level = if random.chance(0.3) { hills(random) } else { paving(random) };
    for _ in 0..10 {
        let makers = [wall, stairs, ramp, tumbled_crate, shard, stairs, wall];
        let part = makers[random.below(makers.len())](random);
        let turn = if random.chance(0.5) {
            random.between(0.0, 360.0)
        } else {
            90.0 * random.below(4) as f32
        };
        let [x, z] = [(); 2].map(|()| random.between(2.0 - HALF, HALF - 2.0));
        let part = part.placed(yaw(turn), Vec3::new(x, 0.0, z));
        level.triangles.extend(part.triangles);
        if random.chance(0.5) {
            level.boxes.extend(part.boxes);
        } else {
            level.triangles.extend(part.boxes.iter().flat_map(faces));
        }
    }
    if random.chance(0.5) {
        level.triangles.iter_mut().for_each(|triangle| spoil(triangle, random));
    }
    level
}

/// Flips a triangle, or moves its corners by a few millimetres.
fn spoil(triangle: &mut [Vec3; 3], random: &mut Random) {
    if random.chance(0.3) {
        triangle.reverse();
    } else if random.chance(0.3) {
        for corner in triangle {
            *corner += Vec3::from([(); 3].map(|()| random.between(-0.003, 0.003)));
        }
    }
}

/// Slabs at slightly different heights, with cracks between them.
fn paving(random: &mut Random) -> Level {
    let side = 2.0 * HALF / 3.0;
    Level::of((0..9).map(|at| {
        let [x, z] = [at % 3, at / 3].map(|at| at as f32 * side - HALF);
        let crack = if random.chance(0.5) { 0.0 } else { random.between(0.0, 0.1) };
        let top = if random.chance(0.6) { 0.0 } else { random.between(-0.3, 0.1) };
        slab([x, x + side - crack], [z, z + side - crack], top)
    }))
}

fn hills(random: &mut Random) -> Level {
    let roughness = random.between(0.1, 0.9);
    let heights: Vec<f32> = (0..100).map(|_| random.between(-roughness, roughness)).collect();
    let at =
        |x: usize, z: usize| [2.0 * x as f32 - HALF, heights[10 * z + x], 2.0 * z as f32 - HALF];
    let cell = |(x, z)| quad([at(x, z), at(x, z + 1), at(x + 1, z + 1), at(x + 1, z)]);
    Level::default().with((0..81).map(|at| (at % 9, at / 9)).flat_map(cell))
}

/// A wall of any height, with a doorway under a lintel.
fn wall(random: &mut Random) -> Level {
    let (gap, depth) = (random.between(0.2, 0.9), random.between(0.02, 0.4));
    let (top, lintel) = (random.between(0.2, 3.0), random.between(1.3, 2.4));
    let (left, right) =
        (block([-4.0, -1.0, 0.0], [-gap, top, depth]), block([gap, -1.0, 0.0], [3.0, top, depth]));
    Level::of([left, right, block([-gap, lintel, 0.0], [gap, lintel + 0.3, depth])])
}

/// A flight, open or solid, up to a landing.
fn stairs(random: &mut Random) -> Level {
    let (rise, run, half) =
        (random.between(0.12, 0.35), random.between(0.15, 0.4), random.between(0.5, 1.3));
    let (count, is_open) = (3 + random.below(10), random.chance(0.5));
    let gap = if is_open { random.between(-0.03, 0.06) } else { 0.0 };
    let treads = (1..=count).map(|at| {
        let (x, top) = (at as f32 * run, at as f32 * rise);
        block([x - run, if is_open { top - 0.04 } else { -0.5 }, -half], [x - gap, top, half])
    });
    let end = count as f32 * run;
    Level::of(treads.chain([slab([end, end + 3.0], [-2.0, 2.0], count as f32 * rise)]))
}

/// A bare sheet that rises to a deck.
fn ramp(random: &mut Random) -> Level {
    let (run, top, half) =
        (random.between(1.5, 5.0), random.between(0.5, 2.8), random.between(0.5, 1.5));
    let span = |[x, y]: [f32; 2], [to_x, to_y]: [f32; 2]| {
        quad([[x, y, -half], [x, y, half], [to_x, to_y, half], [to_x, to_y, -half]])
    };
    Level::default().with(span([0.0, -0.1], [run, top])).with(span([run, top], [run + 3.0, top]))
}

fn tumbled_crate(random: &mut Random) -> Level {
    let size = [(); 3].map(|()| random.between(0.1, 2.0));
    let tilt = if random.chance(0.5) { 0.0 } else { random.between(0.0, 1.5) };
    let center = [0.0, random.between(0.0, 1.2), 0.0];
    Level::of([OrientedBox::new(center, size).with_rotation(Quat::from_rotation_x(tilt))])
}

fn shard(random: &mut Random) -> Level {
    let corner = |()| {
        Vec3::new(random.between(-2.0, 2.0), random.between(-0.3, 2.5), random.between(-2.0, 2.0))
    };
    Level::default().with([[(); 3].map(corner)])
}

pub(crate) fn random_place(layer: &Layer, random: &mut Random) -> Place {
    layer.random_place([(); 2].map(|()| random.between(0.0, 1.0).into())).unwrap()
}

/// Runs a check on each level, and reports all that fail.
fn on_each_level(check: impl Fn(&Layer, &Judge, &mut Random) -> Result<usize, String>) -> usize {
    let (mut faults, mut checked) = (Vec::new(), 0);
    for seed in seeds() {
        let mut random = Random::new(seed);
        let (level, mut agent) = (random_level(&mut random), random_agent(&mut random));
        if seed % 4 == 3 {
            agent = odd_agent(&mut random);
        }
        let layer = level.layer(&agent);
        if layer.polygons().next().is_none() {
            continue;
        }
        match check(&layer, &Judge::new(&level, &agent), &mut random) {
            Ok(count) => checked += count,
            Err(fault) => faults.push(format!("seed {seed}, radius {}: {fault}", agent.radius)),
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    checked
}

#[test]
fn every_route_can_be_walked_on_the_true_solids() {
    let judged = on_each_level(|layer, judge, random| {
        let (mut router, mut judged) = (Router::new(), 0);
        for _ in 0..8 {
            let [from, to] = [(); 2].map(|()| random_place(layer, random).point);
            if let Ok(route) = router.route(layer, from, to) {
                judge.allows(route.points())?;
                judged += 1;
            }
        }
        Ok(judged)
    });
    assert!(judged > 100, "{judged}");
}

#[test]
fn whatever_can_surely_be_walked_is_on_the_navmesh() {
    let walked = on_each_level(|layer, judge, random| {
        let mut walked = 0;
        for _ in 0..25 {
            let [x, z] = [(); 2].map(|()| random.between(-HALF, HALF));
            let floors = judge.floors([x, z].map(f64::from).into());
            let Some(y) = floors.into_iter().reduce(f64::max) else { continue };
            let from = Vec3::new(x, y as f32, z);
            let toward = from + yaw(random.between(0.0, 360.0)) * Vec3::X;
            if let Some(to) = judge.surely_walks(from, toward) {
                if let Some(stop) = layer.first_stop([from, to], layer.profile()) {
                    return Err(format!("{from:.3} to {to:.3} stops at {stop:.3}"));
                }
                walked += 1;
            }
        }
        Ok(walked)
    });
    assert!(walked > 60, "{walked}");
}

#[test]
fn a_route_joins_its_ends_by_straight_walks_and_so_does_the_way_back() {
    on_each_level(|layer, _, random| {
        let mut router = Router::new();
        for _ in 0..60 {
            let [from, to] = [(); 2].map(|()| random_place(layer, random).point);
            let is_joined = router.route(layer, to, from).is_ok();
            let Ok(route) = router.route(layer, from, to) else {
                assert!(!is_joined);
                continue;
            };
            let corners = route.corners();
            assert!(is_joined && corners[0].xz().distance(from.xz()) < 1e-3);
            assert!(corners[corners.len() - 1].distance(to) < 0.04);
            // With no radius, a route runs along the very edge of a step, where a walk may take either floor.
            for leg in corners.windows(2).filter(|_| layer.profile().radius > 0.0) {
                if let Some(stop) = layer.first_stop([leg[0], leg[1]], layer.profile()) {
                    return Err(format!("from {from} to {to}, {leg:.4?} stops at {stop:.4}"));
                }
            }
        }
        Ok(1)
    });
}
