//! The obstacles of a world, and where each one is.

use std::sync::Arc;

use glam::Vec3;
use wayfold_core::internal::ChunkMap;
use wayfold_core::{Body, Bounds, Obstacle, ObstacleId};
use wayfold_terrain::Terrain;
use wayfold_terrain::internal::set_obstacle;

use crate::spatial_hash::SpatialHash;

/// The obstacles of a world. A terrain has them too, as blocked cells; these are for all that is
/// walked off the grid.
#[derive(Clone, Debug, Default)]
pub struct Obstacles {
    /// Each by its id.
    pub all: ChunkMap<ObstacleId, Obstacle>,
    /// Each with how far it is shifted: one that lies across a seam is on both sides.
    index: SpatialHash<(ObstacleId, Vec3)>,
}

impl Obstacles {
    /// Lays them all on a terrain that has none.
    pub(crate) fn of(
        all: ChunkMap<ObstacleId, Obstacle>,
        mut terrain: Option<&mut Terrain>,
    ) -> Self {
        let mut obstacles = Self { all: all.clone(), index: SpatialHash::default() };
        all.iter().for_each(|(id, _)| obstacles.file(id, None, terrain.as_deref_mut()));
        obstacles
    }

    /// Adds an obstacle, or puts it in the place of the one with this id.
    pub(crate) fn set(
        &mut self,
        id: Option<ObstacleId>,
        obstacle: Obstacle,
        terrain: Option<&mut Terrain>,
    ) -> ObstacleId {
        let (id, old) = match id {
            Some(id) => (id, self.all.replace(id, obstacle)),
            None => (self.all.insert(obstacle), None),
        };
        self.file(id, old.as_deref(), terrain);
        id
    }

    pub(crate) fn remove(
        &mut self,
        id: ObstacleId,
        terrain: Option<&mut Terrain>,
    ) -> Option<Arc<Obstacle>> {
        self.all.remove(id).inspect(|old| self.file(id, Some(old), terrain))
    }

    fn file(&mut self, id: ObstacleId, old: Option<&Obstacle>, terrain: Option<&mut Terrain>) {
        let (new, ground) = (self.all.get(id), terrain.as_deref());
        for (bounds, shift) in old.into_iter().flat_map(|old| copies(old.bounds(), ground)) {
            self.index.remove(bounds, (id, shift));
        }
        for (bounds, shift) in new.into_iter().flat_map(|new| copies(new.bounds(), ground)) {
            self.index.insert(bounds, (id, shift));
        }
        if let Some(terrain) = terrain {
            set_obstacle(terrain, id, old, new);
        }
    }

    /// The obstacles whose bounds meet these, each with its shift.
    pub(crate) fn near(&self, bounds: Bounds) -> impl Iterator<Item = (ObstacleId, Vec3)> + '_ {
        self.index.near(bounds)
    }

    /// The obstacles that `body` runs into on a straight walk.
    pub fn across(
        &self,
        body: Body,
        [from, to]: [Vec3; 2],
    ) -> impl Iterator<Item = ObstacleId> + '_ {
        let near = self.near(swept(Bounds::around([from, to]), body));
        near.filter(move |&(id, shift)| self.all[id].blocks(body, from - shift, to - shift))
            .map(|found| found.0)
    }

    /// Whether `body` runs into any on a straight walk.
    #[inline]
    pub fn block(&self, body: Body, walk: [Vec3; 2]) -> bool {
        !self.all.is_empty() && self.across(body, walk).next().is_some()
    }

    /// Where `body` has to stop for one, on a straight walk.
    pub fn stop(&self, body: Body, [from, to]: [Vec3; 2]) -> Option<Vec3> {
        let halve = |[free, blocked]: [f32; 2], _| {
            let middle = free.midpoint(blocked);
            if self.block(body, [from, from.lerp(to, middle)]) {
                [free, middle]
            } else {
                [middle, blocked]
            }
        };
        self.block(body, [from, to]).then(|| from.lerp(to, (0..20).fold([0.0, 1.0], halve)[0]))
    }

    pub(crate) fn bytes(&self) -> usize {
        self.all.bytes() + self.index.bytes()
    }
}

/// A box, and its copies on the other sides of a wrapping terrain, each with its shift.
pub(crate) fn copies(bounds: Bounds, terrain: Option<&Terrain>) -> Vec<(Bounds, Vec3)> {
    let shifted = |shift| (Bounds { min: bounds.min + shift, max: bounds.max + shift }, shift);
    match terrain {
        Some(terrain) => terrain.shifts(bounds).map(shifted).collect(),
        None => vec![shifted(Vec3::ZERO)],
    }
}

/// The box around `body` wherever its base is in `feet`.
pub(crate) fn swept(feet: Bounds, body: Body) -> Bounds {
    let Bounds { min, max } = feet.grown(body.radius);
    Bounds { min, max: max + Vec3::Y * body.height }
}

/// The box around the places where the base of `body` is when it meets `solid`.
pub(crate) fn touching(solid: Bounds, body: Body) -> Bounds {
    let Bounds { min, max } = solid.grown(body.radius);
    Bounds { min: min - Vec3::Y * body.height, max }
}
