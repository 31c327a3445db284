//! One frame's budget, shared among many requests.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use slotmap::{SlotMap, SparseSecondaryMap};
use wayfold_core::work;

use super::lane::{Entry, Lane, Stage, Turn};
use super::question::{Begin, Outcome, Question};
use crate::{
    Agent, Alternatives, Answer, CostMatrix, Field, FieldRequest, Plan, Priority, Reach, Request,
    RequestError, Route, Ticket, World,
};

/// The work of one turn: enough for most routes, and for a search to warm the caches.
const TURN: usize = 2 * work::TABLE;

/// Answers many requests within a budget for each frame, on the caller's thread.
///
/// Higher priorities go first. Among equals the four oldest take turns, so a long search holds up
/// no short one, and no stream of short ones starves it. The layer for a size that is new to the
/// world is made once, while other sizes go by. Each request is answered on the snapshot
/// that it was pushed with, just as [`World::route`] would answer it.
///
/// ```
/// use wayfold_query::terrain::{Heightfield, Terrain};
/// use wayfold_query::{Priority, Queue, Request, World};
///
/// let world = World::from_terrain(Terrain::new(Heightfield::flat(200, 200)?))?;
/// let mut queue = Queue::new();
/// queue.push(&world, Request::new([0.0, 0.0], [199.0, 150.0]), Priority::Low);
/// let player = queue.push(&world, Request::new([5.0, 5.0], [90.0, 20.0]), Priority::High);
///
/// let mut order = Vec::new();
/// while !queue.is_empty() {
///     queue.run(500);
///     while let Some((ticket, answer)) = queue.pop() {
///         assert!(answer?.route().is_some());
///         order.push(ticket);
///     }
/// }
/// assert_eq!(order[0], player);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Queue<T = Route> {
    begin: Begin<T>,
    places: SlotMap<Ticket, Place>,
    /// By rising priority.
    lanes: [Lane<T>; Priority::COUNT],
    /// By the order in which they finished.
    answered: BTreeMap<u64, (Ticket, Result<Answer<T>, RequestError>)>,
    /// The results that are no routes.
    others: SparseSecondaryMap<Ticket, Box<Outcome<T>>>,
    /// The last number that was given to an arrival or an answer.
    serial: u64,
}

/// Where a ticket's request is kept.
#[derive(Clone, Copy, Debug)]
enum Place {
    Lane {
        priority: Priority,
        arrival: u64,
    },
    Answered(u64),
    /// It is answered, and was for no route.
    Other,
}

impl Queue {
    /// An empty queue.
    pub fn new() -> Self {
        Self::with_begin(World::query)
    }
}

impl Default for Queue {
    fn default() -> Self {
        Self::new()
    }
}

impl Queue<Plan> {
    /// An empty queue that answers as [`World::plan`] does.
    pub fn for_plans() -> Self {
        Self::with_begin(World::plan_query)
    }
}

impl<T> Queue<T> {
    fn with_begin(begin: Begin<T>) -> Self {
        let lanes = std::array::from_fn(|_| Lane::new());
        Self {
            begin,
            places: SlotMap::default(),
            lanes,
            answered: BTreeMap::new(),
            others: SparseSecondaryMap::new(),
            serial: 0,
        }
    }

    /// Adds a request, to be answered on `world`. No work is done until [`Self::run`], so a request
    /// that makes no sense gets its error as its answer.
    pub fn push(&mut self, world: &World, request: Request, priority: Priority) -> Ticket {
        self.ask(world, Question::Route(request), priority)
    }

    /// As [`Self::push`], for [`World::field`]. [`Self::take_field`] has the result.
    pub fn push_field(
        &mut self,
        world: &World,
        request: FieldRequest,
        priority: Priority,
    ) -> Ticket {
        self.ask(world, Question::Field(request), priority)
    }

    /// As [`Self::push`], for [`World::reach`]. [`Self::take_reach`] has the result.
    pub fn push_reach(
        &mut self,
        world: &World,
        request: FieldRequest,
        priority: Priority,
    ) -> Ticket {
        self.ask(world, Question::Reach(request), priority)
    }

    /// As [`Self::push`], for [`World::cost_matrix`]. [`Self::take_matrix`] has the result.
    pub fn push_matrix(
        &mut self,
        world: &World,
        sources: impl IntoIterator<Item = impl Into<crate::Place>>,
        targets: impl IntoIterator<Item = impl Into<crate::Place>>,
        agent: Agent,
        priority: Priority,
    ) -> Ticket {
        let places = [
            sources.into_iter().map(Into::into).collect(),
            targets.into_iter().map(Into::into).collect(),
        ];
        self.ask(world, Question::Matrix(places, agent), priority)
    }

    /// As [`Self::push`], for [`World::alternatives`]. [`Self::take_alternatives`] has the result.
    pub fn push_alternatives(
        &mut self,
        world: &World,
        request: Request,
        most: usize,
        priority: Priority,
    ) -> Ticket {
        self.ask(world, Question::Alternatives(request, most), priority)
    }

    /// Works until `budget` units of [`work`] are spent or every request is answered, and returns
    /// how many were. It overruns by no more than one call of [`Query::resume`](crate::Query::resume) can.
    ///
    /// If an agent's link cost panics, that request is dropped and the panic goes on. The queue is
    /// still sound, with all its other requests.
    pub fn run(&mut self, budget: usize) -> usize {
        let mut spent = 0;
        while spent < budget {
            let Some((lane, Entry { ticket, stage })) = self.next_turn() else { break };
            let (begin, allowance) = (self.begin, TURN.min(budget - spent));
            let turn =
                catch_unwind(AssertUnwindSafe(|| stage.take_turn(begin, allowance, &mut spent)));
            match turn {
                Ok(Turn::Paused(stage)) => {
                    self.lanes[lane].seated.push_back(Entry { ticket, stage });
                }
                Ok(Turn::Answered(outcome)) => self.file(ticket, outcome),
                Err(panic) => {
                    self.places.remove(ticket);
                    resume_unwind(panic);
                }
            }
        }
        spent
    }

    /// Takes the answer that has been ready for longest, of those that [`Self::push`] asked for.
    pub fn pop(&mut self) -> Option<(Ticket, Result<Answer<T>, RequestError>)> {
        let (_, (ticket, answer)) = self.answered.pop_first()?;
        self.places.remove(ticket);
        Some((ticket, answer))
    }

    /// Takes the answer to one request, if it is ready.
    pub fn take(&mut self, ticket: Ticket) -> Option<Result<Answer<T>, RequestError>> {
        let &Place::Answered(serial) = self.places.get(ticket)? else { return None };
        self.places.remove(ticket);
        self.answered.remove(&serial).map(|(_, answer)| answer)
    }

    /// Takes the result of [`Self::push_field`], if it is ready.
    pub fn take_field(&mut self, ticket: Ticket) -> Option<Result<Field, RequestError>> {
        self.take_other(
            ticket,
            |it| if let Outcome::Field(found) = *it { Ok(found) } else { Err(it) },
        )
    }

    /// Takes the result of [`Self::push_reach`], if it is ready.
    pub fn take_reach(&mut self, ticket: Ticket) -> Option<Result<Reach, RequestError>> {
        self.take_other(
            ticket,
            |it| if let Outcome::Reach(found) = *it { Ok(found) } else { Err(it) },
        )
    }

    /// Takes the result of [`Self::push_matrix`], if it is ready.
    pub fn take_matrix(&mut self, ticket: Ticket) -> Option<Result<CostMatrix, RequestError>> {
        self.take_other(
            ticket,
            |it| if let Outcome::Matrix(found) = *it { Ok(found) } else { Err(it) },
        )
    }

    /// Takes the result of [`Self::push_alternatives`], if it is ready.
    pub fn take_alternatives(
        &mut self,
        ticket: Ticket,
    ) -> Option<Result<Alternatives, RequestError>> {
        self.take_other(ticket, |it| {
            if let Outcome::Alternatives(found) = *it { Ok(found) } else { Err(it) }
        })
    }

    /// Forgets a request, or its answer if it has one. False if the ticket is stale.
    pub fn cancel(&mut self, ticket: Ticket) -> bool {
        match self.places.remove(ticket) {
            Some(Place::Lane { priority, arrival }) => {
                self.lanes[priority as usize].remove(ticket, arrival).is_some()
            }
            Some(Place::Answered(serial)) => self.answered.remove(&serial).is_some(),
            Some(Place::Other) => self.others.remove(ticket).is_some(),
            None => false,
        }
    }

    /// Gives a request another priority. It keeps its age, and the work that has been done on it.
    /// False if it has been answered, or the ticket is stale.
    pub fn set_priority(&mut self, ticket: Ticket, priority: Priority) -> bool {
        let Some(Place::Lane { priority: old, arrival }) = self.places.get_mut(ticket) else {
            return false;
        };
        if *old != priority {
            let entry = self.lanes[*old as usize].remove(ticket, *arrival);
            self.lanes[priority as usize].waiting.extend(entry.map(|entry| (*arrival, entry)));
            *old = priority;
        }
        true
    }

    /// Whether the queue holds this request, or its answer.
    pub fn contains(&self, ticket: Ticket) -> bool {
        self.places.contains_key(ticket)
    }

    /// How many requests have no answer yet.
    pub fn backlog(&self) -> usize {
        self.places.len() - self.answered.len() - self.others.len()
    }

    /// Whether it holds no request and no answer.
    pub fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    fn ask(&mut self, world: &World, question: Question, priority: Priority) -> Ticket {
        let arrival = self.next_serial();
        let ticket = self.places.insert(Place::Lane { priority, arrival });
        let stage = Stage::Asked(Box::new((world.clone(), question)));
        self.lanes[priority as usize].waiting.insert(arrival, Entry { ticket, stage });
        ticket
    }

    fn file(&mut self, ticket: Ticket, outcome: Box<Outcome<T>>) {
        self.places[ticket] = if let Outcome::Route(answer) = *outcome {
            let serial = self.next_serial();
            self.answered.insert(serial, (ticket, answer));
            Place::Answered(serial)
        } else {
            self.others.insert(ticket, outcome);
            Place::Other
        };
    }

    /// `open` hands back a result of another kind.
    fn take_other<U>(
        &mut self,
        ticket: Ticket,
        open: impl FnOnce(Box<Outcome<T>>) -> Result<U, Box<Outcome<T>>>,
    ) -> Option<U> {
        let found = open(self.others.remove(ticket)?)
            .map_err(|other| self.others.insert(ticket, other))
            .ok()?;
        self.places.remove(ticket);
        Some(found)
    }

    fn next_serial(&mut self) -> u64 {
        self.serial += 1;
        self.serial
    }

    /// Takes out the request whose turn it is, with the index of its lane.
    fn next_turn(&mut self) -> Option<(usize, Entry<T>)> {
        self.lanes.iter_mut().enumerate().rev().find_map(|(at, lane)| Some((at, lane.pop()?)))
    }
}
