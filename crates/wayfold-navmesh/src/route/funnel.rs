//! The shortest line through a corridor.
//!
//! The funnel is what can be seen from the last corner through all portals so far. Each portal
//! narrows it. When one side would cross the other, the line turns at that other side's end, and a
//! new funnel starts there.

use glam::DVec2;

use super::corridor::Corner;
use crate::layer::Portal;
use crate::plan::nearest_on;

/// A corner that is this near a portal, in metres, is on it. Portals of different patches that end
/// at one point may miss each other by a little less.
pub(super) const TOUCH: f64 = 2e-3;

/// Replaces `corners` with those of the line from one point, through the portals, to another.
pub(super) fn pull(portals: &[Portal], [from, to]: [DVec2; 2], corners: &mut Vec<Corner>) {
    corners.clear();
    corners.push(Corner { point: from, polygon: 0 });
    let mut apex = (from, 0);
    while let Some(corner) = next_turn(portals, apex, to) {
        corners.push(corner);
        apex = (corner.point, corner.polygon + 1);
    }
    corners.push(Corner { point: to, polygon: portals.len() });
}

/// Where the line from a point in the polygon numbered `first` turns, unless it sees the goal.
fn next_turn(portals: &[Portal], (apex, first): (DVec2, usize), goal: DVec2) -> Option<Corner> {
    let is_ahead =
        |portal: &Portal| nearest_on(portal.segment(), apex).distance_squared(apex) > TOUCH * TOUCH;
    let first = first + portals[first..].iter().position(is_ahead)?;
    let ends = portals[first].segment();
    let (mut right, mut left) = ((ends[0] - apex, first), (ends[1] - apex, first));
    let turn = |(side, polygon): (DVec2, usize)| Some(Corner { point: apex + side, polygon });
    for index in first + 1..portals.len() + 1 {
        let ends = portals.get(index).map_or([goal, goal], Portal::segment);
        let (new_right, new_left) = (ends[0] - apex, ends[1] - apex);
        if right.0.perp_dot(new_right) >= 0.0 {
            if left.0.perp_dot(new_right) > 0.0 {
                return turn(left);
            }
            right = (new_right, index);
        }
        if left.0.perp_dot(new_left) <= 0.0 {
            if right.0.perp_dot(new_left) < 0.0 {
                return turn(right);
            }
            left = (new_left, index);
        }
    }
    None
}
