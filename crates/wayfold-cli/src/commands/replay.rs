//! A file of requests, run for the picture of what it leaves behind.

use std::fs;
use std::path::Path;

use wayfold_draw::{DebugDraw, Layers, View, draw_crowd, draw_trail};
use wayfold_protocol::State;
use wayfold_protocol::internal::{Admitted, Agents, BadRequest, keep_trails};
use wayfold_query::World;

/// The world and the crowd after the requests of a file, with trails. It stops at a bad one.
pub(super) fn replay(world: World, file: &Path) -> Result<State, BadRequest> {
    let text =
        fs::read(file).map_err(|cause| BadRequest(format!("{}: {cause}", file.display())))?;
    let mut state = State::new(world);
    keep_trails(&mut state);
    let lines = (1..).zip(text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii));
    for (number, line) in lines.filter(|(_, line)| !line.is_empty()) {
        if let Some(error) = Admitted::new(line, &mut state).answer().refusal() {
            return Err(BadRequest(format!("{}, line {number}: {error}", file.display())));
        }
    }
    Ok(state)
}

pub(super) fn draw_agents(canvas: &mut dyn DebugDraw, agents: &Agents, view: &View) {
    for (number, id) in (0..).zip(agents.names.keys()) {
        let runs = agents.trails.iter().filter_map(|trails| trails.get(id)).flatten();
        runs.for_each(|run| draw_trail(canvas, run, number, view));
    }
    draw_crowd(canvas, &agents.crowd, view);
    for (id, name) in agents.names.iter().filter(|_| view.shows(Layers::LABELS)) {
        agents.crowd.get(*id).into_iter().for_each(|it| canvas.label(it.position(), name));
    }
}
