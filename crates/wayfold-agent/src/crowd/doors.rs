//! Admits followers to door links, in one direction at a time.

use glam::{DVec3, Vec2, Vec3Swizzles};

use super::Member;

/// What remains of a follower's walk through a door.
#[derive(Clone, Copy, Debug)]
struct Transit {
    ends: [DVec3; 2],
    radius: f32,
}

/// Nobody turns back on a link, so two followers who met in a door could never part. One doorway
/// may have several links, so conflicts are found by position and not by the link's id.
#[derive(Clone, Debug, Default)]
pub(super) struct Doors {
    transits: Vec<Transit>,
    /// The indices of the members that stand at a door.
    waiting: Vec<usize>,
}

impl Doors {
    /// Records a member for this tick, if it is in a door or stands at one.
    pub(super) fn register(&mut self, index: usize, member: &Member) {
        let motion = &member.follower.motion;
        if motion.is_in_door() {
            self.transits.push(Transit::of(member, motion.path.next));
        } else if motion.is_at_door() {
            self.waiting.push(index);
        }
    }

    /// Lets in each waiting member that would meet nobody head-on, and clears the records.
    pub(super) fn admit(&mut self, members: &mut [Member]) {
        for index in self.waiting.drain(..) {
            let member = &mut members[index];
            let own = Transit::of(member, member.follower.motion.path.next + 1);
            if !self.transits.iter().any(|other| own.meets_head_on(other)) {
                member.follower.motion.enter_link();
                self.transits.push(own);
            }
        }
        self.transits.clear();
    }
}

impl Transit {
    /// The walk from a member's position to the corner of its path at which the door ends.
    fn of(member: &Member, end: usize) -> Self {
        let motion = &member.follower.motion;
        Self { ends: [motion.position, motion.path.corners[end].point], radius: member.size()[0] }
    }

    fn meets_head_on(&self, other: &Self) -> bool {
        let relative = |point: DVec3| (point - self.ends[0]).xz().as_vec2();
        let (own, theirs) = (self.ends.map(relative), other.ends.map(relative));
        let is_near = |point: Vec2, [from, to]: [Vec2; 2]| {
            let fraction = (point - from).dot(to - from) / from.distance_squared(to).max(1e-12);
            point.distance(from.lerp(to, fraction.clamp(0.0, 1.0))) < self.radius + other.radius
        };
        let is_opposed = own[1].dot(theirs[1] - theirs[0]) < 0.0;
        let is_same_floor = (self.ends[0].y - other.ends[1].y).abs() < 1.0;
        is_opposed
            && is_same_floor
            && (own.iter().any(|&end| is_near(end, theirs))
                || theirs.iter().any(|&end| is_near(end, own)))
    }
}
