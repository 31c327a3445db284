//! Keeps a member to the right half of a corridor in which others come toward it.
//!
//! Two streams that each fill a corridor cannot merge into lanes once they have met. So a member looks far
//! along its path, a few times a second, and takes its lane before it goes in.

use std::ops::ControlFlow;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Steering;
use crate::crowd::narrows::measure;
use crate::ground::Ground;
use crate::save::check_sane;

/// The seconds between two looks.
const LOOK_EVERY: f32 = 0.4;

/// How many places of its path a member looks at, and how far apart they are, in metres.
const LOOKS: u8 = 7;
const LOOK_STRIDE: f32 = 4.0;

/// So many who come toward it are a stream.
const STREAM: usize = 3;

/// A corridor that is this many radii wide is open ground.
const OPEN_WIDTH: f32 = 18.0;

/// How many radii to the right of the middle a lane starts.
const LANE_OFFSET: f32 = 1.15;

/// How far ahead the width of a corridor is measured, in metres. The first that is narrow counts.
const CROSS_SECTIONS: [f64; 3] = [1.0, 3.0, 5.0];

/// The cross-section of a corridor, just ahead of a member.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::crowd) struct Lane {
    middle: Vec3,
    along: Vec2,
    /// How far the member's centre can be from the middle.
    half_room: f32,
    pub(super) is_inside: bool,
}

wayfold_core::internal::store_fields!(Lane { middle, along, half_room, is_inside }, |it: &Self| {
    check_sane("a lane", it.middle.extend(it.half_room).to_array())
        .and(check_sane("a lane", it.along.to_array()))
});

impl Steering<'_> {
    /// The heading that takes the member into its lane and keeps it there, if it has one.
    pub(super) fn keep_lane(&mut self) -> Option<Vec2> {
        // Members look in different ticks.
        let ticks =
            (LOOK_EVERY / self.motion.gait.speed.max(1.0).sqrt() / self.input.dt).max(1.0) as u64;
        if self.input.clock.wrapping_add(self.own.id.0).is_multiple_of(ticks) {
            self.avoidance.lane = self.meets_stream().then(|| self.find_lane()).flatten();
        }
        let (Lane { middle, along, half_room, .. }, here) =
            (self.avoidance.lane?, self.motion.point());
        let to_middle = (self.ground.nearest_copy(middle, here) - here).xz();
        let aside =
            (-to_middle.dot(along.perp())).max(LANE_OFFSET * self.own.radius).min(half_room);
        let ahead = (0.7 - to_middle.dot(along)).max(0.0);
        (to_middle + along.perp() * aside + along * ahead).try_normalize()
    }

    fn find_lane(&mut self) -> Option<Lane> {
        let (motion, ground, radius) = (&*self.motion, &mut self.ground, self.own.radius);
        let (here, stop) = (motion.path.along_at(motion.position), motion.distance_to_stop(10.0));
        CROSS_SECTIONS.into_iter().take_while(|&ahead| ahead + 2.0 < stop.into()).find_map(
            |ahead| {
                let (point, segment) = motion.path.point_at(here + ahead);
                let along = (motion.path.point_at(here + ahead + 2.0).0 - point)
                    .as_vec3()
                    .with_y(0.0)
                    .try_normalize()?;
                let (middle, room) = measure(
                    ground,
                    motion.path.graph(segment),
                    point,
                    along,
                    (OPEN_WIDTH - 2.0) * radius,
                )?;
                let lane = Lane {
                    middle,
                    along: along.xz(),
                    half_room: 0.5 * room,
                    is_inside: ahead == CROSS_SECTIONS[0],
                };
                let to_lane = (ground.nearest_copy(middle, motion.point()) - motion.point()).xz()
                    + lane.along.perp() * radius.min(lane.half_room);
                (room > 2.0 * radius && motion.can_step(ground, to_lane)).then_some(lane)
            },
        )
    }

    /// Whether several who are near the path ahead are going the other way.
    fn meets_stream(&self) -> bool {
        let (path, input, mut count) = (&self.motion.path, self.input, 0);
        let here = path.along_at(self.motion.position);
        let alongs = (0..LOOKS).map(|look| here + f64::from(f32::from(look) * LOOK_STRIDE));
        let mut look = |along: f64| {
            let (point, segment) = path.point_at(along);
            let [from, to] = path.segment(segment);
            let heading = (to - from).xz().as_vec2().normalize_or_zero();
            input.grid.near(self.ground.wrapped(point.as_vec3()).xz(), 0.7 * LOOK_STRIDE, |index| {
                let body = &input.bodies[index];
                count += usize::from(
                    body.heading.dot(heading) < -0.5
                        && (body.position.y - point.y).abs() < self.own.height.into(),
                );
                if count < STREAM { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            })
        };
        alongs.take_while(|&along| along <= path.last().along).try_for_each(&mut look).is_break()
    }
}
