//! Listing the corners of a path, and marking the segments that no shortcut may replace.

use glam::Vec3;
use wayfold_core::{LinkKind, NodeId};
use wayfold_region::Address;
use wayfold_region::internal::CrossingId;
use wayfold_world::{LayerEdgeId, Lines, Passage, Piece, share_along};

use super::doors::shorten_ways;
use super::{Corner, Segment};
use crate::Nearest;
use crate::search::{Context, NodePath, PathPart};

/// Fills `corners` with those of a path between two places, and `edges` with the ends of the edges
/// that a shortcut would rely on.
pub(super) fn gather(
    context: &Context<'_>,
    path: &NodePath,
    ends: [Nearest; 2],
    corners: &mut Vec<Corner>,
    edges: &mut Vec<[(NodeId, Vec3); 2]>,
) {
    corners.clear();
    edges.clear();
    let mut list =
        CornerList { context, lines: Lines::new(context.layer), corners, edges, shift: Vec3::ZERO };
    let ([start, goal], [first, last]) = (ends, ends.map(|end| context.address(&end).graph));
    let origin = list.corner(first, start.point, list.stub_on(first), 0.0);
    list.corners.push(Corner { is_given: true, ..origin });
    if path.nodes.len() == 1 && start.point == goal.point {
        return;
    }
    let layer = context.layer;
    if layer.keeps_nodes(first) {
        list.add_stub(context.address(&start), [start.point, start.position], false);
    }
    let goes_on = |part: &PathPart, _: &PathPart| {
        part.crossing.is_some_and(|it| LayerEdgeId::from(it).is_border_step())
    };
    let is_join = |crossing: Option<CrossingId>| {
        crossing.is_some_and(|it| {
            matches!(it.into(), LayerEdgeId::Mesh(_)) && layer.edge(it).link.is_none()
        })
    };
    let mut before = None;
    for parts in path.parts.chunk_by(goes_on) {
        let part = &parts[parts.len() - 1];
        let nodes = &path.nodes[parts[0].nodes.start..part.nodes.end];
        let end = part.crossing.map_or(goal.point, |it| layer.position(layer.edge(it).from));
        list.add_walk(
            part.graph,
            nodes,
            end,
            is_join(std::mem::replace(&mut before, part.crossing)) || is_join(part.crossing),
        );
        if let Some(crossing) = part.crossing {
            list.add_crossing(crossing);
        }
    }
    list.add_stub(context.address(&goal), [goal.point; 2], true);
    list.unwrap_to(last, goal.point);
    if layer.has_mesh() {
        shorten_ways(&list.lines, list.corners);
    }
    if layer.cut(first).is_some() || layer.cut(last).is_some() {
        leave_out_turns(corners);
    }
}

struct CornerList<'a> {
    context: &'a Context<'a>,
    lines: Lines<'a>,
    corners: &'a mut Vec<Corner>,
    edges: &'a mut Vec<[(NodeId, Vec3); 2]>,
    /// How far the last corner lies from its copy inside the terrain.
    shift: Vec3,
}

impl CornerList<'_> {
    fn corner(&self, graph: u32, point: Vec3, segment: Segment, cost: f64) -> Corner {
        Corner {
            point: point + self.shift,
            is_given: false,
            may_improve: true,
            is_taut: false,
            is_way: false,
            segment,
            cost,
            graph,
            gates: [None; 2],
            is_ground: self.context.layer.is_ground(graph),
            is_fixed: !self.context.layer.has_ground(graph),
            edges_replaced: self.edges.len() as u32,
        }
    }

    fn last_point(&self) -> Vec3 {
        self.corners[self.corners.len() - 1].point
    }

    /// Skips segments of zero length, unless they have a cost or a gate, or are a link to take.
    fn push(&mut self, corner: Corner) {
        let is_link = matches!(corner.segment, Segment::Link { is_stub: false, .. });
        let is_free =
            corner.cost == 0.0 && corner.gates[0].is_none() && !(is_link && corner.is_fixed);
        match self.corners.last_mut() {
            Some(last) if is_free && last.point == corner.point => last.is_given |= corner.is_given,
            _ => self.corners.push(corner),
        }
    }

    /// On a grid a place lies in its node's own cell, so the walk between them is a line like any.
    fn stub_on(&self, graph: u32) -> Segment {
        self.context.layer.grid_of(graph).map_or(Segment::Stub, |_| Segment::Line)
    }

    /// Adds the walk to the second point, between a place at the first and its node.
    fn add_stub(&mut self, node: Address, [place, point]: [Vec3; 2], is_given: bool) {
        if let Some(bend) =
            self.lines.bend_of_stub(node.graph, [self.last_point() - self.shift, point])
        {
            let cost = self.lines.stub_cost(node.graph, [self.last_point(), bend + self.shift]);
            self.push(Corner {
                is_given: true,
                ..self.corner(node.graph, bend, Segment::Line, cost)
            });
        }
        let corner = self.corner(node.graph, point, self.stub_on(node.graph), 0.0);
        let line = [self.last_point(), corner.point];
        let along_edge = (corner.is_fixed && line[0] != line[1])
            .then(|| self.lines.cost_along_edge(node, place))
            .flatten();
        let cost = along_edge.unwrap_or_else(|| self.lines.stub_cost(node.graph, line));
        self.push(Corner { cost, is_given, ..corner });
    }

    /// Adds the walk over some nodes, toward `end`. Past a seam its corners go on beyond the edge. One on the
    /// navmesh is as short as it can be, unless it `meets_grid`, where its end may yet move.
    fn add_walk(&mut self, graph: u32, nodes: &[NodeId], end: Vec3, meets_grid: bool) {
        let (layer, line) =
            (self.context.layer, self.corner(graph, Vec3::ZERO, Segment::Line, 0.0));
        let (mut last_line, mut so_far) = (None, 0.0);
        layer.pieces(graph, nodes, [self.last_point(), end], |piece, cost| match piece {
            Piece::Line(point) => {
                self.corners.push(Corner { point: *last_line.insert(point), cost, ..line });
            }
            Piece::Bend(point) => {
                self.corners.push(Corner {
                    point,
                    cost,
                    may_improve: false,
                    is_taut: true,
                    ..line
                });
            }
            Piece::Taut { to, owner, .. } if !meets_grid => {
                self.push(Corner {
                    point: to,
                    cost,
                    segment: Segment::Stride(owner),
                    is_fixed: true,
                    may_improve: false,
                    ..line
                });
            }
            Piece::Taut { to, is_corner, .. } => {
                so_far += cost;
                if is_corner {
                    self.push(Corner {
                        point: to,
                        cost: std::mem::take(&mut so_far),
                        may_improve: false,
                        ..line
                    });
                }
            }
            Piece::Edge(nodes) => self.add_edge(Corner { cost, ..line }, nodes),
        });
        if let Some((point, &last)) = last_line.zip(nodes.last()) {
            self.shift = point - layer.position(Address::new(graph, last));
        }
    }

    /// If the last corner lies beyond a seam, adds its copy inside the terrain, which is `point`.
    fn unwrap_to(&mut self, graph: u32, point: Vec3) {
        if std::mem::take(&mut self.shift) != Vec3::ZERO {
            let copy = self.corner(graph, point, Segment::Copy, 0.0);
            self.corners.push(Corner { is_fixed: true, is_given: true, ..copy });
        }
    }

    /// `template` has the edge's graph, cost and gate.
    fn add_edge(&mut self, template: Corner, nodes: [NodeId; 2]) {
        let Some(cut) = self.context.layer.cut(template.graph) else { return };
        let is_fixed = template.is_fixed
            || template.gates[0].is_some()
            || !self.lines.is_plain_edge(template.graph, nodes);
        let ends = nodes.map(|node| (node, cut.cut().position(node)));
        self.edges.extend((!is_fixed).then_some(ends));
        let (segment, edges_replaced) = (Segment::Edge(nodes), self.edges.len() as u32);
        self.push(Corner { point: ends[1].1, segment, is_fixed, edges_replaced, ..template });
    }

    /// Adds an edge between regions, a join, or a link as three segments: stub, link and stub.
    fn add_crossing(&mut self, crossing: CrossingId) {
        let (context, edge) = (self.context, &self.context.layer.edge(crossing));
        let (layer, before, after) = (context.layer, edge.from.graph, edge.to.graph);
        let Some(Passage { link: id, direction, kind, ends: [on, off], costs, is_way }) =
            layer.passage(edge)
        else {
            if before != after {
                return self.add_join([edge.from, edge.to]);
            }
            let template = self.corner(after, Vec3::ZERO, Segment::Stub, edge.cost.unwrap_or(0.0));
            return self.add_edge(
                Corner { gates: edge.gates, ..template },
                [edge.from.node, edge.to.node],
            );
        };
        let link = &context.topology.links.all[id].attached.link;
        let own_ground = if layer.is_ground(before) { before } else { after };
        let is_plain_walk = kind == LinkKind::Walk
            && link.cost.is_none()
            && edge.gates[0].is_none()
            && !link.one_way
            && (before == after || layer.is_ground(own_ground))
            && layer.keeps_nodes(before)
            && layer.keeps_nodes(after);
        let part = |list: &Self, graph, point, cost, is_stub| {
            let corner =
                list.corner(graph, point, Segment::Link { link: id, direction, is_stub }, cost);
            let is_in_the_air = |&end: &Vec3| list.lines.ground_near(graph, end).is_none();
            let is_fixed = corner.is_fixed
                || !layer.keeps_nodes(graph)
                || corner.is_ground && [list.last_point(), corner.point].iter().any(is_in_the_air);
            Corner { is_fixed, is_given: true, ..corner }
        };
        self.push(part(self, before, on, costs[0], true));
        self.unwrap_to(before, on);
        let own =
            part(self, own_ground, off, costs[1] + context.link_cost(edge).unwrap_or(0.0), false);
        self.push(Corner {
            gates: edge.gates,
            is_fixed: own.is_fixed || !is_plain_walk,
            is_way,
            ..own
        });
        self.push(Corner {
            is_given: false,
            ..part(self, after, layer.position(edge.to), costs[2], true)
        });
    }

    /// Adds the step between a cell's sample and the node of the navmesh there, which may be a little off.
    fn add_join(&mut self, nodes: [Address; 2]) {
        let [from, to] = nodes.map(|node| self.context.layer.position(node));
        self.unwrap_to(nodes[0].graph, from);
        let graph = nodes[0].graph.min(nodes[1].graph);
        self.push(Corner {
            cost: self.lines.stub_cost(graph, [from, to]),
            ..self.corner(graph, to, Segment::Line, 0.0)
        });
        self.corners.last_mut().into_iter().for_each(|last| last.may_improve = true);
    }
}

/// An end that is on an edge has gone to a node, from which the route may turn back along that edge.
fn leave_out_turns(corners: &mut Vec<Corner>) {
    let is_stub = |corner: &Corner| corner.segment == Segment::Stub && corner.is_fixed;
    if let [start, node, next, ..] = corners[..]
        && is_stub(&node)
        && matches!(next.segment, Segment::Edge(_) | Segment::Stub)
        && let Some(share) = share_along([node.point, next.point], start.point)
    {
        corners[2].cost *= 1.0 - share;
        corners.remove(1);
    }
    if let [.., before, node, goal] = corners[..]
        && is_stub(&goal)
        && matches!(node.segment, Segment::Edge(_) | Segment::Stub)
        && let Some(share) = share_along([before.point, node.point], goal.point)
    {
        corners.truncate(corners.len() - 2);
        corners.push(Corner { point: goal.point, cost: node.cost * share, is_given: true, ..node });
    }
}
