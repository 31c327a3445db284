//! The integers that searches add, and their scale.
//!
//! "Exact" means optimal in these. Infinity is 2^30 - 1, so any two costs add without wrapping. The
//! scale is the finest that still counts a route of `max_cost`, by default 256 times the world's
//! diagonal, leaving out most of any void between graphs. Where it can, it makes a cell a multiple
//! of 2,378 units, since 3363/2378 is an excellent square root of 2.
//!
//! An edge is rounded up, and costs at least one unit. Rounding up is what lets any bound on real
//! costs serve as a bound on the integers. A sum past the range is an error, never `unreachable`.
//! The cost that a route reports is summed again in `f64`.

use std::ops::Add;

/// A cost in the integer units of a [`CostScale`]. Sums saturate at [`Cost::INFINITE`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(transparent))]
pub struct Cost(u32);

impl Cost {
    /// The cost of staying put.
    pub const ZERO: Self = Self(0);
    /// No way. It is 2^30 - 1, so that two costs add without wrapping even in a signed lane.
    pub const INFINITE: Self = Self((1 << 30) - 1);

    /// A cost of this many units, saturating.
    #[inline]
    pub const fn new(units: u32) -> Self {
        if units < Self::INFINITE.0 { Self(units) } else { Self::INFINITE }
    }

    /// The number of units.
    #[inline]
    pub const fn units(self) -> u32 {
        self.0
    }

    /// Whether this is less than [`Cost::INFINITE`].
    #[inline]
    pub const fn is_finite(self) -> bool {
        self.0 < Self::INFINITE.0
    }
}

impl Add for Cost {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(self.0 + other.0)
    }
}

/// A route exists, but costs more than the [`CostScale`] can count.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("the route costs more than {max_cost:.0}, the most that can be counted; raise max_cost")]
#[non_exhaustive]
pub struct CostOverflow {
    /// The dearest route that the scale can count.
    pub max_cost: f64,
}

/// How many integer units a metre of plain ground costs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CostScale {
    units_per_metre: f64,
}

impl CostScale {
    /// Sides whose diagonal falls just short of a whole number: 2378 * sqrt(2) = 3362.99985.
    /// Rounding up then keeps the ratio of a diagonal step to a straight one almost exact.
    const SIDES: [f64; 5] = [2378.0, 408.0, 70.0, 12.0, 1.0];

    /// The finest scale that counts up to `max_cost` and suits square cells of side `cell`.
    pub fn new(max_cost: f64, cell: f64) -> Self {
        let most = f64::from(Cost::INFINITE.0) / max_cost * cell;
        let side = Self::SIDES.into_iter().find(|&side| side <= most);
        let units_per_cell = side.map_or(most, |side| (most / side).floor() * side);
        Self { units_per_metre: units_per_cell / cell }
    }

    /// The scale for a world whose bounds have this diagonal: room for a route 256 times as dear
    /// as walking it, and for at least 100,000 cells and 10 km.
    pub fn for_world(diagonal: f64, cell: f64) -> Self {
        Self::new((256.0 * diagonal).max(100_000.0 * cell).max(10_000.0), cell)
    }

    /// The number of units in a metre.
    #[inline]
    pub fn units_per_metre(self) -> f64 {
        self.units_per_metre
    }

    /// The dearest route that this scale can count.
    pub fn max_cost(self) -> f64 {
        f64::from(Cost::INFINITE.0) / self.units_per_metre
    }

    /// The error for a route dearer than [`Self::max_cost`].
    pub fn overflow(self) -> CostOverflow {
        CostOverflow { max_cost: self.max_cost() }
    }

    /// The cost of one edge: at least one unit, and never infinite, so that an edge too dear to
    /// count ends in an overflow and not in a wall.
    ///
    /// It is rounded up, so that a bound which holds for real costs holds for these too.
    #[inline(always)]
    pub fn edge(self, cost: f64) -> Cost {
        // The margin keeps a product that should be whole from gaining a unit.
        Self::round(cost * self.units_per_metre + (0.5 - 1e-6), 1.0)
    }

    /// A lower bound on a route, from one on its real cost.
    ///
    /// A route costs a whole number of units, so rounding up is safe, and it makes an estimate on
    /// open ground exact. The quarter unit covers the margins that its edges were given.
    #[inline(always)]
    pub fn bound(self, cost: f64) -> Cost {
        Self::round(cost * self.units_per_metre + 0.25, 0.0)
    }

    /// The cost in metres of plain ground.
    pub fn metres(self, cost: Cost) -> f64 {
        f64::from(cost.0) / self.units_per_metre
    }

    /// Rounds to nearest by adding 2^52, which compiles to vector code where `as` does not.
    #[inline(always)]
    fn round(units: f64, least: f64) -> Cost {
        const MOST: f64 = (Cost::INFINITE.0 - 1) as f64;
        let units = if units < MOST { units } else { MOST };
        let units = if units > least { units } else { least };
        Cost((units + (1u64 << 52) as f64).to_bits() as u32)
    }
}

crate::store_fields!(CostScale { units_per_metre }, |it: &CostScale| {
    crate::check::positive("the scale of costs", it.units_per_metre)
});

impl Default for CostScale {
    /// The scale of a small world with cells of one metre.
    fn default() -> Self {
        Self::for_world(0.0, 1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_diagonal_keeps_its_ratio_to_a_straight_step() {
        let scale = CostScale::new(400_000.0 * 160.0, 160.0);
        assert_eq!(scale.edge(160.0).units(), 2378);
        assert_eq!(scale.edge(160.0 * 2f64.sqrt()).units(), 3363);
        assert_eq!(scale.bound(100.0 * 160.0 * 2f64.sqrt()).units(), 336_300);
    }

    #[test]
    fn an_edge_is_never_free_and_never_a_wall() {
        let scale = CostScale::default();
        assert_eq!(scale.edge(0.0).units(), 1);
        assert!(scale.edge(1e300).is_finite());
        assert!(!(scale.edge(1e300) + scale.edge(0.0)).is_finite());
    }

    #[test]
    fn the_scale_counts_as_far_as_it_was_asked_to() {
        for max_cost in [1.0, 1e3, 1e6, 1e9, 1e12] {
            assert!(CostScale::new(max_cost, 0.5).max_cost() >= max_cost * (1.0 - 1e-12));
        }
    }
}
