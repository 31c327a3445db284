//! What an agent meets when it walks in a straight line.
//!
//! The floor must bear the agent's middle. Its body is an upright cylinder from a step above the
//! floor to the top of its head. Ground that it could walk onto may rise into that cylinder, or a
//! wide agent could take no stairs, but no more steeply than stairs do.

mod casts;
mod clearance;
mod footing;
mod outline;
mod track;

use glam::Vec3;
use wayfold_core::{Limits, Profile};

pub(crate) use casts::ByCasts;
pub(crate) use clearance::{first_contact, nearest_wall};
pub(crate) use outline::Outline;
use track::Piece;
pub(crate) use track::Track;

/// A gap in the floor up to this long, in metres, is a seam between two slabs and not a hole.
pub(crate) const SEAM: f32 = 0.04;

/// Lengths this small, in metres, are rounding.
pub(crate) const EPSILON: f32 = 1e-3;

/// The rise over the run of the steepest stairs, about 53 degrees. Anything steeper is a ladder.
const STEEPEST_STAIRS: f32 = 4.0 / 3.0;

/// How high ground may be, this far from the middle of a body on `piece`, and not be in its way.
/// Without this bound a plinth would make a stair of any wall under two steps high.
fn highest_ground(piece: &Piece, distance: f32, agent: &Profile) -> f32 {
    let grade = match agent.max_slope {
        ..=53.0 => STEEPEST_STAIRS,
        // Rounded up, so that no platform's `tan` shows in a result.
        slope => ((f64::from(slope).to_radians().tan() * 100.0).ceil() / 100.0) as f32,
    };
    (piece.low + agent.max_step).max(piece.high) + 2.0 * EPSILON + grade * distance
}

/// Measures geometry: exactly if its triangles are known, and otherwise by casts.
pub(crate) trait Survey {
    /// The height of the highest floor that `agent` can stand on, from `above` over `at` to
    /// `below` under it.
    fn floor(&self, at: Vec3, above: f32, below: f32, agent: &Profile) -> Option<f32>;

    /// Follows the floor from `from`, which is on it, toward `to`, as far as it bears `agent`.
    /// Walls are ignored.
    fn follow(&self, from: Vec3, to: Vec3, agent: &Profile) -> Track;

    /// The radius of the widest body of this height that passes along `track`, up to `most`.
    fn clearance(&self, track: &Track, height: f32, most: f32, agent: &Profile) -> f32;

    /// The height of the tallest body of this radius that passes along `track`, from the agent's
    /// own up to `most`.
    fn headroom(&self, track: &Track, radius: f32, most: f32, agent: &Profile) -> f32;

    /// Whether a surface lies between two points.
    fn hides(&self, from: Vec3, to: Vec3) -> bool;
}

/// The smallest agent, and the greatest radius and height worth measuring.
#[derive(Clone, Copy)]
pub(crate) struct Gauge<'a> {
    pub(crate) agent: &'a Profile,
    pub(crate) max_radius: f32,
    pub(crate) max_height: f32,
}

impl Gauge<'_> {
    /// A second, taller set of limits is kept only if it gains this many metres.
    const WORTH_STOOPING: f32 = 0.1;

    /// Who can pass along `track`: nobody, or the widest body and then perhaps a taller, narrower
    /// one. Under an arch no one pair of width and headroom would be both true and generous.
    pub(crate) fn limits(&self, survey: &impl Survey, track: &Track) -> [Option<Limits>; 2] {
        let agent = self.agent;
        let limits = |radius: f32, headroom| {
            let step = (track.step * 1e3).round() / 1e3;
            Limits::new(rounded_down(2.0 * radius), rounded_down(headroom), step, track.slope)
        };
        let radius = survey.clearance(track, agent.height, self.max_radius, agent);
        if !self.fits(radius) {
            return [None; 2];
        }
        let radius = radius.max(agent.radius);
        let low = survey.headroom(track, radius, self.max_height, agent);
        let wide = self.at_least_the_agent(limits(radius, low));
        if low + Self::WORTH_STOOPING > self.max_height {
            return [Some(wide), None];
        }
        let high = survey.headroom(track, agent.radius, self.max_height, agent);
        if low + Self::WORTH_STOOPING > high {
            return [Some(wide), None];
        }
        let tall =
            self.at_least_the_agent(limits(survey.clearance(track, high, radius, agent), high));
        if tall.is_no_worse_than(&wide) { [Some(tall), None] } else { [Some(wide), Some(tall)] }
    }

    /// Limits that no track through this one's points can better.
    pub(crate) fn best_limits(&self, survey: &impl Survey, track: &Track) -> Option<Limits> {
        let radius = survey.clearance(track, self.agent.height, self.max_radius, self.agent);
        self.fits(radius).then(|| {
            let headroom = survey.headroom(track, self.agent.radius, self.max_height, self.agent);
            let limits = Limits::new(rounded_down(2.0 * radius), rounded_down(headroom), 0.0, 0.0);
            self.at_least_the_agent(limits)
        })
    }

    /// Even an agent with no radius does not fit through a wall.
    pub(crate) fn fits(&self, clearance: f32) -> bool {
        clearance > EPSILON && clearance + 0.1 * EPSILON >= self.agent.radius
    }

    /// Keeps rounding from shutting out the agent that was found to pass.
    fn at_least_the_agent(&self, limits: Limits) -> Limits {
        let Profile { radius, height, max_step, max_slope, .. } = *self.agent;
        Limits::new(
            limits.width.max(2.0 * radius),
            limits.headroom.max(height),
            limits.step.min(max_step),
            limits.slope.min(max_slope),
        )
    }
}

/// To a whole centimetre, so that edges through one gap compare equal.
fn rounded_down(length: f32) -> f32 {
    ((length + EPSILON) * 100.0).floor() / 100.0
}
