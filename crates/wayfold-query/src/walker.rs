//! Quick questions about one agent's next step.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use wayfold_core::{GraphId, Profile};
use wayfold_waypoint::WaypointGraph;

use crate::graphs::{Cover, Graphs};
use crate::layer::Layer;
use crate::world::Stamp;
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
    layer: Arc<Layer>,
    terrain: Option<GraphId>,
    stamp: Stamp,
}

impl World {
    /// A handle for asking where this agent can step. Get another after an edit.
    pub fn walker(&self, agent: &Agent) -> Result<Walker, RequestError> {
        let terrain = self.topology.graphs.terrain.as_ref().map(|(id, _)| *id);
        Ok(Walker { layer: self.layer(agent)?, terrain, stamp: self.history.stamp() })
    }
}

impl Walker {
    /// The agent's profile, with its changes applied.
    pub fn profile(&self) -> &Profile {
        &self.layer.profile
    }

    /// Whether it is for this very snapshot, and not for one before or after an edit.
    #[inline]
    #[doc(hidden)]
    pub fn is_of(&self, world: &World) -> bool {
        self.stamp.is(world.history.stamp())
    }

    /// The terrain's id, if the world has one.
    pub fn terrain(&self) -> Option<GraphId> {
        self.terrain
    }

    /// Whether the agent can walk straight between two points of a graph's ground, with its whole
    /// radius clear of blocked cells, walls and obstacles, and a floor under it all the way.
    ///
    /// On the terrain only x and z count, and an agent that starts too near a blocked cell may walk
    /// on, but no nearer. Indoors a door stops it, open or shut. A graph with no geometry, such as
    /// a road, has ground only where it lies on the terrain.
    #[inline]
    pub fn can_walk(&self, graph: GraphId, from: Vec3, to: Vec3) -> bool {
        let on_terrain = || self.layer.grid().is_some_and(|grid| grid.can_walk(from, to));
        if Some(graph) == self.terrain {
            return on_terrain();
        }
        let (Layer { topology, profile, .. }, graphs) = (&*self.layer, &self.layer.topology.graphs);
        let member = graphs.number(graph).and_then(|number| graphs.member(number));
        let Some(member) = member.filter(|_| from.is_finite() && to.is_finite()) else {
            return false;
        };
        match member.raycast(graphs.terrain(), from, to, profile) {
            None => !topology.obstacles.block(self.layer.body(), [from, to]),
            Some(_) => {
                [from, to].iter().all(|&end| self.terrain_at(end).is_some())
                    && on_terrain()
                    && !member.obstructs([from, to], profile)
            }
        }
    }

    /// The point of a graph's ground that is under or over `point`, if there is one: on the
    /// terrain at any height, and elsewhere within a step.
    #[inline]
    pub fn ground(&self, graph: GraphId, point: Vec3) -> Option<Vec3> {
        let graphs = &self.layer.topology.graphs;
        let on_terrain = || Some(point.with_y(graphs.terrain()?.height_at(point.x, point.z)?));
        if Some(graph) == self.terrain {
            return on_terrain();
        }
        let member = graphs.member(graphs.number(graph).filter(|&it| it != Graphs::TERRAIN)?)?;
        if member.cover == Cover::Alleys {
            return on_terrain();
        }
        let floors = member.downcast::<WaypointGraph>();
        let profile = self.profile();
        let floor = floors.and_then(|floors| floors.floor_under(point, profile.max_step, profile));
        floor.or_else(|| self.terrain_at(point))
    }

    /// Visits the borders of the terrain's blocked cells near a point, as
    /// [`Grid::walls_near`](wayfold_terrain::Grid::walls_near) does. Other graphs have none: their
    /// walls are known only to [`Self::can_walk`].
    #[inline]
    pub fn walls_near(
        &self,
        graph: GraphId,
        point: Vec3,
        range: f32,
        visit: impl FnMut([Vec2; 2]),
    ) {
        if let Some(grid) = self.layer.grid().filter(|_| Some(graph) == self.terrain) {
            grid.walls_near(point, range, visit);
        }
    }

    /// The terrain at a point, if that is within a step of it.
    fn terrain_at(&self, point: Vec3) -> Option<Vec3> {
        let height = self.layer.grid()?.terrain().height_at(point.x, point.z)?;
        ((height - point.y).abs() <= self.profile().max_step).then(|| point.with_y(height))
    }
}
