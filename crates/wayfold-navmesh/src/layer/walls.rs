//! The edges of the navmesh around an agent.

use glam::{DVec2, Vec3, Vec3Swizzles};
use wayfold_core::internal::LeanSort;

use super::{Layer, Place, PolygonId};
use crate::grid::Square;
use crate::plan::nearest_on;
use crate::scenery::LAND;

/// How far a portal may be from the side that it is on, and the shortest wall, in metres.
const TOLERANCE: f64 = 3e-3;

impl Layer {
    /// Visits the edges of the navmesh that the agent could walk up to within `range` of a place.
    ///
    /// These are a radius from the true walls and ledges already, so the agent's middle may touch
    /// them. From an edge's start to its end, the floor lies toward `(-dz, 0, dx)`.
    pub fn edges_near(&self, place: Place, range: f32, mut visit: impl FnMut([Vec3; 2])) {
        let Some(place) = self.renewed(place) else { return };
        let center = place.point.xz().as_dvec2();
        let is_near = |segment| nearest_on(segment, center).distance(center) <= f64::from(range);
        let mut found = vec![place.polygon];
        let mut next = 0;
        while let Some(&polygon) = found.get(next) {
            next += 1;
            for portal in self.portals(polygon).iter().filter(|portal| is_near(portal.segment())) {
                if !found.contains(&portal.to) && !self.is_barred(portal.to) {
                    found.push(portal.to);
                }
            }
            self.edges_of(polygon, is_near).for_each(&mut visit);
        }
    }

    /// Every edge of the navmesh, turned as [`Self::edges_near`] turns them.
    pub fn edges(&self) -> impl Iterator<Item = [Vec3; 2]> + '_ {
        self.polygon_ids().flat_map(|polygon| self.edges_of(polygon, |_| true))
    }

    pub(crate) fn edges_of(
        &self,
        polygon: PolygonId,
        is_near: impl Fn([DVec2; 2]) -> bool + Copy,
    ) -> impl Iterator<Item = [Vec3; 2]> {
        let tile = self.tile(polygon);
        let sides = tile.mesh.sides(polygon.index()).map(|side| side.map(|end| end + tile.corner));
        // Where the tiles end, the land goes on as a grid.
        let leads_on = move |[a, b]: [DVec2; 2]| {
            let beyond = Square::at(a.midpoint(b) - (b - a).perp().normalize_or_zero() * TOLERANCE);
            self.owner(polygon) == LAND && beyond != tile.square && self.slot_of(beyond).is_none()
        };
        let edges = sides
            .filter(move |&side| is_near(side) && !leads_on(side))
            .flat_map(move |side| self.closed_parts(polygon, side));
        let lift = move |end| tile.lift(polygon.index(), end - tile.corner);
        edges.filter(move |&edge| is_near(edge)).map(move |edge| edge.map(lift))
    }

    /// The stretches of a polygon's side that no open portal covers.
    fn closed_parts(&self, polygon: PolygonId, [a, b]: [DVec2; 2]) -> Vec<[DVec2; 2]> {
        let (along, length) = (b - a).normalize_and_length();
        let is_on_side =
            |ends: &[DVec2; 2]| ends.iter().all(|&end| along.perp_dot(end - a).abs() < TOLERANCE);
        let portals = self.portals(polygon).iter().filter(|portal| !self.is_barred(portal.to));
        let on_side = portals.map(|portal| portal.segment()).filter(is_on_side);
        let mut open: Vec<_> = on_side.map(|ends| ends.map(|end| along.dot(end - a))).collect();
        open.retain(|[from, to]| from < to);
        open.lean_sort_by(|a, b| a[0].total_cmp(&b[0]));
        let (mut closed, mut done) = (Vec::new(), 0.0);
        for [from, to] in open.into_iter().chain([[length; 2]]) {
            if from.min(length) - done > TOLERANCE {
                closed.push([done, from.min(length)].map(|distance| a + along * distance));
            }
            done = to.max(done);
        }
        closed
    }
}
