//! Graphs and buildings as bytes. Geometry has records of its own, which placed copies share.

use std::sync::Arc;

use glam::Vec3;
use hashbrown::HashMap;
use twox_hash::XxHash3_128;
use wayfold_core::internal::bytes::{Reader, Records, Tag, Writer};
use wayfold_core::internal::{check, store_fields};
use wayfold_core::{EdgeList, Graph, InvalidValue, NodeId, Placement};
use wayfold_solid::Mesh;
use wayfold_solid::internal::{Solids, geometry_of, solids_of};

use crate::door::{MAX_SIZE, Panel};
use crate::edge::check_node;
use crate::graph::Setting;
use crate::{Building, Connection, Entrance, WaypointGraph};

store_fields!(nested Connection { kind, from, to, one_way, limits, name, cost });
store_fields!(nested Entrance { node, rim, outward, limits, door });
store_fields!(Panel { ends, height, thickness }, |panel: &Panel| {
    panel.ends.iter().try_for_each(|&end| check::point("the end of a door", end))?;
    let size = Vec3::new(panel.ends[0].distance(panel.ends[1]), panel.height, panel.thickness);
    let holds = size.cmpge(Vec3::ZERO).all() && size.cmple(Vec3::splat(2.0 * MAX_SIZE)).all();
    check::that(holds, "the size of a door", size, "one that a door can have")
});

/// The geometry that has been written or read so far. Its key is a hash of its bytes.
#[derive(Default)]
pub struct Geometries {
    /// By address, which is safe while `solids` keeps each alive.
    keys: HashMap<usize, u64>,
    solids: HashMap<u64, Vec<Arc<Solids>>>,
}

impl Geometries {
    /// The section that holds it.
    pub const TAG: Tag = *b"GEOM";

    fn store(&mut self, solids: &Arc<Solids>, records: &mut Records<'_>) -> u64 {
        *self.keys.entry(Arc::as_ptr(solids).addr()).or_insert_with(|| {
            let bytes =
                Writer::collect(|out| _ = out.list(&solids.boxes).list(solids.mesh_triangles()));
            let key = XxHash3_128::oneshot(&bytes) as u64;
            records.set(Self::TAG, key, bytes);
            self.solids.entry(key).or_default().push(Arc::clone(solids));
            key
        })
    }

    fn load(&mut self, key: u64, records: &Records<'_>) -> Result<Arc<Solids>, InvalidValue> {
        let known = self.solids.entry(key).or_default();
        if known.is_empty() {
            known.push(Arc::new(records.read(Self::TAG, key, |input| {
                let (boxes, triangles): (_, Vec<[Vec3; 3]>) = input.get()?;
                let corners = (0..triangles.len() as u32).map(|at| [0, 1, 2].map(|to| 3 * at + to));
                Solids::new(boxes, [Mesh::new(triangles.into_flattened(), corners.collect())?])
            })?));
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
        let Setting { geometry, doors, on_open_ground } = &graph.setting;
        let geometry =
            geometry.as_ref().map(|it| (self.store(solids_of(it), records), it.placement()));
        out.nested(|out| {
            out.put(graph.edge_list()).put(&graph.removed).put(&graph.regions);
            out.list(graph.gate_names()).put(&geometry).put(doors).put(on_open_ground);
        });
    }

    /// Reads a graph, whose geometry is among `records`.
    pub fn load_graph(
        &mut self,
        input: &mut Reader<'_>,
        records: &Records<'_>,
    ) -> Result<WaypointGraph, InvalidValue> {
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
            let setting = Setting { geometry, doors: input.get()?, on_open_ground: input.get()? };
            Ok(WaypointGraph::new(edges, removed, regions, gate_names, setting))
        })
    }

    /// As [`Self::store_graph`], for a building.
    pub fn store_building(
        &mut self,
        building: &Building,
        out: &mut Writer,
        records: &mut Records<'_>,
    ) {
        self.store_graph(&building.graph, out, records);
        out.put(&building.connections).put(&building.entrances).put(&building.is_generated);
    }

    /// As [`Self::load_graph`], for a building.
    pub fn load_building(
        &mut self,
        input: &mut Reader<'_>,
        records: &Records<'_>,
    ) -> Result<Building, InvalidValue> {
        let building = Building::from(self.load_graph(input, records)?);
        let (connections, entrances, is_generated): (Vec<_>, Vec<_>, _) = input.get()?;
        let building = connections.into_iter().try_fold(building, Building::with_connection)?;
        entrances
            .into_iter()
            .try_fold(Building { is_generated, ..building }, Building::with_entrance)
    }
}

impl std::fmt::Debug for Geometries {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Geometries").field("count", &self.solids.len()).finish_non_exhaustive()
    }
}
