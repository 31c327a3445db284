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
use wayfold_core::Profile;

pub use casts::ByCasts;
pub use clearance::{first_contact, nearest_wall};
pub use outline::Outline;

pub use track::{Piece, Track};

/// A gap in the floor up to this long, in metres, is a crack between two slabs and not a hole.
pub const CRACK: f32 = 0.04;

/// Lengths this small, in metres, are rounding.
pub const EPSILON: f32 = 1e-3;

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
pub trait SolidQuery {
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
