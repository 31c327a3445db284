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
/// How finely a door's sill is sampled to find its opening, in metres.
const SAMPLE: f64 = 0.01;
/// How far off the navmesh a link's end may be, in metres.
const TOLERANCE: f32 = 0.005;

/// The ends of the ways through each door, with the name of its gate. They are spread over the part
/// of each opening that `layer`'s agent fits through, from its middle. Where that agent does not fit
/// there is one, at the middle of the door, for any that is smaller.
pub fn door_crossings<'a>(floors: &'a Floors, layer: &Layer) -> Vec<(&'a str, [Vec3; 2])> {
    let mut crossings = Vec::new();
    for door in &floors.baked.doorways {
        let (along, width) = (door.ends[1] - door.ends[0]).normalize_and_length();
        let sill = |distance: f64| floor_at(layer, door, door.ends[0] + along * distance);
        let samples: Vec<_> = (0..=(width / SAMPLE) as u32)
            .map(|at| f64::from(at) * SAMPLE)
            .map(|at| (at, sill(at)))
            .collect();
        let runs = samples.chunk_by(|a, b| a.1.is_some() == b.1.is_some());
        let mut openings: Vec<_> = runs
            .filter(|run| run[0].1.is_some())
            .map(|run| [run[0].0, run[run.len() - 1].0])
            .collect();
        openings.extend(openings.is_empty().then_some([0.5 * width; 2]));
        for [first, last] in openings {
            let count = (0.5 * (last - first) / LINK_SPACING) as i32;
            for distance in
                (-count..=count).map(|at| first.midpoint(last) + f64::from(at) * LINK_SPACING)
            {
                let ends = [-PORCH, PORCH].map(|out| {
                    let site = door.ends[0] + along * distance + along.perp() * out;
                    let height = floor_at(layer, door, site)
                        .or(sill(distance))
                        .unwrap_or(door.bottom as f32);
                    Vec3::new(site.x as f32, height, site.y as f32)
                });
                crossings.push((floors.gate_names()[door.gate.index()].as_str(), ends));
            }
        }
    }
    crossings
}

/// The height of the floor at a site, if the door is in the way of an agent who stands there.
fn floor_at(layer: &Layer, door: &Doorway, site: DVec2) -> Option<f32> {
    let highest = (door.top - 2.0 * layer.agent.step).min(door.bottom + layer.agent.height);
    let floor = layer.under(Vec3::new(site.x as f32, highest as f32, site.y as f32))?.point.y;
    (f64::from(floor) + layer.agent.height > door.bottom).then_some(floor)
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
