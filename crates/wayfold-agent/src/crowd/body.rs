//! What followers see of each other. All read the same picture of the last tick, so neither their
//! order nor their threads show in the result.

use glam::{DVec3, Vec2, Vec3, Vec3Swizzles};
use wayfold_core::{Bounds, Random};
use wayfold_query::World;

use super::Member;
use super::neighbours::Neighbours;
use super::queue::Turn;
use super::way::Press;
use crate::{FollowerId, Trees};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// It takes half of the avoiding.
    Walking,
    /// It has nowhere to go, and moves only when it is pressed.
    Resting,
    /// It never gives way.
    Firm,
    /// It is on a link other than a door, or has no size yet. Nobody avoids it.
    Absent,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Body {
    pub(super) id: FollowerId,
    pub(super) position: DVec3,
    pub(super) velocity: Vec2,
    pub(super) radius: f32,
    pub(super) height: f32,
    pub(super) role: Role,
    pub(super) press: Option<Press>,
    pub(super) turn: Option<Turn>,
    /// From its position to the goal that it has arrived at.
    pub(super) goal: Option<Vec2>,
    /// Its gait's.
    pub(super) speed: f32,
    /// Whether the planner or the doors must hear of it.
    pub(super) needs_turn: bool,
}

impl Body {
    /// Holds a place until [`Self::of`] fills it.
    pub(super) const BLANK: Self = Self {
        id: FollowerId(0),
        position: DVec3::ZERO,
        velocity: Vec2::ZERO,
        radius: 0.0,
        height: 0.0,
        role: Role::Absent,
        press: None,
        turn: None,
        goal: None,
        speed: 0.0,
        needs_turn: false,
    };

    pub(super) fn of(member: &Member) -> Self {
        let (motion, [radius, height]) = (&member.follower.motion, member.size());
        let role = match motion.passage {
            _ if member.follower.walker.is_none() => Role::Absent,
            Some(_) if !motion.is_in_door() => Role::Absent,
            _ if !motion.gait.gives_way => Role::Firm,
            _ if motion.track.is_empty() => Role::Resting,
            _ => Role::Walking,
        };
        let goal =
            member.follower.errand.rest.map(|[_, end]| (end - motion.position).xz().as_vec2());
        let (id, press) = (member.id, member.manners.press);
        let (position, velocity) = (motion.position, motion.velocity.xz());
        let needs_turn = member.follower.wants_plan() || motion.is_in_door() || motion.is_at_link();
        let turn = Turn::of(motion, member.manners.is_off_a_link());
        let speed = motion.gait.speed;
        Self { id, position, velocity, radius, height, role, press, turn, goal, speed, needs_turn }
    }
}

/// Another body, as seen from a follower.
#[derive(Clone, Copy, Debug)]
pub(super) struct Neighbour<'a> {
    pub(super) body: &'a Body,
    pub(super) offset: Vec2,
    /// A unit vector, even if the two are in one place.
    pub(super) toward: Vec2,
    /// The sum of the two radii.
    pub(super) reach: f32,
    /// Below 0 if they overlap.
    pub(super) gap: f32,
}

/// All that a tick reads.
pub(super) struct Scene<'a> {
    pub(super) world: &'a World,
    pub(super) bodies: &'a [Body],
    pub(super) neighbours: &'a Neighbours,
    pub(super) trees: &'a Trees,
    /// The largest radius.
    pub(super) widest: f32,
    pub(super) clock: u64,
    pub(super) dt: f32,
}

impl<'a> Scene<'a> {
    /// Visits a position, and those of its copies beyond a seam that are within `range` of the world.
    pub(super) fn copies(&self, position: DVec3, range: f32, mut visit: impl FnMut(DVec3)) {
        match self.world.terrain().filter(|terrain| terrain.wrap() != Default::default()) {
            Some(terrain) => terrain
                .shifts(Bounds::around([position.as_vec3()]).grown(range))
                .for_each(|shift| visit(position + shift.as_dvec3())),
            None => visit(position),
        }
    }

    /// Lists the bodies on the same floor with a gap of less than `within`, nearest first.
    pub(super) fn gather(&self, own: &Body, within: f32, found: &mut Vec<Neighbour<'a>>) {
        found.clear();
        // The grid has positions only to the nearest `f32`.
        let rounding = own.position.xz().abs().max_element() as f32 * 4.0 * f32::EPSILON;
        let range = own.radius + self.widest + within + rounding;
        self.copies(own.position, range, |position| {
            self.neighbours.near(position.xz().as_vec2(), range, |index| {
                let body = &self.bodies[index];
                let offset: Vec3 = (body.position - position).as_vec3();
                let (distance, reach) = (offset.xz().length(), own.radius + body.radius);
                let is_level = offset.y < own.height && -offset.y < body.height;
                if is_level && distance - reach < within && body.id != own.id {
                    let offset = offset.xz();
                    let toward = if distance > 1e-6 { offset / distance } else { apart(own, body) };
                    found.push(Neighbour { body, offset, toward, reach, gap: distance - reach });
                }
            });
        });
        found.sort_unstable_by(|a, b| a.gap.total_cmp(&b.gap).then(a.body.id.cmp(&b.body.id)));
    }
}

/// A direction for two in one place, which each of them sees as the other's opposite.
fn apart(own: &Body, other: &Body) -> Vec2 {
    let mut random = Random::new(own.id.0.wrapping_add(other.id.0));
    let direction = Vec2::new(random.between(-1.0, 1.0), random.between(-1.0, 1.0));
    direction.normalize_or(Vec2::X) * if own.id < other.id { 1.0 } else { -1.0 }
}
