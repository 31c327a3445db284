//! Collecting the parts of a world, and baking them.

mod bake;
mod layers;

use std::sync::Arc;

use wayfold_core::internal::{ChunkMap, check};
use wayfold_core::{AreaId, EdgeList, Graph, GraphId, LinkId, Profile};
use wayfold_link::{Gate, Link};

use wayfold_terrain::Terrain;

use crate::BuildError;
use crate::snapshot::Profiles;
use crate::structure::{NewStructure, Structure};
use crate::topology::{Graphs, StoredGraph, Tuning, checked_edges};

/// The parts of a world that is yet to be baked.
#[derive(Clone, Debug)]
pub struct Blueprint {
    /// The first is the terrain's, as in [`Graphs`].
    graph_ids: ChunkMap<GraphId, ()>,
    graph_names: hashbrown::HashMap<String, GraphId>,
    terrain: Option<(GraphId, Terrain)>,
    others: Vec<(Other, EdgeList)>,
    areas: Vec<(String, f64)>,
    profiles: Vec<(String, Profile)>,
    /// The links, which are attached when it is baked.
    pub links: ChunkMap<LinkId, Link>,
    /// Whether a link that attaches to nothing is left out, and does not fail the bake.
    pub is_lenient: bool,
    /// How gates start out. Of several with one name, the last counts.
    pub gates: Vec<(String, Gate)>,
    /// What is chosen about its hierarchies.
    pub tuning: Tuning,
    /// Whether the named profiles get levels.
    pub has_levels: bool,
    /// The dearest route that must be countable, unless that is the default.
    pub max_cost: Option<f64>,
}

impl Default for Blueprint {
    /// With plain ground as its only area, and the default profile.
    fn default() -> Self {
        let mut graph_ids = ChunkMap::default();
        graph_ids.insert(());
        Self {
            graph_ids,
            graph_names: hashbrown::HashMap::new(),
            terrain: None,
            others: Vec::new(),

            areas: vec![("ground".to_owned(), 1.0)],
            profiles: vec![(Profiles::DEFAULT_NAME.to_owned(), Profile::default())],
            links: ChunkMap::default(),
            is_lenient: false,
            gates: Vec::new(),
            tuning: Tuning::default(),
            has_levels: false,
            max_cost: None,
        }
    }
}

impl Blueprint {
    /// Sets the terrain, or replaces it. Its name is `"terrain"`.
    pub fn set_terrain(&mut self, terrain: Terrain) -> GraphId {
        let id = self.graph_ids.at(Graphs::TERRAIN).map(|(id, _)| id).unwrap_or_default();
        self.graph_names.insert(Graphs::TERRAIN_NAME.to_owned(), id);
        self.terrain = Some((id, terrain));
        id
    }

    /// The terrain, if it has been set.
    pub fn terrain(&self) -> Option<&Terrain> {
        self.terrain.as_ref().map(|(_, terrain)| terrain)
    }

    /// Adds a graph of any type, and copies its edges.
    pub fn add_graph(
        &mut self,
        name: String,
        graph: impl Graph + Send + Sync + 'static,
    ) -> Result<GraphId, BuildError> {
        let edges = edges_of(&name, &graph)?;
        let id = self.new_id(&name)?;
        self.others.push((
            Other::Plain(StoredGraph { id, name, graph: Arc::new(graph), solid: None }),
            edges,
        ));
        Ok(id)
    }

    /// Adds a building, a level or a road.
    pub fn add_structure(&mut self, new: NewStructure) -> Result<GraphId, BuildError> {
        let edges = edges_of(&new.name, new.building.graph())?;
        let structure = Structure::new(self.graph_ids.next_key(), new)?;
        let id = self.new_id(&structure.name)?;
        self.others.push((Other::Structure(Box::new(structure)), edges));
        Ok(id)
    }

    /// The graph of this name.
    pub fn graph_id(&self, name: &str) -> Option<GraphId> {
        self.graph_names.get(name).copied()
    }

    /// Names a kind of ground, with what a metre of it costs.
    pub fn add_area(&mut self, name: String, cost: f64) -> Result<AreaId, BuildError> {
        if self.areas.iter().any(|area| area.0 == name) {
            return Err(BuildError::NameTaken { what: "area", name });
        }
        check::positive(format_args!("the cost of area {name:?}"), cost)?;
        let count = self.areas.len();
        check::that(count <= 255, "the number of areas", count, "at most 255")?;
        self.areas.push((name, cost));
        Ok(AreaId(count as u8))
    }

    /// Names a profile, or replaces the one of that name.
    pub fn set_profile(&mut self, name: String, profile: Profile) {
        match self.profiles.iter_mut().find(|named| named.0 == name) {
            Some(named) => named.1 = profile,
            None => self.profiles.push((name, profile)),
        }
    }

    /// The id of a new graph, if its name is free.
    fn new_id(&mut self, name: &str) -> Result<GraphId, BuildError> {
        if name == Graphs::TERRAIN_NAME || self.graph_names.contains_key(name) {
            return Err(BuildError::NameTaken { what: "graph", name: name.to_owned() });
        }
        let id = self.graph_ids.insert(());
        self.graph_names.insert(name.to_owned(), id);
        Ok(id)
    }
}

/// A graph other than the terrain.
#[derive(Clone, Debug)]
enum Other {
    Plain(StoredGraph),
    Structure(Box<Structure>),
}

fn edges_of(name: &str, graph: &impl Graph) -> Result<EdgeList, wayfold_core::InvalidValue> {
    checked_edges(graph).map_err(|error| error.of(format_args!("graph {name:?}")))
}
