//! Where a streamed world has ground to walk on.

use glam::{Vec3, Vec3Swizzles};
use wayfold_core::Bounds;
use wayfold_query::internal::{snapshot, unmade_rim};
use wayfold_query::{Agent, NotLoaded, Place, Route, Walker, World};

/// A walk reads the terrain this many cells beyond the agent's radius.
const RIM_CELLS: f32 = 2.0;

/// The loaded ground of a world, for one size of agent. All of a world that is not streamed is loaded.
#[derive(Clone, Copy)]
pub(crate) struct Loaded<'a> {
    pub(crate) world: &'a World,
    /// Within this many metres of a missing sector, nothing can be said of the ground.
    pub(crate) rim: f32,
    /// Nor within so many more, if its size was not baked.
    unmade: f32,
}

impl<'a> Loaded<'a> {
    pub(crate) fn new(world: &'a World, walker: &Walker) -> Self {
        let cell = world.terrain().map_or(1.0, |terrain| terrain.cell_size().max_element());
        Self { world, rim: RIM_CELLS * cell + walker.profile().radius, unmade: unmade_rim(walker) }
    }

    /// Whether a point is on loaded ground, and not on its rim.
    pub(crate) fn has_ground(&self, point: Vec3) -> bool {
        self.has_ground_around(point, 0.0)
    }

    /// Whether all points within `range` of one are.
    pub(crate) fn has_ground_around(&self, point: Vec3, range: f32) -> bool {
        self.world.is_loaded(Bounds::around([point]).grown(self.rim + self.unmade + range))
    }

    /// The sectors that are missing for there to be ground within `range` of the box around two points.
    pub(crate) fn missing_around(&self, points: [Vec3; 2], range: f32) -> Option<NotLoaded> {
        let (snapshot, bounds) = (snapshot(self.world), Bounds::around(points));
        let (pages, sectors) = (
            snapshot.pages()?,
            snapshot.topology.sectors_in(bounds.grown(self.rim + self.unmade + range)),
        );
        self.world.if_loaded(|| pages.need(sectors.map(|(sector, _)| sector))).err()
    }

    /// The route along the part of a line that is loaded, and that has the point `inside` on it or beside it.
    pub(crate) fn route(&self, ends: [Place; 2], inside: Vec3, agent: &Agent) -> Option<Route> {
        let ends = ends.map(|end| self.wrapped(self.last_loaded(inside, end)));
        self.world.route_on_loaded_ground(ends, self.rim, agent).ok().flatten()
    }

    /// The same place, inside the seams.
    pub(crate) fn wrapped(&self, place: Place) -> Place {
        self.world.terrain().map_or(place, |it| moved_to(place, it.wrapped(place.point())))
    }

    /// `end`, or else where the line to it leaves the loaded sectors.
    fn last_loaded(&self, mut inside: Vec3, end: Place) -> Place {
        let is_loaded = |point| self.world.is_loaded(Bounds::around([point]));
        let mut beyond = end.point();
        if is_loaded(beyond) {
            return end;
        }
        let halvings = (4.0 * inside.xz().distance(beyond.xz()) / self.rim) as u32;
        for _ in 0..=halvings.max(1).ilog2() {
            let middle = inside.midpoint(beyond);
            *(if is_loaded(middle) { &mut inside } else { &mut beyond }) = middle;
        }
        moved_to(end, beyond)
    }
}

/// The sectors of two errors as one.
pub(crate) fn union(mut all: NotLoaded, more: &NotLoaded) -> NotLoaded {
    for &sector in &more.sectors {
        if let Err(at) = all.sectors.binary_search(&sector) {
            all.sectors.insert(at, sector);
        }
    }
    all
}

/// In a world that wraps, the copy of a point that is nearest to `near`.
pub(crate) fn copy(world: &World, point: Vec3, near: Vec3) -> Vec3 {
    world.terrain().map_or(point, |terrain| terrain.nearest_copy(point, near))
}

/// A place at another point, which has a height of its own only if the first had.
fn moved_to(place: Place, point: Vec3) -> Place {
    if place.is_on_terrain() { point.xz().into() } else { point.into() }
}
