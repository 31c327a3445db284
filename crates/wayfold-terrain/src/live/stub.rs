//! Testing a stub: the straight line that joins an end to the centre of an open cell.
//!
//! A stub may cross blocked cells, so it is tested against the solids in them. Only rectangles that
//! the game has called free count as free, so the thinnest wall stops it.

use std::task::{Poll, ready};

use glam::DVec2;

use super::layout::{Layout, Line};
use super::scout::{Detail, Scout};

/// Each try at the depth of a position in a solid is this many times deeper than the last.
const DEPTH_GROWTH: f64 = 1.5;
/// A way out of a solid may be this many times longer than the depth, since it is seldom square on.
const EXIT_SLANT: f64 = 1.5;
/// From inside a solid, a gap narrower than this share of a cell may be missed.
const NARROWEST_GAP: f64 = 1.0 / 32.0;

/// Whether a stub enters no solid. It must keep the radius, or as much of it as its ends do. One
/// that starts in a solid must leave it by a near side.
pub(super) fn is_clear(scout: &mut Scout<'_>, [from, to]: Line, radius: f64) -> Poll<bool> {
    if !ready!(scout.is_solid(from)) {
        return keeps_room(scout, [from, to], radius);
    }
    match ready!(exit(scout, [from, to])) {
        Some(exit) => keeps_room(scout, [exit, to], 0.0),
        None => Poll::Ready(false),
    }
}

/// Whether a line keeps as far from solids as the least of the radius and its ends' distances.
fn keeps_room(scout: &mut Scout<'_>, line: Line, radius: f64) -> Poll<bool> {
    let (layout, detail, mut room) = (scout.layout, Detail::Around(line[0]), radius);
    for end in line {
        room = ready!(scout.distance_to_solid(end, room, detail));
    }
    scout.keeps_away(line, (room - layout.slack()).max(layout.rounding()), detail)
}

/// Where a line leaves the solid that it starts in, unless there is a much shorter way out.
fn exit(scout: &mut Scout<'_>, [from, to]: Line) -> Poll<Option<DVec2>> {
    let depth = ready!(depth(scout, from, from.distance(to)));
    let farthest = from.move_towards(to, EXIT_SLANT * depth);
    if ready!(scout.is_solid(farthest)) {
        return Poll::Ready(None);
    }
    let steps = (from.distance(farthest) / narrowest_gap(scout.layout)).ceil() as u32;
    for step in 1..steps {
        let position = from.lerp(farthest, f64::from(step) / f64::from(steps));
        if !ready!(scout.is_solid(position)) {
            return Poll::Ready(Some(position));
        }
    }
    Poll::Ready(Some(farthest))
}

/// About how far a position in a solid is from free space along an axis, or `most` if that is less.
fn depth(scout: &mut Scout<'_>, position: DVec2, most: f64) -> Poll<f64> {
    let gap = narrowest_gap(scout.layout);
    let is_deep = ready!(is_surrounded(scout, position, gap));
    let mut depth = if is_deep { gap } else { 4.0 * scout.layout.finest() };
    while depth < most && ready!(is_surrounded(scout, position, depth)) {
        depth *= DEPTH_GROWTH;
    }
    Poll::Ready(depth.min(most))
}

/// Whether there is no free space at this distance from a position, along either axis.
fn is_surrounded(scout: &mut Scout<'_>, position: DVec2, distance: f64) -> Poll<bool> {
    for side in [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y] {
        let beside = position + distance * side;
        if scout.layout.margin(beside) >= 0.0 && !ready!(scout.is_solid(beside)) {
            return Poll::Ready(false);
        }
    }
    Poll::Ready(true)
}

fn narrowest_gap(layout: &Layout) -> f64 {
    (NARROWEST_GAP * layout.cell.min_element()).max(4.0 * layout.finest())
}
