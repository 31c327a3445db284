//! Measuring geometry that is known only through a game's casts.

use glam::Vec3;
use wayfold_core::{Body, Caster, Profile};

use super::track::Piece;
use super::{CRACK, EPSILON, SolidQuery, Track, highest_ground};
use crate::solids::slope_of;

/// Widths and headrooms are found to within this many metres, and never overstated.
const PRECISION: f32 = 0.004;

/// Answers [`SolidQuery`] with rays and sweeps.
#[derive(Debug)]
pub struct ByCasts<'a, C: ?Sized>(pub &'a C);

impl<C: Caster + ?Sized> ByCasts<'_, C> {
    /// The height and the normal of the first surface from `above` over `at` to `below` under it.
    fn surface(&self, at: Vec3, above: f32, below: f32) -> Option<(f32, Vec3)> {
        let (top, bottom) = (at.y + above + EPSILON, at.y - below - EPSILON);
        let hit = self.0.ray(at.with_y(top), at.with_y(bottom)).filter(|hit| hit.fraction > 0.0)?;
        Some((top + (bottom - top) * hit.fraction, hit.normal))
    }

    fn passes(&self, track: &Track, body: Body, agent: &Profile) -> bool {
        track.pieces.iter().all(|piece| {
            let is_clear = |floor: f32| {
                let knee = floor + agent.max_step + 2.0 * EPSILON;
                let trunk = (piece.high + body.height - EPSILON - knee).max(EPSILON);
                let [from, to] = [piece.start, piece.end].map(|along| track.point(along, knee));
                self.0.sweep(Body::new(body.radius, trunk), from, to).is_none()
            };
            is_clear(piece.low)
                || (self.ground_around(track, piece, body.radius, agent))
                    .is_some_and(|ground| ground > piece.low + EPSILON && is_clear(ground))
        })
    }

    /// The highest ground that can be walked onto within `radius` of a piece's ends, or `None` if
    /// the search for it meets a wall.
    fn ground_around(
        &self,
        track: &Track,
        piece: &Piece,
        radius: f32,
        agent: &Profile,
    ) -> Option<f32> {
        const SPOKES: [(f32, f32); 8] =
            [(0., 1.), (0., -1.), (1., 0.), (-1., 0.), (1., 1.), (1., -1.), (-1., 1.), (-1., -1.)];
        let knee = Vec3::Y * (agent.max_step + 2.0 * EPSILON);
        let mut highest = piece.high;
        for along in [piece.start, piece.end] {
            let hub = track.point(along, piece.high);
            for (x, z) in SPOKES {
                let spoke = Vec3::new(x, 0.0, z).normalize() * radius;
                let tip = track.to_building(Vec3::new(along, piece.high, 0.0) + spoke);
                let walk = self.follow(hub, tip, agent);
                let beyond = walk.point((walk.reached + 2.0 * CRACK).min(radius), walk.height);
                let is_too_high = |on: &Piece| on.low > highest_ground(piece, on.start, agent);
                if walk.pieces.iter().any(is_too_high)
                    || self.hides(hub + knee, walk.end() + knee)
                        && walk.height <= piece.high + EPSILON
                    || self.hides(walk.end() + knee, beyond + knee)
                {
                    return None;
                }
                highest = highest.max(walk.heights().1);
            }
        }
        Some(highest)
    }
}

/// The greatest value from `least` to `most` that passes, given that `least` does.
fn greatest(mut least: f32, mut most: f32, passes: impl Fn(f32) -> bool) -> f32 {
    if passes(most) {
        return most;
    }
    while most - least > PRECISION.max(most * 1e-5) {
        let middle = 0.5 * (least + most);
        *if passes(middle) { &mut least } else { &mut most } = middle;
    }
    least
}

impl<C: Caster + ?Sized> SolidQuery for ByCasts<'_, C> {
    fn floor(&self, at: Vec3, above: f32, below: f32, agent: &Profile) -> Option<f32> {
        let (height, normal) = self.surface(at, above, below)?;
        (slope_of(normal) <= agent.max_slope).then_some(height)
    }

    fn follow(&self, from: Vec3, to: Vec3, agent: &Profile) -> Track {
        let mut track = Track::new(from, to);
        // Two misses in a row are then a hole, and any hole wider than a crack gives two.
        let samples = (track.length / (0.5 * CRACK)).ceil();
        let (mut grade, mut missed) = (0.0f32, false);
        for sample in 1..=samples as u32 {
            let distance = track.length * (sample as f32 / samples);
            let run = distance - track.reached;
            let reach = agent.max_step + grade * run;
            let surface = self.surface(track.point(distance, track.height), reach, reach);
            match surface.map(|(height, normal)| (height, normal, slope_of(normal))) {
                Some((height, normal, slope)) if slope <= agent.max_slope => {
                    let next = normal.with_y(0.0).length() / normal.y.abs().max(0.01);
                    let step = (height - track.height).abs() - grade.max(next) * run;
                    track.step = track.step.max(step);
                    track.slope = track.slope.max(slope);
                    track.advance(distance, height, height);
                    (grade, missed) = (next, false);
                }
                Some(_) if run <= agent.max_step => {}
                None if !missed => missed = true,
                _ => return track,
            }
        }
        if track.length - track.reached <= CRACK {
            track.finish_at(track.height);
        }
        track
    }

    fn clearance(&self, track: &Track, height: f32, most: f32, agent: &Profile) -> f32 {
        let passes = |radius: f32| self.passes(track, Body::new(radius - EPSILON, height), agent);
        let least = agent.radius.max(2.0 * EPSILON);
        if passes(least) { greatest(least, most.max(least), passes) } else { 0.0 }
    }

    fn headroom(&self, track: &Track, radius: f32, most: f32, agent: &Profile) -> f32 {
        let radius = (radius - PRECISION).max(EPSILON);
        greatest(agent.height, most, |height| self.passes(track, Body::new(radius, height), agent))
    }

    fn hides(&self, from: Vec3, to: Vec3) -> bool {
        self.0.ray(from, to).is_some()
    }
}
