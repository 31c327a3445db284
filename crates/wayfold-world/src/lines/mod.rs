//! Whether an agent can walk a straight line on some ground, and what that costs.
//!
//! On the terrain a line is tested against the blocked bits a row at a time, and its cost is
//! integrated by half cells, except over level ground of one rate. Anywhere else it is a walk on
//! the graph's [`Surface`](wayfold_core::Surface).

mod bypass;
mod heights;
mod pieces;

pub use pieces::{Piece, PieceMemory};

use std::cell::Cell;

use glam::{Vec2, Vec3, Vec3Swizzles};
use wayfold_core::{AreaId, NodeId, work};
use wayfold_terrain::Grid;
use wayfold_terrain::internal::{Posts, allows, pull_taut, still_allows};

use self::heights::HeightFilter;
use crate::layer::Layer;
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
    work: Cell<usize>,
}

impl<'a> Lines<'a> {
    /// With no work done yet.
    #[inline]
    pub fn new(layer: &'a Layer) -> Self {
        let grid = layer.grid();
        let per_metre = grid.map_or(Vec2::ONE, |grid| grid.terrain().cell_size().recip());
        let even_rate = grid.and_then(Grid::rate_throughout);
        Self { layer, grid, per_metre, even_rate, work: Cell::new(0) }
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
        if layer.is_outdoors(graph) {
            return layer.on_terrain(point).filter(|at| (at.y - point.y).abs() <= step + 1e-3);
        }
        layer.surface(graph)?.ground(point, step, &layer.profile)
    }

    /// The point near `guess` at which a walk on one graph's ground can go on over another's.
    pub fn shared_ground(&self, graphs: [u32; 2], guess: Vec3) -> Option<Vec3> {
        let (layer, profile) = (self.layer, &*self.layer.profile);
        match graphs.map(|graph| (!layer.is_outdoors(graph)).then_some(graph)) {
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

    /// The graphs whose ground is walked at the two ends of a link between these. Alleys know the
    /// real ground, and so they answer for the terrain beside them.
    pub fn grounds_of_link(&self, graphs: [u32; 2]) -> [u32; 2] {
        let is_alleys = |&graph: &u32| graph != Graphs::TERRAIN && self.layer.is_outdoors(graph);
        let alleys = graphs.into_iter().find(is_alleys);
        graphs.map(|graph| alleys.filter(|_| graph == Graphs::TERRAIN).unwrap_or(graph))
    }

    /// Whether the edges between two nodes of a graph are no more than a walk, there and back: no
    /// gate, no cost or area of their own.
    pub fn is_plain_edge(&self, graph: u32, [from, to]: [NodeId; 2]) -> bool {
        self.layer.cut(graph).is_some_and(|cut| is_plain_edge(cut.cut().edges(), from, to))
    }

    /// What the walk between a place and its node costs. It is not tested.
    #[inline]
    pub fn stub_cost(&self, graph: u32, [from, to]: [Vec3; 2]) -> f64 {
        if from == to {
            return 0.0;
        }
        let grid = self.grid.filter(|_| self.layer.is_outdoors(graph));
        let measure = grid.and_then(|grid| grid.measure(from, to));
        measure.map_or_else(|| self.floor_cost(from, to), |measure| measure.cost)
    }

    fn floor_cost(&self, from: Vec3, to: Vec3) -> f64 {
        let (along, profile) = (to.as_dvec3() - from.as_dvec3(), &self.layer.profile);
        along.length() * profile.area_cost(AreaId::GROUND)
            + f64::from(profile.climb_cost) * along.y.max(0.0)
    }

    /// The graph on whose ground a line can be walked for at most `most`, and its cost. That is the
    /// first of `graphs`, or outdoors perhaps the second, or the terrain. The line is to take the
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
        if self.layer.is_outdoors(graph) {
            return self.outdoors(graphs, line, is_given).filter(|&(_, cost)| cost <= most);
        }
        // No floor is shorter than the straight line.
        (self.floor_cost(line[0], line[1]) <= most).then_some(())?;
        let (topology, headroom) = (&self.layer.topology, self.layer.profile.height);
        (!bypass::bypasses_any(topology, graph, line, replaced, headroom)).then_some(())?;
        Some((graph, self.indoors(graph, line).filter(|&cost| cost <= most)?))
    }

    fn outdoors(
        &self,
        graphs: [u32; 2],
        line: [Vec3; 2],
        is_given: [bool; 2],
    ) -> Option<(u32, f64)> {
        let grid = self.grid?;
        self.charge(line, CELLS_TESTED);
        let graph = if allows(grid, line, is_given) {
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
        Some((graph, cost))
    }

    fn in_alleys(&self, graph: u32, line: [Vec3; 2]) -> bool {
        self.work.set(self.work() + WALK);
        let alleys = self.layer.surface(graph);
        alleys.is_some_and(|alleys| alleys.walk(line, &self.layer.profile, &mut |_, _| {}))
            && (self.layer.topology.obstacles.all.is_empty() || {
                let (mut last, mut is_free) = (line[0], true);
                let mut step = |to| is_free &= self.is_free([std::mem::replace(&mut last, to), to]);
                self.trace_terrain(line, &mut step);
                step(line[1]);
                is_free
            })
    }

    /// What a line costs on the floors of a graph, if it can be walked.
    fn indoors(&self, graph: u32, line: [Vec3; 2]) -> Option<f64> {
        self.work.set(self.work() + WALK);
        let (snapper, mut last, mut cost, mut is_free) = (self.layer.snapper(), line[0], 0.0, true);
        let mut step = |to| {
            is_free = is_free && self.is_free([last, to]) && snapper.is_clear(graph, last, to);
            (cost, last) = (cost + self.floor_cost(last, to), to);
        };
        self.trace_floor(graph, line, &mut step)?;
        step(line[1]);
        is_free.then_some(cost)
    }

    fn is_free(&self, line: [Vec3; 2]) -> bool {
        !self.layer.topology.obstacles.block(self.layer.body(), line)
    }

    /// Visits the bends of the shortest way round whatever lies inside a bend, if both its lines
    /// are on ground that can tell: the grid's. The caller must test the lines between them.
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
        }
    }

    /// Whether a line that was drawn on some snapshot of a graph can still be walked.
    pub fn still_allow(&self, graph: u32, line: [Vec3; 2], is_given: [bool; 2]) -> bool {
        if graph == Graphs::TERRAIN {
            self.grid.is_some_and(|grid| still_allows(grid, line, is_given))
        } else if self.layer.is_outdoors(graph) {
            self.in_alleys(graph, line)
        } else if self.layer.floors(graph).is_some() {
            self.layer.can_walk(graph, line)
        } else {
            self.indoors(graph, line).is_some()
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
