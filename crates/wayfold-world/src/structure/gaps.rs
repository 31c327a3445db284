//! The narrow places between walls, where the grid may be too coarse.
//!
//! Whoever can get from one open space to another at all can do so through the middle of the
//! narrowest places between them, and each of those has a corner on at least one side.

use glam::Vec2;
use hashbrown::HashSet;

use super::ground::{Ground, Source};
use super::plot::Plot;

/// A long wall is also measured across this often, in metres, so that an alley has waypoints
/// within sight of each other.
pub(super) const FLANK_SPACING: f32 = 6.0;
/// A gap may lean toward the wall that it starts on by up to this cosine, as at the wide end of a
/// funnel. Other walls must then keep this share of its half-width from its middle.
const LEAN: f32 = 0.5;
const EMPTY: f32 = 0.85;
/// Walls this near to a point meet there, in metres.
const MEET: f32 = 0.01;

/// The straight line from a wall across to another.
#[derive(Clone, Copy, Debug)]
pub(super) struct Gap {
    pub(super) middle: Vec2,
    /// The unit vector through the gap, either way.
    pub(super) axis: Vec2,
    /// From the middle to the nearest wall.
    pub(super) clearance: f32,
    /// Whether it starts on the side of a wall, and not at a corner.
    pub(super) is_flank: bool,
}

/// The gaps that have one of the structures in `plot` on at least one side and that `is_wanted` by
/// their middles: those at corners first, and the narrowest first.
pub(super) fn find(
    ground: Ground<'_>,
    plot: Plot,
    mut is_wanted: impl FnMut(Vec2) -> bool,
) -> Vec<Gap> {
    let (mut seen, mut gaps) = (HashSet::new(), Vec::new());
    let near = plot.grown(ground.gauge.widest_gap());
    for wall in ground.walls().filter(|wall| wall.source != Source::Shore) {
        let flanks = wall.outline.sides().flat_map(|[from, to]| {
            let parts = (from.distance(to) / FLANK_SPACING).ceil();
            (1..parts as u32).map(move |part| from.lerp(to, part as f32 / parts))
        });
        for start in wall.outline.corners().iter().copied().chain(flanks) {
            if near.contains(start)
                && seen.insert(((start / MEET).round().as_i64vec2(), wall.is_built()))
            {
                gaps.extend(across(ground, start, wall.is_built(), &mut is_wanted));
            }
        }
    }
    gaps.sort_by(|a, b| a.is_flank.cmp(&b.is_flank).then(a.clearance.total_cmp(&b.clearance)));
    gaps
}

fn across(
    ground: Ground<'_>,
    start: Vec2,
    starts_built: bool,
    is_wanted: &mut impl FnMut(Vec2) -> bool,
) -> Vec<Gap> {
    let (widest, along) = (ground.gauge.widest_gap(), ways_along_walls(ground, start));
    let is_free = |out: Vec2| along.iter().all(|way| way.dot(out) <= LEAN * out.length());
    let is_flank = along.iter().any(|a| along.iter().any(|b| a.dot(*b) < -0.999));
    let mut ends: Vec<_> = (ground.walls_near(&[start], widest))
        .map(|wall| (wall.outline.nearest(start) - start, starts_built || wall.is_built()))
        .filter(|&(out, _)| (MEET..widest).contains(&out.length()) && is_free(out))
        .collect();
    ends.sort_by(|a, b| a.0.length_squared().total_cmp(&b.0.length_squared()));

    // Most are ruled out by a nearer end, without a look at the index.
    let (mut nearer, mut gaps) = (Vec::<Vec2>::new(), Vec::new());
    for (out, is_built) in ends {
        let (middle, half) = (start + 0.5 * out, 0.5 * out.length());
        let hides =
            |near: &Vec2| near.distance(0.5 * out) < EMPTY * half || near.distance(out) < MEET;
        if nearer.iter().any(hides) {
            continue;
        }
        nearer.push(out);
        if is_built && half >= ground.gauge.least_radius && is_wanted(middle) {
            let clearance = ground.clearance(middle, half);
            if clearance >= EMPTY * half {
                gaps.push(Gap { middle, axis: out.perp().normalize(), clearance, is_flank });
            }
        }
    }
    gaps
}

/// The directions in which walls run from a point on one.
fn ways_along_walls(ground: Ground<'_>, start: Vec2) -> Vec<Vec2> {
    let walls = ground.walls_near(&[start], MEET).map(|wall| &wall.outline);
    let corners = (walls.filter(|wall| wall.nearest(start).distance(start) < MEET))
        .flat_map(|wall| wall.corners());
    let ways = corners.map(|&corner| corner - start).filter(|way| way.length() > 2.0 * MEET);
    ways.map(Vec2::normalize).collect()
}
