//! Finding the waypoint that a point belongs to.

use glam::Vec3;
use wayfold_core::{Graph, NodeId, Probe, Snap};

use super::sight::Sight;
use crate::WaypointGraph;

/// The most waypoints tried for one point, which bounds the cost of a point that reaches none.
const MAX_TRIES: usize = 256;

pub(crate) fn nearest(graph: &WaypointGraph, probe: &Probe<'_>) -> Option<Snap> {
    if !graph.bounds().grown(probe.within + Probe::TOLERANCE).contains(probe.point)
        || !probe.point.is_finite()
    {
        return None;
    }
    let sight = graph.sight(probe.profile);
    let on_floor = sight.as_ref().and_then(|sight| across_the_floor(graph, probe, sight));
    on_floor.or_else(|| within_reach(graph, probe, sight.as_ref()))
}

fn across_the_floor(graph: &WaypointGraph, probe: &Probe<'_>, sight: &Sight<'_>) -> Option<Snap> {
    let feet = sight.landing(probe.point, probe.within)?;
    let walkable = |node| {
        let waypoint = graph.position(node);
        sight.joins(feet, waypoint) && probe.is_clear(feet, waypoint)
    };
    let rank = |node| u8::from(!can_leave(graph, node, probe));
    best(nearest_first(graph, feet), rank, walkable).map(|node| Snap::new(node, feet))
}

fn within_reach(
    graph: &WaypointGraph,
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
    let near = nearest_first(graph, point).take_while(|&node| probe.reaches(graph.position(node)));
    best(near, rank, is_clear).map(|node| Snap::new(node, graph.position(node)))
}

fn nearest_first(graph: &WaypointGraph, point: Vec3) -> impl Iterator<Item = NodeId> + '_ {
    graph.index.nearest_neighbor_iter(point.to_array()).map(|entry| entry.data).take(MAX_TRIES)
}

/// The first of the nodes of least rank that pass.
fn best(
    nodes: impl Iterator<Item = NodeId>,
    rank: impl Fn(NodeId) -> u8,
    passes: impl Fn(NodeId) -> bool,
) -> Option<NodeId> {
    let (mut best, mut least) = (None, u8::MAX);
    for node in nodes {
        let rank = rank(node);
        if rank < least && passes(node) {
            (best, least) = (Some(node), rank);
        }
        if least == 0 {
            break;
        }
    }
    best
}

/// A waypoint that is asked for exactly counts, whatever its edges: it may be the end of a link,
/// or of a one-way street.
fn can_leave(graph: &WaypointGraph, node: NodeId, probe: &Probe<'_>) -> bool {
    let edges = graph.edges.edges_from(node);
    graph.position(node).distance(probe.point) <= Probe::TOLERANCE
        || edges.iter().any(|(_, edge)| edge.limits.admits(probe.profile))
}
