//! The nearest node that a point can walk to, across all graphs.

use std::sync::Arc;

use glam::Vec3;
use wayfold_core::internal::{ChunkTree, check, store_fields};
use wayfold_core::{Body, Bounds, Graph, GraphId, NodeId, Probe, Profile, Snap, Surface};
use wayfold_navmesh::internal::Regions;
use wayfold_terrain::Grid;

use crate::Place;
use crate::structure::FLUSH;
use crate::topology::{FloorsGraph, GraphKind, Graphs, Obstacles, StoredGraph};

/// How much worse it is to move a point than to walk from it to its node.
const MOVE_PENALTY: f32 = 4.0;

/// Where a place meets the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Nearest {
    /// The node's graph.
    pub graph: GraphId,
    /// The nearest node that can be walked to.
    pub node: NodeId,
    /// Where that node is.
    #[cfg_attr(feature = "serde", serde(with = "wayfold_core::internal::serial::arrays"))]
    pub position: Vec3,
    /// Where the place comes to stand: on the ground beneath it if that is walkable, and otherwise
    /// at the node, or on the way there.
    #[cfg_attr(feature = "serde", serde(with = "wayfold_core::internal::serial::arrays"))]
    pub point: Vec3,
    /// How far that is from the place, in metres; 0 if it was on walkable ground already.
    pub moved: f32,
}

impl Nearest {
    /// A place that is exactly at a node.
    #[inline]
    pub fn at_node(graph: GraphId, node: NodeId, position: Vec3) -> Self {
        Self { graph, node, position, point: position, moved: 0.0 }
    }
}

store_fields!(Nearest { graph, node, position, point, moved }, |it: &Self| {
    [it.position, it.point].into_iter().try_for_each(|point| check::point("a place", point))
});

/// Snaps places for one profile.
#[derive(Clone, Copy)]
pub(crate) struct Snapper<'a> {
    pub(crate) graphs: &'a Graphs,
    /// `None` to take no notice of them; the grid must then have none near either.
    pub(crate) obstacles: Option<&'a Obstacles>,
    pub(crate) grid: Option<&'a Grid>,
    /// The profile's regions of each graph that is floors, by its number. Without them, a place comes
    /// to stand as a link's end does, at no node.
    pub(crate) floors: Option<&'a ChunkTree<Option<Arc<Regions>>>>,
    pub(crate) profile: &'a Profile,
}

impl Snapper<'_> {
    /// The best node of any graph, or of the graph numbered `only`.
    ///
    /// A graph on the place's own level beats one below, and that beats one above, however near
    /// their nodes. On one level, the nearest node wins, with a penalty for moving the place to get there.
    pub(crate) fn snap(&self, place: Place, within: f32, only: Option<u32>) -> Option<Nearest> {
        self.out_of_obstacles(place, within, self.best(place, within, only)?)
    }

    /// A place that is inside an obstacle is moved toward its node until the agent has room. On the
    /// grid its cell is blocked, so it has been moved already.
    fn out_of_obstacles(&self, place: Place, within: f32, found: Nearest) -> Option<Nearest> {
        let [thin, body] = [0.0, self.profile.radius].map(|it| Body::new(it, self.profile.height));
        let is_on_grid = self.grid.is_some() && Graphs::number_of(found.graph) == Graphs::TERRAIN;
        let around = self.obstacles.filter(|all| !is_on_grid && all.block(thin, [found.point; 2]));
        let Some(point) = around.and_then(|all| all.stop(body, [found.position, found.point]))
        else {
            return Some(found);
        };
        let moved = moved(place, point);
        (moved <= within + Probe::TOLERANCE).then_some(Nearest { point, moved, ..found })
    }

    fn best(&self, place: Place, within: f32, only: Option<u32>) -> Option<Nearest> {
        if !place.point.is_finite() {
            return None;
        }
        let on_terrain = (self.grid.filter(|_| only.is_none_or(|only| only == 0)))
            .and_then(|grid| self.on_terrain(grid, place, within));
        if !self.graphs.has_stored() {
            return on_terrain;
        }
        let on_terrain =
            if only.is_none() { self.on_ground(place, within, on_terrain) } else { on_terrain };
        if self.grid.is_some() && place.is_on_terrain {
            return on_terrain;
        }

        let others = self.graphs.stored_in(place.surroundings(within + Probe::TOLERANCE));
        let others = others.filter(|(number, _)| only.is_none_or(|only| only == *number));
        let on_others = (others
            .filter(|(_, stored)| only.is_some() || stored.kind != GraphKind::Alleys))
        .filter_map(|(number, stored)| self.on_stored(number, stored, place, within));
        let rank = |found: &Nearest| {
            let rise = found.point.y - place.point.y;
            let step = self.profile.max_step.max(Probe::TOLERANCE);
            let level = if rise.abs() > step { rise.abs() } else { 0.0 };
            // On floors a route does not go by way of the node.
            let walk = if self.is_on_floors(found.graph) {
                0.0
            } else {
                found.point.distance(found.position)
            };
            (rise > step, level, walk + (1.0 + MOVE_PENALTY) * found.moved)
        };
        // The first of equals wins, so a building takes a tie with the ground that it stands on.
        on_others.chain(on_terrain).reduce(|a, b| if rank(&b) < rank(&a) { b } else { a })
    }

    pub(crate) fn is_on_floors(&self, graph: GraphId) -> bool {
        self.graphs.get(graph).is_some_and(|stored| stored.kind == GraphKind::Floors)
    }

    /// Whether the walls of every graph but the one numbered `own` leave a straight walk free.
    pub(crate) fn is_clear(&self, own: u32, from: Vec3, to: Vec3) -> bool {
        let around = Bounds::around([from, to]).grown(self.profile.height);
        let mut others = self.graphs.stored_in(around).filter(|(number, _)| *number != own);
        !(self.grid.is_some_and(|grid| own != 0 && grid.obstructs([from, to], self.profile))
            || others.any(|(_, stored)| stored.obstructs([from, to], self.profile)))
    }

    /// Whether no obstacle stands between two points, but for one that the first is inside.
    fn passes_obstacles(&self, from: Vec3, to: Vec3) -> bool {
        let thin = Body::new(0.0, self.profile.height);
        self.obstacles.filter(|obstacles| !obstacles.all.is_empty()).is_none_or(|obstacles| {
            let is_around_start = |id| obstacles.across(thin, [from; 2]).any(|around| around == id);
            obstacles.across(thin, [from, to]).all(is_around_start)
        })
    }

    /// Whether the agent has room at a node that is not on the grid.
    fn has_room(&self, node: Vec3) -> bool {
        let body = Body::new(self.profile.radius, self.profile.height);
        self.obstacles.is_none_or(|obstacles| !obstacles.block(body, [node; 2]))
    }

    /// What takes the place of the terrain's answer: a generated floor that lies on the ground
    /// there, whose doors the cells under it do not lead through, or else an alley, if the place is
    /// in a closed cell.
    fn on_ground(&self, place: Place, within: f32, on_terrain: Option<Nearest>) -> Option<Nearest> {
        let height =
            self.graphs.terrain().and_then(|on| on.height_at(place.point.x, place.point.z));
        let Some(ground) = height.map(|height| place.point.with_y(height)) else {
            return on_terrain;
        };
        let from = Place::from(if place.is_on_terrain { ground } else { place.point });
        let shift = |found: &Nearest| (found.point - ground).with_y(0.0).length();
        let covering = |kind| {
            let near = Bounds::around([ground]).grown(self.profile.max_step + FLUSH);
            let others = self.graphs.stored_in(near).filter(move |(_, stored)| stored.kind == kind);
            others.filter_map(|(number, stored)| self.on_stored(number, stored, from, within))
        };
        let floor =
            covering(GraphKind::Generated).chain(covering(GraphKind::Floors)).find(|found| {
                let rise = found.point.y - ground.y;
                shift(found) <= Probe::TOLERANCE && (-FLUSH..=self.profile.max_step).contains(&rise)
            });
        let to_cell = on_terrain.as_ref().map_or(f32::INFINITY, shift);
        // Several blocks may answer, in an order that tells when each was settled.
        let rank = |found: &Nearest| {
            (shift(found), found.point.distance(found.position), found.position.to_array())
        };
        let alleys = covering(GraphKind::Alleys).filter(|found| shift(found) < to_cell);
        let alley = || alleys.reduce(|a, b| if rank(&b) < rank(&a) { b } else { a });
        let found = floor.or_else(|| (to_cell > Probe::TOLERANCE).then(alley).flatten());
        found.map(|found| Nearest { moved: moved(place, found.point), ..found }).or(on_terrain)
    }

    fn on_stored(
        &self,
        number: u32,
        stored: &StoredGraph,
        place: Place,
        within: f32,
    ) -> Option<Nearest> {
        if let Some(floors) = stored.floors() {
            return self.on_floors(stored.id, floors, place, within);
        }
        let is_clear = |from, to| {
            self.has_room(to) && self.passes_obstacles(from, to) && self.is_clear(number, from, to)
        };
        let probe = self.probe(place, within).with_sight(&is_clear);
        let snap = stored.nearest(self.graphs.terrain(), &probe)?;
        let is_node = snap.node.index() < stored.graph.node_count();
        is_node.then(|| {
            nearest(stored.id, &*stored.graph, place, self.among_walls(stored, place, snap))
        })
    }

    fn on_floors(
        &self,
        graph: GraphId,
        floors: &FloorsGraph,
        place: Place,
        within: f32,
    ) -> Option<Nearest> {
        let (number, from) = (Graphs::number_of(graph), place.point);
        let Some(all) = self.floors else {
            let point = floors.stand(from, within)?;
            let found =
                Nearest { moved: moved(place, point), ..Nearest::at_node(graph, NodeId(0), point) };
            return self.is_clear(number, from, point).then_some(found);
        };
        let regions = all.get(number as usize)?.as_ref()?;
        let is_clear = |to| self.passes_obstacles(from, to) && self.is_clear(number, from, to);
        let (point, node) = regions.snap(from, within, is_clear)?;
        Some(Nearest {
            graph,
            node,
            position: regions.position(node)?,
            point,
            moved: moved(place, point),
        })
    }

    /// Where there are walls but neither floor nor terrain, all that is level with a node and clear
    /// of them is ground, so a place there is not moved to its node.
    fn among_walls(&self, stored: &StoredGraph, place: Place, snap: Snap) -> Snap {
        let (feet, step) = (place.point.with_y(snap.point.y), self.profile.max_step);
        let surface = stored.graph.surface().filter(|_| self.graphs.terrain().is_none());
        let stays = surface.is_some_and(|surface| {
            feet.distance(place.point) <= step
                && surface.ground(snap.point, step, self.profile).is_none()
                && !surface.is_in_wall(feet, self.profile)
                && self.has_room(feet)
        });
        if stays { Snap::new(snap.node, feet) } else { snap }
    }

    fn on_terrain(&self, grid: &Grid, place: Place, within: f32) -> Option<Nearest> {
        let is_clear = |from, to| {
            (!self.graphs.has_stored() || self.is_clear(0, from, to))
                && self.passes_obstacles(from, to)
        };
        let probe = self.probe(place, within).with_sight(&is_clear);
        let snap =
            if place.is_on_terrain { grid.nearest_on_ground(&probe) } else { grid.nearest(&probe) };
        // Across a seam, the place has been moved from its copy.
        let point = grid.terrain().nearest_copy(place.point, snap?.point);
        Some(nearest(self.graphs.id(0), grid, Place { point, ..place }, snap?))
    }

    fn probe(&self, place: Place, within: f32) -> Probe<'_> {
        Probe::new(place.point, within).with_profile(self.profile)
    }
}

fn nearest(id: GraphId, graph: &(impl Graph + ?Sized), place: Place, snap: Snap) -> Nearest {
    let Snap { node, point, .. } = snap;
    Nearest { graph: id, node, position: graph.position(node), point, moved: moved(place, point) }
}

fn moved(place: Place, to: Vec3) -> f32 {
    Some(place.distance(to)).filter(|&moved| moved > Probe::TOLERANCE).unwrap_or(0.0)
}
