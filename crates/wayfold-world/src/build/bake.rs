//! From the parts to a world: links attached, graphs cut, and every named profile baked.

use std::sync::Arc;

use wayfold_core::internal::{ChunkTree, Reporter, check};
use wayfold_core::{CostScale, GraphId, InvalidValue, Profile};
use wayfold_link::{Gates, Link};
use wayfold_terrain::Grid;

use super::Blueprint;
use super::layers::{Named, bake_layers};
use crate::draft::{Draft, attach};
use crate::snap::Snapper;
use crate::snapshot::{History, MissingTables};
use crate::topology::{
    FloorsGraph, GraphKind, Graphs, Settings, StoredGraph, Topology, with_area_costs,
};
use crate::{BuildError, LooseLink, Snapshot};

impl Blueprint {
    /// Attaches the links, and builds every region's table and the landmarks for each named profile.
    pub fn build(self) -> Result<Snapshot, BuildError> {
        self.bake(&Reporter::silent())
    }

    /// As [`Self::build`], telling `reporter` how far it has got.
    pub fn bake(mut self, reporter: &Reporter<'_>) -> Result<Snapshot, BuildError> {
        self.tuning.check()?;
        let links_added = self.links.len();
        let floors = self.stand_floors()?;
        let structures = self.settle_structures(reporter)?;
        let named = self.named_profiles()?;
        let mut graphs = Graphs::new(self.terrain().cloned());
        self.others.iter().for_each(|(stored, _)| graphs.set(stored.clone()));

        let (grid, profile) = (named[0].2.as_ref(), &named[0].1);
        let snapper = Snapper { graphs: &graphs, obstacles: None, grid, floors: None, profile };
        let (mut links, mut loose_links) = (Vec::new(), Vec::new());
        for (at, (id, link)) in self.links.iter().enumerate() {
            match attach(snapper, id, at, Link::clone(link)) {
                Ok(link) => links.push((id, link, (at < links_added).then_some(at))),
                Err(BuildError::LooseLink { name, end, point, .. }) if self.is_lenient => {
                    loose_links.push(LooseLink { point, name, end });
                }
                Err(error) => return Err(error),
            }
        }

        let scale = scale(&graphs, self.max_cost)?;
        let settings = Settings::new(self.terrain(), scale, self.tuning)?;
        let settings = Settings { loose_links, areas: self.areas.clone(), ..settings };
        let topology = Topology {
            graphs,
            layouts: ChunkTree::default(),
            first_nodes: Arc::default(),
            links: Default::default(),
            obstacles: Default::default(),
            structures,
            links_added,
            scale: settings.hierarchy.scale,
            settings: Arc::new(settings),
        };
        // Of several settings of a gate, the latest counts.
        let mut draft = Draft::new(topology, Gates::new(self.gates.into_iter().rev()));
        self.others.into_iter().for_each(|(stored, edges)| draft.set_graph(stored, edges));
        for (id, link, number) in links {
            let stored = draft.file(link, number);
            draft.topology.links.append(id, stored);
        }
        floors.into_iter().for_each(|id| draft.add_links_of(id));
        self.door_gates.iter().for_each(|name| _ = draft.gates.id_or_add(name));
        let (topology, gates, _) = draft.finish()?;

        let topology = Arc::new(topology);
        let profiles = Arc::new(bake_layers(&topology, named, reporter)?);
        Ok(Snapshot {
            topology,
            profiles,
            gates,
            history: History::new(),
            missing_tables: MissingTables::default(),
        })
    }

    /// Puts the floors among the other graphs and on the terrain, and returns their ids.
    fn stand_floors(&mut self) -> Result<Vec<GraphId>, InvalidValue> {
        let (default, mut ids) = (with_area_costs(&self.profiles[0].1, &self.areas), Vec::new());
        for (id, name, floors) in std::mem::take(&mut self.floors) {
            let terrain = self.terrain.as_mut().map(|(_, terrain)| terrain);
            let graph = FloorsGraph::new(floors, &default).and_then(|it| it.standing_on(terrain));
            let graph = Arc::new(graph.map_err(|error| error.of(format_args!("graph {name:?}")))?);
            self.others.push((
                StoredGraph { id, name, graph, kind: GraphKind::Floors },
                FloorsGraph::no_edges(),
            ));
            ids.push(id);
        }
        self.others.sort_by_key(|(stored, _)| Graphs::number_of(stored.id));
        Ok(ids)
    }

    fn named_profiles(&self) -> Result<Vec<Named>, InvalidValue> {
        let resolve = |name: &String, profile: &Profile| {
            let profile = with_area_costs(profile, &self.areas);
            profile.validate()?;
            let grid = self.terrain().map(|terrain| Grid::new(terrain, &profile)).transpose()?;
            Ok::<_, InvalidValue>((name.clone(), profile, grid))
        };
        let named = self.profiles.iter().map(|(name, profile)| {
            resolve(name, profile).map_err(|error| error.of(format_args!("profile {name:?}")))
        });
        named.collect()
    }
}

fn scale(graphs: &Graphs, max_cost: Option<f64>) -> Result<CostScale, InvalidValue> {
    let diagonal = f64::from(graphs.bounds().size().length());
    let cell = graphs.terrain().map_or(1.0, |terrain| terrain.cell_size().min_element().into());
    let Some(max_cost) = max_cost else {
        // Nobody walks the void between graphs that lie far apart, so it need not coarsen costs.
        let others = graphs.all_stored().map(|(_, stored)| stored.graph.bounds());
        let boxes = graphs.terrain().map(|terrain| terrain.bounds()).into_iter().chain(others);
        let walked: f64 = boxes.map(|bounds| f64::from(bounds.size().length())).sum();
        return Ok(CostScale::for_world(walked.clamp(diagonal / 64.0, diagonal), cell));
    };
    check::positive("max_cost", max_cost)?;
    // Estimates are multiplied out in the same integers, and need room for any distance.
    Ok(CostScale::new(max_cost.max(2.0 * diagonal).max(cell), cell))
}
