//! The requests that fill a crowd and step it.

use std::collections::HashMap;

use wayfold_agent::{Crowd, Event, Follower, FollowerId, Gait, Tree};
use wayfold_core::internal::check;
use wayfold_core::{LinkKind, Profile, Vec3};
use wayfold_query::{Agent, End, Place, Request, Status, World};

use crate::allowance::at_most;
use crate::fields::{Fields, with};
use crate::refusal::BadRequest;
use crate::reply::{Body, Report, Verdict, link_name};
use crate::search::take_agent;
use crate::{Allowance, Fault, Refusal};

/// The most steps, and the most seconds, that one request may ask for.
const MOST_STEPS: u64 = 1_000_000;
const MOST_SECONDS: f32 = 100_000.0;
/// A step cannot be stopped, so under a limit of time or work each is short.
const LONGEST_METERED_STEP: f32 = 1.0;
/// About the work of moving one follower for a tick, and the ticks in a second of a long step.
const TICK_WORK: f64 = 32.0;
const TICKS_A_SECOND: f64 = 10.0;
/// The metres between the points of a trail.
const TRAIL_SPACING: f32 = 0.2;

pub(crate) enum Order {
    Spawn { name: String, at: Place, to: Option<Place>, gait: Gait, agent: Box<Agent> },
    Despawn { name: String },
    AddTrees { at: Vec<Place>, radius: f32, height: Option<f32> },
    Step { dt: f32, count: u64 },
}

/// A crowd whose followers have names.
#[derive(Debug)]
pub struct Agents {
    /// The followers, and the trees.
    pub crowd: Crowd,
    /// In the order of spawning.
    pub names: Vec<(String, FollowerId)>,
    ids: HashMap<String, FollowerId>,
    /// Each unnamed profile among them, and who has it. They keep its layer in memory.
    profiles: Vec<(Profile, Vec<FollowerId>)>,
    /// For each follower, the runs that it has made between wraps and teleporters, if they are kept.
    pub trails: Option<HashMap<FollowerId, Vec<Vec<Vec3>>>>,
}

impl Order {
    /// `None` if `op` is not for the crowd.
    pub(crate) fn take(op: &str, fields: &mut Fields) -> Result<Option<Self>, BadRequest> {
        Ok(Some(match op {
            "spawn" => {
                let gait = with(Gait::default(), fields.take("speed")?, Gait::with_speed);
                let gait = with(gait, fields.take("acceleration")?, Gait::with_acceleration);
                Self::Spawn {
                    name: fields.require("name")?,
                    at: fields.require("at")?,
                    to: fields.take("to")?,
                    gait: with(gait, fields.take("arrival")?, Gait::with_arrival),
                    agent: Box::new(take_agent(fields)?),
                }
            }
            "despawn" => Self::Despawn { name: fields.require("name")? },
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
        world: &World,
        agents: &mut Agents,
        profile: Option<Profile>,
        allowance: &Allowance,
    ) -> Result<Body, Refusal> {
        let limits = &allowance.limits;
        match self {
            Self::Spawn { name, at, to, gait, agent } => {
                gait.validate()?;
                if !agents.ids.contains_key(&name) {
                    at_most("the number of agents", agents.ids.len() + 1, limits.agents)?;
                }
                if profile.as_ref().is_some_and(|it| agents.profiles.iter().all(|had| had.0 != *it))
                {
                    let count = agents.profiles.len() + 1;
                    at_most("the crowd's unnamed profiles", count, limits.profiles)?;
                }
                let request = Request::new(at, to.unwrap_or(at)).with_agent((*agent).clone());
                let status = world.reachable(&request)?;
                let start = world.nearest(at, world.snap_distance(), &agent)?;
                if let Some(start) = start.filter(|_| status != Status::OffWorld(End::Goal)) {
                    let mut follower = Follower::new(start.point, gait)?.with_agent(*agent);
                    to.map(|to| follower.set_goal(to)).transpose()?;
                    agents.add(name, follower, profile);
                }
                Ok(Body::Spawn(Verdict::new(world, &status)))
            }
            Self::Despawn { name } => Ok(Body::Despawn { removed: agents.remove(&name) }),
            Self::AddTrees { at, radius, height } => {
                let mut trees = agents.crowd.trees().clone();
                at_most("the number of trees", trees.len() + at.len(), limits.trees)?;
                for place in at {
                    let tree = Tree::new(world.point_of(place), radius);
                    trees.insert(with(tree, height, Tree::with_height))?;
                }
                *agents.crowd.trees_mut() = trees;
                Ok(Body::Trees { trees: agents.crowd.trees().len() })
            }
            Self::Step { dt, count } => {
                Ok(Body::Step { agents: agents.step(world, dt, count, allowance)? })
            }
        }
    }
}

impl Agents {
    pub(crate) fn new() -> Self {
        let crowd = Crowd::new().with_threads(true);
        Self { crowd, names: Vec::new(), ids: HashMap::new(), profiles: Vec::new(), trails: None }
    }

    fn add(&mut self, name: String, follower: Follower, profile: Option<Profile>) {
        self.remove(&name);
        let (start, id) = (follower.position(), self.crowd.add(follower));
        self.trails.iter_mut().for_each(|trails| _ = trails.insert(id, vec![vec![start]]));
        self.ids.insert(name.clone(), id);
        self.names.push((name, id));
        let Some(profile) = profile else { return };
        match self.profiles.iter_mut().find(|had| had.0 == profile) {
            Some((_, followers)) => followers.push(id),
            None => self.profiles.push((profile, vec![id])),
        }
    }

    fn remove(&mut self, name: &str) -> bool {
        let Some(id) = self.ids.remove(name) else { return false };
        self.names.retain(|named| named.1 != id);
        self.profiles.retain_mut(|(_, followers)| {
            followers.retain(|&follower| follower != id);
            !followers.is_empty()
        });
        self.crowd.remove(id).is_some()
    }

    fn step(
        &mut self,
        world: &World,
        dt: f32,
        count: u64,
        allowance: &Allowance,
    ) -> Result<Vec<Report>, Refusal> {
        let (is_count, seconds) = ((1..=MOST_STEPS).contains(&count), dt * count as f32);
        check::that(is_count, "count", count, format_args!("from 1 to {MOST_STEPS}"))?;
        let expected = format_args!("at most {MOST_SECONDS} seconds");
        check::that(seconds <= MOST_SECONDS, "dt times count", seconds, expected)?;
        let is_brief = dt <= LONGEST_METERED_STEP || !allowance.is_metered();
        let expected = format_args!("at most {LONGEST_METERED_STEP} s here; raise count instead");
        check::that(is_brief, "dt", dt, expected)?;
        let ticks = (f64::from(seconds) * TICKS_A_SECOND).max(count as f64);
        allowance.afford("so many steps", ticks * self.crowd.len() as f64 * TICK_WORK)?;
        let mut links = HashMap::<_, Vec<_>>::new();
        for done in 0..count {
            // The price leaves out trees and plans, so the clock is the last word.
            allowance.check_time().map_err(|_| {
                Refusal::new(Fault::OutOfTime, format!("the time ran out after {done} steps"))
            })?;
            self.crowd.step(world, dt)?;
            for (id, event) in self.crowd.events() {
                if let Event::LinkReached { link, .. } = event {
                    links.entry(id).or_default().push(link_name(world, link));
                }
            }
            self.extend_trails();
        }
        let report = |(name, id): &(String, FollowerId)| {
            self.crowd.get(*id).map(|follower| Report {
                name: name.clone(),
                position: follower.position().into(),
                velocity: follower.velocity().into(),
                state: follower.state().name(),
                links: links.remove(id).unwrap_or_default(),
                cause: follower.stuck().map(|stuck| stuck.cause.to_string()),
            })
        };
        Ok(self.names.iter().filter_map(report).collect())
    }

    fn extend_trails(&mut self) {
        let Some(trails) = &mut self.trails else { return };
        let is_leap = |event: &Event| {
            matches!(
                event,
                Event::Wrapped { .. } | Event::LinkLeft { kind: LinkKind::Teleporter, .. }
            )
        };
        for (id, follower) in self.crowd.iter() {
            let (runs, here) = (trails.entry(id).or_default(), follower.position());
            match runs.last_mut().filter(|_| !follower.events().iter().any(is_leap)) {
                Some(run) if run.last().is_some_and(|it| it.distance(here) < TRAIL_SPACING) => {}
                Some(run) => run.push(here),
                None => runs.push(vec![here]),
            }
        }
    }
}
