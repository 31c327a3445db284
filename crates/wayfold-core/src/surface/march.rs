//! Walking a surface in short strides, knowing only its heights and its walls.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Surface;
use crate::{Probe, Profile};

/// The ground is read this many metres apart.
const STRIDE: f32 = 0.1;
/// A longer line stops after this many strides, which bounds the time of a wild one.
const MOST_STRIDES: u32 = 1 << 20;
/// The stride in which a walk stops is halved this often, to under a millimetre.
const HALVINGS: u32 = 8;

/// The end of each stride along a line: its share of the way, and its x and z.
fn strides([from, to]: [Vec3; 2]) -> impl Iterator<Item = (f32, Vec2)> {
    let count = (from.xz().distance(to.xz()) / STRIDE).ceil().max(1.0);
    let shares = (1..=(count as u32).min(MOST_STRIDES)).map(move |stride| stride as f32 / count);
    shares.map(move |share| (share, from.xz().lerp(to.xz(), share)))
}

/// The ground at `site` for an agent that comes from `feet`, a stride away at most.
fn step(
    surface: &(impl Surface + ?Sized),
    feet: Vec3,
    site: Vec2,
    profile: &Profile,
) -> Option<Vec3> {
    // Rounded up, so that no platform's `tan` shows in a result.
    let grade = (f64::from(profile.max_slope.min(89.0)).to_radians().tan() * 100.0).ceil() / 100.0;
    let most = profile.max_step.max(grade as f32 * feet.xz().distance(site)) + Probe::TOLERANCE;
    // Ground is found below a point, so the point starts as high as the agent can climb.
    surface
        .ground(Vec3::new(site.x, feet.y + most, site.y), 2.0 * most, profile)
        .filter(|ground| ground.y <= feet.y + most)
}

pub(super) fn first_stop(
    surface: &(impl Surface + ?Sized),
    line @ [from, to]: [Vec3; 2],
    profile: &Profile,
) -> Option<Vec3> {
    let start = (from.is_finite() && to.is_finite()).then(|| landing(surface, from, profile));
    let Some(mut feet) = start.flatten() else { return Some(from) };
    let advance = |feet: Vec3, site| {
        step(surface, feet, site, profile).filter(|_| keeps_clear(surface, feet, site, profile))
    };
    for (_, site) in strides(line) {
        let Some(next) = advance(feet, site) else {
            let mut blocked = site;
            for _ in 0..HALVINGS {
                let middle = feet.xz().midpoint(blocked);
                match advance(feet, middle) {
                    Some(next) => feet = next,
                    None => blocked = middle,
                }
            }
            return Some(feet);
        };
        feet = next;
    }
    // The end may be over another storey than the one that the walk has come to.
    let is_there = |end: Vec3| end.distance(feet) <= profile.max_step + Probe::TOLERANCE;
    (!landing(surface, to, profile).is_some_and(is_there)).then_some(feet)
}

/// The ground under an end of a line, which may be a little in the air.
fn landing(surface: &(impl Surface + ?Sized), end: Vec3, profile: &Profile) -> Option<Vec3> {
    surface.ground(end, profile.height, profile)
}

pub(super) fn heights(
    surface: &(impl Surface + ?Sized),
    line: [Vec3; 2],
    profile: &Profile,
    visit: &mut dyn FnMut(f64, f64),
) {
    let Some(mut feet) = landing(surface, line[0], profile) else { return };
    visit(0.0, feet.y.into());
    for (share, site) in strides(line) {
        let Some(next) = step(surface, feet, site, profile) else { return };
        feet = next;
        visit(share.into(), feet.y.into());
    }
}

/// Whether a stride crosses no wall, and comes no nearer to one than the radius, or than it began.
fn keeps_clear(surface: &(impl Surface + ?Sized), feet: Vec3, to: Vec2, profile: &Profile) -> bool {
    let (stride, mut is_clear) = ([feet.xz(), to], true);
    surface.walls_near(feet, profile.radius + STRIDE, profile, &mut |wall| {
        let least = distance(stride[0], wall).min(profile.radius - 0.5 * Probe::TOLERANCE);
        let ends = wall.map(|end| distance(end, stride));
        let gap = distance(to, wall).min(ends[0]).min(ends[1]);
        // Rounding may take a hundredth of a millimetre from a stride that runs along a wall.
        is_clear &= !enters(stride, wall) && gap >= least - 1e-5;
    });
    is_clear
}

pub(super) fn crosses_a_wall(
    surface: &(impl Surface + ?Sized),
    line @ [from, to]: [Vec3; 2],
    profile: &Profile,
) -> bool {
    let ground = |share: f32| surface.ground(from.lerp(to, share), profile.max_step, profile);
    // A ledge has ground on one side only, so a wall is met by leaving the ground and coming back.
    let (mut last, mut has_left) = (ground(0.0), false);
    for (share, site) in strides(line) {
        if let Some(feet) = last {
            let stride = [feet.xz(), site];
            surface.walls_near(feet, STRIDE, profile, &mut |wall| has_left |= enters(stride, wall));
        }
        last = ground(share);
        if has_left && last.is_some() {
            return true;
        }
    }
    false
}

/// How far a point is from the nearest wall, up to `most`.
pub(super) fn room(
    surface: &(impl Surface + ?Sized),
    point: Vec3,
    most: f32,
    profile: &Profile,
) -> f32 {
    let mut least = most;
    surface.walls_near(point, most, profile, &mut |wall| {
        least = least.min(distance(point.xz(), wall));
    });
    least
}

/// Whether a stride passes from a wall's free side, or from the wall itself, to behind it.
fn enters([from, to]: [Vec2; 2], [a, b]: [Vec2; 2]) -> bool {
    let [before, after] = [from, to].map(|end| (b - a).perp_dot(end - a));
    let [left, right] = [a, b].map(|end| (to - from).perp_dot(end - from));
    before >= 0.0 && after < 0.0 && left * right <= 0.0
}

fn distance(point: Vec2, [from, to]: [Vec2; 2]) -> f32 {
    let share = (point - from).dot(to - from) / from.distance_squared(to).max(f32::MIN_POSITIVE);
    point.distance(from.lerp(to, share.clamp(0.0, 1.0)))
}
