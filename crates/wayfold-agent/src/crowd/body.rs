//! What the members of a crowd see of each other. All read the same copy, made as the tick began,
//! so neither their order nor their threads show in the result.

use glam::{DVec3, Vec2, Vec3, Vec3Swizzles};
use wayfold_core::{Bounds, Random};
use wayfold_query::World;

use super::Member;
use super::grid::ProximityGrid;
use super::queue::QueueState;
use super::right_of_way::Push;
use crate::{FollowerId, Trees};

/// A member's part in avoidance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// The member has a path, and does half of the avoiding when it meets another that has one.
    Walking,
    /// The member has nowhere to go, and moves only to make room.
    Resting,
    /// The member never gives way, like the player or a sentry.
    Unyielding,
    /// The member is on a link other than a door, or has no size yet. It avoids nobody, and nobody
    /// avoids it.
    Ignored,
}

/// The state of a member that others may read during a tick.
#[derive(Clone, Copy, Debug)]
pub(super) struct Body {
    pub(super) id: FollowerId,
    pub(super) position: DVec3,
    pub(super) velocity: Vec2,
    pub(super) radius: f32,
    pub(super) height: f32,
    pub(super) role: Role,
    pub(super) push: Option<Push>,
    pub(super) queue: Option<QueueState>,
    /// If the member has arrived, the offset from its position to its goal.
    pub(super) arrived_goal: Option<Vec2>,
    /// The speed of the member's gait.
    pub(super) max_speed: f32,
    /// Whether the member may have business with the planner or the doors. If not, the crowd need
    /// not bring the member itself into the cache to find out.
    pub(super) has_request: bool,
}

impl Body {
    /// Fills a new slot until [`Self::of`] overwrites it.
    pub(super) const PLACEHOLDER: Self = Self {
        id: FollowerId(0),
        position: DVec3::ZERO,
        velocity: Vec2::ZERO,
        radius: 0.0,
        height: 0.0,
        role: Role::Ignored,
        push: None,
        queue: None,
        arrived_goal: None,
        max_speed: 0.0,
        has_request: false,
    };

    pub(super) fn of(member: &Member) -> Self {
        let (follower, [radius, height]) = (&member.follower, member.size());
        let (motion, arrival) = (&follower.motion, follower.navigator.arrival.as_ref());
        let role = match motion.on_link {
            _ if follower.walker.is_none() => Role::Ignored,
            Some(_) if !motion.is_in_door() => Role::Ignored,
            _ if !motion.gait.gives_way => Role::Unyielding,
            _ if motion.path.is_empty() => Role::Resting,
            _ => Role::Walking,
        };
        Self {
            id: member.id,
            position: motion.position,
            velocity: motion.velocity.xz(),
            radius,
            height,
            role,
            push: member.avoidance.push,
            queue: QueueState::of(motion, member.avoidance.is_leaving_link()),
            arrived_goal: arrival.map(|it| (it.path_end - motion.position).xz().as_vec2()),
            max_speed: motion.gait.speed,
            has_request: follower.wants_plan() || motion.is_in_door() || motion.is_at_link(),
        }
    }
}

/// Another member's body, relative to the member that is being steered.
#[derive(Clone, Copy, Debug)]
pub(super) struct Neighbour<'a> {
    pub(super) body: &'a Body,
    /// From the member's centre to the neighbour's.
    pub(super) offset: Vec2,
    /// The offset as a unit vector. There is one even if the two centres coincide.
    pub(super) toward: Vec2,
    pub(super) radius_sum: f32,
    /// The metres between the two rims, below 0 if they overlap.
    pub(super) gap: f32,
}

/// The read-only data that all members share during a tick.
pub(super) struct TickInput<'a> {
    pub(super) world: &'a World,
    pub(super) bodies: &'a [Body],
    pub(super) grid: &'a ProximityGrid,
    pub(super) trees: &'a Trees,
    /// The largest radius of any body.
    pub(super) max_radius: f32,
    /// How many ticks have passed.
    pub(super) clock: u64,
    pub(super) dt: f32,
}

impl<'a> TickInput<'a> {
    /// Visits a position, and its copies across a seam that are within `range` of the world.
    pub(super) fn for_each_copy(&self, position: DVec3, range: f32, mut visit: impl FnMut(DVec3)) {
        match self.world.terrain().filter(|terrain| terrain.wrap() != Default::default()) {
            Some(terrain) => terrain
                .shifts(Bounds::around([position.as_vec3()]).grown(range))
                .for_each(|shift| visit(position + shift.as_dvec3())),
            None => visit(position),
        }
    }

    /// Lists the bodies that overlap `own` in height with a gap below `max_gap`, nearest first.
    pub(super) fn find_neighbours(&self, own: &Body, max_gap: f32, found: &mut Vec<Neighbour<'a>>) {
        found.clear();
        // The grid has positions only to the nearest `f32`.
        let rounding = own.position.xz().abs().max_element() as f32 * 4.0 * f32::EPSILON;
        let range = own.radius + self.max_radius + max_gap + rounding;
        self.for_each_copy(own.position, range, |position| {
            self.grid.near(position.xz().as_vec2(), range, |index| {
                let body = &self.bodies[index];
                let offset: Vec3 = (body.position - position).as_vec3();
                let (distance, radius_sum) = (offset.xz().length(), own.radius + body.radius);
                let is_level = offset.y < own.height && -offset.y < body.height;
                let (offset, gap) = (offset.xz(), distance - radius_sum);
                if is_level && gap < max_gap && body.id != own.id {
                    let toward =
                        if distance > 1e-6 { offset / distance } else { tie_break(own, body) };
                    found.push(Neighbour { body, offset, toward, radius_sum, gap });
                }
            });
        });
        found.sort_unstable_by(|a, b| a.gap.total_cmp(&b.gap).then(a.body.id.cmp(&b.body.id)));
    }
}

/// A direction between two bodies at the same point. Swapping them gives the opposite direction.
fn tie_break(own: &Body, other: &Body) -> Vec2 {
    let mut random = Random::new(own.id.0.wrapping_add(other.id.0));
    let direction = Vec2::new(random.between(-1.0, 1.0), random.between(-1.0, 1.0));
    direction.normalize_or(Vec2::X) * if own.id < other.id { 1.0 } else { -1.0 }
}
