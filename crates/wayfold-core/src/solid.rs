//! The shape of whatever stops a body.

use std::fmt::Debug;

use glam::Vec3;

use crate::{Bounds, OrientedBox};

/// Boxes and triangles in the world's frame, such as a building's. It must always give the same.
pub trait Solid: Debug + Send + Sync {
    /// Its boxes.
    fn boxes(&self) -> Box<dyn Iterator<Item = OrientedBox> + '_>;

    /// Its triangles, anticlockwise seen from outside.
    fn triangles(&self) -> Box<dyn Iterator<Item = [Vec3; 3]> + '_>;

    /// A box around all of both. Nothing outside it blocks a cell.
    fn bounds(&self) -> Bounds {
        let corners = self.boxes().flat_map(|solid| solid.corners());
        Bounds::around(corners.chain(self.triangles().flatten()))
    }

    /// A solid that has all of this one that lies over or under `bounds`, if that is quicker to go through. One whose
    /// faces are streamed then needs only the sectors there.
    fn near(&self, _bounds: Bounds) -> Option<Box<dyn Solid + '_>> {
        None
    }
}

impl Solid for OrientedBox {
    fn boxes(&self) -> Box<dyn Iterator<Item = OrientedBox> + '_> {
        Box::new(std::iter::once(*self))
    }

    fn triangles(&self) -> Box<dyn Iterator<Item = [Vec3; 3]> + '_> {
        Box::new(std::iter::empty())
    }
}

impl Solid for Vec<[Vec3; 3]> {
    fn boxes(&self) -> Box<dyn Iterator<Item = OrientedBox> + '_> {
        Box::new(std::iter::empty())
    }

    fn triangles(&self) -> Box<dyn Iterator<Item = [Vec3; 3]> + '_> {
        Box::new(self.iter().copied())
    }
}
