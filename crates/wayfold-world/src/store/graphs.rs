//! The records of the graphs other than the terrain.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use hashbrown::HashMap;
use wayfold_core::internal::bytes::{Patch, Reader, Records, Tag, Writer};
use wayfold_core::internal::{ChunkMap, check};
use wayfold_core::{Bounds, EdgeList, Graph, GraphId, InvalidValue, OccluderId, Profile};
use wayfold_navmesh::Floors;
use wayfold_terrain::Terrain;
use wayfold_waypoint::WaypointGraph;
use wayfold_waypoint::internal::Geometries;

use crate::Snapshot;
use crate::structure::{Alleys, Cuts, Structure, Structures};
use crate::topology::{
    AnyGraph, FloorsGraph, GraphKind, Graphs, StoredGraph, Topology, checked_edges,
};

const GRAPHS: Tag = *b"GRPH";

/// The kinds of graph.
const WAYPOINTS: u8 = 0;
const STRUCTURE: u8 = 1;
const ALLEYS: u8 = 2;
const EDGE_LIST: u8 = 3;
const OWN_TYPE: u8 = 4;
const FLOORS: u8 = 5;

/// Knows the graph types of a user's own.
pub trait GraphTypes: Sync {
    /// The tag of a graph's type and its bytes, unless the type is unknown.
    fn store(&self, graph: &dyn Any) -> Option<(&str, Vec<u8>)>;

    /// The graph of those.
    fn load(&self, tag: &str, bytes: &[u8]) -> Result<LoadedGraph, InvalidValue>;
}

/// A graph of any type, with its edges.
#[derive(Clone)]
pub struct LoadedGraph {
    pub(crate) graph: Arc<dyn AnyGraph>,
    pub(crate) edges: EdgeList,
}

impl LoadedGraph {
    /// Checks a graph as a builder does.
    pub fn new(graph: impl Graph + Send + Sync + 'static) -> Result<Self, InvalidValue> {
        Ok(Self { edges: checked_edges(&graph)?, graph: Arc::new(graph) })
    }
}

impl fmt::Debug for LoadedGraph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LoadedGraph").finish_non_exhaustive()
    }
}

/// What one record holds.
pub(crate) enum Loaded {
    Plain(String, LoadedGraph),
    Structure(Structure),
    Floors(String, Floors),
    /// The map of their ground is made again, once the terrain and the structures are there.
    Alleys(String, EdgeList, Bounds),
}

/// Writes and reads graphs one after another, which share their geometry.
pub(crate) struct GraphCodec<'a> {
    types: &'a dyn GraphTypes,
    geometries: Geometries,
}

impl<'a> GraphCodec<'a> {
    pub(crate) fn new(types: &'a dyn GraphTypes) -> Self {
        Self { types, geometries: Geometries::default() }
    }

    fn store(
        &mut self,
        stored: &StoredGraph,
        structures: &Structures,
        out: &mut Writer,
        records: &mut Records<'_>,
    ) -> Result<(), InvalidValue> {
        out.put(&stored.name);
        if let Some(structure) = structures.get(stored.id) {
            self.geometries.store_building(&structure.building, out.put(&STRUCTURE), records);
            out.put(&structure.cuts);
        } else if let Some(graph) = stored.downcast::<WaypointGraph>() {
            self.geometries.store_graph(graph, out.put(&WAYPOINTS), records);
        } else if let Some(graph) = stored.floors() {
            out.put(&FLOORS).put(&graph.floors);
        } else if let Some(alleys) = stored.downcast::<Alleys>() {
            out.put(&ALLEYS).put(alleys.edges()).put(&alleys.bounds());
        } else if let Some(edges) = stored.downcast::<EdgeList>() {
            out.put(&EDGE_LIST).put(edges);
        } else {
            let (tag, bytes) = self.types.store(&*stored.graph).ok_or_else(|| {
                let name = format_args!("the type of graph {:?}", stored.name);
                InvalidValue::new(name, "unknown", "one that the registry has")
            })?;
            out.put(&OWN_TYPE).blob(tag.as_bytes()).blob(&bytes);
        }
        Ok(())
    }

    pub(crate) fn load(
        &mut self,
        id: GraphId,
        input: &mut Reader<'_>,
        records: &Records<'_>,
    ) -> Result<Loaded, InvalidValue> {
        let name: String = input.get()?;
        let graph = match input.variant("the kind of a graph", FLOORS + 1)? {
            WAYPOINTS => LoadedGraph::new(self.geometries.load_graph(input, records)?),
            STRUCTURE => {
                let building = self.geometries.load_building(input, records)?;
                let cuts: Option<Cuts> = input.get()?;
                return Ok(Loaded::Structure(Structure::new(id, name, building, cuts)));
            }
            ALLEYS => return Ok(Loaded::Alleys(name, input.get()?, input.get()?)),
            FLOORS => return Ok(Loaded::Floors(name, input.get()?)),
            EDGE_LIST => LoadedGraph::new(input.get::<EdgeList>()?),
            _ => self.types.load(&input.get::<String>()?, input.blob()?),
        };
        let graph = graph.map_err(|error| error.of(format_args!("graph {name:?}")))?;
        Ok(Loaded::Plain(name, graph))
    }
}

impl Snapshot {
    /// The bytes of one graph, for [`set_stored_graph`](crate::SnapshotEdit::set_stored_graph). Its
    /// geometry is added to `records`.
    pub fn store_graph(
        &self,
        id: GraphId,
        types: &dyn GraphTypes,
        records: &mut Records<'_>,
    ) -> Result<Vec<u8>, InvalidValue> {
        let (Topology { graphs, structures, .. }, mut out) = (&*self.topology, Writer::default());
        if let Some(stored) = graphs.get(id) {
            GraphCodec::new(types).store(stored, structures, &mut out, records)?;
        }
        Ok(out.into_bytes())
    }

    /// The [added](Self::added_graphs) graphs whose records a patch changes.
    pub fn graphs_changed_by(&self, patch: &Patch) -> impl Iterator<Item = GraphId> {
        let changed =
            patch.keys(GRAPHS).filter_map(|slot| self.topology.graphs.stored(slot as u32));
        changed.filter(|graph| graph.kind != GraphKind::Alleys).map(|graph| graph.id)
    }
}

pub(super) fn store(
    topology: &Topology,
    types: &dyn GraphTypes,
    records: &mut Records<'_>,
) -> Result<(), InvalidValue> {
    let (mut codec, mut outcome) = (GraphCodec::new(types), Ok(()));
    topology.graphs.slots().store(records, GRAPHS, |records, _, stored, out| {
        if let Some(stored) = stored.as_ref().filter(|_| outcome.is_ok()) {
            outcome = codec.store(stored, &topology.structures, out, records);
        }
    });
    outcome
}

/// The first slot is the terrain's, and holds `None`.
pub(super) fn load(
    records: &Records<'_>,
    types: &dyn GraphTypes,
) -> Result<ChunkMap<GraphId, Option<Loaded>>, InvalidValue> {
    let mut codec = GraphCodec::new(types);
    let slots = ChunkMap::load(records, GRAPHS, |id, input| {
        let is_stored = Graphs::number_of(id) != Graphs::TERRAIN;
        is_stored.then(|| codec.load(id, input, records)).transpose()
    })?;
    let is_kept = slots.get(Graphs::terrain_id()).is_some();
    check::that(is_kept, "the first slot of the graphs", "free", "the terrain's").map(|()| slots)
}

/// The graphs, and the edges of each but the terrain, in order. `solids` are those of floors.
pub(super) fn assemble(
    slots: &ChunkMap<GraphId, Option<Loaded>>,
    structures: &Structures,
    terrain: Option<Terrain>,
    solids: &HashMap<GraphId, OccluderId>,
    default: &Profile,
) -> Result<(Graphs, Vec<EdgeList>), InvalidValue> {
    let mut ground_maps =
        structures.blocks.as_ref().zip(terrain.as_ref()).map(|(it, on)| it.ground_maps(on));
    let mut all_edges = Vec::new();
    let others = slots.try_map(|id, slot| {
        let (name, kind, LoadedGraph { graph, edges }) = match slot {
            None => return Ok(None),
            Some(Loaded::Plain(name, graph)) => (name, GraphKind::Given, graph.clone()),
            Some(Loaded::Structure(Structure { name, building, .. })) => {
                (name, GraphKind::of(building), LoadedGraph::new(building.graph().clone())?)
            }
            Some(Loaded::Floors(name, floors)) => {
                let mut graph = FloorsGraph::new(floors.clone(), default)?;
                graph.solid = solids.get(&id).copied();
                (name, GraphKind::Floors, LoadedGraph::new(graph)?)
            }
            Some(Loaded::Alleys(name, edges, bounds)) => {
                let alleys = ground_maps.as_mut().and_then(|all| all.alleys(id, edges, *bounds));
                let orphan =
                    || InvalidValue::new(format_args!("graph {name:?}"), "astray", "in a block");
                (name, GraphKind::Alleys, LoadedGraph::new(alleys.ok_or_else(orphan)?)?)
            }
        };
        for corner in
            Some(graph.bounds()).filter(|it| !it.is_empty()).iter().flat_map(Bounds::corners)
        {
            check::finite(format_args!("a corner of graph {name:?}"), corner.element_sum())?;
        }
        all_edges.push(edges);
        Ok(Some(StoredGraph { id, name: name.clone(), graph, kind }))
    })?;
    ground_maps.map_or(Ok(()), |left| left.finish())?;
    Ok((Graphs::of(terrain, others)?, all_edges))
}
