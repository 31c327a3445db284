//! Constraints on velocity as half-planes, and the linear program that finds the allowed velocity
//! nearest to a preferred one.

use glam::Vec2;

/// How far outside a half-plane a velocity may be, in metres a second.
const TOLERANCE: f32 = 1e-5;

/// The velocities whose component along `normal` is at least `min_speed`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct HalfPlane {
    /// A unit vector.
    pub(crate) normal: Vec2,
    pub(crate) min_speed: f32,
}

impl HalfPlane {
    /// The velocities that close at most `gap` metres in `time`, in the direction `toward`.
    /// Standing still is always one of them.
    pub(crate) fn limit_approach(toward: Vec2, gap: f32, time: f32) -> Self {
        Self { normal: -toward, min_speed: -gap.max(0.0) / time }
    }

    pub(crate) fn allows(&self, velocity: Vec2) -> bool {
        velocity.dot(self.normal) >= self.min_speed - TOLERANCE
    }

    /// The point of the boundary line nearest to `preferred`, within `max_speed` and all `others`.
    fn nearest_on_boundary(
        &self,
        others: &[Self],
        preferred: Vec2,
        max_speed: f32,
    ) -> Option<Vec2> {
        let (foot, along) = (self.normal * self.min_speed, self.normal.perp());
        let half_chord_squared = max_speed * max_speed - self.min_speed * self.min_speed;
        let mut high = (half_chord_squared >= 0.0).then(|| half_chord_squared.sqrt())?;
        let mut low = -high;
        for other in others {
            let (rate, shortfall) =
                (along.dot(other.normal), other.min_speed - foot.dot(other.normal));
            if rate > 1e-6 {
                low = low.max(shortfall / rate);
            } else if rate < -1e-6 {
                high = high.min(shortfall / rate);
            } else if shortfall > TOLERANCE {
                return None;
            }
        }
        (low <= high + TOLERANCE).then(|| foot + along * preferred.dot(along).max(low).min(high))
    }
}

/// The allowed velocity of at most `max_speed` that is nearest to `preferred`. The planes are in
/// order of importance, and one that conflicts with those before it is removed from the list.
///
/// The planes are added one by one. If the best velocity so far violates the next plane, the new
/// best lies on that plane's boundary.
pub(crate) fn nearest_allowed(
    planes: &mut Vec<HalfPlane>,
    preferred: Vec2,
    max_speed: f32,
) -> Vec2 {
    let (mut best, mut at) = (preferred.clamp_length_max(max_speed), 0);
    while let Some(plane) = planes.get(at) {
        if !plane.allows(best) {
            let Some(on_boundary) = plane.nearest_on_boundary(&planes[..at], preferred, max_speed)
            else {
                planes.remove(at);
                continue;
            };
            best = on_boundary;
        }
        at += 1;
    }
    best
}

pub(crate) fn all_allow(planes: &[HalfPlane], velocity: Vec2) -> bool {
    planes.iter().all(|plane| plane.allows(velocity))
}

/// How much of `velocity` is allowed, from 0 to 1. Every plane must allow standing still.
pub(crate) fn allowed_fraction(planes: &[HalfPlane], velocity: Vec2) -> f32 {
    let violated = planes.iter().filter(|plane| !plane.allows(velocity));
    violated.map(|plane| plane.min_speed / velocity.dot(plane.normal)).fold(1.0, f32::min).max(0.0)
}

#[cfg(test)]
mod tests {
    use wayfold_core::Random;

    use super::*;

    #[test]
    fn no_point_of_a_fine_lattice_is_allowed_and_nearer_the_preferred_velocity() {
        let mut random = Random::new(1);
        for _ in 0..200 {
            let mut vector = || Vec2::new(random.between(-0.7, 0.7), random.between(-0.7, 0.7));
            let preferred = vector();
            let plane = |_| HalfPlane { normal: vector().normalize(), min_speed: vector().x - 0.2 };
            let mut planes: Vec<_> = (0..5).map(plane).collect();
            let best = nearest_allowed(&mut planes, preferred, 1.0);

            let is_allowed = |at: Vec2, slack: f32| {
                at.length() <= 1.0 + slack
                    && planes.iter().all(|plane| at.dot(plane.normal) >= plane.min_speed - slack)
            };
            assert!(is_allowed(best, 1e-4));
            let lattice = (0..41 * 41).map(|at| Vec2::new((at % 41) as f32, (at / 41) as f32));
            for at in lattice.map(|at| at / 20.0 - 1.0).filter(|&at| is_allowed(at, 0.0)) {
                assert!(at.distance(preferred) >= best.distance(preferred) - 1e-4);
            }
        }
    }
}
