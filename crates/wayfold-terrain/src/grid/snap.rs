//! The nearest cell that a point can walk to.

use glam::{DVec2, IVec2, Vec3};
use wayfold_core::{Body, NodeId, Probe, Snap};

use crate::Grid;
use crate::chunk::Spot;
use crate::rect::Rect;

/// The most cells that are cast to for one point, which bounds the cost of one that is walled in.
const MOST_TRIES: usize = 512;

impl Grid {
    /// As [`Graph::nearest`](wayfold_core::Graph::nearest) for a point that is on the ground,
    /// whatever its y: distances are taken on the level.
    pub fn nearest_on_ground(&self, probe: &Probe<'_>) -> Option<Snap> {
        self.snap(probe, Vec3::new(1.0, 0.0, 1.0))
    }

    /// Of the cells that pass `accept`, the open one whose sample is nearest to `point` on the
    /// level, or in space if `point` has a y. It looks no farther than `within`, and takes no
    /// notice of walls. The point must be inside any seams.
    fn closest_cell(
        &self,
        (x, y, z): (f32, Option<f32>, f32),
        within: f32,
        mut accept: impl FnMut(Snap) -> bool,
    ) -> Option<Snap> {
        let wraps = self.terrain.lattice.wraps;
        let lattice = &self.terrain.lattice;
        let point = Vec3::new(x, y.unwrap_or(0.0), z);
        let axes = Vec3::ONE.with_y(if y.is_some() { 1.0 } else { 0.0 });
        let middle = lattice.cell_at(lattice.measure(point)).clamp(IVec2::ZERO, lattice.size - 1);
        let bounds = self.terrain.bounds();
        let outside = ((point - point.clamp(bounds.min, bounds.max)) * axes).length();

        let (mut best, mut least) = (None, within + Probe::TOLERANCE);
        // One copy of each cell.
        let first = IVec2::select(wraps, middle - lattice.size / 2, IVec2::ZERO);
        let all = Rect::new(first, lattice.size);
        for ring in 0..=(middle - all.min).max(all.max - middle).max_element() {
            let inner = (ring as f32 - 0.5).max(0.0) * lattice.cell.min_element() as f32;
            if outside.hypot(inner) > least {
                break;
            }
            let cells = ring_cells(middle, ring, all).map(|cell| lattice.wrapped(cell));
            for cell in cells.filter(|&cell| self.is_open_at(cell)) {
                let snap = Snap::new(lattice.node(cell), self.point(cell));
                let copy = if wraps.any() {
                    self.terrain.nearest_copy(snap.point, point)
                } else {
                    snap.point
                };
                let distance = ((copy - point) * axes).length();
                if distance < least && accept(snap) {
                    (best, least) = (Some(snap), distance);
                }
            }
        }
        best
    }

    /// Whether no occluder is in the agent's way between a node and the ground under `point`.
    pub fn is_clear_to(&self, node: NodeId, point: Vec3) -> bool {
        let (lattice, cell) = (&self.terrain.lattice, self.terrain.lattice.cell_of(node));
        let from = point.with_y(self.terrain.height_at(point.x, point.z).unwrap_or(point.y));
        let to = || self.terrain.nearest_copy(self.point(cell), point);
        lattice.cell_at(lattice.locate(point)) == cell
            || !lattice.contains(cell)
            || self.is_clear(&Probe::new(point, 0.0), from, to())
    }

    /// `axes` has a 1 for each axis that counts toward a distance.
    pub(super) fn snap(&self, probe: &Probe<'_>, axes: Vec3) -> Option<Snap> {
        if !probe.point.is_finite() {
            return None;
        }
        let (point, lattice) = (self.terrain.wrapped(probe.point), &self.terrain.lattice);
        let probe = &mut { *probe };
        probe.point = point;
        let at = lattice.locate(point);
        let cell = lattice.cell_at(at);
        let ground = lattice.contains(cell).then(|| self.terrain.ground(cell, at)).flatten();
        if let Some(foot) = ground.filter(|_| self.is_open_at(cell)).map(|y| point.with_y(y))
            && (axes.y == 0.0 || probe.reaches(foot))
            && probe.is_clear(foot, self.point(cell))
        {
            return Some(Snap::new(lattice.node(cell), foot));
        }
        let y = (axes.y != 0.0).then_some(point.y);
        let mut tries = 0..MOST_TRIES;
        let place = (point.x, y, point.z);
        self.closest_cell(place, probe.within, |Snap { point: to, .. }| {
            let from = point.with_y(ground.or(y).unwrap_or(to.y));
            let to = self.terrain.nearest_copy(to, point);
            tries.next().is_some() && self.has_ground(from, to) && self.is_clear(probe, from, to)
        })
    }

    /// A point may be moved out of water, off a cliff or out of a forbidden area, but not across
    /// another one.
    fn has_ground(&self, from: Vec3, to: Vec3) -> bool {
        let lattice = &self.terrain.lattice;
        let start = lattice.locate(from);
        let inside = start.clamp(DVec2::ZERO, (lattice.size - 1).as_dvec2());
        let start = DVec2::select(lattice.wraps, start, inside);
        let is_ground = |&(cell, _): &(IVec2, f64)| {
            let cell = lattice.wrapped(cell);
            lattice.contains(cell)
                && self.rules.fault_of_ground(self.terrain.chunk(cell), Spot::of(cell)).is_none()
        };
        let cells = lattice.cells_along(start, lattice.measure(to));
        cells.skip_while(|cell| !is_ground(cell)).all(|cell| is_ground(&cell))
    }

    /// Follows the ground in short pieces, lest a straight line pass over a wall in a hollow.
    fn is_clear(&self, probe: &Probe<'_>, from: Vec3, to: Vec3) -> bool {
        let cells = from.distance(to) / self.terrain.cell_size().min_element();
        let pieces = (4.0 * cells).clamp(1.0, 256.0) as u32;
        let body = Body::new(self.profile().radius, self.profile().height);
        let foot = |piece: u32| {
            let at = from.lerp(to, piece as f32 / pieces as f32);
            at.with_y(self.terrain.height_at(at.x, at.z).unwrap_or(at.y))
        };
        (0..pieces)
            .map(|piece| (foot(piece), foot(piece + 1)))
            .all(|(a, b)| !self.terrain.obstructs([from, to], [a, b], body) && probe.is_clear(a, b))
    }
}

/// Those of `all` cells that are exactly `ring` steps from `middle`, in reading order.
fn ring_cells(middle: IVec2, ring: i32, all: Rect) -> impl Iterator<Item = IVec2> {
    let (min, max) = (middle - ring, middle + ring);
    (min.y.max(all.min.y)..=max.y.min(all.max.y)).flat_map(move |row| {
        let (columns, stride) = if row == min.y || row == max.y {
            (min.x.max(all.min.x)..=max.x.min(all.max.x), 1)
        } else {
            (min.x..=max.x, 2 * ring as usize)
        };
        columns
            .step_by(stride)
            .filter(move |x| (all.min.x..=all.max.x).contains(x))
            .map(move |column| IVec2::new(column, row))
    })
}
