//! A point of a route that is being smoothed, and the segment that leads to it.

use glam::Vec3;
use wayfold_core::{Direction, GateId, LinkId, NodeId};
use wayfold_world::Lines;

/// A point of the route, with the segment from the corner before.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Corner {
    /// On the terrain, it may lie beyond an edge that wraps.
    pub(crate) point: Vec3,
    /// Whether the request or a link put the point there, so that it may be nearer to a blocked
    /// cell than the agent's radius.
    pub(crate) is_given: bool,
    /// Whether moving the point may yet make the route cheaper.
    pub(super) may_improve: bool,
    /// Whether the grid has pulled the route taut round it, so that no line would skip it.
    pub(super) is_taut: bool,
    pub(crate) segment: Segment,
    /// Whether the segment [is a way through a door](wayfold_world::Passage::is_way).
    pub(super) is_way: bool,
    /// What the segment costs.
    pub(crate) cost: f64,
    /// The number of the graph whose ground the segment is on.
    pub(crate) graph: u32,
    /// The gates on the segment.
    pub(crate) gates: [Option<GateId>; 2],
    /// Whether that ground [is the grid or the navmesh](wayfold_world::Layer::is_ground).
    pub(crate) is_ground: bool,
    /// Whether no shortcut may replace the segment.
    pub(crate) is_fixed: bool,
    /// How many of [`Smoothed::edges`] this segment and those before it have replaced.
    pub(crate) edges_replaced: u32,
}

/// What smoothing has made of a path.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Smoothed<'a> {
    pub(crate) corners: &'a [Corner],
    /// The ends of the path's plain edges indoors, in order. A line is valid only while the edges
    /// that it replaced exist.
    pub(crate) edges: &'a [[(NodeId, Vec3); 2]],
}

/// Why the segment to a corner is known to be walkable.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Segment {
    /// The straight line has been tested.
    Line,
    /// The funnel drew it, on the floor of the graph of this number, which it follows closely.
    Stride(u32),
    /// Snapping found it, between an end of the route and its node, off the grid.
    Stub,
    /// It is an edge of the graph.
    Edge([NodeId; 2]),
    /// It is a link of any kind, or the stub between an end of the link and that end's node.
    Link { link: LinkId, direction: Direction, is_stub: bool },
    /// It has no length: the corner is the copy of the one before that lies inside the terrain.
    Copy,
}

impl Corner {
    /// Whether one line may replace the segments to this corner and to the next.
    pub(super) fn joins(&self, next: &Self) -> bool {
        !self.is_fixed
            && !next.is_fixed
            && (self.graph == next.graph || self.is_ground && next.is_ground)
    }

    /// This corner with a straight line from `from` as its segment, if that can be walked for at
    /// most `most`, on its own graph's ground or on that of `other_graph`. The line takes the place
    /// of the walk through `replaced`.
    pub(super) fn by_line_from(
        &self,
        from: &Self,
        lines: &Lines<'_>,
        other_graph: u32,
        most: f64,
        replaced: impl Iterator<Item = Vec3> + Clone,
    ) -> Option<Self> {
        let (line, is_given) = ([from.point, self.point], [from.is_given, self.is_given]);
        let (graph, cost) =
            lines.shortcut([self.graph, other_graph], line, is_given, most, replaced)?;
        Some(Self { segment: Segment::Line, graph, cost, may_improve: true, ..*self })
    }

    /// The most that a line may cost and yet be no dearer than `cost`, whatever the rounding.
    pub(super) fn at_most(cost: f64) -> f64 {
        cost * (1.0 + 1e-9)
    }
}
