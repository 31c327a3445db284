//! A way across a live grid.

use glam::{DVec2, Vec2};

use super::layout::{Layout, Line};
use super::smooth::Corner;

/// Where a route goes over a seam.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct LiveWrap {
    /// The index, in [`LiveRoute::points`], of the point beyond the edge to steer at. The next
    /// point is the same place on the grid.
    pub point: usize,
    /// The vector from the first of those to the second: whole widths and depths of the grid.
    #[cfg_attr(feature = "serde", serde(with = "wayfold_core::internal::serial::arrays"))]
    pub shift: Vec2,
}

/// Straight lines across a live grid.
#[derive(Clone, Debug, PartialEq)]
pub struct LiveRoute {
    points: Vec<Vec2>,
    wraps: Vec<LiveWrap>,
    cost: f64,
    length: f64,
    pub(super) radius: f64,
    /// What must stay clear, each with the index of the point from which it is travelled.
    pub(super) needs: Vec<(usize, Line)>,
}

impl LiveRoute {
    /// There must be a corner, and the first must be on the grid.
    pub(super) fn new(layout: &Layout, corners: &[Corner], radius: f64) -> Self {
        let mut route = Self {
            points: vec![layout.point(corners[0].position)],
            wraps: Vec::new(),
            cost: corners[corners.len() - 1].cost,
            length: 0.0,
            radius,
            needs: vec![(0, corners[0].needs)],
        };
        let mut laps = DVec2::ZERO;
        for &[from, to] in corners.array_windows() {
            route.length += from.position.distance(to.position);
            route.needs.push((route.points.len() - 1, to.needs));
            route.points.push(layout.point(to.position - laps));
            // Rounding must not put a point that is on a seam on its far side.
            let next = layout.laps(to.position + 1e-6 * layout.slack());
            if next != laps {
                let (point, shift) = (route.points.len() - 1, (laps - next).as_vec2());
                route.wraps.push(LiveWrap { point, shift });
                route.points.push(layout.point(to.position - next));
                laps = next;
            }
        }
        route
    }

    /// Its corners, from the start to the goal. A line over a seam ends at a point beyond the edge,
    /// which is followed by the same place on the grid: see [`Self::wraps`].
    pub fn points(&self) -> &[Vec2] {
        &self.points
    }

    /// Where it goes over a seam, in order.
    pub fn wraps(&self) -> &[LiveWrap] {
        &self.wraps
    }

    /// The lines to travel, each with the index of its first point. One starts on the grid, and may
    /// end beyond an edge.
    pub fn lines(&self) -> impl Iterator<Item = (usize, [Vec2; 2])> + '_ {
        let lines = self.points.array_windows().copied().enumerate();
        lines.filter(|(at, _)| self.wraps.binary_search_by_key(at, |wrap| wrap.point).is_err())
    }

    /// What it costs, in metres of open space.
    pub fn cost(&self) -> f64 {
        self.cost
    }

    /// How long it is, in metres.
    pub fn length(&self) -> f64 {
        self.length
    }

    /// The radius of the agent that it was found for.
    pub fn radius(&self) -> f32 {
        self.radius as f32
    }
}
