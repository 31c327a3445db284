//! The velocity nearest to a wish, among those that some half-planes allow.

use glam::Vec2;

/// How far outside a half-plane a velocity may be, in metres a second.
const SLACK: f32 = 1e-5;

/// The velocities whose part along `normal` is at least `least`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct HalfPlane {
    /// A unit vector.
    pub(crate) normal: Vec2,
    pub(crate) least: f32,
}

impl HalfPlane {
    /// The velocities that close no more than `gap` in `time`, on something that lies `toward`.
    /// Standing still is always one of them.
    pub(crate) fn short_of(toward: Vec2, gap: f32, time: f32) -> Self {
        Self { normal: -toward, least: -gap.max(0.0) / time }
    }

    pub(crate) fn allows(&self, velocity: Vec2) -> bool {
        velocity.dot(self.normal) >= self.least - SLACK
    }

    /// The point of its edge nearest to `wish`, within `speed` and all of `others`.
    fn best_on_edge(&self, others: &[Self], wish: Vec2, speed: f32) -> Option<Vec2> {
        let (foot, along) = (self.normal * self.least, self.normal.perp());
        let room = speed * speed - self.least * self.least;
        let mut high = (room >= 0.0).then(|| room.sqrt())?;
        let mut low = -high;
        for other in others {
            let (rate, lack) = (along.dot(other.normal), other.least - foot.dot(other.normal));
            if rate > 1e-6 {
                low = low.max(lack / rate);
            } else if rate < -1e-6 {
                high = high.min(lack / rate);
            } else if lack > SLACK {
                return None;
            }
        }
        (low <= high + SLACK).then(|| foot + along * wish.dot(along).max(low).min(high))
    }
}

/// The velocity nearest to `wish` that is no faster than `speed`. The planes are in order of
/// importance, and one that cannot be kept with those before it is removed.
///
/// The best velocity for some planes either suits the next, or gives way to one on its edge.
pub(crate) fn nearest_allowed(planes: &mut Vec<HalfPlane>, wish: Vec2, speed: f32) -> Vec2 {
    let (mut best, mut at) = (wish, 0);
    while let Some(plane) = planes.get(at) {
        if !plane.allows(best) {
            let Some(on_edge) = plane.best_on_edge(&planes[..at], wish, speed) else {
                planes.remove(at);
                continue;
            };
            best = on_edge;
        }
        at += 1;
    }
    best
}

/// How much of `velocity` is allowed, from 0 to 1, by planes that all allow standing still.
pub(crate) fn longest_share(planes: &[HalfPlane], velocity: Vec2) -> f32 {
    let broken = planes.iter().filter(|plane| !plane.allows(velocity));
    broken.map(|plane| plane.least / velocity.dot(plane.normal)).fold(1.0, f32::min).max(0.0)
}

#[cfg(test)]
mod tests {
    use wayfold_core::internal::Random;

    use super::*;

    #[test]
    fn no_point_of_a_fine_lattice_is_allowed_and_nearer_the_wish() {
        let mut random = Random::new(1);
        for _ in 0..200 {
            let mut vector = || Vec2::new(random.between(-0.7, 0.7), random.between(-0.7, 0.7));
            let wish = vector();
            let plane = |_| HalfPlane { normal: vector().normalize(), least: vector().x - 0.2 };
            let mut planes: Vec<_> = (0..5).map(plane).collect();
            let best = nearest_allowed(&mut planes, wish, 1.0);

            let is_allowed = |at: Vec2, slack: f32| {
                at.length() <= 1.0 + slack
                    && planes.iter().all(|plane| at.dot(plane.normal) >= plane.least - slack)
            };
            assert!(is_allowed(best, 1e-4));
            let lattice = (0..41 * 41).map(|at| Vec2::new((at % 41) as f32, (at / 41) as f32));
            for at in lattice.map(|at| at / 20.0 - 1.0).filter(|&at| is_allowed(at, 0.0)) {
                assert!(at.distance(wish) >= best.distance(wish) - 1e-4);
            }
        }
    }
}
