//! Graphs and buildings as bytes. Geometry has records of its own, which placed copies share.

mod generated;
mod resident;

pub use resident::ResidentGraphs;

use std::sync::Arc;

use hashbrown::HashMap;
use twox_hash::XxHash3_128;
use wayfold_core::internal::bytes::{Reader, Records, Tag, Writer};
use wayfold_core::internal::{check, store_fields};
use wayfold_core::{EdgeList, Graph, InvalidValue, NodeId, Placement};
use wayfold_navmesh::internal::Bakes;
use wayfold_solid::internal::{Solids, geometry_of, solids_of};

use self::generated::Panel;
use crate::edge::check_node;
use crate::graph::Setting;
use crate::{Building, Connection, Entrance, WaypointGraph};

store_fields!(nested Connection { kind, from, to, one_way, limits, name, cost });
store_fields!(nested Entrance { node, rim, outward, limits, door });
/// The kinds of building.
const WAYPOINTS: u8 = 0;
const GENERATED: u8 = 1;
const FLOORS: u8 = 2;

/// The geometry that has been written or read so far. Its key is a hash of its bytes.
#[derive(Default)]
pub struct Geometries {
    /// By address, which is safe while `solids` keeps each alive.
    keys: HashMap<usize, u64>,
    solids: HashMap<u64, Vec<Arc<Solids>>>,
    bakes: Bakes,
    skips_floors: bool,
}

impl Geometries {
    const TAG: Tag = *b"GEOM";

    /// The sections that hold it.
    pub const TAGS: [Tag; 2] = [Self::TAG, Bakes::TAG];

    /// A reader that passes over floors, for an edit that takes a building's waypoints alone. A streamed world saves
    /// such an edit without the faces.
    pub fn without_floors() -> Self {
        Self { skips_floors: true, ..Self::default() }
    }

    fn store(&mut self, solids: &Arc<Solids>, records: &mut Records<'_>) -> u64 {
        *self.keys.entry(Arc::as_ptr(solids).addr()).or_insert_with(|| {
            let bytes = Writer::collect(|out| _ = out.put(&**solids));
            let key = XxHash3_128::oneshot(&bytes) as u64;
            records.set(Self::TAG, key, bytes);
            self.solids.entry(key).or_default().push(Arc::clone(solids));
            key
        })
    }

    fn load(&mut self, key: u64, records: &Records<'_>) -> Result<Arc<Solids>, InvalidValue> {
        let known = self.solids.entry(key).or_default();
        if known.is_empty() {
            known.push(Arc::new(records.read(Self::TAG, key, Reader::get)?));
        }
        Ok(Arc::clone(&known[0]))
    }

    /// Writes a graph, and adds its geometry to `records`.
    pub fn store_graph(
        &mut self,
        graph: &WaypointGraph,
        out: &mut Writer,
        records: &mut Records<'_>,
    ) {
        let Setting { geometry, on_open_ground, .. } = &graph.setting;
        let geometry =
            geometry.as_ref().map(|it| (self.store(solids_of(it), records), it.placement()));
        out.nested(|out| {
            out.put(graph.edge_list()).put(&graph.removed).put(&graph.regions);
            out.list(graph.gate_names()).put(&geometry).list::<Panel>(&[]).put(on_open_ground);
        });
    }

    /// Reads a graph, whose geometry is among `records`.
    pub fn load_graph(
        &mut self,
        input: &mut Reader<'_>,
        records: &Records<'_>,
    ) -> Result<WaypointGraph, InvalidValue> {
        let (graph, panels) = self.load_with_panels(input, records)?;
        generated::with_walls(graph, &panels)
    }

    fn load_with_panels(
        &mut self,
        input: &mut Reader<'_>,
        records: &Records<'_>,
    ) -> Result<(WaypointGraph, Vec<Panel>), InvalidValue> {
        input.nested(|input| {
            let (edges, removed): (EdgeList, Arc<[NodeId]>) = input.get()?;
            let (count, regions) = (edges.node_count(), input.get::<Option<Arc<[u32]>>>()?);
            removed.iter().try_for_each(|&node| check_node("a removed waypoint", node, count))?;
            let is_sorted = removed.is_sorted_by(|a, b| a < b);
            check::that(is_sorted, "the list of removed waypoints", "out of order", "rising")?;
            let ids = regions.as_deref().map_or(count, <[_]>::len);
            check::that(ids == count, "the number of region ids", ids, count)?;

            let (gate_names, placed): (_, Option<(u64, Placement)>) = input.get()?;
            let place = |(key, placement)| Ok(geometry_of(self.load(key, records)?, placement));
            let geometry = placed.map(place).transpose()?;
            let (panels, on_open_ground) = input.get()?;
            let setting = Setting { geometry, streamed: None, on_open_ground };
            Ok((WaypointGraph::new(edges, removed, regions, gate_names, setting), panels))
        })
    }

    /// As [`Self::store_graph`], for a building and its whole `graph`.
    pub fn store_building(
        &mut self,
        building: &Building,
        graph: &WaypointGraph,
        out: &mut Writer,
        records: &mut Records<'_>,
    ) {
        self.store_graph(graph, out, records);
        out.put(&building.connections).put(&building.entrances);
        match &building.floors {
            Some(floors) => self.bakes.store(floors, out.put(&FLOORS), records),
            None => _ = out.put(&WAYPOINTS),
        }
    }

    /// As [`Self::load_graph`], for a building. Generated waypoints give way to floors.
    pub fn load_building(
        &mut self,
        input: &mut Reader<'_>,
        records: &Records<'_>,
    ) -> Result<Building, InvalidValue> {
        let (graph, panels) = self.load_with_panels(input, records)?;
        let (connections, entrances): (Vec<_>, Vec<_>) = input.get()?;
        let building =
            connections.into_iter().try_fold(Building::from(graph), Building::with_connection)?;
        let building = entrances.into_iter().try_fold(building, Building::with_entrance)?;
        match input.variant("the kind of a building", FLOORS + 1)? {
            WAYPOINTS => {
                Ok(Building { graph: generated::with_walls(building.graph, &panels)?, ..building })
            }
            GENERATED => generated::with_floors(building, &panels),
            _ if self.skips_floors => input.blob().map(|_| building),
            _ => Ok(Building { floors: Some(self.bakes.load(input, records)?), ..building }),
        }
    }
}

impl std::fmt::Debug for Geometries {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Geometries").field("count", &self.solids.len()).finish_non_exhaustive()
    }
}
