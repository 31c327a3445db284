//! The tick of a member with nowhere to walk: it stands, makes room, or goes back to its spot.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{OVERLAP, Steering, TOUCH};
use crate::crowd::body::{Neighbour, Role};
use crate::crowd::right_of_way::{Priority, give_way};
use crate::ground::Ground;

/// A follower goes back to where it arrived once it has been left alone for this many seconds.
const RETURN_AFTER: f32 = 1.0;

impl Steering<'_, '_> {
    /// `spot` is where the member arrived, if it did. Returns true if the member could not move and
    /// does not know which graph it stands on, which the caller must then look up.
    pub(super) fn rest(&mut self, spot: Option<Vec3>) -> bool {
        let (neighbours, may_yield) = (&self.scratch.neighbours, self.own.role != Role::Unyielding);
        let yielding = give_way(neighbours, Priority::RESTING, Vec2::ZERO).filter(|_| may_yield);
        let undisturbed_for = match yielding {
            Some(_) => 0.0,
            None => RETURN_AFTER.min(self.avoidance.undisturbed_for + self.input.dt),
        };
        let (has_path, push) = (!self.motion.path.is_empty(), yielding.map(|it| it.push));
        *self.avoidance = self.avoidance.at_rest(has_path, push, undisturbed_for);

        let preferred = match (yielding, spot) {
            (Some(it), _) => it.push.heading * self.motion.gait.speed * it.urgency,
            (None, Some(spot)) if undisturbed_for >= RETURN_AFTER => self.velocity_back_to(spot),
            _ => Vec2::ZERO,
        };
        let must_separate = may_yield && neighbours.first().is_some_and(|it| it.gap < OVERLAP);
        if preferred == Vec2::ZERO && !must_separate {
            (self.motion.velocity, self.motion.speed) = (Vec3::ZERO, 0.0);
            return false;
        }
        !self.move_constrained(preferred, None, None) && self.motion.graph.is_none()
    }

    /// A slow walk to `spot`, or zero if the member is there or touches a neighbour on that side.
    fn velocity_back_to(&self, spot: Vec3) -> Vec2 {
        let here = self.motion.point();
        let back = (self.ground.nearest_copy(spot, here) - here).xz();
        let is_clear = |other: &Neighbour<'_>| other.gap > TOUCH || other.toward.dot(back) <= 0.0;
        if back.length() > 0.01 && self.scratch.neighbours.iter().all(is_clear) {
            (back / self.input.dt).clamp_length_max(0.5 * self.motion.gait.speed)
        } else {
            Vec2::ZERO
        }
    }
}
