//! What changes the cost of walking.

use crate::{AreaId, InvalidValue, check};

/// An agent's size and tastes. Lengths are metres, and angles are degrees.
///
/// ```
/// use wayfold_core::{AreaId, Profile};
///
/// let swamp = AreaId(1);
/// let ogre = Profile::default().with_radius(1.2).with_area_cost(swamp, 1.5);
/// assert_eq!(ogre.area_cost(swamp), 1.5);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Profile {
    /// The distance that the agent must keep from what blocks it. 0.4 by default.
    pub radius: f32,
    /// The headroom that it needs. 1.8 by default.
    pub height: f32,
    /// The highest stair that it takes, on waypoint graphs. 0.4 by default.
    pub max_step: f32,
    /// The steepest ground that it walks on. 45 by default; 90 turns the limit off.
    pub max_slope: f32,
    /// What each metre of height gained adds to the cost. 0 by default.
    pub climb_cost: f32,
    /// The distance that it prefers to keep from blocked cells. 0 by default, for no preference.
    pub clearance: f32,
    /// What a metre costs extra hard against a blocked cell. It falls exponentially, to nothing at
    /// [`clearance`](Self::clearance). 8 by default.
    pub clearance_cost: f32,
    /// The deepest water that it wades. 0 by default.
    pub max_wade: f32,
    /// These two are sorted by area, so that equal profiles compare equal.
    area_costs: Vec<(AreaId, f64)>,
    forbidden_areas: Vec<AreaId>,
}

impl Profile {
    /// The default profile, as a constant.
    pub const DEFAULT: Self = Self {
        radius: 0.4,
        height: 1.8,
        max_step: 0.4,
        max_slope: 45.0,
        climb_cost: 0.0,
        clearance: 0.0,
        clearance_cost: 8.0,
        max_wade: 0.0,
        area_costs: Vec::new(),
        forbidden_areas: Vec::new(),
    };

    /// Sets [`radius`](Self::radius).
    #[must_use]
    pub fn with_radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// Sets [`height`](Self::height).
    #[must_use]
    pub fn with_height(self, height: f32) -> Self {
        Self { height, ..self }
    }

    /// Sets [`max_step`](Self::max_step).
    #[must_use]
    pub fn with_max_step(self, max_step: f32) -> Self {
        Self { max_step, ..self }
    }

    /// Sets [`max_slope`](Self::max_slope).
    #[must_use]
    pub fn with_max_slope(self, max_slope: f32) -> Self {
        Self { max_slope, ..self }
    }

    /// Sets [`climb_cost`](Self::climb_cost).
    #[must_use]
    pub fn with_climb_cost(self, climb_cost: f32) -> Self {
        Self { climb_cost, ..self }
    }

    /// Sets [`clearance`](Self::clearance).
    #[must_use]
    pub fn with_clearance(self, clearance: f32) -> Self {
        Self { clearance, ..self }
    }

    /// Sets [`clearance_cost`](Self::clearance_cost).
    #[must_use]
    pub fn with_clearance_cost(self, clearance_cost: f32) -> Self {
        Self { clearance_cost, ..self }
    }

    /// Sets [`max_wade`](Self::max_wade).
    #[must_use]
    pub fn with_max_wade(self, max_wade: f32) -> Self {
        Self { max_wade, ..self }
    }

    /// Keeps the agent out of an area: its cells are blocked, and its edges are not taken.
    #[must_use]
    pub fn forbid_area(mut self, area: AreaId) -> Self {
        if let Err(at) = self.forbidden_areas.binary_search(&area) {
            self.forbidden_areas.insert(at, area);
        }
        self
    }

    /// The areas that the agent keeps out of, by rising id.
    pub fn forbidden_areas(&self) -> &[AreaId] {
        &self.forbidden_areas
    }

    /// What a metre costs extra at this distance from the nearest blocked cell:
    /// `clearance_cost * (e^(4 * nearness) - 1) / (e^4 - 1)`, where nearness runs from 0 at the
    /// preferred clearance to 1 at the cell.
    pub fn proximity_cost(&self, distance: f64) -> f64 {
        // A series, so that no platform's `exp` shows in a cost.
        let exp_less_one =
            |x: f64| (1..24).rev().fold(0.0, |sum, n| (1.0 + sum) * x / f64::from(n));
        let nearness = 1.0 - distance / f64::from(self.clearance);
        if nearness > 0.0 {
            f64::from(self.clearance_cost) * exp_less_one(4.0 * nearness) / exp_less_one(4.0)
        } else {
            0.0
        }
    }

    /// Sets what a metre of this area costs the agent. In a world it replaces the area's own cost.
    #[must_use]
    pub fn with_area_cost(mut self, area: AreaId, cost: f64) -> Self {
        match self.area_costs.binary_search_by_key(&area, |entry| entry.0) {
            Ok(at) => self.area_costs[at].1 = cost,
            Err(at) => self.area_costs.insert(at, (area, cost)),
        }
        self
    }

    /// What a metre of this area costs: 1 unless it was set.
    pub fn area_cost(&self, area: AreaId) -> f64 {
        self.area_costs().find(|entry| entry.0 == area).map_or(1.0, |entry| entry.1)
    }

    /// The area costs that were set, by rising id.
    pub fn area_costs(&self) -> impl Iterator<Item = (AreaId, f64)> + '_ {
        self.area_costs.iter().copied()
    }

    /// Whether an agent comes to stand on ground that is `rise` metres above its feet: at most
    /// `within` below them, or at most that and a step above.
    #[inline]
    pub fn lands_on(&self, rise: f32, within: f32) -> bool {
        (-within..=within.min(self.max_step)).contains(&rise)
    }

    /// Whether this agent can go wherever `other` can, and never for more.
    pub fn is_nowhere_dearer_than(&self, other: &Self) -> bool {
        let mut areas = self.area_costs().chain(other.area_costs()).map(|(area, _)| area);
        self.radius <= other.radius
            && self.height <= other.height
            && self.max_step >= other.max_step
            && self.max_slope >= other.max_slope
            && self.climb_cost <= other.climb_cost
            && self.max_wade >= other.max_wade
            && (self.clearance == 0.0
                || self.clearance <= other.clearance && self.clearance_cost <= other.clearance_cost)
            && self.forbidden_areas.iter().all(|area| other.forbidden_areas.contains(area))
            && areas.all(|area| self.area_cost(area) <= other.area_cost(area))
    }

    /// Checks that every number is one that an agent can have.
    pub fn validate(&self) -> Result<(), InvalidValue> {
        check::not_negative("radius", self.radius)?;
        check::positive("height", self.height)?;
        check::not_negative("max_step", self.max_step)?;
        let slope = self.max_slope;
        check::that((0.0..=90.0).contains(&slope), "max_slope", slope, "from 0 to 90 degrees")?;
        check::not_negative("climb_cost", self.climb_cost)?;
        check::not_negative("clearance", self.clearance)?;
        check::not_negative("clearance_cost", self.clearance_cost)?;
        check::not_negative("max_wade", self.max_wade)?;
        self.area_costs()
            .try_for_each(|(area, cost)| check::positive(format_args!("cost of area {area}"), cost))
    }
}

impl Default for Profile {
    fn default() -> Self {
        Self::DEFAULT
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn proximity_costs_fall_exponentially_to_nothing_at_the_preferred_distance() {
        let shy = Profile::default().with_clearance(4.0).with_clearance_cost(10.0);
        assert!((shy.proximity_cost(1.0) - 10.0 * 3f64.exp_m1() / 4f64.exp_m1()).abs() < 1e-8);
        assert_eq!([0.0, 4.0, 9.0].map(|distance| shy.proximity_cost(distance)), [10.0, 0.0, 0.0]);
        assert_eq!(Profile::default().proximity_cost(0.0), 0.0);
    }
}
