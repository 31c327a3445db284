//! The layer of a named profile in a streamed world.

use std::sync::Arc;

use wayfold_core::internal::bytes::{Reader, Writer};
use wayfold_core::internal::paged::Pages;
use wayfold_core::internal::partition::Partition;
use wayfold_core::internal::{ChunkTree, LeanSort};
use wayfold_core::{CostFloor, InvalidValue, Profile, RegionId};
use wayfold_navmesh::internal::Regions;
use wayfold_region::Hierarchy;
use wayfold_region::internal::{CostedCut, SectorsExt};
use wayfold_terrain::internal::streamed_grid;

use super::Layer;
use super::costs::GraphCosts;
use crate::topology::{Graphs, Layout, Topology};

impl Layer {
    /// Writes what stays in memory of a layer without obstacles, but for its hierarchy: all that would take the ground to work out.
    pub(crate) fn store_resident(&self, out: &mut Writer) {
        for (graph, _) in self.topology.graphs.all_stored() {
            let costs = self.graphs.get(graph as usize).and_then(Option::as_ref);
            out.put(&Vec::from_iter(costs.iter().flat_map(|costs| costs.walled.iter()).cloned()));
        }
        out.put(&Vec::from_iter(self.links.iter().copied())).put(&self.has_mesh());
        self.mesh().into_iter().for_each(|mesh| mesh.store_outline(out));
    }

    /// The cost floor of each graph by its number, which it would take streamed edges to work out.
    pub(crate) fn graph_floors(&self) -> Vec<Option<CostFloor>> {
        self.graphs.iter().map(|costs| Some(costs.as_ref()?.floor)).collect()
    }

    /// Reads what stays in memory and the hierarchy, for a topology that has no obstacles and has loaded nothing. One that is `like`
    /// another has no landmarks and no levels.
    pub(crate) fn open(
        topology: &Arc<Topology>,
        profile: Profile,
        pages: &Pages,
        like: Option<&Self>,
        graph_floors: &[Option<CostFloor>],
        input: &mut Reader<'_>,
    ) -> Result<Self, InvalidValue> {
        let grid = topology
            .graphs
            .terrain()
            .map(|terrain| streamed_grid(terrain, &profile, pages))
            .transpose()?;
        let mut layer = Self::empty(topology, profile);
        layer.tiles = grid.map(|grid| Arc::new(topology.tiles_of(grid)));
        let mut graphs = Vec::<(_, _, Arc<dyn Partition>)>::new();
        graphs.extend(layer.tiles.clone().map(|tiles| (Graphs::TERRAIN, RegionId(0), tiles as _)));
        for (graph, _) in topology.graphs.all_stored() {
            let walled = input.get()?;
            if let Some(layout) = topology.layout(graph) {
                let mut costs = layer.walled_costs(graph, layout, walled);
                costs.floor =
                    graph_floors.get(graph as usize).copied().flatten().unwrap_or(costs.floor);
                graphs.push((graph, layout.first_region, Arc::clone(&costs.cut) as _));
                *layer.graphs.entry(graph as usize) = Some(costs);
            }
        }
        layer.links = input.get::<Vec<_>>()?.into_iter().collect();
        if input.get()? {
            let mesh = Arc::new(Regions::open(input, &layer.profile, topology.scale, pages)?);
            graphs.push((Graphs::MESH, topology.first_mesh_region, Arc::clone(&mesh) as _));
            layer.mesh = Some(mesh);
        }
        let floors = layer.find_floors(true);
        let like = like.map(|other| &other.hierarchy);
        let hierarchy =
            Hierarchy::open(input, &topology.settings.hierarchy, graphs, floors, pages, like)?;
        if like.is_some() {
            return Ok(Self { hierarchy, ..layer });
        }
        let bare = layer.with_landmarks(hierarchy.clone().without_levels());
        Ok(Self { hierarchy, bare: Some(Arc::new(bare.clone())), ..bare })
    }

    /// The same layer, to be read from the pages of `topology`, which is its own but for those. An excerpt stays on its own.
    #[must_use]
    pub fn rebound(&self, topology: &Arc<Topology>) -> Self {
        let Some(pages) = topology.pages.as_ref().filter(|_| !self.is_excerpt()) else {
            return self.clone();
        };
        let bare =
            self.bare.as_deref().map(|bare| match Arc::ptr_eq(&bare.topology, &self.topology) {
                true => bare.rebound(topology),
                false => bare.rebound(&Arc::new(bare.topology.rebound(pages))),
            });
        Self {
            topology: Arc::clone(topology),
            tiles: self.tiles.as_ref().map(|tiles| Arc::new(tiles.on_pages(pages))),
            mesh: self.mesh().map(|mesh| Arc::new(mesh.on_pages(pages))),
            hierarchy: self.hierarchy.rebound(pages, &[Graphs::TERRAIN, Graphs::MESH]),
            landmark_basis: self.landmark_basis.as_ref().map(|basis| basis.rebound(pages)),
            bare: bare.map(Arc::new),
            ..self.clone()
        }
    }

    /// A graph's costs, with the edges of each region that are known to be walled.
    fn walled_costs(&self, graph: u32, layout: &Layout, walled: Vec<Arc<[u32]>>) -> GraphCosts {
        let mut costs = self.graph_costs(graph, layout);
        for (region, edges) in (0..).zip(&walled).filter(|(_, edges)| !edges.is_empty()) {
            let mut edges = edges.to_vec();
            edges.lean_sort_unstable();
            CostedCut::set_covered(Arc::make_mut(&mut costs.cut), region, &edges);
        }
        GraphCosts { walled: ChunkTree::from_iter(walled), ..costs }
    }
}
