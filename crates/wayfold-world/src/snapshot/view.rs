//! Looking at what a snapshot holds.

use std::any::Any;

use wayfold_core::{Bounds, EdgeList, GraphId, NodeId, RegionId, Surface, Vec3};
use wayfold_navmesh::internal::Regions;
use wayfold_region::internal::HierarchyExt;
use wayfold_region::{Address, Hierarchy};
use wayfold_terrain::Terrain;

use super::Snapshot;
use crate::topology::{GraphKind, StoredGraph};

/// The size of a world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Summary {
    /// The nodes of all its graphs, blocked ones too.
    pub nodes: usize,
    /// Its links.
    pub links: usize,
    /// Its regions.
    pub regions: usize,
    /// The portals open to the default profile, counted once for each region that they are in.
    pub portals: usize,
    /// The memory that it takes, with every table and landmark. Geometry that placed copies of a
    /// building share is counted for each.
    pub bytes: usize,
}

/// One of a world's graphs, other than its terrain.
#[derive(Clone, Copy, Debug)]
pub struct GraphView<'a> {
    stored: &'a StoredGraph,
    edges: &'a EdgeList,
    /// The default profile's, if it is floors.
    floors: Option<&'a Regions>,
}

impl<'a> GraphView<'a> {
    /// Its id.
    pub fn id(&self) -> GraphId {
        self.stored.id
    }

    /// Its name.
    pub fn name(&self) -> &'a str {
        &self.stored.name
    }

    /// Whether it is one of the graphs that the world makes around a block of structures, for
    /// doorsteps and for gaps finer than the grid.
    pub fn is_alleys(&self) -> bool {
        matches!(self.stored.kind, GraphKind::Alleys)
    }

    /// Whether its nodes were generated over all its floors, and not placed by a user.
    pub fn is_generated(&self) -> bool {
        self.stored.kind == GraphKind::Generated
    }

    /// Its navmesh for the default profile, with the world's obstacles, if it is floors.
    pub fn navmesh(&self) -> Option<&'a wayfold_navmesh::Layer> {
        self.floors.map(Regions::layer)
    }

    /// Its nodes and where they are. Those of floors are the default profile's, and change with the
    /// obstacles near them.
    pub fn nodes(&self) -> impl Iterator<Item = (NodeId, Vec3)> + use<'a> {
        let listed = (0..).map(NodeId).zip(self.edges.positions().iter().copied());
        let on_floors = |floors: &'a Regions| {
            floors.node_ids().filter_map(|node| Some((node, floors.position(node)?)))
        };
        listed.chain(self.floors.into_iter().flat_map(on_floors))
    }

    /// How many [nodes](Self::nodes) it has.
    pub fn node_count(&self) -> usize {
        self.floors.map_or(self.edges.positions().len(), Regions::node_count)
    }

    /// A box around its nodes, its ground and its walls.
    pub fn bounds(&self) -> Bounds {
        self.stored.graph.bounds()
    }

    /// The names that the gates of its edges index.
    pub fn gate_names(&self) -> &'a [String] {
        self.stored.graph.gate_names()
    }

    /// The ground between its nodes, if it knows any.
    pub fn surface(&self) -> Option<&'a dyn Surface> {
        self.stored.graph.surface()
    }

    /// Its nodes and edges. Floors list none.
    pub fn edge_list(&self) -> &'a EdgeList {
        self.edges
    }

    /// Whether an edit has removed this waypoint. It is still among the [nodes](Self::edge_list), so
    /// that the others keep their numbers.
    pub fn is_removed(&self, node: NodeId) -> bool {
        self.stored.is_removed(node)
    }

    /// The graph as it was added, if it is of this type.
    pub fn downcast<G: Any>(&self) -> Option<&'a G> {
        self.stored.downcast()
    }
}

impl Snapshot {
    /// The graphs other than the terrain, by rising number.
    pub fn graphs(&self) -> impl Iterator<Item = GraphView<'_>> {
        self.topology.graphs.all_stored().filter_map(|(_, stored)| self.graph(stored.id))
    }

    /// Those that a user added, and the world did not make.
    pub fn added_graphs(&self) -> impl Iterator<Item = GraphView<'_>> {
        self.graphs().filter(|graph| !graph.is_alleys())
    }

    /// Those whose bounds meet these, by rising number.
    pub fn graphs_in(&self, bounds: Bounds) -> impl Iterator<Item = GraphView<'_>> {
        self.topology.graphs.stored_in(bounds).filter_map(|(_, stored)| self.graph(stored.id))
    }

    /// A graph other than the terrain.
    pub fn graph(&self, id: GraphId) -> Option<GraphView<'_>> {
        let number = self.topology.graphs.number(id)?;
        let (stored, layout) =
            self.topology.graphs.stored(number).zip(self.topology.layout(number))?;
        Some(GraphView {
            stored,
            edges: layout.cut.edges(),
            floors: self.profiles.default_layer().floors(number),
        })
    }

    /// Every region, graph by graph. The terrain's come first, in reading order.
    pub fn regions(&self) -> impl Iterator<Item = RegionId> + '_ {
        let ids = (0..self.hierarchy().region_count() as u32).map(RegionId);
        ids.filter(|&region| self.hierarchy().graph_of(region).is_some())
    }

    /// The region that a node is in. One on the border between tiles counts as in the later.
    pub fn region_of(&self, graph: GraphId, node: NodeId) -> Option<RegionId> {
        let graph = self.topology.graphs.number(graph)?;
        let nodes = &self.topology.first_nodes[graph as usize..];
        (node.0 < nodes[1] - nodes[0])
            .then(|| self.hierarchy().region_of(Address::new(graph, node)))
    }

    /// How large it is. This looks at every region.
    pub fn summary(&self) -> Summary {
        let (topology, layers) = (&*self.topology, self.profiles.layers());
        let graphs = topology.graphs.all_stored().map(|(_, stored)| stored.graph.bytes());
        let bytes = self.terrain().map_or(0, Terrain::bytes)
            + graphs
                .chain(topology.layouts.iter().flatten().map(|layout| layout.cut.bytes()))
                .sum::<usize>()
            + topology.structures.bytes()
            + topology.links.bytes()
            + topology.obstacles.bytes()
            + layers.iter().map(|layer| layer.bytes()).sum::<usize>()
            + Hierarchy::bytes(layers.iter().map(|layer| &layer.hierarchy));
        Summary {
            nodes: self.profiles.default_layer().node_count(),
            links: topology.links.all.len(),
            regions: self.regions().count(),
            portals: self.regions().map(|region| self.hierarchy().portals(region).count()).sum(),
            bytes,
        }
    }

    /// The hierarchy of the default profile. Regions are the same in all.
    pub fn hierarchy(&self) -> &Hierarchy {
        &self.profiles.default_layer().hierarchy
    }
}
