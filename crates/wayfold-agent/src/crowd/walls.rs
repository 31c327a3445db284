//! The walls around a member, kept while it stays near where they were listed.

use glam::{Vec2, Vec3, Vec3Swizzles};
use wayfold_core::GraphId;

use crate::avoid::HalfPlane;
use crate::ground::WorldGround;
use crate::motion::Motion;
use crate::save::check_sane;

/// How far a member may move before its walls are listed again, in metres.
const KEPT_WITHIN: f32 = 0.8;

/// A follower slides along a wall this many metres off it, so that rounding never refuses the step.
const SKIN: f32 = 0.004;

/// One that is less far behind an edge of the navmesh, in metres, is on it. A door is thicker.
const BEHIND: f32 = 0.015;

/// Where walls were listed: on which graph, at which point, and how far around.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Anchor {
    graph: GraphId,
    point: Vec3,
    range: f32,
}

wayfold_core::internal::store_fields!(Anchor { graph, point, range }, |it: &Self| {
    check_sane("the place of some walls", it.point.extend(it.range).to_array())
});

#[derive(Clone, Debug, Default)]
pub(super) struct Walls {
    pub(super) anchor: Option<Anchor>,
    /// Each with how far the member's middle keeps from it. They follow from the anchor, and are not saved.
    lines: Vec<([Vec2; 2], f32)>,
    /// The [serial](crate::Follower::ground_serial) of the ground that those are of.
    serial: Option<u32>,
}

impl Walls {
    pub(super) fn at(anchor: Option<Anchor>) -> Self {
        Self { anchor, ..Self::default() }
    }

    /// Adds a constraint for each wall that the member could touch in a tick, on its way toward `wish`.
    pub(super) fn constrain(
        &mut self,
        (ground, serial): (&WorldGround<'_>, u32),
        motion: &Motion,
        wish: Vec2,
        dt: f32,
        planes: &mut Vec<HalfPlane>,
    ) {
        let (point, reach) = (motion.point(), motion.gait.speed * dt + SKIN);
        let Some(graph) = ground.graph(motion.graph, point) else { return };
        let is_good =
            |it: &Anchor| it.graph == graph && it.point.distance(point) + reach <= it.range;
        let kept = self.anchor.filter(is_good);
        let anchor = *self.anchor.insert(kept.unwrap_or(Anchor {
            graph,
            point,
            range: reach + KEPT_WITHIN,
        }));
        if self.serial.replace(serial) != Some(serial) || kept.is_none() {
            self.lines.clear();
            ground.walker.edges_near(graph, anchor.point, anchor.range, |ends, room| {
                self.lines.push((ends, room));
            });
        }
        let seen = self.lines.iter().map(|&(ends, room)| (ends.map(|end| end - point.xz()), room));
        planes.extend(
            seen.filter_map(|(ends, room)| barrier(ends, room, reach, wish))
                .map(|(toward, gap)| HalfPlane::limit_approach(toward, gap - SKIN, dt)),
        );
    }
}

/// The direction and the distance of a line that keeps a member at the origin off a wall, if that is in reach.
fn barrier([from, to]: [Vec2; 2], room: f32, reach: f32, wish: Vec2) -> Option<(Vec2, f32)> {
    let fraction = -from.dot(to - from) / from.distance_squared(to).max(1e-12);
    let (toward, distance) = from.lerp(to, fraction.clamp(0.0, 1.0)).normalize_and_length();
    if distance - room > reach {
        return None;
    } else if room > 0.0 {
        return Some((toward, distance - room));
    }
    let outward = -(to - from).try_normalize()?.perp();
    let depth = from.dot(outward);
    if (0.0..=1.0).contains(&fraction) {
        return (depth > -BEHIND).then_some((outward, depth));
    }
    // Past an end, the edge's own line serves as well as the one through that end.
    let excess = |(toward, gap): (Vec2, f32)| wish.normalize_or_zero().dot(toward) * reach - gap;
    let lines = [(outward, depth), (toward, distance)];
    (depth > -SKIN)
        .then(|| lines[usize::from(distance > 1e-4 && excess(lines[1]) < excess(lines[0]))])
}
