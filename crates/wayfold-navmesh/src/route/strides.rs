//! A route in straight pieces, each on one kind of floor.

use glam::{DVec2, Vec3, Vec3Swizzles};
use wayfold_core::AreaId;

use super::corridor::{Corner, Corridor};
use super::drape::distance_to;
use crate::layer::{Layer, PolygonId};

/// A straight piece of a route, which starts where the one before ends.
#[derive(Clone, Copy, Debug)]
pub struct Stride {
    /// Where it ends.
    pub to: Vec3,
    /// Whose floor it is on.
    pub owner: u32,
    /// The area of that floor.
    pub area: AreaId,
    /// Whether the route turns or ends there, seen from above.
    pub is_corner: bool,
}

/// A floor that is shorter along a route, in metres, is not told from those beside it.
const SHORTEST: f64 = 0.01;

/// Whose floor a polygon is, and its area.
#[inline(always)]
fn kind(layer: &Layer, id: PolygonId) -> (u32, AreaId) {
    let polygon = &layer.tile(id).mesh.polygons[id.index()];
    (polygon.owner, polygon.area)
}

/// Visits the strides of a line through a corridor. `points` are its corners and the heights between.
pub(super) fn each_stride(
    layer: &Layer,
    corridor: &Corridor<'_>,
    corners: &[Corner],
    points: &[Vec3],
    mut visit: impl FnMut(Stride),
) {
    let mut steps = points.array_windows().copied();
    for &[from, to] in corners.array_windows() {
        let (direction, length) = (to.point - from.point).normalize_and_length();
        let along = |point: Vec3| direction.dot(point.xz().as_dvec2() - from.point);
        let (mut polygon, mut done) = (from.polygon, 0.0);
        let mut here = kind(layer, corridor.polygon(polygon));
        for [start, end] in steps.by_ref() {
            let is_corner = end.xz() == to.point.as_vec2();
            while polygon < to.polygon {
                let next = kind(layer, corridor.portals[polygon].to);
                if next != here {
                    let ray: [DVec2; 2] = [from.point, direction];
                    let at = distance_to(&corridor.portals[polygon], ray).clamp(done, length);
                    if at > along(end) - SHORTEST {
                        break;
                    } else if at > along(start).max(done) + SHORTEST {
                        let share = (at - along(start)) / (along(end) - along(start));
                        visit(Stride {
                            to: start.lerp(end, share as f32),
                            owner: here.0,
                            area: here.1,
                            is_corner: false,
                        });
                    }
                    (here, done) = (next, at);
                }
                polygon += 1;
            }
            visit(Stride { to: end, owner: here.0, area: here.1, is_corner });
            if is_corner {
                break;
            }
        }
    }
    // A step right at the end adds a point there.
    let (owner, area) = kind(layer, corridor.polygon(corridor.portals.len()));
    steps.for_each(|[_, to]| visit(Stride { to, owner, area, is_corner: true }));
}
