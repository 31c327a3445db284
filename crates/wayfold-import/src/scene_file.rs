//! A scene together with the files that it names.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::{fs, io};

use wayfold_core::internal::Reporter;
use wayfold_core::{Progress, Spool};
use wayfold_file::internal::whole_file;
use wayfold_query::{World, WorldBuilder};

use crate::files::ending;
use crate::heightmap::{ENDINGS, is_heightmap};
use crate::key::Key;
use crate::load::{self, Fault};
use crate::scene::Scene;
use crate::scene_text::parse;
use crate::text::Text;
use crate::{Files, ImportError, scene};

/// Builds the world of a scene file (`.toml`), or of a bare heightmap or grid map with every
/// setting at its default.
pub fn load_world(path: impl AsRef<Path>) -> Result<World, ImportError> {
    SceneFile::read(path)?.build()
}

/// A [`Scene`], the files that it names, and the text that errors point into.
#[derive(Clone, Debug)]
pub struct SceneFile {
    scene: Scene,
    files: Files,
    /// Its name among `files`.
    name: PathBuf,
    /// `None` for a bare heightmap, which has no keys that a user wrote.
    text: Option<String>,
    spool: Option<Spool>,
}

impl SceneFile {
    /// A scene that was made in memory. The files that it names are looked for beside `name`.
    pub fn new(name: impl Into<PathBuf>, scene: Scene, files: Files) -> Self {
        Self { text: Some(scene.to_toml()), scene, files, name: name.into(), spool: None }
    }

    /// Reads a scene file, but not yet the files that it names. A bare heightmap or grid map
    /// stands for a scene with nothing else in it.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, ImportError> {
        Self::read_from(Files::on_disk(), path)
    }

    /// As [`read`](Self::read), from `files`.
    pub fn read_from(files: Files, name: impl AsRef<Path>) -> Result<Self, ImportError> {
        let name = name.as_ref().to_owned();
        let (scene, text) = match ending(&name).as_str() {
            "toml" => {
                let file = files.open(&name)?;
                let text = Text::of(&file)?;
                (parse(&text)?, Some(text.content.into_owned()))
            }
            _ if is_heightmap(&name) => {
                return Ok(Self::of_heightmap(files, name, Default::default()));
            }
            _ => {
                files.length(&name)?;
                let cause = format!(
                    "a world must be a scene (.toml), or a heightmap or grid map ({ENDINGS}); \
                     meshes and road graphs go in a scene's [[graphs]]"
                );
                return Err(ImportError::unsupported(&files.path_of(&name), cause));
            }
        };
        Ok(Self { scene, files, name, text, spool: None })
    }

    /// A scene with nothing in it but the heightmap `name`, and the other keys of `terrain`. The
    /// files that those name are looked for beside it.
    pub fn of_heightmap(files: Files, name: impl Into<PathBuf>, terrain: scene::Terrain) -> Self {
        let name = name.into();
        let heightmap = name.file_name().map(|name| name.to_string_lossy().into_owned());
        let terrain = Some(scene::Terrain { heightmap, ..terrain });
        Self { scene: Scene { terrain, ..Scene::default() }, files, name, text: None, spool: None }
    }

    /// Has its terrain keep its heights in a spool, as [`TerrainBuilder::start_in`](wayfold_terrain::TerrainBuilder::start_in) does.
    #[must_use]
    pub fn with_spool(self, spool: Spool) -> Self {
        Self { spool: Some(spool), ..self }
    }

    /// What the file says.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// Reads the files that the scene names, bakes its graphs, and builds its world.
    pub fn build(&self) -> Result<World, ImportError> {
        self.build_with(|_| {})
    }

    /// As [`build`](Self::build), but `change` may first add to the world or set how it is built.
    pub fn build_with(&self, change: impl FnOnce(&mut WorldBuilder)) -> Result<World, ImportError> {
        self.build_with_progress(change, |_| ControlFlow::Continue(()))
    }

    /// As [`build_with`](Self::build_with), and tells `report` of its [`Progress`]. If that returns
    /// a break, the build ends in an error of the kind [`Cancelled`](crate::ErrorKind::Cancelled).
    /// Reading one file, or baking one graph, is a single step.
    pub fn build_with_progress(
        &self,
        change: impl FnOnce(&mut WorldBuilder),
        report: impl FnMut(Progress) -> ControlFlow<()> + Send,
    ) -> Result<World, ImportError> {
        let folder = self.name.parent().unwrap_or(Path::new(""));
        load::world(
            &self.scene,
            &self.files,
            folder,
            self.spool.as_ref(),
            change,
            &Reporter::new(report),
        )
        .map_err(|fault| self.locate(fault))
    }

    /// A complaint for each `[gates.NAME]` that no link or edge of `world` has: most likely a
    /// misspelling. It does not fail the build, since a program may add the links itself.
    pub fn unused_gates(&self, world: &World) -> Vec<ImportError> {
        let unused: BTreeSet<_> = world.unused_gates().map(|it| world.gates().name(it)).collect();
        let unused = self.scene.gates.keys().filter(|name| unused.contains(&Some(name.as_str())));
        let complain = |name: &String| {
            self.locate(Key::top("gates").dot(name).invalid("no link, edge or door has this gate"))
        };
        unused.map(complain).collect()
    }

    /// Writes the scene, and the files held in memory, into `folder`, which is made if need be.
    /// Each file is written whole or not at all, and the scene comes last. Returns its path.
    pub fn save(&self, folder: impl AsRef<Path>) -> Result<PathBuf, ImportError> {
        let mut path = PathBuf::new();
        let scene = self.text.as_ref().map(|text| (&*self.name, text.as_bytes()));
        for (name, bytes) in self.files.held().chain(scene) {
            let inside = if name.is_absolute() { name.file_name().map(Path::new) } else { None };
            path = folder.as_ref().join(inside.unwrap_or(name));
            write_whole(&path, bytes).map_err(|error| ImportError::io(&path, &error))?;
        }
        Ok(path)
    }

    fn locate(&self, Fault { key, cause }: Fault) -> ImportError {
        let path = self.files.path_of(&self.name);
        let line = |cause: &str| self.text.as_ref().and_then(|text| key.line_in(text, cause));
        let (kind, cause) = match cause {
            load::Cause::InFile(error) if self.text.is_none() => return *error,
            load::Cause::InFile(error) => return error.within(&path, &key).on_line(line("")),
            load::Cause::Here(kind, cause) => (kind, cause),
        };
        let line = line(&cause);
        let error = match line {
            Some(_) => ImportError::invalid(&path, format_args!("{key}: {cause}")),
            None => ImportError::invalid(&path, cause),
        };
        error.of_kind(kind).on_line(line)
    }
}

fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    whole_file::write(path, bytes)
}
