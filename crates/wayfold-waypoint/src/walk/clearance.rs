//! How near the walls and the ceiling come to a track, measured on the triangles.

use glam::{Vec2, Vec3, Vec3Swizzles};
use parry3d::partitioning::BvhNode;
use wayfold_core::{Bounds, Caster, Profile};

use super::outline::{Outline, Touch};
use super::track::Piece;
use super::{EPSILON, Survey, Track, footing};
use crate::solids::{Solids, bounds_of};

/// How far short of a face the floor before it is read, in metres.
const TOE: f32 = 0.01;

/// A search for the wall that a body on a track meets first, by some measure.
struct WallSearch<'a> {
    solids: &'a Solids,
    track: &'a Track,
    agent: &'a Profile,
    height: f32,
    /// The track's pieces, lowest first.
    pieces: Vec<Piece>,
}

impl<'a> WallSearch<'a> {
    fn new(solids: &'a Solids, track: &'a Track, height: f32, agent: &'a Profile) -> Self {
        let mut pieces = track.pieces.clone();
        pieces.sort_by(|a, b| a.low.total_cmp(&b.low));
        Self { solids, track, agent, height, pieces }
    }

    /// The touch of least measure below `most`. `bound` is at most the measure of anything in a
    /// box, between two distances along the track.
    fn least(
        &self,
        most: f32,
        bound: impl Fn(&Bounds, f32, f32) -> f32,
        touch: impl Fn(&Outline, &Piece) -> Option<Touch>,
    ) -> Option<Touch> {
        let (low, high) = self.track.heights();
        let (bottom, top) = (self.knee(low), self.head(high));
        let node_bound = |node: &BvhNode, _| match bounds_of(node) {
            bounds if bounds.max.y < bottom || bounds.min.y > top => f32::MAX,
            bounds => bound(&self.track.bounds_to_track(bounds), 0.0, self.track.reached),
        };
        let search = |verify: bool| {
            let wall = |index, best| self.wall(index, best, verify, &bound, &touch);
            self.solids.triangle_tree.find_best(most, node_bound, wall)
        };
        // Telling rising ground from a wall is the dear part, and the nearest face is usually a
        // wall, so it is tried on that face alone first.
        let (index, (measure, first)) = search(false)?;
        match self.wall(index, most, true, &bound, &touch) {
            Some((verified, _)) if verified <= measure => Some(first),
            _ => search(true).map(|(_, (_, touch))| touch),
        }
    }

    /// The least touch of one triangle below `best`, leaving out rising ground if `verify` is set.
    fn wall(
        &self,
        index: u32,
        mut best: f32,
        verify: bool,
        bound: &impl Fn(&Bounds, f32, f32) -> f32,
        touch: &impl Fn(&Outline, &Piece) -> Option<Touch>,
    ) -> Option<(f32, Touch)> {
        let corners = self.solids.triangles[index as usize].map(|c| self.track.to_track(c));
        let (bounds, outline) = (Bounds::around(corners), Outline::new(corners));
        let (mut found, mut bottom) = (None, f32::NEG_INFINITY);
        for piece in &self.pieces {
            let top = self.head(piece.high);
            bottom = bottom.max(self.knee(piece.low));
            if bounds.min.y > top || bound(&bounds, piece.start, piece.end) >= best {
                continue;
            }
            while bottom <= bounds.max.y.min(top) {
                let part = outline.within(1, bottom, top);
                let Some(touch) = touch(&part, piece).filter(|t| t.measure < best) else { break };
                let knee =
                    if verify { self.knee(self.floor_before(&touch, piece)) } else { bottom };
                if knee <= bottom + EPSILON {
                    (found, best) = (Some((touch.measure, touch)), touch.measure);
                    break;
                }
                bottom = knee;
            }
        }
        found
    }

    /// The height that an agent has reached when it leaves the track and walks up to a face.
    fn floor_before(&self, touch: &Touch, piece: &Piece) -> f32 {
        let from = self.track.point(touch.along, piece.high);
        let to = self.track.to_building(touch.point).with_y(piece.high);
        let walk = footing::follow(self.solids, from, to.move_towards(from, TOE), self.agent);
        if walk.reached > 0.0 { walk.height } else { piece.low }
    }

    fn knee(&self, floor: f32) -> f32 {
        floor + self.agent.max_step.min(self.agent.height - 4.0 * EPSILON) + 2.0 * EPSILON
    }

    fn head(&self, floor: f32) -> f32 {
        floor + self.height - EPSILON
    }
}

/// How far `bounds` are from the track between two distances along it, seen from above.
#[inline]
fn gap(bounds: &Bounds, start: f32, end: f32) -> f32 {
    let before = Vec2::new(start, 0.0) - bounds.max.xz();
    let after = bounds.min.xz() - Vec2::new(end, 0.0);
    before.max(after).max(Vec2::ZERO).length()
}

fn starts_in_a_box(solids: &Solids, track: &Track, agent: &Profile) -> bool {
    solids.box_around(track.point(0.0, track.pieces[0].high + 0.5 * agent.height)).is_some()
}

/// How far along `track` a body of this radius first touches a wall.
pub(crate) fn first_contact(
    solids: &Solids,
    track: &Track,
    radius: f32,
    agent: &Profile,
) -> Option<f32> {
    if starts_in_a_box(solids, track, agent) {
        return Some(0.0);
    }
    let radius = (radius - EPSILON).max(EPSILON);
    let bound = |bounds: &Bounds, start: f32, end| match gap(bounds, start, end) <= radius {
        true => start.max(bounds.min.x - radius),
        false => f32::MAX,
    };
    let touch = |part: &Outline, piece: &Piece| part.first_touch(piece.start, piece.end, radius);
    let search = WallSearch::new(solids, track, agent.height, agent);
    search.least(track.reached + EPSILON, bound, touch).map(|touch| touch.along)
}

/// The distance to the wall nearest `track` for a body of this height, if it is under `most`,
/// and the point of that wall.
pub(crate) fn nearest_wall(
    solids: &Solids,
    track: &Track,
    height: f32,
    most: f32,
    agent: &Profile,
) -> Option<(f32, Vec3)> {
    if starts_in_a_box(solids, track, agent) {
        return Some((0.0, track.point(0.0, track.height)));
    }
    let touch = |part: &Outline, piece: &Piece| part.nearest(piece.start, piece.end);
    let touch = WallSearch::new(solids, track, height, agent).least(most, gap, touch)?;
    Some((touch.measure, track.to_building(touch.point)))
}

impl Survey for Solids {
    fn floor(&self, at: Vec3, above: f32, below: f32, agent: &Profile) -> Option<f32> {
        footing::floor(self, at, above, below, agent)
    }

    fn follow(&self, from: Vec3, to: Vec3, agent: &Profile) -> Track {
        footing::follow(self, from, to, agent)
    }

    fn clearance(&self, track: &Track, height: f32, most: f32, agent: &Profile) -> f32 {
        nearest_wall(self, track, height, most, agent).map_or(most, |(distance, _)| distance)
    }

    fn headroom(&self, track: &Track, radius: f32, most: f32, agent: &Profile) -> f32 {
        // The wall that set the radius is not a ceiling.
        let radius = (radius - EPSILON).max(EPSILON);
        let (low, high) = track.heights();
        let bound = |node: &BvhNode, _| match bounds_of(node) {
            bounds if bounds.max.y < low + agent.height => f32::MAX,
            bounds if gap(&track.bounds_to_track(bounds), 0.0, track.reached) > radius => f32::MAX,
            bounds => (bounds.min.y - high).max(agent.height),
        };
        let ceiling = |index: u32, _| {
            let corners = self.triangles[index as usize].map(|corner| track.to_track(corner));
            let (bounds, outline) = (Bounds::around(corners), Outline::new(corners));
            let near = track.pieces.iter().filter(|p| gap(&bounds, p.start, p.end) <= radius);
            near.filter_map(|&Piece { start, end, high, .. }| {
                let part = outline.within(1, high + agent.height, high + most);
                part.nearest(start, end).filter(|touch| touch.measure <= radius)?;
                let part = part.within(0, start - radius, end + radius).within(2, -radius, radius);
                Some(part.bounds().min.y - high)
            })
            .min_by(f32::total_cmp)
        };
        self.triangle_tree.find_best(most, bound, ceiling).map_or(most, |(_, height)| height)
    }

    fn hides(&self, from: Vec3, to: Vec3) -> bool {
        self.ray(from, to).is_some()
    }
}
