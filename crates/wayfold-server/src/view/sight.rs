//! What the viewer is looking at, and drawing that on any canvas.

use std::sync::PoisonError;

use serde::Deserialize;
use serde_json::{Map, Value};
use wayfold_draw::{DebugDraw, Layers, View, draw_heat, draw_world};
use wayfold_protocol::internal::take_places;
use wayfold_query::core::glam::Vec3Swizzles;
use wayfold_query::core::{Bounds, GraphId, NodeId, Vec2, Vec3};
use wayfold_query::{Agent, Field, FieldRequest, World};

use super::{Context, islands};
use crate::rejection::Rejection;

/// The most pixels each way.
const LARGEST: f32 = 8192.0;
/// A storey is from this far under its floor to this far over it, in metres.
const STOREY: [f32; 2] = [1.0, 2.2];
/// How many points each way are looked at to find the costs in view.
const SAMPLES: u16 = 40;
/// A view of more sectors of a streamed world is left blank, so that zooming out reads nothing.
const MOST_SECTORS: usize = 16;

#[derive(Deserialize)]
pub(super) struct Sight {
    /// The x and z of the top left corner.
    corner: [f32; 2],
    /// The pixels each way, and in a metre.
    pub(super) size: [f32; 2],
    pub(super) scale: f32,
    layers: Vec<String>,
    /// The height of the floor that is shown, or `None` for all.
    floor: Option<f32>,
    agent: Map<String, Value>,
    heat: Option<Heat>,
    /// The point whose island is green, if the agent's floors are shown.
    home: Option<[f32; 3]>,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Heat {
    Clearance,
    /// The colours span `range`.
    Field {
        to: Value,
        range: [f32; 2],
    },
}

impl Sight {
    pub(super) fn corner(&self) -> Vec2 {
        self.corner.into()
    }

    pub(super) fn bounds(&self) -> Bounds {
        let far = self.corner() + Vec2::from(self.size) / self.scale;
        let [low, high] = storey(self.floor);
        let at = |site: Vec2, y| Vec3::new(site.x, y, site.y);
        Bounds { min: at(self.corner(), low), max: at(far, high) }
    }

    pub(super) fn validate(&self) -> Result<(), Rejection> {
        let is_sized = self.size.iter().all(|side| (1.0..=LARGEST).contains(side));
        let is_placed = self.corner().is_finite() && (1e-7..=1e5).contains(&self.scale);
        let error =
            || Rejection::bad(format!("a view must be finite, and at most {LARGEST} pixels"));
        (is_sized && is_placed).then_some(()).ok_or_else(error)
    }

    fn is_too_wide(&self, world: &World) -> bool {
        world
            .sector_grid()
            .is_some_and(|grid| grid.sectors_in(self.bounds()).nth(MOST_SECTORS).is_some())
    }

    pub(super) fn draw(
        &self,
        context: Context<'_>,
        canvas: &mut dyn DebugDraw,
    ) -> Result<(), Rejection> {
        if self.is_too_wide(context.world) {
            return Ok(());
        }
        let (world, agent) = (context.world, context.agent(self.agent.clone())?);
        let layer = |name: &String| Layers::from_name(&name.to_uppercase());
        let layers: Option<Layers> = self.layers.iter().map(layer).collect();
        let mut layers = layers.ok_or_else(|| Rejection::bad("there is no such layer"))?;
        if world.sector_grid().is_some() {
            // Drawing them reads every sector.
            layers.remove(Layers::PORTALS);
        }
        let Bounds { min, max } = self.bounds();
        let view = View::default()
            .with_rectangle(min.xz(), max.xz())
            .with_storey(min.y, max.y)
            .with_layers(layers)
            .with_agent(agent.clone());
        match (&self.heat, world.grid(&agent)?) {
            (Some(Heat::Field { to, range }), _) => {
                let (field, [low, high]) =
                    (field(context, to, agent)?, range.map(|it| it.clamp(0.0, 1e9)));
                let cost = |graph, node| Some(field.node(graph, node)?.cost as f32);
                draw_heat(canvas, world, &view, "cost", low..=high, &cost)?;
            }
            (Some(Heat::Clearance), Some(grid)) => {
                let (terrain, ground) = (grid.terrain(), world.graph_id("terrain"));
                let clearance = |graph: GraphId, node: NodeId| {
                    let (column, row) =
                        (Some(graph) == ground).then(|| terrain.column_and_row(node))?;
                    // Only where it is tight, so that open land stays in sight.
                    Some(grid.clearance(column, row))
                        .filter(|&it| it > 0.0 && it < terrain.max_clearance())
                };
                let range = 0.0..=terrain.max_clearance();
                draw_heat(canvas, world, &view, "clearance", range, &clearance)?;
            }
            _ => draw_world(canvas, world, &view)?,
        }
        Ok(())
    }

    /// Draws the agent's floors, if they are asked for.
    pub(super) fn draw_islands(
        &self,
        context: Context<'_>,
        canvas: &mut dyn DebugDraw,
    ) -> Result<(), Rejection> {
        let Some(home) = self.home.filter(|_| !self.is_too_wide(context.world)) else {
            return Ok(());
        };
        let agent = context.agent(self.agent.clone())?;
        islands::draw(context, canvas, (self.bounds(), self.scale), &agent, home.into())
    }

    /// Fits a field's colours to the costs in view, and returns their range. One that nearly fits
    /// is kept, since the tiles that were drawn with it are then still good.
    pub(super) fn fit_range(
        &mut self,
        context: Context<'_>,
    ) -> Result<Option<[f32; 2]>, Rejection> {
        let (bounds, agent) = (self.bounds(), context.agent(self.agent.clone())?);
        let Some(Heat::Field { to, range }) = &mut self.heat else { return Ok(None) };
        let field = field(context, to, agent)?;
        let costs =
            samples(context.world, bounds).filter_map(|(graph, node)| field.node(graph, node));
        let spans = costs.map(|node| [node.cost as f32; 2]);
        if let Some([low, high]) = spans.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
            && (low - range[0]).abs().max((high - range[1]).abs()) > 0.3 * (high - low)
        {
            *range = [low.floor(), high.ceil()];
        }
        Ok(Some(*range))
    }
}

/// The lowest and the highest height that are shown with a floor.
pub(super) fn storey(floor: Option<f32>) -> [f32; 2] {
    floor.map_or([f32::NEG_INFINITY, f32::INFINITY], |floor| [floor - STOREY[0], floor + STOREY[1]])
}

fn field(context: Context<'_>, to: &Value, agent: Agent) -> Result<Field, Rejection> {
    // The last field is kept, and would keep its sectors.
    if context.world.sector_grid().is_some() {
        return Err(Rejection::bad("the viewer shows no field of a streamed world"));
    }
    let key = (to.clone(), agent.clone(), [context.run, context.world.version()]);
    let request = FieldRequest::any(take_places("to", vec![to.clone()].into())?).with_agent(agent);
    // Held during the search, so that the other tiles wait for it and do not repeat it.
    let mut last = context.service.last_field.0.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, field)) = last.as_ref().filter(|last| last.0 == key) {
        return Ok(field.clone());
    }
    *last = None;
    let mut query = context.world.field_query(request)?;
    let (field, _) = context.allowance.drive(None, |work| (query.resume(work), query.work()))?;
    Ok(last.insert((key, field)).1.clone())
}

/// Some of the cells and the waypoints within bounds, evenly spread.
fn samples(world: &World, bounds: Bounds) -> impl Iterator<Item = (GraphId, NodeId)> {
    let shares = || (0..SAMPLES).map(|at| (f32::from(at) + 0.5) / f32::from(SAMPLES));
    let cells = shares().flat_map(move |z| shares().map(move |x| Vec2::new(x, z))).filter_map(
        move |share| {
            let (terrain, site) = (world.terrain()?, bounds.min.xz() + share * bounds.size().xz());
            let (column, row) = terrain.cell_at(Vec3::new(site.x, 0.0, site.y))?;
            Some((world.graph_id("terrain")?, terrain.node(column, row)))
        },
    );
    cells.chain(world.graphs().flat_map(move |graph| {
        let nodes = Vec::from_iter(graph.nodes_in(bounds));
        let stride = 1 + nodes.len() / 4096;
        nodes.into_iter().step_by(stride).map(move |(node, _)| (graph.id(), node))
    }))
}
