//! The floor along a straight line.

use glam::{Vec2, Vec2Swizzles, Vec3, Vec3Swizzles};
use wayfold_core::Bounds;

use crate::solids::slope_of;

/// The most that the floor rises within one piece, in metres. Headroom on a slope is understated
/// by up to this much.
const PIECE_RISE: f32 = 0.1;

/// The most pieces that one ramp is cut into, however high it is.
const MAX_CUTS: f32 = 256.0;

/// A nearly level stretch of a track.
#[derive(Clone, Copy, Debug)]
pub struct Piece {
    /// How far along the track it starts.
    pub start: f32,
    /// How far along it ends.
    pub end: f32,
    /// The least height of its floor.
    pub low: f32,
    /// The greatest.
    pub high: f32,
}

impl Piece {
    fn standing(height: f32) -> Self {
        Self { start: 0.0, end: 0.0, low: height, high: height }
    }
}

/// A walk that is straight when seen from above.
#[derive(Clone, Debug)]
pub struct Track {
    origin: Vec2,
    /// The height of the floor there.
    first_height: f32,
    /// A unit vector.
    heading: Vec2,
    /// How far the walk was meant to go, seen from above.
    pub length: f32,
    /// How far it has come.
    pub reached: f32,
    /// The height of the floor there.
    pub height: f32,
    /// Never empty.
    pub pieces: Vec<Piece>,
    /// The highest step so far.
    pub step: f32,
    /// The steepest slope so far, in degrees.
    pub slope: f32,
}

impl Track {
    /// A walk from `from` toward `to` that has not set out.
    pub fn new(from: Vec3, to: Vec3) -> Self {
        let (origin, offset, height) = (from.xz(), (to - from).xz(), from.y);
        Self {
            origin,
            first_height: height,
            heading: offset.normalize_or(Vec2::X),
            length: offset.length(),
            reached: 0.0,
            height,
            pieces: vec![Piece::standing(height)],
            step: 0.0,
            slope: 0.0,
        }
    }

    /// Standing still.
    pub fn at(point: Vec3) -> Self {
        Self::new(point, point)
    }

    /// A walk over ground that is not known, and is taken to be even.
    pub fn straight(from: Vec3, to: Vec3) -> Self {
        let mut track = Self::new(from, to);
        track.finish_at(to.y);
        track
    }

    /// Goes the rest of the way over even ground that ends at this height.
    pub fn finish_at(&mut self, height: f32) {
        let (run, rise) = (self.length - self.reached, height - self.height);
        if rise != 0.0 {
            self.slope = self.slope.max(slope_of(Vec3::new(rise, run, 0.0)));
        }
        self.advance(self.length, self.height, height);
    }

    /// Goes on to `distance`, over floor whose height runs evenly from `first` to `last`.
    pub fn advance(&mut self, distance: f32, first: f32, last: f32) {
        let cuts = ((last - first).abs() / PIECE_RISE).ceil().clamp(1.0, MAX_CUTS);
        let (from, to) = (Vec2::new(self.reached, first), Vec2::new(distance, last));
        for cut in 0..cuts as u32 {
            let [a, b] = [cut, cut + 1].map(|cut| from + (to - from) * (cut as f32 / cuts));
            let (low, high) = (a.y.min(b.y), a.y.max(b.y));
            match self.pieces.last_mut() {
                Some(open) if open.high.max(high) - open.low.min(low) <= PIECE_RISE => {
                    (open.end, open.low, open.high) = (b.x, open.low.min(low), open.high.max(high));
                }
                _ => self.pieces.push(Piece { start: a.x, end: b.x, low, high }),
            }
        }
        (self.reached, self.height) = (distance, last);
    }

    /// Where the walk begins, without the rise that its first piece may have.
    pub fn outset(&self) -> Piece {
        Piece::standing(self.first_height)
    }

    /// Notes that the body rides up to `crest` before `distance`, where it finds floor at `height`.
    pub fn ride_over(&mut self, distance: f32, crest: f32, height: f32) {
        if crest > height {
            self.pieces.push(Piece {
                start: self.reached,
                end: distance,
                low: height,
                high: crest,
            });
        }
    }

    /// Whether the floor led all the way.
    pub fn arrived(&self) -> bool {
        self.reached >= self.length
    }

    /// Where the walk has come to.
    pub fn end(&self) -> Vec3 {
        self.point(self.reached, self.height)
    }

    /// The point this far along, at this height.
    pub fn point(&self, distance: f32, height: f32) -> Vec3 {
        self.to_building(Vec3::new(distance, height, 0.0))
    }

    /// The height of the floor this far along, to within a piece's rise.
    pub fn height_at(&self, distance: f32) -> f32 {
        let piece = self.pieces.iter().find(|piece| distance <= piece.end);
        piece.map_or(self.height, |piece| piece.high)
    }

    /// The least and greatest heights of the floor.
    pub fn heights(&self) -> (f32, f32) {
        let widen = |(low, high): (f32, f32), p: &Piece| (low.min(p.low), high.max(p.high));
        self.pieces.iter().fold((f32::INFINITY, f32::NEG_INFINITY), widen)
    }

    /// A point in the track's frame: x along it, y unchanged, and z to its side.
    #[inline]
    pub fn to_track(&self, point: Vec3) -> Vec3 {
        let offset = point.xz() - self.origin;
        Vec3::new(self.heading.dot(offset), point.y, self.heading.perp_dot(offset))
    }

    #[inline]
    pub(crate) fn triangle_to_track(&self, [a, b, c]: [Vec3; 3]) -> [Vec3; 3] {
        [self.to_track(a), self.to_track(b), self.to_track(c)]
    }

    /// Undoes [`Self::to_track`].
    pub fn to_building(&self, point: Vec3) -> Vec3 {
        let flat = self.origin + self.heading.rotate(point.xz());
        Vec3::new(flat.x, point.y, flat.y)
    }

    /// A box in the track's frame around one in the building's.
    #[inline]
    pub fn bounds_to_track(&self, bounds: Bounds) -> Bounds {
        let (half, turn) = (0.5 * (bounds.max - bounds.min), self.heading.abs());
        let middle = self.to_track(bounds.min + half);
        let half = Vec3::new(turn.dot(half.xz()), half.y, turn.yx().dot(half.xz()));
        Bounds { min: middle - half, max: middle + half }
    }
}
