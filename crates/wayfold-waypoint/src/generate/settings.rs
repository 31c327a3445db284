//! What waypoint generation is told.

use wayfold_core::internal::check;
use wayfold_core::{InvalidValue, Profile};
use wayfold_solid::internal::EPSILON;

use crate::BakeSettings;

/// How waypoints are generated. Lengths are metres.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct GenerateSettings {
    /// The agents, and how edges are baked. A floor is always required, and the detour is 1.1 by
    /// default, since smoothing takes out the difference.
    pub bake: BakeSettings,
    /// How far apart waypoints lie on open floor. 4 by default.
    pub spacing: f32,
    /// How far apart entrances, drops and jumps lie along a long rim. 2 by default.
    pub rim_spacing: f32,
    /// The side of the cells in which floors are looked for: 0.1 by default, or 0.05 for a radius
    /// under 0.2. A gap two cells wider than the agent is always found. Edges are measured on the
    /// triangles, so a larger cell can lose a way but never invent one.
    pub cell: f32,
    /// The highest ledge that gets a drop. 0 by default, for none.
    pub max_drop: f32,
    /// The widest gap that gets a jump. 0 by default, for none. A jump lands at most a step
    /// higher, and at most a step or [`max_drop`](Self::max_drop) lower. It needs room for an arc
    /// that rises by a quarter of its length.
    pub max_jump: f32,
}

impl GenerateSettings {
    /// The default settings, for this smallest agent.
    pub fn new(agent: Profile) -> Self {
        let cell = if agent.radius < 0.2 { 0.05 } else { 0.1 };
        let bake = BakeSettings::new(agent).with_detour(1.1);
        Self { bake, spacing: 4.0, rim_spacing: 2.0, cell, max_drop: 0.0, max_jump: 0.0 }
    }

    /// As [`BakeSettings::with_largest_agent`].
    #[must_use]
    pub fn with_largest_agent(self, max_radius: f32, max_height: f32) -> Self {
        Self { bake: self.bake.with_largest_agent(max_radius, max_height), ..self }
    }

    /// Sets [`spacing`](Self::spacing).
    #[must_use]
    pub fn with_spacing(self, spacing: f32) -> Self {
        Self { spacing, ..self }
    }

    /// Sets [`rim_spacing`](Self::rim_spacing).
    #[must_use]
    pub fn with_rim_spacing(self, rim_spacing: f32) -> Self {
        Self { rim_spacing, ..self }
    }

    /// Sets [`cell`](Self::cell).
    #[must_use]
    pub fn with_cell(self, cell: f32) -> Self {
        Self { cell, ..self }
    }

    /// Asks for drops, up to this height.
    #[must_use]
    pub fn with_drops(self, max_drop: f32) -> Self {
        Self { max_drop, ..self }
    }

    /// Asks for jumps, over gaps up to this wide.
    #[must_use]
    pub fn with_jumps(self, max_jump: f32) -> Self {
        Self { max_jump, ..self }
    }

    /// Checks that every number makes sense.
    pub fn validate(&self) -> Result<(), InvalidValue> {
        self.bake.validate()?;
        check::positive("spacing", self.spacing)?;
        check::positive("rim_spacing", self.rim_spacing)?;
        check::positive("cell", self.cell)?;
        check::that(self.cell >= EPSILON, "cell", self.cell, "at least a millimetre")?;
        check::that(self.spacing >= self.cell, "spacing", self.spacing, "at least one cell")?;
        check::not_negative("max_drop", self.max_drop)?;
        check::not_negative("max_jump", self.max_jump)
    }
}

impl Default for GenerateSettings {
    fn default() -> Self {
        Self::new(Profile::DEFAULT)
    }
}
