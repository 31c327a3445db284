//! The serde forms of the types that are validated when they are read.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use wayfold_core::LinkKinds;
use wayfold_core::internal::serde_checked;
use wayfold_core::internal::serial::{arrays, limit};

use crate::{Gait, Tree};

#[derive(Serialize, Deserialize)]
#[serde(remote = "Gait", default = "Gait::default", deny_unknown_fields)]
struct GaitForm {
    speed: f32,
    #[serde(with = "limit")]
    acceleration: f32,
    arrival: f32,
    #[serde(with = "limit")]
    stray: f32,
    #[serde(with = "limit")]
    patience: f32,
    handover: LinkKinds,
    gives_way: bool,
    #[serde(with = "limit")]
    turn_rate: f32,
}

serde_checked!(Gait: GaitForm, Gait::validate);

#[derive(Serialize, Deserialize)]
#[serde(remote = "Tree", deny_unknown_fields)]
struct TreeForm {
    #[serde(with = "arrays")]
    position: Vec3,
    radius: f32,
    #[serde(default = "default_height")]
    height: f32,
}

fn default_height() -> f32 {
    Tree::new(Vec3::ZERO, 1.0).height
}

serde_checked!(Tree: TreeForm, Tree::validate);
