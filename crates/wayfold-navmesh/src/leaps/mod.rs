//! Drops and jumps: one-way connections between the edges of a layer.
//!
//! From points along each edge of the navmesh, the layer is asked for a place to land straight
//! ahead, and from each outer corner for one in a fan of directions. A caster then says whether the body has room on the way there.

mod sizes;

use glam::{Vec3, Vec3Swizzles};
use wayfold_core::internal::{check, lean_map};
use wayfold_core::{Caster, InvalidValue, Limits};

use crate::layer::Layer;
use crate::leap::Leap;
use crate::ledge::{self, Ledge, MAX_JUMP, STRIDE, Surroundings, TOUCH};

/// Jumps from a corner are tried between so many parts of its angle.
const FAN: u8 = 8;

/// The sine of the least turn that makes a corner.
const LEAST_TURN: f32 = 0.5;

/// Which drops and jumps to look for. By default, none.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LeapSettings {
    /// The highest ledge that gets a drop, in metres. A jump may fall as far.
    pub max_drop: f32,
    /// The widest gap that gets a jump, in metres.
    pub max_jump: f32,
    /// The distance between leaps along a long ledge, in metres. 2 by default.
    pub spacing: f32,
}

impl Default for LeapSettings {
    fn default() -> Self {
        Self { max_drop: 0.0, max_jump: 0.0, spacing: 2.0 }
    }
}

impl LeapSettings {
    /// Sets [`max_drop`](Self::max_drop).
    #[must_use]
    pub fn with_drops(self, max_drop: f32) -> Self {
        Self { max_drop, ..self }
    }

    /// Sets [`max_jump`](Self::max_jump).
    #[must_use]
    pub fn with_jumps(self, max_jump: f32) -> Self {
        Self { max_jump, ..self }
    }

    /// Sets [`spacing`](Self::spacing).
    #[must_use]
    pub fn with_spacing(self, spacing: f32) -> Self {
        Self { spacing, ..self }
    }

    fn validate(&self) -> Result<(), InvalidValue> {
        check::not_negative("max_drop", self.max_drop)?;
        let (jump, expected) = (self.max_jump, format_args!("from 0 to {MAX_JUMP} m"));
        check::that((0.0..=MAX_JUMP).contains(&jump), "max_jump", jump, expected)?;
        check::that(
            self.spacing >= STRIDE,
            "spacing",
            self.spacing,
            format_args!("{STRIDE} m or more"),
        )
    }
}

impl Layer {
    /// Finds drops and jumps, to be added to a world as one-way links. A [`Router`](crate::Router)
    /// only walks. The `solids` are the level's geometry, or the game's own physics.
    ///
    /// For a drop, the agent must have room to go out level and then straight down. A jump crosses
    /// a gap in an arc that takes off at 45 degrees, and lands at most a step higher than it starts.
    pub fn leaps(
        &self,
        solids: &dyn Caster,
        settings: &LeapSettings,
    ) -> Result<Vec<Leap>, InvalidValue> {
        Ok(self.leaps_and_ledges(solids, settings)?.0)
    }

    /// The same, and the ledges that are `spacing` apart, from which there may be leaps to other ground.
    fn leaps_and_ledges(
        &self,
        solids: &dyn Caster,
        settings: &LeapSettings,
    ) -> Result<(Vec<Leap>, Vec<Ledge>), InvalidValue> {
        settings.validate()?;
        let around = Surroundings {
            landing: &|point| Some(self.under(point)?.point),
            has_ground: &|[top, bottom]| solids.ray(top, bottom).is_some(),
            solids,
        };
        let (mut leaps, mut ledges) = (Vec::new(), Vec::new());
        let leaps_from = |ledge: Ledge| {
            let is_free = |leap: &Leap| {
                let is_blocked =
                    |(body, from, to)| self.obstacles().any(|(_, it)| it.blocks(body, from, to));
                ledge.has_room(solids, &ledge.out)
                    && !ledge.sweeps(&ledge::way_of(leap)).any(is_blocked)
            };
            ledge.leaps(&around).map(|leap| leap.filter(is_free))
        };
        for edge @ [a, b] in self.edges() {
            let ledge_at = |share| {
                let outward = outward(edge);
                self.ledge(a.lerp(b, share), [outward; 2], 1.0, settings)
            };
            // A stub of an edge gives no direction to leap in.
            let length = a.xz().distance(b.xz());
            let count = if length < STRIDE { 0 } else { (length / settings.spacing) as usize + 1 };
            // Each leap has a stretch of the edge, and takes off as near to its middle as it can.
            let tries = (0.5 * length / count as f32 / STRIDE) as i32;
            for stretch in 0..count {
                let share =
                    |by: i32| (stretch as f32 + 0.5) / count as f32 + by as f32 * STRIDE / length;
                ledges
                    .extend(ledge_at(share(0)).filter(|ledge| ledge.has_room(solids, &ledge.out)));
                let mut found = [None; 2];
                for ledge in (0..=2 * tries)
                    .filter_map(|at| ledge_at(share((at + 1) / 2 * (1 - at % 2 * 2))))
                {
                    let [drop, jump] = leaps_from(ledge);
                    found = [found[0].or(drop), found[1].or(jump)];
                    if found[0].is_some() >= (settings.max_drop > 0.0)
                        && found[1].is_some() >= (settings.max_jump > 0.0)
                    {
                        break;
                    }
                }
                leaps.extend(found.into_iter().flatten());
            }
        }
        let corners = if settings.max_jump > 0.0 { self.outer_corners() } else { Vec::new() };
        for (corner, sides @ [first, second]) in corners {
            let middle = (first + second).normalize();
            let fan = (1..FAN).filter_map(|at| {
                let outward = first.lerp(second, f32::from(at) / f32::from(FAN)).normalize();
                let slant = sides.map(|side| side.dot(outward)).into_iter().fold(0.0, f32::max);
                self.ledge(corner, [outward, middle], slant.max(0.5), settings)
            });
            let fan = Vec::from_iter(fan.filter(|ledge| ledge.has_room(solids, &ledge.out)));
            let length = |leap: &Leap| leap.from.distance(leap.to).to_bits();
            leaps.extend(fan.iter().filter_map(|&ledge| leaps_from(ledge)[1]).min_by_key(length));
            ledges.extend(fan.into_iter().skip(1).step_by(2));
        }
        Ok((leaps, ledges))
    }

    /// Each point at which the edges turn round the floor, with the way out over each of the two.
    fn outer_corners(&self) -> Vec<(Vec3, [Vec3; 2])> {
        let key = |point: Vec3| (point * Vec3::new(20.0, 2.0, 20.0)).round().as_ivec3().to_array();
        let edges = || self.edges().filter(|[a, b]| a.xz().distance(b.xz()) >= STRIDE);
        let starts = lean_map(edges().map(|edge| (key(edge[0]), outward(edge))));
        let corners = edges()
            .filter_map(|edge| Some((edge[1], [outward(edge), *starts.get(&key(edge[1]))?])));
        corners.filter(|(_, [a, b])| a.xz().perp_dot(b.xz()) >= LEAST_TURN).collect()
    }

    /// The ledge at a point of the edges, whether or not there is room to go out. The agent leaps `outward`, whose
    /// cosine to the nearest way straight out is `slant`, and the floor lies against `away`.
    fn ledge(
        &self,
        point: Vec3,
        [outward, away]: [Vec3; 2],
        slant: f32,
        settings: &LeapSettings,
    ) -> Option<Ledge> {
        let (from, agent) = (self.under(point - away * TOUCH)?.point, self.profile());
        Some(Ledge {
            out: [from, from + outward * 2.0 * (agent.radius + 2.0 * TOUCH) / slant],
            size: size_of_agent(agent),
            step: self.agent.step as f32,
            max_drop: settings.max_drop,
            max_jump: settings.max_jump,
        })
    }
}

/// The level way out over an edge.
fn outward([a, b]: [Vec3; 2]) -> Vec3 {
    let along = (b - a).xz().normalize();
    Vec3::new(along.y, 0.0, -along.x)
}

fn size_of_agent(agent: &wayfold_core::Profile) -> Limits {
    Limits::new(2.0 * agent.radius, agent.height, 0.0, 0.0)
}
