//! What huge worlds use: compact accuracy, tables under a cap, and levels.

mod cap;
mod compact;
mod levels;

use wayfold_query::core::{Random, Vec3};
use wayfold_query::{Accuracy, Agent, Request};
use wayfold_scenes::{Sketch, random_sketch};

/// A random world with any spacing.
fn compact_sketch(random: &mut Random) -> Sketch {
    let spacing = [2, 3, 4, 8, 8, 13, 32][random.below(7)];
    Sketch { accuracy: Accuracy::compact(spacing), ..random_sketch(random) }
}

/// From one node to another, with every node on the way.
fn between(from: Vec3, to: Vec3, agent: &Agent) -> Request {
    Request::new(from, to).with_smooth(false).with_snap(0.0).with_agent(agent.clone())
}
