//! Hover: the height at which the game's physics holds a body above the ground or the path.
//!
//! Coming down from there is not movement. If it counted, the follower would spend its speed on a
//! drop that physics undoes at every frame, and would hand the game a velocity that points down.
//! Three cases discount it, each against the height that is known there:
//!
//! | the follower | is compared with | by |
//! |---|---|---|
//! | has a path, and the game has just placed it | the ground | [`Motion::drop_to_ground`] |
//! | comes to a point of its path | that point | [`hover_at_target`] |
//! | has no path, and steps aside | the end of the step | [`without_drop`] |

use glam::{DVec3, Vec3, Vec3Swizzles};
use wayfold_core::GraphId;

use super::Motion;
use crate::ground::Ground;

/// A point within this many metres above or below a surface counts as on it.
pub(super) const MAX_HOVER: f32 = 1.0;

/// The height of a graph's ground at `point`, if that is within [`MAX_HOVER`] of the point.
pub(super) fn ground_within_hover(
    ground: &impl Ground,
    graph: Option<GraphId>,
    point: Vec3,
) -> Option<f32> {
    ground.height(graph, point).filter(|y| (y - point.y).abs() <= MAX_HOVER)
}

impl Motion {
    /// Puts a hovering follower on the ground under its path, unless it is lost or climbing.
    pub(super) fn drop_to_ground(&mut self, ground: &impl Ground) {
        let next = self.path.next;
        if !self.is_lost
            && !self.path.is_climb(next)
            && let Some(y) = ground_within_hover(ground, self.path.graph(next), self.point())
        {
            self.position.y = y.into();
        }
    }
}

/// The rise from `from` to `target`, if nothing but hover keeps a move of `length` from getting
/// there. The target must then be more above or below than beside, by at most `max_hover`.
///
/// Without this, a follower that is held above or below a corner for good would never pass it.
pub(super) fn hover_at_target(
    from: DVec3,
    target: DVec3,
    length: f64,
    max_hover: f64,
) -> Option<f64> {
    let rise = target.y - from.y;
    let is_hover = from.distance(target) > length
        && rise.abs() <= max_hover
        && from.xz().distance(target.xz()) <= length.min(rise.abs());
    is_hover.then_some(rise)
}

/// A move without the part of its descent that is steeper than 45°.
pub(super) fn without_drop(moved: Vec3) -> Vec3 {
    moved.with_y(moved.y.max(-moved.xz().length()))
}
