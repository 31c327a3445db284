//! The way that an agent would take but for what stops it: gates and abilities, its size, or obstacles.
//!
//! Where there is one, a partial route follows it as far as it can, and so ends at the shut door and not on
//! the storey below the goal.

use std::task::{Poll, ready};

use wayfold_core::{Cost, Direction, Outcome};
use wayfold_region::internal::{CrossingId, HierarchyExt, IslandSearch, RegionSearchExt};
use wayfold_region::{Address, RegionSearch, SearchSettings};

use super::{Context, NodePath};

#[derive(Debug, Default)]
pub(crate) struct RelaxedSearch {
    search: RegionSearch,
    islands: IslandSearch,
    path: NodePath,
    /// Whether it passes every gate and link.
    passes_all: bool,
}

impl RelaxedSearch {
    /// Starts on the way between some nodes of the relaxed layer, if there is one.
    pub(crate) fn begin(
        &mut self,
        relaxed: &Context<'_>,
        start: Address,
        goals: &[Address],
        passes_all: bool,
    ) -> bool {
        let (hierarchy, passes) =
            (&relaxed.layer.hierarchy, |crossing| extra(relaxed, passes_all, crossing).is_some());
        let mut ends: Vec<_> = goals.iter().filter_map(|&goal| hierarchy.island(goal)).collect();
        ends.dedup();
        let connects = |from| {
            ends.iter().any(|&to| self.islands.connects(hierarchy.islands(), from, to, passes))
        };
        self.passes_all = passes_all;
        hierarchy.island(start).is_some_and(connects)
            && self.search.begin(hierarchy, start, goals, SearchSettings::default()).is_ok()
    }

    pub(crate) fn work(&self) -> usize {
        self.search.work()
    }

    /// Goes on for about this much work, and ends with the last node of the way that the agent can reach.
    pub(crate) fn resume(
        &mut self,
        [own, relaxed]: [&Context<'_>; 2],
        start: Address,
        budget: usize,
    ) -> Poll<Option<Address>> {
        let (guard, hierarchy) =
            (|crossing| extra(relaxed, self.passes_all, crossing), &own.layer.hierarchy);
        let outcome = ready!(self.search.resume_guarded(&relaxed.layer.hierarchy, &guard, budget));
        let Some(from) = hierarchy.island(start).filter(|_| outcome == Outcome::Found(())) else {
            return Poll::Ready(None);
        };
        self.path.refine(&relaxed.layer.hierarchy, self.search.plan());
        self.search.release_tables();
        let reaches = self.islands.reachable(hierarchy.islands(), from, Direction::Forward, |it| {
            own.extra_cost(it).is_some()
        });
        let nodes: Vec<_> = self.path.addresses().collect();
        let mut back =
            nodes.into_iter().rev().filter_map(|node| own.layer.node_like(relaxed.layer, node));
        Poll::Ready(back.find(|&node| hierarchy.island(node).is_some_and(&reaches)))
    }
}

fn extra(context: &Context<'_>, passes_all: bool, crossing: CrossingId) -> Option<Cost> {
    if passes_all {
        context.layer.edge(crossing).cost.map(|_| Cost::ZERO)
    } else {
        context.extra_units(crossing)
    }
}
