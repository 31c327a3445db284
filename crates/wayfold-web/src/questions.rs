//! The questions that a world answers at once, with plain data.

use serde::Serialize;
use wasm_bindgen::prelude::*;
use wayfold_query::{Explanation, Obstruction};

use crate::answer::{RouteView, StatusView, gate_names, write_answer, write_plan};
use crate::input::{PlaceForm, loose_place, place, read};
use crate::output::{Outcome, to_js};
use crate::request::{read_agent, read_request, request_between};
use crate::world::World;

#[derive(Debug, Serialize)]
struct NearestView {
    point: [f32; 3],
    moved: f32,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
struct ExplanationView {
    cause: &'static str,
    message: String,
    point: [f32; 3],
    is_radius: bool,
    id: Option<u64>,
}

impl From<Explanation> for ExplanationView {
    fn from(why: Explanation) -> Self {
        let (cause, id) = match why.obstruction {
            Obstruction::NoGround => ("noGround", None),
            Obstruction::Water => ("water", None),
            Obstruction::Slope { .. } => ("slope", None),
            Obstruction::Area(_) => ("area", None),
            Obstruction::Occluder(id) => ("occluder", Some(id.to_bits())),
            Obstruction::Obstacle(id) => ("obstacle", Some(id.to_bits())),
            _ => ("wall", None),
        };
        let (message, point) = (why.to_string(), why.point.into());
        Self { cause, message, point, is_radius: why.is_radius, id }
    }
}

#[derive(Debug, Serialize)]
struct HindranceView {
    narrowest: Option<NarrowsView>,
    obstacles: Vec<u64>,
}

#[derive(Debug, Serialize)]
struct NarrowsView {
    point: [f32; 3],
    radius: f32,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
struct AlternativesView<'a> {
    routes: Vec<AlternativeView<'a>>,
    is_capped: bool,
}

#[derive(Debug, Serialize)]
struct AlternativeView<'a> {
    route: RouteView,
    gates: Vec<&'a str>,
}

#[wasm_bindgen]
impl World {
    /// It is the commonest call, so its places come as numbers, which need no copying.
    #[expect(clippy::too_many_arguments)]
    pub fn route(
        &self,
        from_x: f32,
        from_y: f32,
        from_z: f32,
        to_x: f32,
        to_y: f32,
        to_z: f32,
        options: Option<String>,
    ) -> Outcome<JsValue> {
        let ends = [loose_place(from_x, from_y, from_z), loose_place(to_x, to_y, to_z)];
        write_answer(&self.now, &self.now.route(&request_between(ends, options)?)?)
    }

    pub fn plan(&self, from: &[f32], to: &[f32], options: Option<String>) -> Outcome<JsValue> {
        write_plan(&self.now.plan(&read_request(from, to, options)?)?)
    }

    pub fn reachable(&self, from: &[f32], to: &[f32], options: Option<String>) -> Outcome<JsValue> {
        to_js(&StatusView::from(&self.now.reachable(&read_request(from, to, options)?)?))
    }

    pub fn hindrance(&self, from: &[f32], to: &[f32], options: Option<String>) -> Outcome<JsValue> {
        let found = self.now.hindrance(&read_request(from, to, options)?)?;
        to_js(&HindranceView {
            narrowest: (found.narrowest)
                .map(|it| NarrowsView { point: it.point.into(), radius: it.radius }),
            obstacles: found.obstacles.iter().map(|id| id.to_bits()).collect(),
        })
    }

    pub fn alternatives(
        &self,
        from: &[f32],
        to: &[f32],
        most: usize,
        options: Option<String>,
    ) -> Outcome<JsValue> {
        let found = self.now.alternatives(&read_request(from, to, options)?, most)?;
        let routes = found.routes.iter().map(|it| {
            Ok(AlternativeView {
                route: RouteView::new(&self.now, &it.route)?,
                gates: gate_names(&self.now, it.gates.iter().copied()),
            })
        });
        to_js(&AlternativesView {
            routes: routes.collect::<Outcome<_>>()?,
            is_capped: found.is_capped,
        })
    }

    pub fn nearest(
        &self,
        at: &[f32],
        within: Option<f32>,
        agent: Option<String>,
    ) -> Outcome<JsValue> {
        let within = within.unwrap_or_else(|| self.now.snap_distance());
        let found = self.now.nearest(place(at)?, within, &read_agent(agent)?)?;
        to_js(&found.map(|it| NearestView { point: it.point.into(), moved: it.moved }))
    }

    pub fn raycast(&self, from: &[f32], to: &[f32], agent: Option<String>) -> Outcome<JsValue> {
        let stop = self.now.raycast(place(from)?, place(to)?, &read_agent(agent)?)?;
        to_js(&stop.map(<[f32; 3]>::from))
    }

    pub fn random_point(
        &self,
        seed: u32,
        from: &[f32],
        within: f32,
        agent: Option<String>,
    ) -> Outcome<JsValue> {
        let found =
            self.now.random_point(seed.into(), place(from)?, within, &read_agent(agent)?)?;
        to_js(&found.map(<[f32; 3]>::from))
    }

    pub fn explain(&self, at: &[f32], agent: Option<String>) -> Outcome<JsValue> {
        to_js(&self.now.explain(place(at)?, &read_agent(agent)?)?.map(ExplanationView::from))
    }

    pub fn explain_step(
        &self,
        from: &[f32],
        to: &[f32],
        agent: Option<String>,
    ) -> Outcome<JsValue> {
        let why = self.now.explain_step(place(from)?, place(to)?, &read_agent(agent)?)?;
        to_js(&why.map(ExplanationView::from))
    }

    pub fn cost_matrix(
        &self,
        sources: &str,
        targets: &str,
        agent: Option<String>,
    ) -> Outcome<Vec<f64>> {
        let sources: Vec<PlaceForm> = read("sources", sources)?;
        let targets: Vec<PlaceForm> = read("targets", targets)?;
        let (rows, columns) = (sources.len(), targets.len());
        let matrix = self.now.cost_matrix(sources, targets, &read_agent(agent)?)?;
        let cost = |at| matrix.cost(at / columns, at % columns).unwrap_or(f64::INFINITY);
        Ok((0..rows * columns).map(cost).collect())
    }
}
