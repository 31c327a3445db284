//! Off-mesh links: approaching one, entering it, and leaving it.
//!
//! A door here is a link that pierces a wall, and is walked on its line alone. Most are [ground](super::doors).

use glam::{DVec3, Vec3Swizzles};

use super::{CORNER_TOLERANCE, Motion, Progress};
use crate::Event;
use crate::path::{Path, SegmentKind};

/// A follower within this many metres of a link's start still counts as there. A body under physics
/// never stands on the exact point.
const ENTRY_TOLERANCE: f64 = 0.5;

/// Who moves a follower over the link that it is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LinkControl {
    /// The follower crosses by itself.
    Follower,
    /// The link was handed over to the game, which `has_moved` the follower if it has set its
    /// position since.
    Game { has_moved: bool },
    /// The game has handed the follower back. It leaves the link when the next step begins.
    Finished,
}

impl Motion {
    /// The corner at which the next link starts, and the metres to it, if that is within `range`.
    pub(crate) fn link_ahead(&self, range: f32) -> Option<(usize, f32)> {
        let stop = self.path.next_stop(self.position, range).filter(|_| self.on_link.is_none());
        stop.filter(|&(start, distance)| distance <= range && self.path.link_after(start).is_some())
    }

    /// Whether the follower is within `range` metres of where it left its last link. It cannot back
    /// away over that link.
    pub(crate) fn is_near_link_exit(&self, range: f32) -> bool {
        let Path { corners, link_exit, .. } = &self.path;
        *link_exit > 0 && corners[*link_exit].point.distance(self.position) < range.into()
    }

    /// The point to steer toward if the follower is in a door but off the link's line. Only that
    /// line is sure to be clear of the jambs.
    pub(super) fn door_line_target(&self) -> Option<DVec3> {
        let on_line = |ahead| self.path.project_ahead(self.path.next, self.position, ahead);
        let is_off = || on_line(0.0).xz().distance(self.position.xz()) > CORNER_TOLERANCE.into();
        (self.is_in_door() && is_off()).then(|| on_line(CORNER_TOLERANCE))
    }

    /// Whether the follower stands at the start of a link that is not blocked.
    pub(crate) fn is_at_link(&self) -> bool {
        self.on_link.is_none()
            && self.path.link_after(self.path.next).is_some()
            && self.is_at_next_corner()
    }

    /// Whether the follower is walking through a door by itself.
    pub(crate) fn is_in_door(&self) -> bool {
        self.on_link == Some(LinkControl::Follower) && self.path.is_door(self.path.next)
    }

    /// Enters the link that the follower is at, if any. Returns whether the follower moves itself,
    /// which it does unless the game has it.
    pub(crate) fn enter_link(&mut self) -> bool {
        if self.is_at_link()
            && let SegmentKind::Link(link, kind) = self.path.corners[self.path.next + 1].kind
        {
            self.path.next += 1;
            let [from, to] = self.path.segment(self.path.next).map(|end| end.as_vec3());
            self.events.push(Event::LinkReached { link, kind, from, to });
            let control = if self.gait.handover.has(kind) {
                LinkControl::Game { has_moved: false }
            } else {
                LinkControl::Follower
            };
            (self.on_link, self.off_path) = (Some(control), None);
        }
        matches!(self.on_link, None | Some(LinkControl::Follower))
    }

    /// Ends the link, and shrinks its segment to a point so that nothing pushes the follower back
    /// onto it.
    pub(super) fn leave_link(&mut self) {
        let (end, graph) = (self.path.next, self.path.graph(self.path.next + 1));
        let corners = &mut self.path.corners;
        if let SegmentKind::Link(link, kind) = corners[end].kind {
            self.events.push(Event::LinkLeft { link, kind });
        }
        corners[end].kind = SegmentKind::Walk(graph);
        (corners[end - 1].point, corners[end - 1].along) = (corners[end].point, corners[end].along);
        self.path.link_exit = end;
        (self.on_link, self.graph) = (None, graph);
        self.progress = Progress::default();
    }

    /// Takes the follower back from the game. If the game left it at the link's start, it is put at
    /// the far end. Returns false if the game does not have it.
    pub(crate) fn finish_link(&mut self) -> bool {
        let Some(LinkControl::Game { has_moved }) = self.on_link else { return false };
        let [to_start, to_end] =
            self.path.segment(self.path.next).map(|end| end.distance(self.position));
        if !has_moved || to_start <= ENTRY_TOLERANCE.min(to_end) {
            self.position = self.steer_target();
        }
        self.on_link = Some(LinkControl::Finished);
        true
    }
}
