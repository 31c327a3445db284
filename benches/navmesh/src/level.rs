//! The meshes, and the agent that walks each.

use std::path::Path;

use glam::Vec3;
use wayfold_import::Model;
use wayfold_navmesh::core::Profile;
use wayfold_navmesh::{Floors, Geometry, Layer, Mesh};

use crate::Outcome;

pub(crate) struct Level {
    pub(crate) name: String,
    pub(crate) agent: Profile,
    pub(crate) triangles: Vec<[Vec3; 3]>,
}

impl Level {
    /// The meshes in a folder whose names hold `only`. Doors are left out, so all stand open.
    pub(crate) fn read_all(folder: &Path, only: &str) -> Outcome<Vec<Self>> {
        let entries = std::fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
        let mut paths = entries.collect::<Outcome<Vec<_>>>()?;
        paths.sort();
        let mut levels = Vec::new();
        for path in paths {
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            if name.contains(only) {
                let objects = Model::read(&path)?.objects.into_iter();
                let solid = objects.filter(|object| object.matching("IfcDoor_*").is_none());
                let triangles = solid.flat_map(|object| object.triangles).collect();
                levels.push(Self { agent: agent_for(&name), name, triangles });
            }
        }
        Ok(levels)
    }

    pub(crate) fn geometry(&self) -> Outcome<Geometry> {
        let indices = (0..self.triangles.len() as u32).map(|at| [0, 1, 2].map(|on| 3 * at + on));
        Ok(Geometry::new([], [Mesh::new(self.triangles.concat(), indices.collect())?])?)
    }

    /// All the work that Recast does: the bake, and the layer of one agent.
    pub(crate) fn bake(&self, geometry: &Geometry) -> Outcome<(Floors, Layer)> {
        let floors = Floors::bake(geometry)?;
        let layer = floors.layer(&self.agent)?;
        Ok((floors, layer))
    }
}

fn agent_for(level: &str) -> Profile {
    let agent = Profile::default();
    match level {
        "duplex" => agent.with_radius(0.25),
        // Its stairs were drawn for an agent that climbs 0.9 m.
        "nav_test" => agent.with_max_step(0.9),
        // The same level at a fifth of the size.
        "three_pathfinding_level" => agent.with_radius(0.08).with_height(0.36).with_max_step(0.18),
        _ => agent,
    }
}
