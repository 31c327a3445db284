//! A lower bound on cost from distance, in integers.

use glam::{DVec2, IVec2};
use wayfold_core::{CostFloor, CostScale};

/// Measures octile distance on a lattice: the terrain's samples, if there is a terrain.
///
/// On open, level ground the bound is then the true cost to the unit, so a search runs straight at
/// its goal, where one that fell short by a rounding error would fill the whole parallelogram of
/// equally good routes. Other nodes are rounded to the lattice, and pay for that with some slack.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ruler {
    origin: DVec2,
    cell: DVec2,
    /// The least that a step along x, and along z, costs.
    pub(crate) straight: IVec2,
    /// What a diagonal step saves over one of each.
    pub(crate) shortcut: i32,
    /// The least that a metre costs, in a straight line.
    per_metre: f64,
}

impl Ruler {
    /// `grid` is the floor of steps between the lattice's points, and `edges` that of all others.
    pub(crate) fn new(
        origin: DVec2,
        grid: Option<CostFloor>,
        edges: CostFloor,
        scale: CostScale,
    ) -> Self {
        let cell = edges.cell();
        // No rate counts as more than 1, which keeps every product in range.
        let rate = |rate: f64| rate.min(1.0);
        let step = |offset: DVec2| {
            let (metres, units) = (offset.length(), offset.length() * scale.units_per_metre());
            // Each step of a grid is rounded up, so its bound may be. Other edges span many steps.
            let by_grid = grid.map(|grid| scale.edge(rate(grid.per_octile_metre()) * metres));
            let most = by_grid.map_or(units, |cost| cost.units().into());
            most.min(edges.per_octile_metre() * units + 1e-6) as i32
        };
        let straight = IVec2::new(step(cell.with_y(0.0)), step(cell.with_x(0.0)));
        let shortcut = (straight.element_sum() - step(cell)).clamp(0, straight.min_element());
        let per_metre = rate(edges.per_metre()).min(grid.map_or(1.0, |grid| grid.per_metre()));
        Self { origin, cell, straight, shortcut, per_metre: per_metre * scale.units_per_metre() }
    }

    /// The point of the lattice nearest to `site`, and the most that going there can cost.
    pub(crate) fn place(&self, site: DVec2) -> (IVec2, i32) {
        const FARTHEST: f64 = (1 << 28) as f64;
        let exact = (site - self.origin) / self.cell;
        let point = exact.round().clamp(DVec2::splat(-FARTHEST), DVec2::splat(FARTHEST));
        let per_cell = (self.straight + 1).as_dvec2().max(self.cell * self.per_metre);
        let slack = (exact - point).abs().dot(per_cell);
        (point.as_ivec2(), (slack - 1e-3).min(FARTHEST).ceil() as i32)
    }

    /// The length of this many columns and rows, in metres.
    pub(crate) fn metres(&self, offset: IVec2) -> f64 {
        (offset.as_dvec2() * self.cell).length()
    }

    /// The least that covering this many columns and rows costs, by straight-line distance.
    pub(crate) fn euclidean(&self, offset: IVec2) -> i32 {
        (self.metres(offset) * self.per_metre) as i32
    }
}
