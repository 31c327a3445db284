//! A waypoint graph whose regions and geometry come and go with sectors.

use std::sync::Arc;
use std::task::Poll;

use glam::Vec3;
use wayfold_core::internal::LeanSort;
use wayfold_core::{
    Bounds, CostFloor, Direction, Edge, Graph, NodeId, Probe, Profile, Snap, Surface,
};
use wayfold_region::internal::Cut;
use wayfold_waypoint::WaypointGraph;
use wayfold_waypoint::internal::{Waypoints, nearest_waypoint, with_edges};

use super::EVERYWHERE;

/// It answers as the whole graph does, or notes the sectors that it lacks.
pub(crate) struct StreamedWaypoints {
    /// Its waypoints and edges.
    pub(crate) cut: Arc<Cut>,
    /// All the rest: its geometry, its gates, its region ids, and which waypoints have been removed.
    pub(crate) kept: WaypointGraph,
    pub(crate) bounds: Bounds,
}

impl StreamedWaypoints {
    /// Whether a graph has anything to put in sectors. Waypoints with no edges only mark points for links.
    pub(crate) fn suit(graph: &WaypointGraph) -> bool {
        graph.geometry().is_some() || !graph.edge_list().edges().is_empty()
    }

    /// The graph as it was added, which takes all its sectors.
    pub(crate) fn whole(&self) -> Option<WaypointGraph> {
        let regions = 0..self.cut.region_count();
        let missing = regions.filter(|&it| !self.cut.is_at_hand(it, EVERYWHERE)).count();
        (missing == 0)
            .then(|| with_edges(&self.kept, self.cut.edge_list(EVERYWHERE).into_owned()))?
    }
}

impl Waypoints for StreamedWaypoints {
    fn nearest_first(&self, point: Vec3, range: f32) -> impl Iterator<Item = (NodeId, f32)> {
        let around = Bounds::around([point]).grown(range.min(1e9));
        let near = self.cut.nodes_in(around).filter(|&(node, _)| !self.kept.is_removed(node));
        let mut near = Vec::from_iter(near.map(|(node, at)| (node, at.distance_squared(point))));
        near.lean_sort_unstable_by_key(|&(node, square)| (square.to_bits(), node));
        near.into_iter()
    }

    fn has_way_out(&self, node: NodeId, agent: &Profile) -> bool {
        self.cut.edges_from(node).any(|edge| edge.limits.admits(agent))
    }
}

impl Graph for StreamedWaypoints {
    fn node_count(&self) -> usize {
        self.cut.node_count()
    }

    fn position(&self, node: NodeId) -> Vec3 {
        self.cut.position(node)
    }

    fn neighbours(&self, node: NodeId, direction: Direction, visit: impl FnMut(Edge)) -> Poll<()> {
        self.cut.neighbours(node, direction, visit);
        Poll::Ready(())
    }

    fn nearest(&self, probe: &Probe<'_>) -> Option<Snap> {
        nearest_waypoint(self, &self.kept, probe)
    }

    /// Each layer has a better one.
    fn cost_floor(&self) -> CostFloor {
        CostFloor::at_rate(0.0)
    }

    fn bounds(&self) -> Bounds {
        self.bounds
    }

    fn region_id(&self, node: NodeId) -> Option<u32> {
        self.kept.region_id(node)
    }

    fn gate_names(&self) -> &[String] {
        self.kept.gate_names()
    }

    fn surface(&self) -> Option<&dyn Surface> {
        self.kept.surface()
    }

    /// Its layout counts the cut.
    fn bytes(&self) -> usize {
        self.kept.bytes()
    }
}
