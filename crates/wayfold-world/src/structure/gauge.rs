//! The range of agents that the ground between structures is measured for.

use wayfold_core::Profile;
use wayfold_terrain::Terrain;
use wayfold_terrain::internal::Blockers;

/// The least range of radii, and the least height, that is measured, in metres. Named profiles
/// widen them.
const RADII: [f32; 2] = [0.15, 3.0];
const HEIGHT: f32 = 6.0;
/// Keeps an agent of no size from passing where two walls touch.
const LEAST_RADIUS: f32 = 0.02;

/// Lengths are metres.
#[derive(Debug)]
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
    /// What blocks a cell for an agent of no width that goes wherever any other does.
    pub(super) bare: Blockers,
    /// The same with each named profile's own height and slope limit, the default one's first.
    pub(super) named: Vec<Blockers>,
}

impl Gauge {
    /// There must be at least one profile.
    pub(super) fn new(terrain: &Terrain, profiles: &[Profile]) -> Self {
        let least = |of: fn(&Profile) -> f32| profiles.iter().map(of).fold(f32::MAX, f32::min);
        let most = |of: fn(&Profile) -> f32| profiles.iter().map(of).fold(0.0, f32::max);
        let most_radius = most(|agent| agent.radius).max(RADII[1]).min(terrain.max_clearance());
        let head = least(|agent| agent.height);
        let slope = most(|agent| agent.max_slope);
        let blockers = |(height, slope)| {
            Blockers::new(terrain, &Profile::default().with_height(height).with_max_slope(slope))
        };
        let mut kinds = Vec::new();
        for kind in profiles.iter().map(|agent| (agent.height, agent.max_slope)) {
            kinds.extend((!kinds.contains(&kind)).then_some(kind));
        }
        Self {
            bare: blockers((head, slope)),
            named: kinds.into_iter().map(blockers).collect(),
            least_radius: least(|agent| agent.radius)
                .clamp(LEAST_RADIUS, RADII[0])
                .min(most_radius),
            most_radius,
            step: most(|agent| agent.max_step).min(0.9 * head),
            head,
            most_height: most(|agent| agent.height).max(HEIGHT),
            slope,
            cell: terrain.cell_size().max_element(),
        }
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

    /// How far from its structures a block may put a waypoint: by the far side of the widest gap.
    pub(super) fn spread(&self) -> f32 {
        0.5 * self.widest_gap() + self.most_radius
    }

    /// How far from a waypoint a cell can bear on its joins: as far again as the longest, to learn
    /// whether the grid leads on, and then to the cells that crowd the last.
    pub(super) fn join_horizon(&self) -> f32 {
        2.0 * self.longest_join() + self.most_radius + self.cell
    }
}
