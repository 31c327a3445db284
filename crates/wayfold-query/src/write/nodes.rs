//! From a path of nodes to a route that goes through every one.

use glam::Vec3;
use wayfold_core::{LinkKind, NodeId};
use wayfold_region::Address;
use wayfold_region::internal::CrossingId;
use wayfold_terrain::Wrap;
use wayfold_world::{Lines, Passage};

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
        let nodes = &path.nodes[part.nodes.clone()];
        if context.layer.keeps_nodes(part.graph) {
            writer.walk(part.graph, nodes);
        } else {
            writer.walk_mesh(part.graph, nodes);
        }
        if let Some(crossing) = part.crossing {
            writer.cross(crossing);
        }
    }
    writer.finish(path.units, crossings().flat_map(|edge| edge.gates).flatten().collect())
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
            self.add_leg(self.walking(Address::new(graph, nodes[0])), first, cost, length);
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
        if self.context.layer.cut(graph).is_none() {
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

    /// The same on the navmesh, where nodes come and go, so that each step relies on the ground alone.
    fn walk_mesh(&mut self, graph: u32, nodes: &[NodeId]) {
        let (layer, at) = (self.context.layer, |node| Address::new(graph, node));
        if self.points.is_empty() {
            self.points.push(layer.position(at(nodes[0])));
            self.add_leg(self.walking(at(nodes[0])), 0, 0.0, 0.0);
            self.add_section(0, Dependency::Line(layer.graph_id(at(nodes[0])), [false; 2], 0..0));
        }
        for step in nodes.windows(2) {
            self.step_on_mesh(at(step[1]), layer.step_cost(graph, step[0], step[1]));
        }
    }

    fn step_on_mesh(&mut self, to: Address, cost: f64) {
        let (layer, first) = (self.context.layer, self.points.len() - 1);
        let (kind, line) = (self.walking(to), [self.points[first], layer.position(to)]);
        let mut before = None;
        Lines::new(layer).trace_mesh(line, |point, _, _| {
            before.replace(point).into_iter().for_each(|point| self.go(kind, point, 0.0));
        });
        self.go(kind, line[1], cost);
        if first + 1 < self.points.len() {
            self.add_section(first, Dependency::Line(layer.graph_id(to), [false; 2], 0..0));
        }
    }

    /// Adds an edge between regions, or a link with its two stubs.
    fn cross(&mut self, crossing: CrossingId) {
        let (context, edge) = (self.context, &self.context.layer.edge(crossing));
        let (before, after, end) =
            (self.walking(edge.from), self.walking(edge.to), context.layer.position(edge.to));
        let Some(Passage { link, direction, kind, ends: [on, off], costs, .. }) =
            context.layer.passage(edge)
        else {
            let (cost, is_listed) =
                (edge.cost.unwrap_or(0.0), context.layer.cut(edge.to.graph).is_some());
            return if is_listed {
                self.go(after, end, cost);
            } else {
                self.step_on_mesh(edge.to, cost);
            };
        };
        let (kind, start) = (
            if kind == LinkKind::Walk { after } else { LegKind::Link { link, kind } },
            self.points.len() - 1,
        );
        self.go(before, on, costs[0]);
        self.go(kind, off, costs[1] + context.link_cost(edge).unwrap_or(0.0));
        self.go(after, end, costs[2]);
        self.add_section(start, Dependency::Link(link, direction));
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

    fn walking(&self, at: Address) -> LegKind {
        LegKind::Walk { graph: self.context.layer.graph_id(at) }
    }
}
