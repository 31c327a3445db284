//! Which cells a profile can stand on, and why not the others.

use glam::{DVec2, IVec2};
use wayfold_core::{ChunkTree, Profile};

use crate::chunk::{Bits, Chunk, SIDE, SPAN, Spot};
use crate::{Grid, Terrain};

/// Why an agent cannot stand on a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Closed {
    /// It has no data, or is outside the terrain.
    Void,
    /// It lies below the water level.
    Water,
    /// It is steeper than the profile's limit.
    Slope,
    /// Something solid overlaps it, below the agent's height.
    Occluded,
    /// It is nearer than the agent's radius to one of the above.
    Radius,
}

impl Grid {
    /// Why the agent cannot stand on a cell, or `None` if it can.
    pub fn why_closed(&self, column: u32, row: u32) -> Option<Closed> {
        self.why_closed_at(IVec2::new(column as i32, row as i32))
    }

    pub(super) fn why_closed_at(&self, cell: IVec2) -> Option<Closed> {
        if !self.terrain.lattice.contains(cell) {
            return Some(Closed::Void);
        }
        (!self.is_open_at(cell)).then(|| {
            let rules = Rules::new(&self.terrain, &self.profile);
            rules.blocker(self.terrain.chunk(cell), Spot::of(cell)).unwrap_or(Closed::Radius)
        })
    }
}

/// What blocks a cell for one profile.
struct Rules {
    cell: DVec2,
    water_level: f32,
    /// The square of the steepest gradient allowed.
    steepest: f64,
    headroom: f32,
}

impl Rules {
    fn new(terrain: &Terrain, profile: &Profile) -> Self {
        // Rounded to `f32` so that no platform's `tan` shows, and eased so that the limit itself
        // is allowed.
        let gradient = f64::from(f64::from(profile.max_slope).to_radians().tan() as f32) + 1e-5;
        Self {
            cell: terrain.lattice.cell,
            water_level: terrain.water_level().unwrap_or(f32::NEG_INFINITY),
            steepest: if profile.max_slope < 90.0 { gradient * gradient } else { f64::INFINITY },
            headroom: (profile.height - 1e-4).max(f32::MIN_POSITIVE),
        }
    }

    #[inline]
    fn blocker(&self, chunk: &Chunk, spot: Spot) -> Option<Closed> {
        let Some(height) = chunk.height(spot) else { return Some(Closed::Void) };
        if height < self.water_level {
            Some(Closed::Water)
        } else if chunk.gradient(spot, height, self.cell).length_squared() > self.steepest {
            Some(Closed::Slope)
        } else {
            (chunk.headroom.get(spot) < self.headroom).then_some(Closed::Occluded)
        }
    }

    /// A bit for each of a chunk's own cells that is blocked.
    fn blocked(&self, chunk: &Chunk) -> [u32; SIDE as usize] {
        let is_plain = chunk.heights.uniform().is_some_and(|height| height >= self.water_level)
            && chunk.headroom.uniform().is_some_and(|headroom| headroom >= self.headroom);
        std::array::from_fn(|z| {
            if is_plain {
                return (chunk.voids[z + 1] >> 1) as u32;
            }
            (0..SIDE as usize).fold(0, |row, x| {
                row | u32::from(self.blocker(chunk, Spot { x: x + 1, z: z + 1 }).is_some()) << x
            })
        })
    }
}

/// The cells that are not blocked, and whose sample is at least the radius from all that are.
pub(super) fn open_cells(terrain: &Terrain, profile: &Profile) -> ChunkTree<Bits> {
    let rules = Rules::new(terrain, profile);
    let blocked: Vec<_> = terrain.chunks.iter().map(|chunk| rules.blocked(chunk)).collect();
    let count = terrain.chunk_count;
    // A row of three chunks side by side. All that is outside the terrain is blocked.
    let wide_row = |chunk_x: i32, row: i32| {
        (0..3).fold(0u128, |bits, part| {
            let (x, z) = (chunk_x + part - 1, row.div_euclid(SIDE));
            let inside = (0..count.x).contains(&x) && (0..count.y).contains(&z);
            let own = || blocked[(z * count.x + x) as usize][row.rem_euclid(SIDE) as usize];
            bits | u128::from(if inside { own() } else { u32::MAX }) << (SIDE * part)
        })
    };
    let reach = reach(terrain.lattice.cell, profile.radius.into());
    let chunks = (0..count.y).flat_map(|z| (0..count.x).map(move |x| (x, z)));
    chunks
        .map(|(x, z)| {
            std::array::from_fn(|halo_row| {
                let row = z * SIDE + halo_row as i32 - 1;
                let closed = reach.iter().fold(0, |closed, &(rows, columns)| {
                    let near = wide_row(x, row + rows);
                    (0..=columns).fold(closed, |closed, by| closed | near << by | near >> by)
                });
                !(closed >> (SIDE - 1)) as u64 & ((1 << SPAN) - 1)
            })
        })
        .collect()
}

/// For each offset in rows at which a blocked cell can close another: up to how many columns
/// away. `max_clearance` keeps both within the neighbouring chunks.
fn reach(cell: DVec2, radius: f64) -> Vec<(i32, i32)> {
    let closes = |offset: IVec2| {
        let gap = (offset.abs().as_dvec2() - 0.5).max(DVec2::ZERO) * cell;
        offset == IVec2::ZERO || gap.length() < radius * (1.0 - 1e-6)
    };
    let widest = |rows| (0..SIDE).take_while(|&columns| closes(IVec2::new(columns, rows))).last();
    (-SIDE..SIDE).filter_map(|rows| Some((rows, widest(rows)?))).collect()
}
