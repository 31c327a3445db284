//! A building's floors as a [`Surface`].

use glam::{Vec2, Vec3};
use wayfold_core::{Caster, Probe, Profile, Solid, Surface};

use super::WaypointGraph;

impl WaypointGraph {
    /// Where an agent at `point` comes to stand, if there is a floor at most a step above it or
    /// `within` below.
    pub fn floor_under(&self, point: Vec3, within: f32, agent: &Profile) -> Option<Vec3> {
        self.sight(agent).filter(|_| point.is_finite())?.landing(point, within)
    }
}

/// Every answer is a cast against the graph's geometry, and knows nothing of the gates, costs and
/// directions of its edges.
impl Surface for WaypointGraph {
    fn ground(&self, point: Vec3, within: f32, profile: &Profile) -> Option<Vec3> {
        self.floor_under(point, within, profile)
    }

    /// Lists none: its walls are triangles, which only casts meet.
    fn walls_near(&self, _: Vec3, _: f32, _: &Profile, _: &mut dyn FnMut([Vec2; 2])) {}

    /// The agent stops where its body touches a wall, and where the floor under its
    /// middle ends, or is too steep or stepped for it.
    fn first_stop(&self, [from, to]: [Vec3; 2], profile: &Profile) -> Option<Vec3> {
        if from.distance(to) <= Probe::TOLERANCE {
            return None;
        }
        self.sight(profile).map_or(Some(from), |sight| sight.raycast(from, to))
    }

    fn walk(&self, line: [Vec3; 2], profile: &Profile, visit: &mut dyn FnMut(f64, f64)) -> bool {
        self.sight(profile).is_some_and(|sight| sight.follow(line, visit))
    }

    fn obstructs(&self, [from, to]: [Vec3; 2], profile: &Profile) -> bool {
        self.sight(profile).is_some_and(|sight| sight.obstructs(from, to))
    }

    fn is_in_wall(&self, point: Vec3, profile: &Profile) -> bool {
        self.sight(profile).is_some_and(|sight| sight.is_in_a_wall(point))
    }

    fn solid(&self) -> Option<&dyn Solid> {
        self.geometry().map(|it| it as _).or(self.setting.streamed.as_deref().map(|it| it as _))
    }

    fn caster(&self) -> Option<&dyn Caster> {
        self.geometry().map(|it| it as _).or(self.setting.streamed.as_deref().map(|it| it as _))
    }
}
