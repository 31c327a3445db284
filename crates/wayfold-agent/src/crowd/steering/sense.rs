//! Finds the neighbours and trees that a member has to avoid.

use std::ops::ControlFlow;

use glam::Vec2;

use super::{Steering, TOUCH};
use crate::avoid::{Disc, HalfPlane};
use crate::crowd::body::Role;
use crate::crowd::contacts::ELBOW_ROOM;
use crate::crowd::mover::OVERLAP;
use crate::ground::Ground;

/// A member that overlaps this many has been put down in a heap, and looks no further.
const MAX_OVERLAPS: usize = 6;

/// The most neighbours ahead that a member takes in.
const MAX_AHEAD: usize = 48;

/// A member looks as far ahead as it walks in this many seconds, within these metres.
const LOOK_TIME: f32 = 2.2;
const LOOK_RANGE: [f32; 2] = [1.0, 6.0];

impl Steering<'_> {
    /// Lists the neighbours that the member could touch in this tick. On an edge with no ground beside it,
    /// it passes through them all, and on a link through those who come the other way on another.
    pub(super) fn sense_contacts(&mut self) {
        let (input, own, contacts) = (self.input, self.own, &mut self.intent.contacts);
        let (reach, mut overlaps) = (
            |speed: f32| (own.max_speed + speed) * input.dt + TOUCH.max(ELBOW_ROOM * own.radius),
            0,
        );
        let is_on_link = self.motion.on_link.is_some();
        input.neighbours(own, Vec2::ZERO, reach(input.max_speed), |other, body| {
            let is_crossing =
                is_on_link && body.role == Role::Carried && body.heading.dot(own.heading) < 0.5;
            if other.gap < reach(body.max_speed) && !is_crossing {
                contacts.push(other);
                overlaps += usize::from(other.gap < 5.0 * OVERLAP);
            }
            if overlaps < MAX_OVERLAPS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        self.scratch.ahead.clear();
        self.scratch.discs.clear();
        if !self.intent.contacts.is_empty() && self.is_on_bare_edge() {
            self.intent.contacts.clear();
        }
    }

    pub(super) fn is_on_bare_edge(&self) -> bool {
        let motion = &*self.motion;
        !motion.path.is_empty()
            && motion.on_link.is_none()
            && !motion.is_off_path()
            && !self.ground.is_exact(motion.graph)
            && self.ground.height(motion.graph, motion.point()).is_none()
    }

    /// How far ahead the member looks, in metres.
    pub(super) fn look_range(&self) -> f32 {
        (LOOK_TIME * self.motion.gait.speed).clamp(LOOK_RANGE[0], LOOK_RANGE[1])
    }

    /// Lists the neighbours ahead, and adds a disc for each that stands and never gives way.
    pub(super) fn sense_ahead(&mut self, heading: Vec2) {
        if self.intent.contacts.iter().any(|other| other.gap < 5.0 * OVERLAP) {
            return;
        }
        let (half, scratch) = (0.5 * self.look_range(), &mut *self.scratch);
        self.input.neighbours(
            self.own,
            heading * (half + self.own.radius),
            half - self.own.radius.min(0.5 * half),
            |other, body| {
                if body.role == Role::Unyielding && body.velocity.length() < 0.1 {
                    let (position, sentry) = (body.position.as_vec3(), Some(other.index));
                    scratch.discs.push(Disc {
                        position,
                        offset: other.offset,
                        radius_sum: other.radius_sum,
                        sentry,
                    });
                } else {
                    scratch.ahead.push(other);
                }
                if scratch.ahead.len() < MAX_AHEAD {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                }
            },
        );
    }

    /// Lists the trees within a range, and keeps the member out of those that it could touch in this tick.
    pub(super) fn sense_trees(&mut self, range: f32) {
        let (input, own, discs) = (self.input, self.own, &mut self.scratch.discs);
        if input.trees.is_empty() {
            return;
        }
        let (size, reach) = ([own.radius, own.height], own.max_speed * input.dt);
        let range = range.max(reach + TOUCH);
        input.for_each_copy(own.position, own.radius + range + 1.0, |position| {
            input.trees.collect_discs(position, size, range, discs);
        });
        // The order of the tree index depends on how it was filled, so it must not be used.
        discs.sort_unstable_by_key(|disc| {
            [disc.gap(), disc.offset.x, disc.offset.y].map(f32::to_bits)
        });
        let near = discs.iter().filter(|disc| disc.gap() < reach);
        self.intent.trees.extend(near.map(|disc| {
            HalfPlane::limit_approach(disc.offset.normalize_or(Vec2::X), disc.gap(), input.dt)
        }));
    }
}
