//! The faces of solids that the map draws as floors.

use wayfold_query::core::glam::Vec3Swizzles;
use wayfold_query::core::{Bounds, OrientedBox, Solid, Vec2, Vec3};

/// The least y of the normal of a face that the map draws as a floor.
const STEEP: f32 = 0.4;

/// Those of a solid that are over or under some bounds, and perhaps others.
pub(super) fn triangles_near(solid: &dyn Solid, bounds: Bounds) -> Vec<[Vec3; 3]> {
    let near = solid.near(bounds);
    let solid = near.as_deref().unwrap_or(solid);
    let of_box = |solid: OrientedBox| {
        let corners = solid.corners();
        let quads = OrientedBox::FACES.map(|face| face.map(|corner| corners[corner]));
        quads.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]])
    };
    solid.boxes().flat_map(of_box).chain(solid.triangles()).collect()
}

/// The height of a triangle that faces up, if it is over a site.
pub(super) fn height_on([a, b, c]: [Vec3; 3], site: Vec2) -> Option<f32> {
    let is_within = |(from, to): (Vec3, Vec3)| (to - from).xz().perp_dot(site - from.xz()) <= 1e-5;
    if ![(a, b), (b, c), (c, a)].into_iter().all(is_within) {
        return None;
    }
    let normal = (b - a).cross(c - a).normalize_or_zero();
    (normal.y >= STEEP).then(|| a.y - normal.xz().dot(site - a.xz()) / normal.y)
}
