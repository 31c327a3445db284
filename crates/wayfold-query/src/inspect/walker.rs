//! Quick questions about one agent's next step.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use wayfold_core::{GateId, GraphId, NodeId, Profile};
use wayfold_world::{Layer, OpenDoors, Stamp};

use crate::{Agent, RequestError, World};

/// One snapshot of a world as one size of agent meets it, for steering. It is cheap to clone, and
/// looks nothing up by name.
///
/// ```
/// use wayfold_query::core::{OrientedBox, Vec3};
/// use wayfold_query::terrain::{Heightfield, Terrain};
/// use wayfold_query::{Agent, World};
///
/// let mut terrain = Terrain::new(Heightfield::flat(9, 9)?);
/// terrain.add_occluder(OrientedBox::new([4.0, 1.0, 4.0], [1.0, 2.0, 1.0]))?;
/// let world = World::from_terrain(terrain)?;
/// let (walker, ground) = (world.walker(&Agent::new())?, world.graph_id("terrain").unwrap());
///
/// let passes_at = |z| walker.can_walk(ground, Vec3::new(1.0, 0.0, z), Vec3::new(7.0, 0.0, z));
/// assert!(passes_at(3.0) && !passes_at(3.2));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Walker {
    pub(crate) layer: Arc<Layer>,
    /// Its id and its number, which most steps would otherwise look up.
    terrain: Option<(GraphId, u32)>,
    stamp: Stamp,
    doors: OpenDoors,
}

impl World {
    /// A handle for asking where this agent can step. Get another after an edit.
    pub fn walker(&self, agent: &Agent) -> Result<Walker, RequestError> {
        let terrain = self
            .graph_id("terrain")
            .map(|id| (id, self.snapshot.topology.address(id, NodeId(0)).graph));
        Ok(Walker {
            layer: self.layer(agent)?,
            terrain,
            stamp: self.snapshot.history.stamp(),
            doors: OpenDoors::default(),
        })
    }

    /// Whether the world is ready for an agent's size. If not, the first request for it takes a pass
    /// over the world, which a [`Query`](crate::Query) makes in slices.
    pub fn is_ready_for(&self, agent: &Agent) -> bool {
        self.snapshot.profiles.is_made(&agent.profile)
    }
}

impl Walker {
    /// The agent's profile, with its changes applied.
    pub fn profile(&self) -> &Profile {
        &self.layer.profile
    }

    /// Whether it is for this very snapshot, and not for one before or after an edit, or with other sectors.
    #[inline]
    pub fn is_of(&self, world: &World) -> bool {
        let pages = self.layer.topology.pages.as_ref().zip(world.snapshot.pages());
        self.stamp.is(world.snapshot.history.stamp())
            && pages.is_none_or(|(own, others)| own.is(others))
    }

    /// The terrain's id, if the world has one.
    pub fn terrain(&self) -> Option<GraphId> {
        self.terrain.map(|(id, _)| id)
    }

    /// Whether the agent can walk straight between two points of a graph's ground, with its whole
    /// radius clear of blocked cells, walls and obstacles, and a floor under it all the way.
    ///
    /// On the terrain only x and z count, and an agent that starts too near a blocked cell may walk
    /// on, but no nearer. The terrain and all floors are one ground. A door stops it, unless it was [opened](Self::open_doors). A graph with no geometry, such as
    /// a road, has ground only where it lies on the terrain.
    #[inline]
    pub fn can_walk(&self, graph: GraphId, from: Vec3, to: Vec3) -> bool {
        self.number(graph).is_some_and(|graph| match self.layer.is_ground(graph) {
            true => self.layer.can_walk_through(graph, [from, to], &self.doors),
            false => self.layer.can_walk(graph, [from, to]),
        })
    }

    /// The point of a graph's ground that is under or over `point`, if there is one: on the
    /// terrain at any height, and elsewhere within a step.
    #[inline]
    pub fn ground(&self, graph: GraphId, point: Vec3) -> Option<Vec3> {
        self.layer.ground(self.number(graph)?, point)
    }

    /// Visits the walls that a graph's [surface](wayfold_core::Surface::walls_near) lists near a
    /// point. The terrain lists the borders of its blocked cells, and near solids their true walls. A waypoint graph lists none: its
    /// walls are known only to [`Self::can_walk`].
    #[inline]
    pub fn walls_near(
        &self,
        graph: GraphId,
        point: Vec3,
        range: f32,
        visit: impl FnMut([Vec2; 2]),
    ) {
        if let Some(graph) = self.number(graph) {
            self.layer.walls_near(graph, point, range, visit);
        }
    }

    /// Visits the lines that would stop the agent within `range` of a point, each with how far its middle
    /// must keep from it. Where that is 0 the line is an edge of the navmesh, which lies toward its `perp`.
    pub fn edges_near(
        &self,
        graph: GraphId,
        point: Vec3,
        range: f32,
        visit: impl FnMut([Vec2; 2], f32),
    ) {
        if let Some(graph) = self.number(graph) {
            self.layer.edges_near(graph, (point, range), &self.doors, visit);
        }
    }

    /// Whether a graph is the terrain or has floors, whose edges are all known.
    #[inline]
    pub fn is_ground(&self, graph: GraphId) -> bool {
        self.number(graph).is_some_and(|graph| self.layer.is_ground(graph))
    }

    /// What a level metre costs at a point of the terrain or of a floor.
    pub fn cost_at(&self, point: Vec3) -> f32 {
        self.layer.rate_at(point)
    }

    /// If the agent would stand in an obstacle at a point, a near place where it is clear of them.
    pub fn way_out(&self, point: Vec3) -> Option<Vec3> {
        self.layer.way_out(point)
    }

    /// Makes the doors of some gates plain ground, such as [those of a route](crate::Route::gates), where
    /// the world lets the agent through them. All other doors stop it.
    pub fn open_doors(
        &mut self,
        world: &World,
        agent: &Agent,
        gates: impl IntoIterator<Item = GateId>,
    ) {
        let passes = |&gate: &GateId| world.gates().lets_through(gate, &agent.access);
        self.doors = self.layer.open_doors(gates.into_iter().filter(passes));
    }

    #[inline]
    fn number(&self, graph: GraphId) -> Option<u32> {
        match self.terrain {
            Some((id, number)) if id == graph => Some(number),
            _ => self.layer.topology.graphs.number(graph).map(|graph| self.layer.ground_of(graph)),
        }
    }
}
