//! Queueing at an off-mesh link.
//!
//! Every follower that takes a link must pass one point, its entry. If they all headed for it they
//! would wedge each other out. So the nearest goes first, and the others keep back.

use glam::Vec2;

use super::body::{Body, Neighbour};
use crate::motion::{LinkEntry, Motion};

/// A follower queues from this many metres before a link.
pub(super) const QUEUE_RANGE: f32 = 6.0;
/// Entries within this many metres of each other share a queue, as the two ends of a door do.
const SHARED_QUEUE_RANGE: f32 = 1.5;
/// Nobody waits for a follower that has made no progress for this many seconds.
const SKIP_STALLED_AFTER: f32 = 3.0;
/// Nobody keeps farther back from an entry than this many body widths.
const MAX_WIDTHS_BACK: f32 = 2.0;
/// A follower closes up to its place in about this many seconds.
const CLOSE_UP_TIME: f32 = 0.15;

/// A follower's part in the queue at a link.
#[derive(Clone, Copy, Debug)]
pub(super) enum QueueState {
    Waiting(LinkEntry),
    /// The follower is in a door, or not yet clear of a link, and has this heading.
    Passing(Vec2),
}

impl QueueState {
    pub(super) fn of(motion: &Motion, is_leaving_link: bool) -> Option<Self> {
        if motion.path.is_empty() || motion.progress.stalled_for > SKIP_STALLED_AFTER {
            return None;
        }
        let is_passing = is_leaving_link || motion.is_in_door();
        let waiting = motion.link_ahead(QUEUE_RANGE).map(Self::Waiting);
        waiting.or_else(|| is_passing.then(|| Self::Passing(motion.heading())))
    }
}

/// The greatest speed at which a follower may approach its link, if it must wait for a neighbour:
/// one that is ahead in the queue, or that is coming through the door the other way.
pub(super) fn speed_limit(own: &Body, neighbours: &[Neighbour<'_>]) -> Option<f32> {
    let Some(QueueState::Waiting(entry)) = own.queue else { return None };
    let is_by_entry = |offset: Vec2| offset.distance(entry.offset) < SHARED_QUEUE_RANGE;
    let distance_to_keep = |other: &Neighbour<'_>| match other.body.queue? {
        QueueState::Waiting(theirs) => {
            let is_ahead = (theirs.distance, other.body.id) < (entry.distance, own.id);
            (is_ahead && is_by_entry(other.offset + theirs.offset)).then(|| {
                (theirs.distance + other.radius_sum).min(MAX_WIDTHS_BACK * other.radius_sum)
            })
        }
        QueueState::Passing(heading) => {
            let is_oncoming = is_by_entry(other.offset) && heading.dot(entry.door_direction) < 0.0;
            is_oncoming.then_some(MAX_WIDTHS_BACK * other.radius_sum)
        }
    };
    let keep_back = neighbours.iter().filter_map(distance_to_keep).reduce(f32::max)?;
    Some((entry.distance - keep_back).max(0.0) / CLOSE_UP_TIME)
}
