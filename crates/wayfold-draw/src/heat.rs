//! Any number for each node, as a heat map.

use std::ops::RangeInclusive;

use wayfold_core::{GraphId, NodeId};
use wayfold_query::World;

use crate::field::Bands;
use crate::layers::draw_layers;
use crate::{DebugDraw, DrawError, Layers, View};

/// Draws a world as [`draw_world`](crate::draw_world) does, with each node coloured by its value, if
/// it has one. The legend calls the values `name`.
///
/// The colours span `range` whatever is in view, and only nodes in view are asked about, so a
/// large map can be drawn tile by tile. Waypoints are coloured if the view shows them.
pub fn draw_heat(
    canvas: &mut dyn DebugDraw,
    world: &World,
    view: &View,
    name: &str,
    range: RangeInclusive<f32>,
    value_of: &dyn Fn(GraphId, NodeId) -> Option<f32>,
) -> Result<(), DrawError> {
    let bands = Bands::new(*range.start(), range.end().max(*range.start()));
    let terrain = world.graph_id("terrain");
    draw_layers(canvas, world, view, &|node| Some(bands.of_cost(value_of(terrain?, node)?)))?;

    let graphs = world.graphs().filter(|_| view.shows(Layers::WAYPOINTS));
    let on_graphs = graphs.flat_map(|graph| {
        let shown = graph.nodes_in(view.bounds);
        shown.filter_map(move |(node, point)| Some((point, value_of(graph.id(), node)?)))
    });
    bands.draw_waypoints(canvas, world, on_graphs.collect());
    bands.describe(canvas, name);
    Ok(())
}
