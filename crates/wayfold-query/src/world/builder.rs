//! Collecting the parts of a world.

use std::ops::ControlFlow;

use wayfold_core::internal::Reporter;
use wayfold_core::{AreaId, Graph, GraphId, Kernels, LinkId, Placement, Profile, Progress};
use wayfold_link::{Gate, Link};
use wayfold_terrain::Terrain;
use wayfold_waypoint::{Building, WaypointGraph};
use wayfold_world::navmesh::Floors;
use wayfold_world::{Blueprint, NewStructure};

use super::World;
use crate::{Accuracy, BuildError};

/// Collects the parts of a [`World`].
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
pub struct WorldBuilder(pub(crate) Blueprint);

impl WorldBuilder {
    /// Sets the terrain, or replaces it. Its name is `"terrain"`.
    pub fn set_terrain(&mut self, terrain: Terrain) -> GraphId {
        self.0.set_terrain(terrain)
    }

    /// The terrain, if it has been set.
    pub fn terrain(&self) -> Option<&Terrain> {
        self.0.terrain()
    }

    /// Adds a graph of any kind: waypoints, roads, or a type of your own. It takes part in
    /// snapping, regions and routes. Its edges are read once, now, and are taken to be for any
    /// agent: each profile's limits, area costs and climb cost are applied to them.
    pub fn add_graph(
        &mut self,
        name: impl Into<String>,
        graph: impl Graph + Send + Sync + 'static,
    ) -> Result<GraphId, BuildError> {
        self.0.add_graph(name.into(), graph)
    }

    /// Adds the floors of a level. Each profile gets its own navmesh of them, which obstacles carve.
    /// Each door becomes a link, with the gate of its name. They join the terrain and all other floors
    /// wherever they meet those within a step.
    ///
    /// ```
    /// use wayfold_query::core::OrientedBox;
    /// use wayfold_query::navmesh::{Floors, Geometry};
    /// use wayfold_query::{Request, World};
    ///
    /// let hall = Geometry::new([OrientedBox::new([0.0, -0.1, 0.0], [8.0, 0.2, 8.0])], [])?;
    /// let mut builder = World::builder();
    /// builder.add_floors("hall", Floors::bake(&hall)?)?;
    /// let request = Request::new([-3.0, 0.0, 1.0], [3.0, 0.0, 1.0]);
    /// assert_eq!(builder.build()?.route(&request)?.into_route()?.length(), 6.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn add_floors(
        &mut self,
        name: impl Into<String>,
        floors: Floors,
    ) -> Result<GraphId, BuildError> {
        self.add_structure(name, floors)
    }

    /// Places a copy of a building, which is not baked again. Its gates, connections and doors are
    /// named for this copy: `front` of `inn_12` is `inn_12/front`. In all else this is
    /// [`Self::add_structure`].
    ///
    /// ```
    /// use wayfold_query::core::{OrientedBox, Placement};
    /// use wayfold_query::terrain::{Heightfield, Terrain};
    /// use wayfold_query::waypoint::{Building, Geometry, WaypointGraph};
    /// use wayfold_query::{Request, World};
    ///
    /// let stone = Geometry::new([OrientedBox::new([0.0, 1.5, 0.0], [1.0, 3.0, 10.0])], [])?;
    /// let wall = Building::from(WaypointGraph::builder().geometry(stone).build()?);
    ///
    /// let mut builder = World::builder();
    /// builder.set_terrain(Terrain::new(Heightfield::flat(32, 32)?));
    /// builder.place("west", &wall, Placement::at([10.0, 0.0, 16.0]))?;
    /// builder.place("east", &wall, Placement::at([20.0, 0.0, 16.0]).with_yaw(30.0))?;
    ///
    /// let answer = builder.build()?.route(&Request::new([2.0, 16.0], [30.0, 16.0]))?;
    /// assert!(answer.into_route()?.cost() > 28.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn place(
        &mut self,
        name: impl Into<String>,
        building: &Building,
        placement: Placement,
    ) -> Result<GraphId, BuildError> {
        self.0.add_structure(NewStructure::placed(name.into(), building, placement)?)
    }

    /// Adds a building, or a waypoint graph, where it stands and with the names that it has. Its
    /// connections become links.
    ///
    /// Its geometry and its doors stop everyone: on the terrain, on other floors, on roads and on links.
    /// The ground around it is meshed, so that no gap is lost to the grid. Its floors, its entrances
    /// and its waypoints join that ground wherever they are within a step of it.
    pub fn add_structure(
        &mut self,
        name: impl Into<String>,
        building: impl Into<Building>,
    ) -> Result<GraphId, BuildError> {
        self.0.add_structure(NewStructure::standing(name.into(), building.into()))
    }

    /// Adds a road network that joins the terrain and floors at most `spacing` metres apart, wherever it is
    /// within a step of them. Solids, deep water and steep gradients cut it. Longer edges are cut,
    /// and the new waypoints are numbered after the others. Any geometry blocks cells, as a
    /// structure's does.
    pub fn add_road(
        &mut self,
        name: impl Into<String>,
        road: WaypointGraph,
        spacing: f32,
    ) -> Result<GraphId, BuildError> {
        self.0.add_structure(NewStructure::road(name.into(), road, spacing)?)
    }

    /// The graph of this name.
    pub fn graph_id(&self, name: &str) -> Option<GraphId> {
        self.0.graph_id(name)
    }

    /// Adds a link. [`Self::build`] attaches each end to the nearest node that the default profile
    /// can walk to within the snap distance, or says that there is none.
    pub fn add_link(&mut self, link: Link) -> LinkId {
        self.0.links.insert(link)
    }

    /// Says whether a link that attaches to nothing is left out, for
    /// [`World::check`](crate::World::check) to list. By default it fails the build.
    pub fn set_lenient(&mut self, is_lenient: bool) {
        self.0.is_lenient = is_lenient;
    }

    /// Says how a gate starts out. One that links or edges only name is open, and has no key.
    pub fn set_gate(&mut self, name: impl Into<String>, gate: Gate) {
        self.0.gates.push((name.into(), gate));
    }

    /// Names a kind of ground, and says what a metre of it costs unless a profile says otherwise.
    /// Plain ground costs 1. There may be 255 areas, and their ids count up from 1.
    pub fn add_area(&mut self, name: impl Into<String>, cost: f64) -> Result<AreaId, BuildError> {
        self.0.add_area(name.into(), cost)
    }

    /// Names a profile, or replaces the one of that name. A named profile is baked with the world,
    /// and has landmarks of its own. Requests that name none get `"default"`.
    pub fn set_profile(&mut self, name: impl Into<String>, profile: Profile) {
        self.0.set_profile(name.into(), profile);
    }

    /// Chooses between the best routes, which is the default, and a world that takes far less memory.
    pub fn set_accuracy(&mut self, accuracy: Accuracy) {
        self.0.tuning.accuracy = accuracy;
    }

    /// Sets the steps along the side of a terrain region, from 2 to 32. The default, 16 or in a
    /// compact world 32, fills the vector lanes exactly. In an exact world it changes speed and
    /// memory, never a cost.
    pub fn set_tile(&mut self, steps: u32) {
        self.0.tuning.tile = Some(steps);
    }

    /// Builds each region's table only when a search needs it, and keeps at most this many bytes
    /// of them, for all profiles and snapshots together. No answer changes.
    ///
    /// Landmarks are still measured, which reads every table. With [none](Self::set_landmarks) the
    /// world is ready at once.
    pub fn set_table_cap(&mut self, bytes: usize) {
        self.0.tuning.table_cap = Some(bytes);
    }

    /// About how many bytes the terrain's tables would take for one profile, if no two tiles were
    /// alike. Ask this before building a huge world.
    pub fn table_bytes(&self) -> usize {
        self.terrain().map_or(0, |terrain| self.0.tuning.table_bytes(terrain))
    }

    /// Sets how many landmarks each named profile has, up to 64. More make long routes quicker,
    /// and take a little more time and memory to bake.
    pub fn set_landmarks(&mut self, count: usize) {
        self.0.tuning.landmarks = count;
    }

    /// Sets whether the named profiles get levels above their regions. Routes cost the same, and long ones are found
    /// several times as fast. Levels take ten to twenty times as long to bake as all the rest, so they are off by
    /// default. [`World::refresh_with_levels`] adds them to a running game.
    pub fn set_levels(&mut self, has_levels: bool) {
        self.0.has_levels = has_levels;
    }

    /// Sets the dearest route that must be countable. By default it is 256 times the world's
    /// diagonal. A higher one makes the integer costs coarser.
    pub fn set_max_cost(&mut self, max_cost: f64) {
        self.0.max_cost = Some(max_cost);
    }

    /// Chooses between the vector kernels and their scalar twins, which give the same answers.
    pub fn set_kernels(&mut self, kernels: Kernels) {
        self.0.tuning.kernels = kernels;
    }

    /// Attaches the links, and builds every region's table and the landmarks for each named
    /// profile. With the `threads` feature that uses the current rayon pool: by default, all cores.
    pub fn build(self) -> Result<World, BuildError> {
        self.0.build().map(World::from)
    }

    /// Builds the world, and tells `report` of its [`Progress`]. If that returns a break, the build
    /// ends in [`BuildError::Cancelled`].
    ///
    /// ```
    /// # use std::ops::ControlFlow;
    /// # use std::sync::atomic::{AtomicBool, Ordering};
    /// # use wayfold_query::terrain::{Heightfield, Terrain};
    /// # use wayfold_query::World;
    /// let has_quit = AtomicBool::new(false);
    /// let mut builder = World::builder();
    /// builder.set_terrain(Terrain::new(Heightfield::flat(256, 256)?));
    /// let world = builder.build_with_progress(|progress| {
    ///     println!("{}: {} of {}", progress.stage, progress.done, progress.total);
    ///     if has_quit.load(Ordering::Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    /// })?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn build_with_progress(
        self,
        report: impl FnMut(Progress) -> ControlFlow<()> + Send,
    ) -> Result<World, BuildError> {
        self.0.bake(&Reporter::new(report)).map(World::from)
    }
}
