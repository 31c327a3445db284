//! Where along a road it joins the ground.

use wayfold_core::internal::LeanSort;
use wayfold_core::{Direction, Graph, NodeId};
use wayfold_waypoint::WaypointGraph;

use super::cuts::ROUNDING;

/// The *stations* of a road, by rising number. No stretch between two is longer than `spacing`, and every
/// dead end is one. They follow from the road's shape alone, so a change to the ground moves none.
pub(super) fn stations(road: &WaypointGraph, spacing: f32) -> Vec<NodeId> {
    // For each waypoint that has been passed: how far it is from the last station on the way.
    let mut since: Vec<Option<f32>> = vec![None; road.node_count()];
    let (mut stations, mut onward) = (Vec::new(), Vec::new());
    for first in (0..road.node_count() as u32).map(NodeId).filter(|&node| !road.is_removed(node)) {
        let mut due = vec![(first, first, f32::INFINITY)];
        while let Some((before, node, distance)) = due.pop() {
            if since[node.index()].is_some() {
                continue;
            }
            onward.clear();
            for direction in [Direction::Forward, Direction::Backward] {
                let _ready = road.neighbours(node, direction, |edge| onward.push(edge.node));
            }
            onward.retain(|&next| next != before);
            let length = |next: NodeId| road.position(node).distance(road.position(next));
            let stretch =
                |&next: &NodeId| distance + length(next) + since[next.index()].unwrap_or(0.0);
            let is_station =
                onward.is_empty() || onward.iter().any(|next| stretch(next) > spacing * ROUNDING);
            let distance = if is_station { 0.0 } else { distance };
            stations.extend(is_station.then_some(node));
            since[node.index()] = Some(distance);
            due.extend(onward.iter().map(|&next| (node, next, distance + length(next))));
        }
    }
    stations.lean_sort_unstable();
    stations
}
