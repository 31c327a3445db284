//! One tick of a crowd, phase by phase.
//!
//! A tick copies every member's body into one array and a grid, and then moves each member against
//! that copy. So members need no order and no lock, and threads cannot change the result.

use glam::Vec3Swizzles;
use wayfold_query::World;

use super::Crowd;
use super::batches::{in_batches, prefetched};
use super::body::{Body, Role, TickInput};
use super::steering::{Scratch, sensing_range};

impl Crowd {
    /// Runs one of a step's ticks, which lasts `dt` seconds and is `share` of the step. The step's
    /// first tick is given the length of the whole step, as `begins_step`.
    pub(super) fn tick(&mut self, world: &World, dt: f32, share: f32, begins_step: Option<f32>) {
        self.copy_bodies(world, begins_step);
        self.collect_requests();
        self.doors.admit(&mut self.members.all);
        self.work += self.planner.run(world, &mut self.members, self.budget);
        let max_radius = self.fill_grid();
        self.move_members(world, max_radius, dt, share);
        self.clock = self.clock.wrapping_add(1);
    }

    /// Copies each member's body, after beginning its step if this tick is the first. Both are done
    /// in one pass, since a large crowd does not stay in the cache between two.
    fn copy_bodies(&mut self, world: &World, begins_step: Option<f32>) {
        self.bodies.resize(self.members.all.len(), Body::PLACEHOLDER);
        let mut pairs: Vec<_> = self.members.all.iter_mut().zip(&mut self.bodies).collect();
        in_batches(&mut pairs, self.has_threads, |pairs| {
            for (member, body) in pairs {
                let follower = &mut member.follower;
                if let Some(Err(error)) = begins_step.map(|dt| follower.begin_step(world, dt)) {
                    follower.motion.events.clear();
                    follower.walker = None;
                    follower.report_refused(error);
                }
                **body = Body::of(member);
            }
        });
    }

    /// Queues the members that want a plan, and registers those that are at a door or in one.
    fn collect_requests(&mut self) {
        for (index, (member, body)) in self.members.all.iter_mut().zip(&self.bodies).enumerate() {
            if body.has_request && member.follower.wants_plan() {
                self.planner.enqueue(member);
            } else if body.has_request {
                self.doors.register(index, member);
            }
        }
    }

    /// Puts the bodies that others avoid into the proximity grid, with cells that suit the crowd's
    /// mean speed. Returns the largest radius, by which a query of the grid must be widened.
    fn fill_grid(&mut self) -> f32 {
        let (mut max_radius, mut total_speed) = (0.0f32, 0.0);
        for body in &self.bodies {
            (max_radius, total_speed) = (max_radius.max(body.radius), total_speed + body.max_speed);
        }
        let mean_speed = total_speed / self.bodies.len().max(1) as f32;
        let avoided = self.bodies.iter().enumerate().filter(|(_, body)| body.role != Role::Ignored);
        let positions = avoided.map(|(index, body)| (index, body.position.xz().as_vec2()));
        self.grid.fill(positions, sensing_range(mean_speed) + 1.0);
        max_radius
    }

    /// [Steers](super::steering) and moves every member. They go in the grid's order, so that each
    /// finds its neighbours and its ground in the cache.
    fn move_members(&mut self, world: &World, max_radius: f32, dt: f32, share: f32) {
        let (bodies, grid, trees) = (&self.bodies[..], &self.grid, &self.trees);
        let input = TickInput { world, bodies, grid, trees, max_radius, clock: self.clock, dt };

        let mut unsorted: Vec<_> = self.members.all.iter_mut().zip(bodies).map(Some).collect();
        let mut pairs = Vec::with_capacity(unsorted.len());
        pairs.extend(grid.order().filter_map(|index| unsorted[index].take()));
        pairs.extend(unsorted.into_iter().flatten());
        in_batches(&mut pairs, self.has_threads, |pairs| {
            let mut scratch = Scratch::default();
            for (member, body) in prefetched(pairs) {
                member.steer_and_move(&input, body, &mut scratch);
                member.follower.velocity += member.follower.motion.velocity * share;
            }
        });
    }
}
