//! What a member remembers of its dealings with others, from one tick to the next.

use glam::Vec2;

use super::steering::Lane;
use crate::avoid::Side;
use crate::save::check_sane;

/// A follower that has pressed on in vain for this many seconds goes to the back of the order. The one
/// in its way may be coming out of a dead end.
const RELENT_AFTER: f32 = 2.5;

/// A follower that has stood beside a tree for this many seconds tries the other side.
const SWITCH_SIDE_AFTER: f32 = 0.6;

/// Times are in seconds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct AvoidanceState {
    /// The tick that its right of way counts from, while it has somewhere to go.
    pub(super) walking_since: Option<u64>,
    /// Where it was going in the last tick, or zero.
    pub(super) heading: Vec2,
    /// Whether several were coming toward it.
    pub(super) is_in_traffic: bool,
    /// Rises while it gains little ground, and falls otherwise.
    pub(super) held_for: f32,
    /// How long it has been held without being pushed back.
    pressed_for: f32,
    /// How long it has hardly moved, though it wanted to.
    pub(super) still_for: f32,
    /// How long since it was last pushed back or aside.
    pub(super) undisturbed_for: f32,
    /// The side on which it is going round a tree.
    pub(super) side: Option<Side>,
    pub(super) lane: Option<Lane>,
    /// Whether it has found its place in a gathering.
    pub(super) is_settled: bool,
}

wayfold_core::internal::store_fields!(
    AvoidanceState {
        walking_since,
        heading,
        is_in_traffic,
        held_for,
        pressed_for,
        still_for,
        undisturbed_for,
        side,
        lane,
        is_settled
    },
    |it: &Self| check_sane(
        "a time or a heading",
        [it.held_for, it.pressed_for, it.still_for, it.undisturbed_for, it.heading.x, it.heading.y]
    )
);

/// How one tick went for a member.
#[derive(Clone, Copy, Debug)]
pub(super) struct Outcome {
    /// It gained much less ground than it would have alone.
    pub(super) was_held: bool,
    /// It hardly moved in any direction, though it wanted to.
    pub(super) was_still: bool,
    /// It had to make way for one who was not going its own way.
    pub(super) gave_way: bool,
}

impl AvoidanceState {
    /// Advances the timers by a tick, and relents or switches sides if it is time to.
    pub(super) fn count(&mut self, dt: f32, Outcome { was_held, was_still, gave_way }: Outcome) {
        let count =
            |seconds: f32, goes_on: bool| if goes_on { (seconds + dt).min(1e3) } else { 0.0 };
        self.held_for = (self.held_for + if was_held { dt } else { -dt }).clamp(0.0, 2.0);
        self.still_for = count(self.still_for, was_still);
        self.undisturbed_for = count(self.undisturbed_for, !gave_way);
        self.pressed_for = count(self.pressed_for, self.held_for > 0.25 && !gave_way);
        if self.pressed_for > RELENT_AFTER {
            (self.walking_since, self.pressed_for) = (None, 0.0);
        }
        if crosses_multiple(self.still_for - dt, self.still_for, SWITCH_SIDE_AFTER) {
            self.side = self.side.map(Side::other);
        }
    }
}

/// Whether a timer passes a multiple of `period` as it goes from `before` to `after`.
pub(super) fn crosses_multiple(before: f32, after: f32, period: f32) -> bool {
    (after / period) as u32 > (before / period) as u32
}
