//! Keeps the whole body clear of solids.
//!
//! The body is an upright cylinder whose underside is a cone, with its tip a step above the floor.
//! Margins already keep it from nearly everything, so each face is first checked against the ground
//! that is left. For the few that are still too near, the places where the body would touch them
//! are the section of a Minkowski sum by the floor's plane.

use std::cell::LazyCell;

use glam::{DVec3, Vec3Swizzles};

use super::covers::keep_between;
use super::patches::Patch;
use super::window::{Extent, Window};
use crate::agent::Agent;
use crate::plan::{Clipper, Outline, Plane, Region, Vicinity, area, convex, sides};

/// An overlap that is thinner, in metres, is only a touch.
const TOUCH: f64 = 6e-3;

/// The parts of some regions of a patch where the body touches nothing.
pub(super) fn fit(
    mut regions: Vec<Region>,
    patch: &Patch,
    window: &Window,
    agent: &Agent,
    clipper: &mut Clipper,
) -> Vec<Region> {
    regions.retain(|region| !region.is_hairline());
    if regions.is_empty() || agent.radius <= TOUCH {
        return regions;
    }
    let (ground, body) = (Vicinity::of(&regions), Body::of(agent));
    let (mut cuts, mut part) = (Vec::new(), Vec::new());
    for floor in patch.facets().map(|facet| &window.floors[facet[0]]) {
        let whole = Extent { rect: ground.rect, ..patch.extent };
        let extent = if patch.is_flat() { whole } else { floor.extent };
        let near = extent.stretched(agent.radius + agent.foot, [agent.step, agent.height]);
        // The ground that this plane is the floor of, unless that is all of it.
        let facet = LazyCell::new(|| {
            let outline = (!patch.is_flat()).then(|| convex::grow(&floor.outline, 1e-3));
            (outline.as_ref().is_none_or(|outline| ground.overlaps(outline)), outline)
        });
        window.solids_in(&near, |solid| {
            if solid.is_thin || window.patch_of(solid) == Some(patch.index) || !facet.0 {
                return;
            }
            part.clone_from(&solid.corners);
            let Some(range) = range(&mut part, &floor.plane, agent) else { return };
            let plan = convex::shadow(&part);
            let is_near = |outline: &Outline| convex::are_within(outline, &plan, range);
            if facet.1.as_ref().is_none_or(is_near) && ground.is_within(&plan, range) {
                let mut cut = body.touching(&part, &floor.plane);
                facet.1.iter().for_each(|outline| convex::clip_to(&mut cut, outline));
                cuts.extend((area(&cut) > 1e-8 && ground.overlaps(&cut)).then_some(cut));
            }
        });
    }
    if cuts.is_empty() {
        return regions;
    }
    regions.iter().for_each(|region| clipper.add_region(region));
    clipper.finish_without(cuts.iter().collect())
}

/// Cuts a face to the heights of the body, and says from how far off the body could touch it.
fn range(face: &mut Vec<DVec3>, plane: &Plane, agent: &Agent) -> Option<f64> {
    let slope = plane.slope();
    keep_between(face, plane, [agent.step, agent.height + slope * agent.radius]);
    let rise = face.iter().map(|&corner| plane.clearance(corner) - agent.step).fold(0.0, f64::max);
    let range = (rise / (agent.cone - slope).max(1e-9)).min(agent.radius) - TOUCH;
    (range > 0.0).then_some(range)
}

/// A polyhedron that holds the body, measured from the feet.
struct Body {
    corners: Vec<DVec3>,
    edges: Vec<[DVec3; 2]>,
}

impl Body {
    fn of(agent: &Agent) -> Self {
        let radius = agent.radius.min((agent.height - agent.step) / agent.cone);
        let (tip, hip) = (DVec3::Y * agent.step, agent.step + agent.cone * radius);
        let mut body = Self { corners: vec![tip], edges: Vec::new() };
        for pair in sides(&convex::disc(radius)) {
            let [hips, heads] =
                [hip, agent.height].map(|y| pair.map(|at| DVec3::new(at.x, y, at.y)));
            body.corners.extend([hips[0], heads[0]]);
            body.edges.extend([[tip, hips[0]], [hips[0], heads[0]], hips, heads]);
        }
        body
    }

    /// The points of a plane on which the body touches a face.
    fn touching(&self, face: &[DVec3], plane: &Plane) -> Outline {
        let mut points = Vec::new();
        // Each pair of a point of the face and a point of the body is one place for the feet. The
        // corners of the section are where such places cross the plane, along an edge of either.
        let mut cross = |a: DVec3, b: DVec3| {
            let (here, there) = (plane.clearance(a), plane.clearance(b));
            if (here > 0.0) != (there > 0.0) {
                points.push(a.lerp(b, here / (here - there)).xz());
            }
        };
        for [a, b] in sides(face) {
            self.edges.iter().for_each(|&[from, to]| cross(a - from, a - to));
            self.corners.iter().for_each(|&corner| cross(a - corner, b - corner));
        }
        convex::hull(points)
    }
}
