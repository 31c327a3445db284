//! The result of a bake.

use std::fmt;
use std::sync::Arc;

use glam::{DVec3, Vec3, Vec3Swizzles};
use wayfold_core::{Bounds, InvalidValue, Limits, OrientedBox, Solid};
use wayfold_solid::{Geometry, Mesh};

use super::soup::{Face, Soup};
use super::{Doorway, Shell};
use crate::grid::{Grid, TILE};
use crate::leap::Leap;
use crate::plan::{Rect, convex};

/// How far floors may stick out past the faces that they lie on, in metres.
const OVERHANG: f64 = 0.1;

/// A level, baked for every agent. Clones share it.
///
/// Ask for a [`Layer`](crate::Layer) to find routes on it.
#[derive(Clone)]
pub struct Floors {
    pub(crate) grid: Grid,
    pub(crate) baked: Arc<Baked>,
    pub(super) bounds: Bounds,
    pub(crate) leaps: Arc<[(Leap, Limits)]>,
}

#[derive(Default, PartialEq)]
pub(crate) struct Baked {
    pub(crate) vertices: Box<[Vec3]>,
    pub(crate) faces: Box<[Face]>,
    pub(crate) shells: Box<[Shell]>,
    pub(crate) doorways: Vec<Doorway>,
    pub(crate) gate_names: Vec<String>,
    /// The radius that the faces were baked for, if they are a navmesh and not solids.
    pub(crate) shrunk_by: Option<f32>,
    /// The faces over each tile, in order, and where those of each tile start and end.
    pub(super) filed: Box<[u32]>,
    pub(super) starts: Box<[u32]>,
}

impl Floors {
    /// Files faces by tile, and keeps them with the `rest` of a bake.
    pub(super) fn file(soup: Soup, rest: Baked) -> Result<Self, InvalidValue> {
        let bounds = Bounds::around(soup.vertices.iter().copied());
        let level = Rect::around(soup.vertices.iter().map(|vertex| vertex.xz().as_dvec2()));
        let grid = Grid::over(level.grown(OVERHANG))?;
        let mut filed = Vec::new();
        for (index, face) in soup.faces.iter().enumerate() {
            let corners = || face.corners().iter().map(|&at| soup.vertices[at as usize].as_dvec3());
            let rect = Rect::around(corners().map(DVec3::xz));
            let is_over = |&tile: &usize| {
                let square = TILE.moved(grid.corner(tile));
                square.holds(&rect) || {
                    let mut part = corners().collect();
                    convex::clip_to_rect(&mut part, &square);
                    !part.is_empty()
                }
            };
            filed.extend(grid.touching(rect).filter(is_over).map(|at| [at as u32, index as u32]));
        }
        filed.sort_by_key(|[tile, _]| *tile);
        let (vertices, faces) = (soup.vertices.into(), soup.faces.into());
        let start = |tile| filed.partition_point(|entry| (entry[0] as usize) < tile) as u32;
        let starts = (0..=grid.len()).map(start).collect();
        let filed = filed.iter().map(|entry| entry[1]).collect();
        let baked = Arc::new(Baked { vertices, faces, filed, starts, ..rest });
        Ok(Self { grid, baked, bounds, leaps: Arc::default() })
    }

    /// A box around the level.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// The names of the doors' gates, in the order of their ids.
    pub fn gate_names(&self) -> &[String] {
        &self.baked.gate_names
    }

    /// Its faces and the sheets of its doors, indexed for casts.
    pub fn to_geometry(&self) -> Result<Geometry, InvalidValue> {
        let vertices: Vec<_> = self.triangles().flatten().collect();
        let indices = (0..vertices.len() as u32 / 3).map(|at| [0, 1, 2].map(|on| 3 * at + on));
        Geometry::new([], [Mesh::new(vertices, indices.collect())?])
    }

    /// The heap memory that it holds. It keeps no hold on the geometry that it was baked from.
    pub fn bytes(&self) -> usize {
        let Baked { vertices, faces, shells, doorways, filed, starts, .. } = &*self.baked;
        size_of_val(&*self.leaps)
            + size_of_val(&**vertices)
            + size_of_val(&**faces)
            + size_of_val(&**shells)
            + size_of_val(&**doorways)
            + size_of_val(&**filed)
            + size_of_val(&**starts)
    }

    /// The faces of the tiles that `rect` touches, each once and in order.
    pub(crate) fn faces_near(&self, rect: Rect) -> impl Iterator<Item = &Face> {
        let Baked { filed, starts, .. } = &*self.baked;
        let over = |tile: usize| &filed[starts[tile] as usize..starts[tile + 1] as usize];
        let mut faces: Vec<u32> = self.grid.touching(rect).flat_map(over).copied().collect();
        faces.sort();
        faces.dedup();
        faces.into_iter().map(|face| &self.baked.faces[face as usize])
    }
}

impl PartialEq for Floors {
    fn eq(&self, other: &Self) -> bool {
        (Arc::ptr_eq(&self.baked, &other.baked) || self.baked == other.baked)
            && self.leaps == other.leaps
    }
}

/// Its faces, and the sheets of its doors.
impl Solid for Floors {
    fn boxes(&self) -> Box<dyn Iterator<Item = OrientedBox> + '_> {
        Box::new(std::iter::empty())
    }

    fn triangles(&self) -> Box<dyn Iterator<Item = [Vec3; 3]> + '_> {
        let Baked { vertices, faces, doorways, .. } = &*self.baked;
        let faces = faces.iter().map(|face| face.corners.map(|at| vertices[at as usize]));
        let halves = |[a, b, c, d]: [Vec3; 4]| [Some([a, b, c]), (c != d).then_some([a, c, d])];
        Box::new(faces.chain(doorways.iter().map(Doorway::sheet)).flat_map(halves).flatten())
    }

    fn bounds(&self) -> Bounds {
        self.bounds.union(Bounds::around(self.baked.doorways.iter().flat_map(Doorway::sheet)))
    }
}

impl fmt::Debug for Floors {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Floors")
            .field("faces", &self.baked.faces.len())
            .field("tiles", &self.grid.len())
            .finish_non_exhaustive()
    }
}
