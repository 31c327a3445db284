//! Listing the corners of a trail, and which of the ways between them must be kept.

use glam::Vec3;
use wayfold_core::{LinkKind, NodeId};
use wayfold_region::internal::CrossingId;
use wayfold_terrain::Grid;

use super::{Arrival, Corner, Lines, marked};
use crate::Nearest;
use crate::graphs::Graphs;
use crate::query::{Context, Trail};

pub(super) fn gather(
    context: &Context<'_>,
    trail: &Trail,
    ends: [Nearest; 2],
    corners: &mut Vec<Corner>,
    passed: &mut Vec<[(NodeId, Vec3); 2]>,
) {
    let mut list =
        List { context, lines: Lines::new(context.layer), corners, passed, shift: Vec3::ZERO };
    let ([start, goal], [first, last]) = (ends, ends.map(|end| context.address(&end).graph));
    list.corners.clear();
    list.passed.clear();
    let arrival = if first == Graphs::TERRAIN { Arrival::Line } else { Arrival::Stub };
    let origin = list.corner(first, start.point, arrival, 0.0);
    list.corners.push(Corner { is_loose: true, ..origin });
    if trail.nodes.len() == 1 && start.point == goal.point {
        return;
    }

    list.stub(first, start.position, false);
    for walk in &trail.walks {
        let nodes = &trail.nodes[walk.nodes.clone()];
        match context.layer.grid().filter(|_| walk.graph == Graphs::TERRAIN) {
            Some(grid) => list.cells(grid, nodes),
            None => list.edges(walk.graph, nodes),
        }
        if let Some(crossing) = walk.crossing {
            list.cross(crossing);
        }
    }
    list.stub(last, goal.point, true);
    list.come_inside(goal.point);
}

struct List<'a> {
    context: &'a Context<'a>,
    lines: Lines<'a>,
    corners: &'a mut Vec<Corner>,
    passed: &'a mut Vec<[(NodeId, Vec3); 2]>,
    /// How far the last corner lies from its copy inside the terrain.
    shift: Vec3,
}

impl List<'_> {
    fn corner(&self, graph: u32, point: Vec3, arrival: Arrival, cost: f64) -> Corner {
        let (is_outdoors, is_kept) = (self.lines.is_outdoors(graph), !self.lines.has_ground(graph));
        let point = point + self.shift;
        Corner {
            point,
            is_loose: false,
            is_slack: true,
            arrival,
            cost,
            graph,
            gate: None,
            is_outdoors,
            is_kept,
            passed: self.passed.len() as u32,
        }
    }

    fn last(&self) -> Vec3 {
        self.corners[self.corners.len() - 1].point
    }

    /// Leaves out a way that is nothing at all.
    fn push(&mut self, corner: Corner) {
        let is_link = matches!(corner.arrival, Arrival::Link { is_stub: false, .. });
        let is_nothing =
            corner.cost == 0.0 && corner.gate.is_none() && !(is_link && corner.is_kept);
        match self.corners.last_mut() {
            Some(last) if is_nothing && last.point == corner.point => {
                last.is_loose |= corner.is_loose;
            }
            _ => self.corners.push(corner),
        }
    }

    fn stub(&mut self, graph: u32, point: Vec3, is_loose: bool) {
        let arrival = if graph == Graphs::TERRAIN { Arrival::Line } else { Arrival::Stub };
        let corner = self.corner(graph, point, arrival, 0.0);
        let cost = self.lines.stub_cost(graph, [self.last(), corner.point]);
        self.push(Corner { cost, is_loose, ..corner });
    }

    fn cells(&mut self, grid: &Grid, nodes: &[NodeId]) {
        let step = self.corner(Graphs::TERRAIN, Vec3::ZERO, Arrival::Line, 0.0);
        grid.turns(nodes, |point, cost| self.corners.push(Corner { point, cost, ..step }));
        if let [_, .., end] = *nodes {
            self.shift = self.last() - wayfold_core::Graph::position(grid, end);
        }
    }

    /// Adds the copy of the last corner that is at `point`, if it is beyond a seam.
    fn come_inside(&mut self, point: Vec3) {
        if std::mem::take(&mut self.shift) != Vec3::ZERO {
            let copy = self.corner(Graphs::TERRAIN, point, Arrival::Copy, 0.0);
            self.corners.push(Corner { is_kept: true, is_loose: true, ..copy });
        }
    }

    fn edges(&mut self, graph: u32, nodes: &[NodeId]) {
        let Some(cut) = self.context.layer.cut(graph) else { return };
        let model = self.corner(graph, Vec3::ZERO, Arrival::Stub, 0.0);
        for step in nodes.windows(2) {
            self.edge(
                Corner { cost: cut.step_cost(step[0], step[1]), ..model },
                [step[0], step[1]],
            );
        }
    }

    fn edge(&mut self, model: Corner, [from, to]: [NodeId; 2]) {
        let Some(cut) = self.context.layer.cut(model.graph) else { return };
        let edges = cut.cut().edges();
        let is_kept = model.is_kept || !model.is_outdoors && !marked::is_plain(edges, from, to);
        let ends = [from, to].map(|node| (node, wayfold_core::Graph::position(edges, node)));
        self.passed.extend((!is_kept && !model.is_outdoors).then_some(ends));
        let (arrival, passed) = (Arrival::Edge([from, to]), self.passed.len() as u32);
        self.push(Corner { point: ends[1].1, arrival, is_kept, passed, ..model });
    }

    fn cross(&mut self, crossing: CrossingId) {
        let (context, way) = (self.context, &self.context.layer.way(crossing));
        let (before, after) = (way.from.graph, way.to.graph);
        let Some((id, direction)) = way.link else {
            let model = self.corner(after, Vec3::ZERO, Arrival::Stub, way.cost.unwrap_or(0.0));
            return self.edge(Corner { gate: way.gate, ..model }, [way.from.node, way.to.node]);
        };
        let attached = &context.topology.links.all[id].attached;
        let ((on, off), link) = (attached.ends(direction), &attached.link);
        let [first, own, last] =
            attached.costs(direction, &context.layer.profile).unwrap_or_default();
        let is_plain = link.kind == LinkKind::Walk
            && link.cost.is_none()
            && way.gate.is_none()
            && !link.one_way;

        // Alleys know the real ground, and so they answer for what is walked outdoors beside them.
        let is_alleys = |&graph: &u32| graph != Graphs::TERRAIN && self.lines.is_outdoors(graph);
        let alleys = [before, after].into_iter().find(is_alleys);
        let ground = |graph| alleys.filter(|_| graph == Graphs::TERRAIN).unwrap_or(graph);
        let is_outdoors = self.lines.is_outdoors(before);
        let between = ground(if is_outdoors { before } else { after });
        let is_walked = is_plain && (before == after || self.lines.is_outdoors(between));

        let part = |list: &Self, graph, point, cost, is_stub| {
            let corner =
                list.corner(graph, point, Arrival::Link { link: id, direction, is_stub }, cost);
            let is_aloft = corner.is_outdoors
                && [list.last(), corner.point]
                    .iter()
                    .any(|&end| list.lines.land(graph, end).is_none());
            Corner { is_kept: corner.is_kept || is_aloft, is_loose: true, ..corner }
        };
        // Alleys know nothing beyond a seam.
        let first_ground = if self.shift == Vec3::ZERO { ground(before) } else { before };
        self.push(part(self, first_ground, on.point, first, true));
        self.come_inside(on.point);
        let own =
            part(self, between, off.point, own + context.link_cost(way).unwrap_or(0.0), false);
        self.push(Corner { gate: way.gate, is_kept: own.is_kept || !is_walked, ..own });
        self.push(Corner {
            is_loose: false,
            ..part(self, ground(after), off.position, last, true)
        });
    }
}
