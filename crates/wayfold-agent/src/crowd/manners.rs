//! What a follower remembers of its dealings with others, and the claim that follows from it.

use super::body::{Body, Role};
use super::queue::Turn;
use super::way::{Claim, Press};
use crate::avoid::Side;
use crate::save::check_sane;

/// After being held up this many seconds, it presses on whoever is in its way.
pub(super) const PRESS_AFTER: f32 = 0.25;
/// After pressing this long to no avail, it makes its claim the youngest. The other may be coming
/// out of a dead end.
const RELENT_AFTER: f32 = 2.5;
/// After this long at a standstill beside a tree, it tries the other side.
const TURN_AFTER: f32 = 0.6;
/// The tick that the claim of one who has just come over a link counts from. None is older.
const OFF_A_LINK: u64 = 0;

/// Times are in seconds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Manners {
    /// The tick from which its claim counts, while it has somewhere to go.
    since: Option<u64>,
    pub(super) press: Option<Press>,
    /// Rises while it gains little ground, and falls while it gains much.
    pub(super) held: f32,
    /// How long it has pressed with its own claim and gained little.
    pressed: f32,
    /// How long it has hardly moved.
    pub(super) still: f32,
    /// How long since it gave way.
    pub(super) peace: f32,
    /// For how much longer it takes no notice of other followers.
    pub(super) slipping: f32,
    pub(super) side: Option<Side>,
}

wayfold_core::internal::store_fields!(
    Manners { since, press, held, pressed, still, peace, slipping, side },
    |it: &Self| check_sane("a time", [it.held, it.pressed, it.still, it.peace, it.slipping])
);

impl Manners {
    /// Whether it has come over a link, and has had others about it ever since.
    pub(super) fn is_off_a_link(&self) -> bool {
        self.since == Some(OFF_A_LINK)
    }

    pub(super) fn note_link(&mut self) {
        self.since = Some(OFF_A_LINK);
    }

    /// Those of one who stands. It keeps its claim if it still `has_errand`.
    pub(super) fn standing(&self, has_errand: bool, press: Option<Press>, peace: f32) -> Self {
        Self { press, peace, since: self.since.filter(|_| has_errand), ..Self::default() }
    }

    /// The claim of one who is not on a link. It `is_clear` if nobody is near.
    pub(super) fn claim(&mut self, own: &Body, clock: u64, is_clear: bool) -> Claim {
        self.since.take_if(|&mut since| is_clear && since == OFF_A_LINK);
        let (since, id) = (*self.since.get_or_insert(clock.saturating_add(1)), own.id.0);
        match own.turn {
            _ if own.role == Role::Firm => Claim::firm(id),
            Some(Turn::Passing(_)) => Claim::passing(id),
            Some(Turn::Waiting(mouth)) => Claim::waiting(mouth.distance, id),
            None => Claim::aged(since, id),
        }
    }

    /// Takes in a tick in which it gained little ground, hardly moved, or pressed with its own claim.
    pub(super) fn note_tick(&mut self, dt: f32, [is_slow, is_still, has_pressed]: [bool; 3]) {
        self.held = (self.held + if is_slow { dt } else { -dt }).clamp(0.0, 1.0);
        self.still = if is_still { self.still + dt } else { 0.0 };
        self.pressed = if has_pressed && self.held > PRESS_AFTER { self.pressed + dt } else { 0.0 };
        if self.pressed > RELENT_AFTER {
            (self.since, self.pressed) = (None, 0.0);
        }
        let turns = |still: f32| (still / TURN_AFTER) as u32;
        if turns(self.still) > turns(self.still - dt) {
            self.side = self.side.map(Side::other);
        }
    }
}
