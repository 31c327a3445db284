//! What stays in memory of streamed graphs and buildings, as bytes.

use std::sync::Arc;

use hashbrown::HashMap;
use wayfold_core::internal::bytes::{Reader, Records, Writer};
use wayfold_core::internal::paged::{PARCELS, Pages};
use wayfold_core::{EdgeList, Graph, InvalidValue};
use wayfold_navmesh::Floors;
use wayfold_navmesh::internal::ResidentBakes;
use wayfold_solid::Geometry;
use wayfold_solid::internal::solids_of;

use crate::graph::{Setting, StreamedGeometry};
use crate::{Building, WaypointGraph};

/// Writes or reads graphs one after another, which share their parcels.
#[derive(Debug, Default)]
pub struct ResidentGraphs {
    /// The key of each geometry's parcel, by address, which is safe while each is kept alive here.
    keys: HashMap<usize, (Geometry, u64)>,
    bakes: ResidentBakes,
}

impl ResidentGraphs {
    /// Writes all of a graph but its waypoints and edges, and adds the parcel of its geometry to `records`.
    pub fn store_graph(
        &mut self,
        graph: &WaypointGraph,
        out: &mut Writer,
        records: &mut Records<'_>,
    ) {
        let geometry = graph.geometry().map(|geometry| {
            let solids = solids_of(geometry);
            let add = || (geometry.clone(), records.push(PARCELS, |out| _ = out.put(&**solids)));
            let key = self.keys.entry(Arc::as_ptr(solids).addr()).or_insert_with(add).1;
            (key, geometry.placement(), geometry.bounds())
        });
        out.put(&graph.removed).put(&graph.regions).list(graph.gate_names());
        out.put(&geometry).put(&graph.setting.on_open_ground);
    }

    /// Reads that, as a graph that has no waypoints [until it is given them](crate::internal::with_edges).
    pub fn load_graph(
        input: &mut Reader<'_>,
        pages: &Pages,
    ) -> Result<WaypointGraph, InvalidValue> {
        let (removed, regions, gate_names) = input.get()?;
        let (geometry, on_open_ground): (Option<_>, _) = input.get()?;
        let streamed = geometry.map(|it| Arc::new(StreamedGeometry::new(pages, it)));
        let setting = Setting { geometry: None, streamed, on_open_ground };
        Ok(WaypointGraph::new(
            EdgeList::new(Vec::new(), [])?,
            removed,
            regions,
            gate_names,
            setting,
        ))
    }

    /// Writes all of a building but its graph, and adds the parcels of its faces to `records`. Those are its floors', or
    /// else the `walls` that a world has made of its geometry.
    pub fn store_building(
        &mut self,
        building: &Building,
        walls: Option<&Floors>,
        out: &mut Writer,
        records: &mut Records<'_>,
    ) {
        let faces = building.floors().or(walls);
        out.put(&building.connections).put(&building.entrances);
        out.put(&building.floors.is_some()).put(&faces.is_some());
        faces.into_iter().for_each(|faces| self.bakes.store(faces, out, records));
    }

    /// Reads that, as a building with this graph, and its faces.
    pub fn load_building(
        &mut self,
        graph: WaypointGraph,
        input: &mut Reader<'_>,
        pages: &Pages,
    ) -> Result<(Building, Option<Floors>), InvalidValue> {
        let (connections, entrances, has_floors, has_faces): (_, _, bool, bool) = input.get()?;
        let faces = has_faces.then(|| self.bakes.load(input, pages)).transpose()?;
        let floors = faces.clone().filter(|_| has_floors);
        Ok((Building { connections, entrances, floors, ..graph.into() }, faces))
    }
}
