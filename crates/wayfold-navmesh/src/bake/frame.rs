//! From a bake's own frame to the world's, and back.

use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};
use wayfold_core::Placement;

use crate::plan::Rect;

/// A placement in `f64`, which keeps the faces of a far building flat.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub(super) origin: DVec3,
    turn: DVec2,
}

impl Frame {
    pub(super) fn of(placement: Placement) -> Self {
        let turn = placement.direction_to_world(Vec3::X).xz().as_dvec2().normalize();
        Self { origin: placement.to_world(Vec3::ZERO).as_dvec3(), turn }
    }

    pub(super) fn turned(self, point: DVec3) -> DVec3 {
        self.turn.rotate(point.xz()).extend(point.y).xzy()
    }

    pub(super) fn to_world(self, site: DVec2) -> DVec2 {
        self.turn.rotate(site) + self.origin.xz()
    }

    /// The rectangle of the world around one of the bake.
    pub(super) fn rect_to_world(self, rect: Rect) -> Rect {
        Rect::around(rect.corners().map(|at| self.to_world(at)))
    }

    /// The rectangle of the bake around one of the world.
    pub(super) fn rect_to_local(self, rect: Rect) -> Rect {
        let back = self.turn.with_y(-self.turn.y);
        Rect::around(rect.corners().map(|at| back.rotate(at - self.origin.xz())))
    }

    /// Whether a rectangle of the bake may meet one of the world.
    pub(super) fn may_meet(self, local: Rect, rect: Rect) -> bool {
        self.rect_to_world(local).grown(1e-6).meets(&rect)
    }
}
