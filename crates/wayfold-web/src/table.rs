//! Baked tables of routes.

use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use wayfold_query::core::InvalidValue;
use wayfold_table::Lookup;

use crate::answer::{RouteView, gate_names};
use crate::input::{PlaceForm, read, read_or_default, with_options};
use crate::output::{Floats, Outcome, to_js};
use crate::request::{AgentForm, read_agent};
use crate::world::World;

#[wasm_bindgen]
#[derive(Debug)]
pub struct Table(wayfold_table::Table);

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct TableForm {
    agent: Option<AgentForm>,
    max_alternatives: Option<usize>,
    max_bytes: Option<u64>,
}

#[derive(Debug, Serialize)]
#[serde(tag = "status", rename_all = "camelCase")]
enum LookupView<'a> {
    Found { route: RouteView, gates: Vec<&'a str> },
    Unreachable,
    Capped,
}

#[wasm_bindgen]
impl Table {
    pub fn bake(world: &World, places: &str, options: Option<String>) -> Outcome<Self> {
        let form: TableForm = read_or_default("options", options)?;
        let places: Vec<PlaceForm> = read("places", places)?;
        let builder = with_options!(wayfold_table::Table::builder(&world.now).places(places), {
            agent: form.agent,
            max_alternatives: form.max_alternatives,
            max_bytes: form.max_bytes,
        });
        Ok(Self(builder.bake()?))
    }

    pub fn load(bytes: &[u8], world: &World, agent: Option<String>) -> Outcome<Self> {
        Ok(Self(wayfold_table::Table::from_bytes(bytes, &world.now, &read_agent(agent)?)?))
    }

    pub fn named(world: &World, name: &str, agent: Option<String>) -> Outcome<Self> {
        Ok(Self(world.as_baked()?.table(name, &read_agent(agent)?)?))
    }

    pub fn save(&self) -> Vec<u8> {
        self.0.to_bytes()
    }

    pub fn places(&self) -> Outcome<JsValue> {
        to_js(&Floats::of_points(&Vec::from_iter(self.0.places())))
    }

    pub fn look_up(&self, world: &World, from: usize, to: usize) -> Outcome<JsValue> {
        let count = self.0.places().len();
        if from.max(to) >= count {
            let expected = format_args!("under {count}");
            return Err(InvalidValue::new("the number of a place", from.max(to), expected).into());
        }
        to_js(&match self.0.look_up(&world.now, from, to)? {
            Lookup::Found(entry) => LookupView::Found {
                route: RouteView::new(&world.now, &entry.route()?)?,
                gates: gate_names(&world.now, entry.gates()),
            },
            Lookup::Unreachable => LookupView::Unreachable,
            Lookup::Capped => LookupView::Capped,
        })
    }
}
