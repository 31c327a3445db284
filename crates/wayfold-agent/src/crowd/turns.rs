//! Taking turns where there is room for only one.
//!
//! A member that is in a [passage](super::narrows), or has been let in, *claims* the rest of it. One that
//! comes the other way waits outside while any such claim leaves it no room. Once it has waited long
//! enough it makes a claim too, which keeps the other side from sending in more.

use std::ops::ControlFlow;

use glam::Vec3Swizzles;
use wayfold_core::internal::LeanSort;

use super::Member;
use super::body::{Body, Role};
use super::grid::ProximityGrid;
use super::narrows::{PASSING_ROOM, Spot, asking_distance, stride};

/// For how many seconds one side may go on sending in more while the other waits.
const TURN: f32 = 7.0;

/// A member that has been let in, and makes no progress for this many seconds before it gets there, has to
/// ask again.
const FORFEIT_AFTER: f32 = 3.0;

#[derive(Clone, Copy, Debug)]
struct Claim {
    spot: Spot,
    member: usize,
    radius: f32,
    /// How long its member has waited, unless it has its turn.
    waited_for: Option<f32>,
}

impl Claim {
    fn leaves_no_room_for(&self, spot: &Spot, radius: f32) -> bool {
        let offset = spot.middle - self.spot.middle;
        offset.xz().length() <= 1.2 * stride(radius.max(self.radius))
            && offset.y.abs() < 1.0
            && spot.heading.dot(self.spot.heading) < -0.3
            && spot.width.min(self.spot.width) < 2.0 * (radius + self.radius) + 0.5 * PASSING_ROOM
    }
}

/// The claims of one tick.
#[derive(Clone, Debug, Default)]
pub(super) struct Turns {
    /// The members that have their turn, and those that ask for it.
    holders: Vec<usize>,
    askers: Vec<usize>,
    claims: Vec<Claim>,
    grid: ProximityGrid,
    /// Each member that must wait, by rising index, and the one that it waits for.
    waiting: Vec<[usize; 2]>,
}

impl Turns {
    /// Records a member for this tick, if it is in a passage or near one.
    pub(super) fn register(&mut self, index: usize, member: &mut Member, body: &Body) {
        let (motion, narrows) = (&member.follower.motion, &mut member.narrows);
        let Some(passage) = narrows.passage(motion, body.radius) else { return };
        let range = asking_distance(motion, body.radius);
        let is_under_way = body.stalled_for < FORFEIT_AFTER
            && passage.distance < range + 1.0
            && member.avoidance.undisturbed_for > 0.0;
        if passage.is_inside
            || passage.is_admitted && is_under_way
            || body.role == Role::Unyielding && passage.distance < 0.5 * range
        {
            self.holders.push(index);
            // One that loses its turn on the way in has still waited that long.
            let (last, is_inside) = (passage.spots.last().copied(), passage.is_inside);
            narrows.admit_to(last);
            narrows.waited_for = if is_inside { 0.0 } else { narrows.waited_for };
        } else {
            self.askers.extend((passage.distance < range).then_some(index));
            if passage.is_admitted {
                narrows.admit_to(None);
            }
        }
    }

    /// Lets in each that asks and would meet nobody head-on, and clears the records.
    pub(super) fn admit(
        &mut self,
        members: &mut [Member],
        bodies: &[Body],
        max_radius: f32,
        dt: f32,
    ) {
        self.waiting.clear();
        self.claims.clear();
        if self.askers.is_empty() {
            return self.holders.clear();
        }
        let overdue = self
            .askers
            .iter()
            .map(|&at| (at, Some(members[at].narrows.waited_for)))
            .filter(|it| it.1 > Some(TURN));
        for (member, waited_for) in self.holders.drain(..).map(|at| (at, None)).chain(overdue) {
            let radius = bodies[member].radius;
            self.claims.extend(spots(&members[member], radius).iter().map(|&spot| Claim {
                spot,
                member,
                radius,
                waited_for,
            }));
        }
        let (range, filed) = (1.2 * stride(max_radius), self.claims.len());
        self.grid
            .fill(self.claims.iter().map(|claim| claim.spot.middle.xz()).enumerate(), 2.0 * range);

        self.askers.lean_sort_by(|&a, &b| {
            members[b].narrows.waited_for.total_cmp(&members[a].narrows.waited_for)
        });
        for member in self.askers.drain(..) {
            let (radius, waited_for) = (bodies[member].radius, members[member].narrows.waited_for);
            let own = spots(&members[member], radius);
            let mut overdue = None;
            let mut meet = |claim: &Claim, spot: &Spot| match claim.waited_for {
                _ if claim.member == member || !claim.leaves_no_room_for(spot, radius) => {
                    ControlFlow::Continue(())
                }
                None => ControlFlow::Break(claim.member),
                Some(theirs) => {
                    overdue = overdue.or((theirs > waited_for).then_some(claim.member));
                    ControlFlow::Continue(())
                }
            };
            let holder = own.iter().try_for_each(|spot| {
                self.grid.near(spot.middle.xz(), range, |at| meet(&self.claims[at], spot))?;
                self.claims[filed..].iter().try_for_each(|claim| meet(claim, spot))
            });
            if let Some(other) = holder.break_value().or(overdue) {
                self.waiting.push([member, other]);
                // Its wait begins when the other side's turn does.
                members[member].narrows.waited_for =
                    if holder.is_break() { waited_for + dt } else { 0.0 };
            } else {
                self.claims.extend(own.iter().map(|&spot| Claim {
                    spot,
                    member,
                    radius,
                    waited_for: None,
                }));
                let last = own.last().copied();
                members[member].narrows.admit_to(last);
            }
        }
        self.waiting.lean_sort_unstable();
    }

    /// The member that one has to wait for, if any.
    pub(super) fn awaited_by(&self, member: usize) -> Option<usize> {
        self.waiting
            .binary_search_by_key(&member, |pair| pair[0])
            .ok()
            .map(|at| self.waiting[at][1])
    }
}

fn spots(member: &Member, radius: f32) -> &[Spot] {
    member.narrows.passage(&member.follower.motion, radius).map_or(&[], |passage| passage.spots)
}
