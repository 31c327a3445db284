//! Questions about the graph of islands.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use hashbrown::HashMap;
use wayfold_core::Direction;

use super::{Island, Islands};
use crate::crossing::CrossingId;

/// Memory for asking [`Islands`] questions, kept from one to the next.
///
/// Each question takes `passes`, which says whether the agent gets past a guarded crossing.
#[derive(Debug, Default)]
pub struct IslandSearch {
    /// For each direction: the generation that last met each island.
    met: [Vec<u64>; 2],
    /// For each direction: the islands met, in order.
    queues: [Vec<Island>; 2],
    generation: u64,
}

impl IslandSearch {
    /// Whether there is a way from one island to another.
    ///
    /// It grows from both ends, always on the side that has looked at fewer bridges, so a locked
    /// room is ruled out by its own doors, however many others open off the street.
    pub fn connects(
        &mut self,
        islands: &Islands,
        from: Island,
        to: Island,
        passes: impl Fn(CrossingId) -> bool,
    ) -> bool {
        let connects =
            from == to || islands.are_joined(from, to) && self.meets(islands, [from, to], &passes);
        if !connects {
            islands.confirm_apart([from, to], &passes);
        }
        connects
    }

    fn meets(
        &mut self,
        islands: &Islands,
        [from, to]: [Island; 2],
        passes: impl Fn(CrossingId) -> bool,
    ) -> bool {
        self.clear(islands);
        self.meet(Direction::Forward, from);
        self.meet(Direction::Backward, to);
        let (mut done, mut work) = ([0; 2], [0; 2]);
        loop {
            let next = |way: Direction| {
                let island = *self.queues[way as usize].get(done[way as usize])?;
                Some((way, islands.bridges(island, way)))
            };
            let Some((onward, back)) = next(Direction::Forward).zip(next(Direction::Backward))
            else {
                return false;
            };
            let is_onward = work[0] + onward.1.len() <= work[1] + back.1.len();
            let (way, bridges) = if is_onward { onward } else { back };
            done[way as usize] += 1;
            work[way as usize] += bridges.len();
            for bridge in bridges.iter().filter(|bridge| bridge.guard.is_none_or(&passes)) {
                if self.has_met(1 - way as usize, bridge.far) {
                    return true;
                }
                self.meet(way, bridge.far);
            }
        }
    }

    /// Finds every island that can be reached from `from`, or with [`Direction::Backward`] can
    /// reach it, and returns a test for being one of them.
    pub fn reachable<'a, P: Fn(CrossingId) -> bool>(
        &'a mut self,
        islands: &'a Islands,
        from: Island,
        direction: Direction,
        passes: P,
    ) -> impl Fn(Island) -> bool + use<'a, P> {
        self.clear(islands);
        self.meet(direction, from);
        let mut done = 0;
        while let Some(&island) = self.queues[direction as usize].get(done) {
            done += 1;
            for bridge in islands.bridges(island, direction) {
                if bridge.guard.is_none_or(&passes) {
                    self.meet(direction, bridge.far);
                }
            }
        }
        move |island| {
            let is_reached = island == from || self.has_met(direction as usize, island);
            if !is_reached {
                let ends =
                    if direction == Direction::Forward { [from, island] } else { [island, from] };
                islands.confirm_apart(ends, &passes);
            }
            is_reached
        }
    }

    /// The guarded crossings in the way: those with a penalty above 0, in order, on the way from
    /// `from` to one of `goals` whose penalties add up to least.
    pub fn barriers(
        islands: &Islands,
        from: Island,
        goals: &[Island],
        penalty: impl Fn(CrossingId) -> u64,
    ) -> Option<Vec<CrossingId>> {
        // Backward, since it is the goal that is usually shut in.
        let mut queue: BinaryHeap<_> = goals.iter().map(|&goal| Reverse((0, goal, None))).collect();
        let mut onward: HashMap<Island, Option<(Island, Option<CrossingId>)>> = HashMap::new();
        while let Some(Reverse((total, island, next))) = queue.pop() {
            if onward.try_insert(island, next).is_err() {
                continue;
            }
            if island == from {
                let way = std::iter::successors(next, |(island, _)| onward[island]);
                return Some(way.filter_map(|(_, barrier)| barrier).collect());
            }
            for bridge in islands.bridges(island, Direction::Backward) {
                let penalty = bridge.guard.map_or(0, &penalty);
                let barrier = bridge.guard.filter(|_| penalty > 0);
                queue.push(Reverse((total + penalty, bridge.far, Some((island, barrier)))));
            }
        }
        None
    }

    fn clear(&mut self, islands: &Islands) {
        self.generation += 1;
        for (met, queue) in self.met.iter_mut().zip(&mut self.queues) {
            met.resize(met.len().max(islands.landmasses.len()), 0);
            queue.clear();
        }
    }

    fn has_met(&self, way: usize, island: Island) -> bool {
        island.index().is_some_and(|index| self.met[way][index] == self.generation)
    }

    fn meet(&mut self, way: Direction, island: Island) {
        let Some(index) = island.index() else { return };
        let met = &mut self.met[way as usize][index];
        if std::mem::replace(met, self.generation) != self.generation {
            self.queues[way as usize].push(island);
        }
    }
}
