//! What a metre costs in each cell: its area's cost, and a surcharge near a blocked cell or a seam.

use glam::{DVec2, IVec2};
use wayfold_core::internal::LeanSort;
use wayfold_core::{AreaId, CostFloor, Profile};

use super::clearance::{Reach, Surroundings, gap};
use crate::Terrain;
use crate::chunk::{Bits, Chunk, Plane, SPAN, Spot, set_bits};
use crate::lattice::Lattice;

/// A cell's surcharge, as an index into a table: 0 for none. Bits 0 and 1 are for lying beside the
/// seam in x and in z, and the rest for how near the nearest blocked cell is.
pub(crate) type Surcharge = u16;
pub(crate) const NO_SURCHARGES: &Plane<Surcharge> = &Plane::Uniform(0);

#[derive(Debug)]
pub(crate) struct Rates {
    areas: [f64; 256],
    /// Empty if no cell can have one.
    surcharges: Vec<f64>,
    /// The offsets at which a blocked cell makes for a surcharge, nearest first.
    nearby: Vec<IVec2>,
    /// The most columns and rows among them.
    pub(super) reach: IVec2,
    has_border_cost: bool,
}

impl Rates {
    pub(super) fn new(terrain: &Terrain, profile: &Profile) -> Self {
        let mut areas = [1.0; 256];
        profile.area_costs().for_each(|(area, cost)| areas[area.index()] = cost);

        let Lattice { cell, wraps, .. } = terrain.lattice;
        let preferred = if profile.clearance_cost > 0.0 { profile.clearance } else { 0.0 };
        let reach = Reach::new(cell, preferred.into());
        let mut nearby: Vec<_> = reach.offsets().skip(1).collect();
        nearby.lean_sort_by(|&a, &b| gap(a, cell).total_cmp(&gap(b, cell)));

        // A walk straight over the seam spends a cell's length in each of the two lines.
        let border =
            DVec2::select(wraps, f64::from(terrain.border_cost()) / (2.0 * cell), DVec2::ZERO);
        let has_border_cost = border != DVec2::ZERO;
        let mut surcharges = Vec::new();
        if has_border_cost || !nearby.is_empty() {
            let proximity = nearby.iter().map(|&offset| profile.proximity_cost(gap(offset, cell)));
            for near in std::iter::once(0.0).chain(proximity) {
                surcharges
                    .extend([0.0, border.x, border.y, border.x + border.y].map(|seam| near + seam));
            }
        }
        Self { areas, surcharges, nearby, reach: reach.cells(), has_border_cost }
    }

    #[inline(always)]
    pub(crate) fn of_area(&self, area: AreaId) -> f64 {
        self.areas[area.index()]
    }

    #[inline(always)]
    pub(crate) fn has_surcharges(&self) -> bool {
        !self.surcharges.is_empty()
    }

    /// Adding a cell's surcharge, even one of zero, to its area's cost gives its rate to the bit.
    #[inline(always)]
    pub(crate) fn surcharge(&self, surcharge: Surcharge) -> f64 {
        self.surcharges.get(usize::from(surcharge)).copied().unwrap_or(0.0)
    }

    /// What a metre costs in a cell. `SURCHARGED` may be false if the grid has no surcharges.
    #[inline(always)]
    pub(crate) fn at<const SURCHARGED: bool>(
        &self,
        chunk: &Chunk,
        surcharges: &Plane<Surcharge>,
        spot: Spot,
    ) -> f64 {
        let area = self.of_area(chunk.areas.get(spot));
        if SURCHARGED { area + self.surcharge(surcharges.get(spot)) } else { area }
    }

    pub(super) fn floor(&self, terrain: &Terrain) -> CostFloor {
        let cheapest = terrain.areas().map(|area| self.of_area(area)).fold(f64::MAX, f64::min);
        CostFloor::on_grid(terrain.lattice.cell, cheapest)
    }

    /// The surcharges of the `open` cells of the chunk at `corner`. The others have none.
    pub(super) fn surcharges(
        &self,
        lattice: &Lattice,
        corner: IVec2,
        open: &Bits,
        around: &Surroundings,
    ) -> Plane<Surcharge> {
        if !self.has_surcharges() {
            return Plane::Uniform(0);
        }
        // The lines of the halo that are the terrain's first or last, or a copy of one.
        let [columns, rows] = [0, 1].map(|axis| {
            let size = lattice.size[axis];
            let lines = [-1, 0, size - 1, size].map(|line| line - corner[axis] + 1).into_iter();
            let held = lines.filter(|line| (0..SPAN as i32).contains(line));
            let is_charged = self.has_border_cost && lattice.wraps.test(axis);
            held.fold(0, |bits, line| bits | u64::from(is_charged) << line)
        });
        let mut plane = [0; SPAN * SPAN];
        for (z, row) in plane.as_chunks_mut::<SPAN>().0.iter_mut().enumerate() {
            set_bits(open[z] & columns).for_each(|x| row[x] |= 1);
            set_bits(open[z] * (rows >> z & 1)).for_each(|x| row[x] |= 2);
            let mut unmeasured = if around.is_clear_around(z) { 0 } else { open[z] };
            for (rank, &offset) in (1..).zip(&self.nearby) {
                if unmeasured == 0 {
                    break;
                }
                let found = unmeasured & around.blocked_at(z, offset);
                set_bits(found).for_each(|x| row[x] |= rank << 2);
                unmeasured ^= found;
            }
        }
        Plane::new(&plane)
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.surcharges[..]) + size_of_val(&self.nearby[..])
    }
}
