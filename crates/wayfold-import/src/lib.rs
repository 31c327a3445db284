//! Reads the files that worlds are made of: heightmaps, grid maps, meshes and road graphs.
//!
//! Every reader fails with an [`ImportError`] that names the file, the line and the cause.
//!
//! ```
//! use wayfold_import::{Files, Model};
//!
//! let mut files = Files::in_memory();
//! files.insert("hut.obj", "o Floor\nv 0 0 0\nv 0 0 4\nv 4 0 4\nv 4 0 0\nf 1 2 3 4\n");
//!
//! let hut = Model::read_from(&files, "hut.obj")?;
//! assert_eq!(hut.objects[0].name, "Floor");
//! assert_eq!(hut.triangles().count(), 2);
//! # Ok::<(), wayfold_import::ImportError>(())
//! ```

mod dimacs;
mod error;
mod files;
mod heightmap;
mod model;
mod pattern;
mod scenario;
mod text;

pub use dimacs::{Dimacs, DimacsArc};
pub use error::{ErrorKind, ImportError};
pub use files::Files;
pub use heightmap::Heightmap;
pub use model::{Model, Object};
pub use pattern::name_matches;
pub use scenario::{Scenario, ScenarioQuery};
