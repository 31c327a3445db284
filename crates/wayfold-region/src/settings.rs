//! What a hierarchy keeps through all its revisions.

use std::sync::Arc;

use glam::DVec2;
use wayfold_core::Kernels;
use wayfold_core::internal::ChunkTree;
use wayfold_core::internal::table::TableCache;
use wayfold_core::{Cost, CostScale, EdgeList, Graph, InvalidValue, Profile, RegionId};

use crate::landmarks::Landmarks;
use crate::ruler::Ruler;
use crate::{Address, CostedCut, Crossing, CrossingId, Cut, Hierarchy};

/// The settings of a [`Hierarchy`].
#[derive(Clone, Debug)]
pub struct HierarchySettings {
    /// What all its graphs and crossings count in.
    pub scale: CostScale,
    /// The first point of the lattice on which distances are measured: a terrain's first sample.
    pub origin: DVec2,
    /// The sides of that lattice's cells.
    pub cell: DVec2,
    /// After how many metres the world repeats along x and z; 0 where it does not.
    pub period: DVec2,
    /// About how wide a region is, in metres. A search takes a region's portals together when they
    /// are this close in promise. It changes the speed, never the cost.
    pub region_width: f64,
    /// Hierarchies with one cache share their tables.
    pub tables: Arc<TableCache>,
    /// Which twin of the search kernel runs.
    pub kernels: Kernels,
}

impl HierarchySettings {
    /// The settings for graphs with no terrain.
    pub fn new(scale: CostScale) -> Self {
        Self {
            scale,
            origin: DVec2::ZERO,
            cell: DVec2::ONE,
            period: DVec2::ZERO,
            region_width: 16.0,
            tables: Arc::default(),
            kernels: Kernels::default(),
        }
    }
}

impl Hierarchy {
    /// The number of landmarks that suits most worlds.
    #[doc(hidden)]
    pub const LANDMARKS: usize = 12;

    /// A hierarchy of no graphs, to be [revised](Self::revise).
    #[doc(hidden)]
    pub fn empty(settings: &HierarchySettings) -> Self {
        Self {
            graphs: ChunkTree::default(),
            regions: ChunkTree::default(),
            set_count: 0,
            reach: Arc::default(),
            landmarks: Landmarks::default(),
            ruler: Ruler::new(settings),
            tables: Arc::clone(&settings.tables),
            window: settings.scale.edge(settings.region_width).units() as i32,
            kernels: settings.kernels,
            is_sparse: false,
        }
    }

    /// The whole hierarchy of one graph, for the default profile and with every gate open.
    pub fn of_graph(graph: &impl Graph) -> Result<Self, InvalidValue> {
        let scale = graph.cost_scale();
        let cut = Cut::new(EdgeList::copy_of(graph)?, |node| graph.region_id(node), &[]);
        let costed = Arc::new(CostedCut::new(Arc::new(cut), &Profile::default(), scale));
        let mut revision = Self::empty(&HierarchySettings::new(scale)).revise();
        revision.add_graph(0, RegionId(0), costed.clone());
        for &index in costed.cut().crossing_edges() {
            let (from, edge, cost) = costed.edge(index);
            let [from, to] = [from, edge.node].map(|node| Address::new(0, node));
            let cost = cost.map_or(Cost::INFINITE, |cost| scale.edge(cost));
            revision.set_crossing(CrossingId(index.into()), Crossing::new(from, to, cost, false));
        }
        Ok(revision.finish().0.with_landmarks(Self::LANDMARKS, false))
    }
}
