//! The requests that fill a crowd, give it orders and step it.

use wayfold_agent::{Follower, FollowerId, Formation, Gait, Order, Tree, Trees};
use wayfold_core::{InvalidValue, Profile, Vec2};
use wayfold_query::{Agent, End, Place, Request, Status, World};

use crate::allowance::at_most;
use crate::crowd_ground::CrowdGround;
use crate::demand::cells_over;
use crate::fields::{Fields, with};
use crate::refusal::BadRequest;
use crate::reply::{Body, Verdict};
use crate::roster::Agents;
use crate::search::take_agent;
use crate::sector_cache::answer_with;
use crate::{Allowance, Refusal, State};

/// A request for the crowd.
#[derive(Clone)]
pub(crate) enum Command {
    Spawn {
        name: String,
        at: Place,
        to: Option<Place>,
        near: Nearness,
        gait: Gait,
        agent: Box<Agent>,
    },
    Despawn {
        name: String,
    },
    Order {
        names: Vec<String>,
        errand: Errand,
        near: Nearness,
    },
    Agents {
        names: Option<Vec<String>>,
    },
    AddTrees {
        at: Vec<Place>,
        radius: f32,
        height: Option<f32>,
    },
    Step {
        dt: f32,
        count: u64,
    },
}

/// What an `order` tells its agents to do.
#[derive(Clone)]
pub(crate) enum Errand {
    GoTo(Place),
    March(Place, Formation),
    Chase(String),
    Flee { from: Place, distance: f32 },
    Wander { center: Place, within: f32, seed: u64 },
    Patrol(Vec<Place>),
    Stop,
}

/// How near to a place is near enough.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Nearness {
    range: f32,
    partial: bool,
}

impl Nearness {
    fn take(fields: &mut Fields) -> Result<Self, BadRequest> {
        Ok(Self {
            range: fields.take("range")?.unwrap_or(0.0),
            partial: fields.take("partial")?.unwrap_or(false),
        })
    }

    fn of(self, order: Order) -> Result<Order, InvalidValue> {
        let order = order.with_range(self.range).with_partial(self.partial);
        order.validate().map(|()| order)
    }

    fn status(
        self,
        world: &World,
        [from, to]: [Place; 2],
        agent: &Agent,
    ) -> Result<Status, Refusal> {
        Ok(world
            .reachable(&Request::new(from, to).with_agent(agent.clone()).with_range(self.range))?)
    }
}

impl Errand {
    fn take(fields: &mut Fields) -> Result<Self, BadRequest> {
        let mut given = Vec::new();
        if let Some(to) = fields.take("to")? {
            let shape = fields.choose("formation", &[("box", false), ("line", true)])?;
            let shape = shape.map(|is_line| if is_line { Formation::Line } else { Formation::Box });
            let offsets = fields.take::<Vec<Vec2>>("offsets")?.map(Formation::Offsets);
            given.extend(
                shape.into_iter().chain(offsets).map(|formation| Self::March(to, formation)),
            );
            given.extend(given.is_empty().then_some(Self::GoTo(to)));
        }
        given.extend(fields.take("chase")?.map(Self::Chase));
        if let Some(from) = fields.take("flee")? {
            given.push(Self::Flee { from, distance: fields.require("distance")? });
        }
        if let Some(center) = fields.take("wander")? {
            given.push(Self::Wander {
                center,
                within: fields.require("within")?,
                seed: fields.take("seed")?.unwrap_or(0),
            });
        }
        given.extend(fields.take("patrol")?.map(Self::Patrol));
        given.extend((fields.take("stop")? == Some(true)).then_some(Self::Stop));
        let message = "an order takes just one of to, chase, flee, wander, patrol and stop, and at most one of formation and offsets";
        given.pop().filter(|_| given.is_empty()).ok_or_else(|| BadRequest(message.into()))
    }

    /// Gives it to each of some agents, or to none. It returns whether there are routes, as far as that is known.
    fn give(
        self,
        world: &World,
        (agents, ids): (&mut Agents, &[FollowerId]),
        near: Nearness,
        allowance: &Allowance,
    ) -> Result<Status, Refusal> {
        let (mut status, mut orders) = (Status::Found, Vec::new());
        let afford = |reach: f32| {
            allowance.afford(
                "so large a distance",
                ids.len() as f64
                    * cells_over(world, 2.0 * f64::from(reach), 2.0 * f64::from(reach)),
            )
        };
        for (&id, follower) in ids.iter().filter_map(|id| Some((id, agents.crowd.get(*id)?))) {
            let order = match &self {
                Self::March(to, formation) if near == Nearness::default() => {
                    return Ok(agents.crowd.move_group(world, ids, *to, formation)?);
                }
                Self::March(..) => {
                    return Err(
                        BadRequest("a formation takes neither range nor partial".into()).into()
                    );
                }
                Self::GoTo(to) if status != Status::Found => Some(Order::go_to(*to)),
                Self::GoTo(to) => {
                    status =
                        near.status(world, [follower.position().into(), *to], follower.agent())?;
                    Some(Order::go_to(*to))
                }
                Self::Chase(name) if agents.id(name)? == id => {
                    return Err(BadRequest(format!("{name:?} cannot chase itself")).into());
                }
                Self::Chase(name) => Some(Order::chase(agents.id(name)?)),
                Self::Flee { from, distance } => {
                    afford(3.0 * distance).map(|()| Some(Order::flee(*from, *distance)))?
                }
                // Each has places of its own.
                Self::Wander { center, within, seed } => {
                    Some(Order::wander(*center, *within, seed ^ id.to_bits() << 32))
                }
                Self::Patrol(places) => Some(Order::patrol(places.iter().copied())),
                Self::Stop => None,
            };
            orders.push((id, order.map(|order| near.of(order)).transpose()?));
        }
        for (id, order) in orders {
            match (agents.crowd.get_mut(id), order) {
                (Some(follower), Some(order)) => follower.set_order(order)?,
                (Some(follower), None) => follower.stop(),
                (None, _) => {}
            }
        }
        Ok(status)
    }
}

/// Takes `name`, or `names`.
fn take_names(fields: &mut Fields) -> Result<Option<Vec<String>>, BadRequest> {
    let (one, many) = (fields.take::<String>("name")?, fields.take::<Vec<String>>("names")?);
    Ok((one.is_some() || many.is_some())
        .then(|| one.into_iter().chain(many.into_iter().flatten()).collect()))
}

impl Command {
    /// `None` if `op` is not for the crowd.
    pub(crate) fn take(op: &str, fields: &mut Fields) -> Result<Option<Self>, BadRequest> {
        Ok(Some(match op {
            "spawn" => {
                let gait = with(Gait::default(), fields.take("speed")?, Gait::with_speed);
                let gait = with(gait, fields.take("acceleration")?, Gait::with_acceleration);
                let gait = with(gait, fields.take("turn_rate")?, Gait::with_turn_rate);
                let gait = with(gait, fields.take("gives_way")?, Gait::with_gives_way);
                Self::Spawn {
                    name: fields.require("name")?,
                    at: fields.require("at")?,
                    to: fields.take("to")?,
                    near: Nearness::take(fields)?,
                    gait: with(gait, fields.take("arrival")?, Gait::with_arrival),
                    agent: Box::new(take_agent(fields)?),
                }
            }
            "despawn" => Self::Despawn { name: fields.require("name")? },
            "order" => Self::Order {
                names: take_names(fields)?
                    .ok_or_else(|| BadRequest("name or names is missing".into()))?,
                errand: Errand::take(fields)?,
                near: Nearness::take(fields)?,
            },
            "agents" => Self::Agents { names: take_names(fields)? },
            "add_trees" => Self::AddTrees {
                at: fields.require("at")?,
                radius: fields.require("radius")?,
                height: fields.take("height")?,
            },
            "step" => {
                Self::Step { dt: fields.require("dt")?, count: fields.take("count")?.unwrap_or(1) }
            }
            _ => return Ok(None),
        }))
    }

    /// If it fails, nothing has changed. `profile` is a new agent's, if that is unnamed.
    pub(crate) fn apply(
        self,
        state: &mut State,
        profile: Option<Profile>,
        allowance: &Allowance,
    ) -> Result<Body, Refusal> {
        let State { world, agents, cache, .. } = state;
        match self {
            // A follower keeps its world, so a step brings sectors of its own.
            Self::Step { .. } | Self::Agents { .. } => self.run(world, agents, profile, allowance),
            _ if world.sector_grid().is_none() => self.run(world, agents, profile, allowance),
            _ => answer_with(cache.as_ref(), world, allowance, |world| {
                self.clone().run(world, agents, profile.clone(), allowance)
            })?,
        }
    }

    /// It reads all the ground that it needs before it changes the crowd, so a round that lacks sectors has no effect.
    fn run(
        self,
        world: &World,
        agents: &mut Agents,
        profile: Option<Profile>,
        allowance: &Allowance,
    ) -> Result<Body, Refusal> {
        let limits = &allowance.limits;
        let ids = |agents: &Agents, names: &[String]| {
            names.iter().map(|name| agents.id(name)).collect::<Result<Vec<_>, _>>()
        };
        match self {
            Self::Spawn { name, at, to, near, gait, agent } => {
                gait.validate()?;
                if agents.id(&name).is_err() {
                    at_most("the number of agents", agents.names.len() + 1, limits.agents)?;
                }
                if let Some(count) =
                    profile.as_ref().and_then(|profile| agents.profiles_with(profile))
                {
                    at_most("the crowd's unnamed profiles", count, limits.profiles)?;
                }
                let status = near.status(world, [at, to.unwrap_or(at)], &agent)?;
                let start = world.nearest(at, world.snap_distance(), &agent)?;
                if let Some(start) =
                    start.filter(|_| near.partial || status != Status::OffWorld(End::Goal))
                {
                    let mut follower = Follower::new(start.point, gait)?.with_agent(*agent);
                    match to {
                        Some(to) if near == Nearness::default() => follower.set_goal(to)?,
                        Some(to) => follower.set_order(near.of(Order::go_to(to))?)?,
                        None => {}
                    }
                    agents.add(name, follower, profile);
                }
                Ok(Body::Spawn(Verdict::new(world, &status)))
            }
            Self::Despawn { name } => Ok(Body::Despawn { removed: agents.remove(&name) }),
            Self::Order { names, errand, near } => {
                let ids = ids(agents, &names)?;
                Ok(Body::Order(Verdict::new(
                    world,
                    &errand.give(world, (agents, &ids), near, allowance)?,
                )))
            }
            Self::Agents { names } => {
                let ids = names.map_or_else(
                    || Ok(agents.names.keys().copied().collect()),
                    |names| ids(agents, &names),
                )?;
                Ok(Body::Step {
                    agents: ids
                        .into_iter()
                        .filter_map(|id| agents.report(world, id, Vec::new()))
                        .collect(),
                    unreadable: Vec::new(),
                })
            }
            Self::AddTrees { at, radius, height } => {
                let trees = agents.crowd.trees_mut();
                at_most("the number of trees", trees.len() + at.len(), limits.trees)?;
                let tree = |place| {
                    with(Tree::new(world.point_of(place), radius), height, Tree::with_height)
                };
                // All are checked before the first is planted.
                world
                    .if_loaded(|| Trees::new(at.into_iter().map(tree)))??
                    .iter()
                    .try_for_each(|&tree| trees.insert(tree))?;
                Ok(Body::Trees { trees: trees.len() })
            }
            Self::Step { dt, count } => {
                let reports = agents.step(world, dt, count, allowance)?;
                let unreadable = agents.ground.iter().flat_map(CrowdGround::errors).collect();
                Ok(Body::Step { agents: reports, unreadable })
            }
        }
    }
}
