//! Following the floor exactly, from triangle to triangle.

use glam::{Vec2, Vec3, Vec3Swizzles};
use wayfold_core::Profile;
use wayfold_core::internal::LeanSort;

use super::{CRACK, EPSILON, Track};
use crate::solids::{Floor, Solids, bounds_of};

/// A corner this near the line, in metres, is on it.
const ON_LINE: f32 = 2e-4;

/// How far a floor may rise or dip between its ends and still be found at the first try, in metres.
const NEARLY_LEVEL: f32 = 0.1;

/// Where the line passes over one triangle. Points are a distance along it and a height.
#[derive(Clone, Copy)]
struct Span {
    start: Vec2,
    end: Vec2,
    grade: f32,
    slope: f32,
}

impl Span {
    fn new(track: &Track, floor: &Floor) -> Option<Self> {
        let [a, b, c] = track.triangle_to_track(floor.corners);
        if a.z.min(b.z).min(c.z) > ON_LINE || a.z.max(b.z).max(c.z) < -ON_LINE {
            return None;
        }
        let (mut start, mut end) = (Vec2::INFINITY, Vec2::NEG_INFINITY);
        for (a, b) in [(a, b), (b, c), (c, a)] {
            let crossing = match a.z.abs() <= ON_LINE {
                true => a.xy(),
                false if a.z * b.z < 0.0 => (a + (b - a) * (a.z / (a.z - b.z))).xy(),
                false => continue,
            };
            start = if crossing.x < start.x { crossing } else { start };
            end = if crossing.x > end.x { crossing } else { end };
        }
        let run = end.x - start.x;
        let grade = if run > ON_LINE { (end.y - start.y) / run } else { 0.0 };
        let overlaps = start.x <= track.length + EPSILON && end.x >= -EPSILON;
        overlaps.then_some(Self { start, end, grade, slope: floor.slope })
    }

    fn height(&self, distance: f32) -> f32 {
        self.start.y + self.grade * (distance.min(self.end.x) - self.start.x).max(0.0)
    }

    /// The distance past `after` at which `other` first lies over this span, by at most `step`.
    fn yields_to(&self, other: &Self, after: f32, step: f32) -> Option<f32> {
        let first = after.max(other.start.x);
        let depth = self.height(first) - other.height(first);
        if depth < 0.0 {
            return (first > after + EPSILON && -depth <= step + EPSILON).then_some(first);
        }
        let meeting = first + depth / (other.grade - self.grade) + EPSILON;
        (other.grade > self.grade + EPSILON && meeting < other.end.x).then_some(meeting)
    }
}

/// The spans of `track` between two heights, in order of their starts.
fn spans(solids: &Solids, track: &Track, low: f32, high: f32) -> Vec<Span> {
    let near = solids.floor_tree.leaves(|node| {
        let bounds = bounds_of(node);
        bounds.min.y <= high && bounds.max.y >= low && {
            let bounds = track.bounds_to_track(bounds).grown(EPSILON);
            bounds.min.z * bounds.max.z <= 0.0
                && bounds.max.x >= 0.0
                && bounds.min.x <= track.length
        }
    });
    let mut spans: Vec<_> =
        near.filter_map(|index| Span::new(track, &solids.floors[index as usize])).collect();
    spans.lean_sort_by(|a, b| a.start.x.total_cmp(&b.start.x));
    spans
}

pub(super) fn floor(
    solids: &Solids,
    at: Vec3,
    above: f32,
    below: f32,
    agent: &Profile,
) -> Option<f32> {
    let (low, high) = (at.y - below - EPSILON, at.y + above + EPSILON);
    spans(solids, &Track::at(at), low, high)
        .iter()
        .filter(|span| span.slope <= agent.max_slope)
        .map(|span| span.height(0.0))
        .filter(|height| (low..=high).contains(height))
        .max_by(f32::total_cmp)
}

/// How far above or below its ends a walk of this length looks for floor.
pub(super) fn stray(length: f32, agent: &Profile) -> f32 {
    agent.max_step + length.max(NEARLY_LEVEL) + EPSILON
}

pub(super) fn follow(solids: &Solids, from: Vec3, to: Vec3, agent: &Profile) -> Track {
    let (low, high) = (from.y.min(to.y), from.y.max(to.y));
    let within = |margin| walk(solids, Track::new(from, to), low - margin, high + margin, agent);
    // Most floors keep near the heights of the ends, and then other storeys need not be read.
    let track = within(agent.max_step + NEARLY_LEVEL + EPSILON);
    let (lowest, highest) = track.heights();
    if lowest >= low - NEARLY_LEVEL && highest <= high + NEARLY_LEVEL {
        return track;
    }
    within(stray(track.length, agent))
}

/// Takes `track` as far as it goes over the floors between two heights.
fn walk(solids: &Solids, mut track: Track, low: f32, high: f32, agent: &Profile) -> Track {
    let spans = spans(solids, &track, low, high);
    let (mut here, mut ahead) = (Vec::<&Span>::new(), &spans[..]);
    // The track ends at the last good footing. The walk runs on ahead of it over a crack, or over
    // a face that is too steep to stand on but small enough to step across.
    let (mut distance, mut unborne) = (0.0, 0.0);
    let mut crest = f32::NEG_INFINITY;
    while distance < track.length {
        while let Some(span) = ahead.first().filter(|span| span.start.x <= distance + EPSILON) {
            here.push(span);
            ahead = &ahead[1..];
        }
        here.retain(|span| span.end.x > distance);
        let Some((span, until)) = underfoot(&here, ahead, distance, track.height, agent) else {
            let next = ahead.first().map_or(track.length, |span| span.start.x.min(track.length));
            (unborne, distance) = (unborne + next - distance, next);
            if unborne > CRACK {
                return track;
            }
            continue;
        };
        let until = until.min(track.length);
        if span.slope <= agent.max_slope {
            let first = span.height(distance);
            track.step = track.step.max((first - track.height).abs());
            track.slope = track.slope.max(span.slope);
            track.ride_over(distance, crest, first);
            track.advance(until, first, span.height(until));
            (unborne, crest) = (0.0, f32::NEG_INFINITY);
        } else if until - track.reached > agent.max_step
            || (span.height(until) - track.height).abs() > agent.max_step
        {
            return track;
        } else {
            crest = crest.max(span.height(distance)).max(span.height(until));
        }
        distance = until;
    }
    if track.length - track.reached <= CRACK {
        track.finish_at(track.height);
    }
    track
}

/// The highest of the spans `here` within a step of `height` at `distance`, and how far it stays
/// so as those `ahead` begin.
fn underfoot(
    here: &[&Span],
    ahead: &[Span],
    distance: f32,
    height: f32,
    agent: &Profile,
) -> Option<(Span, f32)> {
    let span = **here
        .iter()
        .filter(|span| (span.height(distance) - height).abs() <= agent.max_step + EPSILON)
        .max_by(|a, b| a.height(distance).total_cmp(&b.height(distance)))?;
    let mut until = span.end.x;
    for other in here.iter().copied().chain(ahead) {
        if other.start.x > until + EPSILON {
            break;
        }
        until = until.min(span.yields_to(other, distance, agent.max_step).unwrap_or(until));
    }
    // Far along a track, adding a millimetre may not change a float.
    Some((span, until.max(distance.next_up())))
}
