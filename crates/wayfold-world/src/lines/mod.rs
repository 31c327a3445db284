//! Whether an agent can walk a straight line on some ground, and what that costs.
//!
//! On the terrain a line is tested against the blocked bits a row at a time, and its cost is
//! integrated by half cells, except over level ground of one rate. Where the grid is closed it
//! may be a walk on the navmesh. Anywhere else it is a walk on the graph's [`Surface`](wayfold_core::Surface).

mod bypass;
mod ends;
mod heights;
mod pieces;

pub use pieces::Piece;

use std::cell::{Cell, RefCell};

use glam::{Vec2, Vec3, Vec3Swizzles};
use wayfold_core::{AreaId, Direction, NodeId, work};
use wayfold_region::Address;
use wayfold_terrain::Grid;
use wayfold_terrain::internal::{Posts, allows, pull_taut, still_allows};

use self::heights::HeightFilter;
use self::pieces::{Memory, with_memory};
use crate::layer::{Layer, Run, end_of};
use crate::topology::{Graphs, is_plain_edge};

/// How far above or below the terrain, and a floor, a route may run between its points, in metres.
/// The second is over half a stair.
const TERRAIN_SAG: f64 = 0.05;
const FLOOR_SAG: f64 = 0.12;
/// In one unit of work, a line is tested over this many cells, and measured over this many.
const CELLS_TESTED: usize = 16;
const CELLS_MEASURED: usize = 3;
/// The work of a walk on a surface other than the grid.
const WALK: usize = 2 * work::REGION;

/// Tests straight lines on one layer for smoothing, and counts the work.
///
/// Graphs go by their numbers. An end of a line *is given* if a request or a link put it there: it
/// may then be nearer to a blocked cell than the agent's radius.
#[derive(Debug)]
pub struct Lines<'a> {
    layer: &'a Layer,
    grid: Option<&'a Grid>,
    /// The cells in a metre along x and z.
    per_metre: Vec2,
    /// What a metre of the terrain costs, if it is level and all alike.
    even_rate: Option<f64>,
    /// Whether any cell may be blocked by a shape that does not fill it.
    has_solids: bool,
    work: Cell<usize>,
}

impl<'a> Lines<'a> {
    /// With no work done yet.
    #[inline]
    pub fn new(layer: &'a Layer) -> Self {
        let grid = layer.grid();
        let per_metre = grid.map_or(Vec2::ONE, |grid| grid.terrain().cell_size().recip());
        let even_rate = grid.and_then(Grid::rate_throughout);
        let topology = &layer.topology;
        let has_solids = !topology.obstacles.all.is_empty()
            || topology.graphs.has_solids()
            || grid.is_some_and(|grid| grid.terrain().occluders().next().is_some());
        Self { layer, grid, per_metre, even_rate, has_solids, work: Cell::new(0) }
    }

    /// The [`work`] done so far.
    #[inline]
    pub fn work(&self) -> usize {
        self.work.get()
    }

    /// Charges for going over the cells along a line, so many to a unit.
    #[inline]
    fn charge(&self, [from, to]: [Vec3; 2], cells: usize) {
        let span = (to - from).xz().abs() * self.per_metre;
        let span = if span.x > span.y { span.x } else { span.y };
        self.work.set(self.work() + 1 + span as u32 as usize / cells);
    }

    /// The width of a cell, or a metre if there is no terrain.
    pub fn cell_width(&self) -> f32 {
        self.grid.map_or(1.0, |grid| grid.terrain().cell_size().max_element())
    }

    /// The point of a graph's ground that is within a step of `point`.
    pub fn ground_near(&self, graph: u32, point: Vec3) -> Option<Vec3> {
        let (layer, step) = (self.layer, self.layer.profile.max_step);
        if graph == Graphs::TERRAIN {
            return layer.on_terrain(point).filter(|at| (at.y - point.y).abs() <= step + 1e-3);
        }
        layer.surface(graph)?.ground(point, step, &layer.profile)
    }

    /// Where a straight walk on the navmesh ends, if it arrives with every door shut.
    pub fn end_on_mesh(&self, [from, to]: [Vec3; 2]) -> Option<Vec3> {
        let mesh = self.layer.mesh()?.layer();
        Some(to.with_y(mesh.end_of_walk(mesh.start(from)?, to)?.point.y))
    }

    /// The point near `guess` at which a walk on one graph's ground can go on over another's.
    pub fn shared_ground(&self, graphs: [u32; 2], guess: Vec3) -> Option<Vec3> {
        let (layer, profile) = (self.layer, &*self.layer.profile);
        match graphs.map(|graph| (!layer.is_ground(graph)).then_some(graph)) {
            [None, None] if graphs.contains(&Graphs::MESH) => layer.ground(Graphs::MESH, guess),
            [None, None] => layer.on_terrain(guess),
            // The guess may be well above or below its floor, as on stairs.
            [Some(floor), Some(other)] if floor == other => {
                layer.surface(floor)?.ground(guess, profile.height, profile)
            }
            [Some(floor), None] | [None, Some(floor)] => self
                .ground_near(floor, guess)
                .filter(|&at| self.ground_near(Graphs::TERRAIN, at).is_some()),
            _ => None,
        }
    }

    /// Whether the edges between two nodes of a graph are no more than a walk, there and back: no
    /// gate, no cost or area of their own.
    pub fn is_plain_edge(&self, graph: u32, [from, to]: [NodeId; 2]) -> bool {
        self.layer.cut(graph).is_some_and(|cut| is_plain_edge(cut.cut(), from, to))
    }

    /// What the walk between a point of an edge and a node at its end costs, as a share of that edge.
    pub fn cost_along_edge(&self, Address { graph, node }: Address, point: Vec3) -> Option<f64> {
        let (cut, own) = (self.layer.cut(graph)?, self.layer.position(Address::new(graph, node)));
        let (edges, mut cost) = (cut.cut(), None);
        for direction in [Direction::Forward, Direction::Backward] {
            edges.neighbours(node, direction, |edge| {
                let whole = self.layer.profile.edge_cost(&edge, 0.0);
                cost = cost.or(share_along([own, edges.position(edge.node)], point)
                    .zip(whole)
                    .map(|(share, whole)| share * whole));
            });
        }
        cost
    }

    /// What the walk between a place and its node costs. It is not tested.
    #[inline]
    pub fn stub_cost(&self, graph: u32, [from, to]: [Vec3; 2]) -> f64 {
        if from == to {
            return 0.0;
        }
        let grid = self.grid.filter(|_| graph == Graphs::TERRAIN);
        let measure = grid.and_then(|grid| grid.measure(from, to));
        measure.map_or_else(|| self.floor_cost(from, to), |measure| measure.cost)
    }

    fn floor_cost(&self, from: Vec3, to: Vec3) -> f64 {
        let (along, profile) = (to.as_dvec3() - from.as_dvec3(), &self.layer.profile);
        along.length() * profile.area_cost(AreaId::GROUND)
            + f64::from(profile.climb_cost) * along.y.max(0.0)
    }

    /// The graph on whose ground a line can be walked for at most `most`, and its cost. That is the
    /// first of `graphs`, or on the ground the grid or the navmesh. The line is to take the
    /// place of the walk through `replaced`.
    #[inline]
    pub fn shortcut(
        &self,
        graphs @ [graph, _]: [u32; 2],
        line: [Vec3; 2],
        is_given: [bool; 2],
        most: f64,
        replaced: impl Iterator<Item = Vec3> + Clone,
    ) -> Option<(u32, f64)> {
        if self.layer.is_ground(graph) {
            return self.on_ground(graphs, line, is_given).filter(|&(_, cost)| cost <= most);
        }
        // No floor is shorter than the straight line.
        (self.floor_cost(line[0], line[1]) <= most).then_some(())?;
        let (topology, headroom) = (&self.layer.topology, self.layer.profile.height);
        (!bypass::bypasses_any(topology, graph, line, replaced, headroom)).then_some(())?;
        Some((graph, self.indoors(graph, line).filter(|&cost| cost <= most)?))
    }

    /// The navmesh is tried only for a line that takes the place of some of it.
    #[inline]
    fn on_ground(
        &self,
        graphs: [u32; 2],
        line: [Vec3; 2],
        is_given: [bool; 2],
    ) -> Option<(u32, f64)> {
        let (is_meshed, layer) = (graphs.contains(&Graphs::MESH), self.layer);
        let grid = self.grid.filter(|_| {
            !is_meshed || line.iter().all(|&end| layer.terrain_underfoot(end).is_some())
        });
        self.charge(line, CELLS_TESTED);
        if let Some(grid) = grid.filter(|grid| {
            allows(grid, line, is_given) && self.has_room_at_ends(grid, line, is_given)
        }) {
            let cost = if let Some(rate) = self.even_rate {
                rate * line[0].xz().as_dvec2().distance(line[1].xz().as_dvec2())
            } else {
                self.charge(line, CELLS_MEASURED);
                grid.measure(line[0], line[1])?.cost
            };
            return Some((Graphs::TERRAIN, cost));
        }
        // The navmesh has no surcharge, so a line from the grid would dodge it there.
        let is_shy = layer.profile.clearance > 0.0 && graphs.contains(&Graphs::TERRAIN);
        let has_room = |grid: &Grid, line, is_given| {
            allows(grid, line, is_given) && self.has_room_at_ends(grid, line, is_given)
        };
        (is_meshed && !is_shy)
            .then(|| self.over_mesh(line, is_given, has_room))
            .flatten()
            .map(|cost| (Graphs::MESH, cost))
    }

    /// What a line costs, if it can be walked on the navmesh where that has tiles, and `allows` between.
    fn over_mesh(
        &self,
        line: [Vec3; 2],
        is_given: [bool; 2],
        allows: impl Fn(&Grid, [Vec3; 2], [bool; 2]) -> bool,
    ) -> Option<f64> {
        self.work.set(self.work() + WALK);
        let (mesh, cost) = (self.layer.mesh()?.layer(), Cell::new(0.0));
        let on_grid = |Run { grid, line, are_ends }: Run<'_>| {
            let is_allowed = allows(grid, line, [0, 1].map(|end| is_given[end] && are_ends[end]));
            let measure = is_allowed.then(|| grid.measure(line[0], line[1])).flatten();
            measure.inspect(|it| cost.set(cost.get() + it.cost)).is_none().then_some(line[0])
        };
        let on_mesh = |from, to| {
            let walk = mesh.walk(from, to);
            cost.set(cost.get() + walk.cost);
            walk
        };
        let end =
            self.layer.cross_ground(line, on_grid, |from, to| end_of(on_mesh(from, to))).ok()?;
        self.layer.is_level_with(end, line[1]).then(|| cost.get())
    }

    /// What a line costs on the floors of a graph, if it can be walked.
    fn indoors(&self, graph: u32, line: [Vec3; 2]) -> Option<f64> {
        self.work.set(self.work() + WALK);
        let (snapper, mut last, mut cost, mut is_free) = (self.layer.snapper(), line[0], 0.0, true);
        let mut step = |to| {
            is_free = is_free
                && !self.layer.meets_others(graph, [last, to])
                && snapper.is_clear(graph, last, to);
            (cost, last) = (cost + self.floor_cost(last, to), to);
        };
        self.trace_floor(graph, line, &mut step)?;
        step(line[1]);
        is_free.then_some(cost)
    }

    /// Visits the bends of the shortest way round whatever lies inside a bend, if both its lines
    /// are on the grid or the navmesh. The caller must test the lines between them.
    #[inline]
    pub fn pull_taut(
        &self,
        graphs: [u32; 2],
        bend @ [before, middle, after]: [Vec3; 3],
        is_given: [bool; 2],
        posts: &mut Posts,
        visit: impl FnMut(Vec3),
    ) {
        if let Some(grid) = self.grid.filter(|_| graphs == [Graphs::TERRAIN; 2]) {
            self.charge([before, middle], CELLS_TESTED);
            self.charge([middle, after], CELLS_TESTED);
            pull_taut(grid, bend, is_given, posts, visit);
        } else if let Some(mesh) =
            self.layer.mesh().filter(|_| graphs.iter().all(|&it| self.layer.is_ground(it)))
        {
            self.work.set(self.work() + 2 * WALK);
            with_memory(|Memory { router, .. }| mesh.pull_taut(router, bend, visit));
        }
    }

    /// Whether a line that was drawn on some snapshot of a graph's ground can still be walked.
    pub fn still_allow(&self, graph: u32, line: [Vec3; 2], is_given: [bool; 2]) -> bool {
        if !self.layer.is_ground(graph) {
            return self.indoors(graph, line).is_some();
        }
        let is_on_terrain = graph == Graphs::TERRAIN;
        let grid = self.grid.filter(|_| {
            is_on_terrain || line.iter().all(|&end| self.layer.terrain_underfoot(end).is_some())
        });
        // The terrain may have risen or sunk.
        let on_ground = || {
            line.map(|end| self.layer.ground(graph, end).filter(|_| is_on_terrain).unwrap_or(end))
        };
        grid.is_some_and(|grid| still_allows(grid, line, is_given))
            || self.over_mesh(on_ground(), is_given, still_allows).is_some()
    }

    /// Visits the points after the start of a line over the navmesh that keep it on the ground, each with the
    /// number of the graph whose ground leads there, and what that costs.
    pub fn trace_mesh(&self, line: [Vec3; 2], visit: impl FnMut(Vec3, u32, f64)) {
        let Some(mesh) = self.layer.mesh() else { return };
        let (visit, owner) = (RefCell::new(visit), Cell::new(Graphs::TERRAIN));
        let on_grid = |run: Run<'_>| {
            owner.set(Graphs::TERRAIN);
            let (cost, _) = self
                .trace_terrain(run.line, |point| visit.borrow_mut()(point, Graphs::TERRAIN, 0.0));
            visit.borrow_mut()(run.line[1], Graphs::TERRAIN, cost);
            None
        };
        let on_mesh = |from: wayfold_navmesh::Place, to| {
            let mut last = from.point;
            owner.set(mesh.owner_at(&from));
            with_memory(|Memory { router, .. }| {
                mesh.trace(router, from, to, |stride| {
                    owner.set(stride.owner);
                    visit.borrow_mut()(
                        stride.to,
                        stride.owner,
                        self.layer.stride_cost(std::mem::replace(&mut last, stride.to), &stride),
                    );
                })
            })
        };
        // A line that the funnel drew grazes corners, and rounding may stop a walk at one.
        if let Err(stop) =
            self.layer.cross_ground(line, on_grid, |from, to| end_of(on_mesh(from, to)))
        {
            visit.borrow_mut()(line[1], owner.get(), self.floor_cost(stop, line[1]));
        }
    }

    /// Visits the points between the ends of a line that keep it on the terrain, and returns its cost
    /// and its length.
    #[inline]
    pub fn trace_terrain(&self, line: [Vec3; 2], visit: impl FnMut(Vec3)) -> (f64, f64) {
        let Some(grid) = self.grid else { return (0.0, 0.0) };
        let cell = f64::from(grid.terrain().cell_size().min_element());
        let mut heights = HeightFilter::new(line, TERRAIN_SAG * cell.min(1.0), visit);
        let measure = grid.follow(line, |share, height| heights.add(share, height));
        heights.add(1.0, line[1].y.into());
        measure.map_or((0.0, 0.0), |measure| (measure.cost, measure.length))
    }

    /// The same on a graph's floors, returning the floor under the line's end. It visits nothing
    /// unless the agent can walk there.
    pub fn trace_floor(
        &self,
        graph: u32,
        line: [Vec3; 2],
        visit: impl FnMut(Vec3),
    ) -> Option<Vec3> {
        let (mut heights, mut end) = (HeightFilter::new(line, FLOOR_SAG, visit), line[1]);
        let arrives =
            self.layer.surface(graph)?.walk(line, &self.layer.profile, &mut |share, height| {
                heights.add(share, height);
                end.y = heights.height();
            });
        arrives.then_some(end)
    }
}

/// How far along a segment a point is, from 0 to 1, if it is on it.
pub fn share_along([from, to]: [Vec3; 2], point: Vec3) -> Option<f64> {
    let (along, offset) = (to.as_dvec3() - from.as_dvec3(), point.as_dvec3() - from.as_dvec3());
    let share = (offset.dot(along) / along.length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
    let rounding = 2e-3 + 4.0 * f64::from(f32::EPSILON * point.abs().max_element());
    (offset.distance(along * share) <= rounding).then_some(share)
}
