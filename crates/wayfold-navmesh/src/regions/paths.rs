//! The best ways inside one tile.
//!
//! A tile keeps the cost between each of its junctions and each of its [exits](super::exits). So the
//! ends of a route need no flood: the costs from any node are the least over the few junctions of its
//! polygon. Only a route that stays in one tile is searched for, by A* with the exits as its landmarks.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use wayfold_core::Direction;
use wayfold_core::internal::partition::{Flood, Local, Sheet};
use wayfold_core::internal::table::INFINITE;

use super::exits::ExitTable;
use super::nodes::TileNodes;
use super::rows;

/// Nodes by rising cost, each with its cost in the high half of one integer.
type Queue = BinaryHeap<Reverse<u64>>;

#[inline]
fn entry(cost: i32, node: usize) -> Reverse<u64> {
    Reverse((cost as u64) << 32 | node as u64)
}

#[inline]
fn enqueue(queue: &mut Queue, cost: i32, node: usize) {
    if cost < INFINITE {
        queue.push(entry(cost, node));
    }
}

#[inline]
fn parts(Reverse(entry): Reverse<u64>) -> (i32, usize) {
    ((entry >> 32) as i32, entry as u32 as usize)
}

impl TileNodes {
    #[inline(always)]
    pub(super) fn units(&self, cost: f64) -> i32 {
        self.scale.edge(cost).units() as i32
    }

    /// Writes the costs between the nearest of the flood's sources and each exit.
    pub(super) fn flood(&self, direction: Direction, flood: &mut Flood) {
        let (Flood { costs, sources, path, .. }, table) = (flood, self.exit_table(direction));
        path.clear();
        costs.resize(self.row_width(), INFINITE);
        rows::clear(costs);
        for source in sources.iter().map(|source| source.index()) {
            if source < self.junctions {
                rows::lower(costs, table.row(source), 0);
            } else {
                self.edges(source, direction, self.junctions, |junction, cost| {
                    rows::lower(costs, table.row(junction), self.units(cost));
                });
            }
        }
    }

    /// Visits the nodes after `node` on the best way to an exit, or backward those before it on the
    /// best way from one. It visits none if there is no way.
    pub(super) fn descend(
        &self,
        node: usize,
        exit: usize,
        direction: Direction,
        mut visit: impl FnMut(usize),
    ) {
        let (cost, first) = self.first_junction(node, exit, direction);
        if cost >= INFINITE {
            return;
        } else if first != node {
            visit(first);
        }
        let (hops, mut node) = (self.exit_table(direction).hops(exit), first);
        while node != exit {
            node = hops[node].into();
            visit(node);
        }
    }

    /// The cost from any node to an exit, or backward from the exit to it, and the first junction on
    /// that way. Of those that tie, it is the nearest to the exit.
    fn first_junction(&self, node: usize, exit: usize, direction: Direction) -> (i32, usize) {
        let table = self.exit_table(direction);
        if node < self.junctions {
            return (table.cost(node, exit), node);
        }
        let (mut least, mut first) = ((INFINITE, 0), node);
        self.edges(node, direction, self.junctions, |junction, cost| {
            let rest = table.cost(junction, exit);
            let offer = (rest + self.units(cost), rest);
            if offer < least {
                (least, first) = (offer, junction);
            }
        });
        (least.0, first)
    }

    /// The source of a backward flood that is the cheapest from an exit.
    pub(super) fn source_from(&self, exit: usize, sources: &[Local]) -> Option<usize> {
        let cost = |&source: &usize| self.first_junction(source, exit, Direction::Backward).0;
        match sources {
            [only] => Some(only.index()),
            _ => sources.iter().map(|source| source.index()).min_by_key(cost),
        }
    }

    /// Finds the best way from `start` to a source of a backward flood. Its nodes go in the flood's
    /// path, last first, and its cost after the row of those from the exits.
    pub(super) fn search(&self, start: usize, flood: &mut Flood) {
        let Flood { costs, trail, sources, path, queue } = flood;
        let count = self.points.len().next_multiple_of(rows::LANES);
        costs.truncate(self.row_width());
        trail.resize(2 * count, INFINITE);
        let (so_far, parents) = trail.split_at_mut(count);
        rows::clear(so_far);
        let table = self.exit_table(Direction::Backward);
        let is_source = |node: usize| sources.binary_search(&Local(node as u32)).is_ok();
        let estimate = |node: usize| {
            if node < self.junctions { self.estimate(table, node, sources, costs) } else { 0 }
        };
        let mut found = None;
        so_far[start] = 0;
        queue.clear();
        queue.push(entry(0, start));
        while let Some((_, node)) = queue.pop().map(parts) {
            let here = so_far[node];
            if here < 0 {
                continue;
            } else if is_source(node) {
                found = Some((node, here));
                break;
            }
            so_far[node] = -1;
            let mut offer = |far: usize, cost: f64| {
                let cost = here + self.units(cost);
                if cost < so_far[far] {
                    (so_far[far], parents[far]) = (cost, node as i32);
                    enqueue(queue, cost + estimate(far), far);
                }
            };
            self.edges(node, Direction::Forward, self.junctions, &mut offer);
            for source in sources.iter().map(|it| it.index()).filter(|&it| it >= self.junctions) {
                self.step(node, source).inspect(|&(_, cost)| offer(source, cost));
            }
        }
        let parent = |&node: &usize| (node != start).then(|| parents[node] as usize);
        path.clear();
        path.extend(std::iter::successors(found.map(|it| it.0), parent).map(|it| Local(it as u32)));
        costs.push(found.map_or(INFINITE, |(_, cost)| cost));
    }

    /// No more than the cost from a junction to the nearest source. `from_exits` has the cost to
    /// that from each exit.
    #[inline]
    fn estimate(
        &self,
        table: &ExitTable,
        junction: usize,
        sources: &[Local],
        from_exits: &[i32],
    ) -> i32 {
        let [ahead, behind] = rows::gaps(from_exits, table.row(junction));
        let [only] = sources else { return ahead };
        let by_exits = if self.climb_cost > 0.0 { ahead } else { ahead.max(behind) };
        let metres =
            self.points[junction].as_dvec3().distance(self.points[only.index()].as_dvec3());
        by_exits
            .max((metres * self.least_rate * self.scale.units_per_metre() * (1.0 - 1e-9)) as i32)
    }

    /// Lowers the costs of a sheet to those by way of `seeds`.
    pub(super) fn spread(
        &self,
        seeds: &[(Local, i32)],
        direction: Direction,
        queue: &mut Queue,
        sheet: &mut Sheet,
    ) {
        let Sheet { costs, next, .. } = sheet;
        queue.clear();
        for &(seed, cost) in seeds {
            if cost < costs[seed.index()] {
                (costs[seed.index()], next[seed.index()]) = (cost, seed.0 as u16);
                queue.push(entry(cost, seed.index()));
            }
        }
        while let Some((here, node)) = queue.pop().map(parts) {
            if here > costs[node] {
                continue;
            }
            self.edges(node, direction, usize::MAX, |far, cost| {
                let cost = here + self.units(cost);
                if cost < costs[far] {
                    (costs[far], next[far]) = (cost, node as u16);
                    if far < self.junctions {
                        queue.push(entry(cost, far));
                    }
                }
            });
        }
    }
}
