//! Listing the corners of a path, and marking the segments that no shortcut may replace.

use glam::Vec3;
use wayfold_core::{Graph, LinkKind, NodeId};
use wayfold_region::Address;
use wayfold_region::internal::CrossingId;
use wayfold_world::{LayerEdgeId, Lines, Piece, PieceMemory};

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
    memory: &mut PieceMemory,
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
        list.add_stub(first, start.position, false);
    }
    let goes_on = |part: &PathPart, _: &PathPart| {
        let is_step = |crossing| matches!(LayerEdgeId::from(crossing), LayerEdgeId::Edge { .. });
        part.crossing.is_some_and(is_step) && !layer.keeps_nodes(part.graph)
    };
    for parts in path.parts.chunk_by(goes_on) {
        let part = &parts[parts.len() - 1];
        let nodes = &path.nodes[parts[0].nodes.start..part.nodes.end];
        let end = part.crossing.map_or(goal.point, |it| layer.position(layer.edge(it).from));
        list.add_walk(part.graph, nodes, end, memory);
        if let Some(crossing) = part.crossing {
            list.add_crossing(crossing);
        }
    }
    list.add_stub(last, goal.point, true);
    list.unwrap_to(last, goal.point);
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
            segment,
            cost,
            graph,
            gate: None,
            is_outdoors: self.context.layer.is_outdoors(graph),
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
        let is_free = corner.cost == 0.0 && corner.gate.is_none() && !(is_link && corner.is_fixed);
        match self.corners.last_mut() {
            Some(last) if is_free && last.point == corner.point => last.is_given |= corner.is_given,
            _ => self.corners.push(corner),
        }
    }

    /// On a grid a place lies in its node's own cell, so the walk between them is a line like any.
    fn stub_on(&self, graph: u32) -> Segment {
        self.context.layer.grid_of(graph).map_or(Segment::Stub, |_| Segment::Line)
    }

    fn add_stub(&mut self, graph: u32, point: Vec3, is_given: bool) {
        let corner = self.corner(graph, point, self.stub_on(graph), 0.0);
        let cost = self.lines.stub_cost(graph, [self.last_point(), corner.point]);
        self.push(Corner { cost, is_given, ..corner });
    }

    /// Adds the walk over some nodes, toward `end`. Past a seam its corners go on beyond the edge.
    fn add_walk(&mut self, graph: u32, nodes: &[NodeId], end: Vec3, memory: &mut PieceMemory) {
        let (layer, line) =
            (self.context.layer, self.corner(graph, Vec3::ZERO, Segment::Line, 0.0));
        let mut last_line = None;
        layer.pieces(graph, nodes, [self.last_point(), end], memory, |piece, cost| match piece {
            Piece::Line(point) => {
                self.corners.push(Corner { point: *last_line.insert(point), cost, ..line });
            }
            Piece::Taut(point) => {
                self.push(Corner { point, cost, is_fixed: true, may_improve: false, ..line });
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
            || !template.is_outdoors && !self.lines.is_plain_edge(template.graph, nodes);
        let ends = nodes.map(|node| (node, cut.cut().edges().position(node)));
        self.edges.extend((!is_fixed && !template.is_outdoors).then_some(ends));
        let (segment, edges_replaced) = (Segment::Edge(nodes), self.edges.len() as u32);
        self.push(Corner { point: ends[1].1, segment, is_fixed, edges_replaced, ..template });
    }

    /// Adds an edge between regions, or a link as three segments: stub, link and stub.
    fn add_crossing(&mut self, crossing: CrossingId) {
        let (context, edge) = (self.context, &self.context.layer.edge(crossing));
        let (layer, before, after) = (context.layer, edge.from.graph, edge.to.graph);
        let Some((id, direction)) = edge.link else {
            let template = self.corner(after, Vec3::ZERO, Segment::Stub, edge.cost.unwrap_or(0.0));
            return self
                .add_edge(Corner { gate: edge.gate, ..template }, [edge.from.node, edge.to.node]);
        };
        let attached = &context.topology.links.all[id].attached;
        let ((on, off), link) = (attached.ends(direction), &attached.link);
        let [first_cost, own_cost, last_cost] =
            layer.link_parts(attached, direction).unwrap_or_default();
        let own_cost = own_cost + context.link_cost(edge).unwrap_or(0.0);

        let [first_ground, last_ground] = self.lines.grounds_of_link([before, after]);
        let own_ground = if layer.is_outdoors(before) { first_ground } else { last_ground };
        // Only the terrain itself knows the ground beyond a seam.
        let first_ground = if self.shift == Vec3::ZERO { first_ground } else { before };
        let is_plain_walk = link.kind == LinkKind::Walk
            && link.cost.is_none()
            && edge.gate.is_none()
            && !link.one_way
            && (before == after || layer.is_outdoors(own_ground))
            && layer.keeps_nodes(before)
            && layer.keeps_nodes(after);

        let part = |list: &Self, graph, point, cost, is_stub| {
            let corner =
                list.corner(graph, point, Segment::Link { link: id, direction, is_stub }, cost);
            let is_in_the_air = |&end: &Vec3| list.lines.ground_near(graph, end).is_none();
            let leaves_the_ground =
                corner.is_outdoors && [list.last_point(), corner.point].iter().any(is_in_the_air);
            Corner {
                is_fixed: corner.is_fixed || leaves_the_ground || !layer.keeps_nodes(graph),
                is_given: true,
                ..corner
            }
        };
        self.push(part(self, first_ground, on.point, first_cost, true));
        self.unwrap_to(before, on.point);
        let own = part(self, own_ground, off.point, own_cost, false);
        self.push(Corner { gate: edge.gate, is_fixed: own.is_fixed || !is_plain_walk, ..own });
        self.push(Corner {
            is_given: false,
            ..part(self, last_ground, layer.anchor_position(off), last_cost, true)
        });
    }
}
