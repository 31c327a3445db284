//! From smoothed corners to a route whose points follow the ground.

use glam::{DVec2, Vec3, Vec3Swizzles};
use wayfold_core::{Cost, GraphId, LinkKind, NodeId};
use wayfold_region::Address;
use wayfold_terrain::{Terrain, Wrap};
use wayfold_world::Lines;

use super::Writer;
use crate::answer::Dependency;
use crate::search::Context;
use crate::smooth::{Corner, Segment, Smoothed};
use crate::{LegKind, Route};

/// The route through smoothed corners. `units` is what its path costs on the graphs.
pub(crate) fn smoothed_route(context: &Context<'_>, smoothed: Smoothed<'_>, units: Cost) -> Route {
    let Smoothed { corners, edges } = smoothed;
    let mut writer = Writer::new(context, corners.len(), 1);
    writer.sections.reserve(corners.len());
    writer.points.push(corners[0].point);
    let mut line_writer = LineWriter {
        writer,
        lines: Lines::new(context.layer),
        edges,
        edges_replaced: 0,
        shift: DVec2::ZERO,
    };
    // A route of one point has a leg too, and relies on that point.
    if let [only] = corners {
        line_writer.add(only, only, true);
    }
    for (at, pair) in corners.windows(2).enumerate() {
        line_writer.add(&pair[0], &pair[1], corners.get(at + 2).is_none_or(|next| next.is_fixed));
    }
    let gated = corners.iter().filter(|corner| corner.gates != [None; 2]);
    let gates = gated.flat_map(|corner| corner.gates).flatten().collect();
    Route { is_smoothed: true, ..line_writer.writer.finish(units, gates) }
}

struct LineWriter<'a> {
    writer: Writer<'a>,
    lines: Lines<'a>,
    edges: &'a [[(NodeId, Vec3); 2]],
    /// How many of those the segments so far have replaced.
    edges_replaced: usize,
    /// How far the corners lie from the points that are written for them: whole times round.
    shift: DVec2,
}

impl LineWriter<'_> {
    /// Adds the segment to a corner. Unless the corner `must_stay`, it is brought down onto its floor.
    fn add(&mut self, before: &Corner, corner: &Corner, must_stay: bool) {
        let (context, first) = (self.writer.context, self.writer.points.len() - 1);
        let is_given = [before.is_given, corner.is_given];
        let graph = match corner.segment {
            Segment::Stride(owner) => context.topology.graphs.id(owner),
            _ if !context.layer.keeps_nodes(corner.graph) => context.layer.owner_near(corner.point),
            _ => context.topology.graphs.id(corner.graph),
        };
        let mut kind = LegKind::Walk { graph };
        let replaced =
            self.edges.get(self.edges_replaced..corner.edges_replaced as usize).unwrap_or_default();
        self.edges_replaced += replaced.len();
        let dependency = match corner.segment {
            Segment::Copy => return self.unwrap_to(corner.point),
            Segment::Line if let Some(grid) = context.layer.grid_of(corner.graph) => {
                return self.add_terrain_line(graph, grid.terrain(), corner, is_given);
            }
            Segment::Line if corner.is_ground => return self.add_mesh_line(corner.point, is_given),
            Segment::Stride(_) => Dependency::Line(graph, is_given, 0..0),
            Segment::Line => {
                let (first, nodes) = (self.writer.nodes.len(), &mut self.writer.nodes);
                nodes.extend(replaced.as_flattened());
                Dependency::Line(
                    graph,
                    is_given,
                    if replaced.is_empty() { 0..0 } else { first..nodes.len() },
                )
            }
            Segment::Stub => Dependency::Stub(graph),
            Segment::Edge([from, to]) => {
                let nodes = &mut self.writer.nodes;
                nodes.extend(
                    [from, to].map(|node| {
                        (node, context.layer.position(Address::new(corner.graph, node)))
                    }),
                );
                Dependency::Graph(graph, nodes.len() - 2..nodes.len())
            }
            Segment::Link { link, direction, is_stub } => {
                let own = context.topology.links.all[link].attached.link.kind;
                if !is_stub && own != LinkKind::Walk {
                    kind = LegKind::Link { link, kind: own };
                }
                Dependency::Link(link, direction)
            }
        };

        let mut line = [self.writer.points[first], self.shifted(corner.point)];
        let points = &mut self.writer.points;
        if !(corner.is_ground || corner.is_fixed || line[0] == line[1]) {
            let floor = self.lines.trace_floor(corner.graph, line, |point| points.push(point));
            line[1] = floor.filter(|_| !must_stay && !corner.is_given).unwrap_or(line[1]);
        }
        if line[0] != line[1] || matches!(kind, LegKind::Link { .. }) {
            points.push(line[1]);
        }
        let steps = points[first..].windows(2);
        // An empty `sum` is -0.
        let length =
            steps.fold(0.0, |sum, step| sum + step[0].as_dvec3().distance(step[1].as_dvec3()));
        self.writer.add_leg(kind, first, corner.cost, length);
        self.writer.add_section(first, dependency);
    }

    fn shifted(&self, point: Vec3) -> Vec3 {
        let site = (point.xz().as_dvec2() - self.shift).as_vec2();
        Vec3::new(site.x, point.y, site.y)
    }

    /// Adds a line over the terrain, cut by a wrap wherever it crosses a seam.
    fn add_terrain_line(
        &mut self,
        graph: GraphId,
        terrain: &Terrain,
        corner: &Corner,
        mut is_given: [bool; 2],
    ) {
        let mut spent = 0.0;
        loop {
            let (first, goal) = (self.writer.points.len() - 1, self.shifted(corner.point));
            let from = self.writer.points[first];
            let to = past_a_seam(terrain, [from, goal]).unwrap_or(goal);
            let (cost, length) =
                self.lines.trace_terrain([from, to], |at| self.writer.points.push(at));
            // Rounding a shifted line may move it to the other side of a border that it runs along.
            let is_shifted = to == goal && self.shift != DVec2::ZERO;
            let cost = if is_shifted { (corner.cost - spent).max(0.0) } else { cost };
            spent += cost;
            self.writer.points.extend((to != from).then_some(to));
            self.writer.add_leg(LegKind::Walk { graph }, first, cost, length);
            self.writer.add_section(
                first,
                Dependency::Line(graph, [is_given[0], is_given[1] && to == goal], 0..0),
            );
            self.wrap(terrain);
            if to == goal {
                return;
            }
            is_given[0] = false;
        }
    }

    /// Adds a line that is on the navmesh, in whole or in part, with a leg for each graph whose ground it is on.
    fn add_mesh_line(&mut self, corner: Vec3, is_given: [bool; 2]) {
        let (writer, mut section) = (&mut self.writer, None::<(GraphId, usize)>);
        let start = writer.points.len() - 1;
        self.lines.trace_mesh([writer.points[start], corner], |point, owner, cost| {
            let (graph, first) =
                (writer.context.topology.graphs.id(owner), writer.points.len() - 1);
            if let Some((before, since)) = section.take_if(|(before, _)| *before != graph) {
                writer.add_section(
                    since,
                    Dependency::Line(before, [is_given[0] && since == start, false], 0..0),
                );
            }
            section.get_or_insert((graph, first));
            let length = writer.points[first].as_dvec3().distance(point.as_dvec3());
            writer.points.extend((length > 0.0).then_some(point));
            writer.add_leg(LegKind::Walk { graph }, first, cost, length);
        });
        let Some((graph, since)) = section else { return };
        // Rounding must not move an end that was asked for.
        writer
            .points
            .last_mut()
            .filter(|_| is_given[1])
            .into_iter()
            .for_each(|last| *last = corner);
        writer.add_section(
            since,
            Dependency::Line(graph, [is_given[0] && since == start, is_given[1]], 0..0),
        );
    }

    /// Adds a wrap if the last point is beyond the edge.
    fn wrap(&mut self, terrain: &Terrain) {
        let last = self.writer.points.len() - 1;
        let (beyond, inside) =
            (self.writer.points[last], terrain.wrapped(self.writer.points[last]));
        if inside != beyond {
            let jump = (beyond - inside).xz().as_dvec2();
            self.shift += jump - self.writer.context.topology.shortest(jump);
            self.writer.points.push(inside);
            self.writer.add_wrap(last);
        }
    }

    /// Ends a walk beyond a seam at `point`, which is the copy of the last point but for rounding.
    fn unwrap_to(&mut self, point: Vec3) {
        if let Some(terrain) = self.writer.context.snapshot.terrain() {
            self.wrap(terrain);
            let last = self.writer.points.len() - 1;
            if terrain.nearest_copy(point, self.writer.points[last]) == point {
                self.writer.points[last] = point;
            }
        }
        self.shift = DVec2::ZERO;
    }
}

/// Where a line from inside the terrain meets the first row or column of samples beyond its edge.
fn past_a_seam(terrain: &Terrain, [from, to]: [Vec3; 2]) -> Option<Vec3> {
    (terrain.wrap() != Wrap::None).then_some(())?;
    let (start, along) = (from.xz().as_dvec2(), to.xz().as_dvec2() - from.xz().as_dvec2());
    let (first, period) = (terrain.site(terrain.node(0, 0)), terrain.period());
    let lines = DVec2::select(
        along.cmplt(DVec2::ZERO),
        first - terrain.cell_size().as_dvec2(),
        first + period,
    );
    let counts = period.cmpgt(DVec2::ZERO) & along.cmpne(DVec2::ZERO);
    let share = DVec2::select(counts, (lines - start) / along, DVec2::INFINITY).min_element();
    let site = (share < 1.0 - 1e-6).then(|| (start + along * share).as_vec2())?;
    Some(Vec3::new(site.x, terrain.height_at(site.x, site.y).unwrap_or(from.y), site.y))
}
