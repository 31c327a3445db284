//! What stays in memory of the roads and the buildings of a streamed world, as records.
//!
//! Such a record takes the place of the graph's own, which a streamed world does not read. The waypoints, edges, faces and
//! geometry are parcels. Graphs of other types have no such record, and stay in memory whole.

use std::sync::Arc;

use glam::Vec3Swizzles;
use wayfold_core::internal::ChunkMap;
use wayfold_core::internal::bytes::{Reader, Records, Tag, Writer};
use wayfold_core::internal::paged::Pages;
use wayfold_core::{Edge, Graph, GraphId, InvalidValue, NodeId, RegionId, Sector, SectorGrid};
use wayfold_region::internal::Cut;
use wayfold_waypoint::WaypointGraph;
use wayfold_waypoint::internal::{ResidentGraphs, with_edges};

use super::Loaded;
use crate::Snapshot;
use crate::structure::Structure;
use crate::topology::{Layout, SpecialEdges, StreamedWaypoints, Topology};

impl Snapshot {
    /// The section of what stays in memory of graphs. Each record stands for that of [`Self::GRAPHS`] with the same key.
    pub const RESIDENT_GRAPHS: Tag = *b"RSDG";
}

/// A graph whose waypoints are streamed.
pub(crate) struct Streamed {
    pub(super) name: String,
    pub(super) graph: Arc<StreamedWaypoints>,
    pub(super) layout: Layout,
    pub(super) structure: Option<Structure>,
}

/// Adds those records, and the parcels. `home` gives the sector that a search takes for a region.
pub(super) fn store(
    topology: &Topology,
    grid: &SectorGrid,
    home: impl Fn(RegionId) -> Option<Sector>,
    records: &mut Records<'_>,
) -> Result<(), InvalidValue> {
    let mut codec = ResidentGraphs::default();
    for (number, stored) in topology.graphs.all_stored() {
        let both = stored.downcast::<WaypointGraph>().zip(topology.layout(number));
        let Some((graph, layout)) = both else { continue };
        let (structure, is_streamed) =
            (topology.structures.get(stored.id), StreamedWaypoints::suit(graph));
        if structure.is_none() && !is_streamed {
            continue;
        }
        let mut out = Writer::default();
        out.put(&ChunkMap::<GraphId, ()>::version_of(stored.id)).put(&stored.name);
        codec.store_graph(graph, &mut out, records);
        out.put(&is_streamed);
        if is_streamed {
            let home = |region| home(RegionId(layout.first_region.0 + region));
            layout.cut.store_resident(grid, home, &mut out, records)?;
            write_layout(topology, graph, layout, out.put(&graph.bounds()));
        } else {
            out.put(graph.edge_list());
        }
        out.put(&structure.is_some());
        if let Some(Structure { building, faces, cuts, .. }) = structure.map(Arc::as_ref) {
            codec.store_building(building, faces.as_ref(), &mut out, records);
            out.put(cuts);
        }
        records.set(Snapshot::RESIDENT_GRAPHS, number.into(), out.into_bytes());
    }
    Ok(())
}

/// The same records, with each of those in the place of the graph's own.
pub(super) fn in_place<'a>(records: &'a Records<'_>) -> Records<'a> {
    let mut all = Records::default();
    for (tag, key, bytes) in records.iter() {
        all.set(tag, key, bytes);
        if tag == Snapshot::RESIDENT_GRAPHS {
            all.set(Snapshot::GRAPHS, key, bytes);
        }
    }
    all
}

/// Reads one of those, after the version of its slot.
pub(super) fn load(
    codec: &mut ResidentGraphs,
    id: GraphId,
    input: &mut Reader<'_>,
    pages: &Pages,
) -> Result<Loaded, InvalidValue> {
    let name: String = input.get()?;
    let kept = ResidentGraphs::load_graph(input, pages)?;
    let mut read_structure = |graph, input: &mut Reader<'_>| {
        if !input.get()? {
            return Ok::<_, InvalidValue>(None);
        }
        let (building, faces) = codec.load_building(graph, input, pages)?;
        let (faces, cuts) = (faces.filter(|it| !it.bounds().is_empty()), input.get()?);
        Ok(Some(Structure { id, name: name.clone(), building, cuts, faces, footprint: None }))
    };
    if input.get()? {
        let (cut, bounds) = (Arc::new(Cut::open(input, pages)?), input.get()?);
        let layout = read_layout(Arc::clone(&cut), input)?;
        let structure = read_structure(kept.clone(), input)?;
        let graph = Arc::new(StreamedWaypoints { cut, kept, bounds });
        return Ok(Loaded::Streamed(Box::new(Streamed { name, graph, layout, structure })));
    }
    let graph = with_edges(&kept, input.get()?);
    let structure = graph.map(|graph| read_structure(graph, input)).transpose()?.flatten();
    let other =
        || InvalidValue::new("a graph that is kept whole", "another", "a building's floors");
    Ok(Loaded::Structure(Box::new(structure.ok_or_else(other)?)))
}

/// Writes all of a layout that it would take the edges to work out.
fn write_layout(topology: &Topology, graph: &WaypointGraph, layout: &Layout, out: &mut Writer) {
    // No line is tested on waypoints without geometry.
    let special = graph.surface().map_or(&[][..], |_| layout.special_edges.ends(&layout.cut));
    let rate = |&(from, edge): &(NodeId, Edge)| {
        edge.cost / topology.shortest(graph.offset(from, edge.node).xz()).length()
    };
    out.put(&layout.boxes).put(&layout.doors).list(special);
    out.put(&graph.edge_list().edges().iter().map(rate).fold(f64::INFINITY, f64::min));
}

fn read_layout(cut: Arc<Cut>, input: &mut Reader<'_>) -> Result<Layout, InvalidValue> {
    let (boxes, doors, special, least_rate) = input.get()?;
    let (special_edges, least_rate) = (SpecialEdges::listed(special), Some(least_rate));
    let (first_region, gates) = Default::default();
    Ok(Layout { cut, first_region, boxes, gates, special_edges, doors, least_rate })
}
