//! A graph's edges and waypoints.

use glam::Vec3;
use wayfold_core::{AreaId, Edge, EdgeList, NodeId};
use wayfold_query::{GraphView, World};

use super::links::draw_arrowhead;
use super::{pixels, spans};
use crate::{Color, DebugDraw, Layers, View, palette};

pub(super) fn draw(canvas: &mut dyn DebugDraw, world: &World, graph: &GraphView<'_>, view: &View) {
    let list = graph.edge_list_in(view.bounds);
    let color_of = |node| match world.region_of(graph.id(), node) {
        Some(region) if view.shows(Layers::REGIONS) => {
            Color::distinct(region.0).mix(palette::INK, 0.25)
        }
        _ => palette::EDGE,
    };
    let stretches = stretches(&list, view);
    let length: f32 = stretches.iter().map(|it| it.ends[0].distance(it.ends[1])).sum();
    let usual = length / stretches.len().max(1) as f32;
    let is_building = graph.surface().is_some();
    if is_building && !spans(canvas, usual, 5.0) && !stretches.is_empty() {
        return;
    }

    let (paved, plain): (Vec<_>, Vec<_>) =
        stretches.iter().partition(|it| it.edge.area != AreaId::GROUND);
    draw_paved(canvas, world, &paved);
    let width = pixels(canvas, 0.03, if is_building { 0.7 } else { 1.0 }, 1.4);
    for &&Stretch { ends: [from, to], edge, .. } in &plain {
        canvas.line(
            from,
            to,
            width,
            color_of(edge.node).with_alpha(if is_building { 150 } else { 255 }),
        );
    }
    for &Stretch { ends: [from, to], edge, is_one_way } in &stretches {
        let gate = edge.gate.and_then(|gate| graph.gate_names().get(gate.index()));
        if gate.and_then(|name| world.gates().id(name)).is_some_and(|id| !world.gates().is_open(id))
        {
            canvas.line(from, to, 2.5, palette::SHUT);
            canvas.legend(palette::SHUT, "shut");
        }
        if is_one_way && spans(canvas, from.distance(to), 18.0) {
            draw_arrowhead(canvas, from, from.lerp(to, 0.6), width, color_of(edge.node));
        }
    }
    if stretches.is_empty() || spans(canvas, usual, 12.0) {
        let radius = pixels(canvas, 0.12, 1.5, 3.2);
        for (node, point) in graph.waypoints_in(view.bounds) {
            canvas.point(point, radius, color_of(node));
        }
    }
}

/// An edge, with the one that goes back along it if there is one.
#[derive(Clone, Copy)]
struct Stretch {
    ends: [Vec3; 2],
    edge: Edge,
    is_one_way: bool,
}

fn stretches(list: &EdgeList, view: &View) -> Vec<Stretch> {
    let stretch = |&(from, edge): &(NodeId, Edge)| {
        let ends = [from, edge.node].map(|node| list.positions()[node.index()]);
        let is_one_way = list.edges_from(edge.node).iter().all(|(_, back)| back.node != from);
        let is_shown = (is_one_way || from < edge.node) && view.touches(ends);
        is_shown.then_some(Stretch { ends, edge, is_one_way })
    };
    list.edges().iter().filter_map(stretch).collect()
}

/// Edges of some area are drawn as roads are on a map: in its colour, with a dark rim.
fn draw_paved(canvas: &mut dyn DebugDraw, world: &World, stretches: &[&Stretch]) {
    let width = pixels(canvas, 2.0, 2.6, 12.0);
    for Stretch { ends: [from, to], .. } in stretches {
        canvas.line(*from, *to, width + 1.8, palette::KERB);
    }
    let areas: Vec<_> =
        world.areas().map(|(id, name, _)| (palette::area(id, name), name)).collect();
    for Stretch { ends: [from, to], edge, .. } in stretches {
        let (color, name) =
            areas.get(edge.area.index()).copied().unwrap_or((palette::EDGE, "edge"));
        canvas.line(*from, *to, width, color);
        canvas.legend(color, name);
    }
}
