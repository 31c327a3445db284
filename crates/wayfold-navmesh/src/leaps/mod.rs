//! Drops and jumps: one-way connections between the edges of a layer.
//!
//! From points along each edge of the navmesh, the layer is asked for a place to land straight
//! ahead. A caster then says whether the body has room on the way there.

mod sizes;

use glam::{Vec3, Vec3Swizzles};
use wayfold_core::internal::check;
use wayfold_core::{Body, Caster, InvalidValue, LinkKind};

use crate::layer::Layer;
use crate::leap::Leap;

/// How far apart landings are tried, in metres.
const STRIDE: f32 = 0.1;

/// How much farther than its width an agent may go out before it drops, in metres. That clears the
/// skirting of a wall, or a roof's gutter.
const OVERSHOOT: f32 = 0.35;

/// The straight pieces that stand for the arc of a jump.
const ARC_PIECES: u8 = 4;

/// How much smaller a body is cast, in metres, so that a touch does not count.
const TOUCH: f32 = 0.01;

/// The widest gap that may be asked for, in metres.
const MAX_JUMP: f32 = 100.0;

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
        settings.validate()?;
        let finder = Finder { layer: self, solids, settings };
        let mut leaps = Vec::new();
        for [a, b] in self.edges() {
            let (along, length) = (b - a).xz().normalize_and_length();
            let outward = Vec3::new(along.y, 0.0, -along.x);
            // A stub of an edge gives no direction to leap in.
            let count = if length < STRIDE { 0 } else { (length / settings.spacing) as u32 + 1 };
            for at in 0..count {
                let point = a.lerp(b, (at as f32 + 0.5) / count as f32);
                if let Some(from) = self.under(point - outward * TOUCH) {
                    let drop = finder.drop(from.point, outward);
                    leaps.extend(drop.into_iter().chain(finder.jump(from.point, outward)));
                }
            }
        }
        Ok(leaps)
    }
}

struct Finder<'a> {
    layer: &'a Layer,
    solids: &'a dyn Caster,
    settings: &'a LeapSettings,
}

impl Finder<'_> {
    fn step(&self) -> f32 {
        self.layer.agent.step as f32
    }

    /// The floors ahead that are not too far down, from one body's width out to `farthest` more.
    fn landings(&self, from: Vec3, outward: Vec3, farthest: f32) -> impl Iterator<Item = Vec3> {
        let nearest = 2.0 * (self.layer.profile().radius + 2.0 * TOUCH);
        let lowest = from.y - self.settings.max_drop.max(self.step()) - TOUCH;
        let count = (farthest / STRIDE).ceil().max(1.0) as u32;
        let ahead = (0..=count).map(move |at| nearest + farthest * at as f32 / count as f32);
        let floors = ahead.filter_map(move |distance| self.layer.under(from + outward * distance));
        floors.map(|place| place.point).filter(move |point| point.y >= lowest)
    }

    fn drop(&self, from: Vec3, outward: Vec3) -> Option<Leap> {
        let to = self.landings(from, outward, OVERSHOOT).find(|to| to.y < from.y - self.step())?;
        let leap = Leap { kind: LinkKind::Drop, from, to };
        self.has_room(&[from, to.with_y(from.y), to]).then_some(leap)
    }

    fn jump(&self, from: Vec3, outward: Vec3) -> Option<Leap> {
        let is_over_gap = |to: &Vec3| {
            let middle = from.midpoint(*to);
            let [top, bottom] = [from.y + self.step(), to.y.min(from.y) - self.step()];
            self.solids.ray(middle.with_y(top), middle.with_y(bottom)).is_none()
        };
        let farthest = Some(self.settings.max_jump).filter(|&gap| gap > 0.0)?;
        let to = self.landings(from, outward, farthest).find(is_over_gap)?;
        let length = from.xz().distance(to.xz());
        let arc = (0..=ARC_PIECES).map(|at| f32::from(at) / f32::from(ARC_PIECES)).map(|share| {
            from.lerp(to, share).with_y(from.y.max(to.y) + length * share * (1.0 - share))
        });
        let way: Vec<Vec3> = std::iter::once(from).chain(arc).chain([to]).collect();
        self.has_room(&way).then_some(Leap { kind: LinkKind::Jump, from, to })
    }

    /// Whether the body, from a step above its feet, touches no solid and no obstacle along a line.
    fn has_room(&self, way: &[Vec3]) -> bool {
        let (agent, lift) = (&self.layer.agent, Vec3::Y * self.step());
        let radius = (agent.radius as f32 - TOUCH).max(TOUCH);
        let body = Body::new(radius, (agent.height - agent.step) as f32 - TOUCH);
        way.windows(2).map(|leg| (leg[0] + lift, leg[1] + lift)).all(|(from, to)| {
            self.solids.sweep(body, from, to).is_none()
                && !self.layer.obstacles().any(|(_, obstacle)| obstacle.blocks(body, from, to))
        })
    }
}
