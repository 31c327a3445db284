//! The last resorts of a member that right of way has not freed: passing through other followers
//! for a moment, and planning again.
//!
//! | the member | after | passes through for |
//! |---|---|---|
//! | stands still in a door, or where it cannot step aside | [`NO_ROOM_AFTER`] | [`SHORT_PASS`] |
//! | is behind a follower at rest that cannot make room | [`STALLED_AFTER`] | [`SHORT_PASS`] |
//! | is behind a follower, before a link, and cannot back out | [`STALLED_AFTER`] | [`LONG_PASS`] |
//! | makes no progress, for any reason | every [`GRIDLOCK_AFTER`] | [`LONG_PASS`] |
//!
//! All these times are in seconds.

use super::{Steering, TOUCH};
use crate::crowd::avoidance::crosses_multiple;
use crate::crowd::body::Role;
use crate::crowd::queue::QUEUE_RANGE;

const NO_ROOM_AFTER: f32 = 3.0;
const STALLED_AFTER: f32 = 10.0;
const GRIDLOCK_AFTER: f32 = 120.0;
const SHORT_PASS: f32 = 1.0;
const LONG_PASS: f32 = 3.0;

impl Steering<'_, '_> {
    pub(super) fn count_down_pass_through(&mut self) {
        self.avoidance.pass_through_for =
            (self.avoidance.pass_through_for - self.input.dt).max(0.0);
    }

    /// Takes whichever last resort is due. The member `is_behind` if a neighbour is in its way.
    pub(super) fn break_deadlock(&mut self, was_in_door: bool, is_behind: bool) {
        let (dt, stalled_for) = (self.input.dt, self.motion.progress.stalled_for);
        let is_stalled = stalled_for > STALLED_AFTER && self.avoidance.held_up > 0.9;
        let every = |period| crosses_multiple(stalled_for, stalled_for + dt, period);

        if is_stalled && self.touches_wedged_neighbour() || self.stands_with_no_room(was_in_door) {
            (self.avoidance.pass_through_for, self.avoidance.still_for) = (SHORT_PASS, 0.0);
        }
        if is_stalled && is_behind && self.cannot_back_out() || every(GRIDLOCK_AFTER) {
            self.avoidance.pass_through_for = LONG_PASS;
        }
        // The member may have been pushed to where the ground holds it. A new plan leads out.
        self.motion.is_lost |= every(GRIDLOCK_AFTER) || !is_behind && every(STALLED_AFTER);
    }

    fn stands_with_no_room(&mut self, was_in_door: bool) -> bool {
        self.avoidance.still_for > NO_ROOM_AFTER
            && (was_in_door || !self.motion.can_leave_path(&mut self.ground))
    }

    /// Whether a neighbour at rest is trying to make room and cannot, as in the recess of a door.
    fn touches_wedged_neighbour(&self) -> bool {
        self.scratch.neighbours.iter().any(|other| {
            other.body.role == Role::Resting
                && other.body.push.is_some()
                && other.body.velocity.length() < 0.2
                && other.gap < TOUCH
        })
    }

    /// Whether the member is before a link with no retreat. Between two links neither of two who
    /// meet can back out, and an unyielding follower never does.
    fn cannot_back_out(&self) -> bool {
        (self.own.role == Role::Unyielding || self.motion.is_near_link_exit(QUEUE_RANGE))
            && self.motion.link_ahead(QUEUE_RANGE).is_some()
    }
}
