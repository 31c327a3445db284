//! Levels and buildings, from triangles and boxes.

use std::collections::BTreeMap;

use js_sys::Array;
use serde::Deserialize;
use wasm_bindgen::prelude::*;
use wayfold_query::core::glam::Mat4;
use wayfold_query::core::{AreaId, Profile, Vec3};
use wayfold_query::navmesh::{Floors, Geometry, Mesh};
use wayfold_query::waypoint::{self, GenerateSettings};

use crate::areas::Areas;
use crate::input::{Attached, read, triples};
use crate::output::{Outcome, fail};
use crate::shape::BoxForm;
use crate::terrain::PaintForm;
use crate::world::World;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct LevelForm {
    meshes: Vec<MeshForm>,
    boxes: Vec<BoxForm>,
    doors: BTreeMap<String, DoorForm>,
    paint: Vec<PaintForm>,
    max_drop: f32,
    max_jump: f32,
}

impl LevelForm {
    /// Drops and jumps are found for these profiles, and for a range of radii.
    pub(crate) fn bake(
        &self,
        arrays: &Array,
        areas: &Areas,
        profiles: &[Profile],
    ) -> Outcome<waypoint::Building> {
        let boxes = self.boxes.iter().map(BoxForm::build).collect::<Outcome<Vec<_>>>()?;
        let (mut floors, mut plain) = (Floors::builder(), Vec::new());
        for form in &self.meshes {
            let mesh = form.build(arrays)?;
            match &form.area {
                Some(area) => floors = floors.painted(&Geometry::new([], [mesh])?, areas.id(area)?),
                None => plain.push(mesh),
            }
        }
        floors = floors.geometry(&Geometry::new(boxes, plain)?);
        for (name, door) in &self.doors {
            floors = floors.door(name, &door.build(arrays)?);
        }
        for paint in &self.paint {
            let (area, shape) = paint.build(areas)?;
            floors = floors.paint(area, shape);
        }
        let leaps = GenerateSettings::default().with_drops(self.max_drop).with_jumps(self.max_jump);
        leaps.validate()?;
        Ok(leaps.add_leaps(floors.bake()?, profiles)?.into())
    }

    fn area_names(&self) -> impl Iterator<Item = &String> {
        let of_meshes = self.meshes.iter().filter_map(|mesh| mesh.area.as_ref());
        of_meshes.chain(self.paint.iter().map(|paint| &paint.area))
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct MeshForm {
    positions: Attached,
    indices: Option<Attached>,
    matrix: Option<[f32; 16]>,
    area: Option<String>,
}

impl MeshForm {
    fn build(&self, arrays: &Array) -> Outcome<Mesh> {
        let matrix = self.matrix.as_ref().map_or(Mat4::IDENTITY, Mat4::from_cols_array);
        let vertices: Vec<Vec3> = triples("positions", &self.positions.floats(arrays))?
            .iter()
            .map(|&vertex| matrix.transform_point3(vertex.into()))
            .collect();
        let mut triangles = match self.indices {
            Some(indices) => triples("indices", &indices.integers(arrays))?.to_vec(),
            None if vertices.len().is_multiple_of(3) => {
                (0..vertices.len() as u32).step_by(3).map(|at| [at, at + 1, at + 2]).collect()
            }
            None => return fail("a mesh with no indices must have 9 positions for each triangle"),
        };
        // A mirror turns a closed mesh inside out, and it would get floors inside.
        if matrix.determinant() < 0.0 {
            triangles.iter_mut().for_each(|triangle| triangle.reverse());
        }
        Ok(Mesh::new(vertices, triangles)?)
    }
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
enum DoorForm {
    Box(BoxForm),
    Mesh(MeshForm),
}

impl DoorForm {
    fn build(&self, arrays: &Array) -> Outcome<Mesh> {
        match self {
            Self::Box(leaf) => Ok(Mesh::from_box(&leaf.build()?)?),
            Self::Mesh(leaf) => leaf.build(arrays),
        }
    }
}

#[wasm_bindgen]
#[derive(Debug)]
pub struct Building {
    baked: waypoint::Building,
    /// The areas that it is painted with, which its floors know only by number.
    areas: Vec<(String, AreaId)>,
}

#[wasm_bindgen]
impl Building {
    /// Bakes a level with the areas and the profiles of a world.
    pub fn bake(world: &World, level: &str, arrays: &Array) -> Outcome<Self> {
        let profiles = Vec::from_iter(world.now.profiles().map(|(_, profile)| profile.clone()));
        let (level, known) = (read::<LevelForm>("level", level)?, Areas::of(&world.now));
        let areas = level.area_names().map(|name| Ok((name.clone(), known.id(name)?)));
        let areas = areas.collect::<Outcome<_>>()?;
        Ok(Self { baked: level.bake(arrays, &known, &profiles)?, areas })
    }
}

impl Building {
    /// Refuses a world in which its floors would get other areas than they were painted with.
    pub(crate) fn for_world(&self, world: &wayfold_query::World) -> Outcome<&waypoint::Building> {
        let known = Areas::of(world);
        for (name, id) in &self.areas {
            if known.id(name)? != *id {
                return fail(&format!(
                    "the building was baked in a world that numbers the area {name:?} differently, \
                     so bake it again with this world's bakeBuilding"
                ));
            }
        }
        Ok(&self.baked)
    }
}
