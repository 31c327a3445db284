//! Prints what solids cost where they stand close together, and where they do not. All is on one thread.

use wayfold_query::core::{Obstacle, OrientedBox, Placement, Random, Vec3};
use wayfold_query::terrain::{Heightfield, Terrain};
use wayfold_query::{Edit, World};
use wayfold_scenes::bench::{Failure, timed};
use wayfold_scenes::generated;

/// How many edits of each kind are timed.
const EDITS: usize = 200;

fn main() -> Result<(), Failure> {
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global()?;
    obstacles()?;
    let (spread, dense) = (town(1000, 30.0)?, town(1000, 9.0)?);
    println!("the dense town takes {:.2} times as long to bake", dense / spread);
    town(100, 9.0).map(drop)
}

/// The microseconds of one edit, which is then thrown away.
fn edit<T>(world: &World, change: impl FnOnce(&mut Edit) -> T) -> Result<f64, Failure> {
    let (outcome, seconds) = timed(|| {
        let mut edit = world.edit();
        change(&mut edit);
        edit.commit().map(drop)
    });
    Ok(outcome.map(|()| seconds * 1e6)?)
}

/// A crate in the open, and one that leaves 1 m between itself and a rock.
fn obstacles() -> Result<(), Failure> {
    let hills = Heightfield::from_fn(512, 512, |x, z| {
        3.0 * (x as f32 / 20.0).sin() * (z as f32 / 17.0).cos()
    })?;
    let (mut terrain, mut random) = (Terrain::new(hills), Random::new(4));
    let mut site = |at: usize| {
        Vec3::new(
            (20 + at % 15 * 32) as f32 + random.between(0.0, 4.0),
            0.0,
            (20 + at / 15 * 32) as f32 + random.between(0.0, 4.0),
        )
    };
    let rocks: Vec<_> = (0..EDITS).map(&mut site).collect();
    let solid = |center| OrientedBox::new(center, [2.0, 12.0, 2.0]);
    rocks.iter().try_for_each(|&rock| terrain.add_occluder(solid(rock)).map(drop))?;
    let world = World::from_terrain(terrain)?;
    for (name, offset) in [("a lone obstacle", 14.0), ("an obstacle that forms a gap", 3.0)] {
        let add = |rock: &Vec3| {
            edit(&world, |edit| edit.add_obstacle(Obstacle::from(solid(rock + offset * Vec3::X))))
        };
        println!("{name}: {:.0} us", rocks.iter().map(add).sum::<Result<f64, _>>()? / EDITS as f64);
    }
    Ok(())
}

/// Bakes huts that are so many metres apart, and returns the seconds that it took.
fn town(huts: usize, apart: f32) -> Result<f64, Failure> {
    let (hut, side) = (generated::hut(), huts.isqrt() + 1);
    let plot = |at: usize| {
        Placement::at([30.0 + apart * (at % side) as f32, 0.0, 30.0 + apart * (at / side) as f32])
            .with_yaw(7.0 * at as f32)
    };
    let mut builder = World::builder();
    builder.set_terrain(Terrain::new(Heightfield::flat(1024, 1024)?));
    (0..huts).try_for_each(|at| builder.place(format!("hut {at}"), &hut, plot(at)).map(drop))?;
    let (world, seconds) = timed(|| builder.build());
    let (world, mut times) = (world?, Vec::new());
    for more in huts..huts + 9 {
        times.push(edit(&world, |edit| edit.place("new", &hut, plot(more)))?);
    }
    times.sort_by(f64::total_cmp);
    let megabytes = world.summary().bytes as f64 / 1e6;
    println!(
        "{huts} huts {apart} m apart: bake {:.0} ms, {megabytes:.0} MB; placing one more {:.0} us",
        seconds * 1e3,
        times[4]
    );
    Ok(seconds)
}
