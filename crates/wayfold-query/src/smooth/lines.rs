//! Whether an agent can walk a straight line on some ground, and what that costs.

use std::cell::Cell;

use glam::{Vec2, Vec3, Vec3Swizzles};
use wayfold_core::{AreaId, Bounds, LinkKind, Surface, work};
use wayfold_terrain::Grid;
use wayfold_terrain::internal::{allows, still_allows};
use wayfold_waypoint::WaypointGraph;

use super::relief::Relief;
use super::{Arrival, Corner, marked};
use crate::graphs::{Cover, Graphs, Member};
use crate::layer::Layer;
use crate::structure::Alleys;

/// How far above or below the terrain, and a floor, a route may run between its points, in metres.
/// The second is over half a stair.
const TERRAIN_SAG: f64 = 0.05;
const FLOOR_SAG: f64 = 0.12;

/// In one unit of work, a line is tested over this many cells, and measured over this many.
const CELLS_TESTED: usize = 16;
const CELLS_MEASURED: usize = 3;
/// The work of a cast against real geometry.
const CAST: usize = 2 * work::REGION;

/// The ground of one layer, and a count of the work done on it.
pub(crate) struct Lines<'a> {
    layer: &'a Layer,
    pub(super) grid: Option<&'a Grid>,
    /// The cells in a metre along x and z.
    per_metre: Vec2,
    /// What a metre of the terrain costs, if it is level and all alike.
    even_rate: Option<f64>,
    work: Cell<usize>,
}

impl<'a> Lines<'a> {
    pub(crate) fn new(layer: &'a Layer) -> Self {
        let grid = layer.grid();
        let per_metre = grid.map_or(Vec2::ONE, |grid| grid.terrain().cell_size().recip());
        Self {
            layer,
            grid,
            per_metre,
            even_rate: grid.and_then(Grid::rate_throughout),
            work: Cell::new(0),
        }
    }

    pub(super) fn work(&self) -> usize {
        self.work.get()
    }

    /// Charges for going over the cells along a line, so many to a unit.
    #[inline]
    fn charge(&self, [from, to]: [Vec3; 2], cells: usize) {
        let span = (to - from).xz().abs() * self.per_metre;
        let span = if span.x > span.y { span.x } else { span.y };
        self.work.set(self.work() + 1 + span as u32 as usize / cells);
    }

    pub(super) fn charge_test(&self, line: [Vec3; 2]) {
        self.charge(line, CELLS_TESTED);
    }

    fn member(&self, graph: u32) -> Option<&'a Member> {
        self.layer.topology.graphs.member(graph)
    }

    pub(super) fn is_outdoors(&self, graph: u32) -> bool {
        graph == Graphs::TERRAIN || self.member(graph).is_some_and(|it| it.cover == Cover::Alleys)
    }

    /// Whether a graph may know of ground between its nodes.
    pub(super) fn has_ground(&self, graph: u32) -> bool {
        let floors = self.member(graph).and_then(Member::downcast::<WaypointGraph>);
        floors.is_none_or(|floors| floors.geometry().is_some())
    }

    /// The point of a graph's ground that is within a step of `point`.
    pub(super) fn land(&self, graph: u32, point: Vec3) -> Option<Vec3> {
        let profile = &self.layer.profile;
        if self.is_outdoors(graph) {
            return self
                .on_terrain(point)
                .filter(|at| (at.y - point.y).abs() <= profile.max_step + 1e-3);
        }
        self.member(graph)?.downcast::<WaypointGraph>()?.floor_under(
            point,
            profile.max_step,
            profile,
        )
    }

    pub(super) fn on_terrain(&self, point: Vec3) -> Option<Vec3> {
        Some(point.with_y(self.grid?.terrain().height_at(point.x, point.z)?))
    }

    /// The point of a floor that is nearest in height to a guess at it, such as one over stairs.
    pub(super) fn on_floor(&self, graph: u32, point: Vec3) -> Option<Vec3> {
        let (floors, profile) =
            (self.member(graph)?.downcast::<WaypointGraph>()?, &self.layer.profile);
        floors.floor_under(point, profile.height, profile)
    }

    pub(super) fn stub_cost(&self, graph: u32, [from, to]: [Vec3; 2]) -> f64 {
        if from == to {
            return 0.0;
        }
        let measure =
            self.grid.filter(|_| self.is_outdoors(graph)).and_then(|it| it.measure(from, to));
        measure.map_or_else(|| self.floor_cost(from, to), |measure| measure.cost)
    }

    fn floor_cost(&self, from: Vec3, to: Vec3) -> f64 {
        let (along, profile) = (to.as_dvec3() - from.as_dvec3(), &self.layer.profile);
        along.length() * profile.area_cost(AreaId::GROUND)
            + f64::from(profile.climb_cost) * along.y.max(0.0)
    }

    /// `to`, as reached by a straight line from `from` for at most `most`, on its own graph's ground
    /// or that of `other`. The line takes the place of the way through `replaced`.
    pub(super) fn shortcut(
        &self,
        from: &Corner,
        to: &Corner,
        other: u32,
        most: f64,
        replaced: impl Iterator<Item = Vec3> + Clone,
    ) -> Option<Corner> {
        let line = [from.point, to.point];
        let (graph, cost) = if to.is_outdoors {
            self.outdoors(line, [from.is_loose, to.is_loose], [to.graph, other], most)?
        } else {
            // No floor is shorter than the straight line.
            (self.floor_cost(from.point, to.point) <= most).then_some(())?;
            (!self.slips_past_a_mark(to.graph, line, replaced)).then_some(())?;
            (to.graph, self.indoors(to.graph, line).filter(|&cost| cost <= most)?)
        };
        Some(Corner { arrival: Arrival::Line, graph, cost, is_slack: true, ..*to })
    }

    fn outdoors(
        &self,
        line: [Vec3; 2],
        loose: [bool; 2],
        graphs: [u32; 2],
        most: f64,
    ) -> Option<(u32, f64)> {
        let grid = self.grid?;
        self.charge_test(line);
        let graph = if allows(grid, line, loose) {
            Graphs::TERRAIN
        } else {
            // Closed cells have no surcharge, so a line from the grid would dodge it there.
            let is_shy = self.layer.profile.clearance > 0.0 && graphs.contains(&Graphs::TERRAIN);
            let alleys = graphs.into_iter().find(|&graph| graph != Graphs::TERRAIN && !is_shy)?;
            self.in_alleys(alleys, line).then_some(alleys)?
        };
        let cost = if let Some(rate) = self.even_rate.filter(|_| graph == Graphs::TERRAIN) {
            rate * line[0].xz().as_dvec2().distance(line[1].xz().as_dvec2())
        } else {
            self.charge(line, CELLS_MEASURED);
            grid.measure(line[0], line[1])?.cost
        };
        (cost <= most).then_some((graph, cost))
    }

    fn in_alleys(&self, graph: u32, line: [Vec3; 2]) -> bool {
        self.work.set(self.work() + CAST);
        let alleys = self.member(graph).and_then(Member::downcast::<Alleys>).zip(self.grid);
        alleys.is_some_and(|(alleys, grid)| {
            alleys.admits_on(grid.terrain(), line, &self.layer.profile)
        }) && (self.layer.topology.obstacles.all.is_empty() || {
            let (mut last, mut is_free) = (line[0], true);
            let mut step = |to| is_free &= self.is_free([std::mem::replace(&mut last, to), to]);
            self.trace_terrain(line, &mut step);
            step(line[1]);
            is_free
        })
    }

    /// What a line costs on the floors of a graph, if it can be walked.
    fn indoors(&self, graph: u32, line: [Vec3; 2]) -> Option<f64> {
        self.work.set(self.work() + CAST);
        let (mut last, mut cost, mut is_free) = (line[0], 0.0, true);
        let mut step = |to| {
            is_free =
                is_free && self.is_free([last, to]) && self.is_clear_of_others(graph, [last, to]);
            (cost, last) = (cost + self.floor_cost(last, to), to);
        };
        self.trace_floor(graph, line, &mut step)?;
        step(line[1]);
        is_free.then_some(cost)
    }

    fn is_free(&self, line: [Vec3; 2]) -> bool {
        !self.layer.topology.obstacles.block(self.layer.body(), line)
    }

    fn is_clear_of_others(&self, graph: u32, [from, to]: [Vec3; 2]) -> bool {
        self.layer.snapper().is_clear(graph, from, to)
    }

    fn slips_past_a_mark(
        &self,
        graph: u32,
        line: [Vec3; 2],
        replaced: impl Iterator<Item = Vec3> + Clone,
    ) -> bool {
        let (topology, height) = (&*self.layer.topology, self.layer.profile.height);
        let slips = |way| marked::slips_past(way, line, replaced.clone(), height);
        let Some(layout) = topology.layout(graph) else { return true };
        // A generated building's doors have a shape, at which a cast stops.
        let has_bare_doors = self.member(graph).is_some_and(|member| member.cover != Cover::Floors);
        let slips_past_a_link = || {
            topology.links.near(Bounds::around(line).grown(marked::BERTH)).into_iter().any(|id| {
                let filed = &topology.links.all[id];
                let (link, ends) = (&filed.attached.link, [filed.attached.from, filed.attached.to]);
                let is_guarded = filed.gate.is_some() || link.one_way || link.cost.is_some();
                (link.kind == LinkKind::Door || link.kind == LinkKind::Walk && is_guarded)
                    && ends.iter().all(|end| Graphs::number_of(end.graph) == graph)
                    && slips(ends.map(|end| end.point))
            })
        };
        layout.marked.ways(layout.cut.edges()).iter().any(|&way| slips(way))
            || has_bare_doors && slips_past_a_link()
    }

    /// Whether a line that was drawn on some snapshot of a graph can still be walked.
    pub(crate) fn still_allow(&self, graph: u32, line: [Vec3; 2], loose: [bool; 2]) -> bool {
        if graph == Graphs::TERRAIN {
            self.grid.is_some_and(|grid| still_allows(grid, line, loose))
        } else if self.is_outdoors(graph) {
            self.in_alleys(graph, line)
        } else {
            self.indoors(graph, line).is_some()
        }
    }

    /// Visits the points between the ends of a line that keep it on the terrain, and returns its cost
    /// and its length.
    pub(crate) fn trace_terrain(&self, line: [Vec3; 2], visit: impl FnMut(Vec3)) -> (f64, f64) {
        let Some(grid) = self.grid else { return (0.0, 0.0) };
        let cell = f64::from(grid.terrain().cell_size().min_element());
        let mut relief = Relief::new(line, TERRAIN_SAG * cell.min(1.0), visit);
        let measure = grid.follow(line, |share, height| relief.add(share, height));
        relief.add(1.0, line[1].y.into());
        measure.map_or((0.0, 0.0), |measure| (measure.cost, measure.length))
    }

    /// The same on a graph's floors, returning the floor under the line's end. It visits nothing
    /// unless the agent can walk there.
    pub(crate) fn trace_floor(
        &self,
        graph: u32,
        line: [Vec3; 2],
        visit: impl FnMut(Vec3),
    ) -> Option<Vec3> {
        let (member, profile) = (self.member(graph)?, &self.layer.profile);
        let Some(floors) = member.downcast::<WaypointGraph>() else {
            return member.graph.raycast(line[0], line[1], profile).is_none().then_some(line[1]);
        };
        let mut relief = Relief::new(line, FLOOR_SAG, visit);
        let arrives = floors.walk(line, profile, &mut |share, height| relief.add(share, height));
        arrives.then(|| line[1].with_y(relief.height()))
    }
}
