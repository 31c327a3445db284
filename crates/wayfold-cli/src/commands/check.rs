//! `wayfold check`

use std::io::Write;

use serde::Serialize;
use wayfold_import::ImportError;
use wayfold_protocol::internal::take_agent;
use wayfold_query::{Finding, Problem};

use super::write_json;
use crate::flags::AgentFlags;
use crate::outcome::{Failure, Outcome};
use crate::world::WorldArgs;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub(crate) struct Check {
    #[command(flatten)]
    world: WorldArgs,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    agent: AgentFlags,
}

#[derive(Serialize)]
struct Report<'a> {
    findings: Vec<Entry<'a>>,
}

#[derive(Serialize)]
struct Entry<'a> {
    kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    position: Option<[f32; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    graph: Option<&'a String>,
    message: String,
}

impl Check {
    pub(super) fn run(self, out: &mut impl Write) -> Result<Outcome, Failure> {
        let agent = take_agent(&mut self.agent.fields())?;
        let (findings, gates) = if let Some(baked) = self.world.baked()? {
            (baked.world().check(&agent)?, Vec::new())
        } else {
            let scene = self.world.scene()?;
            let world = self.world.build(&scene, |builder| builder.set_lenient(true))?;
            // The scene says which line names an unused gate.
            let mut findings = world.check(&agent)?;
            findings.retain(|finding| !matches!(finding.problem, Problem::UnusedGate { .. }));
            (findings, scene.unused_gates(&world))
        };
        let is_clean = findings.is_empty() && gates.is_empty();
        if self.json {
            let entries = findings.iter().map(entry).chain(gates.iter().map(unused_gate));
            write_json(out, &Report { findings: entries.collect() })?;
        } else if is_clean {
            writeln!(out, "nothing found")?;
        } else {
            findings.iter().try_for_each(|finding| writeln!(out, "{finding}"))?;
            gates.iter().try_for_each(|complaint| writeln!(out, "{complaint}"))?;
        }
        Ok(Outcome::done_if(is_clean))
    }
}

fn entry(finding: &Finding) -> Entry<'_> {
    let (kind, graph) = match &finding.problem {
        Problem::WaypointInWall { graph, .. } => ("waypoint_in_wall", Some(graph)),
        Problem::LooseLink { .. } => ("loose_link", None),
        Problem::BlockedLink { .. } => ("blocked_link", None),
        Problem::UnlinkedDoor { graph, .. } => ("unlinked_door", Some(graph)),
        Problem::IdleDoor { name, .. } => ("idle_door", Some(name)),
        Problem::CutRoad { graph, .. } => ("cut_road", Some(graph)),
        Problem::NoFloor { graph, .. } => ("no_floor", Some(graph)),
        Problem::UnreachableRoom { graph, .. } => ("unreachable_room", Some(graph)),
        Problem::Trap { graph, .. } => ("trap", Some(graph)),
        Problem::UnusedGate { .. } => ("unused_gate", None),
        _ => ("other", None),
    };
    let position = finding.position.map(Into::into);
    Entry { kind, position, graph, message: finding.problem.to_string() }
}

fn unused_gate(complaint: &ImportError) -> Entry<'_> {
    Entry { kind: "unused_gate", position: None, graph: None, message: complaint.to_string() }
}
