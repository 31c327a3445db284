//! A graph's floors, walls and doors, from its mesh and its boxes.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;
use wayfold_core::internal::check;
use wayfold_core::{AreaId, InvalidValue, OrientedBox};
use wayfold_waypoint::{Geometry, Mesh};

use super::ground::oriented;
use super::{Blame, Fault, Loader};
use crate::files::ending;
use crate::key::Key;
use crate::scene::{Graph, Patterns, Up};
use crate::{Model, Object};

/// A graph's solids and doors, in its own frame.
pub(super) struct Shapes {
    /// One for each area, with plain ground first. There are none unless it has a mesh or boxes.
    pub(super) solids: Vec<(Geometry, AreaId)>,
    pub(super) doors: Vec<(String, Mesh)>,
}

impl Loader<'_> {
    /// What a graph's mesh and boxes make.
    pub(super) fn shapes(&self, graph: &Graph, key: &Key) -> Result<Shapes, Fault> {
        let mut parts = Parts::new(graph);
        let mut solids = BTreeMap::<_, (Vec<OrientedBox>, Vec<[Vec3; 3]>)>::new();
        solids.extend((graph.mesh.is_some() || !graph.boxes.is_empty()).then(Default::default));
        for object in self.objects(graph, key)? {
            if parts.is_solid(&object) {
                solids.entry(parts.area_of(&object)).or_default().1.extend(object.triangles);
            }
        }
        for (key, solid) in key.dot("boxes").items(&graph.boxes) {
            let triangles = Mesh::from_box(&oriented(solid)).at(&key)?.triangles().collect();
            let object =
                solid.name.clone().map(|name| Object { name, parents: Vec::new(), triangles });
            if object.as_ref().is_none_or(|object| parts.is_solid(object)) {
                let area = object.and_then(|object| parts.area_of(&object));
                solids.entry(area).or_default().0.push(oriented(solid));
            }
        }
        parts.check_patterns(key)?;

        let door = |(name, triangles)| Ok::<_, InvalidValue>((name, mesh(triangles)?));
        let doors =
            parts.doors.into_iter().map(door).collect::<Result<_, _>>().at(&key.dot("doors"))?;
        let solid = |(area, (boxes, triangles)): (Option<&str>, (_, Vec<_>))| {
            let area = area
                .map_or(Ok(AreaId::GROUND), |name| self.area(name, &key.dot("areas").dot(name)))?;
            let meshes = (!triangles.is_empty())
                .then(|| mesh(triangles))
                .transpose()
                .at(&key.dot("scale"))?;
            Ok((Geometry::new(boxes, meshes).at(key)?, area))
        };
        Ok(Shapes { solids: solids.into_iter().map(solid).collect::<Result<_, Fault>>()?, doors })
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
    /// The patterns of areas that something has fitted.
    painted: BTreeSet<&'a str>,
}

impl<'a> Parts<'a> {
    fn new(graph: &'a Graph) -> Self {
        Self {
            graph,
            doors: BTreeMap::new(),
            is_door_found: vec![false; graph.doors.len()],
            painted: BTreeSet::new(),
        }
    }

    /// The name of an object's area: the first, by name, that has a pattern which fits.
    fn area_of(&mut self, object: &Object) -> Option<&'a str> {
        let mut first = None;
        for (area, Patterns(patterns)) in &self.graph.areas {
            for pattern in patterns.iter().filter(|pattern| object.matching(pattern).is_some()) {
                self.painted.insert(pattern);
                first = first.or(Some(area.as_str()));
            }
        }
        first
    }

    fn check_patterns(&self, key: &Key) -> Result<(), Fault> {
        let doors = key.dot("doors").items(&self.graph.doors).zip(&self.is_door_found);
        let doors = doors.filter(|(_, is_found)| !**is_found).map(|(door, _)| door);
        let areas =
            self.graph.areas.iter().flat_map(|(area, it)| key.dot("areas").dot(area).items(&it.0));
        match doors.chain(areas.filter(|(_, it)| !self.painted.contains(it.as_str()))).next() {
            Some((key, pattern)) => {
                Err(key.invalid(format!("no object or box has a name that fits {pattern:?}")))
            }
            None => Ok(()),
        }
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
