//! Convex shapes seen from above, and distances to them.

use glam::Vec2;
use rstar::AABB;

/// Corners nearer than this to a line lie on it, in metres.
const STRAIGHT: f32 = 5e-4;

/// A convex polygon. That of an upright face has only two corners.
#[derive(Clone, Debug)]
pub(crate) struct Outline {
    corners: Box<[Vec2]>,
    /// Kept, since the index asks for it at every look.
    envelope: AABB<[f32; 2]>,
}

impl Outline {
    pub(crate) fn segment(from: Vec2, to: Vec2) -> Self {
        Self::polygon(&[from, to])
    }

    /// The outline with these corners, in order round it, unless there are none.
    pub(super) fn new(corners: &[Vec2]) -> Option<Self> {
        let farthest = |from: Vec2| {
            let distance = |corner: &Vec2| corner.distance_squared(from);
            corners.iter().copied().max_by(|a, b| distance(a).total_cmp(&distance(b)))
        };
        let from = farthest(*corners.first()?)?;
        let to = farthest(from)?;
        let is_on_line =
            |&corner: &Vec2| nearest_on([from, to], corner).distance(corner) < STRAIGHT;
        Some(if corners.iter().all(is_on_line) {
            Self::segment(from, to)
        } else {
            Self::polygon(corners)
        })
    }

    pub(crate) fn corners(&self) -> &[Vec2] {
        &self.corners
    }

    pub(crate) fn sides(&self) -> impl Iterator<Item = [Vec2; 2]> + '_ {
        let count = self.corners.len();
        (0..if count == 2 { 1 } else { count })
            .map(move |at| [self.corners[at], self.corners[(at + 1) % count]])
    }

    pub(super) fn envelope(&self) -> AABB<[f32; 2]> {
        self.envelope
    }

    /// Whether all of `other` lies in this.
    pub(super) fn covers(&self, other: &Self) -> bool {
        other.corners.iter().all(|&corner| self.nearest(corner).distance(corner) < STRAIGHT)
    }

    /// One segment in place of two that lie on a line and meet.
    pub(super) fn merged(&self, other: &Self) -> Option<Self> {
        let (&[a, b], &[c, d]) = (&*self.corners, &*other.corners) else { return None };
        let meet = self.distance([c, d]) < STRAIGHT;
        meet.then(|| Self::new(&[a, b, c, d])).flatten().filter(|both| both.corners.len() == 2)
    }

    pub(crate) fn nearest(&self, point: Vec2) -> Vec2 {
        if let [from, to] = *self.corners {
            return nearest_on([from, to], point);
        }
        if self.contains(point) {
            return point;
        }
        let distance = |on: &Vec2| on.distance_squared(point);
        let on_sides = self.sides().map(|side| nearest_on(side, point));
        on_sides.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(point)
    }

    /// How near a straight walk comes.
    pub(crate) fn distance(&self, walk: [Vec2; 2]) -> f32 {
        if self.sides().any(|side| cross(side, walk)) {
            return 0.0;
        }
        let from_ends = walk.map(|end| self.nearest(end).distance_squared(end));
        let from_corners = self.corners.iter().map(|&at| nearest_on(walk, at).distance_squared(at));
        from_corners.fold(from_ends[0].min(from_ends[1]), f32::min).sqrt()
    }

    fn polygon(corners: &[Vec2]) -> Self {
        Self { corners: corners.into(), envelope: envelope(corners, 0.0) }
    }

    fn contains(&self, point: Vec2) -> bool {
        let turns = || self.sides().map(|[from, to]| (to - from).perp_dot(point - from));
        turns().all(|turn| turn >= 0.0) || turns().all(|turn| turn <= 0.0)
    }
}

/// Whether each segment has an end on either side of the other.
pub(crate) fn cross(first: [Vec2; 2], second: [Vec2; 2]) -> bool {
    let parts = |[from, to]: [Vec2; 2], ends: [Vec2; 2]| {
        let [a, b] = ends.map(|end| (to - from).perp_dot(end - from));
        (a > 0.0) != (b > 0.0)
    };
    // Rounding can make two segments on one line seem to part each other from afar.
    let overlap = || {
        let [low, high] = [first[0].min(first[1]), first[0].max(first[1])];
        low.cmple(second[0].max(second[1])).all() && high.cmpge(second[0].min(second[1])).all()
    };
    parts(first, second) && parts(second, first) && overlap()
}

pub(super) fn envelope(points: &[Vec2], margin: f32) -> AABB<[f32; 2]> {
    let (min, max) = (points.iter())
        .fold((Vec2::MAX, Vec2::MIN), |(min, max), &point| (min.min(point), max.max(point)));
    AABB::from_corners((min - margin).into(), (max + margin).into())
}

fn nearest_on([from, to]: [Vec2; 2], point: Vec2) -> Vec2 {
    let along = to - from;
    let share = (point - from).dot(along) / along.length_squared().max(f32::MIN_POSITIVE);
    from + along * share.clamp(0.0, 1.0)
}
