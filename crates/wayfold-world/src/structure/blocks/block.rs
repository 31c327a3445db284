//! One block, and how far around it settling looks.

use std::sync::Arc;

use wayfold_core::{GraphId, LinkId, OccluderId, OrientedBox};

use crate::structure::Structure;
use crate::structure::gauge::Gauge;
use crate::structure::plot::Plot;
use crate::structure::road::Section;

/// Room for rounding, in metres.
const SLACK: f32 = 0.01;

/// What is settled in one piece.
#[derive(Clone, Debug)]
pub(super) enum Subject {
    /// Each is within the widest gap of another, and none is of a structure outside the block. They
    /// are in [order](in_order).
    Structures(Arc<[Arc<Structure>]>),
    Road(Arc<Section>),
}

/// What a world holds for a block.
#[derive(Clone, Debug, Default)]
pub(crate) struct Works {
    pub(crate) alleys: Option<GraphId>,
    pub(crate) links: Vec<LinkId>,
}

#[derive(Clone, Debug)]
pub(super) struct Block {
    pub(super) subject: Subject,
    pub(super) plot: Plot,
    /// Where its waypoints and walks may lie.
    pub(super) known: Plot,
    /// Settling reads nothing outside this.
    pub(super) watched: Plot,
    /// What blocks the cells in its doors that have no shape.
    pub(super) leaves: Vec<(OrientedBox, OccluderId)>,
    pub(super) works: Works,
}

impl Block {
    pub(super) fn new(subject: Subject, gauge: &Gauge) -> Self {
        let (plot, spread, walk) = match &subject {
            Subject::Structures(all) => {
                let plot = all.iter().map(|one| one.plot).fold(Plot::EMPTY, Plot::union);
                (plot, gauge.spread(), gauge.longest_join().max(gauge.longest_edge()))
            }
            Subject::Road(section) => (section.plot(), 0.0, gauge.longest_join()),
        };
        // The last cell under a footprint has a neighbour, whose slope is read from its own.
        let horizon = gauge.join_horizon().max(walk + gauge.most_radius + 3.0 * gauge.cell);
        let [known, watched] = [walk, horizon].map(|far| plot.grown(spread + far + SLACK));
        Self { subject, plot, known, watched, leaves: Vec::new(), works: Works::default() }
    }

    pub(super) fn structures(&self) -> &[Arc<Structure>] {
        match &self.subject {
            Subject::Structures(all) => all,
            Subject::Road(_) => &[],
        }
    }

    pub(super) fn bytes(&self) -> usize {
        let section = match &self.subject {
            Subject::Structures(all) => size_of_val(&**all),
            Subject::Road(section) => section.bytes(),
        };
        section + size_of_val(&self.leaves[..]) + size_of_val(&self.works.links[..])
    }
}

/// By place and then by name, so that the order does not tell when each was added.
pub(super) fn in_order(a: &Structure, b: &Structure) -> std::cmp::Ordering {
    let [first, second] = [a, b].map(|one| one.plot.min);
    (first.y.total_cmp(&second.y)).then(first.x.total_cmp(&second.x)).then(a.name.cmp(&b.name))
}
