//! The portals of a route, and refining them into steps.

use wayfold_core::partition::Local;
use wayfold_core::{Cost, NodeId, RegionId};

use crate::crossing::{Address, CrossingId};
use crate::hierarchy::Hierarchy;

/// The part of a plan that is inside one region. It may have no steps at all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    /// The region.
    pub region: RegionId,
    /// The crossing by which it is left. With none, the next span starts where this one ends.
    pub crossing: Option<CrossingId>,
    pub(crate) from: Local,
    /// The slot of the portal where it ends, or `None` if it ends at the goal.
    pub(crate) exit: Option<u16>,
}

/// A route as the spans between its portals, not yet refined into steps.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Plan {
    pub(crate) spans: Vec<Span>,
    /// The steps of the span that ends at the goal. No table holds hops toward that.
    pub(crate) last_steps: Vec<NodeId>,
    pub(crate) end: Address,
    pub(crate) cost: Cost,
}

impl Plan {
    /// The spans, in order.
    #[doc(hidden)]
    pub fn spans(&self) -> &[Span] {
        &self.spans
    }

    /// Where it ends.
    pub fn end(&self) -> Address {
        self.end
    }

    /// What it costs.
    pub fn cost(&self) -> Cost {
        self.cost
    }
}

impl Hierarchy {
    /// Where a span starts.
    #[doc(hidden)]
    pub fn start_of(&self, span: &Span) -> Address {
        self.address(self.region(span.region), span.from)
    }

    /// The portal where a span ends, unless it ends at the goal.
    #[doc(hidden)]
    pub fn exit_of(&self, span: &Span) -> Option<Address> {
        let region = self.region(span.region);
        span.exit.map(|slot| self.address(region, region.outline.portals()[usize::from(slot)]))
    }

    /// Appends the nodes of one span of `plan`, after its first. It is a walk along stored
    /// hops, not a search.
    #[inline]
    #[doc(hidden)]
    pub fn refine_span(&self, plan: &Plan, span: &Span, nodes: &mut Vec<NodeId>) {
        let Some(slot) = span.exit.map(usize::from) else {
            return nodes.extend(&plan.last_steps);
        };
        let region = self.region(span.region);
        let (table, to) = (self.table(region), region.outline.portals()[slot]);
        let hops = table.hops(slot);
        self.partition(region).follow_hops(region.number, hops, span.from, to, nodes);
    }

    /// Every node of a plan.
    pub fn refine(&self, plan: &Plan) -> Vec<Address> {
        let (mut addresses, mut nodes, mut is_new) = (Vec::new(), Vec::new(), true);
        for span in &plan.spans {
            let start = self.start_of(span);
            nodes.extend(is_new.then_some(start.node));
            self.refine_span(plan, span, &mut nodes);
            addresses.extend(nodes.drain(..).map(|node| Address::new(start.graph, node)));
            is_new = span.crossing.is_some();
        }
        addresses
    }
}
