//! Finding the edges that an agent can walk between given waypoints.

mod gauge;
mod settings;
mod support;
mod web;

use glam::Vec3;
use wayfold_core::{Limits, NodeId};

pub(crate) use gauge::Gauge;
pub use settings::{BakeSettings, Support};
pub(crate) use support::{floor_under, walk_on_floor};
pub(crate) use web::Web;

use crate::WaypointEdge;
use crate::index::index_of;
use support::Stand;
use wayfold_solid::internal::{SolidQuery, Track};

/// The result of a bake.
pub(crate) struct Baked {
    pub(crate) edges: Vec<WaypointEdge>,
    /// Whether every waypoint was taken to stand on ground that the geometry does not hold.
    pub(crate) on_open_ground: bool,
}

/// Bakes edges between `points`, except for the pairs that `is_given` holds, lesser node first.
pub(crate) fn bake(
    solid: &impl SolidQuery,
    points: &[Vec3],
    settings: &BakeSettings,
    is_given: impl Fn([NodeId; 2]) -> bool,
) -> Baked {
    let gauge = settings.gauge();
    let mut stands = support::stands(solid, points, settings);
    let on_open_ground = stands.iter().all(|stand| matches!(stand, Stand::Terrain(_)));
    let mut web = Web::new(gauge, settings.detour);
    for (&point, stand) in points.iter().zip(&mut stands) {
        let room = stand.feet().and_then(|feet| gauge.best_limits(solid, &Track::at(feet)));
        if room.is_none() {
            *stand = Stand::Nothing;
        }
        web.add_point(point, room.unwrap_or(Limits::NONE));
    }
    let (index, reach) = (index_of(points, &[]), settings.longest_edge * settings.longest_edge);
    let pairs = (0..).zip(points).flat_map(|(from, point)| {
        let near = index.locate_within_distance(point.to_array(), reach);
        near.map(move |to| [from, to.data.0]).filter(|[from, to]| from < to)
    });
    for pair in web.shortest_first(pairs.filter(|pair| !is_given(pair.map(NodeId)))) {
        let ends = pair.map(|node| stands[node as usize]);
        web.offer(pair, solid, || support::walk(solid, ends, settings));
    }
    Baked { edges: web.edges().collect(), on_open_ground }
}
