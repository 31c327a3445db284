//! What `wayfold render` draws besides a world and one route: a heat map, alternatives and agents.

use std::io::{self, Write};

use serde_json::json;
use wayfold_draw::{DebugDraw, View, draw_alternatives, draw_field, draw_reach, draw_world};
use wayfold_protocol::internal::{Agents, take_agent, take_places};
use wayfold_query::{Alternatives, Field, FieldRequest, Reach, Request, Status, World};

use super::replay::draw_agents;
use crate::flags::{AgentFlags, Numbers, number, point};
use crate::outcome::{Failure, note};

#[derive(clap::Args)]
#[command(next_help_heading = "Fields and alternatives")]
pub(super) struct OverlayFlags {
    /// Draw the cost to this target as a heat map; give several for the cheapest
    #[arg(long, group = "heat", value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    field: Vec<Numbers>,
    /// Draw the cost from this origin instead
    #[arg(long, group = "heat", value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    reach: Vec<Numbers>,
    /// Leave what costs more than this out of the heat map
    #[arg(long, value_name = "COST", value_parser = number, requires = "heat")]
    max_cost: Option<f64>,
    /// Draw each route that is the best under some state of the gates, up to N [default: 8]
    #[arg(long, value_name = "N", num_args = 0..=1, default_missing_value = "8", requires = "from")]
    alternatives: Option<usize>,
}

#[derive(Default)]
pub(super) struct Overlay {
    field: Option<Field>,
    reach: Option<Reach>,
    pub(super) alternatives: Option<Alternatives>,
    agents: Option<Agents>,
}

impl OverlayFlags {
    pub(super) fn search(
        &self,
        world: &World,
        agent: &AgentFlags,
        route: Option<&Request>,
    ) -> Result<Overlay, Failure> {
        let request = |key, places: &[Numbers]| -> Result<_, Failure> {
            let request = FieldRequest::any(take_places(key, json!(places))?)
                .with_agent(take_agent(&mut agent.fields())?)
                .with_max_cost(self.max_cost.unwrap_or(f64::INFINITY));
            Ok((!places.is_empty()).then_some(request))
        };
        let alternatives = route.zip(self.alternatives);
        Ok(Overlay {
            field: request("field", &self.field)?.map(|it| world.field(&it)).transpose()?,
            reach: request("reach", &self.reach)?.map(|it| world.reach(&it)).transpose()?,
            alternatives: alternatives
                .map(|(it, most)| world.alternatives(it, most))
                .transpose()?,
            agents: None,
        })
    }
}

impl Overlay {
    pub(super) fn with_agents(self, agents: Option<Agents>) -> Self {
        Self { agents, ..self }
    }

    /// Draws the world too, since a heat map takes the place of its ground.
    pub(super) fn draw(
        &self,
        canvas: &mut dyn DebugDraw,
        world: &World,
        view: &View,
    ) -> Result<(), Failure> {
        match (&self.field, &self.reach) {
            (Some(field), _) => draw_field(canvas, field, view)?,
            (_, Some(reach)) => draw_reach(canvas, reach, view)?,
            _ => draw_world(canvas, world, view)?,
        }
        if let Some(alternatives) = &self.alternatives {
            draw_alternatives(canvas, world, alternatives);
        }
        self.agents.iter().for_each(|agents| draw_agents(canvas, agents, view));
        Ok(())
    }

    /// Describes what was found, and says whether all that was asked for was.
    pub(super) fn report(&self, out: &mut impl Write, world: &World) -> io::Result<bool> {
        let is_off_world = self.field.as_ref().is_some_and(Field::is_empty)
            || self.reach.as_ref().is_some_and(Reach::is_empty);
        if is_off_world {
            writeln!(out, "off world: no walkable ground near the heat map's place")?;
        }
        let Some(found) = &self.alternatives else { return Ok(!is_off_world) };
        if found.status != Status::Found {
            writeln!(out, "{}", found.status)?;
        }
        for alternative in &found.routes {
            let gates = alternative.gates.iter().filter_map(|&gate| world.gates().name(gate));
            let gates = gates.collect::<Vec<_>>().join(", ");
            let gates = if gates.is_empty() { "no gate" } else { &gates };
            writeln!(out, "cost {:.2}, through {gates}", alternative.route.cost())?;
        }
        if found.is_capped {
            note("there may be more; give --alternatives a larger number");
        }
        Ok(!is_off_world && found.status == Status::Found)
    }
}
