//! The wish of a member with nowhere to walk: it stands, or goes back to its spot.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{Steering, TOUCH};
use crate::crowd::body::{Neighbour, Role};
use crate::crowd::intent::Wish;
use crate::ground::Ground;

/// A follower goes back to its spot once it has been left alone for this many seconds.
const RETURN_AFTER: f32 = 1.0;

/// One of a gathering that has hardly come nearer for this many seconds stays where it is.
const SETTLE_AFTER: f32 = 0.5;

/// One that the ground has kept from that for this many seconds plans a way.
const LOST_AFTER: f32 = 1.5;

impl Steering<'_> {
    /// `spot` is where the member belongs, if it has arrived, and whether it shares that with others. It also says whether the member needs a plan
    /// to get there.
    pub(super) fn rest(&mut self, spot: Option<(Vec3, bool)>) -> (Wish, bool) {
        if self.motion.path.is_empty() {
            (self.avoidance.walking_since, self.avoidance.is_in_traffic) = (None, false);
        }
        let (here, is_shared) = (self.motion.point(), spot.is_some_and(|it| it.1));
        let (spot, stand) = (spot.map(|it| it.0), Wish { is_meek: is_shared, ..Wish::default() });
        self.avoidance.lane = None;
        let back = spot
            .filter(|_| self.avoidance.undisturbed_for >= RETURN_AFTER)
            .map(|spot| (self.ground.nearest_copy(spot, here) - here).xz());
        let back = back.filter(|back| {
            back.length() > 0.01
                && (is_shared
                    || !self.intent.contacts.iter().any(|other| self.keeps_from(other, *back)))
        });
        // One of a gathering slides in toward the middle until it is held, and then stays until it is disturbed.
        self.avoidance.is_settled = self.avoidance.undisturbed_for >= RETURN_AFTER
            && (self.avoidance.is_settled || is_shared && self.avoidance.held_for > SETTLE_AFTER);
        let back = back.filter(|_| !self.avoidance.is_settled);
        if back.is_none() && self.intent.contacts.is_empty() {
            return (stand, false);
        }
        self.sense_trees(0.0);
        let is_covered = |back: Vec2| {
            self.scratch.discs.iter().any(|disc| {
                disc.gap() < TOUCH && disc.offset.distance(back) < disc.radius_sum + TOUCH
            })
        };
        let Some(back) = back.filter(|&back| !is_covered(back)) else { return (stand, false) };
        let velocity = (back / self.input.dt).clamp_length_max(0.5 * self.motion.gait.speed);
        let is_lost = self.avoidance.still_for > LOST_AFTER && self.intent.contacts.is_empty();
        (Wish { velocity, ..stand }, is_lost)
    }

    /// Whether a neighbour on the side of the member's spot has as good a right to stand where it does.
    fn keeps_from(&self, other: &Neighbour, spot: Vec2) -> bool {
        let body = &self.input.bodies[other.index];
        let shares_spot = body.arrival.is_some_and(|[_, theirs]| {
            spot.distance(other.offset + theirs) < other.radius_sum - 0.02
        });
        other.gap < TOUCH
            && other.offset.dot(spot) > 0.0
            && (shares_spot || body.role != Role::Resting)
    }
}
