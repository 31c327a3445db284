//! Walking a surface in short strides, knowing only its heights and its walls.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Surface;
use crate::{Probe, Profile};

/// The ground is read this many metres apart.
const STRIDE: f32 = 0.1;
/// A longer line stops after this many strides, which bounds the time of a wild one.
const MOST_STRIDES: u32 = 1 << 20;
/// A wider gap between two grounds is a hole, in metres.
const THICKEST_WALL: f32 = 1.0;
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
    let length = feet.xz().distance(site);
    let most = profile.max_step.max(grade as f32 * length) + Probe::TOLERANCE;
    // Ground is found below a point, so the point starts as high as the agent can climb.
    let ground = surface
        .ground(Vec3::new(site.x, feet.y + most, site.y), 2.0 * most, profile)
        .filter(|ground| ground.y <= feet.y + most)?;
    // A rise of more than a step is a slope only if each half of the stride has its share.
    if (ground.y - feet.y).abs() > profile.max_step + Probe::TOLERANCE && length > STRIDE / 8.0 {
        let middle = step(surface, feet, feet.xz().midpoint(site), profile)?;
        return step(surface, middle, site, profile);
    }
    Some(ground)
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
    // What rounding may take from a stride that runs along a wall. It grows with the coordinates.
    let rounding = 1e-5 + 4.0 * f32::EPSILON * to.abs().max_element();
    surface.walls_near(feet, profile.radius + STRIDE, profile, &mut |wall| {
        let least =
            distance_to_segment(stride[0], wall).min(profile.radius - 0.5 * Probe::TOLERANCE);
        let ends = wall.map(|end| distance_to_segment(end, stride));
        let gap = distance_to_segment(to, wall).min(ends[0]).min(ends[1]);
        is_clear &= !enters(stride, wall) && gap >= least - rounding;
    });
    is_clear
}

pub(super) fn crosses_a_wall(
    surface: &(impl Surface + ?Sized),
    line @ [from, to]: [Vec3; 2],
    profile: &Profile,
) -> bool {
    // A ledge has ground on one side only, so a wall is met by going from the ground in front of it
    // to the ground behind.
    let mut last: Option<Vec3> = None;
    for share in std::iter::once(0.0).chain(strides(line).map(|(share, _)| share)) {
        let Some(ground) = surface.ground(from.lerp(to, share), profile.max_step, profile) else {
            continue;
        };
        let Some(feet) = last.replace(ground) else { continue };
        let (across, mut is_met) = ([feet.xz(), ground.xz()], false);
        if across[0].distance(across[1]) <= THICKEST_WALL + 2.0 * STRIDE {
            surface.walls_near(feet, 2.0 * STRIDE, profile, &mut |it| is_met |= enters(across, it));
        }
        if is_met {
            return true;
        }
    }
    false
}

/// Whether a walk that had to stop at `stop` on its way to `to` did so for a wall, and not a ledge.
pub(super) fn is_at_a_wall(
    surface: &(impl Surface + ?Sized),
    [from, stop, to]: [Vec3; 3],
    profile: &Profile,
) -> bool {
    // The ground behind a listed wall may be farther than the end of the line.
    let behind = if room(surface, stop, STRIDE, profile) < STRIDE {
        stop + (to - from).with_y(0.0).normalize_or_zero() * THICKEST_WALL
    } else {
        stop.move_towards(to.with_y(stop.y), STRIDE)
    };
    surface.obstructs([stop.move_towards(from, STRIDE), behind], profile)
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
        least = least.min(distance_to_segment(point.xz(), wall));
    });
    least
}

/// Whether a stride passes from a wall's free side, or from the wall itself, to behind it.
fn enters([from, to]: [Vec2; 2], [a, b]: [Vec2; 2]) -> bool {
    let [before, after] = [from, to].map(|end| (b - a).perp_dot(end - a));
    let [left, right] = [a, b].map(|end| (to - from).perp_dot(end - from));
    before >= 0.0 && after < 0.0 && left * right <= 0.0
}

/// How far a point is from a segment.
#[inline]
pub fn distance_to_segment(point: Vec2, [from, to]: [Vec2; 2]) -> f32 {
    let share = (point - from).dot(to - from) / from.distance_squared(to).max(f32::MIN_POSITIVE);
    point.distance(from.lerp(to, share.clamp(0.0, 1.0)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::BarrierKind;

    /// Two endless floors side by side, with a gap between them. The second is `rise` higher, and
    /// the whole is turned and moved by `frame`.
    struct Banks {
        gap: [f32; 2],
        rise: f32,
        frame: glam::Affine2,
    }

    impl Banks {
        fn apart(gap: [f32; 2]) -> Self {
            Self { gap, rise: 0.0, frame: glam::Affine2::IDENTITY }
        }

        fn at(&self, x: f32, z: f32) -> Vec3 {
            self.frame.transform_point2(Vec2::new(x, z)).extend(0.0).xzy()
        }
    }

    impl Surface for Banks {
        fn ground(&self, point: Vec3, within: f32, profile: &Profile) -> Option<Vec3> {
            let x = self.frame.inverse().transform_point2(point.xz()).x;
            let y = if x < self.gap[0] { 0.0 } else { (x >= self.gap[1]).then_some(self.rise)? };
            profile.lands_on(y - point.y, within).then(|| point.with_y(y))
        }

        fn walls_near(&self, _: Vec3, _: f32, _: &Profile, visit: &mut dyn FnMut([Vec2; 2])) {
            for (x, z) in [(self.gap[0], 9.0), (self.gap[1], -9.0)] {
                if self.gap[0] < self.gap[1] {
                    visit([self.at(x, -z).xz(), self.at(x, z).xz()]);
                }
            }
        }
    }

    #[test]
    fn a_thin_gap_is_a_wall_and_a_wide_one_a_hole_wherever_the_strides_end() {
        for start in [1.0, 1.03, 1.5] {
            for (far, is_wall) in [(3.2, true), (4.0, true), (11.0, false)] {
                let (banks, profile) = (Banks::apart([3.0, far]), Profile::default());
                let line = [banks.at(start, 1.0), banks.at(far + 1.5, 1.0)];
                assert_eq!(banks.obstructs(line, &profile), is_wall, "{start} to {far}");
                let kind = banks.why_blocked(line, &profile).unwrap().kind;
                assert!(far == 4.0 || (kind == BarrierKind::Wall) == is_wall, "{start} to {far}");
            }
        }
    }

    #[test]
    fn a_walk_along_a_wall_arrives_far_from_the_origin() {
        for distance in [0.0, 100.0, 4000.0] {
            let frame = glam::Affine2::from_angle_translation(0.54, Vec2::splat(distance));
            let banks = Banks { frame, ..Banks::apart([3.0, 3.2]) };
            let line = [banks.at(2.8, -2.0), banks.at(2.8, 3.0)];
            assert_eq!(banks.first_stop(line, &Profile::default()), None, "{distance}");
        }
    }

    #[test]
    fn a_kerb_is_a_step_however_low() {
        let banks = Banks { rise: 0.09, ..Banks::apart([3.0, 3.0]) };
        let line = [banks.at(1.0, 0.0), banks.at(5.0, 0.0).with_y(0.09)];
        let climbs = |step| banks.can_walk(line, &Profile::default().with_max_step(step));
        assert_eq!([0.02, 0.1].map(climbs), [false, true]);
    }
}
