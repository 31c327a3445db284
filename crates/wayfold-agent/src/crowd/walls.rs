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

/// Two edges run straight on if the sine of the turn between them is less.
const STRAIGHT: f32 = 0.05;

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

#[derive(Clone, Copy, Debug)]
struct Wall {
    ends: [Vec2; 2],
    /// How far the member's middle keeps from it. Where that is 0, the ground lies toward its `perp`.
    room: f32,
    joints: [Joint; 2],
}

impl Wall {
    fn outward(&self) -> Vec2 {
        (self.ends[0] - self.ends[1]).normalize_or_zero().perp()
    }
}

/// How an edge of the navmesh goes on at one of its ends.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Joint {
    /// The next is out of range.
    Unknown,
    /// The next goes straight on, or turns inward. A member that slides along must not catch on this end.
    Flush,
    /// The ground leads round it, to an edge that faces this way.
    Corner(Vec2),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Walls {
    pub(super) anchor: Option<Anchor>,
    /// They follow from the anchor, and are not saved.
    lines: Vec<Wall>,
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
                self.lines.push(Wall { ends, room, joints: [Joint::Unknown; 2] });
            });
            find_joints(&mut self.lines);
        }
        let seen = self
            .lines
            .iter()
            .map(|&wall| Wall { ends: wall.ends.map(|end| end - point.xz()), ..wall });
        planes.extend(
            seen.filter_map(|wall| barrier(wall, reach, wish))
                .map(|(toward, gap)| HalfPlane::limit_approach(toward, gap - SKIN, dt)),
        );
    }
}

fn find_joints(walls: &mut [Wall]) {
    for first in 0..walls.len() {
        for second in 0..walls.len() {
            let (a, b) = (&walls[first], &walls[second]);
            if a.room == 0.0
                && first != second
                && a.ends[1].distance_squared(b.ends[0]) < SKIN * SKIN
            {
                let (a, b) = (a.outward(), b.outward());
                let is_flush = a.perp_dot(b) > -STRAIGHT && a.dot(b) > -0.9;
                [walls[first].joints[1], walls[second].joints[0]] =
                    if is_flush { [Joint::Flush; 2] } else { [b, a].map(Joint::Corner) };
            }
        }
    }
}

/// The direction and the distance of a line that keeps a member at the origin off a wall, if that is in reach.
fn barrier(wall: Wall, reach: f32, wish: Vec2) -> Option<(Vec2, f32)> {
    let Wall { ends: ends @ [from, to], room, joints } = wall;
    let fraction = -from.dot(to - from) / from.distance_squared(to).max(1e-12);
    let (toward, distance) = from.lerp(to, fraction.clamp(0.0, 1.0)).normalize_and_length();
    if distance - room > reach {
        return None;
    } else if room > 0.0 {
        return Some((toward, distance - room));
    }
    let (outward, end) = (wall.outward(), usize::from(fraction > 0.5));
    let depth = from.dot(outward);
    if let Joint::Corner(other) = joints[end]
        && ends[end].length() < 2.0 * SKIN
    {
        // At the very corner both edges would pin it. Either one that it is in front of keeps it on the ground.
        let rank = |outward: Vec2| (ends[end].dot(outward) < -0.1 * SKIN, wish.dot(outward));
        return (rank(outward) <= rank(other)).then_some((outward, depth));
    } else if (0.0..=1.0).contains(&fraction) {
        return (depth > -BEHIND).then_some((outward, depth));
    }
    // Past a corner, the edge's own line serves as well as the one through that corner.
    let excess = |(toward, gap): (Vec2, f32)| wish.normalize_or_zero().dot(toward) * reach - gap;
    let lines = [(outward, depth), (toward, distance)];
    let is_corner = joints[end] != Joint::Flush && distance > 1e-4;
    (depth > -SKIN).then(|| lines[usize::from(is_corner && excess(lines[1]) < excess(lines[0]))])
}
