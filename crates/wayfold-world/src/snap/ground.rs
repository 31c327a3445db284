//! Snapping to the grid and the navmesh.

use glam::{Vec3, Vec3Swizzles};
use wayfold_core::{Bounds, Graph, Probe};
use wayfold_link::Anchor;
use wayfold_navmesh::internal::{LAND, Regions, Square};
use wayfold_terrain::Grid;

use super::squeeze::Squeeze;
use super::{Nearest, Snapper, moved, nearest};
use crate::Place;
use crate::topology::Graphs;

impl Snapper<'_> {
    /// The navmesh has land wherever it has tiles. A place takes that only in the cells of an apron, or
    /// if it finds no open cell.
    #[inline]
    pub(super) fn on_ground(
        &self,
        place: Place,
        within: f32,
        only: Option<u32>,
    ) -> Option<Nearest> {
        let grid = self.grid.filter(|_| only.is_none_or(|only| only == Graphs::TERRAIN));
        let on_grid = || grid.and_then(|grid| self.on_grid(grid, place, within));
        let Some(mesh) = self.mesh else { return on_grid() };
        let terrain = self.topology.graphs.terrain();
        let point = terrain.map_or(place.point, |terrain| terrain.wrapped(place.point));
        let ground = terrain.and_then(|terrain| terrain.height_at(point.x, point.z));
        let from = ground.filter(|_| place.is_on_terrain).map_or(point, |y| point.with_y(y));
        let is_level = ground.is_some_and(|y| (from.y - y).abs() <= self.profile.max_step);
        let is_in_place =
            |found: &Nearest| found.point.xz().distance(point.xz()) <= Probe::TOLERANCE;
        if is_level
            && let Some(found) = grid
                .filter(|grid| is_open_at(grid, point))
                .and_then(|_| on_grid())
                .filter(is_in_place)
        {
            return Some(found);
        }
        let Some((found, owner)) = self.on_mesh(mesh, Place { point: from, ..place }, within, only)
        else {
            return on_grid();
        };
        let is_in_apron = || {
            let cell = terrain
                .and_then(|it| it.cell_at(found.point).map(|(column, row)| it.node(column, row)));
            let aprons =
                mesh.plan(Square::at(found.point.xz().as_dvec2())).map(|plan| &plan.aprons);
            cell.zip(aprons).is_some_and(|(cell, aprons)| {
                aprons.iter().any(|it| it.cells.binary_search(&cell).is_ok())
            })
        };
        match owner {
            LAND if !is_in_apron() => on_grid().or(Some(found)),
            _ if is_in_place(&found) && (found.moved == 0.0 || is_level) => Some(found),
            _ => Some(on_grid().map_or(found, |cell| self.better(from, found, cell))),
        }
    }

    /// With whose floor it is on.
    #[inline]
    fn on_mesh(
        &self,
        mesh: &Regions,
        place: Place,
        within: f32,
        only: Option<u32>,
    ) -> Option<(Nearest, u32)> {
        // A place by a wall moves less than a radius, and few solids are that near.
        let (from, short) = (place.point, within.min(self.profile.radius));
        let [near, far] = [Squeeze::new(self, from, short), Squeeze::new(self, from, within)];
        let squeeze = |to: Vec3| if from.xz().distance(to.xz()) <= short { &near } else { &far };
        let is_wanted =
            |at: &wayfold_navmesh::Place| only.is_none_or(|only| only == mesh.owner_at(at));
        let allows = |at: &wayfold_navmesh::Place| {
            is_wanted(at)
                && self.passes_obstacles(from, at.point)
                && self.is_clear(Graphs::MESH, from, at.point)
                && squeeze(at.point).allows(at.point)
        };
        let (at, node) = mesh.snap(from, within, allows).filter(|(at, _)| is_wanted(at))?;
        let (owner, position) = (mesh.owner_at(&at), mesh.position(node)?);
        Some((
            Nearest {
                graph: self.topology.graphs.id(owner),
                node,
                position,
                point: at.point,
                moved: moved(place, at.point),
            },
            owner,
        ))
    }

    #[inline]
    fn on_grid(&self, grid: &Grid, place: Place, within: f32) -> Option<Nearest> {
        let terrain = grid.terrain();
        let squeeze = std::cell::LazyCell::new(|| {
            let point = terrain.wrapped(place.point);
            let start = terrain.height_at(point.x, point.z).map_or(point, |y| point.with_y(y));
            (!is_open_at(grid, point)).then(|| Squeeze::new(self, start, within))
        });
        let may_be_walled = self.topology.graphs.has_stored() || self.mesh.is_some();
        let is_clear = |from, to| {
            (!may_be_walled || self.is_clear(Graphs::TERRAIN, from, to))
                && self.passes_obstacles(from, to)
                && squeeze.as_ref().is_none_or(|squeeze| squeeze.allows(to))
        };
        let probe = self.probe(place, within).with_sight(&is_clear);
        let snap = if place.is_on_terrain {
            grid.nearest_on_ground(&probe)
        } else {
            grid.nearest(&probe)
        }?;
        self.mesh.is_none_or(|mesh| mesh.has_ground_at(grid.position(snap.node))).then_some(())?;
        // Across a seam, the place has been moved from its copy.
        let point = terrain.nearest_copy(place.point, snap.point);
        Some(nearest(
            self.topology.graphs.id(Graphs::TERRAIN),
            grid,
            Place { point, ..place },
            snap,
        ))
    }

    /// The floor within a step of a link's end, whoever fits there. It has no node.
    pub(crate) fn on_faces(&self, point: Vec3, only: Option<u32>) -> Option<Nearest> {
        self.topology.graphs.has_floors().then_some(())?;
        let mut scenery =
            self.topology.scenery(Bounds::around([point]).grown(self.profile.max_step + 0.01));
        scenery.parts.retain(|part| only.is_none_or(|only| only == part.owner));
        let (floor, owner) = scenery.floor_at(point, self.profile)?;
        Some(Nearest::at_node(self.topology.graphs.id(owner), Anchor::POINT, floor))
    }
}

#[inline]
fn is_open_at(grid: &Grid, point: Vec3) -> bool {
    grid.terrain().cell_at(point).is_some_and(|(column, row)| grid.is_open(column, row))
}
