//! Putting structures in a draft, and taking them out.

use std::sync::Arc;

use hashbrown::HashMap;
use wayfold_core::internal::LeanSort;
use wayfold_core::{Bounds, EdgeList, GraphId, InvalidValue};
use wayfold_link::{AttachedLink, Gates};
use wayfold_terrain::Terrain;

use super::Draft;
use crate::structure::Structure;
use crate::topology::{AnyGraph, GraphSolid, StoredGraph};

impl Structure {
    /// Its graph as a world keeps it, with any `streamed` waypoints in place of its own. Gates of its doors that are missing
    /// are added.
    pub(crate) fn stored_graph(
        &self,
        streamed: Option<Arc<dyn AnyGraph>>,
        terrain: Option<&Terrain>,
        gates: &mut Gates,
    ) -> StoredGraph {
        let graph = streamed.unwrap_or_else(|| Arc::new(self.building.graph().clone()));
        let solid = self.faces.clone().map(|faces| {
            let gates = faces.gate_names().iter().map(|name| gates.id_or_add(name)).collect();
            Arc::new(GraphSolid::new(
                faces,
                GraphSolid::role_of(&self.building, graph.node_count(), terrain),
                gates,
            ))
        });
        StoredGraph { id: self.id, name: self.name.clone(), graph, solid }
    }
}

impl Draft {
    /// Adds a structure without its links. An error changes nothing.
    pub(crate) fn stand(
        &mut self,
        mut structure: Structure,
        edges: EdgeList,
    ) -> Result<(), InvalidValue> {
        self.terrain_mut().map(|terrain| structure.stand_on(terrain)).transpose()?;
        let stored = structure.stored_graph(None, self.topology.graphs.terrain(), &mut self.gates);
        self.topology.structures.set(structure);
        self.set_graph(stored, edges);
        Ok(())
    }

    /// Adds the links that come with a structure.
    pub(crate) fn add_links_of(&mut self, id: GraphId) {
        let Some(structure) = self.topology.structures.get(id).cloned() else { return };
        structure.inner_links().into_iter().for_each(|link| _ = self.add_link(link, false));
        self.join(id);
    }

    /// Gives a structure the joins that its waypoints call for. Those that it has already keep their ids.
    pub(crate) fn join(&mut self, id: GraphId) {
        let Some(structure) = self.topology.structures.get(id).cloned() else { return };
        let ground = self.topology.graphs.terrain.as_ref().map_or(id, |(terrain, _)| *terrain);
        let (all, mut spare) = (&self.topology.links.all, HashMap::<_, Vec<_>>::new());
        for link in self.links_at(id).into_iter().filter(|&link| all[link].is_join()) {
            spare.entry(all[link].attached.from.node).or_default().push(link);
        }
        let mut wanted = structure.joins(ground);
        wanted.retain(|link: &AttachedLink| {
            let known = spare.get_mut(&link.from.node);
            known
                .and_then(|ids| {
                    Some(ids.remove(ids.iter().position(|&id| all[id].attached == *link)?))
                })
                .is_none()
        });
        let mut spare: Vec<_> = spare.into_values().flatten().collect();
        spare.lean_sort_unstable();
        spare.into_iter().for_each(|link| _ = self.remove_link(link));
        wanted.into_iter().for_each(|link| _ = self.add_link(link, false));
    }

    /// Opens the cells under a graph that is being removed, if it is a structure.
    pub(super) fn remove_structure(&mut self, id: GraphId) {
        let Some(structure) = self.topology.structures.remove(id) else { return };
        self.change.lowers |= structure.faces.is_some();
        structure
            .footprint
            .zip(self.terrain_mut())
            .and_then(|(footprint, terrain)| terrain.remove_occluder(footprint));
    }

    /// Finds out again what the faces of the structures in some bounds are to an agent.
    pub(crate) fn recast_solids(&mut self, bounds: Bounds) {
        let (graphs, structures) = (&self.topology.graphs, &self.topology.structures);
        let recast = graphs.stored_in(bounds).filter_map(|(_, stored)| {
            let (solid, building) =
                (stored.solid.as_deref()?, &structures.get(stored.id)?.building);
            let role = GraphSolid::role_of(building, stored.graph.node_count(), graphs.terrain());
            let mut solid = (solid.role != role).then(|| solid.clone())?;
            solid.role = role;
            Some(StoredGraph { solid: Some(Arc::new(solid)), ..stored.clone() })
        });
        for stored in recast.collect::<Vec<_>>() {
            self.touch(stored.bounds());
            self.topology.graphs.set(stored);
        }
    }
}
