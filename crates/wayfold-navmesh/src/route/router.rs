//! Asks for routes, and holds the answer.

use glam::{Vec3, Vec3Swizzles};

use super::corridor::{Corner, Corridor};
use super::drape::Section;
use super::search::Search;
use super::{Stride, funnel, sight, slip, strides};
use crate::layer::{Layer, Place, PolygonId, Portal, Walk};

/// The most times that a corridor is slipped over its corners, besides once for each of its portals.
const MAX_SLIPS: usize = 16;

/// Why there is no route.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NoRoute {
    /// The agent can stand nowhere near the start.
    #[error("the start is not near a floor on which the agent fits")]
    StartOffFloor,
    /// The agent can stand nowhere near the goal.
    #[error("the goal is not near a floor on which the agent fits")]
    GoalOffFloor,
    /// No way leads from the start to the goal, or the corridor that was given is none.
    #[error("no way leads from the start to the goal")]
    Unreachable,
}

/// A line that an agent can walk.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Route {
    points: Vec<Vec3>,
    corners: Vec<Vec3>,
    corridor: Vec<PolygonId>,
}

impl Route {
    /// The start, each turn, each place where the slope changes, and the goal. The line through them
    /// stays within 4 cm of the floor, and takes a step as a ramp of 40 cm.
    pub fn points(&self) -> &[Vec3] {
        &self.points
    }

    /// Only the start, the turns and the goal: what an agent steers toward.
    pub fn corners(&self) -> &[Vec3] {
        &self.corners
    }

    /// The polygons that it passes through, in order.
    pub fn corridor(&self) -> &[PolygonId] {
        &self.corridor
    }

    /// The length of the line through its [`points`](Self::points), in metres.
    pub fn length(&self) -> f32 {
        self.points.windows(2).map(|pair| pair[0].distance(pair[1])).sum()
    }
}

/// Finds routes on any layer. It keeps its memory from one to the next, so give each thread its own.
#[derive(Clone, Debug)]
pub struct Router {
    snap: f32,
    search: Search,
    portals: Vec<Portal>,
    corners: Vec<Corner>,
    /// The portals that lead round a corner.
    fan: Vec<Portal>,
    section: Section,
    route: Route,
}

impl Default for Router {
    fn default() -> Self {
        let (search, portals, corners, fan, section, route) = Default::default();
        Self { snap: 2.0, search, portals, corners, fan, section, route }
    }
}

impl Router {
    /// A router that moves an end by 2 m at most.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets how far an end may be moved to a place where the agent can stand, in metres.
    #[must_use]
    pub fn with_snap(self, metres: f32) -> Self {
        Self { snap: metres, ..self }
    }

    /// The route between two points, which are first [snapped](Layer::snap).
    pub fn route(
        &mut self,
        layer: &Layer,
        from: impl Into<Vec3>,
        to: impl Into<Vec3>,
    ) -> Result<&Route, NoRoute> {
        let from = layer.snap(from, self.snap).ok_or(NoRoute::StartOffFloor)?;
        let to = layer.snap(to, self.snap).ok_or(NoRoute::GoalOffFloor)?;
        if sight::look(layer, [from, to], &mut self.portals) {
            self.corners.clear();
            self.corners
                .extend([Corner::at(from.point, 0), Corner::at(to.point, self.portals.len())]);
        } else if self.search.run(layer, [from, to], &mut self.portals) {
            self.straighten(layer, [from, to]);
        } else {
            return Err(NoRoute::Unreachable);
        }
        Ok(self.write(layer, from))
    }

    /// The route between two places by way of some polygons, which another search has found. Each
    /// must be the one before it again, or lie beside it. The places' own polygons may be left out.
    pub fn route_through(
        &mut self,
        layer: &Layer,
        from: Place,
        polygons: impl IntoIterator<Item = PolygonId>,
        to: Place,
    ) -> Result<&Route, NoRoute> {
        let [from, to] = self.begin_corridor(layer, [from, to])?;
        polygons.into_iter().try_for_each(|next| self.enter(layer, from.polygon, next))?;
        self.end_corridor(layer, [from, to])
    }

    /// Starts a corridor between two places, and returns them as they are in this layer.
    pub(crate) fn begin_corridor(
        &mut self,
        layer: &Layer,
        [from, to]: [Place; 2],
    ) -> Result<[Place; 2], NoRoute> {
        self.portals.clear();
        let from = layer.renewed(from).ok_or(NoRoute::StartOffFloor)?;
        Ok([from, layer.renewed(to).ok_or(NoRoute::GoalOffFloor)?])
    }

    /// Leads the corridor from `first` on into a polygon. If that is the one before, it backs out of the dead end.
    pub(crate) fn enter(
        &mut self,
        layer: &Layer,
        first: PolygonId,
        next: PolygonId,
    ) -> Result<(), NoRoute> {
        let (corridor, count) = (Corridor { first, portals: &self.portals }, self.portals.len());
        let here = corridor.polygon(count);
        if next == here {
            return Ok(());
        } else if count > 0 && next == corridor.polygon(count - 1) {
            self.portals.pop();
        } else {
            let portal = layer.portals(here).iter().find(|portal| portal.to == next);
            self.portals.push(*portal.ok_or(NoRoute::Unreachable)?);
        }
        Ok(())
    }

    /// The route through the corridor, once that is led on to the goal.
    pub(crate) fn end_corridor(
        &mut self,
        layer: &Layer,
        [from, to]: [Place; 2],
    ) -> Result<&Route, NoRoute> {
        self.enter(layer, from.polygon, to.polygon)?;
        self.straighten(layer, [from, to]);
        Ok(self.write(layer, from))
    }

    /// Walks straight from a place toward a point, and keeps that as its route.
    pub(crate) fn walk(&mut self, layer: &Layer, from: Place, to: Vec3) -> Walk {
        self.portals.clear();
        let walk = layer.walk_through(from, to, |portal| self.portals.push(portal));
        self.corners.clear();
        self.corners
            .extend([Corner::at(from.point, 0), Corner::at(walk.end.point, self.portals.len())]);
        self.write(layer, from);
        walk
    }

    /// Visits the strides of its last route, which is on this layer.
    pub(crate) fn each_stride(&self, layer: &Layer, visit: impl FnMut(Stride)) {
        let corridor = Corridor { first: self.route.corridor[0], portals: &self.portals };
        strides::each_stride(layer, &corridor, &self.corners, &self.route.points, visit);
    }

    fn straighten(&mut self, layer: &Layer, [from, to]: [Place; 2]) {
        let Self { portals, corners, fan, .. } = self;
        let ends = [from.point.xz().as_dvec2(), to.point.xz().as_dvec2()];
        funnel::pull(portals, ends, corners);
        for _ in 0..MAX_SLIPS + portals.len() {
            if !slip::slip(layer, from.polygon, portals, corners, fan) {
                break;
            }
            funnel::pull(portals, ends, corners);
        }
    }

    fn write(&mut self, layer: &Layer, from: Place) -> &Route {
        let Self { portals, corners, section, route, .. } = self;
        let corridor = Corridor { first: from.polygon, portals };
        route.corridor.clear();
        route.corridor.push(from.polygon);
        route.corridor.extend(portals.iter().map(|portal| portal.to));
        route.points.clear();
        route.points.push(from.point);
        route.corners.clear();
        route.corners.push(from.point);
        for stretch in corners.windows(2) {
            section.drape(layer, &corridor, [stretch[0], stretch[1]], &mut route.points);
            route.corners.push(route.points[route.points.len() - 1]);
        }
        route
    }
}
