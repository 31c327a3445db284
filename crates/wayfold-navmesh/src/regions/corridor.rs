//! From the nodes that a hierarchy found to the line that the funnel pulls through their polygons.

use glam::{Vec3, Vec3Swizzles};
use wayfold_core::NodeId;

use super::nodes::TileNodes;
use super::{Regions, split_id};
use crate::grid::Square;
use crate::route::Stride;
use crate::{Place, PolygonId, Route, Router, Walk};

impl Regions {
    /// Visits the strides of the shortest line between two points, by way of the polygons that
    /// `nodes` lead through. Each point must be on a polygon of the node at its end.
    pub fn straighten(
        &self,
        router: &mut Router,
        ends: [Vec3; 2],
        nodes: &[NodeId],
        mut visit: impl FnMut(Stride),
    ) {
        if self.funnel(router, ends, nodes).is_some() {
            return router.each_stride(&self.layer, visit);
        }
        // Rounding has put an end outside its polygon. The nodes themselves are a way.
        let points = nodes.iter().filter_map(|&node| Some((node, self.position(node)?)));
        for (node, to) in points.chain(nodes.last().map(|&last| (last, ends[1]))) {
            let Some(Place { polygon, .. }) = self.place(node, to) else { continue };
            let polygon = self.layer.tile(polygon).mesh.polygons[polygon.index()];
            visit(Stride { to, owner: polygon.owner, area: polygon.area, is_corner: true });
        }
    }

    /// Walks straight from a place toward a point, and visits the strides of that.
    pub fn trace(
        &self,
        router: &mut Router,
        from: Place,
        to: Vec3,
        visit: impl FnMut(Stride),
    ) -> Walk {
        let walk = router.walk(&self.layer, from, to);
        router.each_stride(&self.layer, visit);
        walk
    }

    /// Visits the corners of the shortest line between the ends of a bend that keeps to the polygons under
    /// it. It looks from the middle as far as the navmesh leads.
    pub fn pull_taut(
        &self,
        router: &mut Router,
        [before, middle, after]: [Vec3; 3],
        visit: impl FnMut(Vec3),
    ) {
        let Some(start) = self.layer.start(middle) else { return };
        let mut polygons = vec![start.polygon];
        let from = self.layer.walk_through(start, before, |portal| polygons.push(portal.to)).end;
        polygons.reverse();
        let to = self.layer.walk_through(start, after, |portal| polygons.push(portal.to)).end;
        if let Ok([_, corners @ .., _]) =
            router.route_through(&self.layer, from, polygons, to).map(Route::corners)
        {
            corners.iter().copied().for_each(visit);
        }
    }

    /// The stretches of a line that are all over tiles, or all over none: the fraction at which each
    /// ends, and whether it has tiles.
    pub fn runs(&self, line: [Vec3; 2]) -> impl Iterator<Item = (f64, bool)> + '_ {
        let [from, to] = line.map(|end| end.xz().as_dvec2());
        let squares = Square::along(from, to)
            .map(|(square, leaves)| (leaves, self.layer.slot_of(square).is_some()));
        let mut squares = squares.peekable();
        std::iter::from_fn(move || {
            let mut run = squares.next()?;
            while let Some(next) = squares.next_if(|next| next.1 == run.1) {
                run = next;
            }
            Some(run)
        })
    }

    /// It is `None` if the nodes make no corridor.
    fn funnel(&self, router: &mut Router, [from, to]: [Vec3; 2], nodes: &[NodeId]) -> Option<()> {
        let ends = [self.place(*nodes.first()?, from)?, self.place(*nodes.last()?, to)?];
        let (layer, ends) = (&self.layer, router.begin_corridor(&self.layer, ends).ok()?);
        let (mut tile, mut near) = self.find(nodes[0])?;
        let mut enter = |tile: &TileNodes, polygon| {
            router.enter(layer, ends[0].polygon, PolygonId::new(tile.slot, polygon)).ok()
        };
        for &node in &nodes[1..] {
            let (slot, far) = split_id(node);
            if slot as usize != tile.slot {
                // A border node may be left from its own polygon without crossing that.
                enter(tile, tile.polygon(near))?;
                tile = self.find(node)?.0;
                enter(tile, tile.polygon(far.index()))?;
            } else if let Some(polygon) = tile.polygon_between(near, far.index()) {
                enter(tile, polygon)?;
            }
            near = far.index();
        }
        router.end_corridor(layer, ends).ok().map(drop)
    }

    /// A point, on whichever of a node's polygons holds it.
    fn place(&self, node: NodeId, point: Vec3) -> Option<Place> {
        let (nodes, local) = self.find(node)?;
        let tile = &self.layer.tiles[nodes.slot];
        let mut polygons = nodes.polygons_of(local);
        let first = polygons.next()?;
        let other = polygons.find(|&other| !tile.holds(first, point) && tile.holds(other, point));
        Some(Place { point, polygon: PolygonId::new(nodes.slot, other.unwrap_or(first)) })
    }
}
