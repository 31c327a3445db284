//! Where links lead through doors.

use glam::{DVec2, Vec3, Vec3Swizzles};

use super::Regions;
use crate::bake::Doorway;
use crate::plan::nearest_on;
use crate::{Floors, Layer, Place};

/// How far to each side of a door its link ends, in metres.
const PORCH: f64 = 0.15;
/// How far apart the links through a wide door are, in metres.
const LINK_SPACING: f64 = 1.0;
/// How far past a door the other side of its opening is looked for, in metres.
const OTHER_LEAF: f64 = 3.0;
/// How finely a door's sill is sampled to find its opening, in metres.
const SAMPLE: f64 = 0.01;
/// How far off the navmesh a link's end may be, in metres.
const TOLERANCE: f32 = 0.005;

/// The ends of the ways through each door, with the name of its gate.
///
/// One is as near the middle of the opening as the door reaches, for the widest agent that fits.
/// The first layer is of an agent with no width, and says where that is. A wide door has more, spread
/// over the part that the second layer's agent fits through.
pub fn door_crossings<'a>(
    floors: &'a Floors,
    [finest, usual]: [&Layer; 2],
) -> Vec<(&'a str, [Vec3; 2])> {
    let mut crossings = Vec::new();
    for door in &floors.baked.doorways {
        let sill = Sill::new(door, usual.agent.height);
        // The opening goes on past a door that is one leaf of two.
        let whole = sill.openings(finest, [-OTHER_LEAF, sill.width + OTHER_LEAF]);
        let own = sill.openings(finest, [0.0, sill.width]);
        let middle = |&[first, last]: &[f64; 2]| {
            let around = whole.iter().find(|it| it[0] <= first + SAMPLE && last <= it[1] + SAMPLE);
            around.map_or(first.midpoint(last), |it| it[0].midpoint(it[1]).clamp(first, last))
        };
        let mut places: Vec<_> = own.iter().map(middle).collect();
        for [first, last] in sill.openings(usual, [0.0, sill.width]) {
            let (first, span) = (first + SAMPLE, last - first - 2.0 * SAMPLE);
            let gaps = if span < 0.5 * LINK_SPACING { 0 } else { (span / LINK_SPACING) as u32 + 1 };
            let spread = (0..=gaps).map(|at| {
                first + span * if gaps == 0 { 0.5 } else { f64::from(at) / f64::from(gaps) }
            });
            places.extend(spread);
        }
        places.sort_by(f64::total_cmp);
        places.dedup_by(|a, b| *a - *b < 1.5 * SAMPLE);
        let ways = places
            .into_iter()
            .filter_map(|at| sill.way(usual, at).or_else(|| sill.way(finest, at)));
        crossings.extend(ways.map(|ends| (floors.gate_names()[door.gate.index()].as_str(), ends)));
    }
    crossings
}

/// The line under a door. Distances along it are from the door's first end.
struct Sill<'a> {
    door: &'a Doorway,
    along: DVec2,
    width: f64,
    /// The door is in the way on a floor that is less than this far below it.
    headroom: f64,
}

impl<'a> Sill<'a> {
    fn new(door: &'a Doorway, headroom: f64) -> Self {
        let (along, width) = (door.ends[1] - door.ends[0]).normalize_and_length();
        Self { door, along, width, headroom }
    }

    /// The stretches between two distances at which a layer's agent can cross.
    fn openings(&self, layer: &Layer, [first, last]: [f64; 2]) -> Vec<[f64; 2]> {
        let distances =
            (0..=((last - first) / SAMPLE) as u32).map(|at| first + f64::from(at) * SAMPLE);
        let samples: Vec<_> = distances.map(|at| (at, self.way(layer, at).is_some())).collect();
        let open = samples.chunk_by(|a, b| a.1 == b.1).filter(|run| run[0].1);
        open.map(|run| [run[0].0, run[run.len() - 1].0]).collect()
    }

    /// The ends of the walk straight across at a distance, if a layer's agent can take it.
    fn way(&self, layer: &Layer, distance: f64) -> Option<[Vec3; 2]> {
        let Doorway { ends, bottom, top, .. } = *self.door;
        let at = |out: f64| {
            let site = ends[0] + self.along * distance + self.along.perp() * out;
            site.extend((top - 2.0 * layer.agent.step).min(bottom + self.headroom)).xzy().as_vec3()
        };
        let middle =
            layer.under(at(0.0)).filter(|it| f64::from(it.point.y) + self.headroom > bottom)?;
        let [near, far] = [-PORCH, PORCH].map(|out| layer.walk(middle, at(out)));
        (near.arrives && far.arrives).then_some([near.end.point, far.end.point])
    }
}

/// A place, moved to the nearer side if it is right under a shut door.
#[inline]
pub(super) fn off_the_sill(layer: &Layer, place: Place) -> Option<Place> {
    if !layer.is_barred(place.polygon) {
        return Some(place);
    }
    let site = place.point.xz().as_dvec2();
    let beside = layer.portals(place.polygon).iter().filter(|portal| !layer.is_barred(portal.to));
    let places = beside.map(|portal| (nearest_on(portal.segment(), site), portal.to));
    let (site, polygon) =
        places.min_by(|a, b| a.0.distance(site).total_cmp(&b.0.distance(site)))?;
    let tile = layer.tile(polygon);
    Some(Place { point: tile.lift(polygon.index(), site - tile.corner), polygon })
}

impl Regions {
    /// Whether the agent can walk straight between two points when every door is open and there are
    /// no obstacles.
    pub fn fits_through(&self, [from, to]: [Vec3; 2]) -> bool {
        let layer = &self.uncarved.layer;
        let start = layer.snap(from, layer.profile().max_step);
        let start = start.filter(|start| start.point.xz().distance(from.xz()) <= TOLERANCE);
        start.is_some_and(|start| layer.walk(start, to).arrives)
    }
}
