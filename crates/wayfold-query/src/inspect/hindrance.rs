//! What keeps an agent from a goal that nothing else does: a narrow place, or obstacles.

use std::fmt;

use glam::Vec3;
use wayfold_core::{Obstacle, ObstacleId};
use wayfold_world::ProfileChoice;

use crate::{Agent, Reason, Request, RequestError, Route, Status, World};

/// How many ways are tried for the widest.
const MOST_WAYS: usize = 6;

/// A way is measured in pieces this long, in metres.
const PIECE: f32 = 0.25;

/// What a game can do about a goal that is unreachable.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Hindrance {
    /// Where the widest way that was found is narrowest, if the agent is too wide for it.
    pub narrowest: Option<Narrows>,
    /// The obstacles that stand on the way which the agent would have without any, in order.
    pub obstacles: Vec<ObstacleId>,
}

/// The narrowest place on a way.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Narrows {
    /// Its middle.
    #[cfg_attr(feature = "serde", serde(with = "wayfold_core::internal::serial::arrays"))]
    pub point: Vec3,
    /// The radius of an agent that passes it.
    pub radius: f32,
}

impl World {
    /// What keeps the agent of a request from its goal, if that is its width or obstacles. Gates and links
    /// are in the [`Reason`]. Unlike that, this takes a few searches.
    ///
    /// ```
    /// use wayfold_query::core::OrientedBox;
    /// use wayfold_query::terrain::{Heightfield, Terrain};
    /// use wayfold_query::{Request, World};
    ///
    /// let mut terrain = Terrain::new(Heightfield::flat(21, 21)?);
    /// for z in [4.7, 15.3] {
    ///     terrain.add_occluder(OrientedBox::new([10.0, 1.5, z], [0.4, 3.0, 10.0]))?;
    /// }
    /// let world = World::from_terrain(terrain)?;
    ///
    /// let narrows = world.hindrance(&Request::new([2.0, 10.0], [18.0, 10.0]))?.narrowest.unwrap();
    /// assert!((0.27..=0.3).contains(&narrows.radius) && (narrows.point.x - 10.0).abs() < 0.5);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn hindrance(&self, request: &Request) -> Result<Hindrance, RequestError> {
        self.snapshot.watch(|| self.find_hindrance(request))
    }

    fn find_hindrance(&self, request: &Request) -> Result<Hindrance, RequestError> {
        let status = self.reachable(request)?;
        if !matches!(
            status,
            Status::Unreachable(Reason::NoConnection | Reason::Size | Reason::OneWay)
        ) {
            return Ok(Hindrance::default());
        }
        let layer = self.layer(&request.agent)?;
        let like = |profile| {
            Request::to_any(request.from, request.goals())
                .with_range(request.range)
                .with_agent(Agent { profile, ..request.agent.clone() })
        };
        let mut hindrance = Hindrance::default();
        if self.obstacles().next().is_some()
            && let Ok(route) =
                self.route(&like(ProfileChoice::without_obstacles(&layer)))?.into_route()
        {
            let body = wayfold_core::Body::new(layer.profile.radius + 0.05, layer.profile.height);
            for &line in route.points().array_windows() {
                for id in layer.topology.obstacles.across(body, line) {
                    hindrance.obstacles.extend((!hindrance.obstacles.contains(&id)).then_some(id));
                }
            }
        }
        if status == Status::Unreachable(Reason::Size) {
            hindrance.narrowest =
                self.widest_way(&like(ProfileChoice::smallest(&layer)), layer.profile.radius)?;
        }
        Ok(hindrance)
    }

    /// Stops up the narrowest place of the smallest agent's route, again and again, and keeps the widest.
    fn widest_way(&self, request: &Request, most: f32) -> Result<Option<Narrows>, RequestError> {
        let (mut world, mut best) = (self.clone(), None::<Narrows>);
        for _ in 0..MOST_WAYS {
            let Ok(route) = world.route(request)?.into_route() else { break };
            let Some(narrows) = self.narrowest_on(&route, &request.agent, most)? else { break };
            best = best.filter(|best| best.radius >= narrows.radius).or(Some(narrows));
            let mut edit = world.edit();
            let plug = Obstacle::circle(narrows.point + Vec3::Y * 0.5, narrows.radius + 0.1, 1.5);
            let Ok((next, _)) = edit.add_obstacle(plug).and_then(|_| edit.commit_lazily()) else {
                break;
            };
            world = next;
        }
        Ok(best)
    }

    /// The narrowest place of a route, if an agent of radius `most` is too wide for that.
    fn narrowest_on(
        &self,
        route: &Route,
        agent: &Agent,
        most: f32,
    ) -> Result<Option<Narrows>, RequestError> {
        let layer = self.layer(agent)?;
        let walks = route.legs().iter().filter(|leg| {
            matches!(leg.kind, crate::LegKind::Walk { .. }) || leg.kind.name() == "door"
        });
        let pieces = walks
            .flat_map(|leg| route.points()[leg.points.clone()].array_windows())
            .flat_map(|&[from, to]| {
                let count = (from.distance(to) / PIECE).ceil().max(1.0);
                (0..count as u32)
                    .map(move |at| [at, at + 1].map(|end| from.lerp(to, end as f32 / count)))
            });

        let open =
            self.gates().ids().filter(|&gate| self.gates().lets_through(gate, &agent.access));
        Ok(layer.narrowest(pieces, 2.0 * most + 0.04, open).map(|(point, width)| Narrows {
            point,
            radius: ((0.5 * width - 0.01) * 100.0).floor().max(0.0) / 100.0,
        }))
    }
}

impl fmt::Display for Narrows {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a radius of {} m passes the narrowest place, at {:.2}", self.radius, self.point)
    }
}
