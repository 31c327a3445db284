//! Bake times, on one thread.

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use crate::level::Level;

const RUNS: usize = 5;

/// The least time of several runs, in milliseconds.
fn fastest<T, E>(run: impl Fn() -> Result<T, E>) -> Result<f64, E> {
    (0..RUNS).try_fold(f64::INFINITY, |least, _| {
        let start = Instant::now();
        black_box(run()?);
        Ok(least.min(1e3 * start.elapsed().as_secs_f64()))
    })
}

pub(crate) fn report(levels: &[Level]) -> Result<(), Box<dyn Error>> {
    println!("bake from bare triangles, fastest of {RUNS}");
    for level in levels {
        let ours = fastest(|| level.generate())?;
        println!("  {:<46}{ours:.1} ms", level.spec.file);
        #[cfg(feature = "rerecast")]
        compare(level, ours)?;
    }
    Ok(())
}

/// Tries finer voxels until rerecast finds every door that is 0.2 m wider than the agent.
#[cfg(feature = "rerecast")]
fn compare(level: &Level, ours: f64) -> Result<(), Box<dyn Error>> {
    use crate::peer::{self, DOORS};

    // Whole fractions of the radius suit it best, since it rounds the radius up to whole voxels.
    for voxel in (2..=10u8).map(|parts| level.agent.radius / f32::from(parts)) {
        let found = peer::doors_found(&level.agent, voxel)?;
        if found == DOORS || voxel >= 0.08 {
            let theirs = fastest(|| peer::bake(&level.solid, &level.agent, voxel))?;
            let name = format!("rerecast, {voxel:.3} m, finds {found} of {DOORS} doors");
            println!("    {name:<44}{theirs:.1} ms, {:.2} times ours", theirs / ours);
        }
        if found == DOORS {
            break;
        }
    }
    Ok(())
}
