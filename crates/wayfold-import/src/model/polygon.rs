//! Cutting a face into triangles.

use earcut::{Earcut, utils3d};
use glam::Vec3;

/// A fan is right only if all its triangles face one way. Otherwise it would floor over the
/// notch of an L-shaped slab, or wall up a doorway.
pub(super) fn split_polygon(polygon: &[Vec3], triangles: &mut Vec<[Vec3; 3]>) {
    let fan = polygon.windows(2).skip(1).map(|pair| [polygon[0], pair[0], pair[1]]);
    let normal = |[a, b, c]: [Vec3; 3]| (b - a).cross(c - a);
    let front: Vec3 = fan.clone().map(normal).sum();
    let faces_front = |triangle| normal(triangle).dot(front) >= 0.0;
    if fan.clone().all(faces_front) {
        return triangles.extend(fan);
    }
    let corners: Vec<_> = polygon.iter().map(|corner| corner.as_dvec3().to_array()).collect();
    let (mut flat, mut ears) = (Vec::new(), Vec::<usize>::new());
    if utils3d::project3d_to_2d(&corners, corners.len(), &mut flat) {
        Earcut::new().earcut(flat, &[], &mut ears);
    }
    triangles.extend(ears.as_chunks().0.iter().map(|ear| {
        let [a, b, c] = ear.map(|corner| polygon[corner]);
        if faces_front([a, b, c]) { [a, b, c] } else { [a, c, b] }
    }));
}
