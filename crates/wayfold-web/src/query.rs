//! A search that runs a slice at a time, and then keeps its route.

use std::task::Poll;

use serde::Serialize;
use wasm_bindgen::prelude::*;
use wayfold_query::{Agent, Answer, RequestError, Route};

use crate::answer::write_answer;
use crate::failure::Failure;
use crate::output::{Outcome, to_js};
use crate::request::read_request;
use crate::world::World;

#[wasm_bindgen]
#[derive(Debug)]
pub struct Query {
    /// The snapshot that is searched, which names the route's links.
    world: wayfold_query::World,
    agent: Agent,
    progress: Progress,
}

#[derive(Debug)]
enum Progress {
    Searching(Box<wayfold_query::Query>),
    Done(Box<Result<Answer, RequestError>>),
}

#[derive(Debug, Serialize)]
struct BlockageView {
    point: [f32; 3],
    index: u32,
    version: Option<f64>,
}

#[wasm_bindgen]
impl Query {
    pub fn begin(
        world: &World,
        from: &[f32],
        to: &[f32],
        options: Option<String>,
    ) -> Outcome<Self> {
        let (world, request) = (world.now.clone(), read_request(from, to, options)?);
        let agent = request.agent().clone();
        let progress = Progress::Searching(Box::new(world.query(request)?));
        Ok(Self { world, agent, progress })
    }

    pub fn resume(&mut self, budget: usize) -> Outcome<JsValue> {
        if let Progress::Searching(query) = &mut self.progress
            && let Poll::Ready(outcome) = query.resume(budget)
        {
            self.progress = Progress::Done(Box::new(outcome));
        }
        self.answer()?.map_or(Ok(JsValue::UNDEFINED), |answer| write_answer(&self.world, answer))
    }

    pub fn blockage(&self, world: &World) -> Outcome<JsValue> {
        to_js(&world.now.blockage(self.route()?, &self.agent)?.map(|found| BlockageView {
            point: found.point.into(),
            index: found.index as u32,
            version: found.edit.map(|version| version as f64),
        }))
    }
}

impl Query {
    fn answer(&self) -> Outcome<Option<&Answer>> {
        match &self.progress {
            Progress::Searching(_) => Ok(None),
            Progress::Done(outcome) => Ok(Some(Result::as_ref(outcome).map_err(Clone::clone)?)),
        }
    }

    /// The whole route, or else the partial one.
    pub(crate) fn route(&self) -> Outcome<&Route> {
        let answer = self.answer()?.ok_or_else(|| Failure::new("the query has not finished"))?;
        let none = || Failure::new(&format!("the query has no route: {}", answer.status));
        answer.route().or(answer.partial()).ok_or_else(none)
    }
}
