//! The serde forms of requests and agents, which are checked as they are read.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
use wayfold_core::internal::serial::{limit, one, yes};
use wayfold_core::internal::{check, serde_as, serialize_as_message};
use wayfold_core::{Access, InvalidValue};
use wayfold_world::{BaseProfile, ProfileChoice};

use super::RequestError;
use crate::{Agent, Estimate, Method, Place, Request};

#[derive(Default, Serialize, Deserialize)]
#[serde(rename = "Agent", default, deny_unknown_fields)]
struct AgentForm {
    profile: BaseProfile,
    radius: Option<f32>,
    clearance: Option<f32>,
    access: Access,
}

serialize_as_message!(RequestError);

impl Serialize for Agent {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        if self.link_cost.is_some() {
            return Err(ser::Error::custom("an agent's link cost is a closure, and has no form"));
        }
        let ProfileChoice { base: profile, radius, clearance, .. } = self.profile.clone();
        AgentForm { profile, radius, clearance, access: self.access.clone() }.serialize(out)
    }
}

impl<'de> Deserialize<'de> for Agent {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let AgentForm { profile, radius, clearance, access } = AgentForm::deserialize(input)?;
        for (name, metres) in [("radius", radius), ("clearance", clearance)] {
            check::not_negative(name, metres.unwrap_or(0.0)).map_err(de::Error::custom)?;
        }
        Ok(Self {
            profile: ProfileChoice { base: profile, radius, clearance, ignores_obstacles: false },
            access,
            link_cost: None,
        })
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Request", deny_unknown_fields)]
struct RequestForm {
    from: Place,
    goals: Vec<Place>,
    #[serde(default)]
    agent: Agent,
    snap: Option<f32>,
    #[serde(default)]
    range: f32,
    #[serde(default)]
    partial: bool,
    #[serde(default = "yes")]
    smooth: bool,
    #[serde(rename = "search", default)]
    method: Method,
    #[serde(rename = "estimator", with = "estimate", default)]
    estimate: Estimate,
    #[serde(default = "one")]
    weight: f32,
    #[serde(with = "limit", default = "limit::none")]
    max_nodes: usize,
}

serde_as!(
    Request: RequestForm,
    |it| RequestForm {
        from: it.from,
        goals: it.goals().collect(),
        agent: it.agent.clone(),
        snap: it.snap,
        range: it.range,
        partial: it.partial,
        smooth: it.smooth,
        method: it.method,
        estimate: it.settings.estimate,
        weight: it.settings.weight,
        max_nodes: it.settings.max_nodes,
    },
    |form| {
        let it = (Self::to_any(form.from, form.goals).with_agent(form.agent))
            .with_range(form.range)
            .with_partial(form.partial)
            .with_smooth(form.smooth)
            .with_method(form.method)
            .with_estimate(form.estimate)
            .with_weight(form.weight)
            .with_max_nodes(form.max_nodes);
        let it = form.snap.into_iter().fold(it, Self::with_snap);
        it.validate().map(|()| it)
    }
);

/// By name. The crate that has the type knows nothing of serde.
mod estimate {
    use super::*;

    const NAMES: [(Estimate, &str); 5] = [
        (Estimate::Landmarks, "landmarks"),
        (Estimate::Octile, "octile"),
        (Estimate::Euclidean, "euclidean"),
        (Estimate::Manhattan, "manhattan"),
        (Estimate::None, "none"),
    ];

    pub(super) fn serialize<S: Serializer>(it: &Estimate, out: S) -> Result<S::Ok, S::Error> {
        let named = NAMES.iter().find(|named| named.0 == *it);
        named
            .ok_or_else(|| ser::Error::custom(format_args!("{it:?} has no name")))?
            .1
            .serialize(out)
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Estimate, D::Error> {
        let name = String::deserialize(input)?;
        NAMES.iter().find(|named| named.1 == name).map(|named| named.0).ok_or_else(|| {
            let names = format!("one of {}", NAMES.map(|named| named.1).join(", "));
            de::Error::custom(InvalidValue::new("estimate", format_args!("{name:?}"), names))
        })
    }
}
