//! Edits of a graph's waypoints and edges.

use std::sync::Arc;

use glam::Vec3;
use wayfold_core::internal::check;
use wayfold_core::{Bounds, GraphId, InvalidValue, NodeId};
use wayfold_link::{Anchor, LinkEnd};
use wayfold_waypoint::{WaypointEdge, WaypointGraph, WaypointGraphEdit};

use super::SnapshotEdit;
use crate::BuildError;
use crate::structure::{Cuts, Structure};
use crate::topology::StoredGraph;

/// The changes to one graph so far. It is built again only when something needs it.
#[derive(Clone, Debug)]
pub(super) struct WaypointEdit {
    graph: WaypointGraphEdit,
    /// Only a road has them.
    cuts: Option<Cuts>,
}

impl SnapshotEdit {
    /// Adds a waypoint with no edges.
    pub fn add_waypoint(
        &mut self,
        graph: GraphId,
        point: impl Into<Vec3>,
    ) -> Result<NodeId, BuildError> {
        let point = point.into();
        let fits = check::point("the waypoint", point)
            .and_then(|()| self.check_growth(Bounds::around([point])));
        self.rewire(graph, |WaypointEdit { graph, .. }| {
            fits.and_then(|()| graph.add_waypoint(point))
        })
    }

    /// Removes a waypoint, with its edges, the links that end at it, and any entrance there.
    pub fn remove_waypoint(&mut self, graph: GraphId, node: NodeId) -> Result<(), BuildError> {
        self.rewire(graph, |WaypointEdit { graph, cuts }| {
            graph.remove_waypoint(node)?;
            let cuts = cuts.as_mut().map(|cuts| cuts.take_at(node));
            cuts.into_iter().flatten().try_for_each(|cut| graph.remove_waypoint(cut))
        })
    }

    /// Adds an edge, which on a road is cut to its spacing.
    pub fn add_edge(
        &mut self,
        graph: GraphId,
        edge: impl Into<WaypointEdge>,
    ) -> Result<(), BuildError> {
        let edge = edge.into();
        let gate = edge.gate.clone();
        self.rewire(graph, |WaypointEdit { graph, cuts }| match cuts {
            Some(cuts) => cuts.add_edge(graph, edge),
            None => graph.add_edge(edge),
        })?;
        gate.inspect(|name| _ = self.draft.gates.id_or_add(name));
        Ok(())
    }

    /// Removes every edge between two waypoints.
    pub fn remove_edge(
        &mut self,
        graph: GraphId,
        from: NodeId,
        to: NodeId,
    ) -> Result<(), BuildError> {
        self.rewire(graph, |WaypointEdit { graph, cuts }| {
            match cuts.as_mut().and_then(|cuts| cuts.take_between(from, to)) {
                Some(cuts) => cuts.into_iter().try_for_each(|cut| graph.remove_waypoint(cut)),
                None => graph.remove_edge(from, to),
            }
        })
    }

    /// Builds the graphs whose waypoints or edges have been changed.
    pub(super) fn finish_waypoint_edits(&mut self) -> Result<(), BuildError> {
        while let Some((&id, WaypointEdit { graph, cuts })) = self.waypoint_edits.first_key_value()
        {
            let (stored, graph) = (self.stored(id)?.clone(), graph.clone().finish()?);
            self.set_waypoints(stored, graph, cuts.clone())?;
        }
        Ok(())
    }

    /// Gives a graph these waypoints and edges, in place of any changes that are under way.
    pub(super) fn set_waypoints(
        &mut self,
        stored: StoredGraph,
        graph: WaypointGraph,
        cuts: Option<Cuts>,
    ) -> Result<(), BuildError> {
        let (id, edges) = (stored.id, self.checked(&stored.name, &graph)?);
        self.waypoint_edits.remove(&id);

        let is_loose = |end: Anchor, given: LinkEnd| match given {
            LinkEnd::Node(own, node) | LinkEnd::Via(own, node, _) if end.is_point() => {
                own == id && graph.is_removed(node)
            }
            _ => end.graph == id && graph.is_removed(end.node),
        };
        for link in self.draft.links_at(id) {
            let attached = &self.draft.topology.links.all[link].attached;
            if is_loose(attached.from, attached.link.from)
                || is_loose(attached.to, attached.link.to)
            {
                self.draft.remove_link(link);
            }
        }
        if let Some(old) = self.draft.topology.structures.get(id) {
            let building = old.building.clone().with_graph(graph.clone());
            self.draft.topology.structures.set(Structure {
                building,
                cuts,
                ..Structure::clone(old)
            });
        }
        let bounds = stored.bounds();
        self.draft.set_graph(StoredGraph { graph: Arc::new(graph), ..stored }, edges);
        self.draft.recast_solids(bounds);
        self.draft.join(id);
        Ok(())
    }

    fn rewire<T>(
        &mut self,
        id: GraphId,
        change: impl FnOnce(&mut WaypointEdit) -> Result<T, InvalidValue>,
    ) -> Result<T, BuildError> {
        let name = self.stored(id)?.name.clone();
        let named = |error: InvalidValue| error.of(format_args!("graph {name:?}")).into();
        if let Some(edit) = self.waypoint_edits.get_mut(&id) {
            return change(edit).map_err(named);
        }
        let other = || named(InvalidValue::new("the type", "another", "`WaypointGraph`"));
        let graph = self.stored(id)?.waypoints().ok_or_else(other)?;
        let cuts = self.draft.topology.structures.get(id).and_then(|road| road.cuts.clone());
        let mut edit = WaypointEdit { graph: graph.edit(), cuts };
        let done = change(&mut edit).map_err(named)?;
        self.waypoint_edits.insert(id, edit);
        Ok(done)
    }
}
