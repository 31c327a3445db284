//! Smooth noise, in arithmetic that every platform rounds alike.

use glam::{IVec2, Vec2};
use wayfold_core::Random;

/// Gradient noise, from about -1 to 1, with features about one unit across.
#[derive(Clone, Copy)]
pub(super) struct Noise(pub(super) u64);

impl Noise {
    /// Layers of noise, each twice as fine and half as strong as the last.
    pub(super) fn layered(self, mut at: Vec2, layers: u64) -> f32 {
        // Each layer is also turned, so that their lattices do not line up.
        const NEXT: Vec2 = Vec2::new(1.6, 1.2);
        let (mut sum, mut strength) = (0.0, 1.0);
        for layer in 0..layers {
            sum += strength * Self(self.0.wrapping_add(layer)).at(at);
            (at, strength) = (NEXT.rotate(at), 0.5 * strength);
        }
        sum
    }

    fn at(self, at: Vec2) -> f32 {
        let (cell, within) = (at.floor().as_ivec2(), at - at.floor());
        let [a, b, c, d] = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|side| {
            let [x, y] = (cell + side).to_array().map(|number| u64::from(number as u32));
            let mut random = Random::new(self.0 ^ (x << 40) ^ (y << 16));
            Vec2::new(random.between(-1.0, 1.0), random.between(-1.0, 1.0))
                .dot(within - side.as_vec2())
        });
        let [x, y] = within.to_array().map(ease);
        let (near, far) = (a + (b - a) * x, c + (d - c) * x);
        2.0 * (near + (far - near) * y)
    }
}

/// From 0 to 1 as `share` goes from 0 to 1, level at both ends.
pub(super) fn ease(share: f32) -> f32 {
    let t = share.clamp(0.0, 1.0);
    t * t * t * (10.0 + t * (6.0 * t - 15.0))
}
