//! The ground of any graph, with the world's solids and obstacles on it and the terrain under it.

use glam::{Vec2, Vec3, Vec3Swizzles};
use wayfold_core::{BarrierKind, Bounds, GraphId, OccluderId, Probe, Surface};
use wayfold_navmesh::internal::LAND;

use super::{Layer, OpenDoors};
use crate::Place;
use crate::topology::Graphs;

/// How often the place where a walk meets another's solid is halved in on.
const HALVINGS: u32 = 14;

/// A fixed solid of a world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wall {
    /// The geometry of a structure.
    Of(GraphId),
    /// A box on the terrain.
    Occluder(OccluderId),
}

impl Layer {
    /// The surface of the graph of this number. A graph that has none gets one with no heights and
    /// no walls, on which a walk goes as far as the graph's `raycast` says.
    pub fn surface(&self, graph: u32) -> Option<&dyn Surface> {
        match self.topology.graphs.stored(graph) {
            Some(stored) => Some(stored.graph.surface().unwrap_or(stored)),
            None => self
                .grid_of(graph)
                .map(|grid| grid as &dyn Surface)
                .or_else(|| Some(self.mesh_of(graph)?.layer())),
        }
    }

    /// As [`Self::surface`], but with no obstacles cut out of it, unless it is the terrain's.
    pub fn bare_surface(&self, graph: u32) -> Option<&dyn Surface> {
        self.mesh_of(graph).map(|mesh| mesh.bare_layer() as _).or_else(|| self.surface(graph))
    }

    /// Whether a graph may know of ground between its nodes. A road with no geometry does not.
    #[inline]
    pub fn has_ground(&self, graph: u32) -> bool {
        self.is_ground(graph) || self.topology.graphs.stored(graph).is_none_or(|it| it.has_ground())
    }

    /// The terrain under or over a point.
    #[inline]
    pub fn on_terrain(&self, point: Vec3) -> Option<Vec3> {
        Some(point.with_y(self.topology.graphs.terrain()?.height_at(point.x, point.z)?))
    }

    /// The terrain at a point, if that is within a step of it.
    #[inline]
    pub fn terrain_underfoot(&self, point: Vec3) -> Option<Vec3> {
        self.grid()?
            .ground(point, self.profile.max_step + 1e-3, &self.profile)
            .filter(|at| point.y - at.y <= self.profile.max_step + 1e-3)
    }

    /// The point of a graph's ground that is under or over `point`: on the terrain at any height, and
    /// elsewhere within a step. Where the graph has none, the terrain or floors within a step will do.
    #[inline]
    pub fn ground(&self, graph: u32, point: Vec3) -> Option<Vec3> {
        if self.is_ground(graph) {
            return self.footing(graph, point);
        }
        let own = self.surface(graph)?.ground(point, self.profile.max_step, &self.profile);
        own.or_else(|| self.ground_underfoot(point))
    }

    fn ground_underfoot(&self, point: Vec3) -> Option<Vec3> {
        if self.mesh().is_some() {
            self.footing(Graphs::MESH, point)
        } else {
            self.terrain_underfoot(point)
        }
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
        if self.is_ground(graph) {
            self.walls_on_ground(point, range, &OpenDoors::default(), visit);
        } else if let Some(surface) = self.surface(graph) {
            surface.walls_near(point, range, &self.profile, &mut visit);
        }
    }

    /// Whether a line on a listed graph meets an obstacle, a door, or a solid that is not that graph's.
    pub(crate) fn meets_others(&self, graph: u32, line: [Vec3; 2]) -> bool {
        let (topology, profile) = (&*self.topology, &*self.profile);
        topology.obstacles.block(self.body(), line)
            || topology.is_walled(line, profile.radius, profile, |owner| owner != graph)
            || !topology.doors_across(line).is_empty()
    }

    /// Whether a walk on a graph's own surface arrives, and meets nothing else.
    pub fn arrives(&self, graph: u32, line: [Vec3; 2]) -> bool {
        if self.is_ground(graph) {
            return self
                .walk_on_ground(line)
                .is_ok_and(|end| graph == Graphs::TERRAIN || self.is_level_with(end, line[1]));
        }
        self.surface(graph).is_some_and(|it| it.first_stop(line, &self.profile).is_none())
            && !self.meets_others(graph, line)
    }

    /// Whether the profile can walk straight between two points of a graph, with its whole radius
    /// clear of walls and obstacles. Where the graph has no ground, the ground under it will do.
    #[inline]
    pub fn can_walk(&self, graph: u32, line: [Vec3; 2]) -> bool {
        if self.is_ground(graph) {
            return self.can_walk_on_ground(graph, line);
        }
        line.iter().all(|end| end.is_finite()) && self.can_walk_on_listed(graph, line)
    }

    fn can_walk_on_listed(&self, graph: u32, line: [Vec3; 2]) -> bool {
        let Some((surface, stored)) = self.surface(graph).zip(self.topology.graphs.stored(graph))
        else {
            return false;
        };
        if surface.can_walk(line, &self.profile) {
            return !self.meets_others(graph, line);
        }
        // A surface that lists a wall here has ground here, and so has the last word.
        let (middle, mut is_by_wall) = (line[0].midpoint(line[1]), false);
        let range = middle.distance(line[0]) + self.profile.radius;
        surface.walls_near(middle, range, &self.profile, &mut |_| is_by_wall = true);
        !is_by_wall
            && self.can_walk_on_ground(Graphs::MESH, line)
            && !stored.obstructs(line, &self.profile)
    }

    /// Where a walk from a point of a graph's ground toward a place has to stop, or `None` if it
    /// arrives.
    pub fn first_stop(&self, graph: u32, from: Vec3, to: Place) -> Option<Vec3> {
        let (graphs, profile) = (&self.topology.graphs, &*self.profile);
        let goal =
            if to.is_on_terrain { self.on_terrain(to.point).unwrap_or(to.point) } else { to.point };
        let on_ground = || match self.walk_on_ground([from, goal]) {
            Ok(end) if self.on_terrain(end).is_some_and(|it| (it.y - end.y).abs() < 0.01) => {
                (to.distance(end) > graphs.snap_distance()).then_some(end)
            }
            Ok(end) => (!self.is_level_with(end, goal)).then_some(end),
            Err(stop) => Some(stop),
        };
        let Some((stored, surface)) = graphs.stored(graph).zip(self.surface(graph)) else {
            return on_ground();
        };
        let stop = surface.first_stop([from, goal], profile);
        // A road knows no ground beside its nodes, but the ground that it lies on does.
        let lies_on_ground = self.ground_underfoot(from).is_some()
            && stop.is_some_and(|stop| (stop - from).with_y(0.0).length() <= Probe::TOLERANCE)
            && !stored.obstructs([from, goal], profile);
        if lies_on_ground {
            return on_ground();
        }
        let (end, meets) = (stop.unwrap_or(goal), |end| self.meets_others(graph, [from, end]));
        let halve = |[free, blocked]: [f32; 2], _| {
            let middle = free.midpoint(blocked);
            if meets(from.lerp(end, middle)) { [free, middle] } else { [middle, blocked] }
        };
        meets(end).then(|| from.lerp(end, (0..HALVINGS).fold([0.0, 1.0], halve)[0])).or(stop)
    }

    /// The fixed solid that is nearest to a straight walk, if any is within `range`, of those that are not
    /// the graph's of this number.
    pub fn wall_near(&self, line: [Vec3; 2], range: f32, except: Option<u32>) -> Option<Wall> {
        let (walk, topology) = (line.map(|end| end.xz().as_dvec2()), &*self.topology);
        let shadows = topology.shadows(line, range, &self.profile);
        let near = shadows
            .iter()
            .filter(|it| Some(it.owner) != except && it.distance(walk) <= range.into());
        let nearest = near.min_by(|a, b| a.distance(walk).total_cmp(&b.distance(walk)))?;
        if nearest.owner != LAND {
            return Some(Wall::Of(topology.graphs.id(nearest.owner)));
        }
        let corner = nearest.corners()[0].as_vec2().extend(line[0].y).xzy();
        let gap = |solid: Bounds| corner.distance(corner.clamp(solid.min, solid.max)).to_bits();
        topology
            .graphs
            .terrain()?
            .occluders()
            .min_by_key(|(_, solid)| gap(solid.bounds()))
            .map(|(id, _)| Wall::Occluder(id))
    }

    /// The edges of a graph that the world closes, one way each, with what closes each: water, a slope,
    /// or a wall.
    pub fn closed_edges(
        &self,
        graph: GraphId,
    ) -> impl Iterator<Item = ([Vec3; 2], BarrierKind)> + '_ {
        let number = Graphs::number_of(graph);
        let both = self
            .graphs
            .get(number as usize)
            .and_then(Option::as_ref)
            .zip(self.topology.layout(number));
        let lines = both.into_iter().flat_map(|(costs, layout)| {
            costs.walled.iter().flat_map(|it| it.iter()).map(|&index| layout.cut.line(index))
        });
        lines.map(|line| (line, self.cuts_road(line).unwrap_or(BarrierKind::Wall)))
    }
}
