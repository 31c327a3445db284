//! Moves the members that could touch, one at a time, so that none ever overlaps another.
//!
//! Members go in order of [rank](super::intent::Rank), but each lets those go first who are ahead of it
//! in the same stream. So a queue moves off from its head, and of two who come to a door the nearer
//! takes it. Before a member moves, it *pushes* whoever is in its way and has yet to move: that one goes
//! next, has to clear the way if it can, and pushes others in turn. The member then goes as far as the
//! room that was really made allows. This is priority inheritance, as in PIBT (Okumura and others, 2019),
//! with velocities in place of cells.

use glam::Vec2;
use wayfold_core::internal::LeanSort;

use super::Member;
use super::body::{Neighbour, TickInput};
use super::intent::{Intent, Rank};
use super::mover::{Constraints, OVERLAP, Push};
use crate::avoid::HalfPlane;

/// The longest chain of pushes.
const MAX_DEPTH: usize = 96;

/// Two that overlap by more, in metres, were put down inside each other, and do not hold each other back.
const PUT_INSIDE: f32 = 0.15;

/// The gap that a member leaves to one who stands before it, in radii of the smaller.
pub(super) const ELBOW_ROOM: f32 = 0.6;

/// The share of that gap which it gives up behind one who is at full speed.
const CLOSING_UP: f32 = 0.9;

/// The seconds in which it means to have that gap, and the share of its speed at which it backs away for it.
const ELBOW_TIME: f32 = 0.15;
const MAX_BACKING: f32 = 0.5;

/// The seconds in which two bodies that overlap should part.
const PARTING_TIME: f32 = 0.2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    Unseen,
    /// It has its place in the order.
    Due,
    Moving,
}

/// Memory for the order, which is reused from tick to tick.
#[derive(Clone, Debug, Default)]
pub(super) struct Contacts {
    stages: Vec<Stage>,
    roots: Vec<(Rank, u64, usize)>,
    order: Vec<usize>,
    /// The members whose leaders are being listed, each with how many of its contacts have been seen.
    stack: Vec<[usize; 2]>,
    spare: Vec<Constraints>,
}

struct Pass<'a> {
    input: &'a TickInput<'a>,
    members: &'a mut [Member],
    intents: &'a mut [Intent],
    memory: &'a mut Contacts,
}

impl Contacts {
    /// Moves every member that has not moved yet.
    pub(super) fn resolve(
        &mut self,
        input: &TickInput<'_>,
        members: &mut [Member],
        intents: &mut [Intent],
    ) {
        self.sort(input, intents);
        let order = std::mem::take(&mut self.order);
        let mut pass = Pass { input, members, intents, memory: self };
        for &member in &order {
            if pass.intents[member].moved.is_none() {
                pass.go(member, None, 0);
            }
        }
        self.order = order;
    }

    /// Lists the members by rank, each after those that lead it.
    fn sort(&mut self, input: &TickInput<'_>, intents: &[Intent]) {
        let Self { stages, roots, order, stack, .. } = self;
        stages.clear();
        stages.resize(intents.len(), Stage::Unseen);
        roots.clear();
        order.clear();
        let due = intents.iter().enumerate().filter(|(_, intent)| intent.moved.is_none());
        // Of those at rest, the ones who stand come last.
        let key = |at: usize, intent: &Intent| {
            input.bodies[at].id.0
                | u64::from(intent.wish.rank == Rank::Resting && intent.wish.velocity == Vec2::ZERO)
                    << 63
        };
        roots.extend(due.map(|(at, intent)| (intent.wish.rank, key(at, intent), at)));
        roots.lean_sort_unstable();
        for &(.., root) in roots.iter() {
            let mut see =
                |member: usize| std::mem::replace(&mut stages[member], Stage::Due) == Stage::Unseen;
            stack.extend(see(root).then_some([root, 0]));
            while let Some([member, seen]) = stack.last_mut() {
                let member = *member;
                let Some(other) = intents[member].contacts.get(*seen) else {
                    order.push(member);
                    stack.pop();
                    continue;
                };
                *seen += 1;
                if leads(input, intents, other, member) && see(other.index) {
                    stack.push([other.index, 0]);
                }
            }
        }
    }
}

/// Whether a neighbour is going about the same way as a member, and is the farther along. A wide one counts
/// as far as its front, or the small would always slip in before it.
fn leads(input: &TickInput<'_>, intents: &[Intent], other: &Neighbour, member: usize) -> bool {
    let (own, theirs) = (&intents[member].wish, &intents[other.index].wish);
    let wider_by = input.bodies[other.index].radius - input.bodies[member].radius;
    own.heading != Vec2::ZERO
        && theirs.heading != Vec2::ZERO
        && own.heading.dot(theirs.heading) > -0.2
        && (own.rank != Rank::Fixed || theirs.rank == Rank::Fixed)
        && !(own.has_turn && theirs.rank == Rank::Waiting)
        && other.offset.dot((own.heading + theirs.heading).normalize()) + 0.5 * wider_by > 0.0
}

impl Pass<'_> {
    /// Moves a member, after those that it pushes.
    fn go(&mut self, member: usize, push: Option<Push>, depth: usize) {
        self.memory.stages[member] = Stage::Moving;
        let (input, mut constraints) = (self.input, self.memory.spare.pop().unwrap_or_default());
        let wish = self.intents[member].wish;
        self.keep_back(member, &mut constraints.courtesies);
        let may_push = push.is_some()
            || wish.velocity != Vec2::ZERO
            || !constraints.courtesies.is_empty()
            || self.intents[member].contacts.iter().any(|it| it.gap < OVERLAP);
        if may_push
            && (push.is_some() || !wish.is_meek)
            && depth < MAX_DEPTH
            && self.intents[member].contacts.iter().any(|other| self.can_push(other))
        {
            self.constrain(member, |pass, other| !pass.can_push(other), &mut constraints);
            let velocity =
                self.members[member].choose_velocity(input, &wish, push, &mut constraints);
            let is_from_rest = push
                .map_or(wish.rank == Rank::Resting && wish.velocity != Vec2::ZERO, |it| {
                    it.is_from_rest
                });
            // Each moves once in a tick, so one that is only brushed waits for those who may push it harder.
            while let Some((other, away)) = self.most_in_the_way(member, velocity) {
                if let Ok([own, theirs]) = self.members.get_disjoint_mut([member, other]) {
                    theirs.follower.share_doors(&own.follower, input.world);
                }
                let heading = velocity.normalize_or(away.normal);
                self.go(other, Some(Push { away, heading, is_from_rest }), depth + 1);
            }
        }
        self.constrain(member, |_, _| true, &mut constraints);
        self.intents[member].moved =
            Some(self.members[member].make_move(input, &wish, push, &mut constraints));
        self.memory.spare.push(constraints);
    }

    /// Lists what leaves elbow room to those who have gone before a member. Without it a throng packs so
    /// tight that nobody in it can give way.
    fn keep_back(&self, member: usize, planes: &mut Vec<HalfPlane>) {
        let (intent, dt, body) = (&self.intents[member], self.input.dt, &self.input.bodies[member]);
        planes.clear();
        for other in intent
            .contacts
            .iter()
            .filter(|_| intent.wish.heading != Vec2::ZERO && intent.wish.rank != Rank::Fixed)
        {
            let theirs = &self.intents[other.index];
            let Some(moved) = theirs.moved.filter(|_| {
                theirs.wish.heading != Vec2::ZERO
                    && !matches!(intent.wish.rank, Rank::NearLink(..50))
            }) else {
                continue;
            };
            let (toward, velocity) = (other.toward(), moved / dt);
            let haste = (velocity.length() / body.max_speed).min(1.0);
            let room = ELBOW_ROOM
                * (1.0 - CLOSING_UP * haste)
                * body.radius.min(other.radius_sum - body.radius);
            let most = velocity.dot(toward).max(0.0) + (other.gap - room) / ELBOW_TIME.max(dt);
            if most < body.max_speed {
                planes.push(HalfPlane {
                    normal: -toward,
                    min_speed: (-most).min(MAX_BACKING * body.max_speed),
                });
            }
        }
    }

    /// Of the contacts that a member can push, the one that has to move fastest, and the velocities that would do.
    fn most_in_the_way(&self, member: usize, velocity: Vec2) -> Option<(usize, HalfPlane)> {
        let contacts = self.intents[member].contacts.iter();
        let pushes =
            contacts.filter(|other| other.gap > -PUT_INSIDE && self.can_push(other)).map(|other| {
                let normal = other.toward();
                let min_speed = velocity.dot(normal) - other.gap.max(0.0) / self.input.dt;
                (other.index, HalfPlane { normal, min_speed })
            });
        pushes
            .filter(|(_, away)| away.min_speed > 1e-4)
            .max_by(|a, b| a.1.min_speed.total_cmp(&b.1.min_speed))
    }

    fn can_push(&self, other: &Neighbour) -> bool {
        let intent = &self.intents[other.index];
        intent.moved.is_none()
            && intent.wish.rank != Rank::Fixed
            && self.memory.stages[other.index] != Stage::Moving
    }

    /// Lists what keeps a member off trees, and off those of its contacts that `holds`, where they are now.
    fn constrain(
        &self,
        member: usize,
        holds: impl Fn(&Self, &Neighbour) -> bool,
        constraints: &mut Constraints,
    ) {
        let (intent, dt) = (&self.intents[member], self.input.dt);
        let speed = self.input.bodies[member].max_speed;
        constraints.begin(&intent.trees);
        for other in &intent.contacts {
            let (toward, distance) = (other.offset
                + self.intents[other.index].moved.unwrap_or_default())
            .normalize_and_length();
            let gap = distance - other.radius_sum;
            if gap < OVERLAP {
                constraints.parting.push(HalfPlane {
                    normal: -toward,
                    min_speed: (0.7 * speed).min(-gap / PARTING_TIME),
                });
            }
            if gap > -PUT_INSIDE && gap < speed * dt && holds(self, other) {
                constraints.hard.push(HalfPlane::limit_approach(toward, gap, dt));
            }
        }
    }
}
