//! Reciprocal velocity obstacles in the manner of ORCA: one half-plane for each neighbour.
//!
//! The relative velocities at which two discs touch within some time form a cone with a rounded
//! tip. Any tangent of that shape has only safe velocities beyond it. Both followers pick the same
//! tangent, and each makes its share of the change in velocity that gets there.

use glam::Vec2;

use super::HalfPlane;

/// The velocity obstacle that a neighbour makes for a follower.
#[derive(Clone, Copy, Debug)]
pub(crate) struct VelocityObstacle {
    /// From the follower to the neighbour.
    pub(crate) offset: Vec2,
    /// The sum of the two radii.
    pub(crate) radius_sum: f32,
    pub(crate) own_velocity: Vec2,
    pub(crate) other_velocity: Vec2,
    /// The follower's share of the avoidance, from 0 to 1.
    pub(crate) share: f32,
}

impl VelocityObstacle {
    /// The velocities that keep the two apart for `horizon` seconds. They must not overlap.
    pub(crate) fn half_plane(&self, horizon: f32) -> HalfPlane {
        let Self { offset, radius_sum, own_velocity, other_velocity, share } = *self;
        let closing = own_velocity - other_velocity;
        let from_tip = closing - offset / horizon;
        let (tip_distance, ahead) = (from_tip.length(), from_tip.dot(offset));

        // Only a safe velocity takes a tangent of the tip. An unsafe one takes a leg of the cone
        // even if the tip is nearer, or two followers who meet head-on would brake and never turn.
        let (normal, shortfall) =
            if ahead < -radius_sum * tip_distance && tip_distance > 1.02 * radius_sum / horizon {
                (from_tip / tip_distance, radius_sum / horizon - tip_distance)
            } else {
                let squared = offset.length_squared();
                let leg_length = (squared - radius_sum * radius_sum).max(0.0).sqrt();
                // Within rounding of dead ahead, both followers pass on the same hand.
                let hand = if offset.perp_dot(closing) >= -1e-4 { 1.0 } else { -1.0 };
                let normal =
                    (offset.perp() * hand * leg_length - offset * radius_sum).normalize_or(Vec2::X);
                (normal, -closing.dot(normal))
            };
        HalfPlane { normal, min_speed: own_velocity.dot(normal) + share * shortfall }
    }
}

#[cfg(test)]
mod tests {
    use wayfold_core::Random;

    use super::*;
    use crate::avoid::nearest_allowed;

    #[test]
    fn two_that_each_keep_to_their_half_plane_do_not_touch_within_the_horizon() {
        let mut random = Random::new(2);
        for _ in 0..2000 {
            let mut vector = || Vec2::new(random.between(-2.0, 2.0), random.between(-2.0, 2.0));
            let (offset, a, b) = (vector() * 2.0, vector(), vector());
            if offset.length() <= 0.8 {
                continue;
            }
            let choose = |offset, own_velocity, other_velocity, preferred| {
                let obstacle = VelocityObstacle {
                    offset,
                    radius_sum: 0.8,
                    own_velocity,
                    other_velocity,
                    share: 0.5,
                };
                nearest_allowed(&mut vec![obstacle.half_plane(2.0)], preferred, 100.0)
            };
            let closing = choose(offset, a, b, vector()) - choose(-offset, b, a, vector());
            let nearest = (offset.dot(closing) / closing.length_squared()).clamp(0.0, 2.0);
            assert!((offset - closing * nearest).length() > 0.799);
        }
    }
}
