//! A straight walk over the one ground of a layer: its navmesh where that has tiles, and its grid between.

use glam::{Vec2, Vec3, Vec3Swizzles};
use wayfold_core::Surface;
use wayfold_core::internal::check::MAX_COORDINATE;
use wayfold_navmesh::internal::{LAND, Square};
use wayfold_navmesh::{Place, Walk};
use wayfold_terrain::Grid;
use wayfold_terrain::internal::allows;

use super::{Layer, OpenDoors};
use crate::topology::Graphs;

/// A stretch of a line that has no tiles under it.
pub(crate) struct Run<'a> {
    pub(crate) grid: &'a Grid,
    pub(crate) line: [Vec3; 2],
    /// Whether its start is that of the whole line, and its end that line's end.
    pub(crate) are_ends: [bool; 2],
}

/// Where a walk has arrived, or else where it has stopped.
pub(crate) fn end_of(walk: Walk) -> Result<Vec3, Vec3> {
    if walk.arrives { Ok(walk.end.point) } else { Err(walk.end.point) }
}

impl Layer {
    /// Whether a graph is the grid or the navmesh, between which a walk passes freely.
    #[inline]
    pub fn is_ground(&self, graph: u32) -> bool {
        graph == Graphs::TERRAIN || graph == Graphs::MESH
    }

    /// The number under which to ask about the ground of a graph. All floors are one navmesh.
    #[inline]
    pub fn ground_of(&self, graph: u32) -> u32 {
        if self.topology.graphs.stored(graph).is_some_and(|it| it.floors().is_some()) {
            Graphs::MESH
        } else {
            graph
        }
    }

    /// The graph whose floor is at or beside a point, or else the terrain.
    pub fn owner_near(&self, point: Vec3) -> wayfold_core::GraphId {
        let place = self.mesh().and_then(|mesh| {
            let within = 2.0 * self.profile.radius + self.profile.height;
            Some(
                mesh.owner_at(
                    &mesh
                        .under(point)
                        .filter(|at| self.is_level_with(at.point, point))
                        .or_else(|| mesh.layer().snap(point, within))?,
                ),
            )
        });
        self.topology.graphs.id(place.unwrap_or(Graphs::TERRAIN))
    }

    /// Walks from a point of the ground toward another. It returns where it has arrived, or else where
    /// it has stopped. `on_grid` says where a walk has to stop.
    pub(crate) fn cross_ground(
        &self,
        line @ [from, to]: [Vec3; 2],
        mut on_grid: impl FnMut(Run<'_>) -> Option<Vec3>,
        mut on_mesh: impl FnMut(Place, Vec3) -> Result<Vec3, Vec3>,
    ) -> Result<Vec3, Vec3> {
        let is_inside = |end: Vec3| {
            end.is_finite()
                && end.abs().max_element() <= 2.0 * MAX_COORDINATE
                && self.topology.graphs.terrain().is_none_or(|it| it.wrapped(end) == end)
        };
        let (mesh, mut here) =
            (self.mesh().filter(|_| is_inside(from) && is_inside(to)).ok_or(from)?, from);
        for (share, is_meshed) in mesh.runs(line) {
            let end =
                if share < 1.0 { from.as_dvec3().lerp(to.as_dvec3(), share).as_vec3() } else { to };
            if is_meshed {
                here = on_mesh(mesh.layer().start(here).ok_or(here)?, end)?;
            } else {
                let (grid, start) = self.grid().zip(self.terrain_underfoot(here)).ok_or(here)?;
                let line = [start, self.on_terrain(end).unwrap_or(end)];
                here = on_grid(Run { grid, line, are_ends: [here == from, share >= 1.0] })
                    .map_or(Ok(line[1]), Err)?;
            }
        }
        Ok(here)
    }

    /// Whether a walk that has arrived over or under a goal is on its storey.
    pub(crate) fn is_level_with(&self, end: Vec3, goal: Vec3) -> bool {
        (end.y - goal.y).abs() <= (self.profile.max_step + 0.3).min(0.9 * self.profile.height)
    }

    /// The ground under or over a point. For the terrain that is at any height, and else within a step.
    #[inline]
    pub(super) fn footing(&self, graph: u32, point: Vec3) -> Option<Vec3> {
        let Some(mesh) = self.mesh() else { return self.on_terrain(point) };
        let step = self.profile.max_step;
        if graph == Graphs::TERRAIN {
            let floor = mesh
                .under(point)
                .filter(|it| point.y - it.point.y <= step && mesh.owner_at(it) != LAND);
            return floor.map(|it| it.point).or_else(|| self.on_terrain(point));
        }
        mesh.layer().ground(point, step, &self.profile).or_else(|| self.terrain_underfoot(point))
    }

    #[inline]
    pub(super) fn can_walk_on_ground(&self, graph: u32, line: [Vec3; 2]) -> bool {
        self.can_walk_through(graph, line, &OpenDoors::default())
    }

    /// As [`Self::can_walk`] on the grid or the navmesh, with some doors open.
    #[inline]
    pub fn can_walk_through(&self, graph: u32, [from, to]: [Vec3; 2], doors: &OpenDoors) -> bool {
        let is_on_terrain = |end| graph == Graphs::TERRAIN || self.terrain_underfoot(end).is_some();
        // From beside a blocked cell, a walk that comes no nearer to the cell may yet come nearer to what is in it.
        let is_for_mesh = |grid| {
            self.mesh().is_some_and(|mesh| {
                !allows(grid, [from; 2], [false; 2])
                    && mesh.under(from).is_some_and(|it| self.is_level_with(it.point, from))
            })
        };
        self.grid().is_some_and(|grid| {
            is_on_terrain(from)
                && is_on_terrain(to)
                && grid.can_walk(from, to)
                && !is_for_mesh(grid)
        }) || self.mesh().is_some_and(|mesh| {
            let start = if graph == Graphs::TERRAIN {
                self.footing(graph, from).unwrap_or(from)
            } else {
                from
            };
            let on_grid = |run: Run<'_>| {
                (!run.grid.can_walk(run.line[0], run.line[1])).then_some(run.line[0])
            };
            let end = self.cross_ground([start, to], on_grid, |from, to| {
                doors.layer(mesh).end_of_walk(from, to).map(|end| end.point).ok_or(from.point)
            });
            end.is_ok_and(|end| {
                self.is_level_with(end, to)
                    || graph == Graphs::TERRAIN && self.terrain_underfoot(end).is_some()
            })
        })
    }

    /// Where a walk has arrived, or else where it has stopped.
    pub(super) fn walk_on_ground(&self, line @ [from, to]: [Vec3; 2]) -> Result<Vec3, Vec3> {
        let grid = self.grid().filter(|_| self.terrain_underfoot(from).is_some());
        let on_grid = grid.map(|grid| {
            grid.first_stop(line, &self.profile).map_or(Ok(self.on_terrain(to).unwrap_or(to)), Err)
        });
        let Some(mesh) = self.mesh().filter(|_| on_grid.is_none_or(|it| it.is_err())) else {
            return on_grid.unwrap_or(Err(from));
        };
        let whole = self.cross_ground(
            line,
            |run| run.grid.first_stop(run.line, &self.profile),
            |from, to| end_of(mesh.layer().walk(from, to)),
        );
        match (whole, on_grid) {
            // A start in an open cell may be too near a wall for the navmesh.
            (Err(stop), Some(Err(other))) if stop.xz() == from.xz() => Err(other),
            _ => whole,
        }
    }

    /// The navmesh knows the true walls wherever it has a tile.
    #[inline]
    pub(super) fn walls_on_ground(
        &self,
        point: Vec3,
        range: f32,
        doors: &OpenDoors,
        mut visit: impl FnMut([Vec2; 2]),
    ) {
        match self.mesh().filter(|mesh| mesh.plan(Square::at(point.xz().as_dvec2())).is_some()) {
            Some(mesh) => doors.layer(mesh).walls_near(point, range, &self.profile, &mut visit),
            None => {
                self.grid().into_iter().for_each(|grid| grid.walls_near(point, range, &mut visit));
            }
        }
    }
}
