//! The tick of a member that has a path, phase by phase.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::sense::{TREE_RANGE_FRACTION, sensing_range};
use super::{Outcome, Steering, TIME_HORIZON};
use crate::FollowerId;
use crate::avoid::steer_round;
use crate::crowd::avoidance::{PUSH_AFTER, WalkResult};
use crate::crowd::body::Role;
use crate::crowd::queue;
use crate::crowd::right_of_way::{Priority, Push, give_way, obstruction};
use crate::motion::PathMove;

/// Within this many metres of the link that it has left, a follower yields aside but not backward.
const NO_BACKING_RANGE: f32 = 0.8;
/// A follower is waiting, or held up, below this fraction of the speed that it would have alone.
const SLOW: f32 = 0.35;
/// A follower is standing still below this fraction of its preferred speed.
const STILL: f32 = 0.2;

/// What the member wants to do in this tick. Each phase before the move refines it.
struct Intent {
    /// The path's heading, turned round any trees.
    heading: Vec2,
    /// The preferred velocity.
    velocity: Vec2,
    /// Whether the member is in a door as the tick begins, and so can go neither aside nor back.
    is_in_door: bool,
    /// Whether the member neither queues nor yields.
    goes_first: bool,
    /// Whether no phase has turned or slowed the member, so that its path move is still good.
    keeps_path_move: bool,
    /// Whether the member waits its turn at a link.
    is_waiting: bool,
    /// The nearest neighbour that is in the way.
    blocker: Option<FollowerId>,
    /// Whether the member pushes with its own priority.
    is_pushing: bool,
}

impl Steering<'_, '_> {
    /// Walks among others. `path_move` is the move that the member would make if it were alone.
    pub(super) fn walk(&mut self, path_move: PathMove) -> Outcome {
        self.count_down_pass_through();
        self.drop_ignored();
        let tree_count = self.add_sentry_discs();
        if self.is_goal_taken() {
            self.motion.velocity = Vec3::ZERO;
            return Outcome::NearEnough;
        }

        let mut intent = self.follow_path(&path_move);
        self.slow_for_queue(&mut intent, &path_move);
        self.apply_right_of_way(&mut intent);
        self.avoid_and_move(&intent, path_move);

        self.update_timers(&intent, &path_move);
        self.break_deadlock(intent.is_in_door, intent.blocker.is_some());
        self.name_hindrance(intent.blocker, tree_count)
    }

    /// The first intent: along the path, and round any tree or sentry that is on it.
    fn follow_path(&mut self, path_move: &PathMove) -> Intent {
        let (path_heading, is_in_door) = (self.motion.heading(), self.motion.is_in_door());
        let heading = if is_in_door { path_heading } else { self.turn_round_discs(path_heading) };
        let keeps_path_move = heading == path_heading;
        let velocity = if keeps_path_move && !self.motion.gait.acceleration.is_finite() {
            path_move.velocity.xz()
        } else {
            heading * path_move.target_speed
        };
        Intent {
            heading,
            velocity,
            is_in_door,
            goes_first: is_in_door || self.own.role == Role::Unyielding,
            keeps_path_move,
            is_waiting: false,
            blocker: None,
            is_pushing: false,
        }
    }

    /// The heading that clears the discs ahead. The side that it takes is kept for the next tick.
    fn turn_round_discs(&mut self, heading: Vec2) -> Vec2 {
        let (discs, kept_side) = (&self.scratch.discs, self.avoidance.side);
        if discs.is_empty() {
            self.avoidance.side = None;
            return heading;
        }
        // Nothing beyond the next stop is in the way, and a tree on the stop is walked up to.
        let range = TREE_RANGE_FRACTION * sensing_range(self.motion.gait.speed);
        let range = self.motion.distance_to_stop(range);
        let mut detour = steer_round(discs, heading, range, kept_side);
        // The nearer side of a tree may be the one with a wall.
        if let Some((turned, side)) = detour.filter(|_| kept_side.is_none()) {
            let ahead = discs.iter().find(|disc| disc.blocks(heading, range));
            let distance = ahead.map_or(0.0, |disc| disc.offset.length());
            let mut is_open = |way: Vec2| self.motion.can_step(&mut self.ground, way * distance);
            if !is_open(turned) {
                let other = steer_round(discs, heading, range, Some(side.other()));
                detour = other.filter(|other| is_open(other.0)).or(detour);
            }
        }
        self.avoidance.side = detour.map(|(_, side)| side);
        detour.map_or(heading, |(heading, _)| heading)
    }

    /// Keeps the member back from a link while it is another's turn.
    fn slow_for_queue(&mut self, intent: &mut Intent, path_move: &PathMove) {
        let limit = queue::speed_limit(self.own, &self.scratch.neighbours);
        let Some(speed) = limit.filter(|&it| !intent.goes_first && it < path_move.target_speed)
        else {
            return;
        };
        (intent.velocity, intent.keeps_path_move) = (intent.heading * speed, false);
        intent.is_waiting = speed < SLOW * path_move.target_speed;
        if intent.is_waiting {
            // Waiting in a queue does not count as being stuck.
            self.motion.progress.stalled_for = 0.0;
        }
    }

    /// Yields to a push of stronger priority, or else pushes if the member has been held up.
    fn apply_right_of_way(&mut self, intent: &mut Intent) {
        let (priority, heading) = (self.update_priority(intent.is_in_door), intent.heading);
        let (neighbours, avoidance) = (&self.scratch.neighbours, &mut *self.avoidance);
        let is_in_the_way = |offset, radius_sum| obstruction(offset, radius_sum, heading) > 0.0;
        let blocker = neighbours.iter().find(|it| is_in_the_way(it.offset, it.radius_sum));
        intent.blocker = blocker.map(|it| it.body.id);

        let going = if intent.is_waiting { Vec2::ZERO } else { heading };
        let yielding = (!intent.goes_first).then(|| give_way(neighbours, priority, going));
        if let Some(yielding) = yielding.flatten() {
            avoidance.push = Some(yielding.push);
            // A body with inertia would be carried back through the door that it has just left.
            let mut away = yielding.push.heading;
            if away.dot(heading) < 0.0 && self.motion.is_near_link_exit(NO_BACKING_RANGE) {
                away = away.reject_from_normalized(heading);
            }
            intent.velocity = intent.velocity.lerp(away * self.motion.gait.speed, yielding.urgency);
            intent.keeps_path_move &= yielding.urgency == 0.0;
        } else {
            let insists =
                intent.goes_first || avoidance.held_up > PUSH_AFTER || avoidance.push.is_some();
            intent.is_pushing = insists && !intent.is_waiting && intent.blocker.is_some();
            avoidance.push = intent.is_pushing.then_some(Push { heading, priority });
        }
    }

    fn update_priority(&mut self, is_in_door: bool) -> Priority {
        if is_in_door {
            self.avoidance.set_leaving_link();
            return Priority::in_door(self.own.id.0);
        }
        let is_clear = self.scratch.neighbours.first().is_none_or(|it| it.gap > 1.0);
        self.avoidance.update_priority(self.own, self.input.clock, is_clear)
    }

    /// Moves the member. Velocity obstacles apply unless it is in a door or has a push, and they
    /// look no farther ahead than its next stop.
    fn avoid_and_move(&mut self, intent: &Intent, path_move: PathMove) {
        let speed = path_move.target_speed;
        let horizon =
            (self.motion.distance_to_stop(TIME_HORIZON * speed) / speed).max(self.input.dt);
        let uses_obstacles = self.avoidance.push.is_none() && !intent.is_in_door;
        self.move_constrained(
            intent.velocity,
            uses_obstacles.then_some(horizon),
            intent.keeps_path_move.then_some(path_move),
        );
    }

    /// Compares the move that the member made with the one that it wanted.
    fn update_timers(&mut self, intent: &Intent, path_move: &PathMove) {
        let (velocity, speed_alone) = (self.motion.velocity.xz(), path_move.velocity.xz().length());
        let result = WalkResult {
            was_slow: velocity.dot(intent.heading) < SLOW * speed_alone || self.motion.is_at_link(),
            was_still: velocity.length() < STILL * intent.velocity.length(),
            has_pushed: intent.is_pushing,
        };
        self.avoidance.update_timers(self.input.dt, result);
    }

    /// What to blame if the member turns out to be stuck: its blocker, or else a close neighbour,
    /// or else a close tree.
    fn name_hindrance(&self, blocker: Option<FollowerId>, tree_count: usize) -> Outcome {
        let neighbour = self.scratch.neighbours.first().filter(|it| it.gap < 0.5);
        let tree = self.scratch.discs[..tree_count].first().filter(|it| it.gap() < 1.0);
        match (blocker.or(neighbour.map(|it| it.body.id)), tree) {
            (Some(other), _) => Outcome::BehindFollower(other),
            (None, Some(tree)) => Outcome::BehindTree(tree.position),
            (None, None) => Outcome::Clear,
        }
    }
}
