//! From the nodes that a hierarchy found to the line that the funnel pulls through their polygons.

use glam::Vec3;
use wayfold_core::NodeId;

use super::Regions;
use crate::{Place, PolygonId, Router};

impl Regions {
    /// Visits the points after the first of the shortest line between two points, by way of the
    /// polygons that `nodes` lead through, each with the cost of the segment to it. Each point must
    /// be on a polygon of the node at its end.
    pub fn straighten(
        &self,
        router: &mut Router,
        ends: [Vec3; 2],
        nodes: &[NodeId],
        mut visit: impl FnMut(Vec3, f64),
    ) {
        if self.funnel(router, ends, nodes, &mut visit).is_some() {
            return;
        }
        // Rounding has put an end outside its polygon. The nodes themselves are a way.
        let (mut last, profile) = (ends[0], self.layer.profile());
        for point in nodes.iter().filter_map(|&node| self.position(node)).chain([ends[1]]) {
            let walk =
                self.layer.snap(last, profile.max_step).map(|from| self.layer.walk(from, point));
            visit(
                point,
                walk.map_or(0.0, |walk| walk.cost)
                    .max(self.least_rate() * f64::from(last.distance(point))),
            );
            last = point;
        }
    }

    /// It visits no point if the nodes make no corridor.
    fn funnel(
        &self,
        router: &mut Router,
        [from, to]: [Vec3; 2],
        nodes: &[NodeId],
        mut visit: impl FnMut(Vec3, f64),
    ) -> Option<()> {
        let [from, to] = [self.place(*nodes.first()?, from)?, self.place(*nodes.last()?, to)?];
        let polygons = nodes.windows(2).filter_map(|step| {
            let ((near_tile, near), (tile, far)) = (self.find(step[0])?, self.find(step[1])?);
            let polygon = if near_tile.index == tile.index {
                tile.polygon_between(near, far)?
            } else {
                tile.polygon(far)
            };
            // A border node may be left from its own polygon without crossing that.
            let before = PolygonId::new(near_tile.index, near_tile.polygon(near));
            Some([
                (near_tile.index != tile.index).then_some(before),
                Some(PolygonId::new(tile.index, polygon)),
            ])
        });
        let route =
            router.route_through(&self.layer, from, polygons.flatten().flatten(), to).ok()?;

        let profile = self.layer.profile();
        let area =
            |polygon: &PolygonId| self.layer.tile(*polygon).mesh.polygons[polygon.index()].area;
        let first_area = area(&from.polygon);
        let is_even = route.corridor().iter().all(|polygon| area(polygon) == first_area);
        let (rate, climb_cost, mut here) =
            (profile.area_cost(first_area), f64::from(profile.climb_cost), from);
        for step in route.points().windows(2) {
            let along = step[1].as_dvec3() - step[0].as_dvec3();
            let mut cost = along.length() * rate + climb_cost * along.y.max(0.0);
            if !is_even {
                let walk = self.layer.walk(here, step[1]);
                (here, cost) = (walk.end, walk.cost);
            }
            visit(step[1], cost);
        }
        Some(())
    }

    /// A point, on whichever of a node's polygons holds it.
    fn place(&self, node: NodeId, point: Vec3) -> Option<Place> {
        let (nodes, local) = self.find(node)?;
        let tile = &self.layer.tiles[nodes.index];
        let polygon = nodes.polygons_of(local).find(|&polygon| tile.holds(polygon, point));
        Some(Place {
            point,
            polygon: PolygonId::new(nodes.index, polygon.or(nodes.polygons_of(local).next())?),
        })
    }
}
