//! A building while its waypoints are being placed.

use glam::Vec3;
use rstar::RTree;
use rstar::primitives::GeomWithData;
use wayfold_core::{Limits, Profile};
use wayfold_solid::internal::{SolidQuery, Solids, Track, nearest_wall};

use super::GenerateSettings;
use super::floors::Floors;
use crate::bake::{Gauge, Web, walk_on_floor};
use crate::door::{Panel, first_door};
use crate::index::index_of;

/// No waypoint is nearer a door's panel than this, in metres, so each is plainly on one side.
pub(super) const DOOR_MARGIN: f32 = 0.05;

/// How many of its nearest waypoints each one is offered an edge to.
const NEIGHBOURS: usize = 14;

/// Cells that have been taken for one purpose, so that the next can keep its distance.
#[derive(Default)]
pub(super) struct Taken(RTree<GeomWithData<[f32; 3], u32>>);

impl Taken {
    pub(super) fn insert(&mut self, floors: &Floors, cell: u32) {
        self.0.insert(GeomWithData::new(floors.point(cell).to_array(), cell));
    }

    /// Whether one of them is within `distance` of `cell`, and in its sight.
    pub(super) fn crowds(&self, floors: &Floors, cell: u32, distance: f32) -> bool {
        let mut near =
            self.0.locate_within_distance(floors.point(cell).to_array(), distance * distance);
        near.any(|taken| floors.sees(cell, taken.data))
    }
}

/// A point of the floor where the agent fits.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub(super) feet: Vec3,
    pub(super) cell: u32,
    pub(super) room: Limits,
}

/// The geometry in its own frame, and the graph so far.
pub(super) struct Site<'a> {
    pub(super) solids: &'a Solids,
    pub(super) doors: &'a [Panel],
    pub(super) floors: &'a Floors,
    pub(super) settings: &'a GenerateSettings,
    pub(super) agent: &'a Profile,
    pub(super) gauge: Gauge<'a>,
    pub(super) web: Web<'a>,
    /// The cell of each waypoint.
    pub(super) cells: Vec<u32>,
    pub(super) taken: Taken,
}

impl<'a> Site<'a> {
    pub(super) fn new(
        solids: &'a Solids,
        doors: &'a [Panel],
        floors: &'a Floors,
        settings: &'a GenerateSettings,
    ) -> Self {
        let gauge = settings.bake.gauge();
        let (web, taken) = (Web::new(gauge, settings.bake.detour), Taken::default());
        Self {
            solids,
            doors,
            floors,
            settings,
            agent: gauge.agent,
            gauge,
            web,
            cells: Vec::new(),
            taken,
        }
    }

    /// The point of the floor within a step of `point`.
    pub(super) fn feet(&self, point: Vec3) -> Option<Vec3> {
        let reach = self.agent.max_step.max(2.0 * self.floors.side());
        Some(point.with_y(self.solids.floor(point, reach, reach, self.agent)?))
    }

    /// The spot at `point`, if a waypoint may stand there.
    pub(super) fn spot(&self, point: Vec3) -> Option<Spot> {
        let feet = self.feet(point).filter(|&feet| !self.is_by_a_door(feet, DOOR_MARGIN))?;
        let cell = self.floors.under(feet)?;
        Some(Spot { feet, cell, room: self.gauge.best_limits(self.solids, &Track::at(feet))? })
    }

    pub(super) fn is_by_a_door(&self, feet: Vec3, margin: f32) -> bool {
        self.doors.iter().any(|door| door.is_near(feet, margin, self.agent))
    }

    pub(super) fn add(&mut self, spot: Spot) -> u32 {
        self.cells.push(spot.cell);
        self.taken.insert(self.floors, spot.cell);
        self.web.add_point(spot.feet, spot.room)
    }

    /// Follows the floor from `feet` over a level offset.
    pub(super) fn walk(&self, feet: Vec3, offset: Vec3) -> Track {
        self.solids.follow(feet, feet + offset, self.agent)
    }

    /// The radius of the widest agent that passes along `track`.
    pub(super) fn clearance(&self, track: &Track) -> f32 {
        self.solids.clearance(track, self.agent.height, self.gauge.max_radius, self.agent)
    }

    /// The limits of each kind of agent that passes along `track`.
    pub(super) fn limits(&self, track: &Track) -> impl Iterator<Item = Limits> + use<> {
        self.gauge.limits(self.solids, track).into_iter().flatten()
    }

    /// The middle of a cell, or the very middle of the gap between two walls if that is as near
    /// as the cells can tell.
    pub(super) fn centred(&self, cell: u32) -> Vec3 {
        let (point, reach) = (self.floors.point(cell), 2.0 * self.floors.side());
        let wall_from = |point: Vec3| {
            let (track, most) = (Track::at(self.feet(point)?), self.floors.room(cell) + reach);
            let (_, wall) = nearest_wall(self.solids, &track, self.agent.height, most, self.agent)?;
            Some(wall.with_y(point.y))
        };
        let middle = || {
            let near = wall_from(point)?;
            let away = (point - near).try_normalize()?;
            let far = wall_from(point + away * reach)?;
            let middle = near.midpoint(far);
            (middle.distance(point) <= reach).then_some(middle)
        };
        middle().unwrap_or(point)
    }

    /// Offers edges from each waypoint numbered `first` or more to those near it, and between
    /// `pairs`.
    pub(super) fn join(&mut self, first: u32, pairs: impl Iterator<Item = [u32; 2]>) {
        let index = index_of(&self.web.points, &[]);
        let near = (first..).zip(&self.web.points[first as usize..]).flat_map(|(from, point)| {
            let near = index.nearest_neighbor_iter(point.to_array()).take(NEIGHBOURS + 1);
            near.map(move |to| [from, to.data.0])
        });
        let Self { solids, doors, agent, .. } = *self;
        for pair in self.web.shortest_first(near.chain(pairs)) {
            let [from, to] = pair.map(|node| self.web.points[node as usize]);
            let [a, b] = pair.map(|node| self.cells[node as usize]);
            if from.distance(to) <= self.settings.bake.longest_edge && self.floors.leads(a, b) {
                let is_plain = |track: &Track| first_door(doors, track, agent).is_none();
                self.web.offer(pair, solids, || {
                    walk_on_floor(solids, from, to, agent).filter(is_plain)
                });
            }
        }
    }
}
