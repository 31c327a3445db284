//! The tables of a scene file, as plain data. Lengths are metres and angles are degrees.
//!
//! Every field has the name of its key. Start from `default()` or `new`, and set the rest.

mod graph;
mod ground;
mod rules;
mod up;
mod value;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use graph::{Agent, Edge, Graph, Patterns, Polyline, Waypoints};
pub use ground::{Accuracy, Paint, Regions, Solid, Terrain};
pub use rules::{Gate, Link, Profile};
pub use up::Up;
pub use value::{CellSize, Point, Scale};

/// What a scene file says. [`SceneFile`](crate::SceneFile) reads one, and makes a world of it.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Scene {
    /// The axis that points up in the scene's points and boxes.
    #[serde(skip_serializing_if = "is_default")]
    pub up: Up,
    /// The open ground, if there is any.
    pub terrain: Option<Terrain>,
    /// How the world is cut into regions.
    #[serde(skip_serializing_if = "is_default")]
    pub regions: Regions,
    /// What a metre of each area costs. Plain ground costs 1.
    #[serde(skip_serializing_if = "is_default")]
    pub areas: BTreeMap<String, f64>,
    /// The kinds of agent, by name. Requests that name none use `default`.
    #[serde(skip_serializing_if = "is_default")]
    pub profiles: BTreeMap<String, Profile>,
    /// Where the areas are. A later entry wins.
    #[serde(skip_serializing_if = "is_default")]
    pub paint: Vec<Paint>,
    /// Boxes that block the terrain.
    #[serde(skip_serializing_if = "is_default")]
    pub occluders: Vec<Solid>,
    /// Buildings, bridges, tunnels and roads.
    #[serde(skip_serializing_if = "is_default")]
    pub graphs: Vec<Graph>,
    /// Offmesh connections.
    #[serde(skip_serializing_if = "is_default")]
    pub links: Vec<Link>,
    /// The gates that start shut, or have a key.
    #[serde(skip_serializing_if = "is_default")]
    pub gates: BTreeMap<String, Gate>,
    /// Graphs that are baked once, and placed by [`Graph::building`].
    #[serde(skip_serializing_if = "is_default")]
    pub buildings: BTreeMap<String, Graph>,
}

impl Scene {
    /// The text of a scene file, without the keys that have their default.
    pub fn to_toml(&self) -> String {
        toml::to_string(self).expect("a scene holds only what TOML can")
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
