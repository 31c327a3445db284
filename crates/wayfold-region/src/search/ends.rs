//! The costs inside the regions where a search starts and ends.

use std::ops::Range;

use wayfold_core::internal::LeanSort;
use wayfold_core::internal::partition::{Flood, Local};
use wayfold_core::internal::table::Block;
use wayfold_core::{Direction, InvalidValue, NodeId, RegionId};

use super::Best;
use crate::crossing::Address;
use crate::hierarchy::Hierarchy;
use crate::prefetch::prefetch;

/// A region with goals in it.
#[derive(Clone, Debug)]
pub(super) struct GoalRegion {
    pub(super) region: RegionId,
    /// Its share of [`Ends::goal_nodes`].
    pub(super) nodes: Range<usize>,
    /// Its share of [`Ends::remaining`].
    pub(super) blocks: Range<usize>,
}

#[derive(Debug, Default)]
pub(super) struct Ends {
    pub(super) start: Address,
    pub(super) start_region: RegionId,
    pub(super) start_node: Local,
    /// The cost from the start to each portal of its region.
    pub(super) seeds: Vec<Block>,
    /// How many of the ends' regions have been flooded: the start's, and then the goals'.
    floods: usize,
    pub(super) goals: Vec<GoalRegion>,
    pub(super) goal_nodes: Vec<Local>,
    /// The cost from each portal of a goal's region to the nearest goal, inside it.
    pub(super) remaining: Vec<Block>,
    located: Vec<(RegionId, Local)>,
    pub(super) flood: Flood,
    /// Memory for the regions that are [swept](super::sweep).
    pub(super) sweep: Flood,
    /// The best route that stays inside the start's region.
    pub(super) inside: Best,
    /// The goals' region that `flood` is of, unless it has been used for something else.
    flooded: Option<usize>,
}

/// Refuses a start or a goal that is no node of the hierarchy.
pub(super) fn check(
    hierarchy: &Hierarchy,
    start: Address,
    goals: &[Address],
) -> Result<(), InvalidValue> {
    let goals = goals.iter().map(|&goal| ("a goal", goal));
    let mut ends = [("the start", start)].into_iter().chain(goals);
    let Some((name, end)) = ends.find(|end| !hierarchy.has_node(end.1)) else { return Ok(()) };
    let value = format_args!("node {} of graph {}", end.node.0, end.graph);
    Err(InvalidValue::new(name, value, "a node of the hierarchy"))
}

impl Ends {
    pub(super) fn begin(&mut self, hierarchy: &Hierarchy, start: Address, goals: &[Address]) {
        (self.start, self.floods, self.inside) = (start, 0, Best::default());
        (self.start_region, self.start_node) = hierarchy.locate(start);
        self.sort_goals(hierarchy, goals);
        // The landmarks' costs reach the cache while the regions are flooded.
        let ends =
            self.goals.first().map(|goal| goal.region).into_iter().chain([self.start_region]);
        ends.for_each(|region| prefetch(hierarchy.landmarks.of(region)));
    }

    /// Whether the regions of the ends are all loaded.
    pub(super) fn need(&self, hierarchy: &Hierarchy) -> bool {
        let regions = self.goals.iter().map(|goal| goal.region).chain([self.start_region]);
        regions.filter(|&region| !hierarchy.need(region)).count() == 0
    }

    pub(super) fn are_flooded(&self) -> bool {
        self.floods > self.goals.len()
    }

    /// Floods the next region. If it has both the start and a goal, the route inside it is
    /// returned: as a first candidate, not as the answer, since the best may leave and come back.
    pub(super) fn flood_next(&mut self, hierarchy: &Hierarchy) -> Option<Best> {
        self.floods += 1;
        let Some(goal) = self.floods.checked_sub(2) else {
            let region = hierarchy.region(self.start_region);
            let partition = hierarchy.partition(region);
            partition.flood(region.number, &[self.start_node], Direction::Forward, &mut self.flood);
            self.seeds.resize(region.outline.blocks(), Block::INFINITE);
            partition.flooded(
                region.number,
                &self.flood,
                region.outline.portals(),
                &mut self.seeds,
            );
            return None;
        };
        self.flood_goal(hierarchy, goal);
        let GoalRegion { region: id, blocks, .. } = self.goals[goal].clone();
        let region = hierarchy.region(id);
        let (partition, remaining) = (hierarchy.partition(region), &mut self.remaining[blocks]);
        partition.flooded(region.number, &self.flood, region.outline.portals(), remaining);
        (id == self.start_region).then(|| {
            partition.flood_to(region.number, self.start_node, &mut self.flood);
            let cost = partition.flooded_at(region.number, &self.flood, self.start_node);
            Best { cost: cost.units() as i32, goal, lane: None }
        })
    }

    /// Appends the steps from a node of one of the goals' regions to its nearest goal.
    pub(super) fn finish(
        &mut self,
        hierarchy: &Hierarchy,
        goal: usize,
        from: Local,
        steps: &mut Vec<NodeId>,
    ) {
        if self.flooded != Some(goal) {
            self.flood_goal(hierarchy, goal);
        }
        let region = hierarchy.region(self.goals[goal].region);
        let partition = hierarchy.partition(region);
        partition.flood_to(region.number, from, &mut self.flood);
        partition.follow_flood(region.number, &self.flood, from, steps);
        self.flooded = None;
    }

    fn sort_goals(&mut self, hierarchy: &Hierarchy, goals: &[Address]) {
        self.located.clear();
        self.located.extend(goals.iter().map(|&goal| hierarchy.locate(goal)));
        self.located.lean_sort_unstable();
        self.located.dedup();
        self.goals.clear();
        self.goal_nodes.clear();
        self.remaining.clear();
        for together in self.located.chunk_by(|a, b| a.0 == b.0) {
            let (region, nodes, blocks) =
                (together[0].0, self.goal_nodes.len(), self.remaining.len());
            self.goal_nodes.extend(together.iter().map(|goal| goal.1));
            self.remaining
                .resize(blocks + hierarchy.region(region).outline.blocks(), Block::INFINITE);
            let (nodes, blocks) = (nodes..self.goal_nodes.len(), blocks..self.remaining.len());
            self.goals.push(GoalRegion { region, nodes, blocks });
        }
    }

    fn flood_goal(&mut self, hierarchy: &Hierarchy, goal: usize) {
        let GoalRegion { region, nodes, .. } = self.goals[goal].clone();
        let (region, sources) = (hierarchy.region(region), &self.goal_nodes[nodes]);
        hierarchy.partition(region).flood(
            region.number,
            sources,
            Direction::Backward,
            &mut self.flood,
        );
        self.flooded = Some(goal);
    }
}
