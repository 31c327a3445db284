//! Assembling a hierarchy from partitions and crossings.

use std::sync::{Arc, OnceLock};

use glam::DVec2;
use hashbrown::HashSet;
use wayfold_core::partition::Partition;
use wayfold_core::table::{Kernels, TableCache};
use wayfold_core::{Cost, CostFloor, CostScale, EdgeList, Graph, InvalidValue, Profile, RegionId};

use crate::components::Groups;
use crate::crossing::Exit;
use crate::hierarchy::{Member, Region};
use crate::landmarks::Landmarks;
use crate::outline::Outline;
use crate::ruler::Ruler;
use crate::{Address, CostedCut, Crossing, CrossingId, Cut, Hierarchy, Reach, parallel};

/// Collects what a [`Hierarchy`] is made of.
#[derive(Debug)]
pub struct HierarchyBuilder {
    scale: CostScale,
    graphs: Vec<Member>,
    region_count: u32,
    crossings: Vec<Crossing>,
    origin: DVec2,
    grid_floor: Option<CostFloor>,
    edge_floor: CostFloor,
    window: f64,
    tables: Arc<TableCache>,
    kernels: Kernels,
}

impl Hierarchy {
    /// The number of landmarks that suits most worlds.
    pub const LANDMARKS: usize = 12;

    /// Starts a hierarchy whose graphs and crossings all count in `scale`.
    #[doc(hidden)]
    pub fn builder(scale: CostScale) -> HierarchyBuilder {
        HierarchyBuilder {
            scale,
            graphs: Vec::new(),
            region_count: 0,
            crossings: Vec::new(),
            origin: DVec2::ZERO,
            grid_floor: None,
            edge_floor: CostFloor::on_grid(DVec2::ONE, 0.0),
            window: 16.0,
            tables: Arc::default(),
            kernels: Kernels::default(),
        }
    }

    /// The whole hierarchy of one graph, for the default profile and with every gate open.
    pub fn of_graph(graph: &impl Graph) -> Result<Self, InvalidValue> {
        let scale = graph.cost_scale();
        let cut = Cut::new(EdgeList::copy_of(graph)?, |node| graph.region_id(node), &[]);
        let costed = CostedCut::new(Arc::new(cut), &Profile::default(), scale);
        let mut builder = Self::builder(scale);
        for (from, edge, cost) in costed.crossing_edges() {
            let [from, to] = [from, edge.node].map(|node| Address::new(0, node));
            let cost = cost.map_or(Cost::INFINITE, |cost| scale.edge(cost));
            builder.add_crossing(Crossing::new(from, to, cost, false));
        }
        builder.add_graph(Arc::new(costed));
        Ok(builder.build().with_landmarks(Self::LANDMARKS, false))
    }
}

impl HierarchyBuilder {
    /// Adds a graph, and returns its number for an [`Address`].
    pub fn add_graph(&mut self, partition: Arc<dyn Partition>) -> u32 {
        let first_region = self.region_count;
        self.region_count += partition.region_count();
        self.graphs.push(Member { partition, first_region });
        self.graphs.len() as u32 - 1
    }

    /// Adds a crossing. Its ends must be nodes of the graphs by the time of [`Self::build`].
    pub fn add_crossing(&mut self, crossing: Crossing) -> CrossingId {
        self.crossings.push(crossing);
        CrossingId(self.crossings.len() as u32 - 1)
    }

    /// Lets searches estimate by level distance. `grid` is the floor of a grid whose first sample
    /// is at `origin`, and `edges` is that of every other edge and crossing, on the same cell.
    pub fn set_floors(&mut self, origin: DVec2, grid: Option<CostFloor>, edges: CostFloor) {
        (self.origin, self.grid_floor, self.edge_floor) = (origin, grid, edges);
    }

    /// Sets about how wide a region is, in metres. A search takes a region's portals together
    /// when they are this close in promise. It changes the speed, never the cost.
    pub fn set_region_width(&mut self, metres: f64) {
        self.window = metres;
    }

    /// Shares tables with the other hierarchies that use this cache.
    pub fn set_table_cache(&mut self, tables: Arc<TableCache>) {
        self.tables = tables;
    }

    /// Chooses which twin of the search kernel runs.
    pub fn set_kernels(&mut self, kernels: Kernels) {
        self.kernels = kernels;
    }

    /// Finds the portals and what reaches what. Tables are built as searches need them, or by
    /// [`Hierarchy::build_tables`] or [`Hierarchy::with_landmarks`].
    pub fn build(self) -> Hierarchy {
        let ruler = Ruler::new(self.origin, self.grid_floor, self.edge_floor, self.scale);
        let mut regions = self.regions(&ruler);
        self.add_exits(&mut regions);
        Hierarchy {
            reach: Arc::new(Reach::new(&regions)),
            regions: regions.into_iter().collect(),
            graphs: self.graphs.into(),
            landmarks: Landmarks::default(),
            ruler,
            tables: self.tables,
            window: self.scale.edge(self.window).units() as i32,
            kernels: self.kernels,
        }
    }

    fn regions(&self, ruler: &Ruler) -> Vec<Region> {
        let ends = self.crossings.iter().flat_map(|crossing| [crossing.from, crossing.to]);
        let ends = ends.map(|end| Member::locate(&self.graphs, end));
        let ends = Groups::new(self.region_count as usize, ends.map(|(at, end)| (at.0, end)));
        let drafts = parallel::map(self.region_count as usize, |id| {
            let graph = self.graphs.partition_point(|graph| graph.first_region <= id as u32) - 1;
            let Member { partition, first_region } = &self.graphs[graph];
            let number = id as u32 - first_region;
            let place = |node| ruler.place(partition.site(number, node));
            let outline = Outline::new(partition.border(number), ends.of(id as u32), place);
            (graph as u32, number, outline, partition.parts(number))
        });

        let (mut outlines, no_exits) = (HashSet::new(), Arc::<[Exit]>::default());
        let region = |(graph, number, (outline, origin), parts)| Region {
            outline: Arc::clone(outlines.get_or_insert(Arc::new(outline))),
            table: OnceLock::new(),
            exits: [Arc::clone(&no_exits), Arc::clone(&no_exits)],
            parts: Arc::new(parts),
            origin,
            graph,
            number,
        };
        drafts.into_iter().map(region).collect()
    }

    fn add_exits(&self, regions: &mut [Region]) {
        let open_portal = |address| {
            let (id, local) = Member::locate(&self.graphs, address);
            let region = &regions[id.index()];
            region.parts.of(local).and(region.outline.slot_of(local)).map(|slot| (id, slot as u16))
        };
        let mut exits: [Vec<(RegionId, Exit)>; 2] = Default::default();
        for (id, &Crossing { from, to, cost, guarded }) in
            (0..).map(CrossingId).zip(&self.crossings)
        {
            let ends = open_portal(from).zip(open_portal(to)).filter(|_| cost.is_finite());
            let Some((from, to)) = ends else { continue };
            for (exits, ((region, slot), (far_region, far_slot))) in
                exits.iter_mut().zip([(from, to), (to, from)])
            {
                exits.push((region, Exit { slot, far_slot, far_region, cost, id, guarded }));
            }
        }
        for (direction, mut exits) in exits.into_iter().enumerate() {
            exits.sort_by_key(|(region, exit)| (*region, exit.slot));
            for own in exits.chunk_by(|a, b| a.0 == b.0) {
                regions[own[0].0.index()].exits[direction] = own.iter().map(|own| own.1).collect();
            }
        }
    }
}
