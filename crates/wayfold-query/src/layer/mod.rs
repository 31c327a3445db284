//! A world as one profile sees it.

mod costs;
mod update;
mod way;

pub(crate) use update::Update;
pub(crate) use way::{Way, WayId};

use std::sync::Arc;

use glam::Vec3;
use wayfold_core::internal::ChunkTree;
use wayfold_core::{Body, CostFloor, Graph, Profile};
use wayfold_region::internal::{CostedCut, HierarchyExt};
use wayfold_region::{Address, Hierarchy};
use wayfold_terrain::Grid;
use wayfold_terrain::internal::Tiles;

use self::costs::{GraphCosts, LinkCosts};
use crate::Place;
use crate::graphs::Graphs;
use crate::snap::Snapper;
use crate::world::Topology;

/// The costs of a [`Topology`] for one profile. But for its landmarks, it depends on those two
/// alone: not on whether it was made afresh, or from the layer of another snapshot.
#[derive(Clone, Debug)]
pub(crate) struct Layer {
    /// With the world's area costs filled in.
    pub(crate) profile: Arc<Profile>,
    pub(crate) topology: Arc<Topology>,
    tiles: Option<Arc<Tiles>>,
    /// By the number of the graph.
    graphs: ChunkTree<Option<GraphCosts>>,
    /// By the slot of the link.
    links: ChunkTree<Option<LinkCosts>>,
    pub(crate) hierarchy: Hierarchy,
    /// The floor of everything but the terrain's steps, by level distance.
    edge_floor: CostFloor,
    /// The floor of all graphs and links together.
    pub(crate) floor: CostFloor,
    /// What its own landmarks were measured on. They hold while nothing is cheaper.
    surveyed: Option<Surveyed>,
}

#[derive(Clone, Debug)]
struct Surveyed {
    topology: Arc<Topology>,
    tiles: Option<Arc<Tiles>>,
}

impl Layer {
    #[inline]
    pub(crate) fn grid(&self) -> Option<&Grid> {
        self.tiles.as_deref().map(Tiles::grid)
    }

    /// The graph of this number, unless it is the terrain.
    #[inline]
    pub(crate) fn cut(&self, graph: u32) -> Option<&CostedCut> {
        if graph == Graphs::TERRAIN {
            return None;
        }
        self.graphs.get(graph as usize)?.as_ref().map(|costs| &*costs.cut)
    }

    /// Whether there may be any crossing.
    #[inline]
    pub(crate) fn has_ways(&self) -> bool {
        self.topology.graphs.has_members() || !self.topology.links.all.is_empty()
    }

    pub(crate) fn body(&self) -> Body {
        Body::new(self.profile.radius, self.profile.height)
    }

    pub(crate) fn position(&self, Address { graph, node }: Address) -> Vec3 {
        match (self.cut(graph), self.grid()) {
            (Some(cut), _) => cut.cut().edges().position(node),
            (None, grid) => grid.map(|grid| grid.position(node)).unwrap_or_default(),
        }
    }

    /// How far a node is from a place. On the terrain that is the shortest way round.
    pub(crate) fn distance(&self, place: Place, node: Address) -> f32 {
        let (position, grid) =
            (self.position(node), self.grid().filter(|_| node.graph == Graphs::TERRAIN));
        place.distance(
            grid.map_or(position, |grid| grid.terrain().nearest_copy(position, place.point)),
        )
    }

    pub(crate) fn snapper(&self) -> Snapper<'_> {
        let Topology { graphs, obstacles, .. } = &*self.topology;
        Snapper { graphs, obstacles: Some(obstacles), grid: self.grid(), profile: &self.profile }
    }

    /// Puts in its hierarchy again, now with landmarks.
    pub(crate) fn with_surveyed(self, hierarchy: Hierarchy) -> Self {
        let surveyed = Surveyed { topology: Arc::clone(&self.topology), tiles: self.tiles.clone() };
        Self { hierarchy, surveyed: Some(surveyed), ..self }
    }

    /// The same, with landmarks that were measured on another snapshot.
    pub(crate) fn with_surveyed_on(self, hierarchy: Hierarchy, topology: Arc<Topology>) -> Self {
        let both = self.tiles.as_ref().zip(topology.graphs.terrain());
        let tiles = both.map(|(tiles, terrain)| Arc::new(tiles.updated(terrain).0));
        Self { hierarchy, surveyed: Some(Surveyed { topology, tiles }), ..self }
    }

    /// The topology that its landmarks were measured on, if it has any.
    pub(crate) fn past(&self) -> Option<&Arc<Topology>> {
        self.surveyed.as_ref().filter(|_| self.hierarchy.has_landmarks()).map(|then| &then.topology)
    }

    /// Takes the landmarks of a layer of the same topology in which nothing costs more.
    pub(crate) fn with_landmarks_of(self, cheaper: &Self) -> Self {
        let hierarchy = self.hierarchy.with_landmarks_of(&cheaper.hierarchy);
        Self { hierarchy, surveyed: cheaper.surveyed.clone(), ..self }
    }

    pub(crate) fn without_landmarks(self) -> Self {
        Self { hierarchy: self.hierarchy.without_landmarks(), surveyed: None, ..self }
    }

    /// Without the hierarchy, whose tables layers share.
    pub(crate) fn bytes(&self) -> usize {
        let cuts: usize = self.graphs.iter().flatten().map(|costs| costs.cut.bytes()).sum();
        self.grid().map_or(0, Grid::bytes) + cuts + self.links.len() * size_of::<LinkCosts>()
    }
}
