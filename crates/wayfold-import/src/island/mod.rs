//! A generated island, for demos, tests and benchmarks.

mod houses;
mod land;
mod noise;
mod road;
mod village;

use glam::Vec3;
use wayfold_core::{Bounds, Random};
use wayfold_query::World;

use crate::scene::{CellSize, Graph, Paint, Point, Polyline, Profile, Scene, Terrain};
use crate::{Files, ImportError, SceneFile};
use land::Land;

const HEIGHTMAP: &str = "island-heights.png";

/// An island of 10 km² on a grid of 512 by 512, with hills, woods, beaches, a road, and a village
/// of ten buildings with rooms, stairs and doors, and a lookout with an elevator.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Island {
    /// The scene.
    pub scene: Scene,
    /// The images that the scene names.
    pub files: Files,
    /// A spot on the beach that is farthest from the village.
    pub beach: Vec3,
    /// A spot in an upstairs room of the inn.
    pub room: Vec3,
    /// A spot on the deck of the lookout, which only an elevator leads to.
    pub lookout: Vec3,
    /// A box around the buildings, from the ground that they stand on.
    pub village: Bounds,
}

impl Island {
    /// The name of the scene's file.
    pub const FILE_NAME: &str = "island.toml";
    /// The seed of the island that `wayfold demo` shows.
    pub const DEMO_SEED: u64 = 3;

    /// The island that `seed` stands for.
    pub fn generate(seed: u64) -> Self {
        let mut random = Random::new(seed);
        let land = Land::new(&mut random);
        let mut files = Files::in_memory();
        files.insert(HEIGHTMAP, land.heightmap());

        let mut scene = Scene { terrain: Some(terrain()), ..Scene::default() };
        let walker = Profile { max_slope: Some(35.0), climb_cost: Some(2.0), ..Profile::default() };
        scene.profiles.insert("default".into(), walker);
        for (area, cost, mask) in
            [("sand", 1.3, land.sand_mask()), ("forest", 1.8, land.forest_mask())]
        {
            let name = format!("island-{area}.png");
            files.insert(&name, mask);
            scene.areas.insert(area.into(), cost);
            scene.paint.push(Paint { area: area.into(), mask: Some(name), ..Paint::default() });
        }

        let room = village::add_to(&mut scene, &mut random);
        let lookout = village::add_lookout(&mut scene);
        let (points, beach) = road::survey(land.terrain());
        scene.areas.insert("road".into(), 0.6);
        scene.graphs.push(road(points.into_iter().map(|at| Point::OnTerrain(at.into())).collect()));
        Self { scene, files, beach, room, lookout, village: village::bounds() }
    }

    /// The scene and its files, ready to be saved or built.
    pub fn scene_file(&self) -> SceneFile {
        SceneFile::new(Self::FILE_NAME, self.scene.clone(), self.files.clone())
    }

    /// Builds the world, without touching the disk.
    pub fn world(&self) -> Result<World, ImportError> {
        self.scene_file().build()
    }
}

fn terrain() -> Terrain {
    Terrain {
        heightmap: Some(HEIGHTMAP.into()),
        cell_size: Some(CellSize(land::CELL, land::CELL)),
        height_scale: Some(land::HEIGHT_SCALE),
        height_offset: Some(land::HEIGHT_OFFSET),
        water_level: Some(0.0),
        ..Terrain::default()
    }
}

fn road(points: Vec<Point>) -> Graph {
    Graph {
        name: Some("road".into()),
        polylines: vec![Polyline { area: Some("road".into()), points, ..Polyline::default() }],
        join_spacing: Some(20.0),
        ..Graph::default()
    }
}
