//! The records of the graphs other than the terrain.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use wayfold_core::internal::bytes::{Patch, Reader, Records, Tag, Writer};
use wayfold_core::internal::paged::Pages;
use wayfold_core::internal::{ChunkMap, check};
use wayfold_core::{Bounds, EdgeList, Graph, GraphId, InvalidValue};
use wayfold_link::Gates;
use wayfold_terrain::Terrain;
use wayfold_waypoint::internal::{Geometries, ResidentGraphs};

use super::resident::{self, Streamed};
use crate::Snapshot;
use crate::structure::{NewStructure, Structure, Structures};
use crate::topology::{AnyGraph, Graphs, Layout, StoredGraph, Topology, checked_edges};

/// The kinds of graph.
const WAYPOINTS: u8 = 0;
const STRUCTURE: u8 = 1;
const ALLEYS: u8 = 2;
const EDGE_LIST: u8 = 3;
const OWN_TYPE: u8 = 4;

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
    Structure(Box<Structure>),
    /// Waypoints that a world made around its buildings, for the [migration](super::migration) to take out.
    Alleys(String, EdgeList),
    Streamed(Box<Streamed>),
}

impl Loaded {
    pub(super) fn structure(&self) -> Option<&Structure> {
        match self {
            Self::Structure(structure) => Some(structure),
            Self::Streamed(streamed) => streamed.structure.as_ref(),
            Self::Plain(..) | Self::Alleys(..) => None,
        }
    }
}

/// What a graph's layout is made from.
pub(super) enum Edges {
    Listed(EdgeList),
    /// Its gates and its regions have no ids yet.
    Streamed(Layout),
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

    /// See [`Geometries::without_floors`].
    pub(crate) fn without_floors(types: &'a dyn GraphTypes) -> Self {
        Self { types, geometries: Geometries::without_floors() }
    }

    /// Waypoints that are streamed take all their sectors.
    fn store(
        &mut self,
        stored: &StoredGraph,
        structures: &Structures,
        out: &mut Writer,
        records: &mut Records<'_>,
    ) -> Result<(), InvalidValue> {
        out.put(&stored.name);
        if stored.is_waypoints() {
            let name = format_args!("graph {:?}", stored.name);
            let graph = stored
                .waypoints()
                .ok_or_else(|| InvalidValue::new(name, "not loaded", "loaded"))?;
            if let Some(Structure { building, cuts, .. }) =
                structures.get(stored.id).map(Arc::as_ref)
            {
                self.geometries.store_building(building, &graph, out.put(&STRUCTURE), records);
                out.put(cuts);
            } else {
                self.geometries.store_graph(&graph, out.put(&WAYPOINTS), records);
            }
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
        let graph = match input.variant("the kind of a graph", OWN_TYPE + 1)? {
            WAYPOINTS => LoadedGraph::new(self.geometries.load_graph(input, records)?),
            STRUCTURE => {
                let building = self.geometries.load_building(input, records)?;
                return Ok(Loaded::Structure(Box::new(Structure::new(
                    id,
                    NewStructure { name, building, cuts: input.get()? },
                )?)));
            }
            ALLEYS => return Ok(Loaded::Alleys(name, input.get::<(EdgeList, Bounds)>()?.0)),
            EDGE_LIST => LoadedGraph::new(input.get::<EdgeList>()?),
            _ => self.types.load(&input.get::<String>()?, input.blob()?).and_then(|graph| {
                // Its bytes are its own, so its areas cannot be given other ids.
                for (_, edge) in graph.edges.edges().iter().filter(|_| input.areas.is_some()) {
                    let id = input.area(edge.area)?;
                    check::that(id == edge.area, "the id of an area", id.0, edge.area.0)?;
                }
                Ok(graph)
            }),
        };
        let graph = graph.map_err(|error| error.of(format_args!("graph {name:?}")))?;
        Ok(Loaded::Plain(name, graph))
    }
}

impl Snapshot {
    /// The section of the graphs.
    pub const GRAPHS: Tag = *b"GRPH";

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

    /// The graphs whose records a patch changes.
    pub fn graphs_changed_by(&self, patch: &Patch) -> impl Iterator<Item = GraphId> {
        let changed =
            patch.keys(Self::GRAPHS).filter_map(|slot| self.topology.graphs.stored(slot as u32));
        changed.map(|graph| graph.id)
    }
}

pub(super) fn store(
    topology: &Topology,
    types: &dyn GraphTypes,
    records: &mut Records<'_>,
) -> Result<(), InvalidValue> {
    let (mut codec, mut outcome) = (GraphCodec::new(types), Ok(()));
    topology.graphs.slots().store(records, Snapshot::GRAPHS, |records, _, stored, out| {
        // Waypoints that are still streamed are as they were baked, so a save game has no need of them.
        if let Some(stored) =
            stored.as_ref().filter(|it| outcome.is_ok() && it.streamed().is_none())
        {
            outcome = codec.store(stored, &topology.structures, out, records);
        }
    });
    outcome
}

/// The first slot is the terrain's, and holds `None`. A world that is streamed has `pages`.
pub(super) fn load(
    records: &Records<'_>,
    types: &dyn GraphTypes,
    pages: Option<&Pages>,
) -> Result<ChunkMap<GraphId, Option<Loaded>>, InvalidValue> {
    let (mut codec, mut residents) = (GraphCodec::new(types), ResidentGraphs::default());
    let slots = ChunkMap::load(records, Snapshot::GRAPHS, |id, input| {
        let number = Graphs::number_of(id);
        match pages.filter(|_| records.get(Snapshot::RESIDENT_GRAPHS, number.into()).is_some()) {
            _ if number == Graphs::TERRAIN => Ok(None),
            Some(pages) => resident::load(&mut residents, id, input, pages).map(Some),
            None => codec.load(id, input, records).map(Some),
        }
    })?;
    let is_kept = slots.get(Graphs::terrain_id()).is_some();
    check::that(is_kept, "the first slot of the graphs", "free", "the terrain's").map(|()| slots)
}

/// The graphs, and the edges of each but the terrain, in order.
pub(super) fn assemble(
    slots: &ChunkMap<GraphId, Option<Loaded>>,
    terrain: Option<Terrain>,
    gates: &Gates,
) -> Result<(Graphs, Vec<Edges>), InvalidValue> {
    let (mut all_edges, mut known) = (Vec::new(), gates.clone());
    let others = slots.try_map(|id, slot| {
        let plain = |name: &String, LoadedGraph { graph, edges }| {
            (StoredGraph { id, name: name.clone(), graph, solid: None }, Edges::Listed(edges))
        };
        let (stored, edges) = match slot {
            None => return Ok(None),
            Some(Loaded::Plain(name, graph)) => plain(name, graph.clone()),
            Some(Loaded::Alleys(name, edges)) => plain(name, LoadedGraph::new(edges.clone())?),
            Some(Loaded::Structure(it)) => {
                let edges = Edges::Listed(checked_edges(it.building.graph())?);
                (it.stored_graph(None, terrain.as_ref(), &mut known), edges)
            }
            Some(Loaded::Streamed(it)) => {
                let graph = Arc::clone(&it.graph) as _;
                let stored = match &it.structure {
                    Some(own) => own.stored_graph(Some(graph), terrain.as_ref(), &mut known),
                    None => StoredGraph { id, name: it.name.clone(), graph, solid: None },
                };
                (stored, Edges::Streamed(it.layout.clone()))
            }
        };
        for corner in
            Some(stored.bounds()).filter(|it| !it.is_empty()).iter().flat_map(Bounds::corners)
        {
            check::finite(
                format_args!("a corner of graph {:?}", stored.name),
                corner.element_sum(),
            )?;
        }
        all_edges.push(edges);
        Ok::<_, InvalidValue>(Some(stored))
    })?;
    known
        .ids()
        .filter_map(|id| known.name(id))
        .try_for_each(|name| super::gate_id(gates, name).map(drop))?;
    Ok((Graphs::of(terrain, others)?, all_edges))
}
