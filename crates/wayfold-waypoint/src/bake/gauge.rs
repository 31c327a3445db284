//! Who can pass along a straight walk.

use wayfold_core::{Limits, Profile};
use wayfold_solid::internal::{EPSILON, SolidQuery, Track};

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
    pub(crate) fn limits(&self, solid: &impl SolidQuery, track: &Track) -> [Option<Limits>; 2] {
        let agent = self.agent;
        let limits = |radius: f32, headroom| {
            let step = (track.step * 1e3).round() / 1e3;
            Limits::new(rounded_down(2.0 * radius), rounded_down(headroom), step, track.slope)
        };
        let radius = solid.clearance(track, agent.height, self.max_radius, agent);
        if !self.fits(radius) {
            return [None; 2];
        }
        let radius = radius.max(agent.radius);
        let low = solid.headroom(track, radius, self.max_height, agent);
        let wide = self.at_least_the_agent(limits(radius, low));
        if low + Self::WORTH_STOOPING > self.max_height {
            return [Some(wide), None];
        }
        let high = solid.headroom(track, agent.radius, self.max_height, agent);
        if low + Self::WORTH_STOOPING > high {
            return [Some(wide), None];
        }
        let tall =
            self.at_least_the_agent(limits(solid.clearance(track, high, radius, agent), high));
        if tall.is_no_worse_than(&wide) { [Some(tall), None] } else { [Some(wide), Some(tall)] }
    }

    /// Limits that no track through this one's points can better.
    pub(crate) fn best_limits(&self, solid: &impl SolidQuery, track: &Track) -> Option<Limits> {
        let radius = solid.clearance(track, self.agent.height, self.max_radius, self.agent);
        self.fits(radius).then(|| {
            let headroom = solid.headroom(track, self.agent.radius, self.max_height, self.agent);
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
