//! Smoothed routes on terrain, against Detour on a mesh of the same ground. Each query is run once.

use std::path::Path;

use glam::{Vec3, Vec3Swizzles};
use wayfold_query::core::{OrientedBox, Profile, Random};
use wayfold_query::terrain::{Heightfield, Terrain};
use wayfold_query::{Request, World};
use wayfold_scenes::bench::workload::{MAPS, Workload};
use wayfold_scenes::generated;

use crate::Outcome;
use crate::in_world::length_in_plan;
use crate::level::Level;
use crate::measure::{SNAP, timed};
use crate::peer::Peer;

const PAIRS: usize = 1000;

/// A terrain, the same as triangles, and the pairs of points to join.
struct Case {
    world: World,
    level: Level,
    pairs: Option<Vec<[Vec3; 2]>>,
}

pub(crate) fn print(data: &Path, only: &str, peer: &Peer) -> Outcome {
    println!("| terrain | wayfold | Detour | times faster | without levels | length | pairs |");
    println!("|---|--:|--:|--:|--:|--:|--:|");
    let mut gains = Vec::new();
    for name in MAPS.into_iter().chain(["hills"]).filter(|name| name.contains(only)) {
        let case = if name == "hills" { hills()? } else { map(data, name)? };
        gains.push(row(case, peer)?);
    }
    let mean = gains.iter().product::<f64>().powf(1.0 / gains.len() as f64);
    println!("times faster than Detour, geometric mean: {mean:.2}");
    Ok(())
}

/// Prints a row, and returns how many times faster ours is.
fn row(Case { world, level, pairs }: Case, peer: &Peer) -> Outcome<f64> {
    let worlds = [world.with_levels(), world];
    peer.bake(&level)?;
    let pairs = pairs.map_or_else(|| peer.pairs(PAIRS), |it| peer.set_pairs(&it).map(|()| it))?;
    let theirs = peer.routes(1, SNAP)?;
    let trip = |world: &World, &[from, to]: &[Vec3; 2]| {
        let (answer, us) = timed(|| world.route(&Request::new(from.xz(), to.xz())));
        Some([us, length_in_plan(answer.ok()?.route()?.points())])
    };
    let [ours, plain] = worlds.map(|world| Vec::from_iter(pairs.iter().map(|it| trip(&world, it))));
    let (mut us, mut lengths, mut count) = ([0.0; 3], [0.0; 2], 0.0);
    for ((ours, plain), theirs) in ours.into_iter().zip(plain).zip(theirs) {
        if let (Some(ours), Some(plain), Some(corners)) = (ours, plain, theirs.corners()) {
            us = [us[0] + ours[0], us[1] + plain[0], us[2] + theirs.us];
            lengths = [lengths[0] + ours[1], lengths[1] + length_in_plan(&corners)];
            count += 1.0;
        }
    }
    let [ours, plain, theirs] = us.map(|total| total / count);
    println!(
        "| {} | {ours:.0} µs | {theirs:.0} µs | {:.2} | {:.2} | {:.3} | {count} |",
        level.name,
        theirs / ours,
        theirs / plain,
        lengths[0] / lengths[1],
    );
    Ok(theirs / ours)
}

/// A Moving AI map. Recast gets one floor, with a ceiling that is too low over each run of blocked cells.
fn map(data: &Path, name: &str) -> Outcome<Case> {
    let Workload { sketch, queries, .. } = Workload::map(data, name, PAIRS)?;
    let (world, positions) = (sketch.world(), sketch.positions());
    let terrain = world.terrain().ok_or("a map has a terrain")?;
    let (columns, rows) = (terrain.columns() as f32, terrain.rows() as f32);
    let quad = |[left, right]: [f32; 2], [top, bottom]: [f32; 2], y| {
        let [a, b, c, d] = [(left, top), (left, bottom), (right, bottom), (right, top)]
            .map(|(x, z)| Vec3::new(x, y, z));
        [[a, b, c], [a, c, d]]
    };
    let mut triangles = Vec::from(quad([-0.5, columns - 0.5], [-0.5, rows - 0.5], 0.0));
    for row in 0..terrain.rows() {
        let is_blocked = |column: &u32| terrain.sample(*column, row).is_none();
        let blocked = Vec::from_iter((0..terrain.columns()).filter(is_blocked));
        for run in blocked.chunk_by(|a, b| a + 1 == *b) {
            let ends = [run[run.len() - 1] as f32 + 0.49, run[0] as f32 - 0.49];
            triangles.extend(quad(ends, [row as f32 - 0.49, row as f32 + 0.49], 1.0));
        }
    }
    let mut pairs = Vec::from_iter(queries.iter().map(|ends| ends.map(|end| positions[end])));
    let mut random = Random::new(1);
    (1..pairs.len()).for_each(|at| pairs.swap(at, random.below(at + 1)));
    let level = Level { name: name.to_owned(), agent: Profile::default(), triangles };
    Ok(Case { world, level, pairs: Some(pairs) })
}

/// Hills of 1024 by 1024 samples, with 3,000 boxes of 2 to 10 m.
fn hills() -> Outcome<Case> {
    const SIDE: u32 = 1024;
    let height = |x: f32, z: f32| 8.0 * generated::hills(1, x / 64.0, z / 64.0);
    let point = |x: f32, z: f32| Vec3::new(x, height(x, z), z);
    let mut terrain =
        Terrain::new(Heightfield::from_fn(SIDE, SIDE, |x, z| height(x as f32, z as f32))?);
    let mut triangles = Vec::new();
    for (x, z) in (1..SIDE).flat_map(|z| (1..SIDE).map(move |x| (x as f32, z as f32))) {
        let [a, b, c, d] =
            [point(x - 1.0, z - 1.0), point(x - 1.0, z), point(x, z), point(x, z - 1.0)];
        triangles.extend([[a, b, c], [a, c, d]]);
    }
    let mut random = Random::new(3);
    for _ in 0..3000 {
        let center = point(random.between(0.0, 1023.0), random.between(0.0, 1023.0));
        let size = [random.between(2.0, 10.0), 12.0, random.between(2.0, 10.0)];
        let solid = OrientedBox::new(center, size).with_yaw(random.between(0.0, 180.0));
        terrain.add_occluder(solid)?;
        let faces = OrientedBox::FACES.map(|face| face.map(|at| solid.corners()[at]));
        triangles.extend(faces.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]));
    }
    let level = Level { name: "hills".to_owned(), agent: Profile::default(), triangles };
    Ok(Case { world: World::from_terrain(terrain)?, level, pairs: None })
}
