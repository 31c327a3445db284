//! A layer as a [`Graph`], which a world's regions can search.
//!
//! A node is a point on a portal, and belongs to the polygon on one side. It has an edge to each
//! other node of that polygon, with the polygon's area and gate, and one to its twin on the other
//! side, which is as long as the step there is high. Every edge leads both ways.

use std::task::Poll;

use glam::{Vec3, Vec3Swizzles};
use wayfold_core::{Bounds, CostFloor, Direction, Edge, Graph, NodeId, Probe, Snap, Surface};

use super::linked::TWINS_APART;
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
        let (polygon, portal) = tile.owners(node);
        [PolygonId::new(index, polygon), portal.to]
    }

    /// A node's tile, and its index there.
    fn find_node(&self, node: NodeId) -> (usize, usize) {
        let tile = self.firsts.partition_point(|first| first.node <= node.0) - 1;
        (tile, (node.0 - self.firsts[tile].node) as usize)
    }

    /// The nodes of a polygon, each with its position and the polygon that it leads into.
    fn nodes(&self, polygon: PolygonId) -> impl Iterator<Item = (NodeId, Vec3, PolygonId)> + '_ {
        let (tile, first) = (self.tile(polygon), self.firsts[polygon.tile()].node);
        let ways = tile.ways_out(polygon.index());
        ways.map(move |(node, to)| (NodeId(first + node as u32), tile.nodes[node], to))
    }
}

/// The layer is already shaped for one agent, so its edges have no limits, and the profile of a
/// probe is not looked at.
impl Graph for Layer {
    fn node_count(&self) -> usize {
        self.firsts[self.tiles.len()].node as usize
    }

    fn position(&self, node: NodeId) -> Vec3 {
        let (tile, node) = self.find_node(node);
        self.tiles[tile].nodes[node]
    }

    fn neighbours(&self, node: NodeId, _: Direction, mut visit: impl FnMut(Edge)) -> Poll<()> {
        let ([own, beyond], position) = (self.polygons_at(node), self.position(node));
        let polygon = self.tile(own).mesh.polygons[own.index()];
        let edge = |other, at: Vec3| Edge::new(other, at.as_dvec3().distance(position.as_dvec3()));
        for (other, at, _) in self.nodes(own).filter(|&(other, ..)| other != node) {
            let edge = edge(other, at).with_area(polygon.area);
            visit(polygon.gate.map_or(edge, |gate| edge.with_gate(gate)));
        }
        for (other, at, back) in self.nodes(beyond) {
            if beyond != own && back == own && at.xz().distance(position.xz()) < TWINS_APART {
                visit(edge(other, at));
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
        let nodes = self.tiles.iter().flat_map(|tile| tile.nodes.iter().copied());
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
