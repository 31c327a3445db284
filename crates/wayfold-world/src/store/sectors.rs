//! Opening a streamed world from the records that [`sectored`](super::sectored) has written.

use std::sync::Arc;

use wayfold_core::internal::bytes::{Reader, Records, Tag};
use wayfold_core::internal::paged::{Pages, unwatched};
use wayfold_core::internal::{ChunkMap, check};
use wayfold_core::{GraphId, InvalidValue, NotLoaded, Obstacle, ObstacleId};
use wayfold_navmesh::internal::Role;
use wayfold_region::internal::map_each;

use super::{GraphTypes, LoadContext, OBSTACLES, load_counters, load_gates, resident, settings};
use crate::layer::Update;
use crate::snapshot::{History, MissingTables, Profiles};
use crate::topology::{Leaf, Obstacles, StoredGraph, Topology};
use crate::{Layer, Snapshot};

/// The key of a layer's [cost floors](Layer::graph_floors) is this much more than its own.
pub(super) const GRAPH_FLOORS: u64 = 1 << 32;

/// What it would take the ground to work out, and is the same for every profile.
pub(super) struct Head<'a> {
    pub(super) pages: Pages,
    pub(super) counts: &'a [u8],
    /// The buildings that lead down through the terrain.
    sunken: Vec<GraphId>,
    leaves: Vec<Leaf>,
}

impl Head<'_> {
    /// Gives that to a topology which has its graphs.
    pub(super) fn complete(&self, topology: &mut Topology) {
        for stored in
            Vec::from_iter(self.sunken.iter().filter_map(|&id| topology.graphs.get(id)).cloned())
        {
            let mut solid = stored.solid.clone();
            solid.iter_mut().for_each(|solid| Arc::make_mut(solid).role = Role::Sunken);
            topology.graphs.set(StoredGraph { solid, ..stored });
        }
        self.leaves.iter().for_each(|&leaf| topology.leaves.hang(leaf, None));
        topology.pages = Some(self.pages.clone());
    }
}

impl Snapshot {
    /// The section of what stays in memory. Its version rises with any change to costs, portals, zones or a navmesh.
    pub const RESIDENT: Tag = *b"RSDT";
    /// The section of the sectors, whose version is the same.
    pub const SECTORS: Tag = *b"SCTR";

    /// The streamed world of some records, which need have no ground and no sectors. It has loaded nothing, and comes
    /// without the obstacles that are returned with it.
    pub fn open(
        records: &Records<'_>,
        types: &dyn GraphTypes,
    ) -> Result<(Self, ChunkMap<ObstacleId, Obstacle>), InvalidValue> {
        let records = &resident::in_place(records);
        let (gates, (version, links_added)) = (load_gates(records)?, load_counters(records)?);
        let head = records.read(Self::RESIDENT, 0, |input| {
            let (pages, counts) = (Pages::new(input.get()?), input.blob()?);
            Ok(Head { pages, counts, sunken: input.get()?, leaves: input.get()? })
        })?;
        let named = settings::load_profiles(records)?;
        let context = LoadContext { types, gates: &gates, profiles: &[], streamed: Some(&head) };
        let topology =
            Arc::new(Topology { links_added, ..unwatched(|| context.load_shape(records, None))? });
        check::that(
            topology.tuning().table_cap.is_some(),
            "the cap on the tables",
            "missing",
            "there",
        )?;
        let open = |key, profile, like: Option<&Layer>| {
            let has_floors = records.get(Self::RESIDENT, GRAPH_FLOORS + key).is_some();
            let floors =
                has_floors.then(|| records.read(Self::RESIDENT, GRAPH_FLOORS + key, Reader::get));
            let floors: Vec<_> = floors.transpose()?.unwrap_or_default();
            records.read(Self::RESIDENT, key, |input| {
                unwatched(|| Layer::open(&topology, profile, &head.pages, like, &floors, input))
                    .map(Arc::new)
            })
        };
        let layers = map_each((1..).zip(named).collect(), |(key, (name, profile))| {
            Ok((name.into(), open(key, profile, None)?))
        });
        let named: Vec<(_, Arc<Layer>)> =
            layers.into_iter().collect::<Result<_, InvalidValue>>()?;
        let keys = (1 + named.len() as u64..)
            .zip(&named)
            .filter(|(key, _)| records.get(Self::RESIDENT, *key).is_some());
        let smallest = keys.map(|(key, (_, like))| open(key, like.smallest_profile(), Some(like)));
        let smallest = smallest.collect::<Result<_, _>>()?;
        let profiles = Arc::new(Profiles::new(named).with_smallest(smallest));
        let (history, missing_tables) = (History::at(version), MissingTables::default());
        let obstacles = ChunkMap::load(records, OBSTACLES, |_, input| input.get())?;
        Ok((Self { topology, profiles, gates, history, missing_tables }, obstacles))
    }

    /// A world that was [opened](Self::open), with its obstacles.
    pub fn with_obstacles(&self, all: &ChunkMap<ObstacleId, Obstacle>) -> Result<Self, NotLoaded> {
        self.watch(|| {
            let mut topology = Topology::clone(&self.topology);
            topology.obstacles = Obstacles::of(all.clone(), topology.graphs.terrain_mut());
            let topology = Arc::new(topology);
            let profiles =
                self.profiles.next(|layer| Update::between(layer, &topology).finish().layer);
            Ok(Self { topology, profiles: Arc::new(profiles), ..self.clone() })
        })
    }
}
