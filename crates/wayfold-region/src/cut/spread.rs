//! A region's share of a field, on a graph that is no grid.
//!
//! Every node is wanted, so nothing is gained by visiting them in strict order, and a heap would be
//! most of the cost. Each round scans the waiting nodes whose cost is no more than their mean. That
//! corrects labels, but seldom has to.

use wayfold_core::Direction;
use wayfold_core::internal::partition::{Flood, Local, Sheet};
use wayfold_core::internal::table::INFINITE;

use super::Piece;

pub(super) fn spread(
    piece: &Piece,
    units: impl Fn(u32) -> i32,
    seeds: &[(Local, i32)],
    direction: Direction,
    memory: &mut Flood,
    sheet: &mut Sheet,
) {
    let count = piece.nodes.len();
    if sheet.nodes.is_empty() {
        sheet.nodes.clone_from(&piece.nodes);
        sheet.costs.resize(count, INFINITE);
        sheet.next.extend(0..count as u16);
    }
    let (costs, next) = (&mut sheet.costs[..count], &mut sheet.next[..count]);
    // 1 for a node that is in neither list. A node is written to the end of a list before it is
    // known whether it belongs there, so each has room for one more.
    memory.costs.clear();
    memory.costs.resize(count, 1);
    memory.trail.resize(2 * (count + 1), 0);
    let (idle, (waiting, due)) = (&mut memory.costs[..count], memory.trail.split_at_mut(count + 1));

    let mut waiters = 0;
    for &(seed, cost) in seeds {
        if cost < costs[seed.index()] {
            (costs[seed.index()], next[seed.index()]) = (cost, seed.0 as u16);
            waiting[waiters] = seed.0 as i32;
            waiters += std::mem::take(&mut idle[seed.index()]) as usize;
        }
    }
    while waiters > 0 {
        let total: u64 = waiting[..waiters].iter().map(|&node| costs[node as usize] as u64).sum();
        let (mean, mut dues) = ((total / waiters as u64) as i32, 0);
        for at in 0..std::mem::take(&mut waiters) {
            let node = waiting[at];
            let is_due = costs[node as usize] <= mean;
            (due[dues], waiting[waiters]) = (node, node);
            (dues, waiters) = (dues + usize::from(is_due), waiters + usize::from(!is_due));
        }
        for &node in &due[..dues] {
            idle[node as usize] = 1;
            let here = costs[node as usize];
            for &(far, edge) in piece.arcs(Local(node as u32), direction) {
                let (far, cost) = (far.index(), here + units(edge));
                if cost < costs[far] {
                    (costs[far], next[far], waiting[waiters]) = (cost, node as u16, far as i32);
                    waiters += std::mem::take(&mut idle[far]) as usize;
                }
            }
        }
    }
}
