//! Cuts faces along the sides of a box, and gives the parts inside it an area.

use glam::{DVec3, Vec3, Vec3Swizzles};
use wayfold_core::{AreaId, Bounds, OrientedBox};

use super::soup::{Face, Soup};
use crate::plan::{convex, sides};

/// A box paints the floors that are this far above or below it too, in metres, so it may be thin.
const MARGIN: f64 = 0.4;

pub(super) fn apply(soup: &mut Soup, area: AreaId, footprint: &OrientedBox) {
    let outline = convex::hull(footprint.corners().map(|at| at.xz().as_dvec2()).into());
    let Bounds { min, max } = footprint.bounds();
    // Each is the normal and the offset of a plane that has the box on its positive side.
    let upright =
        sides(&outline).map(|[a, b]| ((b - a).perp().extend(0.0).xzy(), -(b - a).perp_dot(a)));
    let level = [(DVec3::Y, MARGIN - f64::from(min.y)), (DVec3::NEG_Y, MARGIN + f64::from(max.y))];
    let planes = Vec::from_iter(level.into_iter().chain(upright));
    for face in std::mem::take(&mut soup.faces) {
        let corner = |&at: &u32| soup.vertices[at as usize].as_dvec3();
        let (mut inside, mut outside): (Vec<_>, Vec<Vec<_>>) =
            (face.corners().iter().map(corner).collect(), Vec::new());
        for &(normal, offset) in &planes {
            let depth = |at: DVec3| normal.dot(at) + offset;
            if inside.iter().any(|&at| depth(at) < 0.0) {
                let mut part = inside.clone();
                convex::clip(&mut part, |at| -depth(at));
                outside.push(part);
                convex::clip(&mut inside, depth);
            }
        }
        if inside.len() < 3 || outline.len() < 3 || face.normal(&soup.vertices).y == 0.0 {
            soup.faces.push(face);
        } else if outside.is_empty() {
            soup.faces.push(Face { area, ..face });
        } else {
            add_fan(soup, &inside, Face { area, ..face });
            outside.iter().for_each(|part| add_fan(soup, part, face));
        }
    }
}

/// Adds a convex polygon as faces that are `like` another in all but their corners.
fn add_fan(soup: &mut Soup, corners: &[DVec3], like: Face) {
    let mut corners: Vec<Vec3> = corners.iter().map(|corner| corner.as_vec3()).collect();
    corners.dedup();
    let (first, count) = (soup.vertices.len() as u32, corners.len() as u32);
    soup.vertices.extend(corners);
    let quads =
        (1..count.saturating_sub(1)).step_by(2).map(|at| [0, at, at + 1, (at + 2).min(count - 1)]);
    soup.faces.extend(quads.map(|quad| Face { corners: quad.map(|at| first + at), ..like }));
}
