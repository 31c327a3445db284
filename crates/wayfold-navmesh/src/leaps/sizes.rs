//! The drops and jumps of a level, for agents of several sizes.

use wayfold_core::{InvalidValue, Limits, Profile};

use super::LeapSettings;
use crate::bake::Floors;
use crate::leap::Leap;

impl Floors {
    /// The same floors with the drops and jumps that each of some agents can take. A world makes them
    /// one-way links, for agents that are no larger than the one that they were found for.
    pub fn with_leaps(
        mut self,
        agents: &[Profile],
        settings: &LeapSettings,
    ) -> Result<Self, InvalidValue> {
        let (solids, mut agents) = (self.to_geometry()?, Vec::from_iter(agents));
        agents.sort_by(|a, b| b.radius.total_cmp(&a.radius).then(b.height.total_cmp(&a.height)));
        let mut leaps: Vec<(Leap, Limits)> = Vec::new();
        for agent in agents {
            let (larger, limits) =
                (leaps.len(), Limits::new(2.0 * agent.radius, agent.height, 0.0, 0.0));
            for leap in self.layer(agent)?.leaps(&solids, settings)? {
                let stands_in = |(other, limits): &(Leap, Limits)| {
                    let gap = leap.from.distance(other.from).max(leap.to.distance(other.to));
                    other.kind == leap.kind && limits.admits(agent) && gap < 0.25 * settings.spacing
                };
                if !leaps[..larger].iter().any(stands_in) {
                    leaps.push((leap, limits));
                }
            }
        }
        self.leaps = leaps.into();
        Ok(self)
    }

    /// Those drops and jumps, each with the agents that fit.
    pub fn leaps(&self) -> &[(Leap, Limits)] {
        &self.leaps
    }
}
