//! The choices that a search leaves to its caller.

/// How the cost that remains is estimated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Estimate {
    /// The best that is at hand and never too high: the larger of the landmarks' bound, where
    /// there are landmarks, and [`Estimate::Octile`].
    #[default]
    Landmarks,
    /// Distance in straight and diagonal steps, times the least that a metre costs anywhere.
    Octile,
    /// Straight-line distance, times the least that a metre costs anywhere.
    Euclidean,
    /// Distance along the axes. It overestimates a diagonal step, so it is **not exact**.
    Manhattan,
    /// No estimate.
    None,
}

/// The settings of a [`RegionSearch`](crate::RegionSearch).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SearchSettings {
    /// How the cost that remains is estimated.
    pub estimate: Estimate,
    /// What the estimate is multiplied by. Above 1 the search is quicker, and the route costs at
    /// most that many times the best.
    pub weight: f32,
    /// How many portals may be expanded before the search is out of budget.
    pub max_nodes: usize,
}

impl SearchSettings {
    /// Whether a search with these settings finds the best route.
    pub fn is_exact(&self) -> bool {
        self.estimate == Estimate::None
            || (self.estimate != Estimate::Manhattan && self.weight <= 1.0)
    }
}

impl Default for SearchSettings {
    fn default() -> Self {
        Self { estimate: Estimate::default(), weight: 1.0, max_nodes: usize::MAX }
    }
}
