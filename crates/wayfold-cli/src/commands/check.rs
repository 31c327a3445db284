//! `wayfold check`

use std::io::Write;
use std::path::PathBuf;

use serde::Serialize;
use wayfold_import::SceneFile;
use wayfold_query::{Finding, Problem};

use super::write_json;
use crate::flags::AgentFlags;
use crate::outcome::{Failure, Outcome};
use crate::protocol::take_agent;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub(crate) struct Check {
    /// A scene, a heightmap or a grid map
    world: PathBuf,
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
    position: [f32; 3],
    #[serde(skip_serializing_if = "Option::is_none")]
    graph: Option<&'a String>,
    message: String,
}

impl Check {
    pub(super) fn run(self, out: &mut impl Write) -> Result<Outcome, Failure> {
        let agent = take_agent(&mut self.agent.fields())?;
        let world =
            SceneFile::read(&self.world)?.build_with(|builder| builder.set_lenient(true))?;
        let findings = world.check(&agent)?;
        if self.json {
            write_json(out, &Report { findings: findings.iter().map(entry).collect() })?;
        } else if findings.is_empty() {
            writeln!(out, "nothing found")?;
        } else {
            findings.iter().try_for_each(|finding| writeln!(out, "{finding}"))?;
        }
        Ok(Outcome::done_if(findings.is_empty()))
    }
}

fn entry(finding: &Finding) -> Entry<'_> {
    let (kind, graph) = match &finding.problem {
        Problem::WaypointInWall { graph, .. } => ("waypoint_in_wall", Some(graph)),
        Problem::LooseLink { .. } => ("loose_link", None),
        Problem::BlockedLink { .. } => ("blocked_link", None),
        Problem::UnreachableRoom { graph, .. } => ("unreachable_room", Some(graph)),
        Problem::Trap { graph, .. } => ("trap", Some(graph)),
        _ => ("other", None),
    };
    Entry { kind, position: finding.position.into(), graph, message: finding.problem.to_string() }
}
