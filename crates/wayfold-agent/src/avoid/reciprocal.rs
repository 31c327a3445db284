//! Reciprocal velocity obstacles, as one half-plane for each neighbour.
//!
//! The relative velocities at which two discs touch within some time form a cone with a rounded
//! tip. Any tangent of that shape has only safe velocities beyond it. Both followers pick the same
//! tangent, and each makes its share of the change that reaches it.

use glam::Vec2;

use super::HalfPlane;

/// Another follower, as seen from this one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Encounter {
    /// Where it is.
    pub(crate) offset: Vec2,
    /// The sum of the two radii.
    pub(crate) reach: f32,
    pub(crate) own_velocity: Vec2,
    pub(crate) other_velocity: Vec2,
    /// How much of the avoiding falls to this one, from 0 to 1.
    pub(crate) share: f32,
}

impl Encounter {
    /// The velocities that keep the two apart for `horizon` seconds. They must not overlap.
    pub(crate) fn half_plane(&self, horizon: f32) -> HalfPlane {
        let Self { offset, reach, own_velocity, other_velocity, share } = *self;
        let closing = own_velocity - other_velocity;
        let from_tip = closing - offset / horizon;
        let (beyond, ahead) = (from_tip.length(), from_tip.dot(offset));

        // Only a velocity that is safe is held to the tip. One that is not goes to a side even if
        // the tip is nearer, since two who meet head-on would otherwise brake and never turn.
        let (normal, lack) = if ahead < -reach * beyond && beyond > 1.02 * reach / horizon {
            (from_tip / beyond, reach / horizon - beyond)
        } else {
            let squared = offset.length_squared();
            let tangent = (squared - reach * reach).max(0.0).sqrt();
            // Within rounding of dead ahead, both keep to the same hand.
            let hand = if offset.perp_dot(closing) >= -1e-4 { 1.0 } else { -1.0 };
            let normal = (offset.perp() * hand * tangent - offset * reach).normalize_or(Vec2::X);
            (normal, -closing.dot(normal))
        };
        HalfPlane { normal, least: own_velocity.dot(normal) + share * lack }
    }
}

#[cfg(test)]
mod tests {
    use wayfold_core::internal::Random;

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
            let choose = |offset, own_velocity, other_velocity, wish| {
                let encounter =
                    Encounter { offset, reach: 0.8, own_velocity, other_velocity, share: 0.5 };
                nearest_allowed(&mut vec![encounter.half_plane(2.0)], wish, 100.0)
            };
            let closing = choose(offset, a, b, vector()) - choose(-offset, b, a, vector());
            let nearest = (offset.dot(closing) / closing.length_squared()).clamp(0.0, 2.0);
            assert!((offset - closing * nearest).length() > 0.799);
        }
    }
}
