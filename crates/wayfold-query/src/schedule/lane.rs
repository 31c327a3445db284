//! The unanswered requests of one priority in a queue, and how they take turns.

use std::collections::{BTreeMap, VecDeque};
use std::task::Poll;

use wayfold_world::ProfileChoice;

use super::question::{Begin, Outcome, Question, Search};
use crate::{Ticket, World};

/// How many requests of one priority take turns. Only these hold a search's memory.
const SEATS: usize = 4;

#[derive(Debug)]
pub(super) struct Lane<T> {
    /// The first has the next turn.
    pub(super) seated: VecDeque<Entry<T>>,
    /// By arrival.
    pub(super) waiting: BTreeMap<u64, Entry<T>>,
    /// Those whose size is new to their world, by arrival. The first of each size has a seat besides
    /// the others, and makes its layer.
    parked: BTreeMap<u64, Entry<T>>,
    /// How many of the seated were making layers at the last turn.
    builders: usize,
}

#[derive(Debug)]
pub(super) struct Entry<T> {
    pub(super) ticket: Ticket,
    pub(super) stage: Stage<T>,
}

#[derive(Debug)]
pub(super) enum Stage<T> {
    Asked(Box<(World, Question)>),
    Begun(Box<Search<T>>),
}

/// How a turn ended.
pub(super) enum Turn<T> {
    Paused(Stage<T>),
    Answered(Box<Outcome<T>>),
}

impl<T> Lane<T> {
    pub(super) fn new() -> Self {
        Self {
            seated: VecDeque::new(),
            waiting: BTreeMap::new(),
            parked: BTreeMap::new(),
            builders: 0,
        }
    }

    pub(super) fn pop(&mut self) -> Option<Entry<T>> {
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

    pub(super) fn remove(&mut self, ticket: Ticket, arrival: u64) -> Option<Entry<T>> {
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
                Some(asked.1.size()).filter(|size| !asked.0.snapshot.profiles.is_made(size))
            }
            Self::Begun(query) => query.new_size(),
        }
    }

    /// Does about `allowance` of work, and adds it to `spent`. No turn is free, so even a flood of
    /// bad requests is spread over frames.
    pub(super) fn take_turn(self, begin: Begin<T>, allowance: usize, spent: &mut usize) -> Turn<T> {
        *spent += 1;
        let mut query = match self {
            Self::Begun(query) => query,
            Self::Asked(asked) => match asked.1.begin(&asked.0, begin) {
                Ok(query) => Box::new(query),
                Err(refusal) => return Turn::Answered(refusal),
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
