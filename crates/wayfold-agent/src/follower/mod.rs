//! One agent on its way.

mod blockage;
mod errand;
mod live;
mod save;
mod upkeep;

use glam::Vec3;
use wayfold_core::InvalidValue;
use wayfold_core::internal::check;
use wayfold_query::{Agent, Field, Place, RequestError, Route, Walker, World};

use self::errand::{Errand, Goal};
use crate::ground::WorldGround;
use crate::motion::{Motion, Passage};
use crate::track::Way;
use crate::{Cause, Event, Gait, State, Stuck};

/// A longer step is cut into equal ticks, in seconds.
const LONGEST_TICK: f32 = 0.1;

/// Moves one agent to a goal: it plans, walks, takes links, and plans again when it must.
///
/// It moves the agent itself. To leave that to the game's physics, call [`Self::set_position`]
/// before each step, and apply [`Self::velocity`] after it.
#[derive(Clone, Debug)]
pub struct Follower {
    /// Boxed, since a tick does not read it.
    agent: Box<Agent>,
    pub(crate) motion: Motion,
    pub(crate) errand: Errand,
    /// Over the whole of the last step.
    pub(crate) velocity: Vec3,
    /// For the snapshot that it last saw. It is the only field that holds on to a world.
    pub(crate) walker: Option<Walker>,
}

impl Follower {
    /// The longest step, in seconds.
    pub const MAX_STEP: f32 = 60.0;

    /// A follower with its feet at a point, for the world's default agent.
    pub fn new(position: impl Into<Vec3>, gait: Gait) -> Result<Self, InvalidValue> {
        let position = position.into();
        check::point("position", position)?;
        gait.validate()?;
        let (motion, errand) = (Motion::new(position, gait), Errand::default());
        Ok(Self { agent: Box::default(), motion, errand, velocity: Vec3::ZERO, walker: None })
    }

    /// As [`Self::set_agent`].
    #[must_use]
    pub fn with_agent(mut self, agent: impl Into<Agent>) -> Self {
        self.set_agent(agent);
        self
    }

    /// Sets its size, keys and abilities. If it is on its way, it plans again.
    pub fn set_agent(&mut self, agent: impl Into<Agent>) {
        (*self.agent, self.walker) = (agent.into(), None);
        self.errand.plan_now();
        if self.errand.goal.is_none() {
            // It may have been refused, with nowhere to go.
            self.errand = Errand::default();
        }
    }

    /// Sets how it moves.
    pub fn set_gait(&mut self, gait: Gait) -> Result<(), InvalidValue> {
        gait.validate().map(|()| self.motion.gait = gait)
    }

    /// Sends it to a place. To chase something, call this at every step: it plans again only when
    /// the goal has moved by a tenth of the distance to it. On a link, it finishes the link first.
    pub fn set_goal(&mut self, goal: impl Into<Place>) -> Result<(), InvalidValue> {
        let goal = goal.into();
        check::point("goal", goal.point())?;
        match &mut self.errand.goal {
            Some(Goal::Place(old)) => *old = goal,
            _ => self.begin(Goal::Place(goal)),
        }
        self.errand.note_goal(self.motion.point());
        Ok(())
    }

    /// Sends it to the target of a field that was made for its agent. It reads its way from the
    /// field, with no search, unless that way has been blocked since the field was made.
    pub fn follow_field(&mut self, field: Field) {
        self.begin(Goal::Field(field, None));
    }

    /// Has it walk a route that was found for its agent. If that becomes blocked, or it is pushed
    /// off it, it plans its own way to the route's end. So it does if it is on a link now.
    pub fn follow(&mut self, route: Route) {
        let points = route.points();
        let (start, end) = (points[0], points[points.len() - 1]);
        if self.begin_given(start, end) {
            self.errand.cost = Some(route.cost());
            self.errand.append(&mut self.motion, route);
        }
    }

    /// As [`Self::follow`], for straight walks through points of your own, such as a patrol. They
    /// are taken on trust, and edits do not bar them.
    pub fn follow_points(
        &mut self,
        points: impl IntoIterator<Item = impl Into<Vec3>>,
    ) -> Result<(), InvalidValue> {
        let points: Vec<Vec3> = points.into_iter().map(Into::into).collect();
        check::that(!points.is_empty(), "the number of points", 0, "at least 1")?;
        for (at, &point) in points.iter().enumerate() {
            check::point(format_args!("point {at}"), point)?;
        }
        if self.begin_given(self.position(), points[points.len() - 1]) {
            points
                .iter()
                .for_each(|point| self.motion.track.push(point.as_dvec3(), Way::Walk(None)));
        }
        Ok(())
    }

    /// Drops its goal. It stops at once, or at the end of the link that it is on.
    pub fn stop(&mut self) {
        self.errand = Errand::default();
        self.motion.cut_short();
    }

    /// Says where its feet really are: after the game's physics, a shove or a teleport. It finds
    /// its route again from there, or plans another. While it crosses a link by itself, this is
    /// ignored, but for a move of up to a metre in a door.
    pub fn set_position(&mut self, position: impl Into<Vec3>) -> Result<(), InvalidValue> {
        let position = position.into();
        check::point("position", position).map(|()| self.motion.place(position))
    }

    /// Hands it back at the start of the link where it waits for the game, to cross by itself: the
    /// door is open now. False if it is not waiting.
    pub fn cross_link(&mut self) -> bool {
        let is_waiting = matches!(self.motion.passage, Some(Passage::Game { .. }));
        if is_waiting {
            self.motion.passage = Some(Passage::Itself);
        }
        is_waiting
    }

    /// Hands it back once the game has taken it over the link: where the game has put it, or at
    /// the far end if that is still within half a metre of the near one. False if it is not waiting.
    pub fn finish_link(&mut self) -> bool {
        self.motion.finish_link()
    }

    /// Lets `dt` seconds pass in a world, which may be a later snapshot than the last. Any plan
    /// that it needs is found at once; a [`Crowd`](crate::Crowd) has a budget for them.
    pub fn step(&mut self, world: &World, dt: f32) -> Result<&[Event], RequestError> {
        let (ticks, tick) = ticks(dt)?;
        self.take_in(world, dt)?;
        for _ in 0..ticks {
            if self.wants_plan() {
                self.plan(world)?;
            }
            self.look_ahead(world, tick);
            if let Some(walker) = self.walker.as_ref().filter(|_| tick > 0.0) {
                self.motion.go(&mut WorldGround { world, walker }, tick);
                self.velocity += self.motion.velocity / ticks as f32;
            }
            self.review(Some(world), tick, Cause::Held);
        }
        Ok(self.events())
    }

    /// Where its feet are.
    pub fn position(&self) -> Vec3 {
        self.motion.point()
    }

    /// The velocity that made its last step, leaving out wraps and teleporters.
    pub fn velocity(&self) -> Vec3 {
        self.velocity
    }

    /// What it is doing.
    pub fn state(&self) -> State {
        let motion = &self.motion;
        let is_held_in_door = motion.is_in_door() && motion.progress.stalled > motion.gait.patience;
        match &self.errand {
            Errand { stuck: Some(_), .. } if is_held_in_door => State::Blocked,
            _ if motion.passage.is_some() => State::OnLink,
            Errand { stuck: Some(_), .. } => State::Blocked,
            Errand { rest: Some(_), .. } => State::Arrived,
            Errand { goal: Some(_), .. } => State::Moving,
            _ => State::Idle,
        }
    }

    /// What happened in its last step, in order.
    pub fn events(&self) -> &[Event] {
        &self.motion.events
    }

    /// Where it is stuck and why, while it is [blocked](State::Blocked).
    pub fn stuck(&self) -> Option<&Stuck> {
        self.errand.stuck.as_deref()
    }

    /// The place that it was sent to, or the end of the route that it was given.
    pub fn goal(&self) -> Option<Place> {
        self.errand.place()
    }

    /// What its latest plan costs, from where that began.
    pub fn cost(&self) -> Option<f64> {
        self.errand.cost
    }

    /// The points ahead of it that it holds in detail. They run on past an edge that wraps.
    pub fn points_ahead(&self) -> impl Iterator<Item = Vec3> + '_ {
        self.motion.track.points_ahead()
    }

    /// Where its plan ends, while that is beyond [what it holds in detail](Self::points_ahead).
    pub fn plan_end(&self) -> Option<Vec3> {
        self.errand.course.as_ref().map(|course| course.goal().point)
    }

    /// Its size, keys and abilities.
    pub fn agent(&self) -> &Agent {
        &self.agent
    }

    /// The radius that its agent has in the world that it last stepped in.
    pub fn radius(&self) -> Option<f32> {
        self.walker.as_ref().map(|walker| walker.profile().radius)
    }

    /// How it moves.
    pub fn gait(&self) -> Gait {
        self.motion.gait
    }

    fn begin(&mut self, goal: Goal) {
        self.errand = Errand::new(goal);
        self.motion.cut_short();
    }

    /// Starts a track that needs no plan, unless it is on a link.
    fn begin_given(&mut self, start: Vec3, end: Vec3) -> bool {
        self.begin(Goal::Place(end.into()));
        let is_free = self.motion.passage.is_none();
        if is_free {
            self.errand.set_out(end.into());
            self.motion.set_out(start, None);
            // The route may be from any snapshot, and has to be checked.
            (self.motion.is_final, self.walker) = (true, None);
        }
        is_free
    }
}

/// How many ticks a step has, and how long each is.
pub(crate) fn ticks(dt: f32) -> Result<(u32, f32), InvalidValue> {
    let expected = format_args!("from 0 to {} seconds", Follower::MAX_STEP);
    check::that((0.0..=Follower::MAX_STEP).contains(&dt), "dt", dt, expected)?;
    let count = (dt / LONGEST_TICK - 1e-3).ceil().max(1.0);
    // Dividing by less than a microsecond could overflow, and nothing moves in it.
    Ok((count as u32, if dt < 1e-6 { 0.0 } else { dt / count }))
}
