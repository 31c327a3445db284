//! One graph as a world keeps it. This is where the kinds of graph are told apart.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use glam::{Vec2, Vec3};
use wayfold_core::internal::check;
use wayfold_core::{EdgeList, Graph, GraphId, InvalidValue, NodeId, Probe, Profile, Snap, Surface};
use wayfold_navmesh::internal::Regions;
use wayfold_terrain::Terrain;
use wayfold_waypoint::{Building, WaypointGraph};

use super::FloorsGraph;
use crate::structure::Alleys;

/// A graph of any type that a world can hold.
pub(crate) trait AnyGraph: Graph + Any + Send + Sync {}

impl<G: Graph + Send + Sync + 'static> AnyGraph for G {}

/// A graph other than the terrain. Its edges are copied when it is added, so the trait object is
/// called only to snap, and for its surface.
#[derive(Clone)]
pub(crate) struct StoredGraph {
    pub(crate) id: GraphId,
    pub(crate) name: String,
    pub(crate) graph: Arc<dyn AnyGraph>,
    pub(crate) kind: GraphKind,
}

/// Where a graph's nodes came from, which decides the ground that it takes over from the terrain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum GraphKind {
    /// A user placed them. It takes only what is nearer to its nodes than to any other.
    Given,
    /// They were generated over all the floors of a building, and it takes those.
    Generated,
    /// Each layer has its own, on the floors that its agent fits. It takes those.
    Floors,
    /// The world made them around its structures. It takes the walkable ground in closed cells.
    Alleys,
}

impl GraphKind {
    pub(crate) fn of(building: &Building) -> Self {
        if building.is_generated() { Self::Generated } else { Self::Given }
    }
}

impl StoredGraph {
    pub(crate) fn downcast<G: Any>(&self) -> Option<&G> {
        (&*self.graph as &dyn Any).downcast_ref()
    }

    #[inline]
    pub(crate) fn floors(&self) -> Option<&FloorsGraph> {
        (self.kind == GraphKind::Floors).then(|| self.downcast()).flatten()
    }

    /// One more than the highest id that a node of it has in any layer.
    pub(crate) fn id_count(&self) -> usize {
        self.floors().map_or(self.graph.node_count(), |it| Regions::id_count(&it.floors))
    }

    /// Whether the node is a waypoint that an edit has removed.
    pub(crate) fn is_removed(&self, node: NodeId) -> bool {
        self.downcast::<WaypointGraph>().is_some_and(|graph| graph.is_removed(node))
    }

    /// Whether it may know of ground between its nodes. Waypoints with no geometry do not.
    pub(crate) fn has_ground(&self) -> bool {
        self.graph.surface().is_some() || self.downcast::<WaypointGraph>().is_none()
    }

    /// The surface that says which of its edges an agent fits. Waypoints and alleys have had theirs
    /// measured already.
    pub(crate) fn judge_of_edges(&self) -> Option<&dyn Surface> {
        let is_measured =
            self.downcast::<WaypointGraph>().is_some() || self.kind == GraphKind::Alleys;
        self.graph.surface().filter(|_| !is_measured)
    }

    /// [`Graph::nearest`], for which alleys need the world's terrain.
    pub(crate) fn nearest(&self, terrain: Option<&Terrain>, probe: &Probe<'_>) -> Option<Snap> {
        match self.downcast::<Alleys>().zip(terrain) {
            Some((alleys, terrain)) => alleys.nearest_on(terrain, probe),
            None => self.graph.nearest(probe),
        }
    }

    /// Whether its walls stand between two points.
    pub(crate) fn obstructs(&self, line: [Vec3; 2], profile: &Profile) -> bool {
        self.graph.surface().is_some_and(|surface| surface.obstructs(line, profile))
    }
}

/// The surface of a graph that has none of its own: no heights and no walls, only its
/// [`Graph::raycast`].
impl Surface for StoredGraph {
    fn ground(&self, _: Vec3, _: f32, _: &Profile) -> Option<Vec3> {
        None
    }

    fn walls_near(&self, _: Vec3, _: f32, _: &Profile, _: &mut dyn FnMut([Vec2; 2])) {}

    fn first_stop(&self, [from, to]: [Vec3; 2], profile: &Profile) -> Option<Vec3> {
        self.graph.raycast(from, to, profile)
    }

    fn obstructs(&self, _: [Vec3; 2], _: &Profile) -> bool {
        false
    }
}

impl fmt::Debug for StoredGraph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("StoredGraph").field("name", &self.name).finish_non_exhaustive()
    }
}

/// A copy of a graph's edges, once they and its bounds have been checked.
pub(crate) fn checked_edges(graph: &impl Graph) -> Result<EdgeList, InvalidValue> {
    let (edges, gates) = (EdgeList::copy_of(graph)?, graph.gate_names().len());
    for (from, edge) in edges.edges() {
        let name = format_args!("the gate of the edge from {from} to {}", edge.node);
        let expected = format_args!("below {gates}, the number of gate names");
        edge.gate.map_or(Ok(()), |gate| check::that(gate.index() < gates, name, gate, expected))?;
    }
    let bounds = graph.bounds();
    if edges.node_count() > 0 {
        check::point("the least corner", bounds.min)?;
        check::point("the greatest corner", bounds.max)?;
    }
    Ok(edges)
}
