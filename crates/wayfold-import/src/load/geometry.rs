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
use crate::{ImportError, Model, Object};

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
        let scale = graph.scale.map_or(Vec3::ONE, |scale| scale.0.into());
        let is_sound = scale.is_finite() && scale.abs().min_element() > 0.0;
        check::that(is_sound, "scale", scale, "finite, and not 0 along any axis").at(key)?;
        let model = Model::read_from(self.files, self.path(name));
        let mut objects = model.map_err(|error| key.dot("mesh").in_file(error))?.objects;
        let up = self.up_of(graph, name).map_err(|error| key.dot("mesh").in_file(error))?;
        let is_mirrored = (up == Up::ZLeft) != (scale.signum().element_product() < 0.0);
        for triangle in objects.iter_mut().flat_map(|object| &mut object.triangles) {
            *triangle = triangle.map(|corner| up.to_world(scale * corner));
            if is_mirrored {
                triangle.reverse();
            }
        }
        Ok(objects)
    }

    /// The axis that points up in a graph's mesh. OBJ alone has no way to state it, and editors with
    /// z up write either.
    fn up_of(&self, graph: &Graph, mesh: &str) -> Result<Up, ImportError> {
        let path = self.files.path_of(&self.path(mesh));
        if graph.up.is_none() && self.scene.up != Up::Y && ending(&path) == "obj" {
            let own = if self.scene.up == Up::Z { "z" } else { "z-left" };
            let choices = format!(
                "its axis: beside mesh, add the line up = \"y\" for an export of Blender or Unreal \
                 with the usual settings, or up = {own:?} if it has the scene's axes"
            );
            return Err(ImportError::ambiguous(
                &path,
                "an OBJ file does not say which way is up",
                "up",
                choices,
            ));
        }
        Ok(graph.up.unwrap_or_default())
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
