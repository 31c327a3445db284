//! Finds a follower's plan in a world, and refines it into the path a stretch at a time.

use glam::Vec3;
use wayfold_core::GraphId;
use wayfold_query::{End, Request, RequestError, Status, World};

use super::Follower;
use super::navigator::Goal;
use crate::ground::WorldGround;
use crate::{Cause, Event};

/// The path is kept this many metres longer than the follower needs to stop, so that the follower
/// can be pushed along it.
const PATH_MARGIN: f32 = 8.0;

impl Follower {
    /// Whether a plan is needed and may be made now. None is made in mid-link.
    pub(crate) fn wants_plan(&self) -> bool {
        self.navigator.needs_plan && self.navigator.cooldown <= 0.0 && self.motion.on_link.is_none()
    }

    /// Finds a plan, and returns how many nodes and portals the search expanded.
    pub(crate) fn plan(&mut self, world: &World) -> Result<usize, RequestError> {
        self.navigator.version = world.version();
        if self.plan_from_field(world) {
            return Ok(0);
        }
        let Some(goal) = self.navigator.goal_place() else { return Ok(0) };
        let request = Request::new(self.position(), goal).with_agent(self.agent().clone());
        let answer = world.plan(&request)?;
        let Some((plan, start)) = answer.route().zip(answer.start) else {
            let is_off_world = answer.status == Status::OffWorld(End::Start);
            let closed = is_off_world.then(|| self.explain_closed(world, None)).flatten();
            let cause = closed.unwrap_or(Cause::NoRoute(answer.status));
            self.navigator.plan_failed(&mut self.motion, goal, cause);
            return Ok(answer.expanded);
        };
        self.navigator.plan_succeeded(&mut self.motion, goal, plan.cost);
        self.navigator.course = Some(Box::new(plan.course()));
        self.navigator.ends_off_goal = answer.goal.is_some_and(|end| end.moved > 0.0);
        self.begin_path(world, start.point, Some(start.graph));
        self.extend_path(world, 0.0);
        Ok(answer.expanded)
    }

    /// Reads a route, or a failure, from the follower's field. Returns false if a search is needed:
    /// the goal is not a field, or the field's route is blocked in this snapshot.
    fn plan_from_field(&mut self, world: &World) -> bool {
        let from = self.position();
        let Some(Goal::Field(field, target)) = &mut self.navigator.goal else { return false };
        let answer = field.route(from).map_err(Cause::Refused);
        let route = answer.and_then(|answer| answer.into_route().map_err(Cause::NoRoute));
        let end = route.as_ref().map_or(from, |route| route.points()[route.points().len() - 1]);
        *target = Some(end.into());
        match route {
            Ok(route) if world.is_stale(&route, &self.agent) => return false,
            Ok(route) => {
                self.navigator.plan_succeeded(&mut self.motion, end.into(), route.cost());
                self.begin_path(world, route.points()[0], None);
                self.motion.is_path_complete = true;
                self.navigator.append_stretch(&mut self.motion, route);
            }
            Err(cause) => self.navigator.plan_failed(&mut self.motion, end.into(), cause),
        }
        true
    }

    fn begin_path(&mut self, world: &World, start: Vec3, graph: Option<GraphId>) {
        self.motion.begin_path(start, graph);
        if let Some(walker) = &self.walker {
            self.motion.unwrap_path_start(&WorldGround { world, walker }, start);
        }
    }

    /// Blocks the follower, because the world refuses requests for its agent.
    pub(crate) fn report_refused(&mut self, error: RequestError) {
        let goal = self.navigator.goal_place().unwrap_or(self.position().into());
        self.navigator.plan_failed(&mut self.motion, goal, Cause::Refused(error));
    }

    /// Refines more of the plan until the path is long enough for a tick of `dt` and for braking.
    pub(crate) fn extend_path(&mut self, world: &World, dt: f32) {
        let (navigator, motion) = (&mut self.navigator, &mut self.motion);
        let (speed, acceleration) = (motion.gait.speed, motion.gait.acceleration);
        let wanted =
            PATH_MARGIN + motion.gait.arrival + speed * (dt + 0.5 + 0.5 * speed / acceleration);
        while let Some(course) = &mut navigator.course
            && (navigator.stretches.is_empty()
                || motion.path.distance_to_end(motion.position) < wanted)
        {
            let Ok(Some(route)) = course.next_stretch(world, &self.agent) else {
                (navigator.course, navigator.needs_plan) = (None, true);
                break;
            };
            if course.is_finished() {
                (navigator.course, motion.is_path_complete) = (None, true);
            }
            if !navigator.stretches.is_empty() {
                motion.events.push(Event::NextStretch);
            }
            navigator.append_stretch(motion, route);
        }
    }
}
