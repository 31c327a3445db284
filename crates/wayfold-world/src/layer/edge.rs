//! What the crossings of a layer's hierarchy stand for.

use glam::Vec3Swizzles;
use wayfold_core::internal::distance_to_segment;
use wayfold_core::{Cost, Direction, GateId, LinkId, LinkKind, Vec3};
use wayfold_navmesh::internal::{self as navmesh, CrossingKind, Regions};
use wayfold_region::Address;
use wayfold_region::internal::{Crossing, CrossingId};

use super::Layer;
use crate::topology::{EdgeGates, Graphs, Leaf, Links};

/// A link taken one way, or an edge of a graph.
#[derive(Clone, Copy, Debug)]
pub struct LayerEdge {
    /// The node that it leaves.
    pub from: Address,
    /// The node that it enters.
    pub to: Address,
    /// `None` if the profile does not fit, or an obstacle covers it.
    pub cost: Option<f64>,
    /// The gates that can shut it. There is a second only if there is a first.
    pub gates: [Option<GateId>; 2],
    /// The link that it is, if any.
    pub link: Option<(LinkId, Direction)>,
    /// Whether it depends on who asks.
    pub(crate) guarded: bool,
    /// Whether it is a way through a door of the navmesh, which only goes by its link's name.
    is_way: bool,
}

/// A crossing's id is made of these, so it is the same in every layer and lasts through edits.
#[derive(Clone, Copy, Debug)]
pub enum LayerEdgeId {
    /// An edge of a graph.
    Edge {
        /// The number of the graph.
        graph: u32,
        /// Its place in that graph's edge list.
        index: u32,
    },
    /// A step between two tiles of the navmesh, a join to the grid, or a way through a door.
    Mesh(u64),
    /// A link, taken one way.
    Link {
        /// Its [slot](Links::slot_of).
        slot: u32,
        /// Which way.
        direction: Direction,
    },
}

impl LayerEdgeId {
    /// Whether it is no more than the step from one tile of the navmesh into the next.
    #[inline]
    pub fn is_border_step(self) -> bool {
        matches!(self, Self::Mesh(id) if Regions::is_border_step(id))
    }
}

/// How a link is taken: a stub, the link itself, and another stub.
#[derive(Clone, Copy, Debug)]
pub struct Passage {
    /// Which link.
    pub link: LinkId,
    /// Which way.
    pub direction: Direction,
    /// Its kind.
    pub kind: LinkKind,
    /// Where the agent gets on, and where it gets off.
    pub ends: [Vec3; 2],
    /// What the three parts cost.
    pub costs: [f64; 3],
    /// Whether it is a way through a door of the navmesh, whose ends may be anywhere on its line.
    pub is_way: bool,
}

const LINK: u64 = 1 << 63;
const MESH: u64 = 1 << 61;

impl From<LayerEdgeId> for CrossingId {
    fn from(id: LayerEdgeId) -> Self {
        Self(match id {
            LayerEdgeId::Edge { graph, index } => u64::from(graph) << 32 | u64::from(index),
            LayerEdgeId::Mesh(id) => MESH | id,
            LayerEdgeId::Link { slot, direction } => LINK | u64::from(slot) << 1 | direction as u64,
        })
    }
}

impl From<CrossingId> for LayerEdgeId {
    #[inline]
    fn from(CrossingId(bits): CrossingId) -> Self {
        if bits & (LINK | MESH) == 0 {
            return Self::Edge { graph: (bits >> 32) as u32, index: bits as u32 };
        } else if bits & LINK == 0 {
            return Self::Mesh(bits ^ MESH);
        }
        let direction = if bits & 1 == 0 { Direction::Forward } else { Direction::Backward };
        Self::Link { slot: (bits >> 1) as u32, direction }
    }
}

impl Layer {
    /// A link or an edge of this layer. The edge may be one that a table holds. One whose sector is
    /// missing cannot be taken.
    #[inline]
    pub fn edge(&self, id: impl Into<LayerEdgeId>) -> LayerEdge {
        self.find_edge(id.into()).unwrap_or_else(|| {
            assert!(self.topology.pages.is_some(), "the edge is in the layer");
            let (from, to, gates) = Default::default();
            LayerEdge { from, to, cost: None, gates, link: None, guarded: false, is_way: false }
        })
    }

    /// As [`Self::edge`], if it is in this layer. A link is not if the agent fits nowhere near an end.
    #[inline]
    pub fn find_edge(&self, id: LayerEdgeId) -> Option<LayerEdge> {
        Some(match id {
            LayerEdgeId::Mesh(id) => self.mesh_edge(self.mesh()?.crossing(id)?),
            LayerEdgeId::Edge { graph, index } => {
                let cut = self.cut(graph)?;
                let (from, edge, cost) = cut.edge(index)?;
                self.need_edges_from(graph, from);
                let gates = self.topology.layout(graph)?.gates_on(index).gates;
                let [from, to] = [from, edge.node].map(|node| Address::new(graph, node));
                let cost = cost.filter(|_| !cut.is_covered(index));
                LayerEdge {
                    from,
                    to,
                    cost,
                    gates,
                    link: None,
                    guarded: gates[0].is_some(),
                    is_way: false,
                }
            }
            LayerEdgeId::Link { slot, direction } => {
                let (id, link) = self.topology.links.all.at(slot)?;
                self.excerpt.iter().for_each(|excerpt| _ = excerpt.need_link(link));
                let costs = self.links.get(slot as usize)?.as_ref()?;
                let ends = costs.ends?;
                LayerEdge {
                    from: ends[direction as usize],
                    to: ends[1 - direction as usize],
                    cost: costs.each_way[direction as usize].filter(|_| !costs.is_covered),
                    gates: costs.gates,
                    link: Some((id, direction)),
                    guarded: costs.gates[0].is_some() || link.attached.link.kind != LinkKind::Walk,
                    is_way: false,
                }
            }
        })
    }

    #[inline]
    pub(super) fn mesh_edge(
        &self,
        navmesh::Crossing { from, to, cost, kind, .. }: navmesh::Crossing,
    ) -> LayerEdge {
        let [from, to] = [from, to].map(mesh_address);
        let edge = LayerEdge {
            from,
            to,
            cost: Some(cost),
            gates: [None; 2],
            link: None,
            guarded: false,
            is_way: false,
        };
        match kind {
            CrossingKind::Border | CrossingKind::Join { is_lasting: true } => edge,
            // The navmesh passes nearer to solids than the grid that the landmarks were measured on.
            CrossingKind::Join { is_lasting: false } => LayerEdge {
                cost: Some(cost + self.topology.settings.hierarchy.cell.max_element()),
                ..edge
            },
            CrossingKind::Door { link: (slot, direction), gates } => {
                let link = self.topology.links.all.at(slot).map(|(id, _)| (id, direction));
                let gates =
                    [gates.0].into_iter().chain(gates.1).filter(|&gate| gate != Leaf::NO_GATE);
                LayerEdge {
                    gates: EdgeGates::from_iter(gates).gates,
                    link,
                    guarded: true,
                    is_way: true,
                    ..edge
                }
            }
        }
    }

    /// How an edge is taken, if it is a link that the agent fits.
    #[inline]
    pub fn passage(&self, edge: &LayerEdge) -> Option<Passage> {
        let (link, direction) = edge.link?;
        let stored = &self.topology.links.all[link];
        let (kind, (on, off)) = (stored.attached.link.kind, stored.attached.ends(direction));
        if edge.is_way {
            let ends = [edge.from, edge.to].map(|end| self.position(end));
            return Some(Passage {
                link,
                direction,
                kind,
                ends,
                costs: [0.0, edge.cost?, 0.0],
                is_way: true,
            });
        }
        let costs = stored.attached.costs_between(
            &self.anchor_at(on, edge.from),
            &self.anchor_at(off, edge.to),
            &self.profile,
        )?;
        Some(Passage { link, direction, kind, ends: [on.point, off.point], costs, is_way: false })
    }

    /// The edge that a link is when it is taken one way, by a route that has these points.
    pub fn find_link(
        &self,
        id: LinkId,
        direction: Direction,
        points: &[Vec3],
    ) -> Option<LayerEdgeId> {
        let stored = self.topology.links.all.get(id)?;
        let is_passed = |at: Vec3| points.iter().any(|point| point.distance(at) < 0.05);
        let is_there = |way: &navmesh::Crossing| {
            let edge = self.mesh_edge(*way);
            let [from, to] = [edge.from, edge.to].map(|end| self.position(end));
            let is_on_it = |point: &Vec3| {
                (point.y - from.y).abs() < self.profile.height
                    && distance_to_segment(point.xz(), [from.xz(), to.xz()]) < 0.05
            };
            edge.link == Some((id, direction)) && points.iter().all(is_on_it)
        };
        let around = wayfold_core::Bounds::around(points.iter().copied()).grown(1.0);
        let way = self
            .mesh()
            .filter(|_| stored.attached.link.kind == LinkKind::Door)
            .and_then(|mesh| mesh.doors_in(around).find(is_there));
        let is_own = !stored.is_doorway()
            && (stored.attached.link.kind != LinkKind::Door
                || stored.way().into_iter().any(is_passed));
        let own = is_own.then(|| LayerEdgeId::Link { slot: Links::slot_of(id), direction });
        way.map(|way| LayerEdgeId::Mesh(way.id)).or(own)
    }

    /// Every link, each way that it goes, every listed edge, and every crossing of the navmesh.
    pub fn edges(&self) -> impl Iterator<Item = LayerEdge> + '_ {
        let edges = self.topology.graphs.all_stored().flat_map(|(graph, _)| {
            let count = self.cut(graph).map_or(0, |cut| cut.cut().edge_count());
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
            self.mesh().into_iter().flat_map(Regions::crossings).map(|it| LayerEdgeId::Mesh(it.id));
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

/// A node that a crossing of the navmesh names: one of its own, or at a join a cell.
#[inline]
pub(super) fn mesh_address(node: wayfold_core::NodeId) -> Address {
    Address::new(if Regions::is_own(node) { Graphs::MESH } else { Graphs::TERRAIN }, node)
}
