//! The costs from some seeds to every node of one region. Tables, the two ends of a route and
//! fields all come from this one flood.
//!
//! Every node is wanted, so nothing is gained by visiting them in strict order, and a heap would be
//! most of the cost. Each round scans the waiting nodes whose cost is no more than their mean. A
//! node is scanned again if its cost falls later, which is rare.

use wayfold_core::Direction;
use wayfold_core::internal::partition::Local;
use wayfold_core::internal::table::INFINITE;

use super::Arcs;

/// The best ways found so far from the seeds to each node of a region.
pub(super) struct Tree<'a, N> {
    pub(super) costs: &'a mut [i32],
    /// Each node's neighbour on the way to a seed, or itself if it has none.
    pub(super) next: &'a mut [N],
}

/// Which neighbour a node keeps when two give it the same cost.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ties {
    /// The one that was scanned first, which takes no test.
    First,
    /// The cheaper one, and then the one with the lower number. This is the tree of Dijkstra's
    /// algorithm, so a route does not depend on the order of the scan.
    Cheapest,
}

/// How much scratch memory [`flood`] needs for this many nodes.
pub(super) fn scratch_len(nodes: usize) -> usize {
    nodes + 2 * (nodes + 1)
}

/// Lowers the costs in `tree` to those by way of `seeds`. `units` gives an edge's cost by its
/// index.
#[inline(always)]
pub(super) fn flood<N: Copy + From<u16> + Into<i32>>(
    arcs: &Arcs,
    units: impl Fn(u32) -> i32,
    seeds: impl Iterator<Item = (Local, i32)>,
    direction: Direction,
    ties: Ties,
    tree: Tree<'_, N>,
    scratch: &mut [i32],
) {
    let count = arcs.node_count();
    let (costs, next) = (&mut tree.costs[..count], &mut tree.next[..count]);
    // `idle` is 1 for a node that is in neither list. To spare a branch, a node is written to the
    // end of a list before it is known to belong there, so each list has room for one more.
    let (idle, lists) = scratch.split_at_mut(count);
    let (waiting, due) = lists.split_at_mut(count + 1);
    idle.fill(1);

    let mut waiting_len = 0;
    for (seed, cost) in seeds {
        if cost < costs[seed.index()] {
            (costs[seed.index()], next[seed.index()]) = (cost, N::from(seed.0 as u16));
            waiting[waiting_len] = seed.0 as i32;
            waiting_len += std::mem::take(&mut idle[seed.index()]) as usize;
        }
    }
    while waiting_len > 0 {
        let total: u64 = waiting[..waiting_len].iter().map(|&it| costs[it as usize] as u64).sum();
        let (mean, mut due_len) = ((total / waiting_len as u64) as i32, 0);
        for at in 0..std::mem::take(&mut waiting_len) {
            let node = waiting[at];
            let is_due = costs[node as usize] <= mean;
            (due[due_len], waiting[waiting_len]) = (node, node);
            due_len += usize::from(is_due);
            waiting_len += usize::from(!is_due);
        }
        for &node in &due[..due_len] {
            idle[node as usize] = 1;
            let here = costs[node as usize];
            for &(far, edge) in arcs.of(Local(node as u32), direction) {
                let (far, cost) = (far.index(), here + units(edge));
                if cost < costs[far] {
                    (costs[far], next[far]) = (cost, N::from(node as u16));
                    waiting[waiting_len] = far as i32;
                    waiting_len += std::mem::take(&mut idle[far]) as usize;
                } else if ties == Ties::Cheapest && cost == costs[far] && cost < INFINITE {
                    let kept: i32 = next[far].into();
                    if (here, node) < (costs[kept as usize], kept) {
                        next[far] = N::from(node as u16);
                    }
                }
            }
        }
    }
}
