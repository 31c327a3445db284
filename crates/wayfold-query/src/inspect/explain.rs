//! Why a point or a step is closed to an agent.

use glam::{Vec3, Vec3Swizzles};
use wayfold_core::internal::check;
use wayfold_core::{Barrier, BarrierKind, Body, GraphId, Probe, Surface};
use wayfold_world::Layer;

use super::{Explanation, Obstruction};
use crate::{Agent, Nearest, Place, RequestError, World};

/// How far past the end of a walk the obstacle that stopped it is looked for, in metres.
const OBSTACLE_PROBE: f32 = 0.1;

impl World {
    /// Why an agent cannot stand at a place, or `None` if a route can start there without being
    /// moved sideways.
    ///
    /// ```
    /// use wayfold_query::terrain::{Heightfield, Terrain};
    /// use wayfold_query::{Agent, Obstruction, World};
    ///
    /// let shore = Heightfield::from_fn(20, 20, |column, _| 0.1 * column as f32)?;
    /// let world = World::from_terrain(Terrain::builder(shore).water_level(0.45).build()?)?;
    ///
    /// assert_eq!(world.explain([5.0, 9.0], &Agent::new())?, None);
    /// let why = world.explain([5.0, 9.0], &Agent::new().with_radius(1.0))?.unwrap();
    /// assert!(why.obstruction == Obstruction::Water && why.is_radius);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn explain(
        &self,
        at: impl Into<Place>,
        agent: &Agent,
    ) -> Result<Option<Explanation>, RequestError> {
        let (at, layer) = (at.into(), self.layer(agent)?);
        check::point("at", at.point())?;
        Ok(Explainer { world: self, layer: &layer }.stand(at).err())
    }

    /// Why an agent cannot walk straight from one place to another, or `None` if it
    /// [can](crate::Walker::can_walk). The walk stays on the graph that it starts on.
    pub fn explain_step(
        &self,
        from: impl Into<Place>,
        to: impl Into<Place>,
        agent: &Agent,
    ) -> Result<Option<Explanation>, RequestError> {
        let (from, to, layer) = (from.into(), to.into(), self.layer(agent)?);
        check::point("from", from.point())?;
        check::point("to", to.point())?;
        let explainer = Explainer { world: self, layer: &layer };
        Ok(match explainer.stand(from) {
            // A start beyond a seam stays there, on the same side as the end.
            Ok(start) => {
                explainer.step(&start, [from.point().with_y(start.point.y), self.point_of(to)])
            }
            Err(why) => Some(why),
        })
    }
}

/// Asks surfaces and obstacles what is in a profile's way, and names it.
struct Explainer<'a> {
    world: &'a World,
    layer: &'a Layer,
}

impl Explainer<'_> {
    /// Where the agent stands at a place, or why it cannot.
    fn stand(&self, place: Place) -> Result<Nearest, Explanation> {
        let Self { world, layer } = *self;
        let is_beneath = |found: &Nearest| {
            let shift = layer.topology.shortest((found.point - place.point()).xz().as_dvec2());
            shift.length() <= Probe::TOLERANCE.into()
        };
        if let Some(found) = layer.snap(place, world.snap_distance()).filter(is_beneath) {
            // A grid has its obstacles as blocked cells, but elsewhere a place may snap inside one.
            let grid = layer.grid_of(layer.topology.address(found.graph, found.node).graph);
            let why = grid.is_none().then(|| self.obstacle([found.point; 2])).flatten();
            return why.map_or(Ok(found), Err);
        }
        let (point, profile) = (world.point_of(place), &*layer.profile);
        let mut graphs = world.snapshot.graphs_in(Place::from(point).surroundings(profile.height));
        let indoors = graphs.find_map(|graph| {
            let number = graph.surface().and(layer.topology.graphs.number(graph.id()))?;
            self.on_floor(graph.id(), &*layer.bare_surface(number)?, point)
        });
        let outdoors =
            || Some(self.name(None, Surface::why_closed(layer.grid()?, point, profile)?));
        let why = indoors.or_else(outdoors).or_else(|| self.obstacle([point; 2]));
        Err(why.unwrap_or_else(|| self.name(None, Barrier::new(BarrierKind::NoGround, point))))
    }

    /// What closes a point on one graph's surface, unless that has no ground there.
    fn on_floor(&self, graph: GraphId, surface: &dyn Surface, point: Vec3) -> Option<Explanation> {
        let profile = &*self.layer.profile;
        let barrier =
            surface.why_closed(point, profile).filter(|it| it.kind != BarrierKind::NoGround);
        let own = barrier.map(|barrier| self.name(Some(graph), barrier));
        if own.as_ref().is_some_and(|own| !own.is_radius) {
            return own;
        }
        self.obstacle([surface.ground(point, profile.max_step, profile)?; 2]).or(own)
    }

    /// What stops a straight walk on the graph of `start`, if anything does.
    fn step(&self, start: &Nearest, line @ [from, to]: [Vec3; 2]) -> Option<Explanation> {
        let (layer, profile) = (self.layer, &*self.layer.profile);
        let graph = layer.topology.address(start.graph, start.node).graph;
        if layer.can_walk(graph, line) {
            return None;
        }
        // A graph with no ground of its own lies on the terrain's.
        let has_floors = layer.has_ground(graph) && !layer.is_outdoors(graph);
        let why = match layer.bare_surface(graph).filter(|_| has_floors) {
            Some(surface) => {
                self.obstacle([from, surface.first_stop(line, profile).unwrap_or(to)]).or_else(
                    || Some(self.name(Some(start.graph), surface.why_blocked(line, profile)?)),
                )
            }
            None => (layer.grid().and_then(|grid| grid.why_blocked(line, profile)))
                .map(|barrier| self.name(None, barrier))
                .or_else(|| self.obstacle(line)),
        };
        why.or_else(|| Some(self.name(None, Barrier::new(BarrierKind::NoGround, to))))
    }

    /// The first obstacle on a walk off the grid, or else the first beside it.
    fn obstacle(&self, line @ [from, to]: [Vec3; 2]) -> Option<Explanation> {
        let (obstacles, wide) = (&self.layer.topology.obstacles, self.layer.body());
        let meet = |body, is_radius| {
            let stop = obstacles.stop(body, line)?;
            let id = obstacles.across(body, [from, stop.move_towards(to, OBSTACLE_PROBE)]).min()?;
            Some(
                self.name(
                    None,
                    Barrier::new(BarrierKind::Obstacle(id), stop).with_radius(is_radius),
                ),
            )
        };
        meet(Body::new(0.0, wide.height), false).or_else(|| meet(wide, true))
    }

    /// A barrier in the world's terms. `graph` is the one whose walls it may be among.
    fn name(&self, graph: Option<GraphId>, barrier: Barrier) -> Explanation {
        let world = self.world;
        let obstruction = match barrier.kind {
            BarrierKind::Water => Obstruction::Water,
            BarrierKind::Slope(degrees) => Obstruction::Slope { degrees },
            BarrierKind::Area(id) => Obstruction::Area(id),
            BarrierKind::Wall if let Some(graph) = graph => Obstruction::Wall(graph),
            BarrierKind::Occluder(id) => self
                .layer
                .topology
                .owner_of(id)
                .map_or(Obstruction::Occluder(id), Obstruction::Wall),
            BarrierKind::Obstacle(id) => Obstruction::Obstacle(id),
            _ => Obstruction::NoGround,
        };
        let name = match obstruction {
            Obstruction::Area(id) => world.areas().find(|area| area.0 == id).map(|area| area.1),
            Obstruction::Wall(id) => world.graph_name(id),
            Obstruction::Obstacle(id) => world.obstacle(id).and_then(|obstacle| obstacle.name()),
            _ => None,
        };
        let Barrier { is_radius, point, .. } = barrier;
        Explanation { obstruction, name: name.map(String::from), is_radius, point }
    }
}
