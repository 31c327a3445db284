//! Geometry as bytes. Its index is made again on reading.

use glam::Vec3;
use wayfold_core::InvalidValue;
use wayfold_core::internal::bytes::{Reader, Store, Writer};

use crate::Mesh;
use crate::solids::Solids;

impl Store for Solids {
    fn write(&self, out: &mut Writer) {
        out.list(&self.boxes).list(self.mesh_triangles());
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, InvalidValue> {
        let (boxes, triangles): (_, Vec<[Vec3; 3]>) = input.get()?;
        let corners = (0..triangles.len() as u32).map(|at| [0, 1, 2].map(|to| 3 * at + to));
        Self::new(boxes, [Mesh::new(triangles.into_flattened(), corners.collect())?])
    }
}
