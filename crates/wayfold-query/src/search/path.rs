//! The nodes of a route, from whichever search found it.

use std::ops::Range;

use wayfold_core::{Cost, Direction, NodeId, Search};
use wayfold_region::internal::{CrossingId, HierarchyExt, PlanExt, RegionField};
use wayfold_region::{Address, Hierarchy, Plan};
use wayfold_world::FlatNodes;

use super::Context;

/// A run of nodes along the inner edges of one graph.
#[derive(Clone, Debug)]
pub(crate) struct PathPart {
    pub(crate) graph: u32,
    /// Its share of [`NodePath::nodes`]; never empty.
    pub(crate) nodes: Range<usize>,
    /// The crossing that leads to the next part.
    pub(crate) crossing: Option<CrossingId>,
}

/// A route as nodes, in parts that crossings join.
#[derive(Clone, Debug, Default)]
pub(crate) struct NodePath {
    pub(crate) nodes: Vec<NodeId>,
    pub(crate) parts: Vec<PathPart>,
    pub(crate) units: Cost,
}

impl NodePath {
    /// The last node.
    pub(crate) fn end(&self) -> Option<Address> {
        Some(Address::new(self.parts.last()?.graph, *self.nodes.last()?))
    }

    /// Lists the nodes that a plan stands for.
    pub(crate) fn refine(&mut self, hierarchy: &Hierarchy, plan: &Plan) {
        self.clear(plan.cost());
        for spans in plan.spans().split_inclusive(|span| span.crossing.is_some()) {
            let (start, first) = (hierarchy.start_of(&spans[0]), self.nodes.len());
            self.nodes.push(start.node);
            for span in spans {
                hierarchy.refine_span(plan, span, &mut self.nodes);
            }
            let crossing = spans.last().and_then(|last| last.crossing);
            self.parts.push(PathPart {
                graph: start.graph,
                nodes: first..self.nodes.len(),
                crossing,
            });
        }
    }

    /// Follows a flat search back from `end`.
    pub(crate) fn retrace(&mut self, context: &Context<'_>, search: &Search, end: NodeId) {
        self.clear(search.cost_to(end).unwrap_or_default());
        self.nodes.extend(search.path_back(end));
        self.nodes.reverse();
        let (flat, mut first) = (FlatNodes::new(context.layer), 0);
        for at in 0..self.nodes.len() {
            let here = flat.address(self.nodes[at]);
            let next = self.nodes.get(at + 1);
            let crossing = next.and_then(|&next| crossing_taken(context, &flat, here, next));
            if crossing.is_some() || next.is_none() {
                self.parts.push(PathPart { graph: here.graph, nodes: first..at + 1, crossing });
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
            self.parts.push(PathPart {
                graph,
                nodes: std::mem::replace(&mut first, end)..end,
                crossing,
            });
        });
        units.inspect(|&units| self.units = units).is_some()
    }

    /// Reverses a path that was followed against its edges.
    pub(crate) fn reverse(&mut self) {
        let Self { nodes, parts, .. } = self;
        nodes.reverse();
        parts.reverse();
        for at in 0..parts.len() {
            parts[at].crossing = parts.get(at + 1).and_then(|next| next.crossing);
            parts[at].nodes =
                nodes.len() - parts[at].nodes.end..nodes.len() - parts[at].nodes.start;
        }
    }

    pub(crate) fn addresses(&self) -> impl Iterator<Item = Address> {
        self.parts.iter().flat_map(|part| {
            self.nodes[part.nodes.clone()].iter().map(|&node| Address::new(part.graph, node))
        })
    }

    /// What it costs on another snapshot, if every node and step of it is there and can be taken.
    pub(crate) fn units_now(&self, context: &Context<'_>) -> Option<Cost> {
        let (flat, layer, scale) =
            (FlatNodes::new(context.layer), context.layer, context.topology.scale);
        self.addresses().all(|at| layer.is_open(at)).then_some(())?;
        let crossings = self.parts.iter().flat_map(|part| {
            std::iter::repeat_n(None, part.nodes.len() - 1).chain([part.crossing])
        });
        let mut steps = self.addresses().zip(self.addresses().skip(1)).zip(crossings);
        steps.try_fold(Cost::ZERO, |sum, ((from, to), crossing)| {
            let mut cost = f64::INFINITY;
            if let Some(id) = crossing {
                let mut leaving = layer.hierarchy.crossings_at(from, Direction::Forward);
                let id = leaving.find(|&own| own == id && layer.edge(own).to == to)?;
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
        self.parts.clear();
        self.units = units;
    }
}

/// The crossing by which a flat search went from one node to the next, unless an inner edge was as
/// cheap. A search keeps only nodes.
fn crossing_taken(
    context: &Context<'_>,
    flat: &FlatNodes<'_>,
    from: Address,
    to: NodeId,
) -> Option<CrossingId> {
    let (layer, scale) = (context.layer, context.topology.scale);
    if !layer.has_crossings() {
        return None;
    }
    let (units, crossing) = (layer.hierarchy.crossings_at(from, Direction::Forward))
        .filter(|&crossing| flat.node(layer.edge(crossing).to) == to)
        .filter_map(|crossing| Some((scale.edge(context.crossing_cost(crossing)?), crossing)))
        .min()?;
    let mut is_matched = false;
    flat.inner_edges(from, Direction::Forward, |edge| {
        is_matched |= edge.node == to && scale.edge(edge.cost) <= units;
    });
    (!is_matched).then_some(crossing)
}
