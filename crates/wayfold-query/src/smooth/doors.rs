//! A way through a door ends a radius to each side of it. A route that starts, ends or meets another door
//! nearer than that would go past the place and turn back, so the way is cut short.

use glam::{Vec3, Vec3Swizzles};
use wayfold_world::Lines;

use super::{Corner, Segment};

pub(super) fn shorten_ways(lines: &Lines<'_>, corners: &mut Vec<Corner>) {
    let is_link = |corner: &Corner| matches!(corner.segment, Segment::Link { .. });
    let mut at = 1;
    while let Some(found) = corners[at..].iter().position(|corner| corner.is_way) {
        let mut way = at + found;
        let first = corners[..way].iter().rposition(is_link).unwrap_or(0);
        let [on, off] = [way - 1, way].map(|at| corners[at].point);
        if let Some((point, share)) = abreast(lines, [on, off], corners[first].point)
            && let Some(walk) = walk(lines, &corners[first..way], [corners[first].point, point])
        {
            corners[way].cost *= 1.0 - share;
            let length = corners.len();
            corners.splice(first + 1..way, walk);
            way = way + corners.len() - length;
        }
        let last = way + corners[way + 1..].iter().take_while(|it| !is_link(it)).count();
        if let Some((point, share)) =
            abreast(lines, [off, corners[way - 1].point], corners[last].point)
            && let Some(walk) = walk(lines, &corners[way..=last], [point, corners[last].point])
        {
            (corners[way].point, corners[way].cost) = (point, corners[way].cost * (1.0 - share));
            corners.splice(way + 1..=last, walk);
        }
        at = way + 1;
    }
}

/// The point of a way that is abreast of a place, and its share of the way, if that is short of the door.
fn abreast(lines: &Lines<'_>, [end, other]: [Vec3; 2], place: Vec3) -> Option<(Vec3, f64)> {
    let along = (other - end).xz();
    let share = (place - end).xz().dot(along) / along.length_squared();
    (0.0 < share && share < 1.0).then_some(())?;
    let point = end.lerp(other, share);
    let point = if point.xz().distance(place.xz()) < 1e-3 { place } else { point };
    Some((lines.end_on_mesh([end, point])?, share.into()))
}

/// The corner of a line that can take the place of the walk through some corners, unless it has no length.
fn walk(lines: &Lines<'_>, replaced: &[Corner], [from, to]: [Vec3; 2]) -> Option<Option<Corner>> {
    let [first, rest @ .., last] = replaced else { return None };
    let steps = || rest.iter().chain([last]);
    steps().all(|corner| corner.is_ground && corner.segment != Segment::Copy).then_some(())?;
    if from.xz() == to.xz() {
        return Some(None);
    }
    let (from, to) =
        (Corner { point: from, ..*first }, Corner { point: to, is_given: true, ..*last });
    let most = Corner::at_most(steps().map(|corner| corner.cost).sum());
    to.by_line_from(&from, lines, first.graph, most, std::iter::empty()).map(Some)
}
