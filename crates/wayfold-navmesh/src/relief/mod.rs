//! The heights of a floor.
//!
//! A navmesh polygon is flat only in plan: one may span a hill. Its heights come from the relief of
//! the patch that it was cut from.

mod samples;

pub(crate) use samples::Samples;

use std::ops::ControlFlow;
use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};
use hashbrown::HashMap;

use crate::plan::{Buckets, Plane, Rect, at_least, at_most, convex, sides};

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
    /// A terrain's.
    Sampled(Arc<Samples>),
}

/// Stands for no triangle, as a neighbour.
const NONE: u16 = u16::MAX;

/// Triangles that run anticlockwise in plan.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Triangles {
    vertices: Box<[Vec3]>,
    corners: Box<[[u16; 3]]>,
    /// The triangle across the side from each corner to the next, times four, plus its far corner.
    neighbours: Box<[[u16; 3]]>,
    buckets: Buckets,
    middle: f64,
}

impl Relief {
    /// The most faces of an uneven relief. Each has eight corners at most, so its triangles can be
    /// numbered in 14 bits.
    pub(crate) const MAX_FACES: usize = 2700;

    /// The relief of convex faces that run anticlockwise in plan.
    pub(crate) fn uneven<'a>(faces: impl Iterator<Item = &'a [DVec3]>) -> Self {
        let (mut vertices, mut corners, mut rects) = (Vec::new(), Vec::new(), Vec::new());
        let mut known = HashMap::new();
        let mut index = |corner: DVec3| {
            *known.entry(corner.as_vec3().to_array().map(f32::to_bits)).or_insert_with(|| {
                vertices.push(corner.as_vec3());
                (vertices.len() - 1) as u16
            })
        };
        for face in faces {
            for triangle in face[1..].windows(2).map(|pair| [face[0], pair[0], pair[1]]) {
                corners.push(triangle.map(&mut index));
                rects.push(Rect::around(triangle.map(DVec3::xz)));
            }
        }
        Self::Uneven(Box::new(Triangles {
            middle: vertices.iter().map(|at| f64::from(at.y)).sum::<f64>() / vertices.len() as f64,
            neighbours: neighbours(&corners),
            buckets: Buckets::new(&rects, 1.0),
            vertices: vertices.into(),
            corners: corners.into(),
        }))
    }

    pub(crate) fn height(&self, point: DVec2) -> f64 {
        match self {
            Self::Flat(plane, [low, high]) => at_most(at_least(plane.height(point), *low), *high),
            Self::Uneven(triangles) => triangles.height_on(triangles.under(point), point),
            Self::Sampled(samples) => samples.height(point),
        }
    }

    /// A level floor.
    pub(crate) fn at(height: f64) -> Self {
        Self::Flat(Plane { gradient: DVec2::ZERO, base: height }, [height; 2])
    }

    /// Its one height, if it is level.
    #[inline(always)]
    pub(crate) fn level(&self) -> Option<f64> {
        match *self {
            Self::Flat(_, [low, high]) if low == high => Some(low),
            _ => None,
        }
    }

    /// The least and the greatest height over a convex outline, or along a line.
    pub(crate) fn range(&self, outline: &[DVec2]) -> [f64; 2] {
        let mut range = [f64::INFINITY, f64::NEG_INFINITY];
        let mut take = |height: f64| range = [range[0].min(height), range[1].max(height)];
        for [from, to] in sides(outline) {
            let (direction, length) = (to - from).normalize_and_length();
            self.follow([from, direction], [0.0, length], |sample| take(sample.y));
        }
        if let Self::Uneven(triangles) = self
            && outline.len() > 2
        {
            triangles.buckets.near(&Rect::around(outline.iter().copied()), |index| {
                let corners = triangles.triangle(index).into_iter();
                corners.filter(|at| convex::contains(outline, at.xz())).for_each(|at| take(at.y));
            });
        } else if let Self::Sampled(samples) = self
            && outline.len() > 2
        {
            let inside = samples.corners(Rect::around(outline.iter().copied()));
            inside.filter(|at| convex::contains(outline, at.xz())).for_each(|at| take(at.y));
        }
        range
    }

    /// Visits the floor under a ray between two distances, as a distance and a height: at the first,
    /// wherever the slope may change, and at the second.
    pub(crate) fn follow(
        &self,
        ray: [DVec2; 2],
        [from, to]: [f64; 2],
        mut visit: impl FnMut(DVec2),
    ) {
        let at = |distance: f64| ray[0] + ray[1] * distance;
        let Self::Uneven(triangles) = self else {
            visit(DVec2::new(from, self.height(at(from))));
            if let Self::Sampled(samples) = self {
                samples
                    .creases(ray, [from, to])
                    .for_each(|it| visit(DVec2::new(it, self.height(at(it)))));
            }
            return visit(DVec2::new(to, self.height(at(to))));
        };
        let mut done = from;
        loop {
            let under = triangles.under(at(done));
            visit(DVec2::new(done, triangles.height_on(under, at(done))));
            let Some(first) = under else {
                if done >= to {
                    return;
                }
                done = to.min(done + STRIDE);
                continue;
            };
            match triangles.cross(first, ray, to, &mut visit) {
                ControlFlow::Continue(left) => done = to.min(left.max(done) + NUDGE),
                ControlFlow::Break(last) => {
                    return visit(DVec2::new(to, triangles.height_on(Some(last), at(to))));
                }
            }
            if done >= to {
                return visit(DVec2::new(to, self.height(at(to))));
            }
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        let triangles = match self {
            Self::Flat(..) => return size_of::<Self>(),
            Self::Sampled(samples) => return size_of::<Self>() + size_of_val(&*samples.heights),
            Self::Uneven(triangles) => triangles,
        };
        size_of::<Self>()
            + size_of::<Triangles>()
            + size_of_val(&*triangles.vertices)
            + size_of_val(&*triangles.corners)
            + size_of_val(&*triangles.neighbours)
            + triangles.buckets.bytes()
    }
}

impl Triangles {
    #[inline(always)]
    fn vertex(&self, index: u16) -> DVec3 {
        self.vertices[usize::from(index)].as_dvec3()
    }

    #[inline(always)]
    fn triangle(&self, index: usize) -> [DVec3; 3] {
        let [a, b, c] = self.corners[index];
        [self.vertex(a), self.vertex(b), self.vertex(c)]
    }

    fn under(&self, point: DVec2) -> Option<usize> {
        self.buckets.at(point).find(|&index| {
            let [a, b, c] = self.triangle(index);
            let (a, b, c) = (a.xz() - point, b.xz() - point, c.xz() - point);
            (a.perp_dot(b) >= 0.0) & (b.perp_dot(c) >= 0.0) & (c.perp_dot(a) >= 0.0)
        })
    }

    /// The height of a point, given the triangle under it.
    fn height_on(&self, under: Option<usize>, point: DVec2) -> f64 {
        let Some([a, b, c]) = under.map(|index| self.triangle(index)) else {
            return self.height_beside(point);
        };
        let (first, second, offset) = (b - a, c - a, point - a.xz());
        let rise = offset.perp_dot(second.xz()) * first.y + first.xz().perp_dot(offset) * second.y;
        a.y + rise / at_least(first.xz().perp_dot(second.xz()), 1e-12)
    }

    /// Goes along a ray from triangle to neighbour, and visits each side that it crosses. It breaks
    /// with the triangle in which it has gone `length`, or else gives the distance at which it ran
    /// out of neighbours.
    fn cross(
        &self,
        first: usize,
        ray: [DVec2; 2],
        length: f64,
        visit: &mut impl FnMut(DVec2),
    ) -> ControlFlow<usize, f64> {
        let [a, b, c] = self.corners[first];
        let corners = [self.seen(a, ray), self.seen(b, ray), self.seen(c, ray)];
        let is_exit = |&side: &usize| corners[side].z <= 0.0 && corners[(side + 1) % 3].z > 0.0;
        let Some(mut side) = (0..3).find(is_exit) else { return ControlFlow::Continue(0.0) };
        let (mut triangle, mut ends) = (first, [corners[side], corners[(side + 1) % 3]]);
        for _ in 0..self.corners.len() {
            let [right, left] = ends;
            let crossing = right.xy().lerp(left.xy(), right.z / (right.z - left.z));
            if crossing.x >= length {
                return ControlFlow::Break(triangle);
            }
            visit(crossing);
            let next = self.neighbours[triangle][side];
            if next == NONE {
                return ControlFlow::Continue(crossing.x);
            }
            let apex_at;
            (triangle, apex_at) = (usize::from(next >> 2), usize::from(next & 3));
            let apex = self.seen(self.corners[triangle][apex_at], ray);
            let end = usize::from(apex.z > 0.0);
            (ends[end], side) = (apex, [apex_at, [2, 0, 1][apex_at]][end]);
        }
        ControlFlow::Continue(length)
    }

    /// A vertex as its distance along a ray, its height, and its distance to the left.
    #[inline(always)]
    fn seen(&self, vertex: u16, [from, direction]: [DVec2; 2]) -> DVec3 {
        let point = self.vertex(vertex);
        let offset = point.xz() - from;
        DVec3::new(direction.dot(offset), point.y, direction.perp_dot(offset))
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

fn neighbours(triangles: &[[u16; 3]]) -> Box<[[u16; 3]]> {
    let mut apexes = HashMap::with_capacity(3 * triangles.len());
    for (&[a, b, c], index) in triangles.iter().zip(0u16..) {
        apexes.extend([([b, c], index << 2), ([c, a], index << 2 | 1), ([a, b], index << 2 | 2)]);
    }
    let across = |[from, to]: [u16; 2]| apexes.get(&[to, from]).copied().unwrap_or(NONE);
    triangles.iter().map(|&[a, b, c]| [[a, b], [b, c], [c, a]].map(across)).collect()
}
