//! The serde forms of the types that have rules.

use serde::{Deserialize, Serialize};
use wayfold_core::internal::serde_checked;
use wayfold_core::{Limits, LinkKind};

use crate::{Link, LinkEnd};

#[derive(Serialize, Deserialize)]
#[serde(remote = "Link", deny_unknown_fields)]
struct LinkForm {
    kind: LinkKind,
    from: LinkEnd,
    to: LinkEnd,
    name: Option<String>,
    cost: Option<f64>,
    #[serde(default)]
    one_way: bool,
    gate: Option<String>,
    #[serde(default)]
    limits: Limits,
    #[serde(default)]
    data: u64,
}

serde_checked!(Link: LinkForm, Link::validate);
