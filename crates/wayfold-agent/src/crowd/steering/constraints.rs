//! Fits a member's preferred velocity to the constraints of avoidance, and moves the member.
//!
//! The *hard* constraints keep bodies apart. In one tick a member may close half of the gap to a
//! neighbour, and all of the gap to a wall or a tree. Standing still meets them, so they always
//! hold.
//!
//! The *soft* constraints are ORCA's velocity obstacles, which make for early and gentle turns, and
//! the separation of bodies that overlap. The member keeps as many as it can, nearest first.

use glam::{Vec2, Vec3Swizzles};

use super::{OVERLAP, Scratch, Steering, TOUCH};
use crate::avoid::{HalfPlane, VelocityObstacle, all_allow, nearest_allowed};
use crate::crowd::body::Role;
use crate::ground::Ground;
use crate::motion::PathMove;

/// How many of the nearest neighbours get a soft constraint.
const MAX_SOFT_NEIGHBOURS: usize = 8;
/// The gap that a follower likes to leave when it passes another, in metres.
const PASSING_MARGIN: f32 = 0.08;
/// A follower slides along a wall this many metres off it, so that rounding never refuses the step.
const WALL_SKIN: f32 = 0.004;
/// The seconds in which two bodies that overlap should separate.
const SEPARATION_TIME: f32 = 0.2;

impl Steering<'_, '_> {
    /// Moves at the allowed velocity that is nearest to `preferred`. Velocity obstacles apply only
    /// with a time `horizon`. A `path_move` that violates no constraint is made exactly as it is.
    ///
    /// Returns false if the member had to keep to its path, or stand, for lack of room.
    pub(super) fn move_constrained(
        &mut self,
        preferred: Vec2,
        horizon: Option<f32>,
        path_move: Option<PathMove>,
    ) -> bool {
        self.list_hard_constraints();
        self.add_soft_constraints(horizon);
        if path_move.is_some_and(|path_move| self.try_path_move(preferred, &path_move)) {
            return true;
        }
        let dt = self.input.dt;
        if self.motion.is_in_door() {
            self.motion.move_on_path_only(&mut self.ground, preferred, &self.scratch.hard, dt);
            return false;
        }
        self.add_wall_constraints();
        let velocity = self.solve(preferred);
        self.motion.move_freely(&mut self.ground, velocity, &self.scratch.hard, dt)
    }

    /// Lists a constraint for each neighbour and disc that the member could touch in this tick.
    fn list_hard_constraints(&mut self) {
        let (dt, speed) = (self.input.dt, self.motion.gait.speed);
        let Scratch { neighbours, discs, hard, .. } = &mut *self.scratch;
        hard.clear();
        let near = neighbours.iter().take_while(|other| other.gap < 2.0 * speed * dt);
        // A follower that was put down inside others would be held by them from every side.
        let near = near.filter(|other| other.gap > -TOUCH);
        hard.extend(near.map(|other| HalfPlane::limit_approach(other.toward, 0.5 * other.gap, dt)));
        for disc in discs.iter().filter(|disc| disc.gap() < speed * dt) {
            hard.push(HalfPlane::limit_approach(disc.offset.normalize_or(Vec2::X), disc.gap(), dt));
        }
    }

    fn add_soft_constraints(&mut self, horizon: Option<f32>) {
        let (own, speed) = (self.own, self.motion.gait.speed);
        let Scratch { neighbours, hard, all, .. } = &mut *self.scratch;
        all.clone_from(hard);
        for other in neighbours.iter().take(MAX_SOFT_NEIGHBOURS) {
            let share = match (own.role, other.body.role) {
                (Role::Unyielding, Role::Walking | Role::Resting) => continue,
                (Role::Unyielding, _) | (_, Role::Walking) => 0.5,
                _ => 1.0,
            };
            if other.gap < OVERLAP {
                let min_speed = (0.7 * speed).min(-other.gap / SEPARATION_TIME);
                all.push(HalfPlane { normal: -other.toward, min_speed });
            } else if let Some(horizon) = horizon {
                let obstacle = VelocityObstacle {
                    offset: other.offset,
                    radius_sum: other.radius_sum + PASSING_MARGIN.min(0.5 * other.gap),
                    own_velocity: own.velocity,
                    other_velocity: other.body.velocity,
                    share,
                };
                all.push(obstacle.half_plane(horizon));
            }
        }
    }

    /// Makes the move along the path if nothing forbids it. Walls need no constraints here: the
    /// path is clear of them, and the ground checks any step that is off the path.
    fn try_path_move(&mut self, preferred: Vec2, path_move: &PathMove) -> bool {
        let (dt, gait, previous) = (self.input.dt, self.motion.gait, self.own.velocity);
        // After a swerve, a follower with limited acceleration has to turn back gradually.
        let is_lined_up = !self.motion.is_off_path()
            || previous.dot(preferred.normalize_or_zero())
                >= 0.98 * previous.length() - gait.acceleration * dt
            || path_move.target_speed < gait.speed;
        is_lined_up
            && all_allow(&self.scratch.all, preferred)
            && all_allow(&self.scratch.hard, path_move.velocity.xz())
            && self.motion.apply_move(&mut self.ground, path_move)
    }

    /// Adds a hard constraint for each wall that the member could touch in this tick.
    fn add_wall_constraints(&mut self) {
        let (dt, point, radius) = (self.input.dt, self.motion.point(), self.own.radius);
        let Scratch { hard, all, .. } = &mut *self.scratch;
        let (first_wall, range) = (hard.len(), radius + WALL_SKIN + self.motion.gait.speed * dt);
        self.ground.walls_near(self.motion.graph, point, range, |wall| {
            let [from, to] = wall.map(|end| end - point.xz());
            let fraction = -from.dot(to - from) / from.distance_squared(to);
            let nearest = from.lerp(to, fraction.clamp(0.0, 1.0));
            if let Some(toward) = nearest.try_normalize() {
                let gap = nearest.length() - radius - WALL_SKIN;
                hard.push(HalfPlane::limit_approach(toward, gap, dt));
            }
        });
        all.splice(first_wall..first_wall, hard[first_wall..].iter().copied());
    }

    /// The allowed velocity nearest to `preferred`. A limit on acceleration overrides the soft
    /// constraints, but not the hard ones.
    fn solve(&mut self, preferred: Vec2) -> Vec2 {
        let (gait, Scratch { hard, all, .. }) = (self.motion.gait, &mut *self.scratch);
        let velocity = nearest_allowed(all, preferred, gait.speed);
        if !gait.acceleration.is_finite() {
            return velocity;
        }
        let limited = self.own.velocity.move_towards(velocity, gait.acceleration * self.input.dt);
        all.clone_from(hard);
        nearest_allowed(all, limited, gait.speed)
    }
}
