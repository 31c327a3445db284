//! A world as one profile sees it.
//!
//! A layer depends only on its topology, its profile and its landmarks, never on the edits that led
//! there or on when it caught up. That is what keeps the cache of layers out of results.

mod costs;
mod edge;
mod excerpt;
mod ground;
mod landmarks;
mod levels;
mod link_ends;
mod narrows;
mod nearby;
mod nodes;
mod plan;
mod region_bounds;
mod sectors;
mod steering;
mod surface;
mod update;

pub use edge::{LayerEdge, LayerEdgeId, Passage};
pub(crate) use ground::{Run, end_of};
pub use nearby::Nearby;
pub use nodes::FlatNodes;
pub(crate) use nodes::Nodes;
pub(crate) use plan::Planner;

pub use steering::OpenDoors;
pub use surface::Wall;
pub(crate) use update::{TILE, Update};

use std::sync::Arc;

use glam::Vec3;
use wayfold_core::internal::{Cancelled, ChunkTree, Reporter};
use wayfold_core::{Body, CostFloor, End, Graph, Probe, Profile, Stage};
use wayfold_navmesh::internal::{Regions, Square};
use wayfold_region::internal::{CostedCut, HierarchyExt};
use wayfold_region::{Address, Hierarchy};
use wayfold_terrain::Grid;
use wayfold_terrain::internal::{Tiles, has_solids};

use self::costs::{GraphCosts, LinkCosts};
use self::landmarks::LandmarkBasis;
use crate::snap::Snapper;
use crate::topology::{Graphs, Topology};
use crate::{Nearest, Place};

/// The costs of a [`Topology`] for one profile. But for its landmarks, it depends on those two
/// alone: not on whether it was made afresh, or from the layer of another snapshot.
#[derive(Clone, Debug)]
pub struct Layer {
    /// Who it is for, with the world's area costs filled in.
    pub profile: Arc<Profile>,
    /// What it is a layer of.
    pub topology: Arc<Topology>,
    tiles: Option<Arc<Tiles>>,
    /// By the number of the graph.
    graphs: ChunkTree<Option<GraphCosts>>,
    /// Its navmesh, unless that has no tiles: all floors, and the aprons of the grid.
    mesh: Option<Arc<Regions>>,
    /// By the slot of the link.
    links: ChunkTree<Option<LinkCosts>>,
    /// Its regions, tables, landmarks and islands.
    pub hierarchy: Hierarchy,
    /// The floor of the listed edges and the links, by level distance.
    edge_floor: CostFloor,
    /// The floor of all graphs and links together.
    pub floor: CostFloor,
    /// What its own landmarks were measured on. They hold while nothing is cheaper.
    landmark_basis: Option<LandmarkBasis>,
    /// If it has levels, the layer without obstacles that they are of. That has none itself.
    bare: Option<Arc<Layer>>,
    /// If it is of some sectors only, which.
    excerpt: Option<Arc<excerpt::Excerpt>>,
}

impl Layer {
    /// A layer that has none of its topology's graphs yet.
    fn empty(topology: &Arc<Topology>, profile: Profile) -> Self {
        let floor = costs::empty_floor(topology);
        Self {
            profile: Arc::new(profile),
            topology: Arc::clone(topology),
            tiles: None,
            graphs: ChunkTree::default(),
            mesh: None,
            links: ChunkTree::default(),
            hierarchy: Hierarchy::empty(&topology.settings.hierarchy),
            edge_floor: floor,
            floor,
            landmark_basis: None,
            bare: None,
            excerpt: None,
        }
    }

    /// The terrain as the profile sees it.
    #[inline]
    pub fn grid(&self) -> Option<&Grid> {
        self.tiles.as_deref().map(Tiles::grid)
    }

    /// The grid, if that is the graph of this number. Code that goes cell by cell calls it directly,
    /// and not through its [surface](Self::surface).
    #[inline]
    pub fn grid_of(&self, graph: u32) -> Option<&Grid> {
        self.grid().filter(|_| graph == Graphs::TERRAIN)
    }

    /// Its navmesh, unless that has no tiles.
    #[inline]
    pub(crate) fn mesh(&self) -> Option<&Regions> {
        self.mesh.as_deref()
    }

    /// The listed edges of the graph of this number, with their costs. A grid lists none, and nor
    /// does a navmesh.
    #[inline]
    pub fn cut(&self, graph: u32) -> Option<&CostedCut> {
        if graph == Graphs::TERRAIN {
            return None;
        }
        Some(&self.graphs.get(graph as usize)?.as_ref()?.cut)
    }

    /// Whether its navmesh has any tiles.
    #[inline]
    pub fn has_mesh(&self) -> bool {
        self.mesh.is_some()
    }

    /// Whether there may be any crossing.
    #[inline]
    pub fn has_crossings(&self) -> bool {
        self.topology.graphs.has_stored()
            || !self.topology.links.all.is_empty()
            || self.mesh.is_some()
    }

    /// The profile's shape.
    #[inline]
    pub fn body(&self) -> Body {
        Body::new(self.profile.radius, self.profile.height)
    }

    /// Where a node is.
    #[inline]
    pub fn position(&self, Address { graph, node }: Address) -> Vec3 {
        match self.nodes(graph) {
            Some(Nodes::Cells(grid)) => grid.position(node),
            Some(Nodes::Listed(cut)) => cut.cut().position(node),
            Some(Nodes::Mesh(mesh)) => mesh.position(node).unwrap_or_default(),
            None => Vec3::ZERO,
        }
    }

    /// How far a node is from a place. On the terrain that is the shortest way round.
    #[inline]
    pub fn distance(&self, place: Place, node: Address) -> f32 {
        let (position, grid) = (self.position(node), self.grid_of(node.graph));
        place.distance(
            grid.map_or(position, |grid| grid.terrain().nearest_copy(position, place.point)),
        )
    }

    /// The nearest node that the profile can walk to from a place, which may be moved by `within`.
    #[inline]
    pub fn snap(&self, place: Place, within: f32) -> Option<Nearest> {
        self.snapper().snap(place, within, None)
    }

    /// The same for the start or the goal of a route. A point on a one-way edge then goes with the edge.
    #[inline]
    pub fn snap_end(&self, place: Place, within: f32, end: End) -> Option<Nearest> {
        Snapper { end: Some(end), ..self.snapper() }.snap(place, within, None)
    }

    /// The node of one graph that a point of its ground belongs to, if the point need not be moved.
    /// The point may lie beyond a seam.
    pub fn node_under(&self, graph: u32, point: Vec3) -> Option<Nearest> {
        let point = self.grid_of(graph).map_or(point, |grid| grid.terrain().wrapped(point));
        self.snapper()
            .snap(point.into(), Probe::TOLERANCE, Some(graph).filter(|&it| it != Graphs::MESH))
            .filter(|found| found.moved == 0.0)
    }

    /// Whether an agent that is smaller than the profile might get to more places.
    pub fn size_matters(&self) -> bool {
        self.has_crossings()
            || self.grid().is_some_and(|grid| {
                grid.size_matters()
                    || has_solids(grid.terrain())
                    || !self.topology.obstacles.all.is_empty()
            })
    }

    /// How far from a change, on the level, a step may be and yet cost something else for it.
    pub fn edit_margin(&self) -> f32 {
        let cell = self.grid().map_or(0.0, |grid| grid.terrain().cell_size().max_element());
        // A change moves the nodes of the tiles that it touches, and of those beside them.
        let tiles = if self.mesh.is_some() { 2.0 * Square::SIZE + 4.0 * cell } else { 0.0 };
        self.profile.radius.max(self.profile.clearance) + tiles.max(3.0 * cell)
    }

    #[inline]
    pub(crate) fn snapper(&self) -> Snapper<'_> {
        let (topology, profile) = (&*self.topology, &*self.profile);
        Snapper {
            topology,
            grid: self.grid(),
            mesh: self.mesh(),
            profile,
            minds_obstacles: true,
            end: None,
        }
    }

    /// Without the hierarchy, whose tables layers share.
    pub(crate) fn bytes(&self) -> usize {
        let cuts = self.graphs.iter().flatten().map(|costs| costs.cut.bytes());
        let cuts: usize = cuts.chain(self.mesh().map(Regions::bytes)).sum();
        self.grid().map_or(0, Grid::bytes) + cuts + self.links.len() * size_of::<LinkCosts>()
    }
}

/// The tables built between two reports: enough to keep many cores busy, and a few hundredths of a
/// second for one.
const BATCH: usize = 1024;

/// Builds every table that the layers lack, on all cores.
pub(crate) fn build_tables<'a>(
    layers: impl Iterator<Item = &'a Layer> + Clone,
    reporter: &Reporter<'_>,
) -> Result<(), Cancelled> {
    reporter
        .begin(Stage::Tables, layers.clone().map(|it| it.hierarchy.region_ids().count()).sum())?;
    for Layer { hierarchy, .. } in layers {
        let regions: Vec<_> = hierarchy.region_ids().collect();
        for batch in regions.chunks(BATCH) {
            hierarchy.build_tables_of(batch);
            reporter.advance(batch.len())?;
        }
    }
    Ok(())
}
