//! A crowd on one level, against DetourCrowd with its best avoidance.

use glam::Vec3;
use wayfold_agent::{Crowd, Follower, Gait, State};

use crate::Outcome;
use crate::in_world::world_of;
use crate::level::Level;
use crate::measure::{SNAP, timed};
use crate::peer::Peer;

const MOST_AGENTS: usize = 1000;
const SECONDS: f32 = 20.0;

/// How far apart the agents start, and their goals lie, in radii. A small level has room for fewer.
const SPACING: f32 = 4.0;

/// Prints what a step at 30 Hz costs each side, with its plans, and how many arrive.
pub(crate) fn print(level: &Level, peer: &Peer) -> Outcome {
    let (world, radius) = (world_of(level, &level.geometry()?)?, level.agent.radius);
    peer.bake(level)?;
    let mut errands = Vec::<[Vec3; 2]>::new();
    for (pair, route) in peer.pairs(8 * MOST_AGENTS)?.into_iter().zip(peer.routes(1, SNAP)?) {
        let is_apart =
            |other: &[Vec3; 2]| (0..2).all(|end| other[end].distance(pair[end]) > SPACING * radius);
        if errands.len() < MOST_AGENTS && route.corners().is_some() && errands.iter().all(is_apart)
        {
            errands.push(pair);
        }
    }
    let (speed, mut crowd) = (3.5 * radius, Crowd::new());
    let theirs = peer.crowd(&errands, speed, SECONDS)?;
    for &[from, to] in &errands {
        let mut follower = Follower::new(from, Gait::new(speed))?;
        follower.set_goal(to)?;
        crowd.add(follower);
    }
    let (outcome, us) =
        timed(|| (0..theirs.steps).try_for_each(|_| crowd.step(&world, 1.0 / 30.0)));
    outcome?;
    let (ms, arrived) = (
        us / 1e3 / theirs.steps as f64,
        crowd.iter().filter(|(_, it)| it.state() == State::Arrived).count(),
    );
    println!(
        "{}, {} agents: a step takes {ms:.3} ms against {:.3}, a ratio of {:.2}; {arrived} arrive against {}",
        level.name,
        errands.len(),
        theirs.step_ms,
        ms / theirs.step_ms,
        theirs.arrived
    );
    Ok(())
}
