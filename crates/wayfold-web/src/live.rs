//! The live grid, which asks a JavaScript function what is solid.

use js_sys::Function;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use wayfold_query::terrain::live::{self, LiveAnswer, LiveRequest, LiveRoute, LiveStatus, Rect};

use crate::answer::StatusName;
use crate::failure::Failure;
use crate::input::{read, read_or_default, with_options};
use crate::output::{Floats, Outcome, to_js};
use crate::terrain::WrapForm;

#[wasm_bindgen]
#[derive(Debug)]
pub struct LiveGrid(live::LiveGrid);

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct GridForm {
    min: [f32; 2],
    max: [f32; 2],
    columns: u32,
    rows: u32,
    wrap: Option<WrapForm>,
    border_cost: Option<f32>,
    lifetime: Option<u64>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct RouteForm {
    radius: Option<f32>,
    clearance: Option<f32>,
    snap: Option<f32>,
    max_nodes: Option<usize>,
    partial: Option<bool>,
    smooth: Option<bool>,
}

#[derive(Debug, Serialize)]
struct AnswerView {
    status: StatusName,
    message: Option<String>,
    route: Option<RouteView>,
    partial: Option<RouteView>,
}

#[derive(Debug, Serialize)]
struct RouteView {
    points: Floats,
    cost: f64,
    length: f64,
    wraps: Vec<u32>,
}

impl From<&LiveAnswer> for AnswerView {
    fn from(answer: &LiveAnswer) -> Self {
        let status = match answer.status {
            LiveStatus::Found => StatusName::Found,
            LiveStatus::Unreachable(_) => StatusName::Unreachable,
            LiveStatus::OutOfBudget => StatusName::OutOfBudget,
            LiveStatus::OffWorld(_) => StatusName::OffWorld,
        };
        let view = |route: &LiveRoute| RouteView {
            points: Floats::new(&Vec::from_iter(
                route.points().iter().flat_map(|it| it.to_array()),
            )),
            cost: route.cost(),
            length: route.length(),
            wraps: route.wraps().iter().map(|wrap| wrap.point as u32).collect(),
        };
        let message = answer.route().is_none().then(|| answer.status.to_string());
        Self {
            status,
            message,
            route: answer.route().map(view),
            partial: answer.partial().map(view),
        }
    }
}

#[wasm_bindgen]
impl LiveGrid {
    pub fn create(options: &str) -> Outcome<Self> {
        let form: GridForm = read("options", options)?;
        let grid =
            live::LiveGrid::from_cells(Rect::new(form.min, form.max), form.columns, form.rows)?;
        let mut grid = with_options!(grid, { with_wrap: form.wrap.map(Into::into) });
        if let Some(cost) = form.border_cost {
            grid = grid.with_border_cost(cost)?;
        }
        if let Some(ticks) = form.lifetime {
            grid = grid.with_lifetime(ticks)?;
        }
        Ok(Self(grid))
    }

    pub fn route(
        &mut self,
        from: &str,
        to: &str,
        options: Option<String>,
        is_solid: &Function,
    ) -> Result<JsValue, JsValue> {
        let form: RouteForm = read_or_default("options", options)?;
        let request = with_options!(LiveRequest::new(site("from", from)?, site("to", to)?), {
            with_radius: form.radius,
            with_clearance: form.clearance,
            with_snap: form.snap,
            with_max_nodes: form.max_nodes,
            with_partial: form.partial,
            with_smooth: form.smooth,
        });
        let answer = self.asking(is_solid, |grid, ask| grid.route(&request, ask))?;
        Ok(to_js(&AnswerView::from(&answer.map_err(Failure::from)?))?)
    }

    pub fn is_clear(
        &mut self,
        from: &str,
        to: &str,
        radius: f32,
        is_solid: &Function,
    ) -> Result<bool, JsValue> {
        let (from, to) = (site("from", from)?, site("to", to)?);
        let is_clear = self.asking(is_solid, |grid, ask| grid.is_clear(from, to, radius, ask))?;
        Ok(is_clear.map_err(Failure::from)?)
    }

    pub fn invalidate(&mut self, min: &str, max: &str) -> Outcome {
        Ok(self.0.invalidate(Rect::new(site("min", min)?, site("max", max)?))?)
    }

    pub fn invalidate_all(&mut self) {
        self.0.invalidate_all();
    }

    pub fn advance(&mut self, ticks: u32) {
        self.0.advance(ticks.into());
    }
}

fn site(name: &str, json: &str) -> Outcome<[f32; 2]> {
    read(name, json)
}

impl LiveGrid {
    /// Once the function has thrown it is not called again, and the grid is told that nothing is
    /// solid, which ends a search soonest. The grid then forgets all that it was told.
    fn asking<T>(
        &mut self,
        is_solid: &Function,
        work: impl FnOnce(&mut live::LiveGrid, &mut dyn FnMut(Rect) -> bool) -> T,
    ) -> Result<T, JsValue> {
        let mut thrown = None;
        let result = work(&mut self.0, &mut |Rect { min, max }| {
            let [a, b, c, d] = [min.x, min.y, max.x, max.y].map(JsValue::from);
            thrown.is_none()
                && (is_solid.call4(&JsValue::UNDEFINED, &a, &b, &c, &d))
                    .map_err(|error| thrown = Some(error))
                    .is_ok_and(|answer| answer.is_truthy())
        });
        let Some(error) = thrown else { return Ok(result) };
        self.0.invalidate_all();
        Err(error)
    }
}
