//! The serde form of a field's request.

use serde::{Deserialize, Serialize};
use wayfold_core::internal::serde_as;
use wayfold_core::internal::serial::{limit, yes};

use super::FieldRequest;
use crate::{Agent, Place};

#[derive(Serialize, Deserialize)]
#[serde(rename = "FieldRequest", deny_unknown_fields)]
struct FieldRequestForm {
    places: Vec<Place>,
    #[serde(default)]
    agent: Agent,
    snap: Option<f32>,
    #[serde(default)]
    range: f32,
    #[serde(default = "yes")]
    smooth: bool,
    #[serde(with = "limit", default = "limit::none")]
    max_cost: f64,
}

serde_as!(
    FieldRequest: FieldRequestForm,
    |it| FieldRequestForm {
        places: it.request.goals().collect(),
        agent: it.request.agent.clone(),
        snap: it.request.snap,
        range: it.request.range,
        smooth: it.request.smooth,
        max_cost: it.max_cost,
    },
    |form| {
        let it = (Self::any(form.places).with_agent(form.agent).with_range(form.range))
            .with_smooth(form.smooth)
            .with_max_cost(form.max_cost);
        let it = form.snap.into_iter().fold(it, Self::with_snap);
        it.validate().map(|()| it)
    }
);
