//! Loose triangles, welded and joined.

use glam::{DVec3, Vec3};
use hashbrown::HashMap;
use wayfold_core::internal::LeanSort;
use wayfold_core::{AreaId, OrientedBox};

/// Corners in one cell of a grid with this many to the metre are one corner.
const WELD: f64 = 4096.0;

/// Two triangles make one face if neither leaves the other's plane by more, in metres.
const FLAT: f64 = 3e-4;

/// A triangle, or a flat and convex quadrilateral.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Face {
    /// A triangle repeats its last corner.
    pub(super) corners: [u32; 4],
    /// The number of the closed mesh that it is part of, in three bytes, or [`Self::OPEN`].
    pub(super) shell: [u8; 3],
    pub(crate) area: AreaId,
}

impl Face {
    const OPEN: [u8; 3] = [u8::MAX; 3];

    /// A face that is part of no closed mesh.
    pub(super) fn new(corners: [u32; 4], area: AreaId) -> Self {
        Self { corners, shell: Self::OPEN, area }
    }

    /// The closed mesh that it is part of.
    pub(crate) fn shell(&self) -> Option<usize> {
        let [low, middle, high] = self.shell;
        (self.shell != Self::OPEN).then(|| u32::from_le_bytes([low, middle, high, 0]) as usize)
    }

    /// Shells past the first 16 million stay open, and so are only surfaces.
    pub(super) fn set_shell(&mut self, shell: usize) {
        let [low, middle, high, _] = (shell.min(0xff_ffff) as u32).to_le_bytes();
        self.shell = [low, middle, high];
    }

    pub(crate) fn corners(&self) -> &[u32] {
        &self.corners[..if self.corners[2] == self.corners[3] { 3 } else { 4 }]
    }

    /// Points out of the side from which the corners run anticlockwise. Its length is twice the
    /// face's area.
    pub(crate) fn normal(&self, vertices: &[Vec3]) -> DVec3 {
        Self::normal_of(self.corners.map(|corner| vertices[corner as usize].as_dvec3()))
    }

    pub(super) fn normal_of([a, b, c, d]: [DVec3; 4]) -> DVec3 {
        (c - a).cross(d - b)
    }
}

/// One side of a face.
#[derive(Clone, Copy)]
pub(super) struct Side {
    /// Its two vertices, the lesser in the upper half. The sides of one edge have the same.
    pub(super) edge: u64,
    pub(super) face: u32,
    /// The corner of the face at which it starts.
    corner: u8,
    /// Whether it runs from the lesser vertex to the greater.
    pub(super) rises: bool,
}

/// Faces that share their vertices.
#[derive(Clone, Debug, Default)]
pub(super) struct Soup {
    pub(super) vertices: Vec<Vec3>,
    pub(super) faces: Vec<Face>,
    welded: HashMap<[i64; 3], u32>,
}

impl Soup {
    /// Adds a triangle, unless two of its corners are one.
    pub(super) fn add_triangle(&mut self, corners: [Vec3; 3], area: AreaId) {
        let [a, b, c] = corners.map(|corner| self.weld(corner));
        if a != b && b != c && c != a {
            self.faces.push(Face::new([a, b, c, c], area));
        }
    }

    /// Adds a box with vertices of its own, so that it is closed whatever it touches.
    pub(super) fn add_box(&mut self, solid: &OrientedBox, area: AreaId) {
        let first = self.vertices.len();
        self.vertices.extend(solid.corners());
        self.faces.extend(
            OrientedBox::FACES
                .map(|face| Face::new(face.map(|corner| (first + corner) as u32), area)),
        );
    }

    fn weld(&mut self, corner: Vec3) -> u32 {
        let cell = (corner.as_dvec3() * WELD + 0.5).floor().as_i64vec3().to_array();
        *self.welded.entry(cell).or_insert_with(|| {
            self.vertices.push(corner);
            self.vertices.len() as u32 - 1
        })
    }

    /// The sides of all faces, with those of one edge together.
    pub(super) fn sides(&self) -> Vec<Side> {
        let mut all = Vec::with_capacity(3 * self.faces.len());
        for (index, face) in self.faces.iter().enumerate() {
            all.extend(crate::plan::sides(face.corners()).zip(0..).map(|([a, b], corner)| Side {
                edge: u64::from(a.min(b)) << 32 | u64::from(a.max(b)),
                face: index as u32,
                corner,
                rises: a < b,
            }));
        }
        // Not a lean sort, which would leave the sides of an edge in another order on the web.
        all.sort_unstable_by_key(|side| side.edge);
        all
    }

    /// Joins triangles in pairs, across their longest edges first. That finds the quadrilaterals
    /// that an exporter split, whose square corners grow better than a triangle's sharp ones.
    pub(super) fn pair_triangles(&mut self, sides: &[Side]) {
        let mut pairs = Vec::new();
        for edge in sides.chunk_by(|a, b| a.edge == b.edge) {
            if let &[a, b] = edge
                && let Some(corners) = self.quadrilateral(if a.rises { [a, b] } else { [b, a] })
            {
                let [from, to] = [0, 2].map(|at| self.vertices[corners[at] as usize]);
                let faces = [a.face.min(b.face), a.face.max(b.face)].map(|face| face as usize);
                pairs.push((from.distance_squared(to), faces, corners));
            }
        }
        pairs.lean_sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut is_kept = vec![true; self.faces.len()];
        for (_, [a, b], corners) in pairs {
            if [a, b].iter().all(|&face| is_kept[face] && self.faces[face].corners().len() == 3) {
                self.faces[a].corners = corners;
                is_kept[b] = false;
            }
        }
        let mut is_kept = is_kept.into_iter();
        self.faces.retain(|_| is_kept.next() == Some(true));
    }

    /// The face that the triangles on two sides of an edge make, if it is flat and convex.
    fn quadrilateral(&self, sides: [Side; 2]) -> Option<[u32; 4]> {
        let [first, second] = sides.map(|side| &self.faces[side.face as usize]);
        let are_triangles = first.corners().len() + second.corners().len() == 6;
        if !are_triangles || sides[0].rises == sides[1].rises || first.area != second.area {
            return None;
        }
        let corner =
            |face: &Face, side: Side, on: u8| face.corners[usize::from(side.corner + on) % 3];
        let [from, to, apex] = [0, 1, 2].map(|on| corner(first, sides[0], on));
        let corners = [from, corner(second, sides[1], 2), to, apex];
        let [a, b, c, d] = corners.map(|corner| self.vertices[corner as usize].as_dvec3());
        let normal = (c - a).cross(d - b).try_normalize()?;
        let turns = [(a, b, c), (b, c, d), (c, d, a), (d, a, b)];
        let is_convex = turns.iter().all(|&(a, b, c)| (b - a).cross(c - b).dot(normal) > 0.0);
        (is_convex && normal.dot(b - a).abs() < FLAT).then_some(corners)
    }
}
