//! Collecting the parts of a world.

mod attach;
mod bake;
pub(crate) mod layers;
mod structures;

pub(crate) use attach::{attach, link_name};

use std::sync::Arc;

use wayfold_core::Kernels;
use wayfold_core::internal::{ChunkMap, check};
use wayfold_core::{AreaId, EdgeList, Graph, GraphId, InvalidValue, LinkId, Profile};
use wayfold_link::{Gate, Link};
use wayfold_terrain::Terrain;
use wayfold_terrain::internal::Tiles;

use crate::graphs::{Cover, Graphs, Member};
use crate::structure::Structure;
use crate::world::{Profiles, Tuning};
use crate::{Accuracy, BuildError};

/// Collects the parts of a [`World`](crate::World).
///
/// ```
/// use wayfold_query::core::LinkKind;
/// use wayfold_query::link::{Gate, Link};
/// use wayfold_query::terrain::{Heightfield, Terrain};
/// use wayfold_query::waypoint::WaypointGraph;
/// use wayfold_query::{Agent, Request, World};
///
/// let loft = WaypointGraph::builder().waypoints([[8.0, 3.0, 8.0], [12.0, 3.0, 8.0]]).edge((0, 1));
/// let mut builder = World::builder();
/// builder.set_terrain(Terrain::new(Heightfield::flat(32, 32)?));
/// builder.add_graph("loft", loft.build()?)?;
/// builder.add_link(Link::new(LinkKind::Ladder, [8.0, 0.0, 8.0], [8.0, 3.0, 8.0]).with_gate("hatch"));
/// builder.set_gate("hatch", Gate::SHUT.with_key("brass"));
/// let world = builder.build()?;
///
/// let request = Request::new([0.0, 8.0], [12.0, 3.0, 8.0]);
/// assert!(world.route(&request)?.route().is_none());
/// let route = world.route(&request.with_agent(Agent::new().with_key("brass")))?.into_route()?;
/// assert_eq!(route.cost(), 15.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct WorldBuilder {
    /// The first is the terrain's, as in [`Graphs`].
    graph_ids: ChunkMap<GraphId, ()>,
    graph_names: hashbrown::HashMap<String, GraphId>,
    terrain: Option<(GraphId, Terrain)>,
    members: Vec<(Member, EdgeList)>,
    structures: Vec<Structure>,
    door_gates: Vec<String>,
    links: ChunkMap<LinkId, Link>,
    is_lenient: bool,
    gates: Vec<(String, Gate)>,
    areas: Vec<(String, f64)>,
    profiles: Vec<(String, Profile)>,
    tuning: Tuning,
    max_cost: Option<f64>,
}

impl WorldBuilder {
    pub(crate) fn new() -> Self {
        let mut graph_ids = ChunkMap::default();
        graph_ids.insert(());
        Self {
            graph_ids,
            graph_names: hashbrown::HashMap::new(),
            terrain: None,
            members: Vec::new(),
            structures: Vec::new(),
            door_gates: Vec::new(),
            links: ChunkMap::default(),
            is_lenient: false,
            gates: Vec::new(),
            areas: vec![("ground".to_owned(), 1.0)],
            profiles: vec![(Profiles::DEFAULT_NAME.to_owned(), Profile::default())],
            tuning: Tuning::default(),
            max_cost: None,
        }
    }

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

    /// Adds a graph of any kind: waypoints, roads, or a type of your own. It takes part in
    /// snapping, regions and routes. Its edges are read once, now, and are taken to be for any
    /// agent: each profile's limits, area costs and climb cost are applied to them.
    pub fn add_graph(
        &mut self,
        name: impl Into<String>,
        graph: impl Graph + Send + Sync + 'static,
    ) -> Result<GraphId, BuildError> {
        let name = name.into();
        if name == Graphs::TERRAIN_NAME || self.graph_names.contains_key(&name) {
            return Err(BuildError::NameTaken { what: "graph", name });
        }
        let edges =
            checked_edges(&graph).map_err(|error| error.of(format_args!("graph {name:?}")))?;
        let id = self.graph_ids.insert(());
        self.graph_names.insert(name.clone(), id);
        let member = Member { id, name, graph: Arc::new(graph), cover: Cover::Nodes };
        self.members.push((member, edges));
        Ok(id)
    }

    /// The graph of this name.
    pub fn graph_id(&self, name: &str) -> Option<GraphId> {
        self.graph_names.get(name).copied()
    }

    /// Adds a link. [`Self::build`] attaches each end to the nearest node that the default profile
    /// can walk to within the snap distance, or says that there is none.
    pub fn add_link(&mut self, link: Link) -> LinkId {
        self.links.insert(link)
    }

    /// Says whether a link that attaches to nothing is left out, for
    /// [`World::check`](crate::World::check) to list. By default it fails the build.
    pub fn set_lenient(&mut self, is_lenient: bool) {
        self.is_lenient = is_lenient;
    }

    /// Says how a gate starts out. One that links or edges only name is open, and has no key.
    pub fn set_gate(&mut self, name: impl Into<String>, gate: Gate) {
        self.gates.push((name.into(), gate));
    }

    /// Names a kind of ground, and says what a metre of it costs unless a profile says otherwise.
    /// Plain ground costs 1. There may be 255 areas, and their ids count up from 1.
    pub fn add_area(&mut self, name: impl Into<String>, cost: f64) -> Result<AreaId, BuildError> {
        let name = name.into();
        if self.areas.iter().any(|area| area.0 == name) {
            return Err(BuildError::NameTaken { what: "area", name });
        }
        check::positive(format_args!("the cost of area {name:?}"), cost)?;
        let count = self.areas.len();
        check::that(count <= 255, "the number of areas", count, "at most 255")?;
        self.areas.push((name, cost));
        Ok(AreaId(count as u8))
    }

    /// Names a profile, or replaces the one of that name. A named profile is baked with the world,
    /// and has landmarks of its own. Requests that name none get `"default"`.
    pub fn set_profile(&mut self, name: impl Into<String>, profile: Profile) {
        let name = name.into();
        match self.profiles.iter_mut().find(|named| named.0 == name) {
            Some(named) => named.1 = profile,
            None => self.profiles.push((name, profile)),
        }
    }

    /// Chooses between the best routes, which is the default, and a world that takes far less memory.
    pub fn set_accuracy(&mut self, accuracy: Accuracy) {
        self.tuning.accuracy = accuracy;
    }

    /// Sets the steps along the side of a terrain region, from 2 to 32. The default, 16 or in a
    /// compact world 32, fills the vector lanes exactly. In an exact world it changes speed and
    /// memory, never a cost.
    pub fn set_tile(&mut self, steps: u32) {
        self.tuning.tile = Some(steps);
    }

    /// Builds each region's table only when a search needs it, and keeps at most this many bytes
    /// of them, for all profiles and snapshots together. No answer changes.
    ///
    /// Landmarks are still measured, which reads every table. With [none](Self::set_landmarks) the
    /// world is ready at once.
    pub fn set_table_cap(&mut self, bytes: usize) {
        self.tuning.table_cap = Some(bytes);
    }

    /// About how many bytes the terrain's tables would take for one profile, if no two tiles were
    /// alike. Ask this before building a huge world.
    pub fn table_bytes(&self) -> usize {
        let Tuning { accuracy, table_cap, .. } = self.tuning;
        let bytes = |terrain| Tiles::table_bytes(terrain, self.tuning.tile(), accuracy.spacing());
        self.terrain().map_or(0, bytes).min(table_cap.unwrap_or(usize::MAX))
    }

    /// Sets how many landmarks each named profile has, up to 64. More make long routes quicker,
    /// and take a little more time and memory to bake.
    pub fn set_landmarks(&mut self, count: usize) {
        self.tuning.landmarks = count;
    }

    /// Sets the dearest route that must be countable. By default it is 256 times the world's
    /// diagonal. A higher one makes the integer costs coarser.
    pub fn set_max_cost(&mut self, max_cost: f64) {
        self.max_cost = Some(max_cost);
    }

    /// Chooses between the vector kernels and their scalar twins, which give the same answers.
    pub fn set_kernels(&mut self, kernels: Kernels) {
        self.tuning.kernels = kernels;
    }
}

pub(crate) fn checked_edges(graph: &impl Graph) -> Result<EdgeList, InvalidValue> {
    let (edges, gates) = (EdgeList::copy_of(graph)?, graph.gate_names().len());
    for (from, edge) in edges.edges() {
        let name = format_args!("the gate of the edge from {from} to {}", edge.node);
        let expected = format_args!("below {gates}, the number of gate names");
        edge.gate.map_or(Ok(()), |gate| check::that(gate.index() < gates, name, gate, expected))?;
    }
    let bounds = graph.bounds();
    if edges.node_count() > 0 {
        check::point("the least corner", bounds.min)?;
        check::point("the greatest corner", bounds.max)?;
    }
    Ok(edges)
}
