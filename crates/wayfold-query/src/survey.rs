//! A world as one plain graph whose gates are labels: what `wayfold-table` bakes from.
//!
//! It is how the wayfold crates talk to each other, and may change in any release.

use std::sync::Arc;

use glam::Vec3;
use wayfold_core::internal::Random;
use wayfold_core::{Access, Cost, Direction, GateId, Graph, GraphId, NodeId};
use wayfold_region::internal::{CrossingId, HierarchyExt, IslandSearch};

use crate::field::SPARE_SEARCH;
use crate::graphs::Graphs;
use crate::layer::Layer;
use crate::lease::Lease;
use crate::query::{Context, Flat, Trail, Walk, write};
use crate::{Agent, LinkUse, Place, RequestError, Route, World};

/// Every node of a world, numbered in one run, and the edges that an agent could take with every
/// gate open.
#[derive(Clone, Debug)]
pub struct Survey {
    /// With every gate open.
    world: World,
    layer: Arc<Layer>,
    agent: Agent,
    /// The same with no gate states of its own.
    walker: Agent,
}

/// An edge of a [`Survey`].
#[derive(Clone, Debug)]
pub struct SurveyEdge {
    /// The node that it leads to.
    pub to: u32,
    /// What it costs in integers.
    pub units: Cost,
    /// What it costs.
    pub cost: f64,
    /// Its gate.
    pub gate: Option<GateId>,
    /// The link that it is.
    pub link: Option<Box<LinkUse>>,
    crossing: Option<CrossingId>,
}

impl Survey {
    /// `world` as `agent` sees it.
    pub fn new(world: &World, agent: &Agent) -> Result<Self, RequestError> {
        let (layer, mut walker) = (world.layer(agent)?, agent.clone());
        walker.access.gates.clear();
        Ok(Self { world: world.with_open_gates(), layer, agent: agent.clone(), walker })
    }

    /// The world, with every gate open.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The agent.
    pub fn agent(&self) -> &Agent {
        &self.agent
    }

    /// The agent's keys, abilities and gate states.
    #[inline]
    pub fn access(&self) -> &Access {
        &self.agent.access
    }

    /// Whether `world` is known to differ in its gates alone.
    #[inline]
    pub fn holds_for(&self, world: &World) -> bool {
        world.history.has_shape_of(&self.world.history)
    }

    /// How many nodes there are.
    pub fn node_count(&self) -> usize {
        Flat::new(&self.context()).node_count()
    }

    /// The number of a graph's node.
    pub fn node(&self, graph: GraphId, node: NodeId) -> Option<u32> {
        self.world.region_of(graph, node)?;
        Some(Flat::new(&self.context()).node(self.world.topology.address(graph, node)).0)
    }

    /// The node that a place snaps to.
    pub fn node_at(&self, place: Place) -> Option<u32> {
        let (found, _) = self.context().stand(place, self.world.snap_distance())?;
        self.node(found.graph, found.node)
    }

    /// The nodes of the graphs that were added to the world, graph by graph.
    pub fn waypoints(&self) -> impl Iterator<Item = u32> {
        self.world.graphs().filter(|graph| !graph.is_alleys()).flat_map(|graph| {
            let first = self.node(graph.id(), NodeId(0)).unwrap_or(0);
            first..first + graph.edge_list().node_count() as u32
        })
    }

    /// Where a node is.
    pub fn position(&self, node: u32) -> Vec3 {
        Flat::new(&self.context()).position(NodeId(node))
    }

    /// If an edge from a node crosses a wrapped border: the place beyond it that stands for `to`,
    /// the node that it leads to.
    pub fn beyond(&self, from: u32, to: u32, edge: &SurveyEdge) -> Option<Vec3> {
        let context = self.context();
        let [from, to] = [from, to].map(|node| Flat::new(&context).address(NodeId(node)));
        let is_step = edge.crossing.is_none() && from.graph == Graphs::TERRAIN;
        self.layer.grid().filter(|_| is_step)?.beyond(from.node, to.node)
    }

    /// Appends the edges that leave a node, in an order that depends only on what they are.
    pub fn edges(&self, node: u32, edges: &mut Vec<SurveyEdge>) -> Result<(), RequestError> {
        let (context, first) = (self.context(), edges.len());
        self.for_each_edge(&context, node, |edge| edges.push(edge));
        edges[first..].sort_by_key(|edge| (edge.to, edge.units, edge.gate));
        Ok(context.check()?)
    }

    /// A hash of every node and edge, and the ends of each edge that has a gate.
    pub fn scan(&self) -> Result<(u64, Vec<[u32; 2]>), RequestError> {
        let mix = |hash: u64, [high, low]: [u32; 2]| {
            Random::new(hash ^ (u64::from(high) << 32 | u64::from(low))).bits()
        };
        let (context, mut hash, mut gated) = (self.context(), 0, Vec::new());
        for node in 0..self.node_count() as u32 {
            // A sum, so that the order of a node's edges plays no part.
            let mut edges = 0u64;
            self.for_each_edge(&context, node, |SurveyEdge { to, units, gate, .. }| {
                let own = mix(mix(0, [to, units.units()]), [0, gate.map_or(0, |gate| gate.0 + 1)]);
                edges = edges.wrapping_add(own);
                gated.extend(gate.map(|_| [node, to]));
            });
            let [x, y, z] = Flat::new(&context).position(NodeId(node)).to_array().map(f32::to_bits);
            hash = mix(mix(hash, [x, y]), [z, node]) ^ edges;
        }
        context.check()?;
        Ok((hash, gated))
    }

    /// Visits the nodes of the best way that has no gate from each of `starts` to `stop`.
    pub fn ways_without_gates(
        &self,
        starts: &[u32],
        stop: u32,
        mut visit: impl FnMut(u32),
    ) -> Result<(), RequestError> {
        let (context, hierarchy, mut lease) =
            (self.context(), &self.layer.hierarchy, Lease::new(&SPARE_SEARCH));
        let (flat, search) = (Flat::new(&context), lease.get());
        let guard = |it| context.extra_units(it).filter(|_| self.layer.way(it).gate.is_none());
        search.begin(hierarchy, &[flat.address(NodeId(stop))], Direction::Backward, Cost::INFINITE);
        while search.resume(hierarchy, &guard, usize::MAX).is_pending() {}
        context.check()?;

        let (field, mut trail, mut reach) = (search.finish(hierarchy), Trail::default(), None);
        let island = |node| hierarchy.island(flat.address(NodeId(node)));
        for &start in starts {
            if trail.follow(hierarchy, &field, flat.address(NodeId(start))) {
                trail.addresses().for_each(|node| visit(flat.node(node).0));
            } else if let Some((from, to)) = island(start).zip(island(stop)) {
                let reach = reach.get_or_insert_with(IslandSearch::default);
                if reach.connects(hierarchy.islands(), from, to, |it| guard(it).is_some()) {
                    return Err(self.world.cost_scale().overflow().into());
                }
            }
        }
        Ok(())
    }

    /// The route from a node along some edges, each given with the node that it leads to.
    pub fn route<'a>(
        &self,
        start: u32,
        steps: impl Iterator<Item = (u32, &'a SurveyEdge)>,
    ) -> Result<Route, RequestError> {
        let (context, mut trail) = (self.context(), Trail::default());
        let flat = Flat::new(&context);
        let (mut at, mut first) = (flat.address(NodeId(start)), 0);
        for (to, edge) in steps {
            trail.nodes.push(at.node);
            trail.units = trail.units + edge.units;
            if let crossing @ Some(_) = edge.crossing {
                trail.walks.push(Walk {
                    graph: at.graph,
                    nodes: first..trail.nodes.len(),
                    crossing,
                });
                first = trail.nodes.len();
            }
            at = flat.address(NodeId(to));
        }
        trail.nodes.push(at.node);
        trail.walks.push(Walk { graph: at.graph, nodes: first..trail.nodes.len(), crossing: None });
        let route = write::route(&context, &trail);
        context.check()?;
        Ok(route)
    }

    fn context(&self) -> Context<'_> {
        Context::new(&self.world, &self.layer, &self.walker)
    }

    #[inline]
    fn for_each_edge(&self, context: &Context<'_>, node: u32, mut visit: impl FnMut(SurveyEdge)) {
        let (flat, scale) = (Flat::new(context), self.world.cost_scale());
        let at = flat.address(NodeId(node));
        let plain = |to: NodeId, cost| {
            let (to, units) = (to.0, scale.edge(cost));
            SurveyEdge { to, units, cost, gate: None, link: None, crossing: None }
        };
        if self.layer.hierarchy.island(at).is_none() {
            return;
        }
        flat.inner_edges(at, Direction::Forward, |edge| visit(plain(edge.node, edge.cost)));
        for crossing in self.layer.hierarchy.crossings_at(at, Direction::Forward) {
            let Some(cost) = context.crossing_cost(crossing) else { continue };
            let way = self.layer.way(crossing);
            let link = way.link.and_then(|link| LinkUse::new(&self.world, link)).map(Box::new);
            let (gate, crossing) = (way.gate, Some(crossing));
            visit(SurveyEdge { gate, link, crossing, ..plain(flat.node(way.to), cost) });
        }
    }
}
