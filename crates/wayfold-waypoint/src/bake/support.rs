//! What each waypoint stands on, and so what an edge between two must have underfoot.

use glam::Vec3;
use wayfold_core::Profile;
use wayfold_solid::internal::{EPSILON, SolidQuery, Track};

use super::{BakeSettings, Support};

/// How far apart floors are looked for in the open, in metres.
const STRIDE: f32 = 0.1;

/// The farthest that a floor is looked for beside a waypoint that has none, in metres.
const WIDEST_HOLE: f32 = 20.0;

/// What a waypoint stands on, and where its feet are.
#[derive(Clone, Copy)]
pub(super) enum Stand {
    Floor(Vec3),
    Terrain(Vec3),
    Nothing,
}

impl Stand {
    pub(super) fn feet(self) -> Option<Vec3> {
        match self {
            Self::Floor(feet) | Self::Terrain(feet) => Some(feet),
            Self::Nothing => None,
        }
    }
}

/// The point of the floor that a waypoint stands for. It may float up to the agent's height over
/// it, as waypoints placed in an editor often do.
pub(crate) fn floor_under(
    solid: &impl SolidQuery,
    waypoint: Vec3,
    agent: &Profile,
) -> Option<Vec3> {
    let height = solid.floor(waypoint, agent.max_step, agent.height, agent)?;
    Some(waypoint.with_y(height))
}

pub(super) fn stands(
    solid: &impl SolidQuery,
    points: &[Vec3],
    settings: &BakeSettings,
) -> Vec<Stand> {
    let agent = &settings.agent;
    if settings.support == Support::Ignored {
        return points.iter().map(|&point| Stand::Terrain(point)).collect();
    }
    let floors: Vec<_> = points.iter().map(|&point| floor_under(solid, point, agent)).collect();
    let has_floors = floors.iter().any(Option::is_some);
    let stand = |(&point, floor)| match floor {
        Some(feet) => Stand::Floor(feet),
        None if settings.support == Support::Required => Stand::Nothing,
        None if has_floors && is_over_a_hole(solid, point, agent) => Stand::Nothing,
        None => Stand::Terrain(point),
    };
    points.iter().zip(floors).map(stand).collect()
}

/// Whether a floor lies far below, or one at this level is in sight on two opposite sides.
fn is_over_a_hole(solid: &impl SolidQuery, point: Vec3, agent: &Profile) -> bool {
    let knee = Vec3::Y * (agent.max_step + 2.0 * EPSILON);
    let sees_floor = |way: Vec3| {
        let strides = 1..=(WIDEST_HOLE / STRIDE) as u32;
        let mut spots = strides.map(|stride| point + way * (stride as f32 * STRIDE));
        (spots.find(|&spot| has_floor(solid, spot, agent)))
            .is_some_and(|spot| !solid.hides(point + knee, spot + knee))
    };
    let ways = [Vec3::X, Vec3::Z, Vec3::X + Vec3::Z, Vec3::X - Vec3::Z].map(Vec3::normalize);
    solid.floor(point, 0.0, WIDEST_HOLE, agent).is_some()
        || ways.into_iter().any(|way| sees_floor(way) && sees_floor(-way))
}

fn has_floor(solid: &impl SolidQuery, spot: Vec3, agent: &Profile) -> bool {
    solid.floor(spot, agent.max_step, agent.max_step, agent).is_some()
}

/// The walk between two points of the floor, if it bears the agent all the way.
pub(crate) fn walk_on_floor(
    solid: &impl SolidQuery,
    from: Vec3,
    to: Vec3,
    agent: &Profile,
) -> Option<Track> {
    let track = solid.follow(from, to, agent);
    (track.arrived() && (track.height - to.y).abs() <= agent.max_step + EPSILON).then_some(track)
}

/// The walk between two waypoints, if the ground allows one.
pub(super) fn walk(
    solid: &impl SolidQuery,
    ends: [Stand; 2],
    settings: &BakeSettings,
) -> Option<Track> {
    let agent = &settings.agent;
    let track = match ends {
        [Stand::Floor(from), Stand::Floor(to)] => return walk_on_floor(solid, from, to, agent),
        [Stand::Floor(from), Stand::Terrain(to)] | [Stand::Terrain(to), Stand::Floor(from)] => {
            let mut track = solid.follow(from, to, agent);
            let (rim, drop) = (track.end(), (track.height - to.y).abs());
            track.step = track.step.max(drop);
            track.advance(track.length, to.y, to.y);
            // Only terrain within a step of the rim is sure to be there.
            (drop <= agent.max_step + EPSILON && floors_met(solid, rim, to, agent) == 0)
                .then_some(track)
        }
        [Stand::Terrain(from), Stand::Terrain(to)] => {
            // To leave one floor and meet another is to cross whatever parts them.
            let is_whole =
                settings.support == Support::Ignored || floors_met(solid, from, to, agent) < 2;
            is_whole.then(|| Track::straight(from, to))
        }
        _ => None,
    };
    track.filter(|track| track.slope <= agent.max_slope)
}

/// How many times the line between two points comes onto a floor.
fn floors_met(solid: &impl SolidQuery, from: Vec3, to: Vec3, agent: &Profile) -> usize {
    let strides = (from.distance(to) / STRIDE).ceil();
    let spots = (1..=strides as u32).map(|stride| from.lerp(to, stride as f32 / strides));
    let mut was_on = false;
    let floors = spots.map(|spot| has_floor(solid, spot, agent));
    floors.filter(|&is_on| !std::mem::replace(&mut was_on, is_on) && is_on).count()
}
