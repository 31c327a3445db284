//! Finding the open cell at which an end of a request stands.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::task::{Poll, ready};

use glam::{DVec2, IVec2};
use hashbrown::HashSet;
use wayfold_core::NodeId;

use super::layout::{Layout, Line};
use super::scout::Scout;
use super::steps::Footings;
use super::stub;

/// Where an end stands.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stand {
    pub(super) node: NodeId,
    /// As it was given if that is in an open cell, and otherwise the centre of the cell.
    pub(super) position: DVec2,
    /// From the end as it was given to that centre, if it was moved.
    pub(super) stub: Option<Line>,
}

/// Tries cells from the nearest outward.
#[derive(Debug)]
pub(super) struct Snapper {
    position: DVec2,
    within: f64,
    /// The cell that the position is in, if it is in one.
    home: Option<NodeId>,
    /// By the bits of their distance, which sort as it does.
    candidates: BinaryHeap<Reverse<(u64, NodeId)>>,
    seen: HashSet<NodeId>,
}

impl Snapper {
    pub(super) fn new(layout: &Layout, position: DVec2, within: f64) -> Self {
        let first = layout.node(layout.cell_at(position));
        let home = (layout.margin(position) >= 0.0).then_some(first);
        let distance = layout.offset(position, layout.center(layout.cell_of(first))).length();
        let is_candidate = position.is_finite() && (home.is_some() || distance <= within);
        let candidates = is_candidate.then_some(Reverse((0, first))).into_iter().collect();
        Self { position, within, home, candidates, seen: HashSet::from([first]) }
    }

    pub(super) fn resume(
        &mut self,
        scout: &mut Scout<'_>,
        footings: &mut Footings,
        nodes: &mut usize,
    ) -> Poll<Option<Stand>> {
        let layout = scout.layout;
        while let Some(&Reverse((_, node))) = self.candidates.peek() {
            if *nodes == 0 {
                return Poll::Pending;
            }
            let stand = ready!(self.try_cell(scout, footings, node));
            *nodes -= 1;
            if stand.is_some() {
                return Poll::Ready(stand);
            }
            self.candidates.pop();
            let steps = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].into_iter();
            for next in steps.filter_map(|step| layout.neighbour(layout.cell_of(node), step)) {
                let distance = layout.offset(self.position, layout.center(next)).length();
                if distance <= self.within + layout.slack() && self.seen.insert(layout.node(next)) {
                    self.candidates.push(Reverse((distance.to_bits(), layout.node(next))));
                }
            }
        }
        Poll::Ready(None)
    }

    fn try_cell(
        &self,
        scout: &mut Scout<'_>,
        footings: &mut Footings,
        node: NodeId,
    ) -> Poll<Option<Stand>> {
        let (layout, position) = (scout.layout, self.position);
        let center = layout.center(layout.cell_of(node));
        if !ready!(footings.get(scout, layout.cell_of(node))).is_open {
            return Poll::Ready(None);
        }
        if self.home == Some(node) {
            return Poll::Ready(Some(Stand { node, position, stub: None }));
        }
        let way = [position, position + layout.offset(position, center)];
        let is_clear = ready!(stub::is_clear(scout, way, footings.radius()));
        Poll::Ready(is_clear.then_some(Stand { node, position: center, stub: Some(way) }))
    }
}
