//! Many followers that keep out of each other's way.

mod batches;
mod body;
mod doors;
mod manners;
mod members;
mod neighbours;
mod planner;
mod queue;
mod save;
mod tick;
mod way;

use glam::Vec3Swizzles;
use wayfold_core::{InvalidValue, work};
use wayfold_query::World;

use self::batches::{fetched, in_batches};
use self::body::{Body, Role, Scene};
use self::doors::Doors;
use self::members::{Member, Members};
use self::neighbours::Neighbours;
use self::planner::Planner;
use self::tick::{Scratch, notice};
use crate::follower::ticks;
use crate::{Event, Follower, FollowerId, Trees};

/// Followers that are stepped together, and avoid each other and [`Trees`].
///
/// The same calls give the same positions to the bit, with or without threads.
///
/// ```
/// use wayfold_agent::{Crowd, Follower, Gait, State};
/// use wayfold_query::World;
/// use wayfold_query::terrain::{Heightfield, Terrain};
///
/// let world = World::from_terrain(Terrain::new(Heightfield::flat(20, 20)?))?;
/// let mut crowd = Crowd::new();
/// for (from, to) in [(2.0, 17.0), (17.0, 2.0)] {
///     let mut follower = Follower::new([from, 0.0, 10.0], Gait::default())?;
///     follower.set_goal([to, 10.0])?;
///     crowd.add(follower);
/// }
/// for _ in 0..400 {
///     crowd.step(&world, 1.0 / 30.0)?;
/// }
/// assert!(crowd.iter().all(|(_, follower)| follower.state() == State::Arrived));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Crowd {
    members: Members,
    trees: Trees,
    budget: usize,
    has_threads: bool,
    planner: Planner,
    /// How many ticks have passed.
    clock: u64,
    work: usize,
    // These are filled afresh for each tick.
    bodies: Vec<Body>,
    neighbours: Neighbours,
    doors: Doors,
}

impl Default for Crowd {
    fn default() -> Self {
        Self::new()
    }
}

impl Crowd {
    /// The [`work`] that a step may spend on plans unless [told otherwise](Self::with_budget).
    pub const DEFAULT_BUDGET: usize = 64 * work::TABLE;

    /// An empty crowd that runs on the caller's thread.
    pub fn new() -> Self {
        Self {
            members: Members::default(),
            trees: Trees::default(),
            budget: Self::DEFAULT_BUDGET,
            has_threads: false,
            planner: Planner::default(),
            clock: 0,
            work: 0,
            bodies: Vec::new(),
            neighbours: Neighbours::default(),
            doors: Doors::default(),
        }
    }

    /// Sets the [`work`] that one step may spend on all its followers' plans. They take turns, and
    /// one that waits walks on as far as its old plan is good. A step overruns by one plan
    /// at most, and the next ones make up for it.
    #[must_use]
    pub fn with_budget(mut self, budget: usize) -> Self {
        self.set_budget(budget);
        self
    }

    /// As [`Self::with_budget`], between two steps.
    pub fn set_budget(&mut self, budget: usize) {
        self.budget = budget.max(1);
    }

    /// Sets the trees that it walks round.
    #[must_use]
    pub fn with_trees(self, trees: Trees) -> Self {
        Self { trees, ..self }
    }

    /// Whether it moves its followers on the current rayon pool. Plans stay on the caller's thread.
    /// It has no effect without the `threads` feature.
    #[must_use]
    pub fn with_threads(self, has_threads: bool) -> Self {
        Self { has_threads, ..self }
    }

    /// Takes in a follower. From now on the crowd steps it.
    pub fn add(&mut self, follower: Follower) -> FollowerId {
        self.members.add(follower)
    }

    /// Takes one out, unless the id is stale. It can go on alone.
    pub fn remove(&mut self, id: FollowerId) -> Option<Follower> {
        self.members.remove(id).map(|member| member.follower)
    }

    /// One follower.
    pub fn get(&self, id: FollowerId) -> Option<&Follower> {
        self.members.get(id).map(|member| &member.follower)
    }

    /// One follower, to give it a goal or a position, or to hand it back after a link.
    pub fn get_mut(&mut self, id: FollowerId) -> Option<&mut Follower> {
        self.members.get_mut(id).map(|member| &mut member.follower)
    }

    /// Every follower, in the order of adding, but that the last takes the place of one removed.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (FollowerId, &Follower)> {
        self.members.all.iter().map(|member| (member.id, &member.follower))
    }

    /// As [`Self::iter`], to change them.
    pub fn iter_mut(&mut self) -> impl ExactSizeIterator<Item = (FollowerId, &mut Follower)> {
        self.members.all.iter_mut().map(|member| (member.id, &mut member.follower))
    }

    /// How many followers it has.
    pub fn len(&self) -> usize {
        self.members.all.len()
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.members.all.is_empty()
    }

    /// The trees that it walks round.
    pub fn trees(&self) -> &Trees {
        &self.trees
    }

    /// The trees, to plant or fell one.
    pub fn trees_mut(&mut self) -> &mut Trees {
        &mut self.trees
    }

    /// What happened in the last step, follower by follower.
    pub fn events(&self) -> impl Iterator<Item = (FollowerId, Event)> + '_ {
        self.iter().flat_map(|(id, follower)| follower.events().iter().map(move |&it| (id, it)))
    }

    /// The [`work`] that the last step spent on plans.
    pub fn work(&self) -> usize {
        self.work
    }

    /// How many followers are waiting for a plan.
    pub fn backlog(&self) -> usize {
        self.planner.line.len()
    }

    /// Lets `dt` seconds pass in a world, which may be a later snapshot than the last. A follower
    /// whose agent the world refuses is [blocked](crate::Cause::Refused), and the others go on.
    pub fn step(&mut self, world: &World, dt: f32) -> Result<(), InvalidValue> {
        let (ticks, tick) = ticks(dt)?;
        self.work = 0;
        self.planner.begin_step(self.budget);
        for at in 0..ticks {
            self.picture(world, (at == 0).then_some(dt));
            self.tick(world, tick, (ticks as f32).recip());
        }
        Ok(())
    }

    /// Fills in the bodies, after beginning a step of `dt` if there is one. That is one pass, since
    /// a large crowd does not stay in the cache between two.
    fn picture(&mut self, world: &World, dt: Option<f32>) {
        self.bodies.resize(self.members.all.len(), Body::BLANK);
        let mut pairs: Vec<_> = self.members.all.iter_mut().zip(&mut self.bodies).collect();
        in_batches(&mut pairs, self.has_threads, |pairs| {
            for (member, body) in pairs {
                let follower = &mut member.follower;
                if let Some(Err(error)) = dt.map(|dt| follower.take_in(world, dt)) {
                    follower.motion.events.clear();
                    follower.walker = None;
                    follower.refuse(error);
                }
                **body = Body::of(member);
            }
        });
    }

    /// `share` is the part of the step that this tick is.
    fn tick(&mut self, world: &World, dt: f32, share: f32) {
        let Self { members, planner, bodies, doors, .. } = self;
        let (mut widest, mut speeds) = (0.0f32, 0.0);
        for (index, (member, body)) in members.all.iter_mut().zip(&*bodies).enumerate() {
            if body.needs_turn && member.follower.wants_plan() {
                planner.join(member);
            } else if body.needs_turn {
                doors.note(index, member);
            }
            (widest, speeds) = (widest.max(body.radius), speeds + body.speed);
        }
        doors.admit(&mut members.all);
        self.work += planner.run(world, members, self.budget);

        let present = bodies.iter().enumerate().filter(|(_, body)| body.role != Role::Absent);
        let sites = present.map(|(index, body)| (index, body.position.xz().as_vec2()));
        self.neighbours.fill(sites, notice(speeds / bodies.len().max(1) as f32) + 1.0);
        let (bodies, neighbours, trees) = (&self.bodies[..], &self.neighbours, &self.trees);
        let scene = Scene { world, bodies, neighbours, trees, widest, clock: self.clock, dt };

        // In the grid's order, each finds its neighbours and its ground in the cache.
        let mut left: Vec<_> = self.members.all.iter_mut().zip(bodies).map(Some).collect();
        let mut pairs = Vec::with_capacity(left.len());
        pairs.extend(neighbours.order().filter_map(|index| left[index].take()));
        pairs.extend(left.into_iter().flatten());
        in_batches(&mut pairs, self.has_threads, |pairs| {
            let mut scratch = Scratch::default();
            for (member, body) in fetched(pairs) {
                member.tick(&scene, body, &mut scratch);
                member.follower.velocity += member.follower.motion.velocity * share;
            }
        });
        self.clock = self.clock.wrapping_add(1);
    }
}
