//! The serde forms of the types that have rules.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use wayfold_core::internal::serde_checked;
use wayfold_core::internal::serial::{arrays, one};
use wayfold_core::{AreaId, Limits, NodeId, Profile};

use crate::{BakeSettings, GenerateSettings, Road, Support, WaypointEdge};

#[derive(Serialize, Deserialize)]
#[serde(remote = "WaypointEdge", deny_unknown_fields)]
struct WaypointEdgeForm {
    from: NodeId,
    to: NodeId,
    #[serde(default = "one")]
    multiplier: f64,
    cost: Option<f64>,
    #[serde(default)]
    one_way: bool,
    gate: Option<String>,
    #[serde(default)]
    area: AreaId,
    #[serde(default)]
    limits: Limits,
}

// Its ends are checked by the graph that it is given to.
serde_checked!(WaypointEdge: WaypointEdgeForm, |it| it.validate(usize::MAX));

#[derive(Serialize, Deserialize)]
#[serde(remote = "Road", deny_unknown_fields)]
struct RoadForm {
    #[serde(with = "arrays")]
    points: Vec<Vec3>,
    #[serde(default)]
    one_way: bool,
    #[serde(default)]
    area: AreaId,
    #[serde(default = "one")]
    multiplier: f64,
    spacing: Option<f32>,
}

serde_checked!(Road: RoadForm, Road::validate);

#[derive(Serialize, Deserialize)]
#[serde(remote = "BakeSettings", default = "BakeSettings::default", deny_unknown_fields)]
struct BakeSettingsForm {
    agent: Profile,
    longest_edge: f32,
    max_radius: f32,
    max_height: f32,
    detour: f32,
    support: Support,
}

serde_checked!(BakeSettings: BakeSettingsForm, BakeSettings::validate);

#[derive(Serialize, Deserialize)]
#[serde(remote = "GenerateSettings", default = "GenerateSettings::default", deny_unknown_fields)]
struct GenerateSettingsForm {
    bake: BakeSettings,
    rim_spacing: f32,
    max_drop: f32,
    max_jump: f32,
}

serde_checked!(GenerateSettings: GenerateSettingsForm, GenerateSettings::validate);
