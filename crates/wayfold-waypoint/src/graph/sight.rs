//! What one agent can do between any two points of a building, at run time.

use std::borrow::Cow;

use glam::{FloatExt, Vec3};
use wayfold_core::{Placement, Profile};
use wayfold_solid::Geometry;
use wayfold_solid::internal::{EPSILON, SolidQuery, Solids, Track, first_contact, solids_of};

use super::Setting;
use crate::bake::{floor_under, walk_on_floor};

/// A building as one agent meets it. Its methods take and give points of the world.
pub(super) struct Sight<'a> {
    geometry: Cow<'a, Geometry>,
    placement: Placement,

    on_open_ground: bool,
    agent: &'a Profile,
}

impl<'a> Sight<'a> {
    pub(super) fn new(setting: &'a Setting, agent: &'a Profile) -> Option<Self> {
        let Setting { geometry, streamed, on_open_ground } = setting;
        let loaded = || streamed.as_ref()?.get().map(Cow::Owned);
        let geometry = geometry.as_ref().map(Cow::Borrowed).or_else(loaded)?;
        let (placement, on_open_ground) = (geometry.placement(), *on_open_ground);
        Some(Self { geometry, placement, on_open_ground, agent })
    }

    /// Where `point` comes to stand, if a floor is at most `within` below it or a step above.
    pub(super) fn landing(&self, point: Vec3, within: f32) -> Option<Vec3> {
        let (local, above) = (self.placement.to_local(point), within.min(self.agent.max_step));
        let height = self.solids().floor(local, above, within, self.agent)?;
        Some(point.with_y(self.placement.to_world(local.with_y(height)).y))
    }

    pub(super) fn is_in_a_wall(&self, point: Vec3) -> bool {
        let point = self.placement.to_local(point);
        let feet = floor_under(self.solids(), point, self.agent).unwrap_or(point);
        let radius = self.agent.radius.max(2.0 * EPSILON);
        self.clearance(&Track::at(feet), radius) < radius - EPSILON
    }

    /// Whether a surface lies between two points.
    pub(super) fn hides(&self, from: Vec3, to: Vec3) -> bool {
        self.solids().hides(self.placement.to_local(from), self.placement.to_local(to))
    }

    pub(super) fn obstructs(&self, from: Vec3, to: Vec3) -> bool {
        let [mut from, to] = [from, to].map(|point| self.placement.to_local(point));
        if !(from.is_finite() && to.is_finite()) {
            return true;
        }
        // A point that has strayed into a box may come out of it.
        let knee = Vec3::Y * (self.agent.max_step + 2.0 * EPSILON);
        let around = self.solids().box_around(from + knee);
        if let Some((_, leave)) =
            around.and_then(|solid| solid.clip_segment(from + knee, to + knee))
        {
            from = from.lerp(to, leave.min(1.0)).move_towards(to, 4.0 * EPSILON);
        }
        if self.solids().hides(from + knee, to + knee) {
            return true;
        }
        // Between points at different heights, where the body passes is only a guess.
        let (track, is_level) = (Track::straight(from, to), (to.y - from.y).abs() <= knee.y);
        is_level && first_contact(self.solids(), &track, 0.0, self.agent).is_some()
    }

    pub(super) fn raycast(&self, from: Vec3, to: Vec3) -> Option<Vec3> {
        let [start, goal] = [from, to].map(|point| self.placement.to_local(point));
        let Some((track, ends_at_goal)) = self.track(start, goal) else { return Some(from) };
        let wall = first_contact(self.solids(), &track, self.agent.radius, self.agent);
        let stop = match wall {
            Some(distance) if distance <= 0.0 => return Some(from),
            Some(distance) => {
                let stop = track.point(distance, track.height_at(distance));
                floor_under(self.solids(), stop, self.agent).unwrap_or(stop)
            }
            None if ends_at_goal => return None,
            None => track.end(),
        };
        Some(self.placement.to_world(stop))
    }

    pub(super) fn follow(&self, line: [Vec3; 2], mut visit: impl FnMut(f64, f64)) -> bool {
        /// A level piece is marked this many metres in from its ends, so a stair is one point.
        const INSET: f32 = 0.15;
        let [start, goal] = line.map(|point| self.placement.to_local(point));
        let Some((track, true)) = self.track(start, goal) else { return false };
        if first_contact(self.solids(), &track, self.agent.radius, self.agent).is_some() {
            return false;
        }
        let lift = f64::from(line[0].y) - f64::from(start.y);
        visit(0.0, lift + f64::from(track.outset().low));
        for piece in track.pieces.iter().filter(|piece| piece.end > piece.start) {
            let inset = INSET.min(0.5 * (piece.end - piece.start));
            let height = lift + f64::from(piece.low.midpoint(piece.high));
            for at in [piece.start + inset, piece.end - inset] {
                visit(f64::from(at / track.length), height);
            }
        }
        visit(1.0, lift + f64::from(track.height));
        true
    }

    /// The ground from `start` toward `goal`, and whether it leads there.
    fn track(&self, start: Vec3, goal: Vec3) -> Option<(Track, bool)> {
        if !(start.is_finite() && goal.is_finite()) {
            return None;
        }
        if self.on_open_ground {
            let track = Track::straight(start, goal);
            return (track.slope <= self.agent.max_slope).then_some((track, true));
        }
        let track =
            self.solids().follow(floor_under(self.solids(), start, self.agent)?, goal, self.agent);
        let ends_at_goal = track.arrived()
            && floor_under(self.solids(), goal, self.agent)
                .is_some_and(|feet| (feet.y - track.height).abs() <= self.agent.max_step + EPSILON);
        Some((track, ends_at_goal))
    }

    /// Whether the agent can walk straight from a point of the floor to a waypoint. Either may be
    /// nearer a wall than its radius, but the way never narrows to less than it has been.
    pub(super) fn joins(&self, from: Vec3, waypoint: Vec3) -> bool {
        let [from, to] = [from, waypoint].map(|point| self.placement.to_local(point));
        // Most waypoints that fail are behind a wall or on another storey, which two rays can tell.
        let hides = |share: f32| {
            let lift = Vec3::Y * self.agent.max_step.lerp(self.agent.height, share);
            self.solids().hides(from + lift, to + lift)
        };
        if hides(0.1) && hides(0.9) {
            return false;
        }
        let Some(to) = floor_under(self.solids(), to, self.agent) else { return false };
        let Some(track) = walk_on_floor(self.solids(), from, to, self.agent) else { return false };

        let radius = self.agent.radius.max(4.0 * EPSILON);
        let least = self.clearance(&track, radius);
        least >= radius - EPSILON || least > EPSILON && self.only_widens(from, to, radius)
    }

    fn only_widens(&self, mut from: Vec3, to: Vec3, radius: f32) -> bool {
        /// The width is read again after this many metres, or half the radius if that is more.
        const STRIDE: f32 = 0.1;
        let wanted = self.clearance(&Track::at(to), radius);
        loop {
            let room = self.clearance(&Track::at(from), wanted);
            let stride = if room < wanted { STRIDE.max(0.5 * radius) } else { f32::INFINITY };
            let next = from.move_towards(to.with_y(from.y), stride);
            let track = self.solids().follow(from, next, self.agent);
            if !track.arrived() || self.clearance(&track, room) < room - EPSILON {
                return false;
            }
            if next == to.with_y(from.y) || track.end() == from {
                return true;
            }
            from = track.end();
        }
    }

    fn solids(&self) -> &Solids {
        solids_of(&self.geometry)
    }

    fn clearance(&self, track: &Track, most: f32) -> f32 {
        self.solids().clearance(track, self.agent.height, most, self.agent)
    }
}
