//! The nodes of every graph in one run, and the edges inside each graph.

use glam::{DVec3, Vec3, Vec3Swizzles};
use wayfold_core::internal::partition::Partition;
use wayfold_core::{Bounds, Direction, Edge, Graph, GraphId, NodeId, Random};
use wayfold_navmesh::internal::{LAND, Regions};
use wayfold_region::Address;
use wayfold_region::internal::CostedCut;
use wayfold_terrain::Grid;
use wayfold_terrain::internal::held_nodes;

use super::Layer;
use crate::topology::{EVERYWHERE, Graphs};

/// The nodes and edges of one graph, as a layer has them.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Nodes<'a> {
    /// The terrain's open cells.
    Cells(&'a Grid),
    /// Nodes and edges that were listed when the graph was added.
    Listed(&'a CostedCut),
    /// Points on the polygons of a navmesh.
    Mesh(&'a Regions),
}

/// Every graph's nodes, numbered in one run. The terrain's come first, and so keep their ids,
/// and those of the navmesh last.
#[derive(Clone, Copy, Debug)]
pub struct FlatNodes<'a> {
    layer: &'a Layer,
    grid: Option<&'a Grid>,
    /// How many nodes the terrain has, and all the graphs.
    cells: u32,
    listed: u32,
}

impl<'a> FlatNodes<'a> {
    /// The nodes of a layer.
    #[inline]
    pub fn new(layer: &'a Layer) -> Self {
        let grid = layer.grid();
        let listed = layer.topology.first_nodes.last().copied().unwrap_or(0);
        Self { layer, grid, cells: grid.map_or(0, |grid| grid.node_count() as u32), listed }
    }

    /// How many there are.
    #[inline]
    pub fn count(&self) -> usize {
        self.listed as usize + self.layer.mesh().map_or(0, Regions::node_count)
    }

    /// The number of a node.
    #[inline]
    pub fn node(&self, address: Address) -> NodeId {
        NodeId(match self.layer.mesh_of(address.graph) {
            Some(mesh) => self.listed + mesh.index_of(address.node),
            None => self.layer.topology.first_nodes[address.graph as usize] + address.node.0,
        })
    }

    /// The node of a number.
    #[inline]
    pub fn address(&self, node: NodeId) -> Address {
        if node.0 < self.cells {
            return Address::new(Graphs::TERRAIN, node);
        } else if let Some(mesh) = self.layer.mesh().filter(|_| node.0 >= self.listed) {
            return Address::new(Graphs::MESH, mesh.node_at_index(node.0 - self.listed));
        }
        let firsts = &self.layer.topology.first_nodes;
        let graph = firsts.partition_point(|&first| first <= node.0) - 1;
        Address::new(graph as u32, NodeId(node.0 - firsts[graph]))
    }

    /// Visits the edges at a node that are not crossings.
    #[inline]
    pub fn inner_edges(&self, at: Address, direction: Direction, mut visit: impl FnMut(Edge)) {
        let edge = |node, cost| Edge::new(self.node(Address { node, ..at }), cost);
        if self.layer.is_excerpt() && !self.layer.is_open(at) {
            return;
        }
        match self.layer.nodes(at.graph) {
            Some(Nodes::Cells(grid)) => _ = grid.neighbours(at.node, direction, visit),
            Some(Nodes::Listed(cut)) => {
                cut.inner_edges(at.node, direction, |node, cost| visit(edge(node, cost)));
            }
            Some(Nodes::Mesh(mesh)) => {
                mesh.inner_edges(at.node, direction, |node, cost| visit(edge(node, cost)));
            }
            None => {}
        }
    }

    /// The level vector between two nodes, the shortest way round.
    #[inline]
    pub fn offset(&self, from: NodeId, to: NodeId) -> DVec3 {
        match self.grid {
            Some(grid) if from.max(to).0 < self.cells => grid.offset(from, to),
            _ => self.layer.offset(self.address(from), self.address(to)),
        }
    }
}

impl Layer {
    /// The nodes of the graph of this number.
    #[inline]
    pub(crate) fn nodes(&self, graph: u32) -> Option<Nodes<'_>> {
        if graph == Graphs::TERRAIN {
            return self.grid().map(Nodes::Cells);
        }
        self.cut(graph).map(Nodes::Listed).or_else(|| self.mesh_of(graph).map(Nodes::Mesh))
    }

    /// The navmesh, if that is the graph of this number.
    #[inline]
    pub(crate) fn mesh_of(&self, graph: u32) -> Option<&Regions> {
        self.mesh().filter(|_| graph == Graphs::MESH)
    }

    /// Whether the nodes of a graph are the same for every profile, and whatever obstacles there are.
    /// If not, one that was found on another layer means nothing here.
    #[inline]
    pub fn keeps_nodes(&self, graph: u32) -> bool {
        graph != Graphs::MESH
    }

    /// The graph that a node counts as part of. On the navmesh that is whose floor it is on.
    #[inline]
    pub fn graph_id(&self, at: Address) -> GraphId {
        let owner = |mesh: &Regions| mesh.owner(at.node).unwrap_or(Graphs::TERRAIN);
        self.topology.graphs.id(self.mesh_of(at.graph).map_or(at.graph, owner))
    }

    /// The node that stands here for one of another layer of the same graphs.
    pub fn node_like(&self, other: &Self, at: Address) -> Option<Address> {
        if (self.keeps_nodes(at.graph) || std::ptr::eq(self, other)) && self.is_open(at) {
            return Some(at);
        }
        let found = self.snap(other.position(at).into(), self.profile.max_step)?;
        Some(self.topology.address(found.graph, found.node))
    }

    /// A point of the navmesh at most `within` from `center`, on the floors that a node is on and on ground
    /// whose nodes `allows` accepts, with every square metre as likely. It is `None` for any other node.
    pub fn random_point_like(
        &self,
        like: Address,
        (center, within): (Vec3, f32),
        random: &mut Random,
        allows: impl Fn(Address) -> bool,
    ) -> Option<Vec3> {
        let mesh = self.mesh_of(like.graph).filter(|mesh| mesh.owner(like.node) != Some(LAND))?;
        mesh.random_point(center, within, random, |node, owner| {
            owner != LAND && allows(Address::new(like.graph, node))
        })
    }

    /// Every node, open or not, in the order of their [numbers](FlatNodes).
    pub fn all_nodes(&self) -> impl Iterator<Item = Address> + '_ {
        self.nodes_from(Graphs::TERRAIN)
    }

    /// The same, but for most of the void of a terrain that started out empty.
    pub fn held_nodes(&self) -> impl Iterator<Item = Address> + '_ {
        let cells = self.topology.graphs.terrain().into_iter().flat_map(held_nodes);
        let cells = cells.map(|node| Address::new(Graphs::TERRAIN, node));
        cells.chain(self.nodes_from(Graphs::TERRAIN + 1))
    }

    /// The nodes of the graphs from this number on, and of the navmesh.
    fn nodes_from(&self, first: u32) -> impl Iterator<Item = Address> + '_ {
        let graphs = (0..).zip(self.topology.first_nodes.windows(2)).skip(first as usize);
        let listed = graphs.flat_map(|(graph, firsts)| {
            (0..firsts[1] - firsts[0]).map(move |node| Address::new(graph, NodeId(node)))
        });
        listed.chain(
            self.mesh()
                .into_iter()
                .flat_map(Regions::node_ids)
                .map(|node| Address::new(Graphs::MESH, node)),
        )
    }

    /// Those that count as part of a graph other than the terrain: its waypoints, and the nodes on its floors.
    pub fn nodes_of(&self, graph: GraphId) -> impl Iterator<Item = Address> + '_ {
        self.nodes_near(graph, EVERYWHERE)
    }

    /// Those of them that are in some bounds, and perhaps others. Those that are not loaded are noted, and left out.
    pub(crate) fn nodes_near(
        &self,
        graph: GraphId,
        bounds: Bounds,
    ) -> impl Iterator<Item = Address> + '_ {
        let (number, stored) = (Graphs::number_of(graph), self.topology.graphs.get(graph));
        let listed = stored.zip(self.cut(number)).into_iter().flat_map(move |(stored, costed)| {
            let cut = costed.cut();
            let are_near =
                Vec::from_iter((0..cut.region_count()).map(|it| cut.is_at_hand(it, bounds)));
            let all = (0..cut.node_count() as u32).map(NodeId);
            all.filter(move |&node| are_near[cut.home(node) as usize] && !stored.is_idle(node))
        });
        let tiles = self.mesh().zip(stored.and_then(|it| it.floors())).into_iter().flat_map(
            move |(mesh, solid)| {
                let own = solid.faces.bounds().grown(1.0);
                let both = Bounds { min: own.min.max(bounds.min), max: own.max.min(bounds.max) };
                let runs = (!both.is_empty()).then(|| mesh.nodes_in(both)).into_iter().flatten();
                runs.flat_map(|(first, count)| (first.0..).take(count).map(NodeId))
            },
        );
        let on_floors = tiles
            .filter(move |&node| self.mesh().and_then(|mesh| mesh.owner(node)) == Some(number));
        listed
            .map(move |node| Address::new(number, node))
            .chain(on_floors.map(|node| Address::new(Graphs::MESH, node)))
    }

    /// How many nodes there are, open or not.
    pub(crate) fn node_count(&self) -> usize {
        FlatNodes::new(self).count()
    }

    /// Whether an address of some layer names a node of this one.
    #[inline]
    pub fn has_node(&self, at: Address) -> bool {
        self.hierarchy.has_node(at)
    }

    /// Whether a node of some snapshot is in this one, and the profile can stand there.
    pub fn is_open(&self, at: Address) -> bool {
        // An excerpt may lack the tile.
        let mesh = self.mesh_of(at.graph).filter(|_| self.is_excerpt());
        mesh.is_none_or(|mesh| mesh.need(mesh.locate(at.node).0))
            && self.has_node(at)
            && self.hierarchy.island(at).is_some()
    }

    /// The level vector between two nodes, the shortest way round.
    pub(crate) fn offset(&self, from: Address, to: Address) -> DVec3 {
        let site = |at: Address| match self
            .topology
            .graphs
            .terrain()
            .filter(|_| at.graph == Graphs::TERRAIN)
        {
            Some(terrain) => terrain.site(at.node),
            None => self.position(at).xz().as_dvec2(),
        };
        let offset = self.topology.shortest(site(to) - site(from));
        DVec3::new(offset.x, 0.0, offset.y)
    }

    /// What the cheapest inner edge between two nodes of a graph other than the terrain costs.
    #[inline]
    pub fn step_cost(&self, graph: u32, from: NodeId, to: NodeId) -> f64 {
        match self.nodes(graph) {
            Some(Nodes::Listed(cut)) => cut.step_cost(from, to),
            Some(Nodes::Mesh(mesh)) => mesh.step_cost(from, to),
            _ => f64::INFINITY,
        }
    }

    /// How many steps apart two nodes are, if both are cells of the grid.
    #[inline]
    pub fn cells_apart(&self, from: Address, to: Address) -> Option<f64> {
        let grid = self.grid_of(from.graph).filter(|_| from.graph == to.graph)?;
        let cells = self.offset(from, to).xz() / grid.terrain().cell_size().as_dvec2();
        Some(cells.abs().max_element())
    }

    /// Where `to` lies beyond the edge of the world, if the inner edge to it crosses a seam.
    #[inline]
    pub fn beyond_seam(&self, from: Address, to: NodeId) -> Option<Vec3> {
        self.grid_of(from.graph)?.beyond(from.node, to)
    }

    /// Appends the positions of nodes that inner edges lead through, and returns the cost and the
    /// length of that walk.
    pub fn trace(&self, graph: u32, nodes: &[NodeId], points: &mut Vec<Vec3>) -> (f64, f64) {
        if let Some(grid) = self.grid_of(graph) {
            let measure = grid.trace(nodes, points);
            return (measure.cost, measure.length);
        }
        let first = points.len();
        points.extend(nodes.iter().map(|&node| self.position(Address::new(graph, node))));
        let costs = nodes.windows(2).map(|step| self.step_cost(graph, step[0], step[1]));
        let lengths =
            points[first..].windows(2).map(|step| step[0].as_dvec3().distance(step[1].as_dvec3()));
        costs.zip(lengths).fold((0.0, 0.0), |sums, (cost, length)| (sums.0 + cost, sums.1 + length))
    }

    /// Whether the cells of a step between two samples, and those beside a diagonal one, are open.
    pub fn is_step_open(&self, step: [Vec3; 2]) -> bool {
        let Some((grid, terrain)) = self.grid().map(|grid| (grid, grid.terrain())) else {
            return false;
        };
        let [Some(from), Some(to)] = step.map(|end| terrain.cell_at(terrain.wrapped(end))) else {
            return false;
        };
        [from, to, (from.0, to.1), (to.0, from.1)]
            .into_iter()
            .all(|(column, row)| grid.is_open(column, row))
    }
}
