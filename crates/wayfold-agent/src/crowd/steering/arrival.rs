//! Lets a member arrive short of a goal that a tree or other followers occupy.

use super::{Steering, TOUCH};
use crate::avoid::Disc;
use crate::crowd::body::Neighbour;
use crate::crowd::narrows::Passage;

/// The share of the ground that those who have gathered cover.
const PACKING: f32 = 0.8;

/// A member that cannot work its way any farther in for this many seconds is as near as it can get.
const GIVE_UP_AFTER: f32 = 1.9;

impl Steering<'_> {
    /// One who has arrived, and stands between the member and a goal that is in a single file. If the member pushed it
    /// off its place it would push back, for ever, since the two cannot pass.
    pub(super) fn keeper_of(&self, passage: &Passage<'_>) -> Option<usize> {
        let heading = self.motion.heading();
        let keeps = |other: &&Neighbour| {
            other.gap < TOUCH
                && other.offset.dot(heading) > 0.0
                && self.input.bodies[other.index].arrival.is_some()
        };
        let keeper = self.intent.contacts.iter().find(keeps)?;
        let is_stopped = passage.is_inside || self.own.stalled_for > 2.0 * GIVE_UP_AFTER;
        (is_stopped && passage.holds_goal(self.motion, self.own.radius)).then_some(keeper.index)
    }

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
        // Those at rest may be wedged in a corner that the goal is in.
        let rests = |other: &Neighbour| other.gap < TOUCH && bodies[other.index].arrival.is_some();
        if goal.length() < 2.0 * radius
            && self.own.stalled_for > GIVE_UP_AFTER
            && self.intent.contacts.iter().any(rests)
        {
            return true;
        }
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
