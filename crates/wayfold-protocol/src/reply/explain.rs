//! The `cause` in a reply to `explain`.

use serde::Serialize;
use wayfold_query::{Explanation, Obstruction};

use super::Point;

#[derive(Serialize)]
pub(crate) struct Cause {
    kind: &'static str,
    /// For the kind `radius`, the kind of what is too near.
    #[serde(skip_serializing_if = "Option::is_none")]
    near: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    degrees: Option<f32>,
    point: Point,
    message: String,
}

impl Cause {
    pub(crate) fn new(why: Explanation) -> Self {
        let (kind, degrees) = match why.obstruction {
            Obstruction::NoGround => ("no_ground", None),
            Obstruction::Water => ("water", None),
            Obstruction::Slope { degrees, .. } => ("slope", Some(degrees)),
            Obstruction::Area(_) => ("area", None),
            Obstruction::Occluder(_) => ("occluder", None),
            Obstruction::Wall(_) => ("wall", None),
            Obstruction::Obstacle(_) => ("obstacle", None),
            _ => ("other", None),
        };
        let (kind, near) = if why.is_radius { ("radius", Some(kind)) } else { (kind, None) };
        let message = why.to_string();
        Self { kind, near, name: why.name, degrees, point: why.point.into(), message }
    }
}
