//! Solid things on the ground: the headroom that they leave each cell, and their real shape.

use glam::{DVec2, DVec3, IVec2, Vec3, Vec3Swizzles};
use wayfold_core::{Body, Bounds, InvalidValue, OrientedBox, Profile, check};

use crate::Terrain;
use crate::chunk::{SIDE, Spot};

/// An overlap thinner than this, in metres, is only a touch.
const TOUCH: f32 = 1e-3;

impl Terrain {
    /// Adds a solid box. It blocks each cell that it overlaps, by more than an edge, between the
    /// ground and an agent's height: so a thin wall never leaks, and a beam overhead blocks only
    /// those too tall for it.
    pub fn add_occluder(&mut self, occluder: OrientedBox) -> Result<(), InvalidValue> {
        self.block_under_box(occluder)?;
        let bounds = occluder.bounds();
        for corner in self.chunks_under(bounds.min, bounds.max) {
            self.chunk_mut(corner).occluders.push(occluder);
        }
        Ok(())
    }

    /// Blocks cells under a box, by the same rule as [`Self::add_occluder`]. The box is not kept,
    /// so it is for a part of a building that answers for its own walls and stairs.
    pub fn block_under_box(&mut self, occluder: OrientedBox) -> Result<(), InvalidValue> {
        occluder.validate()?;
        // A sheet lying on the border of two cells has to block one of them.
        let size = occluder.size.max(Vec3::new(4.0 * TOUCH, 0.0, 4.0 * TOUCH));
        let around_zero = OrientedBox::new(Vec3::ZERO, size).with_rotation(occluder.rotation);
        let corners = around_zero.corners().map(|to| occluder.center.as_dvec3() + to.as_dvec3());
        self.lower_headroom(&OrientedBox::FACES.map(|face| face.map(|corner| corners[corner])));
        Ok(())
    }

    /// Blocks cells under the triangles of a mesh, by the same rule as [`Self::add_occluder`].
    /// The triangles are not kept.
    pub fn block_under_triangles(&mut self, triangles: &[[Vec3; 3]]) -> Result<(), InvalidValue> {
        triangles.as_flattened().iter().try_for_each(|&corner| check::point("a corner", corner))?;
        for triangle in triangles {
            let [a, b, c] = triangle.map(|corner| corner.as_dvec3());
            // Moved inward, so that a face lying on the border of two cells blocks the one behind.
            let inward = (c - a).cross(b - a).normalize_or_zero().with_y(0.0);
            self.lower_headroom(&[[a, b, c].map(|at| at + inward * f64::from(2.0 * TOUCH))]);
        }
        Ok(())
    }

    /// The occluders that reach over or under a box, and some others nearby. One may come more
    /// than once.
    pub fn occluders_near(&self, bounds: Bounds) -> impl Iterator<Item = &OrientedBox> {
        self.chunks_under(bounds.min, bounds.max).flat_map(|corner| &self.chunk(corner).occluders)
    }

    /// Whether an occluder stands in the way of `body` on one straight `part` of a walk between
    /// two `ends`. One that the walk starts inside does not count, and the body may stay as near to
    /// one as it is at an end.
    pub(crate) fn obstructs(&self, ends: [Vec3; 2], part: [Vec3; 2], body: Body) -> bool {
        self.occluders_near(Bounds::around(part).grown(body.radius)).any(|occluder| {
            let up = (occluder.rotation.conjugate() * Vec3::Y).abs();
            // Growing the box by the body shrinks the body to a point.
            let is_hit = |[from, to]: [Vec3; 2], radius: f32, height: f32| {
                let size = occluder.size + up * (height - 2.0 * TOUCH) + (1.0 - up) * 2.0 * radius;
                let center = occluder.center - Vec3::Y * (0.5 * height);
                let grown = OrientedBox::new(center, size).with_rotation(occluder.rotation);
                grown.clip_segment(from, to).is_some()
            };
            let gap = |end: Vec3| {
                let outside = occluder.to_local(end).abs() - 0.5 * occluder.size;
                (outside * (1.0 - up)).max_element() - TOUCH
            };
            let radius = body.radius.min(gap(ends[0])).min(gap(ends[1])).max(0.0);
            // "Inside" is the same for every agent, so a larger one is never let past more.
            is_hit(part, radius, body.height) && !is_hit([ends[0]; 2], 0.0, Profile::DEFAULT.height)
        })
    }

    /// The first cell of each chunk under a box.
    fn chunks_under(&self, min: Vec3, max: Vec3) -> impl Iterator<Item = IVec2> + use<> {
        let cells = self.lattice.cells_under(self.lattice.measure(min), self.lattice.measure(max));
        let [columns, rows] = cells.map(|cells| {
            let count = if cells.is_empty() { 0 } else { cells.end() / SIDE + 1 };
            cells.start() / SIDE..count
        });
        rows.flat_map(move |z| columns.clone().map(move |x| IVec2::new(x, z) * SIDE))
    }

    /// Takes in one convex solid, given by its faces.
    fn lower_headroom<const CORNERS: usize, const FACES: usize>(
        &mut self,
        faces: &[[DVec3; CORNERS]; FACES],
    ) {
        let lattice = self.lattice;
        let measured = |corner: DVec3| {
            let at = (corner.xz() - lattice.origin) / lattice.cell;
            DVec3::new(at.x, corner.y, at.y)
        };
        let faces = faces.map(|face| Polygon::new(&face.map(measured)));
        let (min, max) = (faces.iter().flat_map(Polygon::corners))
            .fold((DVec2::MAX, DVec2::MIN), |(min, max), at| (min.min(at.xz()), max.max(at.xz())));
        let half = 0.5 - f64::from(TOUCH) / lattice.cell.max(DVec2::splat(0.01));

        let [columns, rows] = lattice.cells_under(min, max);
        for row in rows {
            let middle = f64::from(row);
            let strips = faces.map(|face| face.between(2, middle - half.y, middle + half.y));
            for cell in columns.clone().map(|column| IVec2::new(column, row)) {
                let (bottom, top) = self.span_over_ground(&strips, cell, half.x);
                let (headroom, spot) = (bottom.max(0.0), Spot::of(cell));
                if top > TOUCH && headroom < self.chunk(cell).headroom.get(spot) {
                    self.chunk_mut(cell).headroom.set(spot, headroom);
                }
            }
        }
    }

    /// How far above the ground a solid starts and ends within one cell, given its faces clipped
    /// to the cell's row.
    ///
    /// It is measured from the ground right under the solid: on a large sloping cell that may be
    /// metres from the sample. The ground creases along the lines through the sample, so each
    /// quarter of the cell is taken apart.
    fn span_over_ground(&self, strips: &[Polygon], cell: IVec2, half: f64) -> (f32, f32) {
        let middle = cell.as_dvec2();
        let mut span = (f32::INFINITY, f32::NEG_INFINITY);
        let mut take_in = |polygon: &Polygon| {
            for corner in polygon.corners() {
                if let Some(ground) = self.ground(cell, corner.xz()) {
                    let over = (corner.y - f64::from(ground)) as f32;
                    span = (span.0.min(over), span.1.max(over));
                }
            }
        };
        let is_level = self.chunk(cell).heights.uniform().is_some();
        for strip in strips.iter().filter(|strip| strip.count > 0) {
            let inside = strip.between(0, middle.x - half, middle.x + half);
            if is_level {
                take_in(&inside);
                continue;
            }
            for side in [-1.0, 1.0].map(|sign| inside.clipped(0, middle.x, sign)) {
                [-1.0, 1.0].into_iter().for_each(|sign| take_in(&side.clipped(2, middle.y, sign)));
            }
        }
        span
    }
}

/// A convex polygon with x and z in cells and y in metres. Each of the six clips that a face
/// goes through adds at most one corner.
#[derive(Clone, Copy)]
struct Polygon {
    corners: [DVec3; 10],
    count: usize,
}

impl Polygon {
    fn new(corners: &[DVec3]) -> Self {
        let mut polygon = Self { corners: [DVec3::ZERO; 10], count: 0 };
        corners.iter().for_each(|&corner| polygon.push(corner));
        polygon
    }

    fn corners(&self) -> &[DVec3] {
        &self.corners[..self.count]
    }

    /// Rounding can make a sliver look concave; a corner too many is then a copy of another.
    fn push(&mut self, corner: DVec3) {
        if let Some(free) = self.corners.get_mut(self.count) {
            *free = corner;
            self.count += 1;
        }
    }

    fn between(&self, axis: usize, low: f64, high: f64) -> Self {
        self.clipped(axis, low, 1.0).clipped(axis, high, -1.0)
    }

    /// The part on the `sign` side of the plane where `axis` is `at`.
    fn clipped(&self, axis: usize, at: f64, sign: f64) -> Self {
        let mut kept = Self::new(&[]);
        for (index, &from) in self.corners().iter().enumerate() {
            let to = self.corners[(index + 1) % self.count];
            let (here, there) = (sign * (from[axis] - at), sign * (to[axis] - at));
            if here >= 0.0 {
                kept.push(from);
            }
            if here * there < 0.0 {
                kept.push(from.lerp(to, here / (here - there)));
            }
        }
        kept
    }
}
