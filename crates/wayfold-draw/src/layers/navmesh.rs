//! The polygons of floors.

use wayfold_core::AreaId;
use wayfold_query::{GraphView, World};

use super::pixels;
use crate::{DebugDraw, View, palette};

/// Each is tinted by its area, and the edge at which an agent's middle has to stop is drawn heavier.
pub(super) fn draw(canvas: &mut dyn DebugDraw, world: &World, graph: &GraphView<'_>, view: &View) {
    let areas: Vec<_> =
        world.areas().map(|(id, name, _)| (palette::area(id, name), name)).collect();
    let [thin, thick] =
        [0.015, 0.04].map(|metres| pixels(canvas, metres, 30.0 * metres, 40.0 * metres));
    for mut polygon in graph.polygons().filter(|it| view.touches(it.corners.iter().copied())) {
        match areas.get(polygon.area.index()).filter(|_| polygon.area != AreaId::GROUND) {
            Some(&(color, name)) => {
                canvas.polygon(&polygon.corners, color.with_alpha(200));
                canvas.legend(color, name);
            }
            None => canvas.polygon(&polygon.corners, palette::EDGE.with_alpha(45)),
        }
        polygon.corners.push(polygon.corners[0]);
        canvas.polyline(&polygon.corners, thin, palette::EDGE.with_alpha(70));
    }
    for [from, to] in graph.floor_edges().filter(|&ends| view.touches(ends)) {
        canvas.line(from, to, thick, palette::EDGE);
    }
}
