//! The drops and jumps of a level, for agents of several sizes.

use wayfold_core::internal::LeanSort;
use wayfold_core::{InvalidValue, Profile};

use super::{LeapSettings, size_of_agent};
use crate::bake::Floors;

impl Floors {
    /// The same floors with the drops and jumps of some sizes of agent. A world makes them one-way
    /// links, and an agent takes those of the smallest size that it is within. It also finds those that
    /// land on its terrain and on other floors.
    pub fn with_leaps(
        self,
        agents: &[Profile],
        settings: &LeapSettings,
    ) -> Result<Self, InvalidValue> {
        // A leap may lead through a door.
        let (solids, mut agents) =
            (self.geometry_of(self.faces_but_boxes())?, Vec::from_iter(agents));
        agents
            .lean_sort_by(|a, b| a.radius.total_cmp(&b.radius).then(a.height.total_cmp(&b.height)));
        agents.dedup_by_key(|agent| size_of_agent(agent));
        let (mut leaps, mut ledges) = (Vec::new(), Vec::new());
        for agent in agents {
            let found = self.layer(agent)?.leaps_and_ledges(&solids, settings)?;
            leaps.extend(found.0.into_iter().map(|leap| (leap, size_of_agent(agent))));
            ledges.extend(found.1);
        }
        Ok(self.with_given_leaps(leaps).with_ledges(ledges))
    }
}
