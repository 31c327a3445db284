//! The structures that a world remembers.

use std::sync::Arc;

use wayfold_core::internal::{ChunkMap, ChunkTree};
use wayfold_core::{Bounds, GraphId, InvalidValue, OccluderId};
use wayfold_terrain::Terrain;
use wayfold_waypoint::WaypointGraph;

use super::{Blocks, Cuts, Structure};

/// A clone takes constant time.
#[derive(Clone, Debug, Default)]
pub(crate) struct Structures {
    /// By the slot of each one's graph.
    all: ChunkTree<Option<Arc<Structure>>>,
    /// Only a world with a terrain has them.
    pub(crate) blocks: Option<Blocks>,
}

impl Structures {
    pub(crate) fn new(blocks: Option<Blocks>) -> Self {
        Self { all: ChunkTree::default(), blocks }
    }

    pub(crate) fn get(&self, id: GraphId) -> Option<&Arc<Structure>> {
        self.all.get(slot(id))?.as_ref().filter(|structure| structure.id == id)
    }

    /// The structure whose geometry an occluder of the terrain stands for. It looks at them all.
    pub(crate) fn owner_of(&self, occluder: OccluderId) -> Option<GraphId> {
        self.iter().find(|it| it.solid == Some(occluder)).map(|it| it.id)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Structure> {
        self.all.iter().flatten().map(|structure| &**structure)
    }

    /// Blocks any cells under it at once, and says where. An error changes nothing.
    pub(crate) fn add(
        &mut self,
        mut structure: Structure,
        terrain: Option<&mut Terrain>,
    ) -> Result<Option<Bounds>, InvalidValue> {
        let stood = terrain.map_or(Ok(None), |terrain| structure.stand_on(terrain));
        let bounds = stood.map_err(|error| error.of(format_args!("graph {:?}", structure.name)))?;
        self.set(structure.id, Some(structure));
        Ok(bounds)
    }

    /// Gives a structure other waypoints and edges. Any other graph's id does nothing.
    pub(crate) fn rewire(&mut self, id: GraphId, graph: &WaypointGraph, cuts: Option<Cuts>) {
        if let Some(old) = self.get(id) {
            let building = old.building.clone().with_graph(graph.clone());
            let new = Structure::new(id, old.name.clone(), building, cuts);
            self.set(id, Some(Structure { solid: old.solid, ..new }));
        }
    }

    /// Opens any cells under it at once, and says where. Any other graph's id does nothing.
    pub(crate) fn remove(&mut self, id: GraphId, terrain: Option<&mut Terrain>) -> Option<Bounds> {
        let solid = self.get(id)?.solid;
        self.set(id, None);
        terrain?.remove_occluder(solid?)
    }

    /// Without their graphs and alleys, which the world counts.
    pub(crate) fn bytes(&self) -> usize {
        let held: usize = self.all.iter().flatten().map(|structure| structure.bytes()).sum();
        held + self.all.len() * size_of::<usize>() + self.blocks.as_ref().map_or(0, Blocks::bytes)
    }

    pub(super) fn set(&mut self, id: GraphId, new: Option<Structure>) {
        let new = new.map(Arc::new);
        let old = std::mem::replace(self.all.entry(slot(id)), new.clone());
        if let Some(blocks) = &mut self.blocks {
            blocks.change(old.as_deref(), new.as_ref());
        }
    }
}

fn slot(id: GraphId) -> usize {
    ChunkMap::<GraphId, ()>::slot_of(id) as usize
}
