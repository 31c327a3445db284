//! What the crossings of a layer's hierarchy stand for.

use wayfold_core::{Cost, Direction, GateId, LinkId, LinkKind, NodeId};
use wayfold_navmesh::internal::BorderStep;
use wayfold_region::Address;
use wayfold_region::internal::{Crossing, CrossingId};

use super::Layer;
use crate::topology::Links;

/// A link taken one way, or an edge of a graph.
#[derive(Clone, Copy, Debug)]
pub struct LayerEdge {
    /// The node that it leaves.
    pub from: Address,
    /// The node that it enters.
    pub to: Address,
    /// `None` if the profile does not fit, or an obstacle covers it.
    pub cost: Option<f64>,
    /// The gate that can shut it.
    pub gate: Option<GateId>,
    /// The link that it is, if any.
    pub link: Option<(LinkId, Direction)>,
    /// Whether it depends on who asks.
    pub(crate) guarded: bool,
}

/// A crossing's id is made of these, so it is the same in every layer and lasts through edits.
#[derive(Clone, Copy, Debug)]
pub enum LayerEdgeId {
    /// An edge of a graph.
    Edge {
        /// The number of the graph.
        graph: u32,
        /// Its place in that graph's edge list, or on floors the node that it leaves.
        index: u32,
    },
    /// A link, taken one way.
    Link {
        /// Its [slot](Links::slot_of).
        slot: u32,
        /// Which way.
        direction: Direction,
    },
}

const LINK: u64 = 1 << 63;

impl From<LayerEdgeId> for CrossingId {
    fn from(id: LayerEdgeId) -> Self {
        Self(match id {
            LayerEdgeId::Edge { graph, index } => u64::from(graph) << 32 | u64::from(index),
            LayerEdgeId::Link { slot, direction } => LINK | u64::from(slot) << 1 | direction as u64,
        })
    }
}

impl From<CrossingId> for LayerEdgeId {
    #[inline]
    fn from(CrossingId(bits): CrossingId) -> Self {
        if bits & LINK == 0 {
            return Self::Edge { graph: (bits >> 32) as u32, index: bits as u32 };
        }
        let direction = if bits & 1 == 0 { Direction::Forward } else { Direction::Backward };
        Self::Link { slot: (bits >> 1) as u32, direction }
    }
}

impl Layer {
    /// A link or an edge of this layer. The edge may be one that a table holds.
    #[inline]
    pub fn edge(&self, id: impl Into<LayerEdgeId>) -> LayerEdge {
        self.find_edge(id.into()).expect("the edge is in the layer")
    }

    /// As [`Self::edge`], if it is in this layer. A link is not if the agent fits nowhere near an end.
    #[inline]
    pub fn find_edge(&self, id: LayerEdgeId) -> Option<LayerEdge> {
        Some(match id {
            LayerEdgeId::Edge { graph, index } if let Some(floors) = self.floors(graph) => {
                let BorderStep { from, to, cost } = floors.border_step(NodeId(index))?;
                let [from, to] = [from, to].map(|node| Address::new(graph, node));
                LayerEdge { from, to, cost: Some(cost), gate: None, link: None, guarded: false }
            }
            LayerEdgeId::Edge { graph, index } => {
                let cut = self.cut(graph)?;
                let (from, edge, cost) = cut.edge(index);
                let gate = edge
                    .gate
                    .and_then(|gate| Some(self.topology.layout(graph)?.gates[gate.index()]));
                let [from, to] = [from, edge.node].map(|node| Address::new(graph, node));
                let cost = cost.filter(|_| !cut.is_covered(index));
                LayerEdge { from, to, cost, gate, link: None, guarded: gate.is_some() }
            }
            LayerEdgeId::Link { slot, direction } => {
                let (id, link) = self.topology.links.all.at(slot)?;
                let costs = self.links[slot as usize].as_ref()?;
                let ends = costs.ends?;
                LayerEdge {
                    from: ends[direction as usize],
                    to: ends[1 - direction as usize],
                    cost: costs.each_way[direction as usize].filter(|_| !costs.is_covered),
                    gate: link.gate,
                    link: Some((id, direction)),
                    guarded: link.gate.is_some() || link.attached.link.kind != LinkKind::Walk,
                }
            }
        })
    }

    /// Every link, each way that it goes, every listed edge, and every step between tiles of floors.
    pub fn edges(&self) -> impl Iterator<Item = LayerEdge> + '_ {
        let edges = self.topology.graphs.all_stored().flat_map(|(graph, _)| {
            let count = self.cut(graph).map_or(0, |cut| cut.cut().edges().edges().len() as u32);
            (0..count).map(move |index| LayerEdgeId::Edge { graph, index })
        });
        let links = self.topology.links.all.iter().flat_map(|(id, link)| {
            let slot = Links::slot_of(id);
            link.attached
                .directions()
                .iter()
                .map(move |&direction| LayerEdgeId::Link { slot, direction })
        });
        let steps =
            (0..).zip(self.floors.iter()).filter_map(|(graph, it)| Some((graph, it.as_ref()?)));
        let steps = steps.flat_map(|(graph, floors)| {
            floors.node_ids().map(move |node| LayerEdgeId::Edge { graph, index: node.0 })
        });
        edges.chain(steps).chain(links).filter_map(|id| self.find_edge(id))
    }

    pub(super) fn crossing(&self, id: LayerEdgeId) -> Crossing {
        let LayerEdge { from, to, cost, guarded, .. } = self.edge(id);
        Crossing::new(
            from,
            to,
            cost.map_or(Cost::INFINITE, |cost| self.topology.scale.edge(cost)),
            guarded,
        )
    }
}
