//! One frame's budget, shared among many requests.

use std::collections::{BTreeMap, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::task::Poll;

use slotmap::SlotMap;
use wayfold_core::work;
use wayfold_world::ProfileChoice;

use crate::{Answer, Plan, Priority, Query, Request, RequestError, Route, Ticket, World};

/// How many requests of one priority take turns. Only these hold a search's memory.
const SEATS: usize = 4;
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
    /// The last number that was given to an arrival or an answer.
    serial: u64,
}

type Begin<T> = fn(&World, Request) -> Result<Query<T>, RequestError>;

/// Where a ticket's request is kept.
#[derive(Clone, Copy, Debug)]
enum Place {
    Lane { priority: Priority, arrival: u64 },
    Answered(u64),
}

/// The unanswered requests of one priority.
#[derive(Debug)]
struct Lane<T> {
    /// The first has the next turn.
    seated: VecDeque<Entry<T>>,
    /// By arrival.
    waiting: BTreeMap<u64, Entry<T>>,
    /// Those whose size is new to their world, by arrival. The first of each size has a seat besides
    /// the others, and makes its layer.
    parked: BTreeMap<u64, Entry<T>>,
    /// How many of the seated were making layers at the last turn.
    builders: usize,
}

#[derive(Debug)]
struct Entry<T> {
    ticket: Ticket,
    stage: Stage<T>,
}

#[derive(Debug)]
enum Stage<T> {
    Asked(Box<(World, Request)>),
    Begun(Box<Query<T>>),
}

/// How a turn ended.
enum Turn<T> {
    Paused(Stage<T>),
    Answered(Box<Result<Answer<T>, RequestError>>),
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
        let lanes = std::array::from_fn(|_| Lane {
            seated: VecDeque::new(),
            waiting: BTreeMap::new(),
            parked: BTreeMap::new(),
            builders: 0,
        });
        Self { begin, places: SlotMap::default(), lanes, answered: BTreeMap::new(), serial: 0 }
    }

    /// Adds a request, to be answered on `world`. No work is done until [`Self::run`], so a request
    /// that makes no sense gets its error as its answer.
    pub fn push(&mut self, world: &World, request: Request, priority: Priority) -> Ticket {
        let arrival = self.next_serial();
        let ticket = self.places.insert(Place::Lane { priority, arrival });
        let stage = Stage::Asked(Box::new((world.clone(), request)));
        self.lanes[priority as usize].waiting.insert(arrival, Entry { ticket, stage });
        ticket
    }

    /// Works until `budget` units of [`work`] are spent or every request is answered, and returns
    /// how many were. It overruns by no more than one call of [`Query::resume`] can.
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
                Ok(Turn::Answered(answer)) => {
                    let serial = self.next_serial();
                    self.places[ticket] = Place::Answered(serial);
                    self.answered.insert(serial, (ticket, *answer));
                }
                Err(panic) => {
                    self.places.remove(ticket);
                    resume_unwind(panic);
                }
            }
        }
        spent
    }

    /// Takes the answer that has been ready for longest.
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

    /// Forgets a request, or its answer if it has one. False if the ticket is stale.
    pub fn cancel(&mut self, ticket: Ticket) -> bool {
        match self.places.remove(ticket) {
            Some(Place::Lane { priority, arrival }) => {
                self.lanes[priority as usize].remove(ticket, arrival).is_some()
            }
            Some(Place::Answered(serial)) => self.answered.remove(&serial).is_some(),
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
        self.places.len() - self.answered.len()
    }

    /// Whether it holds no request and no answer.
    pub fn is_empty(&self) -> bool {
        self.places.is_empty()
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

impl<T> Lane<T> {
    fn pop(&mut self) -> Option<Entry<T>> {
        let builders = self.seated.iter().filter_map(|entry| entry.stage.new_size()).count();
        if builders < std::mem::replace(&mut self.builders, builders) {
            self.waiting.append(&mut self.parked);
        }
        while self.seated.len() < SEATS + self.builders.min(SEATS)
            && let Some((arrival, entry)) = self.waiting.pop_first()
        {
            let size = entry.stage.new_size();
            if size.is_some()
                && (self.builders >= SEATS
                    || self.seated.iter().any(|it| it.stage.new_size() == size))
            {
                self.parked.insert(arrival, entry);
            } else {
                self.builders += usize::from(size.is_some());
                self.seated.push_back(entry);
            }
        }
        self.seated.pop_front()
    }

    fn remove(&mut self, ticket: Ticket, arrival: u64) -> Option<Entry<T>> {
        match self.seated.iter().position(|entry| entry.ticket == ticket) {
            Some(seat) => self.seated.remove(seat),
            None => self.waiting.remove(&arrival).or_else(|| self.parked.remove(&arrival)),
        }
    }
}

impl<T> Stage<T> {
    /// The size of its agent, while its world has no layer for that.
    fn new_size(&self) -> Option<&ProfileChoice> {
        match self {
            Self::Asked(asked) => {
                Some(&asked.1.agent.profile).filter(|size| !asked.0.snapshot.profiles.is_made(size))
            }
            Self::Begun(query) => query.new_size(),
        }
    }

    /// Does about `allowance` of work, and adds it to `spent`. No turn is free, so even a flood of
    /// bad requests is spread over frames.
    fn take_turn(self, begin: Begin<T>, allowance: usize, spent: &mut usize) -> Turn<T> {
        *spent += 1;
        let mut query = match self {
            Self::Begun(query) => query,
            Self::Asked(asked) => match begin(&asked.0, asked.1) {
                Ok(query) => Box::new(query),
                Err(error) => return Turn::Answered(Box::new(Err(error))),
            },
        };
        let before = query.work();
        let poll = query.resume(allowance);
        *spent += (query.work() - before).saturating_sub(1);
        match poll {
            Poll::Ready(answer) => Turn::Answered(Box::new(answer)),
            Poll::Pending => Turn::Paused(Self::Begun(query)),
        }
    }
}
