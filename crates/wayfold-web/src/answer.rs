//! Answers, routes and plans as plain objects.

use serde::Serialize;
use wasm_bindgen::prelude::*;
use wayfold_query::core::{GateId, Vec3};
use wayfold_query::{Answer, End, LegKind, Plan, Reason, Route, Status, World};

use crate::contents::LinkView;
use crate::output::{Floats, Outcome, to_js};

/// An enum, since a variant's name is made into a JavaScript string once, and a `&str` each time.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum StatusName {
    Found,
    Unreachable,
    OutOfBudget,
    OffWorld,
}

/// Why there is no route.
#[derive(Debug, Serialize)]
struct FailureView<'a> {
    cause: &'static str,
    message: String,
    gates: &'a [String],
}

#[derive(Debug, Serialize)]
pub(crate) struct StatusView<'a> {
    status: StatusName,
    failure: Option<FailureView<'a>>,
}

impl<'a> From<&'a Status> for StatusView<'a> {
    fn from(status: &'a Status) -> Self {
        let failure =
            |cause, gates| Some(FailureView { cause, message: status.to_string(), gates });
        let (status, failure) = match status {
            Status::Found => (StatusName::Found, None),
            Status::OutOfBudget => (StatusName::OutOfBudget, failure("maxNodes", &[])),
            Status::OffWorld(End::Start) => (StatusName::OffWorld, failure("start", &[])),
            Status::OffWorld(End::Goal) => (StatusName::OffWorld, failure("goal", &[])),
            Status::Unreachable(reason) => match reason {
                Reason::Gates { gates, .. } => (StatusName::Unreachable, failure("gates", gates)),
                Reason::Links { gates, .. } => (StatusName::Unreachable, failure("links", gates)),
                Reason::OneWay => (StatusName::Unreachable, failure("oneWay", &[])),
                Reason::Size => (StatusName::Unreachable, failure("size", &[])),
                _ => (StatusName::Unreachable, failure("noConnection", &[])),
            },
        };
        Self { status, failure }
    }
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
struct AnswerView<'a, T> {
    status: StatusName,
    #[serde(skip_serializing_if = "Option::is_none")]
    failure: Option<FailureView<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    route: Option<T>,
    #[serde(skip_serializing_if = "Option::is_none")]
    partial: Option<T>,
    #[serde(skip_serializing_if = "Option::is_none")]
    goal_index: Option<u32>,
    exact: bool,
}

fn write<'a, T, V: Serialize>(
    answer: &'a Answer<T>,
    view: impl Fn(&'a T) -> Outcome<V>,
) -> Outcome<JsValue> {
    let StatusView { status, failure } = StatusView::from(&answer.status);
    to_js(&AnswerView {
        status,
        failure,
        route: answer.route().map(&view).transpose()?,
        partial: answer.partial().map(&view).transpose()?,
        goal_index: answer.goal_index.map(|index| index as u32),
        exact: answer.exact,
    })
}

pub(crate) fn write_answer(world: &World, answer: &Answer) -> Outcome<JsValue> {
    match answer.route().zip(answer.goal_index) {
        Some((route, goal)) => Ok(new_found(&RouteView::new(world, route)?.0, goal, answer.exact)),
        None => write(answer, |route| RouteView::new(world, route)),
    }
}

pub(crate) fn write_plan(answer: &Answer<Plan>) -> Outcome<JsValue> {
    write(answer, |plan| {
        Ok(PlanView { cost: plan.cost, portals: Floats::of_points(&plan.portals) })
    })
}

#[derive(Debug, Serialize)]
struct PlanView {
    cost: f64,
    portals: Floats,
}

#[wasm_bindgen(raw_module = "../dist/literals.js")]
extern "C" {
    #[wasm_bindgen(js_name = newRoute)]
    fn new_route(points: &[f32], cost: f64, length: f64) -> JsValue;
    #[wasm_bindgen(js_name = addLeg)]
    fn add_leg(route: &JsValue, first: usize, last: usize, is_wrap: bool);
    #[wasm_bindgen(js_name = addLink)]
    fn add_link(route: &JsValue, first: usize, last: usize, link: &JsValue);
    #[wasm_bindgen(js_name = newFound)]
    fn new_found(route: &JsValue, goal_index: usize, exact: bool) -> JsValue;
}

/// A route, which `literals.ts` has made.
#[derive(Debug, Serialize)]
pub(crate) struct RouteView(#[serde(with = "serde_wasm_bindgen::preserve")] JsValue);

impl RouteView {
    pub(crate) fn new(world: &World, route: &Route) -> Outcome<Self> {
        let points = Vec::from_iter(route.points().iter().map(Vec3::to_array));
        let object = new_route(points.as_flattened(), route.cost(), route.length());
        for leg in route.legs() {
            let (first, last) = (*leg.points.start(), *leg.points.end());
            if let LegKind::Link { link, kind, .. } = leg.kind {
                add_link(&object, first, last, &to_js(&LinkView::new(world, link, kind))?);
            } else {
                add_leg(&object, first, last, leg.kind == LegKind::Wrap);
            }
        }
        Ok(Self(object))
    }
}

pub(crate) fn gate_names(world: &World, ids: impl IntoIterator<Item = GateId>) -> Vec<&str> {
    ids.into_iter().filter_map(|id| world.gates().name(id)).collect()
}
