//! The drops and jumps of a level, for agents of several sizes.

use wayfold_core::{InvalidValue, Limits, Profile};

use super::LeapSettings;
use crate::bake::Floors;

impl Floors {
    /// The same floors with the drops and jumps of some sizes of agent. A world makes them one-way
    /// links, and an agent takes those of the smallest size that it is within.
    pub fn with_leaps(
        self,
        agents: &[Profile],
        settings: &LeapSettings,
    ) -> Result<Self, InvalidValue> {
        let size = |agent: &Profile| Limits::new(2.0 * agent.radius, agent.height, 0.0, 0.0);
        let (solids, mut agents, mut leaps) =
            (self.to_geometry()?, Vec::from_iter(agents), Vec::new());
        agents.sort_by(|a, b| a.radius.total_cmp(&b.radius).then(a.height.total_cmp(&b.height)));
        agents.dedup_by_key(|agent| size(agent));
        for agent in agents {
            let found = self.layer(agent)?.leaps(&solids, settings)?;
            leaps.extend(found.into_iter().map(|leap| (leap, size(agent))));
        }
        Ok(self.with_given_leaps(leaps))
    }
}
