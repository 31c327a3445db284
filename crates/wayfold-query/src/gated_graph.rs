//! A world as one plain graph whose gates are labels: what `wayfold-table` bakes from.

use std::sync::Arc;

use glam::Vec3;
use wayfold_core::internal::LeanSort;
use wayfold_core::{Access, Cost, Direction, GateId, GraphId, NodeId, Random};

use wayfold_region::internal::{CrossingId, HierarchyExt, IslandSearch};
use wayfold_world::{FlatNodes, Layer};

use crate::search::{Context, FIELD_SEARCH, NodePath, PathPart, Scratch};
use crate::{Agent, LinkUse, Place, RequestError, Route, World, write};

/// Every node of a world, numbered in one run, and the edges that an agent could take with every
/// gate open.
#[derive(Clone, Debug)]
pub struct GatedGraph {
    /// With every gate open.
    world: World,
    layer: Arc<Layer>,
    agent: Agent,
    /// The same with no gate states of its own.
    agent_without_states: Agent,
}

/// An edge of a [`GatedGraph`].
#[derive(Clone, Debug)]
pub struct GatedEdge {
    /// The node that it leads to.
    pub to: u32,
    /// What it costs in integers.
    pub units: Cost,
    /// What it costs.
    pub cost: f64,
    /// Its gates. There is a second only if there is a first.
    pub gates: [Option<GateId>; 2],
    /// The link that it is.
    pub link: Option<Box<LinkUse>>,
    crossing: Option<CrossingId>,
}

impl GatedGraph {
    /// `world` as `agent` sees it.
    pub fn new(world: &World, agent: &Agent) -> Result<Self, RequestError> {
        world.snapshot.topology.need_all()?;
        let (layer, mut agent_without_states) = (world.layer(agent)?, agent.clone());
        agent_without_states.access.gates.clear();
        Ok(Self {
            world: world.with_open_gates(),
            layer,
            agent: agent.clone(),
            agent_without_states,
        })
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
        world.snapshot.history.has_shape_of(&self.world.snapshot.history)
    }

    /// How many nodes there are.
    pub fn node_count(&self) -> usize {
        self.nodes().count()
    }

    /// The number of a graph's node.
    pub fn node(&self, graph: GraphId, node: NodeId) -> Option<u32> {
        let address = self.layer.topology.find_address(graph, node)?;
        self.layer.has_node(address).then(|| self.nodes().node(address).0)
    }

    /// The node that a place snaps to.
    pub fn node_at(&self, place: Place) -> Option<u32> {
        let (found, _) = self.context().snap(place, self.world.snap_distance())?;
        self.node(found.graph, found.node)
    }

    /// The nodes of the graphs that were added to the world, graph by graph.
    pub fn waypoints(&self) -> impl Iterator<Item = u32> {
        self.world
            .graphs()
            .flat_map(|graph| self.layer.nodes_of(graph.id()).map(|at| self.nodes().node(at).0))
    }

    /// Whether the world has a navmesh for this agent.
    pub fn has_navmesh(&self) -> bool {
        self.node_count()
            > self.layer.topology.first_nodes.last().map_or(0, |&listed| listed as usize)
    }

    /// Where the node of this number was before worlds had navmeshes, if that can be told. It cannot past
    /// a building whose generated waypoints are gone.
    pub fn position_before_navmesh(&self, node: u32) -> Option<Vec3> {
        let firsts = &self.layer.topology.first_nodes;
        let bare =
            self.world.graphs().find(|graph| graph.has_floors() && graph.waypoint_count() == 0);
        let end = bare
            .and_then(|graph| self.layer.topology.graphs.number(graph.id()))
            .map_or(firsts.len() - 1, |it| it as usize);
        (node < firsts[end]).then(|| self.position(node))
    }

    /// Where a node is.
    pub fn position(&self, node: u32) -> Vec3 {
        self.layer.position(self.nodes().address(NodeId(node)))
    }

    /// If an edge from a node crosses a wrapped border: the place beyond it that stands for `to`,
    /// the node that it leads to.
    pub fn beyond(&self, from: u32, to: u32, edge: &GatedEdge) -> Option<Vec3> {
        let [from, to] = [from, to].map(|node| self.nodes().address(NodeId(node)));
        edge.crossing.is_none().then(|| self.layer.beyond_seam(from, to.node))?
    }

    /// Appends the edges that leave a node, in an order that depends only on what they are.
    pub fn edges(&self, node: u32, edges: &mut Vec<GatedEdge>) -> Result<(), RequestError> {
        let (context, first) = (self.context(), edges.len());
        self.for_each_edge(&context, node, |edge| edges.push(edge));
        edges[first..].lean_sort_by_key(|edge| (edge.to, edge.units, edge.gates));
        Ok(context.check()?)
    }

    /// A hash of every node and edge, and the ends of each edge that has a gate.
    pub fn scan(&self) -> Result<(u64, Vec<[u32; 2]>), RequestError> {
        let mix = |hash: u64, [high, low]: [u32; 2]| {
            Random::new(hash ^ (u64::from(high) << 32 | u64::from(low))).bits()
        };
        let (context, mut hash, mut gated) = (self.context(), 0, Vec::new());
        for node in self.layer.all_nodes().map(|at| self.nodes().node(at).0) {
            // A sum, so that the order of a node's edges plays no part.
            let mut edges = 0u64;
            self.for_each_edge(
                &context,
                node,
                |GatedEdge { to, units, gates: [gate, other], .. }| {
                    let own = mix(
                        mix(0, [to, units.units()]),
                        [other, gate].map(|it| it.map_or(0, |gate| gate.0 + 1)),
                    );
                    edges = edges.wrapping_add(own);
                    gated.extend(gate.map(|_| [node, to]));
                },
            );
            let [x, y, z] = self.position(node).to_array().map(f32::to_bits);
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
        let (context, hierarchy, mut scratch) =
            (self.context(), &self.layer.hierarchy, Scratch::new(&FIELD_SEARCH));
        let (flat, search) = (self.nodes(), scratch.get());
        let guard = |it| context.extra_units(it).filter(|_| self.layer.edge(it).gates[0].is_none());
        search.begin(hierarchy, &[flat.address(NodeId(stop))], Direction::Backward, Cost::INFINITE);
        while search.resume(hierarchy, &guard, usize::MAX).is_pending() {}
        context.check()?;

        let (field, mut path, mut island_search) =
            (search.finish(hierarchy), NodePath::default(), None);
        let island = |node| hierarchy.island(flat.address(NodeId(node)));
        for &start in starts {
            if path.follow(hierarchy, &field, flat.address(NodeId(start))) {
                path.addresses().for_each(|node| visit(flat.node(node).0));
            } else if let Some((from, to)) = island(start).zip(island(stop)) {
                let island_search = island_search.get_or_insert_with(IslandSearch::default);
                if island_search.connects(hierarchy.islands(), from, to, |it| guard(it).is_some()) {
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
        steps: impl Iterator<Item = (u32, &'a GatedEdge)>,
    ) -> Result<Route, RequestError> {
        let (context, mut path) = (self.context(), NodePath::default());
        let flat = self.nodes();
        let (mut at, mut first) = (flat.address(NodeId(start)), 0);
        for (to, edge) in steps {
            path.nodes.push(at.node);
            path.units = path.units + edge.units;
            if let crossing @ Some(_) = edge.crossing {
                path.parts.push(PathPart {
                    graph: at.graph,
                    nodes: first..path.nodes.len(),
                    crossing,
                });
                first = path.nodes.len();
            }
            at = flat.address(NodeId(to));
        }
        path.nodes.push(at.node);
        path.parts.push(PathPart {
            graph: at.graph,
            nodes: first..path.nodes.len(),
            crossing: None,
        });
        let route = write::node_route(&context, &path);
        context.check()?;
        Ok(route)
    }

    fn nodes(&self) -> FlatNodes<'_> {
        FlatNodes::new(&self.layer)
    }

    fn context(&self) -> Context<'_> {
        Context::new(&self.world.snapshot, &self.layer, &self.agent_without_states)
    }

    #[inline]
    fn for_each_edge(&self, context: &Context<'_>, node: u32, mut visit: impl FnMut(GatedEdge)) {
        let (flat, scale) = (self.nodes(), self.world.cost_scale());
        let at = flat.address(NodeId(node));
        let plain = |to: NodeId, cost| {
            let (to, units) = (to.0, scale.edge(cost));
            GatedEdge { to, units, cost, gates: [None; 2], link: None, crossing: None }
        };
        if self.layer.hierarchy.island(at).is_none() {
            return;
        }
        flat.inner_edges(at, Direction::Forward, |edge| visit(plain(edge.node, edge.cost)));
        for crossing in self.layer.hierarchy.crossings_at(at, Direction::Forward) {
            let Some(cost) = context.crossing_cost(crossing) else { continue };
            let edge = self.layer.edge(crossing);
            let link = LinkUse::new(&self.layer, &edge).map(Box::new);
            let (gates, crossing) = (edge.gates, Some(crossing));
            visit(GatedEdge { gates, link, crossing, ..plain(flat.node(edge.to), cost) });
        }
    }
}
