//! The checks on real data.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::Outcome;
use crate::cargo::{cargo, output, run};
use crate::metadata::Workspace;

pub(crate) fn verify(data: &Path) -> Outcome {
    // This is the build of `cargo test`, so nothing is compiled twice, and debug assertions are on.
    run(&mut cargo("build --bins --examples"))?;
    let programs = Workspace::read()?.target_directory.join("debug");

    for scenario in [scenarios(&data.join("grids"))?, scenarios(&data.join("changing"))?].concat() {
        // A wrong length makes it fail.
        let report =
            output(Command::new(programs.join("wayfold")).args(["scen", "--json"]).arg(&scenario))?;
        print!("{}: {report}", scenario.file_name().unwrap_or_default().display());
    }
    let pictures = programs.with_file_name("terrain-pictures");
    run(Command::new(programs.join("examples/terrains")).arg(data).arg(pictures))?;
    run(Command::new(programs.join("examples/verify")).arg(data))
}

fn scenarios(folder: &Path) -> Outcome<Vec<PathBuf>> {
    let entries = folder.read_dir().map_err(|cause| format!("{}: {cause}", folder.display()))?;
    let mut scenarios = entries.map(|entry| Ok(entry?.path())).collect::<Outcome<Vec<_>>>()?;
    scenarios.retain(|path| path.extension().is_some_and(|ending| ending == "scen"));
    scenarios.sort();
    if scenarios.is_empty() {
        return Err(format!("{} holds no scenario", folder.display()).into());
    }
    Ok(scenarios)
}
