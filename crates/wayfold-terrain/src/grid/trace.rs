//! Turning a run of nodes into points, with its cost and its length.

use glam::{IVec2, Vec3};
use wayfold_core::NodeId;

use crate::chunk::{SIDE, Spot};
use crate::lattice::Lattice;
use crate::{Grid, step};

/// What a walk comes to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Measure {
    /// Its cost, in metres of plain ground.
    pub cost: f64,
    /// Its length in three dimensions, in metres.
    pub length: f64,
    /// How many of its steps cross a seam.
    pub wraps: u32,
}

impl Grid {
    /// Appends the position of each of `nodes` to `points`, and measures the walk through them.
    /// Each node must be a neighbour of the one before.
    pub fn trace(&self, nodes: &[NodeId], points: &mut Vec<Vec3>) -> Measure {
        let (lattice, first) = (self.terrain.lattice, points.len());
        points.resize(first + nodes.len(), Vec3::ZERO);
        let mut points = points[first..].iter_mut();
        self.walk(nodes, |cell, height, _| {
            points.next().into_iter().for_each(|point| *point = lattice.point(cell, height));
        })
    }

    /// Visits the nodes of such a walk at which it turns, and its last, each with the cost since the
    /// one before. Past a seam their points go on beyond the edge.
    pub fn turns(&self, nodes: &[NodeId], mut visit: impl FnMut(Vec3, f64)) {
        let Some(&first) = nodes.first() else { return };
        let lattice = &self.terrain.lattice;
        let mut last = (lattice.cell_of(first), 0.0, 0.0);
        let (mut copy, mut heading, mut spent) = (last.0, IVec2::ZERO, 0.0);
        self.walk(nodes, |cell, height, so_far| {
            let step = lattice.shortest(cell - last.0);
            if step != heading && heading != IVec2::ZERO {
                visit(lattice.point(copy, last.1), last.2 - spent);
                spent = last.2;
            }
            (copy, heading, last) = (copy + step, step, (cell, height, so_far.cost));
        });
        if heading != IVec2::ZERO {
            visit(lattice.point(copy, last.1), last.2 - spent);
        }
    }

    /// Where `to` lies beyond the edge, if the step to it from its neighbour `from` crosses a seam.
    pub fn beyond(&self, from: NodeId, to: NodeId) -> Option<Vec3> {
        let lattice = &self.terrain.lattice;
        let (from, to) = (lattice.cell_of(from), lattice.cell_of(to));
        let copy = from + lattice.shortest(to - from);
        (copy != to && lattice.contains(to)).then(|| lattice.point(copy, self.point(to).y))
    }

    /// Visits each node's cell and height, with the walk up to it, and returns the whole walk.
    #[inline(always)]
    fn walk(&self, mut nodes: &[NodeId], mut visit: impl FnMut(IVec2, f32, Measure)) -> Measure {
        let Some(&first) = nodes.first() else { return Measure::default() };
        let (cell, rates) = (self.terrain.lattice.cell_of(first), &self.rules.rates);
        let [x, z, diagonal, _] = self.runs_squared;
        let mut walker = Walker {
            lattice: self.terrain.lattice,
            runs_squared: [0.0, x, z, diagonal],
            climb_cost: self.climb_cost(),
            cell,
            height: self.point(cell).y,
            rate: 0.0,
            measure: Measure::default(),
        };
        // Otherwise only a step into another chunk can cross a seam.
        let has_inner_seam =
            walker.lattice.wraps.any() && walker.lattice.size.min_element() <= SIDE;
        while let Some(&next) = nodes.first() {
            let cell = walker.lattice.cell_of(next);
            let index = self.terrain.chunk_index(cell);
            let (chunk, surcharges) = (&self.terrain.chunks[index], self.surcharges(index));
            walker.measure.wraps += u32::from((cell - walker.cell).abs().max_element() > 1);
            let most = if has_inner_seam { 1 } else { nodes.len() };
            let (run, visit) = (&nodes[..most], &mut visit);
            let taken = match (chunk.heights.uniform(), chunk.areas.uniform(), surcharges.uniform())
            {
                (Some(height), Some(area), Some(0)) => {
                    let rate = rates.of_area(area);
                    walker.cross(cell, run, |_| (height, rate), visit)
                }
                _ => {
                    let rate = |spot| rates.at::<true>(chunk, surcharges, spot);
                    walker.cross(cell, run, |spot| (chunk.heights.get(spot), rate(spot)), visit)
                }
            };
            nodes = &nodes[taken..];
        }
        walker.measure
    }
}

/// Where a walk has come to.
struct Walker {
    lattice: Lattice,
    /// For a step along no axis, along x, along z, and along both.
    runs_squared: [f64; 4],
    climb_cost: f64,
    cell: IVec2,
    height: f32,
    rate: f64,
    measure: Measure,
}

impl Walker {
    /// Steps to each of `nodes` while they are in the chunk of `inside`, whose `ground` has a height
    /// and a rate at each spot. It returns how many that were.
    #[inline(always)]
    fn cross(
        &mut self,
        inside: IVec2,
        nodes: &[NodeId],
        ground: impl Fn(Spot) -> (f32, f64),
        visit: &mut impl FnMut(IVec2, f32, Measure),
    ) -> usize {
        for (taken, &node) in nodes.iter().enumerate() {
            let cell = self.lattice.cell_of(node);
            if ((cell.x ^ inside.x) | (cell.y ^ inside.y)) >= SIDE {
                return taken;
            }
            let (height, rate) = ground(Spot::of(cell));
            let rise = f64::from(height) - f64::from(self.height);
            let run = usize::from(cell.x != self.cell.x) + 2 * usize::from(cell.y != self.cell.y);
            let length = step::length(self.runs_squared[run], rise);
            self.measure.length += length;
            self.measure.cost += step::cost(length, rise, [self.rate, rate], self.climb_cost);
            (self.cell, self.height, self.rate) = (cell, height, rate);
            visit(cell, height, self.measure);
        }
        nodes.len()
    }
}
