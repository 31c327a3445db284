//! Every route that is the best under some state of the gates.
//!
//! The states are divided as a tree. A branch has some gates shut and some held open, and its route
//! is the best with all the rest open. That route serves every state of the branch in which its own
//! gates are open. The other states are dealt out by the first of those gates that is shut, so no
//! state is in two branches, and a gate that no route meets is never looked at.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::task::{Poll, ready};

use wayfold_core::internal::check;
use wayfold_core::{Cost, GateId};
use wayfold_link::Gates;
use wayfold_world::ProfileChoice;

use crate::{Query, Request, RequestError, Route, Status, World};

/// Many branches can lead to the same few routes. So many are followed for each route that is
/// asked for, and never fewer than every state of nine gates takes.
const BRANCHES_A_ROUTE: usize = 64;
const FEWEST_BRANCHES: usize = 1024;

/// A route, and the gates that must be open for it.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Alternative {
    /// The route.
    pub route: Route,
    /// Each gate that it needs, in the order in which they are met. Those that the agent passes in
    /// any case, by a key or by a state of its own, are left out.
    pub gates: Vec<GateId>,
    /// Which of the request's goals it reaches.
    pub goal_index: usize,
}

/// What [`World::alternatives`] finds.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Alternatives {
    /// The answer with every gate open.
    pub status: Status,
    /// Cheapest first, by [`Route::units`]. None needs all the gates of an earlier one.
    pub routes: Vec<Alternative>,
    /// Whether the list was cut short. It is right as far as it goes, but when none of its routes
    /// is usable there may still be a dearer one.
    pub is_capped: bool,
    /// How many searches it took.
    pub searches: usize,
}

impl Alternatives {
    /// The best route in a state of the gates: the first whose gates are all open.
    pub fn first_usable(&self, gates: &Gates) -> Option<&Alternative> {
        self.routes.iter().find(|route| route.gates.iter().all(|&gate| gates.is_open(gate)))
    }
}

impl World {
    /// Every route that is the best for a request under some state of the gates, up to `most` of
    /// them. The states that the gates have now play no part. The searches are as exact as
    /// the world, and give no partial routes.
    ///
    /// ```
    /// use wayfold_query::core::{LinkKind, OrientedBox};
    /// use wayfold_query::link::Link;
    /// use wayfold_query::terrain::{Heightfield, Terrain};
    /// use wayfold_query::{Request, World};
    ///
    /// let mut terrain = Terrain::new(Heightfield::flat(20, 20)?);
    /// terrain.add_occluder(OrientedBox::new([10.0, 1.0, 5.0], [0.5, 2.0, 20.0]))?;
    /// let mut builder = World::builder();
    /// builder.set_terrain(terrain);
    /// builder.add_link(Link::new(LinkKind::Door, [9.0, 0.0, 2.0], [11.0, 0.0, 2.0]).with_gate("a"));
    /// let world = builder.build()?;
    ///
    /// let found = world.alternatives(&Request::new([2.0, 2.0], [18.0, 2.0]), 8)?;
    /// let needs: Vec<_> = found.routes.iter().map(|route| route.gates.len()).collect();
    /// assert_eq!(needs, [1, 0]);
    /// assert_eq!(found.first_usable(world.with_gate_open("a", false)?.gates()), found.routes.last());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn alternatives(
        &self,
        request: &Request,
        most: usize,
    ) -> Result<Alternatives, RequestError> {
        self.alternatives_within(request, most, usize::MAX)
    }

    /// As [`Self::alternatives`], but all the searches together expand at most `max_nodes` nodes
    /// and portals. If that is too few, the list [is capped](Alternatives::is_capped).
    pub fn alternatives_within(
        &self,
        request: &Request,
        most: usize,
        max_nodes: usize,
    ) -> Result<Alternatives, RequestError> {
        let mut query = self.alternatives_query(request.clone(), most)?;
        query.trials.left = max_nodes;
        loop {
            if let Poll::Ready(found) = query.resume(usize::MAX) {
                return found;
            }
        }
    }

    /// As [`Self::alternatives`], as a search to be run a slice at a time.
    pub fn alternatives_query(
        &self,
        request: Request,
        most: usize,
    ) -> Result<AlternativesQuery, RequestError> {
        check::that(most > 0, "the most alternatives", most, "1 or more")?;
        Ok(AlternativesQuery {
            trials: Trials::new(self, request)?,
            most,
            branches: vec![Branch::default()],
            tried: 0,
            queue: BinaryHeap::new(),
            kept: Vec::new(),
            is_capped: false,
        })
    }

    /// The same world with every gate open.
    pub(crate) fn with_open_gates(&self) -> Self {
        let mut world = self.clone();
        for gate in self.gates().ids().filter(|&gate| !self.gates().is_open(gate)) {
            world.snapshot.gates.set_open(gate, true);
        }
        world
    }
}

/// [`Alternatives`] that are searched for a slice at a time, on the snapshot that they began with. How it is
/// sliced does not change them.
#[derive(Debug)]
pub struct AlternativesQuery {
    trials: Trials,
    most: usize,
    branches: Vec<Branch>,
    /// How many of them have had their trial.
    tried: usize,
    /// Those that have yet to be divided, by cost, each with its trial.
    queue: BinaryHeap<Reverse<(Cost, usize, usize)>>,
    /// The trials whose routes are alternatives.
    kept: Vec<usize>,
    is_capped: bool,
}

impl AlternativesQuery {
    /// Does about this much more [`work`](wayfold_core::work), and at least one step. It is counted, and may
    /// overrun, as in [`Query::resume`].
    pub fn resume(&mut self, budget: usize) -> Poll<Result<Alternatives, RequestError>> {
        let pause_at = self.work().saturating_add(budget.max(1));
        while !self.is_capped {
            if let Some(Branch { shut, floor, .. }) = self.branches.get(self.tried) {
                let trial = ready!(self.trials.best(shut, pause_at))?;
                let cost = self.trials.cost(trial).map(|cost| cost.max(*floor));
                self.queue.extend(cost.map(|cost| Reverse((cost, self.tried, trial))));
                self.tried += 1;
            } else if let Some(Reverse((_, branch, trial))) = self.queue.pop() {
                self.is_capped = !self.divide(branch, trial);
            } else {
                break;
            }
        }
        let done = &self.trials.done;
        let status = done[0].outcome.as_ref().err().cloned().unwrap_or(Status::Found);
        let routes =
            self.kept.iter().take(self.most).filter_map(|&trial| done[trial].outcome.clone().ok());
        Poll::Ready(Ok(Alternatives {
            status,
            routes: routes.collect(),
            is_capped: self.is_capped,
            searches: done.len(),
        }))
    }

    /// How much work it has done so far.
    pub fn work(&self) -> usize {
        self.trials.work
    }

    /// As [`Query::new_size`].
    pub(crate) fn new_size(&self) -> Option<&ProfileChoice> {
        self.trials.search.as_ref()?.new_size()
    }

    /// Keeps a branch's route, and deals out the states that it does not serve. It returns false at a limit.
    fn divide(&mut self, branch: usize, trial: usize) -> bool {
        // A branch that ran out of budget is queued at the least that it could cost.
        let Ok(found) = &self.trials.done[trial].outcome else { return false };
        self.trials.keep(&mut self.kept, trial);
        let most_branches = self.most.saturating_mul(BRANCHES_A_ROUTE).max(FEWEST_BRANCHES);
        if self.kept.len() > self.most || self.branches.len() > most_branches {
            return false;
        }
        let Branch { shut, mut open, .. } = std::mem::take(&mut self.branches[branch]);
        for &gate in &found.gates {
            if !open.contains(&gate) {
                let (shut, floor) = ([&shut[..], &[gate]].concat(), found.route.units());
                self.branches.push(Branch { shut, open: open.clone(), floor });
                open.push(gate);
            }
        }
        true
    }
}

#[derive(Debug, Default)]
struct Branch {
    shut: Vec<GateId>,
    open: Vec<GateId>,
    /// The cost of the branch that it came from.
    floor: Cost,
}

/// One search, with these gates shut and the rest open.
#[derive(Debug)]
struct Trial {
    shut: Vec<GateId>,
    outcome: Result<Alternative, Status>,
}

#[derive(Debug)]
struct Trials {
    /// Between searches, all its gates are open.
    world: World,
    request: Request,
    done: Vec<Trial>,
    /// How many more nodes and portals may be expanded.
    left: usize,
    /// The one that is under way.
    search: Option<Query>,
    work: usize,
}

impl Trials {
    fn new(world: &World, request: Request) -> Result<Self, RequestError> {
        request.validate()?;
        let mut request = request.with_partial(false);
        if !request.is_exact() {
            request = request.with_weight(1.0).with_estimate(crate::Estimate::default());
        }
        Ok(Self {
            world: world.with_open_gates(),
            request,
            done: Vec::new(),
            left: usize::MAX,
            search: None,
            work: 0,
        })
    }

    /// A trial that answers for these shut gates. One with fewer shut does, if its route avoids
    /// the others too, or if it had none.
    fn best(&mut self, shut: &[GateId], pause_at: usize) -> Poll<Result<usize, RequestError>> {
        let answers = |trial: &Trial| {
            let is_spared = |found: &Alternative| !found.gates.iter().any(|it| shut.contains(it));
            is_subset(&trial.shut, shut) && trial.outcome.as_ref().map_or(true, is_spared)
        };
        if let Some(known) =
            self.search.is_none().then(|| self.done.iter().position(answers)).flatten()
        {
            return Poll::Ready(Ok(known));
        }
        let Some(budget @ 1..) = pause_at.checked_sub(self.work) else { return Poll::Pending };
        let mut search = match self.search.take() {
            Some(search) => search,
            None => {
                self.set(shut, false);
                self.request.settings.max_nodes = self.request.settings.max_nodes.min(self.left);
                let search = self.world.query(self.request.clone());
                self.set(shut, true);
                search?
            }
        };
        let (before, poll) = (search.work(), search.resume(budget));
        self.work += search.work() - before;
        self.search = poll.is_pending().then_some(search);
        let answer = ready!(poll)?;
        self.left = self.left.saturating_sub(answer.expanded);
        let goal_index = answer.goal_index.unwrap_or(0);
        let outcome = (answer.into_route()).map(|route| Alternative {
            gates: self.needs(&route),
            route,
            goal_index,
        });
        self.done.push(Trial { shut: shut.to_vec(), outcome });
        Poll::Ready(Ok(self.done.len() - 1))
    }

    /// The least that a trial's route costs, unless it is known to have none.
    fn cost(&self, trial: usize) -> Option<Cost> {
        match &self.done[trial].outcome {
            Ok(found) => Some(found.route.units()),
            Err(status) => (*status == Status::OutOfBudget).then_some(Cost::ZERO),
        }
    }

    /// Adds a trial, which is no cheaper than any in `kept`, unless one of them serves wherever it
    /// does. It replaces those that it ties with fewer gates.
    fn keep(&self, kept: &mut Vec<usize>, trial: usize) {
        let serves = |a: usize, b: usize| match (&self.done[a].outcome, &self.done[b].outcome) {
            (Ok(a), Ok(b)) => a.route.units() <= b.route.units() && is_subset(&a.gates, &b.gates),
            _ => false,
        };
        if !kept.iter().any(|&earlier| serves(earlier, trial)) {
            kept.retain(|&earlier| !serves(trial, earlier));
            kept.push(trial);
        }
    }

    fn needs(&self, route: &Route) -> Vec<GateId> {
        let (gates, access) = (&self.world.snapshot.gates, &self.request.agent.access);
        let mut needs = Vec::new();
        for &gate in &route.gates {
            let is_set = access.gates.iter().any(|own| Some(own.0.as_str()) == gates.name(gate));
            let has_key = gates.key(gate).is_some_and(|key| access.holds(key));
            if !(is_set || has_key || needs.contains(&gate)) {
                needs.push(gate);
            }
        }
        needs
    }

    fn set(&mut self, gates: &[GateId], open: bool) {
        for &gate in gates {
            self.world.snapshot.gates.set_open(gate, open);
        }
    }
}

fn is_subset(some: &[GateId], all: &[GateId]) -> bool {
    some.iter().all(|gate| all.contains(gate))
}
