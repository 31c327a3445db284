//! The narrow places on a member's path, where it could not pass everyone who came the other way.
//!
//! A member measures the ground beside its path a few metres ahead, and on through any narrow place
//! that it finds, to the end. A link is as narrow as a place can be.

use glam::{DVec3, Vec3, Vec3Swizzles};
use wayfold_core::internal::store_fields;
use wayfold_core::{GraphId, LinkKind};

use crate::ground::Ground;
use crate::motion::Motion;
use crate::path::SegmentKind;
use crate::save::check_sane;

/// Two spots that are nearer along the path, in metres, have no room to wait between them.
const JOINED_WITHIN: f64 = 2.5;

/// A spot is kept until it is this many metres behind, since the member may be pushed back.
const KEPT_BEHIND: f64 = 6.0;

/// The room that two need to pass each other, besides their own widths, in metres.
pub(super) const PASSING_ROOM: f32 = 0.1;

/// How often the room to one side is halved in on.
const HALVINGS: u8 = 5;

/// One place where a path is narrow.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spot {
    /// How far along the path it starts and ends.
    along: [f64; 2],
    /// Midway between its sides.
    pub(super) middle: Vec3,
    /// The way that the path leads through it, as a unit vector.
    pub(super) heading: Vec3,
    pub(super) width: f32,
}

store_fields!(Spot { along, middle, heading, width }, |it: &Self| {
    check_sane("a narrow place", it.along)
        .and(check_sane("a narrow place", it.middle.extend(it.width).to_array()))?;
    check_sane("a narrow place", it.heading.to_array())
});

/// The narrow places that a member knows of, and its turn at the next.
#[derive(Clone, Debug, Default)]
pub(super) struct Narrows {
    spots: Vec<Spot>,
    /// The serial of the path that they are on, and how far along that has been measured.
    serial: u32,
    measured_to: f64,
    /// How far along the path the member may go through narrow places.
    admitted_to: Option<f64>,
    /// The seconds for which it has waited for others to come through.
    pub(super) waited_for: f32,
}

store_fields!(Narrows { spots, serial, measured_to, admitted_to, waited_for }, |it: &Self| {
    check_sane("a turn", [it.measured_to, it.admitted_to.unwrap_or(0.0), it.waited_for.into()])
});

/// The next run of narrow places on a member's path, from where the member is.
#[derive(Clone, Copy, Debug)]
pub(super) struct Passage<'a> {
    /// Never empty.
    pub(super) spots: &'a [Spot],
    /// The metres to its start.
    pub(super) distance: f32,
    pub(super) is_inside: bool,
    pub(super) is_admitted: bool,
}

impl Passage<'_> {
    /// Whether the path ends in it, or so soon after that nobody could get by in between.
    pub(super) fn holds_goal(&self, motion: &Motion, radius: f32) -> bool {
        let last = self.spots.iter().rfind(|spot| spot.is_tight(radius));
        motion.is_path_complete
            && last.is_some_and(|spot| {
                spot.along[1] + f64::from(3.0 * radius) >= motion.path.last().along
            })
    }
}

impl Spot {
    /// Whether two of a radius could not pass each other here.
    fn is_tight(&self, radius: f32) -> bool {
        self.width < 4.0 * radius + PASSING_ROOM
    }
}

impl Narrows {
    pub(super) fn is_empty(&self) -> bool {
        self.spots.is_empty()
    }

    /// Measures what has come within range. The widest that the member may meet has `max_radius`.
    pub(super) fn survey(
        &mut self,
        ground: &mut impl Ground,
        motion: &Motion,
        [radius, max_radius]: [f32; 2],
    ) {
        let path = &motion.path;
        if path.is_empty() {
            return self.spots.clear();
        }
        let here = path.along_at(motion.position);
        if self.serial != path.serial {
            self.spots.clear();
            (self.serial, self.measured_to, self.admitted_to) = (path.serial, here, None);
        }
        if self.spots.first().is_some_and(|spot| spot.along[1] < here - KEPT_BEHIND) {
            self.spots.retain(|spot| spot.along[1] >= here - KEPT_BEHIND);
        }
        self.measured_to = self.measured_to.max(here - KEPT_BEHIND);
        let wanted = here + f64::from(asking_distance(motion, radius)) + 1.0;
        while self.measured_to < path.last().along
            && (self.measured_to < wanted
                || self
                    .spots
                    .last()
                    .is_some_and(|it| self.measured_to < it.along[1] + JOINED_WITHIN))
        {
            let (along, (point, segment)) = (self.measured_to, path.point_at(self.measured_to));
            let ([from, to], end) = (path.segment(segment), path.corners[segment]);
            let heading = (to - from).as_vec3().normalize_or_zero();
            self.measured_to = along + f64::from(stride(radius));
            if let SegmentKind::Link(_, kind) = end.kind {
                self.measured_to = self.measured_to.max(end.along);
                let spot = Spot {
                    along: [path.corners[segment - 1].along, end.along],
                    middle: from.midpoint(to).as_vec3(),
                    heading,
                    width: 0.0,
                };
                self.spots.extend(
                    (kind != LinkKind::Elevator || !motion.gait.handover.has(kind)).then_some(spot),
                );
            } else if let Some((middle, room)) =
                measure(ground, end.graph(), point, heading, 2.0 * max_radius + PASSING_ROOM)
            {
                self.spots.push(Spot {
                    along: [along; 2],
                    middle,
                    heading,
                    width: room + 2.0 * radius,
                });
            }
        }
    }

    /// The passage that the member is in, or comes to next.
    pub(super) fn passage(&self, motion: &Motion, radius: f32) -> Option<Passage<'_>> {
        (!self.spots.is_empty() && !motion.path.is_empty() && self.serial == motion.path.serial)
            .then_some(())?;
        let here = motion.path.along_at(motion.position);
        let first =
            self.spots.partition_point(|spot| spot.along[1] < here - f64::from(2.0 * radius));
        let are_joined = |a: &Spot, b: &Spot| b.along[0] - a.along[1] <= JOINED_WITHIN;
        let spots = self.spots[first..].chunk_by(are_joined).next()?;
        let (ahead, aside) = (
            (spots[0].along[0] - here) as f32,
            motion.offset_from(motion.path.next).xz().length() as f32,
        );
        let has_entered = first > 0 && are_joined(&self.spots[first - 1], &spots[0]);
        let distance = if has_entered {
            0.0
        } else {
            ahead.max(0.0).hypot((aside - 0.5 * spots[0].width).max(0.0))
        };
        let is_before_link = spots[0].width == 0.0 && ahead >= 0.0;
        let is_inside =
            has_entered || motion.on_link.is_some() || distance < 0.5 * radius && !is_before_link;
        Some(Passage {
            spots,
            distance,
            is_inside,
            is_admitted: self.admitted_to.is_some_and(|end| spots[0].along[0] <= end),
        })
    }

    /// Lets the member through as far as a spot, or takes its turn away.
    pub(super) fn admit_to(&mut self, last: Option<Spot>) {
        self.admitted_to = last.map(|spot| spot.along[1]);
    }

    /// Whether the member has yet to get out of a place that is too narrow for two like it, before the end
    /// of its path.
    pub(super) fn lie_before_goal(&self, motion: &Motion, radius: f32) -> bool {
        let (here, end) = (motion.path.along_at(motion.position), motion.path.last().along);
        let is_tight = |spot: &&Spot| spot.is_tight(radius);
        let Some(last) = self.spots.iter().rfind(is_tight) else { return false };
        // Those with a goal far inside a narrow corridor can only gather in it.
        let is_corridor = self
            .spots
            .iter()
            .find(is_tight)
            .is_some_and(|first| first.along[0] < end - JOINED_WITHIN);
        last.along[1] > here - f64::from(radius)
            && !(is_corridor && last.along[1] >= end - f64::from(2.0 * stride(radius)))
    }
}

/// How far apart a path is measured, in metres.
pub(super) fn stride(radius: f32) -> f32 {
    (1.25 * radius).max(0.15)
}

/// How far before a passage a member waits, in metres.
pub(super) fn waiting_distance(radius: f32) -> f32 {
    (4.0 * radius).clamp(0.5, radius + 2.0)
}

/// How far before a passage a member asks for its turn, in metres.
pub(super) fn asking_distance(motion: &Motion, radius: f32) -> f32 {
    let speed = motion.gait.speed;
    waiting_distance(radius) + (speed * (0.3 + 0.5 * speed / motion.gait.acceleration)).min(20.0)
}

/// The middle of the room that a follower has to step aside in at a point, and how wide that is, if it is
/// less than `enough`. An edge with no ground beside it is not narrow, since there followers pass through
/// each other.
pub(super) fn measure(
    ground: &mut impl Ground,
    graph: Option<GraphId>,
    point: DVec3,
    heading: Vec3,
    enough: f32,
) -> Option<(Vec3, f32)> {
    let right = heading.xz().try_normalize()?.perp().extend(0.0).xzy();
    let point = ground.wrapped(point.as_vec3());
    let point = point.with_y(ground.height(graph, point)?);
    let mut is_free = |metres: f32| ground.can_walk(graph, point, point + right * metres);
    (!is_free(enough) && !is_free(-enough)).then_some(())?;
    let [left, right_room] = [-enough, enough].map(|most| {
        let halve = |[free, blocked]: [f32; 2], _| {
            let middle = free.midpoint(blocked);
            if is_free(middle) { [middle, blocked] } else { [free, middle] }
        };
        (0..HALVINGS).fold([0.0, most], halve)[0]
    });
    (right_room - left < enough)
        .then(|| (point + right * left.midpoint(right_room), right_room - left))
}
