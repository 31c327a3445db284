//! A way off the floor and back onto it.

use glam::Vec3;
use wayfold_core::LinkKind;

/// A drop or a jump. Both ends are places where the layer's agent can stand.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Leap {
    /// [`LinkKind::Drop`] or [`LinkKind::Jump`].
    pub kind: LinkKind,
    /// Where it takes off.
    pub from: Vec3,
    /// Where it lands.
    pub to: Vec3,
}

impl Leap {
    /// A leap from its parts.
    pub const fn new(kind: LinkKind, from: Vec3, to: Vec3) -> Self {
        Self { kind, from, to }
    }

    pub(crate) fn moved(self, to: impl Fn(Vec3) -> Vec3) -> Self {
        Self { from: to(self.from), to: to(self.to), ..self }
    }
}
