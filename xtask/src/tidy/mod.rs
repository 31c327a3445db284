//! The rules of `docs/architecture.md` that a compiler does not check.

mod crates;
mod imports;
mod manual;
mod sources;

use crate::Outcome;
use crate::metadata::Workspace;

pub(crate) fn tidy() -> Outcome {
    let (workspace, mut faults) = (Workspace::read()?, Vec::new());
    crates::check(&workspace, &mut faults)?;
    sources::check(&workspace, &mut faults)?;
    imports::check(&workspace, &mut faults)?;
    manual::check(&mut faults)?;
    if !faults.is_empty() {
        return Err(format!("not tidy:\n  {}", faults.join("\n  ")).into());
    }
    eprintln!("tidy");
    Ok(())
}
