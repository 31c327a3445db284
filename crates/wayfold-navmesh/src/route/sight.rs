//! The corridor under a straight line, which needs no search.

use glam::Vec3Swizzles;

use crate::layer::{Layer, Place, Portal};

/// The most portals that are looked through. Rounding could lead a line round a ring of slivers.
const LONGEST: usize = 4096;

/// Finds the portals on the straight line between two places, and says whether that is the best
/// route: it is if it stays on the navmesh, and on the cheapest ground that there is.
pub(super) fn look(layer: &Layer, [from, to]: [Place; 2], portals: &mut Vec<Portal>) -> bool {
    let (start, goal) = (from.point.xz().as_dvec2(), to.point.xz().as_dvec2());
    let is_passed = |portal: &&Portal| {
        let [right, left] = portal.segment();
        ((goal - start).perp_dot(right - start) < 0.0)
            & ((goal - start).perp_dot(left - start) >= 0.0)
            & ((left - right).perp_dot(goal - right) < 0.0)
    };
    portals.clear();
    let mut polygon = from.polygon;
    while polygon != to.polygon {
        let next = layer.portals(polygon).iter().find(is_passed);
        let is_best = layer.rate(polygon) == layer.least_rate() && portals.len() < LONGEST;
        let Some(portal) = next.filter(|portal| is_best && !layer.is_barred(portal.to)) else {
            return false;
        };
        portals.push(*portal);
        polygon = portal.to;
    }
    layer.rate(polygon) == layer.least_rate() && layer.profile().climb_cost == 0.0
}
