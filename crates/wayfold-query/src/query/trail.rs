//! The nodes of a route, from whichever search found it.

use std::ops::Range;

use wayfold_core::{Cost, Direction, Graph, NodeId, Search};
use wayfold_region::internal::{CrossingId, HierarchyExt, PlanExt, RegionField};
use wayfold_region::{Address, Hierarchy, Plan};

use super::Context;
use super::flat::Flat;
use crate::graphs::Graphs;

/// A run of nodes along the inner edges of one graph.
#[derive(Clone, Debug)]
pub(crate) struct Walk {
    pub(crate) graph: u32,
    /// Its share of [`Trail::nodes`]; never empty.
    pub(crate) nodes: Range<usize>,
    /// The crossing that leads to the next walk.
    pub(crate) crossing: Option<CrossingId>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Trail {
    pub(crate) nodes: Vec<NodeId>,
    pub(crate) walks: Vec<Walk>,
    pub(crate) units: Cost,
}

impl Trail {
    /// The last node.
    pub(crate) fn end(&self) -> Option<Address> {
        Some(Address::new(self.walks.last()?.graph, *self.nodes.last()?))
    }

    pub(crate) fn refine(&mut self, hierarchy: &Hierarchy, plan: &Plan) {
        self.clear(plan.cost());
        for spans in plan.spans().split_inclusive(|span| span.crossing.is_some()) {
            let (start, first) = (hierarchy.start_of(&spans[0]), self.nodes.len());
            self.nodes.push(start.node);
            for span in spans {
                hierarchy.refine_span(plan, span, &mut self.nodes);
            }
            let crossing = spans.last().and_then(|last| last.crossing);
            self.walks.push(Walk { graph: start.graph, nodes: first..self.nodes.len(), crossing });
        }
    }

    /// Follows a flat search back from `end`.
    pub(crate) fn retrace(&mut self, context: &Context<'_>, search: &Search, end: NodeId) {
        self.clear(search.cost_to(end).unwrap_or_default());
        self.nodes.extend(search.path_back(end));
        self.nodes.reverse();
        let (flat, mut first) = (Flat::new(context), 0);
        for at in 0..self.nodes.len() {
            let here = flat.address(self.nodes[at]);
            let next = self.nodes.get(at + 1);
            let crossing = next.and_then(|&next| crossing_taken(context, &flat, here, next));
            if crossing.is_some() || next.is_none() {
                self.walks.push(Walk { graph: here.graph, nodes: first..at + 1, crossing });
                first = at + 1;
            }
            self.nodes[at] = here.node;
        }
    }

    /// Follows a field from `start` to its source, and says whether it has a cost there.
    pub(crate) fn follow(
        &mut self,
        hierarchy: &Hierarchy,
        field: &RegionField,
        start: Address,
    ) -> bool {
        self.clear(Cost::ZERO);
        let mut first = 0;
        let units = field.follow(hierarchy, start, &mut self.nodes, |graph, end, crossing| {
            self.walks.push(Walk {
                graph,
                nodes: std::mem::replace(&mut first, end)..end,
                crossing,
            });
        });
        units.inspect(|&units| self.units = units).is_some()
    }

    /// Turns a trail that was followed against its edges.
    pub(crate) fn turn_round(&mut self) {
        let Self { nodes, walks, .. } = self;
        nodes.reverse();
        walks.reverse();
        for at in 0..walks.len() {
            walks[at].crossing = walks.get(at + 1).and_then(|next| next.crossing);
            walks[at].nodes =
                nodes.len() - walks[at].nodes.end..nodes.len() - walks[at].nodes.start;
        }
    }

    pub(crate) fn addresses(&self) -> impl Iterator<Item = Address> {
        self.walks.iter().flat_map(|walk| {
            self.nodes[walk.nodes.clone()].iter().map(|&node| Address::new(walk.graph, node))
        })
    }

    /// What it costs on another snapshot, if every node and step of it is there and can be taken.
    pub(crate) fn units_now(&self, context: &Context<'_>) -> Option<Cost> {
        let (flat, layer, scale) = (Flat::new(context), context.layer, context.topology.scale);
        let is_open = |at: Address| {
            let count = layer.cut(at.graph).map(|cut| cut.cut().edges().node_count());
            let count = count.or_else(|| {
                layer.grid().filter(|_| at.graph == Graphs::TERRAIN).map(Graph::node_count)
            });
            count.is_some_and(|count| at.node.index() < count)
                && layer.hierarchy.island(at).is_some()
        };
        self.addresses().all(is_open).then_some(())?;
        let crossings = self.walks.iter().flat_map(|walk| {
            std::iter::repeat_n(None, walk.nodes.len() - 1).chain([walk.crossing])
        });
        let mut steps = self.addresses().zip(self.addresses().skip(1)).zip(crossings);
        steps.try_fold(Cost::ZERO, |sum, ((from, to), crossing)| {
            let mut cost = f64::INFINITY;
            if let Some(id) = crossing {
                let mut leaving = layer.hierarchy.crossings_at(from, Direction::Forward);
                let id = leaving.find(|&own| own == id && layer.way(own).to == to)?;
                cost = context.crossing_cost(id)?;
            } else {
                flat.inner_edges(from, Direction::Forward, |edge| {
                    cost = if edge.node == flat.node(to) { cost.min(edge.cost) } else { cost };
                });
            }
            cost.is_finite().then(|| sum + scale.edge(cost))
        })
    }

    fn clear(&mut self, units: Cost) {
        self.nodes.clear();
        self.walks.clear();
        self.units = units;
    }
}

/// The crossing by which a flat search went from one node to the next, unless an inner edge was as
/// cheap. A search keeps only nodes.
fn crossing_taken(
    context: &Context<'_>,
    flat: &Flat<'_>,
    from: Address,
    to: NodeId,
) -> Option<CrossingId> {
    let (layer, scale) = (context.layer, context.topology.scale);
    if !layer.has_ways() {
        return None;
    }
    let (units, crossing) = (layer.hierarchy.crossings_at(from, Direction::Forward))
        .filter(|&crossing| flat.node(layer.way(crossing).to) == to)
        .filter_map(|crossing| Some((scale.edge(context.crossing_cost(crossing)?), crossing)))
        .min()?;
    let mut is_matched = false;
    flat.inner_edges(from, Direction::Forward, |edge| {
        is_matched |= edge.node == to && scale.edge(edge.cost) <= units;
    });
    (!is_matched).then_some(crossing)
}
