//! The walk out of an entrance, to a doorstep on the ground.

use glam::{Vec2, Vec3, Vec3Swizzles};
use wayfold_core::{Graph, Limits, LinkKind};
use wayfold_link::{Link, LinkEnd};
use wayfold_waypoint::{Building, Entrance};

use super::Structure;
use super::ground::{Footprint, Ground, Source};

/// What lies no farther than this beyond a rim is part of it, in metres.
const RIM: f32 = 0.02;
/// A doorstep is tried at this many distances, out to this far past the radius of the widest agent.
const TRIES: u32 = 8;
const SPARE: f32 = 0.25;
/// The radius that most agents are within, in metres.
const COMMON_RADIUS: f32 = 0.5;

/// Where an agent that has left an entrance has the most room to turn.
pub(super) struct Doorstep {
    pub(super) feet: Vec3,
    /// From the doorstep to the entrance's waypoint.
    pub(super) link: Link,
}

/// From an entrance's waypoint to just past its rim.
pub(super) fn threshold(building: &Building, entrance: &Entrance) -> [Vec3; 2] {
    [building.graph().position(entrance.node), entrance.rim + entrance.outward * RIM]
}

/// One for the widest agent that fits, and if that lies far out, a near one for common agents.
/// There is none unless walkable ground lies within a step of the rim.
pub(super) fn doorsteps(
    ground: Ground<'_>,
    structure: &Structure,
    entrance: &Entrance,
) -> impl Iterator<Item = Doorstep> {
    let far = doorstep(ground, structure, entrance, ground.gauge.most_radius);
    let is_far = far.as_ref().is_some_and(|far| far.link.limits.width > 6.0 * COMMON_RADIUS);
    let near = is_far.then(|| doorstep(ground, structure, entrance, COMMON_RADIUS)).flatten();
    far.into_iter().chain(near)
}

fn doorstep(
    ground: Ground<'_>,
    structure: &Structure,
    entrance: &Entrance,
    radius: f32,
) -> Option<Doorstep> {
    let (rim, outward) = (entrance.rim.xz(), entrance.outward.xz());
    let step = ground.rise(entrance.rim + entrance.outward * RIM)?;
    let most = (0.5 * entrance.limits.width).min(radius);
    let ends @ [waypoint, _] = threshold(&structure.building, entrance);
    let threshold = ends.map(Vec3::xz);
    let counts = |print: &Footprint| counts(print, structure, entrance, threshold);
    let inside = ground.measure_among(threshold, most, |print| match print.source {
        Source::Solid(id) if id == structure.id => {
            entrance.limits.width.is_infinite() && counts(print)
        }
        Source::Shore => false,
        _ => counts(print),
    })?;

    let tried = (1..=TRIES).filter_map(|at| {
        let at = rim + outward * ((most + SPARE) * at as f32 / TRIES as f32).max(2.0 * RIM);
        let (feet, mut limits) =
            (ground.feet(at)?, ground.measure_among([threshold[1], at], most, counts)?);
        limits.width = limits.width.min(2.0 * ground.clearance(at, most + SPARE));
        Some((feet, limits))
    });
    let (feet, outside) = tried.min_by(|a, b| b.1.width.total_cmp(&a.1.width))?;
    if outside.width < 2.0 * ground.gauge.least_radius.min(most) {
        return None;
    }

    let mut limits = entrance.limits.and(outside);
    limits = limits.and(Limits::new(inside.width, inside.headroom, step, 0.0));
    let kind = if entrance.door.is_some() { LinkKind::Door } else { LinkKind::Walk };
    // The leaf is short of the rim. A door's link must span it, for the game to open it in time.
    let is_straight = outward.perp_dot(waypoint.xz() - rim).abs() < 0.01;
    let end = if kind == LinkKind::Door && is_straight { waypoint } else { entrance.rim };
    let mut link = Link::new(kind, feet, LinkEnd::Via(structure.id, entrance.node, end));
    (link.name, link.gate) = (entrance.door.clone(), entrance.door.clone());
    Some(Doorstep { feet, link: link.with_limits(limits) })
}

/// An entrance's limits already allow for all of its own building that lies behind the rim, from
/// which a walk straight out only draws away. That leaves out its stairs, and the water under it.
fn counts(
    print: &Footprint,
    structure: &Structure,
    entrance: &Entrance,
    threshold: [Vec2; 2],
) -> bool {
    let (rim, outward) = (entrance.rim.xz(), entrance.outward.xz());
    let is_ahead = || print.outline.corners().iter().any(|&at| (at - rim).dot(outward) > RIM);
    let is_passed = || print.outline.distance(threshold) < RIM;
    match print.source {
        // Where nobody has measured the entrance, the walls beside it still narrow it.
        Source::Solid(id) if id == structure.id => {
            is_ahead() || entrance.limits.width.is_infinite() && print.is_wall() && !is_passed()
        }
        Source::Door(id) if id == structure.id => {
            if is_passed() {
                entrance.door.is_none()
            } else {
                is_ahead()
            }
        }
        Source::Shore => is_ahead(),
        _ => true,
    }
}
