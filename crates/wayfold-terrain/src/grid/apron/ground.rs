//! The ground of some cells, for a world to mesh.

use glam::{DVec2, IVec2, UVec2};
use wayfold_core::{AreaId, Bounds, NodeId};

use crate::Grid;
use crate::chunk::Spot;
use crate::chunk::footprint::{Blocker, BlockerId, Footprint};
use crate::rect::Rect;
use crate::step::STEPS;

/// Rows and columns of samples, two or more each way.
#[derive(Clone, Debug)]
pub struct Ground {
    /// Where the first is.
    pub origin: DVec2,
    /// How many there are each way.
    pub size: UVec2,
    /// Each one's height, and its cell's area if the agent could stand there but for the solids whose
    /// shapes are known.
    pub cells: Vec<(f32, Option<AreaId>)>,
}

/// The ground over or under a box, unless the terrain has none there.
pub fn ground_under(grid: &Grid, bounds: Bounds) -> Option<Ground> {
    let (terrain, lattice) = (&grid.terrain, &grid.terrain.lattice);
    let cells = lattice.cells_under(lattice.extent(bounds))?.grown(IVec2::ONE);
    let height = |cell: IVec2| {
        let cell = Some(lattice.wrapped(cell)).filter(|&cell| lattice.contains(cell))?;
        terrain.chunk(cell).height(Spot::of(cell))
    };
    let mut last = terrain.bounds().min.y;
    let sample = |cell: IVec2| {
        // A void is level with the ground beside it.
        let beside =
            || [0, 1, 4, 5, 2, 3, 6, 7].into_iter().find_map(|at| height(cell + STEPS[at]));
        last = height(cell).or_else(beside).unwrap_or(last);
        let is_free = lattice.contains(cell)
            && !grid.is_blocked_by(cell, |print| matches!(print.blocker, Blocker::Solid(..)));
        (last, is_free.then(|| terrain.chunk(cell).areas.get(Spot::of(cell))))
    };
    let all: Vec<_> = cells.iter().map(sample).collect();
    let first = all.iter().find(|cell| cell.1.is_some())?.0;
    let is_level = all.iter().all(|cell| cell.1.is_none() || cell.0 == first)
        && cells.iter().filter_map(height).all(|it| it == first);
    let all = all.into_iter().map(|(height, area)| (if is_level { first } else { height }, area));
    Some(Ground {
        origin: lattice.site(cells.min),
        size: cells.size().as_uvec2(),
        cells: all.collect(),
    })
}

/// Whether the agent could stand on a node if there were no obstacles.
pub fn is_open_without_obstacles(grid: &Grid, node: NodeId) -> bool {
    let (lattice, widths) = (&grid.terrain.lattice, grid.rules.reach.widths());
    let (middle, reach) = (lattice.cell_of(node), grid.rules.reach.cells());
    let is_free = |offset: IVec2| {
        let cell = lattice.wrapped(middle + offset);
        offset.x.abs() > widths[offset.y.unsigned_abs() as usize]
            || lattice.contains(cell)
                && !grid.is_blocked_by(cell, |print| !matches!(print.id, BlockerId::Movable(_)))
    };
    grid.is_open_at(middle) || Rect { min: -reach, max: reach }.iter().all(is_free)
}

impl Grid {
    /// Whether its ground blocks a cell of the terrain, or one of the things that `counts`.
    fn is_blocked_by(&self, cell: IVec2, counts: impl Fn(&Footprint) -> bool) -> bool {
        let (index, spot) = (self.terrain.chunk_index(cell), Spot::of(cell));
        let is_in = |rows: &[u32]| rows[spot.z - 1] >> (spot.x - 1) & 1 != 0;
        let mut footprints = self.terrain.chunks[index].cover.footprints.iter();
        is_in(&self.chunks[index].faults)
            || is_in(&self.chunks[index].blocked)
                && footprints.any(|it| counts(it) && it.headroom.blocks(spot, self.rules.headroom))
    }
}
