//! What an agent asks of the ground when it steps off its route.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles};
use wayfold_core::{Body, GateId};
use wayfold_navmesh::internal::{Regions, Square};

use super::Layer;
use crate::topology::Graphs;

/// An agent that overlaps an obstacle by less, in metres, only touches it.
const TOUCH: f32 = 0.01;

/// A layer's navmesh with some of its doors open. By default none is.
#[derive(Clone, Debug, Default)]
pub struct OpenDoors(Option<Arc<wayfold_navmesh::Layer>>);

impl OpenDoors {
    #[inline]
    pub(super) fn layer<'a>(&'a self, mesh: &'a Regions) -> &'a wayfold_navmesh::Layer {
        self.0.as_deref().unwrap_or(mesh.layer())
    }
}

impl Layer {
    /// Opens the doors of some gates.
    pub fn open_doors(&self, gates: impl Iterator<Item = GateId>) -> OpenDoors {
        let mut gates = gates.peekable();
        OpenDoors(self.mesh().filter(|_| gates.peek().is_some()).map(|mesh| {
            let mut layer = mesh.layer().clone();
            gates.for_each(|gate| layer.set_shut(gate, false));
            Arc::new(layer)
        }))
    }

    /// Visits the lines that stop an agent within `range` of a point, each with how far its middle must
    /// keep from it. Where that is 0, the ground lies toward the line's `perp`.
    pub fn edges_near(
        &self,
        graph: u32,
        (point, range): (Vec3, f32),
        doors: &OpenDoors,
        mut visit: impl FnMut([Vec2; 2], f32),
    ) {
        let (radius, square) = (self.profile.radius, Square::at(point.xz().as_dvec2()));
        let mesh = self.mesh().filter(|mesh| self.is_ground(graph) && mesh.plan(square).is_some());
        let mut by_walls = |wall| visit(wall, radius);
        match mesh
            .map(|mesh| doors.layer(mesh))
            .and_then(|layer| Some((layer, layer.start(point)?)))
        {
            Some((layer, place)) => {
                layer.edges_near(place, range, |edge| visit(edge.map(Vec3::xz), 0.0));
            }
            None if let Some(grid) = self.grid_of(graph) => {
                grid.walls_near(point, range + radius, &mut by_walls);
            }
            None => self.walls_near(graph, point, range + radius, by_walls),
        }
    }

    /// What a level metre costs at a point of the ground.
    pub fn rate_at(&self, point: Vec3) -> f32 {
        let on_mesh = self.mesh().and_then(|mesh| {
            Some(mesh.rate_at(&mesh.under(point).filter(|at| self.is_level_with(at.point, point))?))
        });
        let on_terrain = || {
            let terrain = self.grid()?.terrain();
            let (column, row) = terrain.cell_at(terrain.wrapped(point))?;
            Some(self.profile.area_cost(terrain.area(column, row)) as f32)
        };
        on_mesh.or_else(on_terrain).unwrap_or(1.0)
    }

    /// If an agent stands in an obstacle, a near place where it would be clear of them all.
    pub fn way_out(&self, point: Vec3) -> Option<Vec3> {
        let obstacles = &self.topology.obstacles;
        let body = Body::new((self.profile.radius - TOUCH).max(0.0), self.profile.height);
        let widths = obstacles
            .across(body, [point; 2])
            .map(|id| obstacles.all[id].bounds().size().xz().length());
        let within = widths.reduce(|a, b| a + b)?
            + self.profile.radius
            + self.topology.graphs.snap_distance();
        let is_outdoors = self.terrain_underfoot(point).is_some();
        let found =
            self.snap(if is_outdoors { point.xz().into() } else { point.into() }, within)?;
        let out =
            if obstacles.block(body, [found.point; 2]) { found.position } else { found.point };
        let out =
            self.topology.graphs.terrain().map_or(out, |terrain| terrain.nearest_copy(out, point));
        // A node may be well past the obstacle's side.
        let touch = obstacles.stop(self.body(), [out, point]);
        let rim = touch.filter(|&rim| self.grid().is_some_and(|grid| grid.can_walk(rim, out)));
        let out = Some(rim.unwrap_or(out)).filter(|out| out.xz() != point.xz())?;
        // One that is grazed goes toward a corner too, or a cart would shove it along for ever.
        let (push, center) = (
            (out - point).xz(),
            obstacles.all[obstacles.across(body, [point; 2]).next()?].center(),
        );
        let along = (push.perp() * push.perp_dot((point - center).xz()).signum()).extend(0.0).xzy();
        let (behind, inward) = (
            touch.unwrap_or(out) - 0.06 * along.normalize(),
            -(push.normalize() * (self.profile.radius + 0.03)).extend(0.0).xzy(),
        );
        let is_at_a_side = touch.unwrap_or(out).distance(point) < self.profile.radius
            && obstacles.block(Body::new(0.0, body.height), [behind, behind + inward]);
        let aside = self
            .ground(Graphs::MESH, out + along)
            .filter(|&aside| is_at_a_side && self.can_walk(Graphs::MESH, [out, aside]));
        Some(aside.unwrap_or(out))
    }
}
