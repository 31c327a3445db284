//! Where along a road it joins the terrain.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3, Vec3Swizzles};
use wayfold_core::{Direction, Graph, GraphId, NodeId};
use wayfold_link::{Link, LinkEnd};
use wayfold_waypoint::WaypointGraph;

use super::cuts::ROUNDING;
use super::ground::Ground;
use super::joins::Openings;
use super::plot::Plot;

/// The side of the squares by which a road is divided into sections, in cells.
const SECTION: f32 = 32.0;

/// A part of a road that is joined to the terrain by itself.
///
/// Stations are picked from the road's shape alone, so a change to the ground moves no join beyond
/// the next station. A station that cannot join hands the task to the waypoints after it.
#[derive(Debug, PartialEq)]
pub(super) struct Section {
    pub(super) road: GraphId,
    /// Its row and column.
    pub(super) square: [i32; 2],
    /// The stations in one square, each followed by the waypoints up to the next.
    stops: Vec<Stop>,
}

#[derive(Debug, PartialEq)]
struct Stop {
    node: NodeId,
    point: Vec3,
    /// The place in `stops` of the waypoint before, unless this is a station.
    after: Option<u32>,
}

impl Section {
    /// Divides a road, by square. No stretch between two stations is longer than `spacing`, and
    /// every dead end is one.
    pub(super) fn all(
        id: GraphId,
        road: &WaypointGraph,
        spacing: f32,
        cell: f32,
    ) -> BTreeMap<[i32; 2], Self> {
        let nodes = (0..road.node_count() as u32).map(NodeId);
        // For each waypoint that has been passed: how far it is from the last station on the way.
        let mut since: Vec<Option<f32>> = vec![None; road.node_count()];
        let (mut sections, mut onward) = (BTreeMap::new(), Vec::new());
        for first in nodes.filter(|&node| !road.is_removed(node)) {
            let mut due = vec![(first, first, f32::INFINITY, None)];
            while let Some((before, node, distance, place)) = due.pop() {
                if since[node.index()].is_some() {
                    continue;
                }
                onward.clear();
                for direction in [Direction::Forward, Direction::Backward] {
                    let _ready = road.neighbours(node, direction, |edge| onward.push(edge.node));
                }
                onward.retain(|&next| next != before);
                let point = road.position(node);
                let length = |next: NodeId| point.distance(road.position(next));
                let stretch =
                    |&next: &NodeId| distance + length(next) + since[next.index()].unwrap_or(0.0);
                let is_station = onward.is_empty()
                    || onward.iter().any(|next| stretch(next) > spacing * ROUNDING);

                let own = (point.zx() / (SECTION * cell)).floor().as_ivec2().to_array();
                let (distance, square, after) = match place.filter(|_| !is_station) {
                    Some((square, after)) => (distance, square, Some(after)),
                    None => (0.0, own, None),
                };
                let Self { stops, .. } =
                    sections.entry(square).or_insert(Self { road: id, square, stops: Vec::new() });
                let place = Some((square, stops.len() as u32));
                stops.push(Stop { node, point, after });
                since[node.index()] = Some(distance);
                due.extend(onward.iter().map(|&next| (node, next, distance + length(next), place)));
            }
        }
        sections
    }

    pub(super) fn plot(&self) -> Plot {
        Plot::around(self.stops.iter().map(|stop| stop.point))
    }

    /// Its links to the terrain.
    pub(super) fn links(&self, ground: Ground<'_>, terrain: GraphId) -> Vec<Link> {
        let mut openings = Openings::new(ground.terrain, &ground.gauge);
        let (mut links, mut hands_on) = (Vec::new(), Vec::<bool>::new());
        for &Stop { node, point, after } in &self.stops {
            let (is_due, before) = (after.is_none_or(|at| hands_on[at as usize]), links.len());
            if let Some(rise) = is_due.then(|| ground.rise(point)).flatten() {
                let joins =
                    openings.joins(ground, point.xz(), Vec2::ZERO, ground.gauge.most_radius);
                let from = LinkEnd::Node(self.road, node);
                links.extend(joins.iter().map(|join| join.link(from, point, rise, terrain)));
            }
            hands_on.push(is_due && links.len() == before);
        }
        links
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.stops[..])
    }
}
