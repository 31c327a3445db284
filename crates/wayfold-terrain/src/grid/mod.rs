//! A terrain as one profile sees it.

mod dump;
mod open;
mod snap;
mod trace;

pub use open::Closed;
pub use trace::Measure;

use std::sync::Arc;
use std::task::Poll;

use glam::{DVec3, IVec2, Vec3};
use wayfold_core::{
    AreaId, Body, Bounds, ChunkTree, CostFloor, CostScale, Direction, Edge, Graph, InvalidValue,
    NodeId, Probe, Profile, Snap, check,
};

use crate::Terrain;
use crate::chunk::{Bits, Spot};
use crate::step::{self, STEPS};

/// The cells of a [`Terrain`] that one [`Profile`] can stand on, and what its steps cost.
///
/// Edges are not stored. A step goes to one of eight neighbours, and a diagonal step needs both
/// cells beside it open. It costs its length in three dimensions times the mean of its two cells'
/// area costs, plus the climb. A clone takes constant time.
#[derive(Clone, Debug)]
pub struct Grid {
    pub(crate) terrain: Terrain,
    /// The open cells of each of the terrain's chunks, halo included.
    pub(crate) open: ChunkTree<Bits>,
    pub(crate) area_costs: Arc<[f64; 256]>,
    pub(crate) runs_squared: [f64; 4],
    pub(crate) scale: CostScale,
    profile: Profile,
    floor: CostFloor,
}

impl Grid {
    /// The grid of `terrain` for agents of this profile.
    pub fn new(terrain: &Terrain, profile: &Profile) -> Result<Self, InvalidValue> {
        profile.validate()?;
        let (radius, most) = (profile.radius, terrain.max_clearance());
        let expected = format_args!("at most the terrain's max_clearance, {most} metres");
        check::that(radius <= most, "radius", radius, expected)?;

        let cheapest = terrain.areas().map(|area| profile.area_cost(area)).fold(f64::MAX, f64::min);
        Ok(Self {
            terrain: terrain.clone(),
            open: open::open_cells(terrain, profile),
            area_costs: Arc::new(std::array::from_fn(|area| profile.area_cost(AreaId(area as u8)))),
            runs_squared: step::runs_squared(terrain.lattice.cell),
            scale: terrain.cost_scale(),
            profile: profile.clone(),
            floor: CostFloor::on_grid(terrain.lattice.cell, cheapest),
        })
    }

    /// Counts costs in another scale than the terrain's own: that of a world around it.
    #[must_use]
    pub fn with_cost_scale(self, scale: CostScale) -> Self {
        Self { scale, ..self }
    }

    /// The ground.
    pub fn terrain(&self) -> &Terrain {
        &self.terrain
    }

    /// The agent.
    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    /// Whether the agent can stand on a cell.
    pub fn is_open(&self, column: u32, row: u32) -> bool {
        self.is_open_at(IVec2::new(column as i32, row as i32))
    }

    #[inline]
    pub(crate) fn is_open_at(&self, cell: IVec2) -> bool {
        self.terrain.lattice.contains(cell)
            && Spot::of(cell).is_in(&self.open[self.terrain.chunk_index(cell)])
    }

    #[inline]
    pub(crate) fn climb_cost(&self) -> f64 {
        self.profile.climb_cost.into()
    }

    #[inline]
    fn point(&self, cell: IVec2) -> Vec3 {
        self.terrain.lattice.point(cell, self.terrain.chunk(cell).heights.get(Spot::of(cell)))
    }
}

/// A bit for each of [`STEPS`] that can be taken from `spot`.
#[inline]
fn steps_from(open: &Bits, spot: Spot) -> u32 {
    let [north, level, south] = [spot.z - 1, spot.z, spot.z + 1].map(|z| open[z] >> (spot.x - 1));
    let (e, s, w, n) = (level >> 2 & 1, south >> 1 & 1, level & 1, north >> 1 & 1);
    let (se, sw, nw, ne) = (south >> 2 & s & e, south & s & w, north & n & w, north >> 2 & n & e);
    let steps = e | s << 1 | se << 2 | sw << 3 | w << 4 | n << 5 | nw << 6 | ne << 7;
    (steps * (level >> 1 & 1)) as u32
}

/// The grid was made for its profile, so it takes no notice of any other that it is passed.
impl Graph for Grid {
    fn node_count(&self) -> usize {
        self.terrain.lattice.size.element_product() as usize
    }

    #[inline]
    fn position(&self, node: NodeId) -> Vec3 {
        self.point(self.terrain.lattice.cell_of(node))
    }

    #[inline]
    fn neighbours(&self, node: NodeId, way: Direction, mut visit: impl FnMut(Edge)) -> Poll<()> {
        let lattice = &self.terrain.lattice;
        let cell = lattice.cell_of(node);
        let (index, spot) = (self.terrain.chunk_index(cell), Spot::of(cell));
        let chunk = &self.terrain.chunks[index];
        let ground = |spot| {
            (f64::from(chunk.heights.get(spot)), self.area_costs[chunk.areas.get(spot).index()])
        };
        let (height, area_cost) = ground(spot);
        let mut steps = steps_from(&self.open[index], spot);
        while steps != 0 {
            let step = steps.trailing_zeros() as usize % 8;
            steps &= steps - 1;
            let (far_height, far_area_cost) = ground(spot.moved(STEPS[step]));
            let rise = match way {
                Direction::Forward => far_height - height,
                Direction::Backward => height - far_height,
            };
            let length = step::length(self.runs_squared[step % 4], rise);
            let cost = step::cost(length, rise, [area_cost, far_area_cost], self.climb_cost());
            visit(Edge::new(lattice.node(cell + STEPS[step]), cost));
        }
        Poll::Ready(())
    }

    fn nearest(&self, probe: &Probe<'_>) -> Option<Snap> {
        self.snap(probe, Vec3::ONE)
    }

    #[inline]
    fn cost_floor(&self) -> CostFloor {
        self.floor
    }

    fn cost_scale(&self) -> CostScale {
        self.scale
    }

    /// Level, and from whole columns and rows, so it is exact however far away the origin is.
    #[inline]
    fn offset(&self, from: NodeId, to: NodeId) -> DVec3 {
        let lattice = &self.terrain.lattice;
        let offset = (lattice.cell_of(to) - lattice.cell_of(from)).as_dvec2() * lattice.cell;
        DVec3::new(offset.x, 0.0, offset.y)
    }

    fn bounds(&self) -> Bounds {
        self.terrain.bounds()
    }

    fn obstructs(&self, from: Vec3, to: Vec3, _: &Profile) -> bool {
        self.terrain.obstructs([from, to], [from, to], Body::new(0.0, self.profile.height))
    }

    /// The walk stays on open cells, and does not touch the corner of one that is closed.
    fn raycast(&self, from: Vec3, to: Vec3, _: &Profile) -> Option<Vec3> {
        if !(from.is_finite() && to.is_finite()) {
            return Some(from);
        }
        let lattice = &self.terrain.lattice;
        let (start, end) = (lattice.measure(from), lattice.measure(to));
        let mut last_open = None;
        for (cell, fraction) in lattice.cells_along(start, end) {
            if !self.is_open_at(cell) {
                let at = start.lerp(end, fraction);
                let site = (lattice.origin + at * lattice.cell).as_vec2();
                let height = last_open.and_then(|cell| self.terrain.ground(cell, at));
                return Some(height.map_or(from, |height| Vec3::new(site.x, height, site.y)));
            }
            last_open = Some(cell);
        }
        None
    }

    /// Without the terrain, which all its grids share.
    fn bytes(&self) -> usize {
        self.open.len() * size_of::<Bits>() + size_of_val(&*self.area_costs)
    }
}
