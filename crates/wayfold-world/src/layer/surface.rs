//! The ground of any graph, with the world's obstacles on it and the terrain under it.

use std::fmt;
use std::ops::Deref;

use glam::{Vec2, Vec3};
use wayfold_core::{Probe, Surface};

use super::Layer;
use crate::Place;
use crate::structure::{AlleySurface, Alleys};
use crate::topology::{GraphKind, Graphs};

/// The [`Surface`] of one of a layer's graphs.
#[derive(Clone, Copy)]
pub struct SurfaceRef<'a>(Held<'a>);

#[derive(Clone, Copy)]
enum Held<'a> {
    Borrowed(&'a dyn Surface),
    /// Alleys keep no terrain, so their surface is put together for each use.
    Alleys(AlleySurface<'a>),
}

impl<'a> Deref for SurfaceRef<'a> {
    type Target = dyn Surface + 'a;

    #[inline]
    fn deref(&self) -> &Self::Target {
        match &self.0 {
            Held::Borrowed(surface) => *surface,
            Held::Alleys(surface) => surface,
        }
    }
}

impl fmt::Debug for SurfaceRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SurfaceRef").finish_non_exhaustive()
    }
}

impl Layer {
    /// The surface of the graph of this number. A graph that has none gets one with no heights and
    /// no walls, on which a walk goes as far as the graph's `raycast` says.
    pub fn surface(&self, graph: u32) -> Option<SurfaceRef<'_>> {
        if let Some(floors) = self.floors(graph) {
            return Some(SurfaceRef(Held::Borrowed(floors.layer())));
        }
        let Some(stored) = self.topology.graphs.stored(graph) else {
            return self.grid_of(graph).map(|grid| SurfaceRef(Held::Borrowed(grid)));
        };
        Some(SurfaceRef(match stored.downcast::<Alleys>().zip(self.topology.graphs.terrain()) {
            Some((alleys, terrain)) => Held::Alleys(AlleySurface { alleys, terrain }),
            None => Held::Borrowed(stored.graph.surface().unwrap_or(stored)),
        }))
    }

    /// As [`Self::surface`], but with no obstacles cut out of it, unless it is the terrain's.
    pub fn bare_surface(&self, graph: u32) -> Option<SurfaceRef<'_>> {
        let floors = self.floors(graph).map(|it| SurfaceRef(Held::Borrowed(it.bare_layer())));
        floors.or_else(|| self.surface(graph))
    }

    /// Whether a graph may know of ground between its nodes. A road with no geometry does not.
    #[inline]
    pub fn has_ground(&self, graph: u32) -> bool {
        graph == Graphs::TERRAIN
            || self.topology.graphs.stored(graph).is_none_or(|it| it.has_ground())
    }

    /// Whether a graph's ground is the terrain's: as its cells, or as the gaps between them.
    #[inline]
    pub fn is_outdoors(&self, graph: u32) -> bool {
        graph == Graphs::TERRAIN
            || self.topology.graphs.stored(graph).is_some_and(|it| it.kind == GraphKind::Alleys)
    }

    /// The terrain under or over a point.
    #[inline]
    pub fn on_terrain(&self, point: Vec3) -> Option<Vec3> {
        Some(point.with_y(self.topology.graphs.terrain()?.height_at(point.x, point.z)?))
    }

    /// The terrain at a point, if that is within a step of it.
    fn terrain_underfoot(&self, point: Vec3) -> Option<Vec3> {
        self.grid()?.ground(point, self.profile.max_step, &self.profile)
    }

    /// The point of a graph's ground that is under or over `point`: outdoors at any height, and
    /// elsewhere within a step. Where the graph has none, the terrain within a step will do.
    #[inline]
    pub fn ground(&self, graph: u32, point: Vec3) -> Option<Vec3> {
        if self.is_outdoors(graph) {
            return self.on_terrain(point);
        }
        let own = self.surface(graph)?.ground(point, self.profile.max_step, &self.profile);
        own.or_else(|| self.terrain_underfoot(point))
    }

    /// Visits the walls that a graph's surface lists near a point.
    #[inline]
    pub fn walls_near(
        &self,
        graph: u32,
        point: Vec3,
        range: f32,
        mut visit: impl FnMut([Vec2; 2]),
    ) {
        if let Some(grid) = self.grid_of(graph) {
            grid.walls_near(point, range, visit);
        } else if let Some(surface) = self.surface(graph) {
            surface.walls_near(point, range, &self.profile, &mut visit);
        }
    }

    /// Whether an obstacle is in the profile's way on a line of a graph. A grid has them as blocked
    /// cells already, and floors as holes.
    #[inline]
    fn meets_obstacle(&self, graph: u32, line: [Vec3; 2]) -> bool {
        self.cut(graph).is_some() && self.topology.obstacles.block(self.body(), line)
    }

    /// Whether a walk on a graph's own surface arrives, and meets no obstacle.
    pub fn arrives(&self, graph: u32, line: [Vec3; 2]) -> bool {
        self.surface(graph).is_some_and(|it| it.first_stop(line, &self.profile).is_none())
            && !self.meets_obstacle(graph, line)
    }

    /// Whether the profile can walk straight between two points of a graph, with its whole radius
    /// clear of walls and obstacles. Where the graph has no ground, the terrain under it will do.
    #[inline]
    pub fn can_walk(&self, graph: u32, line: [Vec3; 2]) -> bool {
        match self.grid_of(graph) {
            Some(grid) => grid.can_walk(line[0], line[1]),
            None => line.iter().all(|end| end.is_finite()) && self.can_walk_off_grid(graph, line),
        }
    }

    fn can_walk_off_grid(&self, graph: u32, line: [Vec3; 2]) -> bool {
        let Some((surface, stored)) = self.surface(graph).zip(self.topology.graphs.stored(graph))
        else {
            return false;
        };
        if surface.can_walk(line, &self.profile) {
            return !self.meets_obstacle(graph, line);
        }
        if stored.kind == GraphKind::Floors {
            return false;
        }
        // A surface that lists a wall here has ground here, and so has the last word.
        let (middle, mut is_by_wall) = (line[0].midpoint(line[1]), false);
        let range = middle.distance(line[0]) + self.profile.radius;
        surface.walls_near(middle, range, &self.profile, &mut |_| is_by_wall = true);
        !is_by_wall
            && line.iter().all(|&end| self.terrain_underfoot(end).is_some())
            && self.grid().is_some_and(|grid| grid.can_walk(line[0], line[1]))
            && !stored.obstructs(line, &self.profile)
    }

    /// Where a walk from a point of a graph's ground toward a place has to stop, or `None` if it
    /// arrives.
    pub fn first_stop(&self, graph: u32, from: Vec3, to: Place) -> Option<Vec3> {
        let (graphs, profile) = (&self.topology.graphs, &*self.profile);
        let terrain_at = |point| self.on_terrain(point).unwrap_or(point);
        let on_terrain = || {
            let (grid, ground) = (self.grid()?, terrain_at(to.point));
            let falls_short = (to.distance(ground) > graphs.snap_distance()).then_some(ground);
            grid.first_stop([from, to.point], profile).or(falls_short)
        };
        let Some((stored, surface)) = graphs.stored(graph).zip(self.surface(graph)) else {
            return on_terrain();
        };
        let end = if to.is_on_terrain { terrain_at(to.point) } else { to.point };
        let stop = surface.first_stop([from, end], profile);
        if stored.kind == GraphKind::Floors {
            return stop;
        }
        // A road knows no ground beside its nodes, but the terrain that it lies on does.
        let lies_on_terrain = self.grid().is_some()
            && terrain_at(from).distance(from) <= profile.max_step
            && stop.is_some_and(|stop| (stop - from).with_y(0.0).length() <= Probe::TOLERANCE)
            && !stored.obstructs([from, end], profile);
        if lies_on_terrain {
            return on_terrain();
        }
        self.topology.obstacles.stop(self.body(), [from, stop.unwrap_or(end)]).or(stop)
    }
}
