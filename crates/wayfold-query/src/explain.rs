//! Why a point or a step is closed to an agent.

use std::fmt;

use glam::{Vec3, Vec3Swizzles};
use wayfold_core::internal::check;
use wayfold_core::{
    AreaId, Barrier, BarrierKind, Body, GraphId, ObstacleId, OccluderId, Probe, Surface,
};

use wayfold_waypoint::WaypointGraph;

use crate::graphs::{Cover, Graphs, Member};
use crate::query::Context;
use crate::{Agent, Nearest, Place, RequestError, World};

/// How far past the end of a walk a wall is looked for, in metres.
const REACH: f32 = 0.1;

/// What is in an agent's way.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Obstruction {
    /// Nothing to stand on: the edge of the terrain or of a floor, a cell with no data, or the air.
    NoGround,
    /// Water that is deeper than the agent wades.
    Water,
    /// Ground that is steeper than the agent's limit.
    #[non_exhaustive]
    Slope {
        /// How steep it is.
        degrees: f32,
    },
    /// An area that the agent's profile forbids.
    Area(AreaId),
    /// An occluder of the terrain.
    Occluder(OccluderId),
    /// A wall, a low ceiling or a door of this graph.
    Wall(GraphId),
    /// A movable obstacle.
    Obstacle(ObstacleId),
}

/// Why a point or a step is closed to an agent. It prints as a sentence.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Explanation {
    /// What is in the way.
    pub obstruction: Obstruction,
    /// The name of that area, graph or obstacle, if it has one.
    pub name: Option<String>,
    /// Whether only the agent's radius meets it, so that a narrower agent would get by.
    pub is_radius: bool,
    /// Where: on the terrain the sample of the blocked cell, and elsewhere where the agent stops.
    #[cfg_attr(feature = "serde", serde(with = "wayfold_core::internal::serial::arrays"))]
    pub point: Vec3,
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.obstruction {
            Obstruction::NoGround => write!(f, "the lack of ground"),
            Obstruction::Water => write!(f, "deep water"),
            Obstruction::Slope { degrees } => write!(f, "a slope of {degrees:.0} degrees"),
            Obstruction::Area(_) => write!(f, "the forbidden area"),
            Obstruction::Occluder(_) => write!(f, "an occluder"),
            Obstruction::Wall(_) => write!(f, "a wall or door of"),
            Obstruction::Obstacle(_) => write!(f, "the obstacle"),
        }?;
        if let Some(name) = &self.name {
            write!(f, " {name:?}")?;
        }
        let effect = if self.is_radius { "is within the agent's radius" } else { "is in the way" };
        write!(f, " at {:.2} {effect}", self.point)
    }
}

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
        check::point("at", at.point)?;
        Ok(Context::new(self, &layer, agent).footing(at).err())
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
        check::point("from", from.point)?;
        check::point("to", to.point)?;
        let context = Context::new(self, &layer, agent);
        let start = match context.footing(from) {
            Ok(start) => start,
            Err(why) => return Ok(Some(why)),
        };
        // A start beyond a seam stays there, on the same side as the end.
        let line = [from.point.with_y(start.point.y), self.point_of(to)];
        if self.walker(agent)?.can_walk(start.graph, line[0], line[1]) {
            return Ok(None);
        }
        let member = self.topology.graphs.member(Graphs::number_of(start.graph));
        let why = match member.filter(|member| knows_its_ground(member)) {
            Some(member) => context.on_member(member, line),
            None => (layer.grid().and_then(|grid| grid.why_blocked(line, &layer.profile)))
                .map(|culprit| context.blame(culprit))
                .or_else(|| context.by_obstacle(line)),
        };
        Ok(Some(why.unwrap_or_else(|| context.explanation(Obstruction::NoGround, false, line[1]))))
    }
}

/// Alleys and roads lie on the terrain's.
fn knows_its_ground(member: &Member) -> bool {
    member.cover != Cover::Alleys
        && member.downcast::<WaypointGraph>().is_none_or(|graph| graph.geometry().is_some())
}

impl Context<'_> {
    /// Where the agent stands at a place, or why it cannot.
    fn footing(&self, place: Place) -> Result<Nearest, Explanation> {
        let is_beneath = |found: &Nearest| {
            let shift = self.topology.shortest((found.point - place.point).xz().as_dvec2());
            shift.length() <= Probe::TOLERANCE.into()
        };
        let found = self.layer.snapper().snap(place, self.world.snap_distance(), None);
        if let Some(found) = found.filter(is_beneath) {
            // A place may snap out of an obstacle that is off the grid.
            let is_off_grid = self.address(&found).graph != Graphs::TERRAIN;
            let why = is_off_grid.then(|| self.by_obstacle([found.point; 2])).flatten();
            return why.map_or(Ok(found), Err);
        }

        let (point, profile) = (self.world.point_of(place), &self.layer.profile);
        let mut members =
            self.topology.graphs.members_in(Place::from(point).surroundings(profile.height));
        let thin = (**profile).clone().with_radius(0.0);
        let indoors = members.find_map(|(_, member)| {
            let floors = member.downcast::<WaypointGraph>()?;
            let floor = floors.floor_under(point, profile.max_step, profile);
            let wall = |is_radius| self.explanation(Obstruction::Wall(member.id), is_radius, point);
            if floors.is_in_wall(point, &thin) {
                return Some(wall(false));
            }
            let is_near_a_wall = || floors.is_in_wall(point, profile).then(|| wall(true));
            self.by_obstacle([floor?; 2]).or_else(is_near_a_wall)
        });
        let outdoors =
            || Some(self.blame(Surface::why_closed(self.layer.grid()?, point, profile)?));
        let why = indoors.or_else(outdoors).or_else(|| self.by_obstacle([point; 2]));
        Err(why.unwrap_or_else(|| self.explanation(Obstruction::NoGround, false, point)))
    }

    fn blame(&self, barrier: Barrier) -> Explanation {
        let obstruction = match barrier.kind {
            BarrierKind::Water => Obstruction::Water,
            BarrierKind::Slope(degrees) => Obstruction::Slope { degrees },
            BarrierKind::Area(id) => Obstruction::Area(id),
            BarrierKind::Occluder(id) => self
                .topology
                .structures
                .owner_of(id)
                .map_or(Obstruction::Occluder(id), Obstruction::Wall),
            BarrierKind::Obstacle(id) => Obstruction::Obstacle(id),
            _ => Obstruction::NoGround,
        };
        self.explanation(obstruction, barrier.is_radius, barrier.point)
    }

    /// What stops a walk on a graph's own ground.
    fn on_member(&self, member: &Member, [from, to]: [Vec3; 2]) -> Option<Explanation> {
        let (wide, thin) = (&*self.layer.profile, (*self.layer.profile).clone().with_radius(0.0));
        let [wide_stop, thin_stop] =
            [wide, &thin].map(|agent| member.graph.raycast(from, to, agent));
        self.by_obstacle([from, wide_stop.unwrap_or(to)]).or_else(|| {
            let stop = thin_stop.or(wide_stop)?;
            let past = stop.move_towards(to.with_y(stop.y), REACH);
            let is_wall = thin_stop.is_none()
                || member.obstructs([stop.move_towards(from, REACH), past], &thin);
            let obstruction =
                if is_wall { Obstruction::Wall(member.id) } else { Obstruction::NoGround };
            Some(self.explanation(obstruction, thin_stop.is_none(), stop))
        })
    }

    /// The first obstacle on a walk off the grid, or else the first beside it.
    fn by_obstacle(&self, line: [Vec3; 2]) -> Option<Explanation> {
        let (obstacles, wide) = (&self.topology.obstacles, self.layer.body());
        [(Body::new(0.0, wide.height), false), (wide, true)].into_iter().find_map(
            |(body, is_radius)| {
                let stop = obstacles.stop(body, line)?;
                let id =
                    obstacles.across(body, [line[0], stop.move_towards(line[1], REACH)]).min()?;
                Some(self.explanation(Obstruction::Obstacle(id), is_radius, stop))
            },
        )
    }

    fn explanation(&self, obstruction: Obstruction, is_radius: bool, point: Vec3) -> Explanation {
        let world = self.world;
        let name = match obstruction {
            Obstruction::Area(id) => world.areas().find(|area| area.0 == id).map(|area| area.1),
            Obstruction::Wall(id) => world.graph_name(id),
            Obstruction::Obstacle(id) => world.obstacle(id).and_then(|obstacle| obstacle.name()),
            _ => None,
        };
        Explanation { obstruction, name: name.map(String::from), is_radius, point }
    }
}
