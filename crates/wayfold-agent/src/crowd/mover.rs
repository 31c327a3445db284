//! Fits a member's wish to the room that it has, moves it, and ends its tick.
//!
//! The *hard* constraints keep it out of walls, trees and other members. Standing still meets them, so they
//! always hold. Within them it clears the way for a push, parts from those that it overlaps, leaves room to those before it, and comes as
//! near to its wish as it can.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Member;
use super::avoidance::{Outcome, crosses_multiple};
use super::body::{Role, TickInput};
use super::intent::{Rank, Wish};
use crate::Cause;
use crate::avoid::{HalfPlane, all_allow, nearest_allowed};
use crate::ground::WorldGround;
use crate::motion::PathMove;

/// Two bodies count as overlapping when their gap is below this, in metres.
pub(super) const OVERLAP: f32 = -0.01;

/// A wish is taken this many times too long, so that a member slides along what is in its way at nearly
/// its full speed.
const VIGOUR: f32 = 1.2;

/// The share of its speed that a member gives to a push from the front or the side. The rest takes it aside.
const BACKING: f32 = 0.8;

/// One at rest gives at least this share of its speed to a push, or that would die out along a chain of them.
const STIRRING: f32 = 0.2;

/// A member is held up below this share of the speed that it would have alone, and still below the second.
const SLOW: f32 = 0.35;
const STILL: f32 = 0.2;

/// A member that makes no progress plans again every so many seconds. It may have been pushed to where
/// the ground holds it.
const REPLAN_EVERY: f32 = 10.0;

/// One member's demand that another clear its way.
#[derive(Clone, Copy, Debug)]
pub(super) struct Push {
    /// The velocities that do.
    pub(super) away: HalfPlane,
    /// Where the one that pushes is going.
    pub(super) heading: Vec2,
    /// Whether the push began with one who has arrived, and is only going back to its place.
    pub(super) is_from_rest: bool,
}

impl Push {
    /// Whether it comes from one who is not going the member's own way.
    fn opposes(&self, wish: &Wish) -> bool {
        wish.rank == Rank::Waiting || wish.heading.dot(self.heading) < 0.3
    }
}

/// Lists that are reused from one member to the next.
#[derive(Clone, Debug, Default)]
pub(super) struct Constraints {
    pub(super) hard: Vec<HalfPlane>,
    pub(super) parting: Vec<HalfPlane>,
    /// What leaves room to those who have gone first.
    pub(super) courtesies: Vec<HalfPlane>,
    all: Vec<HalfPlane>,
}

impl Constraints {
    pub(super) fn begin(&mut self, trees: &[HalfPlane]) {
        self.hard.clear();
        self.hard.extend_from_slice(trees);
        self.parting.clear();
    }

    /// The wish's move along the path, if nothing forbids it. Walls do not come into it: the path is clear of
    /// them, and the ground checks any step that is off the path.
    fn allow(&self, wish: &Wish, push: Option<Push>) -> Option<PathMove> {
        wish.path_move.filter(|it| {
            let velocity = it.velocity.xz();
            [&self.hard, &self.parting, &self.courtesies]
                .iter()
                .all(|planes| all_allow(planes, velocity))
                && push.is_none_or(|push| push.away.allows(velocity))
        })
    }
}

impl Member {
    /// The velocity that the member would take under some constraints.
    pub(super) fn choose_velocity(
        &mut self,
        input: &TickInput<'_>,
        wish: &Wish,
        push: Option<Push>,
        constraints: &mut Constraints,
    ) -> Vec2 {
        let motion = &self.follower.motion;
        if motion.on_link.is_some() || motion.escape.is_some() || wish.is_rooted {
            return wish.velocity;
        }
        match constraints.allow(wish, push) {
            Some(path_move) => path_move.velocity.xz(),
            None => self.solve(input, wish, push, constraints),
        }
    }

    /// Moves the member and ends its tick. It returns how far the member has moved, leaving out wraps.
    pub(super) fn make_move(
        &mut self,
        input: &TickInput<'_>,
        wish: &Wish,
        push: Option<Push>,
        constraints: &mut Constraints,
    ) -> Vec2 {
        if let Some(arrival) = &mut self.follower.navigator.arrival {
            // Two whose places are in each other's way would take turns to push. The first to be pushed leaves off.
            arrival.is_short |= push.is_some_and(|push| push.is_from_rest);
        }
        let has_moved = !wish.is_rooted && self.step(input, wish, push, constraints);
        let velocity = if has_moved { self.follower.motion.velocity.xz() } else { Vec2::ZERO };
        let outcome = Outcome {
            was_held: velocity.dot(wish.heading) < SLOW * wish.speed_alone
                || wish.is_meek
                    && velocity.dot(wish.velocity) < STILL * wish.velocity.length_squared()
                || self.follower.motion.is_at_link(),
            was_still: velocity.length() < STILL * wish.velocity.length(),
            gave_way: push.is_some_and(|push| push.opposes(wish)),
        };
        self.end_tick(input, wish, outcome);
        velocity * input.dt
    }

    /// Returns false if the member stands of its own accord.
    fn step(
        &mut self,
        input: &TickInput<'_>,
        wish: &Wish,
        push: Option<Push>,
        constraints: &mut Constraints,
    ) -> bool {
        let (follower, world, dt) = (&mut self.follower, input.world, input.dt);
        let (motion, Some(walker)) = (&mut follower.motion, &follower.walker) else { return false };
        let ground = &mut WorldGround { world, walker };
        if motion.escape.is_some() {
            motion.move_out(ground, &constraints.hard, dt);
        } else if constraints
            .allow(wish, push)
            .is_some_and(|path_move| motion.apply_move(ground, &path_move))
        {
        } else if motion.on_link.is_some() {
            motion.move_on_path_only(ground, wish.velocity, &constraints.hard, dt);
        } else if wish.velocity == Vec2::ZERO
            && push.is_none()
            && constraints.parting.is_empty()
            && constraints.courtesies.is_empty()
        {
            (motion.velocity, motion.speed) = (Vec3::ZERO, 0.0);
            return false;
        } else {
            if motion.graph.is_none() && ground.graph(None, motion.point()).is_none() {
                motion.graph = world
                    .nearest(motion.point(), 1.0, &follower.agent)
                    .ok()
                    .flatten()
                    .map(|near| near.graph);
            }

            let velocity = self.solve(input, wish, push, constraints);
            let (motion, Some(walker)) = (&mut self.follower.motion, &self.follower.walker) else {
                return false;
            };
            let ground = &mut WorldGround { world, walker };
            motion.move_freely(ground, velocity, &constraints.hard, dt);
        }
        true
    }

    /// Adds the member's walls to the hard constraints, and finds its best velocity.
    fn solve(
        &mut self,
        input: &TickInput<'_>,
        wish: &Wish,
        push: Option<Push>,
        constraints: &mut Constraints,
    ) -> Vec2 {
        let (follower, Constraints { hard, parting, courtesies, all }) =
            (&self.follower, constraints);
        let Some(walker) = &follower.walker else { return Vec2::ZERO };
        let (speed, mut push) = (follower.motion.gait.speed, push);
        let mut wanted = if push.is_some() { wish.velocity } else { VIGOUR * wish.velocity };
        if let Some(Push { away, heading, .. }) = push.as_mut().filter(|push| push.opposes(wish)) {
            // From dead ahead it steps to its own right.
            let side = if heading.perp_dot(away.normal) > 0.15 { 1.0 } else { -1.0 };
            // One of a gathering rather moves up, so that the gathering stays round its goal.
            let side = if wish.is_meek { 0.0 } else { side };
            wanted += heading.perp() * side * speed.min(0.3 * speed + 2.0 * away.min_speed);
            let least = if wish.rank == Rank::Resting { STIRRING * speed } else { 0.0 };
            away.min_speed = away.min_speed.clamp(least, BACKING * speed);
        }
        let away = push.map(|Push { away, .. }| HalfPlane {
            min_speed: away.min_speed.min(0.99 * speed),
            ..away
        });
        let ground = (&WorldGround { world: input.world, walker }, follower.ground_serial);
        self.walls.constrain(
            ground,
            &follower.motion,
            away.map_or(wanted, |it| wanted + it.normal * speed),
            input.dt,
            hard,
        );

        all.clone_from(hard);
        all.extend(away.iter().chain(&*parting).chain(&*courtesies));
        let limit = if away.is_some() || !parting.is_empty() {
            speed
        } else {
            courtesies.iter().map(|it| it.min_speed).fold(wish.velocity.length(), f32::max)
        };
        let best = nearest_allowed(all, wanted, limit);
        match away.filter(|away| !away.allows(best)) {
            // It makes what room it can.
            Some(away) => nearest_allowed(hard, 6.0 * speed * away.normal, speed),
            None => best,
        }
    }

    fn end_tick(&mut self, input: &TickInput<'_>, wish: &Wish, outcome: Outcome) {
        let (follower, dt) = (&mut self.follower, input.dt);
        self.avoidance.heading = wish.heading;
        self.avoidance.count(dt, outcome);
        let (motion, blocker) = (&mut follower.motion, wish.blocker.map(|at| &input.bodies[at]));
        let stalled_for = &mut motion.progress.stalled_for;
        // To wait for one who is getting on is not to be stuck.
        if let Some(blocker) =
            blocker.filter(|it| outcome.was_held && it.is_going() && it.role != Role::Resting)
        {
            *stalled_for = stalled_for.min(blocker.stalled_for);
        }
        motion.is_lost |= crosses_multiple(*stalled_for, *stalled_for + dt, REPLAN_EVERY);
        if wish.may_enter {
            motion.enter_link();
        }
        follower.end_tick(
            Some(input.world),
            dt,
            blocker.map(|it| Cause::Follower(it.id)).or(wish.tree.map(Cause::Tree)),
        );
    }
}
