//! Buildings, levels and roads.
//!
//! A structure's geometry joins the world's one set of solids, and blocks the terrain's cells. Each layer
//! meshes the ground there, so a structure with floors needs nothing more. Waypoints meet the ground by
//! *joins*: links to a point, which each layer attaches to its grid or to its navmesh, if it can.

mod cuts;
mod links;
mod new;
mod stations;

pub(crate) use cuts::Cuts;
pub use new::NewStructure;

use std::sync::Arc;

use glam::{DVec2, Vec3Swizzles};
use wayfold_core::internal::{ChunkMap, ChunkTree, check};
use wayfold_core::{GraphId, InvalidValue, OccluderId};
use wayfold_navmesh::Floors;
use wayfold_terrain::Terrain;
use wayfold_terrain::internal::add_walls;
use wayfold_waypoint::Building;

use crate::solid::{Footprint, GraphSolid};

#[derive(Clone, Debug)]
pub(crate) struct Structure {
    pub(crate) id: GraphId,
    pub(crate) name: String,
    pub(crate) building: Building,
    /// Only a road has them.
    pub(crate) cuts: Option<Cuts>,
    /// Its floors, or else the geometry that its waypoints stand in.
    pub(crate) faces: Option<Floors>,
    /// What blocks the cells under it.
    pub(crate) footprint: Option<OccluderId>,
}

impl Structure {
    pub(crate) fn new(
        id: GraphId,
        NewStructure { name, building, cuts }: NewStructure,
    ) -> Result<Self, InvalidValue> {
        let faces = GraphSolid::faces_of(&building)
            .map_err(|error| error.of(format_args!("graph {name:?}")))?;
        Ok(Self { id, name, building, cuts, faces, footprint: None })
    }

    pub(crate) fn is_road(&self) -> bool {
        self.cuts.is_some()
    }

    pub(crate) fn footprint(&self) -> Option<Footprint> {
        Some(Footprint { faces: self.faces.clone()?, has_floors: self.building.floors().is_some() })
    }

    /// Blocks any cells under it. An error changes nothing.
    pub(crate) fn stand_on(&mut self, terrain: &mut Terrain) -> Result<(), InvalidValue> {
        let Some(footprint) = self.footprint() else { return Ok(()) };
        // A navmesh does not wrap, and would not see the part that lies beyond a seam.
        let (own, whole) = (footprint.faces.bounds(), terrain.bounds().grown(1e-3));
        let is_past = own.min.xz().cmplt(whole.min.xz()) | own.max.xz().cmpgt(whole.max.xz());
        let (wraps, place) = (
            terrain.period().cmpgt(DVec2::ZERO),
            format_args!("from {} to {}", own.min.xz(), own.max.xz()),
        );
        let stood =
            check::that(!(is_past & wraps).any(), "the geometry", place, "on one side of the seam")
                .and_then(|()| add_walls(terrain, Arc::new(footprint)));
        self.footprint =
            Some(stood.map_err(|error| error.of(format_args!("graph {:?}", self.name)))?);
        Ok(())
    }

    /// The doors of its entrances. Each is a gate of the world even where no ground lies outside.
    pub(crate) fn door_gates(&self) -> impl Iterator<Item = &String> {
        self.building.entrances().iter().filter_map(|entrance| entrance.door.as_ref())
    }

    /// Without its graph and its faces, which the world counts.
    fn bytes(&self) -> usize {
        let (connections, entrances) = (self.building.connections(), self.building.entrances());
        let names = connections.iter().flat_map(|way| &way.name).chain(self.door_gates());
        size_of::<Self>()
            + size_of_val(connections)
            + size_of_val(entrances)
            + names.chain([&self.name]).map(String::len).sum::<usize>()
            + self.cuts.as_ref().map_or(0, Cuts::bytes)
    }
}

/// The structures of a world, by the slots of their graphs. A clone takes constant time.
#[derive(Clone, Debug, Default)]
pub(crate) struct Structures(ChunkTree<Option<Arc<Structure>>>);

impl Structures {
    pub(crate) fn get(&self, id: GraphId) -> Option<&Arc<Structure>> {
        self.0.get(slot(id))?.as_ref().filter(|structure| structure.id == id)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Structure> {
        self.0.iter().flatten().map(|structure| &**structure)
    }

    pub(crate) fn set(&mut self, structure: Structure) {
        let at = slot(structure.id);
        *self.0.entry(at) = Some(Arc::new(structure));
    }

    pub(crate) fn remove(&mut self, id: GraphId) -> Option<Arc<Structure>> {
        self.get(id)?;
        self.0.entry(slot(id)).take()
    }

    pub(crate) fn bytes(&self) -> usize {
        self.iter().map(Structure::bytes).sum::<usize>() + self.0.len() * size_of::<usize>()
    }
}

fn slot(id: GraphId) -> usize {
    ChunkMap::<GraphId, ()>::slot_of(id) as usize
}
