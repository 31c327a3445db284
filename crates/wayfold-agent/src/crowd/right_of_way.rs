//! Right of way, which clears the jams that velocity obstacles alone get into.
//!
//! A follower that is held up *pushes*: it announces its heading and its [`Priority`]. Anyone in
//! its way with a weaker priority backs off and aside, and pushes in turn with the priority that it
//! yielded to. So a whole jam makes room for its strongest member. A follower that is already
//! heading away only relays the priority, which lets a column go through a door as one.

use glam::Vec2;

use super::body::Neighbour;
use crate::save::check_sane;

/// How far ahead a push is felt, in metres beyond touching.
const PUSH_RANGE: f32 = 0.45;
/// How far to each side a push clears the way, in metres beyond touching.
const PUSH_MARGIN: f32 = 0.2;
/// How many times a priority may be relayed. The limit also ends a relay that goes round in a ring.
const MAX_RELAYS: u8 = 24;

/// Who goes first. The lesser value has right of way, and the constructors are in that order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Priority {
    rank: u64,
    /// The id of the follower that the priority started from, which breaks ties.
    owner: u64,
    relays: u8,
}

impl Priority {
    /// The priority of a follower in a door, who cannot turn back.
    pub(super) const fn in_door(owner: u64) -> Self {
        Self::new(0, owner)
    }

    /// The priority of a follower that never gives way.
    pub(super) const fn unyielding(owner: u64) -> Self {
        Self::new(1, owner)
    }

    /// The priority of a follower that must get clear of a link before others can use it.
    pub(super) const fn leaving_link(owner: u64) -> Self {
        Self::new(2, owner)
    }

    /// The priority of a follower queueing `distance` metres from a link. The nearest goes first.
    pub(super) fn queueing(distance: f32, owner: u64) -> Self {
        Self::new(3 + (100.0 * distance) as u64, owner)
    }

    /// The priority of any other follower with a path. The one that set out earliest goes first.
    pub(super) const fn walking_since(tick: u64, owner: u64) -> Self {
        Self::new(tick.saturating_add(1 << 16), owner)
    }

    /// The priority of a follower with nowhere to go.
    pub(super) const RESTING: Self = Self::new(u64::MAX, u64::MAX);

    const fn new(rank: u64, owner: u64) -> Self {
        Self { rank, owner, relays: 0 }
    }
}

/// A follower's demand that others clear the way along its heading.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Push {
    pub(super) heading: Vec2,
    pub(super) priority: Priority,
}

wayfold_core::internal::store_fields!(Priority { rank, owner, relays });
wayfold_core::internal::store_fields!(Push { heading, priority }, |it: &Self| {
    check_sane("a heading", it.heading.to_array())
});

/// How a follower responds to a push.
#[derive(Clone, Copy, Debug)]
pub(super) struct Yielding {
    /// The direction in which the follower makes room, and the priority that it relays.
    pub(super) push: Push,
    /// How much of its own preferred velocity the follower gives up for that, from 0 to 1.
    pub(super) urgency: f32,
}

/// How much a body at `offset` is in the way of a heading, from 0 to 1. The value has no jumps, so
/// a follower comes to rest at the edge of the way instead of stepping in and out of it.
pub(super) fn obstruction(offset: Vec2, radius_sum: f32, heading: Vec2) -> f32 {
    if offset.dot(heading) <= 0.0 {
        return 0.0;
    }
    let near = (radius_sum + PUSH_RANGE - offset.length()) / (0.7 * PUSH_RANGE);
    let across = (radius_sum + PUSH_MARGIN - heading.perp_dot(offset).abs()) / PUSH_MARGIN;
    near.clamp(0.0, 1.0) * across.clamp(0.0, 1.0)
}

/// A follower's response to the strongest push that it is in the way of, if that beats its `own`
/// priority. `heading` is where the follower is going, or zero if it stands.
pub(super) fn give_way(
    neighbours: &[Neighbour<'_>],
    own: Priority,
    heading: Vec2,
) -> Option<Yielding> {
    let pushes = neighbours.iter().filter_map(|other| {
        let push = other.body.push;
        let push = push.filter(|it| it.priority < own && it.priority.relays < MAX_RELAYS)?;
        let urgency = obstruction(-other.offset, other.radius_sum, push.heading);
        (urgency > 0.0).then_some((push, urgency, -other.toward))
    });
    let (push, urgency, away) = pushes.min_by_key(|(push, ..)| push.priority)?;
    let priority = Priority { relays: push.priority.relays + 1, ..push.priority };
    if heading.dot(away) > 0.2 {
        return Some(Yielding { push: Push { heading, priority }, urgency: 0.0 });
    }
    let aside = push.heading.perp() * if push.heading.perp_dot(away) > 0.0 { 1.0 } else { -1.0 };
    let heading = (push.heading * 0.5 + aside * 0.4 + away * 0.5).normalize_or(away);
    Some(Yielding { push: Push { heading, priority }, urgency })
}
