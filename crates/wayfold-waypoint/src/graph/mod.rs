//! The waypoint graph itself.

mod sight;
mod snap;
mod streamed;
mod surface;

pub use snap::{Waypoints, nearest_waypoint};
pub(crate) use streamed::StreamedGeometry;
pub use streamed::with_edges;

use std::fmt;
use std::sync::Arc;
use std::task::Poll;

use glam::Vec3;
use rstar::RTree;
use wayfold_core::{
    Bounds, CostFloor, CostScale, Direction, Edge, EdgeList, Graph, InvalidValue, NodeId,
    Placement, Probe, Profile, Snap, Surface,
};
use wayfold_solid::Geometry;

use self::sight::Sight;

use crate::index::{Entry, index_of};

/// What lies around and between the waypoints.
#[derive(Clone, Debug, Default)]
pub(crate) struct Setting {
    pub(crate) geometry: Option<Geometry>,
    /// What a streamed world has in its place.
    pub(crate) streamed: Option<Arc<StreamedGeometry>>,

    /// Whether the bake took the ground to run evenly between the walls.
    pub(crate) on_open_ground: bool,
}

/// Waypoints, the edges between them, and the geometry that they stand in: a building, a bridge
/// or a road network. Clones share everything.
#[derive(Clone)]
pub struct WaypointGraph {
    pub(crate) edges: Arc<EdgeList>,
    pub(crate) index: Arc<RTree<Entry>>,
    /// In rising order.
    pub(crate) removed: Arc<[NodeId]>,
    pub(crate) regions: Option<Arc<[u32]>>,
    gate_names: Arc<[String]>,
    pub(crate) setting: Setting,
}

impl WaypointGraph {
    pub(crate) fn new(
        edges: EdgeList,
        removed: Arc<[NodeId]>,
        regions: Option<Arc<[u32]>>,
        gate_names: Arc<[String]>,
        setting: Setting,
    ) -> Self {
        let index = Arc::new(index_of(edges.positions(), &removed));
        Self { edges: Arc::new(edges), index, removed, regions, gate_names, setting }
    }

    /// The waypoints and the edges. A two-way edge is listed once in each direction.
    pub fn edge_list(&self) -> &EdgeList {
        &self.edges
    }

    /// Whether an [edit](Self::edit) has removed the waypoint of this number. It keeps its place in
    /// the edge list, but has no edges, and no point snaps to it.
    pub fn is_removed(&self, node: NodeId) -> bool {
        self.removed.binary_search(&node).is_ok()
    }

    /// The floors and walls, if it has any.
    pub fn geometry(&self) -> Option<&Geometry> {
        self.setting.geometry.as_ref()
    }

    /// The same graph, turned and moved. Nothing is baked again, and the geometry is shared.
    pub fn placed(&self, placement: Placement) -> Result<Self, InvalidValue> {
        placement.validate()?;
        let positions = self.edges.positions().iter().map(|&point| placement.to_world(point));
        let edges = EdgeList::new(positions.collect(), self.edges.edges().iter().copied())?;
        let geometry = self.geometry().map(|geometry| geometry.placed(placement)).transpose()?;
        let setting = Setting { geometry, ..self.setting.clone() };
        let (removed, gate_names) = (Arc::clone(&self.removed), Arc::clone(&self.gate_names));
        Ok(Self::new(edges, removed, self.regions.clone(), gate_names, setting))
    }

    /// Puts `prefix` before the name of each gate, so that a placed copy has gates of its own.
    #[must_use]
    pub fn with_name_prefix(self, prefix: &str) -> Self {
        let gate_names = self.gate_names.iter().map(|name| format!("{prefix}{name}")).collect();
        Self { gate_names, ..self }
    }

    /// The waypoints at which this agent would stand partly in a wall or a ceiling.
    pub fn waypoints_in_walls(&self, agent: &Profile) -> Vec<NodeId> {
        let Some(sight) = self.sight(agent) else { return Vec::new() };
        let nodes = (0..self.node_count() as u32).map(NodeId);
        nodes
            .filter(|&node| !self.is_removed(node) && sight.is_in_a_wall(self.position(node)))
            .collect()
    }

    fn sight<'a>(&'a self, agent: &'a Profile) -> Option<Sight<'a>> {
        Sight::new(&self.setting, agent)
    }
}

impl Graph for WaypointGraph {
    fn node_count(&self) -> usize {
        self.edges.node_count()
    }

    #[inline]
    fn position(&self, node: NodeId) -> Vec3 {
        self.edges.position(node)
    }

    #[inline]
    fn neighbours(&self, node: NodeId, direction: Direction, visit: impl FnMut(Edge)) -> Poll<()> {
        self.edges.neighbours(node, direction, visit)
    }

    /// A point on or over a floor comes down to it, and joins the nearest waypoint that it can
    /// walk to from there, however far. Any other point moves to a waypoint within the probe's
    /// reach. Waypoints that the agent cannot leave come last.
    fn nearest(&self, probe: &Probe<'_>) -> Option<Snap> {
        nearest_waypoint(self, self, probe)
    }

    fn cost_floor(&self) -> CostFloor {
        self.edges.cost_floor()
    }

    fn cost_scale(&self) -> CostScale {
        self.edges.cost_scale()
    }

    fn bounds(&self) -> Bounds {
        self.edges.bounds().union(self.geometry().map_or(Bounds::EMPTY, Geometry::bounds))
    }

    fn region_id(&self, node: NodeId) -> Option<u32> {
        self.regions.as_ref().map(|ids| ids[node.index()])
    }

    fn gate_names(&self) -> &[String] {
        &self.gate_names
    }

    /// Only a graph with geometry has one.
    fn surface(&self) -> Option<&dyn Surface> {
        self.solid().map(|_| self as _)
    }

    /// What it keeps alive by itself. Placed copies share their geometry and each counts it, so a
    /// sum over copies is too large by [`Geometry::bytes`] for each after the first.
    fn bytes(&self) -> usize {
        // An R-tree spends about as much on its inner nodes as on its entries.
        let index = 2 * self.node_count() * size_of::<Entry>();
        let marks = self.regions.as_deref().map_or(0, size_of_val) + size_of_val(&*self.removed);
        self.edges.bytes() + index + marks + self.geometry().map_or(0, Geometry::bytes)
    }
}

impl fmt::Debug for WaypointGraph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WaypointGraph")
            .field("waypoints", &self.node_count())
            .field("edges", &self.edges.edges().len())
            .field("geometry", &self.geometry())
            .finish_non_exhaustive()
    }
}
