//! The costs at a few nodes, from a search that stops as soon as it knows them.

use std::task::Poll;

use wayfold_core::internal::partition::{Flood, Local};
use wayfold_core::internal::table::Block;
use wayfold_core::{Cost, Direction, RegionId};

use super::FieldSearch;
use crate::crossing::{Address, CrossingId};
use crate::hierarchy::Hierarchy;

/// How much work is done between two looks at whether a cost is known.
const STRIDE: usize = 64;

/// The costs between a node and the portals of its region. One serves any number of searches.
#[derive(Clone, Debug)]
pub struct PortalCosts {
    region: RegionId,
    node: Local,
    costs: Vec<Block>,
}

impl PortalCosts {
    /// The costs of `node`, for searches that run in `direction`.
    pub fn new(hierarchy: &Hierarchy, node: Address, direction: Direction) -> Self {
        let ((id, node), mut flood) = (hierarchy.locate(node), Flood::default());
        let region = hierarchy.region(id);
        let mut costs = vec![Block::INFINITE; region.outline.blocks()];
        let partition = hierarchy.partition(region);
        if hierarchy.need(id) {
            partition.flood(region.number, &[node], direction.reversed(), &mut flood);
            partition.flooded(region.number, &flood, region.outline.portals(), &mut costs);
        }
        Self { region: id, node, costs }
    }
}

impl FieldSearch {
    /// Goes on for about this much work, or until the cost at a node is known, which for one that cannot be
    /// reached is at the end. The search must have no limit.
    pub fn resume_to(
        &mut self,
        hierarchy: &Hierarchy,
        guard: &dyn Fn(CrossingId) -> Option<Cost>,
        target: &PortalCosts,
        work: usize,
    ) -> Poll<Cost> {
        let pause_at = self.work().saturating_add(work);
        loop {
            if self.unseeded.is_none() {
                // A better way would have a portal in the queue, with a key below this.
                let cost = self.best_so_far(target);
                if self.search.frontier.head().is_none_or(|(key, _)| cost <= key) {
                    return Poll::Ready(Cost::new(cost as u32));
                }
            }
            let Some(left @ 1..) = pause_at.checked_sub(self.work()) else { return Poll::Pending };
            let _ = self.resume(hierarchy, guard, STRIDE.min(left));
            if hierarchy.lacks_sectors() {
                // It names more of them, if it is given the time.
                return self.resume(hierarchy, guard, left).map(|()| Cost::INFINITE);
            }
        }
    }

    fn best_so_far(&self, target: &PortalCosts) -> i32 {
        let inside = self.near.cost(target.region, target.node);
        let pairs = self.search.flooded(target.region).iter().zip(&target.costs);
        pairs.flat_map(|(a, b)| a.0.iter().zip(&b.0)).map(|(a, b)| a + b).fold(inside, i32::min)
    }
}
