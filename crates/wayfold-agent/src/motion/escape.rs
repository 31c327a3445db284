//! Getting out of an obstacle that has come upon a follower.

use glam::{DVec3, Vec2, Vec3, Vec3Swizzles};

use super::Motion;
use crate::avoid::{HalfPlane, allowed_fraction};
use crate::ground::Ground;
use crate::save::check_sane;

/// A follower that is at most this many metres from the way out is shoved, and not left to walk.
const SHOVE_RANGE: f32 = 2.0;

/// The speed of a shove, in metres a second.
const SHOVE_SPEED: f32 = 8.0;

/// A straight move that the ground is not asked about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Escape {
    to: DVec3,
    speed: f32,
}

wayfold_core::internal::store_fields!(Escape { to, speed }, |it: &Self| {
    check_sane("a way out", it.to.extend(it.speed.into()).to_array())
});

impl Motion {
    /// Sends the follower out to a point, or lets it stay.
    pub(crate) fn set_escape(&mut self, to: Option<Vec3>) {
        let (here, speed) = (self.point(), self.gait.speed);
        let is_shove = |to: Vec3| {
            self.escape.is_none_or(|it| it.speed > speed) && to.distance(here) <= SHOVE_RANGE
        };
        self.escape = to.map(|to| Escape {
            to: to.as_dvec3(),
            speed: if is_shove(to) { speed.max(SHOVE_SPEED) } else { speed },
        });
    }

    /// The greatest speed at which the follower may move in this tick.
    pub(crate) fn max_speed(&self) -> f32 {
        self.escape.map_or(self.gait.speed, |escape| escape.speed)
    }

    /// The horizontal velocity of the way out, if the follower is on one.
    pub(crate) fn escape_velocity(&self, dt: f32) -> Option<Vec2> {
        self.escape.map(|Escape { to, speed }| {
            ((to - self.position).xz().as_vec2() / dt).clamp_length_max(speed)
        })
    }

    /// Moves toward the way out, as far as the `constraints` allow.
    pub(crate) fn move_out(
        &mut self,
        ground: &mut impl Ground,
        constraints: &[HalfPlane],
        dt: f32,
    ) {
        let Some((Escape { to, .. }, velocity)) = self.escape.zip(self.escape_velocity(dt)) else {
            return;
        };
        let step = f64::from(velocity.length() * allowed_fraction(constraints, velocity) * dt);
        let (from, left) = (self.position, self.position.xz().distance(to.xz()));
        let is_out = step >= left - 1e-4;
        self.position = if is_out { to } else { from.lerp(to, step / left) };
        (self.velocity, self.speed) = ((self.position - from).as_vec3() / dt, 0.0);
        if is_out {
            self.escape = None;
            self.locate_on_path(ground);
            self.wrap(ground);
        }
    }
}
