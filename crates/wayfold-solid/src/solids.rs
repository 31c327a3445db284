//! Indexed triangles in a building's own frame, and casts against them.

use glam::Vec3;
use parry3d::bounding_volume::Aabb;
use parry3d::math::Pose;
use parry3d::partitioning::{Bvh, BvhBuildStrategy, BvhNode};
use parry3d::query::details::cast_shapes_support_map_support_map;
use parry3d::query::{Ray, RayCast, ShapeCastOptions};
use parry3d::shape::{Cylinder, Triangle};
use wayfold_core::{Body, Bounds, Caster, Hit, InvalidValue, OrientedBox};

use crate::Mesh;

/// A face whose unit normal rises less than this is upright, and bears nobody.
pub const UPRIGHT: f32 = 0.01;

/// A triangle that could lie underfoot.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Floor {
    pub(crate) corners: [Vec3; 3],
    /// In degrees, rounded to a hundredth so that no platform's `atan` shows in a result.
    pub(crate) slope: f32,
}

impl Floor {
    /// `None` for a triangle that is upright or has no area.
    fn new(corners: [Vec3; 3]) -> Option<Self> {
        let normal = normal(corners);
        (normal.y.abs() > UPRIGHT).then(|| Self { corners, slope: slope_of(normal) })
    }
}

/// Every triangle of a [`Geometry`](crate::Geometry), with the faces of its boxes.
#[derive(Debug)]
pub struct Solids {
    /// The boxes, which are solid right through.
    pub boxes: Vec<OrientedBox>,
    /// Twelve for each box, then those of the meshes.
    pub triangles: Vec<[Vec3; 3]>,
    pub(crate) floors: Vec<Floor>,
    pub(crate) triangle_tree: Bvh,
    pub(crate) floor_tree: Bvh,
    box_tree: Bvh,
    /// A box around every triangle.
    pub bounds: Bounds,
}

impl Solids {
    /// Checks the boxes, and indexes them with the meshes.
    pub fn new(
        boxes: Vec<OrientedBox>,
        meshes: impl IntoIterator<Item = Mesh>,
    ) -> Result<Self, InvalidValue> {
        let mut triangles = Vec::new();
        for (index, solid) in boxes.iter().enumerate() {
            let mesh = Mesh::from_box(solid).map_err(|e| e.of(format_args!("box {index}")))?;
            triangles.extend(mesh.triangles());
        }
        // Only a box says which of its faces look up.
        let tops = triangles.iter().filter(|&&corners| normal(corners).y > 0.0);
        let mut floors: Vec<_> = tops.copied().filter_map(Floor::new).collect();
        for mesh in meshes {
            triangles.extend(mesh.triangles());
            floors.extend(mesh.triangles().filter_map(Floor::new));
        }
        Ok(Self {
            triangle_tree: tree(triangles.iter().map(|&corners| Bounds::around(corners))),
            floor_tree: tree(floors.iter().map(|floor| Bounds::around(floor.corners))),
            box_tree: tree(boxes.iter().map(OrientedBox::bounds)),
            bounds: Bounds::around(triangles.iter().flatten().copied()),
            boxes,
            triangles,
            floors,
        })
    }

    /// The triangles that are no face of a box.
    pub fn mesh_triangles(&self) -> &[[Vec3; 3]] {
        &self.triangles[12 * self.boxes.len()..]
    }

    /// A box that has `point` inside it, and not just on its surface.
    pub fn box_around(&self, point: Vec3) -> Option<&OrientedBox> {
        let near = self.box_tree.leaves(move |node| bounds_of(node).contains(point));
        near.map(|index| &self.boxes[index as usize])
            .find(|solid| solid.to_local(point).abs().cmplt(0.5 * solid.size - 1e-4).all())
    }

    pub(crate) fn bytes(&self) -> usize {
        let trees = [&self.triangle_tree, &self.floor_tree, &self.box_tree];
        size_of_val(&self.boxes[..])
            + size_of_val(&self.triangles[..])
            + size_of_val(&self.floors[..])
            + trees.map(Bvh::heap_memory_size).iter().sum::<usize>()
    }

    fn shape(&self, index: u32) -> Triangle {
        let [a, b, c] = self.triangles[index as usize];
        Triangle::new(a, b, c)
    }
}

impl Caster for Solids {
    fn ray(&self, from: Vec3, to: Vec3) -> Option<Hit> {
        let ray = Ray::new(from, to - from);
        let cast = |index, best| self.shape(index).cast_local_ray(&ray, best, false);
        let (index, fraction) = self.triangle_tree.cast_ray(&ray, 1.0, cast)?;
        let normal = normal(self.triangles[index as usize]);
        Some(Hit::new(fraction, if normal.dot(ray.dir) > 0.0 { -normal } else { normal }))
    }

    fn sweep(&self, body: Body, from: Vec3, to: Vec3) -> Option<Hit> {
        let half = Vec3::new(body.radius, 0.5 * body.height, body.radius);
        let path = Ray::new(from + Vec3::Y * half.y, to - from);
        if self.box_around(path.origin).is_some() {
            return Some(Hit::new(0.0, (from - to).normalize_or(Vec3::Y)));
        }
        let cylinder = Cylinder::new(half.y, body.radius);
        let reach = |node: &BvhNode, best| {
            let grown = Aabb::new(node.mins() - half, node.maxs() + half);
            grown.cast_local_ray(&path, best, true).unwrap_or(f32::MAX)
        };
        let cast = |index: u32, best| {
            // Cast about the origin, where floats are finest.
            let [a, b, c] = self.triangles[index as usize].map(|corner| corner - path.origin);
            let (face, options) =
                (Triangle::new(a, b, c), ShapeCastOptions::with_max_time_of_impact(best));
            // `cast_shapes` would link the casts of all parry's shapes.
            cast_shapes_support_map_support_map(
                &Pose::IDENTITY,
                path.dir,
                &face,
                &cylinder,
                options,
            )
        };
        let (_, hit) = self.triangle_tree.find_best(1.0, reach, cast)?;
        Some(Hit::new(hit.time_of_impact, hit.normal1.normalize_or(Vec3::Y)))
    }
}

/// The slope of a surface with this normal, in degrees.
pub fn slope_of(normal: Vec3) -> f32 {
    let (across, up) = (f64::from(normal.with_y(0.0).length()), f64::from(normal.y.abs()));
    ((across.atan2(up).to_degrees() * 100.0).round() / 100.0) as f32
}

#[inline]
pub(crate) fn bounds_of(node: &BvhNode) -> Bounds {
    Bounds { min: node.mins(), max: node.maxs() }
}

/// Zero for a triangle with no area.
pub fn normal([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a).normalize_or_zero()
}

fn tree(leaves: impl Iterator<Item = Bounds>) -> Bvh {
    let leaves = leaves.map(|bounds| Aabb::new(bounds.min, bounds.max));
    Bvh::from_iter(BvhBuildStrategy::Binned, leaves.enumerate())
}
