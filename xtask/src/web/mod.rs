//! Building and checking the npm package and the playground. It needs Node.js and Chromium.

mod arrange;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, thread};

use serde::Deserialize;
use wasm_bindgen_cli_support::Bindgen;

use crate::Outcome;
use crate::cargo::{cargo, output, root, run};
use crate::metadata::Workspace;

const TARGET: &str = "wasm32-unknown-unknown";
/// Names a folder with the `cargo` and `rustc` to build the module with, if those that built this
/// program lack the target.
const OTHER_RUST: &str = "WAYFOLD_WEB_RUST";
/// The most bytes of the packed package, which is gzipped, and has all that a page downloads. It is
/// a little over the size in docs/javascript.md, so that growth is noticed.
const MAX_DOWNLOAD: u64 = 1_510_000;

pub(crate) fn check() -> Outcome {
    build()?;
    let target = Workspace::read()?.target_directory;
    // Naming a test gives the features of `cargo test`, so nothing is compiled twice.
    run(&mut cargo("build --bins --test cli"))?;
    run(&mut npm(&package(), "run lint"))?;
    run(npm(&package(), "test").env("WAYFOLD", target.join("debug/wayfold")))?;
    install_elsewhere()?;
    run(&mut npm(&playground(), "run lint"))?;
    run(&mut npm(&playground(), "run types"))?;
    run(npm(&playground(), "test").env("SCREENSHOTS", target.join("playground-pictures")))
}

pub(crate) fn build() -> Outcome {
    build_package()?;
    run(&mut npm(&playground(), "run build"))
}

pub(crate) fn compare(data: &Path) -> Outcome {
    build_package()?;
    run(npm(&package(), "run compare --").arg(data.join("meshes")))
}

fn package() -> PathBuf {
    root().join("packages/web")
}

fn playground() -> PathBuf {
    root().join("packages/playground")
}

fn npm(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" });
    command.args(arguments.split(' ')).current_dir(folder);
    command
}

fn build_package() -> Outcome {
    // Linking the module keeps one core busy for a minute, so npm works meanwhile.
    let module = thread::scope(|scope| -> Outcome<_> {
        let tools = scope.spawn(|| install_tools().map_err(|error| error.to_string()));
        let module = build_module()?;
        tools.join().map_err(|_| "installing the tools panicked")??;
        Ok(module)
    })?;
    for stale in ["wasm", "dist"].map(|it| package().join(it)).iter().filter(|it| it.exists()) {
        fs::remove_dir_all(stale)?;
    }
    Bindgen::new()
        .input_path(module)
        .out_name("wayfold")
        .web(true)?
        .typescript(true)
        .omit_default_module_path(false)
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate(package().join("wasm"))?;
    let module = package().join("wasm/wayfold_bg.wasm");
    fs::write(&module, arrange::arrange(&fs::read(&module)?)?)?;
    run(&mut npm(&package(), "run build"))
}

fn install_tools() -> Outcome {
    let install =
        |folder: PathBuf| run(&mut npm(&folder, "ci --no-audit --no-fund --ignore-scripts"));
    [package(), playground()].into_iter().try_for_each(install)
}

fn build_module() -> Outcome<PathBuf> {
    let mut build = cargo(&format!("build -p wayfold-web --profile web --target {TARGET}"));
    if let Some(folder) = env::var_os(OTHER_RUST).map(PathBuf::from) {
        let mut other = Command::new(folder.join("cargo"));
        let path = env::var_os("PATH").unwrap_or_default();
        let path = env::join_paths([folder].into_iter().chain(env::split_paths(&path)))?;
        other.args(build.get_args()).current_dir(root()).env("PATH", path);
        build = other;
    }
    run(&mut build)?;
    Ok(Workspace::read()?.target_directory.join(TARGET).join("web/wayfold_web.wasm"))
}

/// What `npm pack` says of a package.
#[derive(Deserialize)]
struct Packed {
    filename: String,
    size: u64,
}

/// Packs the package, installs it in a new project, and there runs and type-checks the README's example.
fn install_elsewhere() -> Outcome {
    let project = tempfile::tempdir()?;
    let project = project.path();
    let report = output(npm(&package(), "pack --json --pack-destination").arg(project))?;
    let [Packed { filename, size }] = serde_json::from_str(&report)?;
    eprintln!("{filename} has {size} bytes");
    if size > MAX_DOWNLOAD {
        return Err(format!("the package must have at most {MAX_DOWNLOAD} bytes").into());
    }
    fs::write(project.join("package.json"), r#"{ "private": true, "type": "module" }"#)?;
    run(npm(project, "install --no-audit --no-fund").arg(project.join(filename)))?;

    let readme = fs::read_to_string(project.join("node_modules/wayfold/README.md"))?;
    let example = readme.split("```js\n").nth(1).and_then(|rest| rest.split("```").next());
    fs::write(project.join("main.js"), example.ok_or("the README has no example")?)?;
    let printed = output(Command::new("node").arg("main.js").current_dir(project))?;
    if !readme.contains(&format!("```text\n{printed}```")) {
        return Err(format!("the README does not show what its example prints:\n{printed}").into());
    }
    run(Command::new("node")
        .arg(package().join("node_modules/typescript/bin/tsc"))
        .args("--noEmit --strict --checkJs --module nodenext --target es2022 main.js".split(' '))
        .current_dir(project))
}
