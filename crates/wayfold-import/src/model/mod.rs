//! Mesh files, as named objects of triangles.

#[cfg(feature = "fbx")]
mod fbx;
mod gltf;
mod obj;
mod polygon;

use std::path::Path;

use glam::Vec3;
use wayfold_core::Bounds;
use wildmatch::WildMatch;

use crate::files::ending;
use crate::{Files, ImportError};

/// What a mesh file holds: OBJ, glTF, GLB, or with the feature `fbx`, FBX. Materials, textures,
/// lines and points are left out. An FBX file is turned to metres, with y up.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Model {
    /// The objects that have triangles, in the order of the file.
    pub objects: Vec<Object>,
}

/// An object or group of an OBJ file, or a node of a glTF or FBX file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Object {
    /// Its name, which may be empty and need not be unique.
    pub name: String,
    /// The names of the objects or nodes that it is a part of, outermost first.
    pub parents: Vec<String>,
    /// Its faces, with node transforms applied, anticlockwise seen from the front.
    pub triangles: Vec<[Vec3; 3]>,
}

impl Model {
    /// Reads a mesh, in the format that its ending names.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, ImportError> {
        Self::read_from(&Files::on_disk(), path)
    }

    /// As [`read`](Self::read), from `files`.
    pub fn read_from(files: &Files, name: impl AsRef<Path>) -> Result<Self, ImportError> {
        let name = name.as_ref();
        let file = files.open(name)?;
        let mut objects = match ending(name).as_str() {
            "obj" => obj::read(&file)?,
            "gltf" | "glb" => gltf::read(&file, files, name)?,
            #[cfg(feature = "fbx")]
            "fbx" => fbx::read(&file)?,
            #[cfg(not(feature = "fbx"))]
            "fbx" => return Err(file.unsupported(crate::error::needs_feature("fbx"))),
            _ => return Err(file.unsupported("a mesh must end in .obj, .gltf, .glb or .fbx")),
        };
        objects.retain(|object| !object.triangles.is_empty());
        if objects.is_empty() {
            return Err(file.error("the mesh has no faces"));
        }
        Ok(Self { objects })
    }

    /// The triangles of every object.
    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> + '_ {
        self.objects.iter().flat_map(|object| &object.triangles).copied()
    }

    /// The box around every triangle.
    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.triangles().flatten())
    }
}

impl Object {
    /// The outermost of its parents' names and its own that fits `pattern`, in which `*` stands
    /// for any run of characters and `?` for any one. So a pattern that picks an object picks all its parts, under one name.
    pub fn matching(&self, pattern: &str) -> Option<&str> {
        let mut names = self.parents.iter().chain([&self.name]).map(String::as_str);
        let pattern = WildMatch::new(pattern);
        names.find(|name| pattern.matches(name))
    }
}
