//! One tick of a crowd, phase by phase.
//!
//! | phase | each member | runs |
//! |---|---|---|
//! | observe | catches up with the world and the game, finds its footing, measures the [narrows](super::narrows) ahead, and shows its [body](super::body) | on threads |
//! | order | keeps up with its [group or its quarry](super::groups), and asks for a plan and for its turn | in turn |
//! | plan | gets a plan, as far as the [budget](super::planner) goes | in turn |
//! | admit | is let into a passage, or [has to wait](super::turns) | in turn |
//! | steer | forms its [wish](super::steering), and moves if it can touch nobody | on threads |
//! | push | otherwise moves among [those that it could touch](super::contacts) | in turn |
//!
//! What runs on threads reads only the bodies, so threads cannot change the result.

use glam::Vec3Swizzles;
use wayfold_query::World;

use super::Crowd;
use super::batches::{in_batches, prefetched};
use super::body::{Body, Role, TickInput};
use super::mover::Constraints;
use super::narrows::Narrows;
use super::steering::{Orders, Scratch};
use crate::ground::WorldGround;

impl Crowd {
    /// Runs one of a step's ticks, which lasts `dt` seconds and is `share` of the step. The step's
    /// first tick is given the length of the whole step, as `begins_step`.
    pub(super) fn tick(&mut self, world: &World, dt: f32, share: f32, begins_step: Option<f32>) {
        self.observe(world, begins_step);
        self.order(world);
        self.work += self.planner.run(world, &mut self.members, self.budget);
        let max_speed = self.fill_grid();
        self.turns.admit(&mut self.members.all, &self.bodies, self.max_radius, dt);
        self.steer_and_push(world, max_speed, dt);
        for member in &mut self.members.all {
            member.follower.velocity += member.follower.motion.velocity * share;
        }
        self.clock = self.clock.wrapping_add(1);
    }

    /// It is all one pass, since a large crowd does not stay in the cache between two.
    fn observe(&mut self, world: &World, begins_step: Option<f32>) {
        self.bodies.resize(self.members.all.len(), Body::PLACEHOLDER);
        let (is_alone, max_radius) = (self.members.all.len() < 2, self.max_radius);
        let mut pairs: Vec<_> = self.members.all.iter_mut().zip(&mut self.bodies).collect();
        in_batches(&mut pairs, self.has_threads, |pairs| {
            for (member, body) in pairs {
                let follower = &mut member.follower;
                if follower.walker.is_none() && !world.is_ready_for(follower.agent()) {
                    follower.motion.events.clear();
                } else if let Some(Err(error)) =
                    begins_step.map(|dt| follower.begin_step(world, dt))
                {
                    follower.motion.events.clear();
                    follower.walker = None;
                    follower.report_refused(error);
                }
                follower.find_footing(world);
                if follower.is_far() {
                    member.narrows = Narrows::default();
                } else if let Some(walker) = follower.walker.as_ref().filter(|_| !is_alone) {
                    let radius = walker.profile().radius;
                    member.narrows.survey(
                        &mut WorldGround { world, walker },
                        &follower.motion,
                        [radius, max_radius.max(radius)],
                    );
                }
                **body = Body::of(member, world);
            }
        });
    }

    fn order(&mut self, world: &World) {
        self.groups.clear();
        for (index, body) in self.bodies.iter().enumerate().filter(|(_, body)| body.has_request) {
            self.groups.register(world, index, &mut self.members, &self.bodies);
            let member = &mut self.members.all[index];
            if member.follower.walker.is_none() {
                let is_new =
                    self.planner.newcomer.is_none() && !world.is_ready_for(member.follower.agent());
                self.planner.newcomer = self.planner.newcomer.or(is_new.then_some(member.id));
            } else if member.follower.wants_plan() {
                self.planner.enqueue(member);
            }
            self.turns.register(index, member, body);
        }
    }

    /// Files the bodies that others avoid, in cells that suit their mean size. It returns their greatest speed.
    fn fill_grid(&mut self) -> f32 {
        let (mut max_speed, mut radii) = (0.0f32, 0.0);
        self.max_radius = 0.0;
        for body in &self.bodies {
            (self.max_radius, max_speed, radii) = (
                self.max_radius.max(body.radius),
                max_speed.max(body.max_speed),
                radii + body.radius,
            );
        }
        let avoided = self.bodies.iter().enumerate().filter(|(_, body)| body.role != Role::Ignored);
        let positions = avoided.map(|(index, body)| (index, body.position.xz().as_vec2()));
        self.grid.fill(positions, (5.0 * radii / self.bodies.len().max(1) as f32).max(0.5));
        self.gatherings.fill(&self.bodies);
        max_speed
    }

    /// Members are steered in the grid's order, so that each finds its neighbours and its ground in the cache.
    fn steer_and_push(&mut self, world: &World, max_speed: f32, dt: f32) {
        let Self { members, bodies, intents, grid, gatherings, trees, turns, groups, .. } = self;
        let input = TickInput {
            world,
            bodies,
            grid,
            gatherings,
            trees,
            max_radius: self.max_radius,
            max_speed,
            clock: self.clock,
            dt,
        };
        intents.resize_with(bodies.len(), Default::default);
        let mut unsorted: Vec<_> =
            members.all.iter_mut().zip(intents.iter_mut().enumerate()).map(Some).collect();
        let mut pairs = Vec::with_capacity(unsorted.len());
        pairs.extend(grid.order().filter_map(|index| unsorted[index].take()));
        pairs.extend(unsorted.into_iter().flatten());
        in_batches(&mut pairs, self.has_threads, |pairs| {
            let (mut scratch, mut constraints) = (Scratch::default(), Constraints::default());
            for (member, (index, intent)) in prefetched(pairs) {
                let orders = Orders {
                    awaited: turns.awaited_by(*index),
                    pace: groups.pace(&member.follower),
                    has_range: member.follower.has_range(),
                    is_returning: member.follower.navigator.has_arrived,
                };
                member.steer(&input, &input.bodies[*index], orders, intent, &mut scratch);
                if intent.contacts.is_empty() {
                    constraints.begin(&intent.trees);
                    intent.moved =
                        Some(member.make_move(&input, &intent.wish, None, &mut constraints));
                }
            }
        });
        self.contacts.resolve(&input, &mut members.all, intents);
    }
}
