//! The queue in which a crowd's members wait for plans, under one budget.

use std::collections::VecDeque;

use wayfold_core::work;
use wayfold_query::World;

use super::{Member, Members};
use crate::FollowerId;

/// What a plan is charged on top of its search, for snapping and for refining its first stretch.
const PLAN_OVERHEAD: usize = 16 * work::REGION;

/// A request is made only when its turn comes, so it starts from where its follower then is, on
/// the latest snapshot. A follower is in the queue once, however often it has cause to plan.
///
/// A plan is found whole, and charged for what it expands but not for the cost tables that it
/// builds. Those depend on earlier queries, which must not decide who sets out when.
#[derive(Clone, Debug, Default)]
pub(super) struct Planner {
    pub(super) queue: VecDeque<FollowerId>,
    /// What this step has spent, and what earlier ones spent beyond their budget.
    pub(super) spent: usize,
}

impl Planner {
    pub(super) fn begin_step(&mut self, budget: usize) {
        self.spent = self.spent.saturating_sub(budget);
    }

    pub(super) fn enqueue(&mut self, member: &mut Member) {
        if !std::mem::replace(&mut member.is_queued, true) {
            self.queue.push_back(member.id);
        }
    }

    /// Plans until the step's `budget` is spent or the queue is empty, and returns the work done.
    pub(super) fn run(&mut self, world: &World, members: &mut Members, budget: usize) -> usize {
        let before = self.spent;
        while self.spent < budget
            && let Some(id) = self.queue.pop_front()
        {
            let Some(Member { follower, is_queued, .. }) = members.get_mut(id) else { continue };
            *is_queued = false;
            if follower.wants_plan() {
                let expanded = follower.plan(world).map_err(|error| follower.report_refused(error));
                let work = PLAN_OVERHEAD + expanded.unwrap_or(0) * work::NODE;
                self.spent = self.spent.saturating_add(work);
            }
        }
        self.spent - before
    }
}
