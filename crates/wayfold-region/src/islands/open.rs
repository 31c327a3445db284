//! Islands that reach the edge of what is loaded, and may go on beyond it.
//!
//! That there is no way between two sides is certain once either has no such island. Until then each grows toward the other,
//! so a way is found along a corridor, and the lack of one after about twice the smaller side.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use hashbrown::HashSet;
use wayfold_core::internal::lean_set;
use wayfold_core::internal::paged::{are_missing, note};
use wayfold_core::{Direction, Sector};

use super::{Island, Islands};
use crate::crossing::CrossingId;
use crate::region::Set;

impl Islands {
    /// Notes that a set lies where some sectors are lacking.
    pub(crate) fn leave_open(&mut self, set: Set, lacking: &[Sector]) {
        let island = self.island(set);
        self.open.entry(island).or_default().extend(lacking);
    }

    /// Notes the sectors that it takes to be sure that there is no way between two islands.
    #[inline]
    pub(super) fn confirm_apart(
        &self,
        [from, to]: [Island; 2],
        passes: &dyn Fn(CrossingId) -> bool,
    ) {
        if self.may_be_unsure() {
            self.confirm_least(from, &[to], &|crossing| passes(crossing).then_some(0));
        }
    }

    /// Notes those that it takes to be sure of the [barriers](super::IslandSearch::barriers) on the way to some goals, and
    /// of whether any of them [is joined](Self::are_joined) to `from`.
    pub fn confirm_barriers(
        &self,
        from: Island,
        goals: &[Island],
        penalty: &dyn Fn(CrossingId) -> u64,
    ) {
        if self.may_be_unsure() {
            self.confirm_least(from, goals, &|crossing| Some(penalty(crossing)));
        }
        if self.may_be_unsure() && !goals.iter().any(|&goal| self.are_joined(from, goal)) {
            self.grow([&[from], goals].map(|ends: &[Island]| {
                let is_joined =
                    |island: &Island| ends.iter().any(|&end| self.are_joined(end, *island));
                self.open.keys().copied().filter(is_joined).collect()
            }));
        }
    }

    #[inline]
    fn may_be_unsure(&self) -> bool {
        !self.open.is_empty() && !are_missing()
    }

    fn confirm_least(
        &self,
        from: Island,
        goals: &[Island],
        penalty: &dyn Fn(CrossingId) -> Option<u64>,
    ) {
        self.grow([
            self.side([&[from], goals], Direction::Forward, penalty),
            self.side([goals, &[from]], Direction::Backward, penalty),
        ]);
    }

    /// The islands that are no farther from one end of a way than its other end is, without that.
    fn side(
        &self,
        [own, other]: [&[Island]; 2],
        way: Direction,
        penalty: &dyn Fn(CrossingId) -> Option<u64>,
    ) -> HashSet<Island> {
        let mut queue: BinaryHeap<_> = own.iter().map(|&island| Reverse((0, island))).collect();
        let (mut side, mut least) = (HashSet::new(), u64::MAX);
        while let Some(Reverse((total, island))) = queue.pop().filter(|next| next.0.0 <= least) {
            if other.contains(&island) {
                least = total;
            } else if side.insert(island) {
                queue.extend(self.bridges(island, way).iter().filter_map(|bridge| {
                    Some(Reverse((total + bridge.guard.map_or(Some(0), penalty)?, bridge.far)))
                }));
            }
        }
        side
    }

    /// If both sides are open, notes the sectors of each that are nearest to the other.
    fn grow(&self, sides: [HashSet<Island>; 2]) {
        if sides.iter().any(|side| !side.iter().any(|island| self.open.contains_key(island))) {
            return;
        }
        let [a, b] = sides.map(|side| {
            lean_set(side.iter().filter_map(|island| self.open.get(island)).flatten().copied())
        });
        // A share of the edge at a time keeps the rounds few.
        let count = (a.len().min(b.len()) / 4).max(2);
        for [own, other] in [[&a, &b], [&b, &a]] {
            let apart = |own: Sector, far: &Sector| {
                own.column.abs_diff(far.column).pow(2) + own.row.abs_diff(far.row).pow(2)
            };
            let gap = |&sector: &Sector| {
                Reverse((other.iter().map(|far| apart(sector, far)).min(), sector))
            };
            let mut nearest: BinaryHeap<_> = own.iter().map(gap).collect();
            (0..count).map_while(|_| nearest.pop()).for_each(|Reverse((_, sector))| note(sector));
        }
    }
}
