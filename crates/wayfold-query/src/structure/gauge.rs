//! The range of agents that the ground between structures is measured for.

use wayfold_core::Profile;
use wayfold_terrain::Terrain;

/// The least range of radii, and the least height, that is measured, in metres. Named profiles
/// widen them.
const RADII: [f32; 2] = [0.15, 3.0];
const HEIGHT: f32 = 6.0;
/// Keeps an agent of no size from passing where two walls touch.
const LEAST_RADIUS: f32 = 0.02;

/// Lengths are metres.
#[derive(Clone, Debug)]
pub(super) struct Gauge {
    pub(super) least_radius: f32,
    pub(super) most_radius: f32,
    /// Between these heights over the ground, a solid is a wall to every agent.
    pub(super) step: f32,
    pub(super) head: f32,
    pub(super) most_height: f32,
    /// The steepest ground that any agent takes, in degrees.
    pub(super) slope: f32,
    /// The longer side of a cell.
    pub(super) cell: f32,
}

impl Gauge {
    /// There must be at least one profile.
    pub(super) fn new(terrain: &Terrain, profiles: &[Profile]) -> Self {
        let least = |of: fn(&Profile) -> f32| profiles.iter().map(of).fold(f32::MAX, f32::min);
        let most = |of: fn(&Profile) -> f32| profiles.iter().map(of).fold(0.0, f32::max);
        let most_radius = most(|agent| agent.radius).max(RADII[1]).min(terrain.max_clearance());
        let head = least(|agent| agent.height);
        Self {
            least_radius: least(|agent| agent.radius)
                .clamp(LEAST_RADIUS, RADII[0])
                .min(most_radius),
            most_radius,
            step: most(|agent| agent.max_step).min(0.9 * head),
            head,
            most_height: most(|agent| agent.height).max(HEIGHT),
            slope: most(|agent| agent.max_slope),
            cell: terrain.cell_size().max_element(),
        }
    }

    /// An agent of no width that goes wherever any other does.
    pub(super) fn speck(&self) -> Profile {
        Profile::default().with_radius(0.0).with_height(self.head).with_max_slope(self.slope)
    }

    /// The grid lets every agent through a gap this wide, however it lies: a wall blocks up to a
    /// cell's diagonal beyond itself, and the open samples need not lie in the middle.
    pub(super) fn widest_gap(&self) -> f32 {
        2.0 * self.most_radius + 4.0 * self.cell
    }

    /// How far a waypoint looks for an open node of the grid.
    pub(super) fn longest_join(&self) -> f32 {
        self.most_radius + 3.5 * self.cell
    }

    /// How far a waypoint looks for another.
    pub(super) fn longest_edge(&self) -> f32 {
        (3.0 * self.cell).max(4.0 * self.most_radius).max(12.0)
    }

    /// How far from a structure anything is measured: from a waypoint by the far side of the widest
    /// gap, along the longest walk, and to its side.
    pub(super) fn surroundings(&self) -> f32 {
        let walk = self.longest_join().max(self.longest_edge());
        0.5 * self.widest_gap() + walk + 2.0 * self.most_radius
    }
}
