//! What stands beside a straight walk that is on no navmesh: a road, an edge or a link.

use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};
use wayfold_core::{GateId, OrientedBox, Profile};

use super::{LAND, Scenery};
use crate::agent::Agent;
use crate::plan::{Outline, Plane, Rect, area, convex, crossing, nearest_on, sides};

/// An overlap that is thinner, in metres, is only a touch.
const TOUCH: f64 = 0.005;

/// The plan of the part of a solid that is between a walker's knees and its head.
#[derive(Clone, Debug)]
pub struct Shadow {
    /// Whose the solid is.
    pub owner: u32,
    outline: Outline,
    /// How wide the body is, at most, where the solid is highest. Stairs rise into its cone.
    range: f64,
}

impl Shadow {
    /// The corners of the plan, which is convex, and may be a line.
    pub fn corners(&self) -> &[DVec2] {
        &self.outline
    }

    /// The point of the plan that is nearest to another.
    pub fn nearest(&self, point: DVec2) -> DVec2 {
        if area(&self.outline) > 1e-9 {
            return convex::nearest(&self.outline, point);
        }
        let on_sides = sides(&self.outline).map(|side| nearest_on(side, point));
        on_sides
            .min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point)))
            .unwrap_or(point)
    }

    /// How near a walk comes, seen from above.
    pub fn distance(&self, walk: [DVec2; 2]) -> f64 {
        if sides(&self.outline).any(|side| crossing(side, walk).is_some()) {
            return 0.0;
        }
        let from_ends = walk.map(|end| self.nearest(end).distance(end));
        let from_corners = self.outline.iter().map(|&at| nearest_on(walk, at).distance(at));
        from_corners.fold(from_ends[0].min(from_ends[1]), f64::min)
    }

    /// Whether a body of this radius runs into it on a walk.
    pub fn stops(&self, walk: [DVec2; 2], radius: f32) -> bool {
        self.distance(walk) <= (f64::from(radius).min(self.range) - TOUCH).max(0.0)
    }
}

/// The floor that a walk is taken to have: level from side to side.
fn plane_of(line: [Vec3; 2]) -> Plane {
    let [from, to] = line.map(|end| end.as_dvec3());
    let along = (to - from).xz();
    let gradient = along * ((to.y - from.y) / along.length_squared().max(1e-2));
    Plane { gradient, base: from.y - gradient.dot(from.xz()) }
}

impl Scenery<'_> {
    /// The shadows of the solids that are within `range` of a walk, and perhaps of others.
    pub fn shadows(&self, line: [Vec3; 2], range: f32, profile: &Profile) -> Vec<Shadow> {
        let Ok(agent) = Agent::new(profile) else { return Vec::new() };
        let (plane, rect) =
            (plane_of(line), Rect::around(line.map(|end| end.xz().as_dvec2())).grown(range.into()));
        let [low, high] = [line[0].y.min(line[1].y), line[0].y.max(line[1].y)].map(f64::from);
        let abreast = |corners: &[DVec3]| {
            let mut part = corners.to_vec();
            convex::clip(&mut part, |corner| plane.clearance(corner) - agent.step);
            convex::clip(&mut part, |corner| agent.height - plane.clearance(corner));
            convex::clip(&mut part, |corner| corner.y - low - agent.step);
            convex::clip(&mut part, |corner| high + agent.height - corner.y);
            part
        };
        let mut shadows = Vec::new();
        let mut cast = |owner, part: Vec<DVec3>, plan: fn(&[DVec3]) -> Outline| {
            let rise =
                part.iter().map(|&corner| plane.clearance(corner) - agent.step).fold(0.0, f64::max);
            let range = if rise + agent.step > agent.height - TOUCH {
                f64::INFINITY
            } else {
                rise / agent.cone
            };
            shadows.extend(Some(plan(&part)).filter(|it| !it.is_empty()).map(|outline| Shadow {
                owner,
                outline,
                range,
            }));
        };
        for part in self.parts.iter().filter(|part| part.floors.baked.shrunk_by.is_none()) {
            part.floors
                .faces_near(rect)
                .for_each(|face| cast(part.owner, abreast(face.corners()), convex::shadow));
        }
        for solid in self.boxes.iter().filter(|solid| rect.meets(&Rect::under(solid.bounds()))) {
            let corners = solid.corners().map(|corner| corner.as_dvec3());
            let faces =
                OrientedBox::FACES.iter().flat_map(|face| abreast(&face.map(|at| corners[at])));
            cast(LAND, faces.collect(), |points| {
                convex::hull(points.iter().map(|at| at.xz()).collect())
            });
        }
        shadows
    }

    /// The gate of each door that a walker passes through.
    pub fn doors_across(&self, line: [Vec3; 2], profile: &Profile) -> Vec<GateId> {
        let Ok(agent) = Agent::new(profile) else { return Vec::new() };
        let walk = line.map(|end| end.xz().as_dvec2());
        let passed = self.doorways(Rect::around(walk).grown(agent.radius)).filter(|door| {
            let floor =
                |share: f64| f64::from(line[0].y) + f64::from(line[1].y - line[0].y) * share;
            crossing(walk, door.widened(agent.radius).ends)
                .is_some_and(|share| door.bars(floor(share), &agent))
        });
        passed.map(|door| door.gate).collect()
    }
}
