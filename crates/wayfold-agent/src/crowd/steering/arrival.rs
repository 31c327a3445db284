//! Lets a member arrive short of a goal that a tree or other followers occupy.

use super::{Steering, TOUCH};
use crate::avoid::Disc;
use crate::crowd::avoidance::PUSH_AFTER;
use crate::crowd::body::Neighbour;

/// This many neighbours at one goal are too many to push through.
const MAX_GATHERED: usize = 14;

impl Steering<'_, '_> {
    /// Whether the member has come up against something that occupies its goal.
    pub(super) fn is_goal_taken(&self) -> bool {
        let Some(goal) = self.motion.offset_to_near_goal() else { return false };
        // A tree on the goal is not walked round.
        let covers_goal = |disc: &Disc| disc.offset.distance(goal) < disc.radius_sum + 0.03;
        if self.scratch.discs.iter().any(|disc| covers_goal(disc) && disc.gap() < TOUCH) {
            return true;
        }

        let has_arrived_there = |other: &&Neighbour<'_>| {
            let is_same = |theirs| goal.distance(other.offset + theirs) < other.radius_sum;
            other.body.arrived_goal.is_some_and(is_same)
        };
        let mut gathered = self.scratch.neighbours.iter().filter(has_arrived_there);
        let Some(nearest) = gathered.next().filter(|it| it.gap < 3.0 * TOUCH) else { return false };
        if nearest.offset.distance(goal) < nearest.radius_sum && nearest.gap < TOUCH {
            return true;
        }

        // The member works its way in while those around it are too few to fill the ground up to
        // the goal. Otherwise followers who all come from one side would stop in a long tail.
        let count = 1 + gathered.count();
        let filled_radius = nearest.radius_sum * (1.0 + 0.6 * (count as f32).sqrt());
        let is_full = count >= MAX_GATHERED || goal.length() < filled_radius;
        self.avoidance.held_up >= if is_full { 0.6 * PUSH_AFTER } else { 0.95 }
    }
}
