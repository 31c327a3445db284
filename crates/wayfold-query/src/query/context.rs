//! A world, the layer of an agent's profile, and the agent: what it may pass, and at what cost.

use std::cell::Cell;
use std::sync::Arc;

use wayfold_core::internal::check;
use wayfold_core::{Cost, GateId, InvalidValue, LinkKind};
use wayfold_region::internal::CrossingId;
use wayfold_region::{Address, Island};

use crate::layer::{Layer, Way};
use crate::world::Topology;
use crate::{Agent, Nearest, Place, World};

pub(crate) struct Context<'a> {
    pub(crate) world: &'a World,
    pub(crate) topology: &'a Topology,
    pub(crate) layer: &'a Arc<Layer>,
    agent: &'a Agent,
    /// What the agent's link cost gave, if that was ever not a cost.
    fault: Cell<f64>,
}

impl<'a> Context<'a> {
    pub(crate) fn new(world: &'a World, layer: &'a Arc<Layer>, agent: &'a Agent) -> Self {
        Self { world, topology: &layer.topology, layer, agent, fault: Cell::new(0.0) }
    }

    /// Where an agent at `place` stands, and the island that that is on.
    pub(crate) fn stand(&self, place: Place, within: f32) -> Option<(Nearest, Island)> {
        let found = self.layer.snapper().snap(place, within, None)?;
        Some((found, self.layer.hierarchy.island(self.address(&found))?))
    }

    /// Standing on a node.
    pub(crate) fn at_node(&self, at: Address) -> Nearest {
        let (graph, position) = (self.topology.graphs.id(at.graph), self.layer.position(at));
        Nearest { graph, node: at.node, position, point: position, moved: 0.0 }
    }

    pub(crate) fn address(&self, found: &Nearest) -> Address {
        self.topology.address(found.graph, found.node)
    }

    /// What a crossing costs the agent on top of its own cost, or `None` if it cannot pass.
    pub(crate) fn extra_cost(&self, crossing: CrossingId) -> Option<f64> {
        let way = &self.layer.way(crossing);
        if self.shut_gate(way).is_some() { None } else { self.link_cost(way) }
    }

    /// As [`Self::extra_cost`], in the integers that searches add: what the whole rounds to, less
    /// what the crossing does alone.
    pub(crate) fn extra_units(&self, crossing: CrossingId) -> Option<Cost> {
        let (own, extra) = (self.layer.way(crossing).cost?, self.extra_cost(crossing)?);
        let [own, whole] = [own, own + extra].map(|cost| self.topology.scale.edge(cost).units());
        Some(Cost::new(whole - own))
    }

    /// The whole cost of a crossing, if the agent can pass.
    pub(crate) fn crossing_cost(&self, crossing: CrossingId) -> Option<f64> {
        Some(self.layer.way(crossing).cost? + self.extra_cost(crossing)?)
    }

    /// The gate that stops the agent here.
    pub(crate) fn shut_gate(&self, way: &Way) -> Option<GateId> {
        way.gate.filter(|&gate| !self.world.gates.lets_through(gate, &self.agent.access))
    }

    /// What the agent adds for the link here, or `None` if it does not take such a link.
    pub(crate) fn link_cost(&self, way: &Way) -> Option<f64> {
        let Some((id, direction)) = way.link else { return Some(0.0) };
        let link = &self.topology.links.all[id].attached;
        let judge = self.agent.link_cost.as_ref().filter(|_| link.link.kind != LinkKind::Walk);
        link.suits(direction, &self.agent.access).then_some(())?;
        let extra = judge.map_or(Some(0.0), |judge| judge(&link.link))?;
        if extra.is_finite() && extra >= 0.0 {
            return Some(extra);
        }
        self.fault.set(extra);
        None
    }

    /// Fails if the agent's link cost has misbehaved.
    pub(crate) fn check(&self) -> Result<(), InvalidValue> {
        check::not_negative("the extra cost that the agent gave a link", self.fault.get())
    }
}
