//! The serde form of a mesh, which is checked as it is read.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use wayfold_core::internal::serde_as;
use wayfold_core::internal::serial::arrays;

use crate::Mesh;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Mesh", deny_unknown_fields)]
struct MeshForm {
    #[serde(with = "arrays")]
    vertices: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
}

serde_as!(
    Mesh: MeshForm,
    |it| MeshForm { vertices: it.vertices().to_vec(), triangles: it.indices().to_vec() },
    |form| Self::new(form.vertices, form.triangles)
);
