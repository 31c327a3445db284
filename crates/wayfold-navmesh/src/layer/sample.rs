//! Random places.

use glam::DVec2;

use super::{Layer, Place, PolygonId};
use crate::tile::TileMesh;

impl Layer {
    /// A place for two random numbers from 0 to 1. Every square metre of the layer's plan is as
    /// likely as any other, on whatever island. It is `None` if the agent can stand nowhere.
    pub fn random_place(&self, [first, second]: [f64; 2]) -> Option<Place> {
        let unit = |number: f64| if number > 0.0 { number.min(1.0) } else { 0.0 };
        let total = *self.areas_so_far.last()?;
        let target = (unit(first) * total).max(f64::MIN_POSITIVE);
        let index = self.areas_so_far.partition_point(|&area| area < target);
        let tile = self.tiles.get(index)?;
        let mut left = target - (self.areas_so_far[index] - tile.mesh.area);
        let mut chosen = None;
        for (polygon, [a, b, c]) in triangles(&tile.mesh) {
            let area = 0.5 * (b - a).perp_dot(c - a);
            // What is left of the first number is as random as it was, and says how far out to go.
            chosen = Some((polygon, a.lerp(b.lerp(c, unit(second)), unit(left / area).sqrt())));
            left -= area;
            if left <= 0.0 {
                break;
            }
        }
        let (polygon, point) = chosen?;
        Some(Place { point: tile.lift(polygon, point), polygon: PolygonId::new(index, polygon) })
    }
}

/// The fans of all polygons.
fn triangles(mesh: &TileMesh) -> impl Iterator<Item = (usize, [DVec2; 3])> + '_ {
    (0..mesh.polygons.len()).flat_map(|polygon| {
        let corners = mesh.corners(polygon);
        let fan = corners[1..].windows(2).map(|pair| [corners[0], pair[0], pair[1]]);
        fan.map(move |triangle| (polygon, triangle.map(|corner| corner.as_dvec2())))
    })
}
