//! Snapping to waypoints, to the edges between them, and to graphs of the user's own.

use glam::Vec3;
use wayfold_core::internal::LeanSort;
use wayfold_core::{Body, End, Probe, Snap};

use super::{Nearest, Snapper, moved, nearest};
use crate::Place;
use crate::topology::StoredGraph;

/// The most edges that are tried for one point.
const MOST_EDGES: usize = 16;

impl Snapper<'_> {
    pub(super) fn on_listed(
        &self,
        number: u32,
        stored: &StoredGraph,
        place: Place,
        within: f32,
    ) -> Option<Nearest> {
        let is_clear = |from, to| {
            self.has_room(to)
                && self.passes_obstacles(from, to)
                && self.is_clear(number, from, to)
                && self.topology.doors_across([from, to]).is_empty()
        };
        let snap = stored.graph.nearest(&self.probe(place, within).with_sight(&is_clear));
        let snap = snap.filter(|snap| {
            snap.node.index() < stored.graph.node_count() && !stored.is_idle(snap.node)
        });
        let at_node = snap.map(|snap| {
            nearest(stored.id, &*stored.graph, place, self.among_walls(stored, place, snap))
        });
        let nearer =
            at_node.map_or(within + Probe::TOLERANCE, |found| found.moved - Probe::TOLERANCE);
        let on_edge =
            (nearer > 0.0).then(|| self.on_edge(number, stored, place, nearer, is_clear)).flatten();
        self.out_of_obstacles(place, within, on_edge.or(at_node)?)
    }

    /// The nearest point of an edge between waypoints that the agent fits, with the nearer of its ends. An
    /// end of a route that is on a one-way edge takes the node which that edge leads it to, or from.
    fn on_edge(
        &self,
        number: u32,
        stored: &StoredGraph,
        place: Place,
        within: f32,
        is_clear: impl Fn(Vec3, Vec3) -> bool,
    ) -> Option<Nearest> {
        let layout = self.topology.layout(number).filter(|_| stored.is_waypoints())?;
        let edges = &*layout.cut;
        let near = layout
            .regions_in(place.surroundings(within))
            .flat_map(|region| layout.cut.edges_of(region))
            .filter_map(|index| {
                let [from, to] = layout.cut.line(index);
                let share = (place.point - from).dot(to - from) / from.distance_squared(to);
                let point = from.lerp(to, share);
                (0.0 < share && share < 1.0 && place.distance(point) < within)
                    .then_some((point, share, index))
            });
        let mut near: Vec<_> = near.collect();
        near.lean_sort_by(|a, b| place.distance(a.0).total_cmp(&place.distance(b.0)));
        near.into_iter().take(MOST_EDGES).find_map(|(point, share, index)| {
            let (from, edge) =
                edges.edge(index).filter(|(_, edge)| edge.limits.admits(self.profile))?;
            let is_hidden = stored.obstructs([place.point, point], self.profile);
            (!is_hidden
                && self.passes_obstacles(place.point, point)
                && self.is_clear(number, place.point, point))
            .then_some(())?;
            let is_one_way = edges.edges_from(edge.node).all(|back| back.node != from);
            let ends = match self.end.filter(|_| is_one_way) {
                Some(End::Start) => [edge.node; 2],
                Some(End::Goal) => [from; 2],
                // Nobody knows where along an edge its gate is.
                None if edge.gate.is_some() => [if share <= 0.5 { from } else { edge.node }; 2],
                None if share <= 0.5 => [from, edge.node],
                None => [edge.node, from],
            };
            let is_free = |end: Vec3| {
                let body = Body::new(self.profile.radius, self.profile.height);
                is_clear(point, end)
                    && !self
                        .topology
                        .is_walled([point, end], body.radius, self.profile, |owner| owner != number)
                    && self.obstacles().is_none_or(|obstacles| !obstacles.block(body, [point, end]))
            };
            let (node, position) = ends
                .into_iter()
                .map(|node| (node, edges.position(node)))
                .find(|&(_, end)| is_free(end))?;
            Some(Nearest { graph: stored.id, node, position, point, moved: moved(place, point) })
        })
    }

    /// A place that is inside an obstacle is moved toward its node until the agent has room.
    fn out_of_obstacles(&self, place: Place, within: f32, found: Nearest) -> Option<Nearest> {
        let [thin, body] = [0.0, self.profile.radius].map(|it| Body::new(it, self.profile.height));
        let around = self.obstacles().filter(|all| all.block(thin, [found.point; 2]));
        let Some(point) = around.and_then(|all| all.stop(body, [found.position, found.point]))
        else {
            return Some(found);
        };
        let moved = moved(place, point);
        (moved <= within + Probe::TOLERANCE).then_some(Nearest { point, moved, ..found })
    }

    /// Whether no obstacle is within the agent's radius of a point.
    fn has_room(&self, point: Vec3) -> bool {
        self.obstacles().is_none_or(|obstacles| {
            !obstacles.block(Body::new(self.profile.radius, self.profile.height), [point; 2])
        })
    }

    /// Where there are walls but neither floor nor terrain, all that is level with a node and clear
    /// of them is ground, so a place there is not moved to its node.
    fn among_walls(&self, stored: &StoredGraph, place: Place, snap: Snap) -> Snap {
        let (feet, step) = (place.point.with_y(snap.point.y), self.profile.max_step);
        let surface = stored.graph.surface().filter(|_| self.topology.graphs.terrain().is_none());
        let stays = surface.is_some_and(|surface| {
            feet.distance(place.point) <= step
                && surface.ground(snap.point, step, self.profile).is_none()
                && !surface.is_in_wall(feet, self.profile)
                && self.has_room(feet)
        });
        if stays { Snap::new(snap.node, feet) } else { snap }
    }
}
