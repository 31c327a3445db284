//! Where a request starts or ends.

use glam::{Vec2, Vec3};
use wayfold_core::Bounds;
use wayfold_core::internal::store_fields;

/// A point in space, or an x and a z that mean "on the terrain".
///
/// It converts from `[x, y, z]` or a `Vec3`, and from `[x, z]` or a `Vec2`. In a world with no
/// terrain, the second kind is at a height of 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    pub(crate) point: Vec3,
    pub(crate) is_on_terrain: bool,
}

impl Place {
    /// Its coordinates, with a y of 0 if it has no height.
    #[inline]
    pub fn point(&self) -> Vec3 {
        self.point
    }

    /// Whether it has no height of its own.
    pub fn is_on_terrain(&self) -> bool {
        self.is_on_terrain
    }

    /// How far away `point` is: on the level, if this place has no height.
    #[inline]
    pub fn distance(&self, point: Vec3) -> f32 {
        let offset = point - self.point;
        if self.is_on_terrain { offset.with_y(0.0).length() } else { offset.length() }
    }

    /// A box around all that is within `distance`.
    pub fn surroundings(&self, distance: f32) -> Bounds {
        let height = if self.is_on_terrain { f32::MAX } else { distance };
        let half = Vec3::new(distance, height, distance).min(Vec3::splat(1e18));
        Bounds { min: self.point - half, max: self.point + half }
    }
}

impl From<Vec3> for Place {
    fn from(point: Vec3) -> Self {
        Self { point, is_on_terrain: false }
    }
}

impl From<[f32; 3]> for Place {
    fn from(point: [f32; 3]) -> Self {
        Vec3::from(point).into()
    }
}

impl From<[f32; 2]> for Place {
    fn from([x, z]: [f32; 2]) -> Self {
        Self { point: Vec3::new(x, 0.0, z), is_on_terrain: true }
    }
}

impl From<Vec2> for Place {
    fn from(site: Vec2) -> Self {
        site.to_array().into()
    }
}

store_fields!(Place { point, is_on_terrain });

#[cfg(feature = "serde")]
wayfold_core::internal::serde_as!(
    Place: Vec<f32>,
    |it| {
        let [x, y, z] = it.point.to_array();
        if it.is_on_terrain { vec![x, z] } else { vec![x, y, z] }
    },
    |numbers| match numbers[..] {
        [x, z] => Ok([x, z].into()),
        [x, y, z] => Ok([x, y, z].into()),
        _ => Err(wayfold_core::InvalidValue::new("a place", format!("{numbers:?}"), "[x, y, z] or [x, z]")),
    }
);
