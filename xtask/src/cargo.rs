//! Running cargo, and the programs that it builds.

use std::path::Path;
use std::process::{Command, Stdio};

use crate::Outcome;
use crate::metadata::Workspace;

/// The root of the workspace.
pub(crate) fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is inside the workspace")
}

/// Cargo with these space-separated arguments, at the root.
pub(crate) fn cargo(arguments: &str) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.args(arguments.split(' ')).current_dir(root());
    command
}

/// Cargo for what takes far longer to optimize than to run. It builds in a folder of its own.
pub(crate) fn unoptimized(arguments: &str) -> Outcome<Command> {
    let mut command = cargo(arguments);
    command.env("CARGO_TARGET_DIR", Workspace::read()?.target_directory.join("unoptimized"));
    command.env("CARGO_PROFILE_DEV_OPT_LEVEL", "0").env("CARGO_PROFILE_DEV_DEBUG", "false");
    Ok(command)
}

impl Workspace {
    /// Asks cargo.
    pub(crate) fn read() -> Outcome<Self> {
        Ok(serde_json::from_str(&output(&mut cargo("metadata --format-version 1 --no-deps"))?)?)
    }
}

/// Runs a command to its end, in sight.
pub(crate) fn run(command: &mut Command) -> Outcome {
    eprintln!("$ {}", describe(command));
    output(command.stdout(Stdio::inherit())).map(drop)
}

/// Runs a command to its end, and returns what it printed.
pub(crate) fn output(command: &mut Command) -> Outcome<String> {
    let ended = command.stderr(Stdio::inherit()).output();
    let ended = ended.map_err(|cause| format!("`{}` did not start: {cause}", describe(command)))?;
    if !ended.status.success() {
        return Err(format!("`{}` failed: {}", describe(command), ended.status).into());
    }
    Ok(String::from_utf8(ended.stdout)?)
}

fn describe(command: &Command) -> String {
    let program = Path::new(command.get_program()).file_name();
    let words = program.into_iter().chain(command.get_args()).map(|word| word.to_string_lossy());
    words.collect::<Vec<_>>().join(" ")
}
