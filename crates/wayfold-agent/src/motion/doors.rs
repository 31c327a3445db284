//! Doors that stand on the ground. A follower walks through one as over any ground, beside others and
//! back again if it is pushed, and only tells the game when it gets there and when it is through.

use glam::Vec3Swizzles;
use wayfold_core::LinkKind;

use super::Motion;
use crate::Event;
use crate::ground::Ground;
use crate::path::SegmentKind;

/// A follower that has passed a door's end by another way is through when it is this many metres off.
const CLEAR: f64 = 2.5;

/// One that is off its path has come to a door when it is this many metres before the start.
const PORCH: f64 = 0.2;

/// One that has made no progress in a door for this many seconds may be given another path.
const HELD_AFTER: f32 = 1.0;

impl Motion {
    /// Turns each door link ahead that can be walked through into ground.
    pub(crate) fn mark_doors(&mut self, ground: &mut impl Ground) {
        for at in self.path.next + 1..self.path.corners.len() {
            if let SegmentKind::Link(link, LinkKind::Door) = self.path.corners[at].kind
                && let Some(graph) = self.path.graph(at - 1).or(self.path.graph(at + 1))
                && let [from, to] = self.path.segment(at)
                && ground.is_exact(Some(graph))
                && ground.can_walk(Some(graph), from.as_vec3(), to.as_vec3())
            {
                self.path.corners[at].kind = SegmentKind::Door(link, graph);
            }
        }
        self.path.first_door = self.first_door().map(|at| self.path.corners[at - 1].along);
    }

    /// The segment of the first door that the follower is not through.
    pub(crate) fn first_door(&self) -> Option<usize> {
        self.path
            .corners
            .iter()
            .skip(1)
            .position(|corner| matches!(corner.kind, SegmentKind::Door(..)))
            .map(|at| at + 1)
    }

    /// The first corner from which an edit may block the path: the start of the follower's segment, or of a door
    /// whose leaf it has yet to pass. A link that it is on is finished whatever happens, and so is a door
    /// that it is through the leaf of, though with every step checked.
    pub(crate) fn first_corner_at_risk(&mut self) -> usize {
        let own = self.path.next.saturating_sub(usize::from(self.on_link.is_none()));
        let Some(door) = self.first_door().filter(|&door| door <= self.path.next) else {
            return own;
        };
        let [from, to] = self.path.segment(door);
        if (self.position - from.midpoint(to)).xz().dot((to - from).xz()) <= 0.0 {
            return door - 1;
        }
        if !self.is_off_path() {
            self.leave_path();
        }
        own.max(door)
    }

    /// Whether the follower must finish a link or a door before it takes another path.
    pub(crate) fn is_committed(&self) -> bool {
        self.on_link.is_some() || self.passing.is_some() && self.progress.stalled_for < HELD_AFTER
    }

    /// Sends the events of the doors that the follower has come to, or is through.
    pub(super) fn announce_doors(&mut self) {
        while self.path.first_door.is_some_and(|start| {
            self.passing.is_some() || start < self.path.corners[self.path.next].along
        }) && let Some(at) = self.first_door()
            && let SegmentKind::Door(link, graph) = self.path.corners[at].kind
        {
            let [from, to] = self.path.segment(at);
            let past_start = (self.position - from).xz().dot((to - from).xz().normalize_or_zero());
            if self.passing.is_none() && self.is_off_path() && past_start < -PORCH {
                return;
            }
            if self.passing.replace(link).is_none() {
                self.events.push(Event::LinkReached {
                    link,
                    kind: LinkKind::Door,
                    from: from.as_vec3(),
                    to: to.as_vec3(),
                });
            }
            let is_beyond = (self.position - to).xz().dot((to - from).xz()) >= -1e-6;
            if !(is_beyond
                || self.path.next > at
                    && (!self.is_off_path() || self.position.distance(to) > CLEAR))
            {
                return;
            }
            self.leave_door();
            self.path.corners[at].kind = SegmentKind::Walk(Some(graph));
            self.path.first_door = self.first_door().map(|at| self.path.corners[at - 1].along);
        }
    }

    pub(super) fn leave_door(&mut self) {
        self.events
            .extend(self.passing.take().map(|link| Event::LinkLeft { link, kind: LinkKind::Door }));
    }
}
