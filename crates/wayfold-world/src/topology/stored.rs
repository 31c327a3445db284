//! One graph as a world keeps it.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use glam::{Vec2, Vec3};
use wayfold_core::internal::check;
use wayfold_core::{Bounds, EdgeList, Graph, GraphId, InvalidValue, NodeId, Profile, Surface};

use wayfold_waypoint::WaypointGraph;

use super::{GraphSolid, StreamedWaypoints};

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
    /// Only a structure has one.
    pub(crate) solid: Option<Arc<GraphSolid>>,
}

impl StoredGraph {
    pub(crate) fn downcast<G: Any>(&self) -> Option<&G> {
        (&*self.graph as &dyn Any).downcast_ref()
    }

    /// Its geometry, if that has floors.
    #[inline]
    pub(crate) fn floors(&self) -> Option<&GraphSolid> {
        self.solid.as_deref().filter(|solid| solid.has_floors())
    }

    /// The box around its nodes and its geometry.
    pub(crate) fn bounds(&self) -> Bounds {
        self.solid
            .iter()
            .fold(self.graph.bounds(), |bounds, solid| bounds.union(solid.faces.bounds()))
    }

    #[inline]
    pub(crate) fn streamed(&self) -> Option<&StreamedWaypoints> {
        self.downcast()
    }

    /// Whether it is a waypoint graph, whole or streamed.
    pub(crate) fn is_waypoints(&self) -> bool {
        self.downcast::<WaypointGraph>().is_some() || self.streamed().is_some()
    }

    /// That graph, unless some of its sectors are missing.
    pub(crate) fn waypoints(&self) -> Option<WaypointGraph> {
        self.downcast().cloned().or_else(|| self.streamed()?.whole())
    }

    /// Whether the node is a waypoint that an edit has removed.
    pub(crate) fn is_removed(&self, node: NodeId) -> bool {
        let graph = self.downcast::<WaypointGraph>().or_else(|| Some(&self.streamed()?.kept));
        graph.is_some_and(|graph| graph.is_removed(node))
    }

    /// Whether the node is a waypoint on floors that no edge leaves. It only marks a point for links.
    pub(crate) fn is_idle(&self, node: NodeId) -> bool {
        let whole = || self.downcast::<WaypointGraph>().map(WaypointGraph::edge_list);
        self.floors().is_some()
            && (whole().is_some_and(|it| it.edges_from(node).is_empty())
                || self.streamed().is_some_and(|it| it.cut.indices_from(node).is_empty()))
    }

    /// The edges between waypoints that have a gate: their ends, the lower number first, and its name.
    pub(crate) fn gated_edges(&self) -> Vec<([Vec3; 2], &str)> {
        let names = self.graph.gate_names();
        let whole = self.downcast::<WaypointGraph>().into_iter();
        let whole = whole.flat_map(|it| it.edge_list().edges().iter().copied());
        let streamed = self.streamed().into_iter().flat_map(|StreamedWaypoints { cut, .. }| {
            cut.crossing_edges().iter().filter_map(|&index| cut.edge(index))
        });
        let gated =
            whole.chain(streamed).take_while(|_| !names.is_empty()).filter_map(|(from, edge)| {
                let (name, ends) =
                    (&*names[edge.gate?.index()], [from.min(edge.node), from.max(edge.node)]);
                Some((ends.map(|end| self.graph.position(end)), name))
            });
        gated.collect()
    }

    /// Whether it may know of ground between its nodes. Waypoints with no geometry do not.
    pub(crate) fn has_ground(&self) -> bool {
        self.graph.surface().is_some() || !self.is_waypoints()
    }

    /// The surface that says which of its edges an agent fits. Waypoints have had theirs
    /// measured already.
    pub(crate) fn judge_of_edges(&self) -> Option<&dyn Surface> {
        self.graph.surface().filter(|_| !self.is_waypoints())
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
