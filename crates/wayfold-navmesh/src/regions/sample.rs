//! Random points near a place.

use glam::{DVec2, Vec3, Vec3Swizzles};
use wayfold_core::{NodeId, Random};

use super::{Regions, node_id};
use crate::plan::{Rect, convex};

/// After this many draws that are out of range, there is taken to be next to no floor in range.
const MOST_DRAWS: usize = 64;

impl Regions {
    /// A point at most `within` from `center`, on a polygon whose nodes and owner `allows` accepts. Every
    /// square metre of those is as likely as any other.
    pub fn random_point(
        &self,
        center: Vec3,
        within: f32,
        random: &mut Random,
        allows: impl Fn(NodeId, u32) -> bool,
    ) -> Option<Vec3> {
        let rect = Rect::at(center.xz().as_dvec2()).grown(f64::from(within).min(1e9));
        // The triangles of the polygons' parts in that square, each with the area up to its end.
        let (mut triangles, mut total) = (Vec::new(), 0.0);
        for index in self.layer.tiles_in(rect) {
            let (tile, nodes) = (&self.layer.tiles[index], &self.tiles[index]);
            let is_allowed = |&polygon: &usize| {
                nodes.members(polygon).next().is_some_and(|node| {
                    allows(node_id(nodes.slot, node), tile.mesh.polygons[polygon].owner)
                })
            };
            for polygon in (0..nodes.polygon_count()).filter(is_allowed) {
                let corners = tile.mesh.corners(polygon).iter();
                let mut part: Vec<_> = corners.map(|at| at.as_dvec2().extend(0.0).xzy()).collect();
                convex::clip_to_rect(&mut part, &rect.moved(-tile.corner));
                for pair in part.get(1..).unwrap_or_default().windows(2) {
                    let corners @ [a, b, c]: [DVec2; 3] =
                        [part[0], pair[0], pair[1]].map(Vec3Swizzles::xz);
                    total += (b - a).perp_dot(c - a).abs();
                    triangles.push((total, tile, polygon, corners));
                }
            }
        }
        let mut unit = || f64::from(random.between(0.0, 1.0));
        (0..MOST_DRAWS).find_map(|_| {
            let area = unit() * total;
            let &(_, tile, polygon, [a, b, c]) =
                triangles.get(triangles.partition_point(|it| it.0 < area))?;
            let point = tile.lift(polygon, a.lerp(b.lerp(c, unit()), unit().sqrt()));
            (point.distance(center) <= within).then_some(point)
        })
    }
}
