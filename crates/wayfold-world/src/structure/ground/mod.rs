//! The real ground around structures, seen from above: what a straight walk over it comes near,
//! steps on and passes under.

mod gather;
mod outline;
mod slice;

pub(super) use outline::{Outline, cross};
pub(crate) use slice::FLUSH;

use std::ops::Deref;
use std::sync::Arc;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use rstar::{AABB, RTree, RTreeObject};
use wayfold_core::{AreaId, GraphId, Limits};
use wayfold_terrain::Terrain;

use super::gauge::Gauge;
use super::plot::Plot;
use outline::envelope;

/// Slopes are rounded up to a multiple of this many degrees, so that walks over much the same
/// ground compare equal.
const SLOPE_GRAIN: f32 = 5.0;
/// What rises from a wall is not overhead, though rounding brings it this much nearer, in metres.
const PLUMB: f32 = 2e-3;

/// What a footprint belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Source {
    /// The geometry of one of the block's structures.
    Solid(GraphId),
    /// The door of one, open or shut.
    Door(GraphId),
    /// An occluder, or a structure of another block.
    Occluder,
    /// The edge of a void, of water, of steep ground or of the terrain.
    Shore,
}

#[derive(Clone, Debug)]
pub(super) struct Footprint {
    pub(super) outline: Outline,
    pub(super) source: Source,
    /// Over the ground: a floor's top, or a ceiling's underside. A wall's is infinite.
    height: f32,
}

impl Footprint {
    fn wall(outline: Outline, source: Source) -> Self {
        Self { outline, source, height: f32::INFINITY }
    }

    pub(super) fn is_wall(&self) -> bool {
        self.height.is_infinite()
    }

    /// Whether it belongs to the block.
    pub(super) fn is_built(&self) -> bool {
        matches!(self.source, Source::Solid(_) | Source::Door(_))
    }
}

impl RTreeObject for Footprint {
    type Envelope = AABB<[f32; 2]>;

    fn envelope(&self) -> Self::Envelope {
        self.outline.envelope()
    }
}

/// All that stands around one block. Places are x and z.
#[derive(Debug)]
pub(super) struct GroundMap {
    pub(super) gauge: Arc<Gauge>,
    /// Where walks can be measured. Footprints reach the widest agent's radius farther.
    pub(super) known: Plot,
    walls: RTree<Footprint>,
    /// What is low enough to step on.
    floors: RTree<Footprint>,
    ceilings: RTree<Footprint>,
}

/// A map on its terrain. The two are kept apart so that no block holds on to a whole terrain
/// that the world has since changed.
#[derive(Clone, Copy)]
pub(super) struct Ground<'a> {
    pub(super) map: &'a GroundMap,
    pub(super) terrain: &'a Terrain,
}

impl Deref for Ground<'_> {
    type Target = GroundMap;

    fn deref(&self) -> &GroundMap {
        self.map
    }
}

impl GroundMap {
    pub(super) fn walls(&self) -> impl Iterator<Item = &Footprint> {
        self.walls.iter()
    }

    /// The walls within `margin` of the box around `points`, and maybe others.
    pub(super) fn walls_near(
        &self,
        points: &[Vec2],
        margin: f32,
    ) -> impl Iterator<Item = &Footprint> + use<'_> {
        self.walls.locate_in_envelope_intersecting(envelope(points, margin))
    }

    pub(super) fn add_wall(&mut self, outline: Outline, source: Source) {
        self.walls.insert(Footprint::wall(outline, source));
    }

    /// The floors that lie on the ground under a walk.
    pub(super) fn floors_under(&self, walk: [Vec2; 2]) -> impl Iterator<Item = &Footprint> {
        let near = self.floors.locate_in_envelope_intersecting(envelope(&walk, 0.0));
        near.filter(move |floor| floor.outline.distance(walk) == 0.0)
    }

    /// The distance from a place to the nearest wall, up to `most`.
    pub(super) fn clearance(&self, at: Vec2, most: f32) -> f32 {
        let walls = self.walls_near(&[at], most);
        walls.map(|wall| wall.outline.nearest(at).distance(at)).fold(most, f32::min)
    }

    pub(super) fn bytes(&self) -> usize {
        // An R-tree spends about as much on its inner nodes as on its entries.
        let bytes =
            |print: &Footprint| 2 * size_of::<Footprint>() + size_of_val(print.outline.corners());
        self.walls.iter().chain(&self.floors).chain(&self.ceilings).map(bytes).sum()
    }
}

impl Ground<'_> {
    /// The point of the ground at a place, unless it is unknown, void, under water or too steep.
    pub(super) fn feet(&self, at: Vec2) -> Option<Vec3> {
        // A wrapping terrain would answer for a place beyond its seam.
        self.known.overlap(self.terrain.bounds().into()).contains(at).then_some(())?;
        let feet = Vec3::new(at.x, self.terrain.height_at(at.x, at.y)?, at.y);
        let (column, row) = self.terrain.cell_at(feet)?;
        let cell = IVec2::new(column as i32, row as i32);
        (!is_barred(self.terrain, &self.gauge, cell)).then_some(feet)
    }

    /// How far a point is above or below walkable ground, if that is within a step.
    pub(super) fn rise(&self, point: Vec3) -> Option<f32> {
        let rise = (self.feet(point.xz())?.y - point.y).abs();
        (rise <= self.gauge.step + 1e-4).then_some(rise)
    }

    pub(super) fn area(&self, at: Vec3) -> AreaId {
        let cell = self.terrain.cell_at(at);
        cell.map_or(AreaId::GROUND, |(column, row)| self.terrain.area(column, row))
    }

    /// Who fits along a walk that starts at some [`Self::feet`], of the agents up to a radius of
    /// `most`. `None` if not even the smallest does.
    pub(super) fn measure(&self, walk: [Vec2; 2], most: f32) -> Option<Limits> {
        self.measure_among(walk, most, |_| true)
    }

    /// As [`Self::measure`], as if there were only the footprints that count.
    pub(super) fn measure_among(
        &self,
        walk: [Vec2; 2],
        most: f32,
        counts: impl Fn(&Footprint) -> bool,
    ) -> Option<Limits> {
        walk.iter().all(|&end| self.known.contains(end)).then_some(())?;
        let least = self.gauge.least_radius.min(most);
        let mut walls = self.walls_near(&walk, most).filter(|wall| counts(wall));
        let radius = walls.try_fold(most, |radius, wall| {
            Some(radius.min(wall.outline.distance(walk))).filter(|&radius| radius >= least)
        })?;

        let floors = self.floors_under(walk).filter(|floor| counts(floor));
        let step = floors.map(|floor| floor.height).fold(0.0, f32::max);
        let ceilings = self.ceilings.locate_in_envelope_intersecting(envelope(&walk, radius));
        let lowest = ceilings.fold(self.gauge.most_height + step, |lowest, ceiling| {
            let is_lower = ceiling.height < lowest && counts(ceiling);
            let is_over = || ceiling.outline.distance(walk) < radius - PLUMB;
            if is_lower && is_over() { ceiling.height } else { lowest }
        });
        Some(Limits::new(2.0 * radius, (lowest - step).max(0.0), step, self.slope(walk)))
    }

    /// Places along a walk, from end to end, close enough to meet the cells that it crosses.
    pub(super) fn paces(&self, [from, to]: [Vec2; 2]) -> impl Iterator<Item = (f32, Vec2)> + use<> {
        let count =
            (3.0 * from.distance(to) / self.terrain.cell_size().min_element()).ceil().max(2.0);
        (0..=count as u32)
            .map(move |pace| pace as f32 / count)
            .map(move |share| (share, from.lerp(to, share)))
    }

    fn slope(&self, walk: [Vec2; 2]) -> f32 {
        let terrain = self.terrain;
        let cells =
            self.paces(walk).filter_map(|(_, at)| terrain.cell_at(Vec3::new(at.x, 0.0, at.y)));
        let mut last = None;
        let cells = cells.filter(|&cell| last.replace(cell) != Some(cell));
        let steepest =
            cells.filter_map(|(column, row)| terrain.gradient(column, row)).fold(0.0, f64::max);
        let grains = (steepest.atan().to_degrees() as f32 / SLOPE_GRAIN - 1e-3).ceil().max(0.0);
        // No walk crosses a cell that is steeper than the gauge's.
        (grains * SLOPE_GRAIN).min(self.gauge.slope)
    }
}

/// Whether no agent may walk on a cell, for a reason that has no finer shape than the cell's.
fn is_barred(terrain: &Terrain, gauge: &Gauge, cell: IVec2) -> bool {
    gauge.bare.of_ground(terrain, cell.x as u32, cell.y as u32).is_some()
}
