//! Makes worlds from files: scenes, heightmaps, tile maps, meshes and road graphs.
//!
//! [`load_world`] is the short way. [`Heightmap`], [`Mask`], [`Model`], [`Dimacs`] and
//! [`Scenario`] each read one kind of file. All fail with an [`ImportError`] that names the file,
//! the line and the cause.
//!
//! The `island` feature adds a generated world for demos, tests and benchmarks. The features
//! `exr`, `fbx`, `meshopt` and `tiled` each add a reader, and `all-formats` adds all four.
//!
//! ```
//! use wayfold_import::{Files, SceneFile};
//! use wayfold_import::query::Request;
//!
//! let mut files = Files::in_memory();
//! files.insert("yard.map", "type octile\nheight 2\nwidth 3\nmap\n.@.\n...\n");
//! files.insert("yard.toml", "[terrain]\nmap = 'yard.map'\ncell_size = 10");
//!
//! let world = SceneFile::read_from(files, "yard.toml")?.build()?;
//! let request = Request::new([0.0, 0.0], [20.0, 0.0]).with_smooth(false);
//! let route = world.route(&request)?.into_route()?;
//! assert_eq!(route.length(), 40.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod choice;
mod crs;
mod dimacs;
mod earth;
mod error;
mod files;
mod geojson;
mod heightmap;
#[cfg(feature = "island")]
mod island;
mod key;
mod lenient_toml;
pub mod limits;
mod load;
mod model;
mod scenario;
pub mod scene;
mod scene_file;
mod scene_text;
mod text;
mod tile_map;

pub use wayfold_query as query;

pub use dimacs::{Dimacs, DimacsArc};
pub use error::{ErrorKind, ImportError};
pub use files::Files;
pub use heightmap::{ByteOrder, Encoding, Heightmap, HeightmapSettings, Mask};
#[cfg(feature = "island")]
pub use island::Island;
pub use model::{Model, Object};
pub use scenario::{Replay, Scenario, ScenarioQuery, ScenarioStamp};
pub use scene_file::{SceneFile, load_world};
