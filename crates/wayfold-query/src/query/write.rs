//! From a trail of nodes to a route: points, legs, and costs summed again in `f64`.

use std::sync::Arc;

use glam::Vec3;
use wayfold_core::{Cost, GateId, Graph, LinkKind, NodeId};
use wayfold_region::internal::{CostedCut, CrossingId, HierarchyExt, PlanExt};
use wayfold_terrain::{Grid, Wrap};

use super::Context;
use super::trail::Trail;
use crate::route::{Detail, Footing, Span};
use crate::{Leg, LegKind, Nearest, Plan, Route};

pub(crate) fn route(context: &Context<'_>, trail: &Trail) -> Route {
    let ways = || trail.walks.iter().filter_map(|walk| Some(context.layer.way(walk.crossing?)));
    let links = ways().filter(|way| way.link.is_some()).count();
    let mut writer = Writer::new(context, trail.nodes.len() + 2 * links, 1 + 2 * links);
    for walk in &trail.walks {
        writer.walk(walk.graph, &trail.nodes[walk.nodes.clone()]);
        if let Some(crossing) = walk.crossing {
            writer.cross(crossing);
        }
    }
    writer.finish(trail.units, ways().filter_map(|way| way.gate).collect())
}

pub(super) fn plan(
    context: &Context<'_>,
    found: &wayfold_region::Plan,
    ends: [Nearest; 2],
) -> Plan {
    let (layer, spans) = (context.layer, found.spans());
    let mut regions: Vec<_> = spans.iter().map(|span| span.region).collect();
    regions.dedup();
    let portals = spans.iter().flat_map(|span| {
        [layer.hierarchy.exit_of(span), span.crossing.map(|crossing| layer.way(crossing).to)]
    });
    let mut portals: Vec<_> = portals.flatten().map(|portal| layer.position(portal)).collect();
    portals.dedup();
    let detail = Detail {
        plan: found.clone(),
        ends,
        layer: Arc::clone(layer),
        stamp: context.world.history.stamp(),
    };
    Plan { regions, portals, cost: context.topology.scale.metres(found.cost()), detail }
}

pub(super) struct Writer<'a> {
    pub(super) context: &'a Context<'a>,
    pub(super) points: Vec<Vec3>,
    legs: Vec<Leg>,
    pub(super) off_grid: Vec<Span>,
    pub(super) nodes: Vec<(NodeId, Vec3)>,
}

impl<'a> Writer<'a> {
    /// With room for so many points and legs.
    pub(super) fn new(context: &'a Context<'a>, points: usize, legs: usize) -> Self {
        let (points, legs) = (Vec::with_capacity(points), Vec::with_capacity(legs));
        Self { context, points, legs, off_grid: Vec::new(), nodes: Vec::new() }
    }

    pub(super) fn finish(self, units: Cost, gates: Vec<GateId>) -> Route {
        let Self { context, points, mut legs, off_grid, nodes } = self;
        if points.len() > 1 {
            // Two links that meet have no walk between them.
            legs.retain(|leg| leg.points.start() < leg.points.end() || leg.cost > 0.0);
        }
        let stamp = context.world.history.stamp();
        Route { points, legs, units, is_smoothed: false, gates, off_grid, nodes, stamp }
    }

    /// The first node is the last point so far, if there is one.
    fn walk(&mut self, graph: u32, nodes: &[NodeId]) {
        match (self.context.layer.cut(graph), self.context.layer.grid()) {
            (Some(cut), _) => self.walk_edges(graph, cut, nodes),
            (None, Some(grid)) => self.walk_cells(graph, grid, nodes),
            (None, None) => {}
        }
    }

    fn walk_edges(&mut self, graph: u32, cut: &CostedCut, nodes: &[NodeId]) {
        let first = self.points.len().saturating_sub(1);
        self.points.truncate(first);
        let (cost, length) = trace(cut, nodes, &mut self.points);
        self.add(self.walking(graph), first, cost, length);

        let (id, from) = (self.context.topology.graphs.id(graph), self.nodes.len());
        self.nodes.extend(nodes.iter().copied().zip(self.points[first..].iter().copied()));
        // With no link in between, the last walk led here over an edge of the same graph.
        let last = self.off_grid.pop_if(|last| matches!(last.footing, Footing::Graph(..)));
        match last {
            Some(Span { points, footing: Footing::Graph(_, own) }) => {
                self.note(*points.start(), Footing::Graph(id, own.start..self.nodes.len()));
            }
            _ => self.note(first, Footing::Graph(id, from..self.nodes.len())),
        }
    }

    /// A step across a seam ends beyond the edge, and a wrap leads from there to its node.
    fn walk_cells(&mut self, graph: u32, grid: &Grid, mut nodes: &[NodeId]) {
        let wraps = grid.terrain().wrap() != Wrap::None;
        loop {
            let beyond =
                |(at, step): (usize, &[NodeId])| Some((at + 1, grid.beyond(step[0], step[1])?));
            let seam = wraps.then(|| nodes.windows(2).enumerate().find_map(beyond)).flatten();
            let first = self.points.len().saturating_sub(1);
            self.points.truncate(first);
            let measure = grid.trace(seam.map_or(nodes, |(at, _)| &nodes[..=at]), &mut self.points);
            self.add(self.walking(graph), first, measure.cost, measure.length);
            let Some((at, beyond)) = seam else { return };

            let last = self.points.len() - 1;
            self.points.insert(last, beyond);
            self.add(LegKind::Wrap, last, 0.0, 0.0);
            self.note(last, Footing::Wrap);
            nodes = &nodes[at..];
        }
    }

    /// Says what the points from `first` on rely on.
    pub(super) fn note(&mut self, first: usize, footing: Footing) {
        self.off_grid.push(Span { points: first..=self.points.len() - 1, footing });
    }

    fn cross(&mut self, crossing: CrossingId) {
        let (context, way) = (self.context, &self.context.layer.way(crossing));
        let (before, after) = (self.walking(way.from.graph), self.walking(way.to.graph));
        let Some((id, direction)) = way.link else {
            return self.go(after, context.layer.position(way.to), way.cost.unwrap_or(0.0));
        };
        let (link, start) = (&context.topology.links.all[id].attached, self.points.len() - 1);
        let (on, off) = link.ends(direction);
        let [first, own, last] = link.costs(direction, &context.layer.profile).unwrap_or_default();
        let kind = match link.link.kind {
            LinkKind::Walk => after,
            kind => LegKind::Link { link: id, kind },
        };
        self.go(before, on.point, first);
        self.go(kind, off.point, own + context.link_cost(way).unwrap_or(0.0));
        self.go(after, off.position, last);
        self.note(start, Footing::Link(id, direction));
    }

    /// Goes straight to `point`. A link keeps both its ends even if they are in one place.
    fn go(&mut self, kind: LegKind, point: Vec3, cost: f64) {
        let first = self.points.len() - 1;
        let length = self.points[first].as_dvec3().distance(point.as_dvec3());
        if length > 0.0 || matches!(kind, LegKind::Link { .. }) {
            self.points.push(point);
        }
        self.add(kind, first, cost, length);
    }

    /// Adds the points from `first` on to the last leg if that is the same walk, or as a new one.
    pub(super) fn add(&mut self, kind: LegKind, first: usize, cost: f64, length: f64) {
        let last = self.points.len() - 1;
        match self.legs.last_mut() {
            Some(leg) if leg.kind == kind && matches!(kind, LegKind::Walk { .. }) => {
                leg.points = *leg.points.start()..=last;
                (leg.cost, leg.length) = (leg.cost + cost, leg.length + length);
            }
            _ => self.legs.push(Leg { kind, points: first..=last, cost, length }),
        }
    }

    fn walking(&self, graph: u32) -> LegKind {
        LegKind::Walk { graph: self.context.topology.graphs.id(graph) }
    }
}

/// Appends the nodes' positions, and returns the cost and the length of the walk through them.
fn trace(cut: &CostedCut, nodes: &[NodeId], points: &mut Vec<Vec3>) -> (f64, f64) {
    let edges = cut.cut().edges();
    let first = points.len();
    points.extend(nodes.iter().map(|&node| edges.position(node)));
    let costs = nodes.windows(2).map(|step| cut.step_cost(step[0], step[1]));
    let lengths =
        points[first..].windows(2).map(|step| step[0].as_dvec3().distance(step[1].as_dvec3()));
    costs.zip(lengths).fold((0.0, 0.0), |sums, (cost, length)| (sums.0 + cost, sums.1 + length))
}
