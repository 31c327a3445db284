//! An edit that takes a graph from a saved state.

use wayfold_core::internal::bytes::{Reader, Records};
use wayfold_core::{AreaId, InvalidValue};
use wayfold_waypoint::WaypointGraph;

use super::SnapshotEdit;
use crate::BuildError;
use crate::store::{GraphCodec, GraphTypes, Loaded, LoadedGraph};
use crate::structure::{NewStructure, Structure};
use crate::topology::StoredGraph;

impl SnapshotEdit {
    /// Adds the graph that [`store_graph`](crate::Snapshot::store_graph) wrote. With `replaces`
    /// it is an edited copy of the graph of its name, and takes that one's place. `areas` are the names that
    /// the areas had then, by id.
    pub fn set_stored_graph(
        &mut self,
        bytes: &[u8],
        replaces: bool,
        areas: &[String],
        types: &dyn GraphTypes,
        records: &Records<'_>,
    ) -> Result<(), BuildError> {
        let known = self.draft.topology.areas();
        let id_of = |name: &String| {
            let id = known.iter().position(|area| area.0 == *name).map(|id| AreaId(id as u8));
            id.ok_or_else(|| {
                InvalidValue::new("an area", format_args!("{name:?}"), "one of the bake's")
            })
        };
        let load = |input: &mut Reader<'_>| {
            input.areas = Some(areas.iter().map(id_of).collect());
            let mut codec =
                if replaces { GraphCodec::without_floors(types) } else { GraphCodec::new(types) };
            codec.load(Default::default(), input, records)
        };
        let old = |edit: &Self, name: &str| {
            let id = edit.draft.topology.graphs.id_of(name).unwrap_or_default();
            edit.stored(id).cloned()
        };
        let other = || InvalidValue::new("the kind of the graph", "another", "the same").into();
        match Reader::whole(bytes, load)? {
            Loaded::Structure(it) if !replaces => {
                let Structure { name, building, cuts, .. } = *it;
                self.add_structure(NewStructure { name, building, cuts }).map(drop)
            }
            Loaded::Structure(it) => {
                let old = old(self, &it.name)?;
                self.draft.topology.structures.get(old.id).ok_or_else(other)?;
                self.set_waypoints(old, it.building.graph().clone(), it.cuts)
            }
            Loaded::Plain(name, LoadedGraph { graph, edges }) => {
                let id = if replaces { old(self, &name)?.id } else { self.id_for(&name)? };
                if replaces && !self.is_plain(self.stored(id)?) {
                    return Err(other());
                }
                let stored = StoredGraph { id, name, graph, solid: None };
                match stored.downcast::<WaypointGraph>().cloned() {
                    Some(graph) => self.set_waypoints(stored, graph, None),
                    None => {
                        self.check_growth(stored.graph.bounds())?;
                        self.draft.set_graph(stored, edges);
                        Ok(())
                    }
                }
            }
            Loaded::Alleys(..) | Loaded::Streamed(_) => Err(other()),
        }
    }
}
