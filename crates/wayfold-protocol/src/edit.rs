//! The requests that change the world.

use std::collections::HashMap;

use wayfold_agent::{Crowd, FollowerId};
use wayfold_core::{Obstacle, ObstacleId, OrientedBox, Vec2, Vec3, work};
use wayfold_query::{Place, World};

use crate::allowance::at_most;
use crate::demand::cells_over;
use crate::fields::Fields;
use crate::refusal::BadRequest;
use crate::roster::Agents;
use crate::{Allowance, Refusal};

/// The least height of a circle or a polygon that does not give its own: taller than most agents.
const USUAL_HEIGHT: f32 = 2.0;

/// The world and the crowd as the requests so far have left them.
#[derive(Debug)]
pub struct State {
    pub(crate) world: World,
    pub(crate) agents: Agents,
    obstacles: HashMap<String, ObstacleId>,
}

/// A request that yields the next world.
pub(crate) enum Edit {
    SetGate { gate: String, open: bool },
    SetObstacle { name: String, center: Place, shape: Option<Obstacle> },
    RemoveObstacle { name: String },
}

impl State {
    /// A world with no crowd.
    pub fn new(world: World) -> Self {
        // A baked world may bring some.
        let named = world.obstacles().filter_map(|(id, it)| Some((it.name()?.to_owned(), id)));
        Self { obstacles: named.collect(), agents: Agents::new(), world }
    }

    /// A world with a crowd that was saved. A follower with no name is called by its id.
    pub fn with_crowd<'a>(
        world: World,
        crowd: Crowd,
        names: impl IntoIterator<Item = (FollowerId, &'a str)>,
    ) -> Self {
        Self { agents: Agents::of(&world, crowd, &names.into_iter().collect()), ..Self::new(world) }
    }

    /// The names of the followers.
    pub fn names(&self) -> impl Iterator<Item = (FollowerId, &str)> {
        self.agents.names.iter().map(|(&id, name)| (id, name.as_str()))
    }

    /// The latest snapshot.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The followers that were spawned, and the trees.
    pub fn crowd(&self) -> &Crowd {
        &self.agents.crowd
    }
}

impl Edit {
    /// `None` if `op` is no edit.
    pub(crate) fn take(op: &str, fields: &mut Fields) -> Result<Option<Self>, BadRequest> {
        Ok(Some(match op {
            "set_gate" => {
                Self::SetGate { gate: fields.require("gate")?, open: fields.require("open")? }
            }
            "set_obstacle" => Self::SetObstacle {
                name: fields.require("name")?,
                center: fields.require("center")?,
                shape: take_shape(fields)?,
            },
            "remove_obstacle" => Self::RemoveObstacle { name: fields.require("name")? },
            _ => return Ok(None),
        }))
    }

    /// Returns how many regions changed. If it fails, nothing has.
    pub(crate) fn apply(
        &self,
        State { world, obstacles, .. }: &mut State,
        allowance: &Allowance,
    ) -> Result<usize, Refusal> {
        let (next, report) = match self {
            Self::SetGate { gate, open } => {
                // A gate is tested during the search, so no region changes.
                *world = world.with_gate_open(gate, *open)?;
                return Ok(0);
            }
            Self::SetObstacle { name, center, shape } => {
                let known = obstacles.get(name).copied();
                let shape = shape.as_ref().or(known.and_then(|id| world.obstacle(id)));
                let shape = shape.ok_or_else(|| {
                    BadRequest("a new obstacle needs size, radius or corners".into())
                })?;
                let obstacle = placed(shape, *center, world).with_name(name.as_str());
                if allowance.is_metered() {
                    allowance.afford("so large an obstacle", price(&obstacle, world))?;
                }
                let mut edit = world.edit();
                let id = match known {
                    Some(id) => edit.set_obstacle(id, obstacle).map(|()| id)?,
                    None => {
                        let most = allowance.limits.obstacles;
                        at_most("the number of obstacles", obstacles.len() + 1, most)?;
                        edit.add_obstacle(obstacle)?
                    }
                };
                edit.commit().inspect(|_| _ = obstacles.insert(name.clone(), id))?
            }
            Self::RemoveObstacle { name } => {
                let Some(&id) = obstacles.get(name) else { return Ok(0) };
                let mut edit = world.edit();
                edit.remove_obstacle(id);
                edit.commit().inspect(|_| _ = obstacles.remove(name))?
            }
        };
        *world = next;
        Ok(report.regions.len())
    }
}

/// The work of the tables under an obstacle: one for each named profile in every 256 cells.
fn price(obstacle: &Obstacle, world: &World) -> f64 {
    let size = obstacle.bounds().size().as_dvec3();
    cells_over(world, size.x, size.z) / 256.0 * (work::TABLE * world.profiles().count()) as f64
}

/// The shape around zero, if one is given.
fn take_shape(fields: &mut Fields) -> Result<Option<Obstacle>, BadRequest> {
    let (size, yaw) = (fields.take::<Vec3>("size")?, fields.take::<f32>("yaw")?);
    let (radius, corners) = (fields.take::<f32>("radius")?, fields.take::<Vec<Vec2>>("corners")?);
    Ok(Some(match (size, radius, corners, fields.take::<f32>("height")?) {
        (Some(size), None, None, None) => {
            OrientedBox::new(Vec3::ZERO, size).with_yaw(yaw.unwrap_or(0.0)).into()
        }
        (None, Some(radius), None, height) => {
            Obstacle::circle(Vec3::ZERO, radius, height.unwrap_or(USUAL_HEIGHT.max(2.0 * radius)))
        }
        (None, None, Some(corners), height) if yaw.is_none() => {
            Obstacle::polygon(Vec3::ZERO, corners, height.unwrap_or(USUAL_HEIGHT))
        }
        (None, None, None, None) if yaw.is_none() => return Ok(None),
        _ => {
            return Err(BadRequest(
                "give one of: size with yaw, radius with height, or corners with height".into(),
            ));
        }
    }))
}

/// A center of two numbers is on the terrain.
fn placed(shape: &Obstacle, center: Place, world: &World) -> Obstacle {
    let point = center.point();
    let terrain = world.terrain().filter(|_| center.is_on_terrain());
    let ground = terrain.and_then(|terrain| terrain.height_at(point.x, point.z));
    shape.moved_to(point.with_y(ground.unwrap_or(point.y)))
}
