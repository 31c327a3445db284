//! How near the walls and the ceiling come to a track, measured on the triangles.

use std::cell::{Cell, RefCell};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{Vec2, Vec3, Vec3Swizzles};
use parry3d::partitioning::BvhNode;
use wayfold_core::{Bounds, Caster, Profile};

use super::outline::{Outline, Touch};
use super::track::Piece;
use super::{EPSILON, SolidQuery, Track, footing, highest_ground};
use crate::solids::{Solids, bounds_of, normal};

/// How far short of a face the floor before it is read, in metres.
const TOE: f32 = 0.01;

/// How far along a face the floor before it is taken to stay the same, in metres.
const VOUCHED: f32 = 0.1;

/// What a search for walls makes least.
trait Measure {
    /// At most the measure of anything in a box, between two distances along the track.
    fn bound(&self, bounds: &Bounds, start: f32, end: f32) -> f32;

    /// Where a body on `piece` meets `part`. `at_start` gives what is level with the body of the
    /// same face where the track begins.
    fn touch(&self, part: &Outline, piece: &Piece, at_start: impl Fn() -> Outline)
    -> Option<Touch>;
}

/// How far a wall is from the track.
struct Distance;

impl Measure for Distance {
    #[inline]
    fn bound(&self, bounds: &Bounds, start: f32, end: f32) -> f32 {
        gap(bounds, start, end)
    }

    fn touch(&self, part: &Outline, piece: &Piece, _: impl Fn() -> Outline) -> Option<Touch> {
        part.nearest(piece.start, piece.end)
    }
}

/// How far along the track a body of this radius meets a wall.
struct Contact(f32);

impl Measure for Contact {
    #[inline]
    fn bound(&self, bounds: &Bounds, start: f32, end: f32) -> f32 {
        if gap(bounds, start, end) <= self.0 { start.max(bounds.min.x - self.0) } else { f32::MAX }
    }

    fn touch(
        &self,
        part: &Outline,
        piece: &Piece,
        at_start: impl Fn() -> Outline,
    ) -> Option<Touch> {
        let began_against = || at_start().nearest(0.0, 0.0).is_some_and(|at| at.measure <= self.0);
        part.first_touch(piece.start, piece.end, self.0, began_against)
    }
}

/// A face in the body's way, which is a wall unless it proves to be rising ground.
#[derive(Clone, Copy)]
struct Suspect {
    triangle: u32,
    /// What is left of the triangle, in the frame of the track.
    outline: Outline,
    touch: Touch,
    piece: Piece,
    /// The height below which the outline has been left out.
    bottom: f32,
}

/// A search for the wall that a body on a track meets first, by some measure.
struct WallSearch<'a, M> {
    solids: &'a Solids,
    track: &'a Track,
    agent: &'a Profile,
    height: f32,
    measure: M,
}

impl<M: Measure> WallSearch<'_, M> {
    /// The wall of least measure below `most`.
    fn least(&self, most: f32) -> Option<Touch> {
        self.least_from(self.search(most, |_| true)?, most)
    }

    /// The same, given the suspect of least measure.
    fn least_from(&self, first: Suspect, most: f32) -> Option<Touch> {
        // Telling rising ground from a wall is the dear part, and the first suspect is usually a
        // wall, so it is tried alone before any others are gathered.
        if self.is_out_of_reach(&first) || self.raised_bottom(&first).is_none() {
            return Some(first.touch);
        }
        let suspects = RefCell::new(Vec::new());
        let is_wall = |suspect: &Suspect| {
            suspects.borrow_mut().push(*suspect);
            self.is_out_of_reach(suspect)
        };
        let wall = self.search(most, is_wall).map(|wall| wall.touch);
        self.first_wall(suspects.into_inner(), wall.map_or(most, |wall| wall.measure)).or(wall)
    }

    /// The suspect of least measure among those that `counts` accepts.
    fn search(&self, most: f32, counts: impl Fn(&Suspect) -> bool) -> Option<Suspect> {
        let (low, high) = self.track.heights();
        let (bottom, top) = (self.knee(low), self.head(high));
        let bound = |node: &BvhNode, _| match bounds_of(node) {
            bounds if bounds.max.y < bottom || bounds.min.y > top => f32::MAX,
            bounds => {
                self.measure.bound(&self.track.bounds_to_track(bounds), 0.0, self.track.reached)
            }
        };
        let found = Cell::new(None);
        let leaf = |triangle: u32, best| {
            let corners = self.track.triangle_to_track(self.solids.triangles[triangle as usize]);
            let suspect =
                self.suspect(triangle, Outline::new(corners), bottom, best).filter(&counts)?;
            found.set(Some(suspect));
            Some(suspect.touch.measure)
        };
        self.solids.triangle_tree.find_best(most, bound, leaf);
        found.get()
    }

    /// Tries the suspects in order. One that stands on rising ground goes back in the queue,
    /// without the part that can be stepped onto.
    fn first_wall(&self, mut suspects: Vec<Suspect>, most: f32) -> Option<Touch> {
        let key =
            |index, suspect: &Suspect| Reverse((suspect.touch.measure.abs().to_bits(), index));
        let mut queue: BinaryHeap<_> = (suspects.iter().enumerate())
            .filter(|(_, suspect)| suspect.touch.measure < most)
            .map(|(index, suspect)| key(index, suspect))
            .collect();
        while let Some(Reverse((_, index))) = queue.pop() {
            let suspect = suspects[index];
            let Some(raised) = self.raised_bottom(&suspect) else { return Some(suspect.touch) };
            let above = self.suspect(suspect.triangle, suspect.outline, raised, most);
            let beside = self.flanks(&suspect, raised).into_iter().flatten();
            let beside = beside
                .filter_map(|part| self.suspect(suspect.triangle, part, suspect.bottom, most));
            for rest in above.into_iter().chain(beside) {
                queue.push(key(suspects.len(), &rest));
                suspects.push(rest);
            }
        }
        None
    }

    /// The parts of a steep face below `raised` that are too far from the touch for the ground
    /// there to vouch for them: the side of a stair is a step at its foot, and a wall farther on.
    fn flanks(&self, suspect: &Suspect, raised: f32) -> Option<[Outline; 2]> {
        let normal =
            normal(self.track.triangle_to_track(self.solids.triangles[suspect.triangle as usize]));
        let level = normal.cross(Vec3::Y).try_normalize().filter(|_| normal.y.abs() < 0.5)?;
        let (point, reach) = (suspect.touch.point, VOUCHED + 0.25 * suspect.touch.distance());
        let band = suspect.outline.within(1, suspect.bottom, raised);
        Some([level, -level].map(|way| band.cut(|corner| (corner - point).dot(way) - reach)))
    }

    /// The least touch under `best` of the part of an outline that is above `bottom`. Of equal
    /// touches it takes the one from the lowest floor, where the face is likeliest a wall.
    fn suspect(&self, triangle: u32, outline: Outline, bottom: f32, best: f32) -> Option<Suspect> {
        let bounds = outline.bounds();
        let (mut found, mut least) = (None, (best, f32::NEG_INFINITY));
        for &piece in &self.track.pieces {
            let (knee, top) = (bottom.max(self.knee(piece.low)), self.head(piece.high));
            if knee.max(bounds.min.y) <= top.min(bounds.max.y)
                && self.measure.bound(&bounds, piece.start, piece.end) <= least.0
                && let Some(touch) = self.touch(&outline, bottom, &piece)
                && (touch.measure, piece.low) < least
            {
                least = (touch.measure, piece.low);
                found = Some(Suspect { triangle, outline, touch, piece, bottom });
            }
        }
        found
    }

    /// Where a body on `piece` meets the part of an outline that is above `bottom`.
    fn touch(&self, outline: &Outline, bottom: f32, piece: &Piece) -> Option<Touch> {
        let level_with = |piece: &Piece| {
            outline.within(1, bottom.max(self.knee(piece.low)), self.head(piece.high))
        };
        self.measure.touch(&level_with(piece), piece, || level_with(&self.track.outset()))
    }

    /// Whether a suspect is touched higher up than any ground could rise on the way to it.
    fn is_out_of_reach(&self, suspect: &Suspect) -> bool {
        let Suspect { outline, touch, piece, .. } = suspect;
        let bottom = self.knee(piece.high + footing::stray(touch.distance(), self.agent));
        let bottom = bottom.min(highest_ground(piece, touch.distance(), self.agent));
        let above = self.touch(outline, bottom, piece);
        above.is_some_and(|above| above.measure <= touch.measure + 0.01 * EPSILON)
    }

    /// The height up to which a suspect can be stepped onto, if that is more than was thought.
    fn raised_bottom(&self, suspect: &Suspect) -> Option<f32> {
        let Suspect { touch, piece, bottom, .. } = suspect;
        let highest = highest_ground(piece, touch.distance(), self.agent);
        let knee = self.knee(self.floor_before(touch, piece)).min(highest);
        (knee > bottom.max(self.knee(piece.low)) + EPSILON).then_some(knee)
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
pub fn first_contact(solids: &Solids, track: &Track, radius: f32, agent: &Profile) -> Option<f32> {
    if starts_in_a_box(solids, track, agent) {
        return Some(0.0);
    }
    let (radius, most) = ((radius - EPSILON).max(EPSILON), track.reached + EPSILON);
    let search =
        WallSearch { solids, track, agent, height: agent.height, measure: Contact(radius) };
    let wall = search.least_from(search.search(most, |_| true)?, most);
    wall.map(|wall| wall.along).or_else(|| {
        // What looked like a step from a radius away may be a wall where the body comes nearest.
        let search = WallSearch { solids, track, agent, height: agent.height, measure: Distance };
        let nearest = search.least(radius).filter(|nearest| nearest.along > 0.0)?;
        Some((nearest.along - radius).max(0.0))
    })
}

/// The distance to the wall nearest `track` for a body of this height, if it is under `most`,
/// and the point of that wall.
pub fn nearest_wall(
    solids: &Solids,
    track: &Track,
    height: f32,
    most: f32,
    agent: &Profile,
) -> Option<(f32, Vec3)> {
    if starts_in_a_box(solids, track, agent) {
        return Some((0.0, track.point(0.0, track.height)));
    }
    let touch = WallSearch { solids, track, agent, height, measure: Distance }.least(most)?;
    Some((touch.measure, track.to_building(touch.point)))
}

impl SolidQuery for Solids {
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
            let corners = track.triangle_to_track(self.triangles[index as usize]);
            let (bounds, outline) = (Bounds::around(corners), Outline::new(corners));
            let near = track.pieces.iter().filter(|p| gap(&bounds, p.start, p.end) <= radius);
            near.filter_map(|&Piece { start, end, high, .. }| {
                let part = outline.within(1, high + agent.height, high + most);
                part.nearest(start, end).filter(|touch| touch.measure <= radius)?;
                let part = part.within(0, start - radius, end + radius).within(2, -radius, radius);
                Some(part.range(1).0 - high)
            })
            .min_by(f32::total_cmp)
        };
        self.triangle_tree.find_best(most, bound, ceiling).map_or(most, |(_, height)| height)
    }

    fn hides(&self, from: Vec3, to: Vec3) -> bool {
        self.ray(from, to).is_some()
    }
}
