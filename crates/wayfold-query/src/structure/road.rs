//! Where along a road it joins the terrain.

use hashbrown::HashMap;
use wayfold_core::{Direction, Edge, EdgeList, Graph, InvalidValue, NodeId, check};
use wayfold_waypoint::{WaypointEdge, WaypointGraph};

/// The most waypoints that a spacing may add to one road network.
const MOST_CUTS: f64 = 1.0e7;
/// A length this much over the spacing, as a ratio, is over it only by rounding.
const ROUNDING: f32 = 1.001;

/// `road`, with each edge longer than `spacing` cut into equal parts that share its cost.
pub(crate) fn cut_road(road: WaypointGraph, spacing: f32) -> Result<WaypointGraph, InvalidValue> {
    let (list, mut points) = (road.edge_list(), road.edge_list().positions().to_vec());
    let parts = |from: NodeId, edge: &Edge| {
        let length = road.position(from).distance(road.position(edge.node));
        (length / (spacing * ROUNDING)).ceil().max(1.0)
    };
    let cuts: f64 = list.edges().iter().map(|(at, edge)| f64::from(parts(*at, edge)) - 1.0).sum();
    if cuts == 0.0 {
        return Ok(road);
    }
    let expected = format_args!("wide enough to cut the road in at most {MOST_CUTS} places");
    check::that(cuts <= MOST_CUTS, "spacing", spacing, expected)?;

    let nodes = (0..road.node_count() as u32).map(NodeId);
    let mut regions: Option<Vec<_>> = nodes.map(|node| road.region_id(node)).collect();
    let (mut chains, mut edges) = (HashMap::new(), Vec::new());
    for (from, edge) in list.edges() {
        let (parts, [low, high]) =
            (parts(*from, edge), [edge.node.min(*from), edge.node.max(*from)]);
        // The two directions of a street share their waypoints.
        let chain = chains.entry([low, high]).or_insert_with(|| {
            let (first, start, end) = (points.len(), road.position(low), road.position(high));
            points.extend((1..parts as u32).map(|cut| start + (end - start) * cut as f32 / parts));
            if let Some(regions) = &mut regions {
                regions.resize(points.len(), regions[low.index()]);
            }
            let between = (first as u32..points.len() as u32).map(NodeId);
            [low].into_iter().chain(between).chain([high]).collect::<Vec<_>>()
        });
        edges.extend(chain.windows(2).map(|ends| {
            let (from, to) = if *from == low { (ends[0], ends[1]) } else { (ends[1], ends[0]) };
            let mut part = WaypointEdge::new(from, to).one_way().with_limits(edge.limits);
            part.gate = edge.gate.map(|gate| road.gate_names()[gate.index()].clone());
            part.with_area(edge.area).with_cost(edge.cost / f64::from(parts))
        }));
    }

    let mut builder = WaypointGraph::builder().waypoints(points).edges(edges);
    if let Some(regions) = regions {
        builder = builder.regions(regions);
    }
    if let Some(geometry) = road.geometry() {
        builder = builder.geometry(geometry.clone());
    }
    builder.build()
}

/// Offers waypoints to `join`, which says whether it could join one, so that wherever it can, no
/// stretch of road between two joins is longer than `spacing`. Dead ends are always offered.
pub(super) fn space_out(road: &EdgeList, spacing: f32, mut join: impl FnMut(NodeId) -> bool) {
    let nodes = (0..road.node_count() as u32).map(NodeId);
    // For each waypoint that has been passed: how far it is from the last join on the way there.
    let mut since: Vec<Option<f32>> = vec![None; road.node_count()];
    for first in nodes {
        let mut due = vec![(first, first, f32::INFINITY)];
        while let Some((before, node, distance)) = due.pop() {
            if since[node.index()].is_some() {
                continue;
            }
            let mut onward = Vec::new();
            for direction in [Direction::Forward, Direction::Backward] {
                let _ready = road.neighbours(node, direction, |edge| onward.push(edge.node));
            }
            onward.retain(|&next| next != before);
            let length = |next: NodeId| road.position(node).distance(road.position(next));
            let stretch =
                |&next: &NodeId| distance + length(next) + since[next.index()].unwrap_or(0.0);
            let is_due =
                onward.is_empty() || onward.iter().any(|next| stretch(next) > spacing * ROUNDING);
            let distance = if is_due && join(node) { 0.0 } else { distance };
            since[node.index()] = Some(distance);
            due.extend(onward.iter().map(|&next| (node, next, distance + length(next))));
        }
    }
}
