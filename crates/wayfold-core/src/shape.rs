//! Boxes, and where things are put.

use glam::{Quat, Vec3};

use crate::{Body, InvalidValue, check};

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The least corner.
    pub min: Vec3,
    /// The greatest corner.
    pub max: Vec3,
}

impl Bounds {
    /// Bounds that hold nothing, and leave any others unchanged in a union.
    pub const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    /// The smallest bounds that hold all the points.
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        points
            .into_iter()
            .fold(Self::EMPTY, |all, point| all.union(Self { min: point, max: point }))
    }

    /// The smallest bounds that hold both.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// These bounds, moved outward by `margin` on every side.
    #[must_use]
    pub fn grown(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// Whether they hold no point at all.
    pub fn is_empty(&self) -> bool {
        !self.min.cmple(self.max).all()
    }

    /// The length of each side.
    pub fn size(&self) -> Vec3 {
        (self.max - self.min).max(Vec3::ZERO)
    }

    /// Whether `point` is inside or on the surface.
    pub fn contains(&self, point: Vec3) -> bool {
        self.min.cmple(point).all() && point.cmple(self.max).all()
    }

    /// Whether the two share a point.
    pub fn intersects(&self, other: &Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    /// The corners. Bits 0, 1 and 2 of an index choose the greater x, y and z.
    pub fn corners(&self) -> [Vec3; 8] {
        std::array::from_fn(|i| {
            Vec3::select([i & 1 != 0, i & 2 != 0, i & 4 != 0].into(), self.max, self.min)
        })
    }
}

/// A solid box, turned any way: an occluder, a wall, a floor or a ramp.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct OrientedBox {
    /// The middle of the box.
    pub center: Vec3,
    /// The whole length of each side, before it is turned.
    pub size: Vec3,
    /// How it is turned about its center.
    pub rotation: Quat,
}

impl OrientedBox {
    /// The six faces as indices into [`Self::corners`], anticlockwise seen from outside.
    pub const FACES: [[usize; 4]; 6] =
        [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];

    /// A box with its sides along the axes.
    pub fn new(center: impl Into<Vec3>, size: impl Into<Vec3>) -> Self {
        Self { center: center.into(), size: size.into(), rotation: Quat::IDENTITY }
    }

    /// Turns the box about the vertical. A yaw of 90 degrees takes +z to +x.
    #[must_use]
    pub fn with_yaw(self, degrees: f32) -> Self {
        self.with_rotation(yaw_rotation(degrees))
    }

    /// Sets [`rotation`](Self::rotation).
    #[must_use]
    pub fn with_rotation(self, rotation: Quat) -> Self {
        Self { rotation, ..self }
    }

    /// The corners, in the order of [`Bounds::corners`].
    pub fn corners(&self) -> [Vec3; 8] {
        let local = Bounds { min: -0.5 * self.size, max: 0.5 * self.size };
        local.corners().map(|corner| self.center + self.rotation * corner)
    }

    /// The axis-aligned box around it.
    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.corners())
    }

    /// `point` in the frame of the box: from its center, along its sides.
    pub fn to_local(&self, point: Vec3) -> Vec3 {
        self.rotation.conjugate() * (point - self.center)
    }

    /// The fractions of the way from `from` to `to` at which their line enters and leaves the
    /// box, or `None` if the segment misses it or only grazes it. The first is negative if `from`
    /// is inside.
    pub fn clip_segment(&self, from: Vec3, to: Vec3) -> Option<(f32, f32)> {
        let (from, half) = (self.to_local(from), 0.5 * self.size);
        let along = self.to_local(to) - from;
        let (mut enter, mut leave) = (f32::NEG_INFINITY, f32::INFINITY);
        for axis in 0..3 {
            if along[axis] != 0.0 {
                let [a, b] =
                    [-half[axis], half[axis]].map(|side| (side - from[axis]) / along[axis]);
                enter = enter.max(a.min(b));
                leave = leave.min(a.max(b));
            } else if from[axis].abs() >= half[axis] {
                return None;
            }
        }
        (enter <= leave && enter < 1.0 && leave > 0.0).then_some((enter, leave))
    }

    /// The box that the base of `body` is inside whenever the body overlaps this one by more than a
    /// millimetre of height: growing the box by the body shrinks the body to a point.
    #[must_use]
    pub fn grown_by(&self, Body { radius, height }: Body) -> Self {
        let up = (self.rotation.conjugate() * Vec3::Y).abs();
        let size = self.size + up * (height - 2e-3) + (1.0 - up) * 2.0 * radius;
        Self { center: self.center - Vec3::Y * (0.5 * height), size, ..*self }
    }

    /// Checks that the box is somewhere, and has some size.
    pub fn validate(&self) -> Result<(), InvalidValue> {
        check::point("center", self.center)?;
        check::point("size", self.size)?;
        check::that(self.size.min_element() > 0.0, "size", self.size, "above 0 on every side")?;
        let rotation = self.rotation;
        check::that(rotation.is_normalized(), "rotation", rotation, "a finite turn of unit length")
    }
}

/// Where a copy of a building stands: turned about the vertical, then moved.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    pub(crate) position: Vec3,
    pub(crate) rotation: Quat,
}

impl Placement {
    /// Leaves everything where it is.
    pub const IDENTITY: Self = Self { position: Vec3::ZERO, rotation: Quat::IDENTITY };

    /// Puts the building's origin at `position`.
    pub fn at(position: impl Into<Vec3>) -> Self {
        Self { position: position.into(), ..Self::IDENTITY }
    }

    /// Turns the building about its origin. A yaw of 90 degrees takes +z to +x.
    #[must_use]
    pub fn with_yaw(self, degrees: f32) -> Self {
        Self { rotation: yaw_rotation(degrees), ..self }
    }

    /// A point of the building, in the world.
    #[inline]
    pub fn to_world(&self, point: Vec3) -> Vec3 {
        self.position + Self::turn(self.rotation, point)
    }

    /// A point of the world, in the building.
    #[inline]
    pub fn to_local(&self, point: Vec3) -> Vec3 {
        Self::turn(self.rotation.conjugate(), point - self.position)
    }

    /// A direction of the building, in the world.
    pub fn direction_to_world(&self, direction: Vec3) -> Vec3 {
        Self::turn(self.rotation, direction)
    }

    /// This placement followed by `next`.
    #[must_use]
    pub fn then(self, next: Self) -> Self {
        Self { position: next.to_world(self.position), rotation: next.rotation * self.rotation }
    }

    /// A box of the building, in the world.
    pub fn box_to_world(&self, solid: &OrientedBox) -> OrientedBox {
        let rotation = self.rotation * solid.rotation;
        OrientedBox { center: self.to_world(solid.center), size: solid.size, rotation }
    }

    /// A box of the world, in the placed frame.
    pub fn box_to_local(&self, solid: &OrientedBox) -> OrientedBox {
        OrientedBox {
            center: self.to_local(solid.center),
            rotation: self.rotation.conjugate() * solid.rotation,
            ..*solid
        }
    }

    /// Checks that the position and the yaw are numbers.
    pub fn validate(&self) -> Result<(), InvalidValue> {
        check::point("position", self.position)?;
        check::that(self.rotation.is_finite(), "yaw", f32::NAN, "a finite number")
    }

    /// Heights pass through untouched, so that a level floor stays level to the last bit.
    #[inline]
    fn turn(rotation: Quat, point: Vec3) -> Vec3 {
        (rotation * point.with_y(0.0)).with_y(point.y)
    }

    /// Checks one that was read, and so may have a rotation that no yaw gives.
    pub(crate) fn check_read(&self) -> Result<(), InvalidValue> {
        let turn = self.rotation;
        let is_yaw = turn.is_normalized() && turn.x == 0.0 && turn.z == 0.0;
        check::that(is_yaw, "a placement's rotation", turn, "a turn about the vertical")?;
        self.validate()
    }
}

crate::store_fields!(Placement { position, rotation }, Placement::check_read);

/// Worked out in `f64` and rounded once, so that no platform's `sin` shows in the result.
fn yaw_rotation(degrees: f32) -> Quat {
    let (sin, cos) = (0.5 * f64::from(degrees)).to_radians().sin_cos();
    Quat::from_xyzw(0.0, sin as f32, 0.0, cos as f32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn faces_look_outward() {
        let corners = OrientedBox::new(Vec3::ZERO, Vec3::ONE).corners();
        for face in OrientedBox::FACES {
            let [a, b, c, _] = face.map(|corner| corners[corner]);
            assert!((b - a).cross(c - a).dot(a) > 0.0, "{face:?}");
        }
    }

    #[test]
    fn a_segment_is_clipped_to_a_turned_box() {
        let wall = OrientedBox::new([2.0, 0.0, 0.0], [4.0, 2.0, 1.0]).with_yaw(90.0);
        let (enter, leave) = wall.clip_segment(Vec3::ZERO, Vec3::X * 4.0).unwrap();
        assert!((enter - 0.375).abs() < 1e-6 && (leave - 0.625).abs() < 1e-6);
        assert_eq!(wall.clip_segment(Vec3::ZERO, Vec3::X), None);
    }

    #[test]
    fn a_placement_turns_and_then_moves() {
        let placement = Placement::at([10.0, 1.0, 0.0]).with_yaw(90.0);
        let there = placement.to_world(Vec3::Z);
        assert!(there.abs_diff_eq(Vec3::new(11.0, 1.0, 0.0), 1e-6));
        assert!(placement.to_local(there).abs_diff_eq(Vec3::Z, 1e-6));
    }
}
