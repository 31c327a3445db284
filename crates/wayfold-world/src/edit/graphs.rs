//! Edits of graphs and links.

use std::sync::Arc;

use wayfold_core::internal::check;
use wayfold_core::{Bounds, EdgeList, Graph, GraphId, InvalidValue, LinkId};
use wayfold_link::{AttachedLink, Link, LinkEnd};
use wayfold_navmesh::Floors;

use super::SnapshotEdit;
use crate::BuildError;
use crate::draft::Attacher;
use crate::structure::{NewStructure, Structure};
use crate::topology::{Graphs, StoredGraph, checked_edges};

impl SnapshotEdit {
    /// Adds a link, whose ends attach now.
    pub fn add_link(&mut self, link: Link) -> Result<LinkId, BuildError> {
        self.finish_waypoint_edits()?;
        Ok(self.draft.add_link(self.attach(link)?, true))
    }

    /// Adds a building, a level or a road.
    pub fn add_structure(&mut self, new: NewStructure) -> Result<GraphId, BuildError> {
        let (id, edges) = (self.id_for(&new.name)?, self.checked(&new.name, new.building.graph())?);
        let structure = Structure::new(id, new)?;
        let fits = structure.building.floors().map_or(Ok(()), |floors| {
            self.before
                .profiles
                .named
                .iter()
                .try_for_each(|(_, layer)| Floors::check_profile(&layer.profile))?;
            self.check_growth(floors.bounds())
        });
        fits.map_err(|error| error.of(format_args!("graph {:?}", structure.name)))?;
        self.draft.stand(structure, edges)?;
        self.draft.add_links_of(id);
        Ok(id)
    }

    /// Removes a link, and says whether it was there.
    pub fn remove_link(&mut self, id: LinkId) -> bool {
        self.draft.remove_link(id)
    }

    /// Adds a graph of any type.
    pub fn add_graph(
        &mut self,
        name: impl Into<String>,
        graph: impl Graph + Send + Sync + 'static,
    ) -> Result<GraphId, BuildError> {
        let name = name.into();
        let (id, edges) = (self.id_for(&name)?, self.checked(&name, &graph)?);
        self.draft.set_graph(StoredGraph { id, name, graph: Arc::new(graph), solid: None }, edges);
        Ok(id)
    }

    /// Puts another graph in the place of one from [`Self::add_graph`].
    pub fn replace_graph(
        &mut self,
        id: GraphId,
        graph: impl Graph + Send + Sync + 'static,
    ) -> Result<(), BuildError> {
        let stored = self.stored(id)?.clone();
        let is_plain = self.is_plain(&stored);
        let name = format_args!("graph {:?}", stored.name);
        check::that(is_plain, name, "a structure", "one from `add_graph`")?;
        let edges = self.checked(&stored.name, &graph)?;
        self.finish_waypoint_edits()?;
        self.draft.set_graph(StoredGraph { graph: Arc::new(graph), ..stored }, edges);
        Ok(())
    }

    /// Removes a graph other than the terrain, and says whether it was there.
    pub fn remove_graph(&mut self, id: GraphId) -> bool {
        self.waypoint_edits.remove(&id);
        self.draft.remove_graph(id)
    }

    /// Whether a graph is from `add_graph`.
    pub(super) fn is_plain(&self, stored: &StoredGraph) -> bool {
        self.draft.topology.structures.get(stored.id).is_none()
    }

    /// The id that a new graph will get, if its name is free.
    pub(super) fn id_for(&self, name: &str) -> Result<GraphId, BuildError> {
        let graphs = &self.draft.topology.graphs;
        if name == Graphs::TERRAIN_NAME || graphs.id_of(name).is_some() {
            return Err(BuildError::NameTaken { what: "graph", name: name.to_owned() });
        }
        Ok(graphs.next_id())
    }

    pub(super) fn stored(&self, id: GraphId) -> Result<&StoredGraph, BuildError> {
        let stored = self.draft.topology.graphs.get(id);
        stored.ok_or_else(|| BuildError::Missing { what: "such graph".to_owned() })
    }

    /// A graph's edges.
    pub(super) fn checked(&self, name: &str, graph: &impl Graph) -> Result<EdgeList, BuildError> {
        let checked = checked_edges(graph)
            .and_then(|edges| self.check_growth(graph.bounds()).map(|()| edges));
        Ok(checked.map_err(|error| error.of(format_args!("graph {name:?}")))?)
    }

    /// The world's integer costs were chosen when it was built, so it cannot grow without end.
    pub(super) fn check_growth(&self, bounds: Bounds) -> Result<(), InvalidValue> {
        let across = self.draft.topology.graphs.bounds().union(bounds).size().length();
        let most = 0.5 * self.draft.topology.scale.max_cost();
        let expected = format_args!("at most {most:.0} m, half of the world's max_cost");
        check::that(f64::from(across) <= most, "the world's diagonal", across, expected)
    }

    /// Finds the nodes of a link's ends in the world as the batch has left it so far.
    pub(super) fn attach(&self, link: Link) -> Result<AttachedLink, BuildError> {
        let (topology, layer) = (&self.draft.topology, self.before.profiles.default_layer());
        let grid = layer.grid().zip(topology.graphs.terrain()).map(|(grid, terrain)| {
            let margin = topology.graphs.snap_distance()
                + terrain.max_clearance()
                + terrain.cell_size().max_element();
            let points = [link.from, link.to].into_iter().filter_map(|end| match end {
                LinkEnd::Near(point) | LinkEnd::On(_, point) => {
                    Some(point).filter(|point| point.is_finite())
                }
                _ => None,
            });
            let columns = points
                .map(|point| Bounds::around([-1e9, 1e9].map(|y| point.with_y(y))).grown(margin));
            let (mut bare, mut obstacles) = (terrain.clone(), topology.obstacles.clone());
            for (id, _) in columns.flat_map(|around| topology.obstacles.near(around)) {
                obstacles.remove(id, Some(&mut bare));
            }
            grid.updated(&bare)
        });
        let attacher = Attacher { topology, grid: grid.as_ref(), profile: &layer.profile };
        attacher.attach(topology.links.all.next_key(), topology.links_added, link)
    }
}
