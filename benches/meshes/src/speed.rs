//! Bake times, on one thread.

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use crate::level::Level;

const RUNS: usize = 5;

/// A bake to time, and what to call it.
type Contender<'a> = (String, Box<dyn Fn() -> Result<(), Box<dyn Error>> + 'a>);

pub(crate) fn report(levels: &[Level]) -> Result<(), Box<dyn Error>> {
    println!("bake from bare triangles, fastest of {RUNS}");
    for level in levels {
        let ours = || {
            black_box(level.generate()?);
            Ok(())
        };
        let ours: Contender<'_> = (level.spec.file.to_owned(), Box::new(ours));
        let contenders: Vec<_> = [ours].into_iter().chain(peers(level)?).collect();
        let times = fastest(&contenders)?;
        println!("  {:<46}{:.1} ms", level.spec.file, times[0]);
        for ((name, _), time) in contenders.iter().zip(&times).skip(1) {
            println!("    {name:<44}{time:.1} ms, {:.2} times ours", time / times[0]);
        }
    }
    Ok(())
}

/// The least time of each, in milliseconds. They take turns, so that a busy spell slows all alike.
fn fastest(contenders: &[Contender<'_>]) -> Result<Vec<f64>, Box<dyn Error>> {
    let mut times = vec![f64::INFINITY; contenders.len()];
    for _ in 0..RUNS {
        for ((_, bake), least) in contenders.iter().zip(&mut times) {
            let start = Instant::now();
            bake()?;
            *least = least.min(1e3 * start.elapsed().as_secs_f64());
        }
    }
    Ok(times)
}

#[cfg(not(feature = "rerecast"))]
fn peers(_: &Level) -> Result<Vec<Contender<'_>>, Box<dyn Error>> {
    Ok(Vec::new())
}

/// Ever finer voxels, until rerecast finds every door that is 0.2 m wider than the agent.
#[cfg(feature = "rerecast")]
fn peers(level: &Level) -> Result<Vec<Contender<'_>>, Box<dyn Error>> {
    use crate::peer::{self, DOORS};

    let mut peers = Vec::<Contender<'_>>::new();
    // Whole fractions of the radius suit it best, since it erodes by whole voxels.
    for voxel in (2..=10u8).map(|parts| level.agent.radius / f32::from(parts)) {
        let found = peer::doors_found(&level.agent, voxel)?;
        let bake = move || {
            black_box(peer::bake(&level.solid, &level.agent, voxel)?);
            Ok(())
        };
        let name = format!("rerecast, {voxel:.3} m, finds {found} of {DOORS} doors");
        peers.push((name, Box::new(bake)));
        if found == DOORS {
            break;
        }
    }
    Ok(peers)
}
