//! From a path of nodes to a route that goes through every one.

use glam::Vec3;
use wayfold_core::{GraphId, LinkKind, NodeId};
use wayfold_region::Address;
use wayfold_region::internal::CrossingId;
use wayfold_terrain::Wrap;

use super::Writer;
use crate::answer::{Dependency, Section};
use crate::search::{Context, NodePath};
use crate::{LegKind, Route};

/// The route through every node of a path.
pub(crate) fn node_route(context: &Context<'_>, path: &NodePath) -> Route {
    let crossings =
        || path.parts.iter().filter_map(|part| Some(context.layer.edge(part.crossing?)));
    let links = crossings().filter(|edge| edge.link.is_some()).count();
    let mut writer = Writer::new(context, path.nodes.len() + 2 * links, 1 + 2 * links);
    for part in &path.parts {
        writer.walk(part.graph, &path.nodes[part.nodes.clone()]);
        if let Some(crossing) = part.crossing {
            writer.cross(crossing);
        }
    }
    writer.finish(path.units, crossings().filter_map(|edge| edge.gate).collect())
}

impl Writer<'_> {
    /// Adds a walk along inner edges, whose first node is the last point so far, if there is one.
    /// A step across a seam ends beyond the edge, and a wrap leads from there to its node.
    fn walk(&mut self, graph: u32, mut nodes: &[NodeId]) {
        let layer = self.context.layer;
        let wraps = self.context.snapshot.terrain().is_some_and(|it| it.wrap() != Wrap::None);
        loop {
            let beyond = |(at, step): (usize, &[NodeId])| {
                Some((at + 1, layer.beyond_seam(Address::new(graph, step[0]), step[1])?))
            };
            let seam = wraps.then(|| nodes.windows(2).enumerate().find_map(beyond)).flatten();
            let first = self.points.len().saturating_sub(1);
            self.points.truncate(first);
            let (cost, length) =
                layer.trace(graph, seam.map_or(nodes, |(at, _)| &nodes[..=at]), &mut self.points);
            self.add_leg(self.walking(graph), first, cost, length);
            let Some((at, beyond)) = seam else { return self.rely_on_edges(graph, nodes, first) };
            let last = self.points.len() - 1;
            self.points.insert(last, beyond);
            self.add_wrap(last);
            nodes = &nodes[at..];
        }
    }

    /// Records the nodes of the points from `first` on, if their graph lists its edges. The steps
    /// of a grid are known from their points.
    fn rely_on_edges(&mut self, graph: u32, nodes: &[NodeId], first: usize) {
        let (id, from) = (self.context.topology.graphs.id(graph), self.nodes.len());
        if !self.context.layer.keeps_nodes(graph) {
            return self.rely_on_lines(id, first);
        } else if self.context.layer.cut(graph).is_none() {
            return;
        }
        self.nodes.extend(nodes.iter().copied().zip(self.points[first..].iter().copied()));
        // With no link in between, the last walk led here over an edge of the same graph.
        let (first, from) =
            match self.sections.pop_if(|last| matches!(last.dependency, Dependency::Graph(..))) {
                Some(Section { points, dependency: Dependency::Graph(_, nodes) }) => {
                    (*points.start(), nodes.start)
                }
                _ => (first, from),
            };
        self.add_section(first, Dependency::Graph(id, from..self.nodes.len()));
    }

    /// Has each step since the last section rely on the ground alone, for nodes come and go there.
    fn rely_on_lines(&mut self, graph: GraphId, first: usize) {
        let (first, last) =
            (self.sections.last().map_or(first, |it| *it.points.end()), self.points.len() - 1);
        let steps = (first..last).map(|at| at..=at + 1).chain((last == 0).then_some(0..=0));
        let dependency = Dependency::Line(graph, [false; 2], 0..0);
        self.sections
            .extend(steps.map(|points| Section { points, dependency: dependency.clone() }));
    }

    /// Adds an edge between regions, or a link with its two stubs.
    fn cross(&mut self, crossing: CrossingId) {
        let (context, edge) = (self.context, &self.context.layer.edge(crossing));
        let (before, after) = (self.walking(edge.from.graph), self.walking(edge.to.graph));
        let Some((id, direction)) = edge.link else {
            return self.go(after, context.layer.position(edge.to), edge.cost.unwrap_or(0.0));
        };
        let (link, start) = (&context.topology.links.all[id].attached, self.points.len() - 1);
        let (on, off) = link.ends(direction);
        let [first, own, last] = context.layer.link_parts(link, direction).unwrap_or_default();
        let kind = match link.link.kind {
            LinkKind::Walk => after,
            kind => LegKind::Link { link: id, kind },
        };
        self.go(before, on.point, first);
        self.go(kind, off.point, own + context.link_cost(edge).unwrap_or(0.0));
        self.go(after, context.layer.anchor_position(off), last);
        self.add_section(start, Dependency::Link(id, direction));
    }

    /// Goes straight to `point`. A link keeps both its ends even if they are in one place.
    fn go(&mut self, kind: LegKind, point: Vec3, cost: f64) {
        let first = self.points.len() - 1;
        let length = self.points[first].as_dvec3().distance(point.as_dvec3());
        if length > 0.0 || matches!(kind, LegKind::Link { .. }) {
            self.points.push(point);
        }
        self.add_leg(kind, first, cost, length);
    }

    fn walking(&self, graph: u32) -> LegKind {
        LegKind::Walk { graph: self.context.topology.graphs.id(graph) }
    }
}
