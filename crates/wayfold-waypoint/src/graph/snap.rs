//! Finding the waypoint that a point belongs to.

use glam::Vec3;
use wayfold_core::{Graph, NodeId, Probe, Profile, Snap};

use super::sight::Sight;
use crate::WaypointGraph;

/// The most waypoints tried for one point, which bounds the cost of a point that reaches none.
const MAX_TRIES: usize = 256;

/// What a snap needs to know of some waypoints.
pub trait Waypoints: Graph {
    /// Those within `range` of a point and perhaps others, from the nearest, each with the square of its distance.
    fn nearest_first(&self, point: Vec3, range: f32) -> impl Iterator<Item = (NodeId, f32)>;

    /// Whether an agent fits some edge that leaves a waypoint.
    fn has_way_out(&self, node: NodeId, agent: &Profile) -> bool;
}

impl Waypoints for WaypointGraph {
    fn nearest_first(&self, point: Vec3, _: f32) -> impl Iterator<Item = (NodeId, f32)> {
        let all = self.index.nearest_neighbor_iter_with_distance_2(point.to_array());
        all.map(|(entry, square)| (entry.data, square))
    }

    fn has_way_out(&self, node: NodeId, agent: &Profile) -> bool {
        self.edges.edges_from(node).iter().any(|(_, edge)| edge.limits.admits(agent))
    }
}

/// As [`WaypointGraph::nearest`], for some waypoints in the geometry of `setting`.
pub fn nearest_waypoint(
    graph: &impl Waypoints,
    setting: &WaypointGraph,
    probe: &Probe<'_>,
) -> Option<Snap> {
    if !graph.bounds().grown(probe.within + Probe::TOLERANCE).contains(probe.point)
        || !probe.point.is_finite()
    {
        return None;
    }
    let sight = setting.sight(probe.profile);
    let on_floor = sight.as_ref().and_then(|sight| across_the_floor(graph, probe, sight));
    on_floor.or_else(|| within_reach(graph, probe, sight.as_ref()))
}

fn across_the_floor(graph: &impl Waypoints, probe: &Probe<'_>, sight: &Sight<'_>) -> Option<Snap> {
    let feet = sight.landing(probe.point, probe.within)?;
    let walkable = |node| {
        let waypoint = graph.position(node);
        sight.joins(feet, waypoint) && probe.is_clear(feet, waypoint)
    };
    let rank = |node| u8::from(!can_leave(graph, node, probe));
    best(graph.nearest_first(feet, f32::INFINITY), rank, walkable).map(|node| Snap::new(node, feet))
}

fn within_reach(
    graph: &impl Waypoints,
    probe: &Probe<'_>,
    sight: Option<&Sight<'_>>,
) -> Option<Snap> {
    let point = probe.point;
    // High in a room, a point is near the floor above but has a ceiling in between.
    let is_aloft = sight.is_some_and(|sight| {
        sight.landing(point, probe.profile.max_step).is_none()
            && sight.landing(point, f32::INFINITY).is_some()
    });
    let is_clear = |node| {
        let waypoint = graph.position(node);
        let is_hidden = |sight: &Sight<'_>| {
            sight.obstructs(point, waypoint)
                || is_aloft && sight.hides(point, waypoint + Vec3::Y * 0.05)
        };
        !sight.is_some_and(is_hidden) && probe.is_clear(point, waypoint)
    };
    // With no ceiling to tell, a waypoint steeply overhead is still likely on another storey.
    let rank = |node| {
        let offset = graph.position(node) - point;
        let is_overhead = offset.y > probe.profile.max_step + offset.with_y(0.0).length();
        2 * u8::from(is_overhead) + u8::from(!can_leave(graph, node, probe))
    };
    let near = graph.nearest_first(point, probe.within + Probe::TOLERANCE);
    let near = near.take_while(|&(node, _)| probe.reaches(graph.position(node)));
    best(near, rank, is_clear).map(|node| Snap::new(node, graph.position(node)))
}

/// The nearest of the nodes of least rank that pass. A tie goes to the lowest number, whatever index has found them.
fn best(
    nodes: impl Iterator<Item = (NodeId, f32)>,
    rank: impl Fn(NodeId) -> u8,
    passes: impl Fn(NodeId) -> bool,
) -> Option<NodeId> {
    let mut best = None;
    for (node, square) in nodes.take(MAX_TRIES) {
        if best.is_some_and(|(rank, nearest, _)| rank == 0 && square > nearest) {
            break;
        }
        let own = (rank(node), square, node);
        if best.is_none_or(|best| own < best) && passes(node) {
            best = Some(own);
        }
    }
    best.map(|(.., node)| node)
}

/// A waypoint that is asked for exactly counts, whatever its edges: it may be the end of a link,
/// or of a one-way street.
fn can_leave(graph: &impl Waypoints, node: NodeId, probe: &Probe<'_>) -> bool {
    graph.position(node).distance(probe.point) <= Probe::TOLERANCE
        || graph.has_way_out(node, probe.profile)
}
