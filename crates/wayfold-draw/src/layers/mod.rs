//! A world, layer by layer from the ground up.

mod links;
mod navmesh;
mod terrain;
mod walls;
mod waypoints;

use glam::Vec3Swizzles;
use wayfold_core::NodeId;
use wayfold_query::{GraphView, World};

use crate::{Color, DebugDraw, DrawError, Layers, View};

/// A graph smaller than this on the canvas, in pixels, gets no label.
const SMALLEST_LABELLED: f32 = 40.0;

/// Draws the layers of `world` that `view` asks for.
pub fn draw_world(canvas: &mut dyn DebugDraw, world: &World, view: &View) -> Result<(), DrawError> {
    draw_layers(canvas, world, view, &|_| None)
}

/// `heat_of` gives a cell the colour of its cost in a field.
pub(crate) fn draw_layers(
    canvas: &mut dyn DebugDraw,
    world: &World,
    view: &View,
    heat_of: &dyn Fn(NodeId) -> Option<Color>,
) -> Result<(), DrawError> {
    view.validate()?;
    terrain::draw(canvas, world, view, heat_of)?;
    let graphs: Vec<_> =
        world.graphs().filter(|graph| view.bounds.intersects(&graph.bounds())).collect();
    if view.shows(Layers::WALLS) {
        canvas.layer("walls");
        graphs.iter().for_each(|graph| walls::draw(canvas, world, graph, view));
    }
    if view.shows(Layers::PORTALS) {
        canvas.layer("portals");
        terrain::draw_portals(canvas, world, view);
    }
    if view.shows(Layers::WAYPOINTS) {
        canvas.layer("waypoints");
        for graph in &graphs {
            navmesh::draw(canvas, world, graph, view);
            if !graph.has_floors() || graph.has_edges() {
                waypoints::draw(canvas, world, graph, view);
            }
        }
    }
    if view.shows(Layers::LINKS) {
        canvas.layer("links");
        links::draw(canvas, world, view);
    }
    if view.shows(Layers::LABELS) {
        world.graphs().for_each(|graph| draw_name(canvas, &graph, view));
    }
    Ok(())
}

/// Only a graph that is wholly in view is named, at the middle of its northern side.
fn draw_name(canvas: &mut dyn DebugDraw, graph: &GraphView<'_>, view: &View) {
    let bounds = graph.bounds();
    let is_whole = view.bounds.intersects(&bounds)
        && [bounds.min, bounds.max].iter().all(|corner| view.is_over(corner.xz()));
    // The middle of a road network is no place in particular.
    let is_sprawling = graph.surface().is_none() && graph.waypoint_count() > 100;
    if is_whole && !is_sprawling && spans(canvas, bounds.size().xz().length(), SMALLEST_LABELLED) {
        canvas.label(bounds.min.midpoint(bounds.max).with_z(bounds.min.z), graph.name());
    }
}

/// Whether `metres` come to this many pixels, or the canvas has no one scale.
fn spans(canvas: &dyn DebugDraw, metres: f32, pixels: f32) -> bool {
    canvas.pixels_per_metre().is_none_or(|scale| metres * scale >= pixels)
}

/// `metres` in pixels, kept within limits. On a canvas with no one scale, the upper limit.
pub(crate) fn pixels(canvas: &dyn DebugDraw, metres: f32, least: f32, most: f32) -> f32 {
    canvas.pixels_per_metre().map_or(most, |scale| (metres * scale).clamp(least, most))
}
