//! Turning a run of nodes into points, with its cost and its length.

use glam::Vec3;
use wayfold_core::NodeId;

use crate::Grid;
use crate::chunk::Spot;
use crate::step;

/// What a walk comes to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Measure {
    /// Its cost, in metres of plain ground.
    pub cost: f64,
    /// Its length in three dimensions, in metres.
    pub length: f64,
}

impl Grid {
    /// Appends the position of each of `nodes` to `points`, and measures the walk through them.
    /// Each node must be a neighbour of the one before.
    pub fn trace(&self, nodes: &[NodeId], points: &mut Vec<Vec3>) -> Measure {
        let Some(&first) = nodes.first() else { return Measure::default() };
        let (terrain, lattice) = (&self.terrain, self.terrain.lattice);
        let (climb_cost, area_costs) = (self.climb_cost(), &*self.area_costs);
        let [x, z, diagonal, _] = self.runs_squared;
        let runs_squared = [0.0, x, z, diagonal];

        let mut last_cell = lattice.cell_of(first);
        let mut index = terrain.chunk_index(last_cell);
        let mut chunk = &terrain.chunks[index];
        let mut last_height = chunk.heights.get(Spot::of(last_cell));
        let (mut last_area_cost, mut measure) = (0.0, Measure::default());
        points.extend(nodes.iter().map(|&node| {
            let cell = lattice.cell_of(node);
            if terrain.chunk_index(cell) != index {
                index = terrain.chunk_index(cell);
                chunk = &terrain.chunks[index];
            }
            let height = chunk.heights.get(Spot::of(cell));
            let area_cost = area_costs[chunk.areas.get(Spot::of(cell)).index()];
            let rise = f64::from(height) - f64::from(last_height);
            let run = usize::from(cell.x != last_cell.x) + 2 * usize::from(cell.y != last_cell.y);
            let length = step::length(runs_squared[run], rise);
            measure.length += length;
            measure.cost += step::cost(length, rise, [last_area_cost, area_cost], climb_cost);
            (last_cell, last_height, last_area_cost) = (cell, height, area_cost);
            lattice.point(cell, height)
        }));
        measure
    }
}
