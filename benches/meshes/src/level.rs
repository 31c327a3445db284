//! The meshes, and the agent that walks each.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;

use glam::Vec3;
use wayfold_core::{InvalidValue, Profile};
use wayfold_import::Model;
use wayfold_waypoint::{Building, Door, GenerateSettings, Geometry, Mesh};

pub(crate) type Triangle = [Vec3; 3];

/// Where the agent sets out.
#[derive(Clone, Copy)]
pub(crate) enum Start {
    /// On level ground all round the mesh, at this height.
    Outside(f32),
    /// On the floor nearest this point.
    At(Vec3),
}

pub(crate) struct Spec {
    pub(crate) file: &'static str,
    pub(crate) radius: f32,
    pub(crate) max_step: f32,
    pub(crate) start: Start,
    /// How far apart the floor is sampled, in metres.
    pub(crate) sampling: f32,
}

pub(crate) const LEVELS: [Spec; 3] = [
    Spec {
        file: "duplex.obj",
        radius: 0.25,
        max_step: 0.4,
        start: Start::Outside(0.0),
        sampling: 0.05,
    },
    // Its stairs were drawn for an agent that climbs 0.9 m.
    Spec {
        file: "nav_test.obj",
        radius: 0.4,
        max_step: 0.9,
        start: Start::At(Vec3::new(-20.0, -2.0, -1.0)),
        sampling: 0.1,
    },
    Spec {
        file: "dive_level.glb",
        radius: 0.4,
        max_step: 0.4,
        start: Start::At(Vec3::ZERO),
        sampling: 0.1,
    },
];

pub(crate) struct Level {
    pub(crate) spec: &'static Spec,
    pub(crate) agent: Profile,
    pub(crate) solid: Vec<Triangle>,
    pub(crate) doors: BTreeMap<String, Vec<Triangle>>,
}

impl Level {
    pub(crate) fn read(data: &Path, spec: &'static Spec) -> Result<Self, Box<dyn Error>> {
        let (mut solid, mut doors) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for object in Model::read(data.join("meshes").join(spec.file))?.objects {
            match object.matching("IfcDoor_*") {
                Some(name) => doors.entry(name.to_owned()).or_default().extend(&object.triangles),
                None => solid.extend(object.triangles),
            }
        }
        let agent = Profile::default().with_radius(spec.radius).with_max_step(spec.max_step);
        Ok(Self { spec, agent, solid, doors })
    }

    /// The whole bake, from bare triangles.
    pub(crate) fn generate(&self) -> Result<Building, InvalidValue> {
        let doors = self.doors.iter().map(|(name, triangles)| Door::new(name, &mesh(triangles)?));
        let doors = doors.collect::<Result<Vec<_>, _>>()?;
        let geometry = Geometry::new([], [mesh(&self.solid)?])?;
        Building::generate(geometry, &doors, &GenerateSettings::new(self.agent.clone()))
    }
}

fn mesh(triangles: &[Triangle]) -> Result<Mesh, InvalidValue> {
    let indices =
        (0..triangles.len() as u32).map(|index| [0, 1, 2].map(|corner| 3 * index + corner));
    Mesh::new(triangles.concat(), indices.collect())
}
