//! Edits of a graph's waypoints and edges.

use std::sync::Arc;

use glam::Vec3;
use wayfold_core::internal::check;
use wayfold_core::{Bounds, GraphId, InvalidValue, NodeId};
use wayfold_link::Anchor;
use wayfold_waypoint::{WaypointEdge, WaypointGraph, WaypointGraphEdit};

use crate::graphs::Member;
use crate::structure::Cuts;
use crate::{BuildError, Edit};

/// The changes to one graph so far. It is built again only when something needs it.
#[derive(Clone, Debug)]
pub(super) struct Rewiring {
    graph: WaypointGraphEdit,
    /// Only a road has them.
    cuts: Option<Cuts>,
}

impl Edit {
    /// Adds a waypoint with no edges to a [`WaypointGraph`], a building or a road. It may take the
    /// number of one that was removed; the others keep theirs.
    ///
    /// ```
    /// use wayfold_query::core::NodeId;
    /// use wayfold_query::waypoint::{WaypointEdge, WaypointGraph};
    /// use wayfold_query::{Request, World};
    ///
    /// let mut builder = World::builder();
    /// let deck = WaypointGraph::builder().waypoints([[0.0; 3], [8.0, 0.0, 0.0]]).edge((0, 1));
    /// let deck = builder.add_graph("deck", deck.build()?)?;
    ///
    /// let mut edit = builder.build()?.edit();
    /// let pier = edit.add_waypoint(deck, [8.0, 0.0, 5.0])?;
    /// edit.add_edge(deck, WaypointEdge::new(NodeId(1), pier))?;
    /// let (world, _) = edit.commit()?;
    ///
    /// let answer = world.route(&Request::new([0.0, 0.0, 0.0], [8.0, 0.0, 5.0]))?;
    /// assert_eq!(answer.into_route()?.cost(), 13.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn add_waypoint(
        &mut self,
        graph: GraphId,
        point: impl Into<Vec3>,
    ) -> Result<NodeId, BuildError> {
        let point = point.into();
        let fits = check::point("the waypoint", point)
            .and_then(|()| self.check_growth(Bounds::around([point])));
        self.rewire(graph, |Rewiring { graph, .. }| fits.and_then(|()| graph.add_waypoint(point)))
    }

    /// Removes a waypoint, with its edges, the links that end at it, and any entrance there.
    pub fn remove_waypoint(&mut self, graph: GraphId, node: NodeId) -> Result<(), BuildError> {
        self.rewire(graph, |Rewiring { graph, cuts }| {
            graph.remove_waypoint(node)?;
            let cuts = cuts.as_mut().map(|cuts| cuts.take_at(node));
            cuts.into_iter().flatten().try_for_each(|cut| graph.remove_waypoint(cut))
        })
    }

    /// Adds an edge, which is taken on trust. On a road it is cut if it is longer than the spacing.
    /// A gate that the world does not have yet starts out open.
    pub fn add_edge(
        &mut self,
        graph: GraphId,
        edge: impl Into<WaypointEdge>,
    ) -> Result<(), BuildError> {
        let edge = edge.into();
        let gate = edge.gate.clone();
        self.rewire(graph, |Rewiring { graph, cuts }| match cuts {
            Some(cuts) => cuts.add_edge(graph, edge),
            None => graph.add_edge(edge),
        })?;
        gate.inspect(|name| _ = self.draft.gates.id_or_add(name));
        Ok(())
    }

    /// Removes every edge between two waypoints, whichever way it leads. There must be one. If a
    /// road was cut between them, the waypoints at the cuts are removed.
    pub fn remove_edge(
        &mut self,
        graph: GraphId,
        from: NodeId,
        to: NodeId,
    ) -> Result<(), BuildError> {
        self.rewire(graph, |Rewiring { graph, cuts }| {
            match cuts.as_mut().and_then(|cuts| cuts.take_between(from, to)) {
                Some(cuts) => cuts.into_iter().try_for_each(|cut| graph.remove_waypoint(cut)),
                None => graph.remove_edge(from, to),
            }
        })
    }

    /// Builds the graphs whose waypoints or edges have been changed.
    pub(super) fn finish_rewiring(&mut self) -> Result<(), BuildError> {
        while let Some((&id, Rewiring { graph, cuts })) = self.rewirings.first_key_value() {
            let (member, graph) = (self.member(id)?.clone(), graph.clone().finish()?);
            self.set_waypoints(member, graph, cuts.clone())?;
        }
        Ok(())
    }

    /// Gives a member these waypoints and edges, in place of any changes that are under way.
    pub(super) fn set_waypoints(
        &mut self,
        member: Member,
        graph: WaypointGraph,
        cuts: Option<Cuts>,
    ) -> Result<(), BuildError> {
        let (id, edges) = (member.id, self.checked(&member.name, &graph)?);
        self.rewirings.remove(&id);

        let is_loose = |end: Anchor| end.graph == id && graph.is_removed(end.node);
        for link in self.draft.links_at(id) {
            let attached = &self.draft.topology.links.all[link].attached;
            if is_loose(attached.from) || is_loose(attached.to) {
                self.draft.remove_link(link);
            }
        }
        self.draft.topology.structures.rewire(id, &graph, cuts);
        self.draft.set_graph(Member { graph: Arc::new(graph), ..member }, edges);
        Ok(())
    }

    fn rewire<T>(
        &mut self,
        id: GraphId,
        change: impl FnOnce(&mut Rewiring) -> Result<T, InvalidValue>,
    ) -> Result<T, BuildError> {
        let member = self.member(id)?;
        let name = member.name.clone();
        let named = |error: InvalidValue| error.of(format_args!("graph {name:?}")).into();
        let Some(graph) = member.downcast::<WaypointGraph>().cloned() else {
            return Err(named(InvalidValue::new("the type", "another", "`WaypointGraph`")));
        };
        if let Some(rewiring) = self.rewirings.get_mut(&id) {
            return change(rewiring).map_err(named);
        }
        let cuts = self.draft.topology.structures.get(id).and_then(|road| road.cuts.clone());
        let mut rewiring = Rewiring { graph: graph.edit(), cuts };
        let done = change(&mut rewiring).map_err(named)?;
        self.rewirings.insert(id, rewiring);
        Ok(done)
    }
}
