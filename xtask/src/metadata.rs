//! What `cargo metadata` says about the workspace.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::IgnoredAny;

#[derive(Deserialize)]
pub(crate) struct Workspace {
    pub(crate) packages: Vec<Package>,
    workspace_default_members: Vec<String>,
    pub(crate) target_directory: PathBuf,
}

#[derive(Deserialize)]
pub(crate) struct Package {
    id: String,
    pub(crate) name: String,
    pub(crate) version: String,
    manifest_path: PathBuf,
    pub(crate) description: Option<String>,
    pub(crate) readme: Option<String>,
    /// The registries that it may go to; `None` for any.
    publish: Option<Vec<String>>,
    dependencies: Vec<Dependency>,
    targets: Vec<Target>,
    features: BTreeMap<String, IgnoredAny>,
}

#[derive(Deserialize)]
struct Dependency {
    name: String,
    /// `None` for a normal dependency.
    kind: Option<String>,
}

#[derive(Deserialize)]
struct Target {
    name: String,
    kind: Vec<String>,
}

impl Workspace {
    pub(crate) fn published(&self) -> impl Iterator<Item = &Package> {
        self.packages.iter().filter(|package| package.publish.is_none())
    }

    /// Whether a bare `cargo test` takes it.
    pub(crate) fn is_default(&self, package: &Package) -> bool {
        self.workspace_default_members.contains(&package.id)
    }
}

impl Package {
    /// Its name without `wayfold-`.
    pub(crate) fn short_name(&self) -> &str {
        self.name.strip_prefix("wayfold-").unwrap_or(&self.name)
    }

    pub(crate) fn folder(&self) -> &Path {
        self.manifest_path.parent().expect("a manifest is in a folder")
    }

    /// The crates that it depends on, but for its tests.
    pub(crate) fn dependencies(&self) -> impl Iterator<Item = &str> {
        let shipped = self.dependencies.iter().filter(|it| it.kind.as_deref() != Some("dev"));
        shipped.map(|dependency| dependency.name.as_str())
    }

    /// The names of its features.
    pub(crate) fn features(&self) -> impl Iterator<Item = &str> {
        self.features.keys().map(String::as_str).filter(|name| *name != "default")
    }

    /// The names of its targets of one kind, such as `"example"`.
    pub(crate) fn targets(&self, kind: &str) -> impl Iterator<Item = &str> {
        let targets =
            self.targets.iter().filter(move |target| target.kind.iter().any(|it| it == kind));
        targets.map(|target| target.name.as_str())
    }
}
