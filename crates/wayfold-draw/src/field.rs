//! A field as a heat map.

use glam::{Vec3, Vec3Swizzles};
use wayfold_core::NodeId;
use wayfold_core::internal::LeanSort;
use wayfold_query::{Field, FieldNode, Nearest, Reach, World};

use crate::ground::round_number;
use crate::layers::{draw_layers, pixels};
use crate::{Color, DebugDraw, DrawError, View, palette};

/// Costs are shown in at most twice this many bands, whose edges read as contours.
const BANDS: f32 = 12.0;
/// The most bands that the legend names.
const NAMED_BANDS: usize = 8;

/// Draws a field's world as [`draw_world`](crate::draw_world) does, with every node that has a
/// cost coloured by it, and a dot at each target.
pub fn draw_field(canvas: &mut dyn DebugDraw, field: &Field, view: &View) -> Result<(), DrawError> {
    draw(canvas, field.world(), &mut field.nodes(), view)?;
    draw_sources(canvas, field.targets(), palette::ROUTE, "target");
    Ok(())
}

/// As [`draw_field`], for all that can be reached from some origins.
pub fn draw_reach(canvas: &mut dyn DebugDraw, reach: &Reach, view: &View) -> Result<(), DrawError> {
    draw(canvas, reach.world(), &mut reach.nodes(), view)?;
    draw_sources(canvas, reach.origins(), palette::START, "origin");
    Ok(())
}

/// The colours of a range of costs.
pub(crate) struct Bands {
    width: f32,
    first: u32,
    last: u32,
}

impl Bands {
    pub(crate) fn new(least: f32, most: f32) -> Self {
        let width = round_number((most - least).max(0.1) / BANDS * 1.25);
        let [first, last] = [least, most].map(|cost| (cost / width) as u32);
        Self { width, first, last }
    }

    pub(crate) fn of_cost(&self, cost: f32) -> Color {
        self.color((cost / self.width) as u32)
    }

    pub(crate) fn draw_waypoints(
        &self,
        canvas: &mut dyn DebugDraw,
        world: &World,
        mut costs: Vec<(Vec3, f32)>,
    ) {
        canvas.layer("field");
        let radius = pixels(canvas, if world.terrain().is_some() { 0.3 } else { 0.9 }, 1.4, 6.0);
        costs.lean_sort_by(|a, b| a.0.y.total_cmp(&b.0.y));
        for (position, cost) in costs {
            canvas.point(position, radius, self.of_cost(cost));
        }
    }

    pub(crate) fn describe(&self, canvas: &mut dyn DebugDraw, name: &str) {
        let stride = ((self.last - self.first) as usize + 1).div_ceil(NAMED_BANDS);
        for band in (self.first..=self.last).step_by(stride) {
            let cost = (f64::from(band) * f64::from(self.width) * 1e3).round() / 1e3;
            canvas.legend(self.color(band), &format!("{name} {cost}"));
        }
    }

    fn color(&self, band: u32) -> Color {
        let share = band.saturating_sub(self.first) as f32 / (self.last - self.first).max(1) as f32;
        palette::along(palette::HEAT, share).mix(palette::SHADOW, 0.07 * (band % 2) as f32)
    }
}

/// The colours span the costs that are in view.
fn draw(
    canvas: &mut dyn DebugDraw,
    world: &World,
    nodes: &mut dyn Iterator<Item = FieldNode>,
    view: &View,
) -> Result<(), DrawError> {
    let cells = world.terrain().map_or(0, |it| it.columns() as usize * it.rows() as usize);
    let (terrain, mut on_cells) = (world.graph_id("terrain"), vec![None; cells]);
    let (mut on_graphs, mut least, mut most) = (Vec::<(Vec3, f32)>::new(), f32::MAX, 0f32);
    for FieldNode { graph, node, position, cost, .. } in nodes {
        let (cost, is_cell) = (cost as f32, Some(graph) == terrain);
        let is_shown = view.is_over(position.xz()) && (is_cell || view.is_on_storey(position));
        if is_shown {
            (least, most) = (least.min(cost), most.max(cost));
        }
        if is_cell {
            on_cells[node.index()] = Some(cost);
        } else if is_shown {
            on_graphs.push((position, cost));
        }
    }
    let bands = Bands::new(least.min(most), most);
    let heat_of = |node: NodeId| on_cells[node.index()].map(|cost| bands.of_cost(cost));
    draw_layers(canvas, world, view, &heat_of)?;

    bands.draw_waypoints(canvas, world, on_graphs);
    if least <= most {
        bands.describe(canvas, "cost");
    }
    Ok(())
}

fn draw_sources(canvas: &mut dyn DebugDraw, sources: &[Option<Nearest>], color: Color, name: &str) {
    for source in sources.iter().flatten() {
        canvas.point(source.position, 7.0, palette::PAPER);
        canvas.point(source.position, 5.0, color);
        canvas.legend(color, name);
    }
}
