//! Turns a member early and gently, so that it passes those that it would meet.
//!
//! For each neighbour it works out by how much the two would miss each other, and how soon. The most urgent
//! need to each side decides. Those who come toward it are passed on its right, more and more strictly as they
//! are more, and that is what makes lanes.

use glam::Vec2;

use super::Steering;
use crate::crowd::body::{Body, Role};

/// How many seconds ahead a member avoids others.
const HORIZON: f32 = 1.6;

/// The gap that a member likes to leave when it passes another, in metres.
const MARGIN: f32 = 0.1;

/// The least time in which it means to step aside, in seconds.
const STEP_TIME: f32 = 0.4;

/// So many who come toward a member are traffic.
const TRAFFIC: usize = 3;

/// It keeps right of one who comes toward it even if that one is this far to its right, in widths: when the two
/// are alone, and in traffic.
const KEEP_RIGHT: [f32; 2] = [0.3, 2.0];

impl Steering<'_> {
    /// The change to a velocity that clears the neighbours ahead. Nobody beyond `range` metres counts.
    pub(super) fn swerve(&mut self, heading: Vec2, velocity: Vec2, range: f32) -> Vec2 {
        let (own, mut oncoming, mut needs) = (self.own, 0, [Vec2::ZERO; 2]);
        for other in &self.scratch.ahead {
            let body = &self.input.bodies[other.index];
            let (along, closing) = (velocity - body.velocity).normalize_and_length();
            let (ahead, miss, clear) =
                (along.dot(other.offset), along.perp_dot(other.offset), other.radius_sum + MARGIN);
            let is_oncoming = heading.dot(body.heading) < -0.5;
            oncoming += usize::from(is_oncoming);
            let time = (ahead - other.radius_sum).max(0.0) / closing;
            if closing < 0.05
                || ahead <= 0.0
                || time >= HORIZON
                || heading.dot(other.offset) - other.radius_sum > range
            {
                continue;
            }
            let bias = if is_oncoming {
                clear * KEEP_RIGHT[usize::from(own.is_in_traffic || body.is_in_traffic)]
            } else {
                0.01
            };
            let (side, shortfall) =
                if miss < bias { (1.0, clear + miss) } else { (-1.0, clear - miss) };
            let urgency = (2.0 - 2.0 * time / HORIZON).min(1.0) / (time + STEP_TIME);
            let need =
                along.perp() * side * shortfall.max(0.0) * urgency * share(own, body, heading);
            let most = &mut needs[usize::from(side > 0.0)];
            if need.length_squared() > most.length_squared() {
                *most = need;
            }
        }
        self.avoidance.is_in_traffic = oncoming >= TRAFFIC;
        let speed = velocity.length();
        needs[0].clamp_length_max(speed) + needs[1].clamp_length_max(speed)
    }
}

/// How much of the avoiding a member does, from 0 to 1.
fn share(own: &Body, other: &Body, heading: Vec2) -> f32 {
    match other.role {
        Role::Walking | Role::Resting if own.role == Role::Unyielding => 0.0,
        // In its own stream it only fills what room there is, unless it can overtake.
        Role::Walking | Role::Carried
            if heading.dot(other.heading) > 0.3 && other.max_speed >= own.max_speed =>
        {
            0.1
        }
        Role::Walking => 0.7,
        _ => 1.0,
    }
}
