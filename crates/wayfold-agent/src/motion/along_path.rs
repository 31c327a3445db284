//! One tick of movement along the path: how fast the follower goes, and how far it gets.

use glam::{DVec3, Vec3};
use wayfold_core::LinkKind;

use super::hover::{MAX_HOVER, hover_at_target};
use super::{LinkControl, Motion};
use crate::ground::Ground;
use crate::path::SegmentKind;

/// A corner is taken at the speed at which the gait's acceleration turns it in this many seconds.
const TURN_TIME: f32 = 0.25;

/// A move along the path, or back toward it, that has been worked out but not yet applied.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PathMove {
    to: DVec3,
    /// The corner that the follower heads for afterwards.
    next: usize,
    ends_on_path: bool,
    /// The speed at the end of the move.
    speed: f32,
    /// The seconds that the move takes. It is shorter than the tick if it ends at a stop.
    pub(super) time: f32,
    /// The straight line from start to end, divided by the whole tick.
    pub(crate) velocity: Vec3,
    /// The speed that the follower would have if speeding up took no time.
    pub(crate) target_speed: f32,
}

impl Motion {
    /// The follower's next move, unless it has no path or stands on a blocked segment.
    pub(crate) fn next_move(&self, dt: f32) -> Option<PathMove> {
        let is_blocked = self.path.blocked_from.is_some_and(|blocked| blocked < self.path.next);
        if self.path.is_empty() || is_blocked && self.on_link.is_none() {
            return None;
        }
        let (acceleration, target_speed) = (self.gait.acceleration, self.target_speed(dt));
        let (speed, mean_speed) = if acceleration.is_finite() {
            // Braking for a corner may exceed the acceleration. Slowing to a new gait does not.
            let speed = target_speed.min(self.speed + acceleration * dt);
            let ramp = if speed > self.speed { (speed - self.speed) / acceleration } else { dt };
            (speed, speed + 0.5 * (self.speed - speed) * ramp / dt)
        } else {
            (target_speed, target_speed)
        };
        Some(PathMove { speed, target_speed, ..self.move_at_speed(mean_speed, dt) })
    }

    /// The greatest speed at the end of a tick that leaves room to brake for every corner ahead.
    fn target_speed(&self, dt: f32) -> f32 {
        let (path, acceleration) = (&self.path, self.gait.acceleration);
        if !acceleration.is_finite() {
            return self.gait.speed;
        }
        let mut target = self.gait.speed.max(self.speed - acceleration * dt);
        let braking_range = target * (0.5 * target / acceleration + dt) + self.gait.arrival;
        for at in path.next..path.corners.len() {
            let mut distance = path.distance_to(self.position, at);
            if distance > braking_range {
                break;
            }
            let corner_speed = match path.corners.get(at + 1).map(|corner| corner.kind) {
                None if self.is_path_complete => {
                    distance -= self.gait.arrival;
                    0.0
                }
                None => break,
                _ if path.blocked_from == Some(at) => 0.0,
                Some(SegmentKind::Link(_, kind)) if self.gait.handover.has(kind) => 0.0,
                _ => acceleration * TURN_TIME / path.sharpness(at).max(1e-6),
            };
            // Solves v² = corner_speed² + 2a(distance - (speed + v) dt / 2) for v.
            let (half, spare) = (0.5 * acceleration * dt, 2.0 * distance - self.speed * dt);
            let square = half * half + corner_speed * corner_speed + acceleration * spare;
            target = target.min((square.max(0.0).sqrt() - half).max(corner_speed));
        }
        target
    }

    /// The move that a constant speed gives. It goes round corners, but not onto a link or off one.
    pub(super) fn move_at_speed(&self, speed: f32, dt: f32) -> PathMove {
        let (path, length, target_speed) = (&self.path, f64::from(speed) * f64::from(dt), speed);
        let (mut to, mut next, mut remaining) = (self.position, path.next, length);
        if self.on_link.is_some()
            && matches!(path.corners[next].kind, SegmentKind::Link(_, LinkKind::Teleporter))
        {
            let (to, time, velocity) = (path.corners[next].point, 0.0, Vec3::ZERO);
            return PathMove { to, next, ends_on_path: true, speed, time, velocity, target_speed };
        }
        let mut total_hover = 0.0;
        // Spends what remains of the move on a target, and returns whether that was enough.
        let mut move_to = |target: DVec3, max_hover: f64| {
            let distance = to.distance(target);
            let hover = hover_at_target(to, target, remaining, max_hover);
            total_hover += hover.unwrap_or(0.0);
            let arrives = distance <= remaining || hover.is_some();
            to = if arrives { target } else { to.lerp(target, remaining / distance) };
            remaining = (remaining - distance).max(0.0);
            arrives
        };
        let must_rejoin = self.is_off_path() || self.door_line_target().is_some();
        let ends_on_path = !must_rejoin || move_to(self.steer_target(), MAX_HOVER.into());
        // On a climb, or a link other than a door, a change of height is real movement.
        let is_on_foot = self.on_link.is_none() || self.is_in_door();
        let max_hover = |at| if is_on_foot && !path.is_climb(at) { f64::INFINITY } else { 0.0 };
        while ends_on_path
            && move_to(path.corners[next].point, max_hover(next))
            && self.on_link.is_none()
            && path.can_walk_past(next)
        {
            next += 1;
        }
        let time = if remaining > 0.0 { dt * (1.0 - remaining / length) as f32 } else { dt };
        let velocity = (to - self.position - DVec3::Y * total_hover).as_vec3() / dt;
        PathMove { to, next, ends_on_path, speed, time, velocity, target_speed }
    }

    /// Makes a move. Returns false, and changes nothing, if the follower is off its path and the
    /// ground does not allow the move.
    pub(crate) fn apply_move(&mut self, ground: &mut impl Ground, path_move: &PathMove) -> bool {
        let PathMove { mut to, next, ends_on_path, speed, velocity, .. } = *path_move;
        if self.is_off_path() {
            let end = if ends_on_path { self.steer_target() } else { to };
            let Some((end, graph)) = self.check_step(ground, end) else { return false };
            self.graph = graph;
            if ends_on_path {
                self.off_path = None;
            } else {
                to = end;
            }
        }

        (self.position, self.path.next) = (to, next);
        (self.velocity, self.speed) = (velocity, speed);

        let corner = self.path.corners[next];
        if self.on_link == Some(LinkControl::Follower) && to == corner.point {
            self.leave_link();
        } else if ends_on_path && self.on_link.is_none() {
            self.graph = corner.graph();
            if to != corner.point && ground.is_heightfield(self.graph) && !self.path.is_climb(next)
            {
                self.position.y = ground.height(self.graph, self.point()).map_or(to.y, f64::from);
            }
        }
        self.announce_doors();
        self.wrap(ground);
        true
    }
}
