//! A profile, as the measures that shape a layer.

use wayfold_core::internal::check;
use wayfold_core::{InvalidValue, Profile};

/// The widest radius that a layer is made for, in metres.
const MAX_RADIUS: f32 = 50.0;

/// The steepest floor, in degrees, whatever the profile says.
const MAX_SLOPE: f32 = 80.0;

/// The tangent of 53 degrees: how steeply stairs may rise into a body.
const STAIR_SLOPE: f64 = 4.0 / 3.0;

/// How far a step or a ceiling may miss the profile's number, in metres, and still be taken.
const SLACK: f64 = 2e-3;

/// Half the widest gap that stops nobody, and a little more, in metres.
pub(crate) const FOOT: f64 = 0.052;

/// Lengths are metres, and slopes are rise over run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Agent {
    pub(crate) radius: f64,
    pub(crate) height: f64,
    pub(crate) step: f64,
    pub(crate) slope: f64,
    /// The slope of the cone that is the underside of its body.
    pub(crate) cone: f64,
    /// How far its middle may be from a floor that holds it up. Floors are grown by this much,
    /// which closes their cracks.
    pub(crate) foot: f64,
}

impl Agent {
    pub(crate) fn new(profile: &Profile) -> Result<Self, InvalidValue> {
        profile.validate()?;
        let expected = format_args!("at most {MAX_RADIUS} m");
        check::that(profile.radius <= MAX_RADIUS, "radius", profile.radius, expected)?;
        let (slope, height) =
            (tangent(profile.max_slope.min(MAX_SLOPE)), f64::from(profile.height));
        Ok(Self {
            radius: profile.radius.into(),
            height: (height - SLACK).max(0.1),
            // A body starts a step above the floor, and some of it must be left to meet walls.
            step: f64::from(profile.max_step).min(0.8 * height).max(0.01) + SLACK,
            slope,
            cone: slope.max(STAIR_SLOPE),
            foot: FOOT,
        })
    }

    /// The same agent on ground that has no cracks, whose slopes have been judged, and whose edges
    /// keep some radius from the true ledges already.
    pub(crate) fn on_navmesh(&self, shrunk_by: f32) -> Self {
        let radius = (self.radius - f64::from(shrunk_by)).max(0.0);
        Self { radius, slope: tangent(MAX_SLOPE), foot: SLACK, ..*self }
    }

    /// The most that two floors may differ in height and be joined, given the sum of their slopes.
    /// A floor that is grown over a ramp makes a step that the level does not have.
    pub(crate) fn step_between(&self, slopes: f64) -> f64 {
        self.step.max((1.5 * self.foot * slopes).min(0.8 * self.height))
    }

    /// Heights that differ by less than this are of one storey.
    pub(crate) fn storey(&self) -> f64 {
        (self.step + 0.3).min(0.9 * self.height)
    }
}

/// Rounded up, so that no platform's `tan` shows, and a ramp just at the limit is taken.
fn tangent(degrees: f32) -> f64 {
    (f64::from(degrees).to_radians().tan() * 1e3 + 1.5).floor() / 1e3
}
