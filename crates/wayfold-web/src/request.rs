//! Who asks, and for what.

use std::collections::BTreeMap;

use serde::Deserialize;
use wayfold_query::core::InvalidValue;
use wayfold_query::{Agent, Place, Request};

use crate::input::{PlaceForm, place, read, read_or_default, with_options};
use crate::link::{KindForm, kinds};
use crate::output::Outcome;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct AgentForm {
    profile: Option<String>,
    radius: Option<f32>,
    clearance: Option<f32>,
    keys: Vec<String>,
    gates: BTreeMap<String, bool>,
    forbid: Vec<KindForm>,
    max_drop: Option<f32>,
}

impl AgentForm {
    /// Checks the numbers at once, since a follower's agent meets no world until the crowd's next step.
    pub(crate) fn for_follower(self) -> Result<Agent, InvalidValue> {
        let lengths =
            [("radius", self.radius), ("clearance", self.clearance), ("maxDrop", self.max_drop)];
        for (name, length) in lengths {
            if let Some(length) = length.filter(|&length| length < 0.0) {
                return Err(InvalidValue::new(format_args!("agent.{name}"), length, "0 or more"));
            }
        }
        Ok(self.into())
    }
}

impl From<AgentForm> for Agent {
    fn from(form: AgentForm) -> Self {
        let agent = form.profile.map_or_else(Self::new, Self::named).forbid(kinds(&form.forbid));
        let agent = form.keys.into_iter().fold(agent, Self::with_key);
        let agent =
            form.gates.into_iter().fold(agent, |it, (gate, open)| it.with_gate_open(gate, open));
        with_options!(agent, {
            with_radius: form.radius,
            with_clearance: form.clearance,
            with_max_drop: form.max_drop,
        })
    }
}

pub(crate) fn read_agent(json: Option<String>) -> Outcome<Agent> {
    read_or_default::<AgentForm>("agent", json).map(Agent::from)
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct RouteForm {
    agent: Option<AgentForm>,
    other_goals: Vec<PlaceForm>,
    range: Option<f32>,
    partial: Option<bool>,
    smooth: Option<bool>,
    snap: Option<f32>,
    max_nodes: Option<usize>,
    weight: Option<f32>,
}

pub(crate) fn read_request(from: &[f32], to: &[f32], options: Option<String>) -> Outcome<Request> {
    request_between([place(from)?, place(to)?], options)
}

pub(crate) fn request_between([from, to]: [Place; 2], options: Option<String>) -> Outcome<Request> {
    let Some(options) = options else { return Ok(Request::new(from, to)) };
    let form: RouteForm = read("options", &options)?;
    let goals = [to].into_iter().chain(form.other_goals.into_iter().map(Place::from));
    Ok(with_options!(Request::to_any(from, goals), {
        with_agent: form.agent,
        with_range: form.range,
        with_partial: form.partial,
        with_smooth: form.smooth,
        with_snap: form.snap,
        with_max_nodes: form.max_nodes,
        with_weight: form.weight,
    }))
}
