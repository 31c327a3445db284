//! A bake's faces, filed by where they are in its own frame.

use glam::{DVec2, DVec3, UVec2, Vec3Swizzles};
use wayfold_core::InvalidValue;
use wayfold_core::internal::LeanSort;

use super::soup::Soup;
use crate::plan::{Rect, convex};

/// The side of a square, in metres.
const SQUARE: f64 = 8.0;

/// The longest side of a level, in metres.
const MAX_EXTENT: f64 = 20_000.0;

/// The faces over each square of a grid, row by row.
#[derive(Default, PartialEq)]
pub(super) struct Filing {
    pub(super) origin: DVec2,
    pub(super) size: UVec2,
    faces: Box<[u32]>,
    /// Where the faces of each square start, and where those of the last end.
    starts: Box<[u32]>,
}

impl Filing {
    pub(super) fn new(soup: &Soup) -> Result<Self, InvalidValue> {
        let level = Rect::around(soup.vertices.iter().map(|vertex| vertex.xz().as_dvec2()));
        if level == Rect::EMPTY {
            return Ok(Self::default());
        } else if level.size().max_element() > MAX_EXTENT {
            let (extent, expected) =
                (level.size().max_element(), format_args!("at most {MAX_EXTENT} m"));
            return Err(InvalidValue::new("the width of the level", extent, expected));
        }
        let size = (level.size() / SQUARE).as_uvec2() + 1;
        let empty = Self::empty(level.min, size);
        let mut filed = Vec::new();
        for (index, face) in (0..).zip(&soup.faces) {
            let corners = || face.corners().iter().map(|&at| soup.vertices[at as usize].as_dvec3());
            let rect = Rect::around(corners().map(DVec3::xz));
            let is_over = |&(_, square): &(u32, Rect)| {
                square.holds(&rect) || {
                    let mut part = corners().collect();
                    convex::clip_to_rect(&mut part, &square);
                    !part.is_empty()
                }
            };
            filed.extend(empty.touching(rect).filter(is_over).map(|(square, _)| [square, index]));
        }
        filed.lean_sort_by_key(|[square, _]| *square);
        let start = |square| filed.partition_point(|entry| entry[0] < square) as u32;
        let starts = (0..=size.element_product()).map(start).collect();
        Ok(Self { faces: filed.iter().map(|entry| entry[1]).collect(), starts, ..empty })
    }

    /// The same grid of squares, with no faces.
    pub(super) fn empty(origin: DVec2, size: UVec2) -> Self {
        Self { origin, size, ..Self::default() }
    }

    /// The faces of those squares that `rect` touches which are wanted, each once and in order.
    pub(super) fn near(&self, rect: Rect, is_wanted: impl Fn(Rect) -> bool) -> Vec<u32> {
        let squares = self.touching(rect).filter(|&(_, square)| is_wanted(square));
        let mut faces: Vec<u32> = squares.flat_map(|(at, _)| self.over(at)).copied().collect();
        // Not a lean sort, since a snap may wait for it.
        faces.sort();
        faces.dedup();
        faces
    }

    /// The squares that have faces.
    pub(super) fn squares(&self) -> impl Iterator<Item = Rect> + '_ {
        let all = self.touching(Rect { min: DVec2::MIN, max: DVec2::MAX });
        all.filter(|&(at, _)| !self.over(at).is_empty()).map(|(_, square)| square)
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&*self.faces) + size_of_val(&*self.starts)
    }

    pub(super) fn over(&self, square: u32) -> &[u32] {
        let [first, end] = [square, square + 1].map(|at| self.starts[at as usize] as usize);
        &self.faces[first..end]
    }

    /// The first of the squares that `rect` touches, and the one past the last.
    pub(super) fn span(&self, rect: Rect) -> [UVec2; 2] {
        let [min, max] = [rect.min, rect.max].map(|corner| (corner - self.origin) / SQUARE);
        [min.as_uvec2(), (max + 1.0).as_uvec2().min(self.size)]
    }

    pub(super) fn square(&self, at: UVec2) -> Rect {
        let min = self.origin + at.as_dvec2() * SQUARE;
        Rect { min, max: min + SQUARE }
    }

    fn touching(&self, rect: Rect) -> impl Iterator<Item = (u32, Rect)> + '_ {
        let [first, end] = self.span(rect);
        let squares = (first.y..end.y)
            .flat_map(move |row| (first.x..end.x).map(move |at| UVec2::new(at, row)));
        squares.map(|at| (at.y * self.size.x + at.x, self.square(at)))
    }
}
