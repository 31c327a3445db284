//! Measures navmeshes against Recast and Detour, on the same levels and the same pairs of points.
//!
//! ```text
//! cargo run --release -p wayfold-navmesh-bench -- DATA [--pictures DIR] [--only NAME] [--scaling] [--crowds]
//! cargo run --release -p wayfold-navmesh-bench -- DATA --grids [--only NAME]
//! ```
//!
//! It takes every mesh in `DATA/meshes`, or with `--grids` terrains. It compiles `detour_peer.cpp` as it starts, so it needs
//! `g++` and Debian's `librecast-dev`. Recast gets a cell of half the radius. Both sides run on one
//! thread, and all times are that thread's CPU time.

mod compare;
mod crowd;
mod grids;
mod in_world;
mod level;
mod measure;
mod peer;
mod picture;
mod scaling;

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;

use compare::Comparison;
use level::Level;
use peer::Peer;

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

const USAGE: &str = "usage: wayfold-navmesh-bench DATA [--pictures DIR] [--only NAME] [--scaling] [--crowds] [--grids]";

fn main() -> ExitCode {
    let Err(error) = run() else { return ExitCode::SUCCESS };
    eprintln!("error: {error}");
    ExitCode::from(2)
}

fn run() -> Outcome {
    let mut words = std::env::args().skip(1);
    let data = PathBuf::from(words.next().ok_or(USAGE)?);
    let (mut pictures, mut only) = (None, String::new());
    let (mut is_scaled, mut has_crowds, mut is_on_grids) = (false, false, false);
    while let Some(flag) = words.next() {
        match flag.as_str() {
            "--pictures" => pictures = Some(PathBuf::from(words.next().ok_or(USAGE)?)),
            "--only" => only = words.next().ok_or(USAGE)?,
            "--scaling" => is_scaled = true,
            "--crowds" => has_crowds = true,
            "--grids" => is_on_grids = true,
            _ => return Err(USAGE.into()),
        }
    }
    let peer = Peer::compile()?;
    if is_on_grids {
        return grids::print(&data, &only, &peer);
    }
    let mut ratios = Vec::new();
    for level in Level::read_all(&data.join("meshes"), &only)? {
        let comparison = Comparison::run(&level, &peer)?;
        comparison.print(&level);
        ratios.push(comparison.route_ratios());
        if let Some(folder) = &pictures {
            picture::draw(&level, &comparison, &folder.join(format!("{}.png", level.name)))?;
        }
        if is_scaled {
            scaling::print(&level)?;
        }
        if has_crowds {
            crowd::print(&level, &peer)?;
        }
    }
    let mean =
        |at: usize| ratios.iter().map(|it| it[at]).product::<f64>().powf(1.0 / ratios.len() as f64);
    println!(
        "route time over Detour's, geometric mean: {:.2} alone, {:.2} in a world",
        mean(0),
        mean(1)
    );
    Ok(())
}
