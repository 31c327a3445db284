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
pub(crate) struct Piece {
    /// Distances along the track.
    pub(crate) start: f32,
    pub(crate) end: f32,
    /// The least and greatest heights of its floor.
    pub(crate) low: f32,
    pub(crate) high: f32,
}

impl Piece {
    fn standing(height: f32) -> Self {
        Self { start: 0.0, end: 0.0, low: height, high: height }
    }
}

/// A walk that is straight when seen from above.
#[derive(Clone, Debug)]
pub(crate) struct Track {
    origin: Vec2,
    /// The height of the floor there.
    first_height: f32,
    /// A unit vector.
    heading: Vec2,
    /// How far the walk was meant to go, seen from above.
    pub(crate) length: f32,
    /// How far it has come.
    pub(crate) reached: f32,
    /// The height of the floor there.
    pub(crate) height: f32,
    /// Never empty.
    pub(crate) pieces: Vec<Piece>,
    pub(crate) step: f32,
    pub(crate) slope: f32,
}

impl Track {
    /// A walk from `from` toward `to` that has not set out.
    pub(crate) fn new(from: Vec3, to: Vec3) -> Self {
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
    pub(crate) fn at(point: Vec3) -> Self {
        Self::new(point, point)
    }

    /// A walk over ground that is not known, and is taken to be even.
    pub(crate) fn straight(from: Vec3, to: Vec3) -> Self {
        let mut track = Self::new(from, to);
        track.finish_at(to.y);
        track
    }

    /// Goes the rest of the way over even ground that ends at this height.
    pub(crate) fn finish_at(&mut self, height: f32) {
        let (run, rise) = (self.length - self.reached, height - self.height);
        if rise != 0.0 {
            self.slope = self.slope.max(slope_of(Vec3::new(rise, run, 0.0)));
        }
        self.advance(self.length, self.height, height);
    }

    /// Goes on to `distance`, over floor whose height runs evenly from `first` to `last`.
    pub(crate) fn advance(&mut self, distance: f32, first: f32, last: f32) {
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
    pub(crate) fn outset(&self) -> Piece {
        Piece::standing(self.first_height)
    }

    /// Notes that the body rides up to `crest` before `distance`, where it finds floor at `height`.
    pub(crate) fn ride_over(&mut self, distance: f32, crest: f32, height: f32) {
        if crest > height {
            self.pieces.push(Piece {
                start: self.reached,
                end: distance,
                low: height,
                high: crest,
            });
        }
    }

    pub(crate) fn arrived(&self) -> bool {
        self.reached >= self.length
    }

    /// Where the walk has come to.
    pub(crate) fn end(&self) -> Vec3 {
        self.point(self.reached, self.height)
    }

    /// The point this far along, at this height.
    pub(crate) fn point(&self, distance: f32, height: f32) -> Vec3 {
        self.to_building(Vec3::new(distance, height, 0.0))
    }

    /// The height of the floor this far along, to within a piece's rise.
    pub(crate) fn height_at(&self, distance: f32) -> f32 {
        let piece = self.pieces.iter().find(|piece| distance <= piece.end);
        piece.map_or(self.height, |piece| piece.high)
    }

    /// The least and greatest heights of the floor.
    pub(crate) fn heights(&self) -> (f32, f32) {
        let widen = |(low, high): (f32, f32), p: &Piece| (low.min(p.low), high.max(p.high));
        self.pieces.iter().fold((f32::INFINITY, f32::NEG_INFINITY), widen)
    }

    /// A point in the track's frame: x along it, y unchanged, and z to its side.
    #[inline]
    pub(crate) fn to_track(&self, point: Vec3) -> Vec3 {
        let offset = point.xz() - self.origin;
        Vec3::new(self.heading.dot(offset), point.y, self.heading.perp_dot(offset))
    }

    #[inline]
    pub(crate) fn triangle_to_track(&self, [a, b, c]: [Vec3; 3]) -> [Vec3; 3] {
        [self.to_track(a), self.to_track(b), self.to_track(c)]
    }

    /// Undoes [`Self::to_track`].
    pub(crate) fn to_building(&self, point: Vec3) -> Vec3 {
        let flat = self.origin + self.heading.rotate(point.xz());
        Vec3::new(flat.x, point.y, flat.y)
    }

    /// A box in the track's frame around one in the building's.
    #[inline]
    pub(crate) fn bounds_to_track(&self, bounds: Bounds) -> Bounds {
        let (half, turn) = (0.5 * (bounds.max - bounds.min), self.heading.abs());
        let middle = self.to_track(bounds.min + half);
        let half = Vec3::new(turn.dot(half.xz()), half.y, turn.yx().dot(half.xz()));
        Bounds { min: middle - half, max: middle + half }
    }
}
