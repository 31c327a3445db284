//! The avoidance state that a member carries from one tick to the next.

use super::body::{Body, Role};
use super::queue::QueueState;
use super::right_of_way::{Priority, Push};
use crate::avoid::Side;
use crate::save::check_sane;

/// A follower that has been held up for this many seconds pushes whoever is in its way.
pub(super) const PUSH_AFTER: f32 = 0.25;
/// A follower that has pushed in vain for this many seconds drops to the weakest walking priority.
/// The other follower may be coming out of a dead end.
const RELENT_AFTER: f32 = 2.5;
/// A follower that has stood beside a tree for this many seconds tries the other side.
const SWITCH_SIDE_AFTER: f32 = 0.6;
/// The value of `walking_since` for a follower that has just come over a link. No tick is earlier.
const LEAVING_LINK: u64 = 0;

/// What avoidance remembers about a follower. Times are in seconds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct AvoidanceState {
    /// The tick that the follower's priority counts from, while it has somewhere to go.
    walking_since: Option<u64>,
    /// The push that neighbours will see in the next tick: the follower's own, or one it relays.
    pub(super) push: Option<Push>,
    /// Rises while the follower gains little ground and falls otherwise, between 0 and 1.
    pub(super) held_up: f32,
    /// How long the follower has pushed with its own priority while held up.
    pushed_for: f32,
    /// How long the follower has hardly moved.
    pub(super) still_for: f32,
    /// How long since the follower, at rest, last gave way.
    pub(super) undisturbed_for: f32,
    /// For how much longer the follower passes through other followers.
    pub(super) pass_through_for: f32,
    /// The side on which the follower is going round a tree.
    pub(super) side: Option<Side>,
}

wayfold_core::internal::store_fields!(
    AvoidanceState {
        walking_since,
        push,
        held_up,
        pushed_for,
        still_for,
        undisturbed_for,
        pass_through_for,
        side
    },
    |it: &Self| {
        let times = [it.held_up, it.pushed_for, it.still_for];
        check_sane("a time", times.into_iter().chain([it.undisturbed_for, it.pass_through_for]))
    }
);

/// How one tick of walking went.
#[derive(Clone, Copy, Debug)]
pub(super) struct WalkResult {
    /// The follower gained much less ground than it would have alone.
    pub(super) was_slow: bool,
    /// The follower hardly moved, in any direction.
    pub(super) was_still: bool,
    /// The follower pushed with its own priority.
    pub(super) has_pushed: bool,
}

impl AvoidanceState {
    /// Whether the follower has come over a link, and has had neighbours close by ever since.
    pub(super) fn is_leaving_link(&self) -> bool {
        self.walking_since == Some(LEAVING_LINK)
    }

    pub(super) fn set_leaving_link(&mut self) {
        self.walking_since = Some(LEAVING_LINK);
    }

    /// The avoidance state of a follower at rest. It keeps its priority if it still `has_path`.
    pub(super) fn at_rest(&self, has_path: bool, push: Option<Push>, undisturbed_for: f32) -> Self {
        let walking_since = self.walking_since.filter(|_| has_path);
        Self { push, undisturbed_for, walking_since, ..Self::default() }
    }

    /// The priority of a follower that is not on a link. It `is_clear` if no neighbour is close.
    pub(super) fn update_priority(&mut self, own: &Body, clock: u64, is_clear: bool) -> Priority {
        self.walking_since.take_if(|&mut since| is_clear && since == LEAVING_LINK);
        let (since, id) = (*self.walking_since.get_or_insert(clock.saturating_add(1)), own.id.0);
        match own.queue {
            _ if own.role == Role::Unyielding => Priority::unyielding(id),
            Some(QueueState::Passing(_)) => Priority::leaving_link(id),
            Some(QueueState::Waiting(entry)) => Priority::queueing(entry.distance, id),
            None => Priority::walking_since(since, id),
        }
    }

    /// Advances the timers by a tick of walking, and relents or switches sides if it is time to.
    pub(super) fn update_timers(&mut self, dt: f32, result: WalkResult) {
        self.held_up = (self.held_up + if result.was_slow { dt } else { -dt }).clamp(0.0, 1.0);
        self.still_for = if result.was_still { self.still_for + dt } else { 0.0 };
        let is_in_vain = result.has_pushed && self.held_up > PUSH_AFTER;
        self.pushed_for = if is_in_vain { self.pushed_for + dt } else { 0.0 };
        if self.pushed_for > RELENT_AFTER {
            (self.walking_since, self.pushed_for) = (None, 0.0);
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
