//! Finds the floor that a point belongs to.

use glam::{DVec2, Vec2, Vec3, Vec3Swizzles};
use wayfold_core::internal::LeanSort;

use super::{Layer, Place, PolygonId, Tile};
use crate::bake::Doorway;
use crate::grid::Square;
use crate::plan::{Rect, crossing, nearest_on};

/// A point that is this near a polygon, in metres, is in it.
const TOLERANCE: f64 = 1e-3;

/// How many times farther a floor seems if it is above a point by more than a step. A point that is
/// given at eye height belongs to the floor under it, though the next storey may be nearer.
const UPWARD: f32 = 4.0;

impl Layer {
    /// The nearest place within some distance of a point where the agent can stand.
    ///
    /// A point that is on a floor, or above one, keeps its `x` and `z`. One that is too near a wall
    /// or a ledge is moved clear of it, but never through a wall.
    pub fn snap(&self, point: impl Into<Vec3>, within: f32) -> Option<Place> {
        self.snap_where(point.into(), within, |_| true)
    }

    /// The height of the floor that an agent at `point` stands on or floats above, by its own height
    /// at most. It is `None` where the agent does not fit.
    pub fn height(&self, point: impl Into<Vec3>) -> Option<f32> {
        let point = point.into();
        let place =
            self.under(point).filter(|it| point.y - it.point.y < self.agent.height as f32)?;
        Some(place.point.y)
    }

    /// Whether a wall or a shut door stops a point that goes straight from one place on the ground to
    /// another. A wall has a front, toward its floor, and stops nothing that comes out of it.
    pub fn is_walled_off(&self, from: Vec3, to: Vec3) -> bool {
        let line = [from, to].map(|end| end.xz().as_dvec2());
        let low = f64::from(from.y.min(to.y));
        self.tiles_in(Rect::around(line)).map(|tile| &self.tiles[tile]).any(|tile| {
            let line = [tile.local(from), tile.local(to)];
            let bars = |door: &Doorway| {
                self.is_shut(door.gate)
                    && door.bars(low, &self.agent)
                    && crossing(line, door.ends).is_some_and(|share| share > 0.0)
            };
            tile.mesh.ground.doors.iter().any(bars)
                || tile.mesh.ground.walls.iter().any(|&[a, b]| {
                    let wall = [a, b].map(|end| end.xz().as_dvec2());
                    let is_in_front = (wall[1] - wall[0]).perp_dot(line[0] - wall[0]) > 0.0;
                    let is_abreast = |share: f64| {
                        let height = f64::from(from.y) + f64::from(to.y - from.y) * share;
                        height > f64::from(a.y.min(b.y)) - self.agent.step
                            && f64::from(from.y.min(to.y))
                                < f64::from(a.y.max(b.y)) + self.agent.storey()
                    };
                    is_in_front && crossing(line, wall).is_some_and(is_abreast)
                })
        })
    }

    /// Like [`Self::snap`], but it moves a point only to where `allows` says.
    pub(crate) fn snap_where(
        &self,
        point: Vec3,
        within: f32,
        allows: impl Fn(&Place) -> bool,
    ) -> Option<Place> {
        let within = within + TOLERANCE as f32;
        let under = self.under(point).filter(|place| (point.y - place.point.y).abs() <= within);
        let drop = under.map_or(within, |place| point.y - place.point.y);
        if under.is_some() && drop <= self.agent.step as f32 || !point.is_finite() {
            return under;
        }
        let mut beside = self.beside(point, drop);
        beside.retain(|&(score, _)| under.is_none() || score < drop);
        beside
            .lean_sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.polygon.cmp(&b.1.polygon)));
        let is_clear = |place: &Place| !self.is_walled_off(point, place.point) && allows(place);
        beside.into_iter().map(|(_, place)| place).find(is_clear).or(under)
    }

    /// The floor that a point is on, or has strayed from by at most `across` in plan and `upright` in height. Beside
    /// a stair that is the tread abreast of it, though another may be nearer.
    pub(crate) fn footing(&self, point: Vec3, across: f32, upright: f32) -> Option<Place> {
        let under = self.under(point).filter(|place| point.y - place.point.y <= upright);
        if under.is_some_and(|place| point.y - place.point.y <= self.agent.step as f32)
            || !point.is_finite()
        {
            return under;
        }
        let near = self.beside(point, Vec2::new(across, upright).length()).into_iter().filter_map(
            |(_, place)| {
                let (aside, rise) =
                    (place.point.xz().distance(point.xz()), (place.point.y - point.y).abs());
                let excess = (rise - self.agent.step as f32).max(0.0);
                (aside <= across && rise <= upright && !self.is_walled_off(point, place.point))
                    .then_some((aside + excess + 0.01 * rise, place))
            },
        );
        near.min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.polygon.cmp(&b.1.polygon)))
            .map(|(_, place)| place)
    }

    /// A place as it is in this layer now: itself, unless an edit has changed its polygon.
    pub(crate) fn renewed(&self, place: Place) -> Option<Place> {
        let (polygon, point) = (place.polygon.index(), place.point);
        let tile =
            self.tiles.get(place.polygon.tile()).filter(|it| polygon < it.mesh.polygons.len());
        let holds = |tile: &Tile| {
            let local = tile.local(point);
            let rise = tile.mesh.relief(polygon).height(local) - f64::from(point.y);
            rise.abs() < self.agent.storey() && distance_to(tile, polygon, local) < 4.0 * TOLERANCE
        };
        if tile.is_some_and(|tile| holds(tile)) { Some(place) } else { self.snap(point, 0.01) }
    }

    /// The highest floor straight under a point, or within a step above it.
    pub(crate) fn under(&self, point: Vec3) -> Option<Place> {
        let slot = self.slot_of(Square::at(point.xz().as_dvec2()))?;
        let (tile, mut highest) = (&self.tiles[slot], None::<Place>);
        let local = tile.local(point);
        for polygon in tile.mesh.holding(local) {
            let height = tile.mesh.relief(polygon).height(local) as f32;
            if highest.is_none_or(|best| height > best.point.y)
                && height <= point.y + self.agent.step as f32
            {
                highest = Some(Place {
                    point: point.with_y(height),
                    polygon: PolygonId::new(slot, polygon),
                });
            }
        }
        highest
    }

    /// The nearest point of each polygon that is within a distance, with how far it seems.
    fn beside(&self, point: Vec3, within: f32) -> Vec<(f32, Place)> {
        let rect = Rect::at(point.xz().as_dvec2()).grown(within.into());
        let mut found = Vec::new();
        for index in self.tiles_in(rect) {
            let tile = &self.tiles[index];
            let local = tile.local(point);
            tile.mesh.buckets.near(&rect.moved(-tile.corner), |polygon| {
                let nearest = tile.lift(polygon, nearest_in(tile, polygon, local));
                if nearest.distance(point) <= within {
                    let offset = nearest - point;
                    let excess = (offset.y - self.agent.step as f32).max(0.0);
                    let score = (offset + Vec3::Y * (UPWARD - 1.0) * excess).length();
                    found.push((
                        score,
                        Place { point: nearest, polygon: PolygonId::new(index, polygon) },
                    ));
                }
            });
        }
        found
    }
}

fn nearest_in(tile: &Tile, polygon: usize, point: DVec2) -> DVec2 {
    let facing = tile.mesh.sides(polygon).filter(|&[a, b]| (b - a).perp_dot(point - a) < 0.0);
    let distance = |other: &DVec2| other.distance_squared(point);
    let nearest = facing.map(|side| nearest_on(side, point));
    nearest.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(point)
}

fn distance_to(tile: &Tile, polygon: usize, point: DVec2) -> f64 {
    nearest_in(tile, polygon, point).distance(point)
}
