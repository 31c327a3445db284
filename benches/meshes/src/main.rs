//! Checks generated waypoints on real meshes, against a fine sampling of their floors that shares
//! no code with the baker.
//!
//! ```text
//! cargo run --release -p wayfold-mesh-checks --features rerecast -- DATA
//! ```
//!
//! `DATA/meshes` holds `duplex.obj`, `nav_test.obj` and `dive_level.glb`. The exit status is 1 if
//! a figure misses its target. Speed is reported and never judged.

mod checks;
mod lattice;
mod level;
#[cfg(feature = "rerecast")]
mod peer;
mod router;
mod soup;
mod speed;

use std::error::Error;
use std::path::Path;
use std::process::ExitCode;

use level::{LEVELS, Level};

fn main() -> ExitCode {
    let Some(data) = std::env::args_os().nth(1) else {
        eprintln!("usage: wayfold-mesh-checks DATA, where DATA/meshes holds the meshes");
        return ExitCode::from(2);
    };
    match run(Path::new(&data)) {
        Ok(passed) => ExitCode::from(u8::from(!passed)),
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}

fn run(data: &Path) -> Result<bool, Box<dyn Error>> {
    let levels =
        LEVELS.iter().map(|spec| Level::read(data, spec)).collect::<Result<Vec<_>, _>>()?;
    let figures = std::thread::scope(|scope| {
        let check = |level| scope.spawn(move || checks::run(level, &Level::generate(level)?));
        let threads: Vec<_> = levels.iter().map(check).collect();
        threads
            .into_iter()
            .map(|thread| thread.join().expect("a check panicked"))
            .collect::<Vec<_>>()
    });
    let mut passed = true;
    for (level, figures) in levels.iter().zip(figures) {
        println!(
            "{}, radius {} m, step {} m",
            level.spec.file, level.spec.radius, level.spec.max_step
        );
        for figure in figures? {
            let verdict = if figure.holds { "" } else { "  MISSED" };
            println!("  {:<46}{}{verdict}", figure.name, figure.value);
            passed &= figure.holds;
        }
    }
    speed::report(&levels)?;
    Ok(passed)
}
