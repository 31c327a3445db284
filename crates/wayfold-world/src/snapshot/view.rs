//! Looking at what a snapshot holds.

use std::any::Any;
use std::borrow::Cow;

use wayfold_core::internal::LeanSort;
use wayfold_core::internal::paged::within;
use wayfold_core::{
    Bounds, Caster, EdgeList, GraphId, NodeId, OrientedBox, RegionId, Solid, Surface, Vec3,
};
use wayfold_navmesh::Polygon;
use wayfold_navmesh::internal::Regions;
use wayfold_region::Hierarchy;
use wayfold_region::internal::{Cut, HierarchyExt};
use wayfold_terrain::Terrain;

use super::Snapshot;
use crate::Layer;
use crate::topology::{EVERYWHERE, Graphs, StoredGraph};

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
    cut: &'a Cut,
    /// The default profile's.
    layer: &'a Layer,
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

    /// Whether it has floors.
    pub fn has_floors(&self) -> bool {
        self.stored.floors().is_some()
    }

    /// The polygons of its floors for the default profile, with the world's obstacles.
    pub fn polygons(&self) -> impl Iterator<Item = Polygon> + use<'a> {
        self.on_floors(Regions::polygons_in)
    }

    /// The edges at which those end, a radius from the walls and ledges.
    pub fn floor_edges(&self) -> impl Iterator<Item = [Vec3; 2]> + use<'a> {
        self.on_floors(Regions::edges_in)
    }

    fn on_floors<T, I: Iterator<Item = (u32, T)>>(
        &self,
        all_in: fn(&'a Regions, Bounds) -> I,
    ) -> impl Iterator<Item = T> + use<'a, T, I> {
        let (number, mesh) =
            (Graphs::number_of(self.id()), self.layer.mesh().filter(|_| self.has_floors()));
        let near = mesh.map(|mesh| all_in(mesh, self.bounds().grown(1.0))).into_iter().flatten();
        near.filter(move |(owner, _)| *owner == number).map(|(_, item)| item)
    }

    /// The boxes and triangles that it is made of, if it has any.
    pub fn solid(&self) -> Option<&'a dyn Solid> {
        self.stored.floors().map(|it| &it.faces as _).or_else(|| self.surface()?.solid())
    }

    /// Casts against those.
    pub fn caster(&self) -> Option<&'a dyn Caster> {
        self.stored.floors().map(|it| it as _).or_else(|| self.surface()?.caster())
    }

    /// Each door of its floors as a thin box, with the name of its gate.
    pub fn doors(&self) -> impl Iterator<Item = (&'a str, OrientedBox)> + use<'a> {
        self.stored.floors().into_iter().flat_map(|solid| solid.faces.doors())
    }

    /// Whether it was added as a road.
    pub fn is_road(&self) -> bool {
        self.layer.topology.structures.get(self.id()).is_some_and(|it| it.is_road())
    }

    /// Its nodes and where they are. Those of floors are the default profile's, and change with the
    /// solids and obstacles near them. A streamed world lists those that are loaded.
    pub fn nodes(&self) -> impl Iterator<Item = (NodeId, Vec3)> + use<'a> {
        self.nodes_in(EVERYWHERE)
    }

    /// Those in some bounds, for which a streamed world needs no other sectors.
    pub fn nodes_in(&self, bounds: Bounds) -> impl Iterator<Item = (NodeId, Vec3)> + use<'a> {
        let near =
            self.layer.nodes_near(self.id(), bounds).map(|at| (at.node, self.layer.position(at)));
        self.as_loaded(|| Vec::from_iter(near.filter(|&(_, point)| bounds.contains(point))))
            .into_iter()
    }

    /// How many [nodes](Self::nodes) it has.
    pub fn node_count(&self) -> usize {
        let all = || self.layer.nodes_of(self.id()).count();
        if self.has_floors() { self.as_loaded(all) } else { self.waypoint_count() }
    }

    /// How many waypoints it has, with those that have been [removed](Self::is_removed).
    pub fn waypoint_count(&self) -> usize {
        self.cut.node_count()
    }

    /// Its waypoints in some bounds, by rising number, but for those that have been removed.
    pub fn waypoints_in(&self, bounds: Bounds) -> impl Iterator<Item = (NodeId, Vec3)> + use<> {
        let inside = self.cut.nodes_in(bounds).filter(|&(node, _)| !self.is_removed(node));
        let mut inside = self.as_loaded(|| Vec::from_iter(inside));
        inside.lean_sort_unstable_by_key(|&(node, _)| node);
        inside.into_iter()
    }

    /// A box around its nodes, its ground and its walls.
    pub fn bounds(&self) -> Bounds {
        self.stored.bounds()
    }

    /// The names that the gates of its edges index.
    pub fn gate_names(&self) -> &'a [String] {
        self.stored.graph.gate_names()
    }

    /// The ground between its waypoints, if it knows any.
    pub fn surface(&self) -> Option<&'a dyn Surface> {
        self.stored.graph.surface()
    }

    /// Its waypoints and edges. Floors list none. In a streamed world a waypoint that is not loaded has no edges, and its
    /// position means nothing.
    pub fn edge_list(&self) -> Cow<'a, EdgeList> {
        self.edge_list_in(EVERYWHERE)
    }

    /// The same with at least the edges that meet some bounds, for which a streamed world needs no other sectors.
    pub fn edge_list_in(&self, bounds: Bounds) -> Cow<'a, EdgeList> {
        self.as_loaded(|| self.cut.edge_list(bounds))
    }

    /// Whether it has any edges between waypoints.
    pub fn has_edges(&self) -> bool {
        self.cut.edge_count() > 0
    }

    /// Whether an edit has removed this waypoint. It is still among the [nodes](Self::edge_list), so
    /// that the others keep their numbers.
    pub fn is_removed(&self, node: NodeId) -> bool {
        self.stored.is_removed(node)
    }

    /// The graph as it was added, if it is of this type. Waypoints that are streamed are of none.
    pub fn downcast<G: Any>(&self) -> Option<&'a G> {
        self.stored.downcast()
    }

    /// Runs a job that sees no waypoints but those of its own snapshot's sectors.
    fn as_loaded<T>(&self, job: impl FnOnce() -> T) -> T {
        within(self.layer.topology.pages.as_ref(), job)
    }
}

impl Snapshot {
    /// The graphs other than the terrain, by rising number.
    pub fn graphs(&self) -> impl Iterator<Item = GraphView<'_>> {
        self.topology.graphs.all_stored().filter_map(|(_, stored)| self.graph(stored.id))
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
        Some(GraphView { stored, cut: &layout.cut, layer: self.profiles.default_layer() })
    }

    /// Every region, graph by graph. The terrain's come first, in reading order.
    pub fn regions(&self) -> impl Iterator<Item = RegionId> + '_ {
        self.hierarchy().region_ids().filter(|&region| self.graph_of(region).is_some())
    }

    /// The graph that a region is part of. A tile of the navmesh counts for the first floor in it.
    pub fn graph_of(&self, region: RegionId) -> Option<GraphId> {
        let (layer, graph) = (self.profiles.default_layer(), self.hierarchy().graph_of(region)?);
        let Some(mesh) = layer.mesh_of(graph) else { return Some(self.topology.graphs.id(graph)) };
        let first = mesh.first_node(region.0 - self.topology.first_mesh_region.0)?;
        let owners = (first.0..)
            .map_while(|node| mesh.has_node(NodeId(node)).then(|| mesh.owner(NodeId(node))))
            .flatten();
        Some(
            self.topology
                .graphs
                .id({ owners }.find(|&owner| owner != Graphs::TERRAIN).unwrap_or(Graphs::TERRAIN)),
        )
    }

    /// The region that a node is in. One on the border between tiles counts as in the later.
    pub fn region_of(&self, graph: GraphId, node: NodeId) -> Option<RegionId> {
        let address = self.topology.find_address(graph, node)?;
        self.hierarchy().has_node(address).then(|| self.hierarchy().region_of(address))
    }

    /// How large it is. This looks at every region.
    pub fn summary(&self) -> Summary {
        let (topology, layers) = (&*self.topology, self.profiles.layers());
        let graphs = topology.graphs.all_stored().map(|(_, stored)| {
            stored.graph.bytes() + stored.solid.as_ref().map_or(0, |it| it.bytes())
        });
        let bytes = self.terrain().map_or(0, Terrain::bytes)
            + graphs
                .chain(topology.layouts.iter().flatten().map(|layout| layout.cut.bytes()))
                .sum::<usize>()
            + topology.structures.bytes()
            + topology.leaves.bytes()
            + topology.links.bytes()
            + topology.obstacles.bytes()
            + self.pages().map_or(0, |pages| pages.bytes())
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

    /// The hierarchy of the default profile. Regions are the same in all, but for those of the navmesh.
    pub fn hierarchy(&self) -> &Hierarchy {
        &self.profiles.default_layer().hierarchy
    }
}
