//! Cutting faces into what lies underfoot, in the way, and overhead.

use glam::{Vec2, Vec3, Vec3Swizzles};
use wayfold_core::{Bounds, NodeId, OrientedBox};
use wayfold_terrain::Terrain;

use super::{Footprint, Outline, Source};
use crate::structure::gauge::Gauge;
use crate::structure::plot::Plot;

/// A floor this far under the ground is still flush with it, in metres.
pub(crate) const FLUSH: f32 = 0.05;
/// Lets a step of just the greatest height be a step, and a lintel at just the least be overhead.
const TOUCH: f32 = 1e-3;
/// A face is halved until the ground under it varies less than this, or it is this small.
const LEVEL: f32 = 0.05;
const SMALL: f32 = 0.25;
/// How many of the latest walls a new one may be merged with: the triangles of one face are
/// listed together.
const MERGE_BACK: usize = 4;

/// The lowest and the highest ground under something.
type HeightFilter = [f32; 2];

/// Collects footprints. Where the ground is uneven it errs toward a wall, a higher step and a
/// lower ceiling.
pub(super) struct Slicer<'a> {
    terrain: &'a Terrain,
    gauge: &'a Gauge,
    /// Faces are cut off at its sides, so that no ground beyond it bears on a footprint.
    plot: Plot,
    pub(super) walls: Vec<Footprint>,
    pub(super) floors: Vec<Footprint>,
    pub(super) ceilings: Vec<Footprint>,
}

impl<'a> Slicer<'a> {
    pub(super) fn new(terrain: &'a Terrain, gauge: &'a Gauge, plot: Plot) -> Self {
        Self { terrain, gauge, plot, walls: Vec::new(), floors: Vec::new(), ceilings: Vec::new() }
    }

    pub(super) fn add_box(&mut self, solid: &OrientedBox, source: Source) {
        let corners = solid.corners();
        let faces = OrientedBox::FACES.map(|face| face.map(|corner| corners[corner]));
        self.add_faces(faces.into_iter(), solid.bounds(), source);
    }

    /// Takes in convex faces that lie within `bounds`.
    pub(super) fn add_faces<const CORNERS: usize>(
        &mut self,
        faces: impl Iterator<Item = [Vec3; CORNERS]>,
        bounds: Bounds,
        source: Source,
    ) {
        let (plot, shown) = (self.plot, self.plot.overlap(bounds.into()));
        let relief = (!shown.is_empty()).then(|| self.relief(shown.bounds())).flatten();
        let Some(relief) = relief else { return };
        for face in faces {
            if face.iter().all(|corner| plot.contains(corner.xz())) {
                self.add_face(&face, relief, source);
            } else if plot.meets(Plot::around(face)) {
                let part = between(&face, 0, plot.min.x, plot.max.x);
                let part = between(&part, 2, plot.min.y, plot.max.y);
                if !part.is_empty() {
                    self.add_face(&part, relief, source);
                }
            }
        }
    }

    pub(super) fn add_wall(&mut self, outline: Outline, source: Source) {
        let latest = self.walls.iter_mut().rev().take(MERGE_BACK);
        for wall in latest.filter(|wall| wall.source == source) {
            if let Some(merged) = wall.outline.merged(&outline) {
                wall.outline = merged;
                return;
            }
        }
        self.walls.push(Footprint::wall(outline, source));
    }

    /// `around` is the relief of some area that holds the face, which often settles it.
    fn add_face(&mut self, face: &[Vec3], around: HeightFilter, source: Source) {
        let bounds = Bounds::around(face.iter().copied());
        if bounds.max.y < around[0] - FLUSH || bounds.min.y > around[1] + self.gauge.most_height {
            return;
        }
        if around[1] - around[0] <= TOUCH {
            return self.slice(face, around, source);
        }
        let Some(relief) = self.relief(bounds) else { return };
        let size = bounds.size();
        if size.xz().max_element() <= SMALL || self.is_settled(face, relief) {
            return self.slice(face, relief, source);
        }
        let axis = if size.x > size.z { 0 } else { 2 };
        let middle = bounds.min[axis].midpoint(bounds.max[axis]);
        if middle <= bounds.min[axis] || middle >= bounds.max[axis] {
            // So far from the origin that floats are coarser than `SMALL`.
            return self.slice(face, relief, source);
        }
        for sign in [-1.0, 1.0] {
            self.add_face(&clipped(face, axis, middle, sign), relief, source);
        }
    }

    /// Whether the face blocks the same ground wherever in `relief` that ground is.
    fn is_settled(&self, face: &[Vec3], [low, high]: HeightFilter) -> bool {
        let Gauge { step, head, .. } = *self.gauge;
        let shadow = |bottom, top| {
            Outline::new(
                &between(face, 1, bottom, top).iter().map(|at| at.xz()).collect::<Vec<_>>(),
            )
        };
        high - low <= LEVEL
            || shadow(low + step + TOUCH, high + head - TOUCH).is_none_or(|most| {
                shadow(high + step + TOUCH, low + head - TOUCH)
                    .is_some_and(|least| least.covers(&most))
            })
    }

    fn slice(&mut self, face: &[Vec3], [low, high]: HeightFilter, source: Source) {
        let Gauge { step, head, most_height, .. } = *self.gauge;
        let band = |bottom, top| {
            let part = between(face, 1, bottom, top);
            let outline = Outline::new(&part.iter().map(|at| at.xz()).collect::<Vec<_>>())?;
            Some((outline, Bounds::around(part)))
        };
        let (knee, brow) = (low + step + TOUCH, high + head - TOUCH);
        let wall = band(knee, brow).map(|(outline, _)| outline);
        let shows =
            |(outline, _): &(Outline, _)| !wall.as_ref().is_some_and(|wall| wall.covers(outline));
        if let Some((outline, part)) = band(low - FLUSH, knee).filter(shows) {
            let height = (part.max.y - low).clamp(0.0, step);
            self.floors.push(Footprint { outline, source, height });
        }
        if let Some((outline, part)) = band(brow, high + most_height).filter(shows) {
            let height = (part.min.y - high).max(head);
            self.ceilings.push(Footprint { outline, source, height });
        }
        if let Some(outline) = wall {
            self.add_wall(outline, source);
        }
    }

    /// The ground is bilinear between the lines through its samples, so its extremes lie where
    /// those lines cross each other or the edge of `bounds`.
    fn relief(&self, bounds: Bounds) -> Option<HeightFilter> {
        let (origin, cell) = (self.terrain.site(NodeId(0)), self.terrain.cell_size().as_dvec2());
        let [columns, rows] = self.terrain.cells_under(bounds);
        let (min, max) = (bounds.min.xz(), bounds.max.xz());
        let lines = |cells: std::ops::Range<u32>, axis: usize| {
            let samples = cells.map(move |at| (origin[axis] + f64::from(at) * cell[axis]) as f32);
            samples
                .filter(move |&at| min[axis] < at && at < max[axis])
                .chain([min[axis], max[axis]])
        };
        let places =
            lines(rows, 1).flat_map(|z| lines(columns.clone(), 0).map(move |x| Vec2::new(x, z)));
        let heights = places.filter_map(|at| self.terrain.height_at(at.x, at.y));
        heights.map(|height| [height; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
    }
}

fn between(face: &[Vec3], axis: usize, low: f32, high: f32) -> Vec<Vec3> {
    let misses = face.iter().all(|at| at[axis] < low) || face.iter().all(|at| at[axis] > high);
    if misses { Vec::new() } else { clipped(&clipped(face, axis, low, 1.0), axis, high, -1.0) }
}

/// The part of a convex face on the `sign` side of the plane where `axis` is `at`.
fn clipped(face: &[Vec3], axis: usize, at: f32, sign: f32) -> Vec<Vec3> {
    let mut kept = Vec::with_capacity(face.len() + 1);
    for (&from, &to) in face.iter().zip(face.iter().cycle().skip(1)) {
        let (here, there) = (sign * (from[axis] - at), sign * (to[axis] - at));
        if here >= 0.0 {
            kept.push(from);
        }
        if here * there < 0.0 {
            let mut cut = from + (to - from) * (here / (here - there));
            cut[axis] = at;
            kept.push(cut);
        }
    }
    kept
}
