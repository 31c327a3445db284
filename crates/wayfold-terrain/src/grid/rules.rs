//! Which cells are blocked for a profile, and why.

use glam::{DVec2, IVec2};
use wayfold_core::Profile;

use super::clearance::Reach;
use super::rates::Rates;
use crate::chunk::footprint::BlockerId;
use crate::chunk::{Chunk, OwnBits, Plane, SIDE, SPAN, Spot, set_bits};
use crate::{Grid, Terrain};

/// Why an agent cannot stand on a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum Closed {
    /// It has no data, or is outside the terrain.
    NoGround,
    /// It lies below the water level, by more than the agent wades.
    Water,
    /// It is steeper than the profile's limit.
    Slope,
    /// It is painted with an area that the profile forbids.
    Area,
    /// An occluder or a building overlaps it, below the agent's height.
    Occluder,
    /// A movable obstacle does.
    Obstacle,
    /// It is nearer than the agent's radius to one of the above.
    Radius,
}

impl Grid {
    /// Why the agent cannot stand on a cell, or `None` if it can. Of several causes it gives the
    /// first that [`Closed`] lists.
    pub fn why_closed(&self, column: u32, row: u32) -> Option<Closed> {
        let Some(cell) = self.terrain.cell(column, row) else { return Some(Closed::NoGround) };
        if self.is_open_at(cell) {
            return None;
        }
        let (chunk, spot) = (self.terrain.chunk(cell), Spot::of(cell));
        self.rules.fault_of_ground(chunk, spot).or_else(|| {
            Some(match self.blocker(chunk, spot) {
                Some(BlockerId::Fixed(_) | BlockerId::Leaf(_)) => Closed::Occluder,
                Some(BlockerId::Movable(_)) => Closed::Obstacle,
                None => Closed::Radius,
            })
        })
    }

    /// The first thing that stands on a cell, or hangs too low over it.
    pub(super) fn blocker(&self, chunk: &Chunk, spot: Spot) -> Option<BlockerId> {
        let mut footprints = chunk.cover.footprints.iter();
        footprints.find(|print| print.headroom.blocks(spot, self.rules.headroom)).map(|it| it.id)
    }

    /// Whether a smaller agent might have more open cells than this one. It takes constant time.
    pub fn size_matters(&self) -> bool {
        self.rules.reach.cells() != IVec2::ZERO || self.terrain.overhangs > 0
    }
}

/// All that follows from a profile and a terrain's settings, and so outlasts any edit.
#[derive(Debug)]
pub(crate) struct Rules {
    pub(super) profile: Profile,
    /// How far a blocked cell closes others.
    pub(super) reach: Reach,
    pub(crate) rates: Rates,
    pub(super) graze: f64,
    cell: DVec2,
    /// The lowest ground that the agent stands or wades on.
    lowest: f32,
    /// The square of the steepest gradient allowed.
    steepest: f64,
    pub(super) headroom: f32,
    is_forbidden: [bool; 256],
}

impl Rules {
    pub(super) fn new(terrain: &Terrain, profile: &Profile) -> Self {
        // Rounded to `f32` so that no platform's `tan` shows, and eased so that the limit itself
        // is allowed.
        let gradient = f64::from(f64::from(profile.max_slope).to_radians().tan() as f32) + 1e-5;
        let mut is_forbidden = [false; 256];
        profile.forbidden_areas().iter().for_each(|area| is_forbidden[area.index()] = true);
        Self {
            profile: profile.clone(),
            reach: Reach::new(terrain.lattice.cell, f64::from(profile.radius) * (1.0 - 1e-6)),
            rates: Rates::new(terrain, profile),
            graze: super::sight::graze(&terrain.lattice),
            cell: terrain.lattice.cell,
            lowest: terrain.water_level().map_or(f32::NEG_INFINITY, |y| y - profile.max_wade),
            steepest: if profile.max_slope < 90.0 { gradient * gradient } else { f64::INFINITY },
            headroom: (profile.height - 1e-4).max(f32::MIN_POSITIVE),
            is_forbidden,
        }
    }

    /// What blocks a cell, whatever stands on it.
    #[inline]
    pub(super) fn fault_of_ground(&self, chunk: &Chunk, spot: Spot) -> Option<Closed> {
        let Some(height) = chunk.height(spot) else { return Some(Closed::NoGround) };
        if height < self.lowest {
            Some(Closed::Water)
        } else if chunk.gradient(spot, height, self.cell).length_squared() > self.steepest {
            Some(Closed::Slope)
        } else {
            self.is_forbidden[chunk.areas.get(spot).index()].then_some(Closed::Area)
        }
    }

    /// A bit for each cell in one of a chunk's own rows whose ground has a fault.
    #[inline]
    pub(super) fn faults_in_row(&self, chunk: &Chunk, row: usize) -> u32 {
        let [north, level, south] = [0, 1, 2].map(|z| chunk.cover.voids[row + z]);
        let spot = |x: usize| Spot { x: x + 1, z: row + 1 };
        let mut faults = chunk.heights.read(|heights| match heights {
            Plane::Uniform(height) if *height < self.lowest => u32::MAX,
            Plane::Uniform(_) => 0,
            Plane::Varied(heights) => {
                let rows =
                    heights.as_chunks().0[row..].first_chunk().expect("a row has two beside it");
                // A void's height is made up, so the cells beside one are taken singly.
                let beside_voids = (north >> 1 | south >> 1 | level | level >> 2) as u32;
                let faults = self.wet_or_steep(rows) & !beside_voids;
                set_bits((beside_voids & !(level >> 1) as u32).into()).fold(faults, |faults, x| {
                    faults | u32::from(self.fault_of_ground(chunk, spot(x)).is_some()) << x
                })
            }
        });
        if !self.profile.forbidden_areas().is_empty() {
            for x in 0..SIDE as usize {
                faults |= u32::from(self.is_forbidden[chunk.areas.get(spot(x)).index()]) << x;
            }
        }
        faults | (level >> 1) as u32
    }

    /// The same for the middle one of three rows with no voids. The loop is plain, for the compiler
    /// to widen.
    fn wet_or_steep(&self, [north, level, south]: &[[f32; SPAN]; 3]) -> u32 {
        let mut steepness = [0.0; SIDE as usize];
        for (x, steepness) in steepness.iter_mut().enumerate() {
            let rise = |a: f32, b: f32| {
                let [a, b] = [a, b].map(|far| (far - level[x + 1]).abs());
                f64::from(if a > b { a } else { b })
            };
            let rises = DVec2::new(rise(level[x], level[x + 2]), rise(north[x + 1], south[x + 1]));
            *steepness = (rises / self.cell).length_squared();
        }
        (0..SIDE as usize).fold(0, |faults, x| {
            faults | u32::from((level[x + 1] < self.lowest) | (steepness[x] > self.steepest)) << x
        })
    }

    /// The `faults` of a chunk's ground, and the cells that something on it blocks.
    pub(super) fn blocked(&self, chunk: &Chunk, mut faults: OwnBits) -> OwnBits {
        for print in &chunk.cover.footprints {
            print.headroom.mark_blocked(self.headroom, &mut faults);
        }
        faults
    }
}
