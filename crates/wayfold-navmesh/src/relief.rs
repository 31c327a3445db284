//! The heights of a floor.
//!
//! A navmesh polygon is flat only in plan: one may span a hill. Its heights come from the relief of
//! the patch that it was cut from.

use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};
use hashbrown::HashMap;

use crate::plan::{Buckets, Plane, Rect, convex, sides};

/// How far past an edge the next triangle is looked for, in metres.
const NUDGE: f64 = 2e-3;

/// How far a line is followed at once where no triangle is under it, in metres.
const STRIDE: f64 = 0.1;

/// A height for every point of a patch, and for points a little beyond it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Relief {
    /// One plane, which levels off at the lowest and the highest point of the patch.
    Flat(Plane, [f64; 2]),
    Uneven(Box<Triangles>),
}

/// Triangles that run anticlockwise in plan.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Triangles {
    vertices: Box<[Vec3]>,
    corners: Box<[[u32; 3]]>,
    buckets: Buckets,
    middle: f64,
}

impl Relief {
    /// The relief of convex faces that run anticlockwise in plan.
    pub(crate) fn uneven<'a>(faces: impl Iterator<Item = &'a [DVec3]>) -> Self {
        let (mut vertices, mut corners, mut rects) = (Vec::new(), Vec::new(), Vec::new());
        let mut known = HashMap::new();
        let mut index = |corner: DVec3| {
            *known.entry(corner.as_vec3().to_array().map(f32::to_bits)).or_insert_with(|| {
                vertices.push(corner.as_vec3());
                vertices.len() as u32 - 1
            })
        };
        for face in faces {
            for triangle in face[1..].windows(2).map(|pair| [face[0], pair[0], pair[1]]) {
                corners.push(triangle.map(&mut index));
                rects.push(Rect::around(triangle.map(DVec3::xz)));
            }
        }
        let middle = vertices.iter().map(|at| f64::from(at.y)).sum::<f64>() / vertices.len() as f64;
        let (vertices, corners, buckets) =
            (vertices.into(), corners.into(), Buckets::new(&rects, 1.0));
        Self::Uneven(Box::new(Triangles { vertices, corners, buckets, middle }))
    }

    pub(crate) fn height(&self, point: DVec2) -> f64 {
        match self {
            Self::Flat(plane, [low, high]) => plane.height(point).max(*low).min(*high),
            Self::Uneven(triangles) => triangles.height(point),
        }
    }

    /// The least and the greatest height over a convex outline.
    pub(crate) fn range(&self, outline: &[DVec2]) -> [f64; 2] {
        let mut range = [f64::INFINITY, f64::NEG_INFINITY];
        let mut take = |height: f64| range = [range[0].min(height), range[1].max(height)];
        for [from, to] in sides(outline) {
            take(self.height(from));
            self.creases(from, to, |_, height| take(height));
        }
        if let Self::Uneven(triangles) = self {
            triangles.buckets.near(&Rect::around(outline.iter().copied()), |index| {
                let corners = triangles.triangle(index).into_iter();
                corners.filter(|at| convex::contains(outline, at.xz())).for_each(|at| take(at.y));
            });
        }
        range
    }

    /// Visits the places between two points where the slope changes, as the distance from the
    /// first and the height there.
    pub(crate) fn creases(&self, from: DVec2, to: DVec2, mut visit: impl FnMut(f64, f64)) {
        let Self::Uneven(triangles) = self else { return };
        let (direction, length) = (to - from).normalize_and_length();
        let mut done = 0.0;
        while done + NUDGE < length {
            done += NUDGE;
            let here = from + direction * done;
            let under = triangles.under(here);
            done += under.map_or(STRIDE, |triangle| distance_out(triangle, here, direction));
            if done < length {
                let point = from + direction * done;
                visit(
                    done,
                    under.map_or_else(|| triangles.height(point), |on| height_on(on, point)),
                );
            }
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        let Self::Uneven(triangles) = self else { return size_of::<Self>() };
        size_of::<Self>()
            + size_of::<Triangles>()
            + size_of_val(&*triangles.vertices)
            + size_of_val(&*triangles.corners)
            + triangles.buckets.bytes()
    }
}

impl Triangles {
    fn triangle(&self, index: usize) -> [DVec3; 3] {
        self.corners[index].map(|corner| self.vertices[corner as usize].as_dvec3())
    }

    fn under(&self, point: DVec2) -> Option<[DVec3; 3]> {
        self.buckets.at(point).map(|index| self.triangle(index)).find(|triangle| {
            let [a, b, c] = triangle.map(|corner| corner.xz() - point);
            (a.perp_dot(b) >= 0.0) & (b.perp_dot(c) >= 0.0) & (c.perp_dot(a) >= 0.0)
        })
    }

    fn height(&self, point: DVec2) -> f64 {
        self.under(point).map_or_else(|| self.height_beside(point), |on| height_on(on, point))
    }

    /// The height of the nearest edge, for a point in a crack or past the rim.
    fn height_beside(&self, point: DVec2) -> f64 {
        let mut nearest = (f64::INFINITY, self.middle);
        self.buckets.near(&Rect::at(point).grown(STRIDE), |index| {
            for [a, b] in sides(&self.triangle(index)) {
                let along = (b - a).xz();
                let share = (point - a.xz()).dot(along) / along.length_squared();
                let on_edge = a.lerp(b, share.clamp(0.0, 1.0));
                let distance = on_edge.xz().distance_squared(point);
                if distance < nearest.0 {
                    nearest = (distance, on_edge.y);
                }
            }
        });
        nearest.1
    }
}

fn height_on([a, b, c]: [DVec3; 3], point: DVec2) -> f64 {
    let (first, second, offset) = (b - a, c - a, point - a.xz());
    let rise = offset.perp_dot(second.xz()) * first.y + first.xz().perp_dot(offset) * second.y;
    a.y + rise / first.xz().perp_dot(second.xz()).max(1e-12)
}

/// How far a ray from inside a triangle goes before it leaves.
fn distance_out(triangle: [DVec3; 3], from: DVec2, direction: DVec2) -> f64 {
    let [a, b, c] = triangle.map(|corner| corner.xz() - from);
    let to_side = |a: DVec2, b: DVec2| {
        let closing = direction.perp_dot(b - a);
        if closing > 0.0 { a.perp_dot(b) / closing } else { f64::INFINITY }
    };
    to_side(a, b).min(to_side(b, c)).min(to_side(c, a))
}
