//! Cuts faces along the sides of a footprint, and gives the parts inside it an area.

use glam::{DVec3, Vec3, Vec3Swizzles};
use wayfold_core::{AreaId, OrientedBox};

use super::soup::{Face, Soup};
use crate::plan::{convex, sides};

pub(super) fn apply(soup: &mut Soup, area: AreaId, footprint: &OrientedBox) {
    let outline = convex::hull(footprint.corners().map(|at| at.xz().as_dvec2()).into());
    for face in std::mem::take(&mut soup.faces) {
        let corner = |&at: &u32| soup.vertices[at as usize].as_dvec3();
        let (mut inside, mut outside): (Vec<_>, Vec<Vec<_>>) =
            (face.corners().iter().map(corner).collect(), Vec::new());
        for [a, b] in sides(&outline) {
            let depth = |at: DVec3| (b - a).perp_dot(at.xz() - a);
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
