//! Right of way, which undoes the jams that velocity obstacles get into.
//!
//! A follower that is held up *presses* in the direction that it wants, with a claim as old as its
//! errand, or one for its place in a queue. Whoever is in its way with a weaker claim backs off and
//! aside, and presses in turn with the same claim, so that a whole knot makes room for the oldest
//! in it. One who is going the same way only passes the claim on, which lets a column through a
//! door as one.

use glam::Vec2;

use super::body::Neighbour;
use crate::save::check_sane;

/// How far a press is felt, and how far to the side it clears, in metres beyond touching.
const REACH: f32 = 0.45;
const BERTH: f32 = 0.2;
/// Through how many followers a claim is passed on. It also ends one that goes round in a ring.
const MOST_HANDS: u8 = 24;

/// The lesser of two has the right of way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Claim {
    /// The lower the stronger. For most it is the tick from which its owner counts its errand.
    since: u64,
    owner: u64,
    hands: u8,
}

impl Claim {
    /// That of a follower with nowhere to go.
    pub(super) const NONE: Self = Self::new(u64::MAX, u64::MAX);

    /// That of one in a door, who cannot turn back.
    pub(super) const fn in_door(owner: u64) -> Self {
        Self::new(0, owner)
    }

    /// That of one who never gives way.
    pub(super) const fn firm(owner: u64) -> Self {
        Self::new(1, owner)
    }

    /// That of one who must get clear of a link before others can use it.
    pub(super) const fn passing(owner: u64) -> Self {
        Self::new(2, owner)
    }

    /// That of one who is some metres before a link.
    pub(super) fn waiting(distance: f32, owner: u64) -> Self {
        Self::new(3 + (100.0 * distance) as u64, owner)
    }

    /// That of any other, whose errand began at a tick.
    pub(super) const fn aged(tick: u64, owner: u64) -> Self {
        Self::new(tick.saturating_add(1 << 16), owner)
    }

    const fn new(since: u64, owner: u64) -> Self {
        Self { since, owner, hands: 0 }
    }
}

/// A direction that a follower insists on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Press {
    pub(super) heading: Vec2,
    pub(super) claim: Claim,
}

wayfold_core::internal::store_fields!(Claim { since, owner, hands });
wayfold_core::internal::store_fields!(Press { heading, claim }, |it: &Self| {
    check_sane("a heading", it.heading.to_array())
});

/// How a follower answers a press.
#[derive(Clone, Copy, Debug)]
pub(super) struct Yielding {
    /// What it passes on.
    pub(super) press: Press,
    /// How far it gives up its own way for that, from 0 to 1.
    pub(super) urgency: f32,
}

/// How much something at `offset` is in the way of a heading, from 0 to 1. It has no jumps, so a
/// follower settles at the edge of the way instead of stepping in and out of it.
pub(super) fn obstruction(offset: Vec2, reach: f32, heading: Vec2) -> f32 {
    if offset.dot(heading) <= 0.0 {
        return 0.0;
    }
    let near = (reach + REACH - offset.length()) / (0.7 * REACH);
    let across = (reach + BERTH - heading.perp_dot(offset).abs()) / BERTH;
    near.clamp(0.0, 1.0) * across.clamp(0.0, 1.0)
}

/// The answer to the strongest press that is stronger than `own`, if it is in the way of one.
pub(super) fn give_way(
    neighbours: &[Neighbour<'_>],
    own: Claim,
    heading: Vec2,
) -> Option<Yielding> {
    let presses = neighbours.iter().filter_map(|other| {
        let press = other.body.press.filter(|it| it.claim < own && it.claim.hands < MOST_HANDS)?;
        let urgency = obstruction(-other.offset, other.reach, press.heading);
        (urgency > 0.0).then_some((press, urgency, -other.toward))
    });
    let (press, urgency, away) = presses.min_by_key(|(press, ..)| press.claim)?;
    let claim = Claim { hands: press.claim.hands + 1, ..press.claim };
    if heading.dot(away) > 0.2 {
        return Some(Yielding { press: Press { heading, claim }, urgency: 0.0 });
    }
    let aside = press.heading.perp() * if press.heading.perp_dot(away) > 0.0 { 1.0 } else { -1.0 };
    let heading = (press.heading * 0.5 + aside * 0.4 + away * 0.5).normalize_or(away);
    Some(Yielding { press: Press { heading, claim }, urgency })
}
