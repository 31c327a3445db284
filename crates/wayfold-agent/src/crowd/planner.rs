//! The plans of a crowd, found in turn under one budget.

use std::collections::VecDeque;

use wayfold_core::work;
use wayfold_query::World;

use super::{Member, Members};
use crate::FollowerId;

/// What a plan is charged on top of its search, for snapping and for its first stretch.
const SETTING_OUT: usize = 16 * work::REGION;

/// A request is made only when its turn comes, so it starts from where its follower then is, on
/// the latest snapshot. A follower is in the line once, however often it has cause to plan.
///
/// A plan is found whole, and charged for what it expands but not for the tables that it builds.
/// Those depend on who asked the world before, and that must not decide who sets out when.
#[derive(Clone, Debug, Default)]
pub(super) struct Planner {
    pub(super) line: VecDeque<FollowerId>,
    /// What this step has spent, and what earlier ones spent beyond their budget.
    pub(super) spent: usize,
}

impl Planner {
    pub(super) fn begin_step(&mut self, budget: usize) {
        self.spent = self.spent.saturating_sub(budget);
    }

    pub(super) fn join(&mut self, member: &mut Member) {
        if !std::mem::replace(&mut member.is_in_line, true) {
            self.line.push_back(member.id);
        }
    }

    /// Works until the step's `budget` is spent or nobody waits, and returns how much work that was.
    pub(super) fn run(&mut self, world: &World, members: &mut Members, budget: usize) -> usize {
        let before = self.spent;
        while self.spent < budget
            && let Some(id) = self.line.pop_front()
        {
            let Some(Member { follower, is_in_line, .. }) = members.get_mut(id) else { continue };
            *is_in_line = false;
            if follower.wants_plan() {
                let expanded = follower.plan(world).map_err(|error| follower.refuse(error));
                let work = SETTING_OUT + expanded.unwrap_or(0) * work::NODE;
                self.spent = self.spent.saturating_add(work);
            }
        }
        self.spent - before
    }
}
