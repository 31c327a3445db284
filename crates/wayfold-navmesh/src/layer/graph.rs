//! A layer as a [`Graph`], which a world's regions can search.
//!
//! A node is a point at which a polygon is left. Its edges cross the polygon beyond, to each of that
//! one's nodes, and have that polygon's area and gate.

use std::task::Poll;

use glam::Vec3;
use wayfold_core::{Bounds, CostFloor, Direction, Edge, Graph, NodeId, Probe, Snap, Surface};

use super::{Layer, PolygonId};

impl Layer {
    /// The polygon that a node of the [`Graph`] is in, and the one that it leads into.
    ///
    /// # Panics
    ///
    /// If the graph has no such node.
    pub fn polygons_at(&self, node: NodeId) -> [PolygonId; 2] {
        let (index, node) = self.find_node(node);
        let tile = &self.tiles[index];
        [PolygonId::new(index, tile.polygon_of(node)), tile.portal_at(node).to]
    }

    /// A node's tile, and its index there.
    fn find_node(&self, node: NodeId) -> (usize, usize) {
        let tile = self.first_nodes.partition_point(|&first| first <= node.0) - 1;
        (tile, (node.0 - self.first_nodes[tile]) as usize)
    }

    /// The nodes of a polygon, each with its position and the polygon that it leads into.
    fn nodes(&self, polygon: PolygonId) -> impl Iterator<Item = (NodeId, Vec3, PolygonId)> + '_ {
        let (tile, first) = (self.tile(polygon), self.first_nodes[polygon.tile()]);
        tile.nodes_of(polygon.index()).map(move |node| {
            (NodeId(first + node as u32), tile.nodes[node].position, tile.portal_at(node).to)
        })
    }
}

/// The layer is already shaped for one agent, so its edges have no limits, and the profile of a
/// probe is not looked at.
impl Graph for Layer {
    fn node_count(&self) -> usize {
        self.first_nodes[self.tiles.len()] as usize
    }

    fn position(&self, node: NodeId) -> Vec3 {
        let (tile, node) = self.find_node(node);
        self.tiles[tile].nodes[node].position
    }

    fn neighbours(
        &self,
        node: NodeId,
        direction: Direction,
        mut visit: impl FnMut(Edge),
    ) -> Poll<()> {
        let ([own, beyond], position) = (self.polygons_at(node), self.position(node));
        let crossed = if direction == Direction::Forward { beyond } else { own };
        let polygon = self.tile(crossed).mesh.polygons[crossed.index()];
        let mut cross = |(other, at, _): (NodeId, Vec3, PolygonId)| {
            if other != node {
                let cost = at.as_dvec3().distance(position.as_dvec3());
                let edge = Edge::new(other, cost).with_area(polygon.area);
                visit(polygon.gate.map_or(edge, |gate| edge.with_gate(gate)));
            }
        };
        match direction {
            Direction::Forward => self.nodes(beyond).for_each(cross),
            Direction::Backward => {
                for same in self.portals(own).chunk_by(|a, b| a.to == b.to) {
                    self.nodes(same[0].to).filter(|node| node.2 == own).for_each(&mut cross);
                }
            }
        }
        Poll::Ready(())
    }

    fn nearest(&self, probe: &Probe<'_>) -> Option<Snap> {
        let place =
            self.snap_where(probe.point, probe.within, |to| probe.is_clear(probe.point, to))?;
        let distance = |node: &(NodeId, Vec3, PolygonId)| node.1.distance_squared(place.point);
        let nodes = self.nodes(place.polygon).filter(|node| probe.is_clear(place.point, node.1));
        let (node, ..) = nodes.min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        Some(Snap::new(node, place.point))
    }

    fn cost_floor(&self) -> CostFloor {
        CostFloor::at_rate(1.0)
    }

    fn bounds(&self) -> Bounds {
        let around = Bounds::around(self.polygons().flat_map(|polygon| polygon.corners));
        let nodes = self.tiles.iter().flat_map(|tile| tile.nodes.iter().map(|node| node.position));
        around.union(Bounds::around(nodes)).grown(self.agent.full_radius as f32)
    }

    fn gate_names(&self) -> &[String] {
        &self.fixed.gate_names
    }

    fn surface(&self) -> Option<&dyn Surface> {
        Some(self)
    }

    fn bytes(&self) -> usize {
        Self::bytes(self)
    }
}
