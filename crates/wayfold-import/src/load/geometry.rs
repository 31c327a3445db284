//! A graph's floors, walls and doors, from its mesh and its boxes.

use std::collections::BTreeMap;

use glam::Vec3;
use wayfold_core::internal::check;
use wayfold_core::{InvalidValue, OrientedBox};
use wayfold_waypoint::{Door, Geometry, Mesh};

use super::ground::oriented;
use super::{Blame, Fault, Loader};
use crate::files::ending;
use crate::key::Key;
use crate::scene::{Graph, Up};
use crate::{Model, Object};

impl Loader<'_> {
    /// The solid parts, if the graph has a mesh or boxes, and the doors.
    pub(super) fn geometry(
        &self,
        graph: &Graph,
        key: &Key,
    ) -> Result<(Option<Geometry>, Vec<Door>), Fault> {
        let mut parts = Parts::new(graph);
        let mut triangles = Vec::new();
        for object in self.objects(graph, key)? {
            if parts.is_solid(&object) {
                triangles.extend(object.triangles);
            }
        }
        let mut boxes = Vec::<OrientedBox>::new();
        for (key, solid) in key.dot("boxes").items(&graph.boxes) {
            let triangles = Mesh::from_box(&oriented(solid)).at(&key)?.triangles().collect();
            let object =
                |name: &String| Object { name: name.clone(), parents: Vec::new(), triangles };
            if solid.name.as_ref().map(object).is_none_or(|object| parts.is_solid(&object)) {
                boxes.push(oriented(solid));
            }
        }
        if let Some(index) = parts.is_door_found.iter().position(|&is_found| !is_found) {
            let cause = format!("no object or box has a name that fits {:?}", graph.doors[index]);
            return Err(key.dot("doors").item(index).invalid(cause));
        }

        let door = |(name, triangles)| Door::new(name, &mesh(triangles)?);
        let doors =
            parts.doors.into_iter().map(door).collect::<Result<_, _>>().at(&key.dot("doors"))?;
        if graph.mesh.is_none() && graph.boxes.is_empty() {
            return Ok((None, doors));
        }
        let meshes =
            (!triangles.is_empty()).then(|| mesh(triangles)).transpose().at(&key.dot("scale"))?;
        Ok((Some(Geometry::new(boxes, meshes).at(key)?), doors))
    }

    /// The objects of the mesh, in metres and with y up.
    fn objects(&self, graph: &Graph, key: &Key) -> Result<Vec<Object>, Fault> {
        let Some(name) = &graph.mesh else {
            let keys = [("scale", graph.scale.is_some()), ("up", graph.up.is_some())];
            return key.refuse(&keys, "this applies only to a mesh").map(|()| Vec::new());
        };
        let scale = graph.scale.unwrap_or(1.0);
        check::positive("scale", scale).at(key)?;
        let model = Model::read_from(self.files, self.path(name));
        let mut objects = model.map_err(|error| key.dot("mesh").in_file(error))?.objects;
        // A glTF file has y up, whatever it was exported from.
        let usual = if ending(&self.path(name)) == "obj" { self.scene.up } else { Up::Y };
        let up = graph.up.unwrap_or(usual);
        for triangle in objects.iter_mut().flat_map(|object| &mut object.triangles) {
            *triangle = triangle.map(|corner| scale * up.to_world(corner));
            if up == Up::ZLeft {
                triangle.reverse();
            }
        }
        Ok(objects)
    }
}

/// Sorts objects into the excluded, the doors and the solid.
struct Parts<'a> {
    graph: &'a Graph,
    /// Objects of one name are one door.
    doors: BTreeMap<String, Vec<[Vec3; 3]>>,
    /// For each door pattern. One that fits nothing is a slip that would wall a room up.
    is_door_found: Vec<bool>,
}

impl<'a> Parts<'a> {
    fn new(graph: &'a Graph) -> Self {
        Self { graph, doors: BTreeMap::new(), is_door_found: vec![false; graph.doors.len()] }
    }

    fn is_solid(&mut self, object: &Object) -> bool {
        let mut door = None;
        for (pattern, is_found) in self.graph.doors.iter().zip(&mut self.is_door_found) {
            let name = object.matching(pattern);
            *is_found |= name.is_some();
            door = door.or(name);
        }
        if self.graph.exclude.iter().any(|pattern| object.matching(pattern).is_some()) {
            return false;
        }
        let Some(name) = door else { return true };
        self.doors.entry(name.into()).or_default().extend(&object.triangles);
        false
    }
}

fn mesh(triangles: Vec<[Vec3; 3]>) -> Result<Mesh, InvalidValue> {
    let indices = (0..triangles.len() as u32).map(|at| [3 * at, 3 * at + 1, 3 * at + 2]).collect();
    Mesh::new(triangles.into_flattened(), indices)
}
