//! Following the floor exactly, from triangle to triangle.

use glam::{Vec2, Vec3, Vec3Swizzles};
use wayfold_core::Profile;

use super::{EPSILON, SEAM, Track};
use crate::solids::{Floor, Solids, bounds_of};

/// A corner this near the line, in metres, is on it.
const ON_LINE: f32 = 2e-4;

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
        let corners = floor.corners.map(|corner| track.to_track(corner));
        let (mut start, mut end) = (Vec2::INFINITY, Vec2::NEG_INFINITY);
        for (a, b) in [(0, 1), (1, 2), (2, 0)].map(|(a, b)| (corners[a], corners[b])) {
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

    /// The distance past `after` at which `other` begins, or comes up through this span.
    fn yields_to(&self, other: &Self, after: f32) -> Option<f32> {
        if other.start.x > after + EPSILON {
            return Some(other.start.x);
        }
        let depth = self.height(after) - other.height(after);
        let meeting = after + depth / (other.grade - self.grade) + EPSILON;
        (other.grade > self.grade + EPSILON && depth >= 0.0 && meeting < other.end.x)
            .then_some(meeting.max(after + EPSILON))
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
    spans.sort_by(|a, b| a.start.x.total_cmp(&b.start.x));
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

pub(super) fn follow(solids: &Solids, from: Vec3, to: Vec3, agent: &Profile) -> Track {
    let mut track = Track::new(from, to);
    let stray = agent.max_step + track.length + EPSILON;
    let spans = spans(solids, &track, from.y.min(to.y) - stray, from.y.max(to.y) + stray);
    let mut ahead = &spans[..];
    // The track ends at the last good footing. The walk runs on ahead of it over a seam, or over
    // a face that is too steep to stand on but small enough to step across.
    let (mut distance, mut unborne) = (0.0, 0.0);
    while distance < track.length {
        while ahead.first().is_some_and(|span| span.end.x <= distance) {
            ahead = &ahead[1..];
        }
        let begun = ahead.partition_point(|span| span.start.x <= distance + EPSILON);
        let Some((span, until)) = underfoot(ahead, begun, distance, track.height, agent) else {
            let next = ahead.get(begun).map_or(track.length, |span| span.start.x.min(track.length));
            (unborne, distance) = (unborne + next - distance, next);
            if unborne > SEAM {
                return track;
            }
            continue;
        };
        let until = until.min(track.length);
        if span.slope <= agent.max_slope {
            let first = span.height(distance);
            track.step = track.step.max((first - track.height).abs());
            track.slope = track.slope.max(span.slope);
            track.advance(until, first, span.height(until));
            unborne = 0.0;
        } else if until - track.reached > agent.max_step
            || (span.height(until) - track.height).abs() > agent.max_step
        {
            return track;
        }
        distance = until;
    }
    if track.length - track.reached <= SEAM {
        track.finish_at(track.height);
    }
    track
}

/// The highest span within a step of `height` at `distance`, and how far it is sure to stay so.
/// The first `begun` of `spans` start no later than `distance`.
fn underfoot(
    spans: &[Span],
    begun: usize,
    distance: f32,
    height: f32,
    agent: &Profile,
) -> Option<(Span, f32)> {
    let here = || spans[..begun].iter().filter(|span| span.end.x > distance);
    let span = *here()
        .filter(|span| (span.height(distance) - height).abs() <= agent.max_step + EPSILON)
        .max_by(|a, b| a.height(distance).total_cmp(&b.height(distance)))?;
    let changes =
        here().chain(spans.get(begun)).filter_map(|other| span.yields_to(other, distance));
    // Far along a track, adding a millimetre may not change a float.
    Some((span, changes.fold(span.end.x, f32::min).max(distance.next_up())))
}
