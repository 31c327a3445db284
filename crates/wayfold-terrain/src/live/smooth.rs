//! Pulling a route straight, where that is walkable and no dearer.

use std::mem;
use std::task::{Poll, ready};

use glam::DVec2;

use super::layout::{Layout, Line};
use super::scout::Scout;
use super::steps::Footings;

/// A pass gives up on a corner after this many shortcuts from it have failed in a row.
const MOST_MISSES: u32 = 4;
/// Each pass starts from the corners that the last one left. Few routes change in the third.
const MOST_PASSES: u32 = 3;

/// A point of a route. Positions go on past an edge that wraps, so every line is straight.
#[derive(Clone, Copy, Debug)]
pub(super) struct Corner {
    pub(super) position: DVec2,
    /// From the start.
    pub(super) cost: f64,
    /// What must be clear for the way here to be walkable. That is the way itself, but for the stub
    /// between an end and the centre of its cell, which only needs the cell to be open.
    pub(super) needs: Line,
}

/// The nodes that testing a line is charged.
pub(super) fn price(layout: &Layout, [from, to]: Line) -> usize {
    1 + ((to - from).abs() / layout.cell).max_element() as usize
}

#[derive(Debug)]
pub(super) struct Smoother {
    /// The last pass's corners, and this one's so far.
    old: Vec<Corner>,
    new: Vec<Corner>,
    passes: u32,
    /// Indices into `old`: the corner that was last kept, and the one to try a line to.
    anchor: usize,
    probe: usize,
    /// The farthest that a line from the anchor has reached, and its cost.
    farthest: Option<(usize, f64)>,
    misses: u32,
}

impl Smoother {
    /// There must be a corner.
    pub(super) fn new(old: Vec<Corner>) -> Self {
        // The whole way is tried first, since it is often clear.
        let (new, probe) = (vec![old[0]], old.len() - 1);
        Self { old, new, passes: 1, anchor: 0, probe, farthest: None, misses: 0 }
    }

    pub(super) fn resume(
        &mut self,
        scout: &mut Scout<'_>,
        footings: &mut Footings,
        nodes: &mut usize,
    ) -> Poll<Vec<Corner>> {
        loop {
            while self.anchor + 1 < self.old.len() {
                if *nodes == 0 {
                    return Poll::Pending;
                }
                let (from, to) = (self.old[self.anchor], self.old[self.probe]);
                let (line, most) = ([from.position, to.position], to.cost - from.cost);
                let mut cost = None;
                if ready!(scout.is_clear(line, footings.radius())) {
                    // The margin lets corners in a straight line go, whatever the rounding.
                    cost = Some(ready!(footings.cost(scout, line)))
                        .filter(|&cost| cost <= most + 1e-10 * to.cost);
                }
                *nodes = nodes.saturating_sub(price(scout.layout, line));
                self.advance(cost);
            }
            let corners = mem::take(&mut self.new);
            if corners.len() <= 2 || corners.len() == self.old.len() || self.passes == MOST_PASSES {
                return Poll::Ready(corners);
            }
            *self = Self { passes: self.passes + 1, ..Self::new(corners) };
        }
    }

    /// Takes note of what the line to the probe costs, if it will do, and picks the next to try.
    fn advance(&mut self, cost: Option<f64>) {
        let last = self.old.len() - 1;
        let was_whole_way = (self.anchor, self.probe, self.misses) == (0, last, 0);
        match cost {
            Some(cost) => (self.farthest, self.misses) = (Some((self.probe, cost)), 0),
            None => self.misses += 1,
        }
        if cost.is_none() && was_whole_way && self.farthest.is_none() && last > 2 {
            self.probe = 2;
        } else if self.probe < last && self.misses < MOST_MISSES {
            // The stride grows with the line, so that a long one takes few tries.
            self.probe = last.min(self.probe + 1 + (self.probe - self.anchor) / 16);
        } else {
            self.keep_farthest();
            (self.probe, self.misses) = (last.min(self.anchor + 2), 0);
        }
    }

    fn keep_farthest(&mut self) {
        let (from, so_far) = (self.old[self.anchor], self.new[self.new.len() - 1].cost);
        let shortcut = self.farthest.take();
        self.anchor = shortcut.map_or(self.anchor + 1, |(at, _)| at);
        let to = self.old[self.anchor];
        self.new.push(match shortcut {
            Some((_, cost)) => {
                Corner { cost: so_far + cost, needs: [from.position, to.position], ..to }
            }
            None => Corner { cost: so_far + (to.cost - from.cost), ..to },
        });
    }
}
