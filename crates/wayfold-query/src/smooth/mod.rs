//! Smoothing, or string pulling: from a path of nodes to straight lines at any angle.
//!
//! The nodes at which the path turns become a list of [`Corner`]s. The first pass skips corners: it
//! finds the farthest one in sight by doubling and halving. Later passes take each bend that is
//! left, and drop it, or pull it taut round the blocked cells inside its triangle (a convex hull),
//! or slide it along its lines where costs vary.
//!
//! On the navmesh there is nothing to test: a funnel pulls the line taut through the path's polygons.
//! Only where such a line meets the grid are its corners skipped and moved like any others. Level terrain
//! of one cost has a funnel too, for an agent that is no wider than a cell.
//!
//! Every change is a tested line that costs no more than what it replaces. So the route is valid
//! after each, and the work can be sliced.

mod corner;
mod doors;
mod gather;
mod skip;
mod tighten;

pub(crate) use corner::{Corner, Segment, Smoothed};

use std::mem;
use std::task::Poll;

use glam::Vec3;
use wayfold_core::NodeId;
use wayfold_world::Lines;

use self::skip::Skipper;
use self::tighten::Tightener;
use crate::Nearest;
use crate::search::{Context, NodePath};

/// Few routes change after the third pass of tightening.
const MOST_PASSES: u32 = 8;
/// How many nodes are listed in one unit of work.
const NODES_A_UNIT: usize = 8;

/// The state of one route's smoothing, and memory to reuse for the next.
#[derive(Debug, Default)]
pub(crate) struct Smoother {
    /// The last pass's corners, and this one's so far.
    old: Vec<Corner>,
    new: Vec<Corner>,
    edges: Vec<[(NodeId, Vec3); 2]>,
    /// The next of `old` to be dealt with.
    next: usize,
    /// Pass 0 skips corners, and the others tighten bends.
    pass: u32,
    skipper: Skipper,
    tightener: Tightener,

    work: usize,
}

impl Smoother {
    /// Starts on a path, which runs between the nodes of `ends`.
    pub(crate) fn begin(&mut self, context: &Context<'_>, path: &NodePath, ends: [Nearest; 2]) {
        gather::gather(context, path, ends, &mut self.old, &mut self.edges);
        (self.pass, self.skipper, self.work) =
            (0, Skipper::default(), path.nodes.len() / NODES_A_UNIT);
        if self.old[1..].iter().all(|corner| corner.is_fixed) {
            self.pass = u32::MAX;
        }
        self.begin_pass();
    }

    /// Goes on for about this much work.
    pub(crate) fn resume(&mut self, context: &Context<'_>, budget: usize) -> Poll<()> {
        let lines = Lines::new(context.layer);
        let poll = loop {
            let Self { old, new, next, pass, .. } = self;
            if *pass > MOST_PASSES {
                break Poll::Ready(());
            } else if lines.work() >= budget {
                break Poll::Pending;
            } else if *next == old.len() {
                mem::swap(old, new);
                let may_improve = old.iter().any(|corner| corner.may_improve);
                *pass = if may_improve { *pass + 1 } else { u32::MAX };
                self.begin_pass();
            } else if *pass == 0 {
                self.skipper.step(&lines, old, next, new);
            } else {
                self.tightener.step(&lines, &mut old[*next..], new, *pass);
                *next += 1;
            }
        };
        self.work += lines.work();
        poll
    }

    /// The outcome, once [`Self::resume`] is ready.
    pub(crate) fn outcome(&self) -> Smoothed<'_> {
        Smoothed { corners: &self.old, edges: &self.edges }
    }

    pub(crate) fn work(&self) -> usize {
        self.work
    }

    fn begin_pass(&mut self) {
        self.new.clear();
        self.new.push(Corner { may_improve: false, ..self.old[0] });
        self.next = 1;
    }
}
