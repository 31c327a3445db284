//! The keys that ask for a route: who is going, between which places, and how to search.

use wayfold_core::LinkKind;
use wayfold_query::{Agent, Answer, Estimate, Method, Place, Request, World};

use crate::fields::{Fields, GateStates, count, with};
use crate::refusal::BadRequest;
use crate::{Allowance, Refusal};

const METHODS: [(&str, Method); 3] =
    [("regions", Method::Regions), ("astar", Method::AStar), ("dijkstra", Method::Dijkstra)];

const ESTIMATES: [(&str, Estimate); 5] = [
    ("landmarks", Estimate::Landmarks),
    ("octile", Estimate::Octile),
    ("euclidean", Estimate::Euclidean),
    ("manhattan", Estimate::Manhattan),
    ("none", Estimate::None),
];

/// The keys of `path`.
#[derive(Debug)]
pub struct Search {
    /// What it asks.
    pub request: Request,
    pub(crate) slice: Option<usize>,
    /// Whether it has `goals`, so that the reply should say which was reached.
    pub has_goals: bool,
}

impl Search {
    /// Takes them.
    pub fn take(fields: &mut Fields) -> Result<Self, BadRequest> {
        let from: Place = fields.require("from")?;
        let goals: Option<Vec<Place>> = fields.take("goals")?;
        let has_goals = goals.is_some();
        let request = match goals {
            None => Request::new(from, fields.require::<Place>("to")?),
            Some(goals) if fields.take_value("to").is_none() => Request::to_any(from, goals),
            Some(_) => return Err(BadRequest("give either to or goals, not both".into())),
        };
        let request = request.with_agent(take_agent(fields)?);
        let request = with(request, fields.take("snap")?, Request::with_snap);
        let request = with(request, fields.take("range")?, Request::with_range);
        let request = with(request, fields.take("partial")?, Request::with_partial);
        let request = with(request, fields.choose("search", &METHODS)?, Request::with_method);
        let request =
            with(request, fields.choose("estimator", &ESTIMATES)?, Request::with_estimate);
        let request = with(request, fields.take("weight")?, Request::with_weight);
        let request = with(request, fields.take("max_nodes")?.map(count), Request::with_max_nodes);
        let request = with(request, fields.take("smooth")?, Request::with_smooth);
        match fields.take("slice")?.map(count) {
            Some(0) => Err(BadRequest("slice is 0, but must be 1 or more".into())),
            slice => Ok(Self { request, slice, has_goals }),
        }
    }

    /// The answer, and how many slices it took if it asked for them.
    pub fn run(
        &self,
        world: &World,
        allowance: &Allowance,
    ) -> Result<(Answer, Option<u64>), Refusal> {
        if self.slice.is_none() && !allowance.is_metered() {
            return Ok((world.route(&self.request)?, None));
        }
        let mut query = world.query(self.request.clone())?;
        let (answer, slices) =
            allowance.drive(self.slice, |it| (query.resume(it), query.work()))?;
        Ok((answer, self.slice.map(|_| slices)))
    }
}

/// Takes the keys that say who is going.
pub fn take_agent(fields: &mut Fields) -> Result<Agent, BadRequest> {
    let agent = fields.take::<String>("profile")?.map_or_else(Agent::new, Agent::named);
    let agent = with(agent, fields.take("radius")?, Agent::with_radius);
    let agent = with(agent, fields.take("clearance")?, Agent::with_clearance);
    let mut agent = with(agent, fields.take("max_drop")?, Agent::with_max_drop);
    for key in fields.take::<Vec<String>>("keys")?.unwrap_or_default() {
        agent = agent.with_key(key);
    }
    for kind in fields.take::<Vec<String>>("forbid")?.unwrap_or_default() {
        let kind =
            kind.parse::<LinkKind>().map_err(|error| BadRequest(format!("forbid: {error}")))?;
        agent = agent.forbid(kind);
    }
    for (gate, open) in fields.take::<GateStates>("gates")?.unwrap_or_default().0 {
        agent = agent.with_gate_open(gate, open);
    }
    Ok(agent)
}
