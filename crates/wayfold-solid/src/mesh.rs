//! Checked triangles.

use glam::Vec3;
use wayfold_core::internal::check;
use wayfold_core::{Bounds, InvalidValue, OrientedBox};

/// Triangles whose corners all exist and are all somewhere. They may be wound either way, and
/// need not close.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    vertices: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
}

impl Mesh {
    /// A mesh from its vertices, and three indices into them for each triangle.
    pub fn new(vertices: Vec<Vec3>, triangles: Vec<[u32; 3]>) -> Result<Self, InvalidValue> {
        for (index, &vertex) in vertices.iter().enumerate() {
            check::point(format_args!("vertex {index}"), vertex)?;
        }
        let count = vertices.len();
        for (index, &[a, b, c]) in triangles.iter().enumerate() {
            let (last, name) = (a.max(b).max(c), format_args!("a corner of triangle {index}"));
            let expected = format_args!("below {count}, the number of vertices");
            check::that((last as usize) < count, name, last, expected)?;
        }
        Ok(Self { vertices, triangles })
    }

    /// The twelve triangles of a box.
    pub fn from_box(solid: &OrientedBox) -> Result<Self, InvalidValue> {
        solid.validate()?;
        let faces = OrientedBox::FACES.map(|face| face.map(|corner| corner as u32));
        let triangles = faces.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]);
        Self::new(solid.corners().to_vec(), triangles.collect())
    }

    /// The vertices.
    pub fn vertices(&self) -> &[Vec3] {
        &self.vertices
    }

    /// The triangles, as indices into [`Self::vertices`].
    pub fn indices(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// The corners of each triangle.
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = [Vec3; 3]> + '_ {
        self.triangles.iter().map(|triangle| triangle.map(|index| self.vertices[index as usize]))
    }

    /// A box around the triangles.
    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.triangles().flatten())
    }
}
