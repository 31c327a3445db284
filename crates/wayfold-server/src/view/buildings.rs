//! What a map from above needs to know of buildings: their floors and their doors.

use std::collections::BTreeMap;

use serde::Serialize;
use wayfold_query::core::glam::Vec3Swizzles;
use wayfold_query::core::{Bounds, Edge, GateId, Graph, Vec3};
use wayfold_query::{GraphView, World};

/// The least height between two floors, and the most that one floor's waypoints differ by.
const HEADROOM: f32 = 2.0;
const LEVEL: f32 = 0.25;
const MOST_FLOORS: usize = 12;
/// A building has no floors to choose from until it spans this many pixels.
const SMALLEST_BUILDING: f32 = 40.0;
/// The most doors in one reply.
const MOST_DOORS: usize = 600;
/// Ways through one gate that are this near each other are one door.
const DOORWAY: f32 = 2.5;

/// A place where a gate is.
#[derive(Serialize)]
pub(super) struct Door {
    gate: String,
    at: [f32; 3],
}

/// The heights at which the waypoints of the buildings in view gather, from the lowest.
pub(super) fn floors(world: &World, view: Bounds, scale: f32) -> Vec<f32> {
    let view = Bounds { min: view.min.with_y(f32::MIN), max: view.max.with_y(f32::MAX) };
    let is_large =
        |graph: &GraphView<'_>| span(graph, view).size().xz().length() * scale >= SMALLEST_BUILDING;
    let mut levels = BTreeMap::<i32, (usize, f32)>::new();
    let in_view = world.graphs().filter(|graph| graph.bounds().intersects(&view));
    for graph in in_view.filter(|graph| is_building(graph, view) && is_large(graph)) {
        for (_, point) in graph.nodes_in(view) {
            levels.entry((point.y / LEVEL).round() as i32).or_insert((0, point.y)).0 += 1;
        }
    }
    let mut levels: Vec<_> = levels.into_values().collect();
    levels.sort_by_key(|level| std::cmp::Reverse(level.0));
    let mut floors = Vec::<f32>::new();
    // A stair has a waypoint or two at every height.
    for (_, height) in levels.into_iter().filter(|level| level.0 > 3) {
        if floors.len() < MOST_FLOORS && floors.iter().all(|it| (it - height).abs() >= HEADROOM) {
            floors.push(height);
        }
    }
    floors.sort_by(f32::total_cmp);
    floors
}

/// The gated links and edges in view.
pub(super) fn doors(world: &World, view: Bounds) -> Vec<Door> {
    let gates = world.gates();
    let on_links = world.links().filter_map(|(_, it)| {
        Some((gates.id(it.link.gate.as_ref()?)?, it.from.point.midpoint(it.to.point)))
    });
    let graphs =
        world.graphs().filter(|it| !it.gate_names().is_empty() && it.bounds().intersects(&view));
    let on_edges = graphs.flat_map(|graph| {
        let (names, list) = (graph.gate_names(), graph.edge_list_in(view));
        Vec::from_iter(list.edges().iter().filter_map(|(from, edge)| {
            let gate = gates.id(names.get(edge.gate?.index())?)?;
            Some((gate, list.position(*from).midpoint(list.position(edge.node))))
        }))
    });
    // Each with the mean of its points so far, and how many those are.
    let mut found = Vec::<(GateId, Vec3, f32)>::new();
    for (gate, at) in on_links.chain(on_edges).filter(|way| view.contains(way.1)) {
        match found.iter().position(|it| it.0 == gate && it.1.distance(at) < DOORWAY) {
            Some(known) => {
                let (_, mean, count) = &mut found[known];
                *count += 1.0;
                *mean += (at - *mean) / *count;
            }
            None if found.len() < MOST_DOORS => found.push((gate, at, 1.0)),
            None => break,
        }
    }
    let door = |(gate, at, _): (GateId, Vec3, f32)| {
        Some(Door { gate: gates.name(gate)?.into(), at: at.into() })
    };
    found.into_iter().filter_map(door).collect()
}

/// A box around a graph's nodes, or at least those in view.
fn span(graph: &GraphView<'_>, view: Bounds) -> Bounds {
    if graph.has_floors() { graph.bounds() } else { graph.edge_list_in(view).bounds() }
}

/// A road follows the ground, so it has no floors.
pub(super) fn is_building(graph: &GraphView<'_>, view: Bounds) -> bool {
    let is_paved = |&(_, edge): &(_, Edge)| edge.area.index() > 0;
    graph.surface().is_some() || !graph.edge_list_in(view).edges().first().is_some_and(is_paved)
}
