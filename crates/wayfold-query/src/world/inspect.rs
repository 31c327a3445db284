//! Looking at what a world holds.

use std::any::Any;

use glam::Vec3;
use wayfold_core::{
    AreaId, Bounds, CostScale, EdgeList, GraphId, LinkId, NodeId, Obstacle, ObstacleId, Profile,
    RegionId,
};
use wayfold_link::{AttachedLink, Gates};
use wayfold_region::internal::HierarchyExt;
use wayfold_region::{Address, Hierarchy};
use wayfold_terrain::{Grid, Terrain};

use crate::graphs::{Cover, Graphs, Member};
use crate::{Accuracy, Agent, RequestError, World};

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
    member: &'a Member,
    edges: &'a EdgeList,
}

impl<'a> GraphView<'a> {
    /// Its id.
    pub fn id(&self) -> GraphId {
        self.member.id
    }

    /// Its name.
    pub fn name(&self) -> &'a str {
        &self.member.name
    }

    /// Whether it is one of the graphs that the world makes around a block of structures, for
    /// doorsteps and for gaps finer than the grid.
    pub fn is_alleys(&self) -> bool {
        matches!(self.member.cover, Cover::Alleys)
    }

    /// Its nodes and edges.
    pub fn edge_list(&self) -> &'a EdgeList {
        self.edges
    }

    /// Whether an edit has removed this waypoint. It is still among the [nodes](Self::edge_list), so
    /// that the others keep their numbers.
    pub fn is_removed(&self, node: NodeId) -> bool {
        self.member.is_removed(node)
    }

    /// The graph as it was added, if it is of this type.
    pub fn downcast<G: Any>(&self) -> Option<&'a G> {
        self.member.downcast()
    }
}

impl World {
    /// The terrain, if there is one.
    pub fn terrain(&self) -> Option<&Terrain> {
        self.topology.graphs.terrain()
    }

    /// Whether it was built to be exact, or compact.
    pub fn accuracy(&self) -> Accuracy {
        self.topology.settings.tuning.accuracy
    }

    /// The terrain as an agent sees it.
    pub fn grid(&self, agent: &Agent) -> Result<Option<Grid>, RequestError> {
        Ok(self.layer(agent)?.grid().cloned())
    }

    /// The graphs other than the terrain, in the order in which they were added. One that an edit
    /// adds may take the place of one that was removed.
    pub fn graphs(&self) -> impl Iterator<Item = GraphView<'_>> {
        self.topology.graphs.members().filter_map(|(_, member)| self.graph(member.id))
    }

    /// One of them.
    pub fn graph(&self, id: GraphId) -> Option<GraphView<'_>> {
        let number = self.topology.graphs.number(id)?;
        let (member, layout) =
            self.topology.graphs.member(number).zip(self.topology.layout(number))?;
        Some(GraphView { member, edges: layout.cut.edges() })
    }

    /// The graph of this name. The terrain's is `"terrain"`.
    pub fn graph_id(&self, name: &str) -> Option<GraphId> {
        self.topology.graphs.id_of(name)
    }

    /// A graph's name.
    pub fn graph_name(&self, graph: GraphId) -> Option<&str> {
        let graphs = &self.topology.graphs;
        Some(
            graphs
                .member(graphs.number(graph)?)
                .map_or(Graphs::TERRAIN_NAME, |member| &member.name),
        )
    }

    /// Every link, in an order like that of [`Self::graphs`].
    pub fn links(&self) -> impl Iterator<Item = (LinkId, &AttachedLink)> {
        self.topology.links.all.iter().map(|(id, link)| (id, &link.attached))
    }

    /// One link.
    pub fn link(&self, id: LinkId) -> Option<&AttachedLink> {
        self.topology.links.all.get(id).map(|link| &link.attached)
    }

    /// Every obstacle.
    pub fn obstacles(&self) -> impl Iterator<Item = (ObstacleId, &Obstacle)> {
        self.topology.obstacles.all.iter().map(|(id, obstacle)| (id, &**obstacle))
    }

    /// One obstacle.
    pub fn obstacle(&self, id: ObstacleId) -> Option<&Obstacle> {
        self.topology.obstacles.all.get(id).map(|obstacle| &**obstacle)
    }

    /// The gates, and their states in this snapshot.
    pub fn gates(&self) -> &Gates {
        &self.gates
    }

    /// Each area's id, name and cost. The first is plain ground, named `"ground"`.
    pub fn areas(&self) -> impl Iterator<Item = (AreaId, &str, f64)> {
        let areas = (0..=u8::MAX).map(AreaId).zip(&self.topology.settings.areas);
        areas.map(|(id, (name, cost))| (id, name.as_str(), *cost))
    }

    /// The named profiles. The first is `"default"`.
    pub fn profiles(&self) -> impl Iterator<Item = (&str, &Profile)> {
        self.profiles.named.iter().map(|(name, layer)| (&**name, &*layer.profile))
    }

    /// The box around all its graphs.
    pub fn bounds(&self) -> Bounds {
        self.topology.graphs.bounds()
    }

    /// The scale of the integers that its searches add.
    pub fn cost_scale(&self) -> CostScale {
        self.topology.scale
    }

    /// How far an end is moved onto walkable ground unless a request says: two cells, and at least
    /// 2 m.
    pub fn snap_distance(&self) -> f32 {
        self.topology.graphs.snap_distance()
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

    /// The graph that a region is part of.
    pub fn graph_of(&self, region: RegionId) -> Option<GraphId> {
        self.hierarchy().graph_of(region).map(|graph| self.topology.graphs.id(graph))
    }

    /// Where a region's portals are, of those open to the default profile.
    pub fn portals(&self, region: RegionId) -> impl Iterator<Item = Vec3> + '_ {
        let portals = self.graph_of(region).map(|_| self.hierarchy().portals(region));
        portals.into_iter().flatten().map(|portal| self.profiles.default_layer().position(portal))
    }

    /// How large it is. This looks at every region.
    pub fn summary(&self) -> Summary {
        let (topology, layers) = (&*self.topology, self.profiles.layers());
        let graphs = topology.graphs.members().map(|(_, member)| member.graph.bytes());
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
            nodes: topology.first_nodes.last().map_or(0, |&nodes| nodes as usize),
            links: topology.links.all.len(),
            regions: self.regions().count(),
            portals: self.regions().map(|region| self.hierarchy().portals(region).count()).sum(),
            bytes,
        }
    }

    /// The default profile's region graph as stable text, for a snapshot test: each region's
    /// portals as `graph:node`, the costs between them, and the crossings that leave it. The
    /// terrain is graph 0, and the others count from 1 in the order of [`Self::graphs`].
    pub fn dump_regions(&self) -> String {
        self.hierarchy().dump(self.topology.scale)
    }

    fn hierarchy(&self) -> &Hierarchy {
        &self.profiles.default_layer().hierarchy
    }
}
