//! The best ways inside one tile.
//!
//! A tile keeps the cost between each of its junctions and each of its exits. So the ends of a route
//! need no flood: the costs from any node are the least over the few junctions of its polygon. Nor
//! are next hops stored, since the next junction is the one whose cost adds up. Only a route that
//! stays in one tile is searched for, by A* with the exits as its landmarks.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use wayfold_core::Direction;
use wayfold_core::internal::partition::{Flood, Local, Sheet};
use wayfold_core::internal::table::INFINITE;

use super::nodes::TileNodes;

/// The costs between the junctions and the exits of a tile: a row of exits for each junction.
#[derive(Debug)]
pub(super) struct ExitCosts {
    to_exits: Box<[i32]>,
    /// `None` if climbing is free, so that these are the same.
    from_exits: Option<Box<[i32]>>,
}

impl ExitCosts {
    pub(super) fn bytes(&self) -> usize {
        size_of_val(&*self.to_exits) + self.from_exits.as_deref().map_or(0, size_of_val)
    }
}

/// Nodes by rising cost, each with its cost in the high half of one integer.
type Queue = BinaryHeap<Reverse<u64>>;

#[inline]
fn entry(cost: i32, node: usize) -> Reverse<u64> {
    Reverse((cost as u64) << 32 | node as u64)
}

#[inline]
fn parts(Reverse(entry): Reverse<u64>) -> (i32, usize) {
    ((entry >> 32) as i32, entry as u32 as usize)
}

impl TileNodes {
    #[inline]
    fn units(&self, cost: f64) -> i32 {
        self.scale.edge(cost).units() as i32
    }

    /// The costs from a junction to each exit, or backward from each exit to it.
    #[inline]
    pub(super) fn row(&self, junction: usize, direction: Direction) -> &[i32] {
        let ExitCosts { to_exits, from_exits } = self.exit_costs.get_or_init(|| ExitCosts {
            to_exits: self.measure(Direction::Backward),
            from_exits: (self.climb_cost > 0.0).then(|| self.measure(Direction::Forward)),
        });
        let rows = from_exits.as_ref().filter(|_| direction == Direction::Backward);
        &rows.unwrap_or(to_exits)[junction * self.exits..][..self.exits]
    }

    /// Spreads the costs from all the exits at once, as whole rows, until none changes.
    fn measure(&self, direction: Direction) -> Box<[i32]> {
        let (count, width) = (self.junctions, self.exits);
        let (mut arcs, mut firsts) = (Vec::new(), vec![0]);
        for node in 0..count {
            self.edges(node, direction, count, |far, cost| arcs.push((far, self.units(cost))));
            firsts.push(arcs.len());
        }
        let (mut rows, mut own) = (vec![INFINITE; count * width], vec![0; width]);
        (0..width).for_each(|exit| rows[exit * width + exit] = 0);
        let mut is_due: Vec<_> = (0..count).map(|node| node < width).collect();
        let mut due: std::collections::VecDeque<_> = (0..width).collect();
        while let Some(node) = due.pop_front() {
            is_due[node] = false;
            own.copy_from_slice(&rows[node * width..][..width]);
            for &(far, units) in &arcs[firsts[node]..firsts[node + 1]] {
                if lower(&mut rows[far * width..][..width], &own, units)
                    && !std::mem::replace(&mut is_due[far], true)
                {
                    due.push_back(far);
                }
            }
        }
        rows.into()
    }

    /// Writes the costs between the nearest of the flood's sources and each exit.
    pub(super) fn flood(&self, direction: Direction, flood: &mut Flood) {
        let Flood { costs, sources, path, .. } = flood;
        path.clear();
        costs.clear();
        costs.resize(self.exits, INFINITE);
        for source in sources.iter().map(|source| source.index()) {
            if source < self.junctions {
                lower(costs, self.row(source, direction), 0);
            } else {
                self.edges(source, direction, self.junctions, |junction, cost| {
                    lower(costs, self.row(junction, direction), self.units(cost));
                });
            }
        }
    }

    /// Visits the nodes after `from` on the best way to an exit, or backward those before it on the
    /// best way from one. It returns false if there is none.
    pub(super) fn descend(
        &self,
        mut node: usize,
        exit: usize,
        direction: Direction,
        mut visit: impl FnMut(usize),
    ) -> bool {
        while node != exit {
            // Of junctions that add up, the nearest to the exit makes the fewest hops.
            let mut best = (INFINITE, INFINITE, node);
            self.edges(node, direction, self.junctions, |junction, cost| {
                let rest = self.row(junction, direction)[exit];
                best = best.min((rest + self.units(cost), rest, junction));
            });
            if best.0 >= INFINITE {
                return false;
            }
            node = best.2;
            visit(node);
        }
        true
    }

    /// The source of a backward flood that is the cheapest from an exit.
    pub(super) fn source_from(&self, exit: usize, sources: &[Local]) -> Option<usize> {
        let cost = |&source: &usize| {
            if source < self.junctions {
                return self.row(source, Direction::Backward)[exit];
            }
            let mut least = INFINITE;
            self.edges(source, Direction::Backward, self.junctions, |junction, cost| {
                least = least.min(self.row(junction, Direction::Backward)[exit] + self.units(cost));
            });
            least
        };
        match sources {
            [only] => Some(only.index()),
            _ => sources.iter().map(|source| source.index()).min_by_key(cost),
        }
    }

    /// Finds the best way from `start` to a source of a backward flood. Its nodes go in the flood's
    /// path, last first, and its cost after those of the exits.
    pub(super) fn search(&self, start: usize, flood: &mut Flood) {
        let Flood { costs, trail, sources, path, queue } = flood;
        let count = self.points.len();
        costs.truncate(self.exits);
        trail.clear();
        trail.resize(2 * count, INFINITE);
        let (so_far, parents) = trail.split_at_mut(count);
        let is_source = |node: usize| sources.binary_search(&Local(node as u32)).is_ok();
        let estimate = |node: usize| {
            if node < self.junctions { self.estimate(node, sources, costs) } else { 0 }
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
                    let total = cost + estimate(far);
                    queue.extend((total < INFINITE).then(|| entry(total, far)));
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
    fn estimate(&self, junction: usize, sources: &[Local], from_exits: &[i32]) -> i32 {
        let pairs = from_exits.iter().zip(self.row(junction, Direction::Backward));
        let [only] = sources else {
            return pairs.map(|(whole, part)| whole - part).fold(0, i32::max);
        };
        let by_exits = if self.climb_cost > 0.0 {
            pairs.map(|(whole, part)| whole - part).fold(0, i32::max)
        } else {
            pairs.map(|(whole, part)| (whole - part).abs()).fold(0, i32::max)
        };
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
                    queue.extend((far < self.junctions).then(|| entry(cost, far)));
                }
            });
        }
    }
}

/// Lowers each cost to that of `row` plus `units`, and says whether any fell.
#[inline(always)]
fn lower(costs: &mut [i32], row: &[i32], units: i32) -> bool {
    let mut has_fallen = false;
    for (cost, offer) in costs.iter_mut().zip(row) {
        has_fallen |= offer + units < *cost;
        *cost = (*cost).min(offer + units);
    }
    has_fallen
}
