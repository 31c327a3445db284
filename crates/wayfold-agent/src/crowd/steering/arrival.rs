//! Lets a member arrive short of a goal that a tree or other followers occupy.

use super::{Steering, TOUCH};
use crate::avoid::Disc;
use crate::crowd::body::Neighbour;

/// The share of the ground that those who have gathered cover.
const PACKING: f32 = 0.8;

/// A member that cannot work its way any farther in for this many seconds is as near as it can get.
const GIVE_UP_AFTER: f32 = 1.9;

impl Steering<'_> {
    /// Whether the member has come up against something that occupies its goal. Among others with that goal it
    /// works its way in until it is within the circle that they would fill, and on the goal's side of any wall.
    pub(super) fn is_goal_taken(&mut self, has_range: bool) -> bool {
        let Some(goal) = self.motion.offset_to_near_goal() else { return false };
        // A tree on the goal is not walked round.
        let covers_goal = |disc: &Disc| disc.offset.distance(goal) < disc.radius_sum + 0.03;
        if self.scratch.discs.iter().any(|disc| covers_goal(disc) && disc.gap() < TOUCH) {
            return true;
        }
        let (bodies, radius) = (self.input.bodies, self.own.radius);
        let has_arrived_there = |other: &Neighbour| {
            bodies[other.index].arrival.is_some_and(|[theirs, _]| {
                goal.distance(other.offset + theirs) < other.radius_sum - 0.02
            })
        };
        let Some(fellow) =
            self.intent.contacts.iter().find(|other| other.gap < TOUCH && has_arrived_there(other))
        else {
            self.scratch.ahead.retain(|other| !has_arrived_there(other));
            return false;
        };
        let gathered = self.input.gatherings.at_goal_of(&bodies[fellow.index]) + radius * radius;
        let is_within = match has_range {
            true => self.own.stalled_for >= self.motion.gait.patience.min(2.0 * GIVE_UP_AFTER),
            false => {
                goal.length() <= (gathered / PACKING).sqrt() + TOUCH
                    || self.avoidance.held_for >= GIVE_UP_AFTER
            }
        };
        self.scratch.ahead.retain(|other| !has_arrived_there(other));
        // The goal itself may be nearer to a wall than the member can stand.
        is_within
            && self.motion.path.first_door.is_none()
            && !self.narrows.lie_before_goal(self.motion, radius)
            && self.motion.can_step(
                &mut self.ground,
                goal.clamp_length_max((goal.length() - radius).max(0.0)),
            )
    }
}
