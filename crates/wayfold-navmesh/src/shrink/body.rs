//! Keeps the whole body clear of solids.
//!
//! The body is an upright cylinder whose underside is a cone, with its tip a step above the floor.
//! Margins already keep it from nearly everything, so each face is first checked against the ground
//! that is left. For the few that are still too near, the places where the body would touch them
//! are the section of a Minkowski sum by the floor's plane.

use glam::{DVec3, Vec3Swizzles};

use super::covers::keep_between;
use super::patches::Patch;
use super::window::{Extent, Window};
use crate::agent::Agent;
use crate::plan::{Clipper, Outline, Plane, Region, Vicinity, convex, sides};

/// An overlap that is thinner, in metres, is only a touch.
const TOUCH: f64 = 6e-3;

/// The parts of some regions of a patch where the body touches nothing.
pub(super) fn fit(
    regions: Vec<Region>,
    patch: &Patch,
    window: &Window<'_>,
    agent: &Agent,
    clipper: &mut Clipper,
) -> Vec<Region> {
    if regions.is_empty() || window.is_navmesh || agent.radius <= TOUCH {
        return regions;
    }
    let ground = Vicinity::of(&regions);
    let mut is_cut = false;
    let mut part = Vec::new();
    for floor in patch.facets().map(|facet| &window.floors[facet[0]]) {
        let whole = Extent { rect: ground.rect, ..patch.extent };
        let extent = if patch.is_flat() { whole } else { floor.extent };
        let near = extent.stretched(agent.radius + agent.foot, [agent.step, agent.height]);
        window.solids_in(&near, |solid| {
            if window.patch_of(solid) == Some(patch.index) {
                return;
            }
            part.clone_from(&solid.corners);
            if may_touch(&mut part, &floor.plane, &ground, agent) {
                let mut blocked = touching(&part, &floor.plane, agent);
                if !patch.is_flat() {
                    convex::clip_to(&mut blocked, &convex::grow(&floor.outline, 1e-3));
                }
                is_cut |= blocked.len() >= 3;
                clipper.subtract(&blocked);
            }
        });
    }
    if !is_cut {
        return regions;
    }
    regions.iter().for_each(|region| clipper.add_region(region));
    clipper.finish()
}

/// Cuts a face to the heights of the body, and says whether it is near enough the ground to matter.
fn may_touch(face: &mut Vec<DVec3>, plane: &Plane, ground: &Vicinity<'_>, agent: &Agent) -> bool {
    let slope = plane.slope();
    keep_between(face, plane, [agent.step, agent.height + slope * agent.radius]);
    let rise = face.iter().map(|&corner| plane.clearance(corner) - agent.step).fold(0.0, f64::max);
    let range = (rise / (agent.cone - slope).max(1e-9)).min(agent.radius) - TOUCH;
    range > 0.0 && ground.is_within(&convex::shadow(face), range)
}

/// The points of a plane on which the body touches a face.
fn touching(face: &[DVec3], plane: &Plane, agent: &Agent) -> Outline {
    let mut points = Vec::new();
    // Each pair of a point of the face and a point of the body is one place for the feet. The
    // corners of the section are where such places cross the plane, along an edge of either.
    let mut cross = |a: DVec3, b: DVec3| {
        let (here, there) = (plane.clearance(a), plane.clearance(b));
        if (here > 0.0) != (there > 0.0) {
            points.push(a.lerp(b, here / (here - there)).xz());
        }
    };
    let radius = agent.radius.min((agent.height - agent.step) / agent.cone);
    let hip = agent.step + agent.cone * radius;
    let tip = DVec3::Y * agent.step;
    for pair in sides(&convex::disc(radius)) {
        let [hips, heads] = [hip, agent.height].map(|y| pair.map(|at| DVec3::new(at.x, y, at.y)));
        for [a, b] in sides(face) {
            for [from, to] in [[tip, hips[0]], [hips[0], heads[0]], hips, heads] {
                cross(a - from, a - to);
            }
            for point in [tip, hips[0], heads[0]] {
                cross(a - point, b - point);
            }
        }
    }
    convex::hull(points)
}
