//! Metres on the ground, from degrees and from Mercator's metres.

use glam::{DVec2, Vec3};

/// The earth's mean radius, in metres.
const RADIUS: f64 = 6_371_008.8;

/// The metres in a degree of longitude, and in one of latitude, at a latitude.
pub(crate) fn metres_per_degree(latitude: f64) -> DVec2 {
    // Rounded to `f32` so that no platform's `cos` shows in the result.
    let shrink = f64::from(latitude.to_radians().cos() as f32);
    DVec2::new(shrink, 1.0) * RADIUS.to_radians()
}

/// Where a longitude and a latitude lie from `center`, with x east and z south. The projection is
/// equirectangular, and true to scale on the parallel through `center`.
pub(crate) fn project(place: DVec2, center: DVec2) -> Vec3 {
    north_up((place - center) * metres_per_degree(center.y))
}

/// The point that is so many metres east and north.
pub(crate) fn north_up(metres: DVec2) -> Vec3 {
    Vec3::new(metres.x as f32, 0.0, (0.0 - metres.y) as f32)
}

/// How many of Web Mercator's metres a metre of ground takes, at a northing.
pub(crate) fn mercator_stretch(northing: f64) -> f64 {
    // Rounded to `f32` so that no platform's `cosh` shows in the result.
    f64::from((northing / 6_378_137.0).cosh() as f32)
}
