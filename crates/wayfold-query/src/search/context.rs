//! A world, the layer of an agent's profile, and the agent: what it may pass, and at what cost.

use std::cell::Cell;
use std::sync::Arc;

use wayfold_core::internal::check;
use wayfold_core::{Cost, GateId, InvalidValue, LinkKind};
use wayfold_region::internal::CrossingId;
use wayfold_region::{Address, Island};
use wayfold_world::{Layer, LayerEdge, Snapshot, Topology};

use crate::{Agent, End, Nearest, Place};

/// One agent on one snapshot.
pub(crate) struct Context<'a> {
    pub(crate) snapshot: &'a Snapshot,
    pub(crate) topology: &'a Topology,
    pub(crate) layer: &'a Arc<Layer>,
    agent: &'a Agent,
    /// The last negative or non-finite number that the agent's link cost gave, or 0.
    bad_link_cost: Cell<f64>,
}

impl<'a> Context<'a> {
    pub(crate) fn new(snapshot: &'a Snapshot, layer: &'a Arc<Layer>, agent: &'a Agent) -> Self {
        Self { snapshot, topology: &layer.topology, layer, agent, bad_link_cost: Cell::new(0.0) }
    }

    /// The node that a place belongs to, and its island.
    pub(crate) fn snap(&self, place: Place, within: f32) -> Option<(Nearest, Island)> {
        let found = self.layer.snap(place, within)?;
        Some((found, self.layer.hierarchy.island(self.address(&found))?))
    }

    /// The same for an end of a route.
    pub(crate) fn snap_end(&self, place: Place, within: f32, end: End) -> Option<Nearest> {
        self.layer
            .snap_end(place, within, end)
            .filter(|found| self.layer.hierarchy.island(self.address(found)).is_some())
    }

    /// A place that is exactly at a node.
    pub(crate) fn at_node(&self, at: Address) -> Nearest {
        Nearest::at_node(self.layer.graph_id(at), at.node, self.layer.position(at))
    }

    pub(crate) fn address(&self, found: &Nearest) -> Address {
        self.topology.address(found.graph, found.node)
    }

    /// What a crossing costs the agent on top of its own cost, or `None` if it cannot pass.
    pub(crate) fn extra_cost(&self, crossing: CrossingId) -> Option<f64> {
        let edge = &self.layer.edge(crossing);
        if self.shut_gate(edge).is_some() { None } else { self.link_cost(edge) }
    }

    /// As [`Self::extra_cost`], in the integers that searches add: what the whole rounds to, less
    /// what the crossing does alone.
    pub(crate) fn extra_units(&self, crossing: CrossingId) -> Option<Cost> {
        let (own, extra) = (self.layer.edge(crossing).cost?, self.extra_cost(crossing)?);
        let [own, whole] = [own, own + extra].map(|cost| self.topology.scale.edge(cost).units());
        Some(Cost::new(whole - own))
    }

    /// The whole cost of a crossing, if the agent can pass.
    pub(crate) fn crossing_cost(&self, crossing: CrossingId) -> Option<f64> {
        Some(self.layer.edge(crossing).cost? + self.extra_cost(crossing)?)
    }

    /// The gate that stops the agent here.
    pub(crate) fn shut_gate(&self, edge: &LayerEdge) -> Option<GateId> {
        self.shut_gates(edge).next()
    }

    pub(crate) fn shut_gates(&self, edge: &LayerEdge) -> impl Iterator<Item = GateId> {
        edge.gates
            .into_iter()
            .flatten()
            .filter(|&gate| !self.snapshot.gates.lets_through(gate, &self.agent.access))
    }

    /// What the agent adds for the link here, or `None` if it does not take such a link.
    pub(crate) fn link_cost(&self, edge: &LayerEdge) -> Option<f64> {
        let Some((id, direction)) = edge.link else { return Some(0.0) };
        let link = &self.topology.links.all[id].attached;
        let link_cost = self.agent.link_cost.as_ref().filter(|_| link.link.kind != LinkKind::Walk);
        link.suits(direction, &self.agent.access).then_some(())?;
        let extra = link_cost.map_or(Some(0.0), |link_cost| link_cost(&link.link))?;
        if extra.is_finite() && extra >= 0.0 {
            return Some(extra);
        }
        self.bad_link_cost.set(extra);
        None
    }

    /// Fails if the agent's link cost has misbehaved.
    pub(crate) fn check(&self) -> Result<(), InvalidValue> {
        check::not_negative("the extra cost that the agent gave a link", self.bad_link_cost.get())
    }
}
