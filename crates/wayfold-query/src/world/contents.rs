//! Looking at what a world holds.

use glam::Vec3;
use wayfold_core::internal::paged::within;
use wayfold_core::{
    AreaId, Bounds, CostScale, GraphId, LinkId, NodeId, Obstacle, ObstacleId, Profile, RegionId,
};
use wayfold_link::{AttachedLink, Gates};

use wayfold_terrain::{Grid, Terrain};

use crate::{Accuracy, Agent, GraphView, Place, RequestError, Summary, World};

impl World {
    /// The terrain, if there is one.
    pub fn terrain(&self) -> Option<&Terrain> {
        self.snapshot.terrain()
    }

    /// Whether it was built to be exact, or compact.
    pub fn accuracy(&self) -> Accuracy {
        self.snapshot.topology.tuning().accuracy
    }

    /// The terrain as an agent sees it.
    pub fn grid(&self, agent: &Agent) -> Result<Option<Grid>, RequestError> {
        Ok(self.layer(agent)?.grid().cloned())
    }

    /// The graphs other than the terrain, in the order in which they were added. One that an edit
    /// adds may take the place of one that was removed.
    pub fn graphs(&self) -> impl Iterator<Item = GraphView<'_>> {
        self.snapshot.graphs()
    }

    /// One of its graphs, unless it is the terrain.
    pub fn graph(&self, id: GraphId) -> Option<GraphView<'_>> {
        self.snapshot.graph(id)
    }

    /// The graph of this name. The terrain's is `"terrain"`.
    pub fn graph_id(&self, name: &str) -> Option<GraphId> {
        self.snapshot.topology.graphs.id_of(name)
    }

    /// A graph's name.
    pub fn graph_name(&self, graph: GraphId) -> Option<&str> {
        self.snapshot.topology.graphs.name(graph)
    }

    /// Every link, in an order like that of [`Self::graphs`].
    pub fn links(&self) -> impl Iterator<Item = (LinkId, &AttachedLink)> {
        self.snapshot.topology.links.all.iter().map(|(id, link)| (id, &link.attached))
    }

    /// One link.
    pub fn link(&self, id: LinkId) -> Option<&AttachedLink> {
        self.snapshot.topology.links.all.get(id).map(|link| &link.attached)
    }

    /// Every obstacle.
    pub fn obstacles(&self) -> impl Iterator<Item = (ObstacleId, &Obstacle)> {
        self.snapshot.topology.obstacles.all.iter().map(|(id, obstacle)| (id, &**obstacle))
    }

    /// One obstacle.
    pub fn obstacle(&self, id: ObstacleId) -> Option<&Obstacle> {
        self.snapshot.topology.obstacles.all.get(id).map(|obstacle| &**obstacle)
    }

    /// The gates, and their states in this snapshot.
    pub fn gates(&self) -> &Gates {
        &self.snapshot.gates
    }

    /// Each area's id, name and cost. The first is plain ground, named `"ground"`.
    pub fn areas(&self) -> impl Iterator<Item = (AreaId, &str, f64)> {
        let areas = (0..=u8::MAX).map(AreaId).zip(self.snapshot.topology.areas());
        areas.map(|(id, (name, cost))| (id, name.as_str(), *cost))
    }

    /// The named profiles. The first is `"default"`.
    pub fn profiles(&self) -> impl Iterator<Item = (&str, &Profile)> {
        self.snapshot.profiles.named.iter().map(|(name, layer)| (&**name, &*layer.profile))
    }

    /// The box around all its graphs.
    pub fn bounds(&self) -> Bounds {
        self.snapshot.topology.graphs.bounds()
    }

    /// The scale of the integers that its searches add.
    pub fn cost_scale(&self) -> CostScale {
        self.snapshot.topology.scale
    }

    /// How far an end is moved onto walkable ground unless a request says: two cells, and at least
    /// 2 m.
    pub fn snap_distance(&self) -> f32 {
        self.snapshot.snap_distance()
    }

    /// A place, with the terrain's height if it has none of its own.
    pub fn point_of(&self, place: impl Into<Place>) -> Vec3 {
        let (place, layer) = (place.into(), self.snapshot.profiles.default_layer());
        let ground = place.is_on_terrain().then(|| layer.on_terrain(place.point()));
        ground.flatten().unwrap_or(place.point())
    }

    /// Every region, graph by graph. The terrain's come first, in reading order.
    pub fn regions(&self) -> impl Iterator<Item = RegionId> + '_ {
        self.snapshot.regions()
    }

    /// The region that a node is in. One on the border between tiles counts as in the later.
    pub fn region_of(&self, graph: GraphId, node: NodeId) -> Option<RegionId> {
        self.snapshot.region_of(graph, node)
    }

    /// The graph that a region is part of.
    pub fn graph_of(&self, region: RegionId) -> Option<GraphId> {
        self.snapshot.graph_of(region)
    }

    /// Where a region's portals are, of those open to the default profile.
    pub fn portals(&self, region: RegionId) -> impl Iterator<Item = Vec3> + '_ {
        let portals = self.graph_of(region).map(|_| self.snapshot.hierarchy().portals(region));
        portals
            .into_iter()
            .flatten()
            .map(|portal| self.snapshot.profiles.default_layer().position(portal))
    }

    /// How large it is. This looks at every region.
    pub fn summary(&self) -> Summary {
        self.snapshot.summary()
    }

    /// The default profile's region graph as stable text, for a snapshot test: each region's
    /// portals as `graph:node`, the costs between them, and the crossings that leave it. The
    /// terrain is graph 0, and the others count from 1 in the order of [`Self::graphs`].
    /// The nodes of the navmesh are `floors:node`.
    pub fn dump_regions(&self) -> String {
        within(self.snapshot.pages(), || {
            self.snapshot.hierarchy().dump(self.snapshot.topology.scale)
        })
    }
}
