//! The drop and the jump from one point of an edge, onto any ground.

use glam::{Vec3, Vec3Swizzles};
use wayfold_core::{Body, Bounds, Caster, Limits, LinkKind};

use crate::leap::Leap;

/// How far apart ledges and landings are tried, in metres.
pub(crate) const STRIDE: f32 = 0.1;

/// How much smaller a body is cast, in metres, so that a touch does not count.
pub(crate) const TOUCH: f32 = 0.01;

/// The widest gap that may be asked for, in metres.
pub(crate) const MAX_JUMP: f32 = 100.0;

/// How much farther than its width an agent may go out before it drops, in metres. That clears the
/// skirting of a wall, or a roof's gutter.
const OVERSHOOT: f32 = 0.35;

/// The straight pieces that stand for the arc of a jump.
const ARC_PIECES: u8 = 4;

/// A point from which an agent of one size has room to go out over an edge.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ledge {
    /// Where the agent stands, and where its whole body is past the edge.
    pub(crate) out: [Vec3; 2],
    pub(crate) size: Limits,
    pub(crate) step: f32,
    pub(crate) max_drop: f32,
    pub(crate) max_jump: f32,
}

/// What there is to land on, and to run into.
#[expect(missing_debug_implementations, reason = "it holds only closures")]
pub struct Surroundings<'a> {
    /// The highest place to stand that is under a point, or within a step above it.
    pub landing: &'a dyn Fn(Vec3) -> Option<Vec3>,
    /// Whether there is any ground on an upright line, from its top to its bottom.
    pub has_ground: &'a dyn Fn([Vec3; 2]) -> bool,
    /// What the body must not touch.
    pub solids: &'a dyn Caster,
}

impl Ledge {
    /// Where the agent stands.
    pub fn point(&self) -> Vec3 {
        self.out[0]
    }

    /// The size of agent that it is for.
    pub fn size(&self) -> Limits {
        self.size
    }

    /// The highest step of that agent.
    pub fn step(&self) -> f32 {
        self.step
    }

    /// The box in which its leaps land.
    pub fn reach(&self) -> Bounds {
        let farthest = self.ahead(self.max_jump.max(OVERSHOOT)) - Vec3::Y * self.max_drop;
        Bounds::around([self.out[0], farthest]).grown(self.size.width + self.step)
    }

    /// Its drop and its jump, if it has them.
    pub fn leaps(&self, around: &Surroundings<'_>) -> [Option<Leap>; 2] {
        [self.drop(around), self.jump(around)]
    }

    fn ahead(&self, metres: f32) -> Vec3 {
        self.out[1] + (self.out[1] - self.out[0]).normalize_or_zero() * metres
    }

    /// The floors ahead that are not too far down, from just past the edge to `farthest` more.
    fn landings(&self, around: &Surroundings<'_>, farthest: f32) -> impl Iterator<Item = Vec3> {
        let lowest = self.point().y - self.max_drop.max(self.step) - TOUCH;
        let count = (farthest / STRIDE).ceil().max(1.0) as u32;
        let ahead = (0..=count).map(move |at| self.ahead(farthest * at as f32 / count as f32));
        ahead.filter_map(around.landing).filter(move |point| point.y >= lowest)
    }

    fn drop(&self, around: &Surroundings<'_>) -> Option<Leap> {
        let [from, past] = self.out;
        let to = self.landings(around, OVERSHOOT).find(|to| to.y < from.y - self.step)?;
        let leap = Leap { kind: LinkKind::Drop, from, to };
        self.has_room(around.solids, &[past, to.with_y(from.y), to]).then_some(leap)
    }

    fn jump(&self, around: &Surroundings<'_>) -> Option<Leap> {
        let from = self.point();
        let is_over_gap = |to: &Vec3| {
            let heights = [from.y + self.step, to.y.min(from.y) - self.step];
            !(around.has_ground)(heights.map(|height| from.midpoint(*to).with_y(height)))
        };
        let farthest = Some(self.max_jump).filter(|&gap| gap > 0.0)?;
        let leap = Leap {
            kind: LinkKind::Jump,
            from,
            to: self.landings(around, farthest).find(is_over_gap)?,
        };
        self.has_room(around.solids, &way_of(&leap)).then_some(leap)
    }

    /// The agent's body from a step above its feet, and the legs on which that goes along a way.
    pub(crate) fn sweeps(&self, way: &[Vec3]) -> impl Iterator<Item = (Body, Vec3, Vec3)> {
        let (radius, lift) = ((0.5 * self.size.width - TOUCH).max(TOUCH), Vec3::Y * self.step);
        let body = Body::new(radius, self.size.headroom - self.step - TOUCH);
        way.windows(2).map(move |leg| (body, leg[0] + lift, leg[1] + lift))
    }

    pub(crate) fn has_room(&self, solids: &dyn Caster, way: &[Vec3]) -> bool {
        self.sweeps(way).all(|(body, from, to)| solids.sweep(body, from, to).is_none())
    }
}

/// The line that the feet take.
pub(crate) fn way_of(&Leap { kind, from, to }: &Leap) -> Vec<Vec3> {
    if kind == LinkKind::Drop {
        return vec![from, to.with_y(from.y), to];
    }
    let length = from.xz().distance(to.xz());
    let arc = (0..=ARC_PIECES).map(|at| f32::from(at) / f32::from(ARC_PIECES)).map(|share| {
        from.lerp(to, share).with_y(from.y.max(to.y) + length * share * (1.0 - share))
    });
    std::iter::once(from).chain(arc).chain([to]).collect()
}
