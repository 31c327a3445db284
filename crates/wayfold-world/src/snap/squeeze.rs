//! Keeping a place that is moved from passing between bars, or through a fence.

use std::cell::OnceCell;

use glam::{DVec2, Vec3, Vec3Swizzles};
use wayfold_core::{Body, ObstacleId};
use wayfold_navmesh::internal::Shadow;

use super::Snapper;

/// The room around the way is read this often, in metres.
const STRIDE: f64 = 0.1;

/// How much room may be lost from one reading to the next, in metres.
const SLACK: f64 = 0.015;

/// A place that has a wall this near ahead, in metres, may be inside it.
const THICKEST: f64 = 1.0;

/// The farthest that solids are looked for, in metres.
const FARTHEST: f32 = 16.0;

/// The way from a place must never get narrower than it has been, unless it stays as wide as the agent.
pub(super) struct Squeeze<'a> {
    snapper: &'a Snapper<'a>,
    start: Vec3,
    within: f32,
    shadows: OnceCell<Vec<Shadow>>,
}

impl<'a> Squeeze<'a> {
    #[inline]
    pub(super) fn new(snapper: &'a Snapper<'a>, start: Vec3, within: f32) -> Self {
        Self { snapper, start, within: within.min(FARTHEST), shadows: OnceCell::new() }
    }

    pub(super) fn allows(&self, end: Vec3) -> bool {
        self.passes_solids(end) && self.passes_obstacles(end)
    }

    fn passes_solids(&self, end: Vec3) -> bool {
        let (Snapper { topology, profile, .. }, start) = (self.snapper, self.start.xz().as_dvec2());
        let shadows = self.shadows.get_or_init(|| {
            let mut all = topology.shadows([self.start; 2], self.within + profile.radius, profile);
            all.retain(|shadow| shadow.distance([start; 2]) > 0.0);
            all
        });
        let (along, length) = (end.xz().as_dvec2() - start).normalize_and_length();
        let at = |distance: f64| start + along * distance.min(length);
        let near: Vec<_> = shadows
            .iter()
            .filter(|shadow| shadow.stops([start, at(length)], profile.radius))
            .collect();
        // Whether a wall may be crossed is for those who know its inside from its outside.
        if near.is_empty()
            || near.iter().any(|shadow| shadow.distance([start, start + along * THICKEST]) == 0.0)
        {
            return true;
        }
        let room = |walk: [DVec2; 2]| {
            let touched = near.iter().filter(|shadow| shadow.stops(walk, profile.radius));
            touched.map(|shadow| shadow.distance(walk)).fold(profile.radius.into(), f64::min)
        };
        let strides = (0..(length.min(FARTHEST.into()) / STRIDE).ceil() as u32)
            .map(|stride| [stride, stride + 1].map(|it| at(f64::from(it) * STRIDE)));
        { strides }
            .try_fold(0.0, |most: f64, walk| {
                Some(most.max(room([walk[0]; 2]))).filter(|most| room(walk) >= most - SLACK)
            })
            .is_some()
    }

    /// It may stay as near to an obstacle as it starts, but must pass no other.
    fn passes_obstacles(&self, end: Vec3) -> bool {
        let profile = self.snapper.profile;
        self.snapper.obstacles().is_none_or(|obstacles| {
            let bodies = [0.5, 0.9].map(|share| Body::new(share * profile.radius, profile.height));
            let is_near_start = |id: ObstacleId, body| {
                obstacles.across(body, [self.start; 2]).any(|near| near == id)
            };
            bodies.into_iter().all(|body| {
                obstacles.across(body, [self.start, end]).all(|id| is_near_start(id, body))
            })
        })
    }
}
